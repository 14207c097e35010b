"""The workbench without a server: a route's name and a request go in as JSON, and the reply comes out as JSON.

Nothing here or beneath imports a transport, a process pool or native code, so that it can also run inside a browser.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import attrs
import cattrs

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.formats.po_files import Entry
from rulesdsl.project.files import Files
from rulesdsl.project.manifest import Manifest
from rulesdsl.workbench import (
    contents,
    diff,
    editor_saving,
    editor_sheet,
    fact_sheet,
    logs,
    odds,
    odds_choices,
    passages,
    search,
    side_by_side,
    start_form,
    step,
)
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.page_words import WantedWords, page_words
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.reader import PLAYER, Reader
from rulesdsl.workbench.replies import as_json
from rulesdsl.workbench.saved_games import Invitation, NewGame, Revisit, Saved
from rulesdsl.workbench.served_books import ServedBooks, is_current
from rulesdsl.workbench.walker import Walk

Asked = TypeVar("Asked")
Found = TypeVar("Found")


class JobRunner(Protocol):
    """Runs a job that changes nothing and may take long. A server sends it to another process."""

    def __call__(self, job: Callable[[BookCache, Asked], Found], request: Asked) -> Found: ...


class RouteHandler(NamedTuple):
    request: type
    reply_to: Callable[[Any, JobRunner], object]  # raises RulesError


@attrs.frozen
class HeldVersion:
    """The version of a rulebook that a page has."""

    book: str = ""
    version: str = ""


@attrs.frozen
class ReaderOnly:
    """A request that says no more than who is reading."""

    reader: Reader = PLAYER


@attrs.frozen
class Freshness:
    edited: bool


@attrs.frozen
class Address:
    address: str  # at which other machines reach the server; empty if none can


@attrs.frozen
class Failed:
    failed: list[logs.Problem]


def _job(request: type[Asked], function: Callable[[BookCache, Asked], object]) -> RouteHandler:
    return RouteHandler(request, lambda asked, run: run(function, asked))


def _direct(request: type[Asked], function: Callable[[Asked], object]) -> RouteHandler:
    return RouteHandler(request, lambda asked, _: function(asked))


class Workbench:
    """Mutable. Games are saved in `folder`. A page starts as `start`, and has these `phrases` of its own.

    These routes are the host's. Those that a seat may use are in `seat_handlers`.
    """

    def __init__(
        self,
        served: ServedBooks,
        folder: str,
        start: Reader = PLAYER,
        phrases: Sequence[Entry] = (),
        address: str = "",
    ) -> None:
        self._cache, self._saved = BookCache(served), Saved(served, folder)
        self._latest: dict[str, tuple[str, Manifest, Files]] = {}  # what each rulebook was last read from
        self.handlers: Mapping[str, RouteHandler] = {
            "start": _direct(ReaderOnly, lambda _: start),
            "words": RouteHandler(WantedWords, lambda wanted, run: run(page_words, (wanted, phrases))),
            "books": _direct(ReaderOnly, lambda asked: contents.contents_of(served, asked.reader.language)),
            "book": RouteHandler(contents.Wanted, self._book),
            "edited": _direct(HeldVersion, self._edited),
            "diagram": _job(contents.Wanted, contents.diagram),
            "passage": _job(passages.WantedPassage, passages.passage),
            "form": _job(start_form.StartRequest, start_form.form),
            "walk": _job(Walk, step.walk),
            "sheet": _job(fact_sheet.Draft, fact_sheet.sheet),
            "chances": _job(Walk, step.chances),
            "search": _job(search.Query, search.search),
            "choices": _job(start_form.StartRequest, odds_choices.choices),
            "odds": _job(odds.OddsForm, odds.study),
            "diff": _job(diff.DiffRequest, diff.compare),
            "both": _job(side_by_side.PairRequest, side_by_side.walk_both),
            "editable": _job(contents.Wanted, editor_sheet.sheet),
            "save": RouteHandler(
                editor_saving.Edits, lambda it, run: editor_saving.commit(run(editor_saving.prepare, it))
            ),
            "games": _direct(Revisit, self._saved.listing),
            "summary": _direct(Revisit, self._saved.summary),
            "begin": _direct(NewGame, self._saved.begin),
            "move": _direct(Move, self._saved.move),
            "follow": _direct(Move, self._saved.follow),
            "invite": _direct(Invitation, self._saved.invite),
            "address": _direct(ReaderOnly, lambda _: Address(address)),
            "origin": _direct(Revisit, self._saved.origin),
            "replay": _direct(Revisit, self._saved.replay),
        }

    def handle(self, route: str, body: str | bytes, run: JobRunner | None = None) -> str:
        """The reply is what was asked for, or `Failed`. With no `run`, jobs are done here."""
        handler = self.handlers[route]
        try:
            reply = handler.reply_to(read_request(body, handler.request), run or self._run_here)
        except RulesError as error:
            reply = Failed(logs.faults(error.diagnostics))
        return written(reply)

    @property
    def cache(self) -> BookCache:
        """That of the jobs that are done here."""
        return self._cache

    @property
    def saved(self) -> Saved:
        return self._saved

    def close(self) -> None:
        self._saved.close()

    def _run_here(self, job: Callable[[BookCache, Asked], Found], request: Asked) -> Found:
        return job(self._cache, request)

    def _book(self, wanted: contents.Wanted, run: JobRunner) -> contents.BookVersion:
        found, manifest = run(contents.catalog, wanted)
        self._latest[wanted.book] = found.version, manifest, self._cache.files_of(wanted.book)
        return found

    def _edited(self, held: HeldVersion) -> Freshness:
        if held.book not in self._latest:
            return Freshness(edited=True)
        version, manifest, files = self._latest[held.book]
        return Freshness(edited=version != held.version or not is_current(manifest, files))


def read_request(body: str | bytes, request: type) -> object:
    try:
        return cattrs.structure(json.loads(body), request)
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise Code.USAGE.error("the request is not one that this server knows", fix="reload the page") from None


def written(reply: object) -> str:
    return json.dumps(as_json(reply), separators=(",", ":"))
