"""Decides which pure code a run remembers, and on which slots each shelf of its memo rests."""

import enum
import functools
from collections.abc import Iterable, Iterator

from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Book, Define, Flowchart, Menu, Modifiers
from rulesdsl.book.schema import Form
from rulesdsl.book.types import ListOf, MenuType, Plain, Type, innermost, list_depth, without_none
from rulesdsl.engine import memo
from rulesdsl.engine.lower.effect_summary import FIELD_REMOVED, MAP, NEW_UNITS, RECORDS, EffectSummary, Traits
from rulesdsl.engine.memo import Keys
from rulesdsl.kernel.world import HEX, REMOVED

_TO_A_GOAL = (Native.PATH_COST, Native.PATH, Native.NEAREST)
_LONG = (Native.EVERY, Native.LINE, Native.CROSSED, *code.SEARCHES)
# Two texts may be equal and yet be translated differently, and a passage's fraction is slow to hash.
_NO_KEYS = (Plain.TEXT, Plain.PASSAGE)
_SMALLEST = 40  # nodes of code that takes longer to run than to look up
_SIZE_OF_A_CALL, _SIZE_OF_A_ROUND = 4, 3
_GOES_ON = 0.6  # the chance of coming past a test that can end the work
_ROUNDS = {Native.NEIGHBORS: 6, Native.WITHIN: 19, Native.UNITS_IN: 1, Native.CROSSING: 1}


class Keeping(enum.Enum):
    NONE = enum.auto()
    BY_SLOT = enum.auto()  # until a slot that it can read is written
    BY_CELL = enum.auto()  # and beyond that, until a cell that it did read has changed


def keys_read(traits: Traits) -> Keys:
    spelt = {NEW_UNITS: memo.UNITS, RECORDS: memo.RECORDS, FIELD_REMOVED: REMOVED, REMOVED: memo.UNITS}
    return frozenset(spelt.get(key, key) for key in traits.reads)


def are_keys(locals_: Iterable[code.Local]) -> bool:
    return all(_depth(each.type) <= 1 and without_none(innermost(each.type)) not in _NO_KEYS for each in locals_)


