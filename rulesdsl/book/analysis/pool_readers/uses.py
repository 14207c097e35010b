"""Goes through the code that follows a roll, in the order that it runs, and finds a reader for each use of the pool.

An expression that fits no fold is taken apart. At worst that comes down to the pool itself, which is then read whole.
"""

import contextlib
import itertools
from collections.abc import Iterator

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.pool_readers import terms
from rulesdsl.book.analysis.pool_readers.folds import Fold
from rulesdsl.book.analysis.pool_readers.model import Reader
from rulesdsl.book.analysis.pool_readers.terms import Order, Terms, Unknown, View
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.types import ListOf, Plain, is_whole

_FOLDS = {
    Native.MIN: Fold.SET, Native.MAX: Fold.SET, Native.ANY: Fold.SET, Native.ALL: Fold.SET,
    Native.SORTED: Fold.BAG, Native.SUM: Fold.BAG,
}  # fmt: skip
_BLIND = (Native.COUNT, Native.SUM, Native.MIN, Native.MAX, Native.SORTED)  # they go through every item, in any order
_WRITING = (code.Do, code.New, code.Remove, code.Secretly, code.Given)
_MOST_PLACES = 4  # in one term, since they must all be kept in mind at once


class ReadWhole(Exception):
    """Every order of a hand, or every fall of a pool, may be told from the others."""


