"""Two runs in lockstep, one under each version: whether they have parted, and the answers that make them.

As in a verdict, positions are compared only at a decision or an end, so writes may move across a roll.
"""

import collections
import heapq
import itertools
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import attrs

from rulesdsl.book.types import Plain, values_of
from rulesdsl.engine import events
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.pauses import (
    AtStep,
    Decision,
    Draw,
    Ended,
    Entry,
    Fact,
    Manual,
    Refusal,
    Request,
    Roll,
    Selection,
)
from rulesdsl.kernel.values import Cell, Deed, Home, Value, cell_home, is_named
from rulesdsl.kernel.world import ABSENT, KIND, REMOVED, Absent, owner_kind, peek
from rulesdsl.play.history import Stop
from rulesdsl.play.questions.answers import in_option_order, is_on_offer, units_of
from rulesdsl.play.session import Session
from rulesdsl.play.telling.changes import Notice, notice_of
from rulesdsl.play.telling.futures import falls
from rulesdsl.wording.messages import Quotation, message_of
from rulesdsl.wording.values import Rename, as_words, option_word, unchanged

_EFFORT = 8_000  # of a search, in moves
_WORK_PER_MOVE = 200  # a move that takes more work counts as several
_MOST_ANSWERS = 60  # that are tried at one question

Pair: TypeAlias = tuple[Session, Session]
Way: TypeAlias = list[tuple[Value, Value]]  # answers, each as the old version spells it and as the new does


@attrs.frozen
class Spelling:
    """Spells what either version has in the new one's names."""

    renamed: Mapping[str, str] = attrs.field(factory=dict)  # old to new

    def __call__(self, value: Value) -> Value:
        if not self.renamed:
            return value
        if isinstance(value, Deed):
            return Deed(self.name(value.menu), self.name(value.kind), tuple(map(self, value.arguments)))
        if type(value) is tuple:
            return tuple(map(self, value))
        return self.name(value) if isinstance(value, str) else value

    def name(self, name: str) -> str:
        return ".".join(self.renamed.get(each, each) for each in name.split("."))

    def cell(self, cell: Cell) -> Cell:
        return cell[0][0] + self.name(cell[0][1:]), self(cell[1])

    def cell_in(self, session: Session, cell: Cell) -> Cell | None:
        """As that run's version names it; None if it has no such thing."""
        former = Spelling({new: old for old, new in self.renamed.items()}).cell(cell)
        units = units_of(session.world)
        for each in itertools.product(*map(dict.fromkeys, zip(cell, former, strict=True))):
            own: Cell = str(each[0]), each[1]
            kind = units.get(str(own[1]))
            if (kind or cell_home(own) != Home.UNIT) and session.world.base.schema.slot_at(own, kind):
                return own
        return None


class CellDifference(NamedTuple):
    """Each has the old version's part, then the new one's. One that lacks the cell has None, and ABSENT."""

    cells: tuple[Cell | None, ...]
    values: tuple[Value | Absent, ...]


@attrs.frozen
class Parting:
    """How two runs differ where they stand. It is false if they do not."""

    cells: tuple[CellDifference, ...] = ()
    said: tuple[events.Said | None, ...] = ()  # for each version, the first text that the other has not matched
    in_stop: bool = False  # they wait for different things, or end differently
    options: tuple[tuple[Value, ...], ...] = ()  # of a question that both put: what each version alone offers

    def __bool__(self) -> bool:
        return bool(self.cells or self.said or self.in_stop or self.options)


