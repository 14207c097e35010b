"""Escape analysis for texts: which are only shown to players, and which a rule can read.

A text is shown if it is a prompt, a reason or an announcement, or a part of one, or is kept in a `let` that is used in
no other way. Any other is a value like a number, and so is every name and every reason that goes into it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from typing import Any, TypeVar, get_args

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import actions_of
from rulesdsl.book.code import Native, Operator, menu_of
from rulesdsl.book.model import Book, Define, Flowchart, Invariant, Menu, Table
from rulesdsl.book.schema import About, Signature, Slot
from rulesdsl.book.types import Plain

T = TypeVar("T")

_TEXT_FIELDS: Mapping[type, str] = {
    **dict.fromkeys(get_args(code.Decision | code.Manual), "prompt"),
    code.Say: "text",
    code.Require: "reason",
    Invariant: "reason",
    Define: "asks",
}
_WITHOUT_CODE = (About, Slot, Signature, code.Local, Table)


def text_of(holder: object) -> code.Expr | None:
    """What a node, a fact or an invariant shows."""
    field = _TEXT_FIELDS.get(type(holder))
    return getattr(holder, field) if field else None


def holes_of(text: code.Format) -> list[code.Expr]:
    return [part for part in text.parts if not isinstance(part, str)]


def changed(part: T, change: Callable[[Any, Any], Any]) -> T:
    """`change` is given each piece of code, inner ones first, as it was and with its parts changed."""
    result: Any = part
    if isinstance(part, tuple):
        items = tuple(changed(each, change) for each in part)
        result = items if any(new is not old for new, old in zip(items, part, strict=True)) else part
    elif hasattr(part, "__attrs_attrs__") and not isinstance(part, _WITHOUT_CODE):
        inner = {}
        for field in part.__attrs_attrs__:
            if not field.kw_only and (new := changed(old := getattr(part, field.name), change)) is not old:
                inner[field.name] = new
        result = change(part, attrs.evolve(result, **inner) if inner else part)
    same: T = result
    return same


@attrs.frozen
class Marked:
    """A book in which every text that is shown is a `code.Shown`."""

    book: Book
    read_menus: frozenset[str]  # those whose reasons a rule reads, through `refusal`
    spelt: Mapping[str, tuple[code.Expr, ...]]  # by routine, or "" for the rest: what it turns into a Text value


def marked(book: Book) -> Marked:
    roots: dict[str, Any] = {**book.routines, "": (book.invariants, tuple(book.starts.values()))}
    read: set[str] = set()
    uses = {name: _Uses(root, ()) for name, root in roots.items()}
    while more := {menu for each in uses.values() for menu in each.read_menus()} - read:
        read |= more
        for name, lines in (pair for menu in more for pair in guards_of(book, menu).items()):
            uses[name] = _Uses(roots[name], set(map(id, lines)))
    routines = {name: uses[name].mark(routine) for name, routine in book.routines.items()}
    whole = attrs.evolve(book, routines=routines, invariants=uses[""].mark(book.invariants))
    return Marked(whole, frozenset(read), {name: tuple(each.spelt()) for name, each in uses.items()})


def with_actions(book: Book, menu: str) -> list[str]:
    host = book.routines[menu]
    assert isinstance(host, Menu)
    return [menu, *actions_of(host)]


def guards_of(book: Book, menu: str) -> dict[str, tuple[code.Require, ...]]:
    """The menu's own and its actions', by routine."""
    routines = {name: book.routines[name] for name in with_actions(book, menu)}
    return {name: each.requires for name, each in routines.items() if isinstance(each, Menu | Flowchart)}


class _Uses:
    """How one routine uses its texts. `read` has the ids of the `require` lines whose reasons a rule reads."""

    def __init__(self, root: Any, read: Container[int]) -> None:
        self._nodes = list(code.walk(root))
        self._unread: set[int] = set()  # ids of expressions
        self._variables: Counter[int] = Counter()  # how many of those are each local
        holders = [*(root[0] if isinstance(root, tuple) else [root]), *self._nodes]
        for holder in holders:
            if (text := text_of(holder)) and id(holder) not in read:
                self._spread(text)
            elif tested := _tested_for_none(holder):
                self._spread(tested)
        self._follow_locals()

    def _spread(self, node: code.Expr) -> None:
        if id(node) in self._unread:
            return
        self._unread.add(id(node))
        match node:
            case code.Variable(local):
                self._variables[local.number] += 1
            case code.Format():
                for hole in holes_of(node):
                    self._spread(hole)
            case code.Conditional(_, one, other) | code.Binary(Operator.ADD, one, other, type=Plain.TEXT):
                self._spread(one)
                self._spread(other)

    def _follow_locals(self) -> None:
        uses = defaultdict(set)
        for node in self._nodes:
            if isinstance(node, code.Variable):
                uses[node.local.number].add(id(node))
        for node in reversed(self._nodes):  # a `let` is used only by what follows it
            if isinstance(node, code.Let) and 0 < self._variables[node.local.number] == len(uses[node.local.number]):
                self._spread(node.value)

    def read_menus(self) -> Iterator[str]:
        for node in self._nodes:
            if isinstance(node, code.Builtin) and node.native is Native.REFUSAL and id(node) not in self._unread:
                yield menu_of(node.arguments[0])

    def spelt(self) -> Iterator[code.Expr]:
        for node in (each for each in self._nodes if id(each) not in self._unread):
            match node:
                case code.Format():
                    yield from holes_of(node)
                case code.Builtin(Native.ID | Native.REFUSAL, (subject,)):  # a reason may name the action's arguments
                    yield subject

    def mark(self, root: T) -> T:
        return changed(root, self._mark) if self._unread or any(map(text_of, self._nodes)) else root

    def _mark(self, was: Any, now: Any) -> Any:
        if text := text_of(now):
            return attrs.evolve(now, **{_TEXT_FIELDS[type(now)]: _shown(text)})
        worded = isinstance(now, code.Literal | code.Format | code.Binary) and now.type is Plain.TEXT
        return _shown(now) if worded and id(was) in self._unread else now


def _tested_for_none(node: object) -> code.Expr | None:
    match node:
        case code.Binary(Operator.EQUAL | Operator.UNEQUAL, tested, code.Literal(None)):
            return tested
        case code.Binary(Operator.EQUAL | Operator.UNEQUAL, code.Literal(None), tested):
            return tested
    return None


def _shown(text: code.Expr) -> code.Shown:
    parts: list[str | code.Expr] = []
    for part in _flattened(text):
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        elif part != "":
            parts.append(part)
    return code.Shown(tuple(parts), span=text.span, type=Plain.TEXT)


def _flattened(text: str | code.Expr) -> Iterator[str | code.Expr]:
    match text:
        case code.Literal(str(words), type=Plain.TEXT):
            yield words
        case code.Format(parts):
            for part in parts:
                yield from _flattened(part)
        case code.Binary(Operator.ADD, left, right, type=Plain.TEXT):
            yield from (*_flattened(left), *_flattened(right))
        case _:
            yield text
