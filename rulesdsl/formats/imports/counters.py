"""Imports a spreadsheet of counters as the declaration or the amendment of an enum with attributes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import as_name, loosely, plain
from rulesdsl.book.schema import Enum, Placement, Schema
from rulesdsl.book.types import EnumType, ListOf, Maybe, Plain, Type, is_numeric, without_none
from rulesdsl.formats.imports.list_sheets import Listing, check_renamed, read_listing
from rulesdsl.formats.spreadsheets.cells import (
    CROSSES,
    TICKS,
    CellError,
    SheetFaults,
    became_date,
    check_writable,
    header_row,
    is_reduced,
    member_named,
    plain_number,
    refuse_date_cell,
    slashed,
    spelt,
)
from rulesdsl.formats.spreadsheets.layer_text import TracedText, comment, table_lines
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.typed_values import bare, pick
from rulesdsl.wording.values import name_text

_NAMES = ("name", "id", "counter", "unit")
_ON = "on"
_FINEST_FRACTION = 20  # parts; `1/506` is a battalion
_PADDED = re.compile(r"0[0-9]+")
_BY_NAME: dict[str, Type] = {str(each): each for each in (Plain.INT, Plain.NUMBER, Plain.BOOL, Plain.TEXT, Plain.DIE)}


@attrs.frozen
class Mix:
    enum: str
    members: int
    pieces: Sequence[TracedText]  # of the layer, after its header


@attrs.frozen
class _Column:
    number: int
    heading: str  # as the table has it
    type: Type  # by which its cells are spelt; the checker has the last word
    new: bool


def read_mix(sheet: Sheet, schema: Schema, enum: str | None, renamed: Mapping[str, str]) -> Mix:
    """Raises RulesError."""
    name = (pick(enum, schema.enums) or as_name(enum)) if enum else _best_fit(sheet, schema, renamed)
    known, faults = schema.enums.get(name), SheetFaults()
    each = read_listing(sheet, [*_NAMES, name, *_attributes(known)], renamed, faults)
    check_renamed([each], renamed)
    naming = _naming_column(each, name, known)
    members = dict(_members(each, naming, known, faults))
    if not each.rows:
        raise Code.BAD_FILE.error(f"{sheet.place}: no counter is listed", fix="give each a row under the header")
    columns = _columns(each, naming, known, _enums_after(schema, name, members.values()), faults)
    rows = [[TracedText("name", sheet.at(each.top, naming))]]
    rows[0] += [TracedText(column.heading, sheet.at(each.top, column.number)) for column in columns]
    for row, member in members.items():
        is_old = known is not None and member in known.rows
        cells = [_cell(sheet, row, column, is_old, faults) for column in columns]
        rows.append([TracedText(member, sheet.at(row, naming)), *cells])
    faults.finish()
    aside = [column for column, heading in each.headings.items() if not heading]
    lines = table_lines(rows, ["", *(each.remark(row, aside) for row in members)])
    return Mix(name, len(members), [_opening(schema, name, each.notes.values()), *lines])


def _enums_after(schema: Schema, name: str, members: Iterable[str]) -> list[EnumType]:
    """Every enum as it will be after the import. The imported one is last."""
    known = schema.enums.get(name)
    whole = EnumType(name, tuple(dict.fromkeys([*(known.type.members if known else ()), *members])))
    return [*(other.type for other in schema.enums.values() if other is not known), schema.sides, whole]


def _opening(schema: Schema, name: str, notes: Iterable[str]) -> TracedText:
    known = schema.enums.get(name)
    keyword = "enum" if known is None else "amend terrain" if known is schema.terrain else "amend enum"
    comments = "".join(f"{comment(note)}\n" for note in notes)
    return TracedText(f"\n{comments}{keyword} {name_text(name)}:\n")


def _attributes(enum: Enum | None) -> dict[str, Type]:
    if enum is None:
        return {}
    on: dict[str, Type] = {_ON: EnumType(_ON, tuple(Placement))} if enum.placements else {}
    return on | {name: attribute.type for name, attribute in enum.attributes.items()}


def _best_fit(sheet: Sheet, schema: Schema, renamed: Mapping[str, str]) -> str:
    """The one enum that has most of the sheet's columns: over half, or all of its own, or some and its name."""
    meant = {loosely(heading): loosely(meaning) for heading, meaning in renamed.items()}
    fits, likely = {}, set()
    for name, enum in schema.enums.items():
        wanted = set(map(loosely, _attributes(enum)))
        if wanted and (top := header_row(sheet, {*wanted, *meant, loosely(name)})) is not None:
            written = (loosely(text.partition(":")[0]) for text in sheet.rows[top] if text)
            headings = [heading for each in written if (heading := meant.get(each, each))]
            fits[name] = sum(heading in wanted for heading in headings)
            whole = len(wanted) > 1 and wanted <= set(headings)
            if 2 * fits[name] >= len(headings) or whole or (fits[name] and loosely(name) in headings):
                likely.add(name)
    best = [name for name in likely if fits[name] and fits[name] == max(fits.values())]
    if len(best) != 1:
        fix = "add `--enum NAME`, with a new name" + (f" or with {listing(fits, 'or')}" if fits else "")
        raise Code.BAD_FILE.error(f"{sheet.place}: it is not clear which enum these counters belong to", fix=fix)
    return best[0]


