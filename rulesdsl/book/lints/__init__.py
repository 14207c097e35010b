"""Warnings about a rulebook that has no errors. `book.check` runs each."""
