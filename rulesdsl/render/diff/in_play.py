"""Tells what a change does to play, in the game's words."""

from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.groups.model import Group


def in_play(comparison: Comparison, group: Group, language: str = "") -> list[str]:
    """Whole sentences; none unless the group has a witness."""
    return []
