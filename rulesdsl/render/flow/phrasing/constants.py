"""Constant folding: as much of a text's condition as can be decided without running anything."""

import enum
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Final, TypeAlias

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Define, Routine, Table
from rulesdsl.book.schema import Schema
from rulesdsl.book.tables.keys import Keys
from rulesdsl.book.types import EnumType, without_none
from rulesdsl.kernel.values import Value


class Undecided(enum.Enum):
    UNDECIDED = enum.auto()


UNDECIDED: Final = Undecided.UNDECIDED


@attrs.frozen(order=True)
class Offset:
    """A number that is known only by how far it lies above a slot's old value."""

    by: int | Fraction


Folded: TypeAlias = Value | Offset | Undecided
Lookup: TypeAlias = Callable[[code.Local], Folded]
Routines: TypeAlias = Mapping[str, Routine]

_SUMS: Mapping[Operator, Callable[[Any, Any], Value]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
}
_COMPARISONS: Mapping[Operator, Callable[[Any, Any], bool]] = {
    Operator.EQUAL: operator.eq,
    Operator.UNEQUAL: operator.ne,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.GREATER: operator.gt,
    Operator.AT_LEAST: operator.ge,
}


def is_known(value: Folded) -> bool:
    return not isinstance(value, Offset | Undecided)


def is_blank(value: Folded) -> bool:
    """What a slot holds once it is cleared."""
    return value in (None, 0, ())


def folded(node: code.Expr, schema: Schema, lookup: Lookup, routines: Routines | None = None) -> Folded:
    """Given the `routines`, it also does sums, reads tables and follows defines of one line."""

    def fold(part: code.Expr) -> Folded:
        return folded(part, schema, lookup, routines)

    match node:
        case code.Call(name, arguments) if routines and name in routines:
            given = [fold(each.value) for each in sorted(arguments, key=lambda each: each.index)]
            return called(name, given, schema, routines)
        case code.Binary(sign, left, right) if routines is not None and sign in _SUMS:
            a, b = fold(left), fold(right)
            return _SUMS[sign](a, b) if isinstance(a, int | Fraction) and isinstance(b, int | Fraction) else UNDECIDED
        case code.Literal(value):
            return value
        case code.Fit(inner):
            return fold(inner)
        case code.Variable(local):
            return lookup(local)
        case code.ListOfItems(items):
            values: list[Any] = [fold(each) for each in items]
            return tuple(values) if all(map(is_known, values)) else UNDECIDED
        case code.AttributeOf(name, attribute, member) if isinstance(found := fold(member), str):
            return schema.enums[name].attributes[attribute].values[found]
        case code.Builtin(Native.NOT, (operand,)) if isinstance(truth := fold(operand), bool):
            return not truth
        case code.Builtin(Native.NEGATE, (operand,)) if isinstance(number := fold(operand), int | Fraction):
            return -number
        case code.Logic(conjunction, operands):
            truths = [fold(each) for each in operands]
            return not conjunction if (not conjunction) in truths else UNDECIDED if UNDECIDED in truths else conjunction
        case code.Conditional(condition, then, otherwise) if isinstance(truth := fold(condition), bool):
            return fold(then if truth else otherwise)
        case code.Binary():
            return _compared(node, fold(node.left), fold(node.right))
    return UNDECIDED


def called(name: str, given: Sequence[Any], schema: Schema, routines: Routines) -> Folded:
    routine = routines[name]
    if len(given) < len(routine.inputs) or not all(map(is_known, given)):
        return UNDECIDED
    match routine:
        case Table(entries=entries):
            return next((it.value for it in entries if all(map(Keys.covers, it.keys, given))), UNDECIDED)
        case Define(body=(code.Return(code.Typed() as value),)):
            values = {each.local.number: it for each, it in zip(routine.inputs, given, strict=True)}
            others = {each: it for each, it in routines.items() if each != name}  # so that a recursion ends
            return folded(value, schema, lambda local: values.get(local.number, UNDECIDED), others)
    return UNDECIDED


def _compared(node: code.Binary, left: Folded, right: Folded) -> Folded:
    if not (is_known(left) and is_known(right)) and not (isinstance(left, Offset) and isinstance(right, Offset)):
        return UNDECIDED
    if node.operator in (Operator.IN, Operator.NOT_IN):
        return (left in right) == (node.operator is Operator.IN) if isinstance(right, tuple) else UNDECIDED
    is_order = node.operator not in (Operator.EQUAL, Operator.UNEQUAL)
    if node.operator not in _COMPARISONS or (is_order and None in (left, right)):
        return UNDECIDED
    if is_order and isinstance(type_ := without_none(node.left.type), EnumType):
        left, right = type_.members.index(left), type_.members.index(right)
    return _COMPARISONS[node.operator](left, right)
