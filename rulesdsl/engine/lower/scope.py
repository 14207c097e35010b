"""Tracks where in a routine the lowering is, for the modules that each lower one kind of expression."""

import abc
import ast
import contextlib
import copy
from collections.abc import Iterator, Sequence

from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.schema import About, Slot
from rulesdsl.engine.lower import inline_checks
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import Module, local_name
from rulesdsl.engine.runtime import tables
from rulesdsl.engine.sites import Role, Site
from rulesdsl.kernel.values import Value


class LoweringScope(abc.ABC):
    """Mutable. It knows the routine and step being lowered, and the values that are already computed."""

    def __init__(self, module: Module, routine: str, about: About) -> None:
        self.module = module
        self.routine = routine
        self.step: str | None = None
        self.about = about
        self.ready: dict[int, str] = {}  # id of a node -> the temporary in which its value waits
        self.known: dict[str, Value] = {}  # the locals of the loops that are being written out
        self.bound: dict[str, ast.expr] = {}  # the locals of a define that is being written in line
        self.calls: tuple[Site, ...] = ()  # and the calls that led to it, the innermost first
        self.copies = 1  # how many times over that makes the code in hand

    @contextlib.contextmanager
    def within(self, about: About, step: str | None = None) -> Iterator[None]:
        outer = self.step, self.about
        self.step, self.about = step or self.step, about
        yield
        self.step, self.about = outer

    @contextlib.contextmanager
    def apart(self) -> Iterator[None]:
        """What is lowered meanwhile goes in a function of its own."""
        outer, self.bound, self.calls = (self.bound, self.calls), {}, ()
        yield
        self.bound, self.calls = outer

    def variable(self, name: str) -> ast.expr:
        if name in self.known:
            return self.module.value(self.known[name])
        return copy.copy(self.bound[name]) if name in self.bound else py.name(name)

    def site(self, span: Span | None, role: Role = Role.CODE) -> Site:
        return self.module.site(span, self.routine, self.step, self.about, role)

    def here(self, node: code.Node) -> ast.expr:
        return self.module.keep(self.site(node.span))

    def placed(self, node: code.Node, lowered: py.Located) -> py.Located:
        """Make a fault in generated code point at `node`."""
        return (
            lowered
            if hasattr(lowered, "lineno")
            else py.on_line(self.module.line(self.site(node.span), *self.calls), lowered)
        )

    def all_placed(self, node: code.Node, lines: Sequence[ast.stmt]) -> list[ast.stmt]:
        number = self.module.line(self.site(node.span))
        return [py.on_line(number, line) for line in lines]

    @abc.abstractmethod
    def lower(self, node: code.Expr) -> ast.expr:
        """Any pure expression."""

    def each(self, nodes: Sequence[code.Expr]) -> list[ast.expr]:
        return [self.lower(node) for node in nodes]

    def draft(self, menu: code.MenuOf) -> ast.expr:
        return self.module.deed(menu.menu, "", self.lower(menu))

    def loop(
        self, local: code.Local, source: code.Expr, weight: int, body: list[ast.stmt], lowered: ast.expr | None = None
    ) -> list[ast.stmt]:
        """A `for` that pays for all its rounds before it starts."""
        payment, items = inline_checks.paid_for(self.module, lowered or self.lower(source), weight)
        loop = ast.For(py.target(local_name(local)), items, py.suite(body), [])
        taking, *paying = self.all_placed(source, payment)
        return [taking, *self.all_placed(source, [py.when(items, [*paying, loop])])]  # many lists are mostly empty

    def reaching(self, sites: Sequence[Site], value: ast.expr) -> ast.expr:
        cited = tuple(site for site in sites if site.about.cites)
        return self.module.run(tables.reach, self.module.keep(cited), value) if cited else value

    def slot_sites(self, slot: Slot) -> list[Site]:
        if not self.module.mode.covered:
            return []
        return [self.module.declared(slot.name, slot.about), *self.kind_sites(slot.kind)]

    def kind_sites(self, kind: str | None) -> list[Site]:
        schema = self.module.schema
        if not (kind and self.module.mode.covered):
            return []
        return [self.module.declared(name, schema.kinds[name].about) for name in schema.lineage(kind)]


def free_locals(root: object) -> list[str]:
    """The locals that some code reads and does not itself introduce."""
    return sorted({local_name(each) for each in code.free_locals(root)})
