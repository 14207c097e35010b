r"""Reads the rows of tables and charts, and of their amendments, into entries.

A table is laid out in one of three ways, told by the last key column of its header:
`| a | b | result |` is a list, `| a \ b | 1 | 2 |` a grid, and `| result \ a | 1 | 2 |` a grid whose cells are
bands of the one parameter that the header leaves out.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.typography import plain
from rulesdsl.book.model import Input, Table, TableEntry
from rulesdsl.book.schema import About
from rulesdsl.book.symbol_table import Callee, SymbolTable
from rulesdsl.book.tables.cells import (
    BadCell,
    CellReader,
    can_be_cell,
    can_be_key,
    even_rows,
    pieces,
    report_column_type,
)
from rulesdsl.book.tables.gaps import KeyHeading, Placed, check_coverage
from rulesdsl.book.tables.keys import Keys
from rulesdsl.book.tables.odds_columns import OddsColumns
from rulesdsl.book.tree_queries import about, some_of
from rulesdsl.book.types import Plain, Type, without_none
from rulesdsl.kernel.values import Value
from rulesdsl.syntax import tree


@attrs.frozen
class _Layout:
    """Where each parameter, given by its index, has its keys."""

    down: tuple[int, ...]
    across: int | None = None
    inside: int | None = None


def read_table(symtab: SymbolTable, callee: Callee, inputs: tuple[Input, ...]) -> Table:
    node, (readers, placed) = callee.version.node, _read(symtab, callee)
    if not readers:
        return Table(callee.signature, inputs, (), ())
    whole = all(reader.sound for reader in readers) and callee.symbol.name not in symtab.faults.excused
    check_coverage(symtab, callee, placed, complete=whole and isinstance(node, tree.Table))
    ranks = symtab.stack.ranks
    placed.sort(key=lambda each: (each.rests, -ranks[each.layer], not each.amends))
    rows = tuple(row.span for reader in readers for row in reader.node.rows)
    return Table(callee.signature, inputs, tuple(each.entry for each in placed), rows)


def headings_of(symtab: SymbolTable, callee: Callee, index: int) -> list[KeyHeading]:
    """Those of one parameter, in the table and its amendments."""
    return [each for reader in _read(symtab, callee)[0] for each in reader.headings[index]]


def _read(symtab: SymbolTable, callee: Callee) -> "tuple[list[_Reader], list[Placed]]":
    node = callee.version.node
    assert isinstance(node, tree.Table | tree.Chart)
    parts: list[tuple[tree.Table | tree.AmendRows, str]] = []
    if isinstance(node, tree.Table):
        parts.append((node, callee.version.layer))
    parts += [(each.node, each.layer) for each in callee.version.amendments if isinstance(each.node, tree.AmendRows)]
    if not parts or not _has_cell_types(symtab, callee, node):
        return [], []
    readers = [_Reader(symtab, callee, part, layer, {}) for part, layer in parts]
    placed = [each for reader in readers for each in reader.read()]
    odds = {
        index: OddsColumns((it.keys for each in readers for it in each.headings[index]), isinstance(node, tree.Table))
        for index, parameter in enumerate(callee.signature.parameters)
        if without_none(parameter.type) is Plain.ODDS
    }
    if odds:  # where one column ends is known only once they have all been read
        readers = [_Reader(symtab, callee, part, layer, odds) for part, layer in parts]
        placed = [each for reader in readers for each in reader.read()]
    return readers, placed


def _has_cell_types(symtab: SymbolTable, callee: Callee, node: tree.Table | tree.Chart) -> bool:
    typed = zip(callee.signature.parameters, node.parameters, strict=True)
    unfit = [(each.type, written.type.span) for each, written in typed if not can_be_key(each.type)]
    unfit += [] if can_be_cell(callee.signature.result) else [(callee.signature.result, node.result.span)]
    for type_, span in unfit:
        report_column_type(type_, span, symtab.faults)
    return not unfit


class _Reader:
    def __init__(
        self,
        symtab: SymbolTable,
        callee: Callee,
        node: tree.Table | tree.AmendRows,
        layer: str,
        odds: Mapping[int, OddsColumns],
    ) -> None:
        self.odds = odds
        self.headings: dict[int, list[KeyHeading]] = defaultdict(list)  # by parameter, those of empty cells too
        self.faults = symtab.faults
        self.cells = CellReader(symtab, layer)
        self.signature = callee.signature
        self.names = [parameter.name for parameter in callee.signature.parameters]
        self.node = node
        self.layer = layer
        self.amends = isinstance(node, tree.AmendRows)
        self.sound = True  # false if some keys could not be read, so that gaps prove nothing

    def read(self) -> list[Placed]:
        layout = self._layout(self.node.rows[0]) if self.node.rows else None
        if layout is None:
            self.sound = False
            return []
        rows = even_rows(self.node.rows, self.faults)
        self.sound = len(rows) == len(self.node.rows) - 1
        columns = []
        if layout.across is not None:
            tops = self.node.rows[0].cells[len(layout.down) + (layout.inside is not None) :]
            columns = [self._heading(cell, layout.across, "column") for cell in tops]
        return [placed for row in rows for placed in self._row(row, layout, columns)]

    def _row(self, row: tree.Row, layout: _Layout, columns: Sequence[KeyHeading | None]) -> Iterator[Placed]:
        first = len(layout.down) + (layout.inside is not None)
        sides = {index: self._heading(cell, index, "row") for index, cell in zip(layout.down, row.cells, strict=False)}
        result = self._value(row.cells[first - 1], self.signature.result) if layout.inside is not None else None
        label = ", ".join(cell.text for cell in row.cells[:first])
        source = self._about(row)
        for place, cell in enumerate(row.cells[first:]):
            if (self.amends and not cell.text) or (layout.inside is not None and plain(cell.text) in ("", "-")):
                continue
            by_index = sides if layout.across is None else sides | {layout.across: columns[place]}
            if layout.inside is None:
                result = self._value(cell, self.signature.result)
            else:
                by_index = by_index | {layout.inside: self._heading(cell, layout.inside, "cell")}
            headings = tuple(heading for index in range(len(self.names)) if (heading := by_index[index]))
            if len(headings) == len(self.names):
                top = "" if layout.across is None else headings[layout.across].cell.text
                entry = TableEntry(tuple(each.keys for each in headings), result, label, top, source, cell.span)
                yield Placed(entry, headings, self.layer, self.amends)

    def _about(self, row: tree.Row) -> About:
        """An amendment's citations belong to each of its rows."""
        own = about(row, self.layer)
        shared = about(self.node, self.layer).cites if self.amends else ()
        return attrs.evolve(own, cites=tuple(dict.fromkeys(own.cites + shared))) if shared else own

    def _value(self, cell: tree.Cell, type_: Type) -> Value:
        with contextlib.suppress(BadCell):
            return self.cells.value(cell, type_)
        return None

    def _heading(self, cell: tree.Cell, index: int, noun: str) -> KeyHeading | None:
        try:
            keys: Keys = self.cells.keys(cell, self.signature.parameters[index].type)
        except BadCell:
            self.sound = False
            return None
        heading = KeyHeading(cell, self.odds[index].stretched(keys) if index in self.odds else keys, noun)
        self.headings[index].append(heading)
        return heading

    def _layout(self, header: tree.Row) -> _Layout | None:
        corner = next((place for place, cell in enumerate(header.cells) if "\\" in cell.text), None)
        if corner is None:
            if len(header.cells) != len(self.names) + 1:
                self._report_header(header, f"{len(self.names)} for keys and one for the result are needed")
                return None
            down = self._indexes(header.cells[:-1])
            return None if down is None else _Layout(down)
        side, top = pieces(header.cells[corner], "\\", 1)
        inverted = side.text == "result" and "result" not in self.names
        indexes = self._indexes([*header.cells[:corner], *([] if inverted else [side]), top])
        if indexes is None:
            return None
        left_out = sorted(set(range(len(self.names))) - set(indexes))
        if len(left_out) != inverted or corner == len(header.cells) - 1:
            missing = listing(f"`{self.names[index]}`" for index in left_out)
            self._report_header(header, f"nothing here is for {missing}" if missing else "no keys are left to head")
            return None
        return _Layout(indexes[:-1], indexes[-1], left_out[0] if inverted else None)

    def _indexes(self, cells: Sequence[tree.Cell]) -> tuple[int, ...] | None:
        found: dict[str, tree.Cell] = {}
        for cell in cells:
            if cell.text in found:
                self.faults.repeated(f"key column `{cell.text}`", cell.span, found[cell.text].span)
            elif cell.text in self.names:
                found[cell.text] = cell
            else:
                wanted = some_of(self.names)
                fix = self.faults.suggestion(cell.text, self.names) or f"name the key columns {wanted}."
                message = f"`{self.node.name.text}` has no parameter `{cell.text}`"
                self.faults.error(
                    Code.UNKNOWN_NAME, message, cell.span, "a key column is named after a parameter", fix=fix
                )
        return tuple(map(self.names.index, found)) if len(found) == len(cells) else None

    def _report_header(self, header: tree.Row, label: str) -> None:
        fix = f"write `| {' | '.join([*self.names, 'result'])} |`"
        if len(self.names) > 1:
            fix += f", or for a grid `| {' | '.join(self.names[:-1])} \\ {self.names[-1]} | … |`"
        message = f"the columns of `{self.node.name.text}` do not match its parameters"
        self.faults.error(Code.TABLE, message, header.span, label, fix=f"{fix}.")
