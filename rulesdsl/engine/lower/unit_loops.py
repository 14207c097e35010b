"""Plans a loop over `every(Kind)`: if its test begins with a field or a distance, an index gives the units to try.

A unit may be passed over only if its test would have failed without a fault, a question or an event. So the plan
reads a test from the left, for as long as it merely compares fields.
"""

import ast
from collections.abc import Iterator

from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.types import KindType, ListOf, list_depth
from rulesdsl.engine.lower import inline_checks
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.scope import LoweringScope, free_locals
from rulesdsl.engine.runtime import unit_indexes
from rulesdsl.kernel.world import HEX, SIDE

_COMPARISONS = (Operator.EQUAL, Operator.UNEQUAL, Operator.LESS, Operator.AT_MOST, Operator.GREATER, Operator.AT_LEAST)


def source(scope: LoweringScope, clause: code.Clause) -> ast.expr:
    """The items that a clause must try."""
    module, units = scope.module, scope.lower(clause.source)
    match clause.source:
        case code.Builtin(Native.EVERY, type=ListOf(KindType(kind))) if clause.condition and not module.mode.spied:
            tests = list(_leading(clause.condition, clause.local))
        case _:
            return units
    fields = [found for test in tests if (found := _field(test, clause.local))]
    circles = [circle for test in tests if (circle := _circle(test, clause.local))]
    if circles:
        index, terms, sought = module.helper(unit_indexes.near), [kind], py.pack(scope.each(circles[0]))
    elif fields:
        key, wanted = min(fields, key=lambda field: field[0] == SIDE)  # a side has half the units
        index, terms, sought = module.helper(unit_indexes.with_field), [kind, key], scope.lower(wanted)
    else:
        return units
    free = [name for name in free_locals(circles[0] if circles else wanted) if name not in scope.known]
    inputs = [*map(py.constant, terms), py.name(module.define(free, [ast.Return(sought)])), *map(py.name, free)]
    return inline_checks.if_long(
        module, units, unit_indexes.FEWEST_UNITS, lambda x: py.call(index, py.world(), x, *inputs)
    )


def _leading(condition: code.Expr, unit: code.Local) -> Iterator[code.Expr]:
    """The parts of an `and`, up to the first that might do more than fail."""
    is_on_map = False
    for test in _conjuncts(condition):
        match test:
            case code.Builtin(Native.ON_MAP, (subject,)) if _is(subject, unit):
                is_on_map = True
            case _ if _circle(test, unit):
                yield from [test] if is_on_map else []
                return
            case _ if _field(test, unit) or _is_plain(test):
                yield test
                if not _is_plain(test):
                    return
            case _:
                return


def _conjuncts(condition: code.Expr) -> Iterator[code.Expr]:
    if isinstance(condition, code.Logic) and condition.conjunction:
        for operand in condition.operands:
            yield from _conjuncts(operand)
    else:
        yield condition


def _is_plain(node: code.Expr) -> bool:
    match node:
        case code.Literal() | code.Variable() | code.Read(_, None):
            return True
        case code.Read(_, part) | code.Builtin(Native.NOT, (part,)) if part:
            return _is_plain(part)
        case code.Binary(operator, left, right):
            return operator in _COMPARISONS and _is_plain(left) and _is_plain(right)
    return False


def _is(node: code.Expr | None, unit: code.Local) -> bool:
    return isinstance(node, code.Variable) and node.local.number == unit.number


def _is_same_for_all(node: code.Expr, unit: code.Local) -> bool:
    return not any(isinstance(each, code.Variable) and _is(each, unit) for each in code.walk(node))


def _field(test: code.Expr, unit: code.Local) -> tuple[str, code.Expr] | None:
    """Of `unit.field == value`: the slot's key, and the value."""
    if isinstance(test, code.Binary) and test.operator is Operator.EQUAL:
        for read, value in ((test.left, test.right), (test.right, test.left)):
            is_field = isinstance(read, code.Read) and _is(read.owner, unit) and read.slot.key != HEX
            if is_field and isinstance(read, code.Read) and not list_depth(read.type) and _is_same_for_all(value, unit):
                return read.slot.key, value
    return None


def _circle(test: code.Expr, unit: code.Local) -> tuple[code.Expr, code.Expr] | None:
    """Of `distance(unit.hex, centre) <= reach`: the centre and the reach."""
    match test:
        case code.Binary(Operator.AT_MOST | Operator.LESS, code.Builtin(Native.DISTANCE, ends), reach):
            for end, centre in (ends, ends[::-1]):
                is_unit = isinstance(end, code.Builtin) and end.native is Native.HEX_OF and _is(end.arguments[0], unit)
                if is_unit and _is_same_for_all(centre, unit) and _is_same_for_all(reach, unit):
                    return centre, reach
    return None
