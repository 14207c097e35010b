"""The bot that looks ahead, knowing nothing of a game but its `score`.

An action is built from several choices, and the score moves only after the last. So the bot grows a tree of its own
next choices, level by level, and a branch stops where the score has moved. Rolls and the other side's interruptions
on the way are sampled. The search is bounded by counted work, never by the clock, so it is repeatable.

It plays on the side's view. Hidden things are dealt afresh by the rulebook's `redeal`; a branch that needs anything
still hidden stops there, and is worth what the score then says.
"""

import collections
import contextlib
from collections.abc import Callable, Mapping
from typing import Any, TypeGuard

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.book.schema import SCORE, Schema
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine import machine as machines
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Choice, Decision, Draw, Ended, Ending, Pause, Roll, Selection
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime.seals import are_seals
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.bots.declarations import has_redeal, has_score, redeal
from rulesdsl.play.policies.random_answers import random_answer
from rulesdsl.play.questions.answers import chance_answer, random_choice
from rulesdsl.play.views.hidden_frame import frame_seen
from rulesdsl.play.views.hidden_world import UNSEEN, HiddenCells, world_seen

_WORK = 80_000  # for one decision, in the engine's units
_WORK_PER_PAUSE = 60
_LEVELS = 6
_LEAST_LEVELS = 3  # a unit, an action and a target
_SAMPLES = 6  # of an option that leads through chance
_DEALS = 6
_FINALISTS = 3
_MOST_PAUSES = 40  # between two of its own decisions
_MOST_OPTIONS = 60
_MOST_SUBSETS = 10
_SOONER = 0.95  # a gain counts for less with each further choice that it needs
_LATER = 0.2  # and for far less once the flowchart that is asking has ended
_VICTORY = 1e9
_LARGEST_SCORE = 10**300


@attrs.frozen
class Outlook:
    """All that the search needs of a game. The program is a traced one, but the world need keep no trace."""

    machine: Machine
    secrets: SecretFlow
    deciders: Mapping[Span | None, str | None]  # for each decision in the rules, the side that last made it


def _scoring(program: Program, side: str) -> tuple[Callable[..., Any], tuple[Any, ...]] | None:
    if not has_score(program.schema):
        return None
    name = program.schema.signatures[SCORE].parameters[0].name
    return program.function(SCORE), program.arguments(SCORE, {name: side})


def best(outlook: Outlook, pause: Decision | Selection, dice: Dice) -> Value:
    options = _options(pause, dice)
    if len(options) == 1:
        return options[0]
    search, totals = _Search(outlook, str(pause.side), dice), dict.fromkeys(range(len(options)), 0.0)
    is_sealed = any(map(are_seals, outlook.machine.frame[2:]))
    for _ in range(_DEALS):
        branches = search.branches(_imagined(outlook, search.side, dice), pause, [options[each] for each in totals])
        totals = {place: total + gain for (place, total), (gain, _) in zip(totals.items(), branches, strict=True)}
        chancy = {place for place, (_, is_chancy) in zip(totals, branches, strict=True) if is_chancy}
        if not (is_sealed or search.has_guessed):  # only luck is in doubt, and that of the best few alone matters
            ranked = sorted(totals, key=lambda place: (-totals[place], dice.below(1 << 32)))
            totals = {place: totals[place] for place in ranked[:_FINALISTS]}
            if chancy.isdisjoint(totals):
                break
        if search.work >= _WORK:
            break
    tied = [options[place] for place, total in totals.items() if total == max(totals.values())]
    tied = [option for option in tied if not _is_drastic(outlook.machine.program.schema, pause, option)] or tied
    return tied[dice.below(len(tied))]


def _is_drastic(schema: Schema, pause: Decision | Selection, option: Value) -> bool:
    """Such an action is taken only for a gain."""
    draft = pause.draft if isinstance(pause, Decision) else None
    return bool(draft and not draft.kind and schema.vocabulary.sayings(f"{draft.menu}.{option}", Verb.DRASTIC))


def _options(pause: Decision | Selection, dice: Dice) -> list[Value]:
    """All of them, or a fair handful."""
    if isinstance(pause, Decision):
        left = list(pause.options)
        while len(left) > _MOST_OPTIONS:
            del left[dice.below(len(left) - 1)]  # the last stays, since it may be `none`
        return left
    singles = [(option,) for option in pause.options[:_MOST_SUBSETS]] if pause.low <= 1 <= pause.high else []
    ends = [pause.options[: pause.low], pause.options[: pause.high]]
    return list(dict.fromkeys([*ends, *singles, *(random_choice(pause, dice) for _ in range(_MOST_SUBSETS))]))


class _Dealt(RunWorld):
    """A world that notes what is written to it."""

    __slots__ = ("written",)

    written: set[Cell]

    def __setitem__(self, cell: Cell, value: Any) -> None:
        self.written.add(cell)
        super().__setitem__(cell, value)


def _imagined(outlook: Outlook, side: str, dice: Dice) -> RunWorld:
    """Only what `redeal` writes is taken for a guess; whatever it leaves alone stays hidden."""
    program, world = outlook.machine.program, outlook.machine.world
    if has_redeal(program.schema):
        dealt = _Dealt(world.base, world)
        dealt.written = set()
        if redeal(program, dealt, side, dice):
            return world_seen(dealt, side, dealt.written)
    return world_seen(world, side)


