"""The game state as generated code sees it: its cells, and beside them the work budget and the trace."""

import collections
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, NoReturn, Self, TypeVar

from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import About, Schema, Slot
from rulesdsl.engine import expiring_slots
from rulesdsl.engine.events import Changed, Event
from rulesdsl.engine.faults import Asking, Fault, OverBudget
from rulesdsl.engine.memo import GRIDS, NO_MEMO, RECORDS, UNITS, Memo
from rulesdsl.engine.sites import Site
from rulesdsl.kernel import world as kernel
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import BOOKKEEPING, Cell, Home, Value, cell_name, home_of, is_named
from rulesdsl.kernel.world import ABSENT, Unsupplied, World, peek

GIVEN = Home.KERNEL + "given"  # for a fact: (arguments or None, answer) pairs, the latest first
HOLDERS = Home.KERNEL + "holders"  # for the key of a slot that expires: the owners that may have it set
AUDIENCE: Final = (Home.KERNEL + "audience", None)  # the side of the `secret` block that the run is in

T = TypeVar("T")

NOWHERE = Site(None, "", None, About())
FEW_CELLS = 500  # copying so many into a new world costs no more than fetching a dozen one by one


def fitted(limits: Limits, setup: Setup) -> Limits:
    return limits.for_size(len(setup.units), setup.board.columns * setup.board.rows if setup.board else 0)


class BaseWorld(dict[Cell, Any]):
    """The base of every world of one situation: the setup, with declared starts filled in as they are first read.

    At the `table` nothing is assumed: what the setup leaves out is Unsupplied, so that the player is asked for it.
    """

    def __init__(
        self,
        schema: Schema,
        starts: Mapping[tuple[str | None, str], Callable[["RunWorld"], Value]],
        setup: Setup,
        limits: Limits,
        table: bool,
    ) -> None:
        self.schema = schema
        self.starts = starts
        self.setup = setup
        self.limits = fitted(limits, setup)
        self.table = table
        self.constants: dict[str, Value] = {}
        self[kernel.CREATED] = 0
        self[kernel.CENSUS] = len(setup.units)
        self[AUDIENCE] = None
        self._indexed = False

    def __missing__(self, cell: Cell) -> Any:
        key, owner = cell
        if cell in self.setup.cells:
            value: Any = self.setup.cells[cell]
        elif home_of(key) in BOOKKEEPING:
            value = self._bookkeeping(key, owner)
        elif key == kernel.REMOVED:
            value = False
        elif key == kernel.HEX and (self.setup.board is not None or not self.table):
            value = None
        else:
            value = ABSENT if self.table else self.declared_start(cell)
        if value is ABSENT:
            raise Unsupplied(cell)
        self[cell] = value
        return value

    def declared_start(self, cell: Cell, kind: str | None = None) -> Any:
        """What the rulebook says a cell starts as, or ABSENT."""
        slot = self.slot_of(cell, kind)
        start = slot and self.starts.get((slot.kind, slot.key))
        if not start:
            return ABSENT
        world = RunWorld(self)
        world.reached = set()  # a start is shared by every run, so what it reaches counts for none of them
        try:
            return start(world)
        except Asking as asking:  # the answer would belong to one run, and this base is shared by many
            word = asking.fact.word
            raise Fault(f"the start of `{cell_name(cell)}` depends on `{word}`", f"give it as `{word}=…`") from None

    def slot_of(self, cell: Cell, kind: str | None = None) -> Slot | None:
        """`kind` is that of the owner, if it is a unit made since the start."""
        return self.schema.slot_at(cell, kind or self.setup.units.get(str(cell[1])))

    def _bookkeeping(self, key: str, owner: Any) -> Any:
        units = self.setup.units
        match key:
            case kernel.KIND:
                return units.get(owner)
            case kernel.SERIAL:
                return 0
            case kernel.ROSTER:
                family = self.schema.family(owner)
                return tuple(unit for unit, kind in units.items() if kind in family)
            case kernel.ORDER | kernel.STACK:
                self._index_units()
                return self.get((key, owner), () if key == kernel.STACK else ABSENT)
        if key == GIVEN:
            pairs = [(given, value) for (fact, given), value in self.setup.given.items() if fact == owner]
            return tuple(sorted(pairs, key=lambda pair: pair[0] is None))
        if key == HOLDERS:
            return expiring_slots.gathered([who for slot, who in self.setup.cells if slot == owner])
        return ()

    def _index_units(self) -> None:
        if not self._indexed:
            self._indexed = True
            for order, unit in enumerate(self.setup.units):
                self[kernel.ORDER, unit] = order
                if hex_ := self.setup.cells.get((kernel.HEX, unit)):
                    self[kernel.STACK, hex_] = (*self.get((kernel.STACK, hex_), ()), unit)


