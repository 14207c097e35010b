"""Finds renamed declarations, and puts the old version into the new names."""
