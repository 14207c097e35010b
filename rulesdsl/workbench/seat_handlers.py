"""The routes that a seat may use. They are a table of their own, so a new route of the workbench is closed to seats.

Each goes by the seat's game and that game's rulebook, whatever the request names.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.formats.po_files import Entry
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.workbench import contents, logs, passages
from rulesdsl.workbench.handlers import Failed, JobRunner, ReaderOnly, read_request, written
from rulesdsl.workbench.page_words import PageWords, WantedWords, page_words
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.play.queries import Past
from rulesdsl.workbench.play.replies import GameSeen
from rulesdsl.workbench.play.tokens import Ticket, Tickets
from rulesdsl.workbench.reader import Reader
from rulesdsl.workbench.saved_games import NoSuchSeat, Provenance, Revisit, Saved

_HOSTS_OWN = (Code.SYSTEM, Code.BAD_FILE, Code.INTERNAL)  # such a fault may quote a path, a save or any value


class SeatHandler(NamedTuple):
    request: type
    reply_to: Callable[[Ticket, Any, JobRunner], object]  # raises RulesError or NoSuchSeat


@attrs.frozen
class Welcome:
    title: str
    passages: Mapping[str, str]  # the title of each, by id
    has_rulebook: bool
    has_scenario: bool
    reading_key: str


def failure_for_seat(diagnostics: Sequence[Diagnostic]) -> Failed:
    """With no place in any file."""
    if any(each.code in _HOSTS_OWN for each in diagnostics):
        diagnostics = [Diagnostic(SeatPhrase.HOSTS_TROUBLE.value, code=Code.SYSTEM)]
    return Failed([attrs.evolve(each, file=None, line=None, details="") for each in logs.faults(diagnostics)])


class SeatDesk:
    """Mutable, and safe to use from many threads."""

    def __init__(self, saved: Saved, folder: str, start: Reader, phrases: Sequence[Entry]) -> None:
        self._saved, self._phrases, self.tickets = saved, phrases, Tickets(folder)
        self._homes: dict[Ticket, Provenance] = {}
        self._art: dict[Ticket, set[str]] = {}  # the keys of the pictures in what each seat has been sent
        self.handlers: Mapping[str, SeatHandler] = {
            "start": SeatHandler(ReaderOnly, lambda *_: Reader(language=start.language)),
            "words": SeatHandler(WantedWords, self._words),
            "welcome": SeatHandler(ReaderOnly, self._welcome),
            "passage": SeatHandler(passages.WantedPassage, self._passage),
            "move": SeatHandler(Move, self._move),
            "follow": SeatHandler(Move, lambda ticket, move, _: saved.follow(move, ticket)),
        }

    def handle(self, route: str, token: str, body: str | bytes, run: JobRunner) -> str:
        """The reply is what was asked for, or `Failed`. Raises NoSuchSeat."""
        handler, ticket = self.handlers[route], self.tickets.for_token(token)
        if ticket is None:
            raise NoSuchSeat
        try:
            return written(handler.reply_to(ticket, read_request(body, handler.request), run))
        except RulesError as error:
            return written(failure_for_seat(error.diagnostics))

    def home(self, ticket: Ticket) -> Provenance:
        """Raises RulesError."""
        if ticket not in self._homes:
            self._homes[ticket] = self._saved.origin(Revisit(game=ticket.game))
        return self._homes[ticket]

    def may_see(self, ticket: Ticket, art: str) -> bool:
        """That a scenario has a picture for some unit could give that unit away. The map's has the empty key."""
        return not art or art in self._art.get(ticket, ())

    def _words(self, ticket: Ticket, wanted: WantedWords, run: JobRunner) -> PageWords:
        words = run(page_words, (attrs.evolve(wanted, book=self.home(ticket).book), self._phrases))
        return attrs.evolve(words, faults=())

    def _welcome(self, ticket: Ticket, asked: ReaderOnly, run: JobRunner) -> Welcome:
        home = self.home(ticket)
        found = home.book and run(contents.catalog, contents.Wanted(home.book, reader=asked.reader))[0]
        if not isinstance(found, contents.BookContents):
            return Welcome("", {}, has_rulebook=False, has_scenario=False, reading_key=ticket.reading_key)
        return Welcome(found.layers[-1].title, found.passages, True, bool(home.scenario), ticket.reading_key)

    def _passage(self, ticket: Ticket, wanted: passages.WantedPassage, run: JobRunner) -> passages.OpenedPassage:
        return run(passages.passage, attrs.evolve(wanted, book=self.home(ticket).book))

    def _move(self, ticket: Ticket, move: Move, _: JobRunner) -> object:
        reply = self._saved.move(attrs.evolve(move, book=self.home(ticket).book), ticket)
        if isinstance(reply, GameSeen | Past):
            keys = [*(each.art for each in reply.scene.units), *(each.art for each in reply.scene.markers)]
            self._art.setdefault(ticket, set()).update(filter(None, keys))
        return reply
