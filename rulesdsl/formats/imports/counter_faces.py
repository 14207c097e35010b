"""Finds the backs of counters in a list, whether they have columns or rows of their own."""

import collections
import re
from collections.abc import Collection, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.typography import loosely, plain
from rulesdsl.formats.imports.list_sheets import BACK_WORDS, FRONT_WORDS, NAME_WORDS, Listing
from rulesdsl.formats.spreadsheets.cells import SheetFaults, became_date
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.spreadsheets.tabs import Place


@attrs.frozen
class Faces:
    listing: Listing  # with one row for each counter, and one column for each value
    backs: Collection[int]  # the columns that are of the back; each is headed as its front is
    guessed: Collection[int]  # those of them that only repeat a heading

    def warn_of_guesses(self, columns: Sequence[int], reading: str) -> None:
        each = self.listing
        if guessed := [column for column in columns if column in self.guessed]:
            place = each.sheet.among([(each.top, column) for column in guessed])
            message = f"{place}: `{each.headings[guessed[0]]}` is repeated, so it is taken for the back{reading}"
            reader_warnings.warn(message, "write `Front` and `Back` above the headings, or give each its own")


def back_named(name: str, names: Collection[str]) -> str | None:
    """The one of the names that is for `name` on the back: `back_attack`, `attack_reduced` and so on."""
    wanted = {loosely(text) for word in BACK_WORDS for text in (word + name, name + word)}
    return next((each for each in names if loosely(each) in wanted), None)


def read_faces(each: Listing, known: Collection[str], faults: SheetFaults) -> Faces:
    """`known` are the attributes or fields that there are."""
    each = _backs_beside_fronts(_split(each, known, faults), known, faults)
    backs = {column for column, group in each.groups.items() if loosely(group) in BACK_WORDS}
    alike = collections.defaultdict(list)
    for column, heading in each.headings.items():
        if heading:
            alike[loosely(heading) or heading, column in backs].append(column)
    headings, guessed = dict(each.headings), set()
    for (word, is_back), (first, *others) in alike.items():
        for number, column in enumerate(others, 2):
            group = each.groups.get(column, "")
            if group and group != each.groups.get(first):
                headings[column] = f"{group} {headings[column]}"
            elif len(others) == 1 and not group and (word, not is_back) not in alike:
                guessed.add(column)
            else:
                name, colon, type_ = headings[column].partition(":")
                headings[column] = f"{name} {number}{colon}{type_}"
                message = f"{each.sheet.at(each.top, column)}: `{name}` is repeated, so this is `{name} {number}`"
                reader_warnings.warn(message, "give each column a heading of its own")
    return Faces(attrs.evolve(each, headings=headings), backs | guessed, guessed)


@attrs.frozen(slots=False, kw_only=True)
class _Extended(Sheet):
    """A sheet with more columns, whose cells are told by the places that they came from."""

    whole: Sheet
    sources: Mapping[Place, Place]

    def at(self, row: int, column: int) -> str:
        return self.whole.at(*self.sources.get((row, column), (row, column)))


@attrs.frozen
class _NewColumn:
    heading: str
    group: str
    source: int
    cells: Mapping[int, tuple[str, int]]  # by row: a text, and the row that it came from


def _extended(each: Listing, new: Sequence[_NewColumn]) -> Listing:
    sheet = each.sheet
    width = max(map(len, sheet.rows))
    rows, sources = list(sheet.rows), dict[Place, Place]()
    for row in (each.top, *each.rows):
        cells = [(it.heading, row) if row == each.top else it.cells.get(row, ("", row)) for it in new]
        rows[row] = [*rows[row], *[""] * (width - len(rows[row])), *(text for text, _ in cells)]
        sources |= {(row, width + at): (cells[at][1], it.source) for at, it in enumerate(new)}
    dates, numbers = (
        places | {place for place, source in sources.items() if source in places}
        for places in (sheet.tab.dates, sheet.tab.numbers)
    )
    tab = attrs.evolve(sheet.tab, dates=dates, numbers=numbers)
    return attrs.evolve(
        each,
        sheet=_Extended(sheet.name, rows, sheet.place, sheet.separator, tab, whole=sheet, sources=sources),
        headings={**each.headings, **{at: it.heading for at, it in enumerate(new, width)}},
        groups={**each.groups, **{at: it.group for at, it in enumerate(new, width)}},
    )


