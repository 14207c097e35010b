"""Tells what `rulesdsl import vassal` brought from a module, what to check, and what it left."""

import collections
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.formats.imports.vassal.counters import Box
from rulesdsl.formats.imports.vassal.folder import MIX, Folder
from rulesdsl.formats.imports.vassal.module import Module
from rulesdsl.kernel.board import Board

_MOST_TABS = 30
_FIRST_WORD = re.compile(r"[^\W_]+[-_ ]")
_NEVER = "Terrain, rules, and what the pieces' menus do. A module has the first two only as pictures and text."


def report_lines(module: Module, box: Box, made: Folder, has_own_rules: bool) -> Iterator[str]:
    yield f"Brought from {' '.join(f'{module.title} {module.version}'.split())[:200] or 'the module'}:"
    for each in module.maps:
        yield f"  - The map `{each.name}`: {_extent(each.board, module.hexes_of(each))}."
    sides = collections.Counter(each.side for each in box.units)
    whose = listing(f"{sides[side]:,} {side}" for side in box.sides)
    yield f"  - {counted(len(box.units), 'counter')} ({whose}) and {counted(len(box.markers), 'marker')}, in {MIX}."
    for scenario in box.scenarios:
        placed = sum(bool(each.hex) for each in scenario.units)
        yield f"  - The set-up `{scenario.title}`: {counted(placed, 'counter')} on the map."
    if charts := sum(each.startswith("charts/") for each in made.files):
        yield f"  - {counted(charts, 'picture')} of charts, in charts/."
    yield "Check these:"
    yield from (f"  - {line}" for line in (*_unplaced(box, has_own_rules), *box.guesses))
    yield from _taken_for_units(box)
    yield from (f"  - {line}" for line in _values(box, made, has_own_rules))
    if cut := sum(len(each.labels) - len(module.hexes_of(each)) for each in module.maps):
        yield f"  - Left off the map: {counted(cut, 'hex', 'hexes')} that the edge of the picture cuts short."
    yield "  - A whole hex is on the map even in a margin. The workbench's Edit tab takes hexes off or puts them back."
    yield "Not brought:"
    yield from (f"  - {line}" for line in (_NEVER, *module.notes, *box.notes, *made.notes))


def _extent(board: Board, hexes: Collection[str]) -> str:
    count = counted(len(hexes), "hex", "hexes")
    if len(board.all_sheets) > 1:
        columns, rows = (len(set(each)) for each in zip(*map(board.column_and_row, hexes), strict=True))
        return f"{count}, in {counted(columns, 'column')} and {counted(rows, 'row')}"
    numbering = board.all_sheets[0].numbering
    across, down = (
        f"{axis.style.write(min(map(number, hexes)))} to {axis.style.write(max(map(number, hexes)))}"
        for axis, number in ((numbering.columns, board.column), (numbering.rows, board.row))
    )
    return f"{count}, in columns {across} and rows {down}"


def _unplaced(box: Box, has_own_rules: bool) -> Iterator[str]:
    for each in box.scenarios:
        if not any(it.hex for it in each.units):
            yield f"Nothing is set up in `{each.title}`. Place its counters in the workbench: Edit, then Set-up."
    if has_own_rules and any(not it.hex for each in box.scenarios for it in each.units):
        yield "A counter with no hex stays out of play, until you place it or give it a turn of arrival, in Edit."


def _taken_for_units(box: Box) -> Iterator[str]:
    tabs: dict[str, list[str]] = {}
    for each in box.units:
        tabs.setdefault(" / ".join(each.groups[-3:]), []).append(each.piece.name or each.id)
    if tabs:
        yield "  - These were taken for units that move and fight, by the tabs of the module's palette:"
        for tab, names in list(tabs.items())[:_MOST_TABS]:
            yield f"      {f'`{tab}`' if tab else 'In no tab'}: {_families(names)}."
        if len(tabs) > _MOST_TABS:
            yield f"      And {counted(len(tabs) - _MOST_TABS, 'more tab')}, which {MIX} lists."
        yield '    If some are markers, import again with `--side "NAME="`.'
        yield "    NAME is a tab, a piece, or the start of a name and `*`."


def _families(names: Sequence[str]) -> str:
    """Different names with the same first word are given as one, in the form that `--side` takes."""
    families: dict[str, list[str]] = {}
    for name in names:
        families.setdefault(first[0] if (first := _FIRST_WORD.match(name)) else name, []).append(name)
    return listing(
        (f"`{f'{start}*' if len(set(it)) > 1 else it[0]}` ({len(it):,})" for start, it in families.items()), most=8
    )


def _values(box: Box, made: Folder, has_own_rules: bool) -> Iterator[str]:
    def listed(counts: Mapping[str, int]) -> str:
        return listing((f"`{name}` ({counts[name]:,})" for name in sorted(counts)), most=40)

    if made.valuer.read:
        yield f"Read from the counters' names, labels and properties: {listed(made.valuer.read)}."
    if made.valuer.stands_in:
        yield f"The module does not give {listed(made.valuer.stands_in)}, so the counters have stand-ins."
    yield "Any other figure on a counter is only in its art, and has the start that the rules declare."
    if "steps" in made.kind.slots and any(len(each.piece.faces) > 1 for each in box.units):
        yield "A counter has a step for each of its faces."
    if has_own_rules:
        yield "The rules, the stacking limit and the length of the game are usual ones, and not this game's."
