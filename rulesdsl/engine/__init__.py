"""A checked rulebook to a program, and the machine that runs it."""
