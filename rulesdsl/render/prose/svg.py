"""Lets the citations of a diagram that is a file by itself open their passages over it, with no script."""

from collections.abc import Container

from rulesdsl.base.columns import columns
from rulesdsl.formats.prose.markdown import Node, Tag
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.render.markup import Element, element
from rulesdsl.render.prose.html import CLOSED, anchor_of, link_citations, rules_linked, with_links
from rulesdsl.render.prose.text import as_lines

_STYLE = ".opened:target{display:inline}a.rule,a.close{fill:#1f5fa8;text-decoration:underline}"
_LETTER, _LEADING, _MARGIN, _WIDEST = 7.25, 17, 12, 520  # in pixels; the type is monospaced


def add_passages(root: Element, passages: Passages, close: str) -> None:
    """Changes `root`. `close` is the word on the link that shuts a passage.

    A viewer that knows no style sheets shows only the diagram.
    """
    link_citations(root, passages)
    texts = reversed(list(root.iter("text")))
    tops = {cite: float(text.attrib["y"]) + 8 for text in texts for cite in rules_linked(text)}
    if not tops:
        return
    width = min(float(root.attrib["width"]) - 2, _WIDEST)
    panels = [_panel(passages, cite, top, width, tops, close) for cite, top in tops.items()]
    height = max(float(root.attrib["height"]), *(bottom + 2 for _, bottom in panels))
    root.set("preserveAspectRatio", "xMidYMin")  # so that it stays where it is when an open passage lengthens the file
    root.append(element("style", f"{_STYLE}svg:has(.opened:target){{height:{height:g}px}}"))
    root.extend(panel for panel, _ in panels)


def _panel(
    passages: Passages, cite: str, top: float, width: float, known: Container[str], close: str
) -> tuple[Element, float]:
    """And where it ends."""
    passage, letters = passages[cite], int((width - 2 * _MARGIN) / _LETTER)
    heading = as_lines([Node(Tag.PARAGRAPH, (f"{cite} {passages.title(passage)}",))], letters - columns(close) - 2)
    lines = [*heading, "", *as_lines(passages.body(passage), letters)]
    rows = (
        element(
            "text",
            with_links(line.replace(" ", "\N{NO-BREAK SPACE}"), known),
            x=_MARGIN,
            y=top + _LEADING * number + 24,
            font_weight="bold" if number < len(heading) else None,
        )
        for number, line in enumerate(lines)
    )
    height = _LEADING * len(lines) + 22
    sheet = element("rect", x=1, y=top, width=width, height=height, rx=6, fill="#fffef9", stroke="#243b53")
    link = element("a", close, href=f"#{CLOSED}", class_="close")
    corner = element("text", link, x=width - _MARGIN, y=top + 24, text_anchor="end")
    look = {"display": "none", "font_family": "monospace", "font_size": "12"}
    return element("g", sheet, corner, rows, id=anchor_of(cite), class_="opened", **look), top + height
