"""Random players whose leanings differ from game to game.

Players who take every option equally often play one dull game over and over: they decline as readily as they act, and
their units wander on the spot. Giving each game leanings of its own reaches much more of a rulebook.

No option ever has a weight of 0, so any game can still be played. And the leanings wear off in a long game, so that
one which ends under even play is not reported as endless because its players lean away from the end.
"""

import bisect
import collections
import itertools
from collections.abc import Hashable, Sequence

from rulesdsl.book.types import Maybe, Plain
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.pauses import Choice, Decision
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import HEX, SIDE, peek
from rulesdsl.play.policies.random_answers import random_answer

_STRENGTHS = (1, 4, 16, 64)  # how many times likelier a leaning makes an option; 1 is no leaning
_PLAIN_GAMES = 8  # one game in so many has no leanings at all
_LASTING = 20  # the leanings last for the limit on pauses divided by this


class BiasedPlayer:
    """Mutable: the players of one game, who remember what they have tried."""

    def __init__(self, dice: Dice, pauses: int) -> None:
        self._dice = dice
        self._decisions_left = pauses // _LASTING if dice.below(_PLAIN_GAMES) else 0
        self._eagerness, self._curiosity, self._boldness = self._strength(), self._strength(), self._strength()
        self._likings: dict[Hashable, int] = collections.defaultdict(self._strength)
        self._tried: set[Hashable] = set()

    def answer(self, pause: Choice, world: RunWorld) -> Value:
        """Raises DeadEnd if the game has no value of the type that is asked for."""
        if not isinstance(pause, Decision) or not self._decisions_left:
            return random_answer(pause, world, self._dice)
        self._decisions_left -= 1
        if pause.type in (Plain.HEX, Maybe(Plain.HEX)):
            weights = self._towards_the_enemy(pause, world)
        else:
            weights = [self._appeal((pause.site, option)) for option in pause.options]
        eager = (self._eagerness if option is not None and option is not False else 1 for option in pause.options)
        option = pause.options[self._pick([weight * more for weight, more in zip(weights, eager, strict=True)])]
        self._tried.add((pause.site, option))
        return option

    def _strength(self) -> int:
        return _STRENGTHS[self._dice.below(len(_STRENGTHS))]

    def _pick(self, weights: Sequence[int]) -> int:
        totals = list(itertools.accumulate(weights))
        return bisect.bisect_right(totals, self._dice.below(totals[-1]))

    def _appeal(self, option: Hashable) -> int:
        return self._likings[option] * (1 if option in self._tried else self._curiosity)

    def _towards_the_enemy(self, pause: Decision, world: RunWorld) -> list[int]:
        board, units = world.board, (*world.base.setup.units, *world.created())
        places = (peek(world, (HEX, unit)) for unit in units if peek(world, (SIDE, unit)) != pause.side)
        enemies = {place for place in places if isinstance(place, str)}
        if board is None or not enemies:
            return [1] * len(pause.options)
        hexes = (option for option in pause.options if isinstance(option, str))
        gaps: dict[Value, int] = {hex_: min(board.distance(hex_, enemy) for enemy in enemies) for hex_ in hexes}
        least = min(gaps.values(), default=0)
        return [self._boldness if gaps.get(option) == least else 1 for option in pause.options]
