"""What the solver is told about functions and binders, all of it free of quantifiers.

A binder is a constant to the solver. Two binders are equal unless their lists differ, or their bodies do for some
item; that item is given a name, and the bodies are stated for it alone.
"""

import collections
import itertools
from collections.abc import Hashable, Iterator, Sequence

from rulesdsl.analysis.diff.symbolic import arithmetic, lists
from rulesdsl.analysis.diff.symbolic.terms import (
    EMPTY,
    NONE,
    TRUE,
    Binder,
    Op,
    Sort,
    Term,
    all_of,
    among,
    any_of,
    cast,
    constant,
    equal,
    function,
    implies,
    in_order,
    opened,
    outside_bodies,
    spend,
    theory,
    unequal,
)
from rulesdsl.book.types import EnumType, Faces, Maybe, Plain, Range, Type

_TESTS = {Plain.BOOL: "is_truth", Plain.INT: "is_whole", Plain.NUMBER: "is_number", Plain.ODDS: "is_number"}
_UNTYPED = (None, Plain.UNKNOWN, Plain.NOTHING, Plain.NONE)


def about(term: Term) -> Term:
    """What is known of the value of an uninterpreted function."""
    if term.label == lists.LENGTH:
        empty = equal(term.arguments[0], EMPTY)
        return all_of(arithmetic.at_most(constant(0), term), equal(arithmetic.is_zero(term), empty))
    if term.label == lists.MEMBER:
        return implies(term, unequal(term.arguments[1], EMPTY))
    return _is_of(term, term.type)


def _is_of(term: Term, type_: Type | None) -> Term:
    match type_:
        case Maybe(inner):
            return any_of(equal(term, NONE), _is_of(term, inner))
        case Range(low, high) if low <= high:  # or there would be nothing that could not be proved
            inside = arithmetic.between(constant(low), cast(term, Sort.INT), constant(high))
            return all_of(_is_of(term, Plain.INT), inside)
        case Faces(_, values) | EnumType(_, values) if values:
            return among(term, values)
        case Plain.BOOL | Plain.INT | Plain.NUMBER | Plain.ODDS:
            return theory(_TESTS[type_], Sort.BOOL, term) if term.sort is Sort.ANY else TRUE
    return TRUE if type_ in _UNTYPED else unequal(term, NONE)


class Congruences:
    """Mutable. Each binder of one version is paired with the `breadth` of the other's that are most like it."""

    def __init__(self, breadth: int) -> None:
        self.axioms: list[Term] = []
        self._breadth = breadth
        self._paired: set[frozenset[Term]] = set()
        self._features: dict[Term, collections.Counter[Hashable]] = {}

    def relate(self, old: Term, new: Term) -> None:
        before, after = _binders(old), _binders(new)
        shared = before.keys() & after.keys() if self._breadth == 1 else set()
        for ones, others in ((before, after), (after, before)):
            candidates = [each for each in others if each not in shared]
            for place, one in enumerate(each for each in ones if each not in shared):
                for other in (self._likest(one, place, candidates) or [one]) if one not in others else ():
                    if (pair := frozenset([one, other])) not in self._paired:
                        self._paired.add(pair)
                        self.axioms += self._alone(one) if other is one else self._axioms(one, other)

    def _likest(self, one: Term, place: int, others: Sequence[Term]) -> list[Term]:
        def distance(entry: tuple[int, Term]) -> tuple[int, int]:
            spend()
            mine, theirs = self._features_of(one), self._features_of(entry[1])
            return (mine - theirs).total() + (theirs - mine).total(), abs(entry[0] - place)

        fitting = (entry for entry in enumerate(others) if _shape(entry[1]) == _shape(one))
        return [other for _, other in sorted(fitting, key=distance)[: self._breadth]]

    def _features_of(self, binder: Term) -> collections.Counter[Hashable]:
        """The functions and names that it applies to its variables, and the function that gives its list."""
        if binder not in self._features:
            items, _, body = binder.arguments
            inside = in_order([body], lambda term: term.arguments if term.free else ())
            named = (each for each in (items, *inside) if each.op is Op.FUNCTION or each.op is Op.CONSTANT)
            self._features[binder] = collections.Counter(each.label for each in named)
        return self._features[binder]

    def _alone(self, binder: Term) -> Iterator[Term]:
        """For one that has no like in the other version."""
        if binder.label.binder is Binder.FIRST:
            test = opened(binder, item := lists.item_found(binder))
            yield implies(unequal(binder, NONE), all_of(lists.member(item, binder.arguments[0]), test))
            self.relate(test, TRUE)

    def _axioms(self, one: Term, other: Term) -> Iterator[Term]:
        same_input = all_of(*map(equal, outside_bodies(one), outside_bodies(other)))
        if one.label.binder is Binder.FIRST:
            yield from self._searches(one, other, same_input)
            return
        serial, items = len(self._paired), one.arguments[0]
        values = [function(("apart at", serial, n), each.type) for n, each in enumerate(one.label.variables)]
        bodies = opened(one, *values), opened(other, *values)
        apart = all_of(TRUE if items is NONE else lists.member(values[0], items), unequal(*bodies))
        yield implies(same_input, any_of(equal(one, other), apart))
        self.relate(*bodies)

    def _searches(self, one: Term, other: Term, same_input: Term) -> Iterator[Term]:
        """What one finds, the other finds too if it meets it and its test passes; and then both find the same."""
        agreeing = [same_input]
        for finder, second in itertools.permutations([one, other]):
            item, found = lists.item_found(finder), unequal(finder, NONE)
            tests = opened(finder, item), opened(second, item)
            yield implies(found, all_of(lists.member(item, finder.arguments[0]), tests[0]))
            yield implies(all_of(lists.member(item, second.arguments[0]), tests[1]), unequal(second, NONE))
            agreeing += [found, tests[1]]
            self.relate(*tests)
        yield implies(all_of(*agreeing), equal(one, other))


def _binders(root: Term) -> dict[Term, None]:
    return dict.fromkeys(each for each in in_order([root], _towards_binders) if each.op is Op.BINDER)


def _towards_binders(term: Term) -> Iterator[Term]:
    spend()
    return (each for each in outside_bodies(term) if each.height)


def _shape(binder: Term) -> Hashable:
    return binder.label.binder, binder.arguments[0] is NONE, tuple(each.type for each in binder.label.variables)
