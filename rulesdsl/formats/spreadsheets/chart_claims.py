"""Decides which chart each column of a table fills, or each row where the side names charts."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.schema import Signature
from rulesdsl.formats.spreadsheets import chart_headings as words
from rulesdsl.formats.spreadsheets.chart_frames import Frame, Heading, Line
from rulesdsl.formats.spreadsheets.chart_keys import parts_of, read_top
from rulesdsl.formats.spreadsheets.sheets import Sheet

_LINES_SAMPLED = 5  # the first may be a heading, such as "Hexes"


class NoChart(RulesError):
    """A sheet has neither the name nor the keys of any chart."""


@attrs.frozen
class Claim:
    chart: Signature
    lines: Sequence[Line]
    columns: Sequence[int]


def unclear(sheet: Sheet, charts: Sequence[Signature]) -> Diagnostic:
    fix = f"name the sheet, or its column of results, after one: {listing((each.name for each in charts), 'or')}"
    return Diagnostic(f"{sheet.place}: it is not clear which chart this fills", fix=fix, code=Code.BAD_FILE)


def claims_in(sheet: Sheet, frame: Frame, charts: Sequence[Signature], is_alone: bool) -> list[Claim]:
    """Only a sheet that `is_alone` in its file is surely meant for some chart. Raises RulesError."""
    known = {word for chart in charts for word in words.key_words(chart)}
    named = {*frame.names, *frame.top_names, *frame.tier_names.values()} & known
    able = [chart for chart in charts if named <= words.key_words(chart)]
    table = _Table(sheet, frame, able, frame.title if any(frame.title is each for each in able) else None)
    if by_row := table.by_row():
        return by_row
    claims = table.by_column()
    rest = _unclaimed([column for column, over in frame.columns.items() if over], claims)
    if table.title and not any(each.chart is table.title for each in claims):
        claims.insert(0, table.whole(table.title, rest, is_titled=True))
    elif claims:
        claims += table.by_type(rest, claims)
    elif frame.title and any(table.could_fill(column, frame.title) for column in rest):
        claims = [Claim(frame.title, frame.lines, rest)]  # the corner's word happens to be another chart's key
    elif frame.title:
        raise no_header(sheet, frame.title)
    else:
        claims = table.untitled(rest, is_alone, charts)
    table.warn_of(_unclaimed(rest, claims))
    return claims


def _unclaimed(columns: Sequence[int], claims: Sequence[Claim]) -> list[int]:
    claimed = {column for each in claims for column in each.columns}
    return [column for column in columns if column not in claimed]


def no_header(sheet: Sheet, chart: Signature) -> RulesError:
    names = [each.name for each in chart.parameters] or [words.RESULT]
    fix = f"start a row with {listing(names)}, as the blank sheet does"
    return Code.BAD_FILE.error(f"{sheet.place}: no header of chart `{chart.name}` was found", fix=fix)


@attrs.frozen
class _Table:
    sheet: Sheet
    frame: Frame
    charts: Sequence[Signature]  # that have all the keys that the header names
    title: Signature | None

    def _named(self, heading: Heading) -> Signature | None:
        if self.title and words.is_member_in(heading.text, self.title):
            return None
        found = [it for it in self.charts if any(words.heads(part.text, it) for part in parts_of(heading, it))]
        if found[1:] and not any(self.title is each for each in found):
            names = listing((f"`{each.name}`" for each in found), "or")
            message = f"{self.sheet.at(*heading.place)}: `{heading.text}` could be chart {names}"
            raise Code.BAD_FILE.error(message, fix="write the name of one")
        return self.title if found[1:] else next(iter(found), None)

    def by_row(self) -> list[Claim]:
        """Where a column of the stub names charts, as for the attacker's and the defender's line of each roll."""
        frame, columns = self.frame, [column for column, over in self.frame.columns.items() if over]
        for place in range(len(frame.stub)):
            cells = {it.text: it for line in frame.lines if (it := line.stub[place]) and any(map(str.isalpha, it.text))}
            named = {text: chart for text, it in cells.items() if (chart := self._named(it))}
            if not named or any(words.is_value_in(text, it) for text in cells for it in named.values()):
                continue
            lines: dict[str, list[Line]] = {}
            for line in frame.lines:
                cell = line.stub[place]
                if cell and cell.text in named:
                    lines.setdefault(named[cell.text].name, []).append(line)
                elif any(self.sheet.cell(line.rows[0], column) for column in columns):
                    message = f"{self.sheet.at(line.rows[0], frame.stub[place])}: this names no chart"
                    reader_warnings.warn(f"{message}, so its row is left out")
            return [Claim(chart, lines[chart.name], columns) for chart in self.charts if chart.name in lines]
        return []

    def by_column(self) -> list[Claim]:
        """The lowest heading that names a chart counts."""
        found: dict[str, list[int]] = {}
        for column, over in self.frame.columns.items():
            heading, chart = next(((it, chart) for it in reversed(over) if (chart := self._named(it))), (None, None))
            if heading and chart and (not heading.carried or self._is_keyed(column, chart)):
                found.setdefault(chart.name, []).append(column)
        return [self._claim(chart, found[chart.name]) for chart in self.charts if chart.name in found]

    def _claim(self, chart: Signature, columns: Sequence[int]) -> Claim:
        plain = [it for it in columns if not any(read_top(self.frame.columns[it], chart, self.frame))]
        if plain[1:]:
            place = self.sheet.at(self.frame.columns[plain[1]][-1].place[0], plain[1])
            message = f"{place}: this is a second column for chart `{chart.name}`"
            raise Code.BAD_FILE.error(message, fix="keep one, or give the other another heading")
        return Claim(chart, self.frame.lines, columns)

    def _is_keyed(self, column: int, chart: Signature) -> bool:
        """Whether its lowest heading is a value of one of the chart's keys."""
        lowest = self.frame.columns[column][-1]
        return words.is_result(lowest.text) or all(words.is_value_in(it.text, chart) for it in parts_of(lowest, chart))

    def _results(self, columns: Sequence[int]) -> list[int]:
        return [it for it in columns if words.is_result(self.frame.columns[it][-1].text)]

    def whole(self, chart: Signature, columns: Sequence[int], is_titled: bool) -> Claim:
        """For the chart that the table is about. In a list that `is_titled`, a lone column of any name will do."""
        sheet, frame = self.sheet, self.frame
        if not frame.top_names and (results := self._results(columns)):
            return self._claim(chart, results)
        is_bands = words.RESULT in frame.names
        if frame.top_names or is_bands or len(frame.stub) < len(chart.parameters) or self._runs_across():
            return Claim(chart, frame.lines, columns)
        headings = listing(f"`{frame.columns[it][-1].text}`" for it in columns)
        if not is_titled or len(columns) != 1:
            message = f"{sheet.place}, row {frame.corner[0] + 1}: no column is headed `{chart.name}` or `result`"
            notes = (f"After the keys there is {headings}.",) if columns else ()
            raise Code.BAD_FILE.error(message, notes=notes, fix="give that heading to the column with the results")
        place = sheet.at(*frame.columns[columns[0]][-1].place)
        reader_warnings.warn(
            f"{place}: {headings} is taken for the results of chart `{chart.name}`",
            f"head the right column `{chart.name}`",
        )
        return Claim(chart, frame.lines, columns)

    def _runs_across(self) -> bool:
        """Whether the keys are along the top, over one row of results."""
        return any(it and words.is_result(it.text) for line in self.frame.lines[:1] for it in line.stub)

    def untitled(self, columns: Sequence[int], is_alone: bool, charts: Sequence[Signature]) -> list[Claim]:
        frame = self.frame
        said = {*frame.names, *frame.top_names, *frame.tier_names.values()} - {"", words.RESULT}
        exact = [chart for chart in self.charts if words.key_words(chart) == said]
        is_explicit = exact and (frame.top_names or self._results(columns))
        if is_alone and not is_explicit and (claims := self.by_type(columns, [])):
            return claims
        if len(exact) == 1:
            return [self.whole(exact[0], columns, is_titled=False)]
        raise (RulesError if exact else NoChart)(unclear(self.sheet, exact or charts))

    def could_fill(self, column: int, chart: Signature) -> bool:
        """Whether the side, and the column's lowest heading, could be keys of the chart."""
        frame = self.frame
        sides = ([it.text for it in line.stub if it] for line in frame.lines[:_LINES_SAMPLED])
        is_room = len(frame.stub) < len(chart.parameters) and not words.is_result(frame.columns[column][-1].text)
        is_side = any(name in words.key_words(chart) for name in frame.names) or any(
            all(words.is_value_in(text, chart) for text in side) for side in sides
        )
        free = tuple(
            it for it in chart.parameters if not any(words.key_named(name, chart) is it for name in frame.names)
        )
        return is_room and is_side and self._is_keyed(column, attrs.evolve(chart, parameters=free))

    def by_type(self, columns: Sequence[int], taken: Sequence[Claim]) -> list[Claim]:
        """Columns that only keys head go to the one chart that has such keys."""
        charts = [chart for chart in self.charts if not any(chart is each.chart for each in taken)]
        found: dict[str, list[int]] = {}
        for column in columns:
            fitting = [it for it in charts if self.could_fill(column, it) and not list(self._strange(column, it))]
            if fitting[1:]:
                heading = self.frame.columns[column][-1]
                names = listing((f"`{each.name}`" for each in fitting), "or")
                message = f"{self.sheet.at(*heading.place)}: the column `{heading.text}` could belong to {names}"
                raise Code.BAD_FILE.error(message, fix="write the chart's name above its columns")
            for chart in fitting:
                found.setdefault(chart.name, []).append(column)
        for name, its in found.items():
            place = self.sheet.among([self.frame.columns[column][-1].place for column in its])
            message = f"{place}: this is taken for chart `{name}`, since no other has such keys"
            reader_warnings.warn(message, f"write `{name}` above these columns")
        return [Claim(chart, self.frame.lines, found[chart.name]) for chart in charts if chart.name in found]

    def _strange(self, column: int, chart: Signature) -> Iterator[Heading]:
        """Headings over a part of the table that mean nothing to the chart, and so may name something else."""
        for each in read_top(self.frame.columns[column], chart, self.frame)[1]:
            is_over_all = all(
                any(it.place == each.place for it in over) for over in self.frame.columns.values() if over
            )
            if not words.is_value_in(each.text, chart) and not is_over_all:
                yield each

    def warn_of(self, columns: Sequence[int]) -> None:
        for column in columns:
            lowest = self.frame.columns[column][-1]
            hints = [
                (each, it) for it in self.charts if self.could_fill(column, it) for each in self._strange(column, it)
            ]
            if hints:
                heading, chart = hints[0]
                message = (
                    f"{self.sheet.at(*heading.place)}: `{heading.text}` names no chart, so its columns are left out"
                )
                reader_warnings.warn(message, f'if it is `{chart.name}`, add `--read "{heading.text}={chart.name}"`')
            else:
                message = f"{self.sheet.at(*lowest.place)}: the column `{lowest.text}` is left out"
                reader_warnings.warn(message, "to fill a chart with these keys from it, head it with that chart's name")
