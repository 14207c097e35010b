"""Merges two versions of some prose into one tree, with its insertions and deletions marked word by word."""

import collections
import difflib
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import attrs

from rulesdsl.analysis.diff.passages import gist
from rulesdsl.formats.prose.markdown import Node, Part, Tag, nodes_in, plain_text

MARKS = (Tag.INSERTED, Tag.DELETED)
GAP = "…"  # stands for what is left out

_HAN, _HIRAGANA, _KATAKANA = (
    "\u3400-\u9fff\uf900-\ufaff々〆",
    "\u3041-\u309f",
    "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f",
)
_UNSPACED = f"{_HAN}{_HIRAGANA}{_KATAKANA}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # with Thai, Lao, Burmese and Khmer
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f])"
_SPACED_WORD = rf"(?:(?<!{_LETTER})[-+−](?=\d))?{_LETTER}+(?:(?:['’]|(?<=\d)[.,:/](?=\d)){_LETTER}+)*"
# Japanese has no spaces, but its script changes where a word does. With no kana to go by, each character is a word.
_WORDS = re.compile(rf"{_SPACED_WORD}|[^\S\n]+|.", re.DOTALL)
_JAPANESE_WORDS = re.compile(rf"[{_HAN}]+|[{_HIRAGANA}]+|[{_KATAKANA}]+|{_WORDS.pattern}", re.DOTALL)
_KANA = re.compile(f"[{_HIRAGANA}{_KATAKANA}]")

_LINES = (Tag.PARAGRAPH, Tag.CELL, Tag.HEADING_CELL)  # these hold words, and the others hold blocks
_LEAST_SHARED = 0.4  # of their words, for two texts to be versions of each other
_LONGEST_ISLAND = 3  # letters: so little between two changes is easier to read as part of them
_CHOPPY = 4  # a text that keeps under half of its words, in so many pieces, is easier to read as written anew
_MOST_PAIRS = 40_000  # of blocks that are tried against each other
_MANY_WORDS = 2_000


class _Word(NamedTuple):
    text: str
    within: tuple[Node, ...] = ()  # the emphasis and links around it, with no parts


def redlined(old: Iterable[Part], new: Iterable[Part]) -> tuple[Node, ...]:
    """Of two lists of blocks. Emphasis and the wrapping of lines are no change."""
    before, after = ([each for each in parts if isinstance(each, Node)] for parts in (old, new))
    blocks: list[Node] = []
    matcher = difflib.SequenceMatcher(None, list(map(gist, before)), list(map(gist, after)), autojunk=False)
    for tag, a, b, c, d in matcher.get_opcodes():
        blocks += after[c:d] if tag == "equal" else itertools.starmap(merged, _paired(before[a:b], after[c:d]))
    return tuple(blocks)


def redlined_line(old: Sequence[Part], new: Sequence[Part]) -> tuple[Part, ...]:
    pattern = _pattern_for(plain_text([*old, *new]))
    return _redlined_words(list(_words(old, pattern)), list(_words(new, pattern)))


def redlined_items(old: Sequence[str], new: Sequence[str], between: str) -> tuple[tuple[Part, ...], ...]:
    """Two orders of the same things. In each, those are marked that stand elsewhere in the other."""
    lines: tuple[list[Part], list[Part]] = [], []
    for place, (line, own, other) in enumerate(zip(lines, (old, new), (new, old), strict=True)):
        is_swap = len(own) == len(other) and sum(a != b for a, b in zip(own, other, strict=True)) == 2
        blocks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        stayed = {each[place] + step for each in blocks for step in range(each.size)}
        for at, item in enumerate(own):
            has_moved = item != other[at] if is_swap else at not in stayed
            line += [between, Node(MARKS[1 - place], (item,)) if has_moved else item]
    return tuple(tuple(line[1:]) for line in lines)


def is_marked(*parts: Part) -> bool:
    return any(each.tag in MARKS for each in nodes_in(parts))


def without(mark: Tag, parts: Iterable[Part], *, unmarked: bool = False) -> tuple[Part, ...]:
    """One version again, in which the other mark stays unless it is to be `unmarked`."""
    kept: list[Part] = []
    for part in parts:
        if isinstance(part, str) or not is_marked(part):
            kept.append(part)
        elif part.tag is not mark:
            inside = without(mark, part.parts, unmarked=unmarked)
            if unmarked and part.tag in MARKS:
                kept += inside
            elif plain_text(inside) or part.tag in (Tag.CELL, Tag.HEADING_CELL):
                kept.append(attrs.evolve(part, parts=inside))
    return tuple(kept)


