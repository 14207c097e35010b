"""Imports a spreadsheet of counters as the declaration or the amendment of an enum with attributes."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import as_name, loosely, plain
from rulesdsl.book.schema import Enum, Placement, Schema
from rulesdsl.book.types import EnumType, ListOf, Maybe, Plain, Type, is_numeric, without_none
from rulesdsl.formats.imports.counter_faces import Faces, back_named, read_faces
from rulesdsl.formats.imports.counter_names import read_names, writable
from rulesdsl.formats.imports.list_sheets import BACK_WORDS, NAME_WORDS, Listing, check_renamed, read_listing
from rulesdsl.formats.spreadsheets.cells import (
    CROSSES,
    TICKS,
    CellError,
    SheetFaults,
    became_date,
    header_row,
    is_reduced,
    member_named,
    plain_number,
    slashed,
    spelt,
)
from rulesdsl.formats.spreadsheets.layer_text import TracedText, comment, table_lines
from rulesdsl.formats.spreadsheets.sheets import Sheet, column_letters
from rulesdsl.formats.typed_values import pick
from rulesdsl.wording.values import name_text

_ON = "on"
_DITTOS = ('"', "〃")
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
    each = read_listing(sheet, [*NAME_WORDS, name, *_attributes(known)], renamed, faults)
    check_renamed([each], renamed)
    faces = read_faces(_without_dittos(each), _attributes(known), faults)
    each, sheet = faces.listing, faces.listing.sheet
    if not each.rows:
        raise Code.BAD_FILE.error(f"{sheet.place}: no counter is listed", fix="give each a row under the header")
    naming = _naming_column(each, name, known)
    members = read_names(each, naming, known.rows if known else (), faults)
    link = _link(faces, known)
    columns = _columns(faces, naming, known, _enums_after(schema, name, members.values()), link is not None, faults)
    backs = {column.heading: column for column in columns if link and column.number in faces.backs}
    columns = [column for column in columns if column not in backs.values()]
    rows = [[TracedText("name", sheet.at(each.top, naming))]]
    rows[0] += [TracedText(column.heading, sheet.at(each.top, column.number)) for column in columns]
    rows[0] += [TracedText(link)] if link else []
    aside, remarks = [column for column, heading in each.headings.items() if not heading], [""]
    for row, member in members.items():
        is_old, place = known is not None and member in known.rows, sheet.at(row, naming)
        rows.append([TracedText(member, place), *(_cell(sheet, row, it, is_old, faults) for it in columns)])
        remarks.append(each.remark(row, aside))
        own = {heading: it for heading, it in backs.items() if sheet.cell(row, it.number)}
        back = TracedText(f"{member} back", place)
        rows[-1] += [back if own else TracedText("" if is_old else "-")] if link else []
        if own:
            cells = (_cell(sheet, row, own.get(it.heading, it), False, faults) for it in columns)
            rows.append([back, *cells, TracedText("-")])
            remarks.append("")
    faults.finish()
    _warn_of_signs(each, [naming, *(column.number for column in columns)])
    return Mix(name, len(rows) - 1, [_opening(schema, name, each.notes.values()), *table_lines(rows, remarks)])


def _without_dittos(each: Listing) -> Listing:
    rows, places = [list(row) for row in each.sheet.rows], []
    for above, row in itertools.pairwise(each.rows):
        for column in (column for column, text in enumerate(rows[row]) if plain(text) in _DITTOS):
            rows[row][column] = rows[above][column] if column < len(rows[above]) else ""
            places.append((row, column))
    if not places:
        return each
    reader_warnings.warn(f"{each.sheet.among(places)}: this is taken for a ditto mark, and repeats the cell above")
    return attrs.evolve(each, sheet=attrs.evolve(each.sheet, rows=rows))


def _warn_of_signs(each: Listing, columns: Sequence[int]) -> None:
    sheet = each.sheet
    signed = [(row, it) for row in each.rows for it in columns if re.search('[#"|]', sheet.cell(row, it))]
    if signed:
        text = writable(sheet.cell(*signed[0]))
        reader_warnings.warn(f'{sheet.among(signed)}: a table cannot hold `#`, `"` or `|`, so this is written `{text}`')


def _link(faces: Faces, known: Enum | None) -> str | None:
    """The attribute that names a counter's back, if the sheet's backs are to be members of the enum."""
    attributes, headings = _attributes(known), faces.listing.headings
    fronts = {loosely(heading) for column, heading in headings.items() if column not in faces.backs}
    backs = [headings[column] for column in faces.backs if headings.get(column)]
    if known is None or not backs or any(loosely(it) not in fronts or back_named(it, attributes) for it in backs):
        return None
    links = (name for name in attributes if loosely(name) in BACK_WORDS - fronts)
    return next((name for name in links if attributes[name] == Maybe(known.type)), None)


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
    meant = {loosely(heading): meaning for heading, meaning in renamed.items()}
    fits, likely = {}, set()
    for name, enum in schema.enums.items():
        wanted = set(map(loosely, _attributes(enum)))
        if wanted and (top := header_row(sheet, {*wanted, *meant, loosely(name)})) is not None:
            written = (meant.get(loosely(text), text).partition(":")[0] for text in sheet.rows[top])
            headings = {part for text in written for part in _values_in(text, wanted) if part}
            fits[name] = sum(heading in wanted for heading in headings)
            whole = len(wanted) > 1 and wanted <= set(headings)
            if 2 * fits[name] >= len(headings) or whole or (fits[name] and loosely(name) in headings):
                likely.add(name)
    best = [name for name in likely if fits[name] and fits[name] == max(fits.values())]
    if len(best) != 1:
        fix = "add `--enum NAME`, with a new name" + (f" or with {listing(fits, 'or')}" if fits else "")
        raise Code.BAD_FILE.error(f"{sheet.place}: it is not clear which enum these counters belong to", fix=fix)
    return best[0]


def _values_in(heading: str, attributes: set[str]) -> list[str]:
    """`attack-defence` counts as two."""
    parts = [loosely(part) for part in re.split("[-/]", heading)]
    return parts if attributes.issuperset(parts) else [loosely(heading)]


def _naming_column(each: Listing, enum: str, known: Enum | None) -> int:
    by_heading = {loosely(heading): column for column, heading in reversed(list(each.headings.items()))}
    taken = set(map(loosely, _attributes(known)))
    words = (word for word in (*NAME_WORDS, loosely(enum)) if word in by_heading and word not in taken)
    return next((by_heading[word] for word in words), min(each.headings))


def _columns(
    faces: Faces, naming: int, known: Enum | None, enums: Sequence[EnumType], is_linked: bool, faults: SheetFaults
) -> list[_Column]:
    """Those that hold attributes, without any whose heading is at fault. A linked back's are headed as its front's."""
    each, attributes = faces.listing, _attributes(known)
    wanted = [column for column, heading in each.headings.items() if heading and column != naming]
    backs = [column for column in wanted if column in faces.backs]
    found = {it: _column(each, it, known, enums, faults) for it in wanted if it not in faces.backs}
    fronts = {loosely(each.headings[at]): column for at, column in found.items() if column}
    for column in backs:
        front, name = fronts.get(loosely(each.headings[column])), each.headings[column].partition(":")[0]
        if is_linked:
            found[column] = front and attrs.evolve(front, number=column)
            continue
        heading = back_named(name, attributes) or f"back {name}"
        if heading not in attributes:
            heading += f": {_type_of_back(each, column, front, enums)}"
        found[column] = _column(attrs.evolve(each, headings={column: heading}), column, known, enums, faults)
    if backs and (first := found[backs[0]]):
        faces.warn_of_guesses(backs, "" if is_linked else f", as `{first.heading.partition(':')[0]}`")
    return [it for at in wanted if (it := found[at])]


def _type_of_back(each: Listing, column: int, front: _Column | None, enums: Sequence[EnumType]) -> Type:
    """Its front's, if that was declared, and with room for a counter that has no back."""
    cells = [each.sheet.cell(row, column) for row in each.rows]
    if front is None or (front.new and any(cells)):
        return _guessed_type(each, column, f"back_{_attribute_name(each.headings[column])}", enums)
    has_none = front.type in (Plain.TEXT, Plain.BOOL) or isinstance(front.type, Maybe | ListOf)
    return Maybe(front.type) if {"", "-"} & set(map(plain, cells)) and not has_none else front.type


