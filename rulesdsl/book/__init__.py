"""Trees to one checked rulebook: layers, names, types and tables. It opens no file."""
