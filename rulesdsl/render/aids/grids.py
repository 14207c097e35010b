"""Flattens a table and its amendments into one printable grid of rows and columns.

A table that was written in one piece is shown as written. For any other, each key's values are cut into *runs* that
no row or column tells apart, so one value of each run finds the entry that is in force for all of it.
"""

import itertools
import math
import unicodedata
from collections.abc import Container, Iterator, Sequence
from fractions import Fraction

import attrs

from rulesdsl.base.numbers import Number, format_odds
from rulesdsl.book.model import Table, TableEntry
from rulesdsl.book.schema import About, Form
from rulesdsl.book.tables.keys import Keys
from rulesdsl.book.types import Maybe, Plain, Range, Type, is_fractional, is_numeric, without_none
from rulesdsl.formats.spreadsheets.charts import keys_of
from rulesdsl.kernel.values import Value, to_text
from rulesdsl.render.flow.expression_text import decimal_text
from rulesdsl.syntax import tree

_MOST_CELLS = 3_000
_MOST_COLUMNS = 14
_BLANK_RUNS = 5  # for a key without end, whose bands the owner writes in
_OTHER = "\n"  # a text or hex that no heading can name


@attrs.frozen
class GridCell:
    text: str = ""  # empty if it is open
    layer: str = ""
    is_prose: bool = False  # a Text, in which no word or sign is the language's


@attrs.frozen
class GridRow:
    keys: tuple[str, ...]
    cells: tuple[GridCell, ...]
    abouts: tuple[About, ...] = ()  # of the rows that it was written in


@attrs.frozen
class Grid:
    down: tuple[str, ...]  # the headings of the key columns
    across: str  # the key that runs along the top, if one does
    columns: tuple[str, ...]
    rows: tuple[GridRow, ...]
    inside: str = ""  # the key whose bands fill the cells, if one does
    legend: tuple[str, ...] = ()  # what the codes in its cells stand for


@attrs.frozen
class _Run:
    label: str
    sample: Value


def value_cell(value: Value, type_: Type, layer: str) -> GridCell:
    inner = without_none(type_)
    if inner is Plain.ODDS and isinstance(value, int | Fraction):
        return GridCell(format_odds(value), layer)
    return GridCell(_text(value), layer, is_prose=inner is Plain.TEXT and value is not None)


def _text(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction) and value.denominator in (2, 4, 5, 10):
        return decimal_text(value)
    return ", ".join(map(_text, value)) or "–" if type(value) is tuple else "–" if value is None else to_text(value)


def grids_of(table: Table, parts: Sequence[tuple[Sequence[tree.Row], str]]) -> list[Grid]:
    """`parts` are the rows of its declaration and amendments, each with its layer.

    There is one grid, unless it is too big to work out: then there is one for each part, and the later ones win.
    """
    found = _in_force(table)
    is_open = found is not None and None in found[1].values() and table.signature.form is Form.CHART
    written = [_as_written(table, rows, layer) for rows, layer in parts]
    if found and (is_open or len(parts) != 1):
        return [_merged(table, *found, written[0].across if written and (written[0].across or not is_open) else None)]
    return written


def entries_in_force(table: Table) -> Sequence[TableEntry]:
    """Without those that later layers have wholly covered."""
    found = _in_force(table) if len({entry.about.layer for entry in table.entries}) > 1 else None
    return [entry for entry in found[1].values() if entry] if found else table.entries


def amended_rows(table: Table) -> Iterator[tuple[About, About]]:
    """Each row that has lost a cell to another layer, and the row that took it."""
    found = _in_force(table) if len({entry.about.layer for entry in table.entries}) > 1 else None
    axes, cells = found or ([], {})
    for entry in table.entries if found else ():
        winners = (cells[place] for place in _covered(entry, axes))
        yield from ((entry.about, it.about) for it in winners if it and it.about.layer != entry.about.layer)


