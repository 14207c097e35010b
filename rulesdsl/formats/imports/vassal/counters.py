"""Sorts a module's pieces into counters and markers, and gives each an id and a side."""

import collections
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.typography import loosely
from rulesdsl.formats.imports.vassal.archive import Budget
from rulesdsl.formats.imports.vassal.maps import JoinedMap
from rulesdsl.formats.imports.vassal.module import MOST_PIECES, Module, Slot
from rulesdsl.formats.imports.vassal.pieces import Piece

MOST_SIDES = 12
MOST_MARKERS = 300

_LONGEST_ID = 40
_NO_PLAYER = re.compile(r"sol[oi]|referee|umpire|observer|moderator|spectator|both|admin", re.IGNORECASE)
_MARKER_WORD = re.compile(r"marker|marqueur|marcador|\bchits?\b|マーカ", re.IGNORECASE)
_MARKER_GROUP = re.compile(r"(others?|misc\w*|info\w*|admin\w*|game|general|common|neutral|status)\W*", re.IGNORECASE)
_SIDE_PROPERTY = re.compile(r"side|nation|owner|faction|army|player|country", re.IGNORECASE)
_SPARE_SIDES = ("red", "blue")


class Names:
    """Mutable: gives out names that are fit for rules and for files on any system, each only once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {
            "none",
            "con",
            "prn",
            "aux",
            "nul",
            *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
        }
        self._taken.update(name.casefold() for name in taken)
        self._next: dict[str, Iterator[int]] = collections.defaultdict(lambda: itertools.count(2))

    def new(self, words: str, sort: str) -> str:
        """`sort` stands before what does not start with a letter."""
        stem = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", words).casefold())[:_LONGEST_ID].strip("_")
        name = stem = stem if stem[:1].isalpha() else f"{sort}_{stem}".rstrip("_")
        while name in self._taken:
            name = f"{stem}_{next(self._next[stem])}"
        self._taken.add(name)
        return name


@attrs.frozen(eq=False)
class Counter:
    id: str
    piece: Piece
    groups: tuple[str, ...]
    side: str | None  # None for a marker


@attrs.frozen
class Placed:
    counter: Counter
    hex: str | None
    face: int


@attrs.frozen
class Scenario:
    title: str
    map: JoinedMap
    units: Sequence[Placed]
    markers: Sequence[Placed]  # each in a hex


@attrs.frozen
class Box:
    sides: Mapping[str, str]  # each with what the module calls it
    units: Sequence[Counter]
    markers: Sequence[Counter]
    scenarios: Sequence[Scenario]
    notes: Sequence[str]
    guesses: Sequence[str]


def sort_pieces(module: Module, fixed_sides: Sequence[str], told: Mapping[str, str], taken: Collection[str]) -> Box:
    """`told` gives a side to a name, or "" for markers. `taken` are the names in the rules. Raises RulesError."""
    slots = _all_slots(module)
    names = Names(taken)
    sides = {side: side for side in fixed_sides} or _own_sides(module, told, names)
    owners, guesses = _owners(slots, module.sides, sides, told)
    first: dict[object, Counter] = {}
    for key, slot in slots.items():
        words = slot.piece.name or slot.piece.pictures[0].rpartition(".")[0]
        if owners[key] is None and not _MARKER_WORD.search(words):
            words = f"{words[: _LONGEST_ID - 7]} marker"
        first[key] = Counter(
            names.new(words, "unit" if owners[key] else "marker"), slot.piece, slot.groups, owners[key]
        )
    copies = {key: [counter] for key, counter in first.items() if counter.side}
    all_markers = [each for each in first.values() if not each.side]
    markers, scenarios, room = all_markers[:MOST_MARKERS], [], Budget(MOST_PIECES - len(copies), "further counters")
    for set_up in module.set_ups:
        used: collections.Counter[object] = collections.Counter()
        units, marks = [], []
        for piece, hex_ in set_up.pieces:
            if (key := _identity(piece)) not in copies:
                marks += [Placed(first[key], hex_, piece.showing)] if hex_ and first[key] in markers else []
                continue
            if used[key] == len(copies[key]):
                room.spend(1)
                copies[key].append(attrs.evolve(first[key], id=names.new(first[key].id, "unit")))
            units.append(Placed(copies[key][used[key]], hex_, piece.showing))
            used[key] += 1
        if not (set_up.is_saved or any(each.hex for each in units)):  # its players set it up from the palette
            units += [Placed(same[0], None, 0) for key, same in copies.items() if not used[key]]
        scenarios.append(Scenario(set_up.title, set_up.map, units, marks))
    notes = [f"{counted(len(all_markers) - MOST_MARKERS, 'marker')} beyond the first {MOST_MARKERS}."]
    notes = notes if len(all_markers) > MOST_MARKERS else []
    return Box(sides, [each for same in copies.values() for each in same], markers, scenarios, notes, guesses)


def _identity(piece: Piece) -> object:
    return piece.name, piece.pictures, piece.labels


def _all_slots(module: Module) -> dict[object, Slot]:
    """One for each different piece. A saved one has lost its prototypes, so it takes those of its slot."""
    slots: dict[object, Slot] = {}
    for each in module.palette:
        slots.setdefault(_identity(each.piece), each)
    origins = {
        key: it for it in module.palette for key in (it.piece.name, it.piece.slot, it.piece.pictures) if any(key)
    }
    for piece in (piece for set_up in module.set_ups for piece, _ in set_up.pieces):
        if _identity(piece) not in slots:
            origin = next((origins[key] for key in (piece.pictures, piece.slot, piece.name) if key in origins), None)
            if origin and not piece.prototypes:
                piece = attrs.evolve(
                    piece, prototypes=origin.piece.prototypes, own_prototypes=origin.piece.own_prototypes
                )
            slots[_identity(piece)] = Slot(piece, origin.groups if origin else ())
    Budget(MOST_PIECES, "different pieces").spend(len(slots))
    return slots


def _own_sides(module: Module, told: Mapping[str, str], names: Names) -> dict[str, str]:
    """Those of the roster, or else the palette's main tabs, and any more that the user names."""
    titles = [each for each in module.sides if not _NO_PLAYER.match(each.strip("< "))]
    if len(titles) < 2:
        slots = [each for each in module.palette if not _is_marker(each)]
        tabs = list(dict.fromkeys(filter(None, _main_groups(slots))))
        titles = tabs if 2 <= len(tabs) <= 4 and not told else titles
    by_word = {loosely(each): each for each in [*filter(None, told.values()), *titles]}
    words = list(dict.fromkeys(map(loosely, [*titles, *filter(None, told.values())])))[:MOST_SIDES]
    titles = [by_word[word] for word in words]
    titles += [each for each in _SPARE_SIDES if each not in words][: max(0, 2 - len(titles))]
    return {names.new(title, "side"): title for title in titles}


