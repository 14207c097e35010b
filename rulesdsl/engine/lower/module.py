"""The Python module being generated: its functions, its constants, and the places its line numbers stand for.

No name in it comes from the author. Routines are `r3`, blocks `b3`, locals `v3`, temporaries `t3`, constants `k3`.
"""

import ast
import collections
import functools
import itertools
import marshal
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from types import CodeType
from typing import Any

from rulesdsl.base.source import Span
from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.book.analysis.secret_flow.fixpoint import SecretReads, follow_secrets, has_secrets
from rulesdsl.book.code import Local
from rulesdsl.book.model import Book, Define, Flowchart, Input, Menu
from rulesdsl.book.schema import About
from rulesdsl.book.types import EnumType
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.effect_summary import EffectSummary
from rulesdsl.engine.lower.sharing import Sharing
from rulesdsl.engine.program import FILENAME, SPY, BlockInfo, CodeModule, Mode
from rulesdsl.engine.readings import Reading
from rulesdsl.engine.runtime import menus, values
from rulesdsl.engine.runtime.facts import answers_cell
from rulesdsl.engine.sites import Role, Site
from rulesdsl.kernel.values import Cell, Deed, Value

_FUNCTIONS_PER_BATCH = 100


def local_name(local: Local) -> str:
    return f"v{local.number}"


def input_names(inputs: Iterable[Input]) -> list[str]:
    return [local_name(each.local) for each in inputs]


