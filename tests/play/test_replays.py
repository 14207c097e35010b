import attrs
import pytest

from rulesdsl.formats import saves
from rulesdsl.play.saves.reopening import resume
from rulesdsl.play.saves.replay import Replay, ReplayMismatch
from rulesdsl.play.views import position
from rulesdsl.project.project import Project
from tests.books import EXAMPLES
from tests.games import game_of, random_moves, typed

FORD = Project(str(EXAMPLES / "ford.rules"))


def journal(game, lines):
    """Through the text of a save, and back."""
    header = saves.Header(game.start.terms, saves.Sources(("x",), {}))
    return saves.parse_save("save", saves.header_line(header) + saves.entry_lines(lines)).entries


def where(game):
    return position.state(game.world), position.units(game.world), repr(game.now.stop)


@pytest.mark.parametrize("seed", range(3))
def test_a_journal_cut_after_any_line_resumes_where_the_game_stood(seed):
    lines, places = [], {}
    game = game_of(FORD, record=lines.extend)
    for _ in random_moves(game, seed):
        places[len(lines)] = where(game)
    places[len(lines)] = where(game)
    for length in range(len(lines) + 1):
        resumed, slips = resume(game.start, journal(game, lines[:length]), lambda entries: None)
        assert not slips
        assert where(resumed) == places[min(each for each in places if each >= length)]


def test_an_undo_after_a_resume_is_journaled_so_that_the_next_resume_agrees():
    lines = []
    game = typed(game_of(FORD, record=lines.extend), "0202", "0401", "dash", "dash", "reds", "hold")
    game, _ = resume(game.start, journal(game, lines), lines.extend)
    game.go_back(1)
    typed(game, "0402", "ambush")
    again, slips = resume(game.start, journal(game, lines), lines.extend)
    assert not slips and where(again) == where(game)
    assert position.units(again.world)["Mine_blue_1"]["hex"] == "0402"


@pytest.mark.parametrize("seed", range(3))
def test_play_from_any_checkpoint_reaches_the_same_end(seed):
    lines = []
    game = game_of(FORD, record=lines.extend)
    list(random_moves(game, seed))
    entries = journal(game, lines)
    for index in (index for index, entry in enumerate(entries) if index and isinstance(entry, saves.Checkpoint)):
        spoilt = [saves.Rolled("nowhere", "d6", (1,)), *entries[index:]]
        resumed, slips = resume(game.start, spoilt, lambda entries: None)
        assert [slip.checkpoint for slip in slips] == [entries[index]]
        assert where(resumed) == where(game)


COUNTING = """
state total: Int = 0
sequence game() -> Int:
    let share = 1/2
    phase one: total += ask player "First?" as 1..3
    phase two: total += ask player "Second?" as 1..3
    phase end: return floor(total + share * 2)
"""


def test_when_the_moves_lead_elsewhere_the_checkpoint_wins():
    lines = []
    game = typed(game_of(COUNTING, record=lines.extend), 1)
    lines[1] = attrs.evolve(lines[1], answer=3)
    resumed, slips = resume(game.start, journal(game, lines), lines.extend)
    assert "the position that the moves lead to is another" in str(slips[0].mismatch)
    assert typed(resumed, 2).now.stop.result == 1 + 2 + 1


def test_moves_that_cannot_be_replayed_are_set_aside_only_once_play_goes_on():
    lines = []
    game = typed(game_of(COUNTING, record=lines.extend), 1)
    lines += [saves.Rolled("game.two", "d6", (1,))] * 2
    resumed, slips = resume(game.start, journal(game, lines), lines.extend)
    assert (slips[0].checkpoint, len(lines)) == (None, 5)
    typed(resumed, 3)
    again, slips = resume(game.start, journal(game, lines), lines.extend)
    assert not slips and again.now.stop.result == 1 + 3 + 1


ORDERS = """
enum Move: charge, hold, retreat
sequence game() -> Move:
    phase order: return choose player "Now?" from {}
"""


@pytest.mark.parametrize(
    ("old", "answers", "new", "why"),
    [
        ("[hold, retreat]", ["retreat"], "[retreat]", None),
        ("[retreat]", [], "[hold, retreat]", None),
        ("[hold, retreat]", ["retreat"], "[hold]", "the only option is now hold"),
        ("[retreat]", [], "[charge, hold]", "it is not among the options, charge and hold"),
    ],
)
def test_errata_may_force_or_free_a_decision_if_the_answer_survives(old, answers, new, why):
    lines = []
    game = typed(game_of(ORDERS.format(old), record=lines.extend), *answers)
    replay = Replay(game_of(ORDERS.format(new)).start, journal(game, lines), own=False)
    if why is None:
        list(replay.steps())
        assert replay.game.now.stop.result == "retreat"
    else:
        with pytest.raises(ReplayMismatch, match=f"the answer `retreat` in `game.order`, but {why}"):
            list(replay.steps())


def test_typed_values_edits_asides_and_facts_come_back_as_they_were():
    book = """
    state notes: list of Text = []
    state share: Number = 0
    define wet() -> Bool asks "Wet?"
    flowchart halve(): share = share / 2
    sequence game():
        phase only:
            notes = ask player "Notes?" as list of Text
            share += ask player "Share?" as Number
            if wet(): manual "Bail"
            notes = choose player "Keep?" any of notes
    """
    lines = []
    game = typed(game_of(book, record=lines.extend), '["a, b",none,3]', "3/2", "yes")
    game.run_aside("halve", [])
    game.edit(["notes=[x,none,y]"])
    typed(game, "", "[none,y]")
    again, slips = resume(game.start, journal(game, lines), lambda entries: None)
    assert not slips
    assert where(again) == where(game)
    assert (again.world["$notes", None], again.world["$share", None] * 4) == (("none", "y"), 3)
