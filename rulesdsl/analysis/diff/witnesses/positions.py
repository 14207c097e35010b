"""Brings a difference that was seen in play as near as it will come to where that play began.

All that has happened since is taken back, but for what the difference needs. The position keeps to the invariants, so
it is still one that could be set up, and is told as the scenario with a few settings. An example's counters, with no
scenario, are named after the parameters that they stand for.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from rulesdsl.analysis.diff.behaviour.domains import NEEDS_MAP, Candidate
from rulesdsl.analysis.diff.behaviour.in_play import Sighting
from rulesdsl.analysis.diff.behaviour.search import BARE
from rulesdsl.analysis.diff.behaviour.search_scenarios import written_scenario
from rulesdsl.analysis.diff.behaviour.seen_calls import SeenCall
from rulesdsl.analysis.diff.behaviour.situations import PARAMETER, LazySituation, SearchScenario
from rulesdsl.analysis.diff.behaviour.trials import Trials
from rulesdsl.analysis.diff.witnesses.happenings import shown_in
from rulesdsl.analysis.diff.witnesses.thinning import thin
from rulesdsl.analysis.diff.witnesses.write_out import atoms
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Deed, Home, cell_home, home_of, name_of
from rulesdsl.kernel.world import ABSENT

MOST_THINGS = 10  # that a witness may ask a reader to take in
_EFFORT = 120_000
_MOST_FACTS = 8


def nearest_the_start(trials: Trials, sighting: Sighting, is_legal: Callable[[Setup], bool]) -> LazySituation:
    call, position = sighting.call, sighting.situation.scenario.setup
    if call.origin.bare:
        return _lifted(trials, sighting.situation) or _tried(trials, written_scenario(position), call)
    if not trials.subject.runs and position.units.keys().isdisjoint(atoms(tuple(call.arguments.values()))):
        alone = trials.situation(BARE, call.choices)
        if trials.differs(alone) and alone.chosen == call.choices and NEEDS_MAP not in alone.doubts:
            return alone
    start, stop = call.origin.setup, trials.effort + _EFFORT
    may_fail, must_be_legal = trials.fails(sighting.situation), is_legal(position)
    made = [unit for unit in position.units if unit not in start.units]
    # Whatever differs from the scenario counts, so that units which began elsewhere go back too.
    moved = [cell for cell, value in position.cells.items() if start.cells.get(cell, ABSENT) != value]
    since: list[str | Cell] = [*made, *(cell for cell in moved if cell[1] not in made)]

    def keeping(kept: Sequence[str | Cell]) -> Setup:
        units = {unit: kind for unit, kind in position.units.items() if unit in start.units or unit in kept}
        cells = {cell: position.cells[cell] for cell in moved if cell in kept or (cell[1] in made and cell[1] in kept)}
        return attrs.evolve(position, units=units, cells={**start.cells, **cells})

    def only(shows: Callable[[LazySituation], bool], kept: Sequence[str | Cell]) -> bool:
        setup, gone = keeping(kept), set(made).difference(kept)
        mentioned = atoms((*call.arguments.values(), *setup.cells.values(), *setup.given.items())) if gone else ()
        if trials.effort > stop or not gone.isdisjoint(mentioned) or (must_be_legal and not is_legal(setup)):
            return False
        trials.overhead += len(setup.cells) // 4
        return shows(trials.situation(SearchScenario(setup, None, ""), call.choices))

    def as_it_was_seen(tried: LazySituation) -> bool:
        return (shown := shown_in(trials, tried)) is not None and seen is not None and shown.odds == seen.odds

    def at_all(tried: LazySituation) -> bool:
        return trials.differs(tried) and (may_fail or not trials.fails(tried))

    # An attack on a hex whose defender has gone back to its set-up may still differ, but is no longer an attack.
    seen = shown_in(trials, sighting.situation)
    needed = thin(since, functools.partial(only, as_it_was_seen)) if seen else since
    if not seen or len(needed) > MOST_THINGS:
        stop = trials.effort + _EFFORT
        needed = thin(needed, functools.partial(only, at_all))
    setup = keeping(needed)
    settings = {cell: setup.cells[cell] for cell in needed if isinstance(cell, tuple)}
    can_be_said = (
        call.origin.text and setup.units == start.units and setup.given == start.given and len(settings) <= MOST_THINGS
    )
    scenario = attrs.evolve(call.origin, setup=setup, filed=start) if can_be_said else written_scenario(setup)
    return _tried(trials, attrs.evolve(scenario, since=settings), call)


def _tried(trials: Trials, scenario: SearchScenario, call: SeenCall) -> LazySituation:
    situation = trials.situation(scenario, call.choices)
    trials.differs(situation)  # which finds what it reads
    return situation


def _lifted(trials: Trials, seen: LazySituation) -> LazySituation | None:
    """What was read of it, as a situation with no scenario. None if there is a unit that words cannot reach."""
    setup, names, choices = seen.scenario.setup, dict[str, str](), dict[Cell, Candidate]()

    start = trials.versions[1].program.base_world(setup)

    def renamed(value: Any, name: str, made: list[tuple[str, str]]) -> Any:
        if isinstance(value, Deed):
            return value._replace(arguments=renamed(value.arguments, name, made))
        if isinstance(value, tuple):
            return tuple(renamed(each, f"{name.replace('.', '_')}_{n}", made) for n, each in enumerate(value, 1))
        if value in setup.units and value not in names:
            names[value] = name
            made.append((name, setup.units[value]))
        return names.get(value, value)

    def choose(variable: Cell, value: Any, name: str) -> None:
        made: list[tuple[str, str]] = []
        choices[variable] = Candidate(renamed(value, name, made), tuple(made))

    for variable, option in seen.chosen.items():
        key, owner = variable
        if key == PARAMETER:
            choose(variable, option.value, str(owner))
        elif variable not in setup.cells or (option.value == start.declared_start(variable)):
            continue
        elif cell_home(variable) != Home.UNIT:
            choose(variable, option.value, name_of(key))
        elif owner not in names:
            return None
        else:
            choose((key, names[str(owner)]), option.value, f"{names[str(owner)]}{key}")
    answers = {
        (Home.FACT + fact, asked and tuple(names.get(each, each) for each in asked)): answer  # type: ignore[arg-type]
        for (fact, asked), answer in setup.given.items()
    }
    for _ in range(_MOST_FACTS):  # only those that are asked for are given, and one answer may lead to another question
        situation = trials.situation(BARE, choices)
        differs = trials.differs(situation)
        asked = (each for each in situation.chosen if home_of(each[0]) == Home.FACT and each not in choices)
        known = {it: answers[key] for it in asked for key in ((it[0], None), it) if key in answers}
        if not known:
            return situation if differs else None
        choices |= {question: Candidate(answer) for question, answer in known.items()}
    return None
