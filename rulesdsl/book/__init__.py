"""The semantic checker: syntax trees to one checked rulebook, with layers, names and types resolved. It does no I/O."""
