"""Today's look-ahead bot against release 1's, in release 1's `gts_demo`. Each seed is played from both sides.

python -m benchmarks.bot_match [SEEDS]

Each engine has the game in a process of its own, with the same seed, and is told the other's answers.
"""

import collections
import os
import subprocess
import sys

from benchmarks.release_1 import Engine, release_1, today_on_old_rules

# Both engines have these names in `benchmarks.bot`, but for the one that starts a game.
_PLAYER = """
import ast, gc, sys
from benchmarks import bot
gc.set_threshold(100_000)
project, start = bot.Project("gts_demo"), getattr(bot, "stage", None) or bot.start_game
while line := sys.stdin.readline():
    seed, side = ast.literal_eval(line)
    game = bot.Game(start(project, bot.Terms(bot.choose_scenario(project, None), seed=seed)))
    while (pause := game.waiting) is not None:
        if isinstance(pause, bot.Roll | bot.Draw):
            game.throw()
        elif pause.side == side:
            game.answer(answer := bot.bot_answer(game, bot.LOOKAHEAD))
            print("answer", repr(answer), flush=True)
        else:
            print("waiting", flush=True)
            game.answer(ast.literal_eval(sys.stdin.readline()))
    print("result", game.now.stop.result, flush=True)
"""
SIDES = ("allied", "german")


class _Player:
    def __init__(self, engine: Engine) -> None:
        environment = os.environ | {"PYTHONPATH": str(engine.tree)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PLAYER], cwd=engine.tree, env=environment, text=True, **pipes
        )

    def tell(self, line: str) -> None:
        print(line, file=self._process.stdin, flush=True)

    def hear(self) -> tuple[str, str]:
        word, _, rest = self._process.stdout.readline().strip().partition(" ")
        return word, rest

    def leave(self) -> None:
        self._process.communicate()


def _winner(players: list[_Player], seed: int, sides: tuple[str, ...]) -> str:
    for player, side in zip(players, sides, strict=True):
        player.tell(repr((seed, side)))
    while True:
        (word, rest), (other_word, other_rest) = (player.hear() for player in players)
        if word == "result":
            assert (other_word, other_rest) == (word, rest)
            return rest
        assert {word, other_word} == {"answer", "waiting"}, "the engines have parted"
        players[word == "answer"].tell(rest or other_rest)


def main(seeds: str = "15") -> None:
    players, wins = [_Player(today_on_old_rules()), _Player(release_1())], collections.Counter[str]()
    for seed in range(int(seeds)):
        for sides in (SIDES, SIDES[::-1]):
            winner = _winner(players, seed, sides)
            wins["today" if winner == sides[0] else "release 1" if winner == sides[1] else "drawn"] += 1
        print(dict(wins), flush=True)
    for player in players:
        player.leave()


if __name__ == "__main__":
    main(*sys.argv[1:])
