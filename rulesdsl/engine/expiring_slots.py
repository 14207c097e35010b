"""A persistent set of the owners that have an expiring slot set, as a value that a cell can hold.

The same owners always make the same value, so that worlds with the same markers stay equal. A few are one sorted tuple.
Many are dealt into piles, each a sorted tuple: a change then copies one pile and shares the rest, so a trace, which
keeps every version, does not grow with the square of their number.
"""

import itertools
import zlib
from collections.abc import Collection
from typing import Any, TypeAlias

from rulesdsl.kernel.values import Value

Holders: TypeAlias = tuple[Any, ...]

FEW = 32
_PILES = 64


def gathered(owners: Collection[Value]) -> Holders:
    in_order = sorted(owners, key=str)
    if len(owners) <= FEW:
        return tuple(in_order)
    piles: list[list[Value]] = [[] for _ in range(_PILES)]
    for owner in in_order:
        piles[_pile_of(owner)].append(owner)
    return tuple(map(tuple, piles))


def listed(holders: Holders) -> Collection[Value]:
    return sorted(itertools.chain(*holders), key=str) if _is_dealt(holders) else holders


def changed(holders: Holders, owner: Value, holds: bool) -> Holders:
    if not _is_dealt(holders):
        return holders if holds == (owner in holders) else gathered(set(holders) ^ {owner})
    place = _pile_of(owner)
    if holds == (owner in holders[place]):
        return holders
    piles = (*holders[:place], tuple(sorted(set(holders[place]) ^ {owner}, key=str)), *holders[place + 1 :])
    return piles if holds or sum(map(len, piles)) > FEW else gathered(listed(piles))


def _is_dealt(holders: Holders) -> bool:
    return bool(holders) and type(holders[0]) is tuple


def _pile_of(owner: Value) -> int:
    return zlib.crc32(ascii(owner).encode()) % _PILES  # Python's own hash differs from one process to the next
