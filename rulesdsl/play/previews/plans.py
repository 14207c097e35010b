"""A plan: the answers that make one move or attack, as plain data, and their giving in the real game.

Each answer is given and journaled as if it had been typed. Before each, the plan checks by its side's view that the
game has gone as foreseen. So it goes on by itself when the other side only declines to react, and halts if they fire,
even if they miss. Nothing in a plan is trusted: an answer is given only if the side is asked, and it is on offer.
"""

import enum
import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from rulesdsl.engine.events import Answered
from rulesdsl.engine.pauses import Decision, Draw, Roll, Selection
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value, to_json
from rulesdsl.kernel.world import ABSENT, HEX, KIND, Absent, peek
from rulesdsl.play.previews.imagination import Line
from rulesdsl.play.questions.answers import in_option_order, is_on_offer, lone_answer, units_of
from rulesdsl.play.views import position
from rulesdsl.play.views.hidden_world import written
from rulesdsl.play.views.side_view import View


@attrs.frozen
class Step:
    site: str  # `flowchart.step`
    answer: Any  # as a save has it
    position: str  # a digest of what the side should see when it is asked
    rolls: int = 0  # that are foreseen since the answer before
    is_lone: bool = False  # there is nothing else to pick, so it may never be put


@attrs.frozen
class Plan:
    side: str | None
    unit: str  # empty for an attack by no one unit
    steps: tuple[Step, ...]
    seen: int  # the length of the side's history when the plan was made, or gave its last answer
    undos: int
    path: tuple[str, ...] = ()  # of a move: the hexes that are still to be entered
    stops: bool = True  # its last answer ends the move


class Status(enum.StrEnum):
    DONE = "done"
    WAITING = "waiting"  # for the other side, or for dice: carry out the rest once they have answered
    HALTED = "halted"  # something unforeseen has happened: `Previews.resumed` may offer the rest afresh
    LAPSED = "lapsed"  # by an undo, or by the end of the game


@attrs.frozen
class Progress:
    status: Status
    rest: Plan | None = None  # if it is waiting or halted


def plan_of(view: View, last: Line, unit: str, path: Sequence[str] = (), stops: bool = True) -> Plan:
    """The answers that lead from the present to a line."""
    steps, side = [], None
    for line in last.since():
        before, pause = line.before, line.asked
        assert before is not None and isinstance(pause, Decision | Selection)
        is_lone, side = lone_answer(pause) is not ABSENT, pause.side
        steps.append(Step(pause.site.name, to_json(line.answer), _digest(before.world, unit), before.rolls, is_lone))
    return Plan(side, unit, tuple(steps), view.length(), len(view.undos()), tuple(path), stops)


def carry_out(plan: Plan, view: View, play_on: Callable[[], None]) -> Progress:
    """Give as many of its answers as can be given now. `view` is the one that the plan was made from.

    `play_on` makes the moves that need nobody, such as the computer's rolls. It may raise RulesError.
    """
    game = view.game
    while plan.steps:
        if game.waiting is None or plan.undos != len(view.undos()) or not 0 <= plan.seen <= view.length():
            return Progress(Status.LAPSED)
        pause = view.request()
        if not isinstance(pause, Decision | Selection) or pause.side != plan.side:
            return Progress(Status.WAITING, plan)
        step, rest = _due(plan.steps, pause)
        answer = _answer_to(pause, step)
        if answer is ABSENT or not _is_as_foreseen(plan, step, view):
            return Progress(Status.DONE) if step.is_lone and not rest else Progress(Status.HALTED, _ahead(plan, view))
        seen = view.length()
        game.answer(answer)
        play_on()
        plan = _ahead(attrs.evolve(plan, steps=rest, seen=seen), view)
    return Progress(Status.DONE)


def _due(steps: tuple[Step, ...], pause: Decision | Selection) -> tuple[Step, tuple[Step, ...]]:
    """The next step and those after it. One with nothing to pick may have been answered unasked."""
    rolls = 0
    while len(steps) > 1 and steps[0].is_lone and (steps[0].site != pause.site.name or lone_answer(pause) is ABSENT):
        rolls, steps = rolls + steps[0].rolls, steps[1:]
    return attrs.evolve(steps[0], rolls=steps[0].rolls + rolls), steps[1:]


def _answer_to(pause: Decision | Selection, step: Step) -> Value | Absent:
    if pause.site.name != step.site:
        return ABSENT
    if isinstance(pause, Decision):
        return next((each for each in pause.options if repr(to_json(each)) == repr(step.answer)), ABSENT)
    if not isinstance(step.answer, list):
        return ABSENT
    picked = in_option_order(pause, [each for each in pause.options if to_json(each) in step.answer])
    return picked if len(picked) == len(step.answer) and is_on_offer(pause, picked) else ABSENT


def _is_as_foreseen(plan: Plan, step: Step, view: View) -> bool:
    news = view.tail(view.length() - plan.seen)
    rolls = sum(isinstance(each, Answered) and isinstance(each.pause, Roll | Draw) and not each.forced for each in news)
    return rolls <= step.rolls and step.position == _digest(_world_of(view, plan.side), plan.unit)


def _ahead(plan: Plan, view: View) -> Plan:
    """Without the hexes that the unit has now entered."""
    world = _world_of(view, plan.side)
    here = written(peek(world, (HEX, plan.unit))) if plan.unit in units_of(world) else None
    return attrs.evolve(plan, path=plan.path[plan.path.index(here) + 1 :]) if here in plan.path else plan


def _world_of(view: View, side: str | None) -> RunWorld:
    return View(view.game, side).world() if view.side is None and view.game.start.has_secrets else view.world()


def _digest(world: RunWorld, unit: str) -> str:
    """Of where every unit is, and of all that is known of this one."""
    units = units_of(world)
    places = [(each, written(peek(world, (HEX, each)))) for each in units]
    own = written(position.fields(world, unit, world[KIND, unit])) if unit in units else {}
    seen = [each for each in places if isinstance(each[1], str)], {name: to_json(it) for name, it in own.items()}
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:12]
