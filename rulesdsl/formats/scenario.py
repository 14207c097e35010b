"""Reads a scenario file into a `Setup`, and checks it against the schema of a rulebook."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.source import Source, Span
from rulesdsl.book.schema import Kind, Schema, Slot, must_be_supplied
from rulesdsl.book.types import EnumType, KindType, ListOf, Maybe, Plain, Type
from rulesdsl.formats.scenario_art import read_art
from rulesdsl.formats.scenario_links import outline_of
from rulesdsl.formats.scenario_map import name_places, read_map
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
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word, words_in
from rulesdsl.kernel.setup import NAMESAKE, Setup
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import HEX, REMOVED

_ROSTERS = ("units", "records")
_KEYS = ("title", "map", "counters", *_ROSTERS, "state", "given", "names", "art")
_MIX_KEYS = ("title", *_ROSTERS, "names", "art")

_Question: TypeAlias = tuple[str, tuple[Value, ...] | None]


@attrs.frozen
class _Listed:
    """A unit or record as it is written."""

    id: str
    span: Span  # of its id
    kind: Word
    fields: dict[str, YamlEntry]


@attrs.frozen
class _Mix:
    """The counters in the box, of which a scenario takes some."""

    counters: dict[str, _Listed]
    sections: list[dict[str, Node]]  # of each file


def read_scenario(source: Source, schema: Schema) -> Setup:
    """Raises RulesError with every fault."""
    return setup_from(outline_of(source), schema)


def setup_from(root: Node, schema: Schema, *, map_to_come: bool = False) -> Setup:
    """Raises RulesError with every fault. If its map is yet to come, any label will do for a hex."""
    reader = Reader(schema)
    reader.has_map = map_to_come
    sections = reader.sections(root, "a scenario", _KEYS)
    mix = _mix(reader, sections.get("counters"))
    roster = list(_enrol(reader, sections, mix))  # first, so that a reference may point forwards
    cells = read_map(reader, sections["map"], root.span.source) if "map" in sections else {}
    names = dict(_names_in_mix(reader, mix)) | dict(_names(reader, sections.get("names")))
    if board := reader.board:
        name_places(reader, {at: name for at, name in names.items() if at in board and at not in reader.units})
        places = {at: name for at, name in board.place_names.items() if at not in reader.units}
        shared = (it for it in reader.units if it in board.place_names or (it in names and it in board))
        names = places | {NAMESAKE + it: board.place_names.get(it, "") for it in shared} | names
    for listed, kind in roster:
        cells |= _fields(reader, listed, kind)
    cells.update(_state(reader, sections.get("state")))
    given = dict(_given(reader, sections.get("given")))
    title = reader.word(sections["title"], "`title`", str.strip) if "title" in sections else ""
    kinds = {id_: bare(each.kind.text) for id_, each in mix.counters.items()} | reader.units
    pictured = (each.get("art") for each in (*mix.sections, sections))
    art = dict(entry for node in pictured for entry in read_art(reader, node, kinds, root.span.source))
    reader.finish()
    return Setup(title or "", reader.board, reader.units, cells, given, reader.backdrop, names, art)


def read_cast(source: Source, whole: bool = False) -> dict[str, str]:
    """The kind of each id, as written. Raises RulesError for bad YAML and, with `whole`, for what may hide a unit."""
    shapes = ShapeReader()
    sections = shapes.sections(outline_of(source), "a scenario", _KEYS)
    mix = _mix(shapes, sections.get("counters"))
    cast = {listed.id: bare(listed.kind.text) for listed in _roster(shapes, [sections], mix.counters)}
    if whole:
        shapes.finish()
    return cast


def read_mix_kinds(source: Source) -> dict[str, str]:
    """The kind of each counter in the scenario's mix, as written. Raises RulesError for bad YAML."""
    return {name: bare(listed.kind.text) for name, listed in _counters(ShapeReader(), source).items()}


def _counters(shapes: ShapeReader, source: Source) -> dict[str, _Listed]:
    return _mix(shapes, shapes.sections(outline_of(source), "a scenario", _KEYS).get("counters")).counters


def check_mix(source: Source, schema: Schema) -> None:
    """Raises RulesError for faults in any counter, even one left in the box. A scenario may give what it lacks."""
    reader = Reader(schema)
    reader.has_map = True
    for listed in _counters(reader, source).values():
        if kind := _kind_of(reader, listed):
            reader.faulty = set(_references(listed, kind))  # those may be in any scenario
            _given_fields(reader, listed, kind)
    reader.finish()


def _mix(shapes: ShapeReader, node: Node | None) -> _Mix:
    files: list[dict[str, Node]] = []
    for part in shapes.items(node):
        if isinstance(part, Word):
            fix = "give the path of a file of counters, as in `counters.yaml`"
            shapes.fault(f"`{part.text[:60]}` is no counter mix that can be read here", part.span, fix)
        elif isinstance(part, Items) or "id" in shapes.entries(part, "a counter mix"):
            files.append({"units": part})
        else:
            files.append(shapes.sections(part, "a counter mix", _MIX_KEYS))
    counters = {listed.id: listed for listed in _roster(shapes, files, {})}
    for listed in counters.values():
        if placed := listed.fields.pop("hex", None):
            fix = f"leave it out, and set it up in each scenario: `units: [{{id: {listed.id}, hex: …}}]`"
            shapes.fault("a counter of the mix has no `hex`", placed.key.span, fix)
    return _Mix(counters, files)


