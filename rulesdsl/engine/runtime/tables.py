"""Looks up tables and charts, totals modifier lists, and caches constants."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from rulesdsl.base.numbers import Number, format_number, format_odds
from rulesdsl.book.schema import Signature
from rulesdsl.book.tables.keys import Keys
from rulesdsl.engine.events import Judged, LookedUp, Modified, Shifted
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.runtime import facts
from rulesdsl.engine.runtime.values import bounded_number
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.wording.english import in_english, worded
from rulesdsl.wording.messages import Listed, message, named_values
from rulesdsl.wording.phrases import Phrase

_MOST_REMEMBERED = 50_000


@attrs.frozen
class TableCell:
    keys: tuple[Keys, ...]
    value: Value
    row: str
    column: str
    site: Site  # of its row


@attrs.frozen(eq=False)
class Lookup:
    """A table at run time. It remembers which cell answered which arguments."""

    site: Site
    signature: Signature
    cells: tuple[TableCell, ...]
    covered: bool
    _found: dict[facts.Arguments, TableCell | None] = attrs.field(factory=dict, init=False)
    known: dict[facts.Arguments, Value] = attrs.field(factory=dict, init=False)  # generated code looks here first

    def find(self, world: RunWorld, arguments: facts.Arguments) -> TableCell | None:
        if arguments not in self._found:
            if len(self._found) >= _MOST_REMEMBERED:
                world.spend(len(self.cells))
                return self._search(arguments)
            if cell := self._found.setdefault(arguments, self._search(arguments)):
                self.known[arguments] = cell.value
        return self._found[arguments]

    def _search(self, arguments: facts.Arguments) -> TableCell | None:
        return next((cell for cell in self.cells if all(map(Keys.covers, cell.keys, arguments))), None)

    def named(self, arguments: facts.Arguments) -> tuple[tuple[str, Value], ...]:
        return tuple(zip((parameter.name for parameter in self.signature.parameters), arguments, strict=True))

    def inputs(self, arguments: facts.Arguments) -> Listed:
        return Listed(named_values(self.signature, arguments))

    def question(self, arguments: facts.Arguments) -> str:
        title, keys = self.signature.about.title or self.signature.name, self.inputs(arguments)
        if not arguments:
            return worded(message(Phrase.WHAT_IS, what=title.removesuffix("?")))
        phrase = Phrase.CHART_QUESTION if title.endswith("?") else Phrase.CHART_ENTRY
        return worded(message(phrase, chart=title.removesuffix("?"), keys=keys))


def look_up(world: RunWorld, table: Lookup, arguments: facts.Arguments) -> Any:
    signature = table.signature
    if signature.fact and (answer := facts.given(world, signature.name, arguments)) is not ABSENT:
        if world.listening:
            world.record(Judged(table.site, arguments, table.question(arguments), answer, True))
        return answer
    cell = table.find(world, arguments)
    if cell is None:
        if signature.fact:
            name, result = signature.name, signature.result
            return facts.ask(world, table.site, name, arguments, result, lambda: table.question(arguments))
        fix = "keep the key within the table's ends, or open them with a heading such as `7+` or `<=3`"
        raise Fault(f"table `{signature.name}` has no cell for {in_english(table.inputs(arguments))}", fix)
    if world.listening:
        world.record(LookedUp(cell.site, table.named(arguments), cell.row, cell.column, cell.value))
    if table.covered:
        world.reached.add(cell.site)
    return cell.value


def shift_key(
    world: RunWorld, site: Site, is_odds: bool, key: Number, by: int, columns: tuple[tuple[Number, int, Number], ...]
) -> Number:
    """A number in the column that lies `by` places from that of `key`."""
    world.spend(len(columns))
    place = sum((start, is_open) <= (key, 0) for start, is_open, _ in columns[1:])
    start, end = (columns[each][2] for each in (place, max(0, min(len(columns) - 1, place + by))))
    spelt = format_odds if is_odds else format_number
    world.record(Shifted(site, spelt(start if is_odds else key), by, spelt(end)))
    return end if by or is_odds else key


def product(amounts: list[Number]) -> Number:
    return math.prod(amounts)


def highest(amounts: list[Number]) -> Number:
    return max(amounts, default=0)


def lowest(amounts: list[Number]) -> Number:
    return min(amounts, default=0)


def combined(
    world: RunWorld,
    site: Site,
    arguments: facts.Arguments,
    lines: list[tuple[Site, Number]],
    combine: Callable[[list[Number]], Number],
) -> Number:
    result = bounded_number(world, combine([amount for _, amount in lines]))
    if world.listening:
        world.record(Modified(site, arguments, tuple(lines), result))
    return result


def constant(world: RunWorld, name: str, work_out: Callable[[RunWorld], Value]) -> Value:
    known = world.base.constants
    if name not in known:
        known[name] = world.hushed(work_out, world)  # or the trace would depend on who read it first
    return known[name]


def reach_row(world: RunWorld, rows: Mapping[str, Site], member: str) -> str:
    world.reached.add(rows[member])
    return member


def reach(world: RunWorld, sites: tuple[Site, ...], value: Any) -> Any:
    world.reached.update(sites)
    return value
