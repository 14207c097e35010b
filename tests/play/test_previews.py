"""Previews. Expected values are worked out by hand, or found by trying every way in the real game."""

import collections
import functools
import json
from fractions import Fraction

import attrs
import cattrs
import pytest

from rulesdsl.engine.pauses import Decision, Draw, Roll, Selection
from rulesdsl.formats import saves
from rulesdsl.kernel.world import ABSENT, HEX
from rulesdsl.play.needless_choices import skip_needless
from rulesdsl.play.previews.imagination import declining
from rulesdsl.play.previews.plans import Plan, Status, carry_out
from rulesdsl.play.previews.previews import previews_for
from rulesdsl.play.seats import Seats
from rulesdsl.play.telling import standing
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views.side_view import View
from rulesdsl.project.project import Project
from rulesdsl.workbench import controls, logs
from rulesdsl.workbench.map_scene import scene
from tests.games import game_of, random_moves, typed
from tests.skirmish import CHOSEN_FIRST, MAP, SKIRMISH

ASKED = """        if ask red "Shout at {[every(Squad)[2]]}?": cp[red] = 0\n"""
SHELLED = """        duck(every(Squad)[0], every(Squad)[2])
        if roll d6 == 1: cp[red] = 1
"""
DUCK = """flowchart duck(squad: Squad, firer: Squad):
    if ask red "Duck from {firer}?" and roll d6 >= 5: return
    squad.hits += 1
"""
LOCALS = """
scenario intro: "map.yaml"
sides red, blue
terrain Ground:
    | name  | on  | mp: Int |
    | clear | hex | 1       |
    | woods | hex | 3       |
unit Squad
sequence game():
    phase orders:
        for squad in every(Squad): march(squad)
flowchart march(squad: Squad):
    let mp = 4
    while mp > 0:
        let to = may choose squad.side "Where to?" from [it for it in neighbors(squad.hex) if it.terrain.mp <= mp]
        if to == none: return
        squad.hex = to
        mp -= to.terrain.mp
"""


@functools.cache
def _start(book, rows, woods, more, settings):
    text = MAP.replace("ROWS", str(rows)).replace("WOODS", woods) + more
    return game_of(book, *settings, map=text)


def skirmish(*settings, rows=1, woods="", more="", grit="false", book=SKIRMISH):
    """With one row, the map is a line of six hexes."""
    return _start(book.replace("GRIT", grit), rows, woods, more, settings).fork()


def previews(game, side="red"):
    return previews_for(Narrator(game, View(game, side)))


def make(game, plan):
    return carry_out(plan, View(game, plan.side), lambda: None)


def answers(game):
    return [each.move.answer for each in game.moments if isinstance(each.move, saves.Chosen)]


def test_a_unit_that_is_still_to_be_picked_shows_each_hex_with_all_that_it_costs():
    reach = previews(skirmish(woods='"0301"')).reach("able")
    assert [(it.path, it.spent, it.costs, it.hazards) for it in reach.destinations.values()] == [
        (("0201",), "1", ("1 CP", "1 MP, leaving 3"), ()),
        (("0201", "0301"), "4", ("1 CP", "4 MP, leaving 0"), ("0301",)),
    ]


def test_the_cheapest_path_goes_round_woods_unless_a_waypoint_says_otherwise():
    seen = previews(skirmish(rows=2, woods='"0201"'))
    around, through = seen.route("able", "0302"), seen.route("able", "0302", via=["0201"])
    assert (around.destination.path, around.destination.spent) == (("0102", "0202", "0302"), "3")
    assert (through.destination.path, through.destination.spent) == (("0201", "0302"), "4")
    assert previews(skirmish()).why_not("baker", "0601") == "Baker cannot end a move in 0601: held."
    assert seen.reach("able", via=["0601"]).why_not == "Able Coy. has no way through 0601."


def test_movement_points_in_a_local_are_found_with_no_words():
    reach = previews(skirmish(woods='"0301"', book=LOCALS)).reach("able")
    assert {place: it.costs for place, it in reach.destinations.items()} == {
        "0201": ("mp: uses 1, leaving 3",),
        "0301": ("mp: uses 4, leaving 0",),
    }


