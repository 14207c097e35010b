"""The workbench's handlers, with a module for each tool: `step`, `play`, `odds` and `diff`. `web` serves them."""
