"""Rename detection: matches the names that one version has lost with those that the next has gained.

A rename pairs a name that only the old version has with one that only the new has, in the same role and under the
same owner. So `align` is one-to-one, and the book that it makes plays as the old one does, name for name: a mistaken
pair can only show up as a change. What must never happen is that two unrelated things are paired just because one
went and one came, so every pair needs evidence.

The evidence is gathered in rounds. Names still in doubt are masked, which lets declarations be compared while the
things that they mention, themselves included, are being renamed too. Where two paired declarations have masks in the
same place, that is a *use* in favour of pairing the names beneath. Each round takes the pairs whose names prefer each
other to all rivals, which unmasks more for the next.
"""

import difflib
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.analysis.diff.renames.names import DeclaredName, NameRole, Renamer, declared, parameter_names
from rulesdsl.analysis.diff.renames.tokens import Mentions, Tokens
from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.book.schema import About
from rulesdsl.book.types import EnumType, innermost

Pair: TypeAlias = tuple[DeclaredName, DeclaredName]

_MOST_ROUNDS = 30
_MOST_PAIRS = 2_500  # among the names of one role and owner; beyond it, only the promising ones are weighed
_MOST_WORK = 4_000_000  # the product of the lengths of two runs of tokens that are worth aligning
# How many unmasked tokens make a declaration too particular to be alike by chance. The other roles never are.
_PARTICULAR = {
    NameRole.ROUTINE: 16,
    NameRole.ACTION: 16,
    NameRole.STEP: 14,
    NameRole.ENUM: 2,
    NameRole.KIND: 2,
    NameRole.MEMBER: 3,
    NameRole.ATTRIBUTE: 4,
}
_END_OF_PATTERN = re.compile(r"(`[^`\n]+`|\w+\??) *(?:,|$)")
_CODE = (NameRole.ROUTINE, NameRole.ACTION, NameRole.STEP)
_ORDERING = (code.Operator.LESS, code.Operator.AT_MOST, code.Operator.GREATER, code.Operator.AT_LEAST)


@attrs.frozen
class Renames:
    # Old to new, for each name whose own text differs: the steps of a renamed flowchart are not here.
    pairs: Mapping[DeclaredName, DeclaredName] = attrs.field(factory=dict)

    def __bool__(self) -> bool:
        return bool(self.pairs)

    def to_new(self, name: DeclaredName) -> DeclaredName:
        return self.pairs.get(name) or DeclaredName(name.role, name.text, name.owner and self.to_new(name.owner))

    def to_old(self, name: str, within: str | None = None) -> str:
        """What the old version calls something, or else the name itself. A step goes by `flow.step`.

        One text may be a new name in one place and an old one in another. `within`, the new name of the routine that
        a command runs, settles that for parameters.
        """
        found = [(old, new) for old, new in self.pairs.items() if new.role is not NameRole.STEP and new.text == name]
        if within is not None:
            hosts = (within, within.rpartition(".")[0])
            found = [(old, new) for old, new in found if new.role is not NameRole.PARAMETER or str(new.owner) in hosts]
        if found:
            return min(found, key=lambda pair: (pair[1].role is NameRole.PARAMETER) == (within is None))[0].text
        for old, new in self.pairs.items():
            if new.role in (NameRole.STEP, NameRole.ACTION) and str(new) == name:
                return str(old)
        host, dot, inner = name.rpartition(".")
        return f"{self.to_old(host)}.{inner}" if dot else name


def align(old: Book, renames: Renames) -> Book:
    """The old book in the new one's names. Its spans still lead to the old text."""
    return Renamer(old, lambda name: renames.pairs.get(name, name).text).book() if renames else old


def find_renames(old: Book, new: Book) -> Renames:
    before, after = declared(old), declared(new)
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    if not {(name.role, name.owner) for name in gone} & {(name.role, name.owner) for name in come}:
        return Renames()
    search = _Search(_Version(old, before, Mentions(old)), _Version(new, after, Mentions(new)))
    for _ in range(_MOST_ROUNDS):
        if not search.advance():
            break
    return Renames({was: now for was, now in search.paired.items() if was.text != now.text})


