"""Checks `shift(key, n)` where it gives a table a number, and so moves along that table's own headings.

The headings become part of the caller's code, so that a change to them is a change to it.
"""

import itertools

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.scope import Scope, faulty
from rulesdsl.book.symbol_table import Callee
from rulesdsl.book.tables.gaps import KeyHeading
from rulesdsl.book.tables.keys import Band
from rulesdsl.book.tables.rows import headings_of
from rulesdsl.book.tree_queries import place_of
from rulesdsl.book.types import ListOf, Plain, is_numeric
from rulesdsl.book.typing.compatibility import widened
from rulesdsl.syntax import tree

_SHIFT = "shift"


def shifted_key(scope: Scope, callee: Callee, index: int, node: tree.Expr) -> code.Expr | None:
    """None unless the argument is such a shift."""
    parameter, table = callee.signature.parameters[index], _table_beneath(scope, callee)
    match node:
        case tree.Call(tree.Name("shift"), (tree.Argument(None, key), tree.Argument(None, by))):
            if not (table and is_numeric(parameter.type)) or scope.symtab.stack.find(_SHIFT, scope.layer):
                return None
        case _:
            return None
    type_ = widened(parameter.type)
    arguments = scope.need(key, type_, f"`{parameter.name}`"), scope.need(by, Plain.INT, "the number of columns")
    headings = headings_of(scope.symtab, table, index) if index < len(table.signature.parameters) else []
    if (bands := _columns(scope, table, headings, node)) is None:
        return faulty(node.span, *arguments)
    columns = tuple((band.sample if band.low is None else band.low, int(band.low_open), band.sample) for band in bands)
    known = code.Literal(columns, span=node.span, type=ListOf(ListOf(Plain.NUMBER)))
    return code.Builtin(Native.SHIFT_KEY, (*arguments, known), span=node.span, type=type_)


def _table_beneath(scope: Scope, callee: Callee) -> Callee | None:
    """The table itself, or the one that a define has been wrapped round."""
    versions = callee.symbol.up_to(callee.version)
    tables = [each for each in versions if isinstance(each.node, tree.Table | tree.Chart)]
    return scope.symtab.callees[tables[-1].name] if tables else None


def _columns(scope: Scope, table: Callee, headings: list[KeyHeading], node: tree.Expr) -> list[Band] | None:
    """In ascending order. None after a fault."""
    by_band = {each.keys.bands[0]: each for each in headings if len(each.keys.bands) == 1}
    bands = sorted(by_band, key=lambda band: band.sample)
    loose = [each for each in headings if len(each.keys.bands) != 1]
    loose += [by_band[b] for a, b in itertools.pairwise(bands) if a.covers(b.sample) or b.covers(a.sample)]
    if bands and not loose:
        return bands
    label, fix = "it has no headings yet", "give the chart a key for the shifts, so that the player is told of them."
    if loose:
        label, fix = "this is no single column", "give each column one number or one band, the same in every row."
    others = [Label(loose[0].cell.span if loose else place_of(table.version.node), label)]
    message = f"the columns of `{table.symbol.name}` cannot be shifted along"
    scope.faults.error(Code.TABLE, message, node.span, "shifted here", others=others, fix=fix)
    return None
