"""Lints: unused declarations, leaked secrets, and new members that fall under a table's `*`. `book.check` runs each."""
