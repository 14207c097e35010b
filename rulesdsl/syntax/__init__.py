"""Text to tree, with positions and comments."""
