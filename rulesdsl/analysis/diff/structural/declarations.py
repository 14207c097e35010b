"""The structural diff of sides, enums, dice, kinds, fields, markers and states."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeVar

import attrs

from rulesdsl.analysis.diff.changes import (
    Change,
    Detail,
    Difference,
    How,
    TableDiff,
    TableDiffRow,
    differing,
    how_of,
    reworded,
)
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.diff.renames.names import DeclaredName, NameRole, slot_name
from rulesdsl.analysis.diff.structural.edited_code import Reading
from rulesdsl.analysis.diff.structural.source_text import start_text, under
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.book.model import Book
from rulesdsl.book.schema import About, Enum, Kind, Schema, Slot
from rulesdsl.kernel.values import Home
from rulesdsl.wording.values import option_word

K = TypeVar("K")
V = TypeVar("V")


def paired(old: Mapping[K, V], new: Mapping[K, V]) -> Iterator[tuple[K, V | None, V | None, V]]:
    """Each key with its old and new value, and the later of them: in the new order, and then those that have gone."""
    for key, latest in {**new, **{key: value for key, value in old.items() if key not in new}}.items():
        yield key, old.get(key), new.get(key), latest


def declaration_differences(versions: Versions) -> Iterator[Difference]:
    old, new = versions.old.schema, versions.new.schema
    for name, was, now, latest in paired(_enums(old), _enums(new)):
        yield from _enum(versions, name, was, now, latest)
    yield from _dice(versions)
    yield from _kinds(versions)
    yield from _slots(versions)


def _enums(schema: Schema) -> dict[str, Enum]:
    return {schema.sides.name: Enum(schema.sides), **schema.enums}


def _columns(chart: Enum | None) -> dict[str, dict[str, str]]:
    if chart is None:
        return {}
    places = {"on": {member: str(place) for member, place in chart.placements.items()}} if chart.placements else {}
    return places | {
        column: {member: option_word(value) for member, value in each.values.items()}
        for column, each in chart.attributes.items()
    }


def _enum(versions: Versions, name: str, old: Enum | None, new: Enum | None, latest: Enum) -> Iterator[Difference]:
    owner, is_sides = DeclaredName(NameRole.ENUM, name), name == versions.new.schema.sides.name
    noun = "sides" if is_sides else "terrain" if latest.placements else "enum"
    things = {Thing(Sort.ENUM, name)}
    change = Change(name, noun, how_of(old, new), latest.about, grid=_enum_grid(old, new))
    if old is None or new is None:
        text = f"{noun} {name}: {', '.join(latest.type.members)}"
        change = attrs.evolve(change, old=text if old else None, new=text if new else None, things=frozenset(things))
        yield from versions.named(owner, change)
        return
    details = list(_members(old, new, "side" if is_sides else "member"))
    things = things if details else set()
    for column, was, now, _ in paired(_columns(old), _columns(new)):
        if found := list(_column(column, old, new, was, now)):
            details += found
            things.add(Thing(Sort.ATTRIBUTE, column, name) if column != "on" else Thing(Sort.ENUM, name))
    yield from versions.named(owner, attrs.evolve(change, details=tuple(details), things=frozenset(things)))
    yield from reworded(name, old.about, new.about)
    for member in new.type.members:
        inner, about = DeclaredName(NameRole.MEMBER, member, owner), new.rows.get(member, About())
        part = Change(str(inner), "side" if is_sides else "member", How.CHANGED, about, owner=(noun, name))
        yield from versions.named(inner, part)
        if member in old.rows and (str(old.rows[member]), str(about)) != (str(old.about), str(new.about)):
            yield from reworded(name, old.rows[member], about, member)
    for column in new.attributes:
        inner = DeclaredName(NameRole.ATTRIBUTE, column, owner)
        yield from versions.named(inner, Change(str(inner), "attribute", How.CHANGED, new.about, owner=(noun, name)))


def _members(old: Enum, new: Enum, noun: str) -> Iterator[Detail]:
    before, after = (dict.fromkeys(each.type.members) for each in (old, new))
    for member in {**after, **before}:
        if (member in before) != (member in after):
            chart = new if member in after else old
            values = ", ".join(f"{column} {each[member]}" for column, each in _columns(chart).items())
            text = f"{member} ({values})" if values else member
            cites = chart.rows.get(member, About()).cites
            yield Detail(noun, None, text, cites) if member in after else Detail(noun, text, None, cites)
    if [each for each in before if each in after] != [each for each in after if each in before]:
        yield Detail(f"order of {noun}s", ", ".join(before), ", ".join(after))


def _column(
    column: str, old: Enum, new: Enum, was: Mapping[str, str] | None, now: Mapping[str, str] | None
) -> Iterator[Detail]:
    types = [str(each.attributes[column].type) if column in each.attributes else None for each in (old, new)]
    yield from differing(f"attribute {column}", *types)
    for member, value in now.items() if was and now else ():
        if was and member in was:
            yield from differing(f"{member}.{column}", was[member], value, cites=new.rows.get(member, About()).cites)


def _enum_grid(old: Enum | None, new: Enum | None) -> TableDiff | None:
    before, after = _columns(old), _columns(new)
    columns = tuple({**after, **before})
    members = dict.fromkeys(member for chart in (new, old) if chart for member in chart.type.members)
    rows = (
        TableDiffRow((each,), tuple((before.get(top, {}).get(each), after.get(top, {}).get(each)) for top in columns))
        for each in members
    )
    return TableDiff(("name",), "", columns, tuple(rows)) if columns else None


def _dice(versions: Versions) -> Iterator[Difference]:
    for name, old, new, latest in paired(versions.old.schema.dice, versions.new.schema.dice):
        if not any(die and die.about.span for die in (old, new)):
            continue  # a plain die comes and goes with the rules that roll it
        was, now = (f"die {name}: {', '.join(map(str, sorted(die.faces)))}" if die else None for die in (old, new))
        things = frozenset([Thing(Sort.DIE, name)] if was != now else [])
        yield from versions.named(
            DeclaredName(NameRole.DIE, name),
            Change(name, "die", how_of(old, new), latest.about, was, now, things=things),
        )
        yield from reworded(name, old.about, new.about) if old and new else ()


def _kinds(versions: Versions) -> Iterator[Difference]:
    for name, old, new, latest in paired(versions.old.schema.kinds, versions.new.schema.kinds):
        alone = old is None or new is None
        was = _kind_text(versions.old, old, alone) if old else None
        now = _kind_text(versions.new, new, alone) if new else None
        things = frozenset([Thing(Sort.KIND, name)] if was != now else [])
        change = Change(name, _kind_noun(latest), how_of(old, new), latest.about, was, now, things=things)
        yield from versions.named(DeclaredName(NameRole.KIND, name), change)
        yield from reworded(name, old.about, new.about) if old and new else ()


def _kind_noun(kind: Kind) -> str:
    return "unit" if kind.placed else "record"


def _kind_text(book: Book, kind: Kind, fields: bool) -> str:
    heading = f"{_kind_noun(kind)} {kind.name}"
    if kind.secret:
        heading = f"secret {heading}"
    own = (slot for slot in kind.slots.values() if fields and slot.kind == kind.name and not slot.marker)
    return under(heading + (f" is {kind.parent}" if kind.parent else ""), (_slot_text(book, slot) for slot in own))


def _slots(versions: Versions) -> Iterator[Difference]:
    books = versions.old, versions.new
    before, after = ({slot_name(it.home, it.name, it.kind): it for it in b.schema.declared_slots} for b in books)
    taken = Counter(name.text for name, slot in {**before, **after}.items() if slot.marker or not name.owner)
    taken.update({*versions.old.routines, *versions.new.routines})
    for name, old, new, latest in paired(before, after):
        if latest.kind and not latest.marker and not all(latest.kind in book.schema.kinds for book in books):
            continue  # it came or went with its kind
        # A marker is a declaration, and so goes by its own name if nothing else does.
        bare = latest.marker and taken[name.text] == 1
        shown = name.text if bare else str(name)
        for change in versions.named(name, _slot_change(versions, shown, old, new, latest)):
            yield attrs.evolve(change, old_name=versions.was(name).text) if bare else change
        yield from reworded(shown, old.about, new.about) if old and new else ()


def _slot_change(versions: Versions, name: str, old: Slot | None, new: Slot | None, latest: Slot) -> Change:
    details, sorts = [], [Sort.SLOT]
    if old and new:
        details = _slot_details(versions, old, new)
        sorts = [Sort.START if each.what == "start" else Sort.SLOT for each in details]
    things = frozenset(Thing(sort, latest.key, latest.kind) for sort in sorts)
    noun = "state" if latest.home is Home.STATE else "marker" if latest.marker else "field"
    was, now = _slot_text(versions.old, old) if old else None, _slot_text(versions.new, new) if new else None
    change = Change(name, noun, how_of(old, new), latest.about, was, now, tuple(details), things, told=bool(details))
    if latest.kind and not latest.marker:
        return attrs.evolve(change, owner=(_kind_noun(versions.new.schema.kinds[latest.kind]), latest.kind))
    return change


def _slot_details(versions: Versions, old: Slot, new: Slot) -> list[Detail]:
    was, now = versions.old.start_of(old), versions.new.start_of(new)
    details = differing("type", _type_text(old), _type_text(new))
    if Reading().fingerprint(was) != Reading().fingerprint(now):
        details += differing("start", start_text(was) if was else None, start_text(now) if now else None)
    details += differing("lasts until", old.until, new.until)
    return details + differing("secret", option_word(old.secret), option_word(new.secret))


def _type_text(slot: Slot) -> str:
    return str(slot.type) + (f" per {slot.per}" if slot.per else "")


def _slot_text(book: Book, slot: Slot) -> str:
    heading = f"state {slot.name}" if slot.home is Home.STATE else slot.name
    if slot.marker:
        heading = f"marker {slot.name} on {slot_name(slot.home, slot.name, slot.kind).owner or slot.kind}"
    if slot.secret:
        heading = f"secret {heading}"
    start = book.start_of(slot)
    ending = (f" = {start_text(start)}" if start else "") + (f" until {slot.until}" if slot.until else "")
    return f"{heading}: {_type_text(slot)}{ending}"
