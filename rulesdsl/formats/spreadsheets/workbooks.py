"""Reads the tabs of an XLSX workbook as rows of text, within limits on its size.

A workbook is zipped XML, and openpyxl trusts both. So it is unpacked and measured here first, and openpyxl is handed
a copy that holds only what was measured.
"""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.formats.spreadsheets.tabs import Merged, Place, Tab
from rulesdsl.formats.text_files import MOST_BYTES, too_large

MOST_UNPACKED = 40_000_000  # bytes
MOST_PARTS = 2_000
MOST_ELEMENTS = 200_000  # of XML, beside those that make up cells; openpyxl makes a heavy object of each
_UNPACKED = f"{MOST_UNPACKED:,} bytes, once unpacked"
_ELEMENTS_OF_A_CELL = 5
_CELL_ELEMENT = re.compile(rb"<(?:\w+:)?(?:c|v|f|t|is|si|row)[ />]")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNWORKED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_LINKED = re.compile(rb'<(?:\w+:)?hyperlink [^<>]*?\bref="([A-Z]{1,3}[1-9]\d{0,6})[:"]')
_STYLED_RUN = re.compile(rb'<(?:\w+:)?(?:vertAlign val="su|strike(?: val="(?:1|true)")? ?/>)')
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[ />]")
_CELL_START = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3}[1-9]\d{0,6})"')
_SHARED_VALUE = re.compile(rb'[^<>]*?\bt="s"[^<>]*+>\s*+<(?:\w+:)?v>(\d{1,9})<')
_DRAWN = re.compile(rb"<(?:\w+:)?(?:twoCell|oneCell|absolute)Anchor\b")
_CELL = re.compile(r"[A-Z]{1,3}[1-9]\d{0,6}")
_ATTACHED = ("comments", "threadedComment", "drawing")  # a thread comes after the stand-in that is saved with it
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) [^<>]*?\bhidden="(?:1|true)"')


def read_workbook(data: bytes, path: str, most_cells: int) -> list[Tab]:
    """Hidden tabs are left out, with a warning. Raises RulesError."""
    import openpyxl

    if len(data) > MOST_BYTES:
        raise RulesError(too_large(path))
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no values
            book = openpyxl.load_workbook(_measured(data, path, most_cells), read_only=True, data_only=True)
            return list(_tabs(book, path, most_cells))
    except RulesError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        fix = "save it again without a password, or as CSV"
        raise Code.BAD_FILE.error(f"`{path}` is not a readable XLSX workbook", fix=fix) from None


def _over(path: str, what: str) -> RulesError:
    fix = "copy the cells that matter into a new workbook"
    return Code.LIMIT.error(f"`{path}` has more than the limit of {what}", fix=fix)


def _measured(data: bytes, path: str, most_cells: int) -> io.BytesIO:
    copy, room, of_cells, others = io.BytesIO(), MOST_UNPACKED, 0, 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
        if len(packed.infolist()) > MOST_PARTS:
            raise _over(path, f"{MOST_PARTS:,} parts")
        for part in packed.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack all at once
                raise zipfile.BadZipFile
            with packed.open(part) as file:
                content = file.read(room + 1)
            if (room := room - len(content)) < 0:
                raise _over(path, _UNPACKED)
            markup = content.replace(b"\0", b"")  # so that UTF-16 hides nothing
            if b"<!DOCTYPE" in markup:
                raise Code.BAD_FILE.error(f"`{path}` declares XML entities, as no spreadsheet does")
            elements = markup.count(b"<") - markup.count(b"</")
            if (of_cells := of_cells + elements) > most_cells * _ELEMENTS_OF_A_CELL + MOST_ELEMENTS:
                raise _over(path, f"{most_cells:,} cells")
            if (others := others + elements - len(_CELL_ELEMENT.findall(markup))) > MOST_ELEMENTS:
                raise _over(path, f"{MOST_ELEMENTS:,} styles and other XML elements")
            unpacked.writestr(part.filename, content)
    return copy


