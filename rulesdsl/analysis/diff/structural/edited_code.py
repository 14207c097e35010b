"""Normalises checked code, so that only the author's own edits change its fingerprint.

Checked code also changes when things around it do: a range is checked against new bounds, `every(E)` lists a new
member, a `goto` lands on an inserted step. The verdict must see all that, and so reads the code as it is. The list of
changes must blame only the declaration that was edited, and so reads it through `Reading`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from rulesdsl.analysis.diff.changes import WordingChange, reworded
from rulesdsl.analysis.diff.fingerprints import fingerprint
from rulesdsl.analysis.diff.structural.source_text import one_line
from rulesdsl.book import code
from rulesdsl.book.model import Input
from rulesdsl.book.types import EnumType, ListOf, Plain

T = TypeVar("T")


def rewritten(part: T, change: Callable[[Any], object]) -> T:
    """`change` is given each node and local, inner ones first, and returns what is to stand for it."""
    result: Any = part
    if isinstance(part, tuple):
        result = tuple(rewritten(each, change) for each in part)
    elif isinstance(part, code.Local):
        result = change(part)
    elif isinstance(part, code.Node | code.Clause | code.Argument | Input):
        inner = {field.name: rewritten(getattr(part, field.name), change) for field in attrs.fields(part.__class__)}
        result = change(type(part)(**inner))
    same: T = result
    return same


@attrs.frozen
class Reading:
    """How one version of a routine is read, so that its pieces can be compared one by one with the other's."""

    shared: Mapping[int, Hashable] = attrs.field(factory=dict)  # by number, the locals that several pieces see
    goal: Callable[[code.Goto], str] = lambda jump: jump.step

    def fingerprint(self, piece: object) -> Hashable:
        return fingerprint(rewritten(piece, self._plain))

    def _plain(self, part: object) -> object:
        match part:
            case code.Local(number=number) if number in self.shared:
                return "shared", self.shared[number]
            case code.Fit(value):
                return value
            case code.Literal(tuple(), type=ListOf(EnumType(name))):
                return "every", name
            case code.Goto():
                return "goto", self.goal(part)
            case code.Say(_, to):
                return "say", to
        return part


def pair_locals(
    old: Sequence[code.Local], new: Sequence[code.Local], *, in_order: bool = False
) -> tuple[dict[int, Hashable], dict[int, Hashable]]:
    """A token for each, which it shares with its counterpart: its namesake, or else the next that has none."""
    twins: dict[int, code.Local] = {}
    free = list(new)
    for local in () if in_order else old:
        if namesake := next((each for each in free if each.name == local.name), None):
            twins[local.number] = namesake
            free = [each for each in free if each is not namesake]
    twins |= zip((local.number for local in old if local.number not in twins), free, strict=False)
    before: dict[int, Hashable] = {local.number: ("old", local.number) for local in old}
    return before | {number: twin.number for number, twin in twins.items()}, {each.number: each.number for each in new}


def reworded_code(name: str, old: object, new: object) -> Iterator[WordingChange]:
    """Prompts, what is said, and the reasons of `require` lines. They are paired only if they stand in like order."""
    before, after = list(_spoken(old)), list(_spoken(new))
    if [what for what, _, _ in before] != [what for what, _, _ in after]:
        return
    if sorted(_gist(text) for _, text, _ in before) != sorted(_gist(text) for _, text, _ in after):
        for (what, was, _), (_, now, _) in zip(before, after, strict=True):
            yield from reworded_text(name, what, was, now)
    for (_, was, first), (_, now, second) in zip(before, after, strict=True):
        if isinstance(first, code.Require) and isinstance(second, code.Require) and _gist(was) == _gist(now):
            yield from reworded(name, first.about, second.about, one_line(now))


def reworded_text(name: str, what: str, old: code.Expr, new: code.Expr) -> Iterator[WordingChange]:
    if _gist(old) != _gist(new):
        was, now = (one_line(each).removeprefix('"').removesuffix('"') for each in (old, new))
        yield WordingChange(name, what, was, now, _values_in(old) != _values_in(new))


def _values_in(text: code.Expr) -> set[str]:
    match text:
        case code.Literal(type=Plain.TEXT):
            return set()
        case code.Conditional(condition, then, otherwise):
            return {_gist(condition)} | _values_in(then) | _values_in(otherwise)
        case code.Format(parts):
            return {each for part in parts if not isinstance(part, str) for each in _values_in(part)}
    return {_gist(text)}


def _spoken(root: object) -> Iterable[tuple[str, code.Expr, code.Node]]:
    for node in code.walk(root):
        match node:
            case code.Say():
                yield "say", node.text, node
            case code.Require():
                yield "reason", node.reason, node
            case code.Ask() | code.Choose() | code.ChooseSome() | code.ChooseAction() | code.Manual():
                yield "prompt", node.prompt, node


def _gist(text: code.Expr) -> str:
    """The same whatever the names in its holes have become."""
    return repr(Reading().fingerprint(text))
