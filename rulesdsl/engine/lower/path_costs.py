"""Finds how a path search's cost function depends on the hex that is left, so that fewer moves need pricing."""

from rulesdsl.book import code
from rulesdsl.book.model import Book, Define, Modifiers
from rulesdsl.kernel.paths import Origin


def origin_of(book: Book, cost: code.Expr) -> Origin:
    assert isinstance(cost, code.Lambda)
    here, there = (parameter.number for parameter in cost.parameters)
    return _use_in(book, cost.body, here, there, frozenset())


def _use_in(book: Book, root: object, here: int, there: int, within: frozenset[str]) -> Origin:
    """`here` and `there` are the numbers of the locals that hold the two hexes. Where in doubt, the origin matters."""
    nodes = list(code.walk(root))
    unexplained = sum(_local(node) == here for node in nodes)
    found = Origin.IGNORED
    for node in nodes:
        match node:
            case code.Assign(place=place) if _local(place) in (here, there):
                return Origin.MATTERS
            case code.Builtin(code.Native.CROSSING, ends) if set(map(_local, ends)) == {here, there}:
                found, unexplained = max(found, Origin.HEXSIDE), unexplained - 1
            case code.Call(name, arguments) if here in (_local(each.value) for each in arguments):
                callee, places = book.routines[name], {_local(each.value): each.index for each in arguments}
                if name in within or there not in places or not isinstance(callee, Define | Modifiers):
                    return Origin.MATTERS
                if callee.signature.fact:  # it can be answered for one pair of hexes
                    return Origin.MATTERS
                left, entered = (callee.inputs[places[each]].local.number for each in (here, there))
                found, unexplained = max(found, _use_in(book, callee, left, entered, within | {name})), unexplained - 1
    return Origin.MATTERS if unexplained else found


def _local(node: object) -> int | None:
    return node.local.number if isinstance(node, code.Variable) else None
