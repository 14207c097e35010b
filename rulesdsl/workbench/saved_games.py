"""The Play tool's handlers: begins games in the folder of saves, lists them, and keeps the latest few open."""

import contextlib
import os
import threading
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.formats import save_files, saves
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.formats.typed_values import split_words
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import GameStart, start_game
from rulesdsl.play.log.digest import slip_text
from rulesdsl.play.saves.packed_rules import pack, save_stem
from rulesdsl.play.saves.replay import Replay, ReplayMismatch, reopen
from rulesdsl.play.seats import read_seats
from rulesdsl.wording.catalogue import UNTRANSLATED
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.play import GameSeen, Move, OpenGame
from rulesdsl.workbench.reader import Interpreter
from rulesdsl.workbench.served_books import ServedBooks, is_within
from rulesdsl.workbench.sight_lines import SightLine

_MOST_OPEN = 8
_MOST_LISTED = 50


@attrs.frozen(kw_only=True)
class NewGame:
    book: str
    scenario: str = ""
    seats: Mapping[str, str] = attrs.field(factory=dict)  # side -> a kind of bot, or `person`
    more: str = ""  # `name=value` words
    table: bool = False
    seed: int | None = None


@attrs.frozen
class Revisit:
    book: str
    game: str


@attrs.frozen
class SaveEntry:
    name: str
    time: float


@attrs.frozen
class SaveList:
    games: Sequence[SaveEntry]


@attrs.frozen
class Begun:
    game: str


@attrs.frozen
class Provenance:
    scenario: str  # the name under which its scenario is on offer today, if it is
    edited: bool


def _scenario(loaded: LoadedBook, name: str) -> saves.ScenarioFile | None:
    """Raises RulesError."""
    loaded.setup(name)
    source = loaded.scenarios[name].source if name else None
    return saves.ScenarioFile(os.path.basename(source.name), standalone(source).text) if source else None


def _offered_as(loaded: LoadedBook, scenario: saves.ScenarioFile | None) -> str:
    """The name under which a save's scenario is on offer today, if it is."""
    files = {os.path.basename(offer.source.name): name for name, offer in loaded.scenarios.items() if offer.source}
    return files.get(scenario.name, "") if scenario else ""


def _unless_secret(game: Game, in_full: str, in_brief: str) -> str:
    """Where a replay stops is told with the entry and the options, which may be any side's."""
    return in_brief if game.start.has_secrets else in_full


