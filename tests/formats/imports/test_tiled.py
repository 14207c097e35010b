import itertools
import json
import math

import pytest

from tests.formats.tiling import ENCODINGS, centre, layer, tiled

TILES = ("--tile", "1=clear", "--tile", "2=woods", "--tile", "3=lake", "--tile", "4=ruin")
FLIPS = 0x80000000, 0x40000000, 0x20000000, 0x10000000


@pytest.mark.parametrize("infinite", [False, True])
@pytest.mark.parametrize(("form", "encoding"), ENCODINGS)
def test_every_encoding_gives_the_same_map_and_flips_change_nothing(desk, form, encoding, infinite):
    rows = [[1, 2 | FLIPS[0], 0], [3 | FLIPS[1] | FLIPS[2], 1, 2 | FLIPS[3]]]
    ground = layer("a", chunks={(0, 0): rows[:1], (0, 1): rows[1:]}) if infinite else layer("a", rows)
    board = desk.setup("tiled", desk.save(f"m.{form}", tiled([ground], form, encoding)), *TILES).board
    assert (board.columns, board.rows) == (3, 2)
    assert board.hex_terrains == {"0201": "woods", "0102": "lake", "0302": "woods"}
    assert "nothing is painted in 1 hex," in desk.warnings


@pytest.mark.parametrize("corner", [None, (0, 0), (-3, -2), (2, 5), (-7, 1)])
@pytest.mark.parametrize(("axis", "index"), list(itertools.product("xy", ("odd", "even"))))
def test_hexes_touch_just_where_tiled_draws_them_touching(desk, axis, index, corner):
    left, top = corner or (0, 0)
    rows = [[1] * 4] * 3
    # The chunk has an empty border, as chunks do, which cropping must take off.
    ground = layer("a", chunks={(left - 1, top - 1): [[0] * 5, *([0, *row] for row in rows)]}) if corner else None
    text = tiled([ground or layer("a", rows)], axis=axis, index=index)
    board = desk.setup("tiled", desk.save("m.tmx", text), *TILES).board
    drawn = {f"{x + 1:02}{y + 1:02}": centre(left + x, top + y, axis, index) for x in range(4) for y in range(3)}
    assert {label: set(board.neighbors(label)) for label in board.hexes} == {
        label: {other for other in drawn if 0 < math.dist(drawn[label], drawn[other]) < 101} for label in drawn
    }


@pytest.mark.parametrize("form", ["tmx", "tmj"])
def test_higher_terrain_wins_features_add_up_and_hidden_layers_are_left_out(desk, form):
    group = {"name": "detail", "layers": [layer("b", [[3, 4, 0]]), layer("c", [[4, 0, 0]])]}
    drafts = {"name": "drafts", "visible": False, "layers": [layer("d", [[0, 0, 3]])]}
    name = desk.save(f"m.{form}", tiled([layer("a", [[2, 2, 2]]), group, drafts], form))
    board = desk.setup("tiled", name, *TILES).board
    assert board.hex_terrains == {"0101": "lake", "0201": "woods", "0301": "woods"}
    assert board.hex_features == {"0101": ("ruin",), "0201": ("ruin",)}
    assert "hidden layer `d` is left out" in desk.warnings
    board = desk.setup("tiled", name, *TILES, "--layer", "a", "--layer", "drafts").board
    assert board.hex_terrains == {"0101": "woods", "0201": "woods", "0301": "lake"}


TSX = """<tileset name="set" columns="2"><tile id="0" class="Woods"/>
<tile id="1" type="Lake"><properties><property name="Terrain" value="woods"/>
<property name="elevation" type="int" value="-2"/></properties></tile>
<tile id="2"><properties><property name="biome" type="class"><properties><property name="sort" value="LAKE"/>
</properties></property><property name="ruin" type="bool" value="true"/></properties></tile></tileset>"""
TSJ = """{"name": "set", "tiles": [{"id": 0, "class": "Woods"},
{"id": 1, "type": "Lake", "properties": [{"name": "Terrain", "value": "woods"}, {"name": "elevation", "value": -2}]},
{"id": 2, "properties": [{"name": "biome", "value": {"sort": "LAKE"}}, {"name": "ruin", "value": true}]}]}"""


