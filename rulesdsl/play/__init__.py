"""A run in a player's hands: history, undo and fork."""