def _main_groups(slots: Sequence[Slot]) -> list[str]:
    """For each, its group at the first level at which those of its palette differ."""
    below: dict[tuple[str, ...], set[tuple[str, ...]]] = collections.defaultdict(set)
    for groups in {each.groups for each in slots if each.groups}:
        for depth in range(len(groups)):
            below[groups[:depth]].add(groups[: depth + 1])

    def main(groups: tuple[str, ...]) -> str:
        parting = (name for depth, name in enumerate(groups) if len(below[groups[:depth]]) > 1)
        return next(parting, groups[-1] if groups else "")

    return [main(each.groups) for each in slots]


def _is_marker(slot: Slot) -> bool:
    own = slot.piece.own_prototypes
    if _MARKER_WORD.search(slot.piece.name) or (own and all(map(_MARKER_WORD.search, own))):
        return True
    is_mixed = re.compile(r"unit|counter|piece", re.IGNORECASE).search
    return any(_MARKER_GROUP.fullmatch(it) or (_MARKER_WORD.search(it) and not is_mixed(it)) for it in slot.groups[-3:])


def _clues(slot: Slot) -> list[str]:
    """What may name its side, the surest first."""
    stated = [value for key, value in slot.piece.properties.items() if _SIDE_PROPERTY.search(key)]
    return [*stated, *slot.groups, *slot.piece.prototypes, slot.piece.name, *slot.piece.pictures[:1]]


