"""A position as a page draws it. It is read from a world that holds only what the viewer may see."""

import hashlib
import itertools
import json
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book import code
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Form, Schema, Signature, Slot
from rulesdsl.book.types import KindType, ListOf, Plain, is_numeric, without_none
from rulesdsl.engine.machine import call
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.play import position
from rulesdsl.play.calls import Calls
from rulesdsl.play.options import option_for
from rulesdsl.play.sights import notable_fields
from rulesdsl.play.views import UNKNOWN, UNSEEN, written
from rulesdsl.render.looks import Looks
from rulesdsl.web import logs
from rulesdsl.web.forms import Json, listed
from rulesdsl.wording.values import option_word

_MOST_LOOKERS = 3  # units in a hex for which a sight line is judged


def scene(
    program: Program,
    world: RunWorld,
    markers: Mapping[str, Mapping[str, Value]],
    drawn: str,
    tallied: Container[str] = (),
) -> Json:
    """The map itself is left out if it is the one that the page has `drawn`."""
    looks, units = Looks(program, world), written(position.units(world))
    board = _board(program.schema, world.base.setup, looks)
    key = hashlib.sha256(json.dumps(board).encode()).hexdigest()[:16] if board else ""
    return {
        "map": key,
        "board": None if key == drawn else board,
        "sides": looks.sides,
        "units": [_unit(known, world, looks, tallied) for known in units.values()],
        "markers": [
            {"name": name.replace("_", " "), "place": place, "value": option_word(value)}
            for name, places in markers.items()
            for place, value in places.items()
        ],
        "state": list(_state(program.schema, written(position.state(world)))),
        "faults": logs.faults(looks.faults),
    }


def _board(schema: Schema, setup: Setup, looks: Looks) -> Json | None:
    board, chart, backdrop = setup.board, schema.terrain, setup.backdrop
    if board is None:
        return None
    pins = [list(map(float, pin)) for pin in (backdrop.first, backdrop.last) if pin] if backdrop else None
    placements = chart.placements if chart else {}
    return {
        "columns": board.columns,
        "rows": board.rows,
        "byRows": board.layout.by_rows,
        "shiftsEven": board.layout.shifts_even,
        "hexes": board.hexes,
        "usual": board.default_terrain,
        "terrain": dict(board.hex_terrains),
        "features": dict(board.hex_features),
        "hexsides": dict(board.hexside_terrains),
        "elevation": dict(board.elevations),
        "looks": [{"name": name, "on": on, **attrs.asdict(looks.terrain(name))} for name, on in placements.items()],
        "pins": pins,
    }


def _unit(known: Mapping[str, Any], world: RunWorld, looks: Looks, tallied: Container[str]) -> Json:
    notable, kind = notable_fields(world.base, known), world.base.schema.kinds[known["kind"]]
    shown = [name for name, slot in kind.slots.items() if name in known and slot.kind]
    return {
        **{name: known.get(name) for name in ("id", "kind", "side", "hex", "removed")},
        "placed": kind.placed,
        "fields": [
            [name, option_word(known[name])] for name in shown if name in notable or not kind.slots[name].marker
        ],
        "notable": list(notable),
        "tallies": [[name, str(known[name])] for name in shown if not kind.placed and kind.slots[name].key in tallied],
        "counter": attrs.asdict(looks.counter(known)) if known.get("hex") not in (None, UNKNOWN) else None,
    }


def _state(schema: Schema, state: Mapping[str, Any]) -> Iterator[Json]:
    for name, held in state.items():
        slot = schema.states[name]
        values = held if isinstance(held, dict) else {"": held}
        yield {
            "name": name.replace("_", " "),
            "title": slot.about.title,
            "isHand": isinstance(slot.type, ListOf) and slot.secret,
            "values": [{"of": owner, **_held(schema, slot, value)} for owner, value in values.items()],
        }


def _held(schema: Schema, slot: Slot, value: Value) -> Json:
    inner = without_none(slot.type)
    if not (isinstance(inner, ListOf) and isinstance(value, tuple)):
        return {"text": option_word(value)}
    return {"items": [None if it == UNKNOWN else listed([option_for(it, inner.item, schema)])[0] for it in value]}


def tallied_fields(book: Book) -> set[str]:
    """The keys of the numbers that the rules add to and take from, such as points: on a record, they are tracks."""
    slots = (node.place for node in code.walk(tuple(book.routines.values())) if isinstance(node, code.Assign))
    return {each.slot.key for each in slots if isinstance(each, code.Read) and is_numeric(each.slot.type)}


def sight_rules(book: Book) -> list[Signature]:
    """The yes-or-no defines about two places that follow a sight line, whatever they are called."""
    calls = Calls(book, mapless=False)

    def is_place(type_: object) -> bool:
        return type_ is Plain.HEX or (isinstance(type_, KindType) and book.schema.kinds[type_.name].placed)

    def follows_line(name: str) -> bool:
        nodes = (node for routine in calls.reached(name) for node in calls.nodes[routine])
        return any(getattr(node, "native", None) in (code.Native.LINE, code.Native.CROSSED) for node in nodes)

    return [
        each
        for each in book.schema.signatures.values()
        if each.form is Form.DEFINE
        and each.result is Plain.BOOL
        and [is_place(parameter.type) for parameter in each.parameters if not parameter.optional] == [True, True]
        and follows_line(each.name)
    ]


def sight(program: Program, world: RunWorld, board: Board, rules: Sequence[Signature], ends: Sequence[str]) -> Json:
    """Raises MapError."""
    passages = board.line(*ends)
    return {
        "distance": board.distance(*ends),
        "through": [passage.hexes for passage in passages],
        "hexsides": [passage.hexside for passage in board.crossed(*ends) if board.crossing(*passage.hexes)],
        "verdicts": [verdict for rule in rules for verdict in _verdicts(program, world, rule, ends)],
    }


def _verdicts(program: Program, world: RunWorld, rule: Signature, ends: Sequence[str]) -> Iterator[Json]:
    units, parameters = written(position.units(world)), [each for each in rule.parameters if not each.optional]

    def standing_for(type_: object, hex_: str) -> list[str]:
        if not isinstance(type_, KindType):
            return [hex_]
        family = program.schema.family(type_.name)
        return [unit for unit, it in units.items() if it.get("hex") == hex_ and it["kind"] in family][:_MOST_LOOKERS]

    for pair in itertools.product(*(standing_for(each.type, end) for each, end in zip(parameters, ends, strict=True))):
        arguments = program.arguments(rule.name, {each.name: it for each, it in zip(parameters, pair, strict=True)})
        try:
            answer = option_word(written(call(program, world, program.function(rule.name), *arguments)))
        except (*UNSEEN, RulesError):  # it depends on a secret, or on the players' own judgement
            answer = UNKNOWN
        call_text = f"{rule.name}({', '.join(pair)})"
        yield {"title": rule.about.title, "call": call_text, "cites": rule.about.cites, "answer": answer}
