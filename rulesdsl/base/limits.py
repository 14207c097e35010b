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


DEEPEST = 10_000  # `depth` can go no higher: Python compares and hashes nested frames on the processor's own stack
