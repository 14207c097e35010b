"""Puts one query to z3, which is imported only then."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Final, NamedTuple

from rulesdsl.analysis.diff.symbolic import axioms
from rulesdsl.analysis.diff.symbolic.terms import TRUE, Op, Sort, Term, in_order, outside_bodies
from rulesdsl.base.numbers import format_number, simplest
from rulesdsl.book.types import ListOf, without_none
from rulesdsl.kernel.values import Value

_LONGEST_SCALAR: Final = 100

# A whole number has one form only, so that two values are equal just when the engine finds them so.
_PRELUDE: Final = """
(declare-datatype Value (
  (none) (truth (truth_of Bool)) (whole (whole_of Int)) (fraction (fraction_of Real)) (name (name_of Int))
  (empty) (pair (head Value) (tail Value))))
(define-fun number ((x Real)) Value (ite (is_int x) (whole (to_int x)) (fraction x)))
(define-fun number_of ((x Value)) Real (ite ((_ is whole) x) (to_real (whole_of x)) (fraction_of x)))
(define-fun is_truth ((x Value)) Bool ((_ is truth) x))
(define-fun is_whole ((x Value)) Bool ((_ is whole) x))
(define-fun is_number ((x Value)) Bool (= x (number (number_of x))))
(define-fun at_least_one ((x Int)) Int (ite (< x 1) 1 x))
"""


class Answer(NamedTuple):
    impossible: bool
    model: Sequence[
        tuple[Hashable, Value]
    ] = ()  # if it seems possible: labels of functions, with values that they take


def solve(claims: Iterable[Term], resources: int) -> Answer:
    """Whether the claims cannot all hold. `resources` are z3's own count of its work, the same on every machine."""
    script = _Script()
    text = "\n".join([_PRELUDE, *script.asserting(claims)])
    try:
        import z3  # type: ignore[import-untyped]
    except ImportError:  # there is no native code where a published site runs
        return Answer(False)
    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context)
    solver.set("rlimit", min(resources, 2**32 - 1))
    solver.set("ctrl_c", False)  # or it would take an interrupt for its own, and answer "unknown"
    solver.from_string(text)
    outcome = solver.check()
    if outcome != z3.sat:
        return Answer(outcome == z3.unsat)
    model = solver.model()
    given = {name: each for each in model.decls() if (name := each.name()) in script.applications}
    spelt = ((label, model[given[name]].sexpr()) for name, label in script.applications.items() if name in given)
    return Answer(False, [(label, value) for label, each in spelt if (value := script.scalar(each)) is not None])


class _Script:
    """Mutable. Writes terms as SMT-LIB, each once. Every name is a number, so no author's text is in it."""

    def __init__(self) -> None:
        self.applications: dict[str, Hashable] = {}  # by the name of each that gives a scalar, its function's label
        self._terms: dict[Term, str] = {}
        self._functions: dict[Hashable, str] = {}
        self._names: dict[str, int] = {}

    def asserting(self, claims: Iterable[Term]) -> Iterator[str]:
        pending = list(claims)
        while pending:
            known = []
            for term in in_order(pending, lambda term: () if term in self._terms else outside_bodies(term)):
                if term not in self._terms:
                    yield from self._defining(term)
                    if term.op is Op.FUNCTION:
                        known.append(axioms.about(term))
            yield from (f"(assert {self._terms[each]})" for each in pending)
            pending = [each for each in known if each is not TRUE]

    def scalar(self, spelt: str) -> Value:
        """The truth value, number or name that the solver spells so. None for anything else, or a huge number."""
        match re.findall(r"[^\s()]+", spelt.replace(".0", "")) if len(spelt) <= _LONGEST_SCALAR else []:
            case ["true" | "false" as truth] | ["truth", truth]:
                return str(truth) == "true"
            case ["name", number]:
                return next((word for word, each in self._names.items() if each == int(number)), None)
            case words if words and all(each.isdecimal() or each in ("whole", "fraction", "-", "/") for each in words):
                size = Fraction(*(int(each) for each in words if each.isdecimal()))
                return simplest(-size if "-" in words else size)
        return None

    def _defining(self, term: Term) -> Iterator[str]:
        if term.op is Op.CONSTANT:
            self._terms[term] = self._constant(term)
            return
        arguments = [self._terms[each] for each in outside_bodies(term)]
        name = self._terms[term] = f"t{len(self._terms)}"
        yield f"(declare-const {name} {term.sort})"
        match term.op:
            case Op.THEORY:
                spelt = f"({term.label} {' '.join(arguments)})"
            case Op.LIST:
                spelt = "".join(f"(pair {each} " for each in arguments) + "empty" + ")" * len(arguments)
            case Op.FUNCTION:
                if term.type and not isinstance(without_none(term.type), ListOf):
                    self.applications[name] = term.label
                key = term.label, term.type, len(arguments)
                if key not in self._functions:
                    self._functions[key] = f"f{len(self._functions)}"
                    yield f"(declare-fun {self._functions[key]} ({'Value ' * len(arguments)}) {term.sort})"
                spelt = f"({self._functions[key]} {' '.join(arguments)})" if arguments else self._functions[key]
            case _:
                assert term.op is Op.BINDER, "a variable has escaped its binder"
                return
        yield f"(assert (= {name} {spelt}))"

    def _constant(self, term: Term) -> str:
        match term.label:
            case None:
                return "none"
            case bool(truth):
                return "true" if truth else "false"
            case str(word):
                return f"(name {self._names.setdefault(word, len(self._names))})"
        number = Fraction(term.label)
        size = format_number(abs(number.numerator))
        size = size if term.sort is Sort.INT else f"(/ {size}.0 {format_number(number.denominator)}.0)"
        return f"(- {size})" if number < 0 else size
