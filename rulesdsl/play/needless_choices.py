"""Choices with nothing to pick. The rules put one only because leaving it out could tell the other side a secret."""

from collections.abc import Callable

from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.game import Game
from rulesdsl.play.questions.answers import lone_answer


def skip_needless(game: Game, is_unwatched: Callable[[str | None], bool]) -> bool:
    """Answer the waiting choice if it has only one answer, and no other person could tell that its side was not asked.

    It is journaled as a standing answer is, so that an undo passes over it.
    """
    pause, answer = game.waiting, lone_answer(game.waiting)
    if answer is ABSENT or not isinstance(pause, Decision | Selection) or not is_unwatched(pause.side):
        return False
    game.answer(answer, by_standing=True)
    return True
