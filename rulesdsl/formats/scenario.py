"""Reads a scenario file into a `Setup`, and checks it against the schema of a rulebook."""

from collections.abc import Iterator
from typing import TypeAlias

import attrs

from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.source import Source, Span
from rulesdsl.book.schema import Kind, Schema, Slot, must_be_supplied
from rulesdsl.book.types import EnumType, Plain
from rulesdsl.formats.scenario_map import read_map
from rulesdsl.formats.typed_values import (
    WordError,
    bare,
    describe,
    normal,
    read_arguments,
    read_member,
    split_call,
    with_article,
)
from rulesdsl.formats.yaml_reader import Reader, ShapeReader, YamlEntry
from rulesdsl.formats.yaml_tree import Node, Pairs, Word, read_outline
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import HEX, REMOVED

_ROSTERS = ("units", "records")
_KEYS = ("title", "map", *_ROSTERS, "state", "given", "names")

_Question: TypeAlias = tuple[str, tuple[Value, ...] | None]


@attrs.frozen
class _Listed:
    """A unit or record as it is written."""

    id: str
    span: Span  # of its id
    kind: Word
    fields: dict[str, YamlEntry]


def read_scenario(source: Source, schema: Schema) -> Setup:
    """Raises RulesError with every fault."""
    return setup_from(read_outline(source), schema)


def setup_from(root: Node, schema: Schema, *, map_to_come: bool = False) -> Setup:
    """Raises RulesError with every fault. If its map is yet to come, any label will do for a hex."""
    reader = Reader(schema)
    reader.has_map = map_to_come
    sections = reader.sections(root, "a scenario", _KEYS)
    roster = list(_enrol(reader, sections))  # first, so that a reference may point forwards
    cells = read_map(reader, sections["map"]) if "map" in sections else {}
    for listed, kind in roster:
        cells |= _fields(reader, listed, kind)
    cells.update(_state(reader, sections.get("state")))
    given = dict(_given(reader, sections.get("given")))
    title = reader.word(sections["title"], "`title`", str.strip) if "title" in sections else ""
    names = dict(_names(reader, sections.get("names")))
    reader.finish()
    return Setup(title or "", reader.board, reader.units, cells, given, reader.backdrop, names)


def read_cast(source: Source, whole: bool = False) -> dict[str, str]:
    """The kind of each id, as written. Raises RulesError for bad YAML and, with `whole`, for what may hide a unit."""
    shapes = ShapeReader()
    sections = shapes.sections(read_outline(source), "a scenario", _KEYS)
    cast = {listed.id: bare(listed.kind.text) for listed in _roster(shapes, sections)}
    if whole:
        shapes.finish()
    return cast


def _roster(shapes: ShapeReader, sections: dict[str, Node]) -> Iterator[_Listed]:
    seen: dict[str, Span] = {}
    for node in (item for key, section in sections.items() if key in _ROSTERS for item in shapes.items(section)):
        if not isinstance(node, Pairs):
            shapes.fault("this is not a unit or a record", node.span, "write each as `- {id: …, kind: …}`")
            continue
        fields = shapes.entries(node, "a unit")
        id_, kind = (_required(shapes, fields, key, node.span) for key in ("id", "kind"))
        name = shapes.word(id_, "`id`", read_id) if id_ else None
        if id_ is None or name is None:
            continue
        if name in seen:
            shapes.repeated(f"the id `{name}`", id_.span, seen[name], "give each unit and record an id of its own")
        elif kind is not None:
            seen[name] = id_.span
            yield _Listed(name, id_.span, kind, fields)


def _required(shapes: ShapeReader, fields: dict[str, YamlEntry], key: str, span: Span) -> Word | None:
    if key not in fields:
        slip = closest(key, fields.keys() - {"id", "kind"})
        fix = f"did you mean `{key}` by `{slip}`?" if slip else "write each as `- {id: …, kind: …}`"
        shapes.fault(f"this unit has no `{key}`", fields[slip].key.span if slip else span, fix)
        return None
    value = fields.pop(key).value
    shapes.word(value, f"`{key}`", str)
    return value if isinstance(value, Word) else None


def read_id(text: str) -> str:
    """Raises WordError."""
    name = bare(text)
    if not name or "`" in name or "\n" in name:
        raise WordError("must be a name on one line, without backticks")
    if name.casefold() == "none":
        raise WordError("must not be `none`, which stands for no unit", "choose another id")
    return name


def _enrol(reader: Reader, sections: dict[str, Node]) -> Iterator[tuple[_Listed, Kind]]:
    kinds = reader.schema.kinds
    for listed in _roster(reader, sections):
        name = bare(listed.kind.text)
        if name in kinds:
            reader.units[listed.id] = name
            yield listed, kinds[name]
        else:
            reader.faulty.add(listed.id)
            reader.unknown(f"the rulebook has no kind of unit or record called `{name}`", listed.kind, kinds)


