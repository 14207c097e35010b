"""A small schema, built without the checker, that has one of everything a scenario can mention."""

from rulesdsl.book.schema import About, Die, Enum, Form, Kind, Parameter, Placement, Schema, Signature, Slot
from rulesdsl.book.types import EnumType, KindType, ListOf, Maybe, Plain, Range
from rulesdsl.kernel.values import Home

SIDE = EnumType("Side", ("allied", "german"))
RESULT = EnumType("Result", ("NE", "S?", "S", "C", "1", "E"))
_ON = {"wall": "hexside", "open": "hex", "woods": "hex", "marsh": "hex", "stream": "hexside"}
_ON |= {"mill": "feature", "well": "feature"}
TERRAIN = Enum(EnumType("Terrain", tuple(_ON)), placements={name: Placement(on) for name, on in _ON.items()})


def by_name(*things):
    return {thing.name: thing for thing in things}


def field(kind, name, type_, **more):
    return Slot(Home.UNIT, name, type_, kind, **more)


def routine(name, form, result, *parameters, fact=False):
    return Signature(name, form, tuple(Parameter(*each) for each in parameters), result, fact)


_RECORD = (field(None, "side", SIDE), field(None, "removed", Plain.BOOL))
_PIECE = (
    *_RECORD,
    field(None, "hex", Maybe(Plain.HEX)),
    field("Piece", "division", Maybe(KindType("Division"))),
    field("Piece", "suppressed", Plain.BOOL, marker=True),
)
_TQ = field("Company", "tq", Range(0, 9), has_start=False, about=About(title="Troop quality"))
_CONVOY = (
    field("Convoy", "owner", KindType("Division"), has_start=False),
    field("Convoy", "kind", RESULT, has_start=False),
)
COMPANY, PIECE = KindType("Company"), KindType("Piece")

SCHEMA = Schema(
    layers=(),
    sides=SIDE,
    enums={"Result": Enum(RESULT), "Terrain": TERRAIN},
    terrain=TERRAIN,
    dice=by_name(Die("d10", tuple(range(10)))),
    kinds=by_name(
        Kind("Division", None, False, by_name(*_RECORD, field("Division", "cp", Range(0, 19)))),
        Kind("Convoy", None, False, by_name(*_RECORD, *_CONVOY)),
        Kind("Piece", None, True, by_name(*_PIECE)),
        Kind("Company", "Piece", True, by_name(*_PIECE, _TQ)),
    ),
    states=by_name(
        Slot(Home.STATE, "turn", Plain.INT),
        Slot(Home.STATE, "rate", Plain.NUMBER),
        Slot(Home.STATE, "cp", Range(0, 19), per=SIDE),
        Slot(Home.STATE, "cup", ListOf(RESULT)),
        Slot(Home.STATE, "active", Maybe(PIECE)),
        Slot(Home.STATE, "goals", ListOf(Plain.HEX)),
        Slot(Home.STATE, "note", Maybe(Plain.TEXT)),
    ),
    hex_markers=by_name(Slot(Home.HEX, "smoke", Range(0, 2), marker=True)),
    hexside_markers=by_name(Slot(Home.HEXSIDE, "blown", Plain.BOOL, marker=True)),
    signatures=by_name(
        routine("in_command", Form.DEFINE, Plain.BOOL, ("unit", PIECE), fact=True),
        routine("morale", Form.CHART, RESULT, ("total", Plain.INT), ("side", SIDE), fact=True),
        routine("suffer", Form.FLOWCHART, Plain.NOTHING, ("target", COMPANY), ("hit", RESULT)),
        routine("escort", Form.FLOWCHART, Plain.NOTHING, ("lead", PIECE), ("rear", PIECE), ("spare", PIECE, True)),
        routine("supply", Form.FLOWCHART, Plain.NOTHING, ("convoy", KindType("Convoy")), ("turn", Plain.BOOL, True)),
        routine("Order.fire", Form.ACTION, Plain.NOTHING, ("unit", PIECE), ("at", Plain.HEX)),
    ),
    scenarios={},
)
