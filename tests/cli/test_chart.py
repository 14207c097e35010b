import csv
import datetime

import openpyxl
import pytest

from tests.formats.workbook import workbook

BOOK = """
enum Result: NE, S?, `1`
chart crt(hard: Bool, die: 1..3) -> Result "=CRT" @5.1
chart cost(tons: Int) -> maybe Number
chart toll() -> Int
"""


@pytest.fixture
def chart(cli, write_book, tmp_path, monkeypatch):
    write_book(BOOK)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: cli("chart", "small.rules", *arguments)


def value(cli, expression):
    return cli("eval", "my_charts.rules", expression, "--json").json.get("value", "open")


def test_open_charts_are_listed_with_their_empty_cells(chart):
    assert [(each["name"], each["empty"]) for each in chart("--json").json["charts"]] == [
        ("crt", 6),
        ("cost", None),
        ("toll", 1),
    ]


def test_blank_sheets_filled_in_become_a_layer(chart, cli, tmp_path):
    assert chart("--blank", "sheets").status == 0
    for name, filled in (("crt", [["false", "NE", "s?", "1"], ["TRUE", "NE", "NE", "S?"]]), ("toll", [["4"]])):
        path = tmp_path / "sheets" / f"{name}.csv"
        rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows[: -len(filled)] + filled)
    assert chart("--fill", "sheets").status == 0
    assert value(cli, "[crt(hard, die) for hard in [false, true] for die in 1..3]") == [
        "NE",
        "S?",
        "1",
        "NE",
        "NE",
        "S?",
    ]
    assert value(cli, "toll()") == 4
    assert [each["name"] for each in cli("chart", "my_charts.rules", "--json").json["charts"]] == ["cost"]


def test_a_workbook_may_be_filled_in_part_and_its_numbers_are_exact(chart, cli):
    chart("--blank", "all.xlsx")
    book = openpyxl.load_workbook("all.xlsx")
    assert {cell.data_type for tab in book for row in tab for cell in row if cell.value} == {"s"}
    book["crt"].cell(book["crt"].max_row, 4, 1)
    book["cost"].append(["<=2", 0.07])
    book["cost"].append(["3+", "-"])
    book.save("all.xlsx")
    assert chart("--fill", "all.xlsx").status == 0
    assert [value(cli, each) for each in ("crt(false, 3)", "crt(false, 2)", "cost(0)", "cost(9)")] == [
        "1",
        "open",
        "7/100",
        None,
    ]


def test_a_sheet_of_ones_own_is_known_by_its_header(chart, cli, tmp_path):
    (tmp_path / "mine.csv").write_text("My table\n\nHard \\ Die;1-2;3\n*;NE;1\n")
    assert chart("--fill", "mine.csv").status == 0
    assert value(cli, "[crt(true, 2), crt(false, 3)]") == ["NE", "1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hard \\ die,1,2,3\nfalse,NE,X,NE\n", "cell C2"),
        ("hard \\ die,1,2,3\n,NE,NE,NE\n", "cell A2: this key is empty"),
        ("hard \\ die,02-Jan,3\nfalse,NE,NE\n", "cell B1: the spreadsheet has turned this into a date"),
        ("hard \\ die,1\nfalse,NE | S?\n", "cell B2: a cell of a table cannot hold"),
        ("hard \\ die,1\nfalse,NE,NE\n", "cell C2: this cell is under no heading"),
        ("hard \\ die,1-2,2-3\nfalse,NE,NE\n", "crt.csv, cell"),
        ("colour,size\nred,1\n", "no header of chart `crt`"),
        ("hard \\ die,1,2,3\nfalse,,,\n", "no cell is filled in"),
    ],
)
def test_a_fault_is_told_by_its_cell_and_nothing_is_written(chart, tmp_path, text, message):
    (tmp_path / "crt.csv").write_text(text)
    outcome = chart("--fill", "crt.csv", "--json")
    assert outcome.status == 2
    assert message in outcome.json["errors"][0]["message"]
    assert not (tmp_path / "my_charts.rules").exists()


def test_a_date_in_a_workbook_and_a_damaged_workbook_are_explained(chart, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["tons", "result"])
    book.active.append([datetime.datetime(2026, 1, 2), 1])
    book.save("dated.xlsx")
    (tmp_path / "bad.xlsx").write_text("no zip")
    assert "into a date" in chart("--fill", "dated.xlsx").err
    assert "not a readable XLSX" in chart("--fill", "bad.xlsx").err


def test_an_owners_work_is_not_overwritten(chart, tmp_path):
    (tmp_path / "crt.csv").write_text("mine")
    assert chart("crt", "--blank", "crt.csv").status == 2
    assert (tmp_path / "crt.csv").read_text() == "mine"


TEC = """
enum Ground: clear, woods
chart blocks_sight(terrain: Ground) -> Bool
chart cover(terrain: Ground) -> Int "Cover value"
"""


@pytest.fixture
def tec(chart, write_book, tmp_path):
    write_book(TEC)

    def fill(text, name="tec.csv"):
        (tmp_path / name).write_text(text)
        return chart("--fill", name)

    return fill


def test_each_chart_is_filled_from_the_column_of_its_name_or_title(tec, cli):
    outcome = tec("Terrain,Vehicles allowed,Blocks sight,Cover value\nClear,yes,no,0\nWoods,no,yes,2\n")
    assert value(cli, "[cover(each) for each in every(Ground) if blocks_sight(each)]") == [2]
    assert "cell B1: the column `Vehicles allowed` is left out" in outcome.err


