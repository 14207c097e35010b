"""Serves the workbench over HTTP: its handlers, with their jobs done in worker processes, and the page's files.

There are two applications. The host's has everything. That of the seats has only what is listed here and in
`seat_handlers`, and is all that lies under `/seat/`.
"""

import contextlib
import functools
import os
import threading
from collections.abc import AsyncIterator, Collection, Mapping
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.pool import Pool
from rulesdsl.render.rulebook.page import content_policy
from rulesdsl.web.exchanges import Exchanges
from rulesdsl.web.guard import SEATS, Guard
from rulesdsl.web.page_files import TYPES, page_files
from rulesdsl.web.page_phrases import page_phrases
from rulesdsl.web.pictures import Pictures
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.workbench import contents, logs, passages
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.handlers import Failed, Workbench
from rulesdsl.workbench.reader import PLAYER, Reader
from rulesdsl.workbench.seat_handlers import SeatDesk, failure_for_seat
from rulesdsl.workbench.served_books import ServedBooks

_MOST_BYTES = 8_000_000
_MOST_BYTES_FROM_A_SEAT = 64_000
_SANDBOX = "allow-scripts allow-modals allow-popups allow-popups-to-escape-sandbox"  # printing is a modal


def _page_routes(root: str, files: Mapping[str, bytes]) -> list[Route]:
    def page(request: Request) -> Response:
        """It is looked up by name, so that no request ever names a path."""
        name = request.path_params.get("name", "index.html")
        if name not in files:
            return PlainTextResponse("There is no such page.", 404)
        return Response(files[name], media_type=TYPES[os.path.splitext(name)[1]])

    return [Route(root, page), Route(f"{root}{{name}}", page)]


def _rulebook(workers: Pool[BookCache], book: str, request: Request) -> Response:
    """It is sandboxed, so that it could not use the workbench even if it ran an author's script. Raises RulesError."""
    query = request.query_params
    wanted = contents.Wanted(book, reader=Reader("author" in query, query.get("language", "")))
    policy = f"{content_policy()}; frame-ancestors 'none'; sandbox {_SANDBOX}"
    text = workers.run(passages.rulebook, wanted, threading.Event())
    return HTMLResponse(text, headers={"Content-Security-Policy": policy})


def _hosts_routes(
    workbench: Workbench, exchanges: Exchanges, pictures: Pictures, workers: Pool[BookCache]
) -> list[Route]:
    def api(name: str) -> Route:
        return exchanges.route(
            f"/api/{name}",
            lambda _, body, run: workbench.handle(name, body, run),
            lambda diagnostics: Failed(logs.faults(diagnostics)),
            _MOST_BYTES,
        )

    def rulebook(request: Request) -> Response:
        try:
            return _rulebook(workers, request.query_params.get("book", ""), request)
        except RulesError as error:
            return PlainTextResponse(str(error).encode(errors="replace"), 404)

    return [*map(api, workbench.handlers), Route("/backdrop", pictures.respond), Route("/rulebook", rulebook)]


def _seats_routes(desk: SeatDesk, exchanges: Exchanges, pictures: Pictures, workers: Pool[BookCache]) -> list[Route]:
    """A token comes in a header, and so stays out of addresses and logs."""

    def api(name: str) -> Route:
        return exchanges.route(
            f"{SEATS}api/{name}",
            lambda it, body, run: desk.handle(name, it.headers.get("x-seat", ""), body, run),
            failure_for_seat,
            _MOST_BYTES_FROM_A_SEAT,
        )

    def reading(is_picture: bool, request: Request) -> Response:
        ticket, art = desk.tickets.for_reading(request.query_params.get("key", "")), request.query_params.get("art", "")
        if ticket is None:
            return PlainTextResponse(SeatPhrase.NO_SUCH_SEAT.value, 403)
        with contextlib.suppress(RulesError):
            home = desk.home(ticket)
            if not is_picture:
                return _rulebook(workers, home.book, request)
            if desk.may_see(ticket, art):
                return pictures.picture(contents.Wanted(home.book, scenario=home.scenario), art)
        return PlainTextResponse("There is no such picture." if is_picture else "There is no such page.", 404)

    return [
        *map(api, desk.handlers),
        Route(f"{SEATS}backdrop", functools.partial(reading, True)),
        Route(f"{SEATS}rulebook", functools.partial(reading, False)),
    ]


def application(
    served: ServedBooks,
    folder: str,
    token: str | None = None,
    names: Collection[str] = (),
    start: Reader = PLAYER,
    address: str = "",
) -> Guard:
    """Games are saved in `folder`. `start` is who reads a page, until they say otherwise.

    `address` is the one at which other machines reach the server, if they can. It ends in a slash.
    """
    workers, phrases = Pool(functools.partial(BookCache, served), most=8, most_idle=2), page_phrases()
    workbench, files, exchanges = Workbench(served, folder, start, phrases, address), page_files(), Exchanges(workers)
    pictures = Pictures(served, lambda wanted: workers.run(contents.pictures, wanted, threading.Event()))
    desk = SeatDesk(workbench.saved, folder, start, phrases)
    seats_files = {**files, "index.html": files["index.html"].replace(b'src="app.js"', b'src="seat.js"')}

    @contextlib.asynccontextmanager
    async def lifespan(_: Any) -> AsyncIterator[None]:
        with contextlib.closing(workers), contextlib.closing(workbench):
            yield

    hosts = [*_hosts_routes(workbench, exchanges, pictures, workers), *_page_routes("/", files)]
    seats = [*_seats_routes(desk, exchanges, pictures, workers), *_page_routes(SEATS, seats_files)]
    return Guard(Starlette(routes=hosts, lifespan=lifespan), Starlette(routes=seats), token, names, address)