class Sharing:
    """Mutable: it notes the shelves that the code being generated uses."""

    def __init__(self, book: Book, summary: EffectSummary, is_spied: bool) -> None:
        self._book = book
        self._summary = summary
        self._is_spied = is_spied
        self._sizes: dict[str, float] = {}  # of a call of each routine
        self._keepings: dict[str, Keeping] = {}
        self.shelves: dict[int, Keys] = {}
        self.lasting: set[int] = set()

    def keeping(self, name: str) -> Keeping:
        if not self._keepings:
            for each in filter(self._book.routines.__contains__, self._summary.callees_first):
                self._keepings[each] = self._judged(each)
                if self._keepings[each] is not Keeping.NONE:
                    self._sizes[each] = _SMALLEST / 2
        return self._keepings[name]

    def _judged(self, name: str) -> Keeping:
        routine, summary = self._book.routines[name], self._summary
        if not isinstance(routine, Define | Modifiers) or routine.signature.form is Form.CONST:
            return Keeping.NONE
        size = self._sizes[name] = self._usual_size(
            (routine.body or ()) if isinstance(routine, Define) else routine.lines
        )
        if name in summary.recursive or not are_keys(each.local for each in routine.inputs):
            return Keeping.NONE
        traits, nodes = summary.of_routine(name), summary.nodes[name]
        is_text = without_none(innermost(routine.signature.result)) is Plain.TEXT
        is_long = any(isinstance(node, code.Builtin) and node.native in _LONG for node in nodes)
        if not is_text and (traits.sweeps or (is_long and not self._is_spied)):
            return Keeping.BY_CELL
        # What follows from one hex's ground is never thrown away, and is asked for at every line of sight.
        is_of_ground = traits.reads == {MAP} and [each.local.type for each in routine.inputs] == [Plain.HEX]
        is_worth_it = size >= _SMALLEST / (1 + is_of_ground) and not self._is_spied and name not in self.costs
        return Keeping.BY_SLOT if is_worth_it else Keeping.NONE

    def is_worth_keeping(self, part: object, times: int = 1) -> bool:
        """A spy must be told of each call, so it keeps only what goes over the whole map."""
        return not self._is_spied and self._usual_size(part) >= _SMALLEST * times

    def _usual_size(self, part: object) -> float:
        """A guess at how many nodes are run: a loop goes round a few times, and half of what may be skipped is."""
        match part:
            case code.Logic(_, operands):
                return sum(self._usual_size(each) * _GOES_ON**place for place, each in enumerate(operands))
            case code.Conditional(condition, then, otherwise):
                return self._usual_size(condition) + self._usual_size((then, otherwise)) / 2
            case code.Branch(condition, body):
                return self._usual_size(condition) + self._usual_size(body) / 2
            case code.Comprehension() | code.For() | code.While():
                return _rounds(part) * (_SIZE_OF_A_ROUND + sum(map(self._usual_size, code.parts_of(part))))
            case code.Call(name):
                return _SIZE_OF_A_CALL + self._sizes.get(name, 0) + sum(map(self._usual_size, code.parts_of(part)))
            case code.Builtin(Native.REFUSAL):
                return self._summary.of(part).size
        size, share = float(isinstance(part, code.Node)), 1.0
        for each in code.parts_of(part):
            size += share * self._usual_size(each)
            share *= _GOES_ON if isinstance(each, code.If | code.Require) and _may_leave(each) else 1
        return size

    @functools.cached_property
    def costs(self) -> set[str]:
        """The defines that searches call for the cost of a move, which is once for each pair of hexes."""
        nodes = (node for nodes in self._summary.nodes.values() for node in nodes if isinstance(node, code.Lambda))
        return {node.body.name for node in nodes if isinstance(node.body, code.Call) and not node.is_key}

    @functools.cached_property
    def _assigned(self) -> set[str]:
        """The slots that the rules write to, other than by making or removing a unit."""
        nodes = (
            node
            for each in self._book.routines.values()
            if isinstance(each, Flowchart | Menu)
            for node in code.walk(each)
        )
        places = (
            it.place if isinstance(it, code.Assign) else it.source
            for it in nodes
            if isinstance(it, code.Assign | code.Draw)
        )
        return {HEX, *(place.slot.key for place in places if isinstance(place, code.Read))}

    def shelf(self, name: int, traits: Traits, keeping: Keeping = Keeping.BY_SLOT) -> int:
        keys = self.shelves[name] = keys_read(traits)
        if keys.isdisjoint(self._assigned) or (keeping is Keeping.BY_CELL and HEX not in keys):
            self.lasting.add(name)
        return name

    def cost_inputs(self, search: code.Builtin) -> list[code.Expr] | None:
        """All that the cost of a search for one of many goals takes from around it; None if it cannot be shared.

        A cost that reads only `u.side` is the same for all the units of a side.
        """
        cost = _cost(search)
        if cost is None:
            return None
        inner = {each.number for node in code.walk(cost) for each in code.introduced(node)}
        inputs = list(_taken(cost, inner))
        return inputs if all(_depth(each.type) <= 1 for each in inputs) else None


def _may_leave(node: code.Stmt) -> bool:
    return any(isinstance(each, code.Return | code.Require) for each in code.walk(node))


def _rounds(loop: code.Comprehension | code.For | code.While) -> int:
    """A guess."""
    source = loop.clauses[0].source if isinstance(loop, code.Comprehension) else getattr(loop, "source", None)
    return _ROUNDS.get(source.native, 2) if isinstance(source, code.Builtin) else 2


def _cost(node: code.Node) -> code.Lambda | None:
    match node:
        case code.Builtin(native, (_, goal, code.Lambda() as cost)) if native in _TO_A_GOAL:
            return cost if isinstance(goal.type, ListOf) else None
    return None


def _depth(type_: Type) -> int:
    """Of lists within a value. An action may hold any."""
    return 2 if isinstance(without_none(innermost(type_)), MenuType) else list_depth(type_)


def _taken(node: code.Node, inner: set[int]) -> Iterator[code.Expr]:
    match node:
        case code.Variable(local) | code.Read(_, code.Variable(local)) if local.number not in inner:
            yield node
        case _:
            for part in code.parts_of(node):
                yield from _taken(part, inner)
