"""Finds how a define came to its value. A copy of it is given probes, and returns what they have read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.map_forks import assuming
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Book, Define
from rulesdsl.book.types import ListOf, Plain
from rulesdsl.engine.errors import STOPS
from rulesdsl.engine.lower.rulebook import lower_body
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value

_ANYTHING = ListOf(Plain.UNKNOWN)
_CONNECTIVES = (Native.NOT, Native.NEGATE)


class Reading(NamedTuple):
    """A part of a define, with the value that it had when it was reached."""

    part: code.Expr
    value: Value
    depth: int  # in loops


def readings(book: Book, program: Program, name: str, arguments: Sequence[Value], world: RunWorld) -> list[Reading]:
    """In the order in which they are worked out. There are none if it is no define, or if it fails or must ask."""
    routine = book.routines.get(name)
    if not isinstance(routine, Define) or routine.body is None:
        return []
    if routine.signature.fact and world.board is None:
        return []
    inputs, prober = [each.local for each in routine.inputs], _Prober(routine)
    try:
        body = prober.body(assuming(routine, has_map=world.board is not None).body or ())
        found = lower_body(book, program, name, body, inputs)(RunWorld(world.base, world), *arguments)
    except STOPS:
        return []
    return [Reading(prober.parts[number][0], value, prober.parts[number][1]) for number, value in found]


class _Prober:
    """Mutable: it numbers the `parts` that it probes. A define changes nothing, so a part can be worked out twice."""

    def __init__(self, routine: Define) -> None:
        self.parts: list[tuple[code.Expr, int]] = []
        taken = code.highest_local(routine, (each.local for each in routine.inputs))
        self._log = code.Local("", _ANYTHING, taken + 1)

    def body(self, block: code.Block) -> code.Block:
        span = block[0].span
        start = code.Let(self._log, code.ListOfItems((), span=span, type=_ANYTHING), span=span)
        return start, *self._block(block, 0)

    def _block(self, block: code.Block, depth: int) -> code.Block:
        return tuple(probed for node in block for probed in self._statement(node, depth))

    def _statement(self, node: code.Stmt, depth: int) -> Iterator[code.Stmt]:
        match node:
            case code.Let(local, value) | code.Assign(code.Variable(local), value) if local.name:
                yield from self._inside(value, depth)
                yield node
                yield self._probe(_variable(local, node), depth)
            case code.If((first, *others), otherwise):
                rest = (attrs.evolve(node, branches=tuple(others)),) if others else otherwise
                yield from self._value(first.condition, depth)
                yield _fork(first.condition, self._block(first.body, depth), self._block(rest, depth))
            case code.For(local, _, body):
                probe = self._probe(_variable(local, node), depth)
                yield attrs.evolve(node, body=(probe, *self._block(body, depth + 1)))
            case code.While(_, body):
                yield attrs.evolve(node, body=self._block(body, depth + 1))
            case code.Return(value):
                yield from self._value(value, depth) if value and not isinstance(value, code.Variable) else ()
                yield attrs.evolve(node, value=_variable(self._log, node))
            case _:
                yield node

    def _value(self, node: code.Expr, depth: int) -> Iterator[code.Stmt]:
        """What it is made of, and then itself unless that has said it all."""
        match node:
            case code.Fit(inner):
                yield from self._value(inner, depth)
            case code.Logic() | code.Conditional():
                yield from self._inside(node, depth)
            case code.Literal():
                pass
            case code.Variable() if node.type is not Plain.BOOL:
                pass
            case _:
                yield from self._inside(node, depth)
                if node.type is Plain.BOOL or not isinstance(node, code.Binary | code.ListOfItems):
                    yield self._probe(node, depth)

    def _inside(self, node: code.Expr, depth: int) -> Iterator[code.Stmt]:
        """Only what is reached: an operand after the one that settles an `and` might well fail."""
        match node:
            case code.Fit(inner):
                yield from self._inside(inner, depth)
            case code.Logic(conjunction, (first, *others)):
                yield from self._value(first, depth)
                if others:
                    rest = tuple(self._inside(attrs.evolve(node, operands=tuple(others)), depth))
                    yield _fork(first, *((rest, ()) if conjunction else ((), rest)))
            case code.Conditional(condition, then, otherwise):
                yield from self._value(condition, depth)
                yield _fork(condition, tuple(self._value(then, depth)), tuple(self._value(otherwise, depth)))
            case code.Binary(_, left, right):
                yield from (probe for each in (left, right) for probe in self._value(each, depth))
            case code.Builtin(native, (operand,)) if native in _CONNECTIVES:
                yield from self._inside(operand, depth)

    def _probe(self, part: code.Expr, depth: int) -> code.Stmt:
        span, log = part.span, _variable(self._log, part)
        number = code.Literal(len(self.parts), span=span, type=Plain.INT)
        self.parts.append((part, depth))
        pair = code.ListOfItems((number, part), span=span, type=_ANYTHING)
        more = code.ListOfItems((pair,), span=span, type=_ANYTHING)
        return code.Assign(log, code.Binary(Operator.ADD, log, more, span=span, type=_ANYTHING), span=span)


def _variable(local: code.Local, place: code.Node) -> code.Variable:
    return code.Variable(local, span=place.span, type=local.type)


def _fork(condition: code.Expr, then: code.Block, otherwise: code.Block) -> code.If:
    return code.If((code.Branch(condition, then, span=condition.span),), otherwise, span=condition.span)
