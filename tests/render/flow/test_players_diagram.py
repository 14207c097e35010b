"""A player's diagram: its phrasing, what it leaves out, and a walk's trail on it. Expected text is written by hand."""

import random
import textwrap

import pytest

from rulesdsl.engine.pauses import Roll
from rulesdsl.play.questions.answers import random_choice
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.layout import layout_of
from rulesdsl.render.flow.model import NodeKind
from rulesdsl.render.flow.trail import walked
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.wording.voice import Voice
from tests.books import finished, project_of, started
from tests.code_words import code_in
from tests.programs import Maker
from tests.render.flow.test_diagram import faults_in
from tests.render.flow.test_no_code import texts_of

RULES = """
sides red, blue
enum Hit: NE, S, K
enum Nerve: steady, shaken, broken
unit Squad:
    morale: Int = 7
    hits: Int = 0
    nerve: Nerve = steady
    leader: maybe Squad = none
    checks: Int = 0
marker pinned on Squad
marker dug_in on Squad
state log: Int = 0
state score: Int = 0
define sees(firer: Squad, place: Hex) -> Bool: return distance(firer.hex, place) < 5
define reach(firer: Squad) -> Int "Longest shot": return 5
modifiers cover(target: Squad) "Cover":
    +2 "dug" if target.dug_in
    target.hits "hits"
flowchart check(unit: Squad) -> Bool "Morale check": return roll d6 <= 3
flowchart tidy(): log = 0
words rulebook: term u "the unit"
words Hit: NE "no effect", S "suppressed"
words Squad.pinned:
    holds "{it} is pinned" else "{it} is free to move"
    asks "Is {it} already pinned?"
    set "Place a Pinned marker on {it}"
    cleared "Remove the Pinned marker from {it}"
words Squad.nerve:
    set "Flip {it} over" if value == broken
    set "Place a {value} marker on {it}"
words Squad.hits:
    changes "{it} takes a hit" if value > old
    changes "{it} sheds {change} hit" plural "{it} sheds {change} hits"
    set "Place a {value} Hit marker on {it}"
words sees: holds "{firer} sees {place}" else "{firer} cannot see {place}"
words cover: label "dug" as "dug in"
words check: gives "passes" if result else "fails"
words Squad.checks, log, tidy: hidden
"""
HEAD = "flowchart f(u: Squad, foes: list of Squad, hit: Hit, die: Int)"


def book_of(body, more="", result=""):
    return project_of(f"{RULES}{HEAD}{result}:\n{textwrap.indent(textwrap.dedent(body), '    ')}\n{more}")


def ways(*source, **options):
    """Every line but that from the start, as the words of its two ends and its label."""
    diagram = diagram_of(book_of(*source, **options).book, "f")
    words = {node.id: " | ".join(text.words for text in node.texts) for node in diagram.nodes}
    return [(words[edge.source], edge.label, words[edge.target]) for edge in diagram.edges[1:]]


def boxes(*source, **options):
    return [
        " | ".join(it.words for it in node.texts)
        for node in diagram_of(book_of(*source, **options).book, "f").nodes[1:-1]
    ]


