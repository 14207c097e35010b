"""Builds the living rulebook as one web page. It fetches nothing, and its one script, for searching, is ours."""

import collections
import re
from collections.abc import Iterable, Iterator

from rulesdsl.analysis.told_examples import ExampleTeller
from rulesdsl.book.model import Flowchart, Menu
from rulesdsl.book.schema import About
from rulesdsl.formats.prose.passages import versions_of
from rulesdsl.formats.prose.sections import Chapter, Passage, Section
from rulesdsl.project.project import Project
from rulesdsl.render.aids.cards import card, outline
from rulesdsl.render.aids.contents import Aid, Contents
from rulesdsl.render.aids.parts import bullets, credits, note, number_of
from rulesdsl.render.aids.rules_in_force import Alteration
from rulesdsl.render.assets import asset, footer_style
from rulesdsl.render.flow.svg import key
from rulesdsl.render.markup import Content, Element, element, html_page, joined, policy_for
from rulesdsl.render.prose.html import anchor_of, body_of, link_citations, rule_link
from rulesdsl.render.rulebook.attachments import NOWHERE, Attachments, Exhibit, WorkedExample
from rulesdsl.render.rulebook.change_bars import ChangeBars, Since
from rulesdsl.render.rulebook.examples import worked_example
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.phrases import Plural
from rulesdsl.wording.prose_phrases import ProsePhrase as P
from rulesdsl.wording.voice import Voice

_SCRIPT = "rulebook/search.js"
_MOST_CONTENTS = 100  # lines, unless the outermost sections alone are more
_MARKS = {"changed": P.CHANGED_BY, "replaced": P.REPLACED_BY, "added": P.ADDED_BY}  # by their class
_STEP_CHANGES = {"replaces": P.REPLACES_STEP, "adds": P.ADDS_STEP, "drops": P.DROPS_STEP}
_ASIDE = re.compile(r" \(|（")


def content_policy() -> str:
    """For a server to send with the page."""
    return policy_for(asset(_SCRIPT))


def living_rulebook(
    project: Project, *, author: bool = False, voice: Voice | None = None, since: Since | None = None
) -> str:
    contents = Contents(project.book, project.checked, author=author, voice=voice)
    page = _Page(project, contents, ChangeBars(since, project, contents) if since else None)
    style = asset("aids/page.css", "prose/prose.css", "rulebook/page.css") + footer_style(page.title)
    return html_page(page.say(P.PAGE_TITLE, title=page.title), style, page.body(), asset(_SCRIPT), page.language)


