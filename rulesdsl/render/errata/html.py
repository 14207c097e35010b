"""Builds an errata sheet as one web page, made to be printed. It has no scripts and nothing to fetch."""

from collections.abc import Callable, Iterable

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Witness
from rulesdsl.base.report import printable
from rulesdsl.formats.prose.markdown import Part
from rulesdsl.render.assets import asset, footer_style
from rulesdsl.render.diff.blocks import Page
from rulesdsl.render.diff.html import report
from rulesdsl.render.errata.model import Block, Entry, Figure, InPlay, Sheet, closing_of, legend_of, note_of
from rulesdsl.render.markup import Content, Element, element, html_page
from rulesdsl.render.prose.html import built, rule_link, with_passages
from rulesdsl.wording.errata_phrases import ErrataPhrase as E


def html(sheet: Sheet, appendix: Page | None = None) -> str:
    main = sheet_element(sheet)
    if appendix:
        main.append(element("div", list(report(appendix)), class_="appendix", lang="en"))
    for_passages, body = with_passages(main, sheet.passages, sheet.voice.catalogue)
    prose = for_passages or asset("prose/prose.css")
    style = asset("diff/page.css") + prose + asset("errata/sheet.css") + footer_style(sheet.title)
    return html_page(printable(sheet.title), style, body, language=sheet.voice.catalogue.language)


def sheet_element(sheet: Sheet, number_of: Callable[[Witness], int | None] = lambda _: None) -> Element:
    """What is told of a witness carries its number, for the workbench."""

    def entry(it: Entry, level: str) -> Element:
        cite = rule_link(it.cite, it.cite) if it.cite in sheet.passages else it.cite
        badge = element("span", it.badge, class_="badge changed") if it.badge else None
        heading = element(
            level, element("span", cite, class_="id") if cite != "" else None, " ", printable(it.title), " ", badge
        )
        return element("article", heading, prose([*it.blocks, *note_of(sheet, it)]))

    def prose(blocks: Iterable[Block | Part]) -> Element:
        return element("div", map(block, blocks), class_="prose")

    def block(it: Block | Part) -> Content:
        if isinstance(it, InPlay):
            number = number_of(it.witness) if it.witness else None
            return element("div", block(it.text), class_="play", data_witness=number)
        return _figure(it) if isinstance(it, Figure) else built([_visible(it)], sheet.passages)

    versions = element("p", printable(sheet.versions), class_="editions") if sheet.versions else None
    header = element("header", element("h1", printable(sheet.title)), versions)
    wording = element("h2", sheet.voice.say(E.WORDING), class_="part"), [entry(each, "h3") for each in sheet.wording]
    closing = closing_of(sheet)
    return element(
        "main",
        element(
            "div",
            header,
            prose([*sheet.opening, *legend_of(sheet)]),
            (entry(each, "h2") for each in sheet.errata),
            element("section", wording) if sheet.wording else None,
            element("footer", prose(closing)) if closing else None,
            class_="errata",
        ),
    )


def _visible(part: Part) -> Part:
    """What cannot be seen is spelled out, since it may be all that has changed."""
    if isinstance(part, str):
        return printable(part.expandtabs(4), keep_lines=True)
    return attrs.evolve(part, parts=tuple(map(_visible, part.parts)))


def _figure(figure: Figure) -> Content:
    legend = [element("span", swatch, " ", printable(name)) for swatch, name in figure.legend]
    caption = element(
        "figcaption", printable(figure.caption), element("div", legend, class_="legend") if legend else None
    )
    pictures = (element("div", each, class_="picture") for each in figure.pictures)
    return element("figure", caption, element("div", pictures, class_="pictures"))
