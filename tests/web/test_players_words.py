"""What the handlers send to a player, and that a walk or a game goes on when the reader changes."""

import json

import attrs
import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.workbench import contents
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.odds import OddsForm
from rulesdsl.workbench.play.moves import Move
from rulesdsl.workbench.reader import PLAYER
from rulesdsl.workbench.saved_games import Saved
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.start_form import StartRequest
from rulesdsl.workbench.walker import Walk
from tests.replies import AUTHOR, as_sent, chances, form, study, walk
from tests.web.test_games import Screen
from tests.web.test_walks import answered

RULES = """rulebook raid "Raid"
sides north, south
scenario intro: "raid.yaml"
terrain Ground:
    | name       | on  |
    | open_field | hex |
enum Weapon: long_rifle, mg
enum Harm: no_harm, pin_down
unit Squad:
    morale: 1..6 "Morale"
    checks: Int = 0
marker pinned on Squad "Pinned"
state rounds_left: Int = 2 "Rounds left"
state scratch: Int = 7

table harm(weapon: Weapon, die: 1..6) -> Harm "Fire table" @2:
    | weapon \\ die | 1..4     | 5..6     |
    | long_rifle   | no_harm  | pin_down |
    | mg           | pin_down | pin_down |

flowchart steady(target: Squad) -> Bool "Morale check" @1:
    target.checks = 1
    let die = roll d6
    if die < 6 and die <= target.morale: return true
    target.pinned = true
    return false

flowchart fire_at(target: Squad) "Fire":
    let weapon = choose north "Which weapon?" from every(Weapon)
    if harm(weapon, roll d6) == pin_down: target.pinned = true

define sees(looker: Squad, place: Hex) -> Bool "Line of sight": return count(line(looker.hex, place)) < 9

sequence game() -> Side:
    phase shoot "Shooting":
        while rounds_left > 0:
            let target = may choose north "Fire at whom?" from every(Squad)
            if target != none: fire_at(target)
            rounds_left -= 1
    phase finish:
        return north

words Weapon: mg "machine gun"
words Squad.checks, scratch: hidden
words Squad.pinned:
    holds "{it} is pinned" else "{it} is not pinned"
    set "Place a Pinned marker on {it}"
words steady:
    group "Morale", search "nerve"
    term target "the target"
    rolls "{target} checks morale"
    gives "passes" if result else "fails"
words game.shoot: decline "Hold fire"
words game: ends "{result} wins, as it always does"
"""
SCENARIO = """map: {columns: 3, rows: 3}
names: {sq_1: First Squad, north: The North, 0202: Old Mill}
units: [{id: sq_1, kind: Squad, side: south, hex: 0202, morale: 4}]
"""
CHECK = Walk(book="raid.rules", flow="steady")
FIRE = Walk(book="raid.rules", flow="fire_at", scenario="intro", values={"target": "sq_1"})


@pytest.fixture
def desk(folder):
    (folder / "raid.rules").write_text(RULES)
    (folder / "raid.yaml").write_text(SCENARIO)
    return BookCache(served_books([]))


@pytest.fixture
def screen(desk):
    saved = Saved(served_books([]), ".")
    yield Screen(saved, reader=PLAYER, book="raid.rules", seats={"south": "random"})
    saved.close()


def test_the_contents_have_groups_search_words_and_the_sides_names(desk):
    found, plain = (
        as_sent(contents.catalog(desk, contents.Wanted("raid.rules", reader=it))[0]) for it in (PLAYER, AUTHOR)
    )
    first = found["flowcharts"][0]
    assert (first["title"], first["group"], first["search"]) == ("Morale check", "Morale", "nerve")
    assert found["scenarios"][0]["sideNames"] == {"north": "The North", "south": "South"}
    assert {each["group"] for each in plain["flowcharts"]} == {""}


def test_a_form_shows_labels_for_the_same_words_and_no_bookkeeping(desk):
    request = StartRequest(book="raid.rules", flow="steady", scenario="intro")
    (told,), (plain,) = (form(desk, attrs.evolve(request, reader=each))["fields"] for each in (PLAYER, AUTHOR))
    assert [(it["word"], it["label"]) for it in (*told["options"], *plain["options"])] == [
        ("sq_1", "First Squad"),
        ("sq_1", "sq_1"),
    ]
    assert {it["name"] for it in plain["parts"]} - {it["name"] for it in told["parts"]} == {"target.checks"}


def test_the_odds_name_outcomes_and_what_is_swept(desk):
    values = {"target": "sq_1", "target.morale": "2,4"}
    found = study(desk, OddsForm(book="raid.rules", flow="steady", scenario="intro", values=values))
    table = found["table"]
    assert (table["title"], table["names"]) == ("Morale check: the outcome", ["First Squad's morale"])
    passes = table["outcomes"].index("Passes")
    chances = [it["exact"] for case in table["cases"] for it in case["chances"] if it["outcome"] == passes]
    assert (chances, found["notes"]) == (["1/3", "2/3"], ["Raid", "the target: First Squad", "decisions at random"])


def test_a_roll_is_told_what_it_needs_once_the_facts_are_known(desk):
    assert walk(desk, CHECK)["question"]["prompt"] == "The target's morale?"
    request = answered(desk, CHECK, "4")
    roll = walk(desk, request)["question"]
    assert roll["lead"] == ["The target checks morale.", "It needs 4 or less."]
    assert [(each["label"], each["totals"]) for each in roll["outcomes"]] == [
        ("passes", [1, 2, 3, 4]),
        ("fails", [5, 6]),
    ]
    odds = chances(desk, request)["tables"][0]
    shares = {odds["outcomes"][each["outcome"]]: each["exact"] for each in odds["cases"][0]["chances"]}
    assert shares == {"No effect": "2/3", "The target is pinned": "1/3"}


