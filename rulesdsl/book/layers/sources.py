"""The checker's input: the parsed files of each layer."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.base.source import Span
from rulesdsl.syntax import tree


class InstanceName(str):
    """The name of a layer that is a library's instance. To whoever reads the book, it is part of `rulebook`."""

    rulebook: str


def rulebook_of(layer: str) -> str:
    return layer.rulebook if isinstance(layer, InstanceName) else layer


@attrs.frozen
class LayerText:
    """One rulebook's files, or a library's one. `bases` are the names of the layers that it extends."""

    name: str
    files: tuple[tree.File, ...]
    header: tree.Header | None
    bases: tuple[str, ...]
    libraries: Mapping[Span, "LayerText"] = attrs.field(factory=dict)  # by the place of each of its imports
    spellings: Mapping[str, str] = attrs.field(factory=dict)  # of the names that are not as its files have them
    borrowed: frozenset[str] = frozenset()  # what an instance is bound to, and sees though no base declares it

    def declarations(self) -> Iterator[tree.Declaration]:
        return (node for file in self.files for node in file.declarations)

    def all_libraries(self) -> list["LayerText"]:
        """Each once, and before those that it uses."""
        found, waiting = dict[int, LayerText](), list(self.libraries.values())
        for library in waiting:
            if id(library) not in found:
                found[id(library)] = library
                waiting += library.libraries.values()
        return list(found.values())


# From a scenario's path, and the place where that is written, to the kind of each unit id. None means unknown.
CastOf: TypeAlias = Callable[[Span, str], Mapping[str, str] | None]
