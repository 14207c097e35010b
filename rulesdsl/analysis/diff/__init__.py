"""What differs between two versions of a rulebook: in its text, in what depends on that, and in play."""