class Uses:
    """Mutable. It gathers `readers`."""

    def __init__(self, count: int, is_dealt: bool) -> None:
        self.terms = Terms(count)
        self.is_dealt = is_dealt
        self.readers: list[Reader] = []
        self.passed_over: set[int] = set()  # the ids of statements
        self.follows_lets = True
        self._totals = itertools.count()

    def note_writes(self, root: object) -> None:
        for node in code.walk(root):
            self._note_write(node)

    def _note_write(self, node: code.Node) -> None:
        match node:
            case code.Assign(code.Variable(local)) | code.Draw(code.Variable(local)):
                self.terms.changed.add(local.number)
            case code.Assign() | code.Draw() | code.Call(effect=True):
                self.terms.world_changed = True
            case _ if isinstance(node, _WRITING):
                self.terms.world_changed = True

    def read(self, fold: Fold, view: View) -> None:
        if fold is not Fold.LIST or view.order is not Order.OTHER:
            if fold is Fold.LIST and view.pool is not None and not self.is_dealt:
                raise ReadWhole
            self.readers.append(Reader(fold, view.items, view.rounds, next(self._totals)))
        elif not view.parts:
            raise ReadWhole
        else:
            for part in view.parts:
                self.read(fold, part)

    def bind(self, local: code.Local, value: code.Expr) -> bool:
        """Follow a local that is given a view, or a value that is known at the roll."""
        known = self.terms
        with contextlib.suppress(Unknown):
            source = known.source(value)
            if isinstance(source, View):
                known.views[local.number] = source
                if source.pool is None:
                    self.read(Fold.NOTHING, source)
            else:
                known.views.pop(local.number, None)
                known.values[local.number] = source
            known.changed.discard(local.number)
            return True
        return False

    def visit(self, node: code.Node) -> None:
        known = self.terms
        if id(node) in self.passed_over:
            return
        match node:
            case code.Let(local, value):
                if not (self.follows_lets and self.bind(local, value)):
                    self.visit(value)
                    known.changed.add(local.number)
            case code.For():
                self._loop(node)
            case code.Say(text, to):  # no rule reads it
                for part in (*(text.parts if isinstance(text, code.Format) else [text]), to):
                    if isinstance(part, code.Node) and not isinstance(part, code.Variable):
                        self.visit(part)
            case code.Variable(local) if local.number in known.views:
                self.read(Fold.LIST, known.views[local.number])
            case code.Typed() if not known.touches(node):
                self.note_writes(node)
            case code.Typed():
                self._expression(node)  # type: ignore[arg-type]
            case _:
                if isinstance(node, code.While | code.Together | code.Secretly):
                    self.note_writes(node)
                self._take_apart(node)

    def _take_apart(self, node: code.Node) -> None:
        parts: list[code.Node | None] = [*code.parts_of(node)]
        match node:
            case code.Assign(code.Read(_, owner)) | code.Draw(code.Read(_, owner)):  # which cell, not what it holds
                parts[0] = owner
            case code.Choose(side, prompt, guards=(_, *_)):  # they read the locals of its options
                parts = [side, prompt, node.judged]
        for part in filter(None, parts):
            self.visit(part)
        self._note_write(node)

    def _expression(self, node: code.Expr) -> None:
        known = self.terms
        with contextlib.suppress(Unknown):
            view = known.single(node)
            if view.rounds and len(view.rounds.places) <= _MOST_PLACES:
                return self.read(Fold.LIST, view) if view.rounds.places else None
        with contextlib.suppress(Unknown):
            return self._add_up(list(self._summands(node, 1)))
        with contextlib.suppress(Unknown):
            return self.read(*self._fold(node))
        match node:
            case code.Builtin(native, (code.Comprehension() as listed,)) if native in _BLIND and not code.has_effects(
                listed
            ):
                self._comprehension(listed, Fold.BAG)
            case code.Comprehension():
                self._comprehension(node, Fold.LIST)
            case _:
                known.changed.update(local.number for local in code.introduced(node))
                self._take_apart(node)

    def _fold(self, node: code.Expr) -> tuple[Fold, View]:
        known = self.terms
        match node:
            case code.Builtin(native, (listed,)) if native in _FOLDS:
                return _FOLDS[native], known.view(listed)
            case code.Binary(Operator.IN | Operator.NOT_IN, sought, among):
                view = known.view(among)
                return Fold.SET, attrs.evolve(
                    view, items=attrs.evolve(node, left=known.closed(sought), right=view.items)
                )
            case code.Binary(Operator.EQUAL | Operator.UNEQUAL, among, code.ListOfItems(())):
                view = known.view(among)
                return Fold.SET, attrs.evolve(view, items=attrs.evolve(node, left=view.items))
        return Fold.LIST, known.view(node)

    def _summands(self, node: code.Expr, sign: int) -> Iterator[View]:
        """The counts and sums that an expression adds up, each with whole numbers for `items`."""
        match node:
            case _ if not self.terms.touches(node) and not code.has_effects(node):
                return
            case code.Binary(Operator.ADD | Operator.SUBTRACT as operator, left, right) if is_whole(node.type):
                yield from self._summands(left, sign)
                yield from self._summands(right, sign if operator is Operator.ADD else -sign)
            case code.Builtin(Native.COUNT | Native.SUM as native, (listed,)) if is_whole(node.type):
                yield _totalled(native, self.terms.view(listed), sign)
            case _:
                raise Unknown

    def _add_up(self, summands: list[View]) -> None:
        total = next(self._totals)
        self.readers += [Reader(Fold.SUM, each.items, each.rounds, total) for each in summands]

    def _comprehension(self, node: code.Comprehension, fold: Fold) -> None:
        known, (first, *rest) = self.terms, node.clauses
        body = first.condition, tuple(rest), node.item
        source = self._source(first.source)
        self.note_writes(body)
        if not any(id(each) in known.made for each in code.walk(body)):  # or they are known by the time of the roll
            known.changed.update(clause.local.number for clause in node.clauses)
        if isinstance(source, View):
            self._observe(first.local, source, body, fold)
        for part in code.parts_of(body):
            self.visit(part)

    def _loop(self, node: code.For) -> None:
        source = self._source(node.source)
        self.note_writes(node.body)
        is_kept = node.local.number not in self.terms.changed
        self.terms.changed.add(node.local.number)
        if source is not None and is_kept:
            with contextlib.suppress(Unknown):
                return self._accumulate(node, source)
        if isinstance(source, View):
            self._observe(node.local, source, node.body, Fold.LIST)
        for statement in node.body:
            self.visit(statement)

    def _source(self, node: code.Expr) -> View | code.Expr | None:
        try:
            return self.terms.source(node)
        except Unknown:
            self.visit(node)
            return None

    def _accumulate(self, node: code.For, source: View | code.Expr) -> None:
        """A loop that only adds to some whole numbers is a sum for each."""
        stores = [each.place for each in code.walk(node.body) if isinstance(each, code.Assign)]
        totals = {place.local.number for place in stores if isinstance(place, code.Variable)}
        if not totals:
            raise Unknown
        clauses = (code.Clause(node.local, node.source, None),)
        gains = [
            code.Comprehension(_gain(node.body, total, node), clauses, span=node.span, type=ListOf(Plain.INT))
            for total in sorted(totals)
        ]
        for view in [self.terms.mapped(source, each) for each in gains]:
            self._add_up([_totalled(Native.SUM, view, 1)])

    def _observe(self, local: code.Local, source: View, body: object, fold: Fold) -> None:
        """Read all that the body of a loop asks about each item."""
        seen = terms.listed(self._questions(local, body), source.items)
        clause = code.Clause(local, source.items, None)
        items = code.Comprehension(seen, (clause,), span=seen.span, type=ListOf(seen.type))
        is_bare = any(isinstance(each, code.Variable) for each in seen.items)
        self.read(fold, source if is_bare else attrs.evolve(source, items=items, pool=None))

    def _questions(self, local: code.Local, root: object) -> Iterator[code.Expr]:
        """The largest expressions that read a local, and nothing else that is unknown."""
        inner = {each.number for node in code.walk(root) for each in code.introduced(node)}
        self.terms.changed |= inner
        pending = code.parts_of(root)
        for node in pending:
            if not terms.mentions(node, [local.number]):
                continue
            if isinstance(node, code.Typed) and not isinstance(node, code.Lambda | code.MenuOf):
                with contextlib.suppress(Unknown):
                    yield self.terms.closed(node, [local])  # type: ignore[arg-type]
                    continue
            pending += code.parts_of(node)


def _totalled(native: Native, view: View, sign: int) -> View:
    total = code.Builtin(native, (view.items,), span=view.items.span, type=Plain.INT)
    return attrs.evolve(
        view, items=total if sign > 0 else attrs.evolve(total, native=Native.NEGATE, arguments=(total,))
    )


def _gain(block: code.Block, total: int, at: code.Node) -> code.Expr:
    """What a block adds to a local, if all it does is add to locals."""
    gains: list[code.Expr] = []
    for node in block:
        match node:
            case code.If(branches, otherwise):
                gain = _gain(otherwise, total, at)
                for each in reversed(branches):
                    then = _gain(each.body, total, at)
                    gain = code.Conditional(each.condition, then, gain, span=at.span, type=Plain.INT)
                gains.append(gain)
            case code.Assign(
                code.Variable(local),
                code.Binary(Operator.ADD | Operator.SUBTRACT, code.Variable(same)) as value,
                (),
            ) if same.number == local.number and is_whole(value.type):
                gains += [attrs.evolve(value, left=terms.number(0, at))] if local.number == total else []
            case _:
                raise Unknown
    return code.Builtin(Native.SUM, (terms.listed(gains, at),), span=at.span, type=Plain.INT)
