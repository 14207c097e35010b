"""The prover alone against the machine: `python -m benchmarks.soundness [defines=N] [programs=N] [games=N]`.

The edits and the oracles are in tests/proofs.py. The status is 1 if a proved edit was seen to change play.
"""

import sys
import tempfile
from collections.abc import Iterator

from rulesdsl.base.garbage_collection import collect_seldom
from tests import proofs

COUNTS = {"defines": 1_000, "programs": 96, "games": 96}
PER_RULEBOOK = 12


def trials(name: str, count: int) -> Iterator[proofs.Trial]:
    if name == "defines":
        yield from proofs.define_trials(range(count))
        return
    of_one = {"programs": proofs.program_trials, "games": proofs.game_trials}[name]
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(-(-count // PER_RULEBOOK)):
            yield from of_one(seed, PER_RULEBOOK, folder)


def main() -> int:
    collect_seldom()
    counts = {name: int(count) for name, _, count in (word.partition("=") for word in sys.argv[1:])} or COUNTS
    wrong = []
    for name, count in counts.items():
        found = list(trials(name, count))
        figures = {
            "edits": len(found),
            "seen to differ": sum(each.differs for each in found),
            "of those, proved": sum(each.is_wrong for each in found),
            "others proved": sum(each.proved and not each.differs for each in found),
        }
        print(f"{name}: {'; '.join(f'{label} {number}' for label, number in figures.items())}", flush=True)
        wrong += [each for each in found if each.is_wrong]
    for each in wrong:
        print(f"wrongly proved: {each.edit}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
