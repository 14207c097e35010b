"""The semantic diff of two versions of a rulebook: what changed, what depends on that, and whether play differs."""
