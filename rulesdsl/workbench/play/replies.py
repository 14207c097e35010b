"""What a page is sent about its game."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.book.types import ListOf
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.play.questions.question import OneOf
from rulesdsl.play.standing_answers import StandingAnswer
from rulesdsl.wording.english import in_english
from rulesdsl.wording.values import option_word
from rulesdsl.workbench import controls, logs, map_scene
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
    since: int | None  # where the viewer's news begin, if there are any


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
    hand_to: str = ""  # in a hot seat, the side that should be looking
    leaving: str | None = None  # and the side that can take back what passed the turn
    apart: ApartSeen | None = None
    breakdown: BreakdownSeen | None = None
    stale: bool | None = None  # the page was behind, so its move was not made
    barrier: str | None = None  # what the players must agree to, before an undo or a correction


@attrs.frozen
class Followed:
    changed: bool  # the page no longer shows what it would be sent


def standing_seen(window: Window, standing: StandingAnswer) -> StandingSeen:
    """A player is shown the question that it was given to, and the label that it had there."""
    stops = (each.stop for each in reversed(window.game.moments) if standing not in each.game.standing)
    pause, narrator = next(stops, None), window.narrator
    if narrator is None or not isinstance(pause, Decision | Selection):
        return StandingSeen(standing.site.name, standing.prompt, option_word(standing.answer))
    question, voice = narrator.question_for(pause), narrator.voice
    labels = {each.value: each.label for each in question.wants.options} if isinstance(question.wants, OneOf) else {}
    answer = labels.get(standing.answer) or voice.value(standing.answer, ListOf(standing.type))
    return StandingSeen(standing.site.name, in_english(question.prompt), answer)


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