class _Page:
    def __init__(self, project: Project, contents: Contents, bars: ChangeBars | None) -> None:
        self._bars = bars
        self._revised: list[Content] = []  # a link to each thing with a bar, once it is built
        self._project, self._passages = project, project.passages.translated(contents.voice.translated)
        self._teller = ExampleTeller(project, contents.voice.catalogue)
        self.language = contents.voice.catalogue.language
        self._contents, self._voice, self.say = contents, contents.voice, contents.voice.say
        self._attachments = Attachments(self._contents, self._passages)
        self._layers = {each.name: contents.layer_title(each) for each in project.schema.layers}
        self._base, *self._later = self._layers
        self._example_code = {
            each.about.span: "\n".join(line.source.line_text(line.number) for line in each.lines)
            for each in self._attachments.provisions[""]  # an example has no name
        }
        self._headings: list[tuple[int, str, Content]] = []  # the depth, anchor and words of each, once it is built
        self.title = self._layers[project.schema.layers[-1].name]

    def body(self) -> list[Element]:
        sections = [self._section(each, number) for number, each in enumerate(self._passages.sections, 1)]
        sections += [*self._leftovers(), *self._changes(), *self._revisions()]
        nothing = element("p", self.say(P.NOTHING_FOUND), id="nothing", hidden="")
        main = element("main", self._header(), nothing, joined("\n", sections))
        link_citations(main, self._passages)
        return [self._bar(), self._table_of_contents(), main]

    def _bar(self) -> Element:
        """Its controls need the script, which shows them."""
        words, unfold, fold = self.say(P.SEARCH), self.say(P.UNFOLD), self.say(P.FOLD)
        contents, found = self.say(AidPhrase.CONTENTS), self.say(P.FOUND, count="{count}")
        return element(
            "div",
            element("a", self.title, href="#top", class_="home"),
            element("button", contents, id="open-contents", type="button", aria_expanded="false", hidden=""),
            element("input", id="search", type="search", placeholder=words, aria_label=words, hidden=""),
            element("span", id="found", role="status", data_words=found),
            element("button", unfold, id="unfold", type="button", data_unfold=unfold, data_fold=fold, hidden=""),
            class_="bar",
        )

    def _header(self) -> Element:
        layers = self._project.schema.layers
        titles = ((self._layers[each.name], each.version) for each in reversed(layers[:-1]))
        bases = [self.say(AidPhrase.VERSION, title=title, version=it) if it else title for title, it in titles]
        facts = [self.say(P.VERSION, version=layers[-1].version)] if layers[-1].version else []
        facts += [self.say(P.BUILDS_ON, layers=self._voice.statements(bases))] if bases else []
        facts.append(self._voice.counted(Plural.RULES, len(self._passages), count=f"{len(self._passages):,}"))
        return element(
            "header",
            element("p", self.say(P.RULEBOOK), class_="kicker"),
            element("h1", self.title),
            note(" · ".join(facts)),
            self._bars_mean(),
            credits(self._contents),
            None if self._passages.sections else element("p", self.say(P.NO_PROSE)),
            id="top",
        )

    def _bars_mean(self) -> Element | None:
        words = self.say(E.BARS_MEAN, version=self._bars.version) if self._bars else ""
        return element("p", element("a", words, href="#since"), class_="note barred") if words else None

    def _table_of_contents(self) -> Element:
        depths = collections.Counter(depth for depth, _, _ in self._headings)
        fitting = (it for it in depths if sum(depths[each] for each in range(it + 1)) <= _MOST_CONTENTS)
        deepest = max(fitting, default=0)
        links = (
            element("li", element("a", words, href=f"#{anchor}"), class_=f"depth-{min(depth, 3)}")
            for depth, anchor, words in self._headings
            if depth <= deepest
        )
        return element("nav", element("ul", links), id="contents", aria_label=self.say(AidPhrase.CONTENTS))

    def _headed(self, depth: int, anchor: str, words: Content, *content: Content, css: str = "chapter") -> Element:
        if words:
            self._headings.append((depth, anchor, words))
        heading = element(f"h{min(depth + 2, 6)}", element("a", words, href=f"#{anchor}"), class_="headline")
        return element("section", heading if words else None, content, id=anchor, class_=css, data_depth=depth)

    # The prose

    def _section(self, section: Section, number: int) -> Element:
        title, body = self._passages.title(section), body_of(self._passages, section)
        words: Content = title
        anchor = anchor_of(section.id) if isinstance(section, Passage) else f"chapter-{number}"
        if self._bars and self._bars.has_changed(section):
            words, body = self._bars.title(section), self._bars.body(section)
            own = element("a", title or self.title, href=f"#{anchor}")
            self._revised.append(self._rule(section.id) if isinstance(section, Passage) else own)
        if isinstance(section, Chapter):
            is_repeated = number == 1 and title.casefold() == self.title.casefold()
            return self._headed(section.depth, anchor, None if is_repeated else words, body)
        attached = self._attachments.of(section.id)
        return self._headed(
            section.depth,
            anchor,
            [element("span", section.id, class_="id"), " ", words],
            element("p", self._marks(section), class_="marks"),
            body,
            map(self._earlier_text, versions_of(section.replaces)),
            map(self._exhibit, attached.shown),
            self._see_also(attached.linked, attached.readings),
            css="passage",
        )

    def _marks(self, passage: Passage) -> list[Element]:
        verbs = dict.fromkeys(self._attachments.of(passage.id).changed_by, "changed")
        if passage.layer != self._base:
            verbs[passage.layer] = "replaced" if passage.replaces else "added"
        return [self._mark(verb, layer) for layer, verb in verbs.items()]

    def _mark(self, verb: str, layer: str) -> Element:
        title = self._layers[layer]
        words = self.say(_MARKS[verb], layer=_ASIDE.split(title)[0])
        return element("span", words, class_=f"layered {verb}", title=title)

    def _earlier_text(self, passage: Passage) -> Element:
        origin = self.say(P.FROM_LAYER, layer=self._layers[passage.layer])
        summary = element("summary", element("b", self.say(P.EARLIER_TEXT)), " ", origin)
        title = element("p", element("b", self._passages.title(passage)))
        return element("details", summary, title, body_of(self._passages, passage), class_="fold earlier")

    # What goes with it

    def _exhibit(self, exhibit: Exhibit) -> Content:
        if isinstance(exhibit, WorkedExample):
            example = exhibit.example
            written = self._example_code.get(example.about.span, "")
            inside = worked_example(self._project, self._teller, example, written, self._voice)
            summary = element("summary", element("b", self._sort(exhibit)), " ", self._title(exhibit))
            return element("details", summary, inside, id=exhibit.anchor, class_="fold example")
        provisions = self._attachments.provisions[exhibit.host]
        phases, whole = outline(self._contents, exhibit, provisions), card(self._contents, exhibit, provisions)
        changes = [each for each in self._attachments.alterations if each.host == exhibit.name]
        marks = [self._mark("changed", layer) for layer in dict.fromkeys(each.layer for each in changes)]
        steps = [
            note(self.say(_STEP_CHANGES[it.verb], layer=self._layers[it.layer], step=self._voice.translated(it.step)))
            for it in changes
            if it.step
        ]
        is_revised, redline = self._bars.marked(exhibit, whole) if self._bars else (False, None)
        css = "exhibit barred" if is_revised else "exhibit"
        if self._bars and is_revised:
            self._revised.append(self._link(exhibit))
            marks.append(
                element("span", self.say(E.CHANGED_SINCE, version=self._bars.version), class_="layered revised")
            )
        if not self._is_procedure(exhibit):
            return element("div", element("p", marks, class_="marks"), whole, redline, class_=css)
        summary = element("summary", element("b", self._sort(exhibit)), " ", exhibit.title, " ", marks)
        return element(
            "details",
            summary,
            steps,
            redline,
            phases,
            whole,
            class_=f"fold {css}",
            open="" if redline is not None else None,
        )

    def _is_procedure(self, aid: Aid) -> bool:
        return isinstance(self._project.book.routines.get(aid.name), Flowchart | Menu)

    def _sort(self, exhibit: Exhibit) -> str:
        if isinstance(exhibit, WorkedExample):
            return self.say(P.EXAMPLE)
        routine = self._project.book.routines.get(exhibit.name)
        return self.say(
            P.DIAGRAM if isinstance(routine, Flowchart) else P.CHOICES if isinstance(routine, Menu) else P.TABLE
        )

    def _title(self, exhibit: Exhibit) -> str:
        return exhibit.title if isinstance(exhibit, Aid) else self._voice.translated(exhibit.example.about.title)

    def _link(self, exhibit: Exhibit) -> Content:
        return element("b", self._sort(exhibit)), " ", element("a", self._title(exhibit), href=f"#{exhibit.anchor}")

    def _rule(self, cite: str) -> Element:
        return rule_link(cite, f"{cite} {self._passages.title(self._passages[cite])}".rstrip())

    def _see_also(self, exhibits: Iterable[Exhibit], readings: Iterable[str]) -> Element | None:
        read = ((element("b", self.say(P.READING)), self.say(P.UNDER), self._rule(each)) for each in readings)
        items = [*read, *map(self._link, exhibits)]
        return element("div", element("span", self.say(P.SEE_ALSO)), bullets(items), class_="also") if items else None

    # At the back

    def _leftovers(self) -> Iterator[Element]:
        shown = self._attachments.of(NOWHERE).shown
        if shown:
            yield self._headed(0, "others", self.say(P.OTHERS), map(self._exhibit, shown))
        if any(map(self._is_procedure, self._contents.aids.values())):
            numbers = note(self.say(P.NUMBERS_MEAN))
            aids = (
                (number_of(aid), " ", element("a", aid.title, href=f"#{aid.anchor}"))
                for aid in self._contents.aids.values()
            )
            listed = bullets(aids, "listed")
            yield self._headed(
                0,
                "key",
                self.say(P.INDEX),
                element("div", key(self._contents.voice), class_="key"),
                numbers,
                listed,
            )

    def _changes(self) -> Iterator[Element]:
        if self._later:
            yield self._headed(0, "changes", self.say(AidPhrase.CHANGES))
        for number, layer in enumerate(self._later, 1):
            versions = [it for each in self._passages.values() for it in versions_of(each) if it.layer == layer]
            altered = {each.host: each for each in self._attachments.alterations if each.layer == layer and each.host}
            symbols = self._project.checked.symtab.stack.symbols
            lists: dict[str, list[Content]] = {
                self.say(P.REPLACES_TEXT): [self._rule(each.id) for each in versions if each.replaces],
                self.say(P.CHANGES): [self._altered(each) for each in altered.values()],
                self.say(P.ADDS_RULES): [self._rule(each.id) for each in versions if not each.replaces],
                self.say(AidPhrase.ADDS): [
                    self._link(aid) for aid in self._contents.aids.values() if symbols[aid.host].layer == layer
                ],
            }
            parts = [(element("p", element("b", it)), bullets(items, "listed")) for it, items in lists.items() if items]
            yield self._headed(1, f"changes-{number}", self._layers[layer], parts or note(self.say(P.CHANGES_NO_RULE)))

    def _revisions(self) -> Iterator[Element]:
        if not self._bars:
            return
        gone = [
            (element("b", self.say(E.WITHDRAWN)), " ", f"{cite} {title}".strip(), text)
            for cite, title, text in self._bars.withdrawn()
        ]
        lists = [bullets(items, "listed") for items in (self._revised, gone) if items]
        heading = self.say(E.SINCE, version=self._bars.version)
        yield self._headed(0, "since", heading, lists or note(self.say(E.NOTHING_SINCE)))

    def _altered(self, alteration: Alteration) -> Content:
        if aid := self._contents.aids.get(alteration.host):
            return self._link(aid)
        whole = next((each for each in self._attachments.provisions[alteration.host] if each.whole), None)
        title = self._contents.words.title(alteration.host, whole.about if whole else About())
        return title, [(" ", rule_link(cite, f"@{cite}")) for cite in self._attachments.rules_of(alteration)]
