"""A run in the game's words. What each roll needs is worked out by hand."""

import gettext
import textwrap

import pytest

from rulesdsl.analysis.told_examples import ExampleTeller
from rulesdsl.formats.typed_values import WordError
from rulesdsl.play.session import Session
from rulesdsl.play.telling.futures import fact_wanted_first
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views.side_view import View
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from tests.books import finished, project_of, started
from tests.code_words import code_in
from tests.games import game_of, typed

RULES = """
sides red, blue
scenario intro: "map.yaml"

enum Effect: no_effect, pin, kill

unit Squad:
    morale: 2..12 "Morale"
    steps: 1..2 = 2 "Steps"

marker pinned on Squad "Pinned"
marker spent on Squad: Int = 0 until Order
state shots: Int = 0

modifiers cover(target: Squad) "Cover":
    +1 "already pinned" if target.pinned
    0 "open ground"

modifiers morale_shift(target: Squad) "Morale modifiers":
    cover(target) "cover"
    -2 "under fire"

table fire_table(die: d6) -> Effect "Fire table":
    | die | effect    |
    | 1-3 | no_effect |
    | 4-5 | pin       |
    | 6   | kill      |

flowchart check(target: Squad) -> Bool "Morale check" @4.1:
    return roll 2d6 <= target.morale + morale_shift(target)

flowchart fire(firer: Squad, target: Squad) "Fire" @3:
    shots += 1
    step throw "Roll on the table" @3.1:
        let effect = fire_table(roll d6)
        if effect == kill: remove target
        elif effect == pin and not check(target): target.pinned = true

menu Order(squad: Squad)

action Order.move() "Move" @2:
    while true:
        let to = may choose squad.side "Move {squad} to which hex?" from neighbors(squad.hex)
        if to == none: return
        squad.hex = to
        squad.spent += 1
        for enemy in every(Squad):
            if enemy.side != squad.side and distance(enemy.hex, to) == 1: fire(enemy, squad)
        if squad.removed: return

action Order.shoot(target: Squad from [each for each in every(Squad) if each.side != squad.side]) "Shoot":
    require distance(squad.hex, target.hex) <= 2 else "too far" @3.2
    fire(squad, target)

sequence game() -> maybe Side:
    phase orders "Orders" @1:
        let order = may choose red "What does it do?" from Order(every(Squad)[0])
        if order != none: do order
    phase victory "Whoever is left":
        return red if count(every(Squad)) == 1 else none
"""
MAP = """
map: {columns: 6, rows: 3}
units:
  - {id: first_rifles, kind: Squad, side: red, hex: 0102, morale: 8}
  - {id: mg, kind: Squad, side: blue, hex: 0402, morale: 7}
"""
NAMES = "names: {mg: MG Section, 0302: The Mill, blue: the Blues}\n"
WORDS = """
words shots: hidden
words Effect: pin "a pin"
words Squad.removed: changes "{it} is eliminated" if value
words Squad.pinned:
    holds "{it} is pinned" else "{it} is not pinned"
    set "Place a Pinned marker on {it}"
words check:
    rolls "{target} checks morale"
    gives "passes" if result else "fails"
words fire: begins "{firer} fires at {target}"
words Order.move:
    summary "{squad} moves from {before(squad.hex)} to {squad.hex} ({squad.spent} MP)"
    decline "Halt"
words Order.shoot: refusal "too far" as "{target} is {distance(squad.hex, target.hex)} hexes off; come within 2"
words game: ends "{result} wins, with the field to itself" if result != none else "both hold on"
"""
ADVANCE = "move", "0202", "0302", 4, "5 2", "none"  # fired on in the second hex: a pin, and 7 against 8 - 2


def log(game, side=None, **options):
    return ["  " * each.depth + each.text for each in Narrator(game, View(game, side)).story(**options)]


def worded(extra=""):
    return game_of(RULES + WORDS + extra, map=MAP + NAMES)


def test_a_move_is_one_entry_with_what_it_drew_beneath():
    assert log(typed(worded(), *ADVANCE))[:6] == [
        "Orders",
        "First rifles moves from 0102 to The Mill (0302) (2 MP).",
        "  MG Section fires at First rifles.",
        "    Roll on the table: rolls 4, a pin.",
        "    First rifles checks morale (under fire −2): needs 6 or less, rolls 7 (5 and 2), fails.",
        "    First rifles is pinned.",
    ]


def test_titles_alone_read_decently():
    lines = log(typed(game_of(RULES, map=MAP), *ADVANCE))
    assert lines[1:4] == [
        "First rifles moves from 0102 to 0302.",
        "  Fire: Mg, First rifles.",
        "    Shots now 1 (was 0).",
    ]
    assert "    First rifles: pinned." in lines and not code_in("\n".join(lines))


