"""Lays out a file that parses: indentation, continuation lines, tables, comments and blank lines.

No line is ever split or joined. So each line of the result is one line of the source, known by its number, and a
comment simply stays with the number that it had.
"""

import itertools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.syntax import tree
from rulesdsl.syntax.formatter.columns import Cells, aligned, width_of
from rulesdsl.syntax.formatter.spacing import CLOSERS, OPENERS, roles_in, spaced
from rulesdsl.syntax.indentation import LogicalLine, lay_out
from rulesdsl.syntax.tokens import Token
from rulesdsl.syntax.walk import walk

_INDENT = 4
_BEFORE_COMMENT = 2


@attrs.define
class _Printed:
    """Mutable: a line of the result."""

    depth: int
    code: str = ""
    comment: str = ""
    margins: tuple[int, ...] = ()  # how far the author indented each block that it is in, its own last
    opens: bool = False  # a block, or a bracket, so that no blank line follows
    closes: bool = False  # a bracket, so that no blank line comes before
    apart: bool = False  # a blank line comes before it, whether the author left one or not

    def __str__(self) -> str:
        gap = " " * _BEFORE_COMMENT if self.code and self.comment else ""
        return " " * (_INDENT * self.depth) + self.code + gap + self.comment


def laid_out(file: tree.File) -> str:
    return _Printer(file).text()


class _Printer:
    """Mutable: it gathers the lines of the result."""

    def __init__(self, file: tree.File) -> None:
        self.source = file.source
        self.roles = roles_in(file)
        self.rows = {node.span.start: node for node in walk(file) if isinstance(node, tree.Row)}
        self.comments = {comment.span.line: comment for comment in file.comments}
        self.printed: dict[int, _Printed] = {}

    def text(self) -> str:
        tops, _ = lay_out(self.source)
        self._block(tops, ())
        self._place_comments()
        for above, top in itertools.pairwise(tops):
            if above.children or top.children:
                self._set_apart(self._number(top.tokens[0]))
        lines, last = [], None
        for number, line in sorted(self.printed.items()):
            if last and (line.apart or number > last + 1) and not (self.printed[last].opens or line.closes):
                lines.append("\n")
            lines.append(f"{line}\n")
            last = number
        return "".join(lines)

    def _number(self, token: Token) -> int:
        return self.source.position(token.start)[0]

    def _block(self, lines: Sequence[LogicalLine], outer: tuple[int, ...]) -> None:
        margins = (*outer, _margin(lines[0].indent)) if lines else outer
        if lines and lines[0].tokens[0].kind == "ROW":
            self._table(lines, margins)
            return
        for line in lines:
            self._line(line, margins)
            self._block(line.children, margins)

    def _line(self, line: LogicalLine, margins: tuple[int, ...]) -> None:
        """A continuation stands one level deeper than the line on which its bracket opened.

        A run-on line stands one level deeper than its first, or two if a block follows.
        """
        opened: list[int] = []
        margin = len(margins) - 1
        for number, group in itertools.groupby(line.tokens[:-1], self._number):
            tokens = list(group)
            closes = tokens[0].kind in CLOSERS
            depth = opened[-1] + (not closes) if opened else margin
            margin = len(margins) + bool(line.children)
            closed = depth
            for token in tokens:
                if token.kind in OPENERS:
                    opened.append(closed)
                elif token.kind in CLOSERS:
                    closed = min(closed, opened.pop())
            code = spaced(tokens, self.source.text, self.roles)
            opens = tokens[-1].kind in OPENERS if opened else bool(line.children)
            self.printed[number] = _Printed(depth, code, "", () if opened else margins, opens, closes)

    def _table(self, lines: Sequence[LogicalLine], margins: tuple[int, ...]) -> None:
        bars = aligned([self._cells(line.tokens[0]) for line in lines])
        codes = {
            self._number(line.tokens[0]): f"{row} {spaced(line.tokens[1:-1], self.source.text, self.roles)}".rstrip()
            for line, row in zip(lines, bars, strict=True)
        }
        edge = max((width_of(code) for number, code in codes.items() if number in self.comments), default=0)
        for number, code in codes.items():
            padding = " " * (edge - width_of(code)) if number in self.comments else ""
            self.printed[number] = _Printed(len(margins) - 1, code + padding, margins=margins)

    def _cells(self, token: Token) -> Cells:
        if row := self.rows.get(token.start):
            return Cells([cell.span.text.strip() for cell in row.cells], ruled=False)
        return Cells([text.strip() for text in token.text.split("|")[1:-1]], ruled=True)

    def _place_comments(self) -> None:
        above = None
        for numbers, below in self._gaps():
            for number in numbers:
                comment = self.comments[number]
                margin = _margin(self.source.line_text(number)[: comment.span.column - 1].lstrip("\ufeff"))
                self.printed[number] = _Printed(_comment_depth(margin, above, below), comment=comment.span.text)
            above = below
        for number, comment in self.comments.items():
            self.printed[number].comment = comment.span.text

    def _gaps(self) -> Iterator[tuple[list[int], _Printed | None]]:
        """Each line of code, and at last None, with the lines of comment that come just before it."""
        waiting: list[int] = []
        for number in sorted(self.printed.keys() | self.comments.keys()):
            if number in self.printed:
                yield waiting, self.printed[number]
                waiting = []
            else:
                waiting.append(number)
        yield waiting, None

    def _set_apart(self, number: int) -> None:
        """The comments that stand right above a declaration are part of it."""
        while (above := self.printed.get(number - 1)) and not above.code and not above.depth:
            number -= 1
        self.printed[number].apart = True


def _margin(indent: str) -> int:
    return width_of(indent.expandtabs(_INDENT))


def _comment_depth(margin: int, above: _Printed | None, below: _Printed | None) -> int:
    """That of the next line, unless the author indented it as part of a block that ends here."""
    depth = below.depth + below.closes if below else 0
    ended = [level for level, each in enumerate(above.margins if above else ()) if each <= margin]
    return max([depth, *ended])
