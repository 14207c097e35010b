"""Finds the tables in a sheet, and the headings over each column and beside each row.

In a typesetter's words, the *stub* is the columns of keys at a table's left, a *tier* is one row of its header, and the
*corner* is where they meet. CSV keeps a merged heading only in its first cell, so an empty one may continue another.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.typography import loosely, plain
from rulesdsl.book.schema import Signature
from rulesdsl.formats.spreadsheets import chart_headings as words
from rulesdsl.formats.spreadsheets.cells import SheetFaults, filled
from rulesdsl.formats.spreadsheets.sheets import MOST_CELLS, Sheet, column_letters
from rulesdsl.formats.spreadsheets.tabs import Place

MOST_TIERS = 6
MOST_TABLES = 500  # in one sheet, counting one for each time that a header or a stub is repeated
MOST_COLUMNS = 1_000  # of one table
_MOST_LINES = 10  # to one roll
_BARE_WITHIN = 30  # rows of a title, for a header that names no key
_TITLE_WITHIN = 3  # rows that are not empty


@attrs.frozen
class Heading:
    text: str
    place: Place
    carried: bool = False  # over an empty cell, which may or may not have been merged with it


@attrs.frozen
class Line:
    """One row of a table as it is meant, which may take several rows of the sheet."""

    rows: tuple[int, ...]
    stub: tuple[Heading | None, ...]  # None where the cell to the left is merged over it


@attrs.frozen
class Frame:
    title: Signature | None  # the chart that a line above it names, or else the sheet's name
    start: int  # the first row after the table before it
    tiers: Sequence[int]
    corner: Place
    stub: Sequence[int]
    names: Sequence[str]  # for each column of the stub, the loose word over it
    top_names: Sequence[str]  # those after the corner's slash
    tier_names: dict[int, str]  # those that stand beside a tier
    columns: dict[int, list[Heading]]  # from the top down
    lines: Sequence[Line]
    lone: Sequence[Heading]  # texts with a row to themselves, in the table or over it


@attrs.frozen
class _Header:
    tiers: Sequence[int]
    row: int  # the corner's
    stub: range


def frames_in(sheet: Sheet, charts: Sequence[Signature], faults: SheetFaults) -> Iterator[Frame | Signature]:
    """Each table, or just its chart where a title has no table under it."""
    finder, count = _Finder(sheet, charts, faults), 0
    for title, rows in _parts(sheet, charts):
        frames = list(itertools.islice(finder.frames(title, rows), MOST_TABLES + 1))
        if (count := count + max(len(frames), 1)) > MOST_TABLES:
            raise Code.LIMIT.error(f"{sheet.place} has more than the limit of {MOST_TABLES:,} tables")
        yield from frames
        if title and not frames:
            yield title


def _lone(sheet: Sheet, row: int) -> Heading | None:
    texts = set(sheet.rows[row]) - {""}
    return Heading(texts.pop(), (row, filled(sheet, row)[0])) if len(texts) == 1 else None


def _parts(sheet: Sheet, charts: Sequence[Signature]) -> list[tuple[Signature | None, range]]:
    """The sheet, cut at each line that names a chart at its top or after an empty row."""
    named = [each for each in charts if loosely(each.name) == loosely(sheet.name)]
    named = named or [each for each in charts if words.is_title_of(sheet.name, each)]
    starts = {0: named[0] if len(named) == 1 else None}
    has_table = is_titled = False
    for count, row in enumerate(row for row, cells in enumerate(sheet.rows) if any(cells)):
        lone = _lone(sheet, row)
        if lone is None:
            has_table = True
        elif not any(sheet.rows[row - 1]) if has_table else count < _TITLE_WITHIN and not is_titled:
            titled = [each for each in charts if words.is_title_of(lone.text, each)]
            if len(titled) == 1:
                starts[row if has_table else 0], is_titled = titled[0], True
    ends = [*list(starts)[1:], len(sheet.rows)]
    return [(title, range(start, end)) for (start, title), end in zip(starts.items(), ends, strict=True)]


@attrs.frozen
class _Finder:
    sheet: Sheet
    charts: Sequence[Signature]
    faults: SheetFaults

    def frames(self, title: Signature | None, part: range) -> Iterator[Frame]:
        rows = [row for row in part if any(self.sheet.rows[row])]
        first = self._named_header(rows, part) or self._bare_header(rows, [title] if title else self.charts)
        if first is None:
            return
        headers = self._with_repeats(first, rows, part)
        ends = [*(min(each.tiers) for each in headers[1:]), part.stop]
        start, whole = part.start, first
        for header, end in zip(headers, ends, strict=True):
            body = [row for row in range(max(header.tiers) + 1, end) if any(self.sheet.rows[row])]
            above = range(max(start, min(header.tiers) - _TITLE_WITHIN), min(header.tiers))
            lone = [each for row in (*above, *header.tiers, *body) if (each := _lone(self.sheet, row))]
            # A long table may repeat only the last tier of its header.
            if len(header.tiers) > 1 or self.sheet.rows[header.row] != self.sheet.rows[whole.row]:
                whole = header
            if len(body) * max(len(self.sheet.rows[row]) for row in (*whole.tiers, *body)) > MOST_CELLS:
                limit = f"{MOST_CELLS:,} cells, empty ones included"
                raise Code.LIMIT.error(f"{self.sheet.place} has a table of more than the limit of {limit}")
            for stub, columns in self._panels(whole, body):
                yield self._frame(title, part.start if header is first else end, whole, stub, columns, body, lone)
            start = max(header.tiers) + 1

    def _with_repeats(self, first: _Header, rows: Sequence[int], part: range) -> list[_Header]:
        """A table too long or too wide for its page goes on under another header with the same corner."""
        headers, left = [first], first.stub.start
        corner = self.sheet.cell(first.row, left)
        if any(words.stated_key(corner, chart) for chart in self.charts):  # "Armoured" may also head a row
            corner = ""
        for row in rows:
            after = max(headers[-1].tiers) + 1
            is_same = self.sheet.rows[row] == self.sheet.rows[first.row]
            if row >= after and (is_same or (corner and self.sheet.cell(row, left) == corner)):
                highest = max(after, row - first.tiers.index(first.row))
                headers.append(self._header(row, first.stub, range(highest, part.stop)))
        return headers

    def _are_keys(self, names: Collection[str]) -> bool:
        return any(set(names) <= words.key_words(chart) for chart in self.charts)

    def _names_key(self, text: str, others: Collection[str]) -> bool:
        """`Armoured` names a key, unless `Unarmoured` among the others shows it to be a value."""
        side = words.corner_words(text)[0]
        return bool(side) and self._are_keys([side]) and not any(words.truth_of(it, side) == "no" for it in others)

    def _is_corner(self, row: int) -> bool:
        sheet, left = self.sheet, filled(self.sheet, row)[0]
        text = sheet.cell(row, left)
        if words.corner_words(text)[0] == words.RESULT:
            return _lone(sheet, row) is None or any(not chart.parameters for chart in self.charts)
        if not self._names_key(text, ()):
            return False
        if _lone(sheet, row) and not (row and any(sheet.rows[row - 1][left + 1 :])):
            return False
        beneath = [sheet.cell(each, left) for each in range(row, min(row + _BARE_WITHIN, len(sheet.rows)))]
        return len(words.corner_words(text)) > 1 or self._names_key(text, [*sheet.rows[row], *beneath])

    def _named_header(self, rows: Sequence[int], part: range) -> _Header | None:
        """One that starts with the name of a key."""
        sheet = self.sheet
        row = next(filter(self._is_corner, rows), None)
        if row is None:
            return None
        left = filled(sheet, row)[0]
        if _lone(sheet, row) and words.is_result(sheet.cell(row, left)):
            return _Header([row], row, range(left, left))
        for lower in range(row + 1, min(row + MOST_TIERS, part.stop)):  # what was found may head a tier
            if not any(sheet.rows[lower]) or not self._is_lower_corner(row, lower):
                break
            row, left = lower, filled(sheet, lower)[0]
        right, names = left + 1, words.corner_words(sheet.cell(row, left))[:1]
        while self._is_key_column(row, left, right, names):
            names.append(words.corner_words(sheet.cell(row, right))[0])
            right += 1
        body = [each for each in rows if each > row]
        while left and not sheet.cell(row, left - 1) and self._holds_keys(body, left - 1, self._with_more(names)):
            left -= 1
        return self._header(row, self._widened(row, range(left, right), body), part)

    def _with_more(self, names: Collection[str]) -> list[Signature]:
        return [chart for chart in self.charts if set(names) < words.key_words(chart)]

    def _is_lower_corner(self, row: int, lower: int) -> bool:
        left, further = filled(self.sheet, row)[0], filled(self.sheet, lower)[0]
        upper, text = self.sheet.cell(row, left), self.sheet.cell(lower, further)
        names = {*words.corner_words(upper), words.corner_words(text)[0]}
        if further > left or len(words.corner_words(upper)) > 1 or not self._are_keys(names):
            return False
        is_value = any(words.is_member_in(text, chart) for chart in self.charts if names <= words.key_words(chart))
        return len(names) > 1 and not is_value and self._is_corner(lower)

    def _is_key_column(self, row: int, left: int, column: int, names: Sequence[str]) -> bool:
        sheet, text = self.sheet, self.sheet.cell(row, column)
        side = words.corner_words(text)[0]
        if len(words.corner_words(sheet.cell(row, column - 1))) > 1 or side in names:
            return False
        if len(words.corner_words(text)) > 1:
            return side == words.RESULT or self._are_keys([*names, side])
        below = row + 1 < len(sheet.rows) and sheet.cell(row + 1, left) in ("", sheet.cell(row, left))
        spans = sheet.cell(row, column + 1) in ("", text) and below and bool(sheet.cell(row + 1, column + 1))
        return not spans and self._are_keys([*names, side]) and self._names_key(text, sheet.rows[row])

    def _holds_keys(self, rows: Sequence[int], column: int, charts: Sequence[Signature]) -> bool:
        texts = {self.sheet.cell(row, column) for row in rows if not _lone(self.sheet, row)} - {""}
        return bool(texts) and any(all(words.is_value_in(text, chart) for text in texts) for chart in charts)

    def _widened(self, row: int, stub: range, body: Sequence[int]) -> range:
        """With the columns after it that the corner is merged over, or that have no heading though later ones do."""
        sheet, right = self.sheet, stub.stop
        near = range(max(row - 1, 0), row + 1)
        while any(any(sheet.rows[each][right + 1 :]) for each in near) and right - stub.start < MOST_TIERS:
            is_merged = sheet.origin(row, right)[1] < right
            if not is_merged and any(sheet.cell(each, right) for each in near if each == row or not _lone(sheet, each)):
                break
            if not is_merged and body and not sheet.cell(body[0], stub.start) and sheet.cell(body[0], right):
                break  # its heading is in a lower tier
            right += 1
        return range(stub.start, right)

    def _bare_header(self, rows: Sequence[int], charts: Sequence[Signature]) -> _Header | None:
        """One whose corner is empty, or has a word of its own. It is over the first row that starts with a key."""
        sheet = self.sheet
        wide = [row for row in rows[:_BARE_WITHIN] if not _lone(sheet, row)]
        edge = min((filled(sheet, row)[0] for row in wide), default=0)
        for left, row in itertools.product((edge, edge + 1), wide):
            above = [each for each in rows[:_BARE_WITHIN] if each < row and any(sheet.rows[each][left + 1 :])]
            text = sheet.cell(row, left)
            if above and any(words.is_value_in(text, chart) or words.heads(text, chart) for chart in charts):
                top, right = above[-1], left + 1
                while self._is_key_column(top, left, right, []) and right - left < MOST_TIERS:
                    right += 1
                stub = self._widened(top, range(left, right), [row])
                return self._header(top, stub, range(rows[0], top + 1))
        return None

    def _header(self, row: int, stub: range, within: range) -> _Header:
        """With the tiers over and under the corner's row."""
        tiers = [row]
        while len(tiers) < MOST_TIERS and tiers[0] - 1 in within and self._is_upper_tier(tiers[0] - 1, row, stub):
            tiers.insert(0, tiers[0] - 1)
        while len(tiers) < MOST_TIERS and tiers[-1] + 1 in within and self._is_lower_tier(tiers[-1] + 1, row, stub):
            tiers.append(tiers[-1] + 1)
        return _Header(tiers, row, stub)

    def _is_upper_tier(self, row: int, corner: int, stub: range) -> bool:
        sheet = self.sheet
        beside = {sheet.cell(row, column) for column in stub} - {"", *(sheet.cell(corner, it) for it in stub)}
        is_bare = not any(sheet.cell(corner, column) for column in stub)
        return any(sheet.rows[row][stub.stop :]) and (is_bare or all(self._names_key(it, ()) for it in beside))

    def _is_lower_tier(self, row: int, corner: int, stub: range) -> bool:
        """It has no keys of its own, and a heading over it spans several of its cells."""
        sheet = self.sheet
        if not stub or any(sheet.cell(row, it) not in ("", sheet.cell(corner, it)) for it in stub):
            return False
        if sheet.origin(row, stub.start)[0] < row:
            return True
        return any(
            column > stub.stop
            and sheet.cell(row, column - 1)
            and sheet.cell(row - 1, column) in ("", sheet.cell(row - 1, column - 1))
            for column in filled(sheet, row)
        )

    def _panels(self, header: _Header, body: Sequence[int]) -> Iterator[tuple[range, list[int]]]:
        """Each stub, with the columns up to where it is printed again. One with none after it only guides the eye."""
        sheet, stub = self.sheet, header.stub
        used = sorted({it for row in (*header.tiers, *body) for it in filled(sheet, row) if it >= stub.stop})
        if len(used) > MOST_COLUMNS:
            raise Code.LIMIT.error(f"{sheet.place} has a table of more than the limit of {MOST_COLUMNS:,} columns")
        columns: list[int] = []
        for column in used:
            if column < stub.stop:
                continue
            if not stub or not self._repeats(header, column, body):
                columns.append(column)
                continue
            yield stub, columns
            is_whole = all(
                sheet.cell(header.row, column + it) == sheet.cell(header.row, header.stub[it])
                for it in range(len(header.stub))
            )
            if column + (len(header.stub) if is_whole else 1) > used[-1]:
                self._check_repeat(stub if is_whole else stub[-1:], column, body)
                return
            stub, columns = range(column, column + len(header.stub)) if is_whole else stub, []
            if not is_whole:
                self._check_repeat(stub[-1:], column, body)
        yield stub, columns

    def _repeats(self, header: _Header, column: int, body: Sequence[int]) -> bool:
        sheet = self.sheet
        over = next((text for row in reversed(header.tiers) if (text := sheet.cell(row, column))), "")
        if over:
            corners = (sheet.cell(header.row, it) for it in (header.stub[0], header.stub[-1]))
            is_same = any(it and words.corner_words(it)[0] == words.corner_words(over)[0] != "" for it in corners)
            return is_same and not words.is_result(over)
        pairs = [(sheet.cell(row, column), sheet.cell(row, header.stub[-1])) for row in body if sheet.cell(row, column)]
        return 2 * sum(again == first for again, first in pairs) > len(pairs)

    def _check_repeat(self, stub: range, start: int, body: Sequence[int]) -> None:
        for row, (again, column) in itertools.product(body, enumerate(stub, start)):
            text, first = self.sheet.cell(row, again), self.sheet.cell(row, column)
            if text and plain(text).casefold() != plain(first).casefold():
                there = f"`{first}`" if first else "nothing"
                other = f"{column_letters(column)}{row + 1}"
                message = f"this column repeats the keys, but has `{text}` where {other} has {there}"
                self.faults.add(self.sheet.at(row, again), message, "make the two agree")

    def _frame(
        self,
        title: Signature | None,
        start: int,
        header: _Header,
        stub: range,
        columns: Sequence[int],
        body: Sequence[int],
        lone: Sequence[Heading],
    ) -> Frame:
        sheet = self.sheet
        rows = [row for row in body if any(sheet.cell(row, it) for it in (*stub, *columns))]
        kept = [column for column in stub if any(sheet.cell(row, column) for row in rows)]
        used = {sheet.cell(header.row, column) for column in kept} | {""}
        kept = [column for column in stub if column in kept or sheet.cell(header.row, column) not in used]
        corners = [words.corner_words(sheet.cell(header.row, column)) for column in kept]
        names = [each[0] if each not in corners[:place] else "" for place, each in enumerate(corners)]
        beside = {row: loosely(sheet.cell(row, stub[-1]) or sheet.cell(row, stub[0])) for row in header.tiers if stub}
        return Frame(
            title,
            start,
            header.tiers,
            (header.row, stub.start),
            kept,
            names,
            list(dict.fromkeys(word for each in corners for word in each[1:])),
            {row: word for row, word in beside.items() if word and row < header.row and word not in names},
            self._headings(header.tiers, columns),
            self._lines(rows, kept, columns),
            lone,
        )

    def _headings(self, tiers: Sequence[int], columns: Sequence[int]) -> dict[int, list[Heading]]:
        sheet = self.sheet
        found: dict[int, list[Heading]] = {column: [] for column in columns}

        def has_more(row: int, column: int) -> bool:
            return any(sheet.cell(it, column) and sheet.origin(it, column)[0] > row for it in tiers if it > row)

        for row, column in itertools.product(tiers, columns):
            origin, before = sheet.origin(row, column), found.get(column - 1)
            if text := sheet.cell(row, column):
                if origin[0] == row or row == tiers[0]:
                    found[column].append(Heading(text, origin))
            elif before and before[-1].place[0] == row and has_more(row, column) and has_more(row, column - 1):
                merged = sheet.merges.get(before[-1].place)
                is_kin = [it.place for it in before[:-1]] == [it.place for it in found[column]]
                if is_kin and (merged is None or column <= merged.right):
                    found[column].append(attrs.evolve(before[-1], carried=merged is None))
        return found

    def _lines(self, rows: Sequence[int], stub: Sequence[int], columns: Sequence[int]) -> list[Line]:
        sheet = self.sheet
        lines: list[Line] = []
        for row in rows:
            cells = [Heading(sheet.cell(row, column), sheet.origin(row, column)) for column in stub]
            own = [place for place, each in enumerate(cells) if each.text and each.place[0] == row]
            if stub and not own and lines and lines[-1].rows[-1] == row - 1 and len(lines[-1].rows) < _MOST_LINES:
                lines[-1] = Line((*lines[-1].rows, row), lines[-1].stub)
                continue
            keys: list[Heading | None] = [None if it.place[1] < at else it for at, it in zip(stub, cells, strict=True)]
            for place in range(own[0] if own and lines else 0):  # an outer key is printed once for all its rows
                keys[place] = keys[place] if cells[place].text else lines[-1].stub[place]
            lines.append(Line((row,), tuple(keys)))
        return self._regular(lines, stub, columns)

    def _regular(self, lines: list[Line], stub: Sequence[int], columns: Sequence[int]) -> list[Line]:
        """A row with no key is a second line if every row has one. Otherwise its key may have been forgotten."""
        sheet = self.sheet
        heights = [len(it.rows) for it in lines if any(sheet.cell(row, at) for row in it.rows for at in columns)]
        if len(heights) > 1 and len(set(heights)) == 1:
            return lines
        found = []
        for line in lines:
            merged = tuple(row for row in line.rows if row == line.rows[0] or any(sheet.cell(row, it) for it in stub))
            found.append(Line(merged, line.stub))
            for row in line.rows[len(merged) :]:
                found.append(Line((row,), tuple(Heading("", (row, column)) for column in stub)))
        return found
