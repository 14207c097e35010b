"""Pins down the decisions of a flowchart that has too many to list, so that each later trial is quick.

They are left to chance if the result then has other odds. Otherwise they are the few answers that reach the difference.
"""

from collections.abc import Sequence

from rulesdsl.analysis.diff.behaviour.compare import Divergence, VersionRun, Way, walk, ways
from rulesdsl.analysis.diff.behaviour.situations import LazySituation
from rulesdsl.analysis.diff.behaviour.trials import TOO_BIG, WALKS, Trials, read_written
from rulesdsl.analysis.diff.witnesses.happenings import shifts_the_result
from rulesdsl.analysis.diff.witnesses.thinning import thin
from rulesdsl.kernel.values import Value

_EFFORT = 60_000


def pin_answers(trials: Trials, situation: LazySituation) -> None:
    """Sets `trials.at_random` or `trials.ways`, if the situation has too many decisions to list."""
    if not (trials.ways or TOO_BIG in situation.doubts):
        return
    if not trials.ways and shifts_the_result(trials, situation):
        trials.at_random = True
        return
    partings = ((way, _parting(trials, situation, way)) for way in trials.ways or ways(WALKS))
    way, found = next(((way, found) for way, found in partings if found), (None, None))
    if way is None or found is None:
        return
    best, stop = found.answers, trials.effort + _EFFORT

    def only(script: Sequence[Value]) -> bool:
        nonlocal best
        shorter = trials.effort < stop and _parting(trials, situation, Way(way.seed, 1, tuple(script)))
        if shorter and len(shorter.answers) <= len(best):
            best = shorter.answers
            return True
        return False

    thin(best, only)
    trials.ways = [Way(way.seed, 1, best)]


def _parting(trials: Trials, situation: LazySituation, way: Way) -> Divergence | None:
    def walked(runs: list[VersionRun]) -> Divergence | None:
        if walk(runs, way):
            read_written(situation, runs)
            return walk(runs, way)
        return None

    return trials.attempt(situation, walked)
