"""Cuts one line of text into tokens. This never fails: what fits no token becomes a BAD one, explained later."""

import functools
import re
import unicodedata
from typing import NamedTuple

from rulesdsl.syntax.tables import tables

_RESERVED = """and ask break cancel choose continue do elif else expect false for given goto if in is let manual match
may maybe new none not or remove require return roll say secret true while"""
RESERVED = frozenset(_RESERVED.split())

NEWLINE, INDENT, DEDENT = "_NL", "_INDENT", "_DEDENT"

# A hole may hold quotes of its own, as in "{hex("0203")}", but then no further hole.
HOLE = r"""\{(?:[^{}"\\\n]|"[^{}"\\\n]*+")*+\}"""
# `\w` leaves out combining marks, so a word takes all that is not ASCII and is then checked.
_LETTER = r"[0-9A-Za-z_\x80-\U0010ffff]"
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


class Token(NamedTuple):
    """`kind` is the spelling of a sign or a reserved word. `other` is a second kind that a NAME may turn out to be."""

    kind: str
    text: str
    start: int
    end: int
    other: str = ""


def scan(text: str, start: int, end: int) -> list[Token]:
    """The tokens between two offsets, with comments."""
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
    if row := _ROW.match(text, start, end):
        return [Token("ROW", row[1], row.start(1), row.end()), *scan(text, row.end(), end)]
    return scan(text, start, end)


def in_names(char: str) -> bool:
    return char == "_" or char.isalnum() or unicodedata.category(char).startswith("M")


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)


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
