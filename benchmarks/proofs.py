"""`diff` on refactorings of the three series: `python -m benchmarks.proofs [COUNT [SEED]] [--twins] [--no-search]`.

The kinds of refactoring take turns, and so do the series. Each site is drawn at random from all that fit, and is passed
over only if it or its twin does not check. With `--twins`, the same draws are made, and their twins are compared.
With `--no-search` only the prover is asked, which is much quicker where it fails.
"""

import collections
import itertools
import random
import sys
from collections.abc import Iterator

from rulesdsl.analysis.diff.behaviour.findings import Verdict
from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.base.garbage_collection import collect_seldom
from rulesdsl.project.files import DISK
from rulesdsl.project.find import roots_of
from rulesdsl.project.project import Project
from rulesdsl.project.reloading import Reloader
from tests.proofs import is_proved
from tests.refactorings import Refactoring, refactorings

SERIES = ("gts_combat", "tcs", "ffgd")


class Series:
    """Mutable: it gives each of its sites once."""

    def __init__(self, name: str, dice: random.Random) -> None:
        self.name, self.project = name, Project(name)
        self._reloader = Reloader(*roots_of(DISK, name, "."))  # which checks again only what an edit touches
        self.sites = collections.defaultdict(list)
        for each in refactorings(self.project.book):
            self.sites[each.edit.kind].append(each)
        for sites in self.sites.values():
            dice.shuffle(sites)

    def draw(self, kind: str) -> Refactoring | None:
        while self.sites[kind]:
            site = self.sites[kind].pop()
            if all(self._reloader.load(each.files()).loaded.book for each in (site.edit, site.twin)):
                return site
        return None


def drawn(seed: int) -> Iterator[tuple[Series, Refactoring]]:
    dice = random.Random(seed)
    series = [Series(name, dice) for name in SERIES]
    kinds = sorted(set().union(*(each.sites for each in series)))
    dice.shuffle(kinds)
    for turn in itertools.count():
        if not any(sites for each in series for sites in each.sites.values()):
            return
        for place, kind in enumerate(kinds):
            if site := (chosen := series[(turn + place) % len(series)]).draw(kind):
                yield chosen, site


def verdict_on(old: Project, new: Project, searching: bool) -> Verdict:
    if searching:
        return compare(old, new).findings.verdict
    return Verdict.SAME if is_proved(old.book, new.book) else Verdict.UNKNOWN


def main(count: int = 100, seed: int = 0, twins: bool = False, searching: bool = True) -> None:
    collect_seldom()
    verdicts = collections.defaultdict(collections.Counter)
    for series, site in itertools.islice(drawn(seed), count):
        edit = site.twin if twins else site.edit
        verdict = verdict_on(series.project, edit.applied(series.project), searching)
        for row in ("all", f"kind: {edit.kind}", f"place: {site.place}", f"series: {series.name}"):
            verdicts[row][verdict] += 1
        print(f"{verdict:8}{series.name}, {edit}", flush=True)
    for row, counts in sorted(verdicts.items()):
        print(f"{row:32}", ", ".join(f"{number} {verdict}" for verdict, number in counts.most_common()))


if __name__ == "__main__":
    numbers = (int(each) for each in sys.argv[1:] if each not in ("--twins", "--no-search"))
    main(*numbers, twins="--twins" in sys.argv, searching="--no-search" not in sys.argv)