class RunWorld(World):
    """Once a machine has run it, it has a memo, and is written only through its methods."""

    __slots__ = ("at", "base", "depth", "fuel", "listening", "memo", "reached", "revealed")

    at: Site  # of the write in progress, in a traced program
    reached: set[Site]  # set by whoever runs a program that was lowered for coverage
    revealed: bool  # set at the end of a `together` block, for whoever has cleared it

    def __init__(self, base: BaseWorld, beneath: Mapping[Cell, Any] | None = None) -> None:
        self.beneath = base if beneath is None else beneath
        self.board = base.setup.board
        self.base = base
        self.fuel = base.limits.work
        self.memo: Memo = NO_MEMO
        self.listening = False  # whether events are being kept
        self.depth = 0  # of recursive defines; the machine counts flowcharts
        if beneath is None and len(base) <= FEW_CELLS:
            self.update(base)

    def fork(self) -> Self:
        twin = type(self)(self.base, self.beneath)
        twin.update(self)
        twin.fuel, twin.memo = self.fuel, self.memo.fork()
        return twin

    def store(self, cell: Cell, value: Value) -> None:
        """To any slot but `hex` and `removed`."""
        self[cell] = value
        if self.memo:
            self.memo.drop(cell[0])

    def set_removed(self, unit: str, is_removed: bool) -> None:
        self[kernel.REMOVED, unit] = is_removed
        self._forget_results((kernel.REMOVED, unit))

    def _forget_results(self, cell: Cell) -> None:
        self.memo.drop(cell[0])
        if cell[0] == kernel.REMOVED:
            self._forget_roster(self[kernel.KIND, cell[1]])

    def _forget_roster(self, kind: str) -> None:
        self.memo.drop(UNITS if self.base.schema.kinds[kind].placed else RECORDS)

    def enrol(self, unit: str, kind: str) -> None:
        super().enrol(unit, kind)
        self._forget_roster(kind)

    def remove(self, unit: str, placed: bool) -> None:
        if memo := self.memo:
            memo.drop(UNITS if placed else RECORDS)
            if memo:
                memo.drop(kernel.REMOVED)
        World.remove(self, unit, placed)

    def place(self, unit: str, hex_: str | None) -> None:
        if not (memo := self.memo):
            return World.place(self, unit, hex_)
        if hex_ is not None and self[kernel.REMOVED, unit]:
            self._forget_results((kernel.REMOVED, unit))
        grids, board = memo.get(GRIDS), self.board
        old = grids and self[kernel.HEX, unit]
        World.place(self, unit, hex_)
        memo.drop(kernel.HEX)
        if grids and board:
            move = self.order(unit), unit, old and board.axial(old), hex_ and board.axial(hex_)
            kind = self[kernel.KIND, unit]
            memo[GRIDS] = {name: it.moved(*move) if kind in it.family else it for name, it in grids.items()}

    def spend(self, work: int) -> None:
        self.fuel -= work
        if self.fuel < 0:
            self.exhausted()

    def exhausted(self) -> NoReturn:
        what = "the rules did more than {} units of work without a roll or a decision"
        raise OverBudget("work", self.base.limits, what, "look for a loop that never ends")

    def record(self, event: Event) -> None:
        """Only a traced world keeps events."""

    def note(self, event: Event) -> None:
        """As `record`, for an event that is a constant and so costs no work."""

    def mark(self) -> int:
        return 0

    def since(self, mark: int) -> Sequence[Event]:
        return ()

    def forget_since(self, mark: int) -> None:
        """Drop the events since `mark()`. None of them may be a change."""

    def hushed(self, work: Callable[..., T], *arguments: Any) -> T:
        """Call pure code whose working is no part of the trace."""
        listening, self.listening = self.listening, False
        try:
            return work(*arguments)
        finally:
            self.listening = listening

    def write_quietly(self, cell: Cell, value: Value) -> None:
        """To a cell that had no value, so that no result rests on it."""
        self[cell] = value

    def set_answers(self, cell: Cell, answers: tuple[Any, ...]) -> None:
        """Those that the players have given to a question, on which any result may rest."""
        if answers or self.get(cell):
            self.memo.forget()
        self[cell] = answers

    def outdate(self, answers: Cell) -> None:
        """Drop the players' answers to a question, since a write may have made them false."""
        self.set_answers(answers, ())


class TracedWorld(RunWorld):
    """Logs every write, at the site that generated code last put in `at`."""

    __slots__ = ("forgotten", "trace")

    def __init__(self, base: BaseWorld, beneath: Mapping[Cell, Any] | None = None) -> None:
        super().__init__(base, base if beneath is None else beneath)  # so it holds only what this run has touched
        self.at, self.listening = NOWHERE, True
        self.trace: list[Event] = []
        self.forgotten = collections.Counter[Cell]()  # how often each question's answers were outdated; never undone

    def outdate(self, answers: Cell) -> None:
        self.forgotten[answers] += 1
        self[answers] = ()

    def __setitem__(self, cell: Cell, value: Any) -> None:
        self._write(cell, value, not is_named(cell))

    def store(self, cell: Cell, value: Value) -> None:
        self._write(cell, value, False)

    def write_quietly(self, cell: Cell, value: Value) -> None:
        self._write(cell, value, True)

    def _write(self, cell: Cell, value: Value, quiet: bool) -> None:
        old = peek(self, cell)
        if old != value:
            self.record(Changed(self.at, cell, old, value, quiet))
            dict.__setitem__(self, cell, value)
            if old is not ABSENT:
                self._forget_results(cell)

    def _forget_results(self, cell: Cell) -> None:
        """Whoever writes to a traced world, its memo knows."""
        if cell[0] == GIVEN or home_of(cell[0]) == Home.FACT:
            self.memo.forget()
        elif self.memo:
            super()._forget_results(cell)

    def revert(self, change: Changed) -> None:
        if change.old is ABSENT or change.cell[0] == kernel.KIND:  # the id of a unit may be used again
            self.memo.forget()
        self._forget_results(change.cell)
        if change.old is ABSENT:
            del self[change.cell]
        else:
            dict.__setitem__(self, change.cell, change.old)

    def record(self, event: Event) -> None:
        if self.listening:
            self.fuel -= 3  # so that an endless loop cannot fill the memory with its trace
            self.trace.append(event)

    def note(self, event: Event) -> None:
        self.trace.append(event)

    def mark(self) -> int:
        return len(self.trace)

    def since(self, mark: int) -> Sequence[Event]:
        return self.trace[mark:]

    def forget_since(self, mark: int) -> None:
        del self.trace[mark:]
