"""Writes counters' values into their mix, and their places into the scenario."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Source
from rulesdsl.book.schema import Kind, Schema, Slot
from rulesdsl.book.types import ListOf, Plain, without_none
from rulesdsl.formats.edits.facts import YES, Fact, Facts, Part, Rewrites
from rulesdsl.formats.scenario_links import outline_of
from rulesdsl.formats.spreadsheets.cells import CellError, SheetFaults, spelt
from rulesdsl.formats.spreadsheets.sheets import Sheet
from rulesdsl.formats.typed_values import WordError, bare, read_value
from rulesdsl.formats.yaml_patches import (
    Lines,
    Patch,
    entry_at,
    patched,
    scalar,
    with_items,
    with_items_patched,
)
from rulesdsl.formats.yaml_reader import ShapeReader
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word, read_outline, words_in
from rulesdsl.kernel.board import Board

COUNTER_PARTS = (Part.LISTED, Part.NAME, Part.FIELD)

_ROSTERS = ("units", "records")
_HEX = "hex"


@attrs.frozen
class Counter:
    kind: Kind
    in_mix: Pairs | None
    in_scenario: Pairs | None


def printed_slots(kind: Kind) -> list[Slot]:
    """Its side and its fields, but for those whose names are an entry's own keys."""
    own = (slot for slot in kind.slots.values() if slot.kind and not slot.marker and slot.name not in ("id", "kind"))
    return [kind.slots["side"], *own]


