"""A quick share of the mutation test; benchmarks/mutation.py runs all of it."""

import re

import pytest

from tests import mutants, programs
from tests.books import project_of


@pytest.fixture(autouse=True)
def _less_effort(monkeypatch):
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.verdict._AFTER_A_WITNESS", 5_000)
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.verdict._IN_PLAY", 40_000)
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.seen_calls._MOST_GAMES", 1)


@pytest.mark.parametrize(
    ("name", "count"), [("fire_results.rules", 12), ("terrain.rules", 10), ("battle.rules", 2), ("gts", 1)]
)
def test_a_mutant_that_plays_otherwise_gets_a_true_witness(name, count):
    found = list(mutants.trials(name, count))
    assert len(found) == count
    assert [
        str(each.edit) for each in found if each.false_witnesses or (each.differs and each.verdict != "differs")
    ] == []


def test_a_refactoring_is_proved_the_same():
    assert [each.verdict for each in mutants.trials("fire_results.rules", 6, refactors=True)] == ["same"] * 6


@pytest.mark.parametrize("seed", [0, 5, 9])
def test_a_mutant_of_a_random_game_is_judged_as_each_sides_whole_view_judges_it(seed, tmp_path):
    found = list(mutants.game_trials(seed, 12, tmp_path))
    assert {each.verdict for each in found} >= {"same", "differs"}
    assert [str(each.edit) for each in found if each.false_witnesses or (each.differs and each.verdict == "same")] == []
    assert {each.verdict for each in found if each.edit.kind == "rewording" and not each.differs} <= {"same"}


@pytest.mark.parametrize("seed", range(8))
def test_an_edit_to_a_random_program_is_judged_as_listing_every_path_judges_it(seed, monkeypatch):
    """These have menus, handlers, expiry, subsets and secret blocks."""
    monkeypatch.setattr("rulesdsl.analysis.diff.behaviour.verdict._ALL_SEARCHES", 60_000)
    ((_, maker, _),) = programs.small_programs(1, first=50 * seed)
    places = [each.start() for each in re.finditer(" < ", maker.text)] or [maker.text.index(" <= ")]
    at = places[seed % len(places)]
    old, new = project_of(maker.text), project_of(maker.text[:at] + " >" + maker.text[at + 2 :])
    found = mutants.findings(old, new)
    situations = mutants.grid("main", n=(1,), a=(1, 3), b=(0,))
    played = [[mutants.played(each, *situation, most=3_000) for each in (old, new)] for situation in situations]
    if any(None not in pair and pair[0] != pair[1] for pair in played):
        assert found.verdict == "differs"
    assert False not in [mutants.witness_holds(old, new, each) for each in found.witnesses]
