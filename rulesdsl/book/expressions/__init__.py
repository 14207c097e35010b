"""Checks expressions. `dispatch` hands each form to its module."""
