"""Sorts rule citations in natural order, matches them by prefix, and suggests near ones."""

import re
from collections.abc import Iterable

from rulesdsl.base.lists_and_plurals import closest

_PARTS = re.compile(r"\d+|[^\W\d_]+")


def natural(cite: str) -> tuple[list[tuple[int, int, str]], str]:
    """A key that puts 9 before 10, and 42.2.1 and 42.2a between 42.2 and 42.3."""
    parts = _PARTS.findall(cite.casefold())
    return [(0, len(it.lstrip("0")), it.lstrip("0")) if it.isdecimal() else (1, 0, it) for it in parts], cite


def falls_under(cite: str, wanted: str) -> bool:
    """42.2a and 42.2.1 fall under 42.2, but 42.20 does not."""
    parts, asked = (_PARTS.findall(each.casefold()) for each in (cite, wanted))
    return cite == wanted or (bool(asked) and parts[: len(asked)] == asked)


def chapter_of(cite: str) -> str:
    """42 for 42.2a, and `fire` for `fire.3`."""
    first = _PARTS.search(cite.casefold())
    return first[0] if first else ""


def nearest(wanted: str, cites: Iterable[str]) -> list[str]:
    """For one that no rule carries: its neighbours and the rule above it, or else one that it misspells."""
    known = sorted(set(cites), key=natural)
    kin = [cite for cite in known if falls_under(cite, chapter_of(wanted))]
    place = sum(natural(cite) < natural(wanted) for cite in kin)
    above = [cite for cite in kin if falls_under(wanted, cite)]
    near = [*kin[max(0, place - 1) : place + 1], *above[-1:]] or filter(None, [closest(wanted, known)])
    return list(dict.fromkeys(near))