def test_a_move_for_another_unit_stops_the_one_in_hand_and_says_so_but_never_ends_the_phase():
    game = typed(skirmish(), "able")
    route = previews(game).route("baker", "0101")
    assert [(it.question, it.answer) for it in route.answers] == [("Orders for Able Coy. in 0101?", "Stop")]


def test_a_plan_survives_json_is_journaled_as_typed_and_goes_on_when_the_other_side_declines():
    game = skirmish()
    plan = previews(game).route("able", "0401").plan
    progress = make(game, cattrs.structure(json.loads(json.dumps(cattrs.unstructure(plan))), Plan))
    assert (progress.status, game.waiting.side) == (Status.WAITING, "blue")
    assert make(game, progress.rest) == progress  # it never answers for the other side
    assert make(typed(game, "no"), progress.rest).status is Status.DONE
    assert answers(game) == ["able", "enter", "enter", "0301", False, "enter", "0401", None]


@pytest.mark.parametrize("die", [1, 6])
def test_fire_halts_a_plan_even_if_it_misses_and_the_rest_is_offered_afresh(die):
    game = skirmish()
    waiting = make(game, previews(game).route("able", "0501").plan).rest
    halted = make(typed(game, "yes", die), waiting)
    assert (halted.status, game.world[HEX, "able"]) == (Status.HALTED, "0301")
    rest = previews(game).resumed(halted.rest)
    assert (rest.destination.path, rest.destination.costs) == (("0401", "0501"), ("2 MP, leaving 0",))
    assert make(game, rest.plan).status is Status.DONE and game.world[HEX, "able"] == "0501"


def test_a_hidden_mine_halts_a_plan_that_knew_nothing_of_it():
    game = skirmish(more='  - {id: trap, kind: Mine, side: blue, hex: "0201"}')
    assert make(game, previews(game).route("able", "0401").plan).status is Status.HALTED
    assert game.world[HEX, "able"] == "0201"


def test_a_plan_lapses_with_an_undo_and_gives_no_answer_that_is_not_on_offer():
    game = skirmish()
    plan = previews(game).route("baker", "0101").plan
    for step in attrs.evolve(plan.steps[0], answer="foe"), attrs.evolve(plan.steps[0], site="act"):
        assert make(game, attrs.evolve(plan, steps=(step,))).status is Status.HALTED
    assert answers(game) == []
    typed(game, "able").undo()
    assert make(game, plan).status is Status.LAPSED


def test_an_attack_has_its_cost_and_exact_odds_and_the_unit_that_cannot_says_why():
    seen = previews(skirmish())
    found = seen.attacks("foe")
    assert [(it.title, it.costs) for it in found.attacks] == [("Baker: Fire", ("1 CP",))]
    assert [it.text for it in found.why_not] == ["Able Coy.: “Fire” is not allowed: out of range."]
    odds = seen.odds("0601", 0)  # 4/6 to hit, and 4/6 that the saving roll fails
    assert odds.is_exact and {it.text: it.p for it in odds.effects} == {"No effect": 5 / 9, "Foe is hit": 4 / 9}
    assert seen.costs() == {"able": "1 CP", "baker": "1 CP"}
    waiting = previews(typed(skirmish(), "baker")).option_odds()
    assert [(it.word, it.odds) for it in waiting] == [("fire", odds)]


def test_twins_that_differ_in_blues_secrets_give_red_the_same_previews():
    def all_of(game):
        seen = previews(game)
        moves = [seen.route("able", place) for place in seen.reach("able").destinations]
        return moves, seen.attacks("foe"), seen.odds("foe", 0), seen.costs(), seen.attacks("trap"), seen.reach("trap")

    mine = '  - {id: trap, kind: Mine, side: blue, hex: "0401"}'
    one = all_of(skirmish(grit="target.veteran"))
    assert one == all_of(skirmish("foe.veteran=true", grit="target.veteran", more=mine))
    unknown = "Saving roll, whose result rests on something unseen or done by hand"
    assert {it.text: it.p for it in one[2].effects}[unknown] == 4 / 6


# The demos


