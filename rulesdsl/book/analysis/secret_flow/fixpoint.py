"""The taint analysis's entry points: iterates over the flowcharts with a worklist, to a fixed point."""

from collections.abc import Collection, Iterable, Mapping

from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, call_graph, offers, pure_graph
from rulesdsl.book.analysis.secret_flow.call_summaries import CallSummaries, Context
from rulesdsl.book.analysis.secret_flow.findings import Leak, SecretFlow
from rulesdsl.book.analysis.secret_flow.pure_code import Readings, TaintReader
from rulesdsl.book.analysis.secret_flow.routine_facts import RoutineFacts, facts_of, kinds_in
from rulesdsl.book.analysis.secret_flow.statements import Tracer
from rulesdsl.book.analysis.secret_flow.taint import Hold
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.model import Book, Flowchart, Menu
from rulesdsl.book.schema import REDEAL, Schema


def has_secrets(book: Book) -> bool:
    return _declares_secrets(book.schema) or any(facts_of(code.walk(it)).is_private for it in book.routines.values())


def mentions_secret(schema: Schema, node: code.Node) -> bool:
    """Whether this very node is a source of secrets, wherever they then flow."""
    match node:
        case code.Secretly() | code.Say(to=code.Node()):
            return True
        case code.Read(slot) if slot.secret:
            return True
        case code.Typed(type=type_):
            kin = (each for kind in kinds_in(type_) for each in (*schema.lineage(kind), *schema.family(kind)))
            return any(schema.kinds[each].secret for each in kin)
    return False


def follow_secrets(book: Book) -> SecretFlow:
    graph = call_graph(book.routines)
    return _follow(book, graph, _routine_facts(graph, Memo()), skips=False)


def find_leaks(book: Book, graph: CallGraph, memo: Memo) -> Iterable[Leak]:
    """As `follow_secrets` finds them. An editor asks at every key, so this passes over what no secret comes near."""
    routine_facts = _routine_facts(graph, memo)
    has_any = _declares_secrets(book.schema) or any(facts.is_private for facts in routine_facts.values())
    return _follow(book, graph, routine_facts, skips=True).leaks.values() if has_any else ()


def _follow(book: Book, graph: CallGraph, routine_facts: Mapping[str, RoutineFacts], skips: bool) -> SecretFlow:
    calls = CallSummaries(Readings(book.schema, book.routines, graph, routine_facts))
    flowcharts = [name for name, routine in book.routines.items() if isinstance(routine, Flowchart | Menu)]
    roots = [name for name in flowcharts if not graph.callers[name]]  # these may be started in the open
    called = set(graph.reached(*roots))
    starts = [*roots, *(name for name in flowcharts if name not in called)]
    for name in starts:
        calls.enter(Context(name, False))
    while context := calls.next():
        if not (skips and calls.pass_over(context)):
            Tracer(calls, context).follow()
    flow = calls.flow
    flow.parameters |= {(name, it.name) for name, each in book.routines.items() for it in each.signature.parameters}
    seen = set(graph.reached(*(name for name in starts if name != REDEAL)))
    flow.leaks = {place: leak for place, leak in flow.leaks.items() if leak.routine in seen}
    if not skips:
        flow.workings |= _pure_code_reached(book, calls.worked)
    return flow


def _pure_code_reached(book: Book, worked: Collection[str]) -> set[str]:
    """Of a menu, that is what it works out to offer its actions. Their bodies are followed as flowcharts."""
    guards = [offers(name) for name in worked if isinstance(book.routines[name], Menu)]
    return set(pure_graph(book).reached(*worked, *guards)) & book.routines.keys()


class SecretReads:
    """For code that stands in no routine, such as an example: whether an expression reads a secret."""

    def __init__(self, book: Book) -> None:
        graph = call_graph(book.routines)
        routine_facts = {**_routine_facts(graph, Memo()), "": RoutineFacts()}
        self._reader = TaintReader(Readings(book.schema, book.routines, graph, routine_facts), "")

    def __contains__(self, node: code.Node) -> bool:
        taint = self._reader.offers(node.menu) if isinstance(node, code.ChooseAction) else {}
        return any(label.hold in (Hold.READ, Hold.TOLD) for label in [*taint, *self._reader.value(node)])


def _routine_facts(graph: CallGraph, memo: Memo) -> dict[str, RoutineFacts]:
    return {name: memo.of(facts_of, nodes) for name, nodes in graph.nodes.items()}


def _declares_secrets(schema: Schema) -> bool:
    return any(slot.secret for slot in schema.slots) or any(kind.secret for kind in schema.kinds.values())