def test_the_working_is_folded_and_holds_what_came_to_nothing():
    game = typed(worded(), *ADVANCE)
    working = {each.text: [note.text for note in each.working] for each in Narrator(game).story()}
    assert "Fire table, for die 4: a pin" in working["Roll on the table: rolls 4, a pin."]
    assert (
        "Red: Move First rifles to which hex? Halt"
        in working["First rifles moves from 0102 to The Mill (0302) (2 MP)."]
    )
    assert not any("open ground" in line for line in working)


def test_a_summary_that_cannot_be_filled_gives_way_to_the_default():
    lines = log(typed(worded(), "move", "0202", "0302", 6))
    assert lines[1] == "First rifles moves from 0102 to The Mill (0302)."
    assert lines[4] == "    First rifles is eliminated."


def test_words_show_the_world_as_it_was_at_the_time():
    game = typed(worded('words fire.throw: begins "shot {shots} at {target.hex}"'), *ADVANCE[:-1], "0303", 1, "none")
    assert [line.strip() for line in log(game) if "Shot" in line] == ["Shot 1 at The Mill (0302).", "Shot 2 at 0303."]


def test_a_narrator_that_follows_undos_tells_what_a_new_one_does():
    game = worded()
    narrator = Narrator(game)
    for move in ADVANCE:
        typed(game, move)
        narrator.story()
    game.go_back(3)
    typed(game, 6)
    assert narrator.story() == Narrator(game).story()
    assert any("eliminated" in each.text for each in narrator.story())


def test_a_roll_says_whose_it_is_what_for_and_what_it_needs():
    game = typed(worded(), *ADVANCE[:3])
    table = Narrator(game).question()
    assert table.lead == ("MG Section: Fire · Roll on the table.",)
    assert [(each.when, each.label) for each in table.wants.outcomes] == [
        ("1–3", "no effect"),
        ("4–5", "a pin"),
        ("6", "kill"),
    ]
    check = Narrator(typed(game, 4)).question()
    assert check.lead == ("First rifles checks morale.", "Under fire −2: it needs 6 or less.")
    assert [(each.when, each.label) for each in check.wants.outcomes] == [("2–6", "passes"), ("7–12", "fails")]


@pytest.mark.parametrize(
    ("test", "words", "needs"),
    [
        ("roll d6 >= 5", "", "It needs 5 or more."),
        ("roll d6 == 6", "", "It needs 6."),
        ("roll d6 >= 5", "words f: succeeds if not result", "It needs 4 or less."),
        ("sum(roll 2 of d6) > 9", "", "It needs 10 or more."),
        ("roll d6 % 2 == 0", "", None),
        ("max(roll 2 of d6) == 6", "", None),
    ],
)
def test_what_a_roll_needs_is_found_by_running_each_face(test, words, needs):
    question = Narrator(started(project_of(f"flowchart f() -> Bool: return {test}\n{words}"), "f")).question()
    assert question.lead[1:] == ((needs,) if needs else ())


def test_a_pool_that_its_total_does_not_settle_shows_chances():
    question = Narrator(started(project_of("flowchart f() -> Bool: return max(roll 2 of d6) == 6"), "f")).question()
    assert {each.label: each.when for each in question.wants.outcomes} == {"yes": "31%", "no": "69%"}  # 11 in 36


def test_with_foresight_a_roll_waits_for_the_facts_that_it_needs():
    plain = started(project_of(RULES + WORDS, map=MAP), "check", table=True)
    assert Narrator(plain).question().lead == ("The target checks morale.",)
    run = Session(plain.start, foresight=fact_wanted_first)
    asked = []
    while not (question := Narrator(run).question()).lead:
        asked.append(question.prompt)
        run.answer(question.read("9" if "morale" in question.prompt else "yes"))
    assert asked == ["The target's morale?", "Is the target pinned?"]
    assert question.lead[1] == "Already pinned +1, under fire −2: it needs 8 or less."
    run.answer((8,))
    assert run.result is True
    run.undo(), run.undo()
    assert Narrator(run).question().prompt == "Is the target pinned?"


def test_an_ending_says_what_happened_and_what_to_do():
    project = project_of(RULES + WORDS, map=MAP + NAMES)
    run = finished(project, "fire", "firer=first_rifles", "target=mg", scenario="intro", rolls=[5, 6, 6])
    ending = Narrator(run).ending()
    assert ending.happened == ("MG Section is pinned.",)
    assert ending.on_the_table == ("Place a Pinned marker on MG Section.",)
    assert Narrator(run).reversal(1) == ("Take the mark off MG Section: pinned.",)
    missed = finished(project, "fire", "firer=first_rifles", "target=mg", scenario="intro", rolls=[1])
    assert (Narrator(missed).ending().happened, Narrator(missed).ending().on_the_table) == (("Nothing changes.",), ())


def test_a_game_ends_with_its_reason():
    assert Narrator(typed(worded(), "none")).verdict() == "Both hold on."
    assert Narrator(typed(game_of(RULES, map=MAP), "none")).verdict() == "It is a draw (Whoever is left)."


