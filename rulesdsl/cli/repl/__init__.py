"""The prompt at a terminal that `step` and `play` share: consoles, questions as prompts, and the loop."""
