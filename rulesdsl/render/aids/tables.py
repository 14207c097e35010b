"""Builds the insides of the aids that are tables: results, enums, modifiers, requirements and blanks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.model import Combine, Define, Modifier, Modifiers, Table
from rulesdsl.book.schema import About, Enum, Schema
from rulesdsl.book.types import Plain
from rulesdsl.kernel.values import Value
from rulesdsl.render.aids.contents import Aid, Contents
from rulesdsl.render.aids.grids import Grid, GridCell, GridRow, grids_of, value_cell
from rulesdsl.render.aids.parts import (
    cites,
    layer_tag,
    note,
    origin,
    references,
    row,
    table,
)
from rulesdsl.render.aids.words import Definition
from rulesdsl.render.flow.expression_text import decimal_text
from rulesdsl.render.markup import Content, Element, element
from rulesdsl.syntax import tree
from rulesdsl.wording.aid_phrases import AidPhrase

COMBINED = {
    Combine.SUM: AidPhrase.SUM,
    Combine.MAX: AidPhrase.MAX,
    Combine.MIN: AidPhrase.MIN,
    Combine.PRODUCT: AidPhrase.PRODUCT,
}


def _written_rows(contents: Contents, name: str) -> list[tuple[Sequence[tree.Row], str]]:
    """Those of a declaration and of each amendment, with its layer."""
    symbol = contents.checked.symtab.stack.symbols[contents.book.schema.declared_name(name)]
    version = next(each for each in symbol.versions if each.name == name)
    tabular = tree.Table | tree.EnumTable | tree.AmendRows
    return [(each.node.rows, each.layer) for each in version.parts if isinstance(each.node, tabular)]


def table_grids(contents: Contents, name: str, routine: Table) -> list[Grid]:
    return [
        contents.words.grid(name, _without_stars(each)) for each in grids_of(routine, _written_rows(contents, name))
    ]


def results(contents: Contents, routine: Table, grids: Sequence[Grid]) -> Iterator[Element]:
    yield from (grid_table(contents, each) for each in grids)
    if legend := dict.fromkeys(line for each in grids for line in each.legend):
        yield note(contents.voice.path(legend))
    if not grids:
        yield note(contents.say(AidPhrase.TOO_BIG if contents.author else AidPhrase.TOO_BIG_TO_PRINT))
    elif len(grids) > 1:
        yield note(contents.say(AidPhrase.LATER_HOLDS))
    elif any(not cell.text for each in grids[0].rows for cell in each.cells):
        yield note(contents.say(AidPhrase.COPY, values=contents.words.values_of(routine.signature.result)))


def enum_columns(schema: Schema, enum: Enum, *, hidden_too: bool) -> dict[str, Mapping[str, Value]]:
    """Those that are printed, each with its value for every member."""
    columns: dict[str, Mapping[str, Value]] = {"on": enum.placements} if enum.placements else {}
    shown = (it for it in enum.attributes if hidden_too or not schema.vocabulary.hides(f"{enum.type.name}.{it}"))
    return columns | {column: enum.attributes[column].values for column in shown}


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
    values = enum_columns(contents.book.schema, enum, hidden_too=contents.author)

    def cell_of(member: str, column: str) -> GridCell:
        type_ = enum.attributes[column].type if column in enum.attributes else Plain.UNKNOWN
        held = value_cell(values[column][member], type_, enum.rows[member].layer)
        shown = written.get((member, column), held)
        return attrs.evolve(held, layer=shown.layer) if held.is_prose and held.text else shown

    rows = (GridRow((it,), tuple(cell_of(it, each) for each in values), (enum.rows[it],)) for it in enum.type.members)
    return contents.words.grid(name, Grid(("",), "", tuple(values), tuple(rows)))


def grid_table(contents: Contents, grid: Grid) -> Element:
    layers = list(dict.fromkeys(cell.layer for each in grid.rows for cell in each.cells if cell.text))
    usual = max(layers, key=[cell.layer for each in grid.rows for cell in each.cells].count, default="")
    remarks = [_remarks(contents, each.abouts, usual) for each in grid.rows]
    spare = element("th") if any(remarks) else None
    keys = (element("th", each, class_="key") for each in grid.down)
    head = element("tr", keys, (element("th", each) for each in grid.columns), spare)
    over = element("tr", _over_columns(contents, grid), spare, class_="over") if grid.across else None
    body = (
        element(
            "tr",
            (element("th", key) for key in each.keys),
            (_cell(cell, usual) for cell in each.cells),
            element("td", remark, class_="remark") if any(remarks) else None,
        )
        for each, remark in zip(grid.rows, remarks, strict=True)
    )
    return element("table", element("thead", over, head), element("tbody", body), class_="grid")


def _over_columns(contents: Contents, grid: Grid) -> Content:
    words = contents.say(AidPhrase.CELLS_GIVE, across=grid.across, inside=grid.inside) if grid.inside else grid.across
    return element("th", colspan=len(grid.down)), element("th", words, colspan=len(grid.columns))


def _without_stars(grid: Grid) -> Grid:
    rows = (attrs.evolve(it, keys=tuple(_key(grid, it, place) for place in range(len(it.keys)))) for it in grid.rows)
    return attrs.evolve(grid, rows=tuple(rows))


def _key(grid: Grid, line: GridRow, place: int) -> str:
    """A `*` is "any" where it is plain that no other row takes something from it."""

    def may_meet(one: str, other: str) -> bool:
        named = not re.search(r"[\d*]", one + other)
        return not named or not set(one.replace(",", " ").split()).isdisjoint(other.replace(",", " ").split())

    if line.keys[place] != "*":
        return line.keys[place]
    rivals = (each.keys for each in grid.rows if each.keys[place] != "*")
    return "other" if any(all(map(may_meet, keys, line.keys)) for keys in rivals) else "any"


def _cell(cell: GridCell, usual: str) -> Element:
    css = "blank" if not cell.text else None if cell.layer == usual else "changed"
    return element("td", cell.text, class_=css)


def _remarks(contents: Contents, abouts: Sequence[About], usual: str) -> list[Content]:
    """Empty if there is nothing to say."""
    titles = "; ".join(dict.fromkeys(contents.voice(each.title) for each in abouts if each.title))
    layers = (layer_tag(contents, layer, usual) for layer in dict.fromkeys(each.layer for each in abouts))
    return [part for part in (titles, cites(cite for each in abouts for cite in each.cites), *layers) if part]


def _plain_number(amount: code.Expr) -> Number | None:
    match amount:
        case code.Literal(int() | Fraction() as number):
            return number
        case code.Builtin(code.Native.NEGATE, (operand,)) if (size := _plain_number(operand)) is not None:
            return -size
        case code.Binary(code.Operator.DIVIDE, left, code.Literal(int(bottom))) if bottom:
            top = _plain_number(left)
            return None if top is None else Fraction(top, bottom)
    return None


def modifier_words(contents: Contents, name: str, routine: Modifiers, line: Modifier) -> tuple[str, str]:
    """Its amount, and how that is worked out and when it applies."""
    number, words = _plain_number(line.amount), contents.words
    details = [] if number is not None else [words.value(name, line.amount)]
    if line.condition:
        details.append(contents.say(AidPhrase.IF, condition=words.condition(name, line.condition)))
    if number is None:
        amount = "…" if contents.author else "±"
    elif routine.combine is Combine.PRODUCT:
        amount = words.factor(number)
    else:
        amount = f"{'−' if number < 0 else '+'}{decimal_text(max(number, -number))}"
    return amount, contents.voice.clauses(details)


def modifiers(contents: Contents, name: str, routine: Modifiers) -> Iterator[Element]:
    rows, words = [], contents.words
    for line in routine.lines:
        about, (amount, details) = line.about, modifier_words(contents, name, routine, line)
        label = element("b", words.label(name, line.label)), f" {contents.voice(about.title)}" if about.title else None
        when = element("div", details, references(contents.used_in(line)), class_="code")
        rows.append(row(amount, [label, origin(contents, about, routine.signature.about.layer), when]))
    yield table([], rows, "modifiers")
    yield note(contents.say(COMBINED[routine.combine]))


def requirement(contents: Contents, routine: str, line: code.Require) -> str:
    """What must hold. A reason is never shown without a word that it is one, since it may say the opposite."""
    words = contents.words
    unsaid = contents.voice.aside(contents.say(AidPhrase.SEE_ITS_RULE), _refused(contents, routine, line))
    return words.requirement(routine, line.condition) or unsaid


def _refused(contents: Contents, routine: str, line: code.Require) -> str:
    return contents.say(AidPhrase.REFUSED, reason=contents.words.reason(routine, line))


def requirements(contents: Contents, aid: Aid, lines: Iterable[code.Require]) -> Element | None:
    rows = []
    for line in lines:
        needed = contents.words.requirement(aid.name, line.condition) or contents.say(AidPhrase.SEE_ITS_RULE)
        source = origin(contents, line.about, aid.about.layer), references(contents.used_in(line.condition))
        reason = element("span", _refused(contents, aid.name, line), class_="code")
        rows.append(row([element("b", needed), source], reason))
    headings = [contents.say(AidPhrase.MUST_HOLD), contents.say(AidPhrase.IF_NOT)]
    return table(headings, rows, "requirements") if rows else None


def define(contents: Contents, name: str, routine: Define) -> Content:
    """As a table, if its few values can all be worked out."""
    if grid := contents.words.tabulated(name, routine):
        return grid_table(contents, grid)
    lines = definition_lines(contents.definition(name))
    return element("div", lines, references(contents.used_in(routine.body or ())), class_="defined")


def definition_lines(found: Definition) -> Iterator[Element]:
    if found.asks:
        yield element("div", found.asks, class_="asks")
    for depth, words in found.lines:
        yield element("div", words, class_="code", style=f"margin-left: {depth:g}em" if depth else None)
