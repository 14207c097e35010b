"""The map built-ins. With no map, those that a player can answer at a glance are asked; the rest need one."""

from collections.abc import Callable
from typing import Any

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.types import DIRECTION, EnumType, KindType, ListOf, Plain, Range
from rulesdsl.engine.faults import Fault, NeedsMap
from rulesdsl.engine.runtime import facts
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Home
from rulesdsl.kernel.world import ABSENT, HEX, KIND, REMOVED, peek
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Argument, Message, OfType
from rulesdsl.wording.phrases import Phrase

UNITS_IN = Home.KERNEL + "units_in"  # the names of the built-in questions, which no rulebook's can collide with
ON_MAP = Home.KERNEL + "on_map"


def board(world: RunWorld, what: str) -> Board:
    if world.board is None:
        raise NeedsMap(what)
    return world.board


def has_map(world: RunWorld) -> bool:
    return world.board is not None


def insist_on_map(world: RunWorld) -> bool:
    """`has_map` for `diff`, which could otherwise prove two rules the same by the one arm that it ran."""
    return board(world, "`has_map`") is not None


def _at_table(world: RunWorld) -> bool:
    return world.board is None and world.base.table


def hex_named(world: RunWorld, label: str) -> str:
    return label if _at_table(world) else board(world, "`hex`").hex(label)


def on_map(world: RunWorld, site: Site, unit: str) -> Any:
    hex_ = peek(world, (HEX, unit))
    if hex_ is ABSENT:
        return facts.ask(
            world,
            site,
            ON_MAP,
            (unit,),
            Plain.BOOL,
            _asking(Phrase.IS_ON_MAP, who=OfType(unit, KindType(world[KIND, unit]))),
        )
    return hex_ is not None


def distance(world: RunWorld, site: Site, a: str, b: str) -> Any:
    if world.board is not None or not world.base.table:
        return board(world, "`distance`").distance(a, b)
    if a == b:
        return 0
    ends, name = tuple(sorted((a, b))), Home.KERNEL + "distance"
    return facts.ask(world, site, name, ends, Range(1, 9999), _asking(Phrase.HOW_FAR, a=_hex(a), b=_hex(b)))


def terrain(world: RunWorld, site: Site, hex_: str) -> Any:
    if not _at_table(world):
        return board(world, "a hex's terrain").terrain(hex_)
    options = _terrains(world, "hex")
    return facts.ask(
        world, site, Home.KERNEL + "terrain", (hex_,), options, _asking(Phrase.WHICH_TERRAIN, hex=_hex(hex_))
    )


def features(world: RunWorld, site: Site, hex_: str) -> Any:
    if not _at_table(world):
        return board(world, "a hex's features").features(hex_)
    options = _terrains(world, "feature")
    if not options.members:
        return ()
    name, prompt = Home.KERNEL + "features", _asking(Phrase.WHICH_FEATURES, hex=_hex(hex_))
    present = facts.ask(world, site, name, (hex_,), ListOf(options), prompt)
    return tuple(member for member in options.members if member in present)


def _terrains(world: RunWorld, placement: str) -> EnumType:
    chart = world.base.schema.terrain
    assert chart is not None
    return EnumType(chart.type.name, tuple(name for name, on in chart.placements.items() if on == placement))


def units_in(world: RunWorld, site: Site, hex_: str, kind: str, family: frozenset[str]) -> Any:
    if not _at_table(world):
        board(world, "`units_in`")
        return world.units_in(hex_, family)
    prompt = _asking(Phrase.WHICH_UNITS, kind=kind, hex=_hex(hex_))
    named = facts.ask(world, site, UNITS_IN, (hex_, kind), ListOf(KindType(kind)), prompt)
    return tuple(unit for unit in dict.fromkeys(named) if not world[REMOVED, unit])


def by_place(world: RunWorld) -> Any:
    return str if _at_table(world) else board(world, "sorting hexes").rank


def toward(world: RunWorld, hex_: str, direction: str) -> str | None:
    return board(world, "`toward`").toward(hex_, DIRECTION.members.index(direction))


def rotate(direction: str, turns: int) -> str:
    return DIRECTION.members[(DIRECTION.members.index(direction) + turns) % len(DIRECTION.members)]


def area(world: RunWorld, name: str) -> tuple[str, ...]:
    areas = board(world, "`area`").areas
    if name not in areas:
        known = f"its areas are {listing(f'`{each}`' for each in areas)}" if areas else "it names no areas"
        raise Fault(f"the map has no area `{name}`: {known}", "list its hexes under `areas` in the scenario's `map`")
    return areas[name]


def _asking(phrase: Phrase, **arguments: Argument) -> Callable[[], str]:
    return lambda: worded(Message(phrase, arguments))


def _hex(label: str) -> OfType:
    return OfType(label, Plain.HEX)
