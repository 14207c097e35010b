"""Recognises a loop that only adds to its locals, as the sum or the comprehension that it spells out."""

import functools
from collections.abc import Sequence

from rulesdsl.analysis.diff.symbolic import arithmetic, lists
from rulesdsl.analysis.diff.symbolic.lists import Each
from rulesdsl.analysis.diff.symbolic.terms import EMPTY, Sort, Term, cast, constant, either, narrowest
from rulesdsl.book.types import ListOf


class _NotAdded(Exception):
    pass


def accumulated(
    items: Term, fails: Each, variables: Sequence[Term], starts: Sequence[Term], ends: Sequence[Term]
) -> list[Term] | None:
    """What the locals hold after a loop, one turn of which takes them from `variables` to `ends` unless it `fails`."""
    try:
        gains = [_gain(*each, fails.body) for each in zip(variables, ends, strict=True)]
    except _NotAdded:
        return None
    if any(gain.mentions(each) for gain in (*gains, fails.body) for each in variables):
        return None
    return [
        lists.joined([start, lists.collected(items, Each(fails.variable, gain))])
        if isinstance(variable.type, ListOf)
        else arithmetic.plus(cast(start, variable.sort), lists.total(items, Each(fails.variable, gain)))
        for variable, start, gain in zip(variables, starts, gains, strict=True)
    ]


def _gain(variable: Term, end: Term, fails: Term) -> Term:
    """What is added to the variable to make `end`."""
    if not (isinstance(variable.type, ListOf) or variable.sort in (Sort.INT, Sort.REAL)):
        raise _NotAdded
    nothing = EMPTY if isinstance(variable.type, ListOf) else constant(0)

    @functools.cache
    def gain(term: Term) -> Term:
        if (term := narrowest(term)) is variable:
            return nothing
        if term.is_theory("ite"):
            return either(term.arguments[0], *map(gain, term.arguments[1:]))
        if lists.is_joined(term):
            return lists.joined([gain(term.arguments[0]), term.arguments[1]])
        if term.is_theory("-"):
            return arithmetic.minus(gain(term.arguments[0]), term.arguments[1])
        if term.is_theory("+"):
            added, base = sorted(term.arguments, key=lambda each: each.mentions(variable))
            return added if gain(base) is nothing else arithmetic.plus(gain(base), added)
        raise _NotAdded

    return either(fails, nothing, gain(end))
