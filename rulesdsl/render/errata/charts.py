"""Tells the changes to a table, terrain chart, counter mix or modifier list: cell by cell, and as it is printed."""

import functools
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TypeAlias, TypeVar

import attrs

from rulesdsl.analysis.diff.changes import Change, TableDiff
from rulesdsl.analysis.diff.structural.tables import CellContent, TablePair, TooIntricate, comparable
from rulesdsl.book.model import Book, Modifiers, Table
from rulesdsl.book.schema import Enum
from rulesdsl.formats.prose.markdown import Node, Part, Tag
from rulesdsl.project.project import Project
from rulesdsl.render.aids import tables
from rulesdsl.render.aids.contents import Contents, aid_names
from rulesdsl.render.aids.grids import Grid, GridCell, GridRow, value_cell
from rulesdsl.render.aids.players_words import PlayersWords
from rulesdsl.render.errata.model import paragraph, sentences, table
from rulesdsl.render.errata.redline import is_marked, merged
from rulesdsl.render.errata.set_ups import value_change
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import Voice, capitalised

_MOST_ROWS = 12  # of a longer table, only those that changed are printed
_MOST_COLUMNS = 10  # likewise, of a wider chart
_MOST_SENTENCES = 12  # more cells than this are left to the printed table

T = TypeVar("T")
_Lines: TypeAlias = dict[tuple[str, int], Node]  # of modifiers: by label, and by how many before have that label
_Cell: TypeAlias = tuple[str | None, str | None]  # old and new


@attrs.frozen(slots=False)
class Printer:
    """Of one version's tables, by its own names."""

    project: Project
    catalogue: Catalogue

    @functools.cached_property
    def contents(self) -> Contents:
        book = self.project.book
        names = [name for name in aid_names(book) if isinstance(book.routines.get(name), Table | Modifiers | None)]
        return Contents(book, self.project.checked, names, voice=Voice(book.schema, catalogue=self.catalogue))

    def grids(self, name: str) -> list[Grid]:
        routine, enum = self.project.book.routines.get(name), self.project.book.schema.enums.get(name)
        if isinstance(routine, Table):
            return tables.table_grids(self.contents, name, routine)
        return [tables.enum_grid(self.contents, name)] if enum and (enum.attributes or enum.placements) else []


@attrs.frozen
class _Overlay:
    """Two versions of a grid. A cell that one lacks is None there."""

    headings: tuple[str, ...]
    inside: str  # the key whose bands fill the cells, if one does
    rows: tuple[tuple[tuple[str, ...], tuple[_Cell, ...]], ...]  # its keys, then its cells
    legend: tuple[str, ...] = ()


