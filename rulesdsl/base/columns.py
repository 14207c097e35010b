"""Measures, pads and wraps text by the columns that a terminal gives it."""

import re
import textwrap

from rulesdsl.base.typography import WIDE, WIDE_BREAK

# These are slow to compile, so that is left until some text is not ASCII.
_ANY_WIDE = f"[{WIDE}]"
_SPACE = "(?<! )(?= )"
_BREAK = f"{_SPACE}|{WIDE_BREAK}"


def columns(text: str) -> int:
    if text.isascii() and text.isprintable():
        return len(text)
    from wcwidth import wcswidth  # slow to import, and most output has no need of it

    return max(0, wcswidth(text))


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def filled(text: str, width: int, first: str = "", later: str = "") -> list[str]:
    """As few lines as hold it, after their indents. A word that is wider than a line is left whole."""
    lines, line = list[str](), ""
    for word in filter(str.strip, re.split(_SPACE if text.isascii() else _BREAK, text)):
        if line and columns((later if lines else first) + line + word) > width:
            lines.append(line)
            line = ""
        line += word if line else word.lstrip(" ")
    return [(later if place else first) + each for place, each in enumerate([*lines, line])]


def wrapped(text: str, width: int, first: str = "", later: str = "") -> list[str]:
    """As `filled`. Narrow text may also be broken at a hyphen, or inside a word that no line could hold."""
    if not text.isascii() and re.search(_ANY_WIDE, text):
        return filled(text, width, first, later)
    return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=later)
