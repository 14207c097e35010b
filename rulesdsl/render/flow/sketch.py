"""A mutable builder for the graph of a diagram, which drops unreachable nodes.

Whatever is added follows the *loose ends*: the points from which control runs on. Something that no loose end leads
to is left out when the sketch is finished.
"""

from collections.abc import Hashable, Iterable, Sequence

import attrs

from rulesdsl.base.graphs import reached
from rulesdsl.book.schema import About
from rulesdsl.render.flow.model import Diagram, DiagramNode, DiagramText, Edge, Frame, NodeKind, Place, Waypoint

_MOST_MERGED = 6  # statements in one box


@attrs.define(eq=False)
class Spot:
    """A point, with the node or the line that it stands for. Mutable."""

    node: DiagramNode | None = None
    heading: str | None = None
    leaves: "Spot | None" = None  # the node that it is a way out of
    label: str = ""
    arm: bool = False
    done: bool = False
    result: bool | None = None
    calls: tuple[str, ...] = ()
    gate: Hashable = None
    places: frozenset[Place] = frozenset()
    following: "list[Spot]" = attrs.Factory(list)


class Sketch:
    """Mutable. The graph so far, with its loose ends and the frames that are open."""

    def __init__(self) -> None:
        self.ends: list[Spot] = []
        self.frames: tuple[Frame, ...] = ()
        self.spots: list[Spot] = []
        self.boxes: list[Spot] = []  # each stands for a whole step
        self.box: Spot | None = None  # while it is set, what is added has its waypoints but is drawn as this one node

    def add(self, spot: Spot) -> Spot:
        if self.box and self.box.node:
            spot.heading, spot.leaves = self.box.node.id, None
        self.lead_to(spot)
        self.spots.append(spot)
        self.ends = [spot]
        return spot

    def lead_to(self, spot: Spot) -> None:
        for end in self.take_ends():
            end.following.append(spot)

    def take_ends(self) -> list[Spot]:
        ends, self.ends = self.ends, []
        return ends

    def next_id(self, prefix: str) -> str:
        return f"{prefix}{len(self.spots)}"

    def node(
        self,
        kind: NodeKind,
        texts: Iterable[DiagramText],
        places: frozenset[Place] = frozenset(),
        calls: tuple[str, ...] = (),
        does: NodeKind | None = None,
    ) -> Spot:
        node = DiagramNode(self.next_id("n"), kind, tuple(texts), self.frames, calls, does)
        return self.add(Spot(None if self.box else node, places=places, calls=calls))

    def leave(self, node: Spot, label: str = "", gate: Hashable = None, arm: bool = False, done: bool = False) -> None:
        """Go on along a new line from a node."""
        self.ends = [node]
        self.add(Spot(leaves=node, label=label, gate=gate, arm=arm, done=done))

    def note(self, texts: Sequence[DiagramText], places: frozenset[Place]) -> None:
        """A plain statement, which shares the box before it if nothing else leads here."""
        box = self.ends[0].leaves if len(self.ends) == 1 else None
        node = box and box.node
        if (
            box
            and node
            and node.kind is NodeKind.PLAIN
            and box not in self.boxes
            and node.frames == self.frames
            and len(node.texts) + len(texts) <= _MOST_MERGED
        ):
            box.node, box.places = attrs.evolve(node, texts=(*node.texts, *texts)), box.places | places
        else:
            self.leave(self.node(NodeKind.PLAIN, texts, places))

    def reaches(self, start: Spot, ends: Iterable[Spot]) -> bool:
        return not reached({spot: spot.following for spot in self.spots}, [start]).isdisjoint(ends)

    def finish(self, name: str, about: About, title: str, label: str, called: Spot) -> Diagram:
        live = reached({spot: spot.following for spot in self.spots}, self.spots[:1])
        spots = [spot for spot in self.spots if spot in live]
        numbers = {spot: number for number, spot in enumerate(spots)}
        edges = {
            spot: Edge(f"e{numbers[spot]}", spot.leaves.node.id, _next_node(spot).id, spot.label, spot.arm, spot.done)
            for spot in spots
            if spot.leaves and spot.leaves.node
        }
        nodes = {spot.node.id: spot.node for spot in spots if spot.node}
        points = [_point(spot, [numbers[each] for each in spot.following], edges.get(spot)) for spot in spots]
        return Diagram(
            name,
            about,
            title,
            label,
            tuple(nodes.values()),
            tuple(edges.values()),
            tuple(points),
            numbers.get(called, 0),
        )


def _next_node(spot: Spot) -> DiagramNode:
    while spot.node is None:
        spot = spot.following[0]
    return spot.node


def _point(spot: Spot, following: Sequence[int], edge: Edge | None) -> Waypoint:
    node = spot.node
    return Waypoint(
        tuple(following),
        node.id if node else spot.heading,
        edge.id if edge else None,
        spot.gate,
        spot.places,
        spot.calls,
        last=bool(node and not following and spot.gate is None),
        result=spot.result,
    )
