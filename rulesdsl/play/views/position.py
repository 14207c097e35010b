"""A world and a trace as plain data by name, as the Python API and `--json` give them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rulesdsl.engine import events, pauses
from rulesdsl.engine.events import Event
from rulesdsl.engine.sites import Role, Site
from rulesdsl.engine.worlds import NOWHERE, BaseWorld, RunWorld
from rulesdsl.kernel.values import Cell, Home, Value, cell_home, cell_name
from rulesdsl.kernel.world import ABSENT, peek
from rulesdsl.play.questions.answers import only_total, units_of
from rulesdsl.wording.values import cell_word

_APART = ("id", "kind", "side", "hex", "on_map", "removed")


def _known(world: RunWorld, cells: dict[str, Cell]) -> dict[str, Value]:
    """What has never been supplied is left out."""
    return {name: value for name, cell in cells.items() if (value := peek(world, cell)) is not ABSENT}


def fields(world: RunWorld, unit: str, kind: str) -> dict[str, Value]:
    return _known(world, {name: (slot.key, unit) for name, slot in world.base.schema.kinds[kind].slots.items()})


def units(world: RunWorld) -> dict[str, dict[str, Value]]:
    found = {}
    for unit, kind in units_of(world).items():
        known = fields(world, unit, kind)
        on_map = {"on_map": known["hex"] is not None} if "hex" in known else {}
        found[unit] = {"id": unit, "kind": kind, **on_map, **known}
    return found


def state(world: RunWorld) -> dict[str, Value | dict[str, Value]]:
    found: dict[str, Value | dict[str, Value]] = {}
    for name, slot in world.base.schema.states.items():
        if slot.per:
            found[name] = _known(world, {member: (slot.key, member) for member in slot.per.members})
        else:
            found |= _known(world, {name: (slot.key, None)})
    return found


def map_markers(world: RunWorld) -> dict[str, dict[str, Value]]:
    """For each marker of hexes or hexsides, the places where it is not at its start."""
    found: dict[str, dict[str, Value]] = {}
    cells = [cell for cell in (*world.base.setup.cells, *world) if cell_home(cell) in (Home.HEX, Home.HEXSIDE)]
    for cell in sorted(set(cells), key=str):
        if world[cell] != world.base.declared_start(cell):
            found.setdefault(cell_name(cell), {})[str(cell[1])] = world[cell]
    return found


def trace(recorded: Iterable[Event]) -> Iterator[dict[str, Any]]:
    """Each event with the flowchart and step that it happened in, its citations and its line."""
    stack = [NOWHERE]
    for event in recorded:
        if isinstance(event, events.Called):
            stack.append(event.site)
        elif isinstance(event, events.Entered):
            stack[-1] = event.site
        if details := _details(event):
            within = event.site if event.site.step else stack[-1]
            place = {"flowchart": within.routine or None, "step": within.step}
            yield {"kind": details.pop("kind"), **place, **details, **_source(event.site)}
        if isinstance(event, events.Returned):
            stack.pop()


def _source(site: Site) -> dict[str, Any]:
    span = site.span
    return {"cites": list(site.about.cites), "file": span and span.source.name, "line": span and span.line}


def _details(event: Event) -> dict[str, Any] | None:
    site = event.site
    match event:
        case events.Called(_, arguments):
            return {"kind": "call", "title": site.about.title, "arguments": arguments}
        case events.Returned(_, result):
            return {"kind": "return", "value": result}
        case events.Entered():
            return {"kind": "step", "title": site.about.title, "handler": site.role is Role.HANDLER}
        case events.Answered():
            return _answer(event)
        case events.Modified(_, _, lines, total):
            listed = [{"label": line.about.title, "amount": amount, **_source(line)} for line, amount in lines]
            return {"kind": "modifiers", "name": site.routine, "lines": listed, "value": total}
        case events.LookedUp(_, arguments, row, column, value):
            read = {"keys": dict(arguments), "row": row, "column": column or None}
            return {"kind": "table", "name": site.routine, **read, "value": value}
        case events.Judged(_, arguments, prompt, value, given):
            word = {"name": site.routine, "arguments": arguments}
            return {"kind": "fact", **word, "prompt": prompt, "value": value, "source": "given" if given else "map"}
        case events.Shifted(_, start, by, end):
            return {"kind": "shift", "from": start, "by": by, "value": end}
        case events.Said(_, text, to):
            return {"kind": "say", "text": text, "to": to}
        case events.Made(_, unit, kind):
            return {"kind": "new", "unit": unit, "unit_kind": kind}
        case events.Changed(_, cell, old, new, False):
            return {"kind": "change", "name": cell_word(cell), **({} if old is ABSENT else {"old": old}), "value": new}
        case events.Refused(_, refusal):
            return {"kind": "refused", "reason": refusal.reason}
    return None


def _answer(event: events.Answered) -> dict[str, Any]:
    answer = event.answer
    match event.pause:
        case pauses.Roll() as roll:
            faces: Any = answer
            thrown = None if only_total(roll, faces) else faces
            return {"kind": "roll", "die": roll.die, "faces": thrown, "value": roll.value_of(faces)}
        case pauses.Draw(_, source):
            return {"kind": "draw", "from": source, "value": answer}
        case pauses.Fact(_, word, prompt, _, _, arguments):
            asked = {"name": word.partition("(")[0], "arguments": arguments or ()}
            return {"kind": "fact", **asked, "prompt": prompt, "value": answer, "source": "asked"}
        case pauses.Manual(_, prompt):
            return {"kind": "manual", "prompt": prompt, "value": answer}
        case choice:
            options = {"options": getattr(choice, "options", None), "forced": event.forced}
            return {"kind": "decision", "side": choice.side, "prompt": choice.prompt, **options, "value": answer}


def notable_fields(base: BaseWorld, known: Mapping[str, Any]) -> dict[str, Any]:
    """What is worth knowing of a unit: its markers, what has changed, and a record's numbers."""
    kind = base.schema.kinds[known["kind"]]
    notable = {}
    for name, slot in kind.slots.items():
        cell = slot.key, known["id"]
        printed = kind.placed and not slot.marker and not slot.secret and known["id"] in base.setup.units
        usual = peek(base, cell) if printed else base.declared_start(cell, kind.name)
        if name in known and name not in _APART and (usual is ABSENT or known[name] != usual):
            notable[name] = known[name]
    return notable
