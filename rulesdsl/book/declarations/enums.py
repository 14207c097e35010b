"""Declares sides, dice, enums and the terrain chart. Members come first, since a column's type may be any enum."""

import contextlib
import re

import attrs

from rulesdsl.base.diagnostics import Code, Label, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Span
from rulesdsl.book.layers.added_names import respelt
from rulesdsl.book.layers.stack import SIDES, Symbol, Written
from rulesdsl.book.schema import About, Attribute, Die, Enum, Placement
from rulesdsl.book.symbol_table import EnumEntry, Member, SymbolTable
from rulesdsl.book.tables.cells import BadCell, CellReader, can_be_cell, even_rows, pieces, report_column_type
from rulesdsl.book.tree_queries import about, place_of, some_of
from rulesdsl.book.types import EnumType, Type
from rulesdsl.book.typing.compatibility import UNKNOWN
from rulesdsl.kernel.values import Value
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_type

_ON = "on"
_NAME = re.compile(r"[^`]+")


def declare_dice(symtab: SymbolTable) -> None:
    for symbol in symtab.stack.of_sort(tree.Die):
        assert isinstance(symbol.node, tree.Die)
        with symtab.faults.inside(symbol.name, symbol.node):
            if faces := symtab.read_faces(symbol.node, symbol.last.layer):
                symtab.dice[symbol.name] = Die(symbol.name, faces, about(symbol.node, symbol.last.layer))


def declare_members(symtab: SymbolTable) -> None:
    for symbol in symtab.stack.of_sort(tree.Sides, tree.Enum, tree.EnumTable):
        members = _members(symtab, symbol)
        entry = EnumEntry(EnumType("Side" if symbol.name == SIDES else symbol.name, tuple(members)), members, symbol)
        if symbol.name == SIDES:
            symtab.sides = entry
        else:
            symtab.enums[symbol.name] = entry
        if isinstance(symbol.node, tree.EnumTable) and symbol.node.is_terrain:
            _set_terrain(symtab, entry, symbol)
    for entry in [symtab.sides, *symtab.enums.values()]:
        for name in entry.members:
            symtab.members[name].append(entry)


def _set_terrain(symtab: SymbolTable, entry: EnumEntry, symbol: Symbol) -> None:
    if symtab.terrain is None or symtab.terrain.symbol is None:
        symtab.terrain = entry
        return
    first = symtab.terrain.symbol
    symtab.faults.error(
        Code.DUPLICATE,
        "a rulebook may have only one terrain chart",
        place_of(symbol.node),
        "a second chart",
        others=[Label(place_of(first.node), "the first")],
        note="A map takes its terrain from one chart.",
        fix=f"add the rows with `amend terrain {first.name}:`, or declare this one as an `enum`.",
    )


def _names(node: tree.Node) -> list[tree.Name]:
    if isinstance(node, tree.EnumTable | tree.AmendRows):
        return [tree.Name(row.cells[0].text, span=row.cells[0].span) for row in node.rows[1:] if row.cells]
    assert isinstance(node, tree.Sides | tree.Enum | tree.AmendEnum)
    return list(node.names if isinstance(node, tree.Sides) else node.members)


def _members(symtab: SymbolTable, symbol: Symbol) -> dict[str, Member]:
    """A member that an override keeps still belongs to the layer that first had it."""
    origins: dict[str, str] = {}
    for version in symbol.versions:
        for part in version.parts:
            for name in _names(part.node):
                origins.setdefault(name.text, part.layer)
    members: dict[str, Member] = {}
    for part in symbol.last.parts:
        earlier = set(members)
        for name in _names(part.node):
            known = members.get(name.text)
            if not _NAME.fullmatch(name.text):
                fix = "write the member's name, without backticks."
                message = "this row has no proper name"
                symtab.faults.error(Code.DECLARATION, message, name.span, "a name is needed", fix=fix)
            elif known is None:
                members[name.text] = Member(origins[name.text], name.span)
            elif name.text in earlier and isinstance(part.node, tree.AmendRows):
                earlier.remove(name.text)
            else:
                symtab.faults.repeated(f"member `{name.text}`", name.span, known.span)
    if not members and not _names(symbol.node):
        message = f"`{symbol.name}` has no members"
        symtab.faults.error(
            Code.DECLARATION, message, place_of(symbol.node), "only a header follows", fix="add a row for each member."
        )
    return members


def declare_attributes(symtab: SymbolTable) -> None:
    for entry in symtab.enums.values():
        assert entry.symbol is not None
        with symtab.faults.inside(entry.symbol.name, entry.symbol.node):
            entry.chart = _Chart(symtab, entry, entry.symbol).read()