@pytest.mark.parametrize(
    ("condition", "question", "answer"),
    [
        ("u.pinned", "Is the unit already pinned?", "yes"),
        ("not u.pinned", "Is the unit already pinned?", "no"),
        ("die >= u.morale + 2", "Is the die at least the unit's morale plus 2?", "yes"),
        ("(die - 1) * 2 < reach(u)", "Is (the die minus 1) times 2 less than the longest shot (for the unit)?", "yes"),
        ("hit != NE", "Is the hit “no effect”?", "no"),
        ("hit in [S, K]", "Is the hit “suppressed” or “K”?", "yes"),
        ("die not in 2..5", "Is the die from 2 to 5?", "no"),
        ("foes == []", "Are there any foes?", "no"),
        ("count(foes) > 2", "Is the number of foes more than 2?", "yes"),
        ("u.leader == none", "Does the unit have any leader?", "no"),
        (
            "distance(u.hex, foes[0].hex) <= 3",
            "Is the distance from the unit's hex to the hex of the foes at most 3?",
            "yes",
        ),
        ("any(x.pinned for x in foes)", "Is any of the foes already pinned?", "yes"),
        ("all(sees(x, u.hex) for x in foes)", "Each of the foes sees the unit's hex?", "yes"),
        ("sum(x.morale for x in foes) > 9", "Is the total of the morale of each of the foes more than 9?", "yes"),
        ("not u.pinned and not die < 3", "The unit is free to move | and the die is at least 3?", "yes"),
        ("u.removed or foes == []", "The unit is out of play | or there are no foes?", "yes"),
        (
            "u.pinned or not any(sees(x, u.hex) for x in foes)",
            "The unit is pinned | or each of the foes cannot see the unit's hex?",
            "yes",
        ),
        (
            "die > 1 and not (u.pinned and die == 2)",
            "The die is more than 1 | and (the unit is free to move or the die is not 2)?",
            "yes",
        ),
    ],
)
def test_a_condition_is_composed_from_its_parts(condition, question, answer):
    assert (question, answer, "Add 1 to the score") in ways(f"if {condition}: score += 1")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("u.pinned = true", "Place a Pinned marker on the unit"),
        ("u.pinned = false", "Remove the Pinned marker from the unit"),
        ("u.pinned = die > 3", "Whether the unit is pinned: yes if the die is more than 3"),
        ("u.nerve = broken", "Flip the unit over"),
        ("u.nerve = shaken", "Place a shaken marker on the unit"),
        ("u.nerve = foes[0].nerve", "The unit's nerve becomes the nerve of the first of the foes"),
        ("u.hits += 1", "The unit takes a hit"),
        ("u.hits -= 2", "The unit sheds 2 hits"),
        ("u.hits += die", "Add the die to the unit's hits"),
        ("u.morale = max(u.morale, die)", "Raise the unit's morale to the die, if it is lower"),
        ("u.dug_in = true", "Mark the unit: dug in"),
        ("u.leader = none", "Clear the unit's leader"),
        ("remove u", "Remove the unit from play"),
        ("for x in foes: x.pinned = true", "Place a Pinned marker on each of the foes"),
        ("score = roll 2d6 - 1", "Roll 2d6 | The score becomes the roll minus 1"),
        (
            "score = cover(u)",
            "Cover | • dug in +2 | • hits: the target's hits | The score becomes the cover (for the unit)",
        ),
        (
            'remove choose u.side "Who falls to {u}?" from [x for x in foes if x.pinned]',
            "Who falls to the unit? | The unit's side chooses from the foes where the squad is pinned"
            " | Remove the choice from play",
        ),
    ],
)
def test_a_statement_is_an_instruction(statement, words):
    assert boxes(statement) == [words]


def test_a_decision_and_a_call_in_a_condition_have_their_own_diamonds():
    asked, checked = "Try? | The unit's side decides", "Morale check | For the unit"
    assert set(ways('if ask u.side "Try?" and not check(u): remove u')) == {
        (asked, "no", "End"),
        (asked, "yes", checked),
        (checked, "passes", "End"),
        (checked, "fails", "Remove the unit from play"),
        ("Remove the unit from play", "", "End"),
    }


def test_a_result_that_is_a_condition_is_a_fork_to_the_ends_that_it_gives():
    gives = 'words f: gives "a hit" if result else "a miss"'
    assert set(ways("return die == 0 or (die != 9 and die <= u.morale)", gives, " -> Bool")) == {
        ("Is the die 0?", "yes", "A hit"),
        ("Is the die 0?", "no", "Is the die 9?"),
        ("Is the die 9?", "yes", "A miss"),
        ("Is the die 9?", "no", "Is the die at most the unit's morale?"),
        ("Is the die at most the unit's morale?", "yes", "A hit"),
        ("Is the die at most the unit's morale?", "no", "A miss"),
    }