def without_relisting(line: Sequence[Part]) -> tuple[tuple[Part, ...], ...]:
    """The two versions of a line. A list that has grown has a comma where its last word was, which is not marked."""
    texts = [plain_text(without(mark, line)).split() for mark in MARKS]
    quiet = set()
    for at, pair in enumerate(itertools.pairwise(line)):
        if [getattr(each, "tag", None) for each in pair] == [Tag.DELETED, Tag.INSERTED]:
            comma, word = sorted((plain_text([each]).strip() for each in pair), key=len)
            quiet |= {at, at + 1} if comma == "," and all(word in each for each in texts) else set()
    return tuple(
        tuple(it for at, part in enumerate(line) for it in without(mark, [part], unmarked=at in quiet))
        for mark in MARKS
    )


def abridged(blocks: Sequence[Node], context: int) -> tuple[Node, ...]:
    """With a gap for the blocks and bullets that are more than `context` away from any change."""
    changed = [place for place, each in enumerate(blocks) if is_marked(each)]
    near = {place + step for place in changed for step in range(-context, context + 1)}
    kept: list[Node] = []
    for is_near, run in itertools.groupby(enumerate(blocks), lambda it: it[0] in near):
        own = [each for _, each in run]
        if is_near or (context and len(own) == 1):
            kept += (_abridged_inside(each, context) for each in own)
        else:
            gap = Node(Tag.PARAGRAPH, (GAP,), "gap")
            kept.append(Node(Tag.ITEM, (gap,)) if own[0].tag is Tag.ITEM else gap)
    return tuple(kept)


def _abridged_inside(block: Node, context: int) -> Node:
    inner = [each for each in block.parts if isinstance(each, Node)]
    if block.tag is Tag.BULLETS and is_marked(block):
        return attrs.evolve(block, parts=abridged(inner, max(context, 1)))
    if block.tag is Tag.ITEM:
        return attrs.evolve(block, parts=tuple(_abridged_inside(each, context) for each in inner))
    return block


# Blocks


def _shape(block: Node) -> object:
    """Only blocks of one shape can be merged."""
    if block.tag in (Tag.TABLE, Tag.ROW):
        return block.tag, len(next(each for each in nodes_in([block]) if each.tag is Tag.ROW).parts)
    return block.tag


def _bag(block: Node) -> collections.Counter[str]:
    texts = [plain_text(each.parts) for each in nodes_in([block]) if each.tag in (*_LINES, Tag.LISTING)]
    return collections.Counter(it for text in texts for it in _pattern_for(text).findall(text) if not it.isspace())


def _paired(old: Sequence[Node], new: Sequence[Node]) -> Iterator[tuple[Node | None, Node | None]]:
    """In order, so that the pairs share as many words as they can."""
    if len(old) == len(new) == 1 and _shape(old[0]) == _shape(new[0]):
        yield old[0], new[0]
        return
    shared = _likenesses(old, new) if len(old) * len(new) <= _MOST_PAIRS else {}
    best: dict[tuple[int, int], float] = collections.defaultdict(float)
    for a, b in itertools.product(reversed(range(len(old))), reversed(range(len(new)))) if shared else ():
        best[a, b] = max(best[a + 1, b], best[a, b + 1], best[a + 1, b + 1] + shared.get((a, b), 0))
    a = b = 0
    while a < len(old) or b < len(new):
        if (a, b) in shared and best[a, b] == best[a + 1, b + 1] + shared[a, b]:
            yield old[a], new[b]
            a, b = a + 1, b + 1
        elif a < len(old) and (b == len(new) or best[a, b] == best[a + 1, b]):
            yield old[a], None
            a += 1
        else:
            yield None, new[b]
            b += 1


def _likenesses(old: Sequence[Node], new: Sequence[Node]) -> dict[tuple[int, int], float]:
    before, after = ([(_shape(each), _bag(each)) for each in blocks] for blocks in (old, new))
    found = {
        (a, b): 2 * (was & now).total() / max(1, was.total() + now.total())
        for (a, (one, was)), (b, (other, now)) in itertools.product(enumerate(before), enumerate(after))
        if one == other
    }
    return {pair: share for pair, share in found.items() if share >= _LEAST_SHARED}


