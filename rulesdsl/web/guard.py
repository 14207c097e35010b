"""Middleware that checks each request's host, origin and token, and adds the security headers.

Any web page that the player has open can send requests to this machine. So a request must be addressed to a name of
ours (against DNS rebinding), and must come from our own page. Beyond localhost it must also bring the host's token,
unless it is for the seats' application, which has tokens of its own.
"""

import ipaddress
import secrets
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import Message, Receive, Scope, Send

SEATS = "/seat/"

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_A_MONTH = 30 * 24 * 60 * 60


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _host_name(header: str) -> str:
    name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
    return name.lower()


class Guard:
    """With a `token`, any address of this machine will do as the host, and so will `names` and that of `address`."""

    def __init__(
        self, hosts: Starlette, seats: Starlette, token: str | None, names: Collection[str] = (), address: str = ""
    ) -> None:
        self.hosts, self.seats, self._token = hosts, seats, token
        public = urlsplit(address)
        self._names = {name.lower() for name in (*names, public.hostname) if name}
        self._origin = f"{public.scheme}://{public.netloc}" if address else None  # a proxy may rewrite the Host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update({name: value for name, value in _HEADERS.items() if name not in headers})
            await send(message)

        if scope["type"] == "http":
            is_seats = scope["path"].startswith(SEATS)
            app = self._turned_back(Request(scope), is_seats) or (self.seats if is_seats else self.hosts)
            await app(scope, receive, send_with_headers)
        elif scope["type"] == "lifespan":
            await self.hosts(scope, receive, send)

    def _turned_back(self, request: Request, is_seats: bool) -> Response | None:
        host = request.headers.get("host", "")
        name = _host_name(host)
        if not (is_loopback(name) or (self._token and (_is_address(name) or name in self._names))):
            return PlainTextResponse("This workbench does not answer to that host name.", 421)
        origin = request.headers.get("origin")
        if origin not in (None, self._origin, f"http://{host}", f"https://{host}"):
            return PlainTextResponse("This workbench answers only its own page.", 403)
        if request.method == "POST" and request.headers.get("content-type", "").split(";")[0] != "application/json":
            return PlainTextResponse("This workbench takes only JSON.", 415)  # which no other site's form can send
        return self._without_token(request, host) if self._token and not is_seats else None

    def _without_token(self, request: Request, host: str) -> Response | None:
        cookie = "rulesdsl_" + "".join(filter(str.isdecimal, host.rpartition(":")[2]))  # cookies know no ports
        if self._is_token(offered := request.query_params.get("token", "")):
            response = RedirectResponse("./", 303)  # so that it stays out of the address bar and the history
            response.set_cookie(cookie, offered, _A_MONTH, httponly=True, samesite="lax")
            return response
        if self._is_token(request.cookies.get(cookie, "")):
            return None
        return PlainTextResponse("Open the address that `rulesdsl serve` printed, with its token.", 401)

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), (self._token or "").encode())
