"""Each test changes a secret, and compares all that the other side is shown."""

import pytest

from rulesdsl.engine.dice import Dice
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.undo import plan_undo
from rulesdsl.play.views import position
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.summaries import state_seen, units_seen
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from tests.books import project_of
from tests.games import game_of, random_moves, typed

CARDS = """
sides red, blue
enum Card: ambush, barrage
secret state hand: list of Card per Side = []
secret state deck: list of Card = [ambush, barrage]
secret state plan: Int per Side = 0
state supply: Int = 5
unit Squad:
    secret morale: Int = 3
secret unit Mine
secret marker trap on Hex
scenario intro: "map.yaml"
table worth(card: Card) -> Int:
    | card    | worth |
    | ambush  | 1     |
    | barrage | 2     |
modifiers bonus(side: Side):
    1 "an ambush" if ambush in hand[side]
flowchart weigh(card: Card) -> Int:
    return worth(card)
menu Order()
action Order.clear(mine: Mine from every(Mine)):
    require mine.side == blue else "not yours"
action Order.wait():
    pass
sequence game() -> maybe Side:
    phase first:
{}
    phase second:
        let order = choose blue "Now?" from Order()
        if ask blue "Stop?": return none
        goto second
"""
MAP = """
map: {columns: 3, rows: 3}
units:
  - {id: reds, kind: Squad, side: red, hex: 0101}
  - {id: own, kind: Mine, side: blue, hex: 0303}
  - {id: spare, kind: Mine, side: blue, hex: 0302}
  - {id: theirs, kind: Mine, side: red, hex: 0202}
"""


def book(*lines):
    return project_of(CARDS.format("\n".join(" " * 8 + line for line in lines)), map=MAP)


def shown(game, side):
    view = View(game, side)
    history, pause = view.history(), view.request()
    return {
        "state": state_seen(view),
        "units": units_seen(view),
        "markers": view.markers(),
        "phase": view.phase(),
        "trace": list(position.trace(history)),
        "lines": list(narrate(history, game.start.program.schema)),
        "question": repr(pause),
        "told": told(game, view),
    }


def told(game, view):
    narrator = Narrator(game, view)
    asked = narrator.question()
    return narrator.story(), narrator.story(pace=Pace.STEPS), asked and (asked.prompt, asked.lead, asked.wants)


