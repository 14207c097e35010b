"""The document model of an errata sheet. Its text is the same tree as an author's prose, so it holds no markup."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Witness
from rulesdsl.formats.prose.markdown import Node, Part, Tag, nodes_in
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.render.markup import Element
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice


@attrs.frozen
class Figure:
    """A diagram or a map."""

    pictures: tuple[Element, ...]  # each fits a page
    caption: str
    instead: tuple[Node, ...] = ()  # where there can be no pictures, and nothing else says it
    legend: tuple[tuple[Element, str], ...] = ()


@attrs.frozen
class InPlay:
    """What a change does to play."""

    text: Node
    witness: Witness | None = None


Block: TypeAlias = Node | Figure | InPlay


@attrs.frozen
class Entry:
    """All that is said under one rule's number, or under one title."""

    cite: str
    title: str
    blocks: tuple[Block, ...]
    badge: str = ""  # "New"
    names: frozenset[str] = frozenset()  # what else a note may call it
    note: tuple[Part, ...] = ()


@attrs.frozen
class Sheet:
    title: str
    versions: str
    errata: tuple[Entry, ...]
    wording: tuple[Entry, ...]
    tidied: tuple[Entry, ...]  # they have no blocks
    caveat: str  # on the changes as a whole
    voice: Voice
    passages: Passages  # that its citations open
    opening: tuple[Part, ...] = ()


def paragraph(*parts: Part, style: str = "") -> Node:
    return Node(Tag.PARAGRAPH, parts, style)


def strong(*parts: Part) -> Node:
    return Node(Tag.STRONG, parts)


def labelled(voice: Voice, label: str, *parts: Part, style: str = "") -> Node:
    lead = voice.topic(label, "\0").partition("\0")[0]
    return paragraph(strong(label), lead.removeprefix(label), *parts, style=style)


def bullets(lines: Iterable[str]) -> Node:
    return Node(Tag.BULLETS, tuple(Node(Tag.ITEM, (paragraph(each),)) for each in lines))


def sentences(lines: Sequence[str]) -> list[Node]:
    return [bullets(lines)] if len(lines) > 1 else list(map(paragraph, lines))


def table(headings: Iterable[Part], rows: Iterable[Node], style: str = "") -> Node:
    head = Node(Tag.ROW, tuple(Node(Tag.HEADING_CELL, (each,)) for each in headings))
    return Node(Tag.TABLE, (Node(Tag.HEAD, (head,)), Node(Tag.BODY, tuple(rows))), style)


def legend_of(sheet: Sheet) -> list[Node]:
    """What the marks mean, if the sheet has any."""
    blocks = (block for each in (*sheet.errata, *sheet.wording) for block in each.blocks if isinstance(block, Node))
    if not any(each.tag in (Tag.INSERTED, Tag.DELETED) for each in nodes_in(blocks)):
        return []
    say = sheet.voice.say
    marks = {"\1": Node(Tag.DELETED, (say(E.KEY_DELETED),)), "\2": Node(Tag.INSERTED, (say(E.KEY_INSERTED),))}
    pieces = re.split("([\1\2])", say(E.KEY, deleted="\1", inserted="\2"))
    return [paragraph(*(marks.get(each, each) for each in pieces), style="aside")]


def note_of(sheet: Sheet, entry: Entry, label: str = "") -> list[Node]:
    """The maintainer's, with its label run into its first paragraph."""
    blocks, label = [each for each in entry.note if isinstance(each, Node)], label or sheet.voice.say(E.NOTE)
    if not blocks:
        return []
    first = blocks.pop(0).parts if blocks[0].tag is Tag.PARAGRAPH else ()
    return [labelled(sheet.voice, label, *first, style="remark"), *blocks]


def closing_of(sheet: Sheet) -> list[Node]:
    voice = sheet.voice
    rules = [each.cite or voice.say(Phrase.QUOTED, text=each.title) for each in sheet.tidied]
    lines = [voice.say(E.TIDIED, rules=voice.series(rules)) if rules else "", sheet.caveat]
    notes = (note_of(sheet, it, voice.say(E.NOTE_ON, rule=rule)) for it, rule in zip(sheet.tidied, rules, strict=True))
    credits = (voice.say(Phrase.TRANSLATION, credit=each) for each in voice.catalogue.credits)
    return [
        *(paragraph(each) for each in lines if each),
        *(block for each in notes for block in each),
        *(paragraph(each, style="aside") for each in credits),
    ]
