import pytest

from rulesdsl.engine.pauses import Draw, Roll
from rulesdsl.play.bots.answering import LOOKAHEAD, RANDOM, bot_answer
from rulesdsl.project.project import Project
from tests.books import EXAMPLES, project_of
from tests.games import game_of, typed

GUESS = """
sides red, blue
enum Door: left, right
secret state prize: Door per Side = left
secret unit Mine
state won: Int = 0
scenario intro: "map.yaml"
define score(side: Side) -> Int:
    return won if side == blue else -won
sequence game():
    phase only:
        {}
{}
"""
MAP = "{map: {columns: 2, rows: 1}, units: [{id: mine, kind: Mine, side: red, hex: 0101}]}"
PICK = 'if (choose blue "Which?" from every(Door)) == {}: won = 1'
REDEAL = "flowchart redeal(side: Side):\n    prize[opponent(side)] = left if roll d6 > 3 else right"
STEP = 'if units_in(choose blue "Where?" from [hex("0101"), hex("0201")], Mine) == []: won = 1'


def answers(project, settings=(), before=()):
    games = (typed(game_of(project, *settings, seed=seed), *before) for seed in range(12))
    return [bot_answer(game, LOOKAHEAD) for game in games]


@pytest.mark.parametrize(
    ("line", "more", "one", "other"),
    [
        (PICK.format("prize[red]"), "", (["prize.red=left"],), (["prize.red=right"],)),
        (PICK.format("prize[red]"), REDEAL, (["prize.red=left"],), (["prize.red=right"],)),
        (STEP, "", (["mine.hex=0101"],), (["mine.hex=0201"],)),
        (STEP, REDEAL, (["mine.hex=0101"],), (["mine.hex=0201"],)),
        ("let it = prize[red]\n        " + PICK.format("it"), REDEAL, (["prize.red=left"],), (["prize.red=right"],)),
        ('let it = ask red "?" as Door\n        ' + PICK.format("it"), "", ([], ["left"]), ([], ["right"])),
        ('if (ask red "?" as Door) == (ask blue "?" as Door): won = 1', "", ([], ["left"]), ([], ["right"])),
    ],
    ids=["state", "redealt", "unit", "unit left out of redeal", "local", "answer", "answer with no name"],
)
def test_a_bot_plays_the_same_whatever_the_secret_is(line, more, one, other):
    project = project_of(GUESS.format(line, more), map=MAP)
    assert answers(project, *one) == answers(project, *other)


def test_a_bot_uses_its_own_secrets():
    project = project_of(GUESS.format(PICK.format("prize[blue]"), ""), map=MAP)
    assert set(answers(project, ["prize.blue=right"])) == {"right"}


def test_a_bot_uses_what_redeal_makes_likely():
    redeal = "flowchart redeal(side: Side):\n    prize[opponent(side)] = right"
    assert set(answers(project_of(GUESS.format(PICK.format("prize[red]"), redeal), map=MAP))) == {"right"}


def test_thinking_leaves_the_game_and_its_dice_alone():
    book = GUESS.format('won = (ask blue "?" as 1..3) * roll d100', "")
    thought, plain = game_of(book, map=MAP), game_of(book, map=MAP)
    assert bot_answer(thought, LOOKAHEAD) == 3
    for game in thought, plain:
        typed(game, 3).throw()
    assert thought.world.changes() == plain.world.changes()


@pytest.mark.parametrize("type_", ["Text", "Int", "Number", "Hex", "Hexside", "0..999", "list of Hex", "maybe Mine"])
@pytest.mark.parametrize("kind", [LOOKAHEAD, RANDOM])
def test_a_bot_can_type_in_a_value(type_, kind):
    game = game_of(GUESS.format(f'let it = ask blue "?" as {type_}', ""), map=MAP)
    answer = bot_answer(game, kind)
    assert answer != "mine"
    game.answer(answer)
    assert game.waiting is None


@pytest.mark.parametrize("side", ["red", "blue"])
def test_looking_ahead_beats_playing_at_random(side):
    project, results = Project(str(EXAMPLES / "ford.rules")), []
    for seed in range(10):
        game = game_of(project, seed=seed)
        while (pause := game.waiting) is not None:
            if isinstance(pause, Roll | Draw):
                game.throw()
            else:
                game.answer(bot_answer(game, LOOKAHEAD if pause.side == side else RANDOM))
        results.append(game.now.stop.result)
    assert results.count(side) >= 9
