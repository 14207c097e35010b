"""Draws a diagram as SVG. It is coloured by attributes alone, which any style sheet overrides, and it has no ids."""

import functools
import itertools
import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from rulesdsl.formats.prose.passages import Passages
from rulesdsl.render.flow.layout import INSET, Box, DiagramLayout, FrameBox, Polyline, layout_of
from rulesdsl.render.flow.model import Diagram, DiagramNode, DiagramText, NodeKind, TextTone
from rulesdsl.render.flow.shapes import ICON, Corner, corners, shape_of
from rulesdsl.render.flow.text_metrics import FONT, LEADING, SIZES, TextRow
from rulesdsl.render.markup import Content, Element, element, joined, svg_text
from rulesdsl.render.prose.html import link_citations
from rulesdsl.render.prose.svg import add_passages
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.wording.prose_phrases import ProsePhrase
from rulesdsl.wording.voice import Voice, phrased

# Fill and outline. Each kind has its own shape too, so that a chart reads the same in black and white.
COLOURS = {
    NodeKind.START: ("#d9e2ec", "#243b53"),
    NodeKind.END: ("#d9e2ec", "#243b53"),
    NodeKind.STOP: ("#fbe4e1", "#a8322a"),
    NodeKind.PLAIN: ("#ffffff", "#627486"),
    NodeKind.TEST: ("#fff5d1", "#a07a12"),
    NodeKind.LOOP: ("#eef0f3", "#627486"),
    NodeKind.ROLL: ("#ffe3c7", "#b85c0a"),
    NodeKind.CHOICE: ("#dcecff", "#1f62b0"),
    NodeKind.MANUAL: ("#ede3f8", "#6b46a3"),
    NodeKind.CALL: ("#def3e4", "#2b7a48"),
}
_INK, _FAINT, _WIRE = "#1b2733", "#52616f", "#3e4c59"
_TONES = {
    TextTone.TITLE: {"font_weight": "bold"},
    TextTone.SAID: {"font_style": "italic"},
    TextTone.NOTE: {"fill": _FAINT},
}
_MEANINGS = {
    NodeKind.PLAIN: AidPhrase.KEY_PLAIN,
    NodeKind.TEST: AidPhrase.KEY_TEST,
    NodeKind.ROLL: AidPhrase.KEY_ROLL,
    NodeKind.CHOICE: AidPhrase.KEY_CHOICE,
    NodeKind.MANUAL: AidPhrase.KEY_MANUAL,
    NodeKind.CALL: AidPhrase.KEY_CALL,
    NodeKind.LOOP: AidPhrase.KEY_LOOP,
    NodeKind.END: AidPhrase.KEY_END,
}
_BEND = 5

Links = Callable[[str], str | None]  # from the name of a flowchart to the address of its chart


def svg(diagram: Diagram, readable: Container[str] = ()) -> str:
    """The citations that are `readable` are links, for the page around it to follow."""
    root = drawn(diagram, layout_of(diagram))
    link_citations(root, readable)
    return svg_text(root)


def svg_file(diagram: Diagram, passages: Passages, catalogue: Catalogue) -> str:
    """On white, since a viewer may have a dark background."""
    root = drawn(diagram, layout_of(diagram))
    root.insert(0, element("rect", width="100%", height="100%", fill="#fff"))
    add_passages(root, passages, phrased(catalogue, ProsePhrase.CLOSE, {}))
    return svg_text(root) + "\n"


def key(voice: Voice) -> Element:
    """One node of each shape, in a row, saying what it means."""
    boxes, x = [], 2
    for kind, meaning in _MEANINGS.items():
        node = DiagramNode("", kind, (DiagramText(voice.say(meaning)),), ())
        shape = shape_of(node)
        boxes.append(_box(Box(node, shape, x + shape.width / 2, 26), None))
        x += shape.width + 12
    size = {"viewBox": f"0 0 {x} 52", "role": "group", "aria_label": voice.say(AidPhrase.KEY)}
    return element("svg", boxes, width=x, height=52, font_family=FONT, **size)