def test_the_arms_of_a_match_are_its_members_words():
    found = ways("match hit:\n  NE: pass\n  K: remove u\n  S: u.pinned = true")
    assert [label for source, label, _ in found if source == "What is the hit?"] == ["no effect", "K", "suppressed"]


BOOKKEEPING = """
let outcome = NE
let spare = die + 1
let half = die // 2
step count:
    u.checks += spare
    for x in foes:
        if x.pinned: log += 1
    tidy()
step throw:
    outcome = S if roll d6 > half else K
    if die > 3: log = 2
step note: score = 9
step apply:
    if outcome == K: remove u
"""


def test_bookkeeping_is_left_out_with_whatever_is_then_empty():
    words = 'words f: term half ""\nwords f.note: hidden'
    assert boxes(BOOKKEEPING, words) == [
        "Roll d6 | The outcome: “suppressed” if the roll is more than the die divided by 2, rounded down,"
        " otherwise “K”",
        "Is the outcome “K”?",
        "Remove the unit from play",
    ]
    assert [frame.step for frame in diagram_of(book_of(BOOKKEEPING, words).book, "f").frames] == ["throw", "apply"]


def test_a_starting_value_that_may_be_read_is_kept():
    assert boxes("let need = 4\nif u.pinned: need = 2\nscore = need")[0] == "The need: 4"


JUMPS = """
step sift "Sort out the survivors" @4.2:
    if {}: goto rout
    if die == 1: return
step rally "Rally": u.pinned = false
step rout "Rout": remove u
"""
KNOTTY = "count([x for x in foes if distance(x.hex, u.hex) * 2 < reach(x) - die // 2]) > abs(die)"


@pytest.mark.parametrize(("condition", "words"), [("die > 4", "words f.sift: boxed"), (KNOTTY, "")])
def test_a_step_that_is_boxed_or_intricate_is_one_box_with_labelled_exits(condition, words):
    box = "Sort out the survivors | See @4.2"
    assert {way[1:] for way in ways(JUMPS.format(condition), words) if way[0] == box} == {
        ("End", "End"),
        ("Rout", "Remove the unit from play"),
        ("otherwise", "Remove the Pinned marker from the unit"),
    }


def test_a_handler_says_when_it_runs():
    book = book_of("step go: score = 1", 'on after f.go as wind "The wind shifts" @7: score = 2').book
    assert [it.words for it in diagram_of(book, "f").frames[1].heading] == ["After this step", "The wind shifts", "@7"]


def test_words_that_name_themselves_come_to_an_end():
    words = 'words reach: means "twice {reach(firer)}"'
    assert boxes("score = reach(u)", words) == ["The score becomes twice the longest shot (for the unit)"]


def test_a_text_that_leaves_out_a_worked_out_argument_is_qualified():
    night = 'define night(turn: Int) -> Bool: return turn > 5\nwords night: holds "it is night" else "it is day"'
    assert boxes("if not night(die) and night(die + 1): score = 1", night)[0] == (
        "It is day | and it is night (for the die plus 1)?"
    )


def test_a_modifier_that_is_one_cell_of_a_table_shows_its_amount():
    more = """
table shifts(hit: Hit) -> Int:
    | hit | shift |
    | S   | -2    |
    | *   | 1     |
modifiers extra(hit: Hit) "Extras":
    shifts(S) "fixed"
    shifts(hit) "varying"
    cover(every(Squad)[0]) "cover"
"""
    assert boxes("let total = extra(hit)\nscore = total", more)[:2] == [
        "Extras | • fixed −2 | • varying | • dug in +2 | • hits: the target's hits | The total: the total of these",
        "The score becomes the total",
    ]