def _roster(shapes: ShapeReader, files: Sequence[dict[str, Node]], mix: Mapping[str, _Listed]) -> Iterator[_Listed]:
    """An entry with the id of a counter of the mix is that counter, with its own fields laid over it."""
    seen: dict[str, Span] = {}
    lists = (section for sections in files for key, section in sections.items() if key in _ROSTERS)
    for node in (item for section in lists for item in shapes.items(section)):
        if not isinstance(node, Pairs):
            shapes.fault("this is not a unit or a record", node.span, "write each as `- {id: …, kind: …}`")
            continue
        fields = shapes.entries(node, "a unit")
        id_ = _required(shapes, fields, "id", node.span)
        counter = mix.get(bare(id_.text)) if id_ else None
        if counter and "kind" not in fields:
            kind: Word | None = counter.kind
        elif mix and id_ and "kind" not in fields:
            fix = did_you_mean(id_.text, mix) or "add it to the mix, or give it a `kind` here"
            shapes.fault(f"the counter mix has no `{id_.text}`", id_.span, fix)
            continue
        else:
            kind = _required(shapes, fields, "kind", node.span)
        name = shapes.word(id_, "`id`", read_id) if id_ else None
        if id_ is None or name is None:
            continue
        if name in seen:
            shapes.repeated(f"the id `{name}`", id_.span, seen[name], "give each unit and record an id of its own")
        elif kind is not None:
            seen[name] = id_.span
            yield _Listed(name, id_.span, kind, (counter.fields if counter else {}) | fields)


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


def _enrol(reader: Reader, sections: dict[str, Node], mix: _Mix) -> Iterator[tuple[_Listed, Kind]]:
    """Those that the scenario lists, and then whatever of the mix they refer to, such as their formations."""
    waiting = list(_roster(reader, [sections], mix.counters))
    in_box = {name: mix.counters[name] for name in mix.counters.keys() - {listed.id for listed in waiting}}
    for listed in waiting:
        if kind := _kind_of(reader, listed):
            reader.units[listed.id] = kind.name
            if in_box:
                waiting.extend(in_box.pop(each) for each in _references(listed, kind) if each in in_box)
            yield listed, kind
        else:
            reader.faulty.add(listed.id)


def _kind_of(reader: Reader, listed: _Listed) -> Kind | None:
    name, kinds = bare(listed.kind.text), reader.schema.kinds
    if name not in kinds:
        reader.unknown(f"the rulebook has no kind of unit or record called `{name}`", listed.kind, kinds)
    return kinds.get(name)


def _references(listed: _Listed, kind: Kind) -> Iterator[str]:
    for key, value in listed.fields.values():
        if (slot := kind.slots.get(bare(key.text))) and _holds_units(slot.type):
            yield from (bare(word.text) for word, _ in words_in(value))


def _holds_units(type_: Type) -> bool:
    if isinstance(type_, Maybe | ListOf):
        return _holds_units(type_.inner if isinstance(type_, Maybe) else type_.item)
    return isinstance(type_, KindType)


def _given_fields(reader: Reader, listed: _Listed, kind: Kind) -> dict[Cell, Value]:
    cells: dict[Cell, Value] = {}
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
            reader.unknown(f"{with_article(kind.name)} has no field or marker `{name}`", key, kind.slots)
    return cells


def _fields(reader: Reader, listed: _Listed, kind: Kind) -> dict[Cell, Value]:
    cells = _given_fields(reader, listed, kind)
    meant = {closest(name, kind.slots) for name in map(bare, listed.fields) if name not in kind.slots}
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


def _names_in_mix(reader: Reader, mix: _Mix) -> Iterator[tuple[str, str]]:
    sides = reader.schema.sides.members
    for key, value in (it for each in mix.sections for it in reader.entries(each.get("names"), "`names`").values()):
        named = bare(key.text)
        if named not in mix.counters and named not in sides:
            reader.unknown(f"the counter mix has no unit, record or side `{named}`", key, [*mix.counters, *sides])
        elif (name := reader.word(value, f"the name of `{named}`", str.strip)) and (
            named in reader.units or named in sides
        ):
            yield named, name


def _names(reader: Reader, node: Node | None) -> Iterator[tuple[str, str]]:
    known = [*reader.units, *reader.schema.sides.members]
    for key, value in reader.entries(node, "`names`").values():
        named: Value = bare(key.text)
        if named not in known and named not in reader.faulty:
            if not (reader.has_map and any(map(str.isdigit, key.text))) and key.text not in (reader.board or ()):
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
