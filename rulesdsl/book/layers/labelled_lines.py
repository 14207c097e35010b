"""Applies amendments to labelled lines: those of a modifier list, and the `require` lines of a menu or action."""

from collections.abc import Iterable
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.source import Span
from rulesdsl.book.layers.stack import DeclarationVersion, Stack, Symbol, Written, title_of
from rulesdsl.syntax import tree

Line: TypeAlias = tree.ModifierLine | tree.Require


@attrs.define
class _Place:
    line: Written[Line] | None  # None once dropped
    added_in: str
    changed_in: list[str]
    span: Span


def amended_lines(
    stack: Stack, symbol: Symbol, version: DeclarationVersion, lines: Iterable[Line]
) -> list[Written[Line]]:
    places = []
    by_label: dict[str, list[_Place]] = {}

    def add(line: Line, layer: str) -> None:
        label, span = _label_of(line)
        places.append(_Place(Written(line, layer), layer, [], span))
        by_label.setdefault(label, []).append(places[-1])

    for line in lines:
        add(line, version.layer)
    for amendment in version.amendments:
        layer = amendment.layer
        assert isinstance(amendment.node, tree.AmendModifiers | tree.AmendGuards)
        for change in amendment.node.lines:
            label, span = _label_of(change)
            stack.note_change(symbol, f'the line "{label}"', layer, span)
            seen = [place for place in by_label.get(label, []) if _stands_for(stack, place, layer)]
            if isinstance(change, tree.ModifierLine | tree.Require):
                if seen and seen[0].added_in != layer and isinstance(change, tree.ModifierLine):
                    _report_repeat(stack, symbol, label, span, seen[0])
                add(change, layer)
            elif seen:
                for place in seen:
                    place.line = None
                    place.changed_in.append(layer)
                if isinstance(change, tree.OverrideLine):
                    seen[0].line = Written(change.line, layer)
            elif symbol.name not in stack.faults.excused:
                verb = "drop" if isinstance(change, tree.DropLine) else "override"
                fix = stack.faults.suggestion(label, by_label) or "write the label exactly as the base has it."
                message = f'{title_of(symbol)} has no line "{label}" to {verb}'
                stack.faults.error(Code.UNKNOWN_NAME, message, span, "no line has this label", fix=fix)
    return [place.line for place in places if place.line]


def _stands_for(stack: Stack, place: _Place, layer: str) -> bool:
    """A dropped line can still be named by a rival of the layer that dropped it, and by whoever settles that."""
    if not stack.sees(layer, place.added_in):
        return False
    return place.line is not None or len(place.changed_in) > 1 or not stack.sees(layer, place.changed_in[0])


def _report_repeat(stack: Stack, symbol: Symbol, label: str, span: Span, first: _Place) -> None:
    """A line that the base gained after the layer was written gives way, so that the rule does not count twice."""
    if (first.added_in, label) in stack.added_labels:
        first.line = None
        first.changed_in.append(first.added_in)
        message = f'{title_of(symbol)} has gained a line "{label}" of its own'
        fix = "put `override` before this line, or remove it."
        stack.faults.warn(
            Code.LAYER, message, span, "this one applies", others=[Label(first.span, "this one does not")], fix=fix
        )
        return
    stack.faults.error(
        Code.DUPLICATE,
        f'{title_of(symbol)} already has a line "{label}"',
        span,
        "added again",
        others=[Label(first.span, "first here")],
        note="Both lines would apply.",
        fix="to replace the line, put `override` before this one; or give it another label.",
    )


def _label_of(change: Line | tree.OverrideLine | tree.DropLine) -> tuple[str, Span]:
    line = change.line if isinstance(change, tree.OverrideLine) else change
    if isinstance(line, tree.Require):
        return line.reason.wording, line.reason.span
    return line.label.text, line.label.span
