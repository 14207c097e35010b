"""Builds the insides of the aids that are tables: results, enums, modifiers, requirements and blanks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.model import Combine, Modifiers, Table
from rulesdsl.book.schema import About
from rulesdsl.formats.typed_values import describe
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.grids import Grid, GridCell, GridRow, cell_text, grids_of
from rulesdsl.render.aids.parts import (
    cites,
    layer_tag,
    note,
    origin,
    references,
    row,
    table,
    worded,
)
from rulesdsl.render.flow.expression_text import decimal_text
from rulesdsl.render.flow.wording import message, requirement, words_for
from rulesdsl.render.markup import Content, Element, element
from rulesdsl.syntax import tree

_COMBINED = {
    Combine.SUM: "Add up all that apply.",
    Combine.MAX: "Take only the highest that applies, or 0.",
    Combine.MIN: "Take only the lowest that applies, or 0.",
    Combine.PRODUCT: "Multiply all that apply.",
}
_SIGNS = (("<=", "≤"), (">=", "≥"), ("_", " "))


def _written_rows(contents: Contents, name: str) -> list[tuple[Sequence[tree.Row], str]]:
    """Those of a declaration and of each amendment, with its layer."""
    symbol = contents.checked.symtab.stack.symbols[name.partition("@")[0]]
    version = next(each for each in symbol.versions if each.name == name)
    tabular = tree.Table | tree.EnumTable | tree.AmendRows
    return [(each.node.rows, each.layer) for each in version.parts if isinstance(each.node, tabular)]


def table_grids(contents: Contents, name: str, routine: Table) -> list[Grid]:
    return grids_of(routine, _written_rows(contents, name))


def results(routine: Table, grids: Sequence[Grid]) -> Iterator[Element]:
    yield from map(grid_table, grids)
    if not grids:
        yield note("It has too many cells to print. `rulesdsl chart --blank` writes it as a spreadsheet.")
    elif len(grids) > 1:
        yield note("Where these differ, the later one holds.")
    elif any(not cell.text for each in grids[0].rows for cell in each.cells):
        yield note(f"Copy the empty cells from your game's chart: {worded(describe(routine.signature.result))}.")


def enum_grid(contents: Contents, name: str) -> Grid:
    """A cell stands as it was last written, so that `+2` keeps its sign."""
    enum = contents.book.schema.enums[name]
    written = {
        (line.cells[0].text, heading.text.partition(":")[0].strip()): GridCell(cell.text, layer)
        for (header, *lines), layer in _written_rows(contents, name)
        for line in lines
        for heading, cell in zip(header.cells, line.cells, strict=True)
        if cell.text
    }
    columns = {"on": enum.placements} if enum.placements else {}
    values = {**columns, **{column: attribute.values for column, attribute in enum.attributes.items()}}

    def line_of(member: str) -> GridRow:
        about = enum.rows[member]
        cells = (written.get((member, it)) or GridCell(cell_text(values[it][member]), about.layer) for it in values)
        return GridRow((member,), tuple(cells), (about,))

    return Grid(("",), "", tuple(values), tuple(map(line_of, enum.type.members)))


def grid_table(grid: Grid) -> Element:
    layers = list(dict.fromkeys(cell.layer for each in grid.rows for cell in each.cells if cell.text))
    usual = max(layers, key=[cell.layer for each in grid.rows for cell in each.cells].count, default="")
    remarks = [_remarks(each.abouts, usual) for each in grid.rows]
    spare = element("th") if any(remarks) else None
    keys = (element("th", worded(each), class_="key") for each in grid.down)
    head = element("tr", keys, (element("th", _heading(each)) for each in grid.columns), spare)
    over = element("tr", _over_columns(grid), spare, class_="over") if grid.across else None
    body = (
        element(
            "tr",
            (element("th", _key(grid, each, place)) for place in range(len(each.keys))),
            (_cell(cell, usual) for cell in each.cells),
            element("td", remark, class_="remark") if any(remarks) else None,
        )
        for each, remark in zip(grid.rows, remarks, strict=True)
    )
    return element("table", element("thead", over, head), element("tbody", body), class_="grid")


def _over_columns(grid: Grid) -> Content:
    inside = f" (cells give the {worded(grid.inside)})" if grid.inside else ""
    return element("th", colspan=len(grid.down)), element("th", worded(grid.across), inside, colspan=len(grid.columns))


def _heading(words: str) -> str:
    for sign, printed in _SIGNS:
        words = words.replace(sign, printed)
    return "other" if words == "*" else words


def _key(grid: Grid, line: GridRow, place: int) -> str:
    """A `*` is "any" where it is plain that no other row takes something from it."""

    def may_meet(one: str, other: str) -> bool:
        named = not re.search(r"[\d*]", one + other)
        return not named or not set(one.replace(",", " ").split()).isdisjoint(other.replace(",", " ").split())

    if line.keys[place] != "*":
        return _heading(line.keys[place])
    rivals = (each.keys for each in grid.rows if each.keys[place] != "*")
    return "other" if any(all(map(may_meet, keys, line.keys)) for keys in rivals) else "any"


def _cell(cell: GridCell, usual: str) -> Element:
    css = "blank" if not cell.text else None if cell.layer == usual else "changed"
    return element("td", _heading(cell.text), class_=css)


def _remarks(abouts: Sequence[About], usual: str) -> list[Content]:
    """Empty if there is nothing to say."""
    titles = "; ".join(dict.fromkeys(each.title for each in abouts if each.title))
    layers = (layer_tag(layer, usual) for layer in dict.fromkeys(each.layer for each in abouts))
    return [part for part in (titles, cites(cite for each in abouts for cite in each.cites), *layers) if part]


def _plain_number(amount: code.Expr) -> Number | None:
    match amount:
        case code.Literal(int() | Fraction() as number):
            return number
        case code.Builtin(code.Native.NEGATE, (code.Literal(int() | Fraction() as number),)):
            return -number
    return None


def modifiers(contents: Contents, routine: Modifiers) -> Iterator[Element]:
    rows = []
    for line in routine.lines:
        about, number = line.about, _plain_number(line.amount)
        amount, details = "…", [] if number is not None else [words_for(contents.book, line.amount)]
        if number is not None:
            sign = "×" if routine.combine is Combine.PRODUCT else "" if number < 0 else "+"
            amount = f"{sign}{'−' if number < 0 else ''}{decimal_text(max(number, -number))}"
        if line.condition:
            details.append(f"if {words_for(contents.book, line.condition)}")
        label = element("b", line.label), f" {about.title}" if about.title else None
        when = element("div", ", ".join(details), references(contents.used_in(line)), class_="code")
        rows.append(row(amount, [label, origin(about, routine.signature.about.layer), when]))
    yield table([], rows, "modifiers")
    yield note(_COMBINED[routine.combine])


def requirements(contents: Contents, lines: Iterable[code.Require], layer: str) -> Element | None:
    rows = []
    for line in lines:
        reason = element("b", message(contents.book, line.reason)), origin(line.about, layer)
        condition = element("span", requirement(contents.book, line.condition), class_="code")
        rows.append(row(reason, [condition, references(contents.used_in(line.condition))]))
    return table(["Restrictions", "What must hold"], rows, "requirements") if rows else None
