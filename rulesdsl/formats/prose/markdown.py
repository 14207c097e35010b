"""Parses an author's Markdown into a tree that is safe to show: it holds no HTML, no picture and no unsafe address."""

import enum
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import attrs
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from rulesdsl.base.typography import as_name

Translate: TypeAlias = Callable[[str], str]

_LETTER = r"[\w\u0300-\u036f\u3099\u309a]"
_SPACED_LETTER = r"(?:[^\W\u3000-\u9fff]|[\u0300-\u036f])"  # of a script that puts spaces between its words
ID = rf"\w{_LETTER}*+(?:[.-]{_LETTER}++)*+"
_ID_IN_TEXT = rf"{_SPACED_LETTER}++(?:[.-]{_SPACED_LETTER}++)*+|{ID}"
_CITATION = re.compile(rf"(?<![A-Za-z0-9_/])[@＠]({_ID_IN_TEXT})")
_SAFE_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_READING = re.compile(r"(\*\*|__)Reading(:\1|\1:)")
_MOST_DEPTH = 40


class Tag(enum.StrEnum):
    """Each but READING and CITATION has the value of its HTML element."""

    PARAGRAPH = "p"
    QUOTE = "blockquote"
    READING = "reading"
    BULLETS = "ul"
    NUMBERS = "ol"
    ITEM = "li"
    LISTING = "pre"
    DIVIDER = "hr"
    TABLE = "table"
    HEAD = "thead"
    BODY = "tbody"
    ROW = "tr"
    HEADING_CELL = "th"
    CELL = "td"
    EMPHASIS = "em"
    STRONG = "strong"
    STRUCK = "s"
    INSERTED = "ins"  # this and the next come from comparing two versions, and never from an author
    DELETED = "del"
    CODE = "code"
    BREAK = "br"
    LINK = "a"
    CITATION = "citation"


@attrs.frozen
class Node:
    tag: Tag
    parts: tuple["Part", ...] = ()
    value: str = ""  # a link's address, a citation's id, a list's first number, or a style such as an alignment


Part: TypeAlias = str | Node


def untranslated(text: str) -> str:
    return text


@functools.cache
def _parser() -> MarkdownIt:
    """Pasted text is often indented, and has lines like `[4.2]: …`, so neither means what it does in Markdown."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.disable(["code", "reference", "text_join"])  # unjoined, an escaped `\@` stays apart from its word


def block_tokens(markdown: str) -> list[Token]:
    """The text of each paragraph, heading and cell is left unparsed."""
    tokens: list[Token] = []
    _parser().block.parse(markdown, _parser(), {}, tokens)
    return tokens


def texts_in(markdown: str) -> list[str]:
    """What `parse` would ask to have translated: each paragraph and cell, as Markdown on one line."""
    return [text for token in block_tokens(markdown) if token.type == "inline" and (text := _unwrapped(token.content))]


def parse(markdown: str, translate: Translate = untranslated) -> tuple[Part, ...]:
    return _blocks(SyntaxTreeNode(block_tokens(markdown)), translate)


def parse_line(text: str) -> tuple[Part, ...]:
    (line,) = _parser().parseInline(text)
    return _inlines(line.children or [], linked=False)


def plain_text(parts: Iterable[Part]) -> str:
    return "".join(part if isinstance(part, str) else plain_text(part.parts) for part in parts)


def nodes_in(parts: Iterable[Part]) -> Iterator[Node]:
    for part in parts:
        if isinstance(part, Node):
            yield part
            yield from nodes_in(part.parts)


def _unwrapped(text: str) -> str:
    """How a paragraph's lines are wrapped is no part of it, but a forced break is."""
    lines = re.split(r"(?:(?<! ) {2,}+|\\)\n", text)
    return "\\\n".join(" ".join(each.strip(" \t") for each in line.split("\n")) for line in lines)


def _blocks(parent: SyntaxTreeNode, translate: Translate) -> tuple[Part, ...]:
    return tuple(part for child in parent.children for part in _block(child, translate))


def _block(block: SyntaxTreeNode, translate: Translate) -> tuple[Part, ...]:
    if block.type == "inline":
        return parse_line(translate(_unwrapped(block.content))) if block.content else ()
    if block.type == "fence":
        return (Node(Tag.LISTING, (block.content.removesuffix("\n"),)),)
    parts = _blocks(block, translate)
    if block.type == "heading":  # inside a quote or a list, where it begins no section
        return (Node(Tag.PARAGRAPH, (Node(Tag.STRONG, parts),)),)
    if block.type == "blockquote":
        first = next((each.content for each in block.walk() if each.type == "inline"), "")
        return (Node(Tag.READING if _READING.match(first) else Tag.QUOTE, parts),)
    value = block.attrs.get("start", str(block.attrs.get("style", "")).removeprefix("text-align:"))
    return (Node(Tag(block.tag), parts, str(value)),)


def _inlines(tokens: Iterable[Token], linked: bool) -> tuple[Part, ...]:
    """Emphasis can nest without end, so the tokens are read with a stack, and marks too deep to matter are dropped."""
    opened: list[Token] = []
    levels: list[list[Part]] = [[]]
    for token in tokens:
        if token.nesting > 0:
            opened.append(token)
            levels.append([])
        elif token.nesting < 0:
            opening, parts = opened.pop(), tuple(levels.pop())
            if opening.type == "link_open":
                levels[-1] += _link(str(opening.attrs["href"]), parts)
            else:
                levels[-1] += parts if len(opened) > _MOST_DEPTH else [Node(Tag(opening.tag), parts)]
        else:
            levels[-1] += _leaf(token, linked)
            continue
        if token.tag == "a":
            linked = token.nesting > 0
    return tuple(levels[0])


def _leaf(token: Token, linked: bool) -> Iterable[Part]:
    match token.type:
        case "code_inline":
            return [Node(Tag.CODE, (token.content,))]
        case "hardbreak":
            return [Node(Tag.BREAK)]
        case "softbreak":
            return [" "]
        case "image":
            caption = (plain_text(_inlines(token.children or [], linked=True)) or "picture",)
            return caption if linked else _link(str(token.attrs["src"]), caption)
        case "text" if not linked:
            pieces = enumerate(_CITATION.split(token.content))
            return [Node(Tag.CITATION, (f"@{it}",), as_name(it)) if at % 2 else it for at, it in pieces if it]
    return [token.content]


def _link(address: str, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Any address but a rule's, a web page's or a mailbox's leaves only its words."""
    if rule := re.fullmatch(f"@({ID})", _parser().normalizeLinkText(address)):
        return (Node(Tag.CITATION, parts, as_name(rule[1])),)
    return (Node(Tag.LINK, parts, address),) if _SAFE_ADDRESS.match(address) else parts