def _moment(book, is_wanted):
    """The first of a random game that is wanted."""
    game = game_of(Project(book))
    return next(game for _ in random_moves(game, 1) if isinstance(game.waiting, Decision) and is_wanted(game.waiting))


def _quietly(game, side):
    """Roll the dice, and decline for the other side."""
    while isinstance(pause := game.waiting, Roll | Draw | Decision | Selection):
        if isinstance(pause, Roll | Draw):
            game.throw()
        elif pause.side != side and declining(pause) is not ABSENT:
            game.answer(declining(pause))
        else:
            return


def _by_every_way(game, unit, side):
    """The least that the unit can spend to enter each hex, by trying every step in forks of the real game."""
    least, queue = {game.world[HEX, unit]: 0}, collections.deque([(game, 0)])
    already = game.world[".spent", unit]
    while queue:
        at, spent = queue.popleft()
        pause = at.waiting
        if not (isinstance(pause, Decision) and pause.draft and unit in str(pause.draft.arguments)):
            continue
        for option in pause.options if pause.draft.kind else {"enter"} & {*pause.options}:
            after = at.fork()
            after.answer(option)
            _quietly(after, side)
            while isinstance(after.waiting, Decision) and after.waiting.options == (True, False):
                after.answer(False)
                _quietly(after, side)
            paid = [it.new for it in after.events(len(at.moments)) if getattr(it, "cell", None) == (".spent", unit)]
            place, now = after.world[HEX, unit], max([spent, *(each - already for each in paid)])
            if not paid or now < least.get(place, 99):
                least[place] = now
                queue.append((after, now))
    del least[game.world[HEX, unit]]
    return least


@pytest.mark.parametrize("book", ["gts_demo", "tcs_demo", "ffgd_demo"])
def test_in_each_demo_the_reach_is_what_trying_every_step_finds_and_a_plan_gets_there(book):
    game = _moment(book, lambda pause: pause.draft and "enter" in pause.options)
    side = game.waiting.side
    seen = previews(game, side)
    unit = seen.acting_units()[0]
    plain = {place: it for place, it in seen.reach(unit).destinations.items() if not it.preparation}
    spent = {place: Fraction(it.spent.replace("½", ".5")) for place, it in plain.items()}
    assert len(spent) > 5 and spent == _by_every_way(game, unit, side)
    far = [place for place, it in plain.items() if not it.hazards][-1]
    assert carry_out(seen.route(unit, far).plan, View(game, side), lambda: None).status is Status.DONE
    assert game.world[HEX, unit] == far


def test_in_tcs_another_unit_can_be_moved_while_one_is_in_hand_unless_it_has_passed():
    game = _moment("tcs_demo", lambda pause: pause.prompt == "Which unit acts?" and len(pause.options) > 3)
    side, (one, other, passed) = game.waiting.side, game.waiting.options[:3]
    expected = previews(game, side).reach(other).destinations
    seen = previews(typed(game, passed, "none", one), side)
    assert expected and seen.reach(other).destinations == expected and not seen.reach(passed).destinations
    near = next(iter(expected))
    assert make(game, seen.route(other, near).plan).status is Status.DONE and game.world[HEX, other] == near


def test_a_whole_path_of_the_standard_library_is_one_answer():
    game = game_of(Project("examples/bridges"))
    _quietly(game, "red")
    seen, unit = previews(game), game.waiting.options[0]
    offered = typed(game.fork(), unit).waiting.options
    assert {it.path for it in seen.reach(unit).destinations.values()} == set(offered) - {None}
    longest = max(filter(None, offered), key=len)
    assert all(longest[1] in it.path for it in seen.reach(unit, via=[longest[1]]).destinations.values())
    assert make(game, seen.route(unit, longest[-1], via=[longest[1]]).plan).status is Status.DONE
    assert answers(game)[-2:] == [unit, list(longest)]


# Questions, standing answers, the log and the map


