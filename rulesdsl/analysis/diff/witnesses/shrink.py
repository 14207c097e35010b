"""Shrinks a counterexample into a situation that a player would recognise.

The search takes any difference, however odd: one unit listed eight times, an attack by no one or on a friend, a map
full of terrain that does not matter. Here such a situation is changed a little at a time. A change is kept only if the
versions still differ, and if it brings in no error. The result is confirmed like any other, so nothing here can make a
false witness.

No game is known here. Who is friend and who is foe among a rule's parameters is learnt from how the examples call it.
"""

import functools
import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.domains import Candidate
from rulesdsl.analysis.diff.behaviour.search import unusual
from rulesdsl.analysis.diff.behaviour.search_scenarios import drawn, given_words, scenario_text, written_scenario
from rulesdsl.analysis.diff.behaviour.situations import PARAMETER, Choices, LazySituation, SearchScenario
from rulesdsl.analysis.diff.behaviour.trials import Trials
from rulesdsl.analysis.diff.witnesses.positions import MOST_THINGS
from rulesdsl.analysis.diff.witnesses.thinning import thin
from rulesdsl.analysis.diff.witnesses.write_out import atoms
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.kernel.values import Cell, Value, is_named
from rulesdsl.kernel.world import ABSENT, SIDE

Call = tuple[SearchScenario, Choices]

_EFFORT = 30_000
_MOST_CALLS = 8


def shrunk(trials: Trials, situation: LazySituation, calls: Iterable[Call]) -> LazySituation:
    """`calls` are those that the examples make of the rule. They are slow to begin, so are read only if need be."""
    draft, examples = _Draft(trials, situation), functools.cache(lambda: list(itertools.islice(calls, _MOST_CALLS)))
    if not situation.scenario.bare and draft.is_odd(situation):
        draft.look_again(examples())
        draft.thin_settings()
    for variable, option in list(draft.choices.items()):
        if variable[0] == PARAMETER and type(option.value) is tuple:
            draft.shorten(variable)
            draft.make_distinct(variable)
    if not situation.scenario.bare:
        draft.separate()
        draft.take_sides(examples)
        if draft.situation.scenario.path is None:
            draft.thin_units()
            draft.thin_map()
    if draft.situation is not situation or not situation.scenario.bare:
        draft.thin_settings(but=SIDE)  # sides may not matter, but are there to be believed
    if not situation.scenario.bare:
        draft.fold_settings()
    return draft.situation


