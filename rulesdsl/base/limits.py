"""The resource limits that make every run end."""

import attrs


@attrs.frozen(kw_only=True)
class Limits:
    """Each is counted outside a run's state, and each can be changed with `--limit NAME=N`."""

    work: int = 2_000_000  # loop rounds, calls and list items between two pauses
    depth: int = 1_000  # calls in progress at once
    digits: int = 1_000  # of a whole number, or of either part of a fraction
    text: int = 100_000  # characters in one text
    items: int = 1_000_000  # in one list, those of its inner lists included
    dice: int = 10_000  # in one roll
    pauses: int = 100_000  # rolls, decisions and facts in one unattended run
    states: int = 600_000  # that exact odds may explore

    def for_size(self, units: int, hexes: int) -> "Limits":
        """A large game is long, and its rules go over a large map. A limit that has been changed stays as it is."""
        work = max(self.work, hexes * _WORK_PER_HEX) if self.work == _USUAL.work else self.work
        pauses = max(self.pauses, units * _PAUSES_PER_UNIT) if self.pauses == _USUAL.pauses else self.pauses
        return self if (work, pauses) == (self.work, self.pauses) else attrs.evolve(self, work=work, pauses=pauses)


_USUAL = Limits()
_WORK_PER_HEX = 1_000
_PAUSES_PER_UNIT = 2_000


DEEPEST = 10_000  # `depth` can go no higher: Python compares and hashes nested frames on the processor's own stack
