"""Imports an order of battle from a spreadsheet, as the `units` of a scenario."""

import collections
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.typography import loosely, plain
from rulesdsl.book.schema import Kind, Schema, Slot, must_be_supplied
from rulesdsl.book.types import Plain, Range, without_none
from rulesdsl.formats.imports.counter_faces import Faces, back_named, read_faces
from rulesdsl.formats.imports.list_sheets import Listing, check_renamed, read_listing, with_headers
from rulesdsl.formats.scenario import read_id
from rulesdsl.formats.spreadsheets.cells import CellError, SheetFaults, refuse_date_cell, spelt
from rulesdsl.formats.spreadsheets.layer_text import comment
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.text_files import MOST_BYTES, too_large
from rulesdsl.formats.typed_values import WordError, bare, describe, pick, read_value, with_article
from rulesdsl.formats.yaml_patches import Lines, scalar
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.labels import labels_from
from rulesdsl.kernel.values import Home, Value, to_text

MOST_UNITS = 10_000
_ID, _KIND, _COUNT = "id", "kind", "count"
_FIELD = "."  # before the name of a field, which may itself be `kind` or `count`
_ALSO_CALLED = {
    _ID: ("name", "unit", "unitid", "unitname"),
    _KIND: ("type", "unittype", "class"),
    _COUNT: ("quantity", "qty", "copies"),
    f"{_FIELD}hex": ("location", "setup"),
}


@attrs.frozen
class Setting:
    """The scenario that the units are to join."""

    schema: Schema
    board: Board | None
    records: Mapping[str, str]  # the kind of each id that it keeps
    mix: Mapping[str, str] = attrs.field(factory=dict)  # and of each counter in its mix


@attrs.frozen
class Roster:
    lines: Lines
    units: int
    placed: bool  # whether any of them names a hex


@attrs.frozen
class _Row:
    listing: Listing
    number: int
    columns: Mapping[str, int]  # by meaning
    kind: Kind
    ids: Sequence[str]


def read_roster(sheets: Sequence[Sheet], setting: Setting, kind: str | None, renamed: Mapping[str, str]) -> Roster:
    """`kind` is that of the rows that name none. Raises RulesError."""
    faults, meanings = SheetFaults(), _meanings(setting.schema)
    listings = [read_listing(sheet, meanings, renamed, faults) for sheet in with_headers(sheets, [*meanings, *renamed])]
    check_renamed(listings, renamed)
    fields = {meaning.removeprefix(_FIELD) for meaning in meanings.values()}
    faces = [read_faces(each, fields, faults) for each in listings]
    listings, columns = [each.listing for each in faces], [_columns(each, meanings, faults) for each in faces]
    faults.finish()
    builder = _RosterBuilder(setting, _default_kind(setting.schema, kind), faults)
    rows = [
        {row: builder.enrol(each, row, its) for row in each.rows} for each, its in zip(listings, columns, strict=True)
    ]
    lines: list[str] = []
    for each, enrolled in zip(listings, rows, strict=True):
        for number in sorted([*enrolled, *each.notes]):
            row = enrolled.get(number)
            lines += builder.lines(row) if row else [comment(each.notes.get(number, ""))]
    faults.finish()
    builder.warn_of_sideless()
    count = len(builder.units) - len(setting.records)
    if not count:
        raise Code.BAD_FILE.error(f"{sheets[0].place}: no unit is listed", fix="give each a row under the header")
    return Roster(Lines("", lines), count, builder.placed)


def _meanings(schema: Schema) -> dict[str, str]:
    """What each heading means, exact or loose. A field's name wins over a synonym, and that over a title."""
    slots = [slot for slot in schema.slots if slot.home is Home.UNIT]
    titles = {(loosely(slot.about.title), slot.name) for slot in slots}
    shared = collections.Counter(title for title, _ in titles)
    found = {title: _FIELD + name for title, name in titles if title and shared[title] == 1}
    found |= {word: meaning for meaning, words in _ALSO_CALLED.items() for word in words} | {_COUNT: _COUNT}
    found |= {key: _FIELD + slot.name for slot in slots for key in (loosely(slot.name), f"`{slot.name}`")}
    return found | {slot.name: _FIELD + slot.name for slot in slots} | {_ID: _ID, _KIND: _KIND}


