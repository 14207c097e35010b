"""Lists and texts as terms.

Whatever goes through a list is a fold. A fold is taken inside literals, conditionals, concatenations and
comprehensions, until it stands over a list of which nothing is known, and there it is a binder. So `count([…]) > 0`,
`any(…)` and a filter that is kept in a `let` all come to binders over the same list.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

import attrs

from rulesdsl.analysis.diff.symbolic import arithmetic
from rulesdsl.analysis.diff.symbolic.terms import (
    EMPTY,
    NONE,
    TRUE,
    Binder,
    Op,
    Sort,
    Term,
    all_of,
    any_of,
    bound,
    cast,
    constant,
    either,
    equal,
    first_of,
    function,
    listed,
    narrowest,
    negation,
    opened,
    substituted,
    theory,
    unequal,
    variable,
)
from rulesdsl.book.types import Plain

LENGTH, MEMBER = "length", "member"
_JOINED, _THROUGH, _TEXT = "joined", "through", "text"
_LONGEST_WRITTEN_OUT: Final = 12


@attrs.frozen
class Each:
    """A function of one item."""

    variable: Term
    body: Term

    def __call__(self, item: Term) -> Term:
        return substituted(self.body, {self.variable: item})

    @property
    def is_constant(self) -> bool:
        return not self.body.mentions(self.variable)

    def bound(self, binder: Binder, items: Term) -> Term:
        return bound(binder, [self.variable], items, NONE, self.body)


class _Monoid(NamedTuple):
    join: Callable[[Sequence[Term]], Term]
    over: Callable[[Term, Each], Term]  # a list of which nothing is known


def _is(term: Term, name: str) -> bool:
    return term.op is Op.FUNCTION and term.label == name


def is_joined(term: Term) -> bool:
    return _is(term, _JOINED)


def _fold(root: Term, each: Each, monoid: _Monoid) -> Term:
    @functools.cache
    def fold(items: Term) -> Term:
        if items.op is Op.LIST and len(items.arguments) <= _LONGEST_WRITTEN_OUT:
            return monoid.join([each(item) for item in items.arguments])
        if items.is_theory("ite"):
            condition, then, otherwise = items.arguments
            return either(condition, fold(then), fold(otherwise))
        if is_joined(items):
            return monoid.join([fold(half) for half in items.arguments])
        if items.op is Op.BINDER and items.label.binder is Binder.COLLECT:
            item = variable(items.label.variables[0].type)
            return _fold(items.arguments[0], Each(item, fold(opened(items, item))), monoid)
        return monoid.over(items, each)

    return fold(cast(root, Sort.ANY))


def through(low: Term, high: Term) -> Term:
    return function(_THROUGH, None, low, high)


def _ends(items: Term) -> list[Term]:
    return [cast(end, Sort.INT) for end in items.arguments]


def joined(lists: Sequence[Term]) -> Term:
    whole = EMPTY
    for each in reversed(lists):
        if each.op is whole.op is Op.LIST:
            whole = listed(*each.arguments, *whole.arguments)
        elif each is not EMPTY:
            whole = each if whole is EMPTY else function(_JOINED, None, each, whole)
    return whole


def collected(items: Term, piece: Each) -> Term:
    """The lists that `piece` gives for the items, end to end."""

    def over(unknown: Term, each: Each) -> Term:
        return unknown if each.body is listed(each.variable) else each.bound(Binder.COLLECT, unknown)

    return _fold(items, piece, _Monoid(joined, over))


# Searches


def exists(items: Term, holds: Each) -> Term:
    return _fold(items, holds, _Monoid(lambda found: any_of(*found), _exists_over))


def _exists_over(items: Term, holds: Each) -> Term:
    if holds.is_constant:
        return all_of(holds.body, arithmetic.less(constant(0), _length_of(items)))
    for test in holds.body.arguments if holds.body.is_theory("and") else [holds.body]:
        others = [each for each in test.arguments if narrowest(each) is not holds.variable]
        if test.is_theory("=") and len(others) == 1 and not others[0].mentions(holds.variable):
            return all_of(member(others[0], items), holds(others[0]))  # only that one item can do
    return unequal(holds.bound(Binder.FIRST, items), NONE)


def item_found(first: Term) -> Term:
    """Of a FIRST binder."""
    return function("found", first.label.variables[0].type, first)


def first_answer(items: Term, answer: Each) -> Term:
    """The first that is not none, if there is one."""

    def over(unknown: Term, each: Each) -> Term:
        first = Each(each.variable, unequal(each.body, NONE)).bound(Binder.FIRST, unknown)
        return either(equal(first, NONE), NONE, each(item_found(first)))

    return _fold(items, answer, _Monoid(lambda found: first_of([(unequal(it, NONE), it) for it in found], NONE), over))


def contains(items: Term, sought: Term) -> Term:
    item = variable(None)
    return exists(items, Each(item, equal(item, sought)))


def member(sought: Term, items: Term) -> Term:
    """As `contains`, for a list that is not to be taken apart."""
    if items.op is Op.LIST:
        return any_of(*(equal(each, sought) for each in items.arguments))
    if not _is(items, _THROUGH):
        return function(MEMBER, Plain.BOOL, sought, items)
    (low, high), whole = _ends(items), cast(sought, Sort.INT)
    return all_of(equal(whole, sought), arithmetic.between(low, whole, high))


def is_empty(items: Term) -> Term:
    return negation(exists(items, Each(variable(None), TRUE)))


# Sums


def total(items: Term, amount: Each) -> Term:
    return _fold(items, amount, _Monoid(arithmetic.added, _total_over))


def _total_over(items: Term, amount: Each) -> Term:
    if amount.is_constant:
        return arithmetic.times(amount.body, _length_of(items))
    whole = amount.bound(Binder.TOTAL, items)
    if not _is_count(amount.body):
        return whole
    some = _exists_over(items, Each(amount.variable, arithmetic.less(constant(0), amount.body)))
    return either(some, theory("at_least_one", Sort.INT, whole), constant(0))


def _is_count(root: Term) -> bool:
    """Whether it is plainly whole, and never below zero."""

    @functools.cache
    def is_count(term: Term) -> bool:
        if term.op is Op.CONSTANT:
            return term.sort is Sort.INT and term.label >= 0
        if term.is_theory("ite") or term.is_theory("+") or term.is_theory("*"):
            return all(map(is_count, term.arguments[-2:]))
        return _is(term, LENGTH) or term.is_theory("at_least_one")

    return is_count(root)


def length(items: Term) -> Term:
    return total(items, Each(variable(None), constant(1)))


def _length_of(items: Term) -> Term:
    if items.op is Op.LIST:
        return constant(len(items.arguments))
    if not _is(items, _THROUGH):
        return function(LENGTH, Plain.INT, items)
    low, high = _ends(items)
    return arithmetic.greater(constant(0), arithmetic.plus(arithmetic.minus(high, low), constant(1)))


# Texts


def spelt(value: Term) -> Term:
    """A value that is no text, as one."""
    return function("spelt", Plain.TEXT, value)


def text(pieces: Sequence[Term]) -> Term:
    """Texts, end to end."""
    flat: list[Term] = []
    for piece in (inner for each in pieces for inner in (each.arguments if _is(each, _TEXT) else [each])):
        if flat and piece.op is flat[-1].op is Op.CONSTANT:
            flat[-1] = constant(f"{flat[-1].label}{piece.label}")
        else:
            flat.append(piece)
    return function(_TEXT, Plain.TEXT, *flat) if len(flat) > 1 else flat[0] if flat else constant("")
