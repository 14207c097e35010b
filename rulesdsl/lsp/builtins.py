"""Signatures and one-line help for the built-in functions and fields."""

from collections.abc import Mapping
from typing import NamedTuple


class BuiltIn(NamedTuple):
    parameters: tuple[str, ...]
    result: str
    meaning: str

    def heading(self, name: str) -> str:
        return f"{name}({', '.join(self.parameters)}) -> {self.result}"


_HEXES = ("a: Hex", "b: Hex")
_KEY = "key: T => K"
_START, _BUDGET = "a: Hex or list of Hex", "budget: maybe Number"
_COST = "cost: (Hex, Hex) => maybe Number"

FUNCTIONS: Mapping[str, BuiltIn] = {
    "abs": BuiltIn(("x: Number",), "Number", "The number without its sign."),
    "floor": BuiltIn(("x: Number",), "Int", "Rounded down."),
    "ceil": BuiltIn(("x: Number",), "Int", "Rounded up."),
    "round": BuiltIn(("x: Number",), "Int", "The nearest whole number; halves go up."),
    "clamp": BuiltIn(("x: Number", "low: Number", "high: Number"), "Number", "The number, held between the two."),
    "min": BuiltIn(("items: list of T",), "T", "The lowest of a list, or of several arguments."),
    "max": BuiltIn(("items: list of T",), "T", "The highest of a list, or of several arguments."),
    "count": BuiltIn(("items: list of T",), "Int", "How many items there are."),
    "sum": BuiltIn(("items: list of Number",), "Number", "The total."),
    "any": BuiltIn(("items: list of Bool",), "Bool", "Whether one is true."),
    "all": BuiltIn(("items: list of Bool",), "Bool", "Whether each is true."),
    "sorted": BuiltIn(("items: list of T", _KEY), "list of T", "In ascending order, of the key if there is one."),
    "unique": BuiltIn(
        ("items: list of T", _KEY), "list of T", "The first of each value, or of each key if there is one."
    ),
    "best": BuiltIn(("items: list of T", _KEY), "T", "The first item with the highest key."),
    "last": BuiltIn(("items: list of T",), "T", "The last item."),
    "every": BuiltIn(("kind: T",), "list of T", "A kind's units in play, an enum's members, or the map's hexes."),
    "opponent": BuiltIn(("side: Side",), "Side", "The other of two sides."),
    "shift": BuiltIn(("member: T", "n: Int"), "T", "The member n places later, stopping at the ends."),
    "refusal": BuiltIn(("action: T",), "maybe Text", "Why the action would be refused, or none."),
    "has_map": BuiltIn((), "Bool", "Whether there is a map, or the players have theirs on the table."),
    "hex": BuiltIn(("label: Text",), "Hex", "The hex with that printed label."),
    "distance": BuiltIn(_HEXES, "Int", "How many hexes apart they are."),
    "neighbors": BuiltIn(("h: Hex",), "list of Hex", "The adjacent hexes that are on the map."),
    "within": BuiltIn(("h: Hex", "n: Int"), "list of Hex", "The hexes at most n away, h among them."),
    "units_in": BuiltIn(("h: Hex", "kind: T"), "list of T", "The units of that kind in the hex."),
    "crossing": BuiltIn(_HEXES, "list of terrain", "The terrains on the hexside between two adjacent hexes."),
    "hexside": BuiltIn(_HEXES, "Hexside", "The hexside between two adjacent hexes."),
    "path_cost": BuiltIn(
        (_START, "b: Hex or list of Hex", _COST), "maybe Number", "The cost of the cheapest path, or none."
    ),
    "path": BuiltIn(
        (_START, "goal: Hex or list of Hex", _COST),
        "maybe list of Hex",
        "The cheapest path, without its start, or none.",
    ),
    "nearest": BuiltIn(
        (_START, "goals: list of Hex", _COST), "maybe Hex", "The goal that is cheapest to reach, or none."
    ),
    "routes": BuiltIn(
        (_START, _BUDGET, _COST), "list of list of Hex", "The cheapest path to each hex that the budget can pay for."
    ),
    "edge": BuiltIn(("which: Edge",), "list of Hex", "The hexes of the map's north, east, south or west edge."),
    "area": BuiltIn(("name: Text",), "list of Hex", "The hexes of an area that the scenario's map names."),
    "reachable": BuiltIn((_START, _BUDGET, _COST), "list of Hex", "The hexes that the budget can pay for."),
    "toward": BuiltIn(("h: Hex", "d: Direction"), "maybe Hex", "The next hex that way, or none at the map's edge."),
    "rotate": BuiltIn(("d: Direction", "n: Int"), "Direction", "The direction n places clockwise."),
    "bearing": BuiltIn(_HEXES, "0..23", "The way from a to b, clockwise from north."),
    "angle": BuiltIn(("a: Hex", "at: Hex", "b: Hex"), "0..180", "The degrees between two lines that meet in a hex."),
    "line": BuiltIn(_HEXES, "list of Passage", "The hexes and spines on the straight line between the two."),
    "crossed": BuiltIn(_HEXES, "list of Passage", "The hexsides that the straight line between the two cuts."),
}

# The type of each, and what it is. `terrain`, `features` and `terrains` lead to the rulebook's own chart.
FIELDS: Mapping[str, tuple[str, str]] = {
    "id": ("Text", "What a unit or record is called in scenarios and traces."),
    "side": ("Side", "Whose it is."),
    "hex": ("Hex", "Where a unit is. Reading it off the map is an error; assigning none lifts the unit off."),
    "on_map": ("Bool", "Whether a unit has a hex."),
    "removed": ("Bool", "Whether it has been taken out of play."),
    "elevation": ("Int", "The height of a hex."),
    "column": ("Int", "The column of a hex, as its label prints it."),
    "row": ("Int", "The row of a hex, as its label prints it."),
    "hexes": ("list of Hex", "The hexes beside a hexside, or in a passage."),
    "hexside": ("maybe Hexside", "The hexside that a passage cuts or follows."),
    "spine": ("Bool", "Whether the line runs along a hexside here."),
    "fraction": ("Number", "How far along the line a passage is, from 0 to 1."),
}
