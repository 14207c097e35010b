"""Cuts one layer's Markdown into chapters and passages, at its headings and at the numbers of a pasted rulebook."""

import enum
import itertools
import re
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.citations import falls_under, natural
from rulesdsl.base.source import Source, Span
from rulesdsl.base.typography import as_name
from rulesdsl.formats.prose.markdown import ID, block_tokens, parse_line, plain_text

_NUMBER = r"\d++(?:[.．]\d++)*+[a-z]?+"
_DOTTED = rf"(?=\d++[.．]\d){_NUMBER}"
_BRACKETED = rf"[\[(［（](?P<id>{_NUMBER})[\])］）]"
_GAP = r"[.:)]?(?:\s++[-–—:](?=\s))?(?:\s++|$)"
_CITED_HEADING = re.compile(rf"[@＠](?P<id>{ID}){_GAP}")
_NUMBERED_HEADINGS = [re.compile(each + _GAP) for each in (_BRACKETED, rf"(?:§\s*)?(?P<id>{_NUMBER})")]
_BOLD_LINE = re.compile(rf"(\*\*|__)[\[(]?(?P<id>{_DOTTED})[\])]?[.:]?(?:\s(?P<title>.{{1,200}}?))?\1{_GAP}")
_BRACKETED_LINE = re.compile(rf"\[(?P<id>{_DOTTED})\]{_GAP}")
_BARE_LINE = re.compile(rf"(?P<id>{_DOTTED}){_GAP}")
_SENTENCE_END = tuple(".:;!?)。")
_LONGEST_TITLE = 60
_BELOW_HEADINGS = 7  # the level of a numbered paragraph


@attrs.frozen
class Chapter:
    """A heading with no id, and its introduction. Text above a file's first heading is a chapter with no title."""

    title: str  # plain text
    markdown: str
    layer: str
    span: Span  # from its heading to the end of its text
    depth: int  # how many sections it is inside


@attrs.frozen
class Passage:
    """The text of one citation."""

    id: str
    title: str
    markdown: str
    layer: str
    span: Span
    depth: int
    replaces: "Passage | None" = None

    @property
    def heading(self) -> Span:
        return Span(self.span.source, self.span.start, self.span.start + len(self.span.text.partition("\n")[0]))


Section = Chapter | Passage


class _Claim(enum.Enum):
    """How surely a line begins a passage."""

    CITED = enum.auto()  # `## @4.2`
    NUMBERED = enum.auto()  # `## 4.2`, `## [4]`, `**4.2**`, `[4.2]`
    WHOLE_NUMBER = enum.auto()  # `## 4 Movement`, but also `## 2 players`
    BARE = enum.auto()  # `4.2 Units stop`, but also `1.5 MP are spent`


@attrs.frozen
class _Start:
    source: Source
    offset: int
    body: int  # the offset of its text
    level: int
    title: str
    id: str = ""
    claim: _Claim | None = None
    whole_title: str = ""  # of a heading, should its number prove to be no id


def sections_of(sources: Sequence[Source], layer: str) -> list[Section]:
    starts = _settled([start for source in sources for start in _starts(source)])
    sections: list[Section] = []
    around: list[_Start] = []
    for start, following in itertools.zip_longest(starts, starts[1:]):
        text = start.source.text
        end = following.offset if following and following.source is start.source else len(text)
        span = Span(start.source, start.offset, start.offset + len(text[start.offset : end].rstrip()))
        markdown = text[start.body : end].strip("\n").rstrip()
        if not (start.id or start.title or markdown):
            continue
        while around and not _is_inside(start, around[-1]):
            around.pop()
        if start.id:
            sections.append(Passage(start.id, start.title, markdown, layer, span, len(around)))
        else:
            sections.append(Chapter(start.title, markdown, layer, span, len(around)))
        around.append(start)
    return sections


def _is_inside(start: _Start, outer: _Start) -> bool:
    if start.level == outer.level == _BELOW_HEADINGS:
        return bool(outer.id) and falls_under(start.id, outer.id.removesuffix(".0"))
    return start.level > outer.level


