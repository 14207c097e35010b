"""Tracks who is looking at the terminal in a game, and what each viewer has been told."""

import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence

from rulesdsl.base.typography import narrow
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.progress import progress_when_slow
from rulesdsl.cli.repl.console import Completions, Console
from rulesdsl.cli.repl.loop import Quit
from rulesdsl.cli.repl.opening import open_console
from rulesdsl.engine.events import Said
from rulesdsl.engine.pauses import Decision, Entry, Manual, Roll, Selection
from rulesdsl.formats.save_files import SaveFile
from rulesdsl.kernel.values import Value
from rulesdsl.play.game import Game
from rulesdsl.play.log.digest import digest
from rulesdsl.play.log.narration import Tone
from rulesdsl.play.needless_choices import skip_needless
from rulesdsl.play.previews.plans import Plan
from rulesdsl.play.previews.previews import Previews, previews_for
from rulesdsl.play.seats import Seats
from rulesdsl.play.telling import entries
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views import position
from rulesdsl.play.views.hidden_world import written
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.messages import message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T
from rulesdsl.wording.voice import Voice

_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the scroll-back too


class Screen(Seats):
    """Mutable."""

    def __init__(self, game: Game, bots: Mapping[str, str], own_dice: bool, save_file: SaveFile | None) -> None:
        super().__init__(game, bots, own_dice)
        self.draws_map = sys.stdout.isatty()  # whenever another side has moved
        self._save_file, self.save_path = save_file, str(save_file.path) if save_file else None
        self._consoles: dict[str | None, Console] = {}  # each has its own history of typed lines
        self._told: dict[str | None, int] = {}  # how many moments each viewer has been told of
        self._resumed = len(game.moments) if len(game.moments) > 1 else 0
        self._undos_before = sum(len(moment.taken_back) for moment in game.moments)
        self._undos_told: dict[str | None, int] = {}
        self._mapped: dict[str | None, dict[str, Value]] = {}
        self._narrators: dict[str | None, Narrator] = {}
        self._heading = ""  # the last that is on the screen
        self._previews: Previews | None = None
        self.plans: dict[str | None, Plan] = {}  # by side: those that go on when it is next asked
        self.halted: dict[str | None, Plan] = {}  # and those that wait for its word

    @property
    def previews(self) -> Previews | None:
        self._previews = previews_for(self.narrator, self._previews)
        return self._previews

    @property
    def narrator(self) -> Narrator:
        if self.viewer not in self._narrators:
            self._narrators[self.viewer] = reader.narrator(self.game, self.view)
        return self._narrators[self.viewer]

    @property
    def voice(self) -> Voice | None:
        """None for an author."""
        return None if reader.is_author() else self.narrator.voice

    def side_name(self, side: str) -> str:
        return voice.side(side) if (voice := self.voice) else side

    @property
    def console(self) -> Console:
        if self.viewer not in self._consoles:
            self._consoles[self.viewer] = open_console()
        return self._consoles[self.viewer]

    def read(self, prompt: str, completions: Completions = lambda typed: []) -> str:
        """Raises Quit at the end of input."""
        if self._save_file:
            self._save_file.settle()
        text = self.console.read(prompt, completions, True)
        if text is None:
            raise Quit
        return text

    def play_on(self) -> None:
        """Until a person is needed, or the game stops. Raises RulesError."""
        self.game.machine.pauses = 0
        while True:
            if self.bot_is_asked and not self.hands_over and not self._is_mid_deed():
                self.tell()  # so that a bot's turn is told as it goes
            if not (self.move_unasked() or skip_needless(self.game, self._is_unwatched)):
                return

    def _is_unwatched(self, side: str | None) -> bool:
        """A pipe has a line ready for every question, so none is left out for it."""
        return self.console.person and (not self.hands_over or self.viewer == side)

    def means_yes(self, typed: str) -> bool:
        return narrow(typed).casefold() in ("y", "yes", narrow(reader.say(Phrase.YES)).casefold())

    def confirms(self, question: str) -> bool:
        """Enter alone means no."""
        yes, no = reader.say(Phrase.YES), reader.say(Phrase.NO)
        hint = reader.say(T.HINT, hint=reader.series([yes, no]))
        line = output.styled(question, bold=True) + output.styled(f"{hint} ")
        return self.means_yes(self.read(line, lambda _: [yes, no]))

    def _is_mid_deed(self) -> bool:
        return not reader.is_author() and self.narrator.is_mid_deed(self._told.get(self.viewer, self._resumed))

    def read_skipped(self) -> None:
        """The undos among the early moves are no news either."""
        known = sum(len(moment.taken_back) for moment in self.game.moments)
        with progress_when_slow(reader.say(T.READING_MOVES)) as progress:
            self.game.read_skipped(progress)
        more = sum(len(moment.taken_back) for moment in self.game.moments) - known
        self._undos_before += more
        self._undos_told = {viewer: count + more for viewer, count in self._undos_told.items()}

    def tell(self) -> None:
        """What the viewer has not yet been told."""
        game, since = self.game, self._told.get(self.viewer, self._resumed)
        seen = self.view.history(since)
        undos = self.view.undos()  # one may have come back to a moment that the viewer was told of
        untold = undos[self._undos_told.get(self.viewer, self._undos_before) :]
        untold = [line for line in untold if not any(line is event for event in seen)]
        self._told[self.viewer], self._undos_told[self.viewer] = len(game.moments), len(undos)
        if not reader.is_author():
            self._tell_story(since, untold)
            return
        pause = self.view.request()
        lines = list(digest(game.start, [*untold, *seen], answers=not self.people, rolling=isinstance(pause, Roll)))
        names_phase = bool(self.people) and isinstance(pause, Decision | Selection | Entry | Manual)  # its prompt does
        output.tell(lines[:-1] if lines and lines[-1].tone is Tone.STEP and names_phase else lines)

    def _tell_story(self, since: int, undos: Sequence[Said]) -> None:
        narrator = self.narrator
        for undo in undos:
            story_output.line(narrator.voice(message_of(undo.text)), depth=1)
        self._told[self.viewer] = until = max(since, narrator.settled())
        story = narrator.story(since, until=until)
        if story and story[-1].tone is entries.Tone.HEADING:
            story.pop()  # it is told with whatever comes under it
        if story and story[0].tone is not entries.Tone.HEADING:
            self.head(narrator.heading(since))
        for entry in story:
            if entry.tone is entries.Tone.HEADING:
                self.head(entry)
            else:
                story_output.tell([entry], depth=1)

    def head(self, heading: entries.Entry | None) -> None:
        """Unless it is still the last on the screen."""
        if heading and heading.text != self._heading:
            self._heading = heading.text
            story_output.tell([heading])

    def rewound(self) -> None:
        length = len(self.game.moments)
        self.plans, self.halted = {}, {}
        self._resumed = min(self._resumed, length)
        self._told = {viewer: min(told, length) for viewer, told in self._told.items()}

    def map_is_due(self) -> bool:
        """The first time, and when another side's units have moved since the viewer last saw it."""
        if not (self.draws_map and self.game.world.board):
            return False
        units = position.units(self.view.world()).items()
        others = {unit: written(known.get("hex")) for unit, known in units if known["side"] != self.side}
        due, self._mapped[self.viewer] = self._mapped.get(self.viewer) != others, others
        return due

    @contextlib.contextmanager
    def in_public(self) -> Iterator[None]:
        """For something that both players of a hot seat must read."""
        viewer = self.viewer if self.hands_over and self.console.person and sys.stdout.isatty() else None
        if viewer:
            self.hand_to(PUBLIC)
        yield
        if viewer:
            self.hand_to(viewer)

    def hand_to(self, viewer: str) -> None:
        """Clear the screen, and wait until the next player is alone with it."""
        was, self.viewer, self._heading = self.viewer, PUBLIC, ""
        if was != PUBLIC and sys.stdout.isatty():
            print(_CLEAR, end="")
        if viewer == PUBLIC:
            return
        self.viewer = self._taker(viewer, was if was not in (PUBLIC, viewer) else None)
        self._mapped.pop(self.viewer, None)

    def _taker(self, due: str, leaving: str | None) -> str:
        """A person must name their side, so that an Enter too many shows nothing. Whoever is leaving may come back."""
        if not self.console.person:
            words = reader.say(T.WHEN_ALONE, side=self.side_name(due))
            if self.read(output.styled(f"{words} ", bold=True)) == "quit":
                raise Quit
            return due
        names = {side: narrow(self.side_name(side)).casefold() for side in filter(None, [due, leaving])}
        if leaving:
            output.say(reader.say(T.OR_GIVE_BACK, side=self.side_name(leaving), word=names[leaving]), dim=True)
        line = output.styled(reader.say(T.TYPE_WHEN_ALONE, side=self.side_name(due), word=names[due]) + " ", bold=True)
        while (typed := narrow(self.read(line, lambda _: names.values())).casefold()) != "quit":
            exact = [side for side, name in names.items() if typed in (name, side.casefold())]
            meant = exact or [side for side, name in names.items() if name.startswith(typed)]
            if typed and len(meant) == 1:
                return meant[0]
        raise Quit