def _columns(faces: Faces, meanings: Mapping[str, str], faults: SheetFaults) -> dict[str, int]:
    each, found = faces.listing, dict[str, int]()
    names = {meaning.removeprefix(_FIELD) for meaning in meanings.values()}
    # `id` beside `name` is the id, whichever comes first.
    for column, heading in sorted(each.headings.items(), key=lambda pair: loosely(pair[1]) not in map(loosely, names)):
        place, written = each.sheet.at(each.top, column), each.sheet.cell(each.top, column)
        meaning = meanings.get(heading) or meanings.get(loosely(heading))
        if meaning and column in faces.backs and (back := back_named(meaning, names)):
            meaning = _FIELD + back
        elif meaning and column in faces.backs and column not in faces.guessed:
            message = f"{place}: no unit has a field `back_{meaning.removeprefix(_FIELD)}`"
            reader_warnings.warn(f"{message}, so this value of the back is kept as comments")
            continue
        if meaning and meaning not in found:
            found[meaning] = column
        elif meaning and loosely(heading) not in _ALSO_CALLED.get(meaning, ()):
            message = f"`{written}` is a second column for `{meaning.removeprefix(_FIELD)}`"
            faults.add(place, message, f'keep one, or make it a comment with `--column "{written}="`')
        elif heading and not meaning and ((slip := closest(heading, names)) or heading != written):
            meant = f'if it is `{slip}`, add `--column "{written}={slip}"`; ' if slip else ""
            fix = f'{meant}to keep it as a comment, add `--column "{written}="`'
            faults.add(place, f"no unit has a field `{heading}`", fix)
        elif heading:
            fix = f'if it is a field, say which: `--column "{written}=FIELD"`'
            reader_warnings.warn(f"{place}: no unit has a field `{heading}`, so this column is kept as comments", fix)
    faces.warn_of_guesses(sorted(found.values()), "")
    return found


def _default_kind(schema: Schema, named: str | None) -> Kind | None:
    if named is None:
        units = [kind for kind in schema.kinds.values() if kind.placed]
        return units[0] if len(units) == 1 else None
    try:
        return _kind_called(named, schema)
    except CellError as error:
        raise Code.BAD_VALUE.error(f"`--kind`: {error.message}", fix=error.fix) from None


def _kind_called(text: str, schema: Schema) -> Kind:
    name = pick(text, schema.kinds) or next((each for each in schema.kinds if loosely(each) == loosely(text)), None)
    if name is None:
        fix = did_you_mean(text, schema.kinds) or f"use {listing(schema.kinds, 'or') or 'a rulebook that has units'}"
        raise CellError(f"the rulebook has no kind of unit or record called `{text[:60]}`", fix)
    return schema.kinds[name]


