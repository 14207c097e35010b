"""One sitting at a game: who plays each side, who is looking at the screen, and what needs nobody."""

import sys
from collections.abc import Callable, Mapping

from rulesdsl.cli import output
from rulesdsl.cli.playing.telling import story
from rulesdsl.cli.stepper.console import Console, open_console
from rulesdsl.engine.pauses import Decision, Draw, Entry, Fact, Manual, Roll, Selection
from rulesdsl.formats.saves_on_disk import Journal
from rulesdsl.kernel.values import Value
from rulesdsl.play import position
from rulesdsl.play.bots import bot_answer
from rulesdsl.play.game import Game
from rulesdsl.play.narration import Tone
from rulesdsl.play.unattended import needs_players
from rulesdsl.play.veils import has_secrets
from rulesdsl.play.views import PUBLIC, View, asked_of, written

_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the scroll-back too


class Quit(Exception):
    """The players have left."""


class Sitting:
    """Mutable."""

    def __init__(self, game: Game, bots: Mapping[str, str], own_dice: bool, journal: Journal | None) -> None:
        self.game = game
        self.bots = bots
        self.own_dice = own_dice
        self.people = [side for side in game.stage.program.schema.sides.members if side not in bots]
        self.hands_over = len(self.people) > 1 and has_secrets(game.stage.project.book)
        self.viewer = self.people[0] if len(self.people) == 1 else PUBLIC if self.hands_over else None
        self.draws_map = sys.stdout.isatty()  # whenever another side has moved
        self._journal = journal
        self._views: dict[str | None, View] = {}
        self._consoles: dict[str | None, Console] = {}  # each has its own history of typed lines
        self._told: dict[str | None, int] = {}  # how many moments each viewer has been told of
        self._resumed = len(game.moments) if len(game.moments) > 1 else 0
        self._mapped: dict[str | None, dict[str, Value]] = {}

    @property
    def view(self) -> View:
        if self.viewer not in self._views:
            self._views[self.viewer] = View(self.game, self.viewer)
        return self._views[self.viewer]

    @property
    def console(self) -> Console:
        if self.viewer not in self._consoles:
            self._consoles[self.viewer] = open_console()
        return self._consoles[self.viewer]

    @property
    def side(self) -> str | None:
        """On whose behalf a command is typed."""
        return self.viewer or asked_of(self.game)

    def read(self, prompt: str, completions: Callable[[str], list[str]] = lambda typed: []) -> str:
        """Raises Quit at the end of input."""
        if self._journal:
            self._journal.settle()
        text = self.console.read(prompt, completions, True)
        if text is None:
            raise Quit
        return text

    def play_on(self) -> None:
        """Until a person is needed, or the game stops. Raises RulesError."""
        game = self.game
        game.machine.pauses = 0
        while (pause := game.waiting) is not None:
            game.machine.count_pause()
            if isinstance(pause, Roll | Draw) and not self._throws_by_hand(pause):
                game.throw()
            elif isinstance(pause, Decision | Selection | Entry) and pause.side in self.bots:
                if not self.hands_over:  # so that a bot's turn is told as it goes
                    self.tell()
                game.answer(bot_answer(game, self.bots[str(pause.side)]))
            elif isinstance(pause, Decision | Selection) and (
                standing := next((each for each in reversed(game.now.standing) if each.answers(pause)), None)
            ):
                game.answer(standing.answer, by_standing=True)
            elif isinstance(pause, Fact | Manual) and asked_of(game) in (*self.bots, *([] if self.people else [None])):
                raise needs_players(game.stage.project.book, pause)
            else:
                return

    def _throws_by_hand(self, pause: Roll | Draw) -> bool:
        """Only at a real table is there a real cup to keep a secret draw from the one who types it."""
        stage = self.game.stage
        hidden = isinstance(pause, Draw) and pause.site.span in stage.veils.telling and not stage.terms.table
        return self.own_dice and bool(self.people) and self.game.audience not in self.bots and not hidden

    def tell(self) -> None:
        """What the viewer has not yet been told."""
        game = self.game
        seen = self.view.history(self._told.get(self.viewer, self._resumed))
        self._told[self.viewer] = len(game.moments)
        pause = self.view.question()
        lines = list(story(game.stage, seen, answers=not self.people, rolling=isinstance(pause, Roll)))
        names_phase = bool(self.people) and isinstance(pause, Decision | Selection | Entry | Manual)  # its prompt does
        output.tell(lines[:-1] if lines and lines[-1].tone is Tone.STEP and names_phase else lines)

    def rewound(self) -> None:
        length = len(self.game.moments)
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

    def hand_to(self, viewer: str) -> None:
        """Clear the screen, and wait until the next player is alone with it."""
        was, self.viewer = self.viewer, PUBLIC
        if was != PUBLIC and sys.stdout.isatty():
            print(_CLEAR, end="")
        if viewer == PUBLIC:
            return
        if self.read(output.styled(f"{viewer}: press Enter when only you can see the screen ", bold=True)) == "quit":
            raise Quit
        self.viewer = viewer
        self._mapped.pop(viewer, None)
