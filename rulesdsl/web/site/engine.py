"""The workbench as it runs in a browser's worker, in a folder that holds the engine and one rulebook."""

import functools
import gc
import json
import os
from collections.abc import Callable
from pathlib import Path

from rulesdsl.base.diagnostics import own_failure
from rulesdsl.base.garbage_collection import collect_seldom
from rulesdsl.engine.program import Mode
from rulesdsl.formats.po_files import Entry
from rulesdsl.syntax import lalr_tables
from rulesdsl.workbench import logs
from rulesdsl.workbench.book_cache import LoadedBook
from rulesdsl.workbench.handlers import Failed, Workbench, written
from rulesdsl.workbench.languages import tag_of
from rulesdsl.workbench.served_books import ServedBooks

SETTINGS = "engine.json"
TABLES = "grammar/tables.json"

_MODES = (Mode(traced=True, table=True), Mode(traced=True), Mode())  # Step with no map, Step with one, and Odds


class Engine:
    """Mutable."""

    def __init__(self) -> None:
        collect_seldom()
        settings = json.loads(Path(SETTINGS).read_bytes())
        lalr_tables.adopt(Path(TABLES).read_bytes())
        self._key: str = settings["key"]
        spec = "+".join(map(os.path.abspath, settings["roots"]))
        served = ServedBooks({self._key: spec}, (self._key,), (os.getcwd(),), is_fixed=True)
        self._workbench = Workbench(served, os.curdir, phrases=[Entry(**each) for each in settings["phrases"]])

    def preparations(self) -> list[Callable[[], object]]:
        """The slow things that any visit would need. The worker does them in turn, and then saves its memory."""
        compiling = [functools.partial(self._compile, mode) for mode in _MODES]
        return [self._load, *compiling, self._open_pages, gc.collect, gc.freeze]

    def _load(self) -> LoadedBook:
        return self._workbench.cache.open(self._key)

    def _compile(self, mode: Mode) -> None:
        self._load().project.program(mode)

    def _open_pages(self) -> None:
        for tag in map(tag_of, self._load().languages):
            request = json.dumps({"book": self._key, "preferred": [tag], "reader": {"language": tag}, "words": "rule"})
            for route in ("words", "books", "book", "search"):
                self._workbench.handle(route, request)

    def answer(self, route: str, body: str) -> str:
        try:
            return self._workbench.handle(route, body)
        except Exception as error:
            return written(Failed(logs.faults([own_failure(error)])))
