from pathlib import Path

import pytest

from rulesdsl.base.diagnostics import errors_in
from rulesdsl.project.files import Memory
from rulesdsl.project.load import load_book, load_text

EXAMPLES = Path(__file__).parents[2] / "examples"
USES = 'rulebook a\nunit Squad:\n    tq: Int = 1\nexample "x" using "maps/s.yaml":\n    expect rifles.tq == 1\n'


def test_a_layer_is_checked_with_its_base():
    loaded = load_book("fire_errata.rules", EXAMPLES)
    assert [layer.name for layer in loaded.book.schema.layers] == ["fire_results", "fire_errata"]
    assert loaded.own == ("fire_errata",)
    assert loaded.manifest.is_current()


@pytest.mark.parametrize("end", ["", "  # done", "\n   ", "\n#"])
def test_a_file_needs_no_final_newline(end):
    loaded = load_text('rulebook tail "Tail"\ndefine two() -> Int:\n    return 2' + end)
    assert "two" in loaded.book.schema.signatures


def test_a_lone_comment_is_a_missing_header():
    loaded = load_text("#")
    assert loaded.checked is None and loaded.book is None
    assert [fault.message for fault in loaded.diagnostics] == ["this rulebook has no header"]


def test_syntax_and_check_errors_come_in_one_pass_in_reading_order():
    loaded = load_text("rulebook a\nconst x = nobody\nconst = 1\nconst y = nothing\n")
    assert [fault.span.line for fault in errors_in(loaded.diagnostics)] == [2, 3, 4]


def test_a_syntax_error_alone_leaves_no_book():
    assert load_text("rulebook a\nconst = 1\n").book is None


def test_the_units_of_a_scenario_are_names_in_an_example_and_part_of_the_manifest():
    texts = {"x/a.rules": USES, "x/maps/s.yaml": "units: [{id: rifles, kind: Squad}]"}
    loaded = load_book("x", files=Memory(texts))
    assert errors_in(loaded.diagnostics) == []
    assert loaded.manifest.is_current(Memory(texts))
    assert not loaded.manifest.is_current(Memory(texts | {"x/maps/s.yaml": ""}))


def test_a_missing_scenario_is_one_error_where_it_is_named():
    (fault,) = errors_in(load_book("x", files=Memory({"x/a.rules": USES})).diagnostics)
    assert (fault.span.line, fault.message) == (4, "there is no file `x/maps/s.yaml`")


def test_an_expression_knows_the_enums_of_a_program_from_the_cache(cli, write_book):
    book = write_book("""\
enum R:
    | name | cost: Int |
    | hit  | 5         |
enum Other: hit
flowchart f() -> R: return hit
""")
    for _ in ("cold", "warm"):
        outcome = cli("odds", book, "f", "--of", "result.cost if result == hit else 0", "--json")
        assert outcome.json["outcomes"] == [{"value": 5, "p": "1"}]
