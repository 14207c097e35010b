"""What an editor changes: facts, each with a text for its value, and the files that hold them."""

import enum
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from rulesdsl.base.source import Source

YES = "yes"


class Part(enum.StrEnum):
    GROUND = "ground"  # of a hex, unless it is the usual one
    HAS = "has"  # a hex or hexside has the feature or terrain that is named
    HEIGHT = "height"
    OFF = "off"  # a hex is left off the map
    LISTED = "listed"  # a counter is in the scenario, and not in the box
    NAME = "name"  # of a counter
    FIELD = "field"  # of a counter, as it is written
    CHART = "chart"  # its rows of cells, in JSON


class Fact(NamedTuple):
    part: Part
    subject: str
    name: str = ""


Facts: TypeAlias = Mapping[Fact, str]  # one that is missing has the empty text


class Rewrites:
    """Mutable. The texts that some files had, and those that they are to have. A new file had None."""

    def __init__(self) -> None:
        self.before: dict[str, str | None] = {}
        self.after: dict[str, str] = {}

    def latest(self, source: Source) -> Source:
        return Source(source.name, self.after.get(source.name, source.text))

    def put(self, source: Source, text: str, *, is_new: bool = False) -> None:
        """`source` is the file as it was first read."""
        if text != self.latest(source).text:
            self.before.setdefault(source.name, None if is_new else source.text)
            self.after[source.name] = text
