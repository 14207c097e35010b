"""Selects, orders and numbers the player aids. On paper, the numbers stand in for links."""

import collections
import enum
import functools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.graphs import reached
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, actions_of, call_graph
from rulesdsl.book.check import Checked
from rulesdsl.book.model import Book, Define, Flowchart, Menu, Modifiers, Table
from rulesdsl.book.schema import About, Form, Layer
from rulesdsl.book.vocabulary import Verb
from rulesdsl.project.project import GAME
from rulesdsl.render.aids.paper import PageFit, fit_of, packed
from rulesdsl.render.aids.players_words import PlayersWords, own_definition
from rulesdsl.render.aids.words import AuthorsWords, Definition, Words
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.layout import DiagramLayout, layout_of
from rulesdsl.render.flow.model import Diagram, DiagramText, TextTone, place_of
from rulesdsl.render.flow.phrasing.constants import is_known
from rulesdsl.render.flow.phrasing.scope import Scope, bare, spelt_out
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.voice import Voice

_MOST_NUMBERS = 6


class Section(enum.Enum):
    SEQUENCE = AidPhrase.SEQUENCE
    TABLES = AidPhrase.TABLES
    MODIFIERS = AidPhrase.MODIFIERS
    BLANKS = AidPhrase.BLANKS
    MENUS = AidPhrase.MENUS
    FLOWCHARTS = AidPhrase.FLOWCHARTS
    SHORT = AidPhrase.SHORT


DRAWN = (Section.FLOWCHARTS, Section.SHORT)


@attrs.frozen
class Aid:
    name: str  # of a routine, or of an enum with attributes
    host: str  # the name of its declaration, which a replaced version shares with the one in force
    number: int
    section: Section
    about: About
    title: str = ""
    group: str = ""  # the heading that a flowchart stands under, in a rulebook that has groups

    @property
    def anchor(self) -> str:
        return f"aid-{self.number}"


def aid_names(book: Book) -> list[str]:
    enums = [name for name, each in book.schema.enums.items() if each.attributes or each.placements]
    enums.sort(key=lambda name: not book.schema.enums[name].placements)
    shown = Flowchart | Menu | Table | Modifiers
    return [*enums, *(name for name, routine in book.routines.items() if isinstance(routine, shown))]


