"""Finds a lower bound on what a move costs, so that a search prices no move that its budget could not pay for."""

import math

from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Book, Define, Table
from rulesdsl.book.types import Range

_Bound = Number | float  # infinite if nothing is known, or if the value is always `none`

_DEEPEST = 12  # calls


def least_cost(book: Book, cost: code.Expr) -> Number:
    assert isinstance(cost, code.Lambda)
    least = _Bounds(book).of(cost.body, {}, 0)
    return 0 if isinstance(least, float) else max(0, least)


class _Bounds:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._routines: dict[str, _Bound] = {}

    def of(self, node: code.Expr, lets: dict[int, code.Expr], depth: int) -> _Bound:
        """`lets` are the values of the locals that are never assigned to."""

        def each(*parts: code.Expr) -> list[_Bound]:
            return [self.of(part, lets, depth) for part in parts]

        match node:
            case code.Literal(value):
                return _least([value])
            case code.Variable(local) if local.number in lets:
                return self.of(lets.pop(local.number), lets, depth)  # once only, or a chain could double at each link
            case code.Fit(value):
                return self.of(value, lets, depth)
            case code.Conditional(_, then, otherwise):
                return min(each(then, otherwise))
            case code.Binary(Operator.ADD, left, right):
                both = each(left, right)
                return -math.inf if -math.inf in both else sum(both)
            case code.Builtin(Native.MAX | Native.MIN, (code.ListOfItems(items),)) if items:
                return (max if node.native is Native.MAX else min)(each(*items))
            case code.Builtin(Native.SUM, (code.Comprehension(item),)) if self.of(item, lets, depth) >= 0:
                return 0
            case code.AttributeOf():
                return self._of_attribute(node)
            case code.Call(name) if depth < _DEEPEST:
                if name not in self._routines:
                    self._routines[name] = -math.inf  # if it calls itself
                    self._routines[name] = self._of_routine(name, depth + 1)
                return self._routines[name]
        return node.type.low if isinstance(node.type, Range) else -math.inf

    def _of_attribute(self, node: code.AttributeOf) -> _Bound:
        schema = self._book.schema
        values = schema.enums[node.enum].attributes[node.attribute].values
        if isinstance(node.member, code.Builtin) and node.member.native is Native.TERRAIN and schema.terrain:
            return _least([value for name, value in values.items() if schema.terrain.placements[name] == "hex"])
        return _least(list(values.values()))

    def _of_routine(self, name: str, depth: int) -> _Bound:
        routine = self._book.routines[name]
        if isinstance(routine, Table) and not routine.signature.fact:
            return _least([entry.value for entry in routine.entries])
        if not isinstance(routine, Define) or routine.signature.fact:
            return -math.inf
        nodes = list(code.walk(routine.body))
        places = (node.place for node in nodes if isinstance(node, code.Assign))
        assigned = {place.local.number for place in places if isinstance(place, code.Variable)}
        lets = {
            it.local.number: it.value for it in nodes if isinstance(it, code.Let) and it.local.number not in assigned
        }
        results = (node.value for node in nodes if isinstance(node, code.Return) and node.value)
        return min((self.of(result, dict(lets), depth) for result in results), default=-math.inf)


def _least(values: list[object]) -> _Bound:
    return min((it if isinstance(it, Number) else -math.inf for it in values if it is not None), default=math.inf)
