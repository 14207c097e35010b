"""Declassification: a `say` to everybody makes public both its values and that the run has come that way."""

from collections.abc import Iterator, Sequence

from rulesdsl.book import code
from rulesdsl.book.model import Flowchart

_QUIET = (code.Let, code.Assign, code.Remove, code.Say)


def opening_says(block: Sequence[code.Stmt]) -> Iterator[code.Say]:
    """What a block is sure to say to everybody before it rolls, asks, calls or branches."""
    for node in block:
        if isinstance(node, code.Say) and node.to is None:
            yield node
        elif not isinstance(node, _QUIET) or any(map(_pauses, code.walk(node))):
            return


def first_words(block: Sequence[code.Stmt]) -> tuple[str, ...] | None:
    """The wording of the first of the `opening_says`, without its values."""
    match next(opening_says(block), None):
        case code.Say(code.Format(parts)):
            return tuple(part for part in parts if isinstance(part, str))
        case code.Say(code.Literal(text)):
            return (str(text),)
    return None


def opening_of(flowchart: Flowchart) -> Sequence[code.Stmt]:
    first = flowchart.steps[0] if flowchart.steps else None
    plain = first and not (first.guard or first.before)
    rest = () if flowchart.before else (*flowchart.body, *(first.body if first and plain else ()))
    return (*flowchart.opening, *rest)


def opens_aloud(flowchart: Flowchart) -> bool:
    return first_words(opening_of(flowchart)) is not None


def said_at_once(block: Sequence[code.Stmt]) -> set[int]:
    """The locals that a block opens by saying, as they stood at its start."""
    said: set[int] = set()
    for node in block:
        if isinstance(node, code.Say):
            said.update(locals_said(node) if node.to is None else ())
        elif not isinstance(node, code.Let) or any(map(_pauses, code.walk(node))):
            break
    return said


def locals_said(node: code.Say) -> list[int]:
    parts = node.text.parts if isinstance(node.text, code.Format) else ()
    return [part.local.number for part in parts if isinstance(part, code.Variable)]


def _pauses(node: code.Node) -> bool:
    return code.has_effect(node) and not isinstance(node, code.New)
