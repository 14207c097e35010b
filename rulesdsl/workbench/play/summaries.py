"""What the lobby says of each save. A summary takes a replay, so it is kept in a file until that save changes."""

import contextlib
import json
import os
import threading
from collections.abc import Mapping, Sequence

import attrs
import cattrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats import companions, save_files
from rulesdsl.play.saves.packed_rules import unpack
from rulesdsl.project.safe_write import write_private
from rulesdsl.workbench.contents import header_of

INDEX = ".rulesdsl-games.json"


@attrs.frozen(kw_only=True)
class Summary:
    """It holds only what every side may see."""

    scenario: str
    heading: str
    verdict: str
    awaited: Sequence[str]  # by their names
    is_apart: bool
    has_failed: bool


@attrs.frozen
class Known:
    stamp: tuple[int, ...]
    name: str = ""  # of its rulebook's last layer
    title: str = ""
    summaries: Mapping[str, Summary] = attrs.field(factory=dict)  # by language


def stamp_of(path: str) -> tuple[int, ...]:
    return *companions.stamp(path), *companions.stamp(companions.path_of(path))


class Summaries:
    """Mutable, and safe to use from many threads. Its file is only a cache, so any trouble with that is passed over."""

    def __init__(self, folder: str) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._known: dict[str, Known] = {}
        with (
            contextlib.suppress(
                OSError, ValueError, TypeError, AttributeError, RecursionError, cattrs.BaseValidationError
            ),
            open(os.path.join(folder, INDEX), "rb") as file,
        ):
            self._known = cattrs.structure(json.load(file), dict[str, Known])

    def known(self, game: str) -> Known:
        """With no summaries, if the save has changed since they were made."""
        path = os.path.join(self._folder, game)
        stamp = stamp_of(path)
        with self._lock:
            if game not in self._known or self._known[game].stamp != stamp:
                self._known[game] = Known(stamp, *_rulebook_of(path))
            return self._known[game]

    def keep(self, game: str, known: Known, language: str, summary: Summary) -> None:
        with self._lock:
            self._known[game] = attrs.evolve(known, summaries={**known.summaries, language: summary})
            kept = {
                name: each for name, each in self._known.items() if os.path.exists(os.path.join(self._folder, name))
            }
            with contextlib.suppress(RulesError):
                write_private(os.path.join(self._folder, INDEX), json.dumps(cattrs.unstructure(kept)).encode())


def _rulebook_of(path: str) -> tuple[str, str]:
    """Its name and title."""
    with contextlib.suppress(RulesError):
        project = unpack(save_files.read_header(path).sources)
        if header := header_of(project.files, project.spec):
            return header.name, header.title
    return "", ""
