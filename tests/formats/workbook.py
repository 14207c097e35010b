"""Writes small workbooks."""

import io

import openpyxl


def workbook(rows, *, merged=(), styles=None, more=None, edit=None):
    """`styles` gives attributes by cell, `more` gives other tabs' rows by name, and `edit` is handed the book."""
    book = openpyxl.Workbook()
    for tab, its_rows in [
        (book.active, rows),
        *((book.create_sheet(name), each) for name, each in (more or {}).items()),
    ]:
        for row in its_rows:
            tab.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for cell, attributes in (styles or {}).items():
        for name, value in attributes.items():
            setattr(book.active[cell], name, value)
    if edit:
        edit(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()
