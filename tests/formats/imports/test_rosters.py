import datetime

import openpyxl
import pytest

BOOK = """rulebook army
sides red, blue
enum Arm: foot, horse
record Brigade:
    name: Text = ""
unit Troop:
    strength: 0..9
    speed: Number = 4
    arms: list of Arm = []
    brigade: maybe Brigade = none
unit Gun:
    reach: Int = 3 "Greatest range"
marker shaken on Troop
"""
HEAD = "id,kind,strength,speed,hex\n"


@pytest.fixture
def army(desk):
    desk.save("army.rules", BOOK)
    desk.save("s.yaml", "map: {columns: 12, rows: 12}\n")
    return desk


def test_headings_are_matched_forgivingly_and_nothing_is_lost(army):
    sheet = """At dawn;;;;;;;;;;

ID;Unit Type;Qty;STRENGTH;Speed;Arms;Brigade;Greatest Range;Location;Shaken;Source
1st Foot;troop;;3;2,5;Foot, horse;I;-;203,0;X;"p. 4 #2"
Guns
;GUN;2;;;;;７;;;
ID;Unit Type;Qty;STRENGTH;Speed;Arms;Brigade;Greatest Range;Location;Shaken;Source
late;Gun;0;;;;;;;;
I;Brigade;;;;;;;;;
"""
    setup = army.setup("units", army.save("u.csv", sheet), book="army.rules")
    assert setup.units == {"1st Foot": "Troop", "gun_1": "Gun", "gun_2": "Gun", "I": "Brigade"}
    first = {
        ".strength": 3,
        ".speed": 2.5,
        ".arms": ("foot", "horse"),
        ".brigade": "I",
        ".hex": "0203",
        ".shaken": True,
    }
    assert setup.cells == {(key, "1st Foot"): value for key, value in first.items()} | {
        (".reach", "gun_1"): 7,
        (".reach", "gun_2"): 7,
    }
    assert [
        each for each in ("# At dawn", "# Source: p. 4 #2", "# Guns", "ID: late") if each not in army.text("s.yaml")
    ] == []
    assert "cell K3" in army.warnings and "cell A5" in army.warnings


@pytest.mark.parametrize(
    "text", ["null", "no", "007", "a: b", "[x]", "#1", 'd\'Erlon, "le"', "- x", "é\u0085\x1b", "*a"]
)
def test_any_text_comes_back_as_it_was(army, text):
    quoted = text.replace('"', '""')
    setup = army.setup("units", army.save("u.csv", f'id,kind,name\nb,Brigade,"{quoted}"\n'), book="army.rules")
    assert setup.cells == {(".name", "b"): text}


def test_every_tab_of_a_workbook_is_read_and_a_merged_cell_counts_for_all_its_rows(army):
    book = openpyxl.Workbook()
    for row in (["side", "id", "hex"], ["blue", "a", 12.1], [None, "b", 3.04]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("More").append(["unit", "reach"])
    book["More"].append(["c", 9])
    book.create_sheet("About").append(["Typed in", "from memory"])
    book.save("u.xlsx")
    army.save("s.yaml", "map: {columns: 12, rows: 12, labels: CC.RR}\nrecords: [{id: I, kind: Brigade}]\n")
    assert army.setup("units", "u.xlsx", "--kind", "gun", book="army.rules").cells == {
        (".side", "a"): "blue",
        (".side", "b"): "blue",
        (".hex", "a"): "12.10",
        (".hex", "b"): "03.04",
        (".reach", "c"): 9,
    }
    assert list(army.setup("units", "u.xlsx", "--kind", "Gun", "--tab", "more", book="army.rules").units) == ["I", "c"]


@pytest.mark.parametrize(("value", "told"), [(datetime.date(2026, 1, 2), "into a date"), ("=1+2", "never worked out")])
def test_a_workbooks_cell_that_holds_no_value_is_refused(army, value, told):
    book = openpyxl.Workbook()
    book.active.append(["kind", "reach"])
    book.active.append(["Gun", value])
    book.save("u.xlsx")
    message = army.refusal("units", "u.xlsx", book="army.rules")
    assert "cell B2" in message and told in message


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (HEAD + "a,Trop,1,,\n", "cell B2: the rulebook has no kind of unit or record called `Trop`"),
        (HEAD + "a,,1,,\n", "cell B2: this unit has no kind"),
        (HEAD + "a,Troop,12,,\n", "cell C2: `strength` must be 0..9, not `12`"),
        (HEAD + "a,Troop,,,\n", "cell C2: a Troop needs `strength`"),
        (HEAD + "a,Gun,1,,\n", "cell C2: a Gun has no `strength`"),
        (HEAD + "a,Troop,1,,1301\n", "cell E2: `hex` must be a hex, but there is no hex `1301`"),
        (HEAD + "a,Gun,,,\na,Gun,,,\n", "cell A3: the id `a` is already used in u.csv, row 2"),
        (HEAD + 'a,Troop,1,"1,500",\n', "cell D2: `1,500` could be 1500 or 1.5"),
        (HEAD + "a,Troop,1,2-Jan,\n", "cell D2: the spreadsheet has turned this into a date"),
        (HEAD + "a,Troop,1,1,5,0101\n", "cell F2: this cell is under no heading"),
        (HEAD + 'a,"Troop,1,,\nb,Gun,,,\n', "cell B2: the quote that opens this cell is never closed"),
        ("id,kind,count\na,Gun,many\n", "cell C2: the count must be 0..10000"),
        ("id,kind,sped\na,Gun,\n", '`--column "sped=speed"`'),
        ("id,kind,Speed,speed\na,Gun,,\n", "cell D1: `speed` is a second column"),
        (HEAD + "a,Troop,#DIV/0!,,\n", "cell C2: the formula here has failed"),
        (HEAD, "no unit is listed"),
    ],
)
def test_a_fault_is_told_by_its_cell(army, text, told):
    assert told in army.refusal("units", army.save("u.csv", text), "-o", "s.yaml", book="army.rules")


def test_columns_can_be_explained_or_set_aside(army):
    name = army.save("u.csv", "Piece,Rng,sped\na,5,old\n")
    flags = ["--kind", "Gun", "--column", "Piece=id", "--column", "rng=reach", "--column", "sped="]
    assert army.setup("units", name, *flags, book="army.rules").cells == {(".reach", "a"): 5}
    assert "# sped: old" in army.text("s.yaml") and "column" not in army.warnings.replace("a column `side`", "")
    assert "no column has that heading" in army.refusal("units", name, "--column", "Range=reach", book="army.rules")


def test_a_row_that_names_a_counter_of_the_mix_only_sets_it_up(desk):
    desk.save("box.yaml", "units: [{id: guards, kind: Piece, side: blue, counter: rifles, morale: 6}]")
    desk.save("s.yaml", "map: {columns: 3, rows: 3, numbering: {columns: letters}}\ncounters: box.yaml\n")
    cells = desk.setup("units", desk.save("u.csv", "id,hex\nguards,b2\n")).cells
    assert [cells[key, "guards"] for key in (".hex", ".side", ".morale")] == ["B2", "blue", 6]
    assert not desk.warnings
