"""Counter mixes and orders of battle as people keep them: with totals, remarks and formatted numbers."""

import io
import zipfile

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart
from openpyxl.comments import Comment
from openpyxl.styles import Font

from tests.formats.workbook import workbook

MIX = "Counter,Attack,Speed\nRifles,3,4\nMortars,5,2.5\n"


def value(desk, sheet, expression, *flags, book="valley.rules"):
    outcome = desk.run("counters", sheet, "-o", "mix.rules", *flags, book=book)
    assert outcome.status == 0, outcome.err
    desk.warnings = outcome.err
    return desk.cli("eval", "mix.rules", expression, "--json").json["value"]


@pytest.mark.parametrize("row", ["Total,8,6.5", "TOTAL:,,1", "合計,8,", "Red total,8,6.5", ",8,6.5"])
def test_a_row_of_totals_is_no_counter(desk, row):
    assert value(desk, desk.save("c.csv", f"{MIX}{row}\n"), "every(Counter)") == ["rifles", "Mortars"]
    assert "4: this row is taken for a total" in desk.warnings


@pytest.mark.parametrize(
    ("row", "name"),
    [("Tanks,8,6.5", "Tanks"), ("Total war,1,1", "Total war"), ("Average,1,1", "Average"), ("`Total`,8,6.5", "Total")],
)
def test_a_counter_that_only_looks_like_a_total_stays(desk, row, name):
    assert value(desk, desk.save("c.csv", f"{MIX}{row}\n"), "every(Counter)") == ["rifles", "Mortars", name]
    assert not desk.warnings


def test_a_total_makes_no_units(desk):
    text = "Name,Side,Counter,Qty\nline,red,rifles,2\nfew,red,rifles,0\nraiders,,rifles,1\n,,,3\n"
    assert list(desk.setup("units", desk.save("u.csv", text)).units) == ["line_1", "line_2", "raiders"]
    for told in "cell D5: this row is taken for a total", "cell D3: there are none", "row 4: no side is given":
        assert told in desk.warnings


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Counter,Attack,Speed,Armoured,Remarks\nRifles,7,4,no,checked\n", ()),
        ("Name,Attack,Speed,Armoured,Remarks,Page\nRifles,7,4,no,checked,3\n", ()),
        ("Counter,Attack,Armoured,Remarks\nRifles,7,no,checked\n", ()),
        ("Name,AF,Remarks\nRifles,7,checked\n", ("--column", "AF=attack", "--column", "Remarks=")),
    ],
)
def test_further_columns_do_not_hide_the_enum(desk, text, flags):
    assert value(desk, desk.save("c.csv", text), "rifles.attack", *flags) == 7


def test_a_name_may_have_spaces_for_underscores(desk):
    book = desk.save(
        "g.rules",
        "rulebook g\nenum Weapon:\n    | name | reach: Int |\n    | small_arms | 1 |\nunit U:\n    weapon: Weapon\n",
    )
    desk.setup("units", desk.save("u.csv", "Name,Weapon\na,Small arms\n"), book=book)
    assert "weapon: small_arms" in desk.text("s.yaml")
    sheet = desk.save("c.csv", "Weapon,Reach\nSmall Arms,2\n")
    assert value(desk, sheet, "[each.reach for each in every(Weapon)]", book=book) == [2]


