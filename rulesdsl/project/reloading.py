"""Incremental loading of a rulebook that is being edited. Each load redoes only what the edits have touched."""

import attrs

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.source import Source
from rulesdsl.book.check import check_book
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.project.files import Files
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.load import Loaded, check_layers
from rulesdsl.project.manifest import Recorder
from rulesdsl.syntax import tree
from rulesdsl.syntax.incremental import Pieced, PieceMap, Pieces


@attrs.frozen
class Reloaded:
    """Diagnostics have their places in files. Every other span is in a piece, so the book is not for running."""

    loaded: Loaded
    files: dict[str, Pieced]
    piece_map: PieceMap


class Reloader:
    """Mutable. Reloaders that have layers in common may share their `pieces`."""

    def __init__(self, root: str, pieces: Pieces | None = None) -> None:
        self.root = root
        self._pieces = pieces or Pieces()
        self._memo = Memo()

    def load(self, files: Files, *, salvaging: bool = False) -> Reloaded:
        """The diagnostics are those of `load_book`, but that warnings about encodings are only posted as notices.

        With `salvaging` they are worthless, but as much is checked as can be: the good lines of a broken declaration,
        and the files that were read even if their layers cannot be put in order.
        """
        read: dict[str, Pieced] = {}

        def parse(source: Source) -> tuple[tree.File, list[Diagnostic]]:
            pieced = read[source.name] = self._pieces.parse(source)
            return pieced.salvaged if salvaging else pieced.file, pieced.faults

        self._memo.next_round()
        recorder = Recorder(files)
        order = stack_layers(recorder, [self.root], parse)
        piece_map = PieceMap({piece: home for each in read.values() for piece, home in each.homes.items()})
        loaded = check_layers(order, recorder, self._memo, piece_map)
        if salvaging and loaded.checked is None:
            together = LayerText("", tuple(each.salvaged for each in read.values()), None, ())
            loaded = attrs.evolve(loaded, checked=check_book([together], lambda span, path: None, self._memo))
        return Reloaded(loaded, read, piece_map)
