"""The data model of a diagram before layout: nodes, edges, and the steps that frame them."""

import enum
from collections.abc import Hashable
from typing import TypeAlias

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.schema import About


class NodeKind(enum.StrEnum):
    START = "start"
    END = "end"
    STOP = "stop"  # refused, or cancelled
    PLAIN = "plain"
    TEST = "test"
    LOOP = "loop"
    ROLL = "roll"  # or a draw
    CHOICE = "choice"
    MANUAL = "manual"
    CALL = "call"


class TextTone(enum.StrEnum):
    TITLE = "title"
    TEXT = "text"
    SAID = "said"
    NOTE = "note"


@attrs.frozen
class DiagramText:
    words: str
    tone: TextTone = TextTone.TEXT


@attrs.frozen
class Frame:
    """A step, phase or handler. One that runs after a step has a frame for each way out of that step."""

    id: str  # that of its heading, which a walk counts among the nodes
    step: str
    about: About
    hook: str = ""  # for a handler: "before" or "after"
    resets: tuple[str, ...] = ()  # the markers and state that expire with it
    heading: tuple[DiagramText, ...] = ()


@attrs.frozen
class DiagramNode:
    id: str
    kind: NodeKind
    texts: tuple[DiagramText, ...]
    frames: tuple[Frame, ...]  # around it, from the outermost in
    calls: tuple[str, ...] = ()  # flowcharts and menus
    does: NodeKind | None = None  # the roll, choice or call inside a test or a loop

    @property
    def step(self) -> str:
        return self.frames[-1].step if self.frames else ""


@attrs.frozen
class Edge:
    id: str
    source: str
    target: str
    label: str = ""
    arm: bool = False  # of a `match`, so its label is the author's and may be long
    done: bool = False  # the way out of a `for` loop


SIGHTED = object()  # the gate of a diamond whose call or decision is sure to be in an exact trace

Place: TypeAlias = tuple[str, int, int]


def place_of(span: Span) -> Place:
    """Quicker to compare than a span, which holds its whole file."""
    return span.source.name, span.start, span.end


@attrs.frozen
class Waypoint:
    """Somewhere a run can be. It is finer than the drawing: one line may enter several steps."""

    following: tuple[int, ...]
    node: str | None = None
    edge: str | None = None
    gate: Hashable = None  # an exact trace has an event for every time a run comes through here
    places: frozenset[Place] = frozenset()  # of the code that runs here
    calls: tuple[str, ...] = ()
    last: bool = False  # the flowchart returns from here
    result: bool | None = None  # and only with this result


@attrs.frozen
class Diagram:
    """Nodes stand in the order written, so an edge to the same node or an earlier one goes back."""

    name: str
    about: About
    title: str
    label: str  # for a screen reader
    nodes: tuple[DiagramNode, ...]
    edges: tuple[Edge, ...]
    points: tuple[Waypoint, ...]  # the first is the start
    called: int  # the point at which a trace reports the call: after the requirements of an action

    @property
    def frames(self) -> tuple[Frame, ...]:
        return tuple({frame.id: frame for node in self.nodes for frame in node.frames}.values())
