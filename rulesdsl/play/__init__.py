"""Rules in a player's hands: one flowchart (`run`), or a whole `game` with its journal, `views` and `bots`."""
