"""The language reference agrees with the parser."""

import re
from pathlib import Path

import pytest

from rulesdsl.syntax.keywords import RESERVED
from rulesdsl.syntax.lalr_tables import tables
from tests.syntax.reading import clean

PAGES = {path.name: path.read_text(encoding="utf-8") for path in (Path(__file__).parents[2] / "docs").glob("language*")}


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_sample_parses(page):
    samples = re.findall(r"```rules\n(.*?)```", PAGES[page], re.DOTALL)
    assert samples and all(clean(sample).declarations for sample in samples)


def test_reference_lists_the_reserved_words():
    (listed,) = re.findall(r"```text\n(.*?)```", PAGES["language.md"], re.DOTALL)
    assert listed.split() == sorted(RESERVED)


def test_reference_shows_every_keyword_in_code():
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", "\n".join(PAGES.values()), re.DOTALL))
    assert set(tables().keywords) <= set(re.findall(r"\w+", code))
