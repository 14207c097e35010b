"""Terms: formulas for values. They are hash-consed, so `is` tells whether two are spelt alike.

A term has the narrowest of four sorts, and is cast to another where it is used. A cast that makes no sense gives some
value and no error, since the checker has seen to it that none is on a path that is taken.
"""

import contextlib
import contextvars
import enum
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Final

import attrs

from rulesdsl.book.types import Plain, Type, is_fractional, is_whole
from rulesdsl.kernel.values import Value


class NoProof(Exception):
    """The code is beyond the model, or beyond the effort allowed."""


class Sort(enum.StrEnum):
    BOOL = "Bool"
    INT = "Int"
    REAL = "Real"
    ANY = "Value"


class Op(enum.Enum):
    CONSTANT = enum.auto()  # its label is the value
    THEORY = enum.auto()  # its label is an operator that the solver knows
    LIST = enum.auto()
    FUNCTION = enum.auto()  # uninterpreted; its label is a name, and its type is all that is known of its value
    VARIABLE = enum.auto()  # of a binder, or of a body that is yet to be given one
    BINDER = enum.auto()  # its label is a Binding, and its arguments a list, a starting value and a body


@attrs.frozen(eq=False, repr=False)
class Term:
    op: Op
    label: Any
    arguments: "tuple[Term, ...]"
    sort: Sort
    type: Type | None = None
    free: "frozenset[Term]" = frozenset()  # the variables strictly inside it that no binder there binds
    height: int = 0  # of the binders in it

    def mentions(self, variable: "Term") -> bool:
        return self is variable or variable in self.free

    def is_theory(self, operator: str) -> bool:
        return self.op is Op.THEORY and self.label == operator


class Binder(enum.Enum):
    FIRST = enum.auto()  # `[item]` for the first item of which the body holds, or none
    TOTAL = enum.auto()  # the sum of the body over the items
    COLLECT = enum.auto()  # the lists that the body gives for the items, end to end
    LOOP = enum.auto()  # how a loop ends, whose body takes an item and a state to a way of ending and a state
    LAMBDA = enum.auto()


@attrs.frozen
class Binding:
    binder: Binder
    variables: tuple[Term, ...]


TRUE: Final = Term(Op.CONSTANT, True, (), Sort.BOOL)
FALSE: Final = Term(Op.CONSTANT, False, (), Sort.BOOL)
NONE: Final = Term(Op.CONSTANT, None, (), Sort.ANY)
EMPTY: Final = Term(Op.LIST, None, (), Sort.ANY)

_BOXES: Final = {Sort.BOOL: "truth", Sort.INT: "whole", Sort.REAL: "number"}
_WIDENINGS: Final = frozenset([*_BOXES.values(), "to_real"])


class _Pool:
    """Mutable: the terms of one attempt at a proof, and how many more may be asked for."""

    def __init__(self, allowance: int) -> None:
        self.terms: dict[Hashable, Term] = {}
        self.left = allowance
        self.serials = itertools.count()


_POOL: Final = contextvars.ContextVar[_Pool]("terms")


@contextlib.contextmanager
def pool(allowance: int) -> Iterator[None]:
    """Terms can be made only inside one. Past the allowance, making one raises NoProof."""
    token = _POOL.set(_Pool(allowance))
    try:
        yield
    finally:
        _POOL.reset(token)


def spend() -> _Pool:
    current = _POOL.get()
    current.left -= 1
    if current.left < 0:
        raise NoProof("it is too big")
    return current


def _term(op: Op, label: Hashable, arguments: tuple[Term, ...], sort: Sort, type_: Type | None = None) -> Term:
    terms, key = spend().terms, (op, label, arguments, sort, type_)
    if (found := terms.get(key)) is None:
        free = frozenset(each for each in arguments if each.op is Op.VARIABLE).union(*(it.free for it in arguments))
        height = max((each.height for each in arguments), default=0)
        if isinstance(label, Binding):
            free, height = free.difference(label.variables), max(height, label.variables[0].label[0])
        found = terms[key] = Term(op, label, arguments, sort, type_, free, height)
    return found