def _naming_column(each: Listing, enum: str, known: Enum | None) -> int:
    by_heading = {loosely(heading): column for column, heading in reversed(list(each.headings.items()))}
    taken = set(map(loosely, _attributes(known)))
    words = (word for word in (*_NAMES, loosely(enum)) if word in by_heading and word not in taken)
    return next((by_heading[word] for word in words), min(each.headings))


def _members(each: Listing, column: int, known: Enum | None, faults: SheetFaults) -> Iterator[tuple[int, str]]:
    seen: dict[str, int] = {}
    for row in each.rows:
        text = " ".join(each.sheet.cell(row, column).split())
        try:
            if not text:
                raise CellError("this counter has no name", "fill it in, or clear the row")
            refuse_date_cell(each.sheet, row, column)
            name = (member_named(text, known.rows) if known else None) or check_writable(as_name(bare(text)))
            if seen.setdefault(name, row) != row:
                raise CellError(f"`{name}` is already in row {seen[name] + 1}", "give each counter one row")
        except CellError as error:
            faults.add(each.sheet.at(row, column), error.message, error.fix)
        else:
            yield row, name


def _columns(
    each: Listing, naming: int, known: Enum | None, enums: Sequence[EnumType], faults: SheetFaults
) -> list[_Column]:
    """Those that hold attributes, without any whose heading is at fault."""
    wanted = [column for column, heading in each.headings.items() if heading and column != naming]
    return [found for column in wanted if (found := _column(each, column, known, enums, faults))]


def _column(
    each: Listing, column: int, known: Enum | None, enums: Sequence[EnumType], faults: SheetFaults
) -> _Column | None:
    heading, _, stated = (" ".join(part.split()) for part in as_name(each.headings[column]).partition(":"))
    attributes, place = _attributes(known), each.sheet.at(each.top, column)
    old = pick(heading, attributes) or next((name for name in attributes if loosely(name) == loosely(heading)), None)
    if old:
        return _Column(column, old, _widened(attributes[old], enums[-1]), new=False)
    name, written = re.sub(r"\W+", "_", heading).strip("_").lower(), each.sheet.cell(each.top, column)
    if not name or re.search('[|#"]', stated):
        faults.add(place, f"`{written}` cannot name an attribute", f'give it a name: `--column "{written}=NAME"`')
    elif (
        not stated
        and (slip := closest(heading, attributes))
        and loosely(slip) not in map(loosely, each.headings.values())
    ):
        fix = f'if it is `{slip}`, add `--column "{written}={slip}"`; if it is new, give its type, as in `{name}: Int`'
        faults.add(place, f"`{enums[-1].name}` has no attribute `{heading}`", fix)
    else:
        # A date is taken for the number that it probably was, so that it is reported and does not make text of all.
        cells = ["0" if became_date(each.sheet, row, column) else each.sheet.cell(row, column) for row in each.rows]
        type_ = _stated(stated, enums) if stated else _inferred(cells, enums)
        if type_ is Plain.TEXT and not stated:
            _warn_of_text(each, column, name)
        elif is_numeric(without_none(type_)) and not stated:
            type_ = _numbers_or_labels(each, column, name, type_)
        return _Column(column, f"{name}: {stated or type_}", type_, new=True)
    return None


def _warn_of_text(each: Listing, column: int, name: str) -> None:
    """Warns where a few cells such as `3*` turn a column of numbers into text."""
    cells = {row: text for row in each.rows if (text := each.sheet.cell(row, column))}
    odd = [row for row, text in cells.items() if parse_number(plain_number(text)) is None and plain(text) != "-"]
    if odd and 2 * len(odd) <= len(cells):
        message = f"{each.sheet.at(odd[0], column)}: `{cells[odd[0]]}` is no number, so all of `{name}` is read as text"
        reader_warnings.warn(message, f"correct it, or head the column `{name}: Text`")


