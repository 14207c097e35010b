"""A verdict on each change: edits that belong together are grouped, and each group is judged by itself."""
