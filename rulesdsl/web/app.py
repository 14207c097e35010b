"""The routes. A request is JSON that fits a class, and the answer is JSON: what was asked for, or `failed`."""

import asyncio
import contextlib
import functools
import json
import os
import threading
from collections.abc import AsyncIterator, Callable, Collection
from importlib import resources
from typing import Any, TypeVar

import attrs
import cattrs
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from rulesdsl.base.diagnostics import Diagnostic, RulesError, own_failure
from rulesdsl.base.pool import Cancelled, Pool
from rulesdsl.project.files import Files
from rulesdsl.project.manifest import Manifest
from rulesdsl.web import catalog, errata, logs, situations, studies, walks
from rulesdsl.web.desk import Desk, picture_kind
from rulesdsl.web.forms import Json
from rulesdsl.web.games import Move
from rulesdsl.web.guard import Guard
from rulesdsl.web.saved import NewGame, Revisit, Saved
from rulesdsl.web.shelf import Shelf, is_current

Asked = TypeVar("Asked")

_MOST_BYTES = 8_000_000
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@attrs.frozen
class Held:
    """The version of a rulebook that a page has."""

    book: str = ""
    version: str = ""


class _Watch:
    """Mutable. It remembers what each rulebook was last read from."""

    def __init__(self, shelf: Shelf, workers: Pool[Desk]) -> None:
        self._desk, self._workers = Desk(shelf), workers
        self._latest: dict[str, tuple[str, Manifest, Files]] = {}

    def book(self, wanted: catalog.Wanted, unwanted: threading.Event) -> Json:
        found, manifest = self._workers.run(catalog.catalog, wanted, unwanted)
        self._latest[wanted.book] = found["version"], manifest, self._desk.files_of(wanted.book)
        return found

    def edited(self, held: Held) -> Json:
        if held.book not in self._latest:
            return {"edited": True}
        version, manifest, files = self._latest[held.book]
        return {"edited": version != held.version or not is_current(manifest, files)}


def _reply(data: Json, status: int = 200) -> Response:
    return Response(json.dumps(data, separators=(",", ":")), status, media_type="application/json")


async def _read(request: Request, shape: type[Asked]) -> Asked:
    """Raises RulesError."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise RulesError(Diagnostic(f"the request is larger than the limit, {_MOST_BYTES:,} bytes"))
    try:
        return cattrs.structure(json.loads(body), shape)
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise RulesError(Diagnostic("the request is not one that this server knows", fix="reload the page")) from None


def _route(name: str, shape: type[Asked], work: Callable[[Asked, threading.Event], Json]) -> Route:
    """`work` runs in a thread. Its event is set if the page goes away, which is how a page cancels."""

    async def endpoint(request: Request) -> Response:
        unwanted = threading.Event()
        try:
            asked = await _read(request, shape)
            gone = asyncio.ensure_future(request.receive())
            gone.add_done_callback(lambda _: unwanted.set())
            try:
                return _reply(await run_in_threadpool(work, asked, unwanted))
            finally:
                gone.cancel()
        except (Cancelled, ClientDisconnect):
            return Response(status_code=204)
        except RulesError as error:
            return _reply({"failed": logs.faults(error.diagnostics)})
        except Exception as error:
            return _reply({"failed": logs.faults([own_failure(error)])}, 500)

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def _page_files() -> dict[str, tuple[bytes, str]]:
    """All that is served apart from backdrops, so that no request ever names a path."""
    page = {each.name: each for each in resources.files(__package__).joinpath("page").iterdir()}
    page["report.css"] = resources.files("rulesdsl.render.diff").joinpath("page.css")
    suffixes = {name: os.path.splitext(name)[1] for name in page}
    return {name: (page[name].read_bytes(), _TYPES[suffix]) for name, suffix in suffixes.items() if suffix in _TYPES}


def application(shelf: Shelf, folder: str, token: str | None = None, names: Collection[str] = ()) -> ASGIApp:
    """Games are saved in `folder`."""
    workers = Pool(functools.partial(Desk, shelf), most=8, most_idle=2)
    saved, files = Saved(shelf, folder), _page_files()
    watch = _Watch(shelf, workers)

    def job(name: str, shape: type[Asked], function: Callable[[Desk, Asked], Json]) -> Route:
        return _route(name, shape, lambda asked, unwanted: workers.run(function, asked, unwanted))

    def direct(name: str, shape: type[Asked], function: Callable[[Asked], Json]) -> Route:
        return _route(name, shape, lambda asked, _: function(asked))

    def page(request: Request) -> Response:
        found = files.get(request.path_params.get("name", "index.html"))
        return Response(found[0], media_type=found[1]) if found else PlainTextResponse("There is no such page.", 404)

    def backdrop(request: Request) -> Response:
        wanted = catalog.Wanted(request.query_params.get("book", ""), scenario=request.query_params.get("scenario", ""))
        with contextlib.suppress(RulesError):
            if path := workers.run(catalog.backdrop, wanted, threading.Event()):
                return FileResponse(path, media_type="image/" + picture_kind(path).replace("jpg", "jpeg"))
        return PlainTextResponse("There is no such picture.", 404)

    @contextlib.asynccontextmanager
    async def lifespan(_: Any) -> AsyncIterator[None]:
        with contextlib.closing(workers), contextlib.closing(saved):
            yield

    routes = [
        direct("shelf", Held, lambda _: catalog.contents_of(shelf)),
        _route("book", catalog.Wanted, watch.book),
        direct("edited", Held, watch.edited),
        job("diagram", catalog.Wanted, catalog.diagram),
        job("form", situations.Opening, situations.form),
        job("walk", walks.Walk, walks.walk),
        job("chances", walks.Walk, walks.chances),
        job("odds", studies.Study, studies.study),
        job("diff", errata.Comparison, errata.compare),
        direct("games", Held, saved.listing),
        direct("begin", NewGame, saved.begin),
        direct("move", Move, saved.move),
        direct("origin", Revisit, saved.origin),
        direct("replay", Revisit, saved.replay),
        Route("/backdrop", backdrop),
        Route("/", page),
        Route("/{name}", page),
    ]
    return Guard(Starlette(routes=routes, lifespan=lifespan), token, names)
