"""Every bundled rulebook checks cleanly and passes its own examples."""

from pathlib import Path

import pytest

from rulesdsl.analysis.examples import run_examples
from rulesdsl.project.project import Project

RULEBOOKS = Path(__file__).parents[2] / "rulebooks"
BOOKS = sorted({path.parent.name for path in RULEBOOKS.glob("*/*.rules")})


@pytest.mark.parametrize("book", BOOKS)
def test_it_checks_with_no_errors_or_warnings(cli, book):
    report = cli("check", book, "--json").json
    assert (report["errors"], report["warnings"]) == ([], [])


@pytest.mark.parametrize("book", [book for book in BOOKS if book not in ("gts", "tcs", "ffgd_core")])
def test_a_layer_passes_what_it_inherits_and_replaces_what_it_retires(book):
    project = Project(book)
    report, order = run_examples(project, inherited=True), [layer.name for layer in project.schema.layers]
    assert [str(each.example.about) for each in report.failed] == []
    for retired in report.retired:
        later = order[order.index(retired.retired.about.layer) :]
        passing = (each.example.about for each in report.outcomes if each.example.about.layer in later)
        assert any(set(about.cites) >= set(retired.about.cites) for about in passing), retired.about.title


@pytest.mark.parametrize("book", BOOKS)
def test_it_passes_its_examples_and_they_reach_every_part_of_gts_and_ffgd(cli, book):
    report = cli("test", book, "--coverage", "--json").json
    assert report["failures"] == []
    assert report["passed"] > 0
    if book.startswith(("gts", "ffgd")):
        assert [gap for gap in report["unreached"] if not gap["reason"]] == []


def test_the_index_lists_every_rulebook():
    index = (RULEBOOKS / "README.md").read_text(encoding="utf-8")
    assert [book for book in BOOKS if f"`{book}`" not in index] == []
