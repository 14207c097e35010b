"""Finds edits to steps of one flowchart that make up for each other, and so are one refactoring."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from rulesdsl.analysis.diff.groups.hybrids import routine_key
from rulesdsl.analysis.diff.groups.model import Group

_MOST_TRIED = 11  # sets of edits to one flowchart, which are all that four edits can make


def cancelling(groups: Iterable[Group], is_proved: Callable[[Sequence[Group]], bool]) -> Iterator[list[Group]]:
    """Sets with no group in common. Each is proved harmless as a whole, and no group of it is by itself."""
    by_host: dict[str | None, list[Group]] = defaultdict(list)
    for group in groups:
        if steps := [each for each in group.changes if each.host]:
            by_host[routine_key(steps[0])].append(group)
    for siblings in (each for each in by_host.values() if len(each) > 1):
        if len(siblings) > 2 or is_proved(siblings):  # which most often saves trying each
            yield from _among([each for each in siblings if not is_proved([each])], is_proved)


def _among(suspects: Sequence[Group], is_proved: Callable[[Sequence[Group]], bool]) -> Iterator[list[Group]]:
    """The smallest first, and of those the closest together. Whatever is left is tried as a whole."""
    places, left = range(len(suspects)), list(suspects)
    sizes = (sorted(itertools.combinations(places, size), key=lambda it: it[-1] - it[0]) for size in places[2:])
    for chosen in itertools.islice(itertools.chain.from_iterable(sizes), _MOST_TRIED - 1):
        if all(suspects[each] in left for each in chosen) and is_proved(found := [suspects[each] for each in chosen]):
            left = [each for each in left if each not in found]
            yield found
    if len(left) > 1 and is_proved(left):
        yield left
