"""Rules in a player's hands: the `session` that runs any flowchart, and the `game` that adds whole-game rules to it."""
