"""The prose of a stack of layers: the passage in force for each citation, and all the sections in reading order."""

import bisect
import collections
import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.citations import chapter_of, falls_under, natural
from rulesdsl.base.diagnostics import Code, Diagnostic, Label, Severity
from rulesdsl.base.fixes import Fix, Suggestion
from rulesdsl.base.lists_and_plurals import closest
from rulesdsl.base.source import Span
from rulesdsl.formats.prose.markdown import Part, Tag, Translate, nodes_in, parse, texts_in, untranslated
from rulesdsl.formats.prose.sections import Chapter, Passage, Section


@attrs.frozen(slots=False, eq=False)
class Passages(Mapping[str, Passage]):
    """By id. Whatever shows a section takes its words from `title` and `body`, which is where they are translated."""

    sections: tuple[Section, ...] = ()
    faults: tuple[Diagnostic, ...] = ()  # all warnings, since prose never stops a game
    translate: Translate = untranslated

    def __getitem__(self, cite: str) -> Passage:
        return self._by_id[cite]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self._by_id)

    @functools.cached_property
    def _by_id(self) -> dict[str, Passage]:
        return {each.id: each for each in self.sections if isinstance(each, Passage)}

    @functools.cached_property
    def _by_digits(self) -> dict[str, list[str]]:
        return {key: list(ids) for key, ids in itertools.groupby(sorted(self, key=_digits), _digits)}

    @property
    def chapters(self) -> list[Chapter]:
        return [each for each in self.sections if isinstance(each, Chapter)]

    def translated(self, translate: Translate) -> "Passages":
        return attrs.evolve(self, translate=translate)

    def with_dropped(self, older: "Passages") -> "Passages":
        """For a report on two versions, which also cites the rules that only the older one has."""
        return attrs.evolve(self, sections=(*self.sections, *(it for it in older.values() if it.id not in self)))

    def title(self, section: Section) -> str:
        return section.title and self.translate(section.title)

    def body(self, section: Section) -> tuple[Part, ...]:
        return parse(section.markdown, self.translate)

    def under(self, cite: str) -> list[Passage]:
        """Its own passage, and those of the rules that it is divided into."""
        return [passage for passage in self.values() if falls_under(passage.id, cite)]

    def suggestion(self, cite: str) -> Fix:
        """A neighbouring number is another rule, and no misspelling, so only letters and dots are corrected."""
        meant = closest(cite, self._by_digits.get(_digits(cite), ()))
        return Suggestion(f"@{meant}") if meant else ""

    def broken_links(self) -> Iterator[Diagnostic]:
        for section in self.sections:
            linked = nodes_in(parse(section.markdown)) if re.search("[@＠]", section.markdown) else ()
            for cite in dict.fromkeys(node.value for node in linked if node.tag is Tag.CITATION):
                if cite not in self:
                    yield Diagnostic(
                        f"`@{cite}` leads nowhere, since no passage has that id",
                        _place_of(cite, section.span),
                        fix=self.suggestion(cite) or "write that passage; or, if this is no rule, write `\\@`",
                        severity=Severity.WARNING,
                        code=Code.UNKNOWN_NAME,
                    )


def translatable(section: Section) -> list[str]:
    """Each text that showing a section passes to `Passages.translate`."""
    return [*filter(None, [section.title]), *texts_in(section.markdown)]


def versions_of(passage: Passage | None) -> Iterator[Passage]:
    """The passage, the one that it replaced, and so on back."""
    while passage:
        yield passage
        passage = passage.replaces


def stack_passages(layers: Iterable[Sequence[Section]], faults: Iterable[Diagnostic] = ()) -> Passages:
    """`layers` has the bases first."""
    sections: list[Section] = []
    found = list(faults)
    for layer in layers:
        sections = _laid_over(sections, list(_without_duplicates(layer, found)))
    return Passages(tuple(sections), tuple(found))


def _digits(cite: str) -> str:
    return re.sub(r"\D", "", cite)


def _place_of(cite: str, within: Span) -> Span:
    found = re.search(rf"[@＠]{re.escape(cite)}(?![.-]?[A-Za-z0-9])", within.text)
    start, end = found.span() if found else (0, 1)
    return Span(within.source, within.start + start, within.start + end)


def _without_duplicates(layer: Sequence[Section], faults: list[Diagnostic]) -> Iterator[Section]:
    """A second passage with an id is kept as a chapter, so that its text can still be read."""
    firsts: dict[str, Passage] = {}
    for each in layer:
        if isinstance(each, Chapter) or firsts.setdefault(each.id, each) is each:
            yield each
            continue
        faults.append(
            Diagnostic(
                f"`{each.layer}` has two passages for `@{each.id}`",
                each.heading,
                others=(Label(firsts[each.id].heading, "the first, which citations lead to"),),
                fix="join them, or give one another id",
                severity=Severity.WARNING,
                code=Code.DUPLICATE,
            )
        )
        yield Chapter(f"{each.id} {each.title}".strip(), each.markdown, each.layer, each.span, each.depth)


def _laid_over(base: Sequence[Section], layer: Sequence[Section]) -> list[Section]:
    """A passage takes the place of the one with its id, or else stays where its own layer has it. But in a layer with
    no chapters under its title, such as a sheet of errata, a new 4.3 goes after the base's 4.2."""
    merged, own = list(base), list[Section]()
    places = {each.id: place for place, each in enumerate(base) if isinstance(each, Passage)}
    for each in layer:
        if isinstance(each, Passage) and each.id in places:
            old = base[places[each.id]]
            assert isinstance(old, Passage)
            merged[places[each.id]] = attrs.evolve(each, title=each.title or old.title, depth=old.depth, replaces=old)
        else:
            own.append(each)
    if not any(isinstance(each, Chapter) for each in layer[1:]):
        chapters = set(map(chapter_of, places))
        among = {each.id: each for each in own if isinstance(each, Passage) and chapter_of(each.id) in chapters}
        merged = _among(merged, among.values())
        own = [each for each in own if not (isinstance(each, Passage) and each.id in among)]
    return merged + (_without_empty_chapters(own) if base else own)


def _among(sections: Sequence[Section], added: Iterable[Passage]) -> list[Section]:
    """Each goes after the rule that it follows in its chapter, or else before that chapter's first."""
    old = sorted((each for each in sections if isinstance(each, Passage)), key=lambda each: natural(each.id))
    keys = [natural(each.id) for each in old]
    depths = {each.id.rpartition(".")[0]: each.depth for each in old}  # of the rules that each is divided into
    before: dict[str, list[Section]] = collections.defaultdict(list)
    after: dict[str, list[Section]] = collections.defaultdict(list)
    for new in sorted(added, key=lambda each: natural(each.id)):
        place = bisect.bisect(keys, natural(new.id))
        follows = place == len(old) or (place > 0 and chapter_of(old[place - 1].id) == chapter_of(new.id))
        neighbour = old[place - 1 if follows else place]
        depth = depths.get(new.id.rpartition(".")[0], neighbour.depth)
        (after if follows else before)[neighbour.id].append(attrs.evolve(new, depth=depth))
    groups = ([*before[it.id], it, *after[it.id]] if isinstance(it, Passage) else [it] for it in sections)
    return [each for group in groups for each in group]


def _without_empty_chapters(sections: Sequence[Section]) -> list[Section]:
    """Those whose passages have all gone to replace others."""
    kept: list[Section] = []
    for each in reversed(sections):
        holds_any = any(inner.depth > each.depth for inner in itertools.islice(reversed(kept), 1))
        if isinstance(each, Passage) or each.markdown or holds_any:
            kept.append(each)
    return kept[::-1]
