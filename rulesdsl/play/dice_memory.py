"""Rolls and draws that an undo took back, so that it buys no second try.

Each comes out the same when a game comes to it again. And if its side makes another roll in its place, that one has
the same luck: a die that came out high comes out as high, whatever its faces.
"""

import bisect
import collections
from typing import NamedTuple

from rulesdsl.engine.dice import Dice
from rulesdsl.engine.pauses import Draw, Roll
from rulesdsl.formats import saves
from rulesdsl.kernel.values import Value, to_json
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.history import Moment
from rulesdsl.play.questions.answers import only_total


class _Occasion(NamedTuple):
    """With how many such came before, this makes a throw the same one.

    So no other roll can use up one that was taken back, and the other side is never dealt it.
    """

    phase: int = 0  # how many top-level phases have begun
    chooser: str | None = None  # the side that chose last
    audience: str | None = None
    step: str = ""
    thrown: str = ""  # the dice, or the cup

    def side_and_phase(self) -> "_Occasion":
        return _Occasion(self.phase, self.chooser, self.audience)


class _Luck(NamedTuple):
    """How one die fell: on the face at one of these places, of so many."""

    places: tuple[int, ...]
    faces: int

    def face_of(self, roll: Roll, dice: Dice) -> int:
        """Each face is still as likely as the next, for anybody who has not seen the first die."""
        faces, place = sorted(roll.faces), self.places[dice.below(len(self.places))]
        return faces[(place * len(faces) + dice.below(len(faces))) // self.faces]


class DiceMemory:
    """Mutable. It is told of every moment as it is made, and as it is taken back."""

    def __init__(self) -> None:
        self._occasions = [_Occasion()]  # before the start, and then at each moment
        self._made = collections.Counter[_Occasion]()  # throws on each occasion, and rolls by each side in each phase
        self._taken_back: dict[tuple[_Occasion, int], saves.Rolled | saves.Drawn] = {}
        self._luck: dict[tuple[_Occasion, int], tuple[_Luck, ...]] = {}

    def note(self, moment: Moment) -> None:
        before, stop = self._occasions[-1], moment.stop
        self._count(moment, +1)
        phase = before.phase + sum(isinstance(entry, saves.Checkpoint) for entry in moment.sequel)
        chooser = moment.move.side if isinstance(moment.move, saves.Chosen) else before.chooser
        if isinstance(stop, Roll | Draw):
            thrown = str(stop) if isinstance(stop, Roll) else stop.source
            self._occasions.append(_Occasion(phase, chooser, moment.audience, stop.site.name, thrown))
        else:
            self._occasions.append(_Occasion(phase, chooser))

    def take_back(self, latest: Moment, before: Moment) -> None:
        self._occasions.pop()
        self._count(latest, -1)
        move, roll, occasion = latest.move, before.stop, self._occasions[-1]
        if isinstance(move, saves.Rolled | saves.Drawn):
            self._taken_back[self._next(occasion)] = move
        if isinstance(move, saves.Rolled) and isinstance(roll, Roll) and not only_total(roll, move.faces):
            faces, key = sorted(roll.faces), self._next(occasion.side_and_phase())
            places = (range(bisect.bisect_left(faces, it), bisect.bisect_right(faces, it)) for it in move.faces)
            luck, known = tuple(_Luck(tuple(each), len(faces)) for each in places), self._luck.get(key, ())
            self._luck[key] = known + luck[len(known) :]

    def recall(self, waiting: Roll | Draw) -> Value | Absent:
        """What came up before, if it still can."""
        match self._taken_back.get(self._next(self._occasions[-1])), waiting:
            case saves.Rolled(faces=faces), Roll() if len(faces) == waiting.count and set(faces) <= set(waiting.faces):
                return tuple(faces)
            case saves.Drawn(item=item), Draw():
                return next((each for each in waiting.items if to_json(each) == item), ABSENT)
        return ABSENT

    def roll(self, waiting: Roll, dice: Dice) -> tuple[int, ...]:
        """With the luck of any roll that was taken back in its place."""
        luck = self._luck.get(self._next(self._occasions[-1].side_and_phase()), ())[: waiting.count]
        return *(each.face_of(waiting, dice) for each in luck), *dice.throw(waiting.faces, waiting.count - len(luck))

    def fork(self) -> "DiceMemory":
        twin = DiceMemory()
        twin._occasions, twin._made = [*self._occasions], self._made.copy()
        twin._taken_back, twin._luck = dict(self._taken_back), dict(self._luck)
        return twin

    def _next(self, occasion: _Occasion) -> tuple[_Occasion, int]:
        return occasion, self._made[occasion]

    def _count(self, moment: Moment, change: int) -> None:
        occasion = self._occasions[-1]
        if isinstance(moment.move, saves.Rolled | saves.Drawn):
            self._made[occasion] += change
        if isinstance(moment.move, saves.Rolled):
            self._made[occasion.side_and_phase()] += change
