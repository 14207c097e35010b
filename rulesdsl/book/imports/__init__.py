"""Each library that a rulebook uses is *instantiated*: copied, in the rulebook's own types, as a layer beneath it.

All this is done on the syntax, so the rest of the checker meets only layers, overrides and names with a dot in them.
"""
