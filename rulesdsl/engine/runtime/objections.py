"""Why a menu does not offer something, put into words only if somebody asks.

Most refusals are never read. So a guard that fails gives an *objection*: its reason, the arguments of the draft, and
the values of the reason's holes.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, overload

from rulesdsl.book.types import Type
from rulesdsl.engine.pauses import Refusal
from rulesdsl.engine.runtime import values
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Deed, Value, to_text
from rulesdsl.wording.messages import Words
from rulesdsl.wording.voice import UNKNOWN

Arguments: TypeAlias = tuple[Value, ...]
Objection: TypeAlias = tuple[Any, ...]  # (a Reason, the Arguments or None, *the holes)
_Refused: TypeAlias = tuple[Value, Refusal]


class Reason(NamedTuple):
    site: Site
    words: Words | None = None  # None if its one hole is the whole text
    types: tuple[Type, ...] | None = None  # of the holes, if the text is to keep its message


def as_refusal(menu: str, kind: str, objection: Objection, world: RunWorld | None = None) -> Refusal:
    """Words that a rule can read are made within the limits of its `world`."""
    (site, words, types), arguments, holes = objection[0], objection[1], objection[2:]
    if words is None:
        text = holes[0]
    else:
        holes = tuple(map(_unless_hidden, holes)) if world is None else holes
        parts = values.filled(words, holes)
        text = "".join(map(to_text, parts)) if world is None else values.join(world, *parts)
        text = text if types is None else values.quotation(text, words, types, holes)
    return Refusal(site, text, None if arguments is None else Deed(menu, kind, arguments))


def _unless_hidden(hole: Value) -> Value:
    """The run may have been on a side's view."""
    try:
        to_text(hole)
    except TypeError:
        return UNKNOWN
    return hole


class Refusals(Sequence[_Refused]):
    """As a tuple of each option that is refused, with its Refusal."""

    __slots__ = ("_draft", "_objections", "_worded")

    def __init__(self, draft: Deed, objections: Sequence[tuple[Value, Objection]]) -> None:
        self._draft, self._objections = draft, objections
        self._worded: tuple[_Refused, ...] | None = None

    def _all(self) -> tuple[_Refused, ...]:
        if self._worded is None:
            menu, kind, _ = self._draft
            self._worded = tuple((it, as_refusal(menu, kind or str(it), why)) for it, why in self._objections)
        return self._worded

    def __len__(self) -> int:
        return len(self._objections)

    def __iter__(self) -> Iterator[_Refused]:
        return iter(self._all())

    @overload
    def __getitem__(self, index: int) -> _Refused: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[_Refused]: ...
    def __getitem__(self, index: int | slice) -> _Refused | Sequence[_Refused]:
        return self._all()[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._all() == tuple(other)

    def __hash__(self) -> int:
        return hash(self._all())

    def __repr__(self) -> str:
        return repr(self._all())