@attrs.frozen
class _Version:
    book: Book
    names: Mapping[DeclaredName, About]
    mentions: Mentions

    @functools.cached_property
    def matched(self) -> set[str]:
        """The words that end a pattern of some `match`."""
        forks = (node for node in code.walk(tuple(self.book.routines.values())) if isinstance(node, code.If))
        return {word.strip("`") for fork in forks for arm in fork.arms for word in _END_OF_PATTERN.findall(arm.text)}


@attrs.frozen
class _Mask:
    role: NameRole
    text: str | None  # kept where both versions have it under owners that are still in doubt


class _Search:
    """It is mutable: `paired` grows, from the names that both versions have."""

    def __init__(self, old: _Version, new: _Version) -> None:
        self.old, self.new = old, new
        self.paired: dict[DeclaredName, DeclaredName] = {}
        self._pair_namesakes()

    def advance(self) -> bool:
        weighed = _Round(self.old, self.new, self.paired)
        found = _mutual(weighed.scores(exact=True)) or _mutual(weighed.scores(exact=False))
        self.paired.update(found)
        self._pair_namesakes()
        return bool(found)

    def _pair_namesakes(self) -> None:
        for name in self.old.names:
            if name not in self.paired and (name.owner is None or name.owner in self.paired):
                twin = DeclaredName(name.role, name.text, name.owner and self.paired[name.owner])
                if twin in self.new.names:
                    self.paired[name] = twin


def _mutual(scores: Mapping[Pair, float]) -> list[Pair]:
    """The pairs that beat every other pair of either name. A tie pairs nothing."""
    rivals: dict[tuple[int, DeclaredName], list[float]] = defaultdict(list)
    for pair, score in scores.items():
        for key in enumerate(pair):
            rivals[key] = sorted([*rivals[key], score], reverse=True)[:2]
    return [
        pair
        for pair, score in scores.items()
        if all(rivals[key][0] == score and score not in rivals[key][1:] for key in enumerate(pair))
    ]


@attrs.frozen
class _Evidence:
    """What speaks for pairing two names."""

    likeness: float  # of their masked declarations, from 0 to 1
    uses: int
    share: float  # of their mentions that are such uses
    worded_alike: bool  # they have the same title or citations
    particular: bool  # see `_PARTICULAR`

    @property
    def used_alike(self) -> bool:
        return self.share > 0.5

    def pairs_equal(self, role: NameRole, tokens: Tokens) -> bool:
        """Whether it is enough for two names whose masked declarations are both `tokens`."""
        if self.particular or self.worded_alike:
            return True
        if role is NameRole.STEP:  # its own heading counts as a use, which says nothing if the step is empty
            return self.used_alike and (bool(tokens) or self.uses > 1)
        return self.used_alike or any(map(_is_named_step, tokens))

    def pairs_edited(self, role: NameRole) -> bool:
        """Whether it is enough for two names whose masked declarations differ."""
        if role in _CODE:
            least = 0.75 if self.used_alike else 0.9
            return (self.worded_alike and self.likeness >= 0.3) or (self.particular and self.likeness >= least)
        backed = self.worded_alike or self.particular or (self.share == 1 and self.uses > 2)
        return self.used_alike and self.likeness >= 0.5 and backed


