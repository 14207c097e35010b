"""Write-set analysis: what a piece of code may write, so far as that could undo a narrowing.

It is worked out from the syntax, by name, since a loop's writes must be known before its body is checked. A set
of names is an int with a bit for each: `x` for a local, `$x` for a state and `.x` for a field or marker. `+=`, a
draw, and storing what is plainly a number, text or list are left out: they cannot make anything none, and no
path leads through such a value.
"""

import copy
import functools
from collections.abc import Iterable, Iterator

import attrs

from rulesdsl.base.graphs import components_of
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.layers.stack import Symbol
from rulesdsl.book.layers.steps import HOSTS, Anchor, StepSource
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.tree_queries import Trees, nodes_in
from rulesdsl.kernel.values import Home, home_of, name_of
from rulesdsl.kernel.world import HEX
from rulesdsl.syntax import tree

WORLD = 1  # every path through the world depends on this bit, and `manual` writes it
_ANY_ACTION = "do "
_HARMLESS = (
    tree.Number, tree.Truth, tree.Text, tree.ListOf, tree.Comprehension, tree.Unary, tree.Binary, tree.Range,
    tree.Compare, tree.Is, tree.Logical, tree.Roll, tree.RollPool,
)  # fmt: skip


@attrs.define
class _DirectWrites:
    """Mutable while it is gathered: what some code does itself, whatever its names turn out to mean."""

    locals: set[str] = attrs.Factory(set)
    slots: set[str] = attrs.Factory(set)
    called: set[str] = attrs.Factory(set)
    manual: bool = False
    acts: bool = False
    changes: bool = False  # it may change something, however harmless


class Writes:
    def __init__(self, symtab: SymbolTable, memo: Memo) -> None:
        self.asked: dict[str, int] = {}  # what `of_call` has answered
        self._symtab = symtab
        self._memo = memo
        self._bits = memo.bits
        self._world = WORLD
        self.anything = self.bit("`")  # only a computed field depends on this bit, and every change writes it

    def over(self, symtab: SymbolTable) -> "Writes":
        """For a copy of its symbol table. It needs no trees, and no memo, which goes by ids and cannot be pickled."""
        twin = copy.copy(self)
        twin._symtab, twin._memo, twin._summaries = symtab, Memo(), self._summaries
        return twin

    def is_computed(self, routine: str) -> bool:
        return isinstance(self._symtab.callees[routine].version.node, tree.Formula)

    def is_const(self, routine: str) -> bool:
        return isinstance(self._symtab.callees[routine].version.node, tree.Const)

    def bit(self, name: str) -> int:
        return self._bits.get(name) or self._bits.setdefault(name, 2 << len(self._bits))

    def slot_bit(self, key: str) -> int:
        bit = self.bit(key if home_of(key) == Home.STATE else Home.UNIT + name_of(key))
        self._world |= bit
        return bit

    def of(self, trees: Trees, host: str) -> int:
        """`host` is the routine that holds the code, which `base(…)` stands for."""
        direct = _direct_writes(trees)
        written, calls = self._direct(direct, host)
        if direct.changes or direct.manual or calls:
            written |= self.anything
        for name in calls:
            written |= self.of_call(name)
        return written

    def of_call(self, name: str) -> int:
        """Of a flowchart, or of any action in a menu, handlers and expiry included."""
        written = self.asked[name] = self._summaries.get(name, 0)
        return written

    def of_expiry(self, anchor: Anchor) -> int:
        return functools.reduce(int.__or__, map(self.slot_bit, anchor.expiring), 0)

    def of_steps(self, steps: Iterable[StepSource], host: str) -> int:
        """With their handlers, but without the phases inside them."""
        written = 0
        for step in steps:
            written |= self.of(tuple(_bodies(step)), host) | self.of_expiry(step)
        return written

    def _direct(self, direct: _DirectWrites, host: str) -> tuple[int, set[str]]:
        written = WORLD if direct.manual else 0
        for name in direct.locals:
            written |= self.bit(name)
        for key in direct.slots:
            written |= self.slot_bit(key)
        symbols = self._symtab.stack.symbols
        calls = {name for name in direct.called if name in symbols and isinstance(symbols[name].node, tree.Flowchart)}
        calls |= {host} if "base" in direct.called else set()
        return written, calls | {_ANY_ACTION} if direct.acts else calls

    @functools.cached_property
    def _summaries(self) -> dict[str, int]:
        own = {_ANY_ACTION: 0}
        graph = {_ANY_ACTION: set(self._symtab.actions)}
        for host in self._symtab.stack.of_sort(*HOSTS):
            own[host.name], graph[host.name] = self._of_host(host)
        for menu, actions in self._symtab.actions.items():
            graph[menu] |= {f"{menu}.{action}" for action in actions.members}
        summaries: dict[str, int] = {}
        for component in components_of(graph):
            written = 0
            for name in component:
                written |= own[name]
                for called in graph[name]:
                    written |= summaries.get(called, 0)
            summaries |= dict.fromkeys(component, written & self._world)
        return summaries

    def _of_host(self, host: Symbol) -> tuple[int, set[str]]:
        trees: list[Trees] = []
        expiry = 0
        for version in host.in_force():
            outline = self._symtab.outlines[version]
            trees += [version.node.body] if isinstance(version.node, tree.Flowchart | tree.Action) else []
            trees += [amendment.node for amendment in version.amendments]
            for anchor in (outline, *outline.all_steps()):
                trees += _bodies(anchor)
                expiry |= self.of_expiry(anchor)
        parts = [self._direct(self._memo.of(_direct_writes, each), host.name) for each in trees]
        written = functools.reduce(int.__or__, (written for written, _ in parts), expiry)
        return written, {name for _, calls in parts for name in calls}


def _direct_writes(trees: Trees) -> _DirectWrites:
    direct = _DirectWrites()
    for node in nodes_in(trees):
        direct.changes |= isinstance(node, tree.Assign | tree.Remove | tree.Draw | tree.New | tree.Given)
        match node:
            case tree.Assign(target, "=", value) if not isinstance(value, _HARMLESS):
                direct.locals |= {target.text} if isinstance(target, tree.Name) else set()
                direct.slots.update(_slots_of(target))
            case tree.Remove():
                direct.slots.add(HEX)
            case tree.Manual():
                direct.manual = True
            case tree.Do():
                direct.acts = True
            case tree.Call(tree.Name(name)):
                direct.called.add(name)
    return direct


def _slots_of(target: tree.Expr) -> list[str]:
    match target:
        case tree.Name(name) | tree.Index(tree.Name(name)):
            return [Home.STATE + name]
        case tree.Attribute(_, field):
            return [Home.UNIT + field.text]
        case _:
            return []


def _bodies(anchor: Anchor) -> Iterator[tree.Block]:
    if isinstance(anchor, StepSource):
        yield anchor.node.body
        if isinstance(anchor.node, tree.Handler):  # those attached to it stand beside it by now
            return
    for handler in anchor.before + anchor.after:
        yield handler.node.body