class Contents:
    """The aids to print: all, or only the `wanted`, with all that a player needs to follow them."""

    def __init__(
        self,
        book: Book,
        checked: Checked,
        wanted: Sequence[str] = (),
        *,
        author: bool = False,
        voice: Voice | None = None,
    ) -> None:
        self.book, self.checked, self.author, self.voice = book, checked, author, voice or Voice(book.schema)
        self.words: Words = AuthorsWords(book) if author else PlayersWords(book, self.voice)
        self.whole = not wanted
        self._diagrams: dict[str, Diagram] = {}
        shown = self._needed_for(wanted) if wanted else self._worth_showing()
        names = [name for name in aid_names(book) if name in shown and not self._is_unfilled(name)]
        names.sort(key=lambda name: bool(self._about(name).library) and name not in wanted)
        names += self._defines_with_cards(names)
        # A number is as wide as any other, so charts can be measured before they are put in order.
        self.aids = {name: Aid(name, name, 10 ** len(str(len(names))) - 1, Section.TABLES, About()) for name in names}
        fits = {name: self.drawing(name)[2] for name in names if isinstance(book.routines.get(name), Flowchart)}
        places = {name: self._place(name, fits.get(name)) for name in names}
        groups = [*dict.fromkeys(self._groups.values()), self.voice.say(AidPhrase.HELPERS)] if self._groups else [""]
        order = []
        for place in [
            *((it, "") for it in Section if it not in DRAWN),
            *((it, to) for to in groups for it in DRAWN),
        ]:
            own = sorted((name for name in names if places[name] == place), key=lambda name: name != GAME)
            order += packed({it: fits[it] for it in own}) if place[0] in DRAWN else own
        self.aids = {
            name: self._aid(name, number, *places[name]) for number, name in enumerate(dict.fromkeys(order), 1)
        }

    def _is_unfilled(self, name: str) -> bool:
        """A library's list of modifiers, to which the game has added none."""
        routine = self.book.routines.get(name)
        return isinstance(routine, Modifiers) and bool(routine.signature.about.library) and not routine.lines

    def _aid(self, name: str, number: int, section: Section, group: str) -> Aid:
        about, host = self._about(name), self.book.schema.declared_name(name)
        return Aid(name, host, number, section, about, self.words.title(name, about), group)

    def _place(self, name: str, fit: PageFit | None) -> tuple[Section, str]:
        section = self._section(name, fit)
        is_grouped = self._groups and section in DRAWN
        return section, self._groups.get(name, self.voice.say(AidPhrase.HELPERS)) if is_grouped else ""

    @functools.cached_property
    def _groups(self) -> dict[str, str]:
        """Of each flowchart that has one, in the order in which their words are given."""
        clauses = () if self.author else self.book.schema.vocabulary.clauses
        return {it.subject: self.voice.fixed(it.subject, it.verb) or "" for it in clauses if it.verb is Verb.GROUP}

    def _is_hidden(self, name: str) -> bool:
        """An enum is, if all its columns are."""
        hides, chart = self.book.schema.vocabulary.hides, self.book.schema.enums.get(name)
        is_bare = chart and not chart.placements and all(hides(f"{name}.{each}") for each in chart.attributes)
        return not self.author and bool(is_bare or hides(name))

    def _needed_for(self, wanted: Sequence[str]) -> set[str]:
        """What they read; and for a player, the flowcharts that their diagrams lead to, with what those read."""
        if self.author:
            return self._read_by(wanted)
        routines, found = self.book.routines, list(wanted)
        for name in found:
            calls = (each for point in self.diagram(name).points for each in point.calls) if name in self._drawn else ()
            found += [each for each in dict.fromkeys(calls) if each in routines and each not in found]
        cited = {cite for name in found for cite in self._about(name).cites}
        found += [name for name in self._marked_shown if cited.intersection(self._about(name).cites)]
        return {name for name in self._read_by(found) if name in wanted or not self._is_hidden(name)}

    @functools.cached_property
    def _marked_shown(self) -> list[str]:
        routines, hides = self.book.routines, self.book.schema.vocabulary.hides
        return [name for name, each in routines.items() if isinstance(each, Table | Define) and hides(name) is False]

    def _defines_with_cards(self, aids: Sequence[str]) -> list[str]:
        """Those that are `shown`; and on the sheet for a procedure, each that is the amount of a modifier."""
        wanted = {*self._marked_shown, *(() if self.whole else self._amounts)}.intersection(self._read_by(aids))
        defines = (name for name, each in self.book.routines.items() if isinstance(each, Define) and name in wanted)
        return [] if self.author else list(filter(self._is_worth_defining, defines))

    @functools.cached_property
    def _amounts(self) -> set[str]:
        lines = (line for each in self.book.routines.values() if isinstance(each, Modifiers) for line in each.lines)
        return {call.name for line in lines if isinstance(call := bare(line.amount), code.Call)}

    @functools.cached_property
    def _drawn(self) -> set[str]:
        return {name for name, routine in self.book.routines.items() if isinstance(routine, Flowchart | Menu)}

    def _worth_showing(self) -> set[str]:
        """A player gets no `hidden` one; and once there are groups, a helper only if something shown leads to it."""
        routines = self.book.routines
        names = {name for name in aid_names(self.book) if name not in self.looks and not self._is_hidden(name)}
        if not self._groups:
            return names
        procedures = names & self._drawn
        starts = [name for name in procedures if name in self._groups or self._section(name, None) is Section.SEQUENCE]
        menus = [name.rpartition(".")[0] for name in starts if routines[name].signature.form is Form.ACTION]
        graph = {name: [each for each in self._led_to(name) if each in procedures] for name in procedures}
        return (names - procedures) | (procedures & reached(graph, [*starts, *(it for it in menus if it in graph)]))

    def _led_to(self, name: str) -> Iterator[str]:
        for point in self.diagram(name).points:
            yield from point.calls
        yield from (node.menu for node in self._calls.nodes[name] if isinstance(node, code.MenuOf))

    @functools.cached_property
    def definitions(self) -> list[str]:
        """The defines to list. A player gets those that the aids lead to."""
        routines = self.book.routines
        names = [name for name, routine in routines.items() if isinstance(routine, Define) and name not in self.looks]
        if self.author:
            return names
        graph = {name: list(self._mentioned_by(name)) for name in routines}
        used = set(reached(graph, [name for name in self.aids if name in routines])).difference(self.aids)
        return [name for name in names if name in used and self._is_worth_defining(name)]

    def _mentioned_by(self, name: str) -> Iterator[str]:
        """A `defined` leads only to what it speaks of, and to what a later layer than its own has put beneath it."""
        routines, layers = self.book.routines, [each.name for each in self.book.schema.layers]
        if not (sayings := own_definition(self.book, name)):
            yield from (each for each in self._calls.callees[name] if not isinstance(routines[each], Flowchart | Menu))
            return
        holes = (hole for it in sayings if it.code is not None for hole in self.book.sayings[it.code].holes)
        exact = Scope(self.book, self.voice, looks_up=True)
        unknown = tuple(hole for hole in holes if not is_known(exact.fold(hole)))
        yield from (node.name for node in code.walk(unknown) if isinstance(node, code.Call))
        later = layers[layers.index(sayings[0].layer) + 1 :]
        yield from (each for each in self._read_by([name]) if each in routines and self._about(each).layer in later)

    def definition(self, name: str) -> Definition:
        routine = self.book.routines[name]
        assert isinstance(routine, Define)
        return self._defining.definition(name, routine)

    def _is_worth_defining(self, name: str) -> bool:
        if self._is_hidden(name) or spelt_out(self.book, name):
            return False
        found = self.definition(name)
        return bool(found.asks or found.lines)

    @functools.cached_property
    def _defining(self) -> Words:
        """A define that another of the same words rests on goes by its title, so that neither is defined as itself."""
        words = self.words
        if not isinstance(words, PlayersWords):
            return words
        headings = {name: words.heading(name) for name, it in self.book.routines.items() if isinstance(it, Define)}
        times = collections.Counter(headings.values())
        twins = [name for name, heading in headings.items() if times[heading] > 1]
        read = ((name, each) for name in twins for each in self._read_by([name]) if each != name)
        return words.by_titles({inner for outer, inner in read if headings.get(inner) == headings[outer]})

    def diagram(self, name: str) -> Diagram:
        """Without the requirements that it opens with, which take less room as a list."""
        if name not in self._diagrams:
            routine = self.book.routines[name]
            assert isinstance(routine, Flowchart | Menu)
            book = attrs.evolve(self.book, routines={**self.book.routines, name: attrs.evolve(routine, requires=())})
            self._diagrams[name] = diagram_of(book, name, author=self.author, voice=self.voice)
        return self._diagrams[name]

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
            case Define() if name in self._amounts:
                return Section.MODIFIERS
            case Table(entries=()):
                return Section.BLANKS
        return Section.TABLES

    def drawing(self, name: str) -> tuple[Diagram, DiagramLayout, PageFit]:
        routine, diagram = self.book.routines[name], self._numbered(self.diagram(name))
        assert isinstance(routine, Flowchart | Menu)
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

    def say(self, phrase: AidPhrase, **holes: object) -> str:
        return self.voice.say(phrase, **holes)

    def layer_title(self, layer: Layer) -> str:
        return self.voice.translated(layer.about.title) or self.words.layer(layer.name)

    def used_in(self, part: object) -> list[Aid]:
        names = dict.fromkeys(name for node in code.walk(part) for name in _aids_named(node))
        return [self.aids[name] for name in names if name in self.aids]

    def link(self, name: str) -> str | None:
        return f"#{self.aids[name].anchor}" if name in self.aids else None


def _aids_named(node: code.Node) -> Iterator[str]:
    match node:
        case code.Call(name) | code.MenuOf(name) | code.AttributeOf(name):
            yield name
