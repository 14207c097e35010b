"""Standing answers: one decision answered the same way until a flowchart or phase ends."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.book.types import Type
from rulesdsl.engine.events import Entered, Event, Returned
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import KIND, SIDE, peek
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.questions.answers import is_on_offer
from rulesdsl.wording.messages import Quotation, message_of

Particulars: TypeAlias = tuple[tuple[int, Value], ...]  # some of `particulars`, each with its place among them


@attrs.frozen
class StandingAnswer:
    asked: Decision | Selection = attrs.field(hash=False)  # as it was first put
    answer: Value
    until: str | None  # a flowchart or `sequence.phase`; None lasts until it is cancelled
    fixed: Particulars = ()  # what a decision must share with the first, to be covered

    @property
    def site(self) -> Site:
        return self.asked.site

    @property
    def side(self) -> str | None:
        return self.asked.side

    @property
    def type(self) -> Type:
        return self.asked.type

    @property
    def prompt(self) -> str:
        return self.asked.prompt

    def is_lifted_by(self, side: str | None, step: str | None) -> bool:
        return self.side == side and step in (None, self.site.name)

    def answers(self, pause: Decision | Selection) -> bool:
        """A player is asked after all whenever the answer is not on offer."""
        if _identity(pause) != _identity(self.asked):
            return False
        return set(enumerate(particulars(pause))).issuperset(self.fixed) and is_on_offer(pause, self.answer)


def _identity(pause: Decision | Selection) -> object:
    """The choices that build one action are all made at one place in the rules."""
    draft = pause.draft if isinstance(pause, Decision) else None
    return pause.site.span, pause.side, pause.type, draft and (draft.kind, len(draft.arguments))


def particulars(pause: Decision | Selection) -> tuple[Value, ...]:
    """What fills the holes of its prompt, and then what has been chosen of its action."""
    prompt, draft = message_of(pause.prompt), pause.draft if isinstance(pause, Decision) else None
    return *(prompt.values if isinstance(prompt, Quotation) else ()), *(draft.arguments if draft else ())


def own_units(pause: Decision | Selection, world: RunWorld) -> Particulars:
    """Those of its particulars that name counters of the side that is asked."""
    found = enumerate(particulars(pause))
    return tuple((place, value) for place, value in found if any(counters_in(value, world, pause.side)))


def counters_in(value: Value, world: RunWorld, side: str | None) -> Iterator[str]:
    """Those of one side, in a unit or a list of them. Records are left out."""
    for each in value if type(value) is tuple else (value,):
        kind = world[KIND, each] if isinstance(each, str) else None
        if kind and world.base.schema.kinds[kind].placed and peek(world, (SIDE, each)) == side:
            yield str(each)


def scopes(start: GameStart, chain: Sequence[Site]) -> list[str]:
    """The flowcharts and phases in progress, from the innermost out."""
    names = []
    for site in chain:
        names += [f"{site.routine}.{phase.name}" for phase in reversed(start.phases.get(site.name, ()))]
        names.append(site.routine)
    return list(dict.fromkeys(names))


def surviving(
    standing: Sequence[StandingAnswer], events: Sequence[Event], start: GameStart
) -> tuple[StandingAnswer, ...]:
    return tuple(each for each in standing if not (each.until and any(_ends(each.until, it, start) for it in events)))


def _ends(scope: str, event: Event, start: GameStart) -> bool:
    site = event.site
    if scope not in start.phases:
        return isinstance(event, Returned) and site.routine == scope
    sequence, _, phase = scope.rpartition(".")
    if isinstance(event, Entered) and site.routine == sequence and site.name in start.phases:
        return phase not in (around.name for around in start.phases[site.name][:-1])
    return isinstance(event, Returned) and site.routine == sequence