class Module:
    """Mutable. Routines, starts and entry blocks are numbered by the book alone, so later code can call them."""

    def __init__(self, book: Book, mode: Mode, first_block: int = 0, summary: EffectSummary | None = None) -> None:
        self.book = book
        self.schema = book.schema
        self.mode = mode
        self.summary = summary or EffectSummary(book, mode.table)
        self.sharing = Sharing(book, self.summary, mode.spied)
        self.numbers = {name: number for number, name in enumerate(book.routines)}
        self.starts = {slot: f"s{number}" for number, slot in enumerate(book.starts)}
        self.blocks: dict[int, BlockInfo] = {}
        self.readings: dict[int, Reading] = {}
        self.coverable: list[Site] = []
        self.deciding: dict[str, None] = {}
        self.body: list[ast.stmt] = []  # what has not been compiled yet
        self._compiled: list[CodeType] = []
        self._serial = itertools.count(max(first_block, len(book.routines)))
        self._constants: dict[str, object] = {}
        self._shared: dict[Hashable, Any] = {}
        self._sites: list[tuple[Site, ...]] = [
            (),
            (),
        ]  # Python counts lines from 1, and line 1 is for code without a place

    @functools.cached_property
    def secrets(self) -> SecretFlow:
        return follow_secrets(self.book) if has_secrets(self.book) else SecretFlow()

    @functools.cached_property
    def secret_reads(self) -> SecretReads:
        return SecretReads(self.book)

    def next_number(self) -> int:
        return next(self._serial)

    def routine(self, name: str) -> str:
        return f"r{self.numbers[name]}"

    def actions(self, menu: str) -> ast.expr:
        return py.name(self.menu(menu))

    def menu(self, name: str) -> str:
        return f"m{self.numbers[name]}"

    def define(self, parameters: Sequence[str], body: Sequence[ast.stmt], name: str = "") -> str:
        name = name or f"f{self.next_number()}"
        self.body.append(py.function(name, parameters, body))
        return name

    def keep(self, value: object) -> ast.expr:
        """A reference to any object that can be pickled."""
        name = f"k{len(self._constants)}"
        self._constants[name] = value
        return py.name(name)

    def once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]

    def shared(self, key: Hashable, make: Callable[[], object]) -> ast.expr:
        reference = self.once(key, lambda: self.keep(make()))
        return py.name(reference.id)

    def helper(self, function: Callable[..., Any]) -> ast.expr:
        name = f"{function.__module__.rpartition('.')[2]}_{function.__name__}"
        self._constants[name] = function
        return py.name(name)

    def call(self, function: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
        return py.call(self.helper(function), *arguments)

    def run(self, function: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
        """A call of a helper that takes the world first."""
        return self.call(function, py.world(), *arguments)

    def deed(self, menu: str, kind: str, arguments: ast.expr) -> ast.expr:
        parts = py.pack([py.constant(menu), py.constant(kind), arguments])
        return py.call(
            py.attribute(self.helper(tuple), "__new__"), self.helper(Deed), parts
        )  # thrice as quick as Deed(…)

    def value(self, value: Value) -> ast.expr:
        return self.keep(value) if isinstance(value, Fraction | tuple) else py.constant(value)

    def ranks(self, enum: EnumType) -> ast.expr:
        return self.shared(("ranks", enum), lambda: {member: rank for rank, member in enumerate(enum.members)})

    def family(self, kind: str) -> ast.expr:
        return self.shared(("family", kind), lambda: self.schema.family(kind))

    def line(self, *sites: Site) -> int:
        """For a place, and the calls that it is written in line in."""
        self._sites.append(sites)
        return len(self._sites) - 1

    def site(self, span: Span | None, routine: str, step: str | None, about: About, role: Role) -> Site:
        return Site(span, routine, step, about, role, self.schema.declared_name(routine))

    def declared(self, name: str, about: About) -> Site:
        site: Site = self.once((name, about), lambda: self.site(about.span, name, None, about, Role.DECLARATION))
        return site

    def to_cover(self, key: Hashable, site: Site) -> Site:
        """One site for one piece of the rules, however often it is lowered."""
        kept: Site = self.once(("cover", key), lambda: site)
        if kept is site and self.mode.covered:
            self.coverable.append(site)
        return kept

    def descending(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """The body of a function that may call itself."""
        return [py.do(self.run(values.descend)), ast.Try(body, [], [], [py.lower_on_world("depth", 1)])]

    @functools.cached_property
    def recursive(self) -> set[str]:
        """The routines, flowcharts among them, that may call themselves."""
        graph = call_graph(self.book.routines)
        return {name for group in graph.groups(graph.nodes) if graph.is_cycle(group) for name in group}

    def spy_on_call(self, name: str, parameters: Iterable[str]) -> list[ast.stmt]:
        if not self.mode.spied:
            return []
        return [py.do(py.call(py.name(SPY), py.world(), py.constant(name), py.pack(map(py.name, parameters))))]

    def spy_on_action(self, deed: ast.expr) -> ast.expr:
        """The same value. To try an action counts as a call of it, even if its guards then refuse it."""
        return self.run(menus.spied_on, py.name(SPY), deed) if self.mode.spied else deed

    def reach(self, site: Site) -> list[ast.stmt]:
        if not self.mode.covered:
            return []
        return [py.do(py.method(py.attribute(py.world(), "reached"), "add", self.keep(site)))]

    @functools.cached_property
    def _answers_by_key_read(self) -> dict[str, list[Cell]]:
        found = collections.defaultdict(list)
        for name, routine in self.book.routines.items():
            if isinstance(routine, Define) and routine.signature.fact and routine.body:
                for key in self.summary.of_routine(name).reads:
                    found[key].append(answers_cell(name))
        return found

    def answers_resting_on(self, key: str) -> ast.expr | None:
        """The cells of the remembered answers that a write to a slot makes stale, if there are any."""
        cells = self._answers_by_key_read.get(key)
        return self.shared(("stale", key), lambda: tuple(cells)) if cells else None

    def is_judgement(self, name: str) -> bool:
        routine = self.book.routines[name]
        return isinstance(routine, Define) and routine.body is None

    @property
    def entries(self) -> dict[str, int]:
        routines = self.book.routines.items()
        return {name: self.numbers[name] for name, each in routines if isinstance(each, Flowchart | Menu)}

    def tree(self) -> ast.Module:
        tree = ast.Module(self.body, [])
        py.fill_lines(tree)
        return tree

    def compile_batch(self, least: int = _FUNCTIONS_PER_BATCH) -> None:
        """Trees are many times the size of their code, and Python's collector walks all that are held."""
        if len(self.body) >= least:
            self._compiled.append(compile(self.tree(), FILENAME, "exec", dont_inherit=True))
            self.body = []

    def finish(self) -> CodeModule:
        self.compile_batch(least=1)
        return CodeModule(marshal.dumps(self._compiled), self._constants, tuple(self._sites))
