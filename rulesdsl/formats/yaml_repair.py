"""Preprocesses hand-typed YAML into what the parser accepts, and keeps a map back to the original offsets.

Tabs, odd spaces, typographic quotes and full-width punctuation are replaced only where they stand for YAML's own
signs. Whatever is inside a word, a quoted text, a block of text or a comment is left alone. To know which is which,
this follows YAML's tokens just far enough; it judges nothing, so every fault is still the parser's to find.
"""

import bisect
import functools
import re

import attrs

from rulesdsl.base.typography import DASHES, SPACES, WIDE_SPACE, plain

_BLANK = rf"[ \t{SPACES}]"
_BREAK = rf"(?:{_BLANK}|\n|\Z)"
_MARGIN = re.compile(rf"{_BLANK}*+(?:[-{DASHES}]{_BLANK}++)*+(?:[-{DASHES}]$)?", re.MULTILINE)
_INDENT = re.compile(rf"{_BLANK}*+")
_GAP = re.compile(rf"{_BLANK}++")
_COMMENT = re.compile(r"#.*")
_COMMENT_LINE = re.compile(r"＃.*")
_PROPERTY = re.compile(rf"[&!*][^\s,\[\]{{}}，］｝]*+|(?:---|\?)(?={_BREAK})")
_STRAIGHT = re.compile(r""""(?:[^"\\]++|\\.)*+"|'(?:[^']++|'')*+'""", re.DOTALL)
_AFTER_TEXT = rf"(?={_BLANK}*+(?:[#:：\n]|\Z%s))"
_CURLY = r"""[“”„＂](?:\\.|“[^“”\n]*+”|[^“”＂\n\\])*+[”“＂]|[“„][^“”"\n]*+"|‘[^‘\n]*?’"""
_CURLY_IN = {
    flow: re.compile(f"(?:{_CURLY})" + _AFTER_TEXT % (r"|[,\]}，、］｝]" if flow else "")) for flow in (False, True)
}
_ONE_FLOW = re.compile(rf"[［｛](?:[^#\n]*[］｝\]}},，、])?{_BLANK}*+(?:#.*)?$", re.MULTILINE)
_BLOCK_TEXT = re.compile(r"[|>].*")
_COLON = re.compile(rf":(?={_BREAK})|：")


@attrs.frozen
class Repaired:
    text: str
    words: int = 0  # about how many it holds, known long before a parser would know
    _here: tuple[int, ...] = (0,)  # the offsets in `text` from which the shift changes
    _there: tuple[int, ...] = (0,)  # and each as an offset in the original

    def original(self, offset: int) -> int:
        place = bisect.bisect_right(self._here, offset) - 1
        found = self._there[place] + offset - self._here[place]
        return min(found, self._there[place + 1]) if place + 1 < len(self._there) else found


def needs_repair(text: str) -> bool:
    return "\t" in text or not text.isascii()


def has_margins_of_unknown_width(text: str) -> bool:
    return re.search(rf"^[ \-{SPACES}{DASHES}]*?[\t{WIDE_SPACE}]", text, re.MULTILINE) is not None


def repair(text: str, tab: int, most_words: int) -> Repaired:
    """`tab` is the width of a tab in a margin. A full-width space there is 1 wide if that is 2, and otherwise 2."""
    return _Repairer(text, tab, most_words).run()


@functools.cache
def _word(bracket: str, may_be_key: bool) -> re.Pattern[str]:
    """A word without quotes, as it runs inside this bracket or outside any."""
    stops = r",\[\]{}，］｝" if bracket else ""
    if bracket == "[":
        stops += "、"
    if may_be_key:
        stops += "："
    letter = rf"(?:[^\s:{stops}]|:(?!{_BREAK}))"
    return re.compile(rf"{letter}++(?:{_BLANK}++(?!#){letter}++)*+")


