"""Builds the small pieces that recur in the player aids: citations, links and plain tables."""

from collections.abc import Iterable, Sequence

from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book.schema import About
from rulesdsl.render.aids.contents import Aid, Contents
from rulesdsl.render.markup import Content, Element, element
from rulesdsl.wording.phrases import Phrase


def note(words: str) -> Element:
    return element("p", words, class_="note")


def cites(ids: Iterable[str]) -> Content:
    words = cited(dict.fromkeys(ids))
    return [" ", element("span", words, class_="cites")] if words else None


def layer_tag(contents: Contents, layer: str, usual: str) -> Content:
    """Marks what another layer has put into an aid."""
    return [" ", element("span", contents.words.layer(layer), class_="layer")] if layer != usual else None


def origin(contents: Contents, about: About, usual_layer: str) -> Content:
    return cites(about.cites), layer_tag(contents, about.layer, usual_layer)


def number_of(aid: Aid) -> Element:
    return element("a", str(aid.number), class_="number", href=f"#{aid.anchor}")


def references(aids: Iterable[Aid]) -> Content:
    return [(" ", number_of(aid)) for aid in aids]


def link_to(aid: Aid) -> Content:
    return number_of(aid), " ", element("a", aid.title, href=f"#{aid.anchor}")


def bullets(items: Iterable[Content], css: str | None = None) -> Element:
    return element("ul", (element("li", item) for item in items), class_=css)


def row(*cells: Content) -> Element:
    return element("tr", (element("td", cell) for cell in cells))


def table(headings: Sequence[str], rows: Iterable[Element], css: str) -> Element:
    head = element("thead", element("tr", (element("th", each) for each in headings))) if headings else None
    return element("table", head, element("tbody", rows), class_=css)


def credits(contents: Contents) -> list[Element]:
    """Whose translation the page is, if it is one."""
    voice = contents.voice
    return [note(voice.say(Phrase.TRANSLATION, credit=each)) for each in voice.catalogue.credits]
