"""A run told in the game's words. Front ends ask `narrator`; the other modules are its parts.

Nothing here is run while a game is played. Words are worked out afterwards, on the world as it was at the time and as
the viewer could see it, so they cost a bot nothing, change nothing, and show no secret.
"""
