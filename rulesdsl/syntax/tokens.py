"""The lexer, one line at a time. It never fails: what fits no token becomes a BAD one, explained later.

A line that is not all ASCII is matched on a plain copy of the same length, so that `−１` is `-1` and offsets hold.
Texts, comments and names in backticks are then taken from the line as it was written.
"""

import functools
import re
import unicodedata
from typing import NamedTuple

from rulesdsl.base.typography import FRACTIONS, as_name, plain
from rulesdsl.syntax.keywords import RESERVED
from rulesdsl.syntax.lalr_tables import tables

NEWLINE, INDENT, DEDENT = "_NL", "_INDENT", "_DEDENT"

# A hole may hold quotes of its own, as in "{hex("0203")}", but then no further hole.
HOLE = r"""\{(?:[^{}"\\\n]|"[^{}"\\\n]*+")*+\}"""
# `\w` leaves out combining marks, so a word takes all that is not ASCII and is then checked.
# That is written as what it leaves out, which compiles many times faster.
_LETTER = r"[^\x00-/:-@\[-^`{-\x7f]"
_TOKEN = re.compile(
    rf"""[ \t\r]*+(?:
      (?P<word>[A-Za-z_][0-9A-Za-z_]*+(?![^\x00-\x7f])\??)
    | (?P<foreign>&&|\|\||===|!==|<>|=<|:=|\*\*|(?:\*|//?|%)=|\.\.\.|/\*)
    | (?P<sign>->|=>|[=!<>+-]=|\.\.|//|[-+*/%<>=:,.()\[\]])
    | (?P<NUMBER>\d++(?:\.\d++)?+(?!{_LETTER}))
    | (?P<STRING>"(?:[^"\\{{\n]++|\\.|\{{\{{|{HOLE}|\{{)*+")
    | (?P<CITATION>@\w[\w\u0300-\u036f\u3099\u309a]*+(?:[.-][\w\u0300-\u036f\u3099\u309a]++)*+)
    | (?P<COMMENT>\#.*)
    | (?P<quoted>`[^`\n]++`)
    | (?P<wide>(?:\d++\.)?+{_LETTER}++\??)
    | (?P<BAD>".*|'[^'\n]*+'|``|.)
    )""",
    re.VERBOSE,
)
_ROW = re.compile(r"""[ \t]*+(\|(?:[^|#"\n]*+\|)*+)""")
_DICE = re.compile(r"\d++d.")

_QUOTES = {'"': '"', "“": '”"', "”": '”"', "„": '“”"', "＂": '＂"', "«": "»", "「": "」"}  # with what may close each
_SIGNS = {"≤": "<=", "≦": "<=", "≥": ">=", "≧": ">=", "≠": "!=", "→": "->", "⇒": "=>"} | dict.fromkeys("…‥～〜", "..")
_SET_ASIDE = "\0"  # stands in the plain copy for what no one plain character can
_ASIDE = dict.fromkeys(map(ord, [*_QUOTES, *_SIGNS]), _SET_ASIDE)
_FRACTION = re.compile(rf"(?:\d++ ?)?[{FRACTIONS}](?!{_LETTER})")
_RULED = re.compile(r"\|(?: *+:?--++:? *+\|)++")


class Token(NamedTuple):
    """`kind` is the spelling of a sign or a reserved word. `other` is a second kind that a NAME may turn out to be."""

    kind: str
    text: str
    start: int
    end: int
    other: str = ""


def scan(text: str, start: int, end: int) -> list[Token]:
    """The tokens between two offsets, with comments."""
    if not text[start:end].isascii():
        return _scan_typeset(text[start:end], start)
    keywords = _keywords()
    tokens: list[Token] = []
    # Matching afresh at each place, unlike searching, does not rescan a long run of final spaces.
    while match := _TOKEN.match(text, start, end):
        group = match.lastgroup or ""
        spelling = match[group]
        start = match.end()
        kind, other = group, ""
        if group == "word":
            kind, other = keywords.get(spelling, ("NAME", ""))
        elif group == "sign":
            kind = spelling
            if spelling == ".." and tokens and tokens[-1].kind == "NAME":
                tokens[-1] = tokens[-1]._replace(other="BOUND")
        elif group.islower():
            kind = _rare_kind(group, spelling)
        tokens.append(Token(kind, spelling, start - len(spelling), start, other))
    return tokens


