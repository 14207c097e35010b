"""Lazy input generation: a situation whose values are picked as they are read.

Both versions run on one situation. The first time either reads a parameter, cell or fact, a value is picked for it and
the alternatives are noted. So what is never read is never varied, and one run stands for every situation that agrees
with it on what was read.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.analysis.diff.behaviour.domains import NEEDS_MAP, Candidate, Domain, Domains
from rulesdsl.analysis.diff.behaviour.lowered_versions import LoweredVersion
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import Type
from rulesdsl.engine.worlds import GIVEN, HOLDERS, BaseWorld, RunWorld
from rulesdsl.kernel import world as kernel
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, Value, cell_home, home_of, name_of
from rulesdsl.kernel.world import ABSENT, Absent, Unsupplied, peek

PARAMETER = "#"  # (PARAMETER, name) stands among the cells, as does (Home.FACT + name, arguments)
CROWD: Cell = ("crowd", None)  # the units that are there besides those that something refers to
Choices = Mapping[Cell, Candidate]


class Impossible(Exception):
    """The situation cannot be finished, or tells nothing."""


class Restart(Exception):
    """The situation has gained something that an earlier read should have seen."""


@attrs.frozen
class SearchScenario:
    """A scenario to vary. With none, situations have no map and only the units that they need."""

    setup: Setup = attrs.Factory(Setup)
    path: str | None = None  # if it is a file that the user has
    text: str | None = None
    since: Mapping[Cell, Value] = attrs.field(factory=dict)  # what play has changed in it
    filed: Setup | None = None  # what the file or text holds, if that is without those changes

    @property
    def bare(self) -> bool:
        return self.path is None and self.text is None


class LazySituation:
    """Mutable. With `dice` it picks at random, and otherwise always the simplest value."""

    def __init__(
        self,
        versions: Sequence[LoweredVersion],
        domains: Domains,
        scenario: SearchScenario,
        fixed: Choices,
        dice: random.Random | None = None,
        units: Mapping[str, str] | None = None,
    ) -> None:
        self.versions = versions
        self.scenario = scenario
        self._domains = domains
        self._dice = dice
        self._restless = dice.choice([0.05, 0.3, 0.7, 1] if scenario.bare else [0, 0.03, 0.15, 0.4]) if dice else 0
        self.chosen = dict(fixed)
        self.open: list[tuple[Cell, Sequence[Candidate]]] = []  # what was picked here, in order, with all its options
        self.units = {**scenario.setup.units, **(units or {})}
        for option in fixed.values():
            self.units.update(option.units)
        self.doubts: dict[str, None] = {} if scenario.bare else {NEEDS_MAP: None}
        self.constant_facts = False  # the facts keep their answers even after a write that may change them
        self.counted = False  # something has depended on which units there are

    def pick(self, variable: Cell, domain: Callable[[], Domain]) -> Value | Absent:
        if variable not in self.chosen:
            options, doubt = domain()
            if doubt:
                self.doubts[doubt] = None
            if not options:
                raise Impossible
            free = self._dice and (variable[0] == PARAMETER or self._dice.random() < self._restless)
            option = self.chosen[variable] = self._dice.choice(options) if self._dice and free else options[0]
            self.open.append((variable, options))
            self.units.update(option.units)
            if option.units and self.counted:
                raise Restart
        return self.chosen[variable].value

    def domain(
        self, old: Type, new: Type, name: str, first: Value | Absent | None = None, lead: bool = False
    ) -> Domain:
        """With `lead`, `first` is put before the others."""
        found = self._domains.of(old, new, name, self.units, self.scenario.setup.board, self.scenario.bare)
        if not lead:
            return found
        rest = [option for option in found.options if option.value != first]
        return found._replace(options=[Candidate(first), *rest])

    def slots(self, cell: Cell) -> list[Slot | None]:
        kind = self.units.get(str(cell[1]))
        return [version.schema.slot_at(cell, kind) for version in self.versions]

    def starts_differ(self, cell: Cell) -> bool:
        fingerprints = [
            version.things.fingerprint(Thing(Sort.START, slot.key, slot.kind))
            for version, slot in zip(self.versions, self.slots(cell), strict=True)
            if slot
        ]
        return len(set(fingerprints)) > 1

    def crowd(self) -> Domain:
        kinds = [kind for kind in self.versions[1].schema.kinds if kind in self.versions[0].schema.kinds]
        crowds = [(), *(((f"{kind}_a".lower(), kind),) for kind in kinds)]
        crowds += [
            tuple((f"{kind}_{letter}".lower(), kind) for kind in kinds for letter in each) for each in ("a", "ab")
        ]
        return Domain([Candidate(None, units) for units in crowds], NEEDS_MAP)


class Base(dict[Cell, Any]):
    """A situation as one version reads it."""

    def __init__(self, situation: LazySituation, index: int, base: BaseWorld) -> None:
        self._situation = situation
        self._index = index
        self._start = base

    def __missing__(self, cell: Cell) -> Any:
        home = cell_home(cell)
        value = self._kept(cell) if home in (Home.KERNEL, Home.FACT) else self._value(cell)
        self[cell] = value
        return value

    def known(self, cell: Cell) -> Any:
        """A cell's value, or ABSENT if nothing has yet depended on it."""
        return peek(self, cell) if cell in self._situation.chosen or cell in self else ABSENT

    def default(self, cell: Cell) -> Any:
        slot = self._situation.slots(cell)[self._index]
        if slot and cell[0] in (kernel.HEX, kernel.REMOVED):
            return None if cell[0] == kernel.HEX else False
        start = slot and self._start.starts.get((slot.kind, slot.key))
        return start(RunWorld(self._start, self)) if start else ABSENT

    def _value(self, cell: Cell) -> Any:
        situation = self._situation
        slots = situation.slots(cell)
        if slots[self._index] is None:
            raise Unsupplied(cell)
        if cell[0] == kernel.HEX or (cell[0] == kernel.REMOVED and not situation.scenario.bare):
            situation.doubts[NEEDS_MAP] = None
            return self._start[cell] if cell[1] in situation.scenario.setup.units else self.default(cell)
        value = situation.pick(cell, lambda: self._domain(cell, [slot for slot in slots if slot]))
        if value is ABSENT and (value := self.default(cell)) is ABSENT:
            raise Unsupplied(cell)
        return value

    def _domain(self, cell: Cell, slots: list[Slot]) -> Domain:
        situation, (key, owner) = self._situation, cell
        name = f"{owner}{key}" if home_of(key) == Home.UNIT else "_".join(map(str, filter(None, [name_of(key), owner])))
        types = slots[0].type, slots[-1].type
        if cell in situation.scenario.setup.cells:
            return situation.domain(*types, name, situation.scenario.setup.cells[cell], lead=True)
        if not all(slot.has_start for slot in slots):
            return situation.domain(*types, name)
        found = situation.domain(*types, name, ABSENT, lead=True)
        if situation.starts_differ(cell):
            return found
        start = self.default(cell)
        return found._replace(options=[option for option in found.options if option.value != start])

    def _kept(self, cell: Cell) -> Any:
        situation, (key, owner) = self._situation, cell
        if home_of(key) == Home.FACT or (key == GIVEN and situation.constant_facts):
            name = key if home_of(key) == Home.FACT else f"{Home.FACT}{owner}"
            return tuple((asked, option.value) for (each, asked), option in situation.chosen.items() if each == name)
        if key == kernel.KIND:
            return situation.units.get(str(owner))
        if key == HOLDERS:
            return self._holders(str(owner))
        if situation.scenario.bare and key in (kernel.ROSTER, kernel.ORDER):
            situation.pick(CROWD, situation.crowd)
            situation.counted, situation.doubts[NEEDS_MAP] = True, None
            if key == kernel.ORDER:
                return list(situation.units).index(str(owner)) if owner in situation.units else peek(self._start, cell)
            family = self._start.schema.family(str(owner))
            return tuple(unit for unit, kind in situation.units.items() if kind in family)
        return len(situation.units) if cell == kernel.CENSUS else self._start[cell]

    def _holders(self, key: str) -> tuple[Value, ...]:
        """Anyone may hold a marker that expires, so expiry must write to all: a bystander among them."""
        situation, schema = self._situation, self._start.schema
        if home_of(key) == Home.STATE:
            per = schema.states[name_of(key)].per
            return tuple(sorted(per.members)) if per else (None,)
        if home_of(key) != Home.UNIT:
            situation.doubts[NEEDS_MAP] = None
            return tuple(
                sorted({who for slot, who in (*situation.chosen, *self._start.setup.cells) if slot == key}, key=str)
            )
        kinds = [name for name, kind in schema.kinds.items() if name_of(key) in kind.slots]
        if situation.scenario.bare:
            shared = [kind for kind in kinds if all(kind in version.schema.kinds for version in situation.versions)]
            bystanders = tuple((f"other_{kind}".lower(), kind) for kind in shared)
            situation.pick(("bystanders", key), lambda: Domain([Candidate(None, bystanders)]))
            situation.counted = True
        return tuple(sorted(unit for unit, kind in situation.units.items() if kind in kinds))
