"""Standing answers: one decision answered the same way until a flowchart or phase ends."""

from collections.abc import Sequence

import attrs

from rulesdsl.book.types import Type
from rulesdsl.engine.events import Entered, Event, Returned
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Value
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.questions.answers import is_on_offer


@attrs.frozen
class StandingAnswer:
    site: Site
    side: str | None
    type: Type  # it tells apart the choices that build one action
    prompt: str  # as it was first put
    answer: Value
    until: str | None  # a flowchart or `sequence.phase`; None lasts until it is cancelled

    def answers(self, pause: Decision | Selection) -> bool:
        """A player is asked after all whenever the answer is not on offer."""
        same = (pause.site.span, pause.side, pause.type) == (self.site.span, self.side, self.type)
        return same and is_on_offer(pause, self.answer)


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
