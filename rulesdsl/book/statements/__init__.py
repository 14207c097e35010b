"""Checks statements, and the control flow between steps."""