def test_every_phrase_goes_through_the_catalogue():
    japanese = {
        "Is {a} {b}?": "{a}は{b}か？",
        "at least {b}": "{b}以上",
        "the {noun}": "{noun}",
        "die": "出目",
        "yes": "はい",
    }

    class Japanese(Catalogue):
        def gettext(self, message):
            return japanese.get(message, message)

        def pgettext(self, context, message):
            return self.gettext(message)

    book = book_of("if die >= 3: score = 1").book
    diagram = diagram_of(book, "f", voice=Voice(book.schema, catalogue=Japanese()))
    assert diagram.nodes[1].texts[0].words == "出目は3以上か？" and "はい" in [edge.label for edge in diagram.edges]


WALKS = project_of(
    """
    state log: Int = 0
    state score: Int = 0
    flowchart check() -> Bool "Check": return roll d6 <= 3
    flowchart tidy(): log = 0
    flowchart main(n: Int):
        step first:
            if n > 1: log += 1
            tidy()
            if n > 0 and ask player "Try?" and check(): score = 1
        step second "Second":
            if roll d6 > 4: goto last
        step third: score = 2
        step last: score = 3
    words log, tidy: hidden
    words main.second: boxed
    """
)


def trail(run, name="main"):
    diagram = diagram_of(WALKS.book, name)
    found = walked(diagram, run.events(), run.now.stop)
    words = {node.id: node.texts[0].words for node in diagram.nodes}
    exits = [f"{words[edge.source]} {edge.label}" for edge in diagram.edges if edge.id in found.edges and edge.label]
    return exits, words.get(found.current)


def test_a_trail_passes_what_is_left_out_and_follows_split_diamonds_and_boxes():
    asked = ["Is the number more than 0? yes", "Try? yes"]
    assert trail(started(WALKS, "main", "n=0")) == (["Is the number more than 0? no"], "Second")
    run = started(WALKS, "main", "n=2")
    assert trail(run) == (asked[:1], "Try?")
    run.type("yes")
    assert trail(run) == (asked, "Check")
    run.type(5)
    assert trail(run) == ([*asked, "Check no"], "Second") and trail(run, "check") == (["Roll d6 no"], None)
    run.type(6)
    assert trail(run) == ([*asked, "Check no", "Second Last"], None)
    assert trail(finished(WALKS, "main", "n=2", answers=["no"], rolls=[1]))[0][1:] == ["Try? no", "Second otherwise"]


@pytest.mark.parametrize("seed", range(12))
def test_random_rulebooks_are_drawn_without_code_and_walked_through_the_same_steps_as_for_an_author(seed):
    project, chance = project_of(Maker(seed).text), random.Random(seed)
    players, authors = (diagram_of(project.book, "main", author=each) for each in (False, True))
    assert [text for text in texts_of(players) if code_in(text)] == [] == list(faults_in(layout_of(players)))
    for _ in range(4):
        run = started(project, "main", "n=1", f"a={chance.randrange(4)}")
        run.dice.state = chance.getrandbits(100)
        while run.waiting:
            current = walked(players, run.events(), run.waiting).current
            node = next(node for node in players.nodes if node.id == current)
            assert (node.does or node.kind) in (NodeKind.ROLL, NodeKind.CHOICE, NodeKind.CALL)
            is_chance = isinstance(run.waiting, Roll) or not hasattr(run.waiting, "side")
            run.throw() if is_chance else run.answer(random_choice(run.waiting, run.dice))
        mine, theirs = (
            {it.step for it in each.frames if it.id in walked(each, run.events(), run.now.stop).nodes}
            for each in (players, authors)
        )
        assert mine == theirs & {frame.step for frame in players.frames}


def test_lists_within_a_list_are_named_once():
    (box,) = boxes("let near = [each for foe in foes for each in units_in(foe.hex, Squad)]\nscore = count(near)")
    assert "The near: the squad counters in the foe's hex, for each foe among the foes" in box


def test_a_result_that_is_called_so_ends_the_diagram_plainly():
    assert ways("let result = roll d6\nreturn result", result=" -> Int")[-1][-1] == "End"
