"""Finds the work on a whole map that several calls may share, through `runtime.memo`."""

import functools
from collections.abc import Iterator

from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Book, Define
from rulesdsl.book.schema import Form
from rulesdsl.book.types import ListOf, MenuType, Plain, Type, list_depth, without_none
from rulesdsl.book.typing.compatibility import innermost
from rulesdsl.engine.lower.effect_summary import EffectSummary

_TO_A_GOAL = (Native.PATH_COST, Native.PATH, Native.NEAREST)


class Sharing:
    def __init__(self, book: Book, summary: EffectSummary) -> None:
        self._book = book
        self._summary = summary

    @functools.cached_property
    def reads(self) -> frozenset[str]:
        """The slots on which something remembered may rest, so that a write to one must drop it."""
        routines, summary = self._book.routines, self._summary
        defines = (summary.of_routine(name) for name in routines if self.remembers(name))
        costs = (summary.of(cost) for each in routines.values() for cost in map(_cost, code.walk(each)) if cost)
        return frozenset[str]().union(*(each.reads for each in (*defines, *costs)))

    def remembers(self, name: str) -> bool:
        """Whether it is a define that may go over the map, and whose arguments are quick to compare.

        Two texts may be equal and yet be translated differently, so none is given out for another.
        """
        routine, summary = self._book.routines[name], self._summary
        if not isinstance(routine, Define) or routine.signature.form is Form.CONST or name in summary.recursive:
            return False
        plain = all(_depth(each.local.type) == 0 for each in routine.inputs)
        return summary.of_routine(name).sweeps and plain and innermost(routine.signature.result) is not Plain.TEXT

    def cost_inputs(self, search: code.Builtin) -> list[code.Expr] | None:
        """All that the cost of a search for one of many goals takes from around it; None if it cannot be shared.

        A cost that reads only `u.side` is the same for all the units of a side.
        """
        cost = _cost(search)
        if cost is None or not self._summary.of(cost).reads <= self.reads:  # as in code that is typed later
            return None
        inner = {each.number for each in _introduced(cost)}
        inputs = list(_taken(cost, inner))
        return inputs if all(_depth(each.type) <= 1 for each in inputs) else None


def _cost(node: code.Node) -> code.Lambda | None:
    match node:
        case code.Builtin(native, (_, goal, code.Lambda() as cost)) if native in _TO_A_GOAL:
            return cost if isinstance(goal.type, ListOf) else None
    return None


def _depth(type_: Type) -> int:
    """Of lists within a value. An action may hold any."""
    return 2 if isinstance(without_none(innermost(type_)), MenuType) else list_depth(type_)


def _introduced(root: code.Node) -> Iterator[code.Local]:
    for node in code.walk(root):
        if isinstance(node, code.Comprehension):
            yield from (clause.local for clause in node.clauses)
        elif isinstance(node, code.Lambda):
            yield from node.parameters


def _taken(node: code.Node, inner: set[int]) -> Iterator[code.Expr]:
    match node:
        case code.Variable(local) | code.Read(_, code.Variable(local)) if local.number not in inner:
            yield node
        case _:
            for part in code.parts_of(node):
                yield from _taken(part, inner)
