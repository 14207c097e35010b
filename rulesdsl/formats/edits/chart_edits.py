"""Shows a chart as a grid of cells, and writes that grid back as an `amend table`."""

import json
import re
from collections.abc import Sequence

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Source
from rulesdsl.book.model import Table
from rulesdsl.formats.spreadsheets.chart_filling import Rows, read_charts
from rulesdsl.formats.spreadsheets.charts import blank_rows, fits_blank, open_cells
from rulesdsl.formats.spreadsheets.layer_text import TracedText, table_lines
from rulesdsl.formats.spreadsheets.sheets import MOST_CELLS, Sheet
from rulesdsl.syntax import tree
from rulesdsl.wording.values import name_text


def amendments(files: Sequence[tree.File], name: str) -> list[tree.AmendRows]:
    found = (each for file in files for each in file.declarations if isinstance(each, tree.AmendRows))
    return [each for each in found if each.keyword in ("table", "chart") and each.name.text == name]


def grid_text(table: Table, own: Sequence[tree.AmendRows]) -> str:
    """As its owner wrote it, bands and all, unless that would hide cells that are still open."""
    rows: list[list[str]] = []
    left = open_cells(table) if own else None
    if own and (left is None or (left == 0 and len(own) == 1) or not fits_blank(table)):
        for each in own:
            rows += [[], [each.name.text]] if rows else []
            rows += [[cell.text for cell in row.cells] for row in each.rows]
    return json.dumps(rows or blank_rows(table), ensure_ascii=False, separators=(",", ":"))


def read_grid(text: str, table: Table) -> Rows:
    """It may be laid out in any way that a sheet may. Raises RulesError."""
    try:
        rows = [[cell.strip() for cell in row] for row in json.loads(text)]
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise Code.USAGE.error("the chart is not a grid of cells", fix="reload the page") from None
    width, signature = max(map(len, rows), default=0), table.signature
    if (width + 1) * len(rows) > MOST_CELLS:
        raise Code.LIMIT.error(f"the chart has more cells than the limit, {MOST_CELLS:,}")
    if not any(map(any, rows)):
        return []
    padded = [[*row, *[""] * (width - len(row))] for row in rows]
    sheet = Sheet(signature.name, padded, signature.about.title or signature.name)
    return read_charts(sheet, [signature]).get(signature.name, [])


def amended(source: Source, old: tree.AmendRows | None, name: str, rows: Rows) -> tuple[int, int, list[TracedText]]:
    """The stretch of the file to replace, and with what. With no `rows`, only the comments of `old` are left.

    A row keeps the citations and comment that followed it. Other comments go above the table.
    """
    text = source.text
    start, end = len(text), len(text)
    head, above, tails = f"amend table {name_text(name)}:\n", list[str](), dict[str, list[str]]()
    if old:
        start, end = text.rfind("\n", 0, old.span.start) + 1, _end_of_line(text, old.rows[-1].cells[-1].span.end)
        reached = _end_of_line(text, old.name.span.end)
        head = text[start:reached]
        for row in old.rows:
            above += re.findall("#.*", text[reached : row.span.start])
            reached = _end_of_line(text, row.cells[-1].span.end)
            if tail := text[row.cells[-1].span.end : reached].strip().removeprefix("|").strip():
                tails.setdefault("" if row is old.rows[0] else row.cells[0].text, []).append(tail)
    elif text:
        head = "\n" * (1 if text.endswith("\n") else 2) + head
    body = [TracedText(head)] if rows else [TracedText(f"{each}\n") for each in re.findall("#.*", head)]
    firsts = iter(["", *(row[0].text for row in rows[1:])])
    for piece in table_lines(rows):
        kept = tails.get(next(firsts)) if piece.text == "\n" else None
        body.append(TracedText(f"  {kept.pop(0)}\n") if kept else piece)
    above += [tail if tail.startswith("#") else f"# {tail}" for each in tails.values() for tail in each]
    return start, end, [*(TracedText(f"{each}\n") for each in above), *body]


def _end_of_line(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)
