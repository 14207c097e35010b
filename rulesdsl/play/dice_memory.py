"""Rolls and draws that an undo took back. Each comes out the same when a game comes to it again."""

import collections
from typing import NamedTuple

from rulesdsl.engine.pauses import Draw, Roll
from rulesdsl.formats import saves
from rulesdsl.kernel.values import Value, to_json
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.moments import Moment


class _Occasion(NamedTuple):
    """With how many such came before, this makes a throw the same one.

    So no other roll can use up one that was taken back, and the other side is never dealt it.
    """

    phase: int = 0  # how many top-level phases have begun
    chooser: str | None = None  # the side that chose last
    audience: str | None = None
    step: str = ""
    thrown: str = ""  # the dice, or the cup


class DiceMemory:
    """Mutable. It is told of every moment as it is made, and as it is taken back."""

    def __init__(self) -> None:
        self._occasions = [_Occasion()]  # before the start, and then at each moment
        self._made = collections.Counter[_Occasion]()
        self._taken_back: dict[tuple[_Occasion, int], saves.Rolled | saves.Drawn] = {}

    def note(self, moment: Moment) -> None:
        before, stop = self._occasions[-1], moment.stop
        if isinstance(moment.move, saves.Rolled | saves.Drawn):
            self._made[before] += 1
        phase = before.phase + sum(isinstance(entry, saves.Checkpoint) for entry in moment.sequel)
        chooser = moment.move.side if isinstance(moment.move, saves.Chosen) else before.chooser
        if isinstance(stop, Roll | Draw):
            thrown = str(stop) if isinstance(stop, Roll) else stop.source
            self._occasions.append(_Occasion(phase, chooser, moment.audience, stop.site.name, thrown))
        else:
            self._occasions.append(_Occasion(phase, chooser))

    def take_back(self, latest: Moment) -> None:
        self._occasions.pop()
        if isinstance(latest.move, saves.Rolled | saves.Drawn):
            occasion = self._occasions[-1]
            self._made[occasion] -= 1
            self._taken_back[occasion, self._made[occasion]] = latest.move

    def recall(self, waiting: Roll | Draw) -> Value | Absent:
        """What came up before, if it still can."""
        occasion = self._occasions[-1]
        match self._taken_back.get((occasion, self._made[occasion])), waiting:
            case saves.Rolled(faces=faces), Roll() if len(faces) == waiting.count and set(faces) <= set(waiting.faces):
                return tuple(faces)
            case saves.Drawn(item=item), Draw():
                return next((each for each in waiting.items if to_json(each) == item), ABSENT)
        return ABSENT

    def fork(self) -> "DiceMemory":
        twin = DiceMemory()
        twin._occasions, twin._made, twin._taken_back = [*self._occasions], self._made.copy(), dict(self._taken_back)
        return twin
