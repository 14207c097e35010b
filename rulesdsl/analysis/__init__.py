"""Questions about a rulebook that are answered by running it."""
