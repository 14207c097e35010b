"""Serves the workbench over HTTP: its handlers, with their jobs done in worker processes, and the page's files."""

import asyncio
import contextlib
import functools
import os
import threading
from collections.abc import AsyncIterator, Collection
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from rulesdsl.base.diagnostics import Code, RulesError, own_failure
from rulesdsl.base.pool import Cancelled, Pool
from rulesdsl.render.rulebook.page import content_policy
from rulesdsl.web.guard import Guard
from rulesdsl.web.page_files import TYPES, page_files
from rulesdsl.web.page_phrases import page_phrases
from rulesdsl.web.pictures import Pictures
from rulesdsl.workbench import contents, logs, passages
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.handlers import Failed, Workbench, written
from rulesdsl.workbench.reader import PLAYER, Reader
from rulesdsl.workbench.served_books import ServedBooks

_MOST_BYTES = 8_000_000
_SANDBOX = "allow-scripts allow-modals allow-popups allow-popups-to-escape-sandbox"  # printing is a modal


def _reply(text: str, status: int = 200) -> Response:
    return Response(text, status, media_type="application/json")


async def _body(request: Request) -> bytes:
    """Raises RulesError."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise Code.LIMIT.error(f"the request is larger than the limit, {_MOST_BYTES:,} bytes")
    return bytes(body)


def _route(name: str, workbench: Workbench, workers: Pool[BookCache]) -> Route:
    """Its handler runs in a thread. A page cancels a job by going away."""

    async def endpoint(request: Request) -> Response:
        unwanted = threading.Event()
        try:
            body = await _body(request)
            gone = asyncio.ensure_future(request.receive())
            gone.add_done_callback(lambda _: unwanted.set())
            try:
                return _reply(
                    await run_in_threadpool(
                        workbench.handle, name, body, lambda job, request: workers.run(job, request, unwanted)
                    )
                )
            finally:
                gone.cancel()
        except (Cancelled, ClientDisconnect):
            return Response(status_code=204)
        except RulesError as error:
            return _reply(written(Failed(logs.faults(error.diagnostics))))
        except Exception as error:
            return _reply(written(Failed(logs.faults([own_failure(error)]))), 500)

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def application(
    served: ServedBooks, folder: str, token: str | None = None, names: Collection[str] = (), start: Reader = PLAYER
) -> ASGIApp:
    """Games are saved in `folder`. `start` is who reads a page, until they say otherwise."""
    workers = Pool(functools.partial(BookCache, served), most=8, most_idle=2)
    workbench, files = Workbench(served, folder, start, tuple(page_phrases())), page_files()
    pictures = Pictures(served, lambda wanted: workers.run(contents.pictures, wanted, threading.Event()))

    def page(request: Request) -> Response:
        """It is looked up by name, so that no request ever names a path."""
        name = request.path_params.get("name", "index.html")
        if name not in files:
            return PlainTextResponse("There is no such page.", 404)
        return Response(files[name], media_type=TYPES[os.path.splitext(name)[1]])

    def rulebook(request: Request) -> Response:
        """It is sandboxed, so that it could not use the workbench even if it ran an author's script."""
        query = request.query_params
        wanted = contents.Wanted(query.get("book", ""), reader=Reader("author" in query, query.get("language", "")))
        try:
            text = workers.run(passages.rulebook, wanted, threading.Event())
        except RulesError as error:
            return PlainTextResponse(str(error).encode(errors="replace"), 404)
        policy = f"{content_policy()}; frame-ancestors 'none'; sandbox {_SANDBOX}"
        return HTMLResponse(text, headers={"Content-Security-Policy": policy})

    @contextlib.asynccontextmanager
    async def lifespan(_: Any) -> AsyncIterator[None]:
        with contextlib.closing(workers), contextlib.closing(workbench):
            yield

    routes = [
        *(_route(name, workbench, workers) for name in workbench.handlers),
        Route("/backdrop", pictures.respond),
        Route("/rulebook", rulebook),
        Route("/", page),
        Route("/{name}", page),
    ]
    return Guard(Starlette(routes=routes, lifespan=lifespan), token, names)