def sort_of(type_: Type | None) -> Sort:
    if type_ is not None and is_whole(type_):
        return Sort.INT
    return Sort.BOOL if type_ is Plain.BOOL else Sort.REAL if type_ and is_fractional(type_) else Sort.ANY


def constant(value: Value) -> Term:
    match value:
        case None:
            return NONE
        case bool():
            return TRUE if value else FALSE
        case int() | Fraction():
            whole = value.denominator == 1
            return _term(Op.CONSTANT, value.numerator if whole else value, (), Sort.INT if whole else Sort.REAL)
        case str():
            return _term(Op.CONSTANT, str(value), (), Sort.ANY)
    if type(value) is not tuple:
        raise NoProof("an action or a passage is written as a constant")
    return listed(*map(constant, value))


def theory(operator: str, sort: Sort, *arguments: Term) -> Term:
    return _term(Op.THEORY, operator, arguments, sort)


def function(name: Hashable, type_: Type | None, *arguments: Term) -> Term:
    """Functions of one name and two types are unrelated, so a type can never be wrongly assumed of a value."""
    return _term(Op.FUNCTION, name, tuple(cast(each, Sort.ANY) for each in arguments), sort_of(type_), type_)


def listed(*items: Term) -> Term:
    return _term(Op.LIST, None, tuple(cast(each, Sort.ANY) for each in items), Sort.ANY) if items else EMPTY


def part(whole: Term, place: int) -> Term:
    """Of a term that stands for some `listed(…)` with more items than `place`."""
    for _ in range(place):
        whole = theory("tail", Sort.ANY, whole)
    return theory("head", Sort.ANY, whole)


def narrowest(term: Term) -> Term:
    while term.op is Op.THEORY and term.label in _WIDENINGS:
        (term,) = term.arguments
    return term


def cast(term: Term, sort: Sort) -> Term:
    if term.sort is sort or (term := narrowest(term)).sort is sort:
        return term
    if sort is Sort.ANY:
        return theory(_BOXES[term.sort], sort, term)
    if {term.sort, sort} == {Sort.INT, Sort.REAL}:
        return theory("to_int" if sort is Sort.INT else "to_real", sort, term)
    return theory(f"{_BOXES[sort]}_of", sort, cast(term, Sort.ANY))


def alike(*terms: Term) -> list[Term]:
    """The terms in the narrowest sort that holds them all."""
    sorts = {narrowest(each).sort for each in terms}
    sort = sorts.pop() if len(sorts) == 1 else Sort.REAL if sorts == {Sort.INT, Sort.REAL} else Sort.ANY
    return [cast(each, sort) for each in terms]


# Logic


def negation(term: Term) -> Term:
    term = cast(term, Sort.BOOL)
    if term.op is Op.CONSTANT:
        return constant(not term.label)
    return term.arguments[0] if term.is_theory("not") else theory("not", Sort.BOOL, term)


def all_of(*terms: Term) -> Term:
    return _junction("and", TRUE, FALSE, terms)


def any_of(*terms: Term) -> Term:
    return _junction("or", FALSE, TRUE, terms)


def _junction(operator: str, neutral: Term, deciding: Term, terms: Iterable[Term]) -> Term:
    kept = dict.fromkeys(cast(each, Sort.BOOL) for each in terms)
    kept.pop(neutral, None)
    if deciding in kept:
        return deciding
    return theory(operator, Sort.BOOL, *kept) if len(kept) > 1 else next(iter(kept), neutral)


def implies(premise: Term, conclusion: Term) -> Term:
    return any_of(negation(premise), conclusion)


