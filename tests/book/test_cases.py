"""Runs cases/*.cases.

`=== claim` starts a case, and whatever stands before the first is put in front of each. A comment `# error: words`
or `# warning: words` says that its line gets a diagnostic with those words in its message; `# syntax` marks a line
that does not parse. Any other diagnostic fails the case, but for unused declarations outside unused.cases.
"""

import re
from pathlib import Path

import pytest

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.report import render
from tests.book.checking import check, sources_of

MARK = re.compile(r" +# (error|warning): ([^#\n]*[^#\s])")


def read_cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.cases")):
        prelude, *rest = re.split(r"^=== (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for claim, text in zip(rest[::2], rest[1::2], strict=True):
            yield pytest.param(path.stem, prelude, text.rstrip() + "\n", id=f"{path.stem}: {claim}")


CASES = list(read_cases())


def diagnose(topic, text):
    checked, syntax = check(MARK.sub("", text))
    kept = [each for each in checked.diagnostics if topic == "unused" or "is never used" not in each.message]
    return checked, kept, syntax


@pytest.mark.parametrize(("topic", "prelude", "text"), CASES)
def test_a_case_gets_just_the_diagnostics_written_in_it(topic, prelude, text):
    checked, found, syntax = diagnose(topic, prelude + text)
    report = "\n\n".join(map(render, [*syntax, *found]))
    lines = [
        (source.name, *line)
        for source, _ in sources_of(prelude + text)
        for line in enumerate(source.text.split("\n"), 1)
    ]
    expected = [(file, number, *mark) for file, number, line in lines for mark in MARK.findall(line)]

    assert [each.span.line for each in syntax] == [number for _, number, line in lines if "# syntax" in line], report
    places = [(each.span.source.name, each.span.line, each.severity) for each in found]
    assert places == [each[:3] for each in expected], report
    for diagnostic, (*_, words) in zip(found, expected, strict=True):
        assert words in diagnostic.message, report
        assert diagnostic.label
        assert diagnostic.fix
        assert diagnostic.code is not Code.USAGE
    assert all(each.code is Code.SYNTAX for each in syntax)
    assert (checked.book is None) == (bool(syntax) or any(each[2] == "error" for each in expected))


@pytest.mark.parametrize(("topic", "prelude", "text"), [case for case in CASES if MARK.search(case.values[2])])
def test_wording(topic, prelude, text, snapshot):
    _, found, _ = diagnose(topic, prelude + text)
    assert "\n".join([MARK.sub("", text), *(render(each) + "\n" for each in found)]).rstrip() == snapshot
