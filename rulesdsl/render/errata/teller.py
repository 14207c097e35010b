"""Tells how a passage, a rule, a chart or a diagram differs between two versions, in one language."""

import functools
from collections.abc import Collection, Iterator, Sequence

import attrs

from rulesdsl.analysis.diff.changes import Change
from rulesdsl.analysis.diff.passages import SectionChange, section_changes
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.model import Flowchart, Menu
from rulesdsl.book.vocabulary import HOLE, Saying
from rulesdsl.formats.prose.markdown import Node, Part, Tag, nodes_in, plain_text
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.project.project import Project
from rulesdsl.render.errata.charts import ChartTeller, Printer
from rulesdsl.render.errata.diagrams import changed_boxes, excerpts
from rulesdsl.render.errata.model import Figure, labelled, paragraph
from rulesdsl.render.errata.redline import (
    GAP,
    abridged,
    is_marked,
    redlined,
    redlined_items,
    redlined_line,
    without,
    without_relisting,
)
from rulesdsl.render.errata.statements import Statements, Subject, outline
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.model import Diagram, DiagramNode
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.voice import Voice, fill

_LONGEST_WHOLE = 600  # letters; of a longer passage, the paragraphs that did not change are left out
_MOST_IN_ORDER = 10  # steps; of more, only those around the ones that moved are listed


