"""Tunes Python's garbage collector for every rulesdsl process."""

import gc


def collect_seldom() -> None:
    """Trees, traces and states hold no cycles, so looking for them often is wasted time."""
    gc.set_threshold(400_000)
