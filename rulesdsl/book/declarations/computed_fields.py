"""Declares computed fields, once those that are stored are known."""

from collections.abc import Mapping

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.book import code, model
from rulesdsl.book.analysis.call_graph import CallGraph
from rulesdsl.book.declarations.slots import is_built_in
from rulesdsl.book.layers.computed_fields import KindFormula, define_computed_fields
from rulesdsl.book.schema import ComputedField, Slot
from rulesdsl.book.symbol_table import ComputedEntry, SymbolTable
from rulesdsl.book.tree_queries import about
from rulesdsl.book.typing.compatibility import UNKNOWN
from rulesdsl.kernel.values import Home
from rulesdsl.syntax import tree


def declare_computed_fields(symtab: SymbolTable) -> None:
    for symbol, formulas in define_computed_fields(symtab.stack, symtab.lineages).items():
        eldest = formulas[0].kind
        original = [each for each in formulas if each.kind == eldest][-1]
        shared = symtab.resolve(original.field.type, original.layer)
        for each, version in zip(formulas, symbol.versions, strict=True):
            assert isinstance(version.node, tree.Formula)
            slot = Slot(Home.UNIT, each.field.name.text, shared, eldest, about=about(version.node, each.layer))
            if each.kind != eldest:
                _keep_type(symtab, each, original, slot)
            if is_built_in(symtab, each.kind, slot) or _is_stored(symtab, each):
                symtab.used.add(symbol)
                continue
            first = symtab.computed[each.kind].get(slot.name)
            symtab.computed[each.kind][slot.name] = ComputedEntry(slot, first.layer if first else each.layer, symbol)


def _keep_type(symtab: SymbolTable, child: KindFormula, original: KindFormula, slot: Slot) -> None:
    own = symtab.resolve(child.field.type, child.layer)
    if own != slot.type and UNKNOWN not in (own, slot.type):
        symtab.faults.error(
            Code.TYPE_MISMATCH,
            f"`{child.kind}` cannot turn `{slot.name}` from `{slot.type}` into `{own}`",
            child.field.type.span,
            f"`{own}` here",
            others=[Label(original.field.type.span, f"`{slot.type}` here")],
            fix=f"write `{slot.type}`: a rule may read it of any `{original.kind}`.",
        )


def _is_stored(symtab: SymbolTable, formula: KindFormula) -> bool:
    """Whether a kind above or below has a field or marker of its name. It is reported, if so."""
    name = formula.field.name
    kin = (*symtab.lineages[formula.kind], *symtab.family(formula.kind))
    stored = next((symtab.fields[kind][name.text].slot for kind in kin if name.text in symtab.fields[kind]), None)
    if stored:
        symtab.faults.error(
            Code.DUPLICATE,
            f"`{formula.kind}.{name.text}` cannot be both stored and computed",
            name.span,
            "computed here",
            others=[Label(stored.about.span, "stored here")] if stored.about.span else [],
            note="Rules and scenarios can set a stored field, and nothing can set a computed one.",
            fix="give one of them another name.",
        )
    return stored is not None


def computed_fields(
    symtab: SymbolTable, routines: Mapping[str, model.Routine], calls: CallGraph
) -> dict[str, ComputedField]:
    """For the schema, by the name of the routine that works each out."""
    found = {}
    for kind, entries in symtab.computed.items():
        for entry in (each for each in entries.values() if each.slot.kind == kind):
            key, slot = entry.symbol.name, entry.slot
            versions = [each.name for each in entry.symbol.versions if each.name in routines]
            reads = (node for name in versions for node in calls.nodes[name] if isinstance(node, code.Read))
            of_it = (it for it in reads if isinstance(it.owner, code.Variable) and it.owner.local.number == 0)
            found[key] = ComputedField(attrs.evolve(slot, has_start=False), frozenset(it.slot.name for it in of_it))
    return found
