"""The fuzzer: plays random games and shrinks those that fail. Game i always has the dice of stream i of the seed.

A game is remembered as a tape of its answers, each under the name of its step. A tape is shortened by cutting pieces
out and playing what is left: each step takes its own answers in order, and the most passive one once they run out.
"""

import collections
import enum
import functools
from collections.abc import Callable, Hashable, Iterable
from typing import TypeAlias

import attrs

from rulesdsl.analysis.endless_games import GivenUp, Overtime
from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import (
    Choice,
    Decision,
    Draw,
    Ended,
    Ending,
    Entry,
    Fact,
    Manual,
    Pause,
    Refusal,
    Roll,
    Selection,
)
from rulesdsl.engine.sites import Role, Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats import saves
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.bots.biased_random import BiasedPlayer
from rulesdsl.play.game import Game, broken_invariant, refused
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.policies.random_answers import needs_players, random_answer
from rulesdsl.play.questions.answers import chance_answer, is_on_offer, kind_named

Asked: TypeAlias = Roll | Draw | Choice
Tape: TypeAlias = list[tuple[Hashable, Value]]
Player: TypeAlias = Callable[[Asked, RunWorld], Value]

_STEPS = (Role.STEP, Role.PHASE, Role.HANDLER)
_SHORTENING_MOVES = 30_000  # that may be played in all to shorten one tape
_ENDLESS_MOVES = 200  # that are saved of a game that never ends


class Trouble(enum.StrEnum):
    ERROR = "run-time error"
    DEAD_END = "dead end"
    REFUSAL = "refusal"
    ENDLESS = "never ends"
    INVARIANT = "broken invariant"


@attrs.frozen
class Failure:
    trouble: Trouble
    diagnostic: Diagnostic
    tape: Tape
    given_up: bool = False  # no move went wrong; there were just too many

    @property
    def identity(self) -> Hashable:
        """The same for every game that fails for one reason. Where an endless game was stopped is chance."""
        return self.trouble, None if self.trouble is Trouble.ENDLESS else self.diagnostic.span


@attrs.define
class FuzzReport:
    """Mutable, so that what has been found survives an interruption."""

    games: int = 0
    results: collections.Counter[Value] = attrs.Factory(collections.Counter)
    shortest: dict[Hashable, Failure] = attrs.Factory(dict)
    counts: collections.Counter[Hashable] = attrs.Factory(collections.Counter)
    reached: set[Site] = attrs.Factory(set)

    def unreached(self, start: GameStart, routines: Iterable[str]) -> list[Site]:
        """The steps, phases and handlers of these routines that no game entered."""
        wanted, entered = set(routines), {site.name for site in self.reached if site.role in _STEPS}
        steps = (site for site in start.program.compiled.coverable if site.role in _STEPS and site.routine in wanted)
        steps = (site for site in steps if not site.about.library)
        return list({site.name: site for site in steps if site.name not in entered}.values())


def fuzz(
    start: GameStart, seed: int, games: range, report: FuzzReport, advance: Callable[[], None] = lambda: None
) -> None:
    """`start` has a program lowered for coverage. Raises RulesError if the rules leave something to the players."""
    for number in games:
        dice = Dice.seeded(seed, number)
        players = BiasedPlayer(dice, start.base.limits.pauses)
        # Once overtime has been in vain, the other games would most likely only waste it too.
        patient = not any(each.given_up for each in report.shortest.values())
        outcome = _play(start, _at_random(dice, players.answer), report.reached, patient=patient)
        if isinstance(outcome, Ended):
            report.results[outcome.result] += 1
        elif outcome is not None:
            report.counts[outcome.identity] += 1
            known = report.shortest.setdefault(outcome.identity, outcome)
            if len(outcome.tape) < len(known.tape):
                report.shortest[outcome.identity] = outcome
        report.games += 1
        advance()


def _at_random(dice: Dice, decide: Callable[[Choice, RunWorld], Value]) -> Player:
    def answer(pause: Asked, world: RunWorld) -> Value:
        return chance_answer(pause, dice) if isinstance(pause, Roll | Draw) else decide(pause, world)

    return answer


