"""Gets a bot's answer to the waiting decision. Each decides on its side's view alone, with dice of its own."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.pauses import Choice, Decision, Entry, Selection
from rulesdsl.formats import saves
from rulesdsl.kernel.values import Value
from rulesdsl.play.bots import lookahead
from rulesdsl.play.game import Game
from rulesdsl.play.policies.random_answers import random_answer
from rulesdsl.play.questions.answers import random_choice
from rulesdsl.play.views.hidden_world import world_seen

Bot: TypeAlias = Callable[[Game, Choice, Dice], Value]

LOOKAHEAD, RANDOM = "lookahead", "random"

LONGEST_STREAK = 300  # of decisions with nothing between them; after that a bot may be going round in circles


def _at_random(game: Game, pause: Choice, dice: Dice) -> Value:
    if isinstance(pause, Entry):  # only this needs the side's view, which may cost a look at every unit
        return random_answer(pause, world_seen(game.world, pause.side), dice)
    return random_choice(pause, dice)


def _looking_ahead(game: Game, pause: Choice, dice: Dice) -> Value:
    recent = [moment.move for moment in game.moments[-LONGEST_STREAK:]]
    circling = all(isinstance(move, saves.Chosen) and move.side == pause.side for move in recent)
    if circling or isinstance(pause, Entry):
        return _at_random(game, pause, dice)
    return lookahead.best(lookahead.Outlook(game.machine, game.start.secrets, game.deciders()), pause, dice)


BOTS: Mapping[str, Bot] = {LOOKAHEAD: _looking_ahead, RANDOM: _at_random}


def bot_answer(game: Game, kind: str) -> Value:
    """The same position and seed give the same answer, after a resume too. Raises RulesError."""
    pause = game.waiting
    assert isinstance(pause, Decision | Selection | Entry)
    sides = game.start.program.schema.sides.members
    made = game.chosen[pause.side]
    dice = game.stream(-1 - made * len(sides) - sides.index(str(pause.side)))  # the game's own streams count upward
    try:
        return BOTS[kind](game, pause, dice)
    except Fault as fault:
        raise RulesError(fault.diagnostic(pause.site.span)) from None
