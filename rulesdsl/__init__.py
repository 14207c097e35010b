"""Wargame rules as data."""
