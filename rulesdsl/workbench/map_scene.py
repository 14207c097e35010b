"""A position as a page draws it. It is read from a world that holds only what the viewer may see."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Kind, Placement, Schema, Slot
from rulesdsl.book.types import ListOf, is_numeric, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.options import option_for
from rulesdsl.play.telling.sayer import Sayer, Setting
from rulesdsl.play.views import position
from rulesdsl.play.views.computed import with_computed
from rulesdsl.play.views.hidden_world import written
from rulesdsl.play.views.objectives import objectives_seen
from rulesdsl.render.appearance import COLOURS, CounterLook, Looks
from rulesdsl.render.counter_art import marker_art, unit_art
from rulesdsl.wording.preview_phrases import PreviewPhrase
from rulesdsl.wording.voice import UNKNOWN, Voice, spaced
from rulesdsl.workbench import logs
from rulesdsl.workbench.captions import Captions, Detail, captions_for
from rulesdsl.workbench.controls import Button, button
from rulesdsl.workbench.digests import digest_of


@attrs.frozen
class TerrainLook:
    name: str
    on: str
    colour: str
    style: str


_OBJECTIVE = TerrainLook("(objective)", Placement.FEATURE, COLOURS["red"], "star")  # no terrain can have this name


@attrs.frozen(kw_only=True)
class MapDrawing:
    columns: int
    rows: int
    by_rows: bool
    shifts_even: bool
    hexes: Sequence[str]
    gaps: Sequence[int]  # the places with no hex, counted from 0 down each column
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
    name: str
    kind: str
    kind_name: str
    side: str | None
    hex: str | None
    removed: bool | None
    placed: bool  # it is a counter, and not a record
    details: Sequence[Detail]
    tallies: Sequence[tuple[str, str]]
    counter: CounterLook | None
    art: str | None  # the key of its picture


@attrs.frozen
class MarkerSeen:
    place: str
    text: str
    art: str | None


@attrs.frozen
class StateValue:
    of: str  # the member that it is for, if the state has one for each
    whose: str  # that member's name
    is_blank: bool  # it is none, no or empty
    text: str | None = None
    items: Sequence[Button | None] | None = None  # of a list, with None for each hidden one


@attrs.frozen
class StateSeen:
    name: str
    title: str
    is_hand: bool
    values: Sequence[StateValue]


@attrs.frozen
class Names:
    sides: Mapping[str, str]
    terrains: Mapping[str, str]
    hexes: Mapping[str, str]  # of those that have one


@attrs.frozen(kw_only=True)
class Scene:
    map: str  # tells one drawing from another
    board: MapDrawing | None
    sides: Mapping[str, str]  # their colours
    names: Names
    units: Sequence[UnitSeen]
    markers: Sequence[MarkerSeen]
    objectives: Sequence[str]  # hexes. The `board` has a star in each
    state: Sequence[StateSeen]
    faults: Sequence[logs.Problem]


def scene(
    program: Program,
    world: RunWorld,
    markers: Mapping[str, Mapping[str, Value]],
    drawn: str,
    voice: Voice | None,
    tallied: Container[str] = (),
) -> Scene:
    """The map itself is left out if it is the one that the page has `drawn`."""
    schema, captions = program.schema, captions_for(world.base, voice)
    looks, units = Looks(program, world), written(position.units(world))
    board, objectives = drawing_of(program.schema, world.base.setup, looks), objectives_seen(world)
    names = names_in(schema, world.base.setup, captions, voice)
    if board and objectives:
        board = _with_objectives(board, objectives)
        name = voice.say(PreviewPhrase.OBJECTIVE) if voice else PreviewPhrase.OBJECTIVE.value
        names = attrs.evolve(names, terrains={**names.terrains, _OBJECTIVE.name: name})
    key = digest_of(board) if board else ""
    return Scene(
        map=key,
        board=None if key == drawn else board,
        sides=looks.sides,
        names=names,
        units=[
            _unit(with_computed(program, world, known), world, looks, captions, tallied)
            for known in units.values()
            if known.get("hex") or captions.lists(known["kind"])
        ],
        markers=list(_markers(schema, world.base.setup, markers, captions)),
        objectives=objectives,
        state=list(_state(program, world, captions, voice)),
        faults=logs.faults(looks.faults),
    )


def _with_objectives(board: MapDrawing, objectives: Sequence[str]) -> MapDrawing:
    """Each is drawn as a feature, unless the map has a star there already."""
    stars = {each.name for each in board.looks if each.style == _OBJECTIVE.style}
    bare = [each for each in objectives if stars.isdisjoint([board.terrain.get(each), *board.features.get(each, ())])]
    features = {each: [*board.features.get(each, ()), _OBJECTIVE.name] for each in bare}
    return (
        attrs.evolve(board, features={**board.features, **features}, looks=[*board.looks, _OBJECTIVE])
        if bare
        else board
    )


def names_in(schema: Schema, setup: Setup, captions: Captions, voice: Voice | None) -> Names:
    chart, board = schema.terrain, setup.board
    return Names(
        {side: captions.value(side, schema.sides) for side in schema.sides.members},
        {name: spaced(captions.value(name, chart.type)) for name in chart.placements} if chart else {},
        {it: voice.translated(name) for it, name in board.place_names.items()} if board and voice else {},
    )


def _markers(
    schema: Schema, setup: Setup, markers: Mapping[str, Mapping[str, Value]], captions: Captions
) -> Iterator[MarkerSeen]:
    for name, places in markers.items():
        slot = schema.hex_markers.get(name) or schema.hexside_markers[name]
        if captions.shows(slot):
            for place, value in places.items():
                yield MarkerSeen(place, captions.marker(slot, value), marker_art(setup, slot, value))


def drawing_of(schema: Schema, setup: Setup, looks: Looks) -> MapDrawing | None:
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
        gaps=sorted(set(range(board.columns * board.rows)).difference(map(board.rank, board.hexes))),
        usual=board.default_terrain,
        terrain=dict(board.hex_terrains),
        features=dict(board.hex_features),
        hexsides=dict(board.hexside_terrains),
        elevation=dict(board.elevations),
        looks=[TerrainLook(name, on, *attrs.astuple(looks.terrain(name))) for name, on in placements.items()],
        pins=[list(map(float, pin)) for pin in (backdrop.first, backdrop.last) if pin] if backdrop else None,
    )


def _unit(
    known: Mapping[str, Any], world: RunWorld, looks: Looks, captions: Captions, tallied: Container[str]
) -> UnitSeen:
    kind = world.base.schema.kinds[known["kind"]]
    tracks = [] if kind.placed else [it for name, it in kind.slots.items() if name in known and it.key in tallied]
    return UnitSeen(
        id=known["id"],
        name=captions.unit(known["id"]),
        kind=kind.name,
        kind_name=captions.kind(kind.name),
        side=known.get("side"),
        hex=known.get("hex"),
        removed=known.get("removed"),
        placed=kind.placed,
        details=captions.details(known),
        tallies=[
            (captions.slot(slot, kind.name), captions.value(known[slot.name], slot.type))
            for slot in tracks
            if captions.shows(slot, kind.name)
        ],
        counter=None if known.get("hex") in (None, UNKNOWN) else _counter(known, kind, looks, captions),
        art=unit_art(world.base.schema, world.base.setup, known),
    )


def _counter(known: Mapping[str, Any], kind: Kind, looks: Looks, captions: Captions) -> CounterLook:
    def mark(slot: Slot, value: Value) -> str:
        return captions.marker(slot, value, kind.name) if captions.shows(slot, kind.name) else ""

    look = looks.counter(known, mark)
    return attrs.evolve(look, face=captions.tag(look.face), marks=tuple(map(captions.tag, look.marks)))


def _state(program: Program, world: RunWorld, captions: Captions, voice: Voice | None) -> Iterator[StateSeen]:
    schema = program.schema
    for name, held in written(position.state(world)).items():
        slot = schema.states[name]
        if captions.shows(slot):
            values = held if isinstance(held, dict) else {"": held}
            is_hand = isinstance(slot.type, ListOf) and slot.secret
            seen = [_held(schema, slot, owner, value, captions) for owner, value in values.items()]
            setting = Setting({"value": held}, lambda: world)
            if voice and type(held) is int and (given := Sayer(program, voice).say(name, Verb.GIVES, setting)):
                seen = [attrs.evolve(seen[0], text=given)]
            yield StateSeen(captions.slot(slot), "" if voice else slot.about.title, is_hand, seen)


def _held(schema: Schema, slot: Slot, owner: str, value: Value, captions: Captions) -> StateValue:
    inner, whose = without_none(slot.type), captions.value(owner, slot.per) if slot.per else ""
    is_blank = value is False or value in (None, (), "")
    if not (isinstance(inner, ListOf) and isinstance(value, tuple)):
        return StateValue(owner, whose, is_blank, text=captions.value(value, slot.type))

    def card(item: Value) -> Button:
        return button(attrs.evolve(option_for(item, inner.item, schema), label=captions.value(item, inner.item)))

    return StateValue(owner, whose, is_blank, items=[None if each == UNKNOWN else card(each) for each in value])


def tallied_fields(book: Book) -> set[str]:
    """The keys of the numbers that the rules add to and take from, such as points: on a record, they are tracks."""
    slots = (node.place for node in code.walk(tuple(book.routines.values())) if isinstance(node, code.Assign))
    return {each.slot.key for each in slots if isinstance(each, code.Read) and is_numeric(each.slot.type)}
