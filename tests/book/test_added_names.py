"""A base gains names that a layer already uses: the layer must go on working as it did."""

import pytest

from rulesdsl.analysis.examples import run_examples
from rulesdsl.base.diagnostics import Severity
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

CORE = """rulebook core
unit Piece:
    size: Int = 1
menu Order()
action Order.wait(): pass
modifiers bonus():
    +1 "big"
flowchart fire() -> Int:
    let total = 0
    step aim: total += bonus()
    step shoot: return total
example "Base": expect fire() == 1
"""
GAINED = """
added: extra, Grade, fine, cost, tired, sighted, dig, steady, lull, "dug in"
const extra = 0
enum Grade:
    | grade | cost: Int |
    | fine  | 0         |
enum Gun:
    | gun   | grade: Grade |
    | light | fine         |
table sighted(grade: Grade) -> Int:
    | grade | n |
    | fine  | 0 |
marker tired on Piece
action Order.dig(): pass
amend modifiers bonus:
    +0 "dug in"
amend flowchart fire:
    let lull = 0
insert step fire.steady after aim: total += extra + light.grade.cost + sighted(fine) + lull
example "Gained":
    answers dig
    expect (choose player "Do?" from Order()) is dig
    expect not (new Piece()).tired
"""
LAYERS = {
    "extra": "const extra = 7\nexample: expect extra == 7 and fire() == 1",
    "extra ": "enum Mine: extra, plain\nexample:\n    let mine = extra\n    expect mine == Mine.extra",
    "Grade": "enum Grade: poor\nexample: expect Grade.poor == poor and fire() == 1",
    "fine": "enum Weather: fine, foul\nexample:\n    let now = fine\n    expect now != foul",
    "cost": "define cost() -> Int: return 3\nexample: expect cost() == 3 and fire() == 1",
    "sighted": "state sighted: Int = 4\nexample: expect sighted == 4 and fire() == 1",
    "tired": "amend unit Piece:\n    tired: Int = 5\nexample: expect (new Piece()).tired == 5",
    "tired ": "marker tired on Piece: Int = 5\nexample: expect (new Piece()).tired == 5",
    "dig": "state dug: Bool = false\naction Order.dig(): dug = true\nexample:\n    do Order().dig()\n    expect dug",
    "steady": "insert step fire.steady before shoot: total += 10\nexample: expect fire() == 11",
    "lull": "amend flowchart fire: let lull = 5\non after fire.aim as up: total += lull\nexample: expect fire() == 6",
    "dug in": 'amend modifiers bonus:\n    +3 "dug in"\nexample: expect fire() == 4',
    "dig ": "define n(o: Order) -> Int:\n    match o:\n        wait: return 1\n"
    "    return 0\nexample: expect n(Order().wait()) == 1",
}


def stack(core, layer, top="house", **more):
    files = {"core.rules": core, "house.rules": f"rulebook house extends core\n{layer}\n"}
    return Project(f"{top}.rules", Memory(files | {name.replace("_", "."): text for name, text in more.items()}, DISK))


def warnings(project):
    assert all(each.severity is Severity.WARNING for each in project.loaded.diagnostics)
    return [each.message for each in project.loaded.diagnostics if "never" not in each.message]


@pytest.mark.parametrize("name", LAYERS)
def test_a_layer_keeps_its_name_and_its_results(name):
    before, after = stack(CORE, LAYERS[name]), stack(CORE + GAINED, LAYERS[name])
    assert warnings(before) == []
    (warning,) = warnings(after)
    assert name.strip() in warning
    for project in (before, after):
        report = run_examples(project)
        assert len(report.outcomes) == 1 and not report.failed
    failed = {outcome.example.about.title for outcome in run_examples(after, inherited=True).failed}
    assert "Gained" not in failed


def test_without_the_list_it_is_declared_twice():
    project = stack(CORE + GAINED.replace("added: extra, ", "added: "), LAYERS["extra"])
    assert any("declared twice" in each.message for each in project.loaded.diagnostics)


def test_a_layer_that_knows_the_name_may_use_and_override_it():
    layer = "override const extra = 2\noverride step fire.steady: total += extra\nexample: expect fire() == 3"
    project = stack(CORE + GAINED, layer)
    assert warnings(project) == [] and not run_examples(project).failed


def test_a_sibling_still_means_the_name_of_the_base():
    other = "rulebook other extends core\noverride const extra = 20\n"
    both = "rulebook both extends house, other\nexample: expect extra == 7 and fire() == 21\n"
    project = stack(CORE + GAINED, "const extra = 7", "both", other_rules=other, both_rules=both)
    assert len(warnings(project)) == 1 and not run_examples(project).failed


def test_a_unit_of_the_layers_scenario_keeps_its_id():
    layer = 'example using "set.yaml": expect extra.size == 3'
    project = stack(CORE + GAINED, layer, set_yaml="units:\n  - {id: extra, kind: Piece, side: player, size: 3}\n")
    assert warnings(project) == [] and not run_examples(project).failed
