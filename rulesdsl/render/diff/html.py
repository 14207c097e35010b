"""Builds the report of a diff as elements, for the appendix of an errata sheet and for the workbench."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from rulesdsl.analysis.diff.changes import How, StepListDiff, Stop, TableDiff, how_of
from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.base.report import printable
from rulesdsl.render.diff.blocks import (
    Block,
    Bullets,
    CodeListing,
    Edit,
    Line,
    OddsTable,
    Page,
    Paragraph,
    ReportCard,
    Rows,
    Style,
    chance,
)
from rulesdsl.render.diff.headings import VERDICTS
from rulesdsl.render.markup import Content, Element, element, joined

_TAGS = {Style.NAME: "code", Style.OLD: "del", Style.NEW: "ins"}
_MARKS = {How.ADDED: "+", How.REMOVED: "−", How.CHANGED: "~", How.RENAMED: "→", "moved": "↕"}
_LINES = {"-": "removed", "+": "added", " ": None, "…": "aside"}


def report(page: Page) -> Element:
    cards = (
        block for section in page.sections for block in section.blocks if isinstance(block, ReportCard) and block.key
    )
    anchors = {card.key: f"change-{number}" for number, card in enumerate(cards, 1)}
    links, sections = [], []
    for number, section in enumerate(page.sections, 1):
        blocks = (_block(block, anchors) for block in section.blocks)
        sections.append(element("section", _text("h2", section.title), blocks, id=f"part-{number}"))
        links.append(element("a", _shown(section.title), href=f"#part-{number}"))
    meaning = element("p", _shown(page.meaning), _text("span", page.tally, "aside"))
    header = element(
        "header",
        _text("h1", page.title),
        element("p", _line(page.versions), class_="editions"),
        element("div", _text("strong", page.verdict), meaning, class_=f"verdict {page.verdict}"),
        element("nav", links) if len(links) > 1 else None,
    )
    return element("main", header, sections)


def _shown(words: str) -> str:
    """What cannot be seen is spelled out, since it may be all that has changed."""
    return printable(words.expandtabs(4))


def _text(tag: str, words: str, css: str | None = None) -> Element:
    return element(tag, _shown(words), class_=css)


def _line(line: Line) -> Iterator[Element]:
    for inline in line:
        yield _text(
            _TAGS.get(inline.style, "span"),
            inline.text,
            inline.style if inline.style in (Style.CITE, Style.ASIDE) else None,
        )


def _block(block: Block, anchors: dict[str, str]) -> Content:
    match block:
        case ReportCard(heading, blocks, how, key, witness, verdict):
            badge = (how and _text("span", how, f"badge {how}")) or (
                verdict and _text("span", VERDICTS[verdict], f"badge {verdict}")
            )
            title = element("h3" if witness is None else "h4", [badge, " "] if badge else None, _line(heading))
            inside = (_block(each, anchors) for each in blocks)
            return element("article", title, inside, id=anchors.get(key), data_witness=witness)
        case Paragraph(line):
            return element("p", _line(line))
        case Bullets(lines, caption):
            items = element("ul", (element("li", _line(line)) for line in lines))
            if not caption:
                return items
            summary = f"{caption} {', '.join(line[0].text.rstrip(': ') for line in lines)}"
            return element("details", _text("summary", summary), items)
        case Rows():
            rows = ([element("td", _line(cell)) for cell in row] for row in block.rows)
            return _table(block.headings, rows, "rows")
        case OddsTable():
            rows = ([_text("td", it.outcome), _bar(it.old, "was"), _bar(it.new, "now")] for it in block.shifts)
            return _table(block.table.headings, rows, "rows odds")
        case CodeListing(caption, text):
            listing = element("pre", joined("\n", map(printable, text.split("\n"))))
            return element("details", _text("summary", caption), listing)
        case Edit():
            return element("div", _edited(block), class_="edit")
        case TableDiff():
            return _table_diff(block)
        case StepListDiff():
            return _step_list(block, anchors)


def _table(headings: Iterable[str], rows: Iterable[Content], css: str) -> Element:
    head = element("thead", element("tr", (element("th", _shown(each), scope="col") for each in headings)))
    body = element("tbody", (element("tr", row) for row in rows))
    return element("div", element("table", head, body, class_=css), class_="scrolling")


def _bar(p: Fraction, css: str) -> Element:
    return element("td", chance(p), element("div", element("div", style=f"width:{float(p):.1%}"), class_=f"bar {css}"))


def _edited(edit: Edit) -> Iterator[Element]:
    for line in edit.lines():
        code = element("code", (_text("mark" if apart else "span", text) for text, apart in line.parts))
        yield element("div", element("b", line.mark.replace("-", "−")), code, class_=_LINES[line.mark])


def _table_diff(grid: TableDiff) -> Element:
    corner = (*grid.down[:-1], f"{grid.down[-1]} \\ {grid.across}") if grid.across and grid.down else grid.down
    rows = []
    for row in grid.rows:
        headings = [element("th", _shown(heading), scope="row") for heading in row.headings]
        rows.append(headings + [_cell(old, new) for old, new in row.cells])
    return _table((*corner, *grid.columns), rows, "grid")


def _cell(old: str | None, new: str | None) -> Element:
    if old == new:
        return _text("td", old or "")
    versions = ((_text(tag, text), " ") for tag, text in (("del", old), ("ins", new)) if text is not None)
    return element("td", versions, class_=how_of(old, new))


def _step_list(outline: StepListDiff, anchors: dict[str, str]) -> Element:
    title = printable(f" “{outline.about.title}” ") if outline.about.title else " "
    cites = _text("span", cited(outline.about.cites), "cite")
    heading = element("h3", f"{outline.noun} ", _text("code", outline.name), title, cites)
    stops = (_stop(stop, anchors.get(f"{outline.name}.{stop.name}") if stop.how else None) for stop in outline.stops)
    return element("article", heading, element("ol", stops), class_="outline")


def _stop(stop: Stop, anchor: str | None) -> Element:
    label = element(
        "a" if anchor else "span",
        _text("code", stop.name),
        printable(f" {stop.about.title} "),
        _text("span", f"{stop.runs} " if stop.runs else "", "aside"),
        _text("span", cited(stop.about.cites), "cite"),
        class_="label",
        href=f"#{anchor}" if anchor else None,
    )
    changes: list[str] = [stop.how] if stop.how else []
    if stop.moved:
        changes.append("moved")
    return element(
        "li",
        element("b", _MARKS[changes[0]] if changes else None),
        label,
        (_text("span", change, f"badge {change}") for change in changes),
        class_=changes[0] if changes else None,
        style=f"margin-left:{1.5 * stop.depth}rem" if stop.depth else None,
    )
