"""Keeps text as text in Markdown."""

import re

from rulesdsl.base.report import printable

# Whatever could start markup, a link, a mention, an emoji or a formula. A `_` inside a word starts nothing.
_SPECIAL = re.compile(r"[\\`*\[\]<>&|~#$@!{}]|(?<![^\W_])_|_(?![^\W_])|(?<!\d):(?=\S)|:(?=[^\s\d])|(?<=www)\.")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+=.)])")


def escaped(text: str) -> str:
    """For plain CommonMark, as in an editor. It leaves `@`, so a citation can still be read from it."""
    return re.sub(r"[\\`*_\[\]<>&#|~!]", r"\\\g<0>", text.replace("\n", " "))


def inert(text: str) -> str:
    """For GitHub and forums, which mark up more."""
    return _SPECIAL.sub(lambda found: "\\" + found[0], printable(text))


def inert_start(line: str) -> str:
    """A line of text that is `escaped` or `inert`, so that it starts no list and underlines no heading."""
    return _OPENS_A_BLOCK.sub(r"\1\\\2", line)


def fence_for(text: str, least: int = 3) -> str:
    """More backticks than it has in a row."""
    return "`" * max(least, 1 + max(map(len, re.findall("`+", text)), default=0))
