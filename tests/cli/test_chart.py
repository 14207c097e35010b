import csv
import datetime

import openpyxl
import pytest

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
