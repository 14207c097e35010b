"""Marks in the living rulebook what has changed since an earlier version. No rule is run, so there is no verdict."""

from collections.abc import Iterator

import attrs

from rulesdsl.analysis.diff.changes import Change
from rulesdsl.analysis.diff.errata import rule_differences
from rulesdsl.analysis.diff.passages import SectionChange
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.book.model import Flowchart, Menu
from rulesdsl.formats.prose.markdown import Node, Tag
from rulesdsl.formats.prose.sections import Section
from rulesdsl.project.project import Project
from rulesdsl.render.aids.contents import Aid, Contents
from rulesdsl.render.errata.diagrams import changed_boxes, outline_boxes
from rulesdsl.render.errata.redline import is_marked, redlined_line, without
from rulesdsl.render.errata.teller import ChangeTeller
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.markup import Content, Element, element
from rulesdsl.render.prose.html import built


@attrs.frozen
class Since:
    old: Project
    redline: bool = False  # show the insertions and deletions too


class ChangeBars:
    def __init__(self, since: Since, new: Project, contents: Contents) -> None:
        self._redline, self._contents = since.redline, contents
        self._teller = ChangeTeller(since.old, new, Versions(since.old.book, new.book), contents.voice.catalogue)
        self._sections = {each.new.span: each for each in self._teller.sections if each.new}
        changes = (each for each in rule_differences(self._teller.versions) if isinstance(each, Change))
        self._changes: dict[str, list[Change]] = {}
        for each in (each for each in changes if each.edited):
            self._changes.setdefault(each.host or each.name, []).append(each)
        self.version = self._teller.earlier_version

    # Prose

    def has_changed(self, section: Section) -> bool:
        return section.span in self._sections

    def title(self, section: Section) -> Content:
        old, new = self._teller.passages
        change = self._sections.get(section.span)
        if not (change and change.old and old.title(change.old) != new.title(section)):
            return new.title(section)
        words = redlined_line([old.title(change.old)], [new.title(section)]) if self._redline else [new.title(section)]
        return element("span", built(words, ()), class_="retitled")

    def body(self, section: Section) -> Element:
        """Of a section that `has_changed`. Where a paragraph is gone, its bar stands alone."""
        return element("div", map(self._barred, self._teller.whole_text(self._sections[section.span])), class_="prose")

    def _barred(self, block: Node) -> Content:
        shown = (block,) if self._redline else without(Tag.DELETED, [block], unmarked=True)
        inside = built(shown, self._teller.passages[1])
        return element("div", inside, class_="barred") if is_marked(block) else inside

    def withdrawn(self) -> Iterator[tuple[str, str, Content]]:
        """The number and title of each passage that is gone, and its text if that is asked for."""
        gone: list[SectionChange] = [each for each in self._teller.sections if each.new is None]
        for each in gone:
            text = element("div", built(self._teller.whole_text(each), ()), class_="prose") if self._redline else None
            yield each.cite, self._teller.title_of(each), text

    # Tables and diagrams

    def marked(self, aid: Aid, card: Element) -> tuple[bool, Content]:
        """Whether it has changed, and what to put under it. Its changed cells or boxes are marked in `card`."""
        name, teller = aid.name, self._teller
        changes = self._changes.get(name, [])
        if name not in teller.before and name == aid.host:
            return True, None
        if isinstance(self._contents.book.routines.get(name), Flowchart | Menu):
            is_redrawn = self._mark_boxes(name, card)
            told = [it for each in changes for it in self._words(each)]
            is_changed = is_redrawn or bool(told)
        else:
            told = [it for each in changes for it in teller.charts.blocks(each) or teller.words(each.name)]
            is_changed = bool(told)
            for change in changes if told else ():
                self._mark_cells(change, card)
        return is_changed, element("div", built(told, ()), class_="prose redline") if told and self._redline else None

    def _words(self, change: Change) -> list[Node]:
        subject, told = self._teller.subject(change.name), self._teller.words(change.name)
        if subject is None or subject.is_hidden:
            return []
        label = [Node(Tag.PARAGRAPH, (Node(Tag.STRONG, (subject.title,)),))] if change.host and told else []
        return [*self._teller.order(change.name), *label, *told]

    def _mark_boxes(self, name: str, card: Element) -> bool:
        """A card lists the requirements apart from the diagram, so the old one is drawn without them too."""
        earlier = self._teller.before
        routine = earlier.book.routines.get(name)
        if not isinstance(routine, Flowchart | Menu):
            return False
        book = attrs.evolve(earlier.book, routines={**earlier.book.routines, name: attrs.evolve(routine, requires=())})
        old = diagram_of(book, name, author=self._contents.author, voice=earlier.voice)
        found = changed_boxes(old, self._contents.diagram(name))
        outline_boxes(card, found.changed)
        return any(found)

    def _mark_cells(self, change: Change, card: Element) -> None:
        changed = self._teller.charts.changed_rows_and_cells(change)
        rows = (row for body in card.iter("tbody") for row in body)
        for row, places in zip(rows, changed, strict=False):
            for place, cell in enumerate(row.findall("td")):
                if place in places:
                    cell.set("data-changed", "")
