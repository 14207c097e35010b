import pytest

from rulesdsl.book.types import EnumType, ListOf, Maybe, Plain
from rulesdsl.formats.spreadsheets.cells import CellError, spelt
from rulesdsl.formats.spreadsheets.sheets import Sheet, read_sheets

ODDS = EnumType("Odds", ("1-2", "2:1", "Hit"))
WEAPON = EnumType("Weapon", ("small_arms", "heavy_gun"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('name,cost\nJäger,"1,5"', "utf-8"),
        ("name;cost\r\nJäger;1,5\r\n", "cp1252"),
        ("name\tcost\r\nJäger\t1,5\r\n", "utf-16"),
        ("sep=|\nname|cost\nJäger|1,5\n", "utf-8-sig"),
        ('"name", "cost"\r\xa0Jäger\u3000, "1,5"\r', "utf-8"),
        ("name，cost\nJäger，1,5\n", "utf-8"),
    ],
)
def test_a_sheet_has_the_same_cells_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert read_sheets(str(tmp_path / "a.csv"))[0].rows == [["name", "cost"], ["Jäger", "1,5"]]


def test_an_apostrophe_is_taken_off_only_where_it_guards_a_number(tmp_path):
    (tmp_path / "a.csv").write_text("""'0101,'s-Bosch,"=""007\"\"\"\n""")
    assert read_sheets(str(tmp_path / "a.csv"))[0].rows == [["0101", "'s-Bosch", "007"]]


def cell(text, type_, key=False):
    return spelt(Sheet("a", [[text]], separator=";"), 0, 0, type_, key=key)


@pytest.mark.parametrize(
    ("text", "type_", "wanted"),
    [
        ("−1,25", Plain.NUMBER, "-1.25"),
        ("0,125", Plain.NUMBER, "0.125"),
        ("1.234,5", Plain.NUMBER, "1234.5"),
        ("12\xa0000", Plain.INT, "12000"),
        ("1,234,567", Plain.INT, "1234567"),
        ("2,5E-01", Plain.NUMBER, "0.25"),
        ("1/2", Plain.NUMBER, "1/2"),
        ("12,5 %", Plain.NUMBER, "0.125"),
        ("0,666666666666667", Plain.NUMBER, "2/3"),
        ("0,3333", Plain.NUMBER, "0.3333"),
        ("0.123456789012345", Plain.NUMBER, "0.123456789012345"),
        ("Small-Arms, heavy gun", ListOf(WEAPON), "small_arms, heavy_gun"),
        ("1 2", ODDS, "1 2"),
        ("WAHR", Plain.BOOL, "yes"),
        ("—", Maybe(Plain.INT), "none"),
        ("1–2", ODDS, "1-2"),
        ("2:1", ODDS, "2:1"),
        ("HIT、1-2", ListOf(ODDS), "Hit, 1-2"),
        ("2-Jan", Plain.TEXT, "2-Jan"),
    ],
)
def test_what_a_spreadsheet_changed_is_put_back(text, type_, wanted):
    assert cell(text, type_) == wanted


@pytest.mark.parametrize(
    ("text", "type_", "fix"),
    [
        *((date, Plain.INT, "`3..5`") for date in ("5-Mar", "Mar-05", "2026-03-05", "3/5/2026", "05.03.26", "3月5日")),
        ("05. Mrz", Plain.INT, "`1..2`"),
        ("46086", Plain.INT, "`46086..46086`"),
        ("02:01:00", ODDS, "`2:1`"),
        ("1.500", Plain.NUMBER, "`1500`, or `1.5`"),
        ("1.125", Plain.NUMBER, "`1125`, or `1.1250`"),
        ("1.000-2.000", Plain.INT, "`1000-2.000`"),
        ("1,000", Plain.INT, "`1000`, or `1, 000`"),
        ("1,000,000", Plain.INT, "leave out the commas"),
        ("1,5-2", Plain.NUMBER, "`1.5-2` or `1, 5-2`"),
    ],
)
def test_a_key_that_could_be_two_things_is_refused_with_both(text, type_, fix):
    with pytest.raises(CellError) as caught:
        cell(text, type_, key=True)
    assert text in caught.value.message and fix in str(caught.value.fix)