HANDS = ["hand.red=[ambush]"], ["hand.red=[barrage]"]
SAME = [], []
CASES = {
    "a hand": (['let card = may choose red "Play?" from hand[red]'], HANDS, (["none"], ["none"])),
    "a card passed to a flowchart": (["plan[red] = weigh(hand[red][0])"], HANDS, SAME),
    "a modifier": (["plan[red] = bonus(red)"], HANDS, SAME),
    "a row read under a secret condition": (["if ambush in hand[red]: plan[red] = worth(ambush)"], HANDS, SAME),
    "a private say": (['say red "You hold {hand[red]}"'], HANDS, SAME),
    "a draw": (["hand[red] += [draw from deck]"], SAME, (["ambush"], ["barrage"])),
    "a draw passed on": (["plan[red] = weigh(draw from deck)"], SAME, (["ambush"], ["barrage"])),
    "a secret roll": (["secret red: plan[red] = roll d6"], SAME, ([1], [6])),
    "how often it rolled": (["secret red:", "    while roll d6 > 3: plan[red] += 1"], SAME, ([1], [6, 5, 2])),
    "an answer": (['plan[red] = ask red "Bid?" as 0..5'], SAME, ([0], [5])),
    "a written order": (['let note = ask red "Orders?" as Text'], SAME, (["left"], ["right"])),
    "a secret field": (['for squad in every(Squad): squad.morale = ask red "?" as 0..5'], SAME, ([3], [5])),
    "a secret marker": (['let place = ask red "Where?" as Hex', "place.trap = true"], SAME, (["0101"], ["0203"])),
    "where a unit hides": (["pass"], (["theirs.hex=0101"], ["theirs.hex=0203"]), SAME),
    "whether it is there": (["pass"], (["theirs.removed=yes"], []), SAME),
    "how many were made": (
        ["secret red:", '    for n in 1..(ask red "Mines?" as 0..3): new Mine(side=red)', "new Mine(side=blue)"],
        SAME,
        ([0], [3]),
    ),
    "the steps to a public change": (
        [
            "secret red:",
            '    if ask red "At once?": supply -= 2',
            "    else:",
            "        supply -= 1",
            "        supply -= 1",
        ],
        SAME,
        (["yes"], ["no"]),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_other_side_cannot_tell_a_secret_now_in_the_history_or_after_an_undo(case):
    lines, settings, answers = CASES[case]
    project = book(*lines)
    one, other = (typed(game_of(project, *words), *moves) for words, moves in zip(settings, answers, strict=True))
    assert shown(one, None) != shown(other, None)
    for move in ["clear", "own", "no", "wait", None, None]:
        for viewer in "blue", PUBLIC:
            assert shown(one, viewer) == shown(other, viewer)
        for game in one, other:
            typed(game, move) if move else game.go_back(plan_undo(View(game, "blue"), "blue", ["blue"]).index)
    assert shown(one, "blue") == shown(other, "blue")


def test_a_side_sees_its_own_secrets_and_the_length_of_the_others():
    game = game_of(book("pass"), "hand.red=[ambush,barrage]", "hand.blue=[ambush]")
    red, blue = shown(game, "red"), shown(game, "blue")
    assert red["state"]["hand"] == {"red": ("ambush", "barrage"), "blue": ("?",)}
    assert blue["state"]["hand"] == {"red": ("?", "?"), "blue": ("ambush",)}
    assert red["state"]["deck"] == blue["state"]["deck"] == ("?", "?")
    assert (red["units"]["reds"]["morale"], blue["units"]["reds"]["morale"]) == (3, "?")
    assert (list(red["units"]), list(blue["units"])) == (["reds", "theirs"], ["reds", "own", "spare"])
    assert red["question"] == "None"


def test_a_lone_option_in_a_secret_block_is_still_put():
    game = game_of(book("secret red:", '    plan[red] = choose red "Which?" from [4]'))
    assert (game.waiting.side, game.waiting.options) == ("red", (4,))


def test_workings_that_hold_no_secret_are_shown_to_all():
    lines = shown(game_of(book("supply = weigh(barrage)")), "blue")["lines"]
    assert "worth (card = barrage): row barrage → 2" in [in_english(line.message) for line in lines]


def test_a_menu_opened_beside_a_secret_does_not_hide_what_its_actions_work_out():
    spend = "action Order.spend():\n    supply = worth(barrage)\n"
    lines = [
        "secret red:",
        '    let unseen = choose red "In secret?" from Order()',
        'do choose red "Now?" from Order()',
    ]
    project = project_of(CARDS.format("\n".join(" " * 8 + line for line in lines)) + spend, map=MAP)
    seen = shown(typed(game_of(project), "wait", "spend"), "blue")["lines"]
    assert "worth (card = barrage): row barrage → 2" in [in_english(line.message) for line in seen]


def test_a_side_is_told_what_it_has_chosen_in_secret_and_the_other_is_not():
    game = typed(game_of(book("secret blue:", '    do choose blue "Now?" from Order()')), "clear", "spare")
    own, other = ([each.text for each in Narrator(game, View(game, side)).story()] for side in ("blue", "red"))
    assert "Clear: Spare." in own
    assert "Spare" not in " ".join(other)


def test_what_is_said_aloud_at_once_is_no_secret_afterwards():
    game = typed(game_of(book("let card = draw from deck", 'say "It is {card}"', "supply = weigh(card)")), "ambush")
    assert "weigh: card = ambush" in [in_english(line.message) for line in shown(game, "blue")["lines"]]


def test_a_public_change_made_in_secret_shows_when_the_block_ends():
    lines = shown(game_of(book("secret red:", "    supply -= 1", "    supply -= 1")), "blue")["lines"]
    assert [in_english(line.message) for line in lines if "supply" in in_english(line.message)] == ["supply: 5 → 3"]


def test_a_view_that_follows_undos_shows_what_a_new_view_does():
    text = """
sides red, blue
secret unit Mine
state laid: Int = 0
sequence turn(side: Side):
    phase lay "Lay":
        secret side:
            if ask side "Lay one?": new Mine(side=side)
            laid += roll d6
    phase wait "Wait": ask opponent(side) "Ready?"
sequence game():
    phase both "Both":
        for n in 1..60:
            for side in every(Side): turn(side)
"""
    game, dice = game_of(text), Dice.seeded(5)
    view = View(game, "red")
    for turn, _ in enumerate(random_moves(game, 2)):
        if turn % 23 == 0:
            fresh = View(game, "red")
            whole = fresh.history()
            assert (view.tail(9), view.length(), view.tail(10**6), view.tail(0)) == (whole[-9:], len(whole), whole, [])
            assert (view.history(), view.phase()) == (whole, fresh.phase())
        if turn in (70, 150, 200, 290):
            view.history()
            undone_to = [index for index, moment in enumerate(game.moments) if moment.stop.site == game.waiting.site]
            game.go_back(undone_to[-2 - dice.below(len(undone_to) - 1)])
    assert turn > 400
