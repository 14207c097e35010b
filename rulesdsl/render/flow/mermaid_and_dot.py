"""Exports a diagram as Mermaid or Graphviz DOT, which do their own layout."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from rulesdsl.render.flow.model import Diagram, DiagramNode, DiagramText, Frame, NodeKind
from rulesdsl.render.flow.svg import COLOURS
from rulesdsl.render.flow.text_metrics import without_controls, wrapped

_BRACKETS = {
    NodeKind.START: "([{}])",
    NodeKind.END: "([{}])",
    NodeKind.STOP: "([{}])",
    NodeKind.PLAIN: "[{}]",
    NodeKind.TEST: "{{{}}}",
    NodeKind.LOOP: "{{{{{}}}}}",
    NodeKind.ROLL: "({})",
    NodeKind.CHOICE: "[/{}/]",
    NodeKind.MANUAL: "[\\{}/]",
    NodeKind.CALL: "[[{}]]",
}
_SHAPES = {
    NodeKind.TEST: "diamond",
    NodeKind.LOOP: "hexagon",
    NodeKind.CHOICE: "parallelogram",
    NodeKind.MANUAL: "invtrapezium",
}
_SHAPES |= {
    NodeKind.START: "oval",
    NodeKind.END: "oval",
    NodeKind.STOP: "oval",
    NodeKind.CALL: "component",
    NodeKind.ROLL: "box3d",
}


def mermaid(diagram: Diagram) -> str:
    def node(each: DiagramNode) -> str:
        return f"{each.id}{_BRACKETS[each.kind].format(_mermaid_text(_rows(each.texts)))}:::{each.kind}Node"

    def opening(frame: Frame) -> str:
        return f"subgraph {frame.id} [{_mermaid_text([_heading(frame)])}]"

    lines = list(_nested(diagram.nodes, 0, node, opening, "end"))
    for edge in diagram.edges:
        lines.append(f"{edge.source} -->{f'|{_mermaid_text([edge.label])}|' if edge.label else ''} {edge.target}")
    for kind in dict.fromkeys(each.kind for each in diagram.nodes):
        lines.append("classDef {}Node fill:{},stroke:{},color:#1b2733".format(kind, *COLOURS[kind]))
    return "flowchart TD\n" + "".join(f"    {line}\n" for line in lines)


def dot(diagram: Diagram) -> str:
    def node(each: DiagramNode) -> str:
        fill, stroke = COLOURS[each.does or each.kind]
        look = f'shape={_SHAPES.get(each.kind, "box")}, fillcolor="{fill}", color="{stroke}"'
        return f"{each.id} [label={_dot_text(_rows(each.texts))}, {look}]"

    def opening(frame: Frame) -> str:
        style = "dashed" if frame.hook else "rounded"
        return f"subgraph cluster_{frame.id} {{ label={_dot_text([_heading(frame)])}; style={style}"

    lines = ["graph [fontname=Helvetica, fontsize=11, labeljust=l]", "edge [fontname=Helvetica, fontsize=10]"]
    lines += ["node [fontname=Helvetica, fontsize=10, style=filled]", *_nested(diagram.nodes, 0, node, opening, "}")]
    for edge in diagram.edges:
        label = f" [label={_dot_text([edge.label])}]" if edge.label else ""
        lines.append(f"{edge.source} -> {edge.target}{label}")
    title = _dot_text([diagram.title])
    return f"digraph {title} {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def _nested(
    nodes: Iterable[DiagramNode],
    depth: int,
    node: Callable[[DiagramNode], str],
    opening: Callable[[Frame], str],
    closing: str,
) -> Iterator[str]:
    for frames, group in itertools.groupby(nodes, lambda each: each.frames[depth : depth + 1]):
        if frames:
            yield opening(frames[0])
            yield from (f"    {line}" for line in _nested(group, depth + 1, node, opening, closing))
            yield closing
        else:
            yield from map(node, group)


def _rows(texts: Sequence[DiagramText]) -> list[str]:
    return [row.words for row in wrapped(texts, lambda _: 190)]


def _heading(frame: Frame) -> str:
    return " · ".join(text.words for text in frame.heading)


def _mermaid_text(rows: Iterable[str]) -> str:
    """Mermaid reads HTML, Markdown, mathematics and directives inside quotes, so most signs go as numbers."""

    def written(row: str) -> str:
        return "".join(
            c if c.isalnum() or c in " ,.?='" or not c.isascii() else f"#{ord(c)};" for c in without_controls(row)
        )

    return '"' + ("<br>".join(map(written, rows)) or " ") + '"'


def _dot_text(rows: Iterable[str]) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(without_controls(row).translate(escapes) for row in rows) + '"'
