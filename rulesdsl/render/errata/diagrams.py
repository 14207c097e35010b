"""Finds the boxes in which two versions of a player's diagram differ, and draws the parts around them."""

import difflib
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from rulesdsl.render.aids.paper import fit_of
from rulesdsl.render.errata.hex_map import MARK
from rulesdsl.render.flow.layout import DiagramLayout, layout_of
from rulesdsl.render.flow.model import Diagram, DiagramNode
from rulesdsl.render.flow.shapes import Corner
from rulesdsl.render.flow.svg import drawn
from rulesdsl.render.markup import Element

_AROUND = 40  # pixels shown above and below a changed box, at least
_NEAR = 200  # two parts that are closer are shown as one


class ChangedBoxes(NamedTuple):
    """By id."""

    gone: frozenset[str]  # in the old diagram, with nothing in their place
    changed: frozenset[str]  # in the new one: added, edited or moved


def changed_boxes(old: Diagram, new: Diagram, counts: Callable[[DiagramNode], bool] = bool) -> ChangedBoxes:
    """Of the boxes that `counts`. If all say what they did, those whose lines lead elsewhere have changed."""
    before, after = (list(map(_gist, each.nodes)) for each in (old, new))
    gone, changed, twins = list[DiagramNode](), list[DiagramNode](), dict[str, str]()
    for tag, a, b, c, d in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag == "equal":
            twins |= {was.id: now.id for was, now in zip(old.nodes[a:b], new.nodes[c:d], strict=True)}
        else:
            gone += (each for each in old.nodes[a:b] if tag == "delete" and _gist(each) not in after)
            changed += new.nodes[c:d]
    found = ChangedBoxes(*(frozenset(it.id for it in each if counts(it)) for each in (gone, changed)))
    if any(found):
        return found
    rewired = {source for source, _, _ in _lines(old, twins) ^ _lines(new, {each: each for each in twins.values()})}
    return ChangedBoxes(frozenset(), frozenset(it.id for it in new.nodes if it.id in rewired and counts(it)))


def _gist(node: DiagramNode) -> Hashable:
    return node.step, node.kind, node.texts


def _lines(diagram: Diagram, ids: Mapping[str, str]) -> set[tuple[str, str, str]]:
    return {(ids[it.source], it.label, ids[it.target]) for it in diagram.edges if it.source in ids and it.target in ids}


def outline_boxes(drawing: Element, ids: Collection[str], *, broken: bool = False) -> None:
    """Changes `drawing`, or any diagram inside it."""
    for box in (each for each in drawing.iter("g") if each.get("data-node") in ids):
        box.set("data-changed", "")
        shape = next(each for each in box.iter() if each.get("class") == "shape")
        shape.attrib |= {"stroke": MARK, "stroke-width": "3.5", **({"stroke-dasharray": "7 4"} if broken else {})}


def excerpts(diagram: Diagram, ids: Collection[str], *, broken: bool = False) -> tuple[Element, ...]:
    """The parts that have those boxes, each of which fits a page."""
    layout = layout_of(diagram)
    fit = fit_of(layout, 0, may_share=False)
    pieces = []
    for top, bottom in _joined(sorted(_windows(layout, ids))):
        is_short = bottom - top <= max(end - start for start, end in fit.pieces)
        cut = ((max(top, start), min(bottom, end)) for start, end in fit.pieces)
        for rows in [(top, bottom)] if is_short else [(start, end) for start, end in cut if start < end]:
            pieces.append(drawn(diagram, layout, rows=rows))
            outline_boxes(pieces[-1], ids, broken=broken)
            pieces[-1].set("style", f"--printed: {layout.width * fit.scale:.0f}px")
    return tuple(pieces)


def _windows(layout: DiagramLayout, ids: Collection[str]) -> Iterator[Corner]:
    """Each box with a little around it, and with the heading of its step if that is near."""
    cuts = [0, *(y for y, _ in layout.cuts), layout.height]
    for box in (each for each in layout.boxes if each.node.id in ids):
        reach = box.shape.height / 2 + _AROUND
        headings = [it.top for it in layout.frame_boxes if box.y - 2 * _NEAR < it.top < box.y < it.bottom]
        top, bottom = min([box.y - reach, *sorted(headings)[-1:]]), box.y + reach
        yield max((y for y in cuts if y <= top), default=0), min((y for y in cuts if y >= bottom), default=cuts[-1])


def _joined(windows: Iterable[Corner]) -> list[Corner]:
    found: list[Corner] = []
    for top, bottom in windows:
        if found and top - found[-1][1] < _NEAR:
            found[-1] = found[-1][0], max(bottom, found[-1][1])
        else:
            found.append((top, bottom))
    return found
