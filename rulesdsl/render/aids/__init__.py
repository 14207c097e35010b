"""Printed player aids, and the rules behind a citation."""
