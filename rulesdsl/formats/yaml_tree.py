"""Parses YAML into a tree of words, lists and mappings with source spans.

Nothing is converted here: `0110`, `12.10` and `NO` stay as they were written, for the expected type to decide. The
tree is built from the parser's events without recursion, and an alias counts for all that it repeats, so whatever
gets through is shallow and small enough to walk.
"""

import itertools
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.fixes import Fix, did_you_mean
from rulesdsl.base.read_once import read_once
from rulesdsl.base.source import Source, Span
from rulesdsl.formats.yaml_repair import Repaired, has_margins_of_unknown_width, needs_repair, repair

MOST_DEPTH = 32
MOST_VALUES = 400_000
_NUMBER_SIGN = re.compile(r" #\d")
_TAB_WIDTHS = (2, 4, 8)

_QUOTE = "if this is a name or a text, put it in double quotes"
_FIXES = {  # by a phrase of the parser's complaint
    "cannot start any token": _QUOTE,
    "mapping values are not allowed": "check the indentation, and put a text that holds `: ` in double quotes",
    "expected ',' or ']'": "look for a missing `,` or `]`",
    "expected ',' or '}'": "look for a missing `,` or `}`",
    "could not find expected ':'": "write `key: value`, with a space after the colon",
    "end of stream": "close the quotes",
    "escape": "write a backslash as `\\\\`, or use single quotes",
}


@attrs.frozen
class Word:
    span: Span
    text: str
    quoted: bool = False

    @property
    def blank(self) -> bool:
        """One of YAML's ways to write nothing."""
        return not self.quoted and self.text in ("", "~", "null")


@attrs.frozen
class Items:
    span: Span
    items: "tuple[Node, ...]"


@attrs.frozen
class Pairs:
    """A mapping, with any repeated keys and `<<` still in it."""

    span: Span
    pairs: "tuple[tuple[Node, Node], ...]"
    ends: tuple[int, ...]  # of each value as it is written; the span of an alias is that of what it repeats
    flow: bool  # in braces


Node: TypeAlias = Word | Items | Pairs


@attrs.frozen
class _Sized:
    node: Node
    end: int
    values: int = 1
    depth: int = 0


@attrs.define
class _Open:
    """A list or mapping that has not ended yet. It is mutable."""

    span: Span
    anchor: str | None
    inside: list[_Sized] = attrs.Factory(list)

    def close(self, mapping: bool, bracket: Span) -> _Sized:
        nodes = [each.node for each in self.inside]
        # A block has no closing bracket, and its end is only noticed at the next key.
        end = bracket.end if bracket.text or not nodes else self.inside[-1].end
        span = attrs.evolve(self.span, end=end)
        node: Node = Items(span, tuple(nodes))
        if mapping:
            ends = tuple(each.end for each in self.inside[1::2])
            node = Pairs(span, tuple(zip(nodes[::2], nodes[1::2], strict=True)), ends, bool(bracket.text))
        depth = max((each.depth for each in self.inside), default=0)
        return _Sized(node, end, 1 + sum(each.values for each in self.inside), 1 + depth)


@read_once
def read_outline(source: Source) -> Node:
    """The file's one document; a blank word if it has none. Raises RulesError."""
    text = source.text
    if not needs_repair(text) and len(text) <= MOST_VALUES:
        return _tree(source, Repaired(text))
    trees: list[Node] = []
    refusals: list[RulesError] = []
    for tab in _TAB_WIDTHS if has_margins_of_unknown_width(text) else _TAB_WIDTHS[:1]:
        repaired = repair(text, tab, MOST_VALUES)
        if repaired.words > MOST_VALUES:
            raise _too_many(Span(source, 0, 0))
        try:
            trees.append(_tree(source, repaired))
        except RulesError as error:
            refusals.append(error)
    if not trees:  # the width that gets furthest is most likely the one that was meant
        raise max(refusals, key=lambda error: span.start if (span := error.diagnostics[0].span) else 0)
    for other in trees[1:]:
        if span := _first_difference(trees[0], other):
            message = "what this line belongs to depends on how wide a tab or a full-width space is"
            raise _refusal(message, span, "indent it, and the line above it, with ordinary spaces")
    return trees[0]


def warn_of_cut(word: Word) -> None:
    """In `title: Scenario #4`, YAML takes the number for a comment."""
    if word.text and not word.quoted and _NUMBER_SIGN.match(word.span.source.text, word.span.end):
        message = f"`#` starts a comment, so this is only `{word.text}`"
        fix = "put the whole text in double quotes, or a space after the `#` of a comment"
        reader_warnings.post([Diagnostic(message, word.span, fix=fix, severity=Severity.WARNING, code=Code.BAD_FILE)])


