"""The structural diff: what changed in the text of a rulebook, declaration by declaration."""
