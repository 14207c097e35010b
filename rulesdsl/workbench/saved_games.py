"""The Play tool's handlers: begins games in the folder of saves, lists them, and keeps the latest few open."""

import contextlib
import io
import os
import threading
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.formats import save_files, saves
from rulesdsl.formats.companions import Act, Seat
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.formats.typed_values import split_words
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import GameStart, start_game
from rulesdsl.play.log.digest import failure, slip_text
from rulesdsl.play.saves.packed_rules import pack, save_stem, unpack
from rulesdsl.play.saves.reopening import reopen, resume_late
from rulesdsl.play.saves.replay import Replay, ReplayMismatch
from rulesdsl.play.seats import read_seats
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.project.project import Project
from rulesdsl.wording.catalogue import UNTRANSLATED
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.contents import key_for
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.play.one_screen import OneScreen
from rulesdsl.workbench.play.open_game import PLAIN, OpenGame
from rulesdsl.workbench.play.place import Place
from rulesdsl.workbench.play.replies import Followed
from rulesdsl.workbench.play.seat import AtSeat
from rulesdsl.workbench.play.summaries import Summaries, Summary, stamp_of
from rulesdsl.workbench.play.tokens import Ticket, digest_of_token, new_token
from rulesdsl.workbench.reader import PLAYER, Interpreter, Reader
from rulesdsl.workbench.served_books import ServedBooks, is_within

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
    apart: bool = False
    own_dice: bool = False  # of a game played apart


@attrs.frozen
class Revisit:
    book: str = ""
    game: str = ""
    reader: Reader = PLAYER


@attrs.frozen
class Invitation:
    book: str
    game: str
    side: str | None = None  # whose link is to be issued again; None gives seats to a game that has none
    own_dice: bool = False


@attrs.frozen
class SaveEntry:
    name: str
    time: float
    book: str  # the key of its rulebook, if that is served
    book_title: str
    summary: Summary | None  # None until it has been asked for


@attrs.frozen
class SaveList:
    games: Sequence[SaveEntry]


@attrs.frozen
class Begun:
    game: str
    tokens: Mapping[str, str] | None = None  # of the seats that have just been issued, which are never told again


@attrs.frozen
class Provenance:
    book: str  # the key of its rulebook, if that is served
    scenario: str  # the name under which its scenario is on offer today, if it is
    edited: bool


class NoSuchSeat(Exception):
    """The token is not, or is no longer, that of a seat."""


def _scenario(loaded: LoadedBook, name: str) -> saves.ScenarioFile | None:
    """Raises RulesError."""
    loaded.setup(name)
    source = loaded.scenarios[name].source if name else None
    return saves.ScenarioFile(os.path.basename(source.name), standalone(source).text) if source else None


def _offered_as(loaded: LoadedBook, scenario: saves.ScenarioFile | None) -> str:
    """The name under which a save's scenario is on offer today, if it is.

    A save has only the last part of the file's name. Of several that have it, the one most like it in text is meant.
    """
    if scenario is None:
        return ""
    sources = {name: offer.source for name, offer in loaded.scenarios.items() if offer.source}
    alike = [name for name, source in sources.items() if os.path.basename(source.name) == scenario.name]
    if len(alike) < 2:
        return alike[0] if alike else ""
    lines = set(scenario.text.splitlines())
    return min(alike, key=lambda name: len(lines.symmetric_difference(standalone(sources[name]).text.splitlines())))


def _unless_secret(game: Game, in_full: str, in_brief: str) -> str:
    """Where a replay stops is told with the entry and the options, which may be any side's."""
    return in_brief if game.start.has_secrets else in_full


def _place(table: OpenGame, move: Move, interpreter: Interpreter, ticket: Ticket | None) -> Place:
    """The host is usually one of the players, so their own page only watches a game that has seats."""
    seats = table.companion.seats
    if ticket and not (ticket.side in seats and seats[ticket.side].digest == ticket.digest):
        raise NoSuchSeat
    if not seats:
        return OneScreen(table, move, interpreter)
    return AtSeat(table, move, interpreter, ticket.side if ticket else PUBLIC)


