"""Warns of declarations that nothing uses."""

from rulesdsl.base.diagnostics import Code
from rulesdsl.book.schema import REDEAL, SCORE, is_look
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.tree_queries import word_for
from rulesdsl.syntax import tree

_USED_BY_NAME = (
    tree.Const, tree.Die, tree.Enum, tree.EnumTable, tree.Kind, tree.Marker, tree.State,
    tree.Define, tree.Modifiers, tree.Table, tree.Chart, tree.Menu,
)  # fmt: skip
_USED_BY_BOTS = (SCORE, REDEAL)


def warn_of_unused(symtab: SymbolTable, top: str) -> None:
    """Only the top layer's, since a base may serve other layers. A name offered as a spelling fix counts as used."""
    for symbol in symtab.stack.of_sort(*_USED_BY_NAME):
        node = symbol.node
        assert isinstance(node, _USED_BY_NAME)
        name = node.name.text
        used = symbol in symtab.used or name in symtab.faults.suggested or name in _USED_BY_BOTS
        is_shown = isinstance(node, tree.Formula) or _is_look(symtab, name)
        if symbol.layer == top and not used and not is_shown:
            fix = "use it in a rule or an example, or remove it."
            message = f"{word_for(node)} `{name}` is never used"
            symtab.faults.warn(Code.UNUSED, message, node.name.span, "unused", fix=fix)


def _is_look(symtab: SymbolTable, name: str) -> bool:
    callee, terrain = symtab.callees.get(name), symtab.terrain.type if symtab.terrain else None
    return callee is not None and is_look(callee.signature, symtab.sides.type, terrain)