class _Round:
    """Scores the candidate pairs, given the names that are paired so far."""

    def __init__(self, old: _Version, new: _Version, paired: Mapping[DeclaredName, DeclaredName]) -> None:
        self.old, self.new, self.paired = old, new, paired
        taken = set(paired.values())
        self.gone = [name for name in old.names if name not in paired]
        self.come = [name for name in new.names if name not in taken]
        masks = self._masks(taken)
        self._as_old: dict[Hashable, Hashable] = {name: paired.get(name) or masks[name] for name in old.names}
        self._as_new: dict[Hashable, Hashable] = {name: masks[name] for name in self.come}
        self._masked = {(0, name): _masked(old.mentions.declarations.get(name, ()), self._as_old) for name in self.gone}
        self._masked |= {
            (1, name): _masked(new.mentions.declarations.get(name, ()), self._as_new) for name in self.come
        }
        self.uses: Counter[Pair] = Counter()
        self.mentioned: Counter[tuple[int, Hashable]] = Counter()
        self.in_place: set[Pair] = set()  # they stand alike in their owners' own lists
        self._count_uses()

    def _masks(self, taken: set[DeclaredName]) -> dict[DeclaredName, _Mask]:
        """For each name in doubt. `taken` has the new names that are paired."""
        shared = {(name.role, name.text) for name in self.gone if name.owner and name.owner not in self.paired}
        shared &= {(name.role, name.text) for name in self.come if name.owner and name.owner not in taken}
        return {
            name: _Mask(name.role, name.text if (name.role, name.text) in shared else None)
            for name in (*self.gone, *self.come)
        }

    def _count_uses(self) -> None:
        old, new = self.old, self.new
        for name, twin in self.paired.items():
            if name.role is not NameRole.STEP:  # a step's tokens are among its flowchart's
                self._count(old.mentions.declarations.get(name, ()), new.mentions.declarations.get(twin, ()), name)
        for key, tokens in old.mentions.others.items():
            if key in new.mentions.others:
                self._count(tokens, new.mentions.others[key], None)

    def _count(self, before: Tokens, after: Tokens, holder: DeclaredName | None) -> None:
        left, right = _masked(before, self._as_old), _masked(after, self._as_new)
        listing = holder is not None and holder.role in (NameRole.ENUM, NameRole.KIND)
        for version, (tokens, masked) in enumerate(((before, left), (after, right))):
            found = (token for token, mask in zip(tokens, masked, strict=True) if isinstance(mask, _Mask))
            self.mentioned.update((version, token) for token in found if not listing)
        if not any(isinstance(token, _Mask) for token in left):
            return
        for first, second in _alike(left, right):
            was, now = before[first], after[second]
            if isinstance(left[first], _Mask) and isinstance(was, DeclaredName) and isinstance(now, DeclaredName):
                if listing:
                    self.in_place.add((was, now))
                else:
                    self.uses[was, now] += 1

    def scores(self, exact: bool) -> dict[Pair, float]:
        groups: dict[Hashable, tuple[list[DeclaredName], list[DeclaredName]]] = defaultdict(lambda: ([], []))
        for name in self.gone:
            if name.owner is None or name.owner in self.paired:
                owner = name.owner and self.paired[name.owner]
                groups[name.role, owner, exact and self._masked[0, name]][0].append(name)
        for name in self.come:
            groups[name.role, name.owner, exact and self._masked[1, name]][1].append(name)
        scores = {}
        for gone, come in groups.values():
            crowded = len(gone) * len(come) > _MOST_PAIRS
            for pair in ((was, now) for was in gone for now in come):
                promising = not crowded or pair in self.uses or self._same_wording(pair)
                if promising and self._possible(pair) and (score := self._score(pair)):
                    scores[pair] = score
        return scores

    def _score(self, pair: Pair) -> float:
        """0 if there is too little evidence."""
        was, now = pair
        left, right = self._masked[0, was], self._masked[1, now]
        evidence = _Evidence(
            likeness=_likeness(left, right),
            uses=self.uses[pair],
            share=self.uses[pair] / max(self.mentioned[0, was], self.mentioned[1, now], 1),
            worded_alike=self._same_wording(pair),
            particular=was.role in _PARTICULAR and min(_unmasked(left), _unmasked(right)) >= _PARTICULAR[was.role],
        )
        if was.role is NameRole.PARAMETER:
            enough = left == right and self._same_place(pair)
        elif left == right:
            enough = (pair in self.in_place and self._used_unnamed(pair)) or evidence.pairs_equal(was.role, left)
        else:
            enough = evidence.pairs_edited(was.role)
        if not enough:
            return 0
        return 1 + 2 * evidence.likeness + 2 * evidence.share + evidence.worded_alike + (pair in self.in_place) / 2

    def _used_unnamed(self, pair: Pair) -> bool:
        """Whether two members that checked code never names are still put to the same use.

        That is so of a side, of a row with attributes, and of the last arm of a `match`, which becomes an `else`.
        """
        was, now = pair
        if was.role is not NameRole.MEMBER or self.mentioned[0, was] or self.mentioned[1, now]:
            return False
        assert was.owner and now.owner
        if was.owner.text == self.old.book.schema.sides.name:
            return len(self.old.book.schema.sides.members) == len(self.new.book.schema.sides.members)
        return bool(self._masked[0, was]) or (was.text in self.old.matched and now.text in self.new.matched)

    def _same_wording(self, pair: Pair) -> bool:
        was, now = self.old.names[pair[0]], self.new.names[pair[1]]
        return bool((was.title and was.title == now.title) or (was.cites and set(was.cites) == set(now.cites)))

    def _same_place(self, pair: Pair) -> bool:
        """Whether two parameters stand at one place, in routines that do much the same with them."""
        was, now = pair
        assert was.owner and now.owner
        before, after = parameter_names(self.old.book, str(was.owner)), parameter_names(self.new.book, str(now.owner))
        if before.index(was) != after.index(now):
            return False
        left = _masked(self.old.mentions.declarations[was.owner], self._as_old)
        return _likeness(left, _masked(self.new.mentions.declarations[now.owner], self._as_new)) >= 0.6

    def _possible(self, pair: Pair) -> bool:
        was, now = pair
        old, new = self.old.book, self.new.book
        if was.role in (NameRole.ROUTINE, NameRole.ACTION):
            if type(old.routines[str(was)]) is not type(new.routines[str(now)]):
                return False
            if (str(was) in old.schema.signatures) != (str(now) in new.schema.signatures):
                return False
            return was.owner is None or not _orders_actions(old, was.owner.text)
        if was.role is NameRole.FIELD and was.owner and was.owner.text in old.schema.kinds:
            return all(now.text not in old.schema.kinds[kind].slots for kind in old.schema.family(was.owner.text))
        return was.role is not NameRole.DIE or now.text not in old.schema.dice