class Saved:
    """Mutable, and safe to use from many threads.

    A thread holds a game's turn for as long as it uses it, and takes the table out of `_idle` meanwhile. So only a
    table that nobody is using can be closed.
    """

    def __init__(self, served: ServedBooks, folder: str) -> None:
        self._cache, self._folder = BookCache(served), folder
        self._idle: dict[str, OpenGame] = {}  # the latest used at the end
        self._summaries = Summaries(folder)
        self._marks: dict[tuple[str, str | None, str], tuple[tuple[int, ...], str]] = {}  # each after its save's stamp
        self._unpacked: tuple[saves.Sources, Project] | None = None
        self._reading = threading.Lock()
        self._turns: dict[str, threading.Lock] = {}
        self._lock = threading.Lock()  # over those two, and over finding a new save's name

    def listing(self, request: Revisit) -> SaveList:
        """The latest first. No game is replayed for it."""
        found, keys = [], dict[str, str]()
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            found = [(each.stat().st_mtime, each.name) for each in entries if self._is_save(each.name)]

        def entry(time: float, name: str) -> SaveEntry:
            known = self._summaries.known(name)
            if known.name not in keys:
                keys[known.name] = key_for(self._cache.served, known.name, request.book)
            summary = known.summaries.get(request.reader.language)
            return SaveEntry(name, time, keys[known.name], known.title or known.name, summary)

        return SaveList([entry(*each) for each in sorted(found, reverse=True)[:_MOST_LISTED]])

    def summary(self, request: Revisit) -> Summary:
        """A game that is not open is not left so, since the terminal may want it."""
        with self._table(request.game, keeps=False) as table:
            known, start = self._summaries.known(request.game), table.game.start
            home = self._home(table, request.book)
            interpreter = self._interpreter(home.book, Reader(language=request.reader.language))
            place = AtSeat(table, Move(), interpreter, PUBLIC)
            offered = self._open(home.book).scenarios[home.scenario].title if home.scenario else ""
            file = start.terms.scenario.name if start.terms.scenario else ""
            summary = Summary(
                scenario=interpreter.title(offered or start.base.setup.title) or file,
                heading=place.window.heading(),
                verdict=place.verdict() or "",
                awaited=list(map(place.window.side_name, place.awaited())),
                is_apart=bool(table.companion.seats),
                has_failed=failure(table.game) is not None,
            )
        self._summaries.keep(request.game, known, request.reader.language, summary)
        return summary

    def begin(self, request: NewGame) -> Begun:
        loaded = self._open(request.book)
        scenario, words = _scenario(loaded, request.scenario), tuple(split_words(request.more))
        bots = read_seats(loaded.project.schema, request.seats, ())
        start = start_game(loaded.project, saves.Terms(scenario, words, request.seed, request.table, bots))
        save_file, sources = self._create(start)
        self._put_back(OpenGame(Game(start, save_file.add), save_file, sources, []))
        name = os.path.basename(save_file.path)
        return self.invite(Invitation(request.book, name, None, request.own_dice)) if request.apart else Begun(name)

    def invite(self, request: Invitation) -> Begun:
        """A link that is issued again ends the old one, and the log tells everybody so."""
        with self._table(request.game) as table:
            companion, side = table.companion, request.side
            if side is None and not companion.seats:
                tokens = {each: new_token() for each in (*table.seats.people, PUBLIC)}
                companion = attrs.evolve(companion, book=request.book, own_dice=request.own_dice)
            elif side is not None and side in companion.seats:
                tokens = {side: new_token()}
                companion = attrs.evolve(companion, remarks=(*companion.remarks, table.remark(Act.NEW_LINK, side)))
            else:
                raise Code.USAGE.error("this game has no such seat to give out", fix="reload the page")
            seats = dict(companion.seats)
            for each, token in tokens.items():
                seats[each] = attrs.evolve(seats.get(each, Seat("")), digest=digest_of_token(token), is_taken=False)
            table.keep(attrs.evolve(companion, seats=seats))
        return Begun(request.game, tokens)

    def move(self, move: Move, ticket: Ticket | None = None) -> object:
        """From a seat, or with no `ticket` from the host's page. Raises RulesError or NoSuchSeat."""
        interpreter = self._interpreter(move.book, move.reader)
        with self._table(ticket.game if ticket else move.game) as table:
            return _place(table, move, interpreter, ticket).handle()

    def follow(self, move: Move, ticket: Ticket | None = None) -> Followed:
        """It is asked after every move in any game, so it opens a game only if its files have changed."""
        name = ticket.game if ticket else move.game
        self._check(name)
        key = (name, ticket.side, "") if ticket else (name, None, move.viewer[:80])
        kept = self._marks.get(key)
        if not kept or kept[0] != stamp_of(os.path.join(self._folder, name)) or kept[1] != move.mark:
            with self._table(name) as table:
                mark = _place(table, Move(viewer=move.viewer), PLAIN, ticket).mark()
                kept = self._marks[key] = stamp_of(table.save_file.path), mark
        return Followed(kept[1] != move.mark)

    def origin(self, request: Revisit) -> Provenance:
        """How a game, which carries its own rules, stands to the rulebooks that are served."""
        with self._table(request.game) as table:
            home, is_apart = self._home(table, request.book), bool(table.companion.seats)
            played, sources = table.game.start, table.sources
        if not home.book or is_apart or (loaded := self._open(home.book)).faults:
            return home
        same_start = not home.scenario or _scenario(loaded, home.scenario) == played.terms.scenario
        same_rules = pack(loaded.project).files == sources.files
        return attrs.evolve(home, edited=not (same_start and same_rules))

    def replay(self, request: Revisit) -> Begun:
        """A new game: the moves of an old one under today's rules, as far as they still fit."""
        loaded = self._open(request.book)
        with self._table(request.game) as table:
            if table.companion.seats:
                raise Code.USAGE.error(
                    "a game that is played apart is not copied, since the copy would show every side"
                )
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

    def _interpreter(self, book: str, reader: Reader) -> Interpreter:
        return self._open(book).interpreter(reader) if book else Interpreter(reader.author, UNTRANSLATED)

    def _home(self, table: OpenGame, preferred: str) -> Provenance:
        start = table.game.start
        key = key_for(self._cache.served, start.program.schema.layers[-1].name, preferred or table.companion.book)
        return Provenance(key, key and _offered_as(self._open(key), start.terms.scenario), edited=False)

    def _check(self, name: str) -> None:
        if not self._is_save(name):
            raise Code.UNKNOWN_NAME.error(f"there is no saved game `{name[:80]}` here", fix="pick one from the list")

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
    def _table(self, name: str, keeps: bool = True) -> Iterator[OpenGame]:
        """Unless it `keeps` the game, one that was not open is only read. Raises RulesError."""
        self._check(name)
        with self._lock:
            turn = self._turns.setdefault(name, threading.Lock())
        with turn:
            with self._lock:
                idle = self._idle.pop(name, None)
            table, in_step = idle or self._resume(name, keeps), False
            try:
                table.refresh()
                yield table
                in_step = True
            except RulesError as error:
                in_step = not isinstance(error, save_files.Unsaved)
                raise
            finally:
                if in_step and (idle or keeps):
                    self._put_back(table)
                else:  # the game may have run ahead of its file, so it must be read again
                    table.save_file.close()

    def _resume(self, name: str, writes: bool) -> OpenGame:
        path = os.path.join(self._folder, name)
        if writes:
            game, save_file, sources, slips = reopen(path)
        else:
            save = save_files.read_save(path)
            sources, save_file = save.header.sources, save_files.SaveFile(path, io.FileIO(os.devnull))
            start = start_game(self._rules_of(sources), save.header.terms)
            game, slips = resume_late(start, save, path, lambda _: None)
        brief = "This game no longer replays as it was played. `rulesdsl replay` says where."
        notes = dict.fromkeys(_unless_secret(game, slip_text(slip), brief) for slip in slips)
        return OpenGame(game, save_file, sources, list(notes))

    def _rules_of(self, sources: saves.Sources) -> Project:
        """The saves in a lobby mostly carry the same rules, which need then be checked only once."""
        last = self._unpacked
        if last is None or last[0] != sources:
            last = self._unpacked = sources, unpack(sources)
        return last[1]