@attrs.frozen
class Lockstep:
    spelling: Spelling = Spelling()

    def parting(self, runs: Pair) -> Parting:
        stops = [each.now.stop for each in runs]
        in_stop = self._gist(stops[0]) != self._gist(stops[1])
        options = () if in_stop else self._unshared(stops)
        if not (in_stop or options) and isinstance(stops[0], Roll | Draw | Fact):
            return Parting()
        cells, is_over = self._cells(runs), not any(each.waiting for each in runs)
        shown = tuple(each for each in cells if not _is_bookkeeping(runs, each))
        found = Parting(shown, self._said(runs), in_stop, options)
        return Parting(cells) if is_over and not found else found

    def _gist(self, stop: Stop) -> object:
        """Wording is no difference, but what is put into it is."""
        match stop:
            case Roll(_, _, faces, count, pool):
                return Roll, tuple(sorted(faces)), count, pool
            case Decision() | Entry():
                return type(stop), self.spelling(stop.side), self._inserted(stop.prompt)
            case Selection():
                return Selection, self.spelling(stop.side), self._inserted(stop.prompt), stop.low, stop.high
            case Manual():
                return Manual, self._inserted(stop.prompt)
            case Fact():
                return Fact, self.spelling.cell(stop.cell)
            case Ended(result):
                return Ended, type(result) is bool, self.spelling(result)
            case Refusal(_, reason):
                return Refusal, self._inserted(reason)
        return RunError if isinstance(stop, RunError) else type(stop)

    def _inserted(self, text: str) -> Value:
        message = message_of(text)
        return self.spelling(message.values) if isinstance(message, Quotation) else ()

    def _unshared(self, stops: Sequence[Stop]) -> tuple[tuple[Value, ...], ...]:
        offers = [_options(each) for each in stops]
        counts = [collections.Counter(map(self.spelling, each)) for each in offers]
        if counts[0] == counts[1]:
            return ()
        beyond = counts[0] - counts[1], counts[1] - counts[0]
        return tuple(
            tuple(dict.fromkeys(it for it in own if self.spelling(it) in extra))
            for own, extra in zip(offers, beyond, strict=True)
        )

    def _said(self, runs: Pair) -> tuple[events.Said | None, ...]:
        def gist(said: events.Said | None) -> object:
            return said and (self.spelling(said.to), self._inserted(said.text))

        told = ([each for each in run.events() if isinstance(each, events.Said)] for run in runs)
        return next(((old, new) for old, new in itertools.zip_longest(*told) if gist(old) != gist(new)), ())

    def _cells(self, runs: Pair) -> tuple[CellDifference, ...]:
        """Of a unit that is in play in only one version, nothing else is worth telling."""
        found = {}
        for cell in dict.fromkeys(self.spelling.cell(each) for run in runs for each in _written(run)):
            cells = tuple(self.spelling.cell_in(run, cell) for run in runs)
            values = tuple(peek(run.world, own) if own else ABSENT for run, own in zip(runs, cells, strict=True))
            if cell[0] == REMOVED:
                values = tuple(each is not False for each in values)
            if len({each if each is ABSENT else self.spelling(each) for each in values}) > 1:
                found[cell] = CellDifference(cells, values)
        gone = {owner for key, owner in found if key == REMOVED}
        return tuple(
            each
            for cell, each in found.items()
            if cell[0] == REMOVED or cell_home(cell) != Home.UNIT or cell[1] not in gone
        )

    # Going on

    def counterpart(self, answer: Value, given_to: Request, other: Stop) -> Value | Absent:
        """The same answer, for what the other run waits for. ABSENT if that cannot take it."""
        if type(other) is not type(given_to):
            return ABSENT
        if isinstance(other, Roll | Fact):
            return answer if self._gist(other) == self._gist(given_to) else ABSENT
        if not isinstance(other, Draw | Decision | Selection):
            return answer
        own = {self.spelling(each): each for each in _options(other)}
        if not isinstance(other, Selection):
            return own.get(self.spelling(answer), ABSENT)
        assert isinstance(answer, tuple)
        picked = in_option_order(other, [own[it] for it in map(self.spelling, answer) if it in own])
        return picked if len(picked) == len(answer) and is_on_offer(other, picked) else ABSENT

    def after(self, runs: Pair, answer: Value) -> tuple[Pair, tuple[Value, Value]] | None:
        """Forks that have both been given the new version's `answer`, and that answer as each spells it."""
        pause = runs[1].waiting
        assert pause is not None and not isinstance(pause, AtStep)
        if (own := self.counterpart(answer, pause, runs[0].now.stop)) is ABSENT:
            return None
        forks = _fork(runs[0]), _fork(runs[1])
        for fork, each in zip(forks, (own, answer), strict=True):
            fork.answer(each)
        return forks, (own, answer)

    def parting_falls(self, runs: Pair) -> list[Value]:
        """Of a roll that both wait for: those after which they have parted at once."""
        pause = runs[1].waiting
        tried = ((each, self.after(runs, each)) for each in (falls(pause) if isinstance(pause, Roll) else ()))
        return [each for each, found in tried if found and self.parting(found[0])]

    def way_apart(self, runs: Pair, script: Sequence[str] = ()) -> Way:
        """The fewest answers and rolls that were found to part them, with the decisions in `script` made first.

        If none are found, with the script or without, it is the way that came furthest in the script.
        """
        if self.parting(runs):
            return []
        way, parts = self._search(runs, script)
        other, other_parts = self._search(runs, ()) if script and not parts else (way, False)
        return other if other_parts else way

    def _search(self, runs: Pair, script: Sequence[str]) -> tuple[Way, bool]:
        """Best first: whatever has used more of the script, and then whatever is shorter."""
        queue: list[tuple[int, int, int, Pair, Way]] = [(0, 0, 0, runs, [])]
        furthest, effort, seen = queue[0], 0, set[Hashable]()
        while queue:
            rank, _, _, here, way = entry = heapq.heappop(queue)
            furthest = entry if rank < furthest[0] else furthest
            for answer, is_scripted in _answers(here[1].waiting, script[-rank:][:1]):
                if effort > _EFFORT:
                    return furthest[-1], False
                if (found := self.after(here, answer)) is None:
                    continue
                forks, given = found
                effort += 1 + sum(it.world.base.limits.work - it.world.fuel for it in forks) // _WORK_PER_MOVE
                if self.parting(forks):
                    return [*way, given], True
                state = rank - is_scripted, *((it.now.registers.frame, it.world.changes()) for it in forks)
                if forks[1].waiting and state not in seen:
                    seen.add(state)
                    heapq.heappush(queue, (rank - is_scripted, len(way) + 1, effort, forks, [*way, given]))
        return furthest[-1], False


