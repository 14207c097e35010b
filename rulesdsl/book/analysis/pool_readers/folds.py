"""The kinds of reader. A compiled program names them, so this imports no checked code."""

import enum


class Fold(enum.Enum):
    """How much is seen of a reader's terms."""

    NOTHING = enum.auto()  # they are only worked out, which may fail
    SUM = enum.auto()
    SET = enum.auto()  # which values come up
    BAG = enum.auto()  # and how often
    LIST = enum.auto()  # and in what order
