"""The position that a run starts from."""

from collections.abc import Mapping

import attrs

from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Cell, Value


@attrs.frozen
class Setup:
    """Only what was supplied: a cell left out takes its declared start, or is asked for at the table."""

    title: str = ""
    board: Board | None = None
    units: Mapping[str, str] = attrs.field(factory=dict)  # id -> kind, records too, in order of creation
    cells: Mapping[Cell, Value] = attrs.field(factory=dict)  # `(".hex", id)`, `(".side", id)`, `("$turn", None)`
    # (fact, arguments) -> answer; arguments None stands for all of them
    given: Mapping[tuple[str, tuple[Value, ...] | None], Value] = attrs.field(factory=dict)
