"""Draws chances as an SVG chart: a bar for each outcome or, for a sweep, a stacked bar for each case."""

from fractions import Fraction

from rulesdsl.base.columns import columns, wrapped
from rulesdsl.base.numbers import format_number
from rulesdsl.base.report import printable
from rulesdsl.render.chances import (
    Case,
    Chance,
    Chances,
    interval_text,
    mean_in_full,
    mean_text,
    percent,
    tallest,
    warning_text,
)
from rulesdsl.render.markup import Content, Element, element, svg_text
from rulesdsl.render.outcome_ranges import banded
from rulesdsl.wording.odds_phrases import OddsPhrase

# The Okabe-Ito palette, which people with colour blindness can tell apart, each with an ink that reads on it.
_COLOURS = [
    ("#0072B2", "#fff"), ("#E69F00", "#000"), ("#009E73", "#fff"), ("#CC79A7", "#000"),
    ("#56B4E9", "#000"), ("#D55E00", "#fff"), ("#F0E442", "#000"), ("#555555", "#fff"),
]  # fmt: skip
_MARGIN, _ROW, _BAR, _PLOT = 20, 28, 20, 520
_LINE = 100  # letters
_WARNING = "#a03000"
_HATCHING = "estimate"
_LETTER = 7.6  # a generous mean width, at 13 pixels


class _Canvas:
    """Mutable. It grows to hold what is drawn."""

    def __init__(self) -> None:
        self.parts: list[Element] = []
        self.right = 0.0

    def add(self, tag: str, *content: Content, **attributes: str | float) -> None:
        self.parts.append(element(tag, content, **attributes))

    def text(self, x: float, y: float, text: str, **attributes: str | float) -> None:
        self.add("text", printable(text), x=x, y=y + 14.5, **attributes)
        if "text_anchor" not in attributes:
            self.right = max(self.right, x + _width(text) * (1.2 if "font_size" in attributes else 1))

    def bar(self, x: float, y: float, width: float, colour: str, tip: str, hatched: bool = False) -> None:
        self.add("rect", element("title", printable(tip)), x=x, y=y, width=max(width, 0.5), height=_BAR, fill=colour)
        if hatched:
            self.add(
                "path",
                d=f"M{x:.1f} {y:.1f}h{width:.1f}v{_BAR}H{x:.1f}z",
                fill=f"url(#{_HATCHING})",
                pointer_events="none",
            )
        self.right = max(self.right, x + width)


def _width(text: str) -> float:
    return columns(printable(text)) * _LETTER


def chart(*tables: Chances) -> str:
    """One below another."""
    canvas = _Canvas()
    canvas.add("title", printable(tables[0].title))
    canvas.add("rect", width="100%", height="100%", fill="#fff")
    if not all(table.exact for table in tables):
        stripe = element("path", d="M0 0h3v8H0z", fill="#fff", fill_opacity=0.35)
        tile = {"patternUnits": "userSpaceOnUse", "patternTransform": "rotate(45)"}
        canvas.add("pattern", stripe, id=_HATCHING, width=8, height=8, **tile)
    bottom, scale = 0.0, _PLOT / tallest(table for table in tables if not table.names)
    for table in tables:
        canvas.text(_MARGIN, bottom + _MARGIN, table.title, font_size=15, font_weight="bold")
        top = bottom + _MARGIN + _ROW
        remarks = [(" · ".join(table.conditions), "#555"), (table.uncertainty(), "#000")]
        remarks += [(warning_text(each, table.catalogue), _WARNING) for each in table.cautions]
        for remark, ink in remarks:
            for line in wrapped(remark, _LINE):
                canvas.text(_MARGIN, top, line, fill=ink)
                top += _BAR
        top += _ROW / 2
        if table.names:
            bottom, notes = _stacked(canvas, banded(table), top), [*table.omissions(), *table.notes()]
        else:
            bottom, notes = _plain(canvas, table, table.cases[0], top, scale), table.notes()
        for note in notes:
            canvas.text(_MARGIN, bottom, note)
            bottom += _BAR
    width, height = round(canvas.right + _MARGIN), round(bottom + _MARGIN)
    style = {"font_family": "system-ui, sans-serif", "font_size": "13", "role": "img"}
    size = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    root = element("svg", canvas.parts, xmlns="http://www.w3.org/2000/svg", **style, **size)
    return svg_text(root).encode("ascii", "xmlcharrefreplace").decode() + "\n"


def _tip(outcome: str, chance: Chance, exact: bool) -> str:
    amount = format_number(chance.p) if exact else f"{chance.count} runs"
    interval = f", {interval_text(chance.interval)}" if chance.interval else ""
    return f"{outcome}: {amount} ({percent(chance.p, exact)}{interval})"


def _plain(canvas: _Canvas, table: Chances, case: Case, y: float, scale: Fraction) -> float:
    left = _MARGIN + max(map(_width, case.chances), default=-10) + 10
    for outcome, chance in case.chances.items():
        canvas.text(left - 10, y, outcome, text_anchor="end")
        end = float(chance.p * scale)
        canvas.bar(left, y, end, _COLOURS[0][0], _tip(outcome, chance, table.exact), not table.exact)
        if chance.interval:
            low, end = (float(Fraction(each) * scale) for each in chance.interval)
            canvas.add("line", x1=left + low, x2=left + end, y1=y + _BAR / 2, y2=y + _BAR / 2, stroke="#000")
        label = percent(chance.p, table.exact)
        if table.exact and chance.p.denominator < 10**6:
            label += f" ({format_number(chance.p)})"
        canvas.text(left + end + 8, y, label)
        y += _ROW
    if case.mean is not None:
        canvas.text(left, y, table.say(OddsPhrase.MEAN_OF, mean=mean_in_full(case, table)))
        y += _ROW
    return y


def _stacked(canvas: _Canvas, table: Chances, y: float) -> float:
    colours = dict(zip(table.outcomes, _COLOURS, strict=False))
    lefts = [float(_MARGIN)]
    for place, name in enumerate(table.names):
        canvas.text(lefts[-1], y, name, font_weight="bold")
        lefts.append(lefts[-1] + max(_width(name), *(_width(case.swept[place]) for case in table.cases)) + 16)
    left = lefts[-1]
    plot = _PLOT if table.outcomes else 0
    for quarter in range(5 if plot else 0):
        canvas.text(left + quarter * _PLOT / 4, y, f"{quarter * 25}%", text_anchor="middle", fill="#555")
    for case in table.cases:
        y += _ROW
        for x, value in zip(lefts, case.swept, strict=False):
            canvas.text(x, y, value)
        x = left
        for outcome, (colour, ink) in colours.items():
            if (chance := case.chances.get(outcome)) and chance.p:
                width, label = float(chance.p * _PLOT), percent(chance.p, table.exact)
                canvas.bar(x, y, width, colour, _tip(outcome, chance, table.exact), not table.exact)
                if width > _width(label) + 4:
                    canvas.text(x + width / 2, y, label, text_anchor="middle", fill=ink)
                x += width
        if case.mean is not None:
            canvas.text(left + plot + 10, y, table.say(OddsPhrase.MEAN_OF, mean=mean_text(case, table, 12)))
    x, y = left, y + (1.5 * _ROW if plot else 0)
    for outcome, (colour, _) in colours.items():
        if x > left and x + _width(outcome) > left + _PLOT:
            x, y = left, y + _ROW
        canvas.bar(x, y, _BAR, colour, outcome)
        canvas.text(x + _BAR + 6, y, outcome)
        x += _BAR + _width(outcome) + 24
    return y + _ROW