def _dropping(each: Listing, columns: Collection[int]) -> Listing:
    return attrs.evolve(each, headings={at: text for at, text in each.headings.items() if at not in columns})


def _split(each: Listing, known: Collection[str], faults: SheetFaults) -> Listing:
    """A column `attack-defence-move` of cells such as `4-3-6` is three, if those are known or `--column` gave them."""
    sheet, names, new = each.sheet, set(map(loosely, known)), list[_NewColumn]()
    for column, heading in each.headings.items():
        parts, written = re.split("[-/]", plain(heading)), sheet.cell(each.top, column)
        is_meant = heading != written or names.issuperset(map(loosely, parts))
        if len(parts) < 2 or not all(parts) or loosely(heading) in names or ":" in heading or not is_meant:
            continue
        values = {}
        for row in (row for row in each.rows if plain(sheet.cell(row, column)) not in ("", "-")):
            text = sheet.cell(row, column)
            if len(found := re.split("[-/]", plain(text))) == len(parts) and not became_date(sheet, row, column):
                values[row] = found
            elif became_date(sheet, row, column):
                message = f"the spreadsheet has turned this into a date, {text}"
                faults.add(sheet.at(row, column), message, "format the cell as text, and type it again")
            else:
                message = f"`{text}` is not the {len(parts)} values of `{heading}`"
                faults.add(sheet.at(row, column), message, "write them all, with `-` or `/` between them")
        group = written if loosely(written) in BACK_WORDS else each.groups.get(column, "")
        for place, part in enumerate(parts):
            cells = {row: (found[place].strip(), row) for row, found in values.items()}
            new.append(_NewColumn(part.strip(), group, column, cells))
    return _dropping(_extended(each, new), {it.source for it in new}) if new else each


def _face_column(each: Listing, known: Collection[str]) -> int | None:
    for column, heading in each.headings.items():
        if (word := loosely(heading)) == "side" or (word == "face" and word not in known):
            cells = {loosely(each.sheet.cell(row, column)) for row in each.rows}
            if cells & BACK_WORDS and cells <= {"", *FRONT_WORDS, *BACK_WORDS}:
                return column
    return None


def _backs_beside_fronts(each: Listing, known: Collection[str], faults: SheetFaults) -> Listing:
    """Where a column `face` tells a front's row from a back's, the back's values move into columns of their own."""
    sheet, face = each.sheet, _face_column(each, known)
    columns = [column for column, heading in each.headings.items() if heading and column != face]
    if face is None or not columns:
        return each
    naming = next((it for word in NAME_WORDS for it in columns if loosely(each.headings[it]) == word), columns[0])
    fronts = [row for row in each.rows if loosely(sheet.cell(row, face)) not in BACK_WORDS]
    by_name = collections.defaultdict(list)
    for row in fronts:
        by_name[sheet.cell(row, naming)].append(row)
    backs: dict[int, int] = {}  # by the front's row
    are_fronts = set(fronts)
    if {"", *by_name}.isdisjoint(sheet.cell(row, naming) for row in each.rows if row not in are_fronts):
        return each  # every back has a name of its own, and so is a counter like any other
    for above, row in zip([None, *each.rows], each.rows, strict=False):
        if row in are_fronts:
            continue
        name = sheet.cell(row, naming)
        is_under = above is not None and above in are_fronts and name in ("", sheet.cell(above, naming))
        found = [above] if above is not None and is_under else by_name[name]
        if len(found) != 1 or backs.setdefault(found[0], row) != row:
            whose = f"row {found[0] + 1} or row {found[1] + 1}" if found[1:] else ""
            message = f"this could be the back of {whose}" if whose else "this back has no front of its own"
            faults.add(sheet.at(row, face), message, "put it just under its front")
    new = [
        _NewColumn(each.headings[it], "back", it, {row: (sheet.cell(back, it), back) for row, back in backs.items()})
        for it in columns
        if it != naming
        and (
            back_named(each.headings[it], known)
            or any(sheet.cell(back, it) not in ("", sheet.cell(row, it)) for row, back in backs.items())
        )
    ]
    return _dropping(_extended(attrs.evolve(each, rows=fronts), new), {face})
