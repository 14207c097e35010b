"""Exact odds.

`explore` runs the program from every distinct state and so builds a `graph`; `chains` finds where its probability
ends up, `games` finds best play in it, and `recursion` deals with flowcharts that return into themselves. `query`
puts these together. Weights are whole numbers throughout, and nothing is ever cut off or rounded.
"""
