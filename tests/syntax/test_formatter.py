import functools
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcwidth import wcswidth

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.syntax import tree
from rulesdsl.syntax.formatter import verify
from rulesdsl.syntax.formatter.verify import formatted
from rulesdsl.syntax.indentation import lay_out
from rulesdsl.syntax.lalr_tables import tables
from rulesdsl.syntax.parser import parse_file
from rulesdsl.syntax.walk import walk
from tests.programs import Maker

ROOT = Path(__file__).parent.parent.parent
# Not meant to check: it holds every construct, in the standard layout.
EVERYTHING = (Path(__file__).parent / "everything.rules").read_text(encoding="utf-8")


def fmt(text):
    return formatted(Source("test.rules", text))


def parsed(text):
    file, faults = parse_file(Source("test.rules", text))
    assert not faults, faults
    return file


def scrambled(text, chance, *, reflow):
    """The same tokens with other spaces between them; with `reflow`, also with new comments and line breaks."""
    source = Source("test.rules", text)
    lines = []

    def gap(least):
        return chance.choice([" " * least, " ", "   ", "\t"])

    def remark():
        return chance.choice(["#", "# a note", '#"| (', "# 砲兵 🎲", "## if x:"]) + gap(0)

    def spelt(token):
        spelling = text[token.start : token.end]
        if token.kind != "ROW" or not re.search(r"[^-:+|\s]", spelling):
            return spelling
        return "|" + "".join(f"{gap(0)}{cell.strip()}{gap(0)}|" for cell in spelling.split("|")[1:-1])

    def put(block, indent):
        for line in block:
            written, depth, last = indent, 0, None
            for token in line.tokens[:-1]:
                broken = last and source.position(last.start)[0] != source.position(token.start)[0]
                if broken or (reflow and depth and chance.random() < 0.1):
                    written += (f" {remark()}" if reflow and chance.random() < 0.3 else "") + "\n"
                    written += gap(0) * 2 if depth else indent + gap(1)  # only indenting makes a line run on
                    written += f"{remark()}\n" if reflow and depth and chance.random() < 0.1 else ""
                elif last and last.end == token.start and (token.kind in "([/" or last.kind == "/"):
                    pass  # a space there could turn the call `rolls(3)` into a statement, or open up a fraction
                elif last:
                    loose = last.kind in (",", ":", "(", "[") or token.kind in (",", ":", ")", "]")
                    written += gap(0 if loose and token.kind != "=" else 1)
                written += spelt(token)
                depth += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
                last = token
            while reflow and chance.random() < 0.2:
                lines.append(gap(0) * chance.randrange(5) + chance.choice(["", remark()]))
            lines.append(written + gap(0) + (remark() if reflow and chance.random() < 0.2 else ""))
            put(line.children, indent + chance.choice([" ", "  ", "\t", "       "]))

    put(lay_out(source)[0], "")
    return "\n".join(lines) + chance.choice(["", "\n", "\n\n"])


def holds_for(text):
    once = fmt(text)
    assert parsed(once) == parsed(text)
    assert [each.text for each in parsed(once).comments] == [each.text for each in parsed(text).comments]
    assert fmt(once) == once
    assert not re.search(r"[ \t]$|\n\n\n|\A\n", once, re.MULTILINE)
    squeezed = functools.partial(re.sub, r"(?m)^\s*\|[-:+|]+\|(?=\s*(#|$))|\s", "")
    assert squeezed(once) == squeezed(text)


def test_the_sample_holds_every_keyword_and_every_sort_of_node():
    assert set(tables().keywords) <= {"library", *re.findall(r"\w+", EVERYTHING)}  # it has only one header
    sorts = {each for each in vars(tree).values() if isinstance(each, type) and issubclass(each, tree.Node)}
    never_parsed = {tree.Node, tree.Cited, tree.Formula, tree.ReplacedStep}
    assert sorts - {type(node) for node in walk(parsed(EVERYTHING))} == {*never_parsed, tree.Broken}


def test_the_standard_layout_is_left_alone():
    assert fmt(EVERYTHING) == EVERYTHING


@pytest.mark.parametrize("seed", range(5))
def test_any_spacing_comes_back_to_the_standard_one(seed):
    def code(text):
        return [line for each in text.split("\n") if (line := each.partition("#")[0].rstrip())]

    assert code(fmt(scrambled(EVERYTHING, random.Random(seed), reflow=False))) == code(EVERYTHING)


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_meaning_and_comments_survive_and_a_second_pass_changes_nothing(seed):
    text = EVERYTHING if seed % 3 == 0 else Maker(seed).text
    holds_for(scrambled(text, random.Random(seed), reflow=True))


