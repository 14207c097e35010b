"""The entry point for exact odds: the distribution of a measure, under a fixed policy or with best play."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.explore import Explorer, Outgrown, endings
from rulesdsl.analysis.odds.graph import End, Fate, Fork, Graph, Row
from rulesdsl.analysis.odds.minimax import Minimax
from rulesdsl.analysis.odds.walker import Branching, Rules
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.fixes import Remedy
from rulesdsl.base.graphs import components
from rulesdsl.engine.errors import callers
from rulesdsl.engine.pauses import Frame
from rulesdsl.engine.program import Program, Start
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, Value, is_named
from rulesdsl.kernel.world import ABSENT, peek
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.wording.values import cell_word

EARLIER = "own earlier answers"  # in the situation of a decision in a `together` block
PATIENCE = 20_000  # states of the plain walk, after which the pruned one may take over


@attrs.frozen
class BestAnswer:
    """The best answer to one decision that best play can reach."""

    site: Site
    side: str | None
    prompt: str
    callers: tuple[str, ...]  # the steps that it was called from, outermost first
    situation: Mapping[str, Value]  # the locals that still matter, and each cell that has changed in any advice
    answer: Value
    means: tuple[tuple[Value, Fraction], ...]  # of the measure, after each answer
    # In a `together` block, how often to give each answer, if no single one is best. `answer` is then the likeliest.
    mix: tuple[tuple[Value, Fraction], ...] = ()


@attrs.frozen
class Odds:
    """The outcomes, the refusals and `never` add up to 1."""

    outcomes: Mapping[Value, Fraction]  # in the measure's order
    refusals: Mapping[str, Fraction]
    never: Fraction
    mean: Fraction | None  # over the outcomes, if they are all numbers
    states: int
    advice: tuple[BestAnswer, ...] = ()


@attrs.frozen(eq=False)
class Underway(Start):
    """A start in the middle of a run: its frame is about to be run with `value`, or waits at `pause`."""

    world: Mapping[Cell, Any]
    value: Value = None
    pause: Branching | None = None


def odds(start: Start, measure: Measure, choices: Choices, best: str | None = None) -> Odds:
    """`best` is the side that maximises the measure. Raises RunError for any fault that can be reached."""
    if best is not None and not measure.can_rank:
        fix = Remedy.GIVE_AIM.given()
        raise RulesError(Diagnostic(f"best play needs a number or a yes or no to aim at, not {measure.name}", fix=fix))
    if not isinstance(start, Underway):
        start = Underway(start.program, start.base, start.frame, start.base)
    collects = gc.isenabled()
    gc.disable()  # states hold no cycles, and looking for some among a million tuples would double the time
    try:
        return _odds(start, measure, choices, best, PATIENCE if best is None else None)
    finally:
        if collects:
            gc.enable()


def _odds(start: Underway, measure: Measure, choices: Choices, best: str | None, patience: int | None) -> Odds:
    """The plain walk is the quicker for each state, so it goes first. Advice needs all its states."""
    rules = Rules(start.program, start.base, choices, free=best is not None)
    rules.merge_pools()
    explorer = Explorer(rules)
    explorer.be_patient(patience)
    try:
        graph = explorer.graph(start.frame, start.world, start.value, start.pause)
    except Outgrown:
        graph = None
    if graph is None:
        return _pruned(start, measure, explorer) or _odds(start, measure, choices, best, None)
    scores = {end: _score(start, measure, end) for end in graph.ends.values() if end.fate is Fate.RETURNED}
    if best is None:
        return _tally(endings(graph, rules), scores, measure, rules)
    payoffs = {state: measure.payoff(scores.get(end)) for state, end in graph.ends.items()}
    minimax = Minimax(graph, payoffs, best, rules.budget)
    rows = [{minimax.picks[state]: 1} if state in minimax.picks else row for state, row in enumerate(graph.rows)]
    for state, mix in minimax.mixes.items():
        rows[state] = mix
    found = _tally(endings(graph, rules, rows), scores, measure, rules)
    return attrs.evolve(found, advice=tuple(_advice(start, graph, rows, minimax)))


def _pruned(start: Underway, measure: Measure, explorer: Explorer) -> Odds | None:
    """None if it is too big. It may have walked a callee in line that the plain walk does better to summarise."""
    from rulesdsl.analysis.odds.pruning.liveness import pruned_graph

    try:
        graph, first = pruned_graph(explorer, measure.of, start.frame, start.world, start.value, start.pause)
        weights = endings(graph, explorer.rules, start=first)
    except TooBig:
        return None
    return _tally(weights, {end: end.value for end, _ in weights}, measure, explorer.rules)


def _score(start: Underway, measure: Measure, end: End) -> Value:
    world = RunWorld(start.base, start.world)
    world.update(end.changes)
    return measure.of(world, end.value)


def _tally(weights: list[tuple[End, int]], scores: Mapping[End, Value], measure: Measure, rules: Rules) -> Odds:
    total = sum(weight for _, weight in weights)
    outcomes: dict[Value, int] = defaultdict(int)
    refusals: dict[str, Fraction] = defaultdict(Fraction)
    never = 0
    for end, weight in weights:
        if end.fate is Fate.RETURNED:
            outcomes[scores[end]] += weight
        elif end.fate is Fate.REFUSED:
            refusals[str(end.value)] += Fraction(weight, total)
        else:
            never += weight
    chances = {value: Fraction(outcomes[value], total) for value in measure.in_order(outcomes)}
    return Odds(chances, dict(refusals), Fraction(never, total), measure.mean(outcomes), rules.budget.states)


def _advice(start: Underway, graph: Graph, rows: list[Row], minimax: Minimax) -> Iterator[BestAnswer]:
    reached = sorted(state for group in components([0], rows.__getitem__) for state in group if state in graph.forks)
    changed = {cell for state in reached for cell, _ in graph.forks[state].changes}
    cells = sorted((cell for cell in changed if is_named(cell)), key=cell_word)
    before = {cell: peek(start.world, cell) for cell in cells}

    def advised(fork: Fork, answer: Value, means: Iterable[tuple[Value, Fraction]]) -> BestAnswer:
        now = before | {cell: value for cell, value in fork.changes if cell in before}
        situation = _locals(start.program, fork) | {cell_word(cell): v for cell, v in now.items() if v is not ABSENT}
        outer = tuple(site.name for site in callers(start.program, fork.frame[1]))[::-1]
        return BestAnswer(fork.pause.site, fork.pause.side, fork.pause.prompt, outer, situation, answer, tuple(means))

    for state in reached:
        if state not in minimax.simultaneous:
            fork = graph.forks[state]
            answer = next(answer for answer, target in fork.options if target == minimax.picks[state])
            yield advised(fork, answer, ((answer, minimax.values[target]) for answer, target in fork.options))
            continue
        opening = _locals(start.program, graph.forks[state])
        for inner, earlier, chances, means in minimax.simultaneous[state].advice():
            one = advised(graph.forks[inner], max(chances, key=chances.__getitem__), means.items())
            situation = {**opening, **one.situation, **({EARLIER: earlier} if earlier else {})}
            yield attrs.evolve(one, situation=situation, mix=tuple(chances.items()) if len(chances) > 1 else ())


def _locals(program: Program, fork: Fork) -> dict[str, Value]:
    """A caller's locals go by `flowchart.name`."""
    found: dict[str, Value] = {}
    frame: Frame | None = fork.frame
    while frame is not None:
        prefix = "" if frame is fork.frame else f"{program.site_of(frame).routine}."
        for name, (_, value) in program.locals_of(frame).items():
            found.setdefault(prefix + name, value)
        frame = frame[1]
    return found