def _attribute_name(heading: str) -> str:
    return re.sub(r"\W+", "_", heading).strip("_").lower() or ("number" if heading.strip() == "#" else "")


def _column(
    each: Listing, column: int, known: Enum | None, enums: Sequence[EnumType], faults: SheetFaults
) -> _Column | None:
    heading, _, stated = (" ".join(part.split()) for part in as_name(each.headings[column]).partition(":"))
    attributes, place = _attributes(known), each.sheet.at(each.top, column)
    old = pick(heading, attributes) or next((name for name in attributes if loosely(name) == loosely(heading)), None)
    if old:
        return _Column(column, old, _widened(attributes[old], enums[-1]), new=False)
    name, written = _attribute_name(heading), each.sheet.cell(each.top, column)
    if not name and not stated:
        name = f"column_{column_letters(column).lower()}"
        message = f"{place}: `{written}` cannot name an attribute, so it is called `{name}`"
        reader_warnings.warn(message, "give it a name with `--column`")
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
        type_ = _stated(stated, enums) if stated else _guessed_type(each, column, name, enums)
        return _Column(column, f"{name}: {stated or type_}", type_, new=True)
    return None


def _guessed_type(each: Listing, column: int, name: str, enums: Sequence[EnumType]) -> Type:
    # A date is taken for the number that it probably was, so that it is reported and does not make text of all.
    cells = ["0" if became_date(each.sheet, row, column) else each.sheet.cell(row, column) for row in each.rows]
    type_ = _inferred(cells, enums)
    if type_ is Plain.TEXT:
        _warn_of_text(each, column, name)
    return _numbers_or_labels(each, column, name, type_) if is_numeric(without_none(type_)) else type_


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
        text = writable(spelt(sheet, row, column.number, column.type))
    except CellError as error:
        faults.add(sheet.at(row, column.number), error.message, error.fix)
    if not text and (column.new or not is_old):  # in a cell that it has already, nothing means no change
        is_none = isinstance(column.type, Maybe) or isinstance(without_none(column.type), ListOf)
        text = "-" if is_none else "no" if column.type is Plain.BOOL else ""
    return TracedText("-" if text == "none" and isinstance(column.type, Maybe) else text, sheet.at(row, column.number))