def _tabs(book: Any, path: str, most_cells: int) -> Iterator[Tab]:
    cells = read = 0
    styled_texts = _styled_texts(book._archive)
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            reader_warnings.warn(
                f"{path}: the hidden tab `{sheet.title}` is left out", "unhide it if it should be read"
            )
            continue
        with sheet._get_source() as file:  # a sheet that is read as a stream tells nothing of formulas or merging
            markup = file.read()
        if (read := read + len(markup)) > MOST_UNPACKED:  # many tabs may name one part
            raise _over(path, _UNPACKED)
        if formula := _UNWORKED.search(markup):
            message = f"{path}, sheet `{sheet.title}`, cell {formula[1].decode()}: this formula was never worked out"
            raise Code.BAD_FILE.error(message, fix="open the workbook in a spreadsheet, and save it again")
        tab = Tab(sheet.title, hides={each.decode() for each in _HIDDEN.findall(markup)})
        tab.styled = list(_styled_cells(markup, styled_texts))
        tab.links = [_place(each.decode()) for each in _LINKED.findall(markup)]
        for kind, content in _attachments(book._archive, sheet._worksheet_path):
            if (read := read + len(content)) > MOST_UNPACKED:
                raise _over(path, _UNPACKED)
            if kind == "drawing":
                tab.has_drawings |= _DRAWN.search(content) is not None
            elif kind:
                tab.comments |= _comments(content)
        sheet.reset_dimensions()  # the size that it states may be far too small, or a million rows
        for row in sheet.iter_rows():
            if (cells := cells + 1 + len(row)) > most_cells:
                raise _over(path, f"{most_cells:,} cells")
            if (read := read + sum(len(cell.value) for cell in row if isinstance(cell.value, str))) > MOST_UNPACKED:
                raise _over(path, _UNPACKED)  # and many cells may name one text
            tab.add(row)
        # Those of one row come last, since what spreads down into a row tells that it is no title.
        for merged in sorted(map(_merged, _MERGED.findall(markup)), key=lambda each: each.top == each.bottom):
            if (cells := cells + tab.spread(merged, most_cells - cells)) > most_cells:
                raise _over(path, f"{most_cells:,} cells")
        yield tab


def _styled_texts(archive: zipfile.ZipFile) -> set[int]:
    """The numbers of the shared texts that read otherwise than they look: a 6 with a raised 2 comes out as 62."""
    part = next((name for name in archive.namelist() if name.lower().endswith("/sharedstrings.xml")), None)
    texts = _SHARED_TEXT.split(archive.read(part))[1:] if part else []
    return {number for number, text in enumerate(texts) if _STYLED_RUN.search(text)}


def _styled_cells(markup: bytes, styled_texts: set[int]) -> Iterator[Place]:
    if not styled_texts and not _STYLED_RUN.search(markup):
        return
    _, *parts = _CELL_START.split(markup)
    for cell, rest in zip(parts[::2], parts[1::2], strict=True):
        shared = _SHARED_VALUE.match(rest)
        if int(shared[1]) in styled_texts if shared else _STYLED_RUN.search(rest.partition(b"sheetData>")[0]):
            yield _place(cell.decode())


def _attachments(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, bytes]]:
    """What lies over a tab's cells, by kind. The list of those parts comes first, with no kind, to be measured too."""
    folder, name = posixpath.split(part)
    if (index := f"{folder}/_rels/{name}.rels") not in archive.NameToInfo:
        return
    yield "", (content := archive.read(index))
    related = ElementTree.fromstring(content)
    for kind in _ATTACHED:
        for each in related:
            target = posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/")
            if each.get("Type", "").endswith(f"/{kind}") and target in archive.NameToInfo:
                yield kind, archive.read(target)


def _comments(content: bytes) -> dict[Place, str]:
    found: dict[Place, str] = {}
    for each in ElementTree.fromstring(content).iterfind(".//*[@ref]"):
        if _CELL.fullmatch(cell := each.attrib["ref"]) and (text := " ".join("".join(each.itertext()).split())):
            found.setdefault(_place(cell), text)  # and not the replies to it
    return found


def _place(cell: str) -> Place:
    from openpyxl.utils import coordinate_to_tuple

    row, column = coordinate_to_tuple(cell)
    return row - 1, column - 1


def _merged(reference: bytes) -> Merged:
    from openpyxl.utils import range_boundaries

    return Merged(*(int(each or 1) - 1 for each in range_boundaries(reference.decode())))
