"""The insides of the aids that are tables: results, enums, modifiers, requirements and blanks."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.book import code
from rulesdsl.book.model import Combine, Modifiers, Table
from rulesdsl.book.schema import About
from rulesdsl.formats.words import describe
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.grids import Grid, GridCell, GridRow, cell_text, grids_of
from rulesdsl.render.aids.parts import cites, layer_tag, references, row, table, text, worded
from rulesdsl.render.flow.markup import element, escaped
from rulesdsl.render.flow.wording import message, question, spoken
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
    symbol = contents.checked.catalog.stack.symbols[name.partition("@")[0]]
    version = next(each for each in symbol.versions if each.name == name)
    tabular = tree.Table | tree.EnumTable | tree.AmendRows
    return [(each.node.rows, each.layer) for each in version.parts if isinstance(each.node, tabular)]


def table_grids(contents: Contents, name: str, routine: Table) -> list[Grid]:
    return grids_of(routine, _written_rows(contents, name))


def results(routine: Table, grids: Sequence[Grid]) -> Iterator[str]:
    yield from map(grid_table, grids)
    if not grids:
        yield text("p", "It has too many cells to print. `rulesdsl chart --blank` writes it as a spreadsheet.", "note")
    elif len(grids) > 1:
        yield text("p", "Where these differ, the later one holds.", "note")
    elif any(not cell.text for each in grids[0].rows for cell in each.cells):
        yield text(
            "p", f"Copy the empty cells from your game's chart: {worded(describe(routine.signature.result))}.", "note"
        )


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


def grid_table(grid: Grid) -> str:
    layers = list(dict.fromkeys(cell.layer for each in grid.rows for cell in each.cells if cell.text))
    usual = max(layers, key=[cell.layer for each in grid.rows for cell in each.cells].count, default="")
    remarks = [_remarks(each.abouts, usual) for each in grid.rows]
    spare = element("th") * any(remarks)
    head = "".join(text("th", worded(each), "key") for each in grid.down)
    head = element("tr", head + "".join(text("th", _heading(each)) for each in grid.columns) + spare)
    if grid.across:
        words = worded(grid.across) + f" (cells give the {worded(grid.inside)})" * bool(grid.inside)
        over = element("th", colspan=len(grid.down)) + element("th", escaped(words), colspan=len(grid.columns))
        head = element("tr", over + spare, class_="over") + head
    body = (
        "".join(text("th", _key(grid, each, place)) for place in range(len(each.keys)))
        + "".join(_cell(cell, usual) for cell in each.cells)
        + element("td", remark, class_="remark") * any(remarks)
        for each, remark in zip(grid.rows, remarks, strict=True)
    )
    return element(
        "table", element("thead", head) + element("tbody", "".join(element("tr", it) for it in body)), class_="grid"
    )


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


def _cell(cell: GridCell, usual: str) -> str:
    return text("td", _heading(cell.text), "blank" if not cell.text else None if cell.layer == usual else "changed")


def _remarks(abouts: Sequence[About], usual: str) -> str:
    titles = "; ".join(dict.fromkeys(each.title for each in abouts if each.title))
    layers = "".join(layer_tag(layer, usual) for layer in dict.fromkeys(each.layer for each in abouts))
    return escaped(titles) + cites(cite for each in abouts for cite in each.cites) + layers


def modifiers(contents: Contents, routine: Modifiers) -> Iterator[str]:
    rows = []
    for line in routine.lines:
        amount, about = spoken(line.amount.span.text), line.about
        fixed = amount.lstrip("+-").replace(".", "").isdecimal()
        if fixed and routine.combine is Combine.PRODUCT:
            amount = f"×{amount}"
        elif fixed:
            amount = amount.replace("-", "−") if amount[0] in "+-" else f"+{amount}"
        details = [amount] * (not fixed) + ([f"if {spoken(line.condition.span.text)}"] if line.condition else [])
        label = text("b", line.label) + f" {escaped(about.title)}" * bool(about.title) + cites(about.cites)
        label += layer_tag(about.layer, routine.signature.about.layer)
        label += element("div", escaped(", ".join(details)) + references(contents.used_in(line)), class_="code")
        rows.append(row([escaped(amount) if fixed else "…", label]))
    yield table([], rows, "modifiers")
    yield text("p", _COMBINED[routine.combine], "note")


def requirements(contents: Contents, lines: Iterable[code.Require], layer: str) -> str:
    rows = [
        row(
            [
                text("b", message(line.reason)) + cites(line.about.cites) + layer_tag(line.about.layer, layer),
                text("span", question(contents.book, line.condition)[0].words.removesuffix("?"), "code")
                + references(contents.used_in(line.condition)),
            ]
        )
        for line in lines
    ]
    return table(["Restrictions", "What must hold"], rows, "requirements") if rows else ""
