"""A window: a game as one side may see it, in one reader's words. All that a page is sent comes through one."""

from collections.abc import Container

import attrs

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.engine.events import Entered
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.play.history import Moment
from rulesdsl.play.log import digest
from rulesdsl.play.previews.previews import Previews, previews_for
from rulesdsl.play.telling.chronicle import Seen
from rulesdsl.play.telling.entries import Tone
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views.earlier import world_shown
from rulesdsl.play.views.hidden_world import markers_seen, world_seen
from rulesdsl.play.views.side_view import View, asked_of
from rulesdsl.wording.english import in_english
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.wording.voice import Voice, phrased
from rulesdsl.workbench import controls, map_scene
from rulesdsl.workbench.digests import digest_of
from rulesdsl.workbench.reader import Interpreter

_EVENTS_COMPARED = 500


class Window:
    """Mutable. It follows the game through moves and undos."""

    def __init__(self, view: View, interpreter: Interpreter, tallied: Container[str]) -> None:
        self.view, self.game, self.side = view, view.game, view.side
        self.interpreter, self._tallied = interpreter, tallied
        teller = attrs.evolve(interpreter, author=False).narrator(view.game, view)
        assert teller is not None
        self.teller: Narrator = teller  # an author's log goes by its chronicle too
        self.narrator = None if interpreter.author else teller
        self._position: tuple[Moment, str] | None = None
        self._previews: Previews | None = None
        self._has_lines: dict[tuple[Seen, Seen], bool] = {}

    @property
    def voice(self) -> Voice | None:
        return self.narrator.voice if self.narrator else None

    def say(self, phrase: SeatPhrase, **holes: object) -> str:
        return phrased(self.interpreter.catalogue, phrase, holes)

    def refusal(self, phrase: SeatPhrase, code: Code = Code.USAGE, **holes: object) -> RulesError:
        return code.error(self.say(phrase, **holes))

    def side_name(self, side: str) -> str:
        return voice.side(side) if (voice := self.voice) else side

    def world(self) -> RunWorld:
        """To read, or to play on in thought. Any use of a hidden value raises Unseen."""
        return world_seen(world_shown(self.game, self.side), self.side)

    def previews(self) -> Previews | None:
        """None unless the viewer has a choice to make. They are in the game's words, even for an author."""
        is_asked = self.side in (None, asked_of(self.game))
        self._previews = previews_for(self.teller, self._previews) if is_asked else None
        return self._previews

    def scene(self, drawn: str, whole: RunWorld | None = None) -> map_scene.Scene:
        """Of the present, or of an earlier world, which is masked here."""
        whole = world_shown(self.game, self.side) if whole is None else whole
        world, markers = world_seen(whole, self.side), markers_seen(whole, self.side)
        return map_scene.scene(self.game.start.program, world, markers, drawn, self.voice, self._tallied)

    def has_lines(self, start: int, end: int) -> bool:
        """Whether the log tells anything of this stretch of what the viewer has seen."""
        history = self.teller.chronicle.seen[start:end]
        if not (history and self.narrator):
            return bool(history)
        if (key := (history[0], history[-1])) not in self._has_lines:
            self._has_lines[key] = any(each.tone is not Tone.HEADING for each in self.narrator.tell(history))
        return self._has_lines[key]

    def heading(self) -> str:
        """Of the part of the game that is in progress, or in which it ended."""
        if self.narrator is None:
            return ""
        heading = self.narrator.heading()
        if heading is None and self.game.waiting is None:
            last = next(
                (each for each in reversed(self.narrator.chronicle.seen) if isinstance(each.event, Entered)), None
            )
            heading = self.narrator.heading_at(last) if last else None
        return heading.text if heading else ""

    def position(self) -> str:
        """So that a page which is behind cannot answer a question that it has not seen. It tells nothing hidden."""
        if not (self._position and self._position[0] is self.game.now):
            view, question = self.view, self.view.question()
            # An undo and another move can leave the history as long as it was.
            lately = digest.digest(self.game.start, view.tail(_EVENTS_COMPARED), answers=True)
            told = [in_english(each.message) for each in lately]
            self._position = self.game.now, digest_of((view.length(), told, question and controls.card(question, None)))
        return self._position[1]