def _covered(entry: TableEntry, axes: Sequence[Sequence[_Run]]) -> Iterator[tuple[int, ...]]:
    pairs = zip(entry.keys, axes, strict=True)
    return itertools.product(*([n for n, run in enumerate(axis) if keys.covers(run.sample)] for keys, axis in pairs))


def _as_written(table: Table, rows: Sequence[tree.Row], layer: str) -> Grid:
    header, names = [cell.text for cell in rows[0].cells], [each.name for each in table.signature.parameters]
    corner = next((place for place, text in enumerate(header) if "\\" in text), None)
    keys = len(names) if corner is None else corner + 1
    side, _, across = (part.strip() for part in header[keys - 1].partition("\\"))
    down = (*header[: keys - 1], side) if keys else ()
    abouts = {
        entry.about.span.line: entry.about for entry in table.entries if entry.about.span and entry.about.layer == layer
    }
    inside = next((name for name in names if name not in (*down, across)), "")
    gives_prose = without_none(table.signature.result) is Plain.TEXT and not inside
    prose = {entry.value for entry in table.entries if gives_prose and entry.value}
    body = (
        GridRow(
            tuple(cell.text for cell in row.cells[:keys]),
            tuple(_written_cell(cell, prose, layer) for cell in row.cells[keys:]),
            tuple(filter(None, [abouts.get(row.span.line)])),
        )
        for row in rows[1:]
    )
    return Grid(down, across if corner is not None else "", tuple(header[keys:]), tuple(body), inside)


def _written_cell(cell: tree.Cell, prose: Container[Value], layer: str) -> GridCell:
    """`prose` has the texts that the table gives. They keep their full-width characters, as `cell.text` does not."""
    text = unicodedata.normalize("NFC", cell.span.text.strip())
    return GridCell(text, layer, is_prose=True) if text in prose else GridCell(cell.text or "–", layer)


def _in_force(table: Table) -> tuple[list[list[_Run]], dict[tuple[int, ...], TableEntry | None]] | None:
    """The runs of each key, and the entry for each choice of runs; None if there are too many."""
    is_chart = table.signature.form is Form.CHART
    axes = [
        list(_runs(parameter.type, list(dict.fromkeys(entry.keys[place] for entry in table.entries)), is_chart))
        for place, parameter in enumerate(table.signature.parameters)
    ]
    if math.prod(map(len, axes)) > _MOST_CELLS:
        return None
    cells: dict[tuple[int, ...], TableEntry | None] = dict.fromkeys(itertools.product(*(range(len(it)) for it in axes)))
    for entry in reversed(table.entries):
        cells |= dict.fromkeys(_covered(entry, axes), entry)
    return axes, cells


def _merged(
    table: Table, axes: list[list[_Run]], cells: dict[tuple[int, ...], TableEntry | None], across: str | None
) -> Grid:
    """`across` is the key that its author put along the top, or "" for none. With None, one is chosen to save rows."""
    names = [each.name for each in table.signature.parameters]
    top = _widest_fitting(axes) if across is None else names.index(across) if across else None
    down = [place for place in range(len(axes)) if place != top]
    rows = []
    for choice in itertools.product(*(range(len(axes[place])) for place in down)):
        places = [choice] if top is None else [(*choice[:top], it, *choice[top:]) for it in range(len(axes[top]))]
        entries = [cells[each] for each in places]
        keys = tuple(axes[place][run].label for place, run in zip(down, choice, strict=True))
        held = tuple(
            value_cell(it.value, table.signature.result, it.about.layer) if it else GridCell() for it in entries
        )
        rows.append(GridRow(keys, held, tuple(dict.fromkeys(it.about for it in entries if it))))
    columns = ("result",) if top is None else tuple(run.label for run in axes[top])
    return Grid(tuple(names[place] for place in down), "" if top is None else names[top], columns, tuple(rows))


def _widest_fitting(axes: Sequence[Sequence[_Run]]) -> int | None:
    """The key after the first that has most runs and still fits along the top; the last of equals."""
    fitting = [place for place, axis in enumerate(axes) if place and len(axis) <= _MOST_COLUMNS]
    return max(reversed(fitting), key=lambda it: len(axes[it]), default=None)


