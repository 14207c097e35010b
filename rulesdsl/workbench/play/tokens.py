"""Seats' tokens: making one, and finding the game and side that it stands for."""

import contextlib
import hashlib
import os
import secrets
import threading

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats import companions


@attrs.frozen
class Ticket:
    """What a token was found to stand for."""

    game: str
    side: str  # PUBLIC for the observers
    digest: str

    @property
    def reading_key(self) -> str:
        """It opens the game's pictures and rulebook and nothing else, so it may stand in an address, and in a log."""
        return digest_of_token(f"reading {self.digest}")[:32]


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest_of_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Tickets:
    """Those of the companions in a folder, as they are on the disk now. Mutable, and safe to use from many threads."""

    def __init__(self, folder: str) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._read: dict[str, tuple[tuple[int, ...], list[Ticket]]] = {}  # by game, after its companion's stamp

    def for_token(self, token: str) -> Ticket | None:
        digest = digest_of_token(token)
        return _only([each for each in self._all() if _same(each.digest, digest)])

    def for_reading(self, key: str) -> Ticket | None:
        return _only([each for each in self._all() if _same(each.reading_key, key)])

    def _all(self) -> list[Ticket]:
        names = []
        with contextlib.suppress(OSError):
            names = os.listdir(self._folder)
        with self._lock:
            games = (name.removesuffix(companions.SUFFIX) for name in names if name.endswith(companions.SUFFIX))
            self._read = {game: self._of(game) for game in games}
            return [ticket for _, tickets in self._read.values() for ticket in tickets]

    def _of(self, game: str) -> tuple[tuple[int, ...], list[Ticket]]:
        save = os.path.join(self._folder, game)
        stamp = companions.stamp(companions.path_of(save))
        if game in self._read and self._read[game][0] == stamp:
            return self._read[game]
        try:
            seats = companions.read_companion(save).seats
        except RulesError:  # the host is told, on opening the game
            seats = {}
        return stamp, [Ticket(game, side, seat.digest) for side, seat in seats.items()]


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))


def _only(found: list[Ticket]) -> Ticket | None:
    """A copy of a game beside it has the same seats. The shorter name is taken to be the original's."""
    return min(found, key=lambda ticket: (len(ticket.game), ticket.game), default=None)
