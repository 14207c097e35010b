"""The Play tool: a game that is open, the places from which it is played, and what each is sent."""
