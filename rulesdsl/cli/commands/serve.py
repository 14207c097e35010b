"""`rulesdsl serve`: serves the workbench."""

import errno
import os
import re
import secrets
import socket
import sys
import webbrowser

import click

from rulesdsl.base.diagnostics import Code
from rulesdsl.cli import options, output, reader

_USUAL_PORT = 8642
_PORTS_TRIED = 20
_TOKEN = re.compile(r"[A-Za-z0-9_-]{12,200}")
_PUBLIC_URL = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[\w./~-]*)?", re.IGNORECASE | re.ASCII)


@click.command("serve")
@click.argument("books", metavar="[BOOK]...", nargs=-1)
@click.option("--port", type=click.IntRange(0, 65535), help=f"Default: {_USUAL_PORT}, or the next that is free.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 lets a phone in, with a token.")
@click.option("--public-url", metavar="URL", help="The address of a proxy in front of it, for players elsewhere.")
@click.option("--token", envvar="RULESDSL_TOKEN", help="Require this token, in place of a new one at each start.")
@click.option("--saves", default=os.curdir, metavar="FOLDER", help="Where games are saved. Default: this folder.")
@click.option("--open/--no-open", "opens", default=None, help="Open a browser. Default: only from a terminal.")
@options.together(reader.options, options.no_colour)
def command(
    books: tuple[str, ...],
    port: int | None,
    host: str,
    public_url: str | None,
    token: str | None,
    saves: str,
    opens: bool | None,
) -> int:
    """Open the workbench in a browser: step, play, odds and diff.

    It offers each BOOK, or else the rulebooks in this folder, and the bundled ones.
    """
    import uvicorn

    from rulesdsl.formats.po_files import locale_named
    from rulesdsl.web.guard import is_loopback
    from rulesdsl.web.server import application
    from rulesdsl.workbench.reader import Reader
    from rulesdsl.workbench.served_books import served_books

    if token is not None and not _TOKEN.fullmatch(token):
        raise click.UsageError("a token is 12 to 200 letters, digits, `-` and `_`")
    public = _public(public_url) if public_url is not None else ""
    served, is_local = served_books(books), is_loopback(host)
    language = reader.wanted_language()
    start = Reader(reader.is_author(), language and str(locale_named(language)))
    token = token or (None if is_local and not public else secrets.token_urlsafe(16))
    with _listener(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        everywhere = bound in ("0.0.0.0", "::")
        here = _address("localhost" if everywhere else host, port, token)
        output.say(f"The workbench is at {here}", bold=True)
        reached_at = [] if is_local else _own_addresses() if everywhere else [host]
        if not is_local:
            _invite([_address(each, port, token) for each in reached_at])
        if address := public or next((_address(each, port, None) for each in reached_at), ""):
            output.say(f"Links to seats start with {address}seat/")
        output.say(f"Games are saved in {os.path.abspath(saves)}. Ctrl-C stops the server.", dim=True)
        sys.stdout.flush()
        if opens or (opens is None and sys.stdout.isatty() and _has_screen()):
            webbrowser.open(here)
        name = socket.gethostname()
        app = application(served, saves, token, [host, name, f"{name}.local"], start, address)
        config = uvicorn.Config(app, log_level="critical", ws="none", proxy_headers=False, timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
    return 0


def _public(url: str) -> str:
    """As a browser writes it in an Origin, and with a slash at its end."""
    found = _PUBLIC_URL.fullmatch(url)
    if not found:
        raise click.UsageError("--public-url takes an address such as https://games.example.org/")
    scheme, name, port, path = found[1].lower(), found[2].lower(), found[3] or "", found[4] or ""
    is_usual = (scheme, port) in (("http", ":80"), ("https", ":443"))
    return f"{scheme}://{name}{'' if is_usual else port}{path.rstrip('/')}/"


def _listener(host: str, port: int | None) -> socket.socket:
    """Raises RulesError."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for each in range(_USUAL_PORT, _USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((host, each), family=family)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                fix = "give an address of this machine, or 0.0.0.0 for all of them"
                raise Code.SYSTEM.error(f"this machine cannot listen at `{host}`", fix=fix) from None
    raise Code.SYSTEM.error(f"port {each} is in use, or is not allowed", fix="give another with `--port`")


def _address(host: str, port: int | None, token: str | None) -> str:
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    return f"{address}?token={token}" if token else address


def _own_addresses() -> list[str]:
    import ifaddr

    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str))
    usable = (address for address in found if not address.startswith(("127.", "169.254.")))
    return sorted(usable, key=lambda address: not address.startswith("192.168."))  # a home network's come first


def _invite(addresses: list[str]) -> None:
    for address in addresses:
        output.say(f"On a phone on the same network, open {address}")
    if addresses and sys.stdout.isatty():
        import segno

        segno.make(addresses[0]).terminal(compact=True, border=2)
    output.say("The connection is not encrypted, so use it only on a network that you trust.", dim=True)


def _has_screen() -> bool:
    """Without one, the only browser is a text one, which would take over the terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
