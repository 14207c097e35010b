"""Charts laid out as games print them. Each layout must give the cells that a reader sees in it."""

import csv
import io
import itertools
import random

import pytest

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats.spreadsheets.chart_filling import read_charts
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.spreadsheets.tabs import Merged, Tab
from rulesdsl.project.project import Project
from tests.formats.workbook import workbook

BOOK = """rulebook printed
enum Ground: clear, woods
enum Drive: foot, wheeled
enum Weapon: small_arms, mortar
enum Result: NE, S, E, `E/S`
chart crt(odds: Odds, die: d6) -> Result "Combat results"
chart combat(die: Int, odds: Odds) -> Text
chart attacker_loss(die: d6, odds: Odds) -> Int
chart defender_loss(die: d6, odds: Odds) -> Int
chart fire(weapon: Weapon, armoured: Bool, die: d6) -> Result
chart barrage(guns: Int, die: d6) -> Int
chart cost(terrain: Ground, drive: Drive, column: Bool) -> maybe Number "TEC: movement"
chart blocks_sight(terrain: Ground) -> Bool
chart cover(terrain: Ground, armoured: Bool) -> Int
chart rain(die: d6) -> Bool
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    (path := tmp_path_factory.mktemp("printed") / "printed.rules").write_text(BOOK)
    return str(path)


@pytest.fixture(scope="module")
def charts(book):
    return {name: each for name, each in Project(book).schema.signatures.items() if each.fact}


def sheet_of(name, text, merged=()):
    """`/` ends a row. Ranges are merged as a workbook's are."""
    rows = list(csv.reader(io.StringIO(text.replace(" / ", "\n")))) if isinstance(text, str) else text
    tab = Tab(name, rows)
    for each in sorted(merged, key=lambda each: each.top == each.bottom):
        tab.spread(each, 1000)
    return Sheet(name, tab.rows, "s", tab=tab)


def cells(sheet, charts):
    """Each cell as `chart key key = result`, and the warnings."""
    found, told = set(), []
    with reader_warnings.listening(lambda warning: told.append(warning.message)):
        tables = read_charts(sheet, list(charts.values()))
    for name, table in tables.items():
        header, *rows = ([each.text for each in row] for row in table)
        corner = next((place for place, text in enumerate(header) if "\\" in text), None)
        names = header[:-1] if corner is None else [*header[:corner], *header[corner].split(" \\ ")]
        for row in rows:
            pairs = [] if corner is None else zip(header[corner + 1 :], row[corner + 1 :], strict=True)
            for *keys, result in [row] if corner is None else ([*row[: corner + 1], *pair] for pair in pairs):
                by_name = dict(zip(names, keys, strict=True))
                found.add(f"{name} {' '.join(by_name[key.name] for key in charts[name].parameters)} = {result}")
    return found, "\n".join(told)


CRT = {"crt 1:2 1-3 = NE", "crt 2:1 1-3 = S", "crt 1:2 4+ = S", "crt 2:1 4+ = E"}


@pytest.mark.parametrize(
    "text",
    [
        ",1:2,2:1 / 1-3,NE,S / 4+,S,E",
        "Die roll,1:2,2:1 / 1-3,NE,S / 4 or more,S,E / Shift left in woods.",
        "die,1:2,2:1 / 1-3,NE,S / 4+,S,E",
        "Odds,1:2,2:1 / 1-3,NE,S / 4+,S,E",
        "Guns,1:2,2:1 / 1-3,NE,S / 4+,S,E",
        ",1-3,4+ / 1:2,NE,S / 2:1,S,E",
        "TABLE 1 /  / ,Odds, / Die,1:2,2:1 / 1-3,NE,S / 4+,S,E",
        ",Attacker to defender, / 1d6,1:2,2:1 / 1-3,NE,S / 4+,S,E",
        "Die,Odds, / ,1:2,2:1 / 1-3,NE,S / 4+,S,E",
        "Roll,Ratio, / ,1:2,2:1 / 1-3,NE,S / 4+,S,E",
        "Odds,1:2,2:1 / Die,, / 1-3,NE,S / 4+,S,E",
        "Roll,1:2,2:1,Roll / 1-3,NE,S,1-3 / 4+,S,E,4+",
        ",1:2,2:1, / 1-3,NE,S,1-3 / 4+,S,E,4+",
        "Die,1:2,Die,2:1,Die / 1-3,NE,1-3,S,1-3 / 4+,S,4+,E,4+",
        "Die,1:2,2:1,,Die,1:2,2:1 / 1-3,NE,S,,4+,S,E",
        "Die,1:2 / 1-3,NE / 4+,S /  / Die,2:1 / 1-3,S / 4+,E",
        "Die,1:2,2:1 / 1-3,NE,S / 4+,S,E / Die,1:2,2:1",
        "result \\ odds,1:2,2:1 / NE,1-3,- / S,4+,1-3 / E,-,4+",
        "die,odds,result / 1-3,1:2,NE / ,2:1,S / 4+,1:2,S / ,2:1,E",
    ],
)
def test_one_chart_in_many_layouts(charts, text):
    assert cells(sheet_of("Combat results", text), charts) == (CRT, "")


