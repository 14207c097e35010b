"""From a checked rulebook to Python code objects. Nothing here is imported when a cached program is run."""
