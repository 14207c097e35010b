"""Static analyses of checked code, shared by the checker, the generator and the tools."""
