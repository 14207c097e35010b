"""YAML as words, lists and mappings that know their place in the file.

Nothing is converted here: `0110`, `12.10` and `NO` stay as they were written, for the expected type to decide. The
tree is built from the parser's events without recursion, and an alias counts for all that it repeats, so whatever
gets through is shallow and small enough to walk.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source, Span
from rulesdsl.base.words import did_you_mean

MOST_DEPTH = 32
MOST_VALUES = 300_000

_QUOTE = "if this is a name or a text, put it in double quotes"
_FIXES = {  # by a phrase of the parser's complaint
    "'\\t'": "indent with spaces, not tabs",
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


Node: TypeAlias = Word | Items | Pairs


@attrs.frozen
class _Sized:
    node: Node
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
        span = self.span.to(bracket if bracket.text or not nodes else nodes[-1].span)
        node = Pairs(span, tuple(zip(nodes[::2], nodes[1::2], strict=True))) if mapping else Items(span, tuple(nodes))
        depth = max((each.depth for each in self.inside), default=0)
        return _Sized(node, 1 + sum(each.values for each in self.inside), 1 + depth)


def read_outline(source: Source) -> Node:
    """The file's one document; a blank word if it has none. Raises RulesError."""
    from ruamel.yaml import events  # slow to import, and many runs have no scenario

    start = Span(source, 0, 0)
    stack = [_Open(start, None)]
    anchors: dict[str, _Sized] = {}
    values = 0
    for event in _events(source):
        span = Span(source, event.start_mark.index, event.end_mark.index)
        if getattr(event, "tag", None):
            raise _refusal("YAML tags mean nothing here", span, f"leave out the `!` and its word; {_QUOTE}")
        anchor, done = None, None
        if isinstance(event, events.AliasEvent):
            done = _repeated(event.anchor, anchors, span)
            values += done.values
        elif isinstance(event, events.ScalarEvent):
            anchor, done = event.anchor, _Sized(_word(event.value, bool(event.style), span))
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
            raise _refusal(f"the file holds more than {MOST_VALUES:,} values, counting all that aliases repeat", span)
        if done:
            stack[-1].inside.append(done)
            if anchor:
                anchors[anchor] = done
    return stack[0].inside[0].node if stack[0].inside else Word(start, "")


def _events(source: Source) -> Iterator[Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.reader import ReaderError

    reached = 0
    try:
        for event in YAML(typ="base", pure=True).parse(source.text):
            reached = event.end_mark.index
            yield event
    except MarkedYAMLError as error:
        problem = str(error.problem or error.context)
        at = (error.problem_mark or error.context_mark).index
        if error.context_mark and not source.text[at:].strip():  # what never ended says more than the file's end
            at = error.context_mark.index
        fix = next((fix for phrase, fix in _FIXES.items() if phrase in problem), "check the indentation and brackets")
        raise _not_yaml(source, at, problem, fix) from None
    except ReaderError as error:
        raise _not_yaml(source, error.position, "it holds a control character", "delete the character") from None
    except (AssertionError, OverflowError, ValueError):  # how the library meets `%YAML 1.9` and `"\UFFFFFFFF"`
        raise _not_yaml(source, reached, "a directive or an escape is out of range", "") from None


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


def _not_yaml(source: Source, at: int, problem: str, fix: str) -> RulesError:
    at = min(at, len(source.text))
    return _refusal(f"this is not valid YAML: {problem}", Span(source, at, min(at + 1, len(source.text))), fix)


def _refusal(message: str, span: Span, fix: str = "") -> RulesError:
    return RulesError(Diagnostic(message, span, fix=fix))