class Roster:
    """The units and records of a sound scenario, with those of its mix that are still in the box."""

    def __init__(self, scenario: Source, schema: Schema) -> None:
        self._scenario, self._schema, self._root = scenario, schema, outline_of(scenario)
        parts = ShapeReader().items(entry_at(self._root, "counters"))
        self._mixes = [each for each in parts if isinstance(each, Pairs) and not entry_at(each, "id")]
        mixed = {id_: it for part in parts for id_, it in _entries(part, part not in self._mixes).items()}
        listed = _entries(self._root)
        self.counters: dict[str, Counter] = {}
        for id_ in mixed | listed:
            kind = (_fields(mixed.get(id_)) | _fields(listed.get(id_)))["kind"]
            if found := schema.kinds.get(bare(_text(kind))):
                self.counters[id_] = Counter(found, mixed.get(id_), listed.get(id_))

    def facts(self) -> dict[Fact, str]:
        facts = {}
        names = {id_: it for each in (*self._mixes, self._root) for id_, it in _names(each).items()}
        for id_, counter in self.counters.items():
            fields = _fields(counter.in_mix) | _fields(counter.in_scenario)
            facts[Fact(Part.LISTED, id_)] = YES if counter.in_scenario else ""
            facts[Fact(Part.NAME, id_)] = _text(names.get(id_))
            for slot in printed_slots(counter.kind):
                facts[Fact(Part.FIELD, id_, slot.name)] = _text(fields.get(slot.name))
        return {fact: text for fact, text in facts.items() if text}

    def edit(self, changes: Facts, board: Board | None, rewrites: Rewrites) -> None:
        """Call it before any other edit, since it goes by places in the files. Raises RulesError."""
        faults, kinds = SheetFaults(), {id_: each.kind.name for id_, each in self.counters.items()}
        patches: dict[str, dict[bool, dict[str, Lines | None]]] = {}  # by id, and whether it is the scenario's
        for fact, text in changes.items():
            counter = self.counters.get(fact.subject)
            slot = counter.kind.slots.get(fact.name) if counter else None
            if counter is None or (fact.part is Part.FIELD and slot is None):
                faults.add(f"`{fact.subject[:40]}`", "the files no longer have this counter or field", "undo its edits")
            elif slot:
                try:
                    value = self._written(text.strip(), slot, board, kinds)
                except (CellError, WordError) as error:
                    faults.add(f"`{fact.subject}`, `{slot.name}`", error.message, error.fix)
                    continue
                is_own = slot.name == _HEX or not counter.in_mix or slot.name in _fields(counter.in_scenario)
                patches.setdefault(fact.subject, {}).setdefault(is_own, {})[slot.name] = value
        faults.finish()
        self._patch_entries(patches, rewrites)
        self._list(
            {it.subject: bool(text) for it, text in changes.items() if it.part is Part.LISTED}, patches, rewrites
        )
        self._name({it.subject: text.strip() for it, text in changes.items() if it.part is Part.NAME}, rewrites)

    def _written(self, text: str, slot: Slot, board: Board | None, kinds: Mapping[str, str]) -> Lines | None:
        """Raises CellError and WordError."""
        inner = without_none(slot.type)
        if not text:
            return None
        if isinstance(inner, ListOf) and text != "none":
            items = filter(None, map(str.strip, text.removeprefix("[").removesuffix("]").split(",")))
            return Lines(f"[{', '.join(map(scalar, items))}]")
        if inner is not Plain.HEX:
            text = spelt(Sheet("", [[text]], slot.name), 0, 0, slot.type)
        is_none = read_value(text, slot.type, self._schema, board, kinds) is None
        return Lines("none" if is_none else scalar(text))

    def _patch_entries(self, patches: Mapping[str, Mapping[bool, Patch]], rewrites: Rewrites) -> None:
        by_file: dict[str, list[tuple[Pairs, Patch]]] = {}
        for id_, both in patches.items():
            for is_own, patch in both.items():
                if entry := self.counters[id_].in_scenario if is_own else self.counters[id_].in_mix:
                    by_file.setdefault(entry.span.source.name, []).append((entry, patch))
        for entries in by_file.values():
            source = entries[0][0].span.source
            rewrites.put(source, with_items_patched(source, entries))

    def _list(
        self, listed: Mapping[str, bool], patches: Mapping[str, Mapping[bool, Patch]], rewrites: Rewrites
    ) -> None:
        new = []
        for id_, is_listed in listed.items():
            if not self.counters[id_].in_mix:
                raise Code.BAD_VALUE.error(f"`{id_}` is in no counter mix, so it has no box to go back to")
            if is_listed:
                own = patches.get(id_, {}).get(True, {}).items()
                fields = "".join(f", {key}: {it.first}" for key, it in own if isinstance(it, Lines))
                new.append(f"{{id: {scalar(id_)}{fields}}}")
        for key in _ROSTERS if listed else ():
            source = rewrites.latest(self._scenario)
            entries = _entries(entry_at(read_outline(source), key), is_list=True)
            boxed = [it for id_, it in entries.items() if listed.get(id_) is False]
            rewrites.put(self._scenario, with_items(source, key, new if key == "units" else [], boxed))

    def _name(self, names: Mapping[str, str], rewrites: Rewrites) -> None:
        files = [each for each in self._mixes if each.span.source.name != self._scenario.name]
        homes = {id_: each.span.source for each in files for id_ in _entries(each)}
        homes |= dict.fromkeys(_names(self._root), self._scenario)
        patches: dict[Source, dict[str, Lines | None]] = {}
        for id_, name in names.items():
            patches.setdefault(homes.get(id_, self._scenario), {})[id_] = Lines(scalar(name)) if name else None
        for source, patch in patches.items():
            rewrites.put(source, patched(rewrites.latest(source), {"names": patch}))


def _entries(node: Node | None, is_list: bool = False) -> dict[str, Pairs]:
    """By id. `node` is a list of them, or has such lists."""
    lists: Sequence[Node | None] = [node] if is_list else [entry_at(node, key) for key in _ROSTERS]
    items: Iterator[Node] = (item for each in lists for item in ShapeReader().items(each))
    return {bare(_text(_fields(item).get("id"))): item for item in items if isinstance(item, Pairs)}


def _fields(entry: Node | None) -> dict[str, Node]:
    entries = ShapeReader().entries(entry, "")
    return {name if bare(name) == "kind" else bare(name): it.value for name, it in entries.items()}


def _names(holder: Node) -> dict[str, Node]:
    return _fields(entry_at(holder, "names"))


def _text(node: Node | None) -> str:
    if isinstance(node, Items):
        return f"[{', '.join(word.text for word, _ in words_in(node))}]"
    return "" if not isinstance(node, Word) else "none" if node.blank else node.text