def _play(
    start: GameStart, player: Player, reached: set[Site], most: int | None = None, patient: bool = False
) -> Ended | Failure | None:
    """None if the game is still going after `most` moves."""
    program, world = start.program, RunWorld(start.base)
    machine, tape = Machine(program, world, start.frame, discreet=True), Tape()
    world.reached = reached

    def check_invariants(stop: Pause | Ending) -> None:
        if isinstance(stop, Decision | Selection | Entry | Ended) and (broken := broken_invariant(program, world)):
            raise broken

    def answer(pause: Pause) -> Value | Absent:
        check_invariants(pause)
        if isinstance(pause, Fact | Manual):
            raise needs_players(start.project.book, pause)
        if len(tape) == most:
            return ABSENT
        assert isinstance(pause, Asked)
        tape.append((_label(pause), value := player(pause, world)))
        return value

    try:
        stop = drive(machine, answer, clock=Overtime(machine, patient).count_pause)
        if isinstance(stop, Refusal):
            return Failure(Trouble.REFUSAL, refused(stop).diagnostics[0], tape)
        if isinstance(stop, Ended):
            check_invariants(stop)
            return stop
    except RunError as error:
        return Failure(_trouble(error), error.diagnostics[0], tape, given_up=isinstance(error, GivenUp))
    return None


def _trouble(error: RunError) -> Trouble:
    if error.diagnostics[0].code is Code.INVARIANT:
        return Trouble.INVARIANT
    if error.diagnostics[0].code is Code.DEAD_END:
        return Trouble.DEAD_END
    return Trouble.ENDLESS if isinstance(error, GivenUp) or error.limit == "work" else Trouble.ERROR


def _label(pause: Asked) -> Hashable:
    return pause.site, str(pause) if isinstance(pause, Roll) else getattr(pause.type, "name", None)


def shorten(start: GameStart, failure: Failure) -> Failure:
    if failure.given_up:
        return failure
    best, size, spent = failure, len(failure.tape), 0
    while size and spent < _SHORTENING_MOVES:
        at = 0
        while at < len(best.tape) and spent < _SHORTENING_MOVES:
            spent += len(best.tape)
            outcome = _play(start, _by_tape(best.tape[:at] + best.tape[at + size :]), set(), len(best.tape) - 1)
            if isinstance(outcome, Failure) and outcome.identity == failure.identity:
                best = outcome
            else:
                at += size
        size = min(size // 2, len(best.tape))
    return best


def _by_tape(tape: Tape) -> Player:
    queues: dict[Hashable, collections.deque[Value]] = collections.defaultdict(collections.deque)
    for label, value in tape:
        queues[label].append(value)
    dice = Dice.seeded(0)
    otherwise = _at_random(dice, functools.partial(random_answer, dice=dice))

    def answer(pause: Asked, world: RunWorld) -> Value:
        queue = queues[_label(pause)]
        if queue and not (isinstance(pause, Entry) and kind_named(pause.type)):  # that unit may not be made now
            value = queue.popleft()
            if _fits(pause, value):
                return value
        if isinstance(pause, Decision) and (pause.options[-1] is None or pause.options[-1] is False):
            return pause.options[-1]
        return pause.options[: pause.low] if isinstance(pause, Selection) else otherwise(pause, world)

    return answer


def _fits(pause: Asked, value: Value) -> bool:
    if isinstance(pause, Decision | Selection):
        return is_on_offer(pause, value)
    return not isinstance(pause, Draw) or value in pause.items


def journal_of(start: GameStart, failure: Failure) -> list[saves.Entry | saves.Undone]:
    """`start` has a traced program."""
    entries: list[saves.Entry | saves.Undone] = []
    game = Game(start, entries.extend)
    for _, answer in failure.tape[: _ENDLESS_MOVES if failure.given_up else None]:
        if game.waiting is None:  # a trace costs work too, so a budget can run out sooner
            break
        game.answer(answer)
    return [*entries, saves.Abandoned(len(failure.tape))] if failure.given_up else entries
