"""The interactive prompt: one loop, with the commands of `step` and of `play` in a folder each."""
