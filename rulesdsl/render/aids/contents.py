"""Selects, orders and numbers the player aids. On paper, the numbers stand in for links."""

import enum
import functools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.graphs import reached
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, actions_of, call_graph
from rulesdsl.book.check import Checked
from rulesdsl.book.model import Book, Flowchart, Menu, Modifiers, Table
from rulesdsl.book.schema import About, Form
from rulesdsl.project.project import GAME
from rulesdsl.render.aids.paper import PageFit, fit_of, packed
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.layout import DiagramLayout, layout_of
from rulesdsl.render.flow.model import Diagram, DiagramText, TextTone, place_of
from rulesdsl.render.flow.wording import title_of

_MOST_NUMBERS = 6


class Section(enum.StrEnum):
    SEQUENCE = "Sequence of play"
    TABLES = "Tables"
    MODIFIERS = "Modifiers"
    BLANKS = "Charts to fill in"
    MENUS = "Menus"
    FLOWCHARTS = "Flowcharts"
    SHORT = "Short flowcharts"


@attrs.frozen
class Aid:
    name: str  # of a routine, or of an enum with attributes
    number: int
    section: Section
    about: About

    @property
    def title(self) -> str:
        return title_of(self.name, self.about)

    @property
    def anchor(self) -> str:
        return f"aid-{self.number}"


def aid_names(book: Book) -> list[str]:
    enums = [name for name, each in book.schema.enums.items() if each.attributes or each.placements]
    enums.sort(key=lambda name: not book.schema.enums[name].placements)
    shown = Flowchart | Menu | Table | Modifiers
    return [*enums, *(name for name, routine in book.routines.items() if isinstance(routine, shown))]


class Contents:
    """The aids to print: all, or only the `wanted`, their menus' actions, and the tables and modifiers they read."""

    def __init__(self, book: Book, checked: Checked, wanted: Sequence[str] = ()) -> None:
        self.book, self.checked = book, checked
        self.whole = not wanted
        read = self._read_by(wanted) if wanted else None
        names = [name for name in aid_names(book) if (name not in self.looks if read is None else name in read)]
        # A number is as wide as any other, so charts can be measured before they are put in order.
        self.aids = {name: Aid(name, 10 ** len(str(len(names))) - 1, Section.TABLES, About()) for name in names}
        fits = {name: self.drawing(name)[2] for name in names if isinstance(book.routines.get(name), Flowchart)}
        sections = {name: self._section(name, fits.get(name)) for name in names}
        order = []
        for section in Section:
            own = sorted((name for name in names if sections[name] is section), key=lambda name: name != GAME)
            order += packed({it: fits[it] for it in own}) if section in (Section.FLOWCHARTS, Section.SHORT) else own
        self.aids = {name: Aid(name, place, sections[name], self._about(name)) for place, name in enumerate(order, 1)}

    @functools.cached_property
    def _calls(self) -> CallGraph:
        return call_graph(self.book.routines)

    @functools.cached_property
    def looks(self) -> set[str]:
        """The defines and tables that only say how things are drawn on a screen."""
        named = set(self.book.schema.looks)
        return {name for name in named if self._calls.callers[name] <= named}

    def _read_by(self, wanted: Sequence[str]) -> set[str]:
        routines = self.book.routines
        menus = [menu for name in wanted if isinstance(menu := routines.get(name), Menu)]
        starts = [*wanted, *(action for menu in menus for action in actions_of(menu))]
        graph = {
            name: [each for each in callees if not isinstance(routines[each], Flowchart | Menu)]
            for name, callees in self._calls.callees.items()
        }
        read = set(reached(graph | {name: [] for name in starts if name not in graph}, starts))
        nodes = (node for name in read for node in self._calls.nodes.get(name, ()))
        return read | {node.enum for node in nodes if isinstance(node, code.AttributeOf)}

    def _about(self, name: str) -> About:
        routine = self.book.routines.get(name)
        return routine.signature.about if routine else self.book.schema.enums[name].about

    def _section(self, name: str, fit: PageFit | None) -> Section:
        match self.book.routines.get(name):
            case Flowchart(signature) if signature.form is Form.SEQUENCE or name == GAME:
                return Section.SEQUENCE
            case Flowchart():
                return Section.SHORT if fit and fit.in_column else Section.FLOWCHARTS
            case Menu():
                return Section.MENUS
            case Modifiers():
                return Section.MODIFIERS
            case Table(entries=()):
                return Section.BLANKS
        return Section.TABLES

    def drawing(self, name: str) -> tuple[Diagram, DiagramLayout, PageFit]:
        """Without the requirements that it opens with, which take less room as a list."""
        routine = self.book.routines[name]
        assert isinstance(routine, Flowchart | Menu)
        routines = {**self.book.routines, name: attrs.evolve(routine, requires=())}
        diagram = self._numbered(diagram_of(attrs.evolve(self.book, routines=routines), name, author=True))
        layout, may_share = layout_of(diagram), routine.signature.form in (Form.FLOWCHART, Form.ACTION) and name != GAME
        return diagram, layout, fit_of(layout, len(routine.requires), may_share)

    def _numbered(self, diagram: Diagram) -> Diagram:
        """Each node gives the numbers of the aids that it calls or reads."""
        name = diagram.name
        uses = {place_of(node.span): aid for node in self._calls.nodes[name] for aid in _aids_named(node)}
        used: dict[str | None, set[str]] = {}
        for point in diagram.points:
            names = [*point.calls, *(uses[place] for place in point.places if place in uses)]
            used.setdefault(point.node, set()).update(each for each in names if each in self.aids)
        numbers = {node: sorted(self.aids[each].number for each in found) for node, found in used.items()}
        nodes = (
            attrs.evolve(node, texts=(*node.texts, DiagramText(f"▸ {', '.join(map(str, found))}", TextTone.NOTE)))
            if (found := numbers[node.id]) and len(found) <= _MOST_NUMBERS
            else node
            for node in diagram.nodes
        )
        return attrs.evolve(diagram, nodes=tuple(nodes))

    def used_in(self, part: object) -> list[Aid]:
        names = dict.fromkeys(name for node in code.walk(part) for name in _aids_named(node))
        return [self.aids[name] for name in names if name in self.aids]

    def link(self, name: str) -> str | None:
        return f"#{self.aids[name].anchor}" if name in self.aids else None


def _aids_named(node: code.Node) -> Iterator[str]:
    match node:
        case code.Call(name) | code.MenuOf(name) | code.AttributeOf(name):
            yield name