@attrs.frozen
class ChartTeller:
    aligned: Book  # the old version, in the new one's names
    old: Printer
    new: Printer

    @property
    def _voice(self) -> Voice:
        return Voice(self.new.project.schema, catalogue=self.new.catalogue)

    def blocks(self, change: Change) -> list[Node]:
        """Nothing if it is no chart, or if no cell that a player sees has changed."""
        book, name = self.new.project.book, change.name
        match self.aligned.routines.get(name), book.routines.get(name):
            case was, Modifiers() as now:
                return self._modifiers(name, was if isinstance(was, Modifiers) else None, now)
            case Table() as was, Table() as now if comparable(was, now):
                return self._table(change, was, now)
            case _, Table():
                return self._whole(name)
        before, after = self.aligned.schema.enums.get(name), book.schema.enums.get(name)
        if before and after and self.new.grids(name):
            return self._enum(change, before, after)
        return self._whole(name) if after else []

    def _whole(self, name: str) -> list[Node]:
        return [block for each in self.new.grids(name) for block in self._printed(_overlaid(each, each))]

    def changed_rows_and_cells(self, change: Change) -> list[Container[int]]:
        """For each row of its card among the player aids, the places of the cells that changed, as far as is known."""
        book, name = self.new.project.book, change.name
        match self.aligned.routines.get(name), book.routines.get(name):
            case Modifiers() as old, Modifiers() as new:
                was, now = self._both_lists(name, old, new)
                return [(0, 1) if row != was.get(key) else () for key, row in now.items()]
            case Table() as was_table, Table() as table:
                overlay = self._table_overlay(change, was_table, table)
            case _ if name in self.aligned.schema.enums and self.new.grids(name):
                overlay = self._enum_overlay(change, self.aligned.schema.enums[name], book.schema.enums[name])
            case _:
                return []
        grids = self.new.grids(name)
        if overlay is None or len(grids) != 1:
            return []
        keys, columns = [_plain(each.keys) for each in grids[0].rows], _plain(grids[0].columns)
        tops = _plain(overlay.headings[len(grids[0].down) :])
        changed = {
            (_plain(side), top)
            for side, cells in overlay.rows
            for top, (a, b) in zip(tops, cells, strict=False)
            if a != b
        }
        return [[place for place, top in enumerate(columns) if (side, top) in changed] for side in keys]

    # Tables

    def _table(self, change: Change, old: Table, new: Table) -> list[Node]:
        overlay = self._table_overlay(change, old, new)
        try:
            lines = list(self._cells(change.name, old, new))
        except TooIntricate:
            return self._printed(overlay) if overlay else []
        if not lines:
            return []
        return [*sentences(lines if len(lines) <= _MOST_SENTENCES or not overlay else []), *self._printed(overlay)]

    def _table_overlay(self, change: Change, old: Table, new: Table) -> _Overlay | None:
        """As it is printed, if both versions have the same headings; or else cut wherever either has a band."""
        match self.old.grids(change.old_name), self.new.grids(change.name):
            case [was], [now] if _headings(was) == _headings(now):
                return _overlaid(was, now)
        if change.grid is None:
            return None
        grids = (_version_of(change.grid, *each) for each in enumerate((old, new)))
        was, now = (self.new.contents.words.grid(change.name, each) for each in grids)
        return _overlaid(was, now)

    def _cells(self, name: str, old: Table, new: Table) -> Iterator[str]:
        voice, words = self._voice, PlayersWords(self.new.project.book, self._voice)
        names = tuple(each.local.name for each in new.inputs)
        results = _results(old) | _results(new)

        def value(cell: CellContent | None) -> str:
            return words.cell(results[cell.value], new.signature.result, {}) if cell else voice.say(E.BLANK)

        for cell in TablePair(old, new).differences(wording=False):
            worded = words.grid(name, Grid(names, "", (), (GridRow(cell.keys, ()),)))
            keys = zip(worded.down, worded.rows[0].keys, strict=True)
            place = voice.series(voice.say(Phrase.KEY, name=heading, value=key) for heading, key in keys)
            yield voice.sentence(
                voice.topic(place, voice.say(E.CELL_CHANGED, old=value(cell.old), new=value(cell.new)))
            )

    # Enums

    def _enum(self, change: Change, old: Enum, new: Enum) -> list[Node]:
        voice, overlay = self._voice, self._enum_overlay(change, old, new)
        columns, lines = overlay.headings[1:], []
        for place, column in enumerate(columns):
            if phrase := _come_or_gone([cells[place] for _, cells in overlay.rows], E.COLUMN_ADDED, E.COLUMN_REMOVED):
                lines.append(voice.say(phrase, name=column))
        for (called,), cells in overlay.rows:
            if phrase := _come_or_gone(cells, E.ROW_ADDED, E.ROW_REMOVED):
                lines.append(voice.say(phrase, name=called))
            elif told := [
                value_change(voice, it, a, b) for it, (a, b) in zip(columns, cells, strict=True) if a and b and a != b
            ]:
                lines.append(voice.topic(called, voice.statements(told)))
        return [*sentences(list(map(voice.sentence, lines))), *self._printed(_narrowed(overlay))] if lines else []

    def _enum_overlay(self, change: Change, old: Enum, new: Enum) -> _Overlay:
        earlier = Voice(self.aligned.schema, catalogue=self.old.catalogue)
        was = _by_name(self.aligned, old, next(iter(self.old.grids(change.old_name)), None))
        now = _by_name(self.new.project.book, new, self.new.grids(change.name)[0])
        columns = {**now.columns, **{name: words for name, words in was.columns.items() if name not in now.columns}}
        rows = []
        for member in dict.fromkeys([*new.type.members, *old.type.members]):
            called = self._voice.member(new.type, member) if member in new.rows else earlier.member(old.type, member)
            cells = {it: (was.texts.get((member, it)), now.texts.get((member, it))) for it in columns}
            cells |= {it: (b, b) for it, (a, b) in cells.items() if a and b and _is_kept(old, new, member, it)}
            rows.append(((called,), tuple(cells.values())))
        return _Overlay(("", *columns.values()), "", tuple(rows))

    # Modifiers

    def _modifiers(self, name: str, old: Modifiers | None, new: Modifiers) -> list[Node]:
        headings = map(self._voice.say, (E.AMOUNT, E.MODIFIER, E.WHEN))
        if old is None:
            return [table(headings, self._lines(self.new.contents, name, new).values(), "modifiers")]
        was, now = self._both_lists(name, old, new)
        rows = [merged(was.get(key), now.get(key)) for key in {**now, **was}]
        if not is_marked(*rows):
            return []
        shown = rows if len(rows) <= _MOST_ROWS else list(filter(is_marked, rows))
        note = [paragraph(self._voice.say(E.CHANGED_ROWS), style="aside")] if len(shown) < len(rows) else []
        return [table(headings, shown, "modifiers"), *note]

    def _both_lists(self, name: str, old: Modifiers, new: Modifiers) -> tuple[_Lines, _Lines]:
        voice = Voice(self.aligned.schema, catalogue=self.old.catalogue)
        earlier = Contents(self.aligned, self.old.project.checked, [name], voice=voice)
        return self._lines(earlier, name, old), self._lines(self.new.contents, name, new)

    def _lines(self, contents: Contents, name: str, routine: Modifiers) -> _Lines:
        rows: _Lines = {}
        for line in routine.lines:
            amount, when = tables.modifier_words(contents, name, routine, line)
            texts = amount, capitalised(contents.words.label(name, line.label)), when
            key = line.label, sum(label == line.label for label, _ in rows)
            rows[key] = Node(Tag.ROW, tuple(Node(Tag.CELL, (each,)) for each in texts))
        return rows

    def _printed(self, overlay: _Overlay | None) -> list[Node]:
        if overlay is None:
            return []
        voice, changed = self._voice, [row for row in overlay.rows if any(old != new for old, new in row[1])]
        rows = changed if changed and len(overlay.rows) > _MOST_ROWS else overlay.rows
        body = (Node(Tag.ROW, (*_keys(keys, cells), *(_cell(*each) for each in cells))) for keys, cells in rows)
        notes = [overlay.inside and voice.say(E.CELLS_GIVE, inside=overlay.inside), voice.path(overlay.legend)]
        notes += [voice.say(E.CHANGED_ROWS)] if len(rows) < len(overlay.rows) else []
        return [table(overlay.headings, body, "grid"), *(paragraph(each, style="aside") for each in notes if each)]


