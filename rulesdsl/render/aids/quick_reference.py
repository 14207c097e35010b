"""A series on a few pages in readable type: its sequence of play, tables and modifiers, and each procedure's steps."""

from collections.abc import Iterator

from rulesdsl.book.model import Flowchart
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.render.aids.cards import card, outline
from rulesdsl.render.aids.contents import DRAWN, Aid, Contents, Section
from rulesdsl.render.aids.parts import cites, credits, references
from rulesdsl.render.aids.rules_in_force import by_host, provisions_of
from rulesdsl.render.assets import asset, footer_style
from rulesdsl.render.markup import Content, Element, element, html_page, joined
from rulesdsl.render.prose.html import with_passages
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.voice import capitalised

_IN_FULL = (Section.TABLES, Section.MODIFIERS)


def quick_reference(contents: Contents, passages: Passages) -> str:
    """`contents` are those of the whole rulebook, so each aid has the number that it has among the full aids."""
    layers, catalogue = contents.book.schema.layers, contents.voice.catalogue
    title = contents.layer_title(layers[-1])
    style = asset("aids/page.css", "aids/quick.css") + footer_style(title)
    heading = contents.say(AidPhrase.QUICK_REFERENCE, title=title)
    bases = contents.voice.statements(map(contents.layer_title, reversed(layers[:-1])))
    header = element("header", element("h1", heading), element("p", bases, class_="note"), credits(contents))
    body = element("main", header, element("div", joined("\n", _cards(contents)), class_="columns"))
    for_passages, whole = with_passages(body, passages.translated(contents.voice.translated), catalogue)
    return html_page(heading, style + for_passages, whole, language=catalogue.language)


def _cards(contents: Contents) -> Iterator[Element | None]:
    aids, helpers = list(contents.aids.values()), contents.say(AidPhrase.HELPERS)
    hosted = by_host(provisions_of(contents.book, contents.checked))
    yield from (outline(contents, aid, ()) for aid in aids)
    marked = [it for it in aids if it.section in DRAWN and it.group != helpers]
    told = {aid.name for aid in marked}
    for group in dict.fromkeys(aid.group for aid in marked):
        yield element("h2", group or contents.say(AidPhrase.FLOWCHARTS))
        yield from (_steps_card(contents, aid, told) for aid in marked if aid.group == group)
    for section in _IN_FULL:
        if own := [aid for aid in aids if aid.section is section]:
            yield element("h2", contents.say(section.value))
            yield from (card(contents, aid, hosted[aid.host]) for aid in own)


def _steps_card(contents: Contents, aid: Aid, told: set[str]) -> Element | None:
    heading = element("h3", element("span", str(aid.number), class_="number"), " ", aid.title, cites(aid.about.cites))
    steps = [element("li", each) for each in _steps(contents, aid, told)]
    return element("article", heading, element("ol", steps), id=aid.anchor, class_="card steps") if steps else None


def _steps(contents: Contents, aid: Aid, told: set[str] | None) -> Iterator[Content]:
    """The steps of a helper stand under the first step that calls it, and it is then added to those `told`.

    A procedure that has no steps, and only hands on to helpers, takes theirs.
    """
    routine = contents.book.routines[aid.name]
    if isinstance(routine, Flowchart) and not routine.steps and told is not None:
        for helper in contents.used_in((*routine.opening, *routine.body)):
            if helper.section in DRAWN and helper.name not in told:
                told.add(helper.name)
                yield from _steps(contents, helper, told)
    for step in routine.steps if isinstance(routine, Flowchart) else ():
        if contents.book.schema.vocabulary.hides(f"{aid.name}.{step.name}"):
            continue
        used, inner = contents.used_in(step.body), list[Content]()
        for helper in used:
            if helper.section in DRAWN and told is not None and helper.name not in told:
                told.add(helper.name)
                inner += _steps(contents, helper, None)
        shown = references([each for each in used if each.section in _IN_FULL])
        beneath = element("div", joined("; ", inner), class_="code") if inner else None
        yield capitalised(contents.words.step_title(aid.name, step)), cites(step.about.cites[:1]), shown, beneath
