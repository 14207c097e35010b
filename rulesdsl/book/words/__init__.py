"""Checks `words`: what each names (`subjects`), its texts (`sayings`), and which are in force (`clauses`)."""
