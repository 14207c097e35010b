"""Exact odds, by building a run's Markov chain and solving it.

`explore` runs the program from every distinct state and so builds a `graph`; `markov_chains` finds where its
probability ends up, `minimax` finds best play in it, and `recursion` deals with flowcharts that return into themselves.
`pools` merges the falls of a pool that the rules cannot tell apart, and `pruning` takes over from `explore` in a large
fight. `query` puts these together. Weights are whole numbers throughout, and nothing is ever cut off or rounded.
"""
