"""What each side is shown of a game."""
