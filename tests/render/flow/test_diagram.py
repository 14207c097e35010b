"""What a diagram holds, how it is laid out, and that an author's words stay words in every format."""

import html
import itertools
import re
import xml.etree.ElementTree as xml

import pytest

from rulesdsl import RulesError
from rulesdsl.project.project import Project
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.layout import layout_of
from rulesdsl.render.flow.mermaid_and_dot import dot, mermaid
from rulesdsl.render.flow.model import NodeKind
from rulesdsl.render.flow.svg import svg
from tests.books import project_of
from tests.programs import Maker

BOOK = project_of(
    """
    sides red, blue
    enum Hit: miss, pin, rout, kill
    state hits: Int = 0
    state cup: list of Int = [1, 2]
    marker smoke on Hex until turn.combat
    define in_cover(who: Side) -> Bool asks "Is {who} in cover?"
    flowchart shoot() "Take a shot": pass
    flowchart shapes(side: Side):
        let die = roll d6
        hits = die  # a comment
        hits += 1
        if in_cover(opponent(side)): return
        let pick = choose side "Which one?" from cup
        manual "Place a marker"
        shoot()
        require hits != 3 else "not three" @4.1
        for n in cup: hits += n
    flowchart sort(hit: Hit, n: Int):
        match hit:
            miss: pass  # not: this
            pin: hits = 1
            rout, kill: hits = 2
        match n + 1:
            1..2: hits = 3
            else: hits = 4
    sequence turn():
        phase operations "Operations" @2:
            phase movement: pass
            phase combat if hits < 9: shoot()
        phase end: goto operations
    on before turn.combat as weather "Weather" @2.9: hits = 0
    """
).book


def ways(diagram):
    words = {node.id: node.texts[0].words.replace("\xa0", " ") for node in diagram.nodes}
    return [(words[edge.source], edge.label, words[edge.target]) for edge in diagram.edges]


def test_each_sort_of_statement_has_its_shape_and_plain_ones_share_a_box():
    nodes = diagram_of(BOOK, "shapes", author=True).nodes
    assert [(node.kind, [text.words for text in node.texts]) for node in nodes] == [
        (NodeKind.START, ["Shapes", "side"]),
        (NodeKind.ROLL, ["Roll d6", "die = roll d6"]),
        (NodeKind.PLAIN, ["hits = die", "hits += 1"]),
        (NodeKind.TEST, ["Is ‹opponent(side)› in cover?"]),
        (NodeKind.END, ["End"]),
        (NodeKind.CHOICE, ["Which one?", "pick = side chooses from cup"]),
        (NodeKind.MANUAL, ["Place a marker"]),
        (NodeKind.CALL, ["Take a shot"]),
        (NodeKind.TEST, ["hits ≠ 3?"]),
        (NodeKind.STOP, ["Not allowed", "not three", "@4.1"]),
        (NodeKind.PLAIN, ["for each n in cup: hits += n"]),
        (NodeKind.END, ["End"]),
    ]


def test_a_match_is_one_diamond_with_an_exit_for_each_arm():
    assert [way for way in ways(diagram_of(BOOK, "sort", author=True)) if way[1]] == [
        ("hit?", "miss", "n + 1?"),
        ("hit?", "pin", "hits = 1"),
        ("hit?", "rout, kill", "hits = 2"),
        ("n + 1?", "1..2", "hits = 3"),
        ("n + 1?", "otherwise", "hits = 4"),
    ]


def test_phases_nest_a_handler_stands_in_the_step_it_hooks_and_a_goto_is_a_line():
    diagram = diagram_of(BOOK, "turn", author=True)
    assert [[frame.step for frame in node.frames] for node in diagram.nodes] == [
        [],
        ["operations", "movement"],
        ["operations", "combat"],
        ["operations", "combat", "weather"],
        ["operations", "combat"],
        ["end"],
    ]
    assert ways(diagram)[-1] == ("go to “Operations”", "", "nothing to do")
    assert [(frame.hook, frame.resets) for frame in diagram.frames[2:4]] == [("", ("smoke",)), ("before", ())]


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(RulesError, match="did you mean `shoot`"):
        diagram_of(BOOK, "shot", author=True)


def test_the_svg_names_every_part_and_has_no_styles():
    diagram = diagram_of(BOOK, "turn", author=True)
    root = xml.fromstring(svg(diagram))
    groups = [each.attrib for each in root.iter("{http://www.w3.org/2000/svg}g")]
    assert {it.get("data-node") for it in groups} - {None} == {it.id for it in (*diagram.nodes, *diagram.frames)}
    assert [it["data-edge"] for it in groups if it["class"] == "edge"] == [edge.id for edge in diagram.edges]
    assert [it["data-step"] for it in groups if it["class"] == "step"] == [it.step for it in diagram.frames]
    assert [(it["data-step"], it["data-call"]) for it in groups if it["class"] == "node call"] == [("combat", "shoot")]
    assert root.get("viewBox") == f"0 0 {root.get('width')} {root.get('height')}" and "style" not in svg(diagram)


HOSTILE = [
    "</text><script>alert(1)</script>",
    '"]; x -> y [a="\\',
    "%%{init:{}}%% `**a**` $$x$$ #quot; &amp; \\N",
    "射撃の解決" * 9,
]


