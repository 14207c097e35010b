"""An index of the declarations and references in one version of a rulebook. Its spans are all in whole files."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rulesdsl.base.graphs import reached
from rulesdsl.base.source import Span
from rulesdsl.book.editor.glossary import Term, glossary
from rulesdsl.book.editor.links import Link, import_links, links, loose_words
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.project.reloading import Reloaded
from rulesdsl.syntax.tokens import name_in

_QUALIFIER = re.compile(r"(?:`[^`]*`|[^\W\d][\w?]*)\s*\.\s*(?=(?:`[^`]*`|[\w?]+)\Z)")


def name_at(span: Span) -> str:
    return name_in(span.text)


def _unqualified(span: Span) -> Span:
    """Of `zones.exerts`, just the name that is declared."""
    found = _QUALIFIER.match(span.text)
    return Span(span.source, span.start + found.end(), span.end) if found else span


class BookSnapshot:
    """It is made from a sound or a salvaging load, so there is always a symbol table."""

    def __init__(self, reloaded: Reloaded) -> None:
        assert reloaded.loaded.checked is not None
        self.files = reloaded.files
        self.place = reloaded.piece_map.span
        layers = (each for layer in reloaded.loaded.order.layers or () for each in (layer, *layer.all_libraries()))
        self._imports = [link for layer in layers for link in import_links(layer)]
        self.symbol_table: SymbolTable = reloaded.loaded.checked.symtab

    @functools.cached_property
    def terms(self) -> Mapping[Span, Term]:
        return {_unqualified(self.place(span)): term for span, term in glossary(self.symbol_table).items()}

    @functools.cached_property
    def loose(self) -> Mapping[Span, list[Span]]:
        return {
            self.place(word): list(map(self.place, meant)) for word, meant in loose_words(self.symbol_table).items()
        }

    @functools.cached_property
    def links(self) -> list[Link]:
        """From each use of a name to a declaration."""
        headers = [header for each in self.files.values() for header in each.file.headers]
        found = [*self.symbol_table.references.items(), *links(self.symbol_table, headers), *self._imports]
        placed = [(_unqualified(self.place(use)), _unqualified(self.place(target))) for use, target in found]
        certain = [(word, meant[0]) for word, meant in self.loose.items() if len(meant) == 1]
        return [(use, target) for use, target in placed if use not in self.loose] + certain

    @functools.cached_property
    def targets(self) -> Mapping[Span, Span]:
        return dict(self.links)

    def name_under(self, path: str, offset: int) -> Span | None:
        """The use or declaration that the cursor is in, or else just after."""
        spans = (*self.targets, *self.targets.values(), *self.terms, *self.loose)
        near = [span for span in spans if span.start <= offset <= span.end and span.source.name == path and span.text]
        return min(near, key=lambda span: (offset == span.end, span.end - span.start), default=None)


def namesakes(span: Span, snapshots: Iterable[BookSnapshot]) -> set[Span]:
    """Every place that names the same thing by the same name, which `base` and a scenario's units do not."""
    name = name_at(span)
    neighbours = defaultdict(list)
    for use, target in (link for snapshot in snapshots for link in snapshot.links):
        if name_at(use) == name == name_at(target):
            neighbours[use].append(target)
            neighbours[target].append(use)
    return reached(neighbours, [span])
