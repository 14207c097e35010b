"""Builds the nodes of the syntax tree as the parser reduces."""
