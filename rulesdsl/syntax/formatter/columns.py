"""Lines up the bars of a table, by the width that its cells have on a screen."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from wcwidth import wcswidth, wcwidth


class Cells(NamedTuple):
    texts: list[str]
    ruled: bool  # a Markdown rule such as `|---|--:|`, whose colons say how the columns are aligned


def width_of(text: str) -> int:
    whole = wcswidth(text)
    return whole if whole >= 0 else sum(max(wcwidth(char), 0) for char in text)  # a control character has no width


def aligned(rows: Sequence[Cells]) -> list[str]:
    """One line for each row. At least one is not a rule."""
    columns = itertools.zip_longest(*(row.texts for row in rows if not row.ruled), fillvalue="")
    widths = [max(1, *map(width_of, column)) for column in columns]
    leanings = _leanings(next((row.texts for row in rows if row.ruled), []), len(widths))
    lines = []
    for row in rows:
        if row.ruled:
            cells = list(map(_rule, widths, _leanings(row.texts, len(widths))))
        else:
            cells = list(map(_padded, row.texts, widths, leanings))
        lines.append(f"|{'|'.join(cells)}|")
    return lines


def _leanings(rule: Sequence[str], count: int) -> list[tuple[bool, bool]]:
    """For each column, whether the rule has a colon at its left and at its right."""
    return [(text.startswith(":"), text.endswith(":")) for text in [*rule, *[""] * count][:count]]


def _rule(width: int, leaning: tuple[bool, bool]) -> str:
    left, right = (":" if colon else "-" for colon in leaning)
    return left + "-" * width + right


def _padded(text: str, width: int, leaning: tuple[bool, bool]) -> str:
    spare = width - width_of(text)
    before = 0 if not leaning[1] else spare // 2 if leaning[0] else spare
    return f" {' ' * before}{text}{' ' * (spare - before)} "
