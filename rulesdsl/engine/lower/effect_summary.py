"""Effect analysis: what a piece of code may do, through everything pure that it calls.

Its answers say where a block must end (effects, jumps), where one must start (questions), what a loop is charged
(size), and which remembered answers a write makes stale (reads).
"""

from collections.abc import Iterable

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, pure_callee_of, pure_graph
from rulesdsl.book.code import Native
from rulesdsl.book.model import Book, Modifiers, Table
from rulesdsl.book.types import KindType, ListOf
from rulesdsl.kernel.world import HEX, REMOVED

NEW_UNITS = "new"  # stands among the keys read for "which units exist"
RECORDS = "records"  # and this for "which records exist"
FIELD_REMOVED = "removed"  # and this tells a read of the field `removed` from that which `every` makes
MAP = "map"  # and this stands for what is printed on the map

_LARGEST_UNMETERED = 300  # nodes, those of its callees included
_NODES_PER_UNIT = 24  # of work
_FAR = 20  # hexes

_LEAVES_PYTHON = (
    code.Goto, code.Return, code.Cancel, code.While, code.Break, code.Continue, code.Secretly, code.Script, code.Expect,
    code.ExpectOfDecision, code.ExpectRefusal, code.ExpectChance, code.Together,
)  # fmt: skip
_READS = {
    Native.EVERY: (REMOVED, NEW_UNITS),
    Native.UNITS_IN: (HEX, NEW_UNITS),
    Native.HEX_OF: (HEX,),
    Native.ON_MAP: (HEX,),
    Native.DISTANCE: (MAP,),
    Native.TERRAIN: (MAP,),
    Native.FEATURES: (MAP,),
}


@attrs.frozen
class Traits:
    size: int = 0
    effect: bool = False
    jumps: bool = False  # or loops without bound, or talks to the driver
    reads: frozenset[str] = frozenset()
    facts: frozenset[str] = frozenset()
    sweeps: bool = False  # it may go over the whole map
    tells: bool = False  # though pure, it may leave events in a trace

    @property
    def weight(self) -> int:
        return 1 + self.size // _NODES_PER_UNIT


def _merged(parts: Iterable[Traits]) -> Traits:
    size, effect, jumps, sweeps, tells = 0, False, False, False, False
    reads, facts = [], []
    for part in parts:
        size += part.size
        effect, jumps, sweeps = effect or part.effect, jumps or part.jumps, sweeps or part.sweeps
        tells = tells or part.tells
        if part.reads:
            reads.append(part.reads)
        if part.facts:
            facts.append(part.facts)
    return Traits(size, effect, jumps, _union(reads), _union(facts), sweeps, tells)


def _union(sets: list[frozenset[str]]) -> frozenset[str]:
    """The largest itself if it holds the rest, so that the nodes above a call share one set."""
    if len(sets) < 2:
        return sets[0] if sets else _NO_NAMES
    largest = max(sets, key=len)
    rest = [each for each in sets if each is not largest and not each <= largest]
    return largest.union(*rest) if rest else largest


_NO_NAMES: frozenset[str] = frozenset()
_ONE_NODE = Traits(size=1)
_SWEEP = Traits(size=1, sweeps=True)


def is_plain_loop(node: code.Stmt) -> bool:
    """A `for` with no fork or jump inside. Unless it can pause, a trace does not follow it round."""
    plain = code.Let | code.Assign | code.Remove | code.Say
    return isinstance(node, code.For) and all(isinstance(each, plain) for each in node.body)


class EffectSummary:
    """Mutable: it caches the `Traits` of each node and of each pure routine."""

    def __init__(self, book: Book, table: bool, only_for: object = None) -> None:
        """If it is `only_for` some code, it knows only the routines which that can come to."""
        self._book = book
        self._table = table
        self._nodes: dict[int, tuple[code.Node, Traits]] = {}
        self._routines: dict[str, Traits] = {}
        self.recursive: set[str] = set()
        self.metered: set[str] = set()  # pure routines that pay for themselves; callers pay for the others
        self._summarise_routines(pure_graph(book, only_for))

    def of(self, node: object) -> Traits:
        """Of a node, or of a step, routine or tuple that holds nodes."""
        if not isinstance(node, code.Node):
            return _merged(map(self.of, code.parts_of(node)))
        if id(node) not in self._nodes:
            called = [self._as_callee(callee)] if (callee := pure_callee_of(node)) else []
            self._nodes[id(node)] = node, _merged([self._own(node), *called, *map(self.of, code.parts_of(node))])
        return self._nodes[id(node)][1]

    def of_routine(self, name: str) -> Traits:
        return self._routines[name]

    @property
    def callees_first(self) -> Iterable[str]:
        return self._routines

    def may_ask(self, traits: Traits) -> bool:
        return bool(traits.facts or (self._table and traits.reads))

    def _as_callee(self, name: str) -> Traits:
        traits = self._routines[name]
        return attrs.evolve(traits, size=0) if name in self.metered else traits

    def _own(self, node: code.Node) -> Traits:
        match node:
            case code.Read(slot):
                return Traits(1, reads=frozenset([slot.key, FIELD_REMOVED] if slot.key == REMOVED else [slot.key]))
            case code.Builtin(Native.EVERY) if self._lists_records(node):
                return Traits(2, reads=frozenset([RECORDS]))
            case code.Builtin(Native.EVERY_HEX | Native.EDGE | Native.AREA | Native.REACHABLE | Native.ROUTES):
                return _SWEEP
            case code.Builtin(Native.WITHIN, (_, code.Literal(int(reach)))) if reach >= _FAR:
                return _SWEEP
            case code.Builtin(Native.SHIFT | Native.SHIFT_KEY):
                return Traits(1, tells=True)
            case code.Builtin(native) if native in _READS:
                return Traits(2, reads=frozenset(_READS[native]))
        if code.has_effect(node):
            return Traits(1, effect=True)
        return Traits(1, jumps=True) if isinstance(node, _LEAVES_PYTHON) else _ONE_NODE

    def _lists_records(self, node: code.Builtin) -> bool:
        item = node.type.item if isinstance(node.type, ListOf) else None
        return isinstance(item, KindType) and not self._book.schema.kinds[item.name].placed

    def _summarise_routines(self, graph: CallGraph) -> None:
        self.nodes = nodes = graph.nodes
        calls = graph.callees
        for group in graph.groups(nodes):
            inside = set(group)
            own = [self._own(node) for name in group for node in nodes[name]]
            called = [self._as_callee(callee) for name in group for callee in calls[name] if callee not in inside]
            asked = frozenset(name for name in group if self._is_fact(name))
            charts = (isinstance(self._book.routines.get(name), Table | Modifiers) for name in group)
            facts = Traits(facts=asked, tells=bool(asked) or any(charts))
            traits = attrs.evolve(_merged([*own, *called, facts]), jumps=False)
            if graph.is_cycle(group):
                self.recursive |= inside
            if group[0] in self.recursive or traits.size > _LARGEST_UNMETERED:
                self.metered |= inside
            self._routines |= dict.fromkeys(group, traits)

    def _is_fact(self, name: str) -> bool:
        routine = self._book.routines.get(name)
        return routine is not None and routine.signature.fact
