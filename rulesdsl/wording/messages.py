"""Messages: an id and typed arguments. Nothing looks inside a finished sentence, since none exists until it is printed.

The id of our own sentence is its `Phrase`. That of an author's text is the text as written, with its holes empty.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from rulesdsl.base.numbers import Number
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import KindType, ListOf, Type, without_none
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.wording.phrases import Phrase

Words: TypeAlias = tuple[str | None, ...]  # a text as its author wrote it, with None for each hole


class Message(NamedTuple):
    id: Phrase
    arguments: "Mapping[str, Argument]"


class Quotation(NamedTuple):
    """An author's text, with what went into its holes."""

    id: Words
    values: tuple[Value, ...] = ()
    types: tuple[Type, ...] = ()


class OfType(NamedTuple):
    value: Value
    type: Type


class InCell(NamedTuple):
    """A value whose type is that of the cell."""

    value: Value
    cell: Cell


class CellName(NamedTuple):
    cell: Cell


class Signed(NamedTuple):
    amount: Number


class Heading(NamedTuple):
    """A flowchart or a step."""

    name: str
    title: str


class Joined(NamedTuple):
    parts: "tuple[Argument, ...]"
    between: str = ", "


class Listed(NamedTuple):
    """As in "a, b and c"."""

    parts: "tuple[Argument, ...]"


# A bare `str` is a name or a title from the rules.
Argument: TypeAlias = Message | Quotation | OfType | InCell | CellName | Signed | Heading | Joined | Listed | str | int


def message(id_: Phrase, **arguments: Argument) -> Message:
    return Message(id_, arguments)


def named_values(signature: Signature, arguments: Sequence[Value]) -> tuple[Message, ...]:
    pairs = zip(signature.parameters, arguments, strict=False)
    return tuple(message(Phrase.NAMED_VALUE, name=each.name, value=OfType(value, each.type)) for each, value in pairs)


class Worded(str):
    """A prompt, reason or announcement. It is a value that rules can read and saves hold, and it keeps its message."""

    __slots__ = ("depth", "message")

    message: Argument
    depth: int  # of texts within texts


class Spoken(str):
    """A text that is already in the reader's words and language."""

    __slots__ = ()


def message_of(text: str) -> Argument:
    return text.message if isinstance(text, Worded) else Quotation((text,))


def units_in(part: Argument) -> Iterator[str]:
    """The ids of the units that a message names."""
    match part:
        case Message(_, arguments):
            yield from (unit for each in arguments.values() for unit in units_in(each))
        case Joined(parts) | Listed(parts):
            yield from (unit for each in parts for unit in units_in(each))
        case Quotation(_, values, types):
            yield from (unit for pair in zip(values, types, strict=True) for unit in units_in(OfType(*pair)))
        case OfType(Worded(message=inner)):
            yield from units_in(inner)
        case OfType(value, type_):
            match value, without_none(type_):
                case str(unit), KindType():
                    yield unit
                case tuple(items), ListOf(item):
                    yield from (unit for each in items for unit in units_in(OfType(each, item)))