def _stem(word: str) -> str:
    """Russia, Russian and Russians are one."""
    return re.sub(r"(?<=\w{4})(ans?|ese|ish|[sdya])$", "", word.casefold()).removesuffix("an")


def _named(clues: Iterable[str], sides: Mapping[str, str]) -> str | None:
    """By the first clue that names just one."""
    for clue in clues:
        words = {_stem(word) for word in (loosely(clue), *re.findall(r"[^\W_]+", clue))}
        if len(found := [side for side, title in sides.items() if _stem(loosely(title)) in words]) == 1:
            return found[0]
    return None


def _owners(
    slots: Mapping[object, Slot], roster: Sequence[str], sides: Mapping[str, str], told: Mapping[str, str]
) -> tuple[dict[object, str | None], list[str]]:
    """Each piece's side, or None for a marker, and what was guessed."""
    told = _spelt_out(told, [slot.piece.name for slot in slots.values()])
    orders = _orders(told, sides, [*roster, *(clue for slot in slots.values() for clue in _clues(slot))])
    players = {each: each for each in roster[:MOST_SIDES] if not _NO_PLAYER.match(each)}
    owners: dict[object, str | None] = {}
    unsure: dict[str, list[object]] = {}
    units = {key: slot for key, slot in slots.items() if not _is_marker(slot)}
    main = dict(zip(units, _main_groups(list(units.values())), strict=True))
    for key, slot in slots.items():
        clues = _clues(slot)
        group = _named(clues, players) or main.get(key) or slot.piece.name
        said = (loosely(it) for it in (slot.piece.name, *reversed(slot.groups), *clues, group))
        if (order := next((it for it in said if it in orders), None)) is not None:
            owners[key] = orders[order]
        elif key not in units:
            owners[key] = None
        elif side := _named(clues, sides):
            owners[key] = side
        else:
            unsure.setdefault(group, []).append(key)
    idle = [side for side in sides if side not in owners.values()]
    paired = dict(zip((each for each in players if each in unsure), idle, strict=False))
    idle = idle[len(paired) :] or list(sides)[:1]
    others = (each for each in unsure if each not in paired)
    paired |= {group: idle[min(place, len(idle) - 1)] for place, group in enumerate(others)}
    given: dict[str, list[str]] = {}
    for group, keys in unsure.items():
        side = paired[group]
        owners |= dict.fromkeys(keys, side)
        given.setdefault(side, []).append(f"`{group}` ({len(keys):,})")
    fix = "If that is wrong, import again with `--side NAME=SIDE`, or `--side NAME=` for markers."
    return owners, [
        f"The module gives no side for {listing(it, most=12)}, so `{side}` has them. {fix}"
        for side, it in given.items()
    ]


def _spelt_out(told: Mapping[str, str], pieces: Sequence[str]) -> dict[str, str]:
    """`abc*` stands for each piece whose name starts so. A name in full overrules it, as does a longer start."""
    spelt: dict[str, str] = {}
    for name in sorted(told, key=lambda each: (not each.endswith("*"), len(each))):
        start = name.removesuffix("*").casefold()
        found = [each for each in pieces if each.casefold().startswith(start)] if name.endswith("*") else []
        spelt |= dict.fromkeys(found or [name], told[name])
    return spelt


def _orders(told: Mapping[str, str], sides: Mapping[str, str], known: Collection[str]) -> dict[str, str | None]:
    """Raises RulesError."""
    words = set(map(loosely, known))
    by_word = {loosely(word): side for side, title in sides.items() for word in (side, title)}
    for name, side in told.items():
        if loosely(name) not in words:
            fix = did_you_mean(name, sorted(set(known))) or "name a tab of the module's palette, a prototype or a piece"
            raise Code.UNKNOWN_NAME.error(f"`--side {name}={side}`: nothing in the module is called `{name}`", fix=fix)
        if side and loosely(side) not in by_word:
            message = f"`--side {name}={side}`: there is no side `{side}`"
            raise Code.UNKNOWN_NAME.error(message, fix=f"use {listing(sides, 'or')}")
    return {loosely(name): by_word[loosely(side)] if side else None for name, side in told.items()}