@attrs.frozen(slots=False)
class ChangeTeller:
    old: Project
    new: Project
    versions: Versions
    catalogue: Catalogue = UNTRANSLATED  # the new version's

    @functools.cached_property
    def voice(self) -> Voice:
        return Voice(self.new.schema, catalogue=self.catalogue)

    @functools.cached_property
    def _earlier_catalogue(self) -> Catalogue:
        """A text that is gone may be translated only there. An old version may not have the language at all."""
        if self.catalogue is UNTRANSLATED:
            return UNTRANSLATED
        try:
            own = self.old.translations.catalogue(self.catalogue.language)
        except RulesError:
            return self.catalogue
        own.add_fallback(self.catalogue)
        return own

    @functools.cached_property
    def before(self) -> Statements:
        return Statements(self.versions.old, Voice(self.versions.old.schema, catalogue=self._earlier_catalogue))

    @functools.cached_property
    def after(self) -> Statements:
        return Statements(self.new.book, self.voice)

    @functools.cached_property
    def _literal(self) -> tuple[Statements, Statements]:
        return self.before.literally(), self.after.literally()

    @functools.cached_property
    def charts(self) -> ChartTeller:
        printers = Printer(self.old, self._earlier_catalogue), Printer(self.new, self.catalogue)
        return ChartTeller(self.versions.old, *printers)

    def subject(self, name: str) -> Subject | None:
        return self.after.get(name) or self.before.get(name)

    @functools.cached_property
    def earlier_version(self) -> str:
        """What the old version is called, beside the new."""
        was, now = (each.schema.layers[-1] for each in (self.old, self.new))
        title = self.before.voice.title(was.name, was.about)
        if was.version and was.name == now.name and was.version != now.version:
            return self.voice.say(E.VERSION, version=was.version)
        return self.voice.say(E.EARLIER) if was.name == now.name else title

    # Prose

    @functools.cached_property
    def passages(self) -> tuple[Passages, Passages]:
        if self.catalogue is UNTRANSLATED:
            return self.old.passages, self.new.passages
        return self.old.passages.translated(self._earlier_catalogue.gettext), self.new.passages.translated(
            self.catalogue.gettext
        )

    @functools.cached_property
    def sections(self) -> list[SectionChange]:
        return section_changes(*self.passages)

    def title_of(self, change: SectionChange) -> str:
        return self.passages[change.new is not None].title(change.latest)

    def whole_text(self, change: SectionChange) -> tuple[Node, ...]:
        old, new = self.passages
        return redlined(old.body(change.old) if change.old else (), new.body(change.new) if change.new else ())

    def text(self, change: SectionChange) -> list[Node]:
        """That of a new passage is not marked, since all of it would be."""
        blocks = self.whole_text(change)
        if change.old is None:
            return [Node(Tag.QUOTE, without(Tag.DELETED, blocks, unmarked=True), "quoted")] if blocks else []
        title = self.pair(self.passages[0].title(change.old), self.title_of(change))
        shown = blocks if len(plain_text(blocks)) <= _LONGEST_WHOLE else abridged(blocks, 0)
        return [*title, Node(Tag.QUOTE, shown, "quoted")] if is_marked(*blocks) else title

    # Rules

    def pair(self, old: str, new: str) -> list[Node]:
        """Two versions of a sentence, if they differ."""
        line = redlined_line([old], [new])
        return self._was_and_now(without(Tag.INSERTED, line), without(Tag.DELETED, line)) if is_marked(*line) else []

    def _was_and_now(self, old: Sequence[Part], new: Sequence[Part]) -> list[Node]:
        versions = (E.WAS, old), (E.NOW, new)
        return [labelled(self.voice, self.voice.say(label), *it, style="version") for label, it in versions if it]

    def words(self, name: str, *, in_full: bool = True) -> list[Node]:
        """How its statement differs. If that does not, `in_full` goes on to what the statement leaves unsaid."""
        was, now = self.before.get(name), self.after.get(name)
        if was is None:
            return list(outline(self.voice, now.lines())) if now else []
        lines = redlined(outline(self.voice, was.lines()), outline(self.voice, now.lines()) if now else ())
        if in_full and now and not is_marked(*lines):
            lines = redlined(outline(self.voice, was.workings()), outline(self.voice, now.workings()))
        if in_full and now and not is_marked(*lines):  # the rulebook's own words may say the same of both
            lines = redlined(*(outline(self.voice, each[name].workings()) for each in self._literal))
        if not is_marked(*lines):
            return []
        first, *others = (each for each in nodes_in(lines) if each.tag is Tag.PARAGRAPH)
        if others:
            return list(abridged(lines, 1))
        return self._was_and_now(*without_relisting(first.parts))

    def rewordings(self, name: str) -> list[Node]:
        """Only the lines of its statement that differ."""
        was, now = (outline(self.voice, each[name].lines()) for each in (self.before, self.after))
        return [each for each in nodes_in(redlined(was, now)) if each.tag is Tag.PARAGRAPH and is_marked(each)]

    def order(self, name: str) -> list[Node]:
        """Of the steps that both versions have, if it differs."""
        before, after = self.before.order(name), self.after.order(name)
        was, now = ([after[it] for it in each if it in before and it in after] for each in (before, after))
        moved = [place for place, (a, b) in enumerate(zip(was, now, strict=True)) if a != b]
        if not moved:
            return []
        if len(now) > _MOST_IN_ORDER:
            first, end = max(0, moved[0] - 1), moved[-1] + 2
            was, now = ([*[GAP][:first], *each[first:end], *[GAP][: len(each[end:])]] for each in (was, now))
        return [paragraph(self.voice.say(E.ORDER)), *self._was_and_now(*redlined_items(was, now, " → "))]

    def place(self, change: Change) -> list[Node]:
        """Where a new step goes. A handler's own words say that."""
        steps, routine = self.after.order(change.host or ""), self.new.book.routines.get(change.host or "")
        names, own = list(steps), change.name.removeprefix(f"{change.host}.")
        if change.noun == "handler" or own not in names or len(names) < 2 or routine is None:
            return []
        at = names.index(own)
        phrase, neighbour = (E.COMES_AFTER, names[at - 1]) if at else (E.COMES_BEFORE, names[1])
        return [paragraph(self.voice.say(phrase, step=steps[neighbour]))]

    def sayings(self) -> Iterator[tuple[str, list[Node]]]:
        """Each text of `words` that both versions have and word differently, with what it is said of."""
        before, after = (each.book.schema.vocabulary.clauses for each in (self.before, self.after))
        for clause in (each for each in after if each in before):
            was, now = _texts(self.before.voice, before[clause]), _texts(self.voice, after[clause])
            if told := self.pair(was, now):
                yield clause.subject, told

    # Diagrams

    def drawings(self, name: str) -> tuple[Diagram, Diagram] | None:
        """None unless both versions have it, and a player is shown it."""
        versions = self.before, self.after
        if not all(isinstance(each.book.routines.get(name), Flowchart | Menu) for each in versions):
            return None
        old, new = (diagram_of(each.book, name, voice=each.voice) for each in versions)
        return None if self.after[name].is_hidden else (old, new)

    def figures(self, name: str, steps: Collection[str] | None) -> list[Figure]:
        """For the changes in those `steps` of a flowchart, where "" is its opening; with None, for all."""

        def counts(node: DiagramNode) -> bool:
            return steps is None or node.step in steps

        if (drawings := self.drawings(name)) is None:
            return []
        (old, new), say = drawings, self.voice.say
        gone, changed = changed_boxes(old, new, counts)
        found = [Figure(excerpts(old, gone, broken=True), say(E.BOXES_BEFORE, title=old.title))] if gone else []
        return [*found, Figure(excerpts(new, changed), say(E.BOXES_NOW, title=new.title))] if changed else found


def _texts(voice: Voice, sayings: Sequence[Saying]) -> str:
    """A hole is code, so it is shown as a gap."""
    texts = (voice.translated(each.text) for each in sayings if each.text)
    return " / ".join(fill(text, dict.fromkeys(HOLE.findall(text), GAP)) for text in texts)
