"""A witness of a change, in the game's words."""
