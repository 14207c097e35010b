"""A paused run's locals as one side sees them, for playing on in thought."""

from collections.abc import Callable, Container, Iterator, Mapping
from typing import Any

from rulesdsl.base.source import Span
from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.book.types import Plain
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Frame, Selection, frames_from
from rulesdsl.engine.runtime.seals import Seal, are_seals
from rulesdsl.engine.worlds import NOWHERE
from rulesdsl.kernel.values import Deed, Value
from rulesdsl.play.questions.answers import random_choice
from rulesdsl.play.views.hidden_world import HIDDEN


def frame_seen(
    machine: Machine,
    secrets: SecretFlow,
    deciders: Mapping[Span | None, str | None],
    side: str,
    dice: Dice | None,
    are_own: Callable[[str, Container[Span | None]], bool] = lambda routine, decisions: False,
) -> Frame:
    """The paused run, without the secrets and the other side's answers that its locals hold.

    `deciders` are as `Game.deciders` gives them. Given `dice`, it guesses at the other side's sealed answers.
    `are_own` says whether the side alone has answered some decisions, in the call of a flowchart that is in progress.
    """

    def is_known(routine: str, what: tuple[str, str] | Span, decisions: Container[Span | None] | None) -> bool:
        return decisions is not None and what not in secrets.withheld and are_own(routine, decisions)

    program = machine.program
    seen: Any = None
    own: list[Value] = []
    for frame in reversed(list(frames_from(machine.frame))):
        info, values = program.infos[frame[0]], list(frame[2:])
        routine, span = info.site.routine, info.site.span
        for index, local in enumerate(info.locals):
            if local is None:
                hidden = span is not None and any(
                    each.source == span.source
                    and each.start <= span.start < each.end
                    and not is_known(routine, each, secrets.in_hand.get(each))
                    for each in secrets.unfinished
                )
                if are_seals(values[index]) and not hidden:
                    values[index] = tuple(it if it.side == side else _guessed(it, dice) for it in values[index])
            elif choosers := {deciders.get(each) for each in secrets.answers.get((routine, local[0]), ())} - {None}:
                hidden = choosers != {side}
                own += () if hidden else _parts(values[index])
            else:
                name = routine, local[0]
                hidden = name in secrets.locals and not (name in secrets.parameters and values[index] in own)
                hidden = hidden and not is_known(routine, name, secrets.gathered.get(name))
            values[index] = HIDDEN if hidden else values[index]
        seen = (frame[0], seen, *values)
    whole: Frame = seen
    return whole


def _guessed(seal: Seal, dice: Dice | None) -> Seal:
    """Another side's answer in a `together` block is picked afresh, if all can tell what it had to pick from."""
    if seal.offer is None or dice is None:
        return seal._replace(answer=HIDDEN)
    options, sizes = seal.offer
    if sizes is None:
        return seal._replace(answer=options[dice.below(len(options))])
    return seal._replace(answer=random_choice(Selection(NOWHERE, seal.side, "", options, Plain.UNKNOWN, *sizes), dice))


def _parts(value: Value) -> Iterator[Value]:
    yield value
    yield from value.arguments if isinstance(value, Deed) else ()
