"""Makes the names of a module's pieces, which are often those of their files, fit for players to read."""

import collections
import re
from collections.abc import Sequence

_ENDING = re.compile(r"\.(png|gif|jpe?g|svg|bmp)$", re.IGNORECASE)
_JOINT = re.compile(r"_|(?<!\d)-|-(?!\d)")  # not the hyphens of 3-4-6


def as_words(name: str) -> str:
    """`heavy-tank.png` is Heavy Tank. A name that was written for people, such as `Anti-tank`, is kept."""
    stem = _ENDING.sub("", name)
    if " " in stem or not (stem != name or "_" in stem or stem.islower()):
        return stem.strip() or name
    words = _JOINT.sub(" ", stem).split()
    if len(words) > 1 and words[0].casefold() == "unit" and words[1][0].isalpha():
        del words[0]
    return " ".join(each.capitalize() if each.islower() else each for each in words) or name


def told_apart(titles: Sequence[str]) -> list[str]:
    """The second Militia is Militia 2, and the second Militia 1-2-4 is Militia 1-2-4 (2)."""
    taken, seen, apart = set(titles), collections.Counter[str](), []
    for stem in titles:
        seen[stem] += 1
        title = stem
        while seen[stem] > 1:
            title = f"{stem} {seen[stem]}" if stem[-1:].isalpha() else f"{stem} ({seen[stem]})"
            if title not in taken:
                break
            seen[stem] += 1
        taken.add(title)
        apart.append(title)
    return apart
