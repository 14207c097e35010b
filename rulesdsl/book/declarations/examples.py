"""Checks examples and invariants."""

import functools
from collections.abc import Callable, Mapping

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import Fix
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.code import Block
from rulesdsl.book.editor.incremental import Reuse
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.layers.sources import CastOf
from rulesdsl.book.layers.stack import Symbol
from rulesdsl.book.model import Example, Invariant, Retirement
from rulesdsl.book.scope import Scope
from rulesdsl.book.statements.blocks import BlockRole, Body
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.tree_queries import about
from rulesdsl.book.types import Plain
from rulesdsl.book.typing.writes import Writes
from rulesdsl.syntax import tree


def check_examples(symtab: SymbolTable, writes: Writes, cast_of: CastOf, reuse: Reuse) -> tuple[Example, ...]:
    """An example that names units of a scenario which is not known cannot be checked in full, and is left out."""
    examples, retired = [], _retirements(symtab)
    for symbol in symtab.stack.of_sort(tree.Example):
        node, layer = symbol.node, symbol.last.layer
        assert isinstance(node, tree.Example)
        with symtab.faults.inside("", node):
            path = _scenario_path(symtab, node.using, layer) if isinstance(node.using, tree.Name) else node.using
            cast = cast_of(path.span, path.text) if path else None if node.using else {}
            check = functools.partial(_body, symtab, writes, node, layer, cast)
            body = reuse.checked(symbol, symbol.name, cast, check)
        named = node.using.text if isinstance(node.using, tree.Name) else None
        if body is not None:
            examples.append(Example(body, path.text if path else None, about(node, layer), named, retired.get(symbol)))
    return tuple(examples)


def _retirements(symtab: SymbolTable) -> dict[Symbol, Retirement]:
    """A title that no base has is only warned of, so that a layer goes on working when its base drops an example."""
    stack, retired = symtab.stack, {}
    titled = [(each, title) for each in stack.of_sort(tree.Example) if (title := each.node.title)]
    for node, layer in ((each.node, each.layer) for each in stack.retirements):
        inherited = [pair for pair in titled if pair[0].last.layer != layer and stack.sees(layer, pair[0].last.layer)]
        found = [(symbol, title) for symbol, title in inherited if title.text == node.example.text]
        for symbol, title in found:
            symtab.refer(node.example.span, None, title.span)
            retired[symbol] = Retirement(node.reason.text, about(node, layer))
        if not found:
            fix = symtab.faults.suggestion(node.example.text, (title.text for _, title in inherited))
            fix = fix or "write the title exactly as the base has it. An example of this rulebook can just be removed."
            message = "no base has an example with this title"
            symtab.faults.warn(Code.UNKNOWN_NAME, message, node.example.span, "not found", fix=fix)
        if not node.reason.text.strip():
            fix = "say which rule of this layer makes the example untrue."
            message = "a retired example needs a reason"
            symtab.faults.error(Code.DECLARATION, message, node.reason.span, "empty", fix=fix)
    return retired


def _body(
    symtab: SymbolTable, writes: Writes, node: tree.Example, layer: str, cast: Mapping[str, str] | None
) -> Block | None:
    scope = Checker(symtab, writes, layer)
    set_cast(scope, cast, "if it is a unit of a scenario, the example needs `using {}`; otherwise declare it.".format)
    body = Body(scope, BlockRole.EXAMPLE, Plain.NOTHING).statements(node.body)
    return None if scope.guessed else body


def set_cast(scope: Scope, cast: Mapping[str, str] | None, how: Callable[[str], Fix]) -> None:
    """Where units go by their ids, an unknown name is likely to be one. `how` says how to name a scenario."""
    scope.cast = cast
    scenarios = [key.removeprefix("scenario ") for key in scope.symtab.stack.named(scope.layer, tree.Scenario)]
    if cast:
        ids = listing((f"`{each}`" for each in cast), "or", 6)
        scope.if_unknown = f"the scenario has no unit of this id: use {ids}, or add it there."
    elif scenarios:
        name = "intro" if "intro" in scenarios else scenarios[0]
        scope.if_unknown = how(name)


def _scenario_path(symtab: SymbolTable, name: tree.Name, layer: str) -> tree.Plain | None:
    symbol = symtab.stack.find(f"scenario {name.text}", layer)
    if symbol and isinstance(symbol.node, tree.Scenario):
        symtab.refer(name.span, symbol)
        return symbol.node.path
    known = (key.removeprefix("scenario ") for key in symtab.stack.named(layer, tree.Scenario))
    fix = 'declare it, or give the path of a file: `using "setup.yaml"`.'
    symtab.faults.unknown(f"there is no scenario `{name.text}`", name, known, fix=fix)
    return None


def check_invariants(symtab: SymbolTable, writes: Writes) -> tuple[Invariant, ...]:
    invariants = []
    for symbol in symtab.stack.of_sort(tree.Invariant):
        node, layer = symbol.node, symbol.last.layer
        assert isinstance(node, tree.Invariant)
        scope = Checker(symtab, writes, layer)
        with symtab.faults.inside("", node), scope.pure("an invariant"):
            condition, _, scope.facts = scope.test(node.condition)
            invariants.append(Invariant(condition, scope.infer(node.reason), about(node, layer)))
    return tuple(invariants)
