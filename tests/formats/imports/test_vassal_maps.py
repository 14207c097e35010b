"""A module's grids, against VASSAL's own way from a pixel to a label."""

import io
import math
import random

import pytest

from rulesdsl.formats.imports.vassal.archive import Archive
from rulesdsl.formats.imports.vassal.module import read_module
from tests.formats.vmod import grid, module, png, tag, window


def maps_of(*boards, setup="", files=()):
    return read_module(Archive(io.BytesIO(module(window(*boards, setup=setup), files=files))))


def board(*inside, name="A", width=340, height=290):
    return tag("Board", *inside, name=name, width=width, height=height)


def vassals_label(x, y, size, given):
    """None if it would have a minus sign."""
    dx, dy, sideways = given["dx"], given["dy"], given["sideways"]
    x, y = (y, x) if sideways else (x, y)
    raw = column = math.floor((x - given["x0"]) / dx + 0.5)
    row = math.floor((y - given["y0"] - (dy / 2 if raw % 2 else 0)) / dy + 0.5)
    most = {"v": math.floor(size[1] / dx + 0.5), "h": math.floor(size[0] / dy + 0.5)}
    for_column, for_row = "vh" if sideways else "hv"
    column = most[for_column] - column if given[f"{for_column}Descend"] else column
    row = most[for_row] - row if given[f"{for_row}Descend"] else row
    if given["stagger"] and raw % 2:
        row += -1 if given[f"{for_row}Descend"] else 1
    numbers = {"h": column + given["hOff"], "v": row + given["vOff"]}
    if min(numbers.values()) < 0:
        return None
    h, v = (
        chr(65 + n % 26) * (n // 26 + 1) if given[f"{it}Type"] == "A" else str(n).zfill(given[f"{it}Leading"] + 1)
        for it, n in numbers.items()
    )
    return given["sep"].join((h, v) if given["first"] == "H" else (v, h))


def pixel_of(map_, label):
    """Where the page draws a hex: between the two pins, as the layout shifts it."""
    layout, ends = map_.board.layout, []
    for column, row in ((1, 1), (map_.board.columns, map_.board.rows), map_.board.column_and_row(label)):
        shift = ((row if layout.by_rows else column) % 2 != layout.shifts_even) / 2
        ends.append((column + shift, row) if layout.by_rows else (column, row + shift))
    first, last = map_.pins
    return [first[i] + (last[i] - first[i]) * (ends[2][i] - ends[0][i]) / (ends[1][i] - ends[0][i]) for i in (0, 1)]


@pytest.mark.parametrize("seed", range(4))
def test_every_hex_is_drawn_where_vassal_gives_its_label(seed):
    dice = random.Random(seed)
    for _ in range(40):
        size, is_reversed = (dice.randint(300, 420), dice.randint(300, 420)), dice.random() < 0.3
        given = {"x0": dice.randint(-70, 70), "y0": dice.randint(-70, 70), "dx": 51.7, "dy": 60.3}
        given |= {name: dice.random() < 0.5 for name in ("sideways", "stagger", "hDescend", "vDescend")}
        given |= {"first": dice.choice("HV"), "sep": dice.choice(["", "."]), "hLeading": 1, "vLeading": 1}
        given |= {"hType": dice.choice("NA"), "vType": "N", "hOff": dice.choice([0, 1, 24]), "vOff": dice.randint(0, 9)}
        setup = f"MainBoardPicker\tA{'/rev' * is_reversed}\t0\t0"
        (map_,) = maps_of(board(grid(**given), width=size[0], height=size[1]), setup=setup).maps
        assert not map_.notes, given
        for label in map_.labels.values():
            x, y = pixel_of(map_, label)
            assert map_.hex_at((x + 9, y - 9)) == label
            x, y = (size[0] - x, size[1] - y) if is_reversed else (x, y)
            assert vassals_label(x, y, size, given) == label, given
        inner = ((dice.uniform(61, size[0] - 61), dice.uniform(61, size[1] - 61)) for _ in range(10))
        assert {vassals_label(*each, size, given) for each in inner} <= {None, *map_.labels.values()}


def test_zones_cut_out_a_track_and_name_an_area():
    track = tag("Zone", name="Turns", path="220,0;340,0;340,290;220,290", useParentGrid=False)
    wood = tag("Zone", name="Set-up", path="0,0;70,0;70,120;0,120", useParentGrid=True)
    (map_,) = maps_of(board(tag("ZonedGrid", grid(), track, wood))).maps
    assert map_.board.columns == 4  # at 40, 92, 144 and 196
    assert map_.areas == {"Set-up": ["0101", "0102"]}
    assert map_.hex_at((300, 100)) is None


def test_zones_whose_names_are_read_alike_are_one_area():
    west = tag("Zone", name="A ", path="0,0;70,0;70,60;0,60", useParentGrid=True)
    east = tag("Zone", name="Ａ", path="120,0;170,0;170,60;120,60", useParentGrid=True)
    (map_,) = maps_of(board(tag("ZonedGrid", grid(), west, east))).maps
    assert map_.areas == {"A": ["0101", "0301"]}


def test_boards_side_by_side_are_sheets_with_their_own_labels():
    west = board(grid(x0=26, locationFormat="W$gridLocation$"), name="West", width=208)
    east = board(grid(x0=26, locationFormat="E$gridLocation$"), name="East", width=208)
    (map_,) = maps_of(west, east, setup="MainBoardPicker\tWest\t0\t0\tEast\t1\t0").maps
    assert (map_.hex_at((182, 70)), map_.hex_at((234, 40))) == ("W0401", "E0101")
    assert "E0101" in map_.board.neighbors("W0401")


def test_boards_with_the_same_labels_are_told_apart_and_one_out_of_line_is_left_out():
    boards = [board(grid(x0=26, y0=y0), name=name, width=208) for name, y0 in (("1", 40), ("2", 40), ("3", 10))]
    (map_,) = maps_of(*boards, setup="MainBoardPicker\t1\t0\t0\t2\t1\t0\t3\t2\t0").maps
    assert (map_.hex_at((26, 40)), map_.hex_at((234, 40)), map_.hex_at((494, 100))) == ("A.0101", "B.0101", None)
    assert "`3` are left out" in map_.notes[0] and "`0101` is A.0101" in map_.notes[1]


def test_a_board_upside_down_below_another_keeps_its_labels():
    lettered = board(grid(x0=0, y0=30, hType="A", hOff=0, vLeading=0), width=208, height=180)  # A1 to E3
    (map_,) = maps_of(lettered, setup="MainBoardPicker\tA\t0\t0\tA/rev\t0\t1").maps
    points = (0, 150), (52, 180), (0, 210), (52, 240), (208, 330)
    assert [map_.hex_at(each) for each in points] == ["A.A3", "A.B3", "B.E3", "B.D2", "B.A1"]


def test_an_oblique_numbering_slants():
    oblique = grid(hType="A", hOff=0, vLeading=0, vOff=1, stagger=True).replace("HexGridN", "ObliqueHexGridN")
    (map_,) = maps_of(board(oblique)).maps
    # Up and to the right from A3 at (40, 160), the row keeps its number.
    assert [map_.hex_at((40 + 52 * n, 160 - 30 * n)) for n in range(4)] == ["A3", "B3", "C3", "D3"]
    assert not map_.notes


def test_a_label_that_we_cannot_write_is_reported():
    (map_,) = maps_of(board(grid(sep="-"))).maps
    assert map_.hex_at((92, 130)) == "02.02" and "`01-01` is 01.01" in map_.notes[0]


def test_a_board_takes_its_size_from_its_picture_whose_name_may_lack_its_ending():
    read = maps_of(tag("Board", grid(), name="A", image="map"), files={"images/map.gif": png(150, 110)})
    assert set(read.maps[0].labels.values()) == {"0101", "0102", "0200", "0201", "0301", "0302"}
