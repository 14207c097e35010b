"""The errata sheet: what changed between two versions, for players, in rule order and in the game's words."""