def drawn(diagram: Diagram, layout: DiagramLayout, links: Links | None = None, rows: Corner | None = None) -> Element:
    """`rows` are the top and bottom of the part to show."""
    top, bottom = rows or (0, layout.height)

    def shows(heights: Iterable[float]) -> bool:
        found = list(heights)
        return min(found) < bottom and max(found) > top

    parts = [
        *(_frame(box, layout) for box in layout.frame_boxes if shows([box.top, box.bottom])),
        *(_line(line) for line in layout.lines if shows(y for _, y in line.corners)),
        *(_box(box, links) for box in layout.boxes if shows([box.y])),
    ]
    return element(
        "svg",
        joined("\n", ["", *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        class_="flow",
        viewBox=f"0 {top:g} {layout.width:g} {bottom - top:g}",
        width=layout.width,
        height=bottom - top,
        role="group",
        aria_label=diagram.label,
        font_family=FONT,
    )


def _rows(rows: Sequence[TextRow], x: float, top: float, anchor: str, indent: float = 0) -> list[Element]:
    return [
        element(
            "text",
            row.words,
            class_=row.tone,
            x=x + indent if row.continued else x,
            y=top + LEADING * number + 11.5,
            text_anchor=anchor,
            font_size=SIZES[row.tone],
            **{"fill": _INK, **_TONES.get(row.tone, {})},
        )
        for number, row in enumerate(rows)
    ]


def _frame(box: FrameBox, layout: DiagramLayout) -> Element:
    frame, left = box.frame, 1 + INSET * box.depth
    place = functools.partial(element, "rect", x=left, y=box.top, height=box.bottom - box.top, rx=5)
    outline = place(
        class_="frame hook" if frame.hook else "frame",
        width=layout.width - 2 * left,
        fill="#fffdf6" if frame.hook else ("#f6f8fa", "#fdfefe")[box.depth % 2],
        stroke="#a08a4a" if frame.hook else "#c5ced8",
        stroke_dasharray="5 3" if frame.hook else None,
    )
    tint = "#f7efd6" if frame.hook else ("#e1e8f0", "#f0f4f8")[box.depth % 2]
    plate = place(class_="shape", width=layout.margin - left, fill=tint)
    words = _rows(box.heading, left + INSET, box.top + 6, "start")
    heading = element("g", plate, words, class_="node heading", data_node=frame.id, data_step=frame.step)
    return element("g", outline, heading, class_="step", data_step=frame.step)


def _box(box: Box, links: Links | None) -> Element:
    node, shape = box.node, box.shape
    top = box.y - len(shape.rows) * LEADING / 2
    if node.kind is NodeKind.PLAIN and len(node.texts) > 1:
        words = _rows(shape.rows, box.x - shape.width / 2 + 7, top, "start", indent=6)
    else:
        words = _rows(shape.rows, box.x + ICON / 2 if node.kind is NodeKind.ROLL else box.x, top, "middle")
    content, call = [*_outline(box), *words], next(iter(node.calls), None)
    if links and call and (address := links(call)):
        content = [element("a", content, href=address)]
    return element("g", content, class_=f"node {node.kind}", data_node=node.id, data_step=node.step, data_call=call)


def _outline(box: Box) -> Iterator[Element]:
    kind, shape = box.node.kind, box.shape
    fill, stroke = COLOURS[box.node.does or kind]
    left, top = box.x - shape.width / 2, box.y - shape.height / 2
    painted = functools.partial(element, class_="shape", fill=fill, stroke=stroke, stroke_width=1.3)
    if outline := corners(kind, shape):
        yield painted("polygon", points=_points((box.x + x, box.y + y) for x, y in outline))
        return
    rounding = {NodeKind.PLAIN: 2, NodeKind.CALL: 0, NodeKind.ROLL: 6}.get(kind, min(shape.height / 2, 18))
    yield painted("rect", x=left, y=top, width=shape.width, height=shape.height, rx=rounding)
    if kind is NodeKind.CALL:
        bars = f"M{left + 7:g} {top:g}v{shape.height}M{left + shape.width - 7:g} {top:g}v{shape.height}"
        yield element("path", class_="mark", d=bars, fill="none", stroke=stroke)
    elif kind is NodeKind.ROLL:
        pips = "".join(f"M{left + 16 + step:g} {box.y + step:g}h.01" for step in (-4, 0, 4))
        yield element(
            "rect", class_="mark", x=left + 8, y=box.y - 8, width=16, height=16, rx=3, fill="#fff", stroke=stroke
        )
        yield element("path", class_="mark", d=pips, stroke=stroke, stroke_width=3, stroke_linecap="round")


def _points(corners_: Iterable[Corner]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in corners_)


def _toward(start: Corner, end: Corner, length: float) -> Corner:
    share = length / math.dist(start, end)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _line(line: Polyline) -> Element:
    tip = line.corners[-1]
    neck = _toward(tip, line.corners[-2], 8)
    path = f"M{_points(line.corners[:1])}"
    for (before, corner), (_, after) in itertools.pairwise(itertools.pairwise(line.corners)):
        bend = min(_BEND, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        path += f"L{_points([_toward(corner, before, bend)])}Q{_points([corner, _toward(corner, after, bend)])}"
    wing = (neck[1] - tip[1]) / 2, (neck[0] - tip[0]) / 2
    head = [tip, (neck[0] + wing[0], neck[1] + wing[1]), (neck[0] - wing[0], neck[1] - wing[1])]
    parts = [
        element("path", class_="wire", d=f"{path}L{_points([neck])}", fill="none", stroke=_WIRE, stroke_width=1.3),
        element("polygon", class_="arrow", points=_points(head), fill=_WIRE),
        _label(line),
    ]
    return element("g", parts, class_="edge", data_edge=line.edge.id)


def _label(line: Polyline) -> Content:
    if line.tag:
        shape, (x, y) = line.tag
        fill, stroke = COLOURS[NodeKind.TEST]
        place = {"x": x - shape.width / 2, "y": y - shape.height / 2, "width": shape.width, "height": shape.height}
        tag = element("rect", class_="tag", rx=3, fill=fill, stroke=stroke, stroke_width=0.6, **place)
        return tag, _rows(shape.rows, x, y - len(shape.rows) * LEADING / 2, "middle")
    if not line.edge.label:
        return None
    (x, y), (next_x, _) = line.corners[:2]
    leftward = next_x < x
    return element(
        "text",
        line.edge.label,
        class_="label",
        x=x + ((-3 if leftward else 3) if line.sideways else 6),
        y=y + (-5 if line.sideways else 12),
        text_anchor="end" if leftward else "start",
        font_size=10.5,
        font_weight="bold",
        fill=_WIRE,
    )