class Saved:
    """Mutable, and safe to use from many threads.

    A thread holds a game's turn for as long as it uses it, and takes the table out of `_idle` meanwhile. So only a
    table that nobody is using can be closed.
    """

    def __init__(self, served: ServedBooks, folder: str) -> None:
        self._cache, self._folder = BookCache(served), folder
        self._idle: dict[str, OpenGame] = {}  # the latest used at the end
        self._reading = threading.Lock()
        self._turns: dict[str, threading.Lock] = {}
        self._lock = threading.Lock()  # over those two, and over finding a new save's name

    def listing(self, _: object) -> SaveList:
        """The latest first."""
        found = []
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            found = [(each.stat().st_mtime, each.name) for each in entries if self._is_save(each.name)]
        return SaveList([SaveEntry(name, time) for time, name in sorted(found, reverse=True)[:_MOST_LISTED]])

    def begin(self, request: NewGame) -> Begun:
        loaded = self._open(request.book)
        scenario, words = _scenario(loaded, request.scenario), tuple(split_words(request.more))
        bots = read_seats(loaded.project.schema, request.seats, ())
        start = start_game(loaded.project, saves.Terms(scenario, words, request.seed, request.table, bots))
        save_file, sources = self._create(start)
        self._put_back(OpenGame(Game(start, save_file.add), save_file, sources, []))
        return Begun(os.path.basename(save_file.path))

    def move(self, move: Move) -> GameSeen | SightLine:
        reader = move.reader
        catalogue = self._open(move.book).interpreter(reader).catalogue if move.book else UNTRANSLATED
        with self._table(move.game) as table:
            return table.handle(move, Interpreter(reader.author, catalogue))

    def origin(self, request: Revisit) -> Provenance:
        """How a game, which carries its own rules, stands to a rulebook that is served."""
        loaded = self._open(request.book)
        with self._table(request.game) as table:
            played, sources = table.game.start, table.sources
        if loaded.faults or save_stem(loaded.project) != save_stem(played.project):
            return Provenance("", edited=False)
        name = _offered_as(loaded, played.terms.scenario)
        same_start = not name or _scenario(loaded, name) == played.terms.scenario
        same_rules = pack(loaded.project).files == sources.files
        return Provenance(name, edited=not (same_start and same_rules))

    def replay(self, request: Revisit) -> Begun:
        """A new game: the moves of an old one under today's rules, as far as they still fit."""
        loaded = self._open(request.book)
        with self._table(request.game) as table:
            save = save_files.read_save(table.save_file.path)
        terms = save.header.terms
        if name := _offered_as(loaded, terms.scenario):
            terms = attrs.evolve(terms, scenario=_scenario(loaded, name))
        replay, notes = Replay(start_game(loaded.project, terms), save.entries, own=False), []
        try:
            for _ in replay.steps():
                pass
        except ReplayMismatch as mismatch:
            stops = f"{request.game} could be replayed only this far"
            notes = [
                _unless_secret(replay.game, f"{stops}: {mismatch}.", f"{stops}. `rulesdsl replay --rules` says why.")
            ]
        save_file, _ = self._create(replay.game.start)
        with contextlib.closing(save_file):
            save_file.add(entry for moment in replay.game.moments for entry in (moment.move, *moment.sequel) if entry)
        with self._table(os.path.basename(save_file.path)) as table:
            table.notes += notes
        return Begun(os.path.basename(save_file.path))

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.popitem()[1].save_file.close()

    def _open(self, book: str) -> LoadedBook:
        """A page asks for a game and for its origin at once, and the rules need be read only once."""
        with self._reading:
            return self._cache.open(book)

    def _is_save(self, name: str) -> bool:
        path = os.path.join(self._folder, name)
        plain = os.path.basename(name) == name and name.endswith(saves.SUFFIX) and "\0" not in name
        return plain and os.path.isfile(path) and is_within(path, [os.path.realpath(self._folder)])

    def _create(self, start: GameStart) -> tuple[save_files.SaveFile, saves.Sources]:
        header = saves.Header(start.terms, pack(start.project))
        with self._lock:
            with contextlib.suppress(OSError):  # creating the file will say what is wrong
                os.makedirs(self._folder, exist_ok=True)
            path = save_files.unused_name(self._folder, save_stem(start.project))
            return save_files.create(path, header), header.sources

    def _put_back(self, table: OpenGame) -> None:
        with self._lock:
            self._idle[os.path.basename(table.save_file.path)] = table
            for name in list(self._idle)[:-_MOST_OPEN]:
                self._idle.pop(name).save_file.close()

    @contextlib.contextmanager
    def _table(self, name: str) -> Iterator[OpenGame]:
        """Raises RulesError."""
        if not self._is_save(name):
            raise Code.UNKNOWN_NAME.error(f"there is no saved game `{name[:80]}` here", fix="pick one from the list")
        with self._lock:
            turn = self._turns.setdefault(name, threading.Lock())
        with turn:
            with self._lock:
                idle = self._idle.pop(name, None)
            table, in_step = idle or self._resume(name), False
            try:
                yield table
                in_step = True
            except RulesError as error:
                in_step = not isinstance(error, save_files.Unsaved)
                raise
            finally:
                if in_step:
                    self._put_back(table)
                else:  # the game may have run ahead of its file, so it must be read again
                    table.save_file.close()

    def _resume(self, name: str) -> OpenGame:
        game, save_file, sources, slips = reopen(os.path.join(self._folder, name))
        brief = "This game no longer replays as it was played. `rulesdsl replay` says where."
        notes = dict.fromkeys(_unless_secret(game, slip_text(slip), brief) for slip in slips)
        return OpenGame(game, save_file, sources, list(notes))
