"""Completion: asks the checker what may be written at a place, by putting there a name that nothing declares."""

from collections.abc import Mapping

import attrs

from rulesdsl.book.code import Local
from rulesdsl.book.types import Type

CURSOR = "the_cursor_is_here_0"


@attrs.define
class Sight:
    """Mutable: what the checker knew when it met that name."""

    offered: list[str] = attrs.Factory(list)  # the names among which it looked for a likely spelling
    owner: Type | None = None  # of what stands before the dot
    locals: list[Local] | None = None  # None unless the name stands for a value
    wanted: Type | None = None
    cast: Mapping[str, str] = attrs.Factory(dict)
    library: str = ""  # with its dot, if the cursor follows one's name