class _RosterBuilder:
    """Mutable. Gives every row its ids before it writes any, so that a reference may point forwards."""

    def __init__(self, setting: Setting, kind: Kind | None, faults: SheetFaults) -> None:
        self._setting, self._kind, self._faults = setting, kind, faults
        self.units = dict(setting.records)
        self._known = collections.ChainMap(self.units, dict(setting.mix))
        self.placed = False
        self._size = 0  # of the rows, as often as each is repeated
        self._places = dict.fromkeys(setting.records, "the scenario's `records`")
        self._numbers: collections.Counter[str] = collections.Counter()
        self._faulty: set[str] = set()
        self._sideless: list[str] = []  # the place of each such row

    def enrol(self, each: Listing, row: int, columns: Mapping[str, int]) -> _Row | None:
        sheet, at = each.sheet, _KIND
        name = sheet.cell(row, columns[_ID]) if _ID in columns else ""
        try:
            written = sheet.cell(row, columns[_KIND]) if _KIND in columns else ""
            kind = self._kind_of(written or self._setting.mix.get(bare(name), ""))
            at = _COUNT
            count = self._count(sheet, row, columns.get(_COUNT))
            at = _ID
            if name:
                refuse_date_cell(sheet, row, columns[_ID])
            ids = self._ids(name, kind, count)
        except (CellError, WordError) as error:
            self._faulty.add(name)
            place = sheet.at(row, columns[at]) if at in columns else f"{sheet.place}, row {row + 1}"
            self._faults.add(place, _sentence(f"the {at}", error), error.fix)
            return None
        if ids and not name and _ID in columns:
            reader_warnings.warn(f"{sheet.at(row, columns[_ID])}: this unit has no name, so it is called `{ids[0]}`")
        self.units |= dict.fromkeys(ids, kind.name)
        self._places |= dict.fromkeys(ids, f"{sheet.place}, row {row + 1}")
        return _Row(each, row, columns, kind, ids)

    def _kind_of(self, text: str) -> Kind:
        if text:
            return _kind_called(text, self._setting.schema)
        if self._kind is None:
            kinds = listing(self._setting.schema.kinds, "or")
            raise CellError("this unit has no kind", f"give it in a column `kind`, or with `--kind`: {kinds}")
        return self._kind

    def _count(self, sheet: Sheet, row: int, column: int | None) -> int:
        text = "" if column is None else spelt(sheet, row, column, Plain.INT).strip("xX*")
        count = read_value(text or "1", Range(0, MOST_UNITS), self._setting.schema, None, {})
        assert isinstance(count, int)
        if len(self.units) + count > MOST_UNITS:
            raise Code.LIMIT.error(f"{sheet.place}, row {row + 1}: an import may make {MOST_UNITS:,} units")
        self._size += count * sum(map(len, sheet.rows[row]))
        if self._size > MOST_BYTES:
            raise RulesError(too_large("the result"))
        return count

    def _ids(self, name: str, kind: Kind, count: int) -> list[str]:
        stem = read_id(name) if name else kind.name.lower()
        ids = [stem]
        if count != 1 or not name:
            ids = [f"{stem}_{self._numbers[stem] + number}" for number in range(1, count + 1)]
            self._numbers[stem] += count
        for id_ in ids:
            if id_ in self.units:
                fix = "give each its own id, or list it once with a column `count`"
                raise CellError(f"the id `{id_}` is already used in {self._places[id_]}", fix)
        return ids

    def lines(self, row: _Row) -> Iterator[str]:
        sheet = row.listing.sheet
        if not row.ids:
            reader_warnings.warn(
                f"{sheet.at(row.number, row.columns[_COUNT])}: there are none, so this row is kept as a comment"
            )
            yield comment(row.listing.remark(row.number, row.listing.headings))
            return
        given = {
            meaning.removeprefix(_FIELD): column
            for meaning, column in row.columns.items()
            if meaning.startswith(_FIELD) and sheet.cell(row.number, column)
        }
        is_counter = self._setting.mix.get(row.ids[0]) == row.kind.name  # the mix gives the rest
        if "side" not in given and not is_counter:
            self._sideless.append(f"{sheet.place}, row {row.number + 1}")
        fields = "".join(self._field(row, name, column) for name, column in given.items())
        for slot in () if is_counter else must_be_supplied(row.kind):
            if slot.name not in given:
                column = row.columns.get(_FIELD + slot.name)
                place = f"{sheet.place}, row {row.number + 1}" if column is None else sheet.at(row.number, column)
                fix = f"{'add a column for it' if column is None else 'fill it in'}: {describe(slot.type)}"
                self._faults.add(place, f"{with_article(row.kind.name)} needs `{slot.name}`", fix)
        remark = row.listing.remark(row.number, row.listing.headings.keys() - row.columns.values())
        kind = "" if is_counter else f", kind: {scalar(row.kind.name)}"
        for id_ in row.ids:
            entry = f"- {{id: {scalar(id_)}{kind}{fields}}}"
            yield f"{entry}  {comment(remark)}" if remark else entry
            remark = ""

    def warn_of_sideless(self) -> None:
        first, *others = self._setting.schema.sides.members
        if self._sideless and others:
            place = self._sideless[0]
            if len(self._sideless) > 1:
                place += f" (and {len(self._sideless) - 1:,} more)"
            reader_warnings.warn(
                f"{place}: no side is given, so it is `{first}`", "give each row its side, in a column `side`"
            )

    def _field(self, row: _Row, name: str, column: int) -> str:
        sheet, slot = row.listing.sheet, row.kind.slots.get(name)
        text, place = sheet.cell(row.number, column), sheet.at(row.number, column)
        if slot is None:
            if plain(text) != "-":
                self._faults.add(place, f"{with_article(row.kind.name)} has no `{name}`", "clear this cell")
            return ""
        try:
            value = self._value(spelt(sheet, row.number, column, slot.type), slot)
        except (CellError, WordError) as error:
            if text not in self._faulty:
                self._faults.add(place, _sentence(f"`{name}`", error), error.fix)
            return ""
        return f", {scalar(f'`{name}`' if name in (_ID, _KIND) else name)}: {_written(value)}"

    def _value(self, text: str, slot: Slot) -> Value:
        inner, board = without_none(slot.type), self._setting.board
        if inner is Plain.TEXT:
            return text
        if inner is Plain.HEX:
            text = _with_its_zeros(plain(text), board)
            self.placed |= text != "none"
        return read_value(text, slot.type, self._setting.schema, board, self._known)


def _sentence(subject: str, error: CellError | WordError) -> str:
    """The message of a WordError lacks its subject, and that of a CellError is whole."""
    return f"{subject} {error.message}" if isinstance(error, WordError) else error.message


def _with_its_zeros(label: str, board: Board | None) -> str:
    """Restores a hex label's zeros: a spreadsheet shows 0203 as 203, and 12.10 as 12.1. A program may write 203.0."""
    if board is None or "." not in (board.all_sheets[0].labels or board.labels):
        label = re.sub(r"^(\d{3,})[.,]0+$", r"\1", label)
    if board is None:
        return label.zfill(4) if re.fullmatch(r"\d{3}", label) else label
    if label in board or not re.fullmatch(r"\d+(?:[.,]\d+)?", label):
        return label
    whole, _, part = label.replace(",", ".").partition(".")
    before, point, after = (board.all_sheets[0].labels or board.labels).partition(".")
    padded = whole.zfill(len(before)) + point + part.ljust(len(after), "0")
    spelling = labels_from(board.labels, board.columns, board.rows)
    return padded if (board.printed(padded) or (spelling and spelling.read(padded))) and (point or not part) else label


def _written(value: Value) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case Fraction() if Fraction(decimal := Decimal(value.numerator) / value.denominator) == value:
            return f"{decimal:f}"
        case tuple() if type(value) is tuple:
            return f"[{', '.join(map(_written, value))}]"
    return scalar(to_text(value))