@attrs.define
class _Chart:
    symtab: SymbolTable
    entry: EnumEntry
    symbol: Symbol
    values: dict[str, dict[str, Value]] = attrs.field(factory=dict)  # by column, then member
    rows: dict[str, About] = attrs.field(factory=dict)
    sound: bool = True  # false after a fault that leaves cells unread

    @property
    def columns(self) -> dict[str, Span]:
        return self.entry.columns

    @property
    def is_terrain(self) -> bool:
        return isinstance(self.symbol.node, tree.EnumTable) and self.symbol.node.is_terrain

    def read(self) -> Enum:
        for part in self.symbol.last.parts:
            if isinstance(part.node, tree.EnumTable | tree.AmendRows) and part.node.rows:
                self._read_rows(part.node, part.layer)
            elif isinstance(part.node, tree.Enum | tree.AmendEnum):
                self.rows |= {name.text: about(part.node, part.layer, name.span) for name in part.node.members}
        if self.is_terrain and _ON not in self.columns and self.sound:
            fix = "add a column `on`, holding `hex`, `feature` or `hexside` for each row."
            message = "a terrain chart needs an `on` column"
            self.symtab.faults.error(
                Code.DECLARATION, message, place_of(self.symbol.node), "where does each terrain lie?", fix=fix
            )
        if self.sound:
            self._report_missing_cells()
        placements = self.values.get(_ON, {}) if self.is_terrain else {}
        return Enum(
            self.entry.type,
            {name: Attribute(column.node, self.values[name]) for name, column in self.entry.attributes.items()},
            {name: Placement(str(where)) for name, where in placements.items() if where},
            self.rows,
            about(self.symbol.node, self.symbol.last.layer),
        )

    def _read_rows(self, node: tree.EnumTable | tree.AmendRows, layer: str) -> None:
        amending = isinstance(node, tree.AmendRows)
        header = node.rows[0].cells[1:]
        seen: dict[str, Span] = {}
        columns = [self._column(cell, layer, seen) for cell in header]
        rows = even_rows(node.rows, self.symtab.faults)
        self.sound &= len(rows) == len(node.rows) - 1 and None not in columns
        for row in rows:
            member = row.cells[0].text
            written = about(row, layer, row.cells[0].span)
            if amending and not written.cites:
                written = attrs.evolve(written, cites=about(node, layer).cites)
            if member in self.rows:  # its other cells still come from the earlier rule
                written = attrs.evolve(written, cites=tuple(dict.fromkeys(self.rows[member].cites + written.cites)))
            self.rows[member] = written
            for column, cell in zip(columns, row.cells[1:], strict=True):
                if column is None or (amending and not cell.text and member in self.values[column]):
                    continue
                if amending:
                    self.symtab.stack.note_change(self.symbol, f"`{member}.{column}`", layer, cell.span)
                self.values[column][member] = None
                with contextlib.suppress(BadCell):
                    self.values[column][member] = self._value(column, cell, layer)

    def _value(self, column: str, cell: tree.Cell, layer: str) -> Value:
        if column in self.entry.attributes:
            return CellReader(self.symtab, layer).value(cell, self.entry.attributes[column].node)
        if cell.text not in list(Placement):
            fix = "write `hex`, `feature` or `hexside`."
            message = f"terrain cannot lie on `{cell.text}`"
            self.symtab.faults.error(Code.DECLARATION, message, cell.span, "not a place", fix=fix)
            raise BadCell
        return cell.text

    def _column(self, cell: tree.Cell, layer: str, seen: dict[str, Span]) -> str | None:
        faults = self.symtab.faults
        heading, *typed = pieces(cell, ":", 1)
        name = heading.text
        if name in seen:
            faults.repeated(f"column `{name}`", heading.span, seen[name])
            return None
        seen[name] = heading.span
        type_ = self._type(typed[0], layer) if typed else None
        known = self.entry.attributes.get(name)
        if known and type_ and UNKNOWN not in (type_, known.node) and type_ != known.node:
            others = [Label(self.columns[name], f"`{known.node}` here")]
            fix = "leave the type out; to change it, `override` the whole chart."
            message = f"column `{name}` already has another type"
            faults.error(Code.TYPE_MISMATCH, message, cell.span, f"`{type_}`", others=others, fix=fix)
            return None
        if name in self.columns:
            return name
        self.columns[name], self.values[name] = heading.span, {}
        if name == _ON and self.is_terrain:
            return name
        self.entry.attributes[name] = Written(type_ or UNKNOWN, self._origin(name, layer))
        if type_ is None:
            how = faults.suggestion(name, self.columns) or f"write it like `{name or 'cost'}: Int`."
            faults.error(Code.DECLARATION, f"column `{name}` has no type", cell.span, "a new column needs one", fix=how)
            return None
        return name

    def _origin(self, column: str, layer: str) -> str:
        for version in self.symbol.versions[:-1]:
            for part in version.parts:
                rows = part.node.rows if isinstance(part.node, tree.EnumTable | tree.AmendRows) else ()
                if any(cell.text.partition(":")[0].strip() == column for row in rows[:1] for cell in row.cells):
                    return part.layer
        return layer

    def _type(self, cell: tree.Cell, layer: str) -> Type:
        try:
            type_ = self.symtab.resolve(respelt(parse_type(cell.span), self.symtab.stack.spellings[layer]), layer)
        except RulesError as error:
            for diagnostic in error.diagnostics:
                self.symtab.faults.add(diagnostic)
            return UNKNOWN
        if can_be_cell(type_):
            return type_
        report_column_type(type_, cell.span, self.symtab.faults)
        return UNKNOWN

    def _report_missing_cells(self) -> None:
        """Blame the row if it is the newer of the two, and else the column."""
        lacking: dict[str, list[str]] = {}
        for column, values in self.values.items():
            layer = self.entry.attributes[column].layer if column in self.entry.attributes else self.symbol.layer
            absent = [name for name in self.entry.members if name not in values]
            older = [name for name in absent if not self.symtab.sees(self.entry.members[name].layer or layer, layer)]
            if older:
                message = f"column `{column}` has no value for {some_of(older)}"
                self.symtab.faults.error(
                    Code.TABLE, message, self.columns[column], "added here", fix="give every member a row."
                )
            for name in set(absent) - set(older):
                lacking.setdefault(name, []).append(f"`{column}`")
        for name, columns in lacking.items():
            span = self.entry.members[name].span
            assert span is not None
            fix = "write it as a row of a table that has every column."
            message = f"`{name}` has no value for {listing(columns)}"
            self.symtab.faults.error(Code.TABLE, message, span, "added here", fix=fix)
