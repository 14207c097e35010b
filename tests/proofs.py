"""The verdict of the prover alone, with no search to help it."""

from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.symbolic.prover import Prover
from rulesdsl.analysis.diff.versions import Versions


def is_proved(old, new):
    """Whether all that two books share is unchanged or proved the same."""
    pair = VersionPair(old, Versions(old, new).old, new)
    prover, same = Prover(pair.old, pair.new), set()
    for group in pair.bottom_up:
        if pair.touched.isdisjoint(group) or (
            pair.changed.isdisjoint(group) and same.union(group).issuperset(u for it in group for u in pair.uses(it))
        ):
            same.update(group)
        else:
            same |= prover.same_among(group, pair.changed, same.__contains__)
    return same >= pair.old.all.keys() & pair.new.all.keys() and not (
        pair.editions.misspelt or pair.editions.renumbered
    )
