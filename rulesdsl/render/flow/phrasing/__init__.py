"""Puts checked code into the game's words, for diagrams and aids.

Nothing is run: a hole of a text is filled with the phrase of its expression. `scope` knows what names stand for,
`expressions` phrases values and conditions, and `statements` the rest. The other modules serve those two.
"""