def word_of(answer: Value, rename: Rename = unchanged) -> str:
    """As it is typed."""
    return option_word(answer) if isinstance(answer, bool) else as_words(answer, rename)


def _fork(run: Session) -> Session:
    """It waits only for what has an answer."""
    twin = run.fork()
    twin.halts = twin.foresight = None
    return twin


def _options(stop: Stop) -> tuple[Value, ...]:
    return stop.items if isinstance(stop, Draw) else stop.options if isinstance(stop, Decision | Selection) else ()


def _written(run: Session) -> Iterator[Cell]:
    for event in run.events():
        if isinstance(event, events.Made):
            yield REMOVED, event.unit
        elif isinstance(event, events.Changed) and is_named(event.cell) and event.cell[0] != KIND:
            yield event.cell


def _is_bookkeeping(runs: Pair, difference: CellDifference) -> bool:
    run, cell = next((run, cell) for run, cell in zip(runs, difference.cells, strict=True) if cell)
    schema, kind = run.world.base.schema, owner_kind(run.world, cell)
    slot = schema.slot_at(cell, kind)
    return slot is None or notice_of(schema, slot, kind) is Notice.HIDDEN


def _answers(pause: Request | AtStep | None, next_in_script: Sequence[str]) -> Iterator[tuple[Value, bool]]:
    """Those worth trying, each with whether it is the script's. A decision that lacks that one is a dead end."""
    if isinstance(pause, Decision | Selection) and next_in_script:
        yield from ((each, True) for each in _scripted(pause, next_in_script[0]))
    else:
        yield from ((each, False) for each in itertools.islice(_possible(pause), _MOST_ANSWERS))


def _scripted(pause: Decision | Selection, word: str) -> list[Value]:
    if isinstance(pause, Decision):
        return [each for each in pause.options if word_of(each) == word][:1]
    named = word.strip("[]").split(",")
    picked = tuple(each for each in pause.options if as_words(each) in named)
    return [picked] if as_words(picked) == word and is_on_offer(pause, picked) else []


def _possible(pause: Request | AtStep | None) -> Iterable[Value]:
    match pause:
        case Roll():
            return falls(pause) or [(face,) * pause.count for face in dict.fromkeys(pause.faces)]
        case Draw() | Decision():
            return dict.fromkeys(_options(pause))
        case Selection(options=options, low=low, high=high):
            return (each for size in range(low, high + 1) for each in itertools.combinations(options, size))
        case Manual(type=Plain.NOTHING):
            return [None]
        case Manual() | Entry() | Fact():
            return values_of(pause.type, _MOST_ANSWERS) or ()
    return ()
