"""Readers and writers of the files beside the rules: scenarios, saves and spreadsheets, and typed values."""