@pytest.mark.parametrize(
    ("held", "format_", "wanted", "told"),
    [
        (0.333333333333333, "# ?/?", "1/3", ""),
        (2 + 5 / 12, "# ??/??", "29/12", ""),
        (0.25, "0%", "1/4", ""),
        (1.125, "General", "9/8", ""),
        (7, "000", 7, ""),
        (2 / 3, "General", "2/3", "cell C2: `0.666666666666667` is read as 2/3"),
        (0.33, "# ?/?", "33/100", "cell C2: this is shown rounded, but is read in full, as 0.33"),
        (3, '0"*"', 3, "cell C2: the mark that its format adds is left out, so it is 3"),
        (3, '0" "', 3, ""),
        (2.5, "0", "5/2", "cell C2: this is shown rounded"),
        ("1.125", "@", "9/8", "cell C2: the point in `1.125` is taken for a decimal point"),
    ],
)
def test_a_workbooks_number_is_read_as_it_is_shown_or_else_told(desk, held, format_, wanted, told):
    data = workbook([["Counter", "Attack", "Speed"], ["a", 3, held]], styles={"C2": {"number_format": format_}})
    assert value(desk, desk.save("c.xlsx", data), "a.speed", "--enum", "Mix") == wanted
    assert told in desk.warnings if told else not desk.warnings


def test_an_id_keeps_the_zeros_that_its_cell_shows(desk):
    data = workbook([["id", "side", "counter"], [7, "red", "rifles"]], styles={"A2": {"number_format": "000"}})
    assert list(desk.setup("units", desk.save("u.xlsx", data)).units) == ["007"]


def test_what_a_workbook_hides_or_strikes_out_is_told(desk):
    def hide(book):
        book["Old"].sheet_state = "hidden"
        book.active.row_dimensions[3].hidden = True

    rows = [["Counter", "Attack", "Speed"], ["a", 1, 1], ["b", 2, 2]]
    data = workbook(rows, styles={"A2": {"font": Font(strike=True)}}, more={"Old": rows}, edit=hide)
    assert value(desk, desk.save("c.xlsx", data), "every(Counter)") == ["rifles", "a", "b"]
    for told in "the hidden tab `Old` is left out", "has hidden rows, which are read too", "A2: this is struck out":
        assert told in desk.warnings


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Counter,Range\na,1\nb,3*\nc,2\n", "cell B3: `3*` is no number, so all of `range` is read as text"),
        ("z,9\nCounter,Attack\na,1\n", "cell A1: this row is above the header in row 2"),
        ("Counter,Note\na,new\nTyped in from memory,\n", "cell A3: this is alone in its row, but is read"),
    ],
)
def test_a_doubtful_reading_is_told(desk, text, told):
    outcome = desk.run(
        "counters",
        desk.save("c.csv", text),
        "--enum",
        "Mix",
        "--column",
        "Counter=name",
        *["--column", "Attack=attack"] * ("Attack" in text),
    )
    assert outcome.status == 0 and told in outcome.err


def test_a_made_up_id_is_told(desk):
    assert list(desk.setup("units", desk.save("u.csv", "Name,Side,Counter\n,red,rifles\n")).units) == ["piece_1"]
    assert "cell A2: this unit has no name, so it is called `piece_1`" in desk.warnings


@pytest.mark.parametrize(
    ("heading", "cells", "wanted", "told"),
    [
        ("Fire", ("4/2", "6/3"), ["4/2", "6/3"], "B2 (and 1 more): `4/2` looks like a pair or a designation"),
        ("Fire", ("3", "8/6"), ["3", "8/6"], "B3: `8/6` looks like a pair"),
        ("Fire", ("3/2", "5/3"), ["3/2", "5/3"], "`3/2` looks like a pair"),
        ("Fire", ("1/506", "2/506"), ["1/506", "2/506"], "`1/506` looks like a pair"),
        ("Fire", ("4／2", "1"), ["4／2", "1"], "looks like a pair"),
        ("Fire", ("1/3", "2"), ["1/3", 2], "B2: `1/3` is read as a fraction"),
        ("Fire", ("3/2", "2"), ["3/2", 2], "B2: `3/2` is read as a fraction"),
        ("Fire", ("0101", "1010"), [101, 1010], "B2: `0101` is read as a number, without the 0"),
        ("Fire", ("1.200", "950"), ["6/5", 950], "B2: the point in `1.200` is taken for a decimal point"),
        ("Fire", ("1 1/2", "½"), ["3/2", "1/2"], ""),
        ("Fire: Number", ("1/3", "1/506"), ["1/3", "1/506"], ""),
        ("Fire: Text", ("4/2", "0101"), ["4/2", "0101"], ""),
        ("Fire: Number", ("8/6", "1"), ["4/3", 1], "B2: a number is wanted here, so `8/6` is divided, and is 4/3"),
    ],
)
def test_a_slash_or_a_leading_zero_is_never_read_by_a_silent_guess(desk, heading, cells, wanted, told):
    sheet = desk.save("c.csv", "Name,{}\na,{}\nb,{}\n".format(heading, *cells))
    assert value(desk, sheet, "[a.fire, b.fire]", "--enum", "Mix") == wanted
    assert told in desk.warnings if told else not desk.warnings
    assert ("fire: Text" in desk.text("mix.rules")) == ("looks like" in told or "Text" in heading)


