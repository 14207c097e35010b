"""Writes the call of a small define in line, as an expression. A fault in it still names the define and its caller."""

import ast

from rulesdsl.book import code
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Form
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import Module, local_name
from rulesdsl.engine.lower.scope import LoweringScope
from rulesdsl.engine.lower.sharing import Keeping

_LARGEST = 30  # nodes, those of its callees included
_LARGEST_COST = 150  # of a define that prices the moves of a search


def fits(module: Module, name: str) -> bool:
    """Only programs that play whole games are worth the longer code."""
    mode, summary, define = module.mode, module.summary, module.book.routines[name]
    if mode.table or mode.covered or mode.watched or mode.spied:
        return False

    def judge() -> bool:
        if not isinstance(define, Define) or define.signature.form is Form.CONST or define.signature.fact:
            return False
        largest = _LARGEST_COST if name in module.sharing.costs else _LARGEST
        is_small = name not in summary.metered and summary.of_routine(name).size <= largest
        has_lambda = any(isinstance(node, code.Lambda) for node in summary.nodes[name])
        is_plain = is_small and not has_lambda and module.sharing.keeping(name) is Keeping.NONE
        return is_plain and _is_expression(define.body or ())

    verdict: bool = module.once(("fits in line", name), judge)
    return verdict


def _is_expression(block: code.Block) -> bool:
    """Whether it only names values and forks, and every way through returns."""
    match block:
        case (code.Return(value), *_):
            return value is not None
        case (code.Let(), *rest):
            return _is_expression(tuple(rest))
        case (code.If(branches, otherwise), *rest):
            return all(_is_expression(each.body) for each in branches) and _is_expression(otherwise or tuple(rest))
    return False


def written_in_line(caller: LoweringScope, callee: LoweringScope, call: code.Call) -> ast.expr:
    define = caller.module.book.routines[call.name]
    assert isinstance(define, Define) and define.body
    callee.calls = caller.site(call.span), *caller.calls
    named = [_named(callee, define.inputs[each.index].local, caller.lower(each.value)) for each in call.arguments]
    for each in define.inputs:
        if local_name(each.local) not in callee.bound:
            assert each.default
            named.append(_named(callee, each.local, callee.lower(each.default)))
    return _after(named, _value(callee, define.body))


def _value(scope: LoweringScope, block: code.Block) -> ast.expr:
    match block:
        case (code.Return(value), *_) if value:
            return scope.lower(value)
        case (code.Let(local, value), *rest):
            return _after([_named(scope, local, scope.lower(value))], _value(scope, tuple(rest)))
        case (code.If(branches, otherwise), *rest):
            arms = [(scope.lower(each.condition), _value(scope, each.body)) for each in branches]
            result = _value(scope, otherwise or tuple(rest))
            for condition, then in reversed(arms):
                result = ast.IfExp(condition, then, result)
            return result
    raise AssertionError("it is no expression")


def _named(scope: LoweringScope, local: code.Local, value: ast.expr) -> ast.expr | None:
    """Bind a local. If its value must be worked out, this gives a test that does so, and always holds."""
    if isinstance(value, ast.Name | ast.Constant):
        scope.bound[local_name(local)] = value
        return None
    name = f"i{scope.module.next_number()}"
    scope.bound[local_name(local)] = py.name(name)
    return py.compare(ast.NamedExpr(py.target(name), value), ast.Is(), py.name(name))


def _after(tests: list[ast.expr | None], value: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.And(), [*filter(None, tests), value]) if any(tests) else value
