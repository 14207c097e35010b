"""Rewrites the old version in the new one's wording, as `renames.detect.align` rewrites it in the new names.

What is left to differ is then no rewording: which text is shown, and what goes into its holes. Any pairing of texts is
sound, since it only claims that one is a rewording of the other. A pairing that had to be guessed may be the wrong
one, though, so no witness rests on it.
"""

import difflib
import functools
import re
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from rulesdsl.analysis.diff.fingerprints import hole_fingerprint, outline_fingerprint
from rulesdsl.analysis.diff.observed.shown_texts import Marked, changed, guards_of, holes_of
from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.wording.messages import Words

_INVARIANTS = ""  # stands among the names of routines
_MOST_WEIGHED = 10_000  # pairs of texts

_Wordings = Mapping[Words, tuple[str, code.Shown]]  # a routine that has each wording, and its text there


class Reworded(NamedTuple):
    book: Book
    steady: frozenset[Words]  # the texts that surely stand for the same in both versions
    renumbered: tuple[str, ...]  # the routines with a text that now states another number


def words_of(text: code.Shown) -> Words:
    return tuple(part if isinstance(part, str) else None for part in text.parts)


def reworded(old: Marked, new: Marked, telling: Callable[[str], bool]) -> Reworded:
    """`telling` says of a routine whether it might give a secret away by which of its texts it shows."""
    before, after = _roots(old.book), _roots(new.book)
    pairs = _Pairs(_read_reasons(old), _read_reasons(new))
    for name in (each for each in before if each in after):
        pairs.by_place(before[name], after[name], functools.partial(telling, name))
    pairs.by_likeness(before, after)
    roots = {name: pairs.applied(root) for name, root in before.items()}
    counts = [Counter(words_of(text) for root in each.values() for text in _texts(root)) for each in (roots, after)]
    steady = {words for words, count in counts[0].items() if counts[1][words] == count} - pairs.guessed
    renumbered = [
        name for name, root in before.items() if name and not pairs.renumbered.isdisjoint(map(id, _texts(root)))
    ]
    invariants = roots.pop(_INVARIANTS)
    return Reworded(attrs.evolve(old.book, routines=roots, invariants=invariants), frozenset(steady), tuple(renumbered))


def _roots(book: Book) -> dict[str, Any]:
    return {**book.routines, _INVARIANTS: book.invariants}


def _read_reasons(version: Marked) -> set[int]:
    guards = (lines for menu in version.read_menus for lines in guards_of(version.book, menu).values())
    return {id(line.reason) for lines in guards for line in lines}


def _texts(root: object) -> list[code.Shown]:
    return [node for node in code.walk(root) if isinstance(node, code.Shown)]


def _outermost(root: object) -> Iterator[code.Shown]:
    for node in [root] if isinstance(root, code.Shown) else code.parts_of(root):
        yield from [node] if isinstance(node, code.Shown) else _outermost(node)


