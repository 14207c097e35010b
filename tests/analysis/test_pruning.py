"""The pruned walk, against the plain one and against closed forms."""

import collections
import math
import random
from fractions import Fraction

import pytest

from rulesdsl.analysis.measure import WHAT_CHANGED
from rulesdsl.analysis.odds import query
from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.pruning import liveness
from rulesdsl.analysis.odds.pruning.packing import Packing
from rulesdsl.analysis.odds.pruning.read_index import ReadIndex
from rulesdsl.base.limits import Limits
from rulesdsl.engine.errors import RunError
from rulesdsl.play.policies.scripted import Choices
from tests import fight_programs
from tests.books import odds_of, project_of, prune_at_once, start_of

SEEDS = range(21)
MEASURES = [None, "life[cy]", "result + spot[ann] + count(saved)", "shaken[bob] and life[bob] > 0"]


def figures(start, measure):
    try:
        found = query.odds(start, measure, Choices(random=True))
    except TooBig:
        raise
    except RunError as error:
        return error.diagnostics[0].message
    return list(found.outcomes.items()), found.refusals, found.never, found.mean


def both_ways(project, seed):
    start, measure = start_of(project, f"f{seed}", of=MEASURES[seed % 4])
    measure = WHAT_CHANGED if seed % 7 == 0 else measure
    plain = figures(start, measure)
    with pytest.MonkeyPatch.context() as monkeypatch:
        prune_at_once(monkeypatch, in_line=[0, 8, 1000][seed % 3])
        return plain, figures(start, measure)


def test_pruning_changes_no_result():
    project = project_of(fight_programs.rulebook(SEEDS))
    for seed in SEEDS:
        plain, pruned = both_ways(project, seed)
        assert pruned == plain, seed


VOLLEYS = project_of("""
    enum Man: a, b, c, d, e, f, g, h
    state wounds: Int per Man = 0
    flowchart volley():
        let hits: list of Int = []
        for man in every(Man):
            if wounds[man] < 9: hits += [roll d4]
        for n in 0..7:
            if hits[n] > 2: wound(shift(a, n), hits[n])
    flowchart wound(man: Man, hit: Int):
        wounds[man] += hit - 2
    flowchart fight():
        volley()
""")


def test_what_the_measure_cannot_see_costs_nothing(monkeypatch):
    with pytest.raises(TooBig):
        odds_of(VOLLEYS, "fight", of="wounds[c]", limits=Limits(states=1000))
    prune_at_once(monkeypatch, in_line=0)
    found = odds_of(VOLLEYS, "fight", of="wounds[c]", limits=Limits(states=1000))
    assert found.outcomes == {0: Fraction(1, 2), 1: Fraction(1, 4), 2: Fraction(1, 4)}


def test_the_plain_walk_goes_on_if_the_pruned_one_is_too_big(monkeypatch):
    def too_big(*_):
        tried.append(True)
        raise TooBig("it is")

    tried = []
    monkeypatch.setattr(query, "PATIENCE", 0)
    monkeypatch.setattr(liveness, "pruned_graph", too_big)
    project = project_of("""
        enum Coin: a, b, c, d
        state up: Int per Coin = 0
        flowchart toss():
            for coin in every(Coin): up[coin] = roll d2
    """)
    found = odds_of(project, "toss", of="count(coin for coin in every(Coin) if up[coin] == 1)")
    assert tried and found.outcomes == {heads: Fraction(math.comb(4, heads), 16) for heads in range(5)}


def test_an_index_gives_only_results_that_fit_and_loses_none():
    """Even for reads that make no decision tree, and with fields that are added as it goes."""
    rng, cells = random.Random(1), [("$x", number) for number in range(6)]
    packing = Packing(collections.defaultdict(int), 100)
    index, added = ReadIndex(packing.masks), []
    for count in range(400):
        values = {cell: rng.randrange(3) for cell in cells[: 1 + count // 50]}
        world = packing.write(frozenset(values.items())).done_to(0)
        if found := index.find(world):
            assert all(values.get(cell, 0) == value for cell, value in found[2].items())
        else:
            read = {cell: values.get(cell, 0) for cell in rng.sample(cells, 5)}
            index.add((packing.cells(read), world, read))
            added.append(world)
    assert len(added) > 50 and all(map(index.find, added))
