"""Random programs, against an interpreter that lists every path."""

import functools
import itertools

import pytest

from rulesdsl.analysis.simulation.runs import simulate
from rulesdsl.analysis.simulation.tallies import Tally
from rulesdsl.engine.program import Mode
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.wording.values import as_words
from tests import programs
from tests.books import finished, odds_of, project_of, prune_at_once, start_of
from tests.engine.test_unattended import assert_alike

COUNT = 100
WORDS = ("n=1", "a=1", "b=0")
OF = "result * 1000 + a * 100 + b * 10 + (5 if flag else 0) + count(cup)"


def measure(result, state):
    return result * 1000 + state["a"] * 100 + state["b"] * 10 + 5 * state["flag"] + len(state["cup"])


@functools.cache
def generated():
    return [(project_of(maker.text), tree) for _, maker, tree in programs.small_programs(COUNT)]


@pytest.mark.parametrize("number", range(COUNT))
def test_odds_are_those_of_listing_every_path(number, monkeypatch):
    project, tree = generated()[number]
    expected = programs.distribution(tree, measure)
    for mode in (Mode(), Mode(traced=True)):
        assert odds_of(project, "main", *WORDS, of=OF, random=True, mode=mode).outcomes == expected
    prune_at_once(monkeypatch, in_line=number % 8)
    assert odds_of(project, "main", *WORDS, of=OF, random=True).outcomes == expected


@pytest.mark.parametrize("number", range(COUNT))
def test_best_play_has_the_mean_of_searching_the_whole_tree(number):
    project, tree = generated()[number]
    for side in ("red", "blue"):
        assert odds_of(project, "main", *WORDS, of=OF, best=side).mean == programs.best_mean(tree, measure, side)


@pytest.mark.parametrize("number", range(COUNT))
def test_a_run_follows_each_path_as_the_interpreter_does(number):
    project, tree = generated()[number]
    for result, game, _ in itertools.islice(programs.leaves(tree), 0, None, 23):
        run = finished(project, "main", *WORDS, rolls=game.rolls, answers=list(map(as_words, game.answers)))
        assert (run.result, run.state) == (result, {**game.state, "cup": tuple(game.state["cup"])})


@pytest.mark.parametrize("number", range(0, COUNT, 2))
def test_a_program_that_nobody_can_pause_runs_as_the_machine_does(number):
    project = generated()[number][0]
    assert_alike(project, start_of(project, "main", *WORDS)[0], 20)


@pytest.mark.parametrize("number", range(0, COUNT, 5))
def test_simulation_approaches_the_odds(number):
    project, tree = generated()[number]
    expected, runs, tally = programs.distribution(tree, measure), 1500, Tally()
    start, measured = start_of(project, "main", *WORDS, of=OF)
    simulate(start, measured, Choices(random=True), 7, range(runs), tally)
    assert set(tally.outcomes) <= set(expected)
    for value, p in expected.items():
        assert abs(tally.outcomes[value] - runs * p) <= 5 * float(runs * p * (1 - p)) ** 0.5 + 2
