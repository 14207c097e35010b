"""The type checker for expressions. `dispatch` hands each form to its module."""
