"""Recognises the loops and comprehensions that have a shorter phrasing than the general one."""

from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.render.flow.phrasing.scope import bare


def uses(local: code.Local, part: object) -> int:
    return sum(isinstance(node, code.Variable) and node.local.number == local.number for node in code.walk(part))


def indexed_by(node: code.Expr) -> code.Expr | None:
    """The list of `0..count(list) - 1`."""
    match bare(node):
        case code.Binary(Operator.THROUGH, code.Literal(0), code.Binary(Operator.SUBTRACT, size, code.Literal(1))):
            return size.arguments[0] if isinstance(size, code.Builtin) and size.native is Native.COUNT else None
    return None


def is_everything(node: code.Expr) -> bool:
    return isinstance(node, code.Literal) or (isinstance(node, code.Builtin) and node.native is Native.EVERY)


def reads_item_once(items: code.Comprehension) -> bool:
    clause = items.clauses[0]
    is_whole = len(items.clauses) == 1 and not clause.condition and not indexed_by(clause.source)
    is_simple = not any(isinstance(each, code.Logic | code.Comprehension) for each in code.walk(items.item))
    return is_whole and is_simple and uses(clause.local, items.item) == 1


def in_place(phrased: str, stand_in: str) -> bool:
    """Whether a phrase such as "each of the firers" reads in place of an item: it stands once, and owns nothing."""
    _, found, after = phrased.partition(stand_in)
    return bool(found) and stand_in not in after and not after.startswith(("'", "’"))
