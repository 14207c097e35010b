"""Where a run has been. Expected paths are walked by hand, or noted by the rules themselves as they run."""

import random
import re

import pytest

from rulesdsl.engine.events import Passed
from rulesdsl.engine.pauses import Roll
from rulesdsl.engine.program import Mode
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.questions.answers import random_choice
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.model import NodeKind
from rulesdsl.render.flow.trail import walked
from tests.books import Played, finished, project_of, start_of, started
from tests.games import game_of
from tests.programs import Maker

BOOK = project_of(
    """
    sides red, blue
    enum Hit: miss, pin, kill
    state hits: Int = 0
    state ammo: Int = 1
    define covered() -> Bool asks "In cover?"
    flowchart check(n: Int) -> Bool:
        if n > 1 and check(n - 1): return true
        return roll d6 <= 3
    flowchart fire(n: Int):
        step aim if n > 0:
            if n > 5: pass
        step shoot:
            for i in 1..n:
                if roll d6 < 4: continue
                hits += 1
                if hits == 2: break
        step again:
            if ask red "Again?": goto shoot
            if hits > 0: return
        step last:
            hits = 9
    on after fire.again as tidy:
        ammo = 0
    flowchart sort(hit: Hit):
        match hit:
            miss: hits = 0
            pin: hits = 1
            kill: hits = 2
        if covered(): check(2)
    menu Order():
        require hits < 5 else "too many"
    action Order.shoot():
        require ammo > 0 else "no ammunition"
        require hits == 0 else "hit already"
        fire(1)
    """
)


def seen(run, name, project=BOOK, exact=True):
    """The first words of each node passed, the labelled exits taken, and where the run stands."""
    diagram = diagram_of(project.book, name, author=True)
    events = [event for event in run.events() if exact or not isinstance(event, Passed)]
    found = walked(diagram, events, run.now.stop)
    words = {node.id: node.texts[0].words for node in diagram.nodes} | {it.id: f"[{it.step}]" for it in diagram.frames}
    exits = {f"{words[edge.source]} {edge.label}" for edge in diagram.edges if edge.id in found.edges and edge.label}
    return {words[node] for node in found.nodes}, exits, found.current and words[found.current]


def test_two_lines_between_the_same_nodes_are_told_apart():
    assert seen(started(BOOK, "fire", "n=1"), "fire")[1] == {"n > 0? yes", "n > 5? no", "for each i in 1..n next"}
    assert seen(started(BOOK, "fire", "n=6"), "fire")[1] == {"n > 0? yes", "n > 5? yes", "for each i in 1..n next"}


def test_a_step_that_is_passed_over_is_not_entered():
    nodes, exits, current = seen(started(BOOK, "fire", "n=0"), "fire")
    assert nodes == {"Fire", "n > 0?", "[shoot]", "for each i in 1..n", "[again]", "Again?"}
    assert (exits, current) == ({"n > 0? no", "for each i in 1..n done"}, "Again?")


def test_a_loop_that_is_broken_is_not_done():
    nodes, exits, current = seen(finished(BOOK, "fire", "n=3", rolls=[6, 6], answers=["no"]), "fire")
    assert {"hits = 2? no", "hits = 2? yes", "hits > 0? yes"} < exits and "for each i in 1..n done" not in exits
    assert "End" in nodes and "[last]" not in nodes and current is None


def test_of_a_handlers_copies_only_the_one_on_the_way_taken_is_marked():
    diagram = diagram_of(BOOK.book, "fire", author=True)
    copies = {node.id for node in diagram.nodes if node.step == "tidy"}
    for answers, count in ((["no"], 1), (["yes", "no"], 2)):
        run = finished(BOOK, "fire", "n=0", answers=answers)
        assert (len(copies), len(copies & walked(diagram, run.events(), run.now.stop).nodes)) == (3, count)


@pytest.mark.parametrize("hit", ["miss", "pin", "kill"])
def test_a_match_takes_one_arm_and_a_fact_waits_at_its_diamond(hit):
    assert seen(started(BOOK, "sort", f"hit={hit}"), "sort")[1:] == ({f"hit? {hit}"}, "In cover?")


def test_a_caller_stands_at_its_call_and_a_recursion_shows_its_innermost_call():
    run = started(BOOK, "sort", "hit=pin", "covered=yes")
    assert seen(run, "sort")[2] == "Check"
    assert seen(run, "check")[1:] == ({"n > 1 and check(n − 1)? no"}, "Roll d6")
    run.type(1)
    assert seen(run, "check")[1:] == ({"n > 1 and check(n − 1)? yes"}, None)  # the outer call ended last
    assert seen(run, "fire") == (set(), set(), None)


def test_an_action_has_passed_its_requirements_or_stops_at_the_one_that_refused():
    assert seen(started(BOOK, "Order.shoot"), "Order.shoot")[1:] == ({"ammo > 0? yes", "hits = 0? yes"}, "Fire")
    assert seen(started(BOOK, "Order.shoot"), "Order")[2] == "The action that was chosen"
    refused = seen(started(BOOK, "Order.shoot", "hits=1"), "Order.shoot")
    assert refused[1:] == ({"ammo > 0? yes", "hits = 0? no"}, "Not allowed")


