"""Builds the elements of a passage, and makes links of the citations in any page or diagram."""

import re
from collections.abc import Container, Iterable, Iterator

from rulesdsl.formats.prose.markdown import ID, Node, Part, Tag
from rulesdsl.formats.prose.passages import Passages, versions_of
from rulesdsl.formats.prose.sections import Section
from rulesdsl.render.assets import asset
from rulesdsl.render.markup import Content, Element, element
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.prose_phrases import ProsePhrase
from rulesdsl.wording.voice import phrased

CLOSED = "closed"  # the id of no element, so that going there scrolls nowhere

_CITATION = re.compile(f"@({ID})")
_HOLDERS = {("span", "cites"), ("span", "cite"), ("text", "note")}  # of citations: in aids, in errata, in diagrams


def anchor_of(cite: str) -> str:
    return f"rule-{cite}"


def rule_link(cite: str, *content: Content) -> Element:
    return element("a", content, class_="rule", href=f"#{anchor_of(cite)}", data_cite=cite)


def rules_linked(root: Element) -> list[str]:
    return list(dict.fromkeys(cite for each in root.iter("a") if (cite := each.get("data-cite"))))


def body_of(passages: Passages, section: Section) -> Element:
    return element("div", built(passages.body(section), passages), class_="prose")


def built(parts: Iterable[Part], known: Container[str]) -> list[Content]:
    """The citations that are `known` are links."""
    return [part if isinstance(part, str) else _node(part, known) for part in parts]


def _node(node: Node, known: Container[str]) -> Content:
    inside = built(node.parts, known)
    match node.tag:
        case Tag.CITATION:
            return rule_link(node.value, inside) if node.value in known else inside
        case Tag.LINK:
            return element("a", inside, href=node.value, target="_blank", rel="noopener noreferrer")
        case Tag.READING:
            return element("aside", inside, class_="reading")
        case Tag.BREAK | Tag.DIVIDER:  # our pages close every element, and a browser reads `</br>` as a second break
            return element("span" if node.tag is Tag.BREAK else "div", class_=node.tag)
        case Tag.NUMBERS:
            return element("ol", inside, start=node.value or None)
        case Tag.TABLE:
            return element("div", element("table", inside, class_=node.value or None), class_="scrolling")
    return element(node.tag, inside, class_=node.value or None)


def link_citations(root: Element, known: Container[str]) -> None:
    """Changes `root`. Links cannot nest, so a citation that was inside one is put after it."""
    parents = {child: parent for parent in root.iter() for child in parent}
    for holder, parent in reversed(parents.items()):
        if (holder.tag, holder.get("class")) in _HOLDERS and not len(holder):
            linked = element(holder.tag, with_links(holder.text or "", known))
            holder.text, holder[:] = linked.text, linked
            if len(holder) and parent.tag == "a":
                parent.remove(holder)
                parents[parent].insert(list(parents[parent]).index(parent) + 1, holder)


def with_links(text: str, known: Container[str]) -> Iterator[Content]:
    for place, piece in enumerate(_CITATION.split(text)):
        yield piece if place % 2 == 0 else rule_link(piece, f"@{piece}") if piece in known else f"@{piece}"


def passage_card(passages: Passages, cite: str, catalogue: Catalogue) -> list[Content]:
    """A passage by itself, as it opens from a citation."""
    layers = [version.layer for version in versions_of(passages[cite])]
    replacing = layers[1:] and phrased(catalogue, ProsePhrase.REPLACING, {"layer": layers[0], "earlier": layers[1]})
    history = element("p", replacing, class_="history") if replacing else None
    heading = element("h2", element("span", cite, class_="id"), " ", passages.title(passages[cite]))
    return [heading, body_of(passages, passages[cite]), history]


def with_passages(root: Element, passages: Passages, catalogue: Catalogue = UNTRANSLATED) -> tuple[str, list[Element]]:
    """A style sheet and a body in which each citation of `root` opens its passage over the page, with no script."""
    link_citations(root, passages)
    cards: dict[str, Element] = {}
    waiting = rules_linked(root)
    while waiting:
        if (cite := waiting.pop()) not in cards:
            close = element("a", phrased(catalogue, ProsePhrase.CLOSE, {}), href=f"#{CLOSED}", class_="close")
            cards[cite] = element(
                "aside",
                close,
                passage_card(passages, cite, catalogue),
                id=anchor_of(cite),
                class_="opened",
                tabindex=-1,
            )
            waiting += rules_linked(cards[cite])
    style = asset("prose/prose.css", "prose/opened.css") if cards else ""
    return style, [root, *(cards[cite] for cite in passages if cite in cards)]