@pytest.mark.parametrize(
    ("name", "text", "wanted", "told"),
    [
        ("combat", "die,1:1 / 1,E / ,A1 / 2, / ,R", "combat 1 1:1 = E/A1; combat 2 1:1 = -/R", "B2: the lines to one"),
        ("crt", 'die,1:1,2:1 / 1,"E\nS",E', "crt 1:1 1 = E/S; crt 2:1 1 = E", ""),
        ("crt", "die,1:1,2:1,3:1 / 1,S,,E", "crt 1:1 1 = S; crt 2:1 1 = ; crt 3:1 1 = E", ""),
        (
            "losses",
            "Die,,1:1 / 1,Attacker loss,2 / ,Defender loss,0",
            "attacker_loss 1 1:1 = 2; defender_loss 1 1:1 = 0",
            "",
        ),
        (
            "fire",
            "Weapon,,1 / Mortar,Armoured,NE / ,Unarmoured,S",
            "fire mortar yes 1 = NE; fire mortar no 1 = S",
            "",
        ),
        (
            "fire",
            "Small arms / ,1 / Armoured,NE / Mortar / Armoured,S / Unarmoured,E",
            "fire small_arms yes 1 = NE; fire mortar yes 1 = S; fire mortar no 1 = E",
            "",
        ),
        (
            "fire",
            "armoured,yes,no / die \\ weapon,mortar,mortar / 1,NE,S",
            "fire mortar yes 1 = NE; fire mortar no 1 = S",
            "",
        ),
        (
            "cover",
            "Armoured,Woods / Armoured,1 / Unarmoured,2",
            "cover woods yes = 1; cover woods no = 2",
            "",
        ),
        ("rain", "die,1-5,6 / result,no,yes", "rain 1-5 = no; rain 6 = yes", ""),
        ("tec", "Terrain,Clear,Woods / Blocks sight,no,x", "blocks_sight clear = no; blocks_sight woods = yes", ""),
        ("tec", "Type,Blocks sight / Woods,x", "blocks_sight woods = yes", ""),
        ("barrage", ",2,9 / 1,0,1", "barrage 2 1 = 0; barrage 9 1 = 1", "A1: `die` is taken to run down the side"),
        ("aid", "Rain / die,result / 6,yes /  / Barrage / die,9 / 1,2", "rain 6 = yes; barrage 9 1 = 2", ""),
        (
            "tec",
            "column: * / Terrain,Foot,Wheeled,Blocks sight / Woods,2,P,x",
            "cost woods foot * = 2; cost woods wheeled * = none; blocks_sight woods = yes",
            "B2 (and 1 more): this is taken for chart `cost`",
        ),
        (
            "tec",
            "Type,Defence,,Blocks sight / ,Foot,Wheeled, / Hexes / Woods,2,3,x",
            "blocks_sight woods = yes",
            "B1: `Defence` names no chart",
        ),
        (
            "cost",
            "Terrain,Foot,Foot (in column) / Woods,2,1",
            "cost woods foot * = 2; cost woods foot yes = 1",
            "",
        ),
    ],
)
def test_what_a_layout_says(charts, name, text, wanted, told):
    found, warnings = cells(sheet_of(name, text), charts)
    assert found == set(wanted.split("; "))
    assert told in warnings if told else not warnings


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("barrage", ",1,2 / 1,0,1 / 2,1,1", "A1: nothing says whether `guns` or `die` runs down the side"),
        ("crt", "Die,1:1,Die / 1,S,1 / 2,E,3", "C3: this column repeats the keys, but has `3` where A3 has `2`"),
        ("crt", "Die,1:1 / 1,S / ,E / 2,E", "A3: this key is empty"),
        ("crt", "Die,1:1,1:1 / 1,S,E", "C2: this gives `E` for crt(1:1, 1), and B2 gives `S`"),
        ("attacker_loss", "Die,1:1 / 1,2 / ,0 / 2,1 / ,1", "B3: `2` and `0` are lines to one result"),
        ("fire", "Weapon,1 / Mortar,S / ,E / Small arms,NE / ,S", "A3: this is a second line to its row, and nothing"),
        ("fire", "Weapon,1 / Mortar,S", "A1: chart `fire` also goes by `armoured`"),
        ("fire", ",,Armoured,,Unarmoured / Weapon,1,2,1,2 / Mortar,S,S,E,E", "B1: this is empty, so the column could"),
        ("mine", "Die,1:1 / 1,S", "B1: the column `1:1` could belong to `crt`, `combat`"),
    ],
)
def test_what_could_mean_two_things_is_refused_by_its_cell(charts, name, text, told):
    with pytest.raises(RulesError) as caught:
        cells(sheet_of(name, text), charts)
    assert told in caught.value.diagnostics[0].message


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ([["die", "1:1"], ["1", "S"]] * 501, "500 tables"),
        ([["die", *["1:1"] * 1001], ["1", "S"]], "1,000 columns"),
        ([["die", *["1:1"] * 500], *[["1", "S"]] * 500], "200,000 cells, empty ones included"),
    ],
    ids=["tables", "columns", "cells"],
)
def test_a_sheet_past_a_limit_is_refused(charts, rows, told):
    with pytest.raises(RulesError) as caught:
        cells(sheet_of("crt", rows), charts)
    assert told in caught.value.diagnostics[0].message


