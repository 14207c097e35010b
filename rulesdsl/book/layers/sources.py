"""The checker's input: the parsed files of each layer."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.base.source import Span
from rulesdsl.syntax import tree


@attrs.frozen
class LayerText:
    """One rulebook's files. `bases` are the names of the layers that it extends."""

    name: str
    files: tuple[tree.File, ...]
    header: tree.Header | None
    bases: tuple[str, ...]
    spellings: Mapping[str, str] = attrs.field(factory=dict)  # of the added names that have given way


# From a scenario's path, and the place where that is written, to the kind of each unit id. None means unknown.
CastOf: TypeAlias = Callable[[Span, str], Mapping[str, str] | None]