def _orders_actions(book: Book, menu: str) -> bool:
    """A menu's kinds of action are ordered by name, so where that order is read, a new name is a new rule."""
    for node in code.walk((*book.routines.values(), *book.starts.values())):
        if isinstance(node, code.Binary) and node.operator in _ORDERING:
            type_ = node.left.type
        elif isinstance(node, code.Builtin) and node.native is not code.Native.KIND:
            type_ = node.type
        else:
            continue
        if isinstance(inner := innermost(type_), EnumType) and inner.name == f"{menu}.kind":
            return True
    return False


def _is_named_step(token: Hashable) -> bool:
    """Whether it is a step whose name both versions have."""
    return isinstance(token, _Mask) and token.role is NameRole.STEP and token.text is not None


def _unmasked(tokens: Tokens) -> int:
    return sum(not isinstance(each, _Mask) or each.text is not None for each in tokens)


def _masked(tokens: Tokens, masks: Mapping[Hashable, Hashable]) -> Tokens:
    return tuple(masks.get(token, token) for token in tokens)


def _alike(left: Tokens, right: Tokens) -> Iterator[tuple[int, int]]:
    """The places at which two runs of tokens agree."""
    most = min(len(left), len(right))
    head = next((place for place in range(most) if left[place] != right[place]), most)
    tail = next((place for place in range(most - head) if left[-1 - place] != right[-1 - place]), most - head)
    yield from ((place, place) for place in range(head))
    yield from ((len(left) - place, len(right) - place) for place in range(1, tail + 1))
    middles = left[head : len(left) - tail], right[head : len(right) - tail]
    if len(middles[0]) * len(middles[1]) <= _MOST_WORK:
        for first, second, size in difflib.SequenceMatcher(None, *middles, autojunk=False).get_matching_blocks():
            if size > 1:  # one token alone agrees by chance
                yield from ((head + first + place, head + second + place) for place in range(size))


def _likeness(left: Tokens, right: Tokens) -> float:
    return 1 if left == right else 2 * sum(1 for _ in _alike(left, right)) / (len(left) + len(right))
