"""Witnesses and doubts that need no search: for changed enum attributes, secrecy, types and kinds."""

from collections.abc import Callable, Iterator

from rulesdsl.analysis.diff.behaviour.findings import Doubt, Extent, Witness
from rulesdsl.analysis.diff.dependencies import Sort, Thing, Things
from rulesdsl.analysis.diff.fingerprints import fingerprint, type_fingerprint
from rulesdsl.analysis.diff.witnesses.confirm import Names, scenario_path
from rulesdsl.analysis.diff.witnesses.write_out import CommandWords, new_unit, slot_expression
from rulesdsl.book.schema import Placement, Schema, Slot
from rulesdsl.kernel.values import Home, to_text
from rulesdsl.wording.values import Unspellable, literal, name_text, quoted, unchanged

OTHER_SITUATIONS = "so the versions do not allow the same situations"


def declared(old: Things, new: Things, thing: Thing, names: Names) -> Iterator[Witness | Doubt]:
    """For a thing that both versions have, with different fingerprints."""
    match thing.sort:
        case Sort.ATTRIBUTE:
            yield from _attribute(old, new, thing, names)
        case Sort.ENUM:
            yield from _enum((old.book.schema, new.book.schema), thing.name, names)
        case Sort.KIND:
            yield _kind((old.book.schema, new.book.schema), thing.name)
        case Sort.SLOT:
            yield from _slot(old, new, thing)
        case Sort.MENU:
            yield Doubt(thing.name, "it has other actions")


def _enum(schemas: tuple[Schema, Schema], name: str, names: Names) -> Iterator[Witness | Doubt]:
    """The sides count as an enum too."""
    enums = [schema.enums.get(name) for schema in schemas]
    members = [
        set(each.type.members if each else schema.sides.members) for each, schema in zip(enums, schemas, strict=True)
    ]
    grounds = [list(each.placements.items()) if each else [] for each in enums]
    defaults = [next((row for row, on in each if on is Placement.HEX), "none") for each in grounds]
    if members[0] != members[1]:
        yield Doubt(name, f"it has other members, {OTHER_SITUATIONS}")
    elif defaults[0] != defaults[1]:
        yield _default_terrain(name, defaults, names)
    elif grounds[0] != grounds[1]:
        yield Doubt(name, "its rows are placed or ordered otherwise, so one map may read differently")
    elif enums[0] is None:
        yield Doubt(name, "the sides are in another order, and a unit's side is the first unless it is given")


def _kind(schemas: tuple[Schema, Schema], name: str) -> Witness | Doubt:
    kinds = [schema.kinds[name] for schema in schemas]
    if kinds[0].secret == kinds[1].secret:
        return Doubt(name, f"it is related to other kinds, {OTHER_SITUATIONS}")
    seen = ["only its own side sees it" if kind.secret else "everyone sees it" for kind in kinds]
    return _seen(name, seen, lambda: new_unit(schemas, name))


def _slot(old: Things, new: Things, thing: Thing) -> Iterator[Witness | Doubt]:
    schemas = old.book.schema, new.book.schema
    was, now = old.slots[thing.name, thing.owner], new.slots[thing.name, thing.owner]
    if was.secret != now.secret:
        seen = [_viewers(was), _viewers(now)]
        yield _seen(thing.label, seen, lambda: slot_expression(schemas, thing.name, thing.owner))
    if type_fingerprint(was.type) != type_fingerprint(now.type) or type_fingerprint(was.per) != type_fingerprint(
        now.per
    ):
        yield Doubt(thing.label, f"it has another type, {OTHER_SITUATIONS}")


def _default_terrain(chart: str, defaults: list[str], names: Names) -> Witness:
    command, expression = CommandWords((), text="map: {columns: 1, rows: 1}\n"), 'hex("0101").terrain'
    return Witness(
        name=chart,
        expression=expression,
        scenario=scenario_path(command),
        scenario_text=command.text,
        situation="a hex for which the map gives no terrain",
        summary=" → ".join(defaults),
        invocations=names.invocations("eval", [expression] * 2, [command] * 2),
    )


def moved_fields(old: Things, new: Things) -> Iterator[Doubt]:
    """A field that has gone to a parent or a child is a thing of another name, so nothing else compares the two."""
    for kind in [name for name in new.book.schema.kinds if name in old.book.schema.kinds]:
        before, after = (things.book.schema.kinds[kind].slots for things in (old, new))
        for name in [name for name in after if name in before and before[name].kind != after[name].kind]:
            fingerprints = [
                [things.fingerprint(Thing(sort, slot.key, slot.kind)) for sort in (Sort.SLOT, Sort.START)]
                for things, slot in ((old, before[name]), (new, after[name]))
            ]
            if fingerprints[0] != fingerprints[1]:
                yield Doubt(f"{kind}.{name}", "it has moved to another kind, and is declared otherwise there")


def _viewers(slot: Slot) -> str:
    owned = slot.home is Home.UNIT or (slot.per is not None and slot.per.name == "Side")
    return "everyone sees it" if not slot.secret else "only its own side sees it" if owned else "nobody sees it"


def _seen(name: str, seen: list[str], expression: Callable[[], str]) -> Witness:
    try:
        text = expression()
    except Unspellable:
        text = name
    return Witness(name=name, expression=text, situation="who sees it", summary=" → ".join(seen))


def _attribute(old: Things, new: Things, thing: Thing, names: Names) -> Iterator[Witness]:
    enum = str(thing.owner)
    before, after = (each.book.schema.enums[enum].attributes[thing.name] for each in (old, new))
    shared = [member for member in after.values if member in before.values]
    changed = [member for member in shared if fingerprint(before.values[member]) != fingerprint(after.values[member])]
    for member in changed[:1]:
        texts = [
            ".".join(name_text(rename(part)) for part in (enum, member, thing.name))
            for rename in (names.to_old, unchanged)
        ]
        cites = "".join(f" @{cite}" for cite in new.book.schema.enums[enum].rows[member].cites)
        expected = literal(after.values[member], after.type, name_text)
        yield Witness(
            name=thing.label,
            expression=texts[1],
            situation=member,
            summary=f"{to_text(before.values[member])} → {to_text(after.values[member])}",
            invocations=names.invocations("eval", texts, [CommandWords(())] * 2),
            example=f"example {quoted(f'{member}: {thing.name}')}{cites}:\n    expect {texts[1]} == {expected}\n",
            extent=Extent(len(changed), len(shared)),
        )