def printed(rng, results):
    """`fire` with its keys dealt at random between the side and the top, and with outer headings merged or empty."""
    keys = [("weapon", ["small_arms", "mortar"]), ("armoured", ["yes", "no"]), ("die", ["1", "2-3", "4+"])]
    rng.shuffle(keys)
    side, top = keys[: (width := rng.randint(1, 2))], keys[width:]
    downs, alongs = (list(itertools.product(*(values for _, values in each))) for each in (side, top))
    corner = [name for name, _ in side] if rng.random() < 0.5 else [""] * width
    rows = [[*[""] * width, *(each[tier] for each in alongs)] for tier in range(len(top))]
    rows[-1][:width] = corner
    for down in downs:
        named = (dict(zip((name for name, _ in keys), (*down, *along), strict=True)) for along in alongs)
        rows.append([*down, *(results[it["weapon"], it["armoured"], it["die"]] for it in named)])
    if width == 1 and rng.random() < 0.5:
        rows = [[*row, row[0]] for row in rows]
    if width == 1:
        span = len(top[1][1])
        merged = [Merged(at, 0, at + span - 1, 0) for at in range(1, len(alongs) + 1, span)]
    else:
        span = len(side[1][1])
        merged = [Merged(0, at, 0, at + span - 1) for at in range(1, len(downs) + 1, span)]
    for left, upper, right, lower in merged:
        for row, column in list(itertools.product(range(upper, lower + 1), range(left, right + 1)))[1:]:
            rows[row][column] = ""
    return sheet_of("fire", rows, merged if rng.random() < 0.5 else ())


def test_any_arrangement_of_three_keys_gives_the_same_cells(charts):
    rng = random.Random(1)
    for _ in range(150):
        keys = itertools.product(["small_arms", "mortar"], ["yes", "no"], ["1", "2-3", "4+"])
        results = {each: rng.choice(["NE", "S", "E"]) for each in keys}
        sheet = printed(rng, results)
        assert cells(sheet, charts) == ({f"fire {' '.join(k)} = {v}" for k, v in results.items()}, ""), sheet.rows


TEC = [
    ["TERRAIN EFFECTS CHART"],
    ["Terrain", "Movement", None, None, "Blocks sight", "Cover", None, "Notes"],
    [None, "Leg", "Wheeled", None, None, "Armoured", "Unarmoured"],
    [None, None, "In column", "Not in column"],
    ["Clear", 1, "½", 1, "no", "NE"],
    ["Woods", 2, "Prohibited", None, "yes", -1, -2, "See 8.2"],
]
MERGED = "A1:H1 A2:A4 B2:D2 E2:E4 F2:G2 H2:H4 B3:B4 C3:D3 F3:F4 G3:G4 F5:G5 C6:D6"


def test_a_whole_terrain_effects_chart_fills_three(cli, book, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "aid.xlsx").write_bytes(workbook(TEC, merged=MERGED.split()))
    assert "cell B3: `Drive` has no member `Leg`" in cli("chart", book, "--fill", "aid.xlsx").err
    assert "no cell has that text" in cli("chart", book, "--fill", "aid.xlsx", "--read", "Legs=foot").err
    outcome = cli("chart", book, "--fill", "aid.xlsx", "--read", "leg=foot", "--read", "NE=0", "--read", "Notes=")
    assert (outcome.status, outcome.err) == (0, "")
    costs = "[cost(t, d, c) for t in every(Ground) for d in every(Drive) for c in [true, false]]"
    covers = "[cover(t, a) for t in every(Ground) for a in [true, false] if blocks_sight(t) or a]"
    assert cli("eval", "my_charts.rules", f"{costs} + {covers}", "--json").json["value"] == [
        *(1, 1, "1/2", 1, 2, 2, None, None),
        *(0, -1, -2),
    ]
