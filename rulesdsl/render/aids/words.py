"""How the aids name things and state rules: for a player in the game's words, or for an author as they are written."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.model import Book, Define, Step
from rulesdsl.book.schema import About
from rulesdsl.book.types import Type
from rulesdsl.formats.typed_values import describe
from rulesdsl.render.aids.grids import Grid
from rulesdsl.render.flow import authors_labels
from rulesdsl.render.flow.expression_text import decimal_text

_SIGNS = (("<=", "≤"), (">=", "≥"), ("_", " "))


class Definition(NamedTuple):
    name: str
    rest: str  # of its first line
    asks: str
    lines: list[tuple[float, str]]  # each with how deep it is


class Words(Protocol):
    """`routine` is the one whose code it is."""

    def title(self, name: str, about: About) -> str: ...
    def step_title(self, routine: str, step: Step) -> str: ...
    def name(self, name: str) -> str:
        """Of a declaration that has no aid."""

    def layer(self, name: str) -> str: ...
    def parameter(self, routine: str, local: code.Local) -> str: ...
    def value(self, routine: str, node: code.Expr) -> str: ...
    def condition(self, routine: str, node: code.Expr) -> str: ...
    def requirement(self, routine: str, node: code.Expr) -> str: ...
    def reason(self, routine: str, node: code.Require) -> str: ...
    def label(self, routine: str, label: str) -> str: ...
    def factor(self, number: Number) -> str: ...
    def values_of(self, type_: Type) -> str: ...
    def grid(self, name: str, grid: Grid) -> Grid:
        """Of a table or an enum, with every heading and cell as it is to be printed."""

    def definition(self, name: str, routine: Define) -> Definition: ...
    def tabulated(self, name: str, routine: Define) -> Grid | None: ...


def _spaced(name: str) -> str:
    return name.replace("_", " ")


@attrs.frozen
class AuthorsWords:
    book: Book

    def title(self, name: str, about: About) -> str:
        return authors_labels.title_of(self.book.schema.declared_name(name), about)

    def step_title(self, routine: str, step: Step) -> str:
        return authors_labels.title_of(step.name, step.about)

    def name(self, name: str) -> str:
        return _spaced(name)

    def layer(self, name: str) -> str:
        return name

    def parameter(self, routine: str, local: code.Local) -> str:
        return _spaced(local.name)

    def value(self, routine: str, node: code.Expr) -> str:
        return authors_labels.words_for(self.book, node)

    def condition(self, routine: str, node: code.Expr) -> str:
        return authors_labels.words_for(self.book, node)

    def requirement(self, routine: str, node: code.Expr) -> str:
        return authors_labels.requirement(self.book, node)

    def reason(self, routine: str, node: code.Require) -> str:
        return authors_labels.message(self.book, node.reason)

    def label(self, routine: str, label: str) -> str:
        return label

    def factor(self, number: Number) -> str:
        return f"×{decimal_text(number).replace('-', '−')}"

    def values_of(self, type_: Type) -> str:
        return _spaced(describe(type_))

    def grid(self, name: str, grid: Grid) -> Grid:
        rows = (
            attrs.evolve(
                row,
                keys=tuple(map(_printed, row.keys)),
                cells=tuple(it if it.is_prose else attrs.evolve(it, text=_printed(it.text)) for it in row.cells),
            )
            for row in grid.rows
        )
        down, columns = tuple(map(_spaced, grid.down)), tuple(map(_printed, grid.columns))
        return Grid(down, _spaced(grid.across), columns, tuple(rows), _spaced(grid.inside))

    def definition(self, name: str, routine: Define) -> Definition:
        inputs = f"({', '.join(_spaced(each.local.name) for each in routine.inputs)})" if routine.inputs else ""
        rest = f"{inputs} {routine.signature.about.title}".rstrip()
        asks = authors_labels.message(self.book, routine.asks) if routine.asks else ""
        return Definition(
            _spaced(self.book.schema.declared_name(name)), rest, asks, list(self._lines(routine.body or ()))
        )

    def tabulated(self, name: str, routine: Define) -> Grid | None:
        return None

    def _lines(self, body: code.Block) -> Iterator[tuple[float, str]]:
        if not body:
            return
        if isinstance(first := body[0], code.Return) and first.value:
            yield 0, f"= {authors_labels.words_for(self.book, first.value)}"
            return
        span = first.span.to(body[-1].span)
        indentation = span.source.line_text(span.line)[: span.column - 1]
        written = indentation + span.text if indentation.isspace() else span.text
        for line in textwrap.dedent(written.expandtabs(4)).split("\n"):
            if words := authors_labels.spoken(line):
                yield (len(line) - len(line.lstrip())) / 4, words


def _printed(words: str) -> str:
    for sign, printed in _SIGNS:
        words = words.replace(sign, printed)
    return "other" if words == "*" else words
