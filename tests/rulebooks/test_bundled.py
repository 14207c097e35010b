"""Every bundled rulebook checks cleanly and passes its own examples."""

from pathlib import Path

import pytest

RULEBOOKS = Path(__file__).parents[2] / "rulebooks"
BOOKS = sorted({path.parent.name for path in RULEBOOKS.glob("*/*.rules")})


@pytest.mark.parametrize("book", BOOKS)
def test_it_checks_with_no_errors_or_warnings(cli, book):
    report = cli("check", book, "--json").json
    assert (report["errors"], report["warnings"]) == ([], [])


@pytest.mark.parametrize("book", BOOKS)
def test_it_passes_its_examples_and_they_reach_every_part_of_gts(cli, book):
    report = cli("test", book, "--coverage", "--json").json
    assert report["failures"] == []
    assert report["passed"] > 0
    if book.startswith("gts"):
        assert [gap for gap in report["unreached"] if not gap["reason"]] == []


def test_the_index_lists_every_rulebook():
    index = (RULEBOOKS / "README.md").read_text(encoding="utf-8")
    assert [book for book in BOOKS if f"`{book}`" not in index] == []