@pytest.mark.parametrize(
    ("narrow", "words", "next_question"),
    [
        (True, "Always “Stop” to “Orders for Able Coy. in any hex?” (only for Able Coy., until cancelled).", "Orders"),
        (False, "Always “Stop” to “Orders for any unit in any hex?” (until cancelled).", "Who acts"),
    ],
)
def test_a_standing_answer_covers_what_it_says(narrow, words, next_question):
    game = typed(skirmish(), "able")
    narrator, seats = Narrator(game, View(game, "red")), Seats(game, {}, own_dice=False)
    assert standing.proposed(narrator, None, narrow=narrow).text == words
    game.always(None, None, narrow)
    assert saves.as_json(game.now.move).get("narrow", False) is narrow
    assert [each.text for each in standing.in_force(narrator, "red")] == [words]
    assert seats.move_unasked()
    typed(game, "baker")
    seats.move_unasked()
    assert game.waiting.prompt.startswith(next_question)


def test_only_a_choice_with_nothing_to_pick_has_a_safe_answer_and_it_is_skipped_only_unwatched():
    hand = "sides red, blue\nsecret state hand: list of Int per Side = []\nsequence game():\n    phase only:\n"
    game = game_of(hand + '        secret red: hand[red] -= choose red "Discard which?" any of hand[red]\n')
    question = Narrator(game, View(game, "red")).question()
    assert question.read(question.safe_answer) == () and "other side cannot tell" in question.why_asked
    assert not skip_needless(game, lambda side: False)
    assert skip_needless(game, lambda side: side == "red") and game.waiting is None
    game = typed(skirmish(), "baker")
    narrator = Narrator(game, View(game, "red"))
    card = controls.with_costs(controls.card(narrator.view.question(), narrator), previews_for(narrator).costs())
    assert card.safe_answer is None and not skip_needless(game, lambda side: True)
    assert [it.word for it in card.options if it.drastic] == ["desert"]
    assert {it.word: it.cost for it in card.options if it.cost} == {"enter": "1 MP, leaving 3"}


def test_the_log_says_where_it_names_each_unit_and_hex():
    game = typed(skirmish(), "able", "enter", "none")
    told = logs.entry(Narrator(game, View(game, "red")).story()[-1])
    assert told.text == "Able Coy. moves from 0101 to 0201."
    named = [(told.text[it.start : it.end], it.unit or it.hex) for it in told.named]
    assert named == [("Able Coy.", "able"), ("0101", "0101"), ("0201", "0201")]


def test_an_objective_is_a_star_on_the_map():
    game = skirmish()
    drawn = scene(game.start.program, View(game, "red").world(), {}, "", None)
    styles = {each.name: each.style for each in drawn.board.looks}
    assert drawn.objectives == ["0501"] and [styles[each] for each in drawn.board.features["0501"]] == ["star"]


def test_an_order_that_ends_the_choosing_of_units_says_who_is_left_out():
    together = SKIRMISH.replace("            act(squad)\n", CHOSEN_FIRST)
    seen = previews(skirmish(book=together))
    assert seen.route("baker", "0301").forgoes == "Able Coy. will be left out."
    assert [it.forgoes for it in seen.attacks("foe").attacks] == ["Able Coy. will be left out."]
    assert previews(skirmish()).route("baker", "0301").forgoes == ""


def test_attacks_on_a_stack_name_their_targets():
    seen = previews(skirmish(more='  - {id: ogre, kind: Squad, side: blue, hex: "0601"}\n'))
    assert [it.title for it in seen.attacks("0601").attacks] == ["Baker: Fire (at Foe)", "Baker: Fire (at Ogre)"]


def test_a_unit_has_one_telling_reason_and_a_hex_that_the_enemy_holds_says_so():
    shell = 'action Order.shell(target: Squad from every(Squad)) "Shell":\n    require squad.hits > 5 else "no gun"\n'
    book = SKIRMISH.replace("action Order.fire", shell + "action Order.fire") + "words Order.shell: attack\n"
    seen = previews(skirmish(book=book.replace('"out of range"', '"{target} is too far"')))
    assert [(it.text, it.is_minor) for it in seen.attacks("foe").why_not if "Able" in it.text] == [
        ("Able Coy.: “Fire” is not allowed: Foe is too far.", False),
        ("Able Coy.: “Shell” is not allowed: no gun.", True),
    ]
    assert seen.why_not("able", "0601") == "Able Coy. cannot end a move in 0601: the enemy holds it."