@pytest.mark.parametrize("tileset", [None, TSX, TSJ], ids=["embedded", "tsx", "tsj"])
def test_tiles_are_named_by_their_classes_and_properties(desk, tileset):
    used = TSX.replace("<tileset", '<tileset firstgid="11"')
    if tileset:
        used = f'<tileset firstgid="11" source="{desk.save("set", tileset)}"/>'
    name = desk.save("m.tmx", tiled([layer("a", [[11, 12, 13]])], tilesets='<tileset firstgid="1"/>' + used))
    board = desk.setup("tiled", name).board
    assert board.hex_terrains == {"0101": "woods", "0201": "woods", "0301": "lake"}
    assert (board.elevations, board.hex_features) == ({"0201": -2}, {"0301": ("ruin",)})
    board = desk.setup("tiled", name, "--tile", "11-13=lake+1", "--tile", "woods=clear").board
    assert (board.hex_terrains, board.elevations) == ({"0301": "lake"}, {"0201": -2, "0301": 1})


def test_the_listing_tells_where_each_tile_is_used_and_what_is_still_unknown(desk):
    rows = [line.split()[:6] for line in desk.run("tiled", "valley.tmx", "--list").lines[1:5]]
    assert rows[1] == ["2", "4", "0201", "0301", "0302", "woods+1"]
    assert rows[2][:5] == ["3", "2", "0402", "0403", "?"]
    assert "`--tile 3=TERRAIN`" in desk.refusal("tiled", "valley.tmx")


def test_a_missing_tileset_costs_only_its_names(desk):
    name = desk.save("m.tmx", tiled([layer("a", [[2]])], tilesets='<tileset firstgid="1" source="gone.tsx"/>'))
    assert desk.setup("tiled", name, "--tile", "2=woods").board.hex_terrains == {"0101": "woods"}
    assert "gone.tsx" in desk.warnings


@pytest.mark.parametrize(
    ("encoding", "old", "new", "told"),
    [
        ("csv", "hexagonal", "orthogonal", ["m.tmx:2:", "is orthogonal, not hexagonal"]),
        ("csv", "1,2", "1", ["m.tmx:4:", "should have 2 cells, but it has 1"]),
        ("csv", "1,2", "1,2,1", ["but it has more"]),
        ("csv", "1,2", "1,b", ["cell 2, but `b`"]),
        ("csv", "1,2", "0,0", ["no painted tile"]),
        ("csv", "</data>", "", ["m.tmx:6:", "not valid XML: mismatched tag"]),
        ("csv", 'width="2"', 'width="1"', ["has tiles beyond"]),
        ("csv", 'width="2"', 'width="wide"', ["`width` that is no whole number"]),
        ("zlib", '"zlib"', '"lzma"', ["compression `lzma`"]),
        ("zlib", '"zlib"', '"zstd"', ["cannot be unpacked with zstd"]),
        ("zlib", "eJ", "!J", ["not valid base64"]),
    ],
)
def test_a_fault_in_a_map_is_told_with_its_place(desk, encoding, old, new, told):
    name = desk.save("m.tmx", tiled([layer("a", [[1, 2]])], encoding=encoding).replace(old, new, 1))
    message = desk.refusal("tiled", name, *TILES, "-o", "s.yaml")
    assert [each for each in told if each not in message] == []


@pytest.mark.parametrize(("word", "told"), [("3=wood", "did you mean `woods`"), ("3=stream", "lies on hexsides")])
def test_a_tile_must_be_given_a_terrain_of_hexes(desk, word, told):
    assert told in desk.refusal("tiled", "valley.tmx", "--tile", word)


