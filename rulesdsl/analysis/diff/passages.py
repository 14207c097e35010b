"""Compares two versions' prose, and finds where it has not kept step with the rules."""

from collections.abc import Collection, Hashable, Iterable
from typing import Any

import attrs

from rulesdsl.analysis.diff.changes import how_of
from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.groups.model import ChangeVerdict, Group
from rulesdsl.analysis.diff.renames.names import declared
from rulesdsl.base.citations import falls_under, natural
from rulesdsl.base.diagnostics import Code, Diagnostic, Severity
from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book import code
from rulesdsl.book.model import Book, Modifiers, Table
from rulesdsl.formats.prose.markdown import Node, Part, Tag, plain_text
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.formats.prose.sections import Chapter, Passage, Section

_MAY_DIFFER = (ChangeVerdict.DIFFERS, ChangeVerdict.UNKNOWN)


@attrs.frozen
class SectionChange:
    old: Section | None
    new: Section | None

    @property
    def latest(self) -> Section:
        found = self.new or self.old
        assert found
        return found

    @property
    def cite(self) -> str:
        """Empty for a chapter's introduction."""
        return self.latest.id if isinstance(self.latest, Passage) else ""

    def to_json(self) -> dict[str, Any]:
        old, new = (each and {"title": each.title, "text": each.markdown} for each in (self.old, self.new))
        return {"cite": self.cite or None, "change": str(how_of(self.old, self.new)), "old": old, "new": new}


def section_changes(old: Passages, new: Passages) -> list[SectionChange]:
    """In the language of each. Emphasis, the wrapping of lines and a move to another file or layer are no change."""
    before, after = _by_key(old), _by_key(new)
    pairs = (SectionChange(before.get(key), after.get(key)) for key in {**after, **before})
    return [each for each in pairs if _differs(each, old, new)]


def _by_key(passages: Passages) -> dict[Hashable, Section]:
    """A chapter goes by its title, and by how many have had that title before it."""
    found: dict[Hashable, Section] = {}
    for each in passages.sections:
        if isinstance(each, Passage):
            found[each.id] = each
        elif each.markdown:
            namesakes = sum(isinstance(it, Chapter) and it.title == each.title for it in found.values())
            found[each.title, namesakes] = each
    return found


def _differs(change: SectionChange, old: Passages, new: Passages) -> bool:
    was, now = change.old, change.new
    if was is None or now is None or old.title(was) != new.title(now):
        return True
    if was.markdown == now.markdown and old.translate is new.translate:
        return False
    return list(map(gist, old.body(was))) != list(map(gist, new.body(now)))


def gist(block: Part) -> Hashable:
    """What a block of prose says, apart from how it is set."""
    if isinstance(block, str):
        return block
    if block.tag in (Tag.PARAGRAPH, Tag.CELL, Tag.HEADING_CELL, Tag.LISTING):
        pieces = (" " if each == Node(Tag.BREAK) else plain_text([each]) for each in block.parts)
        return block.tag, " ".join("".join(pieces).split())
    return block.tag, tuple(map(gist, block.parts))


def are_related(one: str, other: str) -> bool:
    return falls_under(one, other) or falls_under(other, one)


def cited_by_rules(book: Book) -> set[str]:
    abouts = [*declared(book).values(), *(each.about for each in book.invariants)]
    for routine in book.routines.values():
        rows = (
            routine.entries if isinstance(routine, Table) else routine.lines if isinstance(routine, Modifiers) else ()
        )
        abouts += [each.about for each in rows]
        abouts += [each.about for each in code.walk(routine) if isinstance(each, code.Require)]
    return {cite for each in abouts for cite in each.cites}


@attrs.frozen
class OutOfStep:
    """A rule that plays differently under the same text, or that has a new text and plays as before."""

    passages: tuple[Passage, ...]
    text_changed: bool

    @property
    def warning(self) -> Diagnostic:
        rules = cited(each.id for each in self.passages)
        if self.text_changed:
            message = f"the passage of {rules} changed, but the rule plays as before"
            fix = "if that is more than a rewording, change the rule too"
        else:
            plays, text = ("play", "their passages") if self.passages[1:] else ("plays", "its passage")
            message = f"{rules} {plays} differently, but {text} did not change"
            fix = "see whether the text still says what the rule does"
        return Diagnostic(message, self.passages[0].heading, fix=fix, severity=Severity.WARNING, code=Code.DECLARATION)

    def to_json(self) -> dict[str, Any]:
        place = self.passages[0].heading
        return {
            "cites": [each.id for each in self.passages],
            "changed": "passage" if self.text_changed else "behaviour",
            "message": self.warning.message,
            "file": place.source.name,
            "line": place.line,
        }


def out_of_step(comparison: Comparison, changes: Iterable[SectionChange]) -> list[OutOfStep]:
    """In rule order. A change whose effect is unknown is no ground for either."""
    edited = {each.cite: each for each in changes if each.cite}
    passages, groups = comparison.new.passages, [each for each in comparison.groups if each.scenario is None]
    silent = dict.fromkeys(_unedited(it, edited, passages) for it in groups if it.verdict is ChangeVerdict.DIFFERS)
    found = [OutOfStep(tuple(passages[cite] for cite in cites), False) for cites in silent if cites]
    live = [cite for each in groups if each.verdict in _MAY_DIFFER for cite in each.cites]
    rewritten = [cite for cite, each in edited.items() if each.old and each.new and _is_rewritten(each, comparison)]
    in_use = cited_by_rules(comparison.new.book) if rewritten else set()
    idle = (cite for cite in rewritten if cite in in_use and not any(are_related(cite, each) for each in live))
    found += [OutOfStep((passages[cite],), True) for cite in idle]
    return sorted(found, key=lambda each: natural(each.passages[0].id))


def _is_rewritten(change: SectionChange, comparison: Comparison) -> bool:
    """More than its title."""
    assert change.old and change.new
    retitled = SectionChange(attrs.evolve(change.old, title=change.new.title), change.new)
    return _differs(retitled, comparison.old.passages, comparison.new.passages)


def _unedited(group: Group, edited: Collection[str], passages: Passages) -> tuple[str, ...]:
    """Its passages, unless one of them changed, or a part of one."""
    if any(falls_under(each, cite) for each in edited for cite in group.cites):
        return ()
    return tuple(cite for cite in group.cites if cite in passages)
