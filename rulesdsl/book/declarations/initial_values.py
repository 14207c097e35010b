"""Start values, and the rule that they and the consts can be worked out: none depends on itself."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.graphs import components_of
from rulesdsl.base.phrasing import listing
from rulesdsl.base.source import Source, Span
from rulesdsl.book import code, model
from rulesdsl.book.analysis.call_graph import CallGraph
from rulesdsl.book.code import Native
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.schema import Form, Slot
from rulesdsl.book.symbol_table import SlotEntry, SymbolTable
from rulesdsl.book.tree_queries import quoted
from rulesdsl.book.types import EnumType, Faces, ListOf, Maybe, Plain, Range, Type
from rulesdsl.book.typing.writes import Writes
from rulesdsl.kernel.values import Home, Value

Starts: TypeAlias = Mapping[tuple[str | None, str], code.Expr]

_BUILT_IN = Span(Source("<built in>", ""), 0, 0)
_READS_PLAY = {Native.EVERY, Native.UNITS_IN, Native.HEX_OF, Native.ON_MAP, Native.REFUSAL}
_LOWEST: Mapping[Plain, Value] = {Plain.BOOL: False, Plain.INT: 0, Plain.NUMBER: 0, Plain.TEXT: "", Plain.UNKNOWN: 0}


def check_starts(catalog: SymbolTable, writes: Writes) -> Starts:
    entries = catalog.all_slots()
    return {(each.slot.kind, each.slot.key): _start(catalog, writes, each) for each in entries if each.slot.has_start}


def _start(catalog: SymbolTable, writes: Writes, entry: SlotEntry) -> code.Expr:
    slot, span = entry.slot, entry.slot.about.span or _BUILT_IN
    if entry.start:
        scope = Checker(catalog, writes, entry.start.layer)
        with scope.pure("a start value"):
            return scope.need(entry.start.node, slot.type, f"`{slot.name}`")
    lowest = _lowest(slot.type)
    if not lowest:
        fix = f"write `= …` after the type, or make it `maybe {slot.type}`."
        message = f"marker `{slot.name}` needs a start value"
        catalog.faults.error(Code.DECLARATION, message, span, f"`{slot.type}` has no lowest", fix=fix)
    return code.Literal(lowest[0] if lowest else None, span=span, type=slot.type)


def _lowest(type_: Type) -> tuple[Value, ...]:
    """The value that a marker starts at, if there is one."""
    match type_:
        case Maybe():
            return (None,)
        case ListOf():
            return ((),)
        case Range(low):
            return (low,)
        case Faces(_, values) | EnumType(_, values):
            return values[:1]
        case Plain() if type_ in _LOWEST:
            return (_LOWEST[type_],)
        case _:
            return ()


def check_dependencies(
    catalog: SymbolTable, routines: Mapping[str, model.Routine], starts: Starts, calls: CallGraph
) -> None:
    """The graph is `calls` with the states added, by their keys. Only what a const or start leads to is in it."""
    consts = [name for name, routine in routines.items() if routine.signature.form is Form.CONST]
    states = {entry.slot.key: entry.slot for entry in catalog.states.values() if entry.slot.has_start}
    graph: dict[str, dict[str, Span]] = {}
    in_play: dict[str, Span] = {}  # where each node, or something that it calls, reads what changes in play
    pending = [*consts, *states][::-1]
    while pending:
        name = pending.pop()
        if name not in graph and (name in states or name in routines):
            nodes = list(code.walk(starts[None, name])) if name in states else calls.nodes[name]
            graph[name] = dict(_uses(nodes))
            pending += graph[name]
            if span := next(_reads_play(nodes, routines), None):
                in_play[name] = span
    for component in components_of(graph):
        uses = [used for name in component for used in (name, *graph[name])]
        if span := next((in_play[used] for used in uses if used in in_play), None):
            in_play |= {name: in_play.get(name, span) for name in component}
        fixed = [name for name in component if name in states or routines[name].signature.form is Form.CONST]
        if fixed and (len(component) > 1 or component[0] in graph[component[0]]):
            _report_cycle(catalog, fixed[0], component, graph[fixed[0]], states)
        elif fixed and fixed[0] in in_play and fixed[0] not in states:
            _report_const(catalog, routines[fixed[0]], in_play.pop(fixed[0]))


def _uses(nodes: Iterable[code.Node]) -> Iterator[tuple[str, Span]]:
    for node in nodes:
        if isinstance(node, code.Call):
            yield node.name, node.span
        elif isinstance(node, code.Read) and node.slot.home is Home.STATE:
            yield node.slot.key, node.span


def _reads_play(nodes: Iterable[code.Node], routines: Mapping[str, model.Routine]) -> Iterator[Span]:
    for node in nodes:
        if isinstance(node, code.Read) or (isinstance(node, code.Builtin) and node.native in _READS_PLAY):
            yield node.span
        if isinstance(node, code.Call) and _asks(routines.get(node.name)):
            yield node.span


def _asks(routine: model.Routine | None) -> bool:
    if isinstance(routine, model.Define):
        return routine.asks is not None
    return routine is not None and routine.signature.form is Form.CHART


def _report_cycle(
    catalog: SymbolTable, name: str, component: list[str], uses: Mapping[str, Span], states: Mapping[str, Slot]
) -> None:
    def spelt(each: str) -> str:
        return f"`{states[each].name if each in states else each}`"

    members = set(component)
    through = listing(spelt(each) for each in component if each != name)
    catalog.faults.error(
        Code.CYCLE,
        f"{'the start value of ' if name in states else ''}{spelt(name)} depends on itself",
        next(span for used, span in uses.items() if used in members),
        f"by way of {through}" if through else "used here",
        fix="give one of them a plain value; in an override, `base` is the value replaced.",
    )


def _report_const(catalog: SymbolTable, const: model.Routine, read: Span) -> None:
    name, span = const.signature.name, const.signature.about.span
    assert span is not None
    catalog.faults.error(
        Code.DECLARATION,
        f"const `{name}` depends on {quoted(read)}, which can change in play",
        span,
        "a const never changes",
        others=[Label(read, "read here")],
        fix=f"make it a define: `define {name}() -> {const.signature.result}:`.",
    )
