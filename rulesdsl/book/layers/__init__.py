"""Applies a rulebook's layers to one another: overrides, amendments, inserted steps and added names."""
