"""Generates printable player aids, and finds the source of the rules behind a citation."""