def _come_or_gone(cells: Sequence[_Cell], come: T, gone: T) -> T | None:
    """For a row or a column that only one version has."""
    is_new, is_gone = (all(each[version] is None for each in cells) for version in (0, 1))
    return None if is_new == is_gone else come if is_new else gone


def _keys(keys: Sequence[str], cells: Sequence[_Cell]) -> Iterator[Node]:
    mark = _come_or_gone(cells, Tag.INSERTED, Tag.DELETED)
    return (Node(Tag.HEADING_CELL, (Node(mark, (key,)) if mark else key,)) for key in keys)


def _cell(old: str | None, new: str | None) -> Node:
    if old == new:
        return Node(Tag.CELL, (new or "",))
    versions = [Node(tag, (text,)) for tag, text in ((Tag.DELETED, old), (Tag.INSERTED, new)) if text]
    parts: list[Part] = [each for version in versions for each in (" ", version)]
    return Node(Tag.CELL, tuple(parts[1:]), "changed")


def _plain(headings: Iterable[str]) -> tuple[str, ...]:
    """An amended table is printed with other dashes."""
    return tuple(each.replace("–", "-") for each in headings)


def _headings(grid: Grid) -> object:
    return grid.down, grid.across, grid.inside, _plain(grid.columns), [_plain(each.keys) for each in grid.rows]


def _overlaid(old: Grid, new: Grid) -> _Overlay:
    """Of two grids with the same headings."""
    rows = tuple(
        (now.keys, tuple((a.text or None, b.text or None) for a, b in zip(was.cells, now.cells, strict=True)))
        for was, now in zip(old.rows, new.rows, strict=True)
    )
    *outer, corner = new.down or [""]
    down = (*outer, f"{corner} ╲ {new.across}") if new.across and new.down else new.down
    return _Overlay((*down, *new.columns), new.inside, rows, tuple(sorted({*old.legend, *new.legend})))


def _results(table: Table) -> dict[str, GridCell]:
    """Each value that it gives, as it is printed, by the word that a comparison has for it."""
    return {option_word(it.value): value_cell(it.value, table.signature.result, "") for it in table.entries}


def _version_of(grid: TableDiff, version: int, table: Table) -> Grid:
    results = _results(table)
    rows = (
        GridRow(row.headings, tuple(results.get(cell[version] or "", GridCell()) for cell in row.cells))
        for row in grid.rows
    )
    return Grid(grid.down, grid.across, grid.columns, tuple(rows))


@attrs.frozen
class _EnumCells:
    columns: dict[str, str]  # the heading of each attribute
    texts: dict[tuple[str, str], str]  # by member and attribute


def _by_name(book: Book, enum: Enum, grid: Grid | None) -> _EnumCells:
    """`grid` may be in other names, but it has the same order."""
    names = tables.enum_columns(book.schema, enum, hidden_too=False)
    lines = zip(enum.type.members, grid.rows if grid else (), strict=False)
    texts = {(member, it): cell.text for member, row in lines for it, cell in zip(names, row.cells, strict=True)}
    return _EnumCells(dict(zip(names, grid.columns if grid else (), strict=True)), texts)


def _is_kept(old: Enum, new: Enum, member: str, column: str) -> bool:
    """`+2` and `2` are printed apart, and are one value."""
    was, now = (it.attributes[column].values if column in it.attributes else it.placements for it in (old, new))
    return was[member] == now[member]


def _narrowed(overlay: _Overlay) -> _Overlay:
    """For a chart with one column of keys."""
    if len(overlay.headings) <= _MOST_COLUMNS:
        return overlay
    rows = [cells for _, cells in overlay.rows]
    kept = [at for at in range(len(overlay.headings) - 1) if any(row[at][0] != row[at][1] for row in rows)]
    narrow = tuple((keys, tuple(cells[at] for at in kept)) for keys, cells in overlay.rows)
    return _Overlay((overlay.headings[0], *(overlay.headings[at + 1] for at in kept)), "", narrow)
