"""The code generator: lowers a checked rulebook to Python code objects. A cached program runs without it."""
