"""Finds a table's gaps, its overlaps, and the cells that two layers both amend.

Each entry is a box: some runs of positions on each parameter's axis. A sweep along the first axis cuts the boxes
into slices, each slice is swept along the next axis, and so on. A piece that lies in no box is a gap, and one
that lies in two is an overlap. A table as printed costs about as much as sorting its cells.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.layers.stack import LayerEdit
from rulesdsl.book.model import TableEntry
from rulesdsl.book.symbol_table import Callee, SymbolTable
from rulesdsl.book.tables.axes import Axis, Run
from rulesdsl.book.tables.keys import Keys
from rulesdsl.book.tree_queries import place_of, word_for
from rulesdsl.book.types import EnumType, is_fractional
from rulesdsl.syntax import tree

_MOST_REPORTS = 10  # of each sort, for one table
_WORK_FOR_EACH_KEY = 50
_LEAST_WORK = 500_000


@attrs.frozen(eq=False)
class KeyHeading:
    cell: tree.Cell
    keys: Keys
    noun: str  # row, column or cell


@attrs.frozen(eq=False)
class Placed:
    entry: TableEntry
    headings: tuple[KeyHeading, ...]  # one for each parameter
    layer: str
    amends: bool

    @property
    def rests(self) -> tuple[bool, ...]:
        """Which of its keys are `*`. It competes only with entries that have the same."""
        return tuple(heading.keys.rest for heading in self.headings)


class _TooTangled(Exception):
    pass


def check_coverage(symtab: SymbolTable, callee: Callee, placed: Sequence[Placed], *, complete: bool) -> None:
    """`complete` asks that no key be left out."""
    if complete and not placed:
        message = f"table `{callee.symbol.name}` has no rows"
        fix = "add rows under the header, or declare it as a `chart`."
        symtab.faults.error(Code.TABLE, message, place_of(callee.version.node), "only a header follows", fix=fix)
    if not placed:
        return
    sweep = _Sweep(symtab, callee, placed)
    try:
        sweep.report_strays()
        sweep.report_overlaps()
        if complete:
            sweep.report_gaps()
    except _TooTangled:
        message = f"the keys of `{callee.symbol.name}` cross each other too often to be checked"
        symtab.faults.error(
            Code.LIMIT, message, place_of(callee.version.node), "too tangled", fix="split it into smaller tables."
        )


class _Sweep:
    def __init__(self, symtab: SymbolTable, callee: Callee, placed: Sequence[Placed]) -> None:
        self.symtab = symtab
        self.faults = symtab.faults
        self.callee = callee
        self.title = f"{word_for(callee.version.node)} `{callee.symbol.name}`"
        self.parameters = callee.signature.parameters
        self.placed = placed
        self.headings = [list(dict.fromkeys(each.headings[n] for each in placed)) for n in range(len(self.parameters))]
        self.axes = [
            Axis(parameter.type, [heading.keys for heading in headings])
            for parameter, headings in zip(self.parameters, self.headings, strict=True)
        ]
        self.runs = {
            each: axis.runs(each.keys) for axis, all_ in zip(self.axes, self.headings, strict=True) for each in all_
        }
        self.work = _LEAST_WORK + _WORK_FOR_EACH_KEY * len(placed) * len(self.axes)

    def _slices(self, boxes: Sequence[Placed], index: int) -> Iterator[tuple[Run, list[Placed]]]:
        """Cut what is needed of an axis into runs, each with the boxes that cover it."""
        changes: dict[int, list[Placed | None]] = defaultdict(list)
        spans = [(None, self.axes[index].needed), *((box, self.runs[box.headings[index]]) for box in boxes)]
        for box, runs in spans:
            self.work -= len(runs)
            for low, high in runs:
                changes[low].append(box)
                changes[high + 1].append(box)
        active: dict[Placed | None, bool] = {}
        for low, beyond in itertools.pairwise(sorted(changes)):
            for box in changes[low]:
                if not active.pop(box, False):
                    active[box] = True
            self.work -= len(active)
            if self.work < 0:
                raise _TooTangled
            if None in active:
                yield (low, beyond - 1), [box for box in active if box]

    def _pieces(self, boxes: Sequence[Placed], *, crowded: bool) -> Iterator[tuple[tuple[Run, ...], list[Placed]]]:
        """The pieces that lie in several boxes, or else those that lie in none."""
        pending: list[tuple[tuple[Run, ...], list[Placed]]] = [((), list(boxes))]
        while pending:
            where, inside = pending.pop()
            if crowded and len(inside) < 2:
                continue
            if len(where) < len(self.axes) and inside:
                slices = [((*where, run), under) for run, under in self._slices(inside, len(where))]
                pending += [each for each in slices[::-1] if each[1] or not self.axes[len(where)].open]
            elif crowded or not inside:
                yield where, inside

    def _spell(self, where: Sequence[Run]) -> str:
        return listing(f"{self.parameters[n].name} = {self.axes[n].spell(run)}" for n, run in enumerate(where))

    def report_strays(self) -> None:
        for parameter, headings in zip(self.parameters, self.headings, strict=True):
            for heading in [each for each in headings if not self.runs[each]][:_MOST_REPORTS]:
                self.faults.error(
                    Code.UNREACHABLE,
                    f"`{parameter.name}` can never be {heading.cell.text}",
                    heading.cell.span,
                    f"not in `{parameter.type}`",
                    fix=f"correct or remove this {heading.noun}, or widen the parameter's type.",
                )

    def report_overlaps(self) -> None:
        rivals: dict[tuple[str, bool, tuple[bool, ...]], list[Placed]] = defaultdict(list)
        amended: dict[tuple[bool, ...], list[Placed]] = defaultdict(list)
        for each in self.placed:
            rivals[each.layer, each.amends, each.rests].append(each)
            if each.amends:
                amended[each.rests].append(each)
        places = {id(each): place for place, each in enumerate(self.placed)}
        reported: set[tuple[KeyHeading, KeyHeading]] = set()
        for boxes in rivals.values():
            for where, inside in self._pieces(boxes, crowded=True):
                first, second = sorted(inside, key=lambda box: places[id(box)])[:2]
                self._report_overlap(where, first, second, reported)
                if len(reported) >= _MOST_REPORTS:
                    return
        for boxes in amended.values():
            for where, inside in itertools.islice(self._conflicts(boxes), _MOST_REPORTS):
                changes = (LayerEdit(box.layer, box.entry.span) for box in inside[:2])
                self.symtab.stack.conflict(f"{self.title} for {self._spell(where)}", *changes)

    def _conflicts(self, boxes: Sequence[Placed]) -> Iterator[tuple[tuple[Run, ...], list[Placed]]]:
        stack = self.symtab.stack
        for where, inside in self._pieces(boxes, crowded=True):
            latest = {box.layer: box for box in sorted(inside, key=lambda box: stack.ranks[box.layer])}
            unsettled = [box for name, box in latest.items() if sum(stack.sees(each, name) for each in latest) == 1]
            if len(unsettled) > 1:
                yield where, unsettled

    def _report_overlap(
        self, where: Sequence[Run], first: Placed, second: Placed, reported: set[tuple[KeyHeading, KeyHeading]]
    ) -> None:
        differing = [n for n in range(len(where)) if first.headings[n] is not second.headings[n]]
        differing = [n for n in differing if first.headings[n].noun == "cell"] or differing
        unlike = [n for n in differing if first.headings[n].keys != second.headings[n].keys]
        if not differing:
            self.faults.repeated(f"the result of {self.title}", second.entry.span, first.entry.span)
            return
        one, other = (box.headings[(unlike or differing)[0]] for box in (first, second))
        if (one, other) in reported:
            return
        reported.add((one, other))
        named = range(len(where)) if one.noun == "cell" else differing
        keys = (f"{self.parameters[n].name} = {'*' if first.rests[n] else self.axes[n].spell(where[n])}" for n in named)
        self.faults.error(
            Code.TABLE,
            f"{self.title} has two {one.noun}s for {listing(keys)}",
            other.cell.span,
            f"this {other.noun} covers it",
            others=[Label(one.cell.span, "and so does this")],
            note="Every key must lead to exactly one result.",
            fix="check the printed chart, then narrow or remove one of them.",
        )

    def report_gaps(self) -> None:
        """Name a missing row or column as such, and single cells only if there is none."""
        found = 0
        for index, axis in enumerate(self.axes):
            samples = list({box.headings[index]: box for box in self.placed}.values())
            bare = [] if axis.open else [run for run, inside in self._slices(samples, index) if not inside]
            for run in bare[:_MOST_REPORTS]:
                self._report_missing(index, run)
            found += len(bare)
        if not found:
            for where, _ in itertools.islice(self._pieces(self.placed, crowded=False), _MOST_REPORTS):
                self.faults.error(
                    Code.TABLE,
                    f"{self.title} has no result for {self._spell(where)}",
                    self._nearest(where).headings[max(0, len(where) - 2)].cell.span,
                    "incomplete",
                    fix="check the printed chart, then add what is missing; `*` stands for all the rest.",
                )

    def _nearest(self, where: Sequence[Run]) -> Placed:
        """The last entry written among those that share all but the last of a gap's keys."""
        self.work -= len(self.placed)
        near = self.placed
        for index, (start, _) in enumerate(where[:-1]):
            near = [box for box in near if any(low <= start <= high for low, high in self.runs[box.headings[index]])]
        return near[-1]

    def _report_missing(self, index: int, run: Run) -> None:
        axis, parameter, headings = self.axes[index], self.parameters[index], self.headings[index]
        noun, keys = headings[0].noun, axis.spell(run)
        below, above = self._neighbours(headings, run)
        span, label, others = (below or above or headings[-1]).cell.span, f"no {noun} beside this covers it", []
        fix = f"check the printed chart, then add a {noun} for {keys}."
        if axis.is_whole(run) and (below or above):
            starts = f"starts at {axis.number(run[1] + 1)}" if above else ""
            label = f"this {noun} ends at {axis.number(run[0] - 1)}" if below else f"the first {noun} {starts}"
            others = [Label(above.cell.span, f"the next {starts}")] if below and above and above is not below else []
            wider = listing(self._widened(axis, run, below, above), "or")
            fix = f"check the printed chart, then {wider and f'write {wider}, or '}add a {noun} for {keys}."
        elif is_fractional(axis.type):
            fix = "close the gap with `<` or `>`, or make the parameter an `Int`."
        elif isinstance(axis.type, EnumType) and keys != "none":
            member = self.symtab.entry_of(axis.type).members[axis.members(run)[0]]
            if member.span and not self.symtab.sees(self.callee.version.layer, member.layer):
                span, label = member.span, "added here"
                others = [Label(place_of(self.callee.version.node), "the table")]
                fix = f"add a {noun} with `amend table {self.callee.symbol.name}:`."
        note = f"`{parameter.name}` can be anything in `{parameter.type}`, so {keys} would have no result."
        message = f"{self.title} has no {noun} for {parameter.name} = {keys}"
        self.faults.error(Code.TABLE, message, span, label, others=others, note=note, fix=fix)

    def _neighbours(self, headings: Sequence[KeyHeading], gap: Run) -> tuple[KeyHeading | None, KeyHeading | None]:
        """The heading that ends just below a gap, and the one that starts just above it."""
        below = next((each for each in headings if any(high == gap[0] - 1 for _, high in self.runs[each])), None)
        above = next((each for each in headings if any(low == gap[1] + 1 for low, _ in self.runs[each])), None)
        return below, above

    def _widened(self, axis: Axis, gap: Run, below: KeyHeading | None, above: KeyHeading | None) -> Iterator[str]:
        """Each neighbour of a gap, as it would be written to take the gap in."""
        for heading in filter(None, (below, above)):
            if len(heading.keys.bands) == 1 and not heading.keys.values:
                band = heading.keys.bands[0]
                low = band.low if heading is below else axis.number(gap[0])
                high = axis.number(gap[1]) if heading is below else band.high
                dash = ".." if "-" in f"{low}{high}" else "-"
                yield f"`<={high}`" if low is None else f"`{low}+`" if high is None else f"`{low}{dash}{high}`"