def test_an_ending_says_what_to_do_and_each_answer_can_be_gone_back_to(desk):
    found = walk(desk, answered(desk, CHECK, "4", "5"))
    assert found["ending"]["onTheTable"] == ["Place a Pinned marker on the target."]
    assert [line["back"] for line in found["log"] if "back" in line] == [0, 1]
    assert "checks:" not in json.dumps([found["log"], found["ending"]])


@pytest.mark.parametrize(
    ("first", "answers", "then"), [(AUTHOR, ["6"], PLAYER), (AUTHOR, ["5", "4"], PLAYER), (PLAYER, ["4", "6"], AUTHOR)]
)
def test_a_walk_ends_alike_for_the_other_reader_though_facts_are_asked_at_other_times(desk, first, answers, then):
    request = answered(desk, attrs.evolve(CHECK, reader=first), *answers)
    found = walk(desk, attrs.evolve(request, reader=then))
    assert (found["question"], found["parted"]) == (None, "")
    assert "pinned" in json.dumps(found["ending"] or found["end"]).lower()


def test_a_roll_is_told_though_it_reads_a_record_that_is_named_only_afterwards(folder):
    (folder / "late.rules").write_text("""rulebook late
record Card:
    defence: 1..6
unit Squad:
    card: Card
    hits: Int = 0
flowchart shoot(target: Squad) -> Bool "Shoot":
    let die = roll d6
    target.hits = 1
    return die > target.card.defence
""")
    desk = BookCache(served_books([]))
    request = Walk(book="late.rules", flow="shoot")
    assert chances(desk, request)["needs"]["prompt"] == "The target's card's defence?"
    found = walk(desk, answered(desk, request, "5", "3"))
    assert any("needs 4 or more, rolls 5" in line["text"] for line in found["log"])


def test_the_odds_tell_a_change_from_the_value_that_they_assume(desk):
    values = {"hit": "C", "target.steps": "2"}
    (table, *_) = chances(desk, Walk(book="gts", flow="suffer", values=values, every_step=True))["tables"]
    assert table["outcomes"] == ["The target takes a cohesion hit"]  # it is taken to have had none


def test_a_label_is_an_answer_and_is_kept_as_its_word(desk):
    assert walk(desk, answered(desk, FIRE, "Machine gun"))["answers"][0]["text"] == "mg"


def test_a_table_is_shown_in_words_with_the_cell_that_was_read(desk):
    found = walk(desk, answered(desk, FIRE, "long_rifle", "5"))
    ((name, row, column),) = (line["cell"] for line in found["log"] if "cell" in line)
    table = found["tables"][name]
    assert table["rows"] == [["long rifle", "no harm", "pin down"], ["machine gun", "pin down", "pin down"]]
    assert (table["rowIds"].index(row), table["columnIds"].index(column)) == (0, 1)


def test_a_position_has_names_and_no_bookkeeping(screen):
    scene = screen.play("First Squad", "mg")["scene"]
    assert scene["names"] == {
        "sides": {"north": "The North", "south": "South"},
        "terrains": {"open_field": "open field"},
        "hexes": {"0202": "Old Mill"},
    }
    (unit,) = scene["units"]
    assert (unit["name"], unit["counter"]["marks"]) == ("First Squad", ["pinned"])
    assert [each["label"] for each in unit["details"]] == ["Morale", "Pinned"]
    assert [each["name"] for each in scene["state"]] == ["Rounds left"]
    (ruling,) = as_sent(screen.saved.move(Move(game=screen.game, do="sight", ends=("0202", "0101"))))["verdicts"]
    assert ruling == {"title": "Line of sight", "ends": ["First Squad", "0101"], "cites": [], "answer": "yes"}


def test_a_games_log_has_headings_and_keeps_its_table_in_the_working(screen):
    seen = screen.play("sq_1", "mg")
    assert (seen["heading"], seen["log"][0]["tone"]) == ("Shooting", "heading")
    assert "First Squad is pinned." in [line["text"] for line in seen["log"]]
    read = [note["cell"][0] for line in seen["log"] for note in line.get("working", ()) if "cell" in note]
    assert read == list(seen["tables"]) == ["harm"]


def test_an_undo_is_asked_and_told_in_words(screen):
    screen.play("sq_1", "mg")
    *lines, question = screen.do("undo")["barrier"].splitlines()
    assert "• First Squad is pinned." in lines and question.startswith("That would take back a roll.")
    told = [line["text"] for line in screen.do("undo", agreed=True)["log"]]
    assert "First Squad is pinned." not in told and told[-1].startswith("The game is taken back by agreement to “")


def test_a_standing_answer_keeps_its_label_and_a_game_ends_with_its_reason(screen):
    seen = screen.do("always", "none")
    assert [(each["prompt"], each["answer"]) for each in seen["standing"]] == [("Fire at whom?", "Hold fire")]
    assert seen["verdict"] == "The North wins, as it always does."


def test_a_question_seen_by_one_reader_can_be_answered_by_the_other(screen):
    with pytest.raises(RulesError, match="not one of the choices"):
        screen.do("answer", "Second Squad")
    screen.reader = AUTHOR
    seen = screen.do("answer", "sq_1")
    assert "stale" not in seen and [each["label"] for each in seen["question"]["options"]] == ["long_rifle", "mg"]
