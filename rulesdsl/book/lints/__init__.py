"""Lints: unused declarations and leaks of secrets. `book.check` runs each."""
