"""Reads a module's `buildFile` and saved games: its sides, its palette of pieces, its maps and its set-ups."""

import collections
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

import attrs

from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.formats.imports.vassal.archive import (
    MOST_STEPS,
    MOST_XML,
    Archive,
    Budget,
    Unreadable,
    children,
    descendants,
    is_a,
    parse_xml,
)
from rulesdsl.formats.imports.vassal.boards import ModuleBoard, Point, has_hexes, read_board
from rulesdsl.formats.imports.vassal.maps import JoinedMap, Laid, join
from rulesdsl.formats.imports.vassal.pictures import Gallery
from rulesdsl.formats.imports.vassal.pieces import Piece, PieceReader
from rulesdsl.formats.imports.vassal.sequences import commands, number, split

MOST_PIECES = 10_000  # in the palette, and in each set-up
MOST_SET_UPS = 200

_PICKER = "BoardPicker"
_NOT_READ = {
    ("DrawPile",): "deck of cards or cup of chits",
    ("DiceButton",): "dice button",
    ("TurnTracker",): "turn counter",
    ("HelpFile", "HtmlChart", "BrowserPDFFile"): "page of help or of charts in text",
    ("GlobalKeyCommand", "MassKeyCommand", "DoActionButton"): "automated command",
}


class _Choice(NamedTuple):
    """A board as it was picked."""

    name: str
    is_reversed: bool
    column: int
    row: int


_Choices: TypeAlias = tuple[_Choice, ...]


@attrs.frozen
class Slot:
    piece: Piece
    groups: tuple[str, ...]  # the tabs and panels of the palette that it is in, the outermost first


@attrs.frozen
class SetUp:
    title: str
    map: JoinedMap
    pieces: Sequence[tuple[Piece, str | None]]  # each with its hex, if it is in one
    is_saved: bool


@attrs.frozen(kw_only=True)
class Module:
    title: str
    version: str
    sides: Sequence[str]
    palette: Sequence[Slot]
    maps: Sequence[JoinedMap]
    set_ups: Sequence[SetUp]  # at least one
    charts: Sequence[tuple[str, str]]  # the title and the picture of each
    gallery: Gallery
    notes: Sequence[str]  # on what was not read

    def hexes_of(self, map_: JoinedMap) -> set[str]:
        """Without those of its margin, unless a set-up has a piece there."""
        used = {hex_ for each in self.set_ups if each.map is map_ for _, hex_ in each.pieces}
        return set(map_.labels.values()) - (map_.margin - used)


def read_module(archive: Archive) -> Module:
    """Raises Unreadable, or RulesError past a limit."""
    name = next((each for each in ("buildFile.xml", "buildFile") if each in archive), None)
    if name is None:
        raise Unreadable("is a saved game, not a module" if "savedGame" in archive else "has no `buildFile`")
    try:
        root = parse_xml(archive.read(name, MOST_XML))
    except Unreadable as error:
        raise Unreadable(f"has a `{name}` that {error}") from None
    if is_a(root, "ModuleExtension"):
        raise Unreadable("is an extension, not a module")
    return _Reader(archive, root).module()


class _Window:
    """A map window that has hexes on some of its boards."""

    def __init__(self, element: Element, index: int) -> None:
        picker = children(element, _PICKER)[0]
        self.element = element
        self.name = element.get("mapName", "")
        self.ids = (self.name, f"Map{index}")
        self.margin = number(element.get("edgeWidth")), number(element.get("edgeHeight"))
        self.boards = {each.get("name", ""): each for each in children(picker, "Board")}
        self.singly = [(_Choice(name, False, 0, 0),) for name, each in self.boards.items() if has_hexes(each)]
        self.usual = self.chosen(picker.findtext("setup") or "")

    def chosen(self, command: str) -> _Choices:
        fields = split(command, "\t")
        picks = (
            (split(fields[at], "/"), fields.whole(at + 1), fields.whole(at + 2)) for at in range(1, len(fields), 3)
        )
        return tuple(_Choice(it[0], it.at(1) == "rev", x, y) for it, x, y in picks if it[0] in self.boards)