def either(condition: Term, then: Term, otherwise: Term) -> Term:
    condition = cast(condition, Sort.BOOL)
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if condition.is_theory("not"):
        return either(condition.arguments[0], otherwise, then)
    then, otherwise = alike(then, otherwise)
    if otherwise is FALSE:
        return all_of(condition, then)
    return any_of(condition, otherwise) if then is TRUE else theory("ite", then.sort, condition, then, otherwise)


def first_of(cases: Sequence[tuple[Term, Term]], otherwise: Term) -> Term:
    """The value that goes with the first condition that holds."""
    for condition, value in reversed(cases):
        otherwise = either(condition, value, otherwise)
    return otherwise


def equal(one: Term, other: Term) -> Term:
    one, other = narrowest(one), narrowest(other)
    if one is other:
        return TRUE
    if one.op is Op.LIST and other.op is Op.LIST:
        same_length = len(one.arguments) == len(other.arguments)
        return all_of(*map(equal, one.arguments, other.arguments)) if same_length else FALSE
    if {one.op, other.op} <= {Op.CONSTANT, Op.LIST}:
        return FALSE
    return theory("=", Sort.BOOL, *alike(one, other))


def unequal(one: Term, other: Term) -> Term:
    return negation(equal(one, other))


def among(term: Term, values: Iterable[Value]) -> Term:
    return any_of(*(equal(term, constant(each)) for each in values))


def looked_up(key: Term, values: Mapping[Any, Value]) -> Term:
    """For a key that is known to be in the mapping."""
    keys: dict[Term, list[Value]] = {}
    for each, value in values.items():
        keys.setdefault(constant(value), []).append(each)
    *cases, last = keys or [NONE]
    return first_of([(among(key, keys[value]), value) for value in cases], last)


# Binders


def variable(type_: Type | None) -> Term:
    """A new one, for a body to be built around."""
    return _term(Op.VARIABLE, next(spend().serials), (), sort_of(type_), type_)


def bound(binder: Binder, variables: Sequence[Term], items: Term, start: Term, body: Term) -> Term:
    """Its variables are named after the height of its body, so bodies that differ only in them make one term."""
    level = max(body.height, items.height, start.height) + 1
    named = tuple(_term(Op.VARIABLE, (level, n), (), each.sort, each.type) for n, each in enumerate(variables))
    closed = substituted(body, dict(zip(variables, named, strict=True)))
    sort = body.sort if binder is Binder.TOTAL else Sort.ANY
    return _term(Op.BINDER, Binding(binder, named), (items, start, closed), sort)


def opened(binder: Term, *values: Term) -> Term:
    """Its body, with these in place of its variables."""
    return substituted(binder.arguments[2], dict(zip(binder.label.variables, values, strict=True)))


def substituted(root: Term, values: Mapping[Term, Term]) -> Term:
    done = {each: cast(value, each.sort) for each, value in values.items()}
    variables = frozenset(values)

    def changing(term: Term) -> Iterable[Term]:
        return (each for each in term.arguments if not variables.isdisjoint(each.free))

    for term in in_order([root] if not variables.isdisjoint(root.free) else [], changing):
        done[term] = _term(term.op, term.label, tuple(done.get(it, it) for it in term.arguments), term.sort, term.type)
    return done.get(root, root)


def in_order(roots: Iterable[Term], inside: Callable[[Term], Iterable[Term]]) -> Iterator[Term]:
    """Each term that `inside` leads to, once, and after all those inside it."""
    seen: set[Term] = set()
    path: list[tuple[Term | None, Iterator[Term]]] = [(None, iter(roots))]
    while path:
        term, rest = path[-1]
        if (following := next((each for each in rest if each not in seen), None)) is not None:
            seen.add(following)
            path.append((following, iter(inside(following))))
        else:
            path.pop()
            if term is not None:
                yield term


def outside_bodies(term: Term) -> Sequence[Term]:
    return term.arguments[:2] if term.op is Op.BINDER else term.arguments
