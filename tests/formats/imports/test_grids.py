import pytest
from openpyxl.styles import PatternFill

from rulesdsl.project.project import Project
from tests.formats.workbook import workbook

WANTED = {"0201": "woods", "0102": "lake", "0302": "woods"}, {"0302": ("ruin",)}, {"0302": 2, "0101": -1}


@pytest.mark.parametrize(
    "text",
    [
        "-1,woods,\nlake,,woods+ruin+2",
        'The valley\n\nClear −１;WOODS;clear\n\nLake;clear;"Woods, Ruin 2"\n\nDrawn from memory\n',
        ",,,\n,clear -1,woods,clear\n,lake,clear,woods/ruin/2\n",
        "My map\n\t01\t02\t03\n01\t-1\twoods\n\n02\tlake\t\truin woods 2\n",
        "row,1,2,3\n1,-1,W,\n2,lake,,w+ruin 2\n",
        "1,2,3\n-1,woods,\nlake,,woods+ruin+2",
    ],
)
def test_a_grid_is_the_same_map_however_it_is_laid_out(desk, text):
    board = desk.setup("grid", desk.save("g.csv", text), "--code", "W=woods", "--layout", "odd-rows-right").board
    assert (board.columns, board.rows, board.layout) == (3, 2, "odd-rows-right")
    assert (board.hex_terrains, board.hex_features, board.elevations) == WANTED


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("clear,wods\n", "cell B1: the terrain chart has no `wods`"),
        ("wods\nlake,lake\n", "cell A1: the terrain chart has no `wods`"),
        ("woods+lake,clear\n", "cell A1: a hex cannot be both `woods` and `lake`"),
        ("clear,woods 1 2\n", "cell B1: `woods 1 2` has two elevations"),
        ("clear,stream\n", "cell B1: `stream` lies on hexsides"),
        ("woods,,\n,,\n,,lake\n", "row 2: this is empty, so it could be a gap or a row of the map"),
        (",woods,,\n,,,lake\n", "column A is empty"),
        (",1,2\n1,woods,\n1,lake,\n", "cell A3: row 1 is given twice"),
        (",1,2\n1,woods,,lake\n", "cell D2: this cell is under no column's number"),
        (",1,,3\n1,woods,,\n2,,,lake\n", "cell A2: the rows seem to be numbered"),
        ("1,woods\n2,lake\n", "cell A1: the rows seem to be numbered"),
        (",1,2\n1,woods,\n3,,\n2,,\n", "cell A4: row 2 is out of order"),
        ("10,11,12\nwoods,lake,lake\n", "cell A1: `10` to `12` could number the map"),
        ("2,woods\n1,lake\n", "cell A1: `2` to `1` could number the map"),
        ("woods,lake\n1,2\n", "cell A2: `1` to `2` could number the map"),
        (",A,B,C,E\n1,woods,,,\n", "cell E1: the columns seem to be lettered, but this is out of turn"),
        ("woods,,lake,\n,lake,,woods\nlake,,lake,\n,woods,,lake\n", "shifted like hexes"),
        ("W,lake\n", "`--code W=TERRAIN`"),
        ("Only a title\n", "no grid of terrain was found"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_told_by_its_cell(desk, text, told):
    assert told in desk.refusal("grid", desk.save("g.csv", text))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("woods,,lake\nlake,,woods\n", "column B: this is empty, so it is taken for a gap"),
        ("woods,lake\n,\nlake,woods\n", "row 2: this is empty, so it is taken for a gap"),
        ("woods,lake\nlake,woods\nswamp,\n", "row 3: this names no terrain"),
        (",1,2\n1,woods,\n4,,lake\n", "numbers skip 2"),
        ("1,2,3\n2,2,1\n", "cell A1: this row is taken for the columns' numbers"),
    ],
)
def test_what_is_guessed_or_made_up_is_told(desk, text, told):
    desk.setup("grid", desk.save("g.csv", text))
    assert told in desk.warnings


def test_a_plain_grid_brings_no_warning(desk):
    desk.setup("grid", desk.save("g.csv", "The valley\n,1,2\n1,woods,\n2,,1\n"))
    assert not desk.warnings


