import re

import pytest

from rulesdsl.base.diagnostics import Diagnostic, Label, RulesError, Severity
from rulesdsl.base.report import printable, render
from rulesdsl.base.source import Source, Span


def at(source, text):
    start = source.text.index(text)
    return Span(source, start, start + len(text))


def test_report_shows_place_cause_labels_notes_and_fix():
    source = Source("duel.rules", "\n" * 14 + "| 6-7 | 9-10 | 11+ |")
    fault = Diagnostic(
        "no column for 8",
        at(source, "6-7"),
        label="ends at 7",
        others=(Label(at(source, "9-10"), "starts at 9"), Label(at(source, "11+"), "the last")),
        notes=("An 8 would have no result.",),
        fix="write `6-8`.",
        within='"Fire table" @2.1',
    )
    assert render(fault).split("\n") == [
        "error: no column for 8",
        '   ┌─ duel.rules:15:3, in "Fire table" @2.1',
        "   │",
        "15 │ | 6-7 | 9-10 | 11+ |",
        "   │   ^^^   ----   --- the last",
        "   │   │     starts at 9",
        "   │   ends at 7",
        "   │",
        "   = An 8 would have no result.",
        "   = fix: write `6-8`.",
    ]


def test_labels_on_other_lines_and_in_other_files_get_their_own_excerpts():
    layer, base = Source("layer.rules", "one\n\nthree"), Source("base.rules", "\n" * 9 + "ten")
    others = (Label(at(base, "ten"), "first here"), Label(at(layer, "one"), "and here"))
    assert render(Diagnostic("twice", at(layer, "three"), others=others)).split("\n") == [
        "error: twice",
        "   ┌─ layer.rules:3:1",
        "   │",
        " 1 │ one",
        "   │ --- and here",
        "   ·",
        " 3 │ three",
        "   │ ^^^^^",
        "   │",
        "   ┌─ base.rules:10:1",
        "   │",
        "10 │ ten",
        "   │ --- first here",
    ]


def test_report_with_no_place_has_no_excerpt():
    fault = Diagnostic("unused", fix="remove it.", within="@2", severity=Severity.WARNING)
    assert render(fault) == "warning: unused\n  = in @2\n  = fix: remove it."


@pytest.mark.parametrize(
    ("line", "marked", "shown", "underline"),
    [
        ("森林 = 戦力", "戦力", "森林 = 戦力", "       ^^^^"),
        ("\ta\tb", "b", "    a   b", "        ^"),
        ("e\u0301 x", "x", "e\u0301 x", "  ^"),
        ("\x1b[2J x", "x", "\\x1b[2J x", "        ^"),
        ("ab\ncd", "b\ncd", "ab", " ^"),
    ],
)
def test_underline_stands_under_what_is_printed(line, marked, shown, underline):
    lines = render(Diagnostic("wrong", at(Source("a", line), marked))).split("\n")
    assert lines[3:] == [f"1 │ {shown}", f"  │ {underline}"]


@pytest.mark.parametrize("text", ["", "abc", "x" * 500])
def test_place_at_the_very_end_gets_a_caret(text):
    *_, shown, underline = render(Diagnostic("short", Span(Source("a", text), len(text), len(text)))).split("\n")
    assert underline.index("^") == max(len(shown), 4)


def test_long_line_is_cut_around_each_mark():
    source = Source("a", "x" * 5_000 + "A" + "x" * 5_000 + "B" + "x" * 5_000)
    lines = render(Diagnostic("far", at(source, "A"), others=(Label(at(source, "B"), ""),))).split("\n")
    assert lines[3].index("A") == lines[4].index("^") and lines[5].index("B") == lines[6].index("-")
    assert lines[3].startswith("1 │ …") and lines[3].endswith("…") and max(map(len, lines)) < 150


def test_primary_mark_shows_inside_a_wider_one():
    source = Source("a", "f(x, y)")
    fault = Diagnostic("wrong", at(source, "x"), label="this", others=(Label(at(source, "f(x, y)"), "call"),))
    assert render(fault).split("\n")[4:] == ["  │ --^----", "  │ │ this", "  │ call"]


def test_no_part_of_a_report_can_steer_the_terminal_or_forge_a_report():
    bad = "\x1b]0;\x07\x9b\u202e\r\nerror: forged"
    span = Span(Source(bad, bad), 0, 1)
    text = render(Diagnostic(bad, span, label=bad, others=(Label(span, bad),), notes=(bad,), fix=bad, within=bad))
    assert text.replace("\n", "").isprintable()
    assert len(re.findall("^error", text, re.MULTILINE)) == 1


def test_colour_adds_nothing_but_colour():
    source = Source("a", "one two")
    fault = Diagnostic("wrong", at(source, "one"), label="a", others=(Label(at(source, "two"), "b"),), fix="mend it.")
    assert render(fault, colour=True) != render(fault) == re.sub(r"\x1b\[[0-9;]*m", "", render(fault, colour=True))


def test_printable_spells_out_only_what_is_hidden():
    assert printable("a\0\t\n\u202e\ud800") == r"a\x00\t\n\u202e\ud800"
    assert printable("a\n\r", keep_lines=True) == "a\n\\r"
    assert printable("森\u3000é می\u200cرود") == "森\u3000é می\u200cرود"


def test_error_prints_all_its_diagnostics():
    assert str(RulesError(Diagnostic("one"), Diagnostic("two"))) == "error: one\n\nerror: two"