def words_in(node: Node, depth: int = 0) -> Iterator[tuple[Word, int]]:
    """In the order of the file, each with how deep it lies."""
    if isinstance(node, Word):
        yield node, depth
        return
    for inner in node.items if isinstance(node, Items) else itertools.chain.from_iterable(node.pairs):
        yield from words_in(inner, depth + 1)


def _first_difference(one: Node, other: Node) -> Span | None:
    """Where two readings of a file first differ in shape."""
    first, second = (
        [(word.span.start, depth, word.span) for word, depth in words_in(node) if word.span.text]
        for node in (one, other)
    )
    return next(
        ((a or b)[2] for a, b in itertools.zip_longest(first, second) if not a or not b or a[:2] != b[:2]), None
    )


def _tree(source: Source, repaired: Repaired) -> Node:
    from ruamel.yaml import events  # slow to import, and many runs have no scenario

    start = Span(source, 0, 0)
    stack = [_Open(start, None)]
    anchors: dict[str, _Sized] = {}
    values = 0
    for event in _events(source, repaired):
        span = Span(source, repaired.original(event.start_mark.index), repaired.original(event.end_mark.index))
        if getattr(event, "tag", None):
            raise _refusal("YAML tags mean nothing here", span, f"leave out the `!` and its word; {_QUOTE}")
        anchor, done = None, None
        if isinstance(event, events.AliasEvent):
            done = attrs.evolve(_repeated(event.anchor, anchors, span), end=span.end)
            values += done.values
        elif isinstance(event, events.ScalarEvent):
            anchor, done = event.anchor, _Sized(_word(event.value, bool(event.style), span), span.end)
            values += 1
        elif isinstance(event, events.CollectionStartEvent):
            stack.append(_Open(span, event.anchor))
            values += 1
        elif isinstance(event, events.CollectionEndEvent):
            anchor = stack[-1].anchor
            done = stack.pop().close(isinstance(event, events.MappingEndEvent), span)
        elif isinstance(event, events.DocumentStartEvent) and stack[0].inside:
            raise _refusal("a second YAML document starts here", span, "remove the `---`, or use another file")
        if len(stack) - 1 + (done.depth if done else 0) > MOST_DEPTH:
            raise _refusal(f"this is nested more than {MOST_DEPTH} deep", span, "look for brackets that never close")
        if values > MOST_VALUES:
            raise _too_many(span)
        if done:
            stack[-1].inside.append(done)
            if anchor:
                anchors[anchor] = done
    return stack[0].inside[0].node if stack[0].inside else Word(start, "")


def _events(source: Source, repaired: Repaired) -> Iterator[Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.reader import ReaderError

    reached = 0
    try:
        for event in YAML(typ="base", pure=True).parse(repaired.text):
            reached = event.end_mark.index
            yield event
    except MarkedYAMLError as error:
        problem = str(error.problem or error.context)
        at = (error.problem_mark or error.context_mark).index
        if error.context_mark and not repaired.text[at:].strip():  # what never ended says more than the file's end
            at = error.context_mark.index
        fix = next((fix for phrase, fix in _FIXES.items() if phrase in problem), "check the indentation and brackets")
        raise _not_yaml(source, repaired.original(at), problem, fix) from None
    except ReaderError as error:
        at = repaired.original(error.position)
        raise _not_yaml(source, at, "it holds a control character", "delete the character") from None
    except (AssertionError, OverflowError, ValueError):  # how the library meets `%YAML 1.9` and `"\UFFFFFFFF"`
        at = repaired.original(reached)
        raise _not_yaml(source, at, "a directive or an escape is out of range", "") from None


def _word(text: str, quoted: bool, span: Span) -> Word:
    try:
        # JSON, which is YAML too, escapes a rare character as two halves.
        return Word(span, text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16"), quoted)
    except UnicodeError:
        raise _refusal("this text escapes half of a character", span, "write the character itself") from None


def _repeated(alias: str, anchors: dict[str, _Sized], span: Span) -> _Sized:
    if alias not in anchors:
        fix = did_you_mean(alias, anchors) or _QUOTE
        raise _refusal(f"`*{alias}` repeats `&{alias}`, but nothing of that name ends before here", span, fix)
    return anchors[alias]


def _not_yaml(source: Source, at: int, problem: str, fix: Fix) -> RulesError:
    at = min(at, len(source.text))
    return _refusal(f"this is not valid YAML: {problem}", Span(source, at, min(at + 1, len(source.text))), fix)


def _too_many(span: Span) -> RulesError:
    return _refusal(f"the file holds more than {MOST_VALUES:,} values, counting all that aliases repeat", span)


def _refusal(message: str, span: Span, fix: Fix = "") -> RulesError:
    return Code.BAD_FILE.error(message, span, fix=fix)