def test_a_pause_before_a_step_stands_at_its_heading():
    start, _ = start_of(BOOK, "fire", "n=1", mode=Mode(traced=True))
    run = Played(start, halts=lambda site, depth: site.step == "shoot")
    nodes, _, current = seen(run, "fire")
    assert current == "[shoot]" and "for each i in 1..n" not in nodes


def test_at_the_table_a_field_is_asked_for_where_it_is_read():
    run = started(BOOK, "fire", "n=1", table=True)
    run.type(6)
    assert seen(run, "fire")[2] == "hits += 1"


def test_without_the_branches_only_what_is_certain_is_marked():
    nodes, exits, current = seen(started(BOOK, "fire", "n=6"), "fire", exact=False)
    assert exits == {"n > 0? yes", "for each i in 1..n next"} and "n > 5?" in nodes and current == "roll d6 < 4?"


def test_a_loop_that_only_calls_is_one_box_and_the_run_stands_there_each_time():
    project = project_of(
        """
        flowchart test(n: Int): roll d6
        flowchart all_test():
            for n in 1..2: test(n)
            manual "Done"
        """
    )
    run, stood = started(project, "all_test"), []
    for _ in range(2):
        stood.append(seen(run, "all_test", project)[2])
        run.type(1)
    assert (stood, seen(run, "all_test", project)) == (["Test", "Test"], ({"All test", "Test", "Done"}, set(), "Done"))


GAME = """
{}state plan: Bool = true
sequence game():
    phase first:
        if plan: pass
    phase second:
        if ask player "Ready?": goto first
"""


@pytest.mark.parametrize("viewer", ["player", PUBLIC, None])
def test_no_view_of_a_book_with_secrets_tells_which_way_a_rule_went(viewer):
    for word, exits in (("", ["yes"]), ("secret ", [])):
        game = game_of(GAME.format(word))
        diagram, history = diagram_of(game.start.project.book, "game", author=True), View(game, viewer).history()
        found = walked(diagram, history, game.waiting)
        assert [edge.label for edge in diagram.edges if edge.label and edge.id in found.edges] == exits
        assert any(isinstance(event, Passed) for event in history) == bool(exits)
        assert [node.texts[0].words for node in diagram.nodes if node.id == found.current] == ["Ready?"]


def test_forks_are_neither_told_nor_in_the_documented_trace():
    run = started(BOOK, "fire", "n=0")
    assert [event["kind"] for event in run.trace] == ["call", "step", "step"]
    assert len(list(narrate(run.events(), BOOK.schema))) == 3 < len(run.events())


def with_footprints(text):
    """Every block of `main` first notes its own number, so the run itself tells which were entered."""
    lines, inside = [], False
    for number, line in enumerate(text.splitlines()):
        inside = bool(re.match(r"flowchart main|on \w+ main", line)) or (inside and line.startswith(" "))
        indent = re.match(" *", line)[0]
        if inside and (short := re.fullmatch(r"( *if .*): ((?:return|goto|cancel|break|continue).*)", line)):
            lines += [f"{short[1]}:", f"{indent}    trail += [{number}]", f"{indent}    {short[2]}"]
        else:
            lines += [line, *[f"{indent}    trail += [{number}]"] * (inside and line[-1] == ":" and line[0] != "f")]
    return "\n".join([*lines, "state trail: list of Int = []\n"])


@pytest.mark.parametrize("seed", range(12))
def test_in_random_rulebooks_the_marks_are_the_blocks_that_ran(seed):
    project = project_of(with_footprints(Maker(seed).text))
    diagram, chance = diagram_of(project.book, "main", author=True), random.Random(seed)
    edges = {edge.id: edge for edge in diagram.edges}
    for _ in range(4):
        run = started(project, "main", "n=1", f"a={chance.randrange(4)}")
        run.dice.state = chance.getrandbits(100)
        while run.waiting:
            waiting = walked(diagram, run.events(), run.waiting)
            node = next(node for node in diagram.nodes if node.id == waiting.current)
            assert (node.does or node.kind) in (NodeKind.ROLL, NodeKind.CHOICE, NodeKind.CALL)
            is_chance = isinstance(run.waiting, Roll) or not hasattr(run.waiting, "side")
            run.throw() if is_chance else run.answer(random_choice(run.waiting, run.dice))
        found = walked(diagram, run.events(), run.now.stop)
        words = " ".join(text.words for node in diagram.nodes if node.id in found.nodes for text in node.texts)
        assert set(map(int, re.findall(r"trail \+= \[(\d+)\]", words))) == set(run.state["trail"])
        ends = {end for edge in found.edges for end in (edges[edge].source, edges[edge].target)}
        assert ends == {node.id for node in diagram.nodes} & found.nodes
        rough = walked(diagram, [event for event in run.events() if not isinstance(event, Passed)], run.now.stop)
        assert rough.nodes <= found.nodes and rough.edges <= found.edges and len(rough.nodes) > 2
