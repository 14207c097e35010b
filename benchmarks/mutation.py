"""`diff` against brute force, on edited rulebooks: `python -m benchmarks.mutation [BOOK=COUNT …]`.

tests/mutants.py makes the edits and holds the oracle.
"""

import sys

from rulesdsl.base.collector import collect_seldom
from tests import mutants

COUNTS = {
    "fire_results.rules": 100,
    "terrain.rules": 100,
    "duel.rules": 20,
    "battle.rules": 20,
    "gts": 40,
    "tcs": 14,
    "ffgd": 14,
}


def main() -> None:
    collect_seldom()
    counts = {name: int(count) for name, _, count in (word.partition("=") for word in sys.argv[1:])} or COUNTS
    for name, count in counts.items():
        edited = list(mutants.trials(name, count))
        refactored = list(mutants.trials(name, count // 5, refactors=True))
        changed = [each for each in edited if each.differs]
        missed = [each for each in changed if each.verdict != "differs"]
        figures = {
            "mutants": len(edited),
            "known to change play": len(changed),
            "with a witness": len(changed) - len(missed),
            "wrongly same": sum(each.verdict == "same" for each in missed),
            "false witnesses": sum(len(each.false_witnesses) for each in edited + refactored),
            "witnesses too long to check": sum(each.unchecked for each in edited),
            "refactorings": len(refactored),
            "proved same": sum(each.verdict == "same" for each in refactored),
            "said to differ": sum(each.verdict == "differs" for each in refactored),
        }
        print(f"{name}: " + ", ".join(f"{label} {number}" for label, number in figures.items()), flush=True)
        for each in missed + [each for each in edited + refactored if each.false_witnesses]:
            print(f"  {each.verdict}: {each.edit}", *(witness.commands for witness in each.false_witnesses), flush=True)


if __name__ == "__main__":
    main()
