"""Which units and cells a side may not see, and what is left of a value without them."""

from collections.abc import Callable
from typing import Any, Final

from rulesdsl.book.schema import Schema, Slot
from rulesdsl.kernel.values import Cell, Deed, Home, Passage, Value

PUBLIC: Final = ""


def is_hidden_unit(schema: Schema, kind: str | None, owner: Value, side: str) -> bool:
    return kind is not None and owner != side and schema.kinds[kind].secret


def is_hidden_slot(slot: Slot | None, cell: Cell, side: str, schema: Schema, side_of: Callable[[Value], Value]) -> bool:
    if slot is None or not slot.secret:
        return False
    if slot.home is Home.UNIT:
        return side_of(cell[1]) != side
    return not (slot.per == schema.sides and cell[1] == side)


def blanked(value: Any, blank: Any) -> Any:
    """All that is left of a secret: for a list, its length."""
    return (blank,) * len(value) if type(value) is tuple else blank


def without_hidden(value: Any, is_hidden: Callable[[str], bool], blank: Any) -> Any:
    """A value with hidden units left out of its lists, and blanked elsewhere."""
    if isinstance(value, str):
        return blank if is_hidden(value) else value
    if isinstance(value, Deed):
        return value._replace(arguments=tuple(without_hidden(each, is_hidden, blank) for each in value.arguments))
    if isinstance(value, tuple) and not isinstance(value, Passage):
        kept = (each for each in value if not (isinstance(each, str) and is_hidden(each)))
        return tuple(without_hidden(each, is_hidden, blank) for each in kept)
    return value
