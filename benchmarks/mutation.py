"""`diff` against brute force, on edited rulebooks: `python -m benchmarks.mutation [BOOK=COUNT …]`.

`games=COUNT` stands for random games. The edits and the oracles are in tests/mutants.py and tests/spectators.py.
"""

import sys
import tempfile
from pathlib import Path

from rulesdsl.base.garbage_collection import collect_seldom
from tests import mutants

COUNTS = {
    "games": 2_080,
    "fire_results.rules": 100,
    "terrain.rules": 100,
    "duel.rules": 20,
    "battle.rules": 20,
    "gts": 40,
    "tcs": 14,
    "ffgd": 14,
}
PER_GAME = 16


def main() -> None:
    collect_seldom()
    counts = {name: int(count) for name, _, count in (word.partition("=") for word in sys.argv[1:])} or COUNTS
    for name, count in counts.items():
        if name == "games":
            games(count)
        else:
            report(name, [*mutants.trials(name, count), *mutants.trials(name, count // 5, refactors=True)])


def games(count: int) -> None:
    found: list[mutants.Trial] = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(-(-count // PER_GAME)):
            found += (trials := list(mutants.game_trials(seed, PER_GAME, Path(folder))))
            complain(f"game {seed}", trials)
        for kind in sorted({each.edit.kind for each in found}):
            print(f"  {kind}: {figures([each for each in found if each.edit.kind == kind])}")
    print(f"games: {figures(found)}", flush=True)


def report(name: str, trials: list[mutants.Trial]) -> None:
    print(f"{name}: {figures(trials)}", flush=True)
    complain(name, trials)


def figures(trials: list[mutants.Trial]) -> str:
    changed, others = [each for each in trials if each.differs], [each for each in trials if not each.differs]
    counts = {
        "mutants": len(trials),
        "known to change play": len(changed),
        "with a witness": sum(each.verdict == "differs" for each in changed),
        "wrongly same": sum(each.verdict == "same" for each in changed),
        "others proved same": sum(each.verdict == "same" for each in others),
        "others unknown": sum(each.verdict == "unknown" for each in others),
        "false witnesses": sum(len(each.false_witnesses) for each in trials),
        "witnesses too long to check": sum(each.unchecked for each in trials),
    }
    return ", ".join(f"{label} {number}" for label, number in counts.items())


def complain(name: str, trials: list[mutants.Trial]) -> None:
    for each in trials:
        if each.false_witnesses or (each.differs and each.verdict != "differs"):
            print(f"  {name}, {each.verdict}: {each.edit}", *(w.commands for w in each.false_witnesses), flush=True)


if __name__ == "__main__":
    main()
