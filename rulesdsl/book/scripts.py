"""The statements that only an example may hold, other than `expect`."""

import attrs

from rulesdsl.book import code
from rulesdsl.book.calls import bind, find_callee, refer_to
from rulesdsl.book.names import enums_with, result_of
from rulesdsl.book.scope import Scope
from rulesdsl.book.trees import noun_for
from rulesdsl.book.typerules import UNKNOWN
from rulesdsl.book.types import ListOf, Plain
from rulesdsl.syntax import tree


def check_script(scope: Scope, node: tree.Rolls | tree.Answers) -> code.Script:
    values = tuple(_scripted(scope, value) for value in node.values)
    return code.Script(isinstance(node, tree.Rolls), values, span=node.span)


def _scripted(scope: Scope, node: tree.Expr) -> code.Expr:
    """What a word means is not known until the roll or the question comes."""
    if isinstance(node, tree.ListOf):
        items = tuple(_scripted(scope, item) for item in node.items)
        return code.ListOfItems(items, span=node.span, type=ListOf(UNKNOWN))
    if isinstance(node, tree.Number) and (node.has_point or (len(node.span.text) > 1 and node.span.text[0] == "0")):
        return code.Literal(node.span.text, span=node.span, type=Plain.TEXT)  # it may be the label of a hex
    if isinstance(node, tree.Name) and not scope.find_local(node.text):
        symbol = scope.catalog.stack.find(node.text, scope.layer)
        if not (symbol and isinstance(symbol.node, tree.Const)):
            for entry in enums_with(scope, node.text):
                scope.refer(node.span, entry.symbol, entry.members[node.text].span)
            return code.Literal(node.text, span=node.span, type=Plain.TEXT)
    return scope.infer(node)


def check_given(scope: Scope, node: tree.Given) -> list[code.Stmt]:
    name, callee = node.fact, find_callee(scope, node.fact)
    if callee is None:
        facts = (key for key, each in scope.catalog.callees.items() if each.signature.fact)
        fix = "name a chart, or a define with `asks`."
        scope.faults.unknown(f"there is no fact `{name.text}`", name, facts, fix=fix)
        scope.skim([*(argument.value for argument in node.arguments or ()), node.value])
        return []
    refer_to(scope, callee, name, node.arguments or ())
    if not callee.signature.fact:
        message = f"`{name.text}` is {noun_for(callee.version.node)} that never asks, so it cannot be given"
        fix = 'only a chart, or a define with `asks "…"`, can be given.'
        scope.faults.error(message, name.span, "not a fact", fix=fix)
    arguments = None
    if node.arguments is not None:
        parameters = [attrs.evolve(each, optional=False) for each in callee.signature.parameters]
        arguments = tuple(each.value for each in bind(scope, name, parameters, node.arguments, as_declared=True))
    value = scope.need(node.value, result_of(scope, callee), f"the result of `{name.text}`")
    return [code.Given(name.text, arguments, value, span=node.span)]
