"""Checks the initial values of fields, markers and state, and finds cycles among them and the consts."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.graphs import components_of
from rulesdsl.base.lists_and_plurals import listing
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
_LOWEST: Mapping[Plain, Value] = {
    Plain.BOOL: False,
    Plain.INT: 0,
    Plain.NUMBER: 0,
    Plain.ODDS: 1,
    Plain.TEXT: "",
    Plain.UNKNOWN: 0,
}


def check_starts(symtab: SymbolTable, writes: Writes) -> Starts:
    entries = symtab.all_slots()
    return {(each.slot.kind, each.slot.key): _start(symtab, writes, each) for each in entries if each.slot.has_start}


def _start(symtab: SymbolTable, writes: Writes, entry: SlotEntry) -> code.Expr:
    slot, span = entry.slot, entry.slot.about.span or _BUILT_IN
    if entry.start:
        scope = Checker(symtab, writes, entry.start.layer)
        with scope.pure("a start value"):
            return scope.need(entry.start.node, slot.type, f"`{slot.name}`")
    lowest = _lowest(slot.type)
    if not lowest:
        fix = f"write `= …` after the type, or make it `maybe {slot.type}`."
        message = f"marker `{slot.name}` needs a start value"
        symtab.faults.error(Code.DECLARATION, message, span, f"`{slot.type}` has no lowest", fix=fix)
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
    symtab: SymbolTable, routines: Mapping[str, model.Routine], starts: Starts, calls: CallGraph
) -> None:
    """Report each const or start value that depends on itself, and each const that reads what changes in play."""
    states = {entry.slot.key: entry.slot for entry in symtab.states.values() if entry.slot.has_start}
    graph, in_play = _dependency_graph(routines, states, starts, calls)
    for component in components_of(graph):
        uses = [used for name in component for used in (name, *graph[name])]
        if span := next((in_play[used] for used in uses if used in in_play), None):
            in_play |= {name: in_play.get(name, span) for name in component}
        fixed = [name for name in component if name in states or routines[name].signature.form is Form.CONST]
        if not fixed:
            continue
        first = fixed[0]
        if len(component) > 1 or first in graph[first]:
            _report_cycle(symtab, first, component, graph[first], states)
        elif first in in_play and first not in states:
            _report_const(symtab, routines[first], in_play.pop(first))


def _dependency_graph(
    routines: Mapping[str, model.Routine], states: Mapping[str, Slot], starts: Starts, calls: CallGraph
) -> tuple[dict[str, dict[str, Span]], dict[str, Span]]:
    """The part of `calls` that consts and start values reach, with the states added by their keys.

    Beside it comes the place where each vertex first reads what changes in play, if it does.
    """
    consts = [name for name, routine in routines.items() if routine.signature.form is Form.CONST]
    graph: dict[str, dict[str, Span]] = {}
    in_play: dict[str, Span] = {}
    pending = [*consts, *states][::-1]
    while pending:
        name = pending.pop()
        if name not in graph and (name in states or name in routines):
            nodes = list(code.walk(starts[None, name])) if name in states else calls.nodes[name]
            graph[name] = dict(_uses(nodes))
            pending += graph[name]
            if span := next(_reads_play(nodes, routines), None):
                in_play[name] = span
    return graph, in_play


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
    symtab: SymbolTable, name: str, component: list[str], uses: Mapping[str, Span], states: Mapping[str, Slot]
) -> None:
    def spelt(each: str) -> str:
        return f"`{states[each].name if each in states else each}`"

    members = set(component)
    through = listing(spelt(each) for each in component if each != name)
    symtab.faults.error(
        Code.CYCLE,
        f"{'the start value of ' if name in states else ''}{spelt(name)} depends on itself",
        next(span for used, span in uses.items() if used in members),
        f"by way of {through}" if through else "used here",
        fix="give one of them a plain value; in an override, `base` is the value replaced.",
    )


def _report_const(symtab: SymbolTable, const: model.Routine, read: Span) -> None:
    name, span = const.signature.name, const.signature.about.span
    assert span is not None
    symtab.faults.error(
        Code.DECLARATION,
        f"const `{name}` depends on {quoted(read)}, which can change in play",
        span,
        "a const never changes",
        others=[Label(read, "read here")],
        fix="give it a fixed value, and override the rule that reads it instead."
        if symtab.callees[name].version.replaces
        else f"make it a define: `define {name}() -> {const.signature.result}:`.",
    )
