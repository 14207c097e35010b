"""Explains syntax errors, and recovers from them."""