def painted(desk, tile, project=None, more=""):
    """The one hex of a map whose only tile is given in XML or, as a dictionary, in JSON."""
    if project is not None:
        desk.save("game.tiled-project", json.dumps({"propertyTypes": project}))
    if isinstance(tile, dict):
        text = tiled([layer("a", [[1]])], "tmj", tilesets=[{"firstgid": 1, "tiles": [{"id": 0} | tile]}])
    else:
        inside = f'<tile id="0" type="Woods"><properties>{tile}</properties></tile>'
        text = tiled([layer("a", [[1]])], tilesets=f'<tileset firstgid="1">{inside}</tileset>{more}')
    board = desk.setup("tiled", desk.save("m.txt", text)).board
    return board.hex_terrains.get("0101"), board.hex_features.get("0101", ()), board.elevations.get("0101", 0)


def class_(name, *members):
    return {"name": name, "type": "class", "members": list(members)}


HEIGHT = {"name": "elevation", "type": "int", "value": 2}
RUINS = {"name": "features", "type": "list", "value": [{"type": "string", "value": "ruin"}]}


@pytest.mark.parametrize(
    "tile",
    [
        '<property name="features" type="list"><item value="ruin"/></property>',
        '<property name="features" type="list"><item type="list"><item value="ruin"/></item></property>',
        '<property name="features" propertytype="Flags" value="woods,ruin"/>',
        '<property name="terrain" propertytype="Flags" value="ruin,woods"/>',
        {"type": "Woods", "properties": [RUINS]},
        {"properties": [{"name": "features", "type": "string", "propertytype": "Flags", "value": "woods,ruin"}]},
    ],
)
def test_lists_and_flags_are_read(desk, tile):
    assert painted(desk, tile) == ("woods", ("ruin",), 0)
    assert not desk.warnings


@pytest.mark.parametrize(
    ("tile", "project", "wanted"),
    [
        ("", [class_("Woods", HEIGHT, RUINS)], ("woods", ("ruin",), 2)),
        (
            '<property name="elevation" type="int" value="0"/>',
            [class_("Woods", HEIGHT, RUINS)],
            ("woods", ("ruin",), 0),
        ),
        ('<property name="features" type="list"/>', [class_("Woods", HEIGHT, RUINS)], ("woods", (), 2)),
        ('<property name="land" type="class" propertytype="Hill"/>', [class_("Hill", HEIGHT)], ("woods", (), 2)),
        (
            "",
            [
                class_("Woods", {"name": "land", "type": "class", "propertyType": "Hill", "value": {"elevation": 3}}),
                class_("Hill", HEIGHT, RUINS),
            ],
            ("woods", ("ruin",), 3),
        ),
    ],
)
def test_a_tile_has_its_class_defaults_unless_it_says_otherwise(desk, tile, project, wanted):
    assert painted(desk, tile, project) == wanted
    assert "take their defaults from `game.tiled-project`" in desk.warnings


def test_a_class_that_holds_itself_is_refused(desk):
    member = {"type": "class", "propertyType": "Woods", "value": {}}
    project = {"propertyTypes": [class_("Woods", member | {"name": "a"}, member | {"name": "b"})]}
    desk.save("game.tiled-project", json.dumps(project))
    text = tiled([layer("a", [[1]])], tilesets='<tileset firstgid="1"><tile id="0" type="Woods"/></tileset>')
    assert "is nested more than" in desk.refusal("tiled", desk.save("m.tmx", text))


@pytest.mark.parametrize(
    ("tile", "more", "told"),
    [
        ('<property name="features" propertytype="Flags" value="woods,stream"/>', "", "`features=stream` is left out"),
        ('<property name="features" value="ruins"/>', "", "in tile 1, `features=ruins` is left out"),
        ('<property name="height" type="int" value="2"/>', "", "in tile 1, the property `height` is left out"),
        ('<property name="land" type="class" propertytype="Hill"/>', "", "no Tiled project defines the class `Hill`"),
        ("", '<imagelayer name="scan"/>', "the picture of layer `scan` is left out"),
        ("", '<layer name="b" width="1" height="1" offsetx="9"><data encoding="csv">0</data></layer>', "its offset"),
        ({"type": "Swamp", "properties": [{"name": "terrain", "value": "woods"}]}, "", "the class `Swamp` is left out"),
    ],
)
def test_whatever_is_left_out_is_named(desk, tile, more, told):
    assert painted(desk, tile, more=more) == ("woods", (), 0)
    assert told in desk.warnings
