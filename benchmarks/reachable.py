"""`reachable` over a whole 60×60 map, called through the rules, beside networkx's Dijkstra with the same costs.

networkx has its graph built beforehand, as our map has its neighbours, and a plain Python cost function in floats.
Both work out every cost afresh in each search. We also put the hexes in map order, which networkx is spared.
"""

import json
from collections.abc import Callable, Iterable

import networkx

from benchmarks.ratios import Ratio, best_times, faster
from benchmarks.runs import ROOT
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.machine import call
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.board import Board
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

SIZE, START, BUDGET = 60, "3030", 200

RULES = """rulebook marches

terrain Ground:
    | name   | on      | cost: maybe Number |
    | clear  | hex     | 1                  |
    | field  | hex     | 1.5                |
    | woods  | hex     | 2                  |
    | marsh  | hex     | 4                  |
    | lake   | hex     | no                 |
    | stream | hexside | +1                 |
    | cliff  | hexside | no                 |

define by_hexes(start: Hex, points: Int) -> list of Hex:
    return reachable(start, points, (here, there) => there.terrain.cost)

define move_cost(here: Hex, there: Hex) -> maybe Number:
    let total = there.terrain.cost
    if total == none: return none
    for edge in crossing(here, there):
        let more = edge.cost
        if more == none: return none
        total = total + more
    return total

define by_hexes_and_sides(start: Hex, points: Int) -> list of Hex:
    return reachable(start, points, (here, there) => move_cost(here, there))

define by_both_hexes(start: Hex, points: Int) -> list of Hex:
    return reachable(start, points, (here, there) => 3 if here.terrain == marsh else move_cost(here, there))
"""
COSTS = {"clear": 1, "field": 1.5, "woods": 2, "marsh": 4, "lake": None, "stream": 1, "cliff": None}
HEXES = ["clear"] * 10 + ["field"] * 4 + ["woods"] * 3 + ["marsh"] * 2 + ["lake"]
SIDES = [None] * 36 + ["stream"] * 3 + ["cliff"]

_WORST = "costs that also read the hex left"  # every move must then be priced, as networkx prices it

Search = Callable[[str, int], Iterable[str]]


def searches() -> dict[str, tuple[Search, Search]]:
    """Ours and networkx's, for each way of pricing a move, on one random map."""
    board, dice = Board(SIZE, SIZE), Dice.seeded(0)
    graph = networkx.Graph((a, b) for a in board.hexes for b in board.neighbors(a))
    ground = {place: HEXES[dice.below(len(HEXES))] for place in board.hexes}
    drawn = {name: [place for place in ground if ground[place] == name] for name in COSTS}
    for a, b, side in graph.edges(data=True):
        side["terrains"] = list(filter(None, [SIDES[dice.below(len(SIDES))]]))
        for name in side["terrains"]:
            drawn[name].append(board.hexside(a, b))

    def by_hexes(here, there, side):
        return COSTS[ground[there]]

    def by_hexes_and_sides(here, there, side):
        total = COSTS[ground[there]]
        if total is None:
            return None
        for edge in side["terrains"]:
            more = COSTS[edge]
            if more is None:
                return None
            total += more
        return total

    def by_both_hexes(here, there, side):
        return 3 if ground[here] == "marsh" else by_hexes_and_sides(here, there, side)

    book, scenario = str(ROOT / "marches.rules"), str(ROOT / "marches.yaml")
    texts = {book: RULES, scenario: json.dumps({"map": {"columns": SIZE, "rows": SIZE, "terrain": drawn}})}
    project = Project(book, Memory(texts, DISK))
    program = project.program(Mode())
    base = program.base_world(project.scenario(scenario))

    def both(cost) -> tuple[Search, Search]:
        return (
            lambda place, points: call(program, RunWorld(base), program.function(cost.__name__), place, points),
            lambda place, points: networkx.single_source_dijkstra_path_length(graph, place, points, cost),
        )

    return {
        "terrain costs": both(by_hexes),
        "terrain and hexside costs": both(by_hexes_and_sides),
        _WORST: both(by_both_hexes),
    }


def ratio(costs: str, ours: Search, theirs: Search) -> Ratio:
    times = best_times(lambda: ours(START, BUDGET), lambda: theirs(START, BUDGET))
    return Ratio(
        f"reachable on a {SIZE}×{SIZE} map, {costs}", "networkx's Dijkstra", *times, faster(1 if costs == _WORST else 2)
    )


def ratios() -> list[Ratio]:
    return [ratio(costs, *pair) for costs, pair in searches().items()]