def merged(old: Node | None, new: Node | None) -> Node:
    """Of two versions of one block, of which one may be missing."""
    latest = new or old
    assert latest
    if latest.tag is Tag.LISTING:  # a listing can hold no marks
        return merged(*(each and Node(Tag.PARAGRAPH, each.parts) for each in (old, new)))
    was, now = (each.parts if each else () for each in (old, new))
    if latest.tag in _LINES:
        return attrs.evolve(latest, parts=redlined_line(was, now))
    if latest.tag in (Tag.ROW, Tag.TABLE) and old and new:
        pairs = itertools.zip_longest(*([it for it in each if isinstance(it, Node)] for each in (was, now)))
        return attrs.evolve(latest, parts=tuple(itertools.starmap(merged, pairs)))
    return attrs.evolve(latest, parts=redlined(was, now))


# Words


def _pattern_for(text: str) -> re.Pattern[str]:
    return _JAPANESE_WORDS if _KANA.search(text) else _WORDS


def _words(parts: Iterable[Part], pattern: re.Pattern[str], within: tuple[Node, ...] = ()) -> Iterator[_Word]:
    for part in parts:
        if isinstance(part, str):
            yield from (_Word(each, within) for each in pattern.findall(part))
        elif part.tag is Tag.BREAK:
            yield _Word("\n", within)
        else:
            yield from _words(part.parts, pattern, (*within, attrs.evolve(part, parts=())))


def _redlined_words(old: Sequence[_Word], new: Sequence[_Word]) -> tuple[Part, ...]:
    marked: list[_Word] = []
    a = b = 0
    for was, now in [*_shared_words(old, new), (len(old), len(new))]:
        marked += [*_between(old[a:was], new[b:now]), *new[now : now + 1]]
        a, b = was + 1, now + 1
    return _nested(marked)


def _shared_words(old: Sequence[_Word], new: Sequence[_Word]) -> list[tuple[int, int]]:
    """The places of those that stay. There are none if the texts have little in common."""
    before, after = ([place for place, it in enumerate(each) if not it.text.isspace()] for each in (old, new))
    was, now = [old[each].text for each in before], [new[each].text for each in after]
    *runs, _ = difflib.SequenceMatcher(None, was, now, autojunk=len(now) > _MANY_WORDS).get_matching_blocks()
    if sum(each.size for each in runs) < _LEAST_SHARED * min(len(was), len(now)):
        return []

    def is_island(run: difflib.Match) -> bool:
        is_inside = (run.a or run.b) and (run.a + run.size < len(was) or run.b + run.size < len(now))
        return bool(is_inside) and len("".join(was[run.a : run.a + run.size]).encode()) <= _LONGEST_ISLAND

    runs = [each for each in runs if not is_island(each)]
    if len(runs) >= _CHOPPY and 2 * sum(each.size for each in runs) < max(len(was), len(now)):
        runs = [it for it in runs if it.a == it.b == 0 or (it.a + it.size, it.b + it.size) == (len(was), len(now))]
    return [(before[it.a + at], after[it.b + at]) for it in runs for at in range(it.size)]


def _between(old: Sequence[_Word], new: Sequence[_Word]) -> list[_Word]:
    """What lies between two words that stay. A space that both versions have there is not marked."""
    if all(each.text.isspace() for each in (*old, *new)):
        return list(new)
    if old and new and old[0].text.isspace() and new[0].text.isspace():
        return [new[0], *_between(old[1:], new[1:])]
    if old and new and old[-1].text.isspace() and new[-1].text.isspace():
        return [*_between(old[:-1], new[:-1]), new[-1]]
    versions = (Node(Tag.DELETED), old), (Node(Tag.INSERTED), new)
    return [_Word(each.text, (mark, *each.within)) for mark, words in versions for each in words]


def _nested(words: Iterable[_Word], depth: int = 0) -> tuple[Part, ...]:
    parts: list[Part] = []
    for around, run in itertools.groupby(words, lambda it: it.within[depth : depth + 1]):
        if around:
            parts.append(attrs.evolve(around[0], parts=_nested(run, depth + 1)))
            continue
        lines = "".join(each.text for each in run).split("\n")
        parts += [part for line in lines for part in (Node(Tag.BREAK), line) if part][1:]
    return tuple(parts)
