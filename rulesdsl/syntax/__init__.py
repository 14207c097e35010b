"""The lexer, parser and formatter: source text to a syntax tree, with positions and comments."""