def test_a_pair_under_an_attribute_that_is_a_number_is_told(desk):
    assert value(desk, desk.save("c.csv", "Counter,Attack,Speed\nRifles,3,6/3\n"), "rifles.speed") == 2
    assert "C2: a number is wanted here, so `6/3` is divided, and is 2" in desk.warnings


def test_what_lies_over_a_workbooks_cells_is_told(desk):
    styles = {"B2": {"comment": Comment("errata:\n7", "me")}, "A2": {"hyperlink": "#Sheet!A1"}}
    rows = [["Counter", "Attack", "Speed"], ["a", 1, 1]]
    data = workbook(rows, styles=styles, edit=lambda book: book.active.add_chart(BarChart(), "E1"))
    assert value(desk, desk.save("c.xlsx", data), "a.attack") == 1
    for told in 'B2: the comment "errata: 7" is left out', "A2: the text is read, but its link", "text boxes or charts":
        assert told in desk.warnings


def test_many_comments_are_counted(desk):
    rows = [["id", "side", "counter"], *([f"u{n}", "red", "rifles"] for n in range(13))]
    styles = {f"A{row}": {"comment": Comment("checked", "me")} for row in range(2, 15)}
    desk.setup("units", desk.save("u.xlsx", workbook(rows, styles=styles)))
    assert desk.warnings.count('"checked"') == 10
    assert "A12 (and 2 more): the comment is left out" in desk.warnings


@pytest.mark.parametrize(
    ("font", "told"), [({"vertAlign": "superscript"}, True), ({"strike": True}, True), ({"b": True}, False)]
)
def test_a_part_of_a_cell_that_is_raised_or_struck_out_is_told(desk, font, told):
    data = workbook([["Counter", "Attack", "Speed"], ["a", CellRichText("6", TextBlock(InlineFont(**font), "2")), 1]])
    assert value(desk, desk.save("c.xlsx", data), "a.attack") == 62
    assert ("B2: a part is raised, lowered or struck out, but it is read as `62`" in desk.warnings) == told


def test_a_raised_part_is_found_among_shared_texts_as_excel_keeps_them(desk):
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    texts = "".join(f"<si><t>{text}</t></si>" for text in ("Counter", "Attack", "Speed", "a"))
    texts += '<si><r><t>6</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></si>'
    shared = [f'<c r="{cell}" t="s"><v>{at}</v></c>' for at, cell in enumerate(["A1", "B1", "C1", "A2", "B2"])]
    rows = f'<row r="1">{"".join(shared[:3])}</row><row r="2">{"".join(shared[3:])}<c r="C2"><v>4</v></c></row>'
    with zipfile.ZipFile(io.BytesIO(workbook([["x"]]))) as plain:
        parts = {name: plain.read(name).decode() for name in plain.namelist()}
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{main}">{texts}</sst>'
    parts["xl/worksheets/sheet1.xml"] = f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    declared = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", declared)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        for name, text in parts.items():
            book.writestr(name, text)
    assert value(desk, desk.save("c.xlsx", data.getvalue()), "a.attack") == 62
    assert "cell B2: a part is raised" in desk.warnings
