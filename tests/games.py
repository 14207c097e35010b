"""Short ways for tests to play whole games."""

from rulesdsl.engine.dice import Dice
from rulesdsl.engine.pauses import Draw, Roll
from rulesdsl.formats.saves import Terms
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.play.policies.random_answers import random_answer
from rulesdsl.play.questions.answers import chance_answer, read_answer
from tests.books import project_of


def game_of(book, *settings, record=lambda entries: None, seed=1, table=False, **files):
    """`book` is a project, or the text of one."""
    project = project_of(book, **files) if isinstance(book, str) else book
    return Game(start_game(project, Terms(choose_scenario(project, None), settings, seed, table)), record)


def typed(game, *texts):
    for text in texts:
        game.answer(read_answer(game.waiting, str(text), game.world))
    return game


def random_moves(game, seed):
    """Yields before each move."""
    dice = Dice.seeded(seed)
    while (pause := game.waiting) is not None:
        yield
        chance = isinstance(pause, Roll | Draw)
        game.answer(chance_answer(pause, dice) if chance else random_answer(pause, game.world, dice))
