"""Warns of a layer's new members that a base's table takes only by its `*`."""

from collections.abc import Mapping

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.book import model
from rulesdsl.book.schema import Form
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.types import EnumType


def warn_of_unplaced_members(symtab: SymbolTable, routines: Mapping[str, model.Routine]) -> None:
    """A table of one key that names every member it knows, and has a `*` too, keeps that row for members to come."""
    for name, table in routines.items():
        if not (isinstance(table, model.Table) and table.signature.form is Form.TABLE and len(table.inputs) == 1):
            continue
        key, callee = table.signature.parameters[0].type, symtab.callees[name]
        rest = next((each for each in table.entries if each.keys[0].rest), None)
        if not (rest and isinstance(key, EnumType)) or name != callee.symbol.name:
            continue
        named = {value for each in table.entries for value in each.keys[0].values}
        left = {text: each for text, each in symtab.entry_of(key).members.items() if text not in named}
        if any(symtab.sees(callee.version.layer, each.layer) for each in left.values()):
            continue
        for text, member in left.items():
            assert member.span is not None
            symtab.faults.warn(
                Code.LAYER,
                f"`{name}` has a row for every other `{key}`, but none for `{text}`",
                member.span,
                "added here",
                others=[Label(rest.span, "so it gets this")],
                fix=f"give it a row, under `amend table {name}:`.",
            )
