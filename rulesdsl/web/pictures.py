"""Serves the owner's pictures: only those that a scenario names, and only from the folders that are served."""

import os
import threading
import time
from collections.abc import Callable, Mapping

from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.project.scenarios import IMAGE_KINDS
from rulesdsl.workbench.contents import Wanted
from rulesdsl.workbench.served_books import ServedBooks, is_within

# An SVG may hold a script, which must not run even if the picture is opened by itself.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox"
_TYPES = {"jpg": "jpeg", "svg": "svg+xml"}
_FRESH = 2  # seconds


class Pictures:
    """Mutable. A page asks for hundreds of counters at once, so one listing of a scenario's art serves them all."""

    def __init__(self, served: ServedBooks, listed: Callable[[Wanted], Mapping[str, str]]) -> None:
        self._served, self._listed = served, listed
        self._lock = threading.Lock()
        self._last: tuple[Wanted, float, Mapping[str, str]] | None = None

    def respond(self, request: Request) -> Response:
        query = request.query_params
        return self.picture(Wanted(query.get("book", ""), scenario=query.get("scenario", "")), query.get("art", ""))

    def picture(self, wanted: Wanted, art: str) -> Response:
        named = self._path(wanted, art)
        path = os.path.realpath(named) if named and "\0" not in named else ""
        kind = path.rpartition(".")[2].lower()
        if not (kind in IMAGE_KINDS and os.path.isfile(path) and is_within(path, self._served.folders)):
            return PlainTextResponse("There is no such picture.", 404)
        headers = {"Content-Security-Policy": _POLICY}
        return FileResponse(path, media_type=f"image/{_TYPES.get(kind, kind)}", headers=headers)

    def _path(self, wanted: Wanted, art: str) -> str | None:
        with self._lock:
            if not (art and self._last and self._last[0] == wanted and time.monotonic() < self._last[1]):
                try:
                    paths = self._listed(wanted)
                except RulesError:
                    return None
                self._last = wanted, time.monotonic() + _FRESH, paths
            return self._last[2].get(art)
