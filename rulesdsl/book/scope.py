"""The typing environment of an expression: its layer, its locals, their narrowed types, and whether it must be pure."""

import abc
import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.fixes import Fix, Suggestion
from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.layers.stack import Symbol
from rulesdsl.book.symbol_table import Callee, SymbolTable
from rulesdsl.book.tree_queries import Trees, quoted
from rulesdsl.book.types import (
    KindType,
    ListOf,
    Maybe,
    MenuType,
    Plain,
    Type,
    innermost,
    is_fractional,
    is_whole,
    without_none,
)
from rulesdsl.book.typing import narrowing
from rulesdsl.book.typing.compatibility import UNKNOWN, holds, may_be_none, needs_fit
from rulesdsl.book.typing.narrowing import Facts, Route
from rulesdsl.book.typing.writes import Writes
from rulesdsl.syntax import tree

E = TypeVar("E", bound=code.Expr)
OUT_OF_ORDER = "a call with its arguments out of order"


@attrs.frozen
class Binding:
    local: code.Local
    layer: str
    depth: int
    shared: bool  # a parameter or opening `let`, which handlers see


_QUOTES = '"“”„«»「」'


class Test(NamedTuple):
    """A condition, and what is known if it is true and if it is false."""

    expr: code.Expr
    then: Facts
    otherwise: Facts


def faulty(span: Span, *parts: code.Expr) -> code.Expr:
    """Stands for an expression with a fault. It keeps the parts, so that later passes still see what they call."""
    return code.ListOfItems(parts, span=span, type=UNKNOWN)