class _Repairer:
    """Mutable. A scanner that makes one pass over a text."""

    def __init__(self, text: str, tab: int, most_words: int) -> None:
        self._text, self._tab, self._most_words = text, tab, most_words
        self._at = self._length = self._words = 0
        self._pieces: list[str] = []
        self._here, self._there = [0], [0]
        self._brackets: list[str] = []
        self._keyed = False  # whether the entry being read has had its colon
        self._margin = 0

    def run(self) -> Repaired:
        while self._at < len(self._text) and self._words <= self._most_words:
            self._line()
        self._put(len(self._text))
        return Repaired("".join(self._pieces), self._words, tuple(self._here), tuple(self._there))

    def _put(self, end: int, instead: str | None = None) -> None:
        piece = self._text[self._at : end] if instead is None else instead
        self._pieces.append(piece)
        self._length += len(piece)
        if len(piece) != end - self._at:
            self._here.append(self._length)
            self._there.append(end)
        self._at = end

    def _match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._at)
        return found[0] if found else ""

    def _take(self, written: str, instead: str | None = None) -> None:
        self._put(self._at + len(written), instead)

    def _widened(self, margin: str) -> str:
        return plain(margin.replace(WIDE_SPACE, " " if self._tab == 2 else "  ")).expandtabs(self._tab)

    def _line(self) -> None:
        margin = self._match(_INDENT if self._brackets else _MARGIN)
        self._take(margin, widened := self._widened(margin))
        if not self._brackets:
            self._keyed, self._margin = False, len(widened)
            self._words += "-" in widened and self._text.startswith("\n", self._at)
        if self._text.startswith("＃", self._at):
            comment = self._match(_COMMENT_LINE)
            self._take(comment, "#" + comment[1:])
        while self._at < len(self._text) and self._text[self._at] != "\n" and self._words <= self._most_words:
            self._token(self._text[self._at])
        self._put(min(self._at + 1, len(self._text)))

    def _token(self, char: str) -> None:
        flow, sign = bool(self._brackets), plain(char)
        if gap := self._match(_GAP):
            self._take(gap, " " * len(gap))
        elif kept := self._match(_COMMENT) or self._match(_PROPERTY):
            self._words += char == "*"
            self._take(kept)
        elif sign in "[{" and (flow or char == sign or self._match(_ONE_FLOW)):
            self._words += 1
            self._brackets.append(sign)
            self._keyed = False
            self._take(char, sign)
        elif flow and sign in ",]}":
            if sign != ",":
                self._brackets.pop()
            self._keyed = False
            self._take(char, sign)
        elif sign == ":" and (self._match(_COLON) or (flow and self._text[self._at - 1] in "\"'”’")):
            self._keyed = True
            self._take(char, ":" if self._match(_COLON) == ":" else ": ")
        elif not flow and (heading := self._match(_BLOCK_TEXT)):
            self._take(heading)
            self._block_text()
        else:
            self._words += 1
            self._scalar(char)

    def _scalar(self, char: str) -> None:
        bracket = self._brackets[-1] if self._brackets else ""
        if char in "\"'":
            self._take(self._match(_STRAIGHT) or self._text[self._at :])
        elif curly := self._match(_CURLY_IN[bool(bracket)]):
            mark = "'" if char == "‘" else '"'
            inside = curly[1:-1].replace("'", "''") if mark == "'" else re.sub(r'\\.|"', _escaped, curly[1:-1])
            self._take(curly, mark + inside + mark)
        else:
            word = self._match(_word(bracket, not self._keyed and bracket != "[")) or char
            self._take(word, word.replace("\t", " "))

    def _block_text(self) -> None:
        """Its lines are those indented further than its key. Only a margin that is not of spaces is repaired."""
        inside = self._margin if self._keyed else self._margin - 2
        spaced = False
        while self._at < len(self._text):
            end = self._text.find("\n", self._at + 1)
            line = self._text[self._at + 1 : len(self._text) if end < 0 else end]
            body = line.lstrip(" ")
            spaced = spaced or (bool(body.strip()) and len(line) - len(body) > inside)
            body = body if spaced and len(line) - len(body) > inside else line.lstrip(f" \t{SPACES}")
            margin = line[: len(line) - len(body)]
            if body and len(self._widened(margin)) <= inside:
                return
            self._take("\n" + margin, "\n" + self._widened(margin))
            self._take(body)


def _escaped(found: re.Match[str]) -> str:
    return '\\"' if found[0] == '"' else found[0][1] if found[0][1] in "“”„" else found[0]