@pytest.mark.parametrize(
    ("text", "hexes", "woods"),
    [
        (",A,B\n1,,woods\n2,,\n", "A1 A2 B1 B2", "B1"),
        ("row,Z,AA,BB\n7,,,woods\n", "Z7 AA7 BB7", "BB7"),
        (",AB,AA,Z\n7,woods,,\n", "AB7 AA7 Z7", "AB7"),
        (",0,1\n0,,\n1,woods,\n", "0000 0001 0100 0101", "0001"),
        (",10,11\n20,woods,\n21,,\n", "1020 1021 1120 1121", "1020"),
        (",2,1\n2,,woods\n1,,\n", "0202 0201 0102 0101", "0102"),
        (",1,2\nB,,\nA,woods,off\n", "B1 A1 B2", "A1"),
    ],
)
def test_the_headings_give_the_numbering(desk, text, hexes, woods):
    board = desk.setup("grid", desk.save("g.csv", text)).board
    assert (board.hexes, board.hex_terrains, desk.warnings) == (tuple(hexes.split()), {woods: "woods"}, "")


@pytest.mark.parametrize("heads", [("1,2,3", "ABC"), ("3,2,1", "CBA")])
@pytest.mark.parametrize("slant", ["left", "right"])
def test_on_the_slant_each_cell_is_the_hex_that_its_headings_name(desk, slant, heads):
    top, (first, second, third) = heads
    text = f",{top}\n{first},woods,,\n{second},,lake,\n{third},,,\n"
    board = desk.setup("grid", desk.save("g.csv", text), "--slant", slant).board
    assert sorted(board.hexes) == [row + column for row in "ABC" for column in "123"]
    assert board.hex_terrains == {first + top[0]: "woods", "B2": "lake"}
    down = {"left": 3, "right": 2}[slant]  # with pointed tops, south is down and to the left
    assert board.toward(f"{first}2", down) == "B2" and board.toward("B2", down) == f"{third}2"


def test_hexsides_are_named_by_the_compass(desk):
    board = desk.setup("grid", desk.save("g.csv", ",1,2\n1,woods+stream:n:s:SE,\n2,stream:n,\n")).board
    assert set(board.hexside_terrains) == {"0101-0102", "0101-0201"}
    assert "no such side" in desk.refusal("grid", desk.save("g.csv", "stream:e,lake\n"))


def test_each_sheet_of_a_maps_own_file_is_filled_by_itself(desk):
    sheets = "sheets: [{name: W, columns: 2, rows: 1}, {name: E, columns: 2, rows: 1}]\n"
    desk.save("m.yaml", sheets + "terrain: {woods: [W0101, E0101], ruin: [E0101]}\n")
    arguments = desk.save("g.csv", ",1,2\n1,,lake\n"), "-o", "m.yaml", "--force"
    assert "say which sheet" in desk.refusal("grid", *arguments)
    assert desk.run("grid", *arguments, "--sheet", "E").status == 0
    board = Project("valley.rules").scenario(desk.save("s.yaml", "map: m.yaml")).board
    assert (board.hex_terrains, board.hex_features) == ({"W0101": "woods", "E0201": "lake"}, {"E0101": ("ruin",)})
    assert "kept in another file" in desk.refusal("grid", "g.csv", "-o", "s.yaml", "--force")


def test_a_merged_row_is_that_terrain_throughout_unless_it_is_a_title(desk):
    rows = [["The valley"], ["woods"], ["lake", "clear", "clear"]]
    board = desk.setup("grid", desk.save("g.xlsx", workbook(rows, merged=["A1:C1", "A2:C2"]))).board
    assert board.hex_terrains == {"0101": "woods", "0201": "woods", "0301": "woods", "0102": "lake"}


def test_hexes_drawn_as_bricks_are_refused(desk):
    rows = [["woods", None, "lake"], [None, "lake"], ["lake", None, "lake"], [None, "woods"]]
    bricks = ["A1:A2", "A3:A4", "B2:B3", "B4:B5", "C1:C2", "C3:C4"]
    assert "shifted like hexes" in desk.refusal("grid", desk.save("g.xlsx", workbook(rows, merged=bricks)))


def test_a_colour_is_no_terrain_and_is_told(desk):
    styles = {"B1": {"fill": PatternFill("solid", fgColor="FF00AA00")}}
    desk.setup("grid", desk.save("g.xlsx", workbook([["lake"], ["lake", None, "woods"]], styles=styles)))
    assert "cell B1: this is coloured but empty" in desk.warnings