class _Pairs:
    """Mutable. For texts of the old version: the new wording, with the place of an old hole for each of its own."""

    def __init__(self, *fixed: Container[int]) -> None:
        self._fixed = fixed  # the ids of texts that are values too, and so stay as they are
        self._parts: dict[int, tuple[str | int, ...]] = {}
        self._taken: set[int] = set()  # ids of new texts
        self.guessed: set[Words] = set()
        self.renumbered: set[int] = set()  # ids of old texts

    def by_place(self, old: object, new: object, telling: Callable[[], bool]) -> None:
        """For a routine in which nothing but texts has changed. Texts that only change places are not reworded."""
        words = [list(map(words_of, _texts(each))) for each in (old, new)]
        if Counter(words[0]) == Counter(words[1]) or outline_fingerprint(old) != outline_fingerprint(new):
            return
        pairs = list(zip(_outermost(old), _outermost(new), strict=True))
        joint = {(words_of(was), words_of(now)) for was, now in pairs}
        # Two texts that read alike in one version and not in the other tell a player more in that other.
        if any(len({pair[index] for pair in joint}) < len(joint) for index in (0, 1)) and telling():
            return
        for was, now in pairs:
            self._pair(was, now)

    def by_likeness(self, before: Mapping[str, object], after: Mapping[str, object]) -> None:
        """For wording that has gone from the book and wording that has come, wherever it stands."""
        old, new = (
            [(name, text) for name, root in roots.items() for text in _texts(root) if id(text) not in done]
            for roots, done in ((before, self._parts), (after, self._taken))
        )
        had, has = ({words_of(text): (name, text) for name, text in each} for each in (old, new))
        for was, now in _likeliest_first(had, has):
            if was in had and now in has and _places(had[was][1], has[now][1]) is not None:
                del had[was]
                model = has.pop(now)[1]
                self.guessed.add(now)
                for text in (text for _, text in old if words_of(text) == was):
                    self._pair(text, model)

    def _pair(self, old: code.Shown, new: code.Shown) -> None:
        same_words = words_of(old) == words_of(new)
        places = list(range(len(holes_of(old)))) if same_words else _places(old, new)
        if places is None or id(old) in self._fixed[0] or id(new) in self._fixed[1]:
            return
        strangers = set(map(hole_fingerprint, holes_of(new))) - set(map(hole_fingerprint, holes_of(old)))
        if len(strangers) > 1 and not same_words:
            self.guessed.add(words_of(new))
        if _numbers(old) - _numbers(new) and _numbers(new) - _numbers(old):
            self.renumbered.add(id(old))
        order = iter(places)
        self._parts[id(old)] = tuple(part if isinstance(part, str) else next(order) for part in new.parts)
        self._taken.add(id(new))
        for place, hole in zip(places, holes_of(new), strict=True):
            inner = [list(_outermost(each)) for each in (holes_of(old)[place], hole)]
            if Counter(map(words_of, inner[0])) != Counter(map(words_of, inner[1])) and len(inner[0]) == len(inner[1]):
                for was, now in zip(*inner, strict=True):
                    self._pair(was, now)

    def applied(self, root: Any) -> Any:
        def reword(was: Any, now: Any) -> Any:
            if (parts := self._parts.get(id(was))) is None:
                return now
            holes = holes_of(now)
            return attrs.evolve(now, parts=tuple(each if isinstance(each, str) else holes[each] for each in parts))

        return changed(root, reword) if self._parts and any(id(each) in self._parts for each in _texts(root)) else root


def _likeliest_first(had: _Wordings, has: _Wordings) -> list[tuple[Words, Words]]:
    """Pairs of a wording that has gone and one that has come: those in one routine first, then the most alike."""
    gone, come = [each for each in had if each not in has], [each for each in has if each not in had]
    weighed = len(gone) * len(come) <= _MOST_WEIGHED
    pairs = [(was, now) for was in gone for now in come if weighed or had[was][0] == has[now][0]]
    return sorted(pairs, key=lambda pair: (had[pair[0]][0] != has[pair[1]][0], -_likeness(*pair) if weighed else 0))


def _numbers(text: code.Shown) -> set[str]:
    return {number for part in text.parts if isinstance(part, str) for number in re.findall(r"\d+", part)}


def _places(old: code.Shown, new: code.Shown) -> list[int] | None:
    """For each hole of the new text, the old one that it stands for. None if they do not show as many things."""
    before, after = ([hole_fingerprint(hole) for hole in holes_of(each)] for each in (old, new))
    gone, come = _lacking(before, after), _lacking(after, before)
    if len(gone) != len(come):
        return list(range(len(before))) if len(before) == len(after) else None
    twins = dict(zip(come, gone, strict=True))
    return [before.index(twins.get(each, each)) for each in after]


def _lacking(fingerprints: Sequence[Hashable], others: Sequence[Hashable]) -> list[Hashable]:
    return [each for each in dict.fromkeys(fingerprints) if each not in others]


def _likeness(old: Words, new: Words) -> float:
    before, after = ("".join(part or "{}" for part in each) for each in (old, new))
    return difflib.SequenceMatcher(None, before, after).ratio()