@attrs.define(eq=False)
class _Node:
    """Where a branch has come to."""

    score: float
    worth: float  # of a gain beyond here
    machine: Machine | None = None  # with `pause`, if the branch can grow
    pause: Decision | Selection | None = None
    children: list[list["_Node"]] = attrs.Factory(list)  # for each option, its samples

    def is_like(self, other: "_Node") -> bool:
        """Many throws lead to one place, which need be grown only once."""
        if self.score != other.score or self.worth != other.worth or not (self.machine and other.machine):
            return False
        try:
            return self.machine.frame == other.machine.frame and self.machine.world == other.machine.world
        except UNSEEN:
            return False

    def gains(self) -> list[float]:
        return [
            sum(each.score - self.score + each.ahead() for each in samples) / len(samples) for samples in self.children
        ]

    def ahead(self) -> float:
        return self.worth * max(self.gains(), default=0.0)


def _is_chancy(samples: list[_Node]) -> bool:
    return any(each is not samples[0] for each in samples) or any(map(_is_chancy, samples[0].children))


class _Search:
    """Mutable: it counts its work."""

    def __init__(self, outlook: Outlook, side: str, dice: Dice) -> None:
        self.side, self.work = side, 0
        self.has_guessed = False  # whether a hidden thing that was dealt has counted for anything
        self._outlook, self._program, self._dice = outlook, outlook.machine.program, dice
        self._scoring = _scoring(self._program, side)

    def branches(self, world: RunWorld, pause: Decision | Selection, options: list[Value]) -> list[tuple[float, bool]]:
        """What each option gains, and whether chance had a part in that."""
        outlook = self._outlook
        frame = frame_seen(outlook.machine, outlook.secrets, outlook.deciders, self.side, self._dice)
        machine = Machine(self._program, world, frame)
        machine.depth = self._outlook.machine.depth
        root = _Node(self._score(world, 0.0), 1.0, machine, pause)
        waiting = collections.deque((1, node) for node in self._grow(root, options, _SAMPLES))
        level, last = 0, _LEVELS
        while waiting and self.work < _WORK:
            deeper, node = waiting.popleft()
            if deeper > level and max(root.gains()) > 0:  # a gain is in sight: one more level may show a better one
                last = min(last, max(_LEAST_LEVELS, deeper + 1))
            level = deeper
            if level >= last:
                break
            assert node.pause is not None
            waiting += ((level + 1, each) for each in self._grow(node, _options(node.pause, self._dice), _SAMPLES // 2))
        self._heed_guesses(world, None)  # the score may have read some
        return list(zip(root.gains(), map(_is_chancy, root.children), strict=True))

    def _grow(self, node: _Node, options: list[Value], most_samples: int) -> list[_Node]:
        luck = [each.state for each in Dice.spread(most_samples, self._dice)]  # the same for every option, to be fair
        for option in options:
            samples: list[_Node] = []
            for state in luck:
                dice = Dice(state)
                found = self._follow(node, option, dice)
                samples.append(next((each for each in samples if each.is_like(found)), found))
                if dice.state == state or self.work >= 3 * _WORK:  # the first few alone are all low
                    break
            node.children.append(samples)
        distinct = dict.fromkeys(each for samples in node.children for each in samples)
        return [each for each in distinct if each.pause and each.score == node.score]

    def _heed_guesses(self, world: RunWorld, stop: Pause | Ending | None) -> None:
        """A branch that stops at a draw has read the cup, but has made nothing of it."""
        if isinstance(hidden := world.beneath, HiddenCells) and not self.has_guessed:
            read = {cell for cell in hidden.guessed if cell in world}
            self.has_guessed = bool(read - {stop.cell} if isinstance(stop, Draw) else read)

    def _follow(self, node: _Node, option: Value, dice: Dice) -> _Node:
        """Take an option, and go on to the next decision of this side."""
        origin, first = node.machine, node.pause
        assert origin and first
        machine = origin.on(origin.world.fork())
        world, pauses, beyond = machine.world, 0, False

        def charge() -> None:
            self.work += _WORK_PER_PAUSE + world.base.limits.work - world.fuel

        def answer(pause: Pause) -> Value | Absent:
            nonlocal pauses, beyond
            pauses, beyond = pauses + 1, beyond or not machine.is_within(origin)
            if self._is_own(pause) or pauses == _MOST_PAUSES:
                return ABSENT
            if isinstance(pause, Roll) or (isinstance(pause, Draw) and not beyond):
                return chance_answer(pause, dice)
            return random_answer(pause, world, dice) if isinstance(pause, Choice) and not beyond else ABSENT

        with contextlib.suppress(RunError, Fault, *UNSEEN):
            machine.answer(first, option)
            stop = drive(machine, answer, clock=charge)
            self._heed_guesses(world, stop)
            if self._is_own(stop):
                return _Node(self._score(world, node.score), _LATER if beyond else _SOONER, machine, stop)
            if isinstance(stop, Ending):
                charge()
            if isinstance(stop, Ended):
                sides = self._program.schema.sides.members
                won = (stop.result == self.side) - (stop.result != self.side and stop.result in sides)
                return _Node(self._score(world, node.score) + won * _VICTORY, 0.0)
        return _Node(self._score(world, node.score), 0.0)

    def _is_own(self, stop: Pause | Ending) -> TypeGuard[Decision | Selection]:
        return isinstance(stop, Decision | Selection) and stop.side == self.side

    def _score(self, world: RunWorld, otherwise: float) -> float:
        if self._scoring is None:
            return otherwise
        function, arguments = self._scoring

        def score(world: RunWorld) -> Any:
            value = function(world, *arguments)
            self.work += world.base.limits.work - world.fuel
            return value

        try:
            return float(max(-_LARGEST_SCORE, min(_LARGEST_SCORE, machines.call(self._program, world, score))))
        except (RunError, *UNSEEN):
            return otherwise
