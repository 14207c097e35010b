"""Paginates diagrams: scales, splits and packs them. Lengths are in pixels, and fit both A4 and US Letter."""

import math
from collections.abc import Iterator, Mapping

import attrs

from rulesdsl.render.flow.layout import DiagramLayout

_PAGE_WIDTH, _COLUMN_WIDTH, _PAGE_HEIGHT = 696, 338, 960
_TRIMMINGS = 66  # a card's heading, its footer and the gap below it
_SECTION_HEADING = 45
_LARGEST, _SMALLEST = 0.76, 0.68  # scales of a diagram; the second keeps its words above 6 points
_SQUEEZED = 0.61  # allowed only if it keeps a chart on one page
_REQUIREMENT_HEIGHT = 28
_REQUIREMENTS_WIDTH = 210


@attrs.frozen
class PageFit:
    scale: float
    in_column: bool  # one of two
    beside: bool  # its requirements stand beside it, not above
    pieces: tuple[tuple[float, float], ...]  # the top and bottom of what goes on each page, before scaling
    height: float  # of the whole card, about


def fit_of(layout: DiagramLayout, requirements: int, may_share: bool) -> PageFit:
    """`may_share` lets it stand in a column, if it is small enough."""
    room = _PAGE_HEIGHT - _TRIMMINGS
    listed = _REQUIREMENT_HEIGHT * (requirements + 0.5) if requirements else 0.0
    narrow = min(_LARGEST, _COLUMN_WIDTH / layout.width, (room - 1.5 * listed) / layout.height)
    if may_share and narrow >= _SMALLEST:
        return PageFit(narrow, True, False, ((0, layout.height),), layout.height * narrow + 1.5 * listed + _TRIMMINGS)
    beside = bool(requirements) and layout.width * _SMALLEST <= _PAGE_WIDTH - _REQUIREMENTS_WIDTH
    taken, across = (0, _PAGE_WIDTH - _REQUIREMENTS_WIDTH) if beside else (listed, _PAGE_WIDTH)
    whole = (room - taken) / layout.height
    scale = min(across / layout.width, _LARGEST, whole if whole >= _SQUEEZED else _SMALLEST)
    pieces = tuple(_pieces(layout, room / scale, taken / scale))
    return PageFit(scale, False, beside, pieces, max(layout.height * scale + taken, 2 * listed) + _TRIMMINGS)


def _pieces(layout: DiagramLayout, room: float, taken: float) -> Iterator[tuple[float, float]]:
    """A page ends between two steps, unless that would take a page more or leave only a scrap for the next."""
    top, free = 0.0, max(room - taken, room / 3)
    while layout.height - top > free + 1:
        least = max(top + free / 3, layout.height - math.ceil((layout.height - top - free) / room) * room)
        fitting = [(y, between) for y, between in layout.cuts if top < y <= min(top + free, layout.height - 150)]
        if not fitting:
            break
        cut = max([y for y, between in fitting if between and y >= least] or [y for y, _ in fitting])
        yield top, cut
        top, free = cut, room
    yield top, layout.height


def packed(fits: Mapping[str, PageFit]) -> list[str]:
    """First-fit bin packing: an order in which each goes on the first page, or in the first column, with room."""
    pages: list[list[str]] = [[]]
    left = [float(_PAGE_HEIGHT - _SECTION_HEADING)]
    for name, fit in fits.items():
        page = next((number for number, room in enumerate(left) if fit.height <= room), len(pages))
        if page == len(pages):
            pages.append([])
            left.append(_PAGE_HEIGHT)
        top, bottom = fit.pieces[-1]
        pages[page].append(name)
        left[page] -= (bottom - top) * fit.scale + _TRIMMINGS if fit.pieces[1:] else fit.height
    return [name for page in pages for name in page]
