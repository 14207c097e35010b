"""Reads `art:`, the pictures of counters and of markers on the map."""

from collections.abc import Iterator, Mapping

from rulesdsl.base.source import Source
from rulesdsl.book.schema import Slot
from rulesdsl.formats.scenario_links import path_from_scenario
from rulesdsl.formats.typed_values import bare
from rulesdsl.formats.yaml_reader import Reader
from rulesdsl.formats.yaml_tree import Node, Pairs, Word
from rulesdsl.kernel.setup import Art, ArtFile
from rulesdsl.kernel.values import Value


def read_art(
    reader: Reader, node: Node | None, kinds: Mapping[str, str], scenario: Source
) -> Iterator[tuple[str, Art]]:
    """By a unit's id, a kind, or a marker's key. `kinds` are those of the units that may be named."""
    schema = reader.schema
    homes = {"Hexside": schema.hexside_markers, "Hex": schema.hex_markers}
    markers = {
        word: slot for home, slots in homes.items() for name, slot in slots.items() for word in (name, f"{home}.{name}")
    }

    def file(word: Node) -> ArtFile | None:
        path = reader.word(word, "a picture's file", str.strip)
        if path == "":
            reader.fault("this names no picture", word.span, "give its file, as in `art/rifles.png`")
        return ArtFile(path_from_scenario(path, word.span, scenario), word.span) if path else None

    def by_value(slot: Slot, table: Node, field: str | None) -> Art:
        what, entries = f"`{slot.name}`", reader.entries(table, f"the art for `{slot.name}`").values()
        found: dict[Value, ArtFile | None] = {reader.value(key, slot.type, what): file(it) for key, it in entries}
        return Art(tuple(filter(None, found.values())), field, tuple(value for value, it in found.items() if it))

    for key, value in reader.entries(node, "`art`").values():
        name = bare(key.text)
        kind = kinds.get(name, name)
        if kind not in schema.kinds and name not in markers:
            if name not in kinds and name not in reader.faulty:
                known = [*kinds, *schema.kinds, *schema.hex_markers, *schema.hexside_markers]
                reader.unknown(f"there is no unit, kind of unit or marker on the map called `{name}`", key, known)
        elif kind not in schema.kinds:
            if isinstance(value, Pairs):
                yield markers[name].key, by_value(markers[name], value, None)
            elif only := file(value):
                yield markers[name].key, Art((only,))
        elif not isinstance(value, Pairs):
            yield name, Art(tuple(filter(None, map(file, (value,) if isinstance(value, Word) else value.items))))
        elif len(entries := reader.entries(value, f"the art of `{name}`")) != 1:
            fix = "write `[front.png, back.png]`, or `{steps: {2: front.png, 1: back.png}}`"
            reader.fault(f"the art of `{name}` must go by one field", value.span, fix)
        else:
            ((field, table),) = entries.values()
            slots = schema.shown_slots(kind)
            if slot := slots.get(bare(field.text)):
                yield name, by_value(slot, table, slot.name)
            else:
                reader.unknown(f"`{kind}` has no field or marker `{field.text}`", field, slots)