@pytest.mark.parametrize(
    ("name", "header", "told"),
    [
        ("tec.csv", "Terrain,Vehicles allowed", "not clear which chart"),
        ("blocks_sight.csv", "Terrain,Vehicles allowed,Opaque", "no column is headed `blocks_sight` or `result`"),
        ("blocks_sight.csv", "Terrain,Cover", "no column is headed `blocks_sight` or `result`"),
        ("tec.csv", "Terrain,Blocks sight,blocks_sight", "cell C1: this is a second column"),
    ],
)
def test_no_other_column_stands_in(tec, name, header, told):
    outcome = tec(f"{header}\nWoods,no\n", name)
    assert outcome.status == 2 and told in outcome.err


def test_a_column_of_another_name_is_refused_even_for_the_only_chart_with_those_keys(chart, tmp_path):
    (tmp_path / "mine.csv").write_text("tons,speed\n1,2\n")
    assert "no column is headed `cost` or `result`" in chart("--fill", "mine.csv").err


def test_the_only_column_of_a_sheet_named_for_its_chart_is_taken_and_told(tec, cli):
    assert (
        "`LOS` is taken for the results of chart `blocks_sight`"
        in tec("Terrain,LOS\nWoods,x\n", "Blocks sight.csv").err
    )
    assert value(cli, "blocks_sight(woods)") is True


def test_cells_above_and_beside_a_chart_are_told(tec):
    told = tec(",clear,1\n,terrain,cover\nsee 4.2,woods,2\n").err
    assert "cell B1: this row is above the header" in told and "cell A3: this is to the left" in told


def test_a_tab_of_notes_and_a_file_that_cannot_be_read_are_passed_over_and_told(chart, cli, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.xlsx").write_bytes(workbook([["tons", "cost"], [1, 2]], more={"Read me": [["Exported today"]]}))
    (tmp_path / "in/crt.ods").write_text("")
    told = chart("--fill", "in").err
    assert "sheet `Read me` has the header of no chart" in told and "crt.ods` is in a format that is not read" in told
    assert value(cli, "cost(1)") == 2


def test_a_point_beside_decimal_commas_is_refused_only_in_a_text(chart, cli, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook([["tons", "cost"], [1, "12,5"], [2, "1.200"]]))
    (tmp_path / "a.csv").write_text("tons\tcost\n1\t12,5\n2\t1.200\n")
    for name in "a.xlsx", "a.csv":
        assert "cell B3: `1.200` could be 1200 or 1.2" in chart("--fill", name).err
    (tmp_path / "a.xlsx").write_bytes(workbook([["tons", "cost"], [1, "12,5"], [2, 1.125]]))
    assert not chart("--fill", "a.xlsx").err
    assert value(cli, "[cost(1), cost(2)]") == ["25/2", "9/8"]


def test_a_merged_result_counts_for_each_column_beside_a_key_merged_from_above(chart, cli, write_book, tmp_path):
    write_book("chart crt(hard: Bool, far: Bool, die: 1..2) -> Int\n")
    rows = [["hard", "far \\ die", 1, 2], ["yes", "no", 1, 2], [None, "yes", 7]]
    (tmp_path / "a.xlsx").write_bytes(workbook(rows, merged=["C3:D3", "A2:A3"]))
    assert chart("--fill", "a.xlsx").status == 0
    assert value(cli, "[crt(true, true, die) for die in 1..2]") == [7, 7]


def test_a_key_that_has_another_charts_name_does_not_fill_it(chart, cli, write_book, tmp_path):
    write_book("chart rain(turn: 1..2) -> Bool\nchart cost(turn: 1..2, rain: Bool) -> Int\n")
    (tmp_path / "a.csv").write_text("turn,rain,result\n1,yes,3\n")
    assert chart("--fill", "a.csv").status == 0
    assert [value(cli, "cost(1, true)"), value(cli, "rain(1)")] == [3, "open"]


def test_a_module_fills_a_chart_and_wraps_it_in_one_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "series.rules").write_text("rulebook series\nchart cost(die: d6) -> Int\n")
    (tmp_path / "module").mkdir()
    wrapper = "rulebook module extends series\noverride define cost(die: d6) -> Int: return base(die) + 10\n"
    (tmp_path / "module" / "module.rules").write_text(wrapper)
    assert [(it["name"], it["empty"]) for it in cli("chart", "module", "--json").json["charts"]] == [("cost", 6)]
    (tmp_path / "cost.csv").write_text("die,cost\n1..4,1\n")
    assert cli("chart", "module", "--fill", "cost.csv", "-o", "module/charts.rules").status == 0
    assert cli("eval", "module", "cost(4)", "--json").json["value"] == 11
    (tmp_path / "cost.csv").write_text("die,cost\n5..6,2\n")
    assert cli("chart", "module", "--fill", "cost.csv").status == 0
    assert value(cli, "cost(1) + cost(6)") == 23


def test_odds_are_read_as_they_are_printed(cli, write_book, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_book("chart crt(die: 1..2, odds: Odds) -> Text")
    (tmp_path / "crt.csv").write_text('die \\ odds,1:2,"1,5:1",3:1+\n1,a,b,c\n2,d,,f\n')
    assert cli("chart", "small.rules", "--fill", "crt.csv").status == 0
    found = [value(cli, f"crt({each})") for each in ("1, 1", "1, 7 / 4", "2, 9", "2, 2", "1, 1 / 3")]
    assert found == ["a", "b", "f", "open", "open"]


def test_the_next_command_can_be_pasted(chart):
    assert chart("--blank", "my sheets").lines[-1].endswith("rulesdsl chart small.rules --fill 'my sheets'")