def _runs(type_: Type, headings: Sequence[Keys], is_chart: bool) -> Iterator[_Run]:
    """Partitions the values of a key. In a chart, each value that is still open has a run to itself."""
    inner = without_none(type_)
    listed = keys_of(inner)
    if listed is None and not headings:
        yield from [_Run("", None)] * _BLANK_RUNS
        return
    if is_numeric(inner):
        yield from _numeric_runs(inner, listed, headings, is_chart)
    else:
        yield from _named_runs(listed, headings, is_chart)
    if isinstance(type_, Maybe):
        yield _Run("none", None)


def _numeric_runs(
    type_: Type, listed: Sequence[Value] | None, headings: Sequence[Keys], is_chart: bool
) -> Iterator[_Run]:
    samples = listed or _samples(type_, headings)
    for covered, group in itertools.groupby(samples, lambda value: _covering(headings, value)):
        values = list(group)
        if listed and not any(covered):
            yield from (_Run(_text(value), value) for value in values)
        elif any(covered) or is_chart:
            yield _Run(_band(values, samples, type_, headings), values[0])


def _named_runs(listed: Sequence[Value] | None, headings: Sequence[Keys], is_chart: bool) -> Iterator[_Run]:
    named = [value for keys in headings for value in keys.values if value is not None]
    groups: dict[object, list[Value]] = {}
    for value in listed or dict.fromkeys(named):
        covered = _covering(headings, value)
        groups.setdefault(covered if any(covered) else value, []).append(value)
    yield from (_Run(_text(tuple(group)), group[0]) for group in groups.values())
    if listed is None and (is_chart or any(_covering(headings, _OTHER))):
        yield _Run("any other", _OTHER)


def _covering(headings: Sequence[Keys], value: Value) -> tuple[bool, ...]:
    return tuple(keys.covers(value) for keys in headings)


def _ends(headings: Sequence[Keys]) -> list[Number]:
    return sorted({end for keys in headings for it in keys.bands for end in (it.low, it.high) if end is not None})


def _samples(type_: Type, headings: Sequence[Keys]) -> list[Value]:
    """Each end of a band, and a value on either side of it."""
    ends = _ends(headings) or [0]
    if is_fractional(type_):
        between = [Fraction(low + high, 2) for low, high in itertools.pairwise(ends)]
        return [*sorted([ends[0] - 1, *ends, *between, ends[-1] + 1])]
    near = {end + step for end in ends for step in (-1, 0, 1)}
    if isinstance(type_, Range):
        near = {each for each in near if type_.low < each < type_.high} | {type_.low, type_.high}
    return [*sorted(near)]


def _band(values: Sequence[Value], samples: Sequence[Value], type_: Type, headings: Sequence[Keys]) -> str:
    bands = (band for keys in headings if keys.covers(values[0]) for band in keys.bands[:1] if not keys.bands[1:])
    if printed := next((each.printed for each in bands if each.printed), None):
        return format_odds(printed)
    low, high = _text(values[0]), _text(values[-1])
    endless = type_ in (Plain.INT, Plain.NUMBER, Plain.ODDS)
    from_start, to_end = endless and values[0] == samples[0], endless and values[-1] == samples[-1]
    lower, upper = f"≥{low}", f"≤{high}"
    if is_fractional(type_):  # a sample between two ends stands for all that lies between them
        ends = _ends(headings)
        if not from_start and values[0] not in ends:
            lower = f">{_text(samples[samples.index(values[0]) - 1])}"
        if not to_end and values[-1] not in ends:
            upper = f"<{_text(samples[samples.index(values[-1]) + 1])}"
    if from_start or to_end or lower[0] == ">" or upper[0] == "<":
        if from_start:
            return "any" if to_end else upper
        return lower if to_end else f"{lower} and {upper}"
    return low if low == high else f"{low}{' to ' if low.startswith('-') else '–'}{high}"
