"""Closes a flowchart's expressions: rewrites them to read only the pools, and what is known when those are rolled."""

import enum
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.pool_readers.model import Place, Rounds
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.types import ListOf, Plain, Type, is_whole

_FIRST_FRESH = 1_000_000  # above the number of any author's local
_LARGEST = 100  # nodes of a term, which could otherwise double, or grow too deep, with each `let` that is put into it
_ARITHMETIC = {
    Native.NOT, Native.NEGATE, Native.INDEX, Native.COUNT, Native.SUM, Native.MIN, Native.MAX, Native.ANY, Native.ALL,
    Native.LAST, Native.ABS, Native.FLOOR, Native.CEIL, Native.ROUND, Native.CLAMP,
}  # fmt: skip


class Unknown(Exception):
    """The expression depends on something that is not known at the roll."""


class Order(enum.Enum):
    DESCENDING = enum.auto()
    ASCENDING = enum.auto()
    OTHER = enum.auto()


@attrs.frozen
class View:
    """A list to which each die, or each round, adds items whatever the others add. `items` gives those of one."""

    items: code.Expr
    order: Order
    pool: int | None = None  # if it is just that pool
    rounds: Rounds | None = None
    parts: "tuple[View, ...]" = ()  # in no known order, it is made from these; a hand as it was dealt has none


def variable(local: code.Local, at: code.Node) -> code.Variable:
    return code.Variable(local, span=at.span, type=local.type)


def number(value: int, at: code.Node) -> code.Literal:
    return code.Literal(value, span=at.span, type=Plain.INT)


def listed(items: Iterable[code.Expr], at: code.Node) -> code.ListOfItems:
    return code.ListOfItems(tuple(items), span=at.span, type=ListOf(Plain.UNKNOWN))


def reads_world(node: code.Node) -> bool:
    """Of the node itself. It errs towards yes."""
    if isinstance(node, code.Builtin):
        return node.native not in _ARITHMETIC
    return isinstance(node, code.Read | code.Call | code.MenuOf | code.Is)


def mentions(root: object, numbers: Iterable[int]) -> bool:
    wanted = set(numbers)
    return any(isinstance(node, code.Variable) and node.local.number in wanted for node in code.walk(root))


