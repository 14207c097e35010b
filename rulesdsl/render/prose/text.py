"""Writes an author's prose as wrapped plain text for a terminal, and as Markdown that holds nothing but its words."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.base.columns import columns, filled, padded
from rulesdsl.base.report import printable
from rulesdsl.formats.prose.markdown import Node, Part, Tag, plain_text
from rulesdsl.render.markdown_text import escaped, fence_for, inert_start

EMPHASIS = {Tag.EMPHASIS: "*", Tag.STRONG: "**", Tag.STRUCK: "~~"}
_NARROWEST = 20


def as_lines(blocks: Iterable[Part], width: int) -> list[str]:
    return list(_Plain().blocks(blocks, width))


def as_markdown(blocks: Iterable[Part]) -> str:
    return "\n".join(MarkdownWriter().blocks(blocks, 0))


class _Plain:
    bullet, quote = "• ", "│ "

    def blocks(self, blocks: Iterable[Part], width: int, *, tight: bool = False) -> Iterator[str]:
        for number, block in enumerate(blocks):
            assert isinstance(block, Node)
            if number and not (tight and block.tag in (Tag.BULLETS, Tag.NUMBERS)):
                yield ""
            yield from self.block(block, max(width, _NARROWEST))

    def block(self, block: Node, width: int) -> Iterable[str]:
        match block.tag:
            case Tag.QUOTE | Tag.READING:
                return [(self.quote + line).rstrip() for line in self.blocks(block.parts, width - len(self.quote))]
            case Tag.BULLETS | Tag.NUMBERS:
                return self.items(block, width)
            case Tag.LISTING:
                return ["    " + printable(line.expandtabs(4)) for line in plain_text(block.parts).split("\n")]
            case Tag.DIVIDER:
                return ["* * *"]
            case Tag.TABLE:
                rows = (row for part in _inner(block) for row in _inner(part))
                return self.table([[self.line(cell.parts) for cell in _inner(row)] for row in rows], width)
        return self.paragraph(self.line(block.parts), width)

    def items(self, block: Node, width: int) -> Iterator[str]:
        for number, item in enumerate(_inner(block), int(block.value or 1)):
            mark = f"{number}. " if block.tag is Tag.NUMBERS else self.bullet
            margins = itertools.chain([mark], itertools.repeat(" " * len(mark)))
            lines = list(self.blocks(item.parts, width - len(mark), tight=True)) or [""]
            yield from ((margin + line).rstrip() for margin, line in zip(margins, lines, strict=False))

    def table(self, rows: Sequence[Sequence[str]], width: int) -> list[str]:
        """The widest columns wrap, as far as they must for the table to fit."""
        widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
        fitting = (most for most in range(width, 0, -1) if sum(min(it, most) + 2 for it in widths) - 2 <= width)
        most = next(fitting, 1)
        head, *body = (
            list(itertools.zip_longest(*(self.paragraph(cell, most) for cell in row), fillvalue="")) for row in rows
        )
        widths = [max(map(columns, column)) for column in zip(*itertools.chain(head, *body), strict=True)]
        ruled = [*head, ["─" * each for each in widths], *itertools.chain(*body)]
        return ["  ".join(map(padded, row, widths)).rstrip() for row in ruled]

    def paragraph(self, text: str, width: int) -> Iterable[str]:
        return [line for forced in text.split("\n") for line in filled(forced, width)]

    def line(self, parts: Iterable[Part]) -> str:
        return "".join(self.text(part) if isinstance(part, str) else self.inline(part) for part in parts)

    def text(self, text: str) -> str:
        return printable(text)

    def inline(self, node: Node) -> str:
        words = self.line(node.parts)
        match node.tag:
            case Tag.BREAK:
                return "\n"
            case Tag.STRUCK:
                return f"~~{words}~~"
            case Tag.CITATION if not plain_text(node.parts).startswith("@"):
                return f"{words} (@{self.text(node.value)})"
            case Tag.LINK if plain_text(node.parts) != node.value:
                return f"{words} ({self.text(node.value)})"
        return words


class MarkdownWriter(_Plain):
    bullet, quote = "- ", "> "

    def table(self, rows: Sequence[Sequence[str]], width: int) -> list[str]:
        return [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]

    def block(self, block: Node, width: int) -> Iterable[str]:
        if block.tag is not Tag.LISTING:
            return super().block(block, width)
        fence = fence_for(plain_text(block.parts))
        return [fence, *plain_text(block.parts).split("\n"), fence]

    def paragraph(self, text: str, width: int) -> Iterable[str]:
        return [inert_start(each.lstrip()) for each in text.strip().replace("\n", "\\\n").split("\n")]

    def text(self, text: str) -> str:
        return escaped(text)

    def inline(self, node: Node) -> str:
        mark = EMPHASIS.get(node.tag)
        return mark + self.line(node.parts) + mark if mark else super().inline(node)


def _inner(node: Node) -> list[Node]:
    return [part for part in node.parts if isinstance(part, Node)]