@pytest.mark.parametrize("words", HOSTILE)
def test_an_authors_words_stay_words(words):
    title = words.replace("\\", "\\\\").replace('"', '\\"')
    name = words.replace("`", "")
    book = project_of(f'flowchart `{name}`() "{title}":\n  step `{name}` "{title}": `{name}`()').book
    diagram, squeezed = diagram_of(book, name, author=True), words.replace(" ", "")

    root = xml.fromstring(svg(diagram))
    assert {each.tag.partition("}")[2] for each in root.iter()} <= {"svg", "g", "rect", "path", "polygon", "text"}
    assert "".join("".join(root.itertext()).split()).count(squeezed) == 3
    assert {each.get("data-call") for each in root.iter()} == {None, name}

    quoted = r'"((?:[^"\\]|\\.)*)"'  # a string, as the DOT language has it
    bare = re.sub(quoted, "", dot(diagram))
    label = re.sub(r"\\(.)", lambda it: "" if it[1] == "n" else it[1], re.search(f"label={quoted}", dot(diagram))[1])
    assert (bare.count("[label="), bare.count("->"), bare.count('"')) == (3, 2, 0)
    assert html.unescape(label).replace(" ", "") == squeezed

    texts = [each.replace("<br>", "") for each in re.findall(r'"([^"]*)"', mermaid(diagram))]
    assert not re.search(r"[<>`$%&*{\\]", "".join(texts))
    assert [re.sub(r"#(\d+);", lambda it: chr(int(it[1])), each).replace(" ", "") for each in texts[:3]] == [
        squeezed
    ] * 3


def test_japanese_is_wrapped_and_measured_a_letter_to_the_em():
    (box, *_) = layout_of(diagram_of(project_of(f'flowchart f() "{"射撃" * 20}": pass').book, "f")).boxes
    assert len(box.shape.rows) > 2 and all(12.5 * len(row.words) < box.shape.width < 220 for row in box.shape.rows)


def faults_in(layout):
    """Boxes that overlap, lines through a box, and lines that run on top of each other to different places."""
    boxes = {
        it.node.id: (
            it.x - it.shape.width / 2,
            it.y - it.shape.height / 2,
            it.x + it.shape.width / 2,
            it.y + it.shape.height / 2,
        )
        for it in layout.boxes
    }
    pieces = [
        (line.edge, (min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1])))
        for line in layout.lines
        for a, b in itertools.pairwise(line.corners)
    ]

    def overlap(a, b):
        return min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])

    yield from (("boxes", a, b) for a, b in itertools.combinations(boxes, 2) if min(overlap(boxes[a], boxes[b])) > 0)
    for edge, piece in pieces:
        if piece[0] != piece[2] and piece[1] != piece[3]:
            yield "slanted", edge
        if piece[0] < layout.margin or piece[2] > layout.width:
            yield "outside", edge
        for name, (left, top, right, bottom) in boxes.items():
            if min(overlap(piece, (left + 6, top + 1, right - 6, bottom - 1))) >= 0:
                yield "through", edge, name
    for (one, a), (other, b) in itertools.combinations(pieces, 2):
        across, down = overlap(a, b)
        related = one.target == other.target or (one.arm and one.source == other.source)
        if not related and min(across, down) > -3 and max(across, down) > 3:
            yield "merged", one, other


@pytest.mark.parametrize("name", ["gts_demo", "tcs_demo", "ffgd_demo"])
def test_the_bundled_charts_are_tidy_and_fit_a_page_across(name):
    project = Project(name)
    for flowchart in project.flowcharts():
        layout = layout_of(diagram_of(project.book, flowchart.name, author=True))
        assert (flowchart.name, list(faults_in(layout))) == (flowchart.name, []) and layout.width < 1000


@pytest.mark.parametrize("seed", range(5))
def test_random_charts_are_tidy(seed):
    book = project_of(Maker(seed).text).book
    assert [
        fault for name in ("main", "f1") for fault in faults_in(layout_of(diagram_of(book, name, author=True)))
    ] == []


@pytest.mark.parametrize("stride", [3, 7])
def test_gotos_that_cross_each_other_stay_apart(stride):
    steps = "".join(f"  step s{n}:\n    if roll d6 > 3: goto s{n * stride % 16}\n" for n in range(16))
    assert list(faults_in(layout_of(diagram_of(project_of(f"flowchart f():\n{steps}").book, "f")))) == []


def test_a_long_match_is_a_ladder_whatever_its_arms_do():
    arms = [
        "continue",
        "break",
        "x = 1",
        "pass",
        "return",
        '\n        if x > 1: x = roll d6\n        manual "Wait"',
        "x = 2",
    ]
    text = "state x: Int = 0\nflowchart f():\n  for n in 1..9:\n    match n:\n"
    layout = layout_of(
        diagram_of(project_of(text + "".join(f"      {n}: {it}\n" for n, it in enumerate(arms))).book, "f")
    )
    heights = [line.tag[1][1] for line in layout.lines if line.tag]
    assert list(faults_in(layout)) == [] and len(heights) == 8 and heights == sorted(set(heights))