class Terms:
    """Mutable. It knows what each local holds at one point in the code."""

    def __init__(self, count: int) -> None:
        self._serial = itertools.count(_FIRST_FRESH)
        self.pools = tuple(self.fresh(ListOf(Plain.UNKNOWN)) for _ in range(count))
        self.sizes = tuple(self.fresh(Plain.INT) for _ in range(count))
        self.made: dict[int, View] = {}  # by the id of the expression that rolls or deals it
        self.views: dict[int, View] = {}  # by the number of the local
        self.values: dict[int, code.Expr] = {}  # of later `let`s
        self.changed: set[int] = set()  # the locals that may not be as they were at the roll, or as noted here
        self.world_changed = False

    def fresh(self, type_: Type) -> code.Local:
        return code.Local("", type_, next(self._serial))

    def captured(self, root: object) -> tuple[code.Local, ...]:
        """The flowchart's own locals that closed code reads."""
        return tuple(local for local in code.free_locals(root) if local.number < _FIRST_FRESH)

    def touches(self, root: object) -> bool:
        """Whether it reads a pool at all."""
        return any(
            id(node) in self.made or (isinstance(node, code.Variable) and node.local.number in self.views)
            for node in code.walk(root)
        )

    def closed(self, node: code.Expr, bound: Sequence[code.Local] = (), places: list[Place] | None = None) -> code.Expr:
        """It may also read the `bound` locals and, given `places` to note them in, items of the pools."""
        numbers = frozenset(local.number for local in bound)
        return _small(self._closed(_small(node), numbers, numbers, places))

    def _closed(self, part: Any, outer: frozenset[int], bound: frozenset[int], places: list[Place] | None) -> Any:
        if isinstance(part, tuple):
            return tuple(self._closed(each, outer, bound, places) for each in part)
        if isinstance(part, code.Literal) or not isinstance(part, code.Node | code.Clause | code.Argument):
            return part
        if isinstance(part, code.Variable):
            return part if part.local.number in bound else self._value_of(part)
        if isinstance(part, code.Node):
            if isinstance(part, code.Builtin) and (item := self._of_pool(part, outer, bound, places)):
                return item
            if code.has_effect(part) or (self.world_changed and reads_world(part)):
                raise Unknown
            bound = bound.union(local.number for local in code.introduced(part))
        names = [field.name for field in attrs.fields(type(part)) if not field.kw_only]
        return attrs.evolve(part, **{name: self._closed(getattr(part, name), outer, bound, places) for name in names})

    def _value_of(self, node: code.Variable) -> code.Expr:
        key = node.local.number
        if key in self.changed or key in self.views:
            raise Unknown
        value = self.values.get(key, node)
        if value.type == node.type:
            return value
        always = code.Literal(True, span=node.span, type=Plain.BOOL)  # the code around it goes by the local's type
        return code.Conditional(always, value, number(0, node), span=node.span, type=node.type)

    def _of_pool(
        self, node: code.Builtin, outer: frozenset[int], bound: frozenset[int], places: list[Place] | None
    ) -> code.Expr | None:
        """The size of a pool, or one of its places."""
        view = self._pool(node.arguments[0], once=not bound) if node.arguments else None
        if view is None or view.pool is None:
            return None
        if node.native is Native.COUNT:
            return variable(self.sizes[view.pool], node)
        if places is None:
            return None
        ascending = view.order is Order.ASCENDING
        index: code.Expr = number(0, node)
        match node.native:
            case Native.MIN | Native.MAX if is_whole(node.type):
                ascending = node.native is Native.MIN
            case Native.LAST if view.order is not Order.OTHER:
                ascending = not ascending
            case Native.INDEX if view.order is not Order.OTHER and not mentions(node.arguments[1], bound - outer):
                index = self._closed(node.arguments[1], outer, outer, None)
            case _:
                return None
        places.append(Place(view.pool, ascending, index, self.fresh(node.type)))
        return variable(places[-1].local, node)

    def _pool(self, node: code.Expr, once: bool) -> View | None:
        """A local's view, or a pool. A roll in a loop is not worked out `once`, and so is no single pool."""
        match node:
            case code.Variable(local):
                return None if local.number in self.changed else self.views.get(local.number)
            case code.Builtin(Native.SORTED, (inner,), type=ListOf(item)) if is_whole(item):
                view = self._pool(inner, once)
                return View(view.items, Order.ASCENDING, view.pool) if view and view.pool is not None else None
        return self.made.get(id(node)) if once else None

    def view(self, node: code.Expr) -> View:
        if found := self._pool(node, once=True):
            return found
        match node:
            case code.Binary(Operator.ADD, left, right, type=ListOf()):
                return self._joined(node, left, right)
            case code.Comprehension(_, (first, *_)):
                return self.mapped(self.source(first.source), node)
        raise Unknown

    def source(self, node: code.Expr) -> View | code.Expr:
        """What a loop goes over."""
        try:
            return self.view(node)
        except Unknown:
            return self.closed(node)

    def mapped(self, source: View | code.Expr, node: code.Comprehension) -> View:
        """`source` is what `self.source` gave for its first clause."""
        first, *rest = node.clauses
        local, places = self.fresh(first.local.type), list[Place]()
        alone = attrs.evolve(node, clauses=(attrs.evolve(first, source=listed((), node)), *rest))
        if isinstance(source, View):
            inner = self.closed(alone, [first.local])
            return View(_small(_over(inner, source.items)), source.order, None, source.rounds, source.parts)
        inner = self.closed(alone, [first.local], places)
        if not places:
            raise Unknown
        indexes = [attrs.evolve(each, index=_with(first.local, local, each.index)) for each in places]
        rounds = Rounds(local, source, tuple(indexes))
        return View(_over(inner, listed([variable(local, node)], node)), Order.DESCENDING, None, rounds)

    def _joined(self, node: code.Binary, *operands: code.Expr) -> View:
        """What owes nothing to the pools is left out: it adds the same to every pool's view."""
        if any(code.has_effects(each) and not self.touches(each) for each in operands):
            raise Unknown
        views = [self.view(each) for each in operands if self.touches(each)]
        if len(views) == 1:
            return View(views[0].items, Order.OTHER, None, views[0].rounds, views[0].parts or (views[0],))
        if not views or any(view.rounds for view in views):
            raise Unknown
        both = _small(attrs.evolve(node, left=views[0].items, right=views[1].items))
        return View(both, Order.OTHER, parts=tuple(views))

    def single(self, node: code.Expr) -> View:
        """An expression that reads some places of the pools, as a view of one round."""
        places = list[Place]()
        term = self.closed(node, (), places)
        rounds = Rounds(self.fresh(Plain.INT), listed([number(0, node)], node), tuple(places))
        return View(listed([term], node), Order.DESCENDING, None, rounds)


def _small(node: code.Expr) -> code.Expr:
    if next(itertools.islice(code.walk(node), _LARGEST, None), None):
        raise Unknown
    return node


def _over(node: code.Expr, source: code.Expr) -> code.Comprehension:
    assert isinstance(node, code.Comprehension)
    return attrs.evolve(node, clauses=(attrs.evolve(node.clauses[0], source=source), *node.clauses[1:]))


def _with(old: code.Local, new: code.Local, index: code.Expr) -> code.Expr:
    """An index, with one local bound to the value of another."""
    clause = code.Clause(old, listed([variable(new, index)], index), None)
    alone = code.Comprehension(index, (clause,), span=index.span, type=ListOf(Plain.INT))
    return code.Builtin(Native.LAST, (alone,), span=index.span, type=Plain.INT)