class _Reader:
    """Mutable."""

    def __init__(self, archive: Archive, root: Element) -> None:
        self._archive, self._root, self._gallery = archive, root, Gallery(archive)
        self._steps = Budget(MOST_STEPS, "steps to read its pieces, grids and zones")
        prototypes = {each.get("name", ""): each.text or "" for each in descendants(root, "PrototypeDefinition")}
        self._pieces = PieceReader(prototypes, self._steps)
        self._all_windows = [_Window(it, at) for at, it in enumerate(e for e in root.iter() if children(e, _PICKER))]
        self._windows = [each for each in self._all_windows if each.singly]
        self._boards: dict[Element, ModuleBoard] = {}
        self._maps: dict[tuple[_Window, _Choices], JoinedMap | None] = {}
        self._notes: dict[str, None] = {}

    def module(self) -> Module:
        if not self._windows:
            raise Unreadable("has no board with a grid of hexes")
        palette = list(self._slots(self._root, ()))
        Budget(MOST_PIECES, "pieces").spend(len(palette))
        offered = [it for it in descendants(self._root, "PredefinedSetup") if it.get("isMenu") != "true"]
        saved = [it for it in offered if it.get("file") and it.get("useFile") != "false"]
        Budget(MOST_SET_UPS, "set-ups and boards").spend(len(saved) + sum(len(it.singly) for it in self._windows))
        set_ups = [set_up for each in saved if (set_up := self._saved(each.get("name", ""), each.attrib["file"]))]
        starts = list(self._new_games())
        set_ups += [each for each in starts if not set_ups or any(hex_ for _, hex_ in each.pieces)]
        if not set_ups:
            raise Unreadable(f"has no map that can be read. {' '.join(sorted(self._notes)[:3])}")
        maps = [each for each in self._maps.values() if each]
        charts = [(it.get("chartName", ""), it.get("fileName", "")) for it in descendants(self._root, ".Chart")]
        return Module(
            title=self._root.get("name", ""),
            version=self._root.get("version", ""),
            sides=[it.text for roster in descendants(self._root, "PlayerRoster") for it in roster if it.text],
            palette=palette,
            maps=maps,
            set_ups=set_ups,
            charts=charts,
            gallery=self._gallery,
            notes=[*self._notes, *(note for each in maps for note in each.notes), *self._not_read()],
        )

    def _slots(self, element: Element, groups: tuple[str, ...]) -> Iterator[Slot]:
        for child in element:
            if is_a(child, "PieceSlot"):
                if piece := self._piece(child):
                    yield Slot(piece, groups)
            elif not is_a(child, "DrawPile", "SetupStack"):
                name = child.get("entryName") or (child.get("name") if is_a(child, "PieceWindow") else "")
                yield from self._slots(child, (*groups, name) if name else groups)

    def _piece(self, slot: Element) -> Piece | None:
        piece = self._pieces.read(slot.text or "", slot.get("entryName", ""))
        if piece is None:
            self._notes[f"The piece `{slot.get('entryName', '')}` is left out: it is of a kind that is not read."] = (
                None
            )
        return piece and attrs.evolve(piece, slot=slot.get("gpid", piece.slot))

    def _laid(self, window: _Window, choices: _Choices) -> list[Laid]:
        """A board lies after those of its own row and column. Raises Unreadable."""
        self._steps.spend(len(choices) ** 2)
        for element in (window.boards[each.name] for each in choices):
            if element not in self._boards:
                self._boards[element] = read_board(element, self._gallery, self._steps)
        boards = {each: self._boards[window.boards[each.name]] for each in choices}

        def corner(own: _Choice) -> Point:
            left = sum(it.size[0] for at, it in boards.items() if at.row == own.row and at.column < own.column)
            return left, sum(it.size[1] for at, it in boards.items() if at.column == own.column and at.row < own.row)

        return [Laid(board, corner(each), each.is_reversed) for each, board in boards.items()]

    def _map(self, window: _Window, choices: _Choices) -> JoinedMap | None:
        if (window, choices) not in self._maps:
            self._maps[window, choices] = None
            try:
                if any(has_hexes(window.boards[each.name]) for each in choices):
                    self._maps[window, choices] = join(self._laid(window, choices), self._steps)
            except Unreadable as error:
                self._notes[f"The board `{' + '.join(each.name for each in choices)}` {error}."] = None
        return self._maps[window, choices]

    def _new_games(self) -> Iterator[SetUp]:
        """With the stacks that a game starts with: on the usual boards, or else on each board by itself."""
        for window in self._windows:
            for choices in [window.usual] if self._map(window, window.usual) else window.singly:
                if map_ := self._map(window, choices):
                    here = self._stacks(window, map_, self._laid(window, choices))
                    others = (it.element for it in self._all_windows if it is not window)
                    aside = self._stacked(stack for each in others for stack in children(each, "SetupStack"))
                    yield SetUp(map_.name, map_, [*here, *((piece, None) for piece in aside)], False)

    def _stacked(self, stacks: Iterable[Element]) -> list[Piece]:
        slots = [slot for stack in stacks for slot in children(stack, "PieceSlot")]
        Budget(MOST_PIECES, "pieces").spend(len(slots))
        return [piece for slot in slots if (piece := self._piece(slot))]

    def _stacks(self, window: _Window, map_: JoinedMap, laid: Sequence[Laid]) -> Iterator[tuple[Piece, str | None]]:
        corners = {"": (0.0, 0.0)} | {each.board.name: each.corner for each in reversed(laid)}
        for stack in children(window.element, "SetupStack"):
            owner = stack.get("owningBoard", "").replace("<any>", "")
            if owner not in corners:
                continue
            x, y = corners[owner][0] + number(stack.get("x")), corners[owner][1] + number(stack.get("y"))
            is_named = stack.get("useGridLocation") == "true"
            hex_ = map_.locations.get((owner, stack.get("location", ""))) if is_named else None
            yield from ((piece, hex_ or map_.hex_at((x, y))) for piece in self._stacked([stack]))

    def _saved(self, title: str, file: str) -> SetUp | None:
        try:
            said = list(commands(self._archive, file))
        except Unreadable as error:
            self._notes[f"The set-up `{title}` is left out: `{file}` {error}."] = None
            return None
        self._steps.spend(len(said) * len(self._windows))
        pieces, found = self._saved_pieces(said), list[SetUp]()
        for window in self._windows:
            picks = (it for it in said if it.startswith(tuple(f"{id_}{_PICKER}\t" for id_ in window.ids)))
            if map_ := self._map(window, window.chosen(next(picks, "")) or window.usual or window.singly[0]):
                points = [(it.at[0] - window.margin[0], it.at[1] - window.margin[1]) for it in pieces]
                hexes = (
                    map_.hex_at(at) if it.map in window.ids else None for it, at in zip(pieces, points, strict=True)
                )
                found.append(SetUp(title, map_, list(zip(pieces, hexes, strict=True)), True))
        if not found:
            self._notes[f"The set-up `{title}` is left out: it has no map of hexes."] = None
        return max(found, key=lambda it: (sum(bool(hex_) for _, hex_ in it.pieces), len(it.map.labels)), default=None)

    def _saved_pieces(self, said: Sequence[str]) -> list[Piece]:
        """A piece is where its stack is, from the bottom up. Those in decks, and those on no map, are left out."""
        loose: dict[str, Piece] = {}
        holders, room = [], Budget(MOST_PIECES, "pieces in one set-up")
        for command in (each for each in said if each.startswith("+/")):
            self._steps.spend(5 + (command.count("/") + command.count(";")) // 100)
            parts = split(command, "/")
            if parts.at(2) == "stack" or parts.at(2).startswith("deck;"):
                holders.append((parts[2] == "stack", split(parts.at(3), ";")))
            elif piece := self._pieces.read(command):
                room.spend(1)
                loose[parts[1]] = piece
        stacked = []
        for is_stack, state in holders:
            held = [loose.pop(id_) for id_ in state[3:] if id_ in loose]
            stacked += [attrs.evolve(it, map=state[0], at=(state.whole(1), state.whole(2))) for it in held if is_stack]
        return [each for each in (*loose.values(), *stacked) if each.map != "null"]

    def _not_read(self) -> Iterator[str]:
        used = {(window, each.name) for window, choices in self._maps for each in choices}
        if others := [f"`{name}`" for it in self._all_windows for name in it.boards if (it, name) not in used]:
            yield f"Boards with no hexes, or that no set-up uses: {listing(others, most=20)}."
        tags = collections.Counter(each.tag for each in self._root.iter())
        for classes, what in _NOT_READ.items():
            if count := sum(times for tag, times in tags.items() if tag.endswith(classes)):
                yield f"Each {what} ({count:,})."
        if code := sum(name.endswith((".class", ".jar")) for name in self._archive.names):
            yield f"The module's own Java ({counted(code, 'file')}), which was not run."
