"""The back end: compiles a checked rulebook to a program, and runs it on a pausable machine."""
