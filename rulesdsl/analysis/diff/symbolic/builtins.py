"""The built-in functions and operators, applied to terms."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Final

from rulesdsl.analysis.diff.symbolic import arithmetic, lists
from rulesdsl.analysis.diff.symbolic.lists import Each
from rulesdsl.analysis.diff.symbolic.scope import Scope, Summary
from rulesdsl.analysis.diff.symbolic.states import EVERYTHING
from rulesdsl.analysis.diff.symbolic.terms import (
    EMPTY,
    NONE,
    TRUE,
    Op,
    Sort,
    Term,
    all_of,
    among,
    cast,
    constant,
    either,
    equal,
    first_of,
    function,
    looked_up,
    negation,
    unequal,
    variable,
)
from rulesdsl.base.limits import Limits
from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Book, Menu
from rulesdsl.book.types import EnumType, Faces, ListOf, Maybe, Plain, Range, Type, without_none
from rulesdsl.book.typing.compatibility import item_of, widened
from rulesdsl.kernel.world import HEX

_ORDERINGS: Final[Mapping[Operator, Callable[[Term, Term], Term]]] = {
    Operator.LESS: arithmetic.less,
    Operator.AT_MOST: arithmetic.at_most,
    Operator.GREATER: lambda one, other: arithmetic.less(other, one),
    Operator.AT_LEAST: lambda one, other: arithmetic.at_most(other, one),
}
_DIVISIONS: Final = {
    Operator.DIVIDE: arithmetic.quotient,
    Operator.FLOOR_DIVIDE: arithmetic.floor_quotient,
    Operator.REMAINDER: arithmetic.remainder,
}
_OF_TWO_NUMBERS: Final[Mapping[Operator, Callable[[Term, Term], Term]]] = {
    Operator.ADD: arithmetic.plus,
    Operator.SUBTRACT: arithmetic.minus,
    Operator.MULTIPLY: arithmetic.times,
    Operator.THROUGH: lists.through,
    **_DIVISIONS,
}
_OF_ONE_NUMBER: Final[Mapping[Native, Callable[[Term], Term]]] = {
    Native.NEGATE: arithmetic.negated,
    Native.ABS: lambda number: arithmetic.greater(number, arithmetic.negated(number)),
    Native.FLOOR: arithmetic.floor,
    Native.CEIL: arithmetic.ceiling,
    Native.ROUND: arithmetic.rounded,
}
# Of the built-ins that are left uninterpreted: those that never fail, and what any reads besides the map.
_TOTAL: Final = frozenset([
    Native.HAS_MAP, Native.ROTATE, Native.PASSAGE_HEXES, Native.PASSAGE_HEXSIDE, Native.PASSAGE_SPINE,
    Native.PASSAGE_FRACTION,
])  # fmt: skip
_READS: Final = {Native.EVERY: HEX, Native.UNITS_IN: HEX, Native.REFUSAL: EVERYTHING}


def rank(value: Term, type_: Type) -> Term:
    """What a number or a member is compared by."""
    if isinstance(type_, EnumType):
        return looked_up(value, {member: place for place, member in enumerate(type_.members)})
    return arithmetic.numeric(value, type_)


def without(items: Term, unwanted: Term) -> Term:
    return function("without", None, items, unwanted)


def binary(scope: Scope, node: code.Binary, left: Term, right: Term) -> Term:
    operator = node.operator
    if operator in (Operator.EQUAL, Operator.UNEQUAL):
        same = equal(left, right)
        if EMPTY in (left, right) and isinstance(node.left.type, ListOf) and isinstance(node.right.type, ListOf):
            same = lists.is_empty(right if left is EMPTY else left)
        return same if operator is Operator.EQUAL else negation(same)
    if operator in (Operator.IN, Operator.NOT_IN):
        found = lists.contains(right, left)
        return found if operator is Operator.IN else negation(found)
    if operator in _ORDERINGS:
        return _ORDERINGS[operator](rank(left, node.left.type), rank(right, node.right.type))
    if node.type is Plain.TEXT:
        return lists.text([as_text(left, node.left.type), as_text(right, node.right.type)])
    if isinstance(node.type, ListOf) and operator is not Operator.THROUGH:
        return lists.joined([left, right]) if operator is Operator.ADD else without(left, right)
    left, right = arithmetic.numeric(left, node.left.type), arithmetic.numeric(right, node.right.type)
    if operator in _DIVISIONS:
        scope.fail_if(arithmetic.is_zero(right))
    if operator is Operator.THROUGH:
        scope.fail_if(_is_too_long(left, right))
    return _OF_TWO_NUMBERS[operator](left, right)


def _is_too_long(low: Term, high: Term) -> Term:
    if low.op is high.op is Op.CONSTANT:
        return constant(high.label - low.label >= Limits().items)
    return arithmetic.at_most(constant(Limits().items), arithmetic.minus(high, low))


def as_text(value: Term, type_: Type) -> Term:
    return value if type_ is Plain.TEXT else lists.spelt(value)


def fits(value: Term, into: Type, given: Type) -> Term:
    """Whether a value of one type is within the ranges and faces of another."""
    match into:
        case Range(low, high):
            return arithmetic.between(constant(low), cast(value, Sort.INT), constant(high))
        case Faces(_, faces):
            return among(value, faces)
        case Maybe(inner):
            return either(equal(value, NONE), TRUE, fits(value, inner, given))
        case ListOf(inner):
            item = variable(held := item_of(given) or Plain.UNKNOWN)
            return negation(lists.exists(value, Each(item, negation(fits(item, inner, held)))))
    return TRUE


def kind_of_action(book: Book, menu: str, deed: Term) -> Term:
    routine = book.routines[menu]
    assert isinstance(routine, Menu)
    return function("kind of action", EnumType(menu, routine.actions), deed)


def applied(scope: Scope, node: code.Builtin, arguments: Sequence[Term]) -> Term:
    native = node.native
    if native in _OF_ONE_NUMBER:
        return _OF_ONE_NUMBER[native](arithmetic.numeric(arguments[0], node.arguments[0].type))
    match native, node.type:
        case Native.NOT, _:
            return negation(arguments[0])
        case Native.ID, _:
            return arguments[0]
        case Native.CLAMP, _:
            number, low, high = map(arithmetic.numeric, arguments, (each.type for each in node.arguments))
            scope.fail_if(arithmetic.less(high, low))
            return arithmetic.greater(low, arithmetic.lesser(number, high))
        case Native.SHIFT, EnumType(_, members) as enum:
            moved = arithmetic.plus(rank(arguments[0], enum), cast(arguments[1], Sort.INT))
            cases = [(arithmetic.at_most(moved, constant(place)), constant(it)) for place, it in enumerate(members)]
            return first_of(cases, constant(members[-1]))
        case Native.OPPONENT, _:
            sides = scope.book.schema.sides.members
            return looked_up(arguments[0], dict(zip(sides, sides[::-1], strict=True)))
        case Native.KIND, _:
            return kind_of_action(scope.book, code.menu_of(node.arguments[0]), arguments[0])
        case Native.ON_MAP | Native.HEX_OF, _:
            scope.reads.add(HEX)
            hex_ = scope.state.read(HEX, Maybe(Plain.HEX), arguments[0])
            if native is Native.ON_MAP:
                return unequal(hex_, NONE)
            scope.fail_if(equal(hex_, NONE))
            return hex_
    return _of_list(scope, node, arguments) or _uninterpreted(scope, node, arguments)


def _of_list(scope: Scope, node: code.Builtin, arguments: Sequence[Term]) -> Term | None:
    held = item_of(node.arguments[0].type) if arguments else None
    if held is None:
        return None
    items, item = arguments[0], variable(held)
    match node.native:
        case Native.COUNT:
            return lists.length(items)
        case Native.SUM:
            return lists.total(items, Each(item, arithmetic.numeric(item, held)))
        case Native.ANY:
            return lists.exists(items, Each(item, cast(item, Sort.BOOL)))
        case Native.ALL:
            return negation(lists.exists(items, Each(item, negation(item))))
        case Native.MIN | Native.MAX:
            scope.fail_if(lists.is_empty(items))
            return _extreme(node, items, held)
        case Native.INDEX | Native.LAST:
            is_last = node.native is Native.LAST
            index = arithmetic.minus(lists.length(items), constant(1)) if is_last else cast(arguments[1], Sort.INT)
            inside = all_of(arithmetic.at_most(constant(0), index), arithmetic.less(index, lists.length(items)))
            scope.fail_if(negation(inside))
            if items.op is not Op.LIST:
                return function(Native.INDEX, held, items, index)
            *cases, (_, last) = [(equal(index, constant(n)), it) for n, it in enumerate(items.arguments or [NONE])]
            return first_of(cases, last)
    return None


def _extreme(node: code.Builtin, items: Term, held: Type) -> Term:
    if items.op is not Op.LIST or items is EMPTY:
        return function(node.native, widened(held), items)

    def better(one: Term, other: Term) -> Term:
        ordered = arithmetic.at_most(rank(one, held), rank(other, held))
        return either(ordered, one, other) if node.native is Native.MIN else either(ordered, other, one)

    return functools.reduce(better, items.arguments)


def _uninterpreted(scope: Scope, node: code.Builtin, arguments: Sequence[Term]) -> Term:
    native = node.native
    type_ = Maybe(Plain.HEXSIDE) if native is Native.PASSAGE_HEXSIDE else node.type  # which may have been narrowed
    position = scope.seen_through(reads := frozenset([_READS[native]] if native in _READS else []))
    keys = [each.type for each in node.arguments if isinstance(each, code.Lambda) and each.is_key]
    always_sorts = native is Native.SORTED and not keys and without_none(type_) != ListOf(Plain.HEX)
    is_total = native in _TOTAL or always_sorts or (native is Native.UNIQUE and not keys)
    # Two versions may put the members of a key's enum in different orders.
    orders = [constant(each.members) for each in keys if isinstance(each, EnumType)]
    arguments = [*arguments, *orders]
    may_refuse = native is Native.REFUSAL and scope.version.may_refuse(node)
    summary = Summary(not is_total, reads, may_refuse)
    scope.may_stop((native, type_), summary, position, *arguments)
    return function(native, type_, position, *arguments)
