"""Measures how much a reader must hold in mind to follow an expression in words.

The measure goes by the code and not by its phrases, so a diagram has the same shape in every language.
"""

from collections.abc import Iterator

from rulesdsl.book import code
from rulesdsl.book.code import Native

_MOST_IN_A_CLAUSE = 9
_MOST_IN_A_VALUE = 14
_MOST_IN_ALL = 18
_WEIGHTS: dict[type, float] = {
    code.Literal: 0,
    code.Variable: 0,
    code.Fit: 0,
    code.ListOfItems: 0,
    code.Format: 0,
    code.Read: 0.5,
    code.AttributeOf: 0.5,
    code.ArgumentOf: 0.5,
    code.Comprehension: 2,
    code.Conditional: 2,
}


def weight(node: code.Node) -> float:
    """An operation or a call counts 1, a field ½, and a comprehension or a conditional 2."""
    if isinstance(node, code.Lambda) and not node.is_key:
        return 0  # a search's cost is never phrased
    is_free = isinstance(node, code.Builtin) and node.native in (Native.NOT, Native.ANY, Native.ALL, Native.INDEX)
    return (0 if is_free else _WEIGHTS.get(type(node), 1)) + sum(map(weight, code.parts_of(node)))


def is_intricate(node: code.Expr) -> bool:
    """The clauses of an `and` or an `or` have a line each, so more of them can be borne."""
    weights = list(map(weight, _clauses(node)))
    return max(weights) > _MOST_IN_A_CLAUSE or sum(weights) > _MOST_IN_ALL


def is_too_long_to_define(node: code.Expr) -> bool:
    """The value of a local has a box to itself, and nothing to decide."""
    return weight(node) > _MOST_IN_A_VALUE


def _clauses(node: code.Expr) -> Iterator[code.Expr]:
    yield from node.operands if isinstance(node, code.Logic) else [node]


def has_intricate_part(block: code.Block) -> bool:
    """One that cannot go unsaid, as the working of a local or the arguments of a call can."""
    for node in code.walk(block):
        match node:
            case code.Branch(needed) | code.While(needed) | code.Assign(code.Read(), needed) | code.Remove(needed):
                if not isinstance(needed, code.Choose | code.ChooseSome) and is_intricate(needed):
                    return True
    return False
