"""Type-checks the statements that only an example may hold: `rolls`, `answers`, `expect` and `given`."""

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.book import code
from rulesdsl.book.code import Claim
from rulesdsl.book.expressions.calls import bind, find_callee, refer_to
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.expressions.effects import side_of
from rulesdsl.book.expressions.names import enums_with, result_of
from rulesdsl.book.scope import Scope
from rulesdsl.book.tree_queries import noun_for
from rulesdsl.book.types import ListOf, MenuType, Plain
from rulesdsl.book.typing.compatibility import UNKNOWN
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
        symbol = scope.symtab.stack.find(node.text, scope.layer)
        if not (symbol and isinstance(symbol.node, tree.Const)):
            for entry in enums_with(scope, node.text):
                scope.refer(node.span, entry.symbol, entry.members[node.text].span)
            return code.Literal(node.text, span=node.span, type=Plain.TEXT)
    return scope.infer(node)


def check_assertion(scope: Checker, node: tree.Assertion) -> list[code.Stmt]:
    span = node.span
    match node:
        case tree.Expect():
            condition, scope.facts, _ = scope.test(node.condition)
            return [code.Expect(condition, span=span)]
        case tree.ExpectChooser(side, options):
            chooser = code.ExpectOfDecision(Claim.CHOOSER, (side_of(scope, side, "who chooses"),), span=span)
            if not options:
                return [chooser]
            listed = tuple(_scripted(scope, option) for option in options)
            return [chooser, code.ExpectOfDecision(Claim.OPTIONS, listed, span=span)]
        case tree.ExpectOffered(answer):
            return [code.ExpectOfDecision(Claim.OFFERED, (_scripted(scope, answer),), span=span)]
        case tree.ExpectRefused():
            return [_refused(scope, node)]
    return [_chance(scope, node)]


def _refused(scope: Checker, node: tree.ExpectRefused) -> code.Stmt:
    reason = scope.infer(node.reason) if node.reason else None
    known = scope.facts
    is_call = isinstance(node.subject, tree.Call | tree.Effect)
    subject = scope.perform(node.subject) if is_call else _scripted(scope, node.subject)
    scope.facts = known
    if isinstance(subject, code.Do) or (isinstance(subject, code.Call) and subject.effect):
        return code.ExpectRefusal(reason, subject, span=node.span)
    if isinstance(subject.type, MenuType):
        return code.ExpectRefusal(reason, code.Do(subject, span=subject.span, type=Plain.BOOL), span=node.span)
    if isinstance(node.subject, tree.Effect):
        fix = "name an answer, an action such as `Order(unit).fire(target)`, or a flowchart with its arguments."
        message = "this is nothing that the rules could refuse"
        scope.faults.error(Code.MISPLACED, message, subject.span, "not refusable", fix=fix)
    return code.ExpectOfDecision(Claim.REFUSED, (subject, reason) if reason else (subject,), span=node.span)


def _chance(scope: Checker, node: tree.ExpectChance) -> code.Stmt:
    chance = scope.need(node.chance, Plain.NUMBER, "a chance")
    known = scope.facts  # what is tried leaves the world as it was
    after = scope.perform(node.after) if node.after else None
    if after and isinstance(after.type, MenuType):
        after = code.Do(after, span=after.span, type=Plain.BOOL)
    condition = scope.test(node.condition).expr
    scope.facts = known
    return code.ExpectChance(chance, after, condition, span=node.span)


def check_given(scope: Scope, node: tree.Given) -> list[code.Stmt]:
    name, callee = node.fact, find_callee(scope, node.fact)
    if callee is None:
        facts = (key for key, each in scope.symtab.callees.items() if each.signature.fact)
        fix = "name a chart, or a define with `asks`."
        scope.faults.unknown(f"there is no fact `{name.text}`", name, facts, fix=fix)
        scope.skim([*(argument.value for argument in node.arguments or ()), node.value])
        return []
    refer_to(scope, callee, name, node.arguments or ())
    if not callee.signature.fact:
        message = f"`{name.text}` is {noun_for(callee.version.node)} that never asks, so it cannot be given"
        fix = 'only a chart, or a define with `asks "…"`, can be given.'
        scope.faults.error(Code.MISPLACED, message, name.span, "not a fact", fix=fix)
    arguments = None
    if node.arguments is not None:
        parameters = [attrs.evolve(each, optional=False) for each in callee.signature.parameters]
        arguments = tuple(each.value for each in bind(scope, name, parameters, node.arguments, as_declared=True))
    value = scope.need(node.value, result_of(scope, callee), f"the result of `{name.text}`")
    return [code.Given(name.text, arguments, value, span=node.span)]
