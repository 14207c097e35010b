"""Static queries for the stepper: which flowcharts to list, the kinds that one tests, the phases around a step."""

from collections.abc import Sequence

from rulesdsl.analysis.map_needs import map_needs
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import mapless_graph
from rulesdsl.book.model import Book, Flowchart, Step
from rulesdsl.book.schema import Form, Signature
from rulesdsl.book.types import KindType
from rulesdsl.play.questions.options import Option


def flowchart_options(book: Book, flowcharts: Sequence[Signature], mapless: bool, map_note: str = "") -> list[Option]:
    """The likeliest first: those that can be stepped, then flowcharts before actions, titled, and called by none.

    `map_note` follows the title of each that may need a map.
    """
    needs = map_needs(book) if mapless else {}
    callers = mapless_graph(book).callers

    def rank(each: Signature) -> tuple[bool, bool, bool, bool, str]:
        return (
            bool(needs.get(each.name)),
            each.form is Form.ACTION,
            not each.about.title,
            bool(callers[each.name]),
            each.name,
        )

    def note(each: Signature) -> str:
        return " ".join(filter(None, [each.about.title, map_note if needs.get(each.name) else ""]))

    return [Option(each.name, note(each), each.about.cites) for each in sorted(flowcharts, key=rank)]


def kinds_tested(book: Book, flowchart: str) -> set[str]:
    """The kinds that a flowchart may test a unit for, when there is no map."""
    is_action = book.schema.signatures[flowchart].form is Form.ACTION
    start = flowchart.rpartition(".")[0] if is_action else flowchart  # its menu's guards count too
    tests = (node.what for node in mapless_graph(book).nodes_reached(start) if isinstance(node, code.Is))
    return {what.name for what in tests if isinstance(what, KindType)}


def phases_around(book: Book, routine: str, step: str) -> list[Step]:
    """The phases that hold a step, from the outermost in."""

    def search(steps: Sequence[Step]) -> list[Step] | None:
        for each in steps:
            if step in (inner.name for inner in (each, *each.before, *each.after)):
                return []
            if (path := search(each.phases)) is not None:
                return [each, *path]
        return None

    flowchart = book.routines[routine]
    return (isinstance(flowchart, Flowchart) and search(flowchart.steps)) or []
