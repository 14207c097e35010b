"""Small pieces of the page. A parameter called `content` or `cells` is markup; all other text is escaped here."""

from collections.abc import Iterable, Sequence

from rulesdsl.base.words import cited
from rulesdsl.render.aids.contents import Aid
from rulesdsl.render.flow.markup import element, escaped


def text(tag: str, words: str, css: str | None = None) -> str:
    return element(tag, escaped(words), class_=css)


def worded(name: str) -> str:
    return name.replace("_", " ")


def cites(ids: Iterable[str]) -> str:
    words = cited(dict.fromkeys(ids))
    return " " + text("span", words, "cites") if words else ""


def layer_tag(layer: str, usual: str) -> str:
    """Marks what another layer has put into an aid."""
    return " " + text("span", layer, "layer") if layer != usual else ""


def number_of(aid: Aid) -> str:
    return element("a", str(aid.number), class_="number", href=f"#{aid.anchor}")


def references(aids: Iterable[Aid]) -> str:
    return "".join(f" {number_of(aid)}" for aid in aids)


def link_to(aid: Aid) -> str:
    return f"{number_of(aid)} {element('a', escaped(aid.title), href=f'#{aid.anchor}')}"


def row(cells: Iterable[str]) -> str:
    return element("tr", "".join(element("td", cell) for cell in cells))


def table(headings: Sequence[str], rows: Iterable[str], css: str) -> str:
    head = element("thead", element("tr", "".join(text("th", each) for each in headings))) if headings else ""
    return element("table", head + element("tbody", "".join(rows)), class_=css)