class _Draft:
    """Mutable: the best situation so far."""

    def __init__(self, trials: Trials, situation: LazySituation) -> None:
        self._trials, self._stop = trials, trials.effort + _EFFORT
        self.situation, self.choices = situation, unusual(situation)

    def is_odd(self, situation: LazySituation) -> bool:
        """It passes an empty list, or a version cannot carry it out."""
        empty = any(key == PARAMETER and option.value == () for (key, _), option in situation.chosen.items())
        return empty or self._trials.fails(situation)

    def look_again(self, calls: Sequence[Call]) -> None:
        """For a difference that is not odd, by varying the examples' calls and the situation's own scenario."""
        dice, stop = random.Random(0), self._trials.effort + _EFFORT
        for scenario, arguments in itertools.cycle([*calls, (self.situation.scenario, {})]):
            if self._trials.effort > stop:
                break
            tried = self._trials.situation(scenario, arguments, dice)
            if self._trials.differs(tried) and not self.is_odd(tried):
                self.situation, self.choices = tried, unusual(tried)
                break
        self._stop = self._trials.effort + _EFFORT

    def shorten(self, variable: Cell) -> None:
        items, made = self._items(variable), self.choices[variable].units

        def only(kept: Sequence[Value]) -> bool:
            gone = {unit for unit, _ in made}.difference(atoms(tuple(kept)))
            option = Candidate(tuple(kept), tuple(each for each in made if each[0] not in gone))
            rest = _without({**self.choices, variable: option}, gone)
            return bool(kept) and rest is not None and self._take(self.situation.scenario, rest)

        thin(items, only)

    def make_distinct(self, variable: Cell) -> None:
        """With no scenario a repeated unit is copied. In one, another of its kind stands in for it."""
        units, scenario = self.situation.units, self.situation.scenario
        for place, unit in enumerate(self._items(variable)):
            if not (isinstance(unit, str) and unit in units and unit in self._items(variable)[:place]):
                continue
            if scenario.bare:
                stem = unit.rstrip("0123456789").removesuffix("_")
                names = (f"{stem}_{number}" for number in itertools.count(1))
                others = [next(name for name in names if name not in self.situation.units)]
            else:
                busy = set(atoms(tuple(self._arguments().values())))
                others = [other for other, kind in units.items() if kind == units[unit] and other not in busy]
            for other in others:
                items, made = self._items(variable), self.choices[variable].units
                if scenario.bare:
                    made += ((other, units[unit]),)
                alike: Choices = {
                    (key, other): option for (key, owner), option in self.choices.items() if owner == unit
                }
                option = Candidate((*items[:place], other, *items[place + 1 :]), made)
                if self._take(scenario, {**self.choices, **alike, variable: option}):
                    break

    def separate(self) -> None:
        """Where one unit stands for two parameters, as in firing at itself, try another, and an enemy first."""
        scenario, taken = self.situation.scenario, set[Value]()
        units, cells = scenario.setup.units, scenario.setup.cells
        for variable, option in self._arguments().items():
            unit = option.value
            if isinstance(unit, str) and unit in units and unit in taken:
                busy = set(atoms(tuple(self._arguments().values())))
                others = [other for other, kind in units.items() if kind == units[unit] and other not in busy]
                for other in sorted(others, key=lambda each: cells.get((SIDE, each)) == cells.get((SIDE, unit))):
                    if self._take(scenario, {**self.choices, variable: Candidate(other)}):
                        break
            taken.update(atoms(unit))

    def take_sides(self, calls: Callable[[], Sequence[Call]]) -> None:
        """Put each unit with or against the first one, if every example has it so."""
        sides, scenario = self._trials.versions[1].schema.sides.members, self.situation.scenario
        names = [new.name for _, new in self._trials.subject.parameters]
        ours = _parties(scenario, self.choices, names, sides[0])
        if len(ours) < 2 or len(sides) < 2:
            return
        first = ours[0][0]
        friendly = defaultdict(set)
        for call in calls():
            theirs = _parties(*call, names, sides[0])
            for name, _, side in theirs if theirs and theirs[0][0] == first else ():
                friendly[name].add(side == theirs[0][2])
        friend = ours[0][2]
        foe = next(side for side in sides if side != friend)
        changes: Choices = {
            (SIDE, unit): Candidate(foe if side == friend else friend)
            for name, unit, side in ours
            if friendly[name] == {side != friend} and unit != ours[0][1]
        }
        if changes:
            self._take(scenario, {**self.choices, **changes})

    def thin_units(self) -> None:
        setup = self.situation.scenario.setup
        needed = set(atoms(tuple(self._arguments().values())))
        spare = [unit for unit in setup.units if unit not in needed]

        def only(kept: Sequence[str]) -> bool:
            gone = set(spare).difference(kept)
            units = {unit: kind for unit, kind in setup.units.items() if unit not in gone}
            cells = {cell: value for cell, value in setup.cells.items() if cell[1] not in gone}
            rest, map_ = _without(self.choices, gone), drawn(setup.board) if setup.board else None
            return rest is not None and self._take_scenario(scenario_text(units, cells, map_, given=words), rest)

        words = given_words(setup.given)
        thin(spare, only)

    def thin_map(self) -> None:
        setup = self.situation.scenario.setup
        if setup.board is None:
            return
        whole, words = drawn(setup.board), given_words(setup.given)
        shape = {key: value for key, value in whole.items() if key not in ("terrain", "elevation")}

        def only(kept: Sequence[tuple[str | None, str]]) -> bool:
            parts: dict[str, dict[str, object]] = defaultdict(dict)
            for name, group in itertools.groupby(kept, key=lambda mark: mark[0]):
                places = [place for _, place in group]
                if name is None:
                    parts["elevation"] = {place: whole["elevation"][place] for place in places}
                else:
                    parts["terrain"][name] = places
            return self._take_scenario(
                scenario_text(setup.units, setup.cells, shape | parts, given=words), self.choices
            )

        marks = [(name, place) for name, places in whole.get("terrain", {}).items() for place in places]
        thin([*marks, *((None, place) for place in whole.get("elevation", ()))], only)

    def thin_settings(self, but: str = PARAMETER) -> None:
        choices, scenario = self.choices, self.situation.scenario
        spare = [each for each, option in choices.items() if each[0] not in (PARAMETER, but) and not option.units]
        rest = {each: option for each, option in choices.items() if each not in set(spare)}
        thin(spare, lambda kept: self._take(scenario, rest | {each: choices[each] for each in kept}))

    def fold_settings(self) -> None:
        """Into a scenario of its own, if there are more than a command should have."""
        setup, named = self.situation.scenario.setup, filter(is_named, self.choices)
        cells = {cell: value for cell in named if (value := self.choices[cell].value) is not ABSENT}
        if len(cells) > MOST_THINGS:
            self._stop = self._trials.effort + _EFFORT
            folded = written_scenario(attrs.evolve(setup, cells={**setup.cells, **cells}))
            self._take(folded, {each: option for each, option in self.choices.items() if each not in cells})

    def _arguments(self) -> Choices:
        return {variable: option for variable, option in self.choices.items() if variable[0] == PARAMETER}

    def _items(self, variable: Cell) -> tuple[Value, ...]:
        items = self.choices[variable].value
        assert isinstance(items, tuple)
        return items

    def _take_scenario(self, text: str, choices: Choices) -> bool:
        if self._trials.effort > self._stop:
            return False
        self._trials.overhead += len(text) // 2
        try:
            _, setup = (read_scenario(Source("witness", text), each.schema) for each in self._trials.versions)
        except RulesError:  # what is left still refers to what has gone
            return False
        return self._take(SearchScenario(setup, None, text), choices)

    def _take(self, scenario: SearchScenario, choices: Choices) -> bool:
        if self._trials.effort > self._stop:
            return False
        tried = self._trials.situation(scenario, choices)
        if not self._trials.differs(tried) or (self._trials.fails(tried) and not self._trials.fails(self.situation)):
            return False
        self.situation, self.choices = tried, unusual(tried)
        return True


def _without(choices: Choices, gone: Collection[str]) -> Choices | None:
    """None if what is left would still refer to one of those units, or lose one that they brought in."""
    kept = {
        variable: option for variable, option in choices.items() if variable[0] == PARAMETER or variable[1] not in gone
    }
    if any(option.units for variable, option in choices.items() if variable not in kept):
        return None
    mentions = atoms(tuple((variable[1], option.value) for variable, option in kept.items()))
    return None if any(each in gone for each in mentions) else kept


def _parties(
    scenario: SearchScenario, choices: Choices, names: Sequence[str], usual: str
) -> list[tuple[str, str, str]]:
    """Each unit among the arguments, with its parameter's name before it and its side after."""
    sides: Mapping[Cell, object] = {**scenario.setup.cells, **{cell: option.value for cell, option in choices.items()}}
    return [
        (name, unit, side if isinstance(side := sides.get((SIDE, unit)), str) else usual)
        for name in names
        for unit in atoms(choices.get((PARAMETER, name), Candidate(None)).value)
        if unit in scenario.setup.units
    ]