class Scope(abc.ABC):
    """Mutable: one for each routine. Code is checked in the order it runs, so `facts` is always up to date."""

    def __init__(self, symtab: SymbolTable, writes: Writes, layer: str, callee: Callee | None = None) -> None:
        self.symtab = symtab
        self.faults = symtab.faults
        self.writes = writes
        self.layer = layer
        self.callee = callee
        self.host = callee.symbol.name if callee else ""
        self.facts: Facts = {}
        self.purity = ""  # what makes this place pure, as in "a define"
        self.cast: Mapping[str, str] | None = {}  # None if a scenario's units are not known
        self.guessed = False  # some name was taken on trust, for want of the cast
        self.if_unknown: Fix = "declare it, with `let`, `const` or `state`."  # for a name that is like no other
        self.missed: set[str] = set()  # the unknown names that have been reported, since once is enough
        self.this: code.Expr | None = None
        self.skippable: dict[int, Span] = {}  # for a local, the `goto` that may skip its `let`
        self.uninferred: list[Callee] = []
        self.next_number = 0
        self.disturbances = 0  # how many effects so far may have written something
        self.floor = 0  # locals declared less deep than this are hidden, unless shared
        self._bindings: dict[str, list[Binding]] = defaultdict(list)
        self._frames: list[list[str]] = [[]]
        self._lost: dict[Route, Span] = {}
        self._doubted: set[Route] = set()  # reported in this statement as perhaps none

    @abc.abstractmethod
    def infer(self, node: tree.Expr, hint: Type | None = None) -> code.Expr:
        """`hint` is the type wanted, which finds members. It is for the caller to hold the result to it."""

    @abc.abstractmethod
    def test(self, node: tree.Expr) -> Test: ...

    # Locals

    def new_local(self, name: str, type_: Type, span: Span | None) -> code.Local:
        self.next_number += 1
        if span and span.start < span.end:
            self.symtab.locals[span] = type_
        return code.Local(name, type_, self.next_number - 1, span)

    def declare(self, name: tree.Name, type_: Type, *, layer: str = "", shared: bool = False) -> code.Local:
        for rival in self._bindings[name.text]:
            related = self.symtab.sees(self.layer, rival.layer) or self.symtab.sees(rival.layer, self.layer)
            if rival.depth == self.depth and related:
                fix = f"to change it, write `{name.text} = …`; or choose another name."
                self.faults.repeated(f"`{name.text}`", name.span, rival.local.span, fix)
                break
        return self.bind(self.new_local(name.text, type_, name.span), layer=layer, shared=shared)

    def bind(self, local: code.Local, *, layer: str = "", shared: bool = False) -> code.Local:
        self._bindings[local.name].append(Binding(local, layer or self.layer, self.depth, shared))
        self._frames[-1].append(local.name)
        return local

    def find_local(self, name: str) -> code.Local | None:
        for binding in reversed(self._bindings.get(name, ())):
            if (binding.shared or binding.depth >= self.floor) and self.symtab.sees(self.layer, binding.layer):
                return binding.local
        return None

    def local_names(self) -> Iterator[str]:
        return (name for name in self._bindings if self.find_local(name))

    def was_local(self, name: str) -> bool:
        return name in self._bindings

    @property
    def depth(self) -> int:
        return len(self._frames)

    @contextlib.contextmanager
    def nested(self, layer: str = "") -> Iterator[None]:
        outer = self.layer
        self.layer = layer or outer
        self._frames.append([])
        yield
        for name in self._frames.pop():
            self._bindings[name].pop()
        self.layer = outer

    def refer(self, use: Span, symbol: Symbol | None, declaration: Span | None = None) -> None:
        """A routine that only calls itself is still unused."""
        if symbol and self.callee and symbol is self.callee.symbol:
            symbol, declaration = None, self.callee.signature.about.span
        self.symtab.refer(use, symbol, declaration)

    # Purity

    @contextlib.contextmanager
    def pure(self, place: str) -> Iterator[None]:
        outer = self.purity
        self.purity = outer or place
        yield
        self.purity = outer

    def effect(self, what: str, span: Span) -> None:
        """`what` follows "cannot": `roll dice`."""
        if not self.purity:
            return
        fix = "do it beforehand in a flowchart, and use the result here."
        if self.purity == "a define":
            fix = "make this a `flowchart`, or pass in what it needs as a parameter."
        note = "It may be worked out any number of times, so it has no dice, decisions or changes."
        if self.purity == OUT_OF_ORDER:
            note, fix = "These arguments are worked out in the order declared.", "write them in that order."
        self.faults.error(Code.MISPLACED, f"{self.purity} cannot {what}", span, "this is an effect", note=note, fix=fix)

    # Narrowing

    def narrowed(self, expr: E) -> E:
        path = narrowing.path_of(expr, self.writes) if self.facts else None
        known = path and self.facts.get(path.route)
        return attrs.evolve(expr, type=known.type) if known else expr

    def knowing(self, facts: Facts, expr: code.Expr, type_: Type) -> Facts:
        path = narrowing.path_of(expr, self.writes)
        return narrowing.learn(facts, path, type_) if path else facts

    def disturb(self, written: Callable[[], int], span: Span) -> None:
        """Forget what may no longer hold. The writes are worked out only if there is something to forget."""
        self.disturbances += 1
        if self.facts:
            self._forget(written() | self.writes.anything, span)

    def before_repeating(self, trees: Trees, span: Span) -> None:
        if self.facts:
            self._forget(self.writes.of(trees, self.host), span)

    def forget_computed(self, span: Span | None = None) -> None:
        """A computed field may follow from anything: from any number, and from a judgement that each step renews."""
        self._forget(self.writes.anything, span)

    def _forget(self, written: int, span: Span | None) -> None:
        kept = narrowing.forget(self.facts, written)
        self._lost |= {route: span for route in self.facts if span and route not in kept}
        self.facts = kept

    # Holding a value to a type

    def start_statement(self) -> None:
        self._doubted.clear()

    def need(self, node: tree.Expr, wanted: Type, holder: str) -> code.Expr:
        return self.coerce(self.infer(node, wanted), wanted, holder)

    def coerce(self, expr: code.Expr, wanted: Type, holder: str) -> code.Expr:
        """`holder` is what takes the value: `` `tq` ``, `a condition`."""
        if isinstance(expr.type, Maybe) and not may_be_none(wanted) and self.symtab.fits(expr.type.inner, wanted):
            expr = expr if wanted is UNKNOWN else self.present(expr, f"{holder} must be `{wanted}`")
        if not self.symtab.fits(expr.type, wanted):
            self.mismatch(expr, wanted, holder)
            return faulty(expr.span, expr)
        if not needs_fit(expr.type, wanted):
            return expr
        if isinstance(expr, code.Literal) and isinstance(expr.value, int):
            if holds(without_none(wanted), expr.value):
                return expr
            self.faults.warn(
                Code.TYPE_MISMATCH,
                f"{holder} must be in `{without_none(wanted)}`, so this will stop the run",
                expr.span,
                "out of range",
                fix="correct the value, or widen the type.",
            )
        return code.Fit(expr, wanted, holder, span=expr.span, type=_fitted(expr.type, innermost(wanted)))

    def present(self, expr: code.Expr, need: str) -> code.Expr:
        """Hold a value to not being none. `need` says why: `` `+` needs a number ``."""
        if not isinstance(expr.type, Maybe):
            return expr
        path, spelt = narrowing.path_of(expr, self.writes), quoted(expr.span)
        if path and path.route in self._doubted:  # once is enough
            return attrs.evolve(expr, type=expr.type.inner)
        self._doubted |= {path.route} if path else set()
        lost = path and self._lost.get(path.route)
        fix = f"test it first, with `if {spelt.strip('`')} != none`."
        if lost or not path:
            fix = "keep it in a `let`, and test that against `none` first."
        self.faults.error(
            Code.MAYBE_NONE,
            f"{spelt} may be none",
            expr.span,
            f"this is `{expr.type}`",
            others=[Label(lost, "this may have changed it since it was tested")] if lost else [],
            note=f"{need[0].upper()}{need[1:]}.",
            fix=fix,
        )
        return attrs.evolve(expr, type=expr.type.inner)

    def mismatch(self, expr: code.Expr, wanted: Type, holder: str) -> None:
        message = f"{holder} must be `{wanted}`, but this is `{expr.type}`"
        self.faults.error(Code.TYPE_MISMATCH, message, expr.span, f"not `{wanted}`", fix=self._remedy(expr, wanted))

    def _remedy(self, expr: code.Expr, wanted: Type) -> Fix:
        given, spelt = expr.type, quoted(expr.span).strip("`")
        if is_fractional(innermost(given)) and is_whole(innermost(wanted)):
            return "say how it rounds, with `floor(…)`, `ceil(…)`, `round(…)` or `//`; or use the type `Number`."
        if wanted is Plain.BOOL:
            other = "none" if isinstance(given, Maybe) else "[]" if isinstance(given, ListOf) else "0"
            return f"compare it with something, as in `{spelt} != {other}`."
        if given is Plain.NONE:
            return f"give a value, or use the type `maybe {wanted}`."
        if given is Plain.DIE and is_whole(without_none(wanted)):
            return f"to throw it, write `roll {spelt}`."
        if isinstance(wanted, ListOf) and self.symtab.fits(given, wanted.item):
            return f"put it in a list: `[{spelt}]`."
        if isinstance(given, KindType | MenuType) and self.symtab.fits(without_none(wanted), given):
            return f"test it first, with `if {spelt} is {without_none(wanted)}`."
        if isinstance(given, KindType) and wanted in (self.symtab.sides.type, Plain.HEX):
            return Suggestion(f"{spelt}.{str(wanted).lower()}")
        if isinstance(expr, code.Literal) and (fix := _literal_remedy(spelt, given, wanted)):
            return fix
        return f"give a value of type `{wanted}`."

    def reject(self, expr: code.Expr, need: str, fix: Fix) -> code.Expr:
        """Report a value of the wrong sort, unless it is faulty already. `need` is as for `present`."""
        if expr.type is not UNKNOWN:
            message = f"{need}, but this is `{expr.type}`"
            self.faults.error(Code.TYPE_MISMATCH, message, expr.span, f"this is `{expr.type}`", fix=fix)
        return faulty(expr.span, expr)

    def items(self, node: tree.Expr, user: str, hint: Type | None = None) -> tuple[code.Expr, Type]:
        """A list, and the type of its items. `user` is what needs the list, and `hint` is for an item."""
        expr = self.present(self.infer(node, hint and ListOf(hint)), f"{user} needs a list")
        if isinstance(expr.type, ListOf):
            return expr, expr.type.item
        return self.reject(expr, f"{user} needs a list", "give a list, such as `[a, b]` or `1..6`."), UNKNOWN

    def skim(self, nodes: Sequence[tree.Expr]) -> list[code.Expr]:
        """Look for faults in the operands of something that is itself at fault."""
        return [self.infer(node, UNKNOWN) for node in nodes if not isinstance(node, tree.Lambda)]


def _literal_remedy(spelt: str, given: Type, wanted: Type) -> str:
    """How to rewrite a literal as the wanted type, if there is a way."""
    if given in (Plain.INT, Plain.TEXT) and without_none(wanted) is Plain.HEX:
        return f'write `hex("{spelt.strip(_QUOTES)}")`.'
    if given is Plain.INT and wanted is Plain.TEXT:
        return f'put it in quotes: `"{spelt}"`.'
    return ""


def _fitted(given: Type, bounds: Type) -> Type:
    if isinstance(given, Maybe):
        return Maybe(_fitted(given.inner, bounds))
    return ListOf(_fitted(given.item, bounds)) if isinstance(given, ListOf) else bounds
