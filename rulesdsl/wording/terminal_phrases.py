"""What the terminal says to a player around the game itself: hints, help and notices."""

import enum


@enum.unique
class TerminalPhrase(enum.Enum):
    TRANSLATION = "Translation: {credit}"
