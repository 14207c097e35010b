"""`base()` in a step, phase or handler runs what was replaced, as its own layer wrote it."""

import pytest

from rulesdsl.project.files import Memory
from rulesdsl.project.project import Project
from tests.books import finished

RULES = """\
state log: list of Int = []
flowchart count(loud: Bool = true) -> list of Int:
    step one "First" @1 if loud: log += [1]
    step two:
        if not loud: goto four
        log += [2]
    step three: log += [3]
    step four: return log
on after count.three as echo if loud: log += [30]
sequence game() -> list of Int:
    phase turn:
        let n = 5
        phase move: log += [n]
        phase fight: log += [n + 1]
    phase end: return log
"""
AROUND = ":\n    log += [8]\n    base()\n    log += [9]\n"


def project(*layers, core="rulebook core\n" + RULES):
    names = ["core", *(f"layer{number}" for number in range(len(layers)))]
    texts = [core, *(f"rulebook {a} extends {b}\n{text}" for a, b, text in zip(names[1:], names, layers, strict=False))]
    files = {f"{name}.rules": text for name, text in zip(names, texts, strict=True)}
    return Project(f"{names[-1]}.rules", Memory(files | {"tally.rules": "library tally\n" + RULES}))


@pytest.mark.parametrize(
    ("layers", "loud", "quiet"),
    [
        (["override step count.one" + AROUND], (8, 1, 9, 2, 3, 30), (8, 9)),
        (["override step count.two" + AROUND], (1, 8, 2, 9, 3, 30), (8,)),
        (["override step count.three" + AROUND] * 2, (1, 2, 8, 8, 3, 9, 9, 30), ()),
        (["override step count.one:\n    for n in 1..2: base()"], (1, 1, 2, 3, 30), ()),
        (["override step count.echo" + AROUND], (1, 2, 3, 8, 30, 9), ()),
        (["override on after count.one as echo" + AROUND], (1, 8, 30, 9, 2, 3), ()),
        (["override step count.one:\n    let loud = false\n    base()"], (1, 2, 3, 30), ()),
        (["flowchart base(): log += [7]\noverride step count.one: base()"], (7, 2, 3, 30), (7,)),
    ],
    ids=["its if", "its goto", "in turn", "in a loop", "a handler", "a moved handler", "its names", "a rule named so"],
)
def test_base_runs_the_replaced_step(layers, loud, quiet):
    book = project(*layers)
    assert [finished(book, "count", f"loud={each}").result for each in ("yes", "no")] == [loud, quiet]


def test_a_phase_brings_its_inner_phases_and_what_other_layers_did_to_them():
    inserting = "insert phase game.rally after move: log += [0]"
    book = project(inserting, "override phase game.turn:\n    log += [8]\n    base()\n    phase more: log += [9]")
    assert finished(book, "game").result == (8, 5, 0, 6, 9)


def test_a_librarys_step_keeps_its_names_and_its_title():
    own = "rulebook core\nuse tally\nstate log: list of Int = []\noverride step tally.count.one" + AROUND
    run = finished(book := project(core=own), "tally.count")
    assert (run.result, run.state["log"]) == ((1, 2, 3, 30), (8, 9))
    assert str(book.book.routines["tally.count"].steps[0].about) == '"First" @1'
