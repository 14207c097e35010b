"""The workbench without a server: a route's name and a request go in as JSON, and the reply comes out as JSON.

Nothing here or beneath imports a transport, a process pool or native code, so that it can also run inside a browser.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

import attrs
import cattrs

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.project.files import Files
from rulesdsl.project.manifest import Manifest
from rulesdsl.web import catalog, errata, logs, situations, studies, walks
from rulesdsl.web.desk import Desk
from rulesdsl.web.games import Move
from rulesdsl.web.replies import as_json
from rulesdsl.web.saved import NewGame, Revisit, Saved
from rulesdsl.web.shelf import Shelf, is_current

Asked = TypeVar("Asked")
Found = TypeVar("Found")


class JobRunner(Protocol):
    """Runs a job that changes nothing and may take long. A server sends it to another process."""

    def __call__(self, job: Callable[[Desk, Asked], Found], request: Asked) -> Found: ...


class Handler(NamedTuple):
    request: type
    reply_to: Callable[[Any, JobRunner], object]  # raises RulesError


@attrs.frozen
class Held:
    """The version of a rulebook that a page has."""

    book: str = ""
    version: str = ""


@attrs.frozen
class Freshness:
    edited: bool


@attrs.frozen
class Failed:
    failed: list[logs.Problem]


def _job(request: type[Asked], function: Callable[[Desk, Asked], object]) -> Handler:
    return Handler(request, lambda asked, run: run(function, asked))


def _direct(request: type[Asked], function: Callable[[Asked], object]) -> Handler:
    return Handler(request, lambda asked, _: function(asked))


class Workbench:
    """Mutable. Games are saved in `folder`."""

    def __init__(self, shelf: Shelf, folder: str) -> None:
        self._desk, self._saved = Desk(shelf), Saved(shelf, folder)
        self._latest: dict[str, tuple[str, Manifest, Files]] = {}  # what each rulebook was last read from
        self.handlers: Mapping[str, Handler] = {
            "shelf": _direct(Held, lambda _: catalog.contents_of(shelf)),
            "book": Handler(catalog.Wanted, self._book),
            "edited": _direct(Held, self._edited),
            "diagram": _job(catalog.Wanted, catalog.diagram),
            "form": _job(situations.Opening, situations.form),
            "walk": _job(walks.Walk, walks.walk),
            "chances": _job(walks.Walk, walks.chances),
            "odds": _job(studies.Study, studies.study),
            "diff": _job(errata.Comparison, errata.compare),
            "games": _direct(Held, self._saved.listing),
            "begin": _direct(NewGame, self._saved.begin),
            "move": _direct(Move, self._saved.move),
            "origin": _direct(Revisit, self._saved.origin),
            "replay": _direct(Revisit, self._saved.replay),
        }

    def handle(self, route: str, body: str | bytes, run: JobRunner | None = None) -> str:
        """The reply is what was asked for, or `Failed`. With no `run`, jobs are done here."""
        handler = self.handlers[route]
        try:
            reply = handler.reply_to(_read(body, handler.request), run or self._run_here)
        except RulesError as error:
            reply = Failed(logs.faults(error.diagnostics))
        return written(reply)

    def close(self) -> None:
        self._saved.close()

    def _run_here(self, job: Callable[[Desk, Asked], Found], request: Asked) -> Found:
        return job(self._desk, request)

    def _book(self, wanted: catalog.Wanted, run: JobRunner) -> catalog.BookVersion:
        found, manifest = run(catalog.catalog, wanted)
        self._latest[wanted.book] = found.version, manifest, self._desk.files_of(wanted.book)
        return found

    def _edited(self, held: Held) -> Freshness:
        if held.book not in self._latest:
            return Freshness(edited=True)
        version, manifest, files = self._latest[held.book]
        return Freshness(edited=version != held.version or not is_current(manifest, files))


def _read(body: str | bytes, request: type) -> object:
    try:
        return cattrs.structure(json.loads(body), request)
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise Code.USAGE.error("the request is not one that this server knows", fix="reload the page") from None


def written(reply: object) -> str:
    return json.dumps(as_json(reply), separators=(",", ":"))