def test_a_question_about_an_enemy_is_known_as_such_and_a_no_without_dice_has_its_certain_effect():
    book = SKIRMISH.replace("    phase orders:\n", "    phase shelling:\n" + SHELLED + "    phase orders:\n") + DUCK
    seen = previews(skirmish(book=book))
    assert seen.attacks("foe").is_in_question
    unrolled = previews(skirmish(book=SKIRMISH.replace("        while cp", ASKED + "        while cp")))
    assert unrolled.attacks("foe").is_in_question
    assert unrolled.attacks("foe").attacks == ()  # Baker could fire, once this has been declined
    assert not previews(skirmish()).attacks("foe").is_in_question
    assert {it.title: [(each.percent, each.text) for each in it.odds.effects] for it in seen.option_odds()} == {
        "Yes": [("67%", "Able Coy. is hit"), ("33%", "No effect")],
        "No": [("100%", "Able Coy. is hit")],
    }


def test_a_unit_that_cannot_move_says_why():
    def why(game):
        return previews(game).reach("able").why_not.removeprefix("Able Coy. cannot move at this point: ")

    assert why(typed(skirmish(), "able", "none")) == "it has already been chosen."
    assert why(skirmish("able.done=true")) == "it is not on offer for “Who acts?”"
    asked_first = SKIRMISH.replace("    phase orders:\n", "    phase shout:\n" + ASKED + "    phase orders:\n")
    assert why(skirmish(book=asked_first)) == "the question now is “Shout at Foe?”"
    pinned = SKIRMISH.replace(
        "    require squad.spent", '    require squad.hits == 0 else "it is pinned"\n    require squad.spent'
    )
    assert why(skirmish("able.hits=1", book=pinned)) == "it is pinned."  # and not that its fire is out of range


def test_a_unit_with_only_a_drastic_action_left_has_finished():
    book = SKIRMISH.replace(
        "    require squad.spent", '    require squad.hits == 0 else "it is pinned"\n    require squad.spent'
    )
    free = book.replace("    cp[red] -= 1\n    squad.done = true\n", "")
    assert previews(skirmish("able.hits=1", "baker.hits=1", book=free)).finished() == ["able"]  # Baker can fire


def test_a_cost_is_found_beyond_an_offer_of_a_card():
    offer = 'enum Card: rally, rush\nflowchart offer():\n    let card = may choose red "A card?" from every(Card)\n'
    book = SKIRMISH.replace("    cp[red] -= 1\n", "    offer()\n    cp[red] -= 1\n") + offer
    assert previews(skirmish(book=book)).costs() == {"able": "1 CP", "baker": "1 CP"}


def test_an_attack_that_must_be_a_second_action_is_found_behind_the_idlest_first():
    second = """action Order.dig() "Dig in": squad.hits -= 1
action Order.wait() "Wait": pass
flowchart twice(squad: Squad):
    do choose red "First?" from Order(squad)
    squad.done = true
    let order = may choose red "Second?" from Order(squad)
    if order != none: do order
"""
    book = SKIRMISH.replace("            act(squad)", "            twice(squad)") + second
    book = book.replace(
        "    require distance", '    require squad.done else "only as a second action"\n    require distance'
    )
    game = skirmish(book=book.replace('"out of range"', '"{target} is too far"'))
    found = previews(game).attacks("foe")
    assert [(it.title, [each.answer for each in it.answers]) for it in found.attacks] == [("Baker: Fire", ["Wait"])]
    assert [it.text for it in found.why_not] == ["Able Coy.: “Fire” is not allowed: Foe is too far."]
    assert make(game, found.attacks[0].plan).status is Status.DONE and answers(game) == ["baker", "wait", "fire"]


def test_a_reason_that_a_nearer_unit_has_given_is_minor():
    found = previews(skirmish(book=SKIRMISH.replace('<= 4 else "out', '<= 1 else "out'))).attacks("foe")
    assert [(it.text.partition(":")[0], it.is_minor) for it in found.why_not] == [("Baker", False), ("Able Coy.", True)]