def test_a_refusal_says_what_would_make_it_legal():
    question = Narrator(worded()).question()
    assert [(each.label, each.note) for each in question.wants.refused] == [
        ("Shoot", "MG Section is 3 hexes off; come within 2")
    ]
    with pytest.raises(WordError, match="Shoot is not allowed: MG Section is 3 hexes off"):
        question.read("shoot")


def test_an_answer_is_its_word_or_its_label():
    game = worded()
    assert [each.label for each in Narrator(game).question().wants.options] == ["Move", "Stop"]
    question = Narrator(typed(game, "move", "0202")).question()
    assert question.who == "Red"
    assert [question.read(text) for text in ("0302", "the mill (0302)", "none", "no", "halt")] == [
        "0302",
        "0302",
        None,
        None,
        None,
    ]


@pytest.mark.parametrize(("count", "text"), [(1, "Ann waits."), (2, "Ann and Bob wait."), (3, "Ann, Bob and Cy wait.")])
def test_a_plural_agrees_with_its_list(count, text):
    rules = """
        enum Name: Ann, Bob, Cy
        flowchart wait(who: list of Name): pass
        words wait: begins "{who} waits" plural "{who} wait"
    """
    run = started(project_of(rules), "wait", f"who=[{','.join(['Ann', 'Bob', 'Cy'][:count])}]")
    assert Narrator(run).story()[0].text == text


def test_a_layer_replaces_a_clause_and_keeps_the_others():
    layer = 'rulebook top extends "base.rules"\nwords check: rolls "{target} steadies itself"\nwords shots: shown'
    files = {"base.rules": f"rulebook base\n{RULES}{WORDS}", "top.rules": layer, "map.yaml": MAP}
    lines = [line.strip() for line in log(typed(game_of(Project("top.rules", Memory(files, DISK))), *ADVANCE))]
    assert "First rifles steadies itself (under fire −2): needs 6 or less, rolls 7 (5 and 2), fails." in lines
    assert "Shots now 1 (was 0)." in lines


def test_words_that_would_fail_or_never_end_are_passed_over():
    rules = """
        define forever(n: Int) -> Int: return forever(n + 1)
        flowchart f(n: Int) "Plain": pass
        words f:
            begins "{1 // n}"
            begins "{forever(n)}"
            begins "at last"
    """
    assert Narrator(started(project_of(rules), "f", "n=0")).story()[0].text == "At last."


SECRETS = """
sides red, blue
secret state strength: Int per Side = 0
flowchart probe() -> Bool "Probe": return roll d6 <= strength[red]
sequence game():
    phase first "First":
        probe()
        ask blue "Again?"
words probe:
    begins "red probes with {strength[red]}"
    begins "red probes"
"""


def test_neither_words_nor_what_a_roll_needs_show_a_secret():
    def seen(strength, side):
        game = game_of(SECRETS, f"strength.red={strength}")
        asked = Narrator(game, View(game, side)).question()
        return asked.lead, asked.wants.outcomes, log(typed(game, 3), side)

    assert seen(2, "blue") == seen(5, "blue")
    assert "Red probes." in seen(2, "blue")[2]
    assert "Red probes with 2." in seen(2, "red")[2] and seen(2, "red")[0][1] == "It needs 2 or less."


def test_stepping_shows_each_step_and_its_working():
    run = finished(project_of(RULES, map=MAP), "fire", "firer=first_rifles", "target=mg", scenario="intro", rolls=[2])
    assert textwrap.dedent(
        "\n".join("  " * each.depth + each.text for each in Narrator(run).story(pace=Pace.STEPS))
    ).splitlines() == [
        "Fire: First rifles, Mg.",
        "  Shots now 1 (was 0).",
        "  Roll on the table",
        "  Roll on the table: rolls 2, no effect.",
        "  Fire table, for die 2: no effect",
    ]


def test_a_catalogue_can_reach_nothing_but_its_holes():
    class Prying(gettext.NullTranslations):
        def gettext(self, message):
            return "{target.__class__} {firer}" if message == "{firer} fires at {target}" else message

    game = typed(worded(), *ADVANCE)
    assert "{target.__class__} MG Section." in [each.text for each in Narrator(game, None, Prying()).story()]


def test_an_example_is_told_with_what_it_sets_up():
    example = """
example "A pin" using intro:
    mg.morale = 9
    expect check(mg) with chance 21 / 36
    rolls 4, 4, 4
    fire(first_rifles, mg)
    expect mg.pinned
"""
    project = project_of(RULES + WORDS + example, map=MAP + NAMES)
    assert [each.text for each in ExampleTeller(project).tell(project.book.examples[0], 10)] == [
        "To begin with, MG Section: morale 9.",
        "First rifles fires at MG Section.",
        "Roll on the table: rolls 4, a pin.",
        "MG Section checks morale (under fire −2): needs 7 or less, rolls 8 (4 and 4), fails.",
        "MG Section is pinned.",
    ]