def _starts(source: Source) -> Iterator[_Start]:
    """Every line that may begin a section."""
    yield _Start(source, 0, 0, _BELOW_HEADINGS, "")
    for token, inline in itertools.pairwise(block_tokens(source.text)):
        if token.level == 0 and token.map:
            first, last = token.map[0] + 1, token.map[1]
            if token.type == "heading_open":
                end = source.line_start(last) + len(source.line_text(last))
                yield _heading(_Start(source, source.line_start(first), end, int(token.tag[1]), _plain(inline.content)))
            elif token.type == "paragraph_open":
                yield from _numbered_lines(source, range(first, last + 1))


def _plain(markdown: str) -> str:
    return " ".join(plain_text(parse_line(markdown)).split())


def _heading(start: _Start) -> _Start:
    for pattern in (_CITED_HEADING, *_NUMBERED_HEADINGS):
        if found := pattern.match(start.title):
            is_whole = re.fullmatch(r"\d+[a-z]?\s*", found[0])
            claim = _Claim.CITED if pattern is _CITED_HEADING else _Claim.WHOLE_NUMBER if is_whole else _Claim.NUMBERED
            title = start.title[found.end() :]
            return attrs.evolve(start, title=title, id=as_name(found["id"]), claim=claim, whole_title=start.title)
    return start


def _numbered_lines(source: Source, paragraph: range) -> Iterator[_Start]:
    """Pasted rules may have no empty lines between them, but a number that a sentence wraps onto begins nothing."""
    at_break = True
    for number in paragraph:
        line, offset = source.line_text(number).rstrip(), source.line_start(number)
        margin = len(line) - len(line.lstrip())
        matches = (each.match(line, margin) for each in (_BOLD_LINE, _BRACKETED_LINE, _BARE_LINE))
        found = next(filter(None, matches), None) if at_break else None
        at_break = line.endswith(_SENTENCE_END)
        if found is None:
            continue
        title, rest, body = found.groupdict().get("title") or "", line[found.end() :], offset + found.end()
        if found.re is _BARE_LINE and rest[:1].islower():
            continue
        after = source.line_text(number + 1).lstrip() if number + 1 in paragraph else ""
        if not title and len(rest) <= _LONGEST_TITLE and not at_break and not _runs_on(found["id"], after):
            title, body = rest, offset + len(line)
        at_break |= body == offset + len(line)
        claim = _Claim.BARE if found.re is _BARE_LINE else _Claim.NUMBERED
        yield _Start(source, offset, body, _BELOW_HEADINGS, _plain(title).rstrip(".:"), as_name(found["id"]), claim)


def _runs_on(cite: str, following: str) -> bool:
    """Whether the next line goes on with a sentence, rather than beginning the text under a title."""
    number = _BARE_LINE.match(following)
    return not falls_under(number["id"], cite.removesuffix(".0")) if number else following[:1].islower()


def _settled(starts: Sequence[_Start]) -> list[_Start]:
    """Decides which of the doubtful numbers are ids, by the numbers around them."""
    cited = {start.id for start in starts if start.claim is _Claim.CITED}
    divided = {start.id.partition(".")[0] for start in starts if "." in start.id and start.claim is not _Claim.CITED}
    settled: list[_Start] = []
    last: _Start | None = None  # to have an id
    for start, ceiling in zip(starts, _next_sure_ids(starts), strict=True):
        if start.claim is _Claim.BARE:
            is_id = not (settled[-1].claim is _Claim.CITED or start.id in cited)
            is_id = is_id and _is_in_order(last.id if last else "", start.id, ceiling)
        else:
            is_id = start.claim is _Claim.CITED or start.id not in cited
            is_id = is_id and (start.claim is not _Claim.WHOLE_NUMBER or start.id in divided)
        if is_id:
            settled.append(start)
            last = start if start.id else last
        elif start.level != _BELOW_HEADINGS:
            settled.append(attrs.evolve(start, id="", claim=None, title=start.whole_title))
    return settled


def _next_sure_ids(starts: Sequence[_Start]) -> list[str]:
    ids = [""]
    for start in reversed(starts):
        ids.append(start.id if start.claim is _Claim.NUMBERED else ids[-1])
    return ids[:0:-1]


def _is_in_order(before: str, number: str, after: str) -> bool:
    """One that repeats the number before it is in order, so that it is reported as a duplicate."""
    follows = not before[:1].isdecimal() or natural(before) <= natural(number)
    return follows and (not after or natural(number) < natural(after) or natural(after) < natural(before))
