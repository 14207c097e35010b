"""The initial position of a run: its map, its units and the values supplied."""

from collections.abc import Mapping
from fractions import Fraction

import attrs

from rulesdsl.base.source import Span
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Cell, Value

FLIPPERS = ("flipped", "reduced", "lost")  # the first that a unit has says how often it has been turned over
NAMESAKE = "`"  # in `Setup.names`, before the label of a hex that is also a unit's id. No id can hold it


@attrs.frozen
class Backdrop:
    """The owner's picture of the map. It has no effect on play, and its file may well be missing."""

    file: str  # as written, so from the scenario's folder
    first: tuple[Fraction, Fraction] | None = None  # the pixel at the centre of the top left hex
    last: tuple[Fraction, Fraction] | None = None  # and of the bottom right hex; there are both or neither
    span: Span | None = attrs.field(default=None, eq=False, repr=False)  # of `file`


@attrs.frozen
class ArtFile:
    file: str  # from the scenario's folder
    span: Span = attrs.field(eq=False, repr=False)


@attrs.frozen
class Art:
    """The owner's pictures of a counter or a marker. Like a backdrop, they have no effect on play."""

    files: tuple[ArtFile, ...]  # its faces in order, unless there are `values`
    field: str | None = None  # of a unit, whose value picks one
    values: tuple[Value, ...] | None = None  # one for each file


@attrs.frozen
class Setup:
    """Only what was supplied: a cell left out takes its declared start, or is asked for at the table."""

    title: str = ""
    board: Board | None = None
    units: Mapping[str, str] = attrs.field(factory=dict)  # id -> kind, records too, in order of creation
    cells: Mapping[Cell, Value] = attrs.field(factory=dict)  # `(".hex", id)`, `(".side", id)`, `("$turn", None)`
    # (fact, arguments) -> answer; arguments None stands for all of them
    given: Mapping[tuple[str, tuple[Value, ...] | None], Value] = attrs.field(factory=dict)
    backdrop: Backdrop | None = None
    names: Mapping[str, str] = attrs.field(factory=dict, eq=False)  # for players: of units, records, hexes and sides
    art: Mapping[str, Art] = attrs.field(factory=dict, eq=False, repr=False)  # by unit, kind, or a marker's key
