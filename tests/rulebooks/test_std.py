"""The standard library: its own examples, each of its settings, and the games that are written on it."""

import random
import re
import zipfile
from pathlib import Path

import networkx
import pytest

from rulesdsl.project.find import STANDARD
from rulesdsl.project.load import load_book
from tests.books import EXAMPLES, project_of, value_of

PARTS = sorted(path.stem for path in Path(STANDARD).glob("*.rules"))


@pytest.mark.parametrize("part", PARTS)
def test_a_part_checks_by_itself_and_is_in_the_manual(part):
    assert load_book(f"{STANDARD}/{part}.rules").diagnostics == ()
    assert f"`{part}`" in (EXAMPLES.parent / "docs" / "standard-library.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("book", ["std", "ridge", "thaw"])
def test_it_has_words_and_its_examples_pass(cli, book):
    assert cli("check", book, "--words").out.endswith("0 warnings, 0 things that a player could be shown as code\n")
    assert cli("test", book).status == 0


@pytest.mark.parametrize(("game", "most", "games"), [("ridge", 80, 10), ("thaw", 200, 1)])
def test_a_game_on_it_is_short_and_survives_random_play(cli, game, most, games):
    text = "\n".join(path.read_text(encoding="utf-8") for path in (EXAMPLES / game).glob("*.rules"))
    declarations = [each for each in re.split(r"\n(?=\S)", text) if not each.startswith(("example", "words", "#"))]
    assert sum(bool(line.strip()) for each in declarations for line in each.split("\n")) <= most
    assert cli("fuzz", game, "-n", games, "--seed", "1").status == 0


def drilled(*bindings, example):
    """Whether an example passes on the drill ground, under a layer with those lines."""
    lines = "\n".join([*bindings, 'example "It" using drill:', *(f"    {each}" for each in example)])
    return f"rulebook layer extends std\n{lines}\n"


IN_A_ZONE = 'horse.hex = hex("0504")'
OUT, ALONG = (f'movement.step_cost([horse], horse.hex, hex("{each}"))' for each in ("0404", "0505"))
THROUGH = 'movement.step_cost([horse], hex("0504"), hex("0505"))'
CORNERED = ['guard.hex = hex("0901")', 'horse.hex = hex("0801")']
SETTINGS = {
    "fluid zones cost points, and stop nobody": drilled(
        "use zones:\n    style = fluid\n    entry_cost = 2\n    exit_cost = 1",
        example=[f"expect {THROUGH} == 4", IN_A_ZONE, f"expect {OUT} == 2"],
    ),
    "semi-rigid zones stop a unit, but let it start from one to another": drilled(
        "use zones: style = semi_rigid", example=[f"expect {THROUGH} == none", IN_A_ZONE, f"expect {ALONG} == 1"]
    ),
    "locking zones hold it": drilled("use zones: style = locking", example=[IN_A_ZONE, f"expect {OUT} == none"]),
    "zones that are not negated cut supply through a friend": drilled(
        "use zones: negated = false",
        example=[
            *('foot.hex = hex("0901")', 'guard.hex = hex("0802")', 'horse.hex = hex("0902")', 'late.hex = hex("0903")'),
            "expect not supply.in_supply(foot)",
        ],
    ),
    "a supply line has a length": drilled(
        "use supply: reach(side) = 3",
        example=["expect supply.in_supply(horse)", 'horse.hex = hex("0502")', "expect not supply.in_supply(horse)"],
    ),
    "big units fill a hex": drilled(
        "use stacking: size(unit) = unit.steps", example=["expect not board.has_room(foot.hex, [horse])"]
    ),
    "a retreat through a zone may cost a step": drilled(
        "use retreats: zone_effect = costs_a_step",
        example=[*CORNERED, "retreats.retreat([guard], 1)", 'expect guard.hex == hex("0902") and guard.lost == 1'],
    ),
    "a unit may stand, for a step a hex": drilled(
        "use retreats: may_stand = true",
        example=["answers none", "retreats.retreat([guard], 1)", 'expect guard.hex == hex("0604") and guard.lost == 1'],
    ),
    "whole units take losses first": drilled(
        "use losses: may_take(unit, others) = unit.lost == 0",
        example=["answers horse", "losses.take([foot, horse], 2)", "expect foot.removed and horse.lost == 1"],
    ),
    "a compulsory attack takes in a unit that has nothing else to attack": drilled(
        "use combat: compulsory = true",
        example=[
            *(IN_A_ZONE, 'foot.hex = hex("0603")', "answers [foot], none", "rolls 6", "guard.steps = 1"),
            "combat.attack_all(red)",
            "expect guard.removed",  # at 3:1, where the foot alone would have an exchange
            "expect not foot.removed",
        ],
    ),
    "an attack that is too weak is refused, or must be made up": drilled(
        "use odds: least = 2",
        example=[
            *(IN_A_ZONE, 'foot.hex = hex("0603")', 'late.hex = hex("0707")', "guard.steps = 1"),
            *("expect red to choose from 0604, none", "answers 0604", "answers [foot], horse, none"),
            *("rolls 6", "combat.attack_all(red)", "expect guard.removed"),
        ],
    ),
    "a lower obstacle hides the hex behind it": drilled(
        "use sight: blind_hexes = 1",
        example=['expect not sight.can_see(hex("0901"), hex("0904")) and sight.can_see(hex("0903"), hex("0902"))'],
    ),
    "either hex beside a spine may block it": drilled(
        "use sight: spines_block = true", example=['expect not sight.can_see(hex("0202"), hex("0402"))']
    ),
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting(cli, tmp_path, setting):
    (tmp_path / "layer.rules").write_text(SETTINGS[setting])
    outcome = cli("test", tmp_path / "layer.rules")
    assert outcome.status == 0 and "1 example passed" in outcome.out, outcome


SUPPLY = """
sides red, blue
terrain Ground:
    | name  | on  |
    | clear | hex |
    | lake  | hex |
unit Unit
use zones
use supply:
    sources(side) = edge(west)
    cost(side, here, there) = none if there.terrain == lake else 1
    reach(side) = 7
scenario field: "field.yaml"
"""


@pytest.mark.parametrize("seed", range(6))
def test_supply_agrees_with_a_search_from_each_unit(seed):
    dice = random.Random(seed)
    cells = [(column, row) for column in range(1, 10) for row in range(1, 8)]
    picked = dice.sample(cells, 26)
    lakes, reds, blues = set(picked[:8]), picked[8:22], set(picked[22:])

    def around(column, row):
        rows = (row, row + 1) if column % 2 == 0 else (row - 1, row)
        near = [(column, row - 1), (column, row + 1), *((c, r) for c in (column - 1, column + 1) for r in rows)]
        return [each for each in near if each in cells]

    zones = {each for blue in blues for each in around(*blue)} - set(reds)
    graph = networkx.DiGraph((a, b) for a in cells for b in around(*a) if b not in lakes | blues | zones)
    graph.add_nodes_from(cells)
    expected = [any(c == 1 for c, _ in networkx.single_source_shortest_path_length(graph, it, 7)) for it in reds]

    def label(cell):
        return f'"{cell[0]:02}{cell[1]:02}"'

    placed = [*(("red", each) for each in reds), *(("blue", each) for each in blues)]
    units = ", ".join(f"{{id: u{n}, kind: Unit, side: {s}, hex: {label(at)}}}" for n, (s, at) in enumerate(placed))
    field = f"map: {{columns: 9, rows: 7, terrain: {{lake: [{', '.join(map(label, lakes))}]}}}}\nunits: [{units}]\n"
    found = value_of(project_of(SUPPLY, field=field), "[supply.in_supply(u) for u in board.army(red)]", "field")
    assert list(found) == expected and len(set(expected)) == 2


def test_to_a_reader_a_library_is_no_layer_and_a_published_copy_has_its_own(cli, tmp_path):
    assert cli("doc", "ridge", "--rulebook", "--player", "-o", tmp_path / "book.html").status == 0
    page = (tmp_path / "book.html").read_text(encoding="utf-8")
    assert "Enemy zones" in page and "Changed by" not in page  # `retreats` keeps its passages; `zones` is cited
    assert "How zones hold a unit</h" not in page
    assert cli("publish", "ridge", "-o", tmp_path / "site").status == 0
    (archive,) = (tmp_path / "site").rglob("*.zip")
    assert "rulebooks/ridge/libraries/zones.rules" in " ".join(zipfile.ZipFile(archive).namelist())
