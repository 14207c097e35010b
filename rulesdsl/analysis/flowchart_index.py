"""Static queries for the stepper: which flowcharts to list, the kinds that one tests, the phases around a step."""

from collections.abc import Sequence

import attrs

from rulesdsl.analysis.map_needs import map_needs
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import mapless_graph
from rulesdsl.book.model import Book, Flowchart, Step
from rulesdsl.book.schema import Form, Signature
from rulesdsl.book.types import KindType
from rulesdsl.book.vocabulary import Verb
from rulesdsl.play.questions.options import Option
from rulesdsl.wording.voice import Voice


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


@attrs.frozen
class Procedure:
    """A flowchart as a player would look for it."""

    name: str
    title: str
    group: str  # empty for a helper, and in a rulebook that has no groups
    cites: tuple[str, ...]
    search: str  # other words that it goes by
    needs_map: bool


def procedures(book: Book, flowcharts: Sequence[Signature], mapless: bool, voice: Voice) -> list[Procedure]:
    """Group by group, in the order of their words. Then those with no group, the likeliest first."""
    needs, clauses = map_needs(book) if mapless else {}, book.schema.vocabulary.clauses
    marked = [clause.subject for clause in clauses if clause.verb is Verb.GROUP]
    found = {
        each.word: Procedure(
            each.word,
            voice.title(each.word),
            voice.fixed(each.word, Verb.GROUP) or "",
            each.cites,
            voice.fixed(each.word, Verb.SEARCH) or "",
            bool(needs.get(each.word)),
        )
        for each in flowchart_options(book, flowcharts, mapless)
    }
    grouped = [found[name] for name in marked if name in found and found[name].group]
    groups = list(dict.fromkeys(each.group for each in grouped))
    return [*sorted(grouped, key=lambda each: groups.index(each.group)), *(it for it in found.values() if not it.group)]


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
