"""A position as a page draws it. It is read from a world that holds only what the viewer may see."""

import hashlib
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Schema, Slot
from rulesdsl.book.types import ListOf, is_numeric, without_none
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.options import option_for
from rulesdsl.play.views import position
from rulesdsl.play.views.hidden_world import written
from rulesdsl.play.views.summaries import notable_fields
from rulesdsl.render.appearance import CounterLook, Looks
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import UNKNOWN
from rulesdsl.workbench import logs
from rulesdsl.workbench.controls import Button, button


@attrs.frozen
class TerrainLook:
    name: str
    on: str
    colour: str
    style: str


@attrs.frozen(kw_only=True)
class MapDrawing:
    columns: int
    rows: int
    by_rows: bool
    shifts_even: bool
    hexes: Sequence[str]
    usual: str | None  # the terrain of every hex that is not in `terrain`
    terrain: Mapping[str, str]
    features: Mapping[str, Sequence[str]]
    hexsides: Mapping[str, Sequence[str]]
    elevation: Mapping[str, int]
    looks: Sequence[TerrainLook]
    pins: Sequence[Sequence[float]] | None  # of a backdrop


@attrs.frozen(kw_only=True)
class UnitSeen:
    id: str
    kind: str
    side: str | None
    hex: str | None
    removed: bool | None
    placed: bool  # it is a counter, and not a record
    fields: Sequence[tuple[str, str]]
    notable: Sequence[str]
    tallies: Sequence[tuple[str, str]]
    counter: CounterLook | None


@attrs.frozen
class MarkerSeen:
    name: str
    place: str
    value: str


@attrs.frozen
class StateValue:
    of: str  # the member that it is for, if the state has one for each
    text: str | None = None
    items: Sequence[Button | None] | None = None  # of a list, with None for each hidden one


@attrs.frozen
class StateSeen:
    name: str
    title: str
    is_hand: bool
    values: Sequence[StateValue]


@attrs.frozen(kw_only=True)
class Scene:
    map: str  # tells one drawing from another
    board: MapDrawing | None
    sides: Mapping[str, str]  # their colours
    units: Sequence[UnitSeen]
    markers: Sequence[MarkerSeen]
    state: Sequence[StateSeen]
    faults: Sequence[logs.Problem]


def scene(
    program: Program,
    world: RunWorld,
    markers: Mapping[str, Mapping[str, Value]],
    drawn: str,
    tallied: Container[str] = (),
) -> Scene:
    """The map itself is left out if it is the one that the page has `drawn`."""
    looks, units = Looks(program, world), written(position.units(world))
    board = _board(program.schema, world.base.setup, looks)
    key = hashlib.sha256(repr(board).encode()).hexdigest()[:16] if board else ""
    return Scene(
        map=key,
        board=None if key == drawn else board,
        sides=looks.sides,
        units=[_unit(known, world, looks, tallied) for known in units.values()],
        markers=[
            MarkerSeen(name.replace("_", " "), place, option_word(value))
            for name, places in markers.items()
            for place, value in places.items()
        ],
        state=list(_state(program.schema, written(position.state(world)))),
        faults=logs.faults(looks.faults),
    )


def _board(schema: Schema, setup: Setup, looks: Looks) -> MapDrawing | None:
    board, chart, backdrop = setup.board, schema.terrain, setup.backdrop
    if board is None:
        return None
    placements = chart.placements if chart else {}
    return MapDrawing(
        columns=board.columns,
        rows=board.rows,
        by_rows=board.layout.by_rows,
        shifts_even=board.layout.shifts_even,
        hexes=board.hexes,
        usual=board.default_terrain,
        terrain=dict(board.hex_terrains),
        features=dict(board.hex_features),
        hexsides=dict(board.hexside_terrains),
        elevation=dict(board.elevations),
        looks=[TerrainLook(name, on, *attrs.astuple(looks.terrain(name))) for name, on in placements.items()],
        pins=[list(map(float, pin)) for pin in (backdrop.first, backdrop.last) if pin] if backdrop else None,
    )


def _unit(known: Mapping[str, Any], world: RunWorld, looks: Looks, tallied: Container[str]) -> UnitSeen:
    notable, kind = notable_fields(world.base, known), world.base.schema.kinds[known["kind"]]
    shown = [name for name, slot in kind.slots.items() if name in known and slot.kind]
    return UnitSeen(
        id=known["id"],
        kind=known["kind"],
        side=known.get("side"),
        hex=known.get("hex"),
        removed=known.get("removed"),
        placed=kind.placed,
        fields=[(name, option_word(known[name])) for name in shown if name in notable or not kind.slots[name].marker],
        notable=list(notable),
        tallies=[(name, str(known[name])) for name in shown if not kind.placed and kind.slots[name].key in tallied],
        counter=None if known.get("hex") in (None, UNKNOWN) else looks.counter(known),
    )


def _state(schema: Schema, state: Mapping[str, Any]) -> Iterator[StateSeen]:
    for name, held in state.items():
        slot = schema.states[name]
        values = held if isinstance(held, dict) else {"": held}
        is_hand = isinstance(slot.type, ListOf) and slot.secret
        seen = [_held(schema, slot, owner, value) for owner, value in values.items()]
        yield StateSeen(name.replace("_", " "), slot.about.title, is_hand, seen)


def _held(schema: Schema, slot: Slot, owner: str, value: Value) -> StateValue:
    inner = without_none(slot.type)
    if not (isinstance(inner, ListOf) and isinstance(value, tuple)):
        return StateValue(owner, text=option_word(value))
    return StateValue(
        owner, items=[None if it == UNKNOWN else button(option_for(it, inner.item, schema)) for it in value]
    )


def tallied_fields(book: Book) -> set[str]:
    """The keys of the numbers that the rules add to and take from, such as points: on a record, they are tracks."""
    slots = (node.place for node in code.walk(tuple(book.routines.values())) if isinstance(node, code.Assign))
    return {each.slot.key for each in slots if isinstance(each, code.Read) and is_numeric(each.slot.type)}
