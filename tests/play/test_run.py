"""Undo and fork, against the plain way of getting there: a fresh run given the same answers."""

import functools
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.types import Plain
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Fact, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.play.run import Run
from rulesdsl.play.situations import situation
from rulesdsl.project.project import Project

RULES = """rulebook churn "Every kind of write"
enum Chit: a, b, c
record Pool:
    points: Int = 0
unit Squad:
    steps: Int = 2
    pool: Pool
marker moved on Squad until game.turn
marker smoke on Hex
state cup: list of Chit = []
define seen(squad: Squad) -> Bool asks "Is {squad} seen?"

flowchart hit(squad: Squad):
    step harm: squad.steps -= roll 2d3
    step die if squad.steps < -3: remove squad

flowchart game(first: Squad):
    let squads = [first]
    step turn:
        cup += [a, b, c]
        let squad = choose player "Who?" from squads
        squad.moved = true
        match draw from cup:
            a: squads += [new Squad(pool=first.pool, hex=hex("0101"))]
            b: hit(squad)
            c: squad.hex = hex("0102")
        if seen(squad): hex("0101").smoke = not hex("0101").smoke
        squad.pool.points += count(choose player "Which?" any of [a, b])
    step again:
        if roll d6 == 6: return
        goto turn

flowchart risky(first: Squad) -> Number:
    first.steps = 9
    let die = roll d6
    cup = [a]
    let other = new Squad(pool=new Pool())
    return 1 / (die - 1)
"""


@functools.cache
def project():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "churn.rules").write_text(RULES)
        found = Project(str(path))
        found.program(Mode(traced=True, table=True))
        return found


def start(flow="game", seed=5):
    program = project().program(Mode(traced=True, table=True))
    found = situation(program.schema, project().flowchart(flow), project().scenario(None), [], table=True)
    return Run(program, program.start(found.setup), program.entry(flow, found.arguments), seed, lambda *_: True)


def move(run, pick):
    match pause := run.waiting:
        case Roll() | Draw():
            run.roll()
        case AtStep():
            run.supply(None)
        case Decision():
            run.supply(pause.options[pick % len(pause.options)])
        case Selection():
            run.supply(pause.options[: pick % 3])
        case Fact(type=Plain.BOOL):
            run.supply(pick % 2 == 0)
        case Fact(type=Plain.INT):
            run.supply(pick)
        case Fact(word="cup"):
            run.supply(())
        case _:
            run.answer(f"pool{pick % 2}")


def whole_state(run):
    machine = run.machine
    registers = machine.frame, machine.value, machine.depth, run.world.fuel, run.dice.state
    return run.world.changes(), registers, run.trace, repr(run.now.stop), run.units, run.state


def replayed(picks):
    run = start()
    for pick in picks:
        move(run, pick)
    return run


ORDERS = st.lists(
    st.tuples(st.sampled_from(["go", "go", "go", "undo", "fork"]), st.integers(0, 5), st.integers(1, 12)), min_size=6
)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(ORDERS)
def test_after_any_undoing_and_forking_each_run_is_as_if_played_straight(orders):
    runs = [(start(), [])]
    for order, pick, times in orders:
        run, picks = runs[pick % len(runs)]
        if order == "fork":
            runs.append((run.fork(), list(picks)))
        for time in range(times):
            if order == "go" and run.waiting is not None:
                move(run, pick + time)
                picks.append(pick + time)
            elif order == "undo" and time < times / 2:
                assert run.undo() == bool(picks)
                del picks[-1:]
    for run, picks in runs:
        assert whole_state(run) == whole_state(replayed(picks))


def test_undo_restores_every_earlier_state_of_a_long_game():
    run, states = start(), []
    while run.waiting is not None and len(states) < 150:
        states.append(whole_state(run))
        move(run, len(states))
    assert {"new", "change", "fact", "draw", "roll", "decision"} <= {event["kind"] for event in run.trace}
    while states:
        assert run.undo() and whole_state(run) == states.pop()
    assert not run.undo()


@pytest.mark.parametrize(("answer", "message"), [(7, "no face 7"), ("", "one number"), (1, "division by zero")])
def test_a_failed_answer_leaves_the_run_as_it_was(answer, message):
    run = start("risky")
    before = whole_state(run)
    with pytest.raises(RulesError, match=message):
        run.answer(answer)
    assert whole_state(run) == before
    run.answer(2)
    assert (run.result, list(run.units)) == (1, ["first", "Pool_1", "Squad_1"])