def scan_line(text: str, start: int, end: int) -> list[Token]:
    """The tokens of a whole line, which may be a table row."""
    line = text[start:end]
    if not line.isascii():
        line = _with_plain_bars(line)
    if row := _ROW.match(line):
        return [Token("ROW", row[1], start + row.start(1), start + row.end()), *scan(text, start + row.end(), end)]
    return scan(text, start, end)


def _with_plain_bars(line: str) -> str:
    """The cells of a row stay as they are, for their column's type to read."""
    copy = plain(line)
    if _RULED.fullmatch(copy.strip()):
        return copy
    margin = len(copy) - len(copy.lstrip(" \t"))
    return copy[:margin] + (line[margin:].replace("｜", "|") if line.startswith("｜", margin) else line[margin:])


def _scan_typeset(line: str, offset: int) -> list[Token]:
    copy = plain(line.translate(_ASIDE))
    tokens: list[Token] = []
    end = 0
    while match := _TOKEN.match(copy, end):
        group = match.lastgroup or ""
        start, end = match.span(group)
        kind, spelling, other = group, match[group], ""
        if line[start] in _QUOTES:
            closed = _text_from(line[start]).match(line, start)
            end = closed.end() if closed else len(line)
            kind, spelling = "STRING" if closed else "BAD", line[start:end]
        elif line[start] in _SIGNS:
            kind = spelling = _SIGNS[line[start]]
        elif fraction := _FRACTION.match(copy, start):
            kind, spelling, end = "NUMBER", fraction[0], fraction.end()
        elif group == "word":
            kind, other = _keywords().get(spelling, ("NAME", ""))
        elif group == "sign":
            kind = spelling
        elif group == "quoted":
            spelling = f"`{line[start + 1 : end - 1]}`"
            kind = _rare_kind(group, plain(spelling))
        elif group in ("COMMENT", "BAD"):
            spelling = line[start:end] if group == "COMMENT" or _SET_ASIDE in spelling else spelling
        elif group.islower():
            kind = _rare_kind(group, spelling)
        if kind == ".." and tokens and tokens[-1].kind == "NAME":
            tokens[-1] = tokens[-1]._replace(other="BOUND")
        tokens.append(Token(kind, spelling, offset + start, offset + end, other))
    return tokens


@functools.cache
def _text_from(opener: str) -> re.Pattern[str]:
    """A text in any sort of quotes. Typographic ones come in pairs, so one pair may stand inside another."""
    closers = _QUOTES[opener]
    pair = "" if opener in closers else rf"|{opener}[^{opener}{closers}\\{{]*+{closers[0]}"
    return re.compile(rf"{opener}(?:\\.|\{{\{{|{HOLE}{pair}|[^{closers}\\])*+[{closers}]")


def opens_text(char: str) -> bool:
    return char in _QUOTES


def in_names(char: str) -> bool:
    return char == "_" or char.isalnum() or unicodedata.category(char).startswith("M")


def name_in(spelling: str) -> str:
    """The name that a NAME token stands for."""
    return as_name(spelling.strip("`"))


@functools.cache
def _keywords() -> dict[str, tuple[str, str]]:
    return {word: (word, "") if word in RESERVED else ("NAME", word) for word in tables().keywords}


def _rare_kind(group: str, spelling: str) -> str:
    if group == "quoted":
        return "NAME" if spelling.isprintable() and spelling.strip("` ") else "BAD"
    if group == "foreign" or not all(map(in_names, spelling.removesuffix("?"))):
        return "BAD"
    if spelling[0].isdecimal():
        return "DICE" if _DICE.match(spelling) else "BAD"
    return "NAME" if spelling[0] == "_" or spelling[0].isalnum() else "BAD"
