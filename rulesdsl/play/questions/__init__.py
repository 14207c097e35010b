"""Questions to a player, their options, and the reading of typed answers."""
