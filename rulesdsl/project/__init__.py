"""Finding and loading rulebooks and their scenarios, and the cache of compiled programs."""
