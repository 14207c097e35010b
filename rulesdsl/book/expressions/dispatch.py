"""Type-checks any expression, by handing each form to the module that knows it."""

from collections.abc import Callable, Mapping
from typing import Any

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.numbers import simplest
from rulesdsl.book import code
from rulesdsl.book.expressions import access, builtins, comprehensions, effects, names, operators
from rulesdsl.book.scope import Scope, Test, faulty
from rulesdsl.book.tree_queries import quoted
from rulesdsl.book.types import ListOf, Plain, Type
from rulesdsl.book.typing.compatibility import UNKNOWN, item_of, list_of
from rulesdsl.book.typing.narrowing import meet
from rulesdsl.syntax import tree


class Checker(Scope):
    def infer(self, node: tree.Expr, hint: Type | None = None) -> code.Expr:
        expr = _FORMS[type(node)](self, node, hint)
        if expr.type is not Plain.NOTHING:
            return expr
        fix = "add `as` and a type." if isinstance(expr, code.Manual) else "give the flowchart a result, with `-> …`."
        message = f"{quoted(node.span)} gives no value"
        self.faults.error(Code.TYPE_MISMATCH, message, node.span, "a value is needed here", fix=fix)
        return faulty(node.span, expr)

    def perform(self, node: tree.Expr) -> code.Expr:
        """Check an expression that need not have a value."""
        return _FORMS[type(node)](self, node, None)

    def test(self, node: tree.Expr) -> Test:
        """It leaves in `facts` what holds either way."""
        match node:
            case tree.Unary("not"):
                test = operators.test_not(self, node)
            case tree.Logical():
                test = operators.test_logic(self, node)
            case tree.Compare():
                test = operators.test_comparison(self, node)
            case tree.Is():
                test = operators.test_is(self, node)
            case _:
                expr = self.coerce(self.infer(node, Plain.BOOL), Plain.BOOL, "a condition")
                return Test(expr, self.facts, self.facts)
        self.facts = meet([test.then, test.otherwise], self.symtab)
        return test


def _number(scope: Scope, node: tree.Number, hint: Type | None) -> code.Expr:
    return code.Literal(simplest(node.value), span=node.span, type=Plain.NUMBER if node.has_point else Plain.INT)


def _truth(scope: Scope, node: tree.Truth, hint: Type | None) -> code.Expr:
    return code.Literal(node.value, span=node.span, type=Plain.BOOL)


def _nothing(scope: Scope, node: tree.Nothing, hint: Type | None) -> code.Expr:
    return code.Literal(None, span=node.span, type=Plain.NONE)


def _text(scope: Scope, node: tree.Text, hint: Type | None) -> code.Expr:
    with scope.pure("`{…}` in a text"):
        parts = tuple(part.text if isinstance(part, tree.Plain) else scope.infer(part.value) for part in node.parts)
    if all(isinstance(part, str) for part in parts):
        return code.Literal(node.wording, span=node.span, type=Plain.TEXT)
    return code.Format(parts, span=node.span, type=Plain.TEXT)


def _list(scope: Scope, node: tree.ListOf, hint: Type | None) -> code.Expr:
    wanted = item_of(hint)
    if isinstance(hint, ListOf) and wanted is UNKNOWN:  # beside `[]`, which tells nothing
        wanted = None
    items = operators.infer_all(scope, node.items, wanted)
    type_ = list_of(operators.join_all(scope, items, "the items of a list")) if items else ListOf(UNKNOWN)
    return code.ListOfItems(tuple(items), span=node.span, type=scope.symtab.shallow(type_, node.span))


def _conditional(scope: Scope, node: tree.Conditional, hint: Type | None) -> code.Expr:
    test = scope.test(node.condition)
    arms = [(node.then, test.then), (node.otherwise, test.otherwise)]
    swapped = hint is None and names.vagueness(scope, node.then) > names.vagueness(scope, node.otherwise)
    values, ends = [], []
    for arm, scope.facts in reversed(arms) if swapped else arms:
        values.append(scope.infer(arm, hint))
        ends.append(scope.facts)
        hint = hint or values[0].type
    scope.facts = meet(ends, scope.symtab)
    then, otherwise = reversed(values) if swapped else values
    type_ = operators.join_all(scope, [then, otherwise], "the two results of `… if … else …`")
    return code.Conditional(test.expr, then, otherwise, span=node.span, type=type_)


def _condition(scope: Scope, node: tree.Expr, hint: Type | None) -> code.Expr:
    return scope.test(node).expr


def _unary(scope: Scope, node: tree.Unary, hint: Type | None) -> code.Expr:
    return scope.test(node).expr if node.operator == "not" else operators.infer_sign(scope, node)


def _lambda(scope: Scope, node: tree.Lambda, hint: Type | None) -> code.Expr:
    message = "only a search, such as `path`, and `sorted`, `unique` and `best` take a lambda"
    scope.faults.error(
        Code.MISPLACED, message, node.span, "not a value", fix="write a comprehension: `[… for x in xs]`."
    )
    return faulty(node.span)


_FORMS: Mapping[type, Callable[[Scope, Any, Type | None], code.Expr]] = {
    tree.Number: _number,
    tree.Truth: _truth,
    tree.Nothing: _nothing,
    tree.Text: _text,
    tree.ListOf: _list,
    tree.Comprehension: comprehensions.infer_comprehension,
    tree.Lambda: _lambda,
    tree.Name: names.infer_name,
    tree.Attribute: access.infer_attribute,
    tree.Index: access.infer_index,
    tree.Call: builtins.infer_call,
    tree.Unary: _unary,
    tree.Binary: operators.infer_binary,
    tree.Range: operators.infer_range,
    tree.Compare: _condition,
    tree.Is: _condition,
    tree.Logical: _condition,
    tree.Conditional: _conditional,
    tree.Roll: effects.infer_roll,
    tree.RollPool: effects.infer_roll,
    tree.Draw: effects.infer_draw,
    tree.Ask: effects.infer_ask,
    tree.Choose: effects.infer_choose,
    tree.ChooseSome: effects.infer_choose_some,
    tree.New: effects.infer_new,
    tree.Do: effects.infer_do,
    tree.Manual: effects.infer_manual,
}