@pytest.mark.parametrize("folder", ["examples", "rulebooks/gts_combat", "rulebooks/tcs_demo", "rulebooks/ffgd_events"])
def test_real_rules_survive_scrambling(folder):
    for path in sorted((ROOT / folder).glob("*.rules")):
        holds_for(scrambled(path.read_text(encoding="utf-8"), random.Random(path.name), reflow=True))


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("const a=-1- -2*( b+c )", "const a = -1 - -2 * (b + c)"),
        ("const a = f (x = -1,y = [ 1 ,2 ] [0])", "const a = f(x=-1, y=[1, 2][0])"),
        ("const a = 1/2+1 /2+b/2", "const a = 1/2 + 1 / 2 + b / 2"),
        ("const a = 1 . b", "const a = 1 .b"),
        ('const a = "{b+1}  c"', 'const a = "{b+1}  c"'),
        ("state a : - 3 .. + n=0", "state a: -3..+n = 0"),
        ("example: rolls(3)", "example: rolls(3)"),
        ("example: rolls  (3)", "example: rolls (3)"),
        ("example: answers 0804,12.10", "example: answers 0804, 12.10"),
        ("example: return-1", "example: return -1"),
        ("example: let a=roll(die)-1", "example: let a = roll (die) - 1"),
        ("const a = 1#one  ", "const a = 1  #one"),
    ],
)
def test_spacing(written, standard):
    assert fmt(written) == standard + "\n"


def test_wide_and_combining_characters_line_up():
    text = "enum A:\n |name|n: Int|\n |砲兵隊|1|@1\n |e\u0301clair|22|#x\n |🎲|3| @10.2 # y\n |👩‍🚀|4|\n"
    assert fmt(text).split("\n")[1:-1] == [
        "    | name   | n: Int |",
        "    | 砲兵隊 | 1      | @1",
        "    | e\u0301clair | 22     |        #x",
        "    | 🎲     | 3      | @10.2  # y",
        "    | 👩‍🚀     | 4      |",
    ]
    assert {wcswidth(line.rpartition("|")[0]) for line in fmt(text).split("\n")[1:-1]} == {22}


def test_typographic_and_full_width_characters_are_kept_as_written():
    text = "const x＝−１＋1 ½\nenum E “Title”：\n　｜name｜n: Int｜\n　｜－－｜－－：｜\n　｜a｜１２｜＠1　＃ note\n"
    assert fmt(text).split("\n") == [
        "const x ＝ −１ ＋ 1 ½",
        "",
        "enum E “Title”：",
        "    | name | n: Int |",
        "    |------|-------:|",
        "    | a    |   １２ | ＠1  ＃ note",
        "",
    ]


def test_a_rule_row_is_redrawn_and_its_colons_align_the_columns():
    text = "enum A:\n |name|right|middle|\n |-|-:|:-:|\n |a|1|22|\n | - | - | - |\n |b|\n |--+--|\n"
    assert fmt(text).split("\n")[1:-1] == [
        "    | name | right | middle |",
        "    |------|------:|:------:|",
        "    | a    |     1 |   22   |",
        "    | -    |     - |   -    |",
        "    | b    |",
        "    |------|-------|--------|",
    ]


def test_a_comment_stays_with_its_block_or_with_the_next_line():
    text = "\n\nflowchart f():\n\n  step a:\n# first\n   pass\n   # end of a\n  # about b\n  step b: pass\n# about c\nconst c = 1\n\n\n# last"  # noqa: E501
    assert fmt(text).split("\n") == [
        "flowchart f():",
        "    step a:",
        "        # first",
        "        pass",
        "        # end of a",
        "    # about b",
        "    step b: pass",
        "",
        "# about c",
        "const c = 1",
        "",
        "# last",
        "",
    ]


def test_line_breaks_in_brackets_are_kept_and_indented_by_their_bracket():
    text = "const a = f(g(\n1,  # one\n          [\n2,\n# no more\n],\n  )) + h(3,\n4)\n"
    assert (
        fmt(text) == "const a = f(g(\n    1,  # one\n    [\n        2,\n        # no more\n    ],\n)) + h(3,\n    4)\n"
    )


@pytest.mark.parametrize(("written", "standard"), [("", ""), ("\n \n", ""), ("  # alone", "# alone\n")])
def test_a_file_with_no_rules(written, standard):
    assert fmt(written) == standard


def test_a_file_that_does_not_parse_gives_its_errors():
    with pytest.raises(RulesError) as raised:
        fmt("const a = (1\nconst b =\n")
    assert [each.span.line for each in raised.value.diagnostics] == [1, 2]


@pytest.mark.parametrize("wrong", ["example: answers 804  # a\n", "example: answers 0804\n", "example: pass  # a\n"])
def test_a_layout_that_says_something_else_is_refused(monkeypatch, wrong):
    monkeypatch.setattr(verify, "laid_out", lambda file: wrong)
    with pytest.raises(RulesError, match="left as it is"):
        fmt("example: answers 0804 # a")
