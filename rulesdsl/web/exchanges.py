"""A JSON request and its reply over HTTP: reading it, doing it in a thread, and holding it until there is news."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, own_failure
from rulesdsl.base.pool import Cancelled, Pool
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.workbench import logs
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.handlers import Failed, JobRunner, written
from rulesdsl.workbench.play.replies import Followed
from rulesdsl.workbench.saved_games import NoSuchSeat

LONGEST_HOLD = 25.0  # seconds; proxies give up on a quiet request after 60 or so

_NO_NEWS = written(Followed(changed=False))
_MAKE_NEWS = ("move", "invite")

Answer: TypeAlias = Callable[[Request, bytes, JobRunner], str]  # raises NoSuchSeat


def _reply(text: str, status: int = 200) -> Response:
    return Response(text, status, media_type="application/json")


async def _body(request: Request, most: int) -> bytes:
    """Raises RulesError."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise Code.LIMIT.error(f"the request is larger than the limit, {most:,} bytes")
    return bytes(body)


class Exchanges:
    """Mutable, and for the event loop's thread alone."""

    def __init__(self, workers: Pool[BookCache]) -> None:
        self._workers = workers
        self._held: set[asyncio.Future[None]] = set()

    def route(
        self, path: str, answer: Answer, failed: Callable[[Sequence[Diagnostic]], Failed], most_bytes: int
    ) -> Route:
        """A page cancels a job by going away."""
        makes_news = path.rpartition("/")[2] in _MAKE_NEWS

        async def endpoint(request: Request) -> Response:
            try:
                return _reply(await self._answered(request, answer, await _body(request, most_bytes)))
            except (Cancelled, ClientDisconnect):
                return Response(status_code=204)
            except NoSuchSeat:
                return _reply(written(Failed(logs.faults([Diagnostic(SeatPhrase.NO_SUCH_SEAT.value)]))), 403)
            except RulesError as error:
                return _reply(written(failed(error.diagnostics)))
            except Exception as error:
                return _reply(written(failed([own_failure(error)])), 500)
            finally:
                if makes_news:
                    self._wake()

        return Route(path, endpoint, methods=["POST"])

    def _wake(self) -> None:
        while self._held:
            self._held.pop().set_result(None)

    async def _answered(self, request: Request, answer: Answer, body: bytes) -> str:
        """A `follow` with no news is asked again after each move. When it gives up does not depend on those moves."""
        loop, unwanted = asyncio.get_running_loop(), threading.Event()
        until = loop.time() + (LONGEST_HOLD if "hold" in request.query_params else 0)
        gone = asyncio.ensure_future(request.receive())
        gone.add_done_callback(lambda _: unwanted.set())
        try:
            while True:
                self._held.add(woken := loop.create_future())
                try:
                    reply = await run_in_threadpool(
                        answer, request, body, lambda job, asked: self._workers.run(job, asked, unwanted)
                    )
                    if reply != _NO_NEWS or loop.time() >= until:
                        return reply
                    either: list[asyncio.Future[Any]] = [woken, gone]
                    await asyncio.wait(either, timeout=until - loop.time(), return_when=asyncio.FIRST_COMPLETED)
                    if not woken.done():
                        return reply
                finally:
                    self._held.discard(woken)
        finally:
            gone.cancel()
