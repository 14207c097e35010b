"""Play at a real table, with no map: what to ask for all at once, and what to remember of a counter."""
