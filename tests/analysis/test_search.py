"""The one search, with what players really type."""

import functools

import pytest

from rulesdsl.analysis.search import Index, Sort
from rulesdsl.project.project import Project
from rulesdsl.wording.voice import Voice


@functools.cache
def index(name, language="en"):
    project = Project(name)
    catalogue = project.translations.catalogue(language)
    return Index(
        project.book, project.passages.translated(catalogue.gettext), Voice(project.schema, catalogue=catalogue)
    )


@pytest.mark.parametrize(
    ("book", "typed", "sort", "wanted"),
    [
        ("ffgd", "42.8", Sort.PASSAGE, "42.8"),
        ("ffgd", "@42.8", Sort.ROW, "woods"),
        ("ffgd", "woods", Sort.ROW, "woods"),
        ("ffgd", "bog", Sort.PASSAGE, "42.2"),
        ("ffgd", "does my tank get bogged in a cemetary?", Sort.PASSAGE, "42.2"),
        ("ffgd", "counterbattery", Sort.PASSAGE, "ounterbattery"),
        ("gts", "S?", Sort.PASSAGE, "results.5"),
        ("gts", "suppressed", Sort.PASSAGE, "results"),
        ("gts", "line of sight", Sort.PASSAGE, "sight"),
        ("gts", "how do I rally a unit", Sort.PROCEDURE, "rally"),
        ("gts", "digging in", Sort.PROCEDURE, "ngineer"),
        ("tcs", "rally", Sort.PROCEDURE, "recover"),
        ("tcs", "morale table", Sort.TABLE, "morale"),
    ],
)
def test_what_a_player_types_finds_the_rule(book, typed, sort, wanted):
    first = [each for each in index(book).find(typed) if each.sort is sort][:3]
    assert any(wanted in f"{each.name} {each.title}" for each in first), first


def test_a_rule_number_finds_its_parts_and_no_neighbour():
    assert {each.name[:4] for each in index("ffgd").find("42.2") if each.sort is Sort.PASSAGE} == {"42.2"}
    assert "42.21" not in [each.name for each in index("ffgd").find("42.2")]


def test_japanese_needs_no_spaces():
    assert "opportunity_fire" in [each.name for each in index("gts", "ja").find("機会射撃の手順")[:5]]


@pytest.mark.parametrize("typed", ["", "?!", "xyzzyq", "z" * 10_000])
def test_nonsense_finds_nothing(typed):
    assert index("gts").find(typed) == []


def test_a_procedure_is_found_by_a_result_that_it_deals_with():
    assert next(each.name for each in index("gts").find("S?") if each.sort is Sort.PROCEDURE) == "suffer"
