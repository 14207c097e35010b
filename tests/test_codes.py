"""What a program can read off a diagnostic, and how each front end words its fix."""

import re
import string
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.fixes import Remedy
from rulesdsl.cli.remedies import with_flags


def written(tmp_path, body):
    path = tmp_path / "book.rules"
    path.write_text(
        f"rulebook book\nsides red, blue\nstate morale: 0..9 = 3\nflowchart go() -> Int:\n    {body}\n",
        encoding="utf-8",
    )
    return str(path)


def fault_of(path):
    with pytest.raises(rulesdsl.RulesError) as raised:
        rulesdsl.load(path).start("go")
    return raised.value.diagnostics[0]


@pytest.mark.parametrize(
    ("body", "code", "suggestion"),
    [
        ("retrun morale", "syntax", "return"),
        ("return moral", "unknown-name", "morale"),
        ("return xyzzy", "unknown-name", None),
        ("return red", "type-mismatch", None),
        ("morale = 1", "missing-return", None),
        ("return 6 // (morale - 3)", "run-time", None),
        ('return count(neighbors(hex("0101")))', "needs-map", None),
        ("while morale > 0:\n        morale = 3\n    return 0", "limit", None),
    ],
)
def test_a_fault_says_its_kind_and_the_word_meant(tmp_path, body, code, suggestion):
    fault = fault_of(written(tmp_path, body))
    assert (fault.code, fault.suggestion) == (code, suggestion)
    assert (fault.to_json()["code"], fault.to_json()["suggestion"]) == (code, suggestion)
    assert isinstance(fault.fix, str)
    assert "--" not in fault.fix


def test_the_manual_lists_every_code():
    page = (Path(__file__).parent.parent / "docs/commands.md").read_text(encoding="utf-8")
    section = page.partition("### Diagnostic codes")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `(.+?)`", section, re.MULTILINE) == list(Code)


@pytest.mark.parametrize("remedy", Remedy)
def test_only_the_command_line_words_a_remedy_with_its_flags(remedy):
    facts = {name: "x" for _, name, _, _ in string.Formatter().parse(remedy.value) if name}
    fault = Diagnostic("wrong", fix=remedy.given(**facts))
    assert not re.search("`--|`rulesdsl ", fault.fix)
    assert re.search("`--|`rulesdsl ", with_flags(fault).fix)
