"""Reads a sheet of charts, laid out as they are printed, as the rows of `amend table`s."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.typography import plain
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import EnumType, ListOf, Plain, Type, without_none
from rulesdsl.formats.spreadsheets import chart_headings as words
from rulesdsl.formats.spreadsheets.cells import (
    CellError,
    SheetFaults,
    check_writable,
    member_named,
    spelt,
    warn_of_rows_above,
)
from rulesdsl.formats.spreadsheets.chart_claims import Claim, NoChart, claims_in, no_header, unclear
from rulesdsl.formats.spreadsheets.chart_frames import Frame, Heading, Line, frames_in
from rulesdsl.formats.spreadsheets.chart_keys import RESULT, bind
from rulesdsl.formats.spreadsheets.layer_text import TracedText
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.spreadsheets.tabs import Place

Rows = list[list[TracedText]]


def reading_key(text: str) -> str:
    """What `--read` goes by. Signs count, since a cell may be nothing else."""
    return " ".join(plain(text).casefold().split())


def read_charts(
    sheet: Sheet, charts: Sequence[Signature], *, is_alone: bool = True, readings: Mapping[str, str] | None = None
) -> dict[str, Rows]:
    """The header and rows for each chart that has a cell filled in. Raises RulesError, which may be NoChart.

    `readings` say what texts stand for, by `reading_key`. One that stands for nothing leaves out its cell, or the row
    or column that it heads.
    """
    sheet, ignored = _as_meant(sheet, readings or {})
    reader = _Reader(sheet, ignored)
    errors: list[Diagnostic] = []
    is_first = True
    for frame in frames_in(sheet, charts, reader.faults):
        if isinstance(frame, Signature):
            errors += no_header(sheet, frame).diagnostics
            continue
        frame = _without(frame, ignored)
        if not (is_first or (frame.lines and frame.columns)):
            continue
        try:
            for claim in claims_in(sheet, frame, charts, is_alone):
                reader.read(frame, claim)
        except RulesError as error:
            if isinstance(error, NoChart) and is_first:
                raise
            errors += error.diagnostics
            break
        reader.tell_of_the_rest(frame, is_first)
        is_first = False
    if errors:
        raise RulesError(*errors)
    if is_first:
        raise NoChart(unclear(sheet, charts))
    sheet.warn_of_formatting()
    reader.faults.finish()
    return {name: rows for name, each in reader.charts.items() if (rows := each.rows())}


def _as_meant(sheet: Sheet, readings: Mapping[str, str]) -> tuple[Sheet, set[Place]]:
    if not readings:
        return sheet, set()
    meant = [[readings.get(reading_key(text), text) for text in row] for row in sheet.rows]
    ignored = {
        (row, at)
        for row, texts in enumerate(sheet.rows)
        for at, text in enumerate(texts)
        if text and not meant[row][at]
    }
    for row, column in ignored:
        meant[row][column] = sheet.cell(row, column)
    return attrs.evolve(sheet, rows=meant), ignored


def _without(frame: Frame, ignored: Collection[Place]) -> Frame:
    columns = {at: over for at, over in frame.columns.items() if not any(it.place in ignored for it in over)}
    lines = [line for line in frame.lines if not any(it and it.place in ignored for it in line.stub)]
    return attrs.evolve(frame, columns=columns, lines=lines)


@attrs.define
class _Entries:
    """Mutable. The cells of one chart, from all the tables of a sheet."""

    chart: Signature
    across: int | None  # the key that ran along the top
    cells: dict[tuple[str, ...], list[TracedText]] = attrs.Factory(dict)  # by their keys: those, then the result

    def rows(self) -> Rows:
        """A grid if that would have no holes, and else a list."""
        names, across = [each.name for each in self.chart.parameters], self.across
        if not any(cell[-1].text for cell in self.cells.values()):
            return []
        if across is not None and len(names) > 1:
            tops = {keys[across]: cell[across] for keys, cell in self.cells.items()}
            sides = {(keys[:across], keys[across + 1 :]): cell for keys, cell in self.cells.items()}
            if len(tops) * len(sides) == len(self.cells):
                *outer, inner = (name for name in names if name != names[across])
                rows = [[*map(TracedText, outer), TracedText(f"{inner} \\ {names[across]}"), *tops.values()]]
                for (before, after), cell in sides.items():
                    results = (self.cells[*before, top, *after][-1] for top in tops)
                    rows.append([*cell[:across], *cell[across + 1 : -1], *results])
                return rows
        return [[*map(TracedText, names), TracedText(words.RESULT)], *self.cells.values()]


class _Reader:
    """Mutable. Gathers the cells of a sheet, and its faults."""

    def __init__(self, sheet: Sheet, ignored: Collection[Place]) -> None:
        self._sheet, self._ignored = sheet, ignored
        self._spelt: dict[tuple[Heading, Type, bool], TracedText] = {}
        self._joined: set[str] = set()  # the charts whose lines have been joined
        self.faults = SheetFaults()
        self.charts: dict[str, _Entries] = {}

    def read(self, frame: Frame, claim: Claim) -> None:
        chart, sheet = claim.chart, self._sheet
        # An empty row or column of odds still says where the one before it ends.
        has_odds = any(without_none(key.type) is Plain.ODDS for key in chart.parameters)
        lines = [it for it in claim.lines if any(sheet.cell(row, at) for row in it.rows for at in claim.columns)]
        if not lines:
            return
        if has_odds:
            odds = [key for key in chart.parameters if without_none(key.type) is Plain.ODDS]
            empty = (it for it in claim.lines if any(at and words.fits(at.text, key) for at in it.stub for key in odds))
            lines = sorted({*lines, *empty}, key=lambda line: line.rows)
        binding = bind(sheet, frame, chart, lines, claim.columns)
        names = [key.name for key in chart.parameters]
        tops = [name for keyed in binding.tops.values() for name in keyed]
        across = names.index(max(tops, key=names.index)) if tops else None
        entries = self.charts.setdefault(chart.name, _Entries(chart, across))
        for line, side in zip(lines, binding.sides, strict=True):
            for column, top in binding.tops.items():
                cell = self._cell(line, column, chart, is_result=binding.inside == RESULT)
                is_none = binding.inside != RESULT and plain(cell.text) in ("", "-")
                if not is_none and (cell.text or has_odds):
                    self._enter(entries, side | top | {binding.inside: cell})

    def _enter(self, entries: _Entries, given: Mapping[str, Heading]) -> None:
        chart, keys = entries.chart, []
        for key in chart.parameters:
            heading = given.get(key.name)
            if heading and without_none(key.type) is Plain.BOOL:
                heading = attrs.evolve(heading, text=words.truth_of(heading.text, key.name) or heading.text)
            keys.append(self._traced(heading, key.type, is_key=True) if heading else TracedText(words.ANY))
        result = self._traced(given[RESULT], chart.result, is_key=False)
        before = entries.cells.setdefault(texts := tuple(each.text for each in keys), [*keys, result])[-1]
        if not before.text:
            entries.cells[texts][-1] = result
        elif result.text not in ("", before.text) and all(texts):
            other = before.origin.rpartition(" ")[2]
            message = (
                f"this gives `{result.text}` for {chart.name}({', '.join(texts)}), and {other} gives `{before.text}`"
            )
            self.faults.add(result.origin, message, "keep one, or give them headings that tell them apart")

    def _traced(self, heading: Heading, type_: Type, is_key: bool) -> TracedText:
        if found := self._spelt.get((heading, type_, is_key)):
            return found
        sheet, text = self._sheet, ""
        try:
            if is_key and not heading.text:
                fix = "write the key, or `*` for all that no other row has; for a second line, merge it upward"
                raise CellError("this key is empty, though its row is filled in", fix)
            excerpt = sheet.excerpt(" ".join(heading.text.split("\n")))
            text = check_writable(spelt(excerpt, *heading.place, type_, key=is_key))
        except CellError as error:
            self.faults.add(sheet.at(*heading.place), error.message, error.fix)
        return self._spelt.setdefault((heading, type_, is_key), TracedText(text, sheet.at(*heading.place)))

    def _cell(self, line: Line, column: int, chart: Signature, is_result: bool) -> Heading:
        """What a line has in a column, with its rows and the lines within a cell made one."""
        sheet = self._sheet
        places = list(dict.fromkeys(sheet.origin(row, column) for row in line.rows))
        cells = ["" if place in self._ignored else sheet.cell(*place) for place in places]
        texts = [text.strip() for cell in cells for text in cell.split("\n")]
        place = next((at for at, cell in zip(places, cells, strict=True) if cell), places[0])
        if len(texts) == 1 or not any(texts):
            return Heading(texts[0], place)
        said, type_ = [text for text in texts if text], without_none(chart.result)
        if not is_result or isinstance(type_, ListOf):
            return Heading(", ".join(text for text in said if plain(text) != "-") or "-", place)
        joined = "/".join(text or "-" for text in texts)
        if type_ is Plain.TEXT:
            if chart.name not in self._joined:
                self._joined.add(chart.name)
                message = f"{sheet.at(*place)}: the lines to one result are joined, here and below, as `{joined}`"
                reader_warnings.warn(message, "if they are for different keys or charts, name those in a column")
            return Heading(joined, place)
        members = type_.members if isinstance(type_, EnumType) else ()
        if member := member_named(joined, members) or member_named(" ".join(said), members):
            return Heading(member, place)
        if len(set(said)) > 1:
            message = (
                f"`{said[0]}` and `{said[-1]}` are lines to one result, but `{chart.name}` gives one `{chart.result}`"
            )
            fix = "add a column after the keys that names each line's chart, or its value of another key"
            self.faults.add(sheet.at(*places[-1]), message, fix)
        return Heading(said[0], place)

    def tell_of_the_rest(self, frame: Frame, is_first: bool) -> None:
        sheet = self._sheet
        for column in (column for column, over in frame.columns.items() if not over):
            for place in self._filled(frame, range(column, column + 1)):
                self.faults.add(sheet.at(*place), "this cell is under no heading", "move or clear it")
        warn_of_rows_above(sheet, frame.tiers[0], "left out", frame.start)
        if is_first and (margin := list(self._filled(frame, range(frame.corner[1])))):
            reader_warnings.warn(f"{sheet.among(margin)}: this is to the left of the chart's keys, so it is left out")

    def _filled(self, frame: Frame, columns: range) -> Iterator[Place]:
        for row in (row for line in frame.lines for row in line.rows):
            within = columns[: max(len(self._sheet.rows[row]) - columns.start, 0)]
            yield from ((row, it) for it in within if self._sheet.cell(row, it) and (row, it) not in self._ignored)
