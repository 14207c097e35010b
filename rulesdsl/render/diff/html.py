"""The report as one web page, with no scripts and nothing to fetch. Text reaches it only as the text of elements."""

import xml.etree.ElementTree as xml
from importlib import resources

from rulesdsl.analysis.diff.changes import Grid, How, Outline, Stop, how_of
from rulesdsl.base.report import printable
from rulesdsl.base.words import cited
from rulesdsl.render.diff.page import Block, Card, Edit, Items, Line, Listing, Look, Odds, Page, Rows, Text, chance

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_TAGS = {Look.NAME: "code", Look.OLD: "del", Look.NEW: "ins"}
_MARKS = {How.ADDED: "+", How.REMOVED: "−", How.CHANGED: "~", How.RENAMED: "→"}
_LINES = {"-": "removed", "+": "added", " ": "", "…": "aside"}


def html(page: Page) -> str:
    root = xml.Element("html", lang="en")
    head = _add(root, "head")
    xml.SubElement(head, "meta", charset="utf-8")
    xml.SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    xml.SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    _add(head, "title", page.title)
    _add(head, "style").text = resources.files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    _add(root, "body").append(report(page))
    return f"<!DOCTYPE html>\n{xml.tostring(root, encoding='unicode', method='html')}\n"


def report(page: Page) -> xml.Element:
    main = xml.Element("main")
    header = _add(main, "header")
    _add(header, "h1", page.title)
    _line(_add(header, "p", css="editions"), page.editions)
    verdict = _add(header, "div", css=f"verdict {page.verdict}")
    _add(verdict, "strong", page.verdict)
    said = _add(verdict, "p", page.meaning)
    _add(said, "span", page.tally, "aside")
    contents = _add(header, "nav") if len(page.sections) > 1 else xml.Element("nav")
    cards = (block for section in page.sections for block in section.blocks if isinstance(block, Card) and block.key)
    anchors = {card.key: f"change-{number}" for number, card in enumerate(cards, 1)}
    for number, section in enumerate(page.sections, 1):
        _add(contents, "a", section.title).set("href", f"#part-{number}")
        part = xml.SubElement(main, "section", id=f"part-{number}")
        _add(part, "h2", section.title)
        for block in section.blocks:
            _block(part, block, anchors)
    return main


def _add(parent: xml.Element, tag: str, text: str = "", css: str = "") -> xml.Element:
    element = xml.SubElement(parent, tag, {"class": css} if css else {})
    element.text = printable(text.expandtabs(4))
    return element


def _line(parent: xml.Element, line: Line) -> None:
    for run in line:
        _add(parent, _TAGS.get(run.look, "span"), run.text, run.look if run.look in (Look.CITE, Look.ASIDE) else "")


def _block(parent: xml.Element, block: Block, anchors: dict[str, str]) -> None:
    match block:
        case Card(heading, blocks, how, key, witness):
            card = _add(parent, "article")
            card.attrib |= {"id": anchors[key]} if key else {}
            card.attrib |= {} if witness is None else {"data-witness": str(witness)}
            title = _add(card, "h3")
            if how:
                _add(title, "span", how, f"badge {how}").tail = " "
            _line(title, heading)
            for each in blocks:
                _block(card, each, anchors)
        case Text(line):
            _line(_add(parent, "p"), line)
        case Items(lines, caption):
            if caption:
                parent = _add(parent, "details")
                _add(parent, "summary", f"{caption} {', '.join(line[0].text.rstrip(': ') for line in lines)}")
            items = _add(parent, "ul")
            for line in lines:
                _line(_add(items, "li"), line)
        case Rows():
            _rows(parent, block)
        case Odds():
            _odds(parent, block)
        case Listing(caption, text):
            details = _add(parent, "details")
            _add(details, "summary", caption)
            _add(details, "pre").text = "\n".join(printable(line) for line in text.split("\n"))
        case Edit():
            listing = _add(parent, "div", css="edit")
            for edited in block.lines():
                row = _add(listing, "div", css=_LINES[edited.mark])
                _add(row, "b", edited.mark.replace("-", "−"))
                code = _add(row, "code")
                for text, apart in edited.parts:
                    _add(code, "mark" if apart else "span", text)
        case Grid():
            _grid(parent, block)
        case Outline():
            _outline(parent, block, anchors)


def _table(parent: xml.Element, headings: tuple[str, ...], css: str) -> xml.Element:
    table = _add(_add(parent, "div", css="scrolling"), "table", css=css)
    top = _add(_add(table, "thead"), "tr")
    for heading in headings:
        _add(top, "th", heading).set("scope", "col")
    return _add(table, "tbody")


def _rows(parent: xml.Element, rows: Rows) -> None:
    body = _table(parent, rows.headings, "rows")
    for row in rows.rows:
        cells = _add(body, "tr")
        for cell in row:
            _line(_add(cells, "td"), cell)


def _odds(parent: xml.Element, odds: Odds) -> None:
    body = _table(parent, odds.table.headings, "rows odds")
    for shift in odds.shifts:
        row = _add(body, "tr")
        _add(row, "td", shift.outcome)
        for p, css in ((shift.old, "was"), (shift.new, "now")):
            bar = _add(_add(row, "td", chance(p)), "div", css=f"bar {css}")
            _add(bar, "div").set("style", f"width:{float(p):.1%}")


def _grid(parent: xml.Element, grid: Grid) -> None:
    corner = (*grid.down[:-1], f"{grid.down[-1]} \\ {grid.across}") if grid.across and grid.down else grid.down
    body = _table(parent, (*corner, *grid.columns), "grid")
    for row in grid.rows:
        cells = _add(body, "tr")
        for heading in row.headings:
            _add(cells, "th", heading).set("scope", "row")
        for old, new in row.cells:
            if old == new:
                _add(cells, "td", old or "")
                continue
            cell = _add(cells, "td", css=how_of(old, new))
            for tag, text in (("del", old), ("ins", new)):
                if text is not None:
                    _add(cell, tag, text).tail = " "


def _outline(parent: xml.Element, outline: Outline, anchors: dict[str, str]) -> None:
    card = _add(parent, "article", css="outline")
    title = _add(card, "h3", f"{outline.noun} ")
    _add(title, "code", outline.name).tail = printable(f" “{outline.about.title}” " if outline.about.title else " ")
    _add(title, "span", cited(outline.about.cites), "cite")
    stops = _add(card, "ol")
    for stop in outline.stops:
        _stop(stops, stop, anchors.get(f"{outline.name}.{stop.name}") if stop.how else None)


def _stop(stops: xml.Element, stop: Stop, anchor: str | None) -> None:
    item = _add(stops, "li", css=stop.how or ("moved" if stop.moved else ""))
    item.attrib |= {"style": f"margin-left:{1.5 * stop.depth}rem"} if stop.depth else {}
    _add(item, "b", _MARKS[stop.how] if stop.how else "↕" * stop.moved)
    label = _add(item, "a" if anchor else "span", css="label")
    label.attrib |= {"href": f"#{anchor}"} if anchor else {}
    _add(label, "code", stop.name).tail = printable(f" {stop.about.title} ")
    _add(label, "span", f"{stop.runs} " * bool(stop.runs), "aside")
    _add(label, "span", cited(stop.about.cites), "cite")
    for word in [*filter(None, [stop.how]), *["moved"] * stop.moved]:
        _add(item, "span", word, f"badge {word}")
