"""Undo and fork, against the plain way of getting there: a fresh run given the same answers."""

import functools
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.book.types import Plain
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Fact, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.formats import saves
from rulesdsl.play.journal import Journal
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.project.project import Project
from tests.books import Played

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


def start(flow="game", seed=5, journal=None):
    program = project().program(Mode(traced=True, table=True))
    found = situation(program.schema, project().flowchart(flow), project().scenario(None), [], table=True)
    return Played(
        start_flowchart(program, project().flowchart(flow), found), seed, halts=lambda *_: True, journal=journal
    )


def move(run, pick):
    match pause := run.waiting:
        case Roll() | Draw():
            run.throw()
        case AtStep():
            run.answer(None)
        case Decision():
            run.answer(pause.options[pick % len(pause.options)])
        case Selection():
            run.answer(pause.options[: pick % 3])
        case Fact(type=Plain.BOOL):
            run.answer(pick % 2 == 0)
        case Fact(type=Plain.INT):
            run.answer(pick)
        case Fact(word="cup"):
            run.answer(())
        case _:
            run.type(f"pool{pick % 2}")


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


@settings(max_examples=40)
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


def test_an_error_is_a_moment_that_undo_takes_back():
    run = start("risky")
    before = whole_state(run)
    run.answer((1,))
    assert run.waiting is None and "division by zero" in str(run.error)
    assert run.undo() and whole_state(run) == before
    run.answer((2,))
    assert (run.result, list(run.units)) == (1, ["first", "Pool_1", "Squad_1"])


def test_any_flowchart_can_keep_a_journal_and_a_fork_does_not_write_to_it():
    entries = []
    run = start("risky", journal=Journal(entries.extend))
    run.fork().answer((3,))
    run.answer((1,))
    run.undo()
    run.answer((2,))
    rolled = [saves.Rolled("risky", "d6", (face,)) for face in (1, 2)]
    assert entries == [rolled[0], saves.Undone(1), rolled[1], saves.Finished(1)]


def test_a_move_that_cannot_be_journalled_is_not_made():
    def record(entries):
        if entries:
            raise OSError("the disk is full")

    run = start("risky", journal=Journal(record))
    before = whole_state(run)
    with pytest.raises(OSError, match="full"):
        run.answer((2,))
    assert whole_state(run) == before
