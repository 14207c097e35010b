"""A one-line description of each declared name, for an editor's hovers and completions."""

from collections.abc import Iterator

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.layers.stack import DeclarationVersion, Symbol
from rulesdsl.book.schema import About, Form, Slot
from rulesdsl.book.symbol_table import Callee, EnumEntry, SymbolTable
from rulesdsl.book.tree_queries import about, first_line, word_for
from rulesdsl.book.types import Plain
from rulesdsl.kernel.values import Home, to_text
from rulesdsl.syntax import tree


@attrs.frozen
class Term:
    name: str
    sort: str  # the keyword that declares it, or else `member`, `column`, `field`, `handler` or `local`
    heading: str  # much as it is declared: `define cover(h: Hex) -> Int`
    about: About
    owner: str = ""  # the enum, kind, menu or flowchart that it belongs to


def glossary(symtab: SymbolTable) -> dict[Span, Term]:
    """By the place of the name that declares each."""
    terms = [
        Term(span.text.strip("`"), "local", f"{span.text}: {type_}", About(span))
        for span, type_ in symtab.locals.items()
    ]
    for symbol in symtab.stack.symbols.values():
        terms += [term for version in symbol.versions if (term := _declared(symtab, symbol, version))]
    for entry in (symtab.sides, *symtab.enums.values()):
        terms += _members(entry)
    for owner, fields in ((None, symtab.states), *symtab.fields.items()):
        terms += [_slot(each.slot, owner) for each in fields.values()]
    for version, outline in symtab.outlines.items():
        host = symtab.callees[version.name].symbol.name if version.name in symtab.callees else version.name
        for step in (outline.steps | outline.handlers).values():
            word, name = word_for(step.node), step.node.name.text
            terms.append(Term(name, word, f"{word} {host}.{name}", about(step.node, step.layer), host))
    return {term.about.span: term for term in terms if term.about.span}


def parameters_of(callee: Callee) -> list[tuple[str, str]]:
    """The name of each that a call gives, and how it is declared. An action's leave out those of its menu."""
    node = callee.version.node
    shared = len(callee.parameters) - len(node.parameters) if isinstance(node, tree.Action) else 0
    found = []
    for parameter, written in zip(callee.signature.parameters[shared:], callee.parameters[shared:], strict=True):
        default = f" = {first_line(written.node.default.span).text}" if written.node.default else ""
        found.append((parameter.name, f"{written.node.name.span.text}: {parameter.type}{default}"))
    return found


def result_text(callee: Callee) -> str:
    result = callee.signature.result
    return "" if result is Plain.NOTHING or callee.signature.form is Form.MENU else f" -> {result}"


def _declared(symtab: SymbolTable, symbol: Symbol, version: DeclarationVersion) -> Term | None:
    node = version.node
    if isinstance(node, tree.Sides | tree.Example | tree.Invariant | tree.Handler):
        return None
    word, callee = word_for(node), symtab.callees.get(version.name)
    if isinstance(node, tree.Formula) and callee:
        formula = node.span.text.partition("=>")[2].strip()
        heading, kind = f"{symbol.name}: {callee.signature.result} => {formula}", callee.signature.parameters[0].type
        return Term(node.field, "field", heading, about(node, version.layer), str(kind))
    heading = f"{word} {node.name.span.text}"
    if isinstance(node, tree.Const) and callee:
        heading += f": {callee.signature.result} = {first_line(node.value.span).text}"
    elif callee:
        parameters = ", ".join(text for _, text in parameters_of(callee))
        heading = f"{word} {symbol.name}({parameters}){result_text(callee)}"
    elif isinstance(node, tree.Die):
        heading += f": {', '.join(face.span.text for face in node.faces)}"
    elif isinstance(node, tree.Kind) and node.parent:
        heading += f" is {node.parent.span.text}"
    elif isinstance(node, tree.Scenario):
        heading += f": {node.path.span.text}"
    elif entry := symtab.enums.get(symbol.name):
        heading += f": {', '.join(entry.members)}"
    owner = node.menu.text if isinstance(node, tree.Action) else ""
    return Term(node.name.text, word, heading, about(node, version.layer), owner)


def _members(entry: EnumEntry) -> Iterator[Term]:
    owner, chart = entry.type.name, entry.chart
    columns = chart.attributes if chart else {}
    for name, member in entry.members.items():
        row = chart.rows.get(name) if chart else None
        cells = (f"\n    {column} = {to_text(each.values.get(name))}" for column, each in columns.items())
        written = attrs.evolve(row or About(layer=member.layer or ""), span=member.span)
        yield Term(name, "member", f"{owner}.{name}{''.join(cells)}", written, owner)
    for name, column in entry.attributes.items():
        written = About(entry.columns[name], layer=column.layer)
        yield Term(name, "column", f"{owner}.{name}: {column.node}", written, owner)


def _slot(slot: Slot, owner: str | Plain | None) -> Term:
    sort = "state" if slot.home is Home.STATE else "marker" if slot.marker else "field"
    name = {"state": f"state {slot.name}", "marker": f"marker {slot.name} on {owner}"}.get(sort, f"{owner}.{slot.name}")
    heading = f"{name}: {slot.type}"
    if slot.secret:
        heading = f"secret {heading}"
    if slot.per:
        heading += f" per {slot.per}"
    if slot.until:
        heading += f" until {slot.until}"
    return Term(slot.name, sort, heading, slot.about, str(owner or ""))