def _numbers_or_labels(each: Listing, column: int, name: str, numeric: Type) -> Type:
    """On a counter `4/2` is as a rule two values, and `2/506` or `0101` a label. Each guess brings a warning."""
    sheet = each.sheet
    pairs = {row: pair for row in each.rows if (pair := slashed(sheet, row, column))}
    typed = [row for row in each.rows if (row, column) not in sheet.tab.numbers]
    padded = [row for row in typed if _PADDED.fullmatch(plain(sheet.cell(row, column)))]
    all_slashed = len(pairs) == sum(
        parse_number(plain_number(sheet.cell(row, column))) is not None for row in each.rows
    )
    unlikely = [
        row
        for row, (above, below) in pairs.items()
        if not is_reduced(above, below) or below > _FINEST_FRACTION or (all_slashed and above > below)
    ]

    def tell(rows: Sequence[int], reading: str, fix: str) -> None:
        reader_warnings.warn(
            f"{sheet.among([(row, column) for row in rows])}: `{sheet.cell(rows[0], column)}` {reading}", fix
        )

    if unlikely:
        reading = f"looks like a pair or a designation, so all of `{name}` is read as text"
        tell(unlikely, reading, f"head the column `{name}: Text`, or `{name}: {numeric}` if these are fractions")
        return Plain.TEXT
    fix = f"head the column `{name}: {numeric}`, or `{name}: Text` to keep its cells as they are written"
    if pairs:
        tell(list(pairs), "is read as a fraction, not as a pair or a designation", fix)
    if padded:
        tell(padded, "is read as a number, without the 0 in front", fix)
    return numeric


def _widened(type_: Type, whole: EnumType) -> Type:
    """A column that names other counters may name the new ones."""
    match type_:
        case Maybe(inner):
            return Maybe(_widened(inner, whole))
        case ListOf(item):
            return ListOf(_widened(item, whole))
    return whole if isinstance(type_, EnumType) and type_.name == whole.name else type_


def _stated(text: str, enums: Sequence[EnumType]) -> Type:
    """The type in a heading, roughly. What is no plain name, such as a range or a die's faces, is taken for Int."""
    inner = text.removeprefix("maybe ")
    item = inner.removeprefix("list of ")
    type_ = (_BY_NAME | {enum.name: enum for enum in enums}).get(item, Plain.INT)
    type_ = type_ if item == inner else ListOf(type_)
    return type_ if inner == text else Maybe(type_)


def _inferred(cells: Sequence[str], enums: Sequence[EnumType]) -> Type:
    words = {plain(cell).casefold() for cell in cells}
    if words - {"", "-"} and words <= TICKS | CROSSES | {""}:
        return Plain.BOOL
    values = {cell for cell in cells if plain(cell).casefold() not in ("", "-", "no", "none")}
    type_ = _fitting(values, enums) if values else Plain.TEXT
    return Maybe(type_) if type_ is not Plain.TEXT and not values.issuperset(cells) else type_


def _fitting(values: set[str], enums: Sequence[EnumType]) -> Type:
    numbers = [parse_number(plain_number(each)) for each in values]
    if None not in numbers:
        whole = all(isinstance(each, int) for each in numbers) and not any("%" in plain(each) for each in values)
        return Plain.INT if whole else Plain.NUMBER
    if all(re.fullmatch(r"[dD][1-9]\d*", plain(each)) for each in values):
        return Plain.DIE
    fitting = [enum for enum in enums if all(member_named(each, enum.members) for each in values)]
    return fitting[0] if len(fitting) == 1 else Plain.TEXT


def _cell(sheet: Sheet, row: int, column: _Column, is_old: bool, faults: SheetFaults) -> TracedText:
    text = ""
    try:
        text = check_writable(spelt(sheet, row, column.number, column.type))
    except CellError as error:
        faults.add(sheet.at(row, column.number), error.message, error.fix)
    if not text and (column.new or not is_old):  # in a cell that it has already, nothing means no change
        is_none = isinstance(column.type, Maybe) or isinstance(without_none(column.type), ListOf)
        text = "-" if is_none else "no" if column.type is Plain.BOOL else ""
    return TracedText("-" if text == "none" and isinstance(column.type, Maybe) else text, sheet.at(row, column.number))