def _fields(reader: Reader, listed: _Listed, kind: Kind) -> dict[Cell, Value]:
    cells: dict[Cell, Value] = {}
    meant = set()
    for key, value in listed.fields.values():
        name = bare(key.text)
        if slot := kind.slots.get(name):
            cells[slot.key, listed.id] = reader.value(value, slot.type, f"`{name}`")
        elif any(each.slot.name == name for each in reader.schema.computed_in(kind.name).values()):
            fix = "leave it out, and give the fields that it is worked out from"
            reader.fault(f"`{name}` is a computed field, so a scenario cannot set it", key.span, fix)
        elif name == "hex":
            fix = f"leave it out, or declare `{kind.name}` as a `unit`"
            reader.fault(f"{with_article(kind.name)} is a record, so it has no `hex`", key.span, fix)
        elif name == "name":
            fix = f"give the name that players see in a section of its own: `names: {{{listed.id}: …}}`"
            reader.fault(f"{with_article(kind.name)} has no field `name`", key.span, fix)
        else:
            meant.add(closest(name, kind.slots))
            reader.unknown(f"{with_article(kind.name)} has no field or marker `{name}`", key, kind.slots)
    lacking = [slot for slot in must_be_supplied(kind) if (slot.key, listed.id) not in cells and slot.name not in meant]
    if lacking:
        names = listing(f"`{slot.name}`" for slot in lacking)
        wanted = listing(f"`{_key_for(slot)}` ({describe(slot.type)})" for slot in lacking)
        reader.fault(
            f"`{listed.id}` lacks {names}, for which the rulebook gives no start", listed.span, f"add {wanted}"
        )
    if cells.get((REMOVED, listed.id)) and cells.get((HEX, listed.id)):
        reader.fault(f"`{listed.id}` is removed, so it cannot be in a hex", listed.span, "leave out `hex` or `removed`")
    return cells


def _key_for(slot: Slot) -> str:
    """A field that is itself called `kind` is told apart by backticks."""
    return f'"`{slot.name}`"' if slot.name == "kind" else slot.name


def _state(reader: Reader, node: Node | None) -> Iterator[tuple[Cell, Value]]:
    states = reader.schema.states
    for key, value in reader.entries(node, "`state`").values():
        name = bare(key.text)
        slot = states.get(name)
        if slot is None:
            reader.unknown(f"the rulebook has no state called `{name}`", key, states)
        elif slot.per is None:
            yield (slot.key, None), reader.value(value, slot.type, f"`{name}`")
        else:
            yield from _per_member(reader, slot, slot.per, value)


def _per_member(reader: Reader, slot: Slot, per: EnumType, node: Node) -> Iterator[tuple[Cell, Value]]:
    if not isinstance(node, Pairs):
        fix = f"write `{slot.name}: {{{', '.join(f'{member}: …' for member in per.members[:2])}}}`"
        reader.fault(f"`{slot.name}` has a value for each {per.name}", node.span, fix)
        return
    seen: dict[str, Span] = {}
    for key, value in reader.entries(node, f"`{slot.name}`").values():
        member = reader.word(key, f"each key of `{slot.name}`", lambda text: read_member(normal(text), per))
        if member is None:
            continue
        if seen.setdefault(member, key.span) != key.span:
            reader.repeated(f"`{slot.name}.{member}`", key.span, seen[member])
        yield (slot.key, member), reader.value(value, slot.type, f"`{slot.name}.{member}`")


def _names(reader: Reader, node: Node | None) -> Iterator[tuple[str, str]]:
    known = [*reader.units, *reader.schema.sides.members]
    for key, value in reader.entries(node, "`names`").values():
        named: Value = bare(key.text)
        if named not in known and named not in reader.faulty:
            if not (reader.has_map and any(map(str.isdigit, key.text))):
                reader.unknown(f"the scenario has no unit, record, side or hex `{named}`", key, known)
                continue
            named = reader.value(key, Plain.HEX, "each key of `names` that is no unit, record or side")
        if isinstance(named, str) and (name := reader.word(value, f"the name of `{named}`", str.strip)):
            yield named, name


def _given(reader: Reader, node: Node | None) -> Iterator[tuple[_Question, Value]]:
    facts = {name: signature for name, signature in reader.schema.signatures.items() if signature.fact}
    seen: dict[_Question, Span] = {}
    for key, value in reader.entries(node, "`given`").values():
        name, parts = split_call(key.text)
        if name not in facts:
            fact = "a fact is a `chart`, or a `define` with `asks`"
            reader.unknown(f"`{name}` is not a fact of the rulebook: {fact}", attrs.evolve(key, text=name), facts)
            continue
        answer = reader.value(value, facts[name].result, f"`{name}`")
        try:
            schema, board, units = reader.schema, reader.board, reader.units
            question = name, None if parts is None else read_arguments(parts, facts[name], schema, board, units)
        except WordError as error:
            if reader.faulty.isdisjoint(parts or ()):
                reader.fault(f"`{name}` {error.message}", key.span, error.fix)
            continue
        if seen.setdefault(question, key.span) != key.span:
            reader.repeated(f"`{key.text}`", key.span, seen[question])
        yield question, answer
