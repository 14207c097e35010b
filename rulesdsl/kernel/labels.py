"""Formats and parses hex labels, by a pattern such as `CCRR`."""

import re
from collections.abc import Callable

import attrs

from rulesdsl.kernel.numbering import Numbering, Style

# No digit, nor anything that parts a list or a hexside, so that a label always reads back.
_MARKS = r"([A-BD-QS-Za-z._/]{0,4})"
_PATTERN = re.compile(rf"{_MARKS}(C{{1,4}}|R{{1,4}}){_MARKS}(C{{1,4}}|R{{1,4}}){_MARKS}")


@attrs.frozen
class Labels:
    """A pattern such as `CCRR` or `CC.RR`: each run of C or R is the column or row, padded with zeros to its width."""

    _template: str
    _reader: re.Pattern[str]

    def write(self, column: int, row: int) -> str:
        return self._template.format(C=column, R=row)

    def read(self, label: str) -> tuple[int, int] | None:
        """The column and row, on the map or not; None unless `label` is spelt exactly as `write` would spell it."""
        match = self._reader.fullmatch(label)
        if match is None:
            return None
        column, row = int(match["C"]), int(match["R"])
        return (column, row) if self.write(column, row) == label else None


def usual_pattern(columns: int, rows: int, numbering: Numbering | None = None) -> str:
    """For a map whose numbers go so high: `1205`, or with the letters first, as in `L5`."""
    across, down = (numbering.columns.style, numbering.rows.style) if numbering else (Style.NUMBERS, Style.NUMBERS)
    if across is not Style.NUMBERS:
        return "CR" if down is Style.NUMBERS else "C.R"
    return "C" * max(2, len(str(columns))) + "R" * max(2, len(str(rows))) if down is Style.NUMBERS else "RC"


def writer_from(pattern: str, numbering: Numbering) -> Callable[[int, int], str] | None:
    """Spells a column's and a row's numbers as a label. Letters are never padded. None if this is no pattern."""
    match = _PATTERN.fullmatch(pattern)
    if match is None or match[2][0] == match[4][0]:
        return None
    before, first, between, second, after = match.groups()
    template = f"{before}{{{first[0]}}}{between}{{{second[0]}}}{after}"
    across, down, wide, high = numbering.columns.style, numbering.rows.style, pattern.count("C"), pattern.count("R")
    return lambda column, row: template.format(C=across.write(column, wide), R=down.write(row, high))


def labels_from(pattern: str, columns: int, rows: int) -> Labels | None:
    """None if this is no pattern, or if it is too narrow to tell where the column ends on a map of this size."""
    match = _PATTERN.fullmatch(pattern)
    if match is None:
        return None
    before, first, between, second, after = match.groups()
    if first[0] == second[0]:
        return None
    if not between and (pattern.count("C") < len(str(columns)) or pattern.count("R") < len(str(rows))):
        return None
    template, reader = before, re.escape(before)
    for run, mark in ((first, between), (second, after)):
        template += f"{{{run[0]}:0{len(run)}}}{mark}"
        reader += f"(?P<{run[0]}>[0-9]{{{len(run)},{6 if between else len(run)}}}){re.escape(mark)}"
    return Labels(template, re.compile(reader))
