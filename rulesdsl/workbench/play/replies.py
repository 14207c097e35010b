"""What a page is sent about its game."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.previews.imagination import declining
from rulesdsl.play.questions.answers import is_on_offer
from rulesdsl.play.standing_answers import StandingAnswer
from rulesdsl.play.telling import standing
from rulesdsl.wording.preview_phrases import PreviewPhrase
from rulesdsl.wording.values import option_word
from rulesdsl.workbench import controls, logs, map_scene
from rulesdsl.workbench.play.orders import OrdersSeen
from rulesdsl.workbench.play.window import Window
from rulesdsl.workbench.tables import TableShown


@attrs.frozen
class PhaseSeen:
    title: str
    cites: Sequence[str]
    depth: int
    current: bool


@attrs.frozen
class StandingSeen:
    step: str
    prompt: str
    answer: str
    text: str  # all that it covers


@attrs.frozen
class LimitOffer:
    until: str
    label: str
    text: str  # all that the answer covers with this limit


@attrs.frozen
class StandingOffer:
    """An answer to the waiting choice that could be made to stand."""

    word: str
    for_any: bool
    text: str
    limits: Sequence[LimitOffer]


@attrs.frozen
class BreakdownSeen:
    """A run-time error, for a player."""

    text: str
    cause: str


@attrs.frozen
class RequestSeen:
    text: str
    detail: str
    is_own: bool
    is_asked: bool  # the viewer has yet to answer it


@attrs.frozen
class MessageSeen:
    side: str
    time: int
    text: str


@attrs.frozen(kw_only=True)
class ApartSeen:
    """Of a game that is played through seats."""

    taken: Mapping[str, bool]  # whether each player's link has been opened
    request: RequestSeen | None
    messages: Sequence[MessageSeen]
    unread: int
    is_resigned: bool


@attrs.frozen(kw_only=True)
class GameSeen:
    at: str  # tells this position from any other that the viewer can see
    mark: str  # the same for all that is sent, with the remarks
    author: bool  # whom it is written for
    title: str
    heading: str  # of the part of the game that is in progress
    layers: Sequence[str]
    bots: Mapping[str, str]
    viewer: str | None
    awaited: Sequence[str]  # the people whose answer is waited for
    busy: bool  # the bots have more to do
    question: controls.QuestionCard | None
    sequences: Sequence[Sequence[PhaseSeen]]
    log: Sequence[logs.LogEntry]
    log_is_cut: bool
    tables: Mapping[str, TableShown | None]
    scene: map_scene.Scene
    standing: Sequence[StandingSeen]
    verdict: str | None
    faults: Sequence[logs.Problem]
    notes: Sequence[str]
    orders: OrdersSeen | None = None
    may_stand: Sequence[StandingOffer] | None = None
    since: int | None = None  # where the viewer's news begin, if the log has a line for that
    hand_to: str = ""  # in a hot seat, the side that should be looking
    leaving: str | None = None  # and the side that can take back what passed the turn
    apart: ApartSeen | None = None
    breakdown: BreakdownSeen | None = None
    stale: bool | None = None  # the page was behind, so its move was not made
    barrier: str | None = None  # what the players must agree to, before an undo or a correction


@attrs.frozen
class Followed:
    changed: bool  # the page no longer shows what it would be sent


def standing_seen(window: Window, given: StandingAnswer) -> StandingSeen:
    told = standing.told(window.teller, given)
    if window.narrator is None:
        return StandingSeen(told.step, given.prompt, option_word(given.answer), told.text)
    return StandingSeen(told.step, told.question, told.answer, told.text)


def standing_offers(window: Window) -> list[StandingOffer]:
    """To decline, or to say yes: for the units that are asked about, and then for any."""
    pause = window.view.request()
    if not isinstance(pause, Decision | Selection) or (decline := declining(pause)) is ABSENT:
        return []
    offers: dict[str, StandingOffer] = {}
    teller = window.teller
    say = teller.voice.say
    labels = {it: say(PreviewPhrase.UNTIL_END, scope=standing.scope_name(teller, it)) for it in standing.limits(teller)}
    for answer in [decline, True] if decline is False and is_on_offer(pause, True) else [decline]:
        for for_any in (False, True):
            text = standing.proposed(window.teller, answer, narrow=not for_any).text
            if text not in offers:
                limits = [
                    LimitOffer(until, label, standing.proposed(teller, answer, until, not for_any).text)
                    for until, label in labels.items()
                ]
                offers[text] = StandingOffer(option_word(answer), for_any, text, limits)
    return list(offers.values())


def sequences_seen(window: Window) -> list[list[PhaseSeen]]:
    """The phases of each sequence in progress, from the outermost in."""
    view, voice = window.view, window.voice
    phases, latest = view.game.start.phases, view.last_phases()
    routines = [site.routine for site in reversed(view.game.machine.chain())] if view.game.waiting else []

    def phases_of(routine: str) -> Iterator[PhaseSeen]:
        for name, (*around, phase) in phases.items():
            if name == f"{routine}.{phase.name}":
                current = any(each is phase for each in phases[latest[routine].name])
                title = voice.title(name, phase.about) if voice else phase.about.title or phase.name.replace("_", " ")
                if not (voice and voice.schema.vocabulary.hides(name)):
                    yield PhaseSeen(title, phase.about.cites, len(around), current)

    return [list(phases_of(routine)) for routine in dict.fromkeys(routines) if routine in latest]
