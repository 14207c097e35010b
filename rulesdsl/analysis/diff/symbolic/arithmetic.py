"""Exact arithmetic on terms, rounding as the engine does."""

import functools
from collections.abc import Iterable
from fractions import Fraction

from rulesdsl.analysis.diff.symbolic.terms import (
    Op,
    Sort,
    Term,
    alike,
    all_of,
    cast,
    constant,
    either,
    equal,
    narrowest,
    negation,
    theory,
)
from rulesdsl.book.types import Type, is_whole


def numeric(term: Term, type_: Type) -> Term:
    """A value that the checker knows to be a number of this type."""
    return cast(term, Sort.INT if is_whole(type_) or narrowest(term).sort is Sort.INT else Sort.REAL)


def _operation(operator: str, one: Term, other: Term) -> Term:
    one, other = alike(one, other)
    return theory(operator, one.sort, one, other)


def plus(one: Term, other: Term) -> Term:
    return _operation("+", one, other)


def minus(one: Term, other: Term) -> Term:
    return _operation("-", one, other)


def times(one: Term, other: Term) -> Term:
    return _operation("*", one, other)


def added(numbers: Iterable[Term]) -> Term:
    return functools.reduce(plus, numbers, constant(0))


def negated(number: Term) -> Term:
    return constant(-number.label) if number.op is Op.CONSTANT else minus(constant(0), number)


def at_most(one: Term, other: Term) -> Term:
    if one.op is other.op is Op.CONSTANT:
        return constant(one.label <= other.label)
    return theory("<=", Sort.BOOL, *alike(one, other))


def less(one: Term, other: Term) -> Term:
    return negation(at_most(other, one))


def between(low: Term, number: Term, high: Term) -> Term:
    return all_of(at_most(low, number), at_most(number, high))


def is_zero(number: Term) -> Term:
    return equal(number, constant(0))


def lesser(one: Term, other: Term) -> Term:
    return either(at_most(one, other), one, other)


def greater(one: Term, other: Term) -> Term:
    return either(at_most(one, other), other, one)


def floor(number: Term) -> Term:
    return cast(number, Sort.INT)


def ceiling(number: Term) -> Term:
    return negated(floor(negated(number)))


def rounded(number: Term) -> Term:
    return floor(plus(number, constant(Fraction(1, 2))))


def quotient(one: Term, other: Term) -> Term:
    return theory("/", Sort.REAL, cast(one, Sort.REAL), cast(other, Sort.REAL))


def floor_quotient(one: Term, other: Term) -> Term:
    if one.sort is other.sort is Sort.INT:  # the solver's `div` rounds down only for a divisor above zero
        upright, upturned = theory("div", Sort.INT, one, other), theory("div", Sort.INT, negated(one), negated(other))
        return either(less(constant(0), other), upright, upturned)
    return floor(quotient(one, other))


def remainder(one: Term, other: Term) -> Term:
    return minus(one, times(other, floor_quotient(one, other)))
