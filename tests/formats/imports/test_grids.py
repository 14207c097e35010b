import pytest

WANTED = {"0201": "woods", "0102": "lake", "0302": "woods"}, {"0302": ("ruin",)}, {"0302": 2, "0101": -1}


@pytest.mark.parametrize(
    "text",
    [
        "-1,woods,\nlake,,woods+ruin+2",
        'The valley\n\nClear −１;WOODS;clear\n\nLake;clear;"Woods, Ruin 2"\n\nDrawn from memory\n',
        ",,,\n,clear -1,woods,clear\n,lake,clear,woods/ruin/2\n",
        "My map\n\t01\t02\t03\n02\tlake\t\truin woods 2\n\n01\t-1\twoods\n",
        "row,A,B,C\n1,-1,W,\n2,lake,,w+ruin 2\n",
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
        (",0,1\n1,woods,\n", "cell B1: a map's columns count from 1"),
        (",1,2\n1,woods,,lake\n", "cell D2: this cell is under no column's number"),
        (",1,,3\n1,woods,,\n2,,,lake\n", "cell A2: the rows seem to be numbered"),
        ("1,woods\n2,lake\n", "cell A1: the rows seem to be numbered"),
        ("W,lake\n", "`--code W=TERRAIN`"),
        ("Only a title\n", "no grid of terrain was found"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_told_by_its_cell(desk, text, told):
    assert told in desk.refusal("grid", desk.save("g.csv", text))
