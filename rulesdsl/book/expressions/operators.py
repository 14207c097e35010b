"""Type-checks arithmetic, comparisons and logic, and finds the narrowing that each condition gives."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.expressions.names import vagueness
from rulesdsl.book.scope import Scope, Test, faulty
from rulesdsl.book.tree_queries import quoted, some_of
from rulesdsl.book.types import (
    EnumType,
    KindType,
    ListOf,
    Maybe,
    MenuType,
    Plain,
    Type,
    is_numeric,
    is_whole,
    without_none,
)
from rulesdsl.book.typing.compatibility import UNKNOWN, item_of, may_be_none
from rulesdsl.book.typing.narrowing import Facts, meet
from rulesdsl.syntax import tree


def number(scope: Scope, expr: code.Expr, user: str) -> code.Expr:
    expr = scope.present(expr, f"{user} needs a number")
    if is_numeric(expr.type):
        return expr
    fix = "give a number."
    if expr.type is Plain.DIE:
        fix = f"to throw it, write `roll {expr.span.text}`."
    elif expr.type is Plain.BOOL:
        fix = "turn it into one, as in `1 if … else 0`."
    elif isinstance(expr.type, EnumType):
        fix = "to move along an enum, use `shift(member, n)`."
    return scope.reject(expr, f"{user} needs a number", fix)


def numeric_type(*operands: code.Expr) -> Type:
    if any(each.type is UNKNOWN for each in operands):
        return UNKNOWN
    return Plain.INT if all(is_whole(each.type) for each in operands) else Plain.NUMBER


def infer_sign(scope: Scope, node: tree.Unary) -> code.Expr:
    operand = number(scope, scope.infer(node.operand), f"`{node.operator}`")
    if node.operator == "+":
        return attrs.evolve(operand, span=node.span)
    if isinstance(operand, code.Literal) and isinstance(operand.value, int | Fraction):
        return code.Literal(-operand.value, span=node.span, type=operand.type)
    return code.Builtin(Native.NEGATE, (operand,), span=node.span, type=numeric_type(operand))


def infer_binary(scope: Scope, node: tree.Binary, hint: Type | None) -> code.Expr:
    if node.operator == "+":
        left, right = infer_pair(scope, node.left, node.right, hint if item_of(hint) else None)
    else:
        left, right = scope.infer(node.left), scope.infer(node.right)
    if node.operator == "-" and isinstance(left.type, ListOf):
        return scope.reject(left, "`-` needs a number", "use `-=`, or `[x for x in xs if x not in ys]`.")
    return combine(scope, Operator(node.operator), left, right, node.span)


def combine(scope: Scope, operator: Operator, left: code.Expr, right: code.Expr, span: Span) -> code.Expr:
    user = f"`{operator}`"
    type_: Type | None = UNKNOWN
    if left.type is UNKNOWN or right.type is UNKNOWN:
        return faulty(span, left, right)
    if isinstance(without_none(left.type), ListOf) and operator in "+-":
        left, right = scope.present(left, f"{user} needs a list"), scope.present(right, f"{user} needs a list")
        type_ = scope.symtab.join(left.type, right.type)
        if type_ is None:
            scope.mismatch(right, left.type, f"what {user} takes here")
    elif without_none(left.type) is Plain.TEXT and operator is Operator.ADD:
        left, type_ = scope.present(left, "`+` needs a text"), Plain.TEXT
        right = scope.present(right, "`+` needs a text")
        if right.type is not Plain.TEXT:
            scope.reject(right, "`+` joins a text only to a text", 'put the value in the text: `"… {value}"`.')
    else:
        left = number(scope, left, user)
        right = right if left.type is UNKNOWN else number(scope, right, user)
        type_ = numeric_type(left, right)
        if type_ is not UNKNOWN and operator in (Operator.DIVIDE, Operator.FLOOR_DIVIDE):
            type_ = Plain.NUMBER if operator is Operator.DIVIDE else Plain.INT
    return code.Binary(operator, left, right, span=span, type=type_ or UNKNOWN)


def infer_range(scope: Scope, node: tree.Range, hint: Type | None) -> code.Expr:
    low, high = scope.need(node.low, Plain.INT, "an end of `..`"), scope.need(node.high, Plain.INT, "an end of `..`")
    return code.Binary(Operator.THROUGH, low, high, span=node.span, type=ListOf(Plain.INT))


def _same(type_: Type) -> Type | None:
    return type_


def infer_pair(
    scope: Scope,
    left: tree.Expr,
    right: tree.Expr,
    hint: Type | None = None,
    rightward: Callable[[Type], Type | None] = _same,
    leftward: Callable[[Type], Type | None] = _same,
) -> tuple[code.Expr, code.Expr]:
    """Check first the operand that can say what members the other means."""
    if hint is None and vagueness(scope, left) > vagueness(scope, right):
        second = scope.infer(right)
        return scope.infer(left, leftward(second.type)), second
    first = scope.infer(left, hint)
    return first, scope.infer(right, hint or rightward(first.type))


def join_all(scope: Scope, exprs: Sequence[code.Expr], what: str) -> Type:
    """`what` names them all: `the items of a list`."""
    joined: Type = UNKNOWN
    for expr in exprs:
        wider = scope.symtab.join(joined, expr.type)
        if wider is None:
            scope.faults.error(
                Code.TYPE_MISMATCH,
                f"{what} must be of one type",
                expr.span,
                f"this is `{expr.type}`",
                others=[Label(exprs[0].span, f"this is `{exprs[0].type}`")],
                fix="change one of them.",
            )
            return UNKNOWN
        joined = wider
    # Without a fault, an unknown type is that of something like `min([])`, which never gives a value.
    troubled = scope.faults.failed or scope.faults.excused or scope.guessed
    return UNKNOWN if troubled and any(expr.type is UNKNOWN for expr in exprs) else joined


def infer_all(scope: Scope, nodes: Sequence[tree.Expr], hint: Type | None) -> list[code.Expr]:
    """Values that are to share a type. The vague ones wait for the others."""
    found: dict[int, code.Expr] = {}
    for place in sorted(range(len(nodes)), key=lambda place: 0 if hint else vagueness(scope, nodes[place])):
        found[place] = scope.infer(nodes[place], hint)
        hint = hint or found[place].type
    return [found[place] for place in range(len(nodes))]


# Conditions


def test_not(scope: Scope, node: tree.Unary) -> Test:
    return _negated(scope.test(node.operand), node.span)


def _negated(test: Test, span: Span) -> Test:
    return Test(code.Builtin(Native.NOT, (test.expr,), span=span, type=Plain.BOOL), test.otherwise, test.then)


def test_logic(scope: Scope, node: tree.Logical) -> Test:
    conjunction = node.operator == "and"
    operands: list[code.Expr] = []
    stops: list[Facts] = []
    for operand in node.operands:
        test = scope.test(operand)
        operands.append(test.expr)
        stops.append(test.otherwise if conjunction else test.then)
        scope.facts = test.then if conjunction else test.otherwise
    expr = code.Logic(conjunction, tuple(operands), span=node.span, type=Plain.BOOL)
    stopped = meet(stops, scope.symtab)
    return Test(expr, scope.facts, stopped) if conjunction else Test(expr, stopped, scope.facts)


def test_comparison(scope: Scope, node: tree.Compare) -> Test:
    operator, calm = Operator(node.operator), scope.disturbances
    membership = operator in (Operator.IN, Operator.NOT_IN)
    if membership:
        left, right = infer_pair(scope, node.left, node.right, None, ListOf, item_of)
    else:
        left, right = infer_pair(scope, node.left, node.right)
    matched = unmatched = scope.facts
    if membership:
        right = scope.present(right, f"`{operator}` needs a list")
        item = item_of(right.type) or scope.reject(right, f"`{operator}` needs a list", "write `[a, b]`.").type
        if _comparable(scope, left, right, item) and isinstance(left.type, Maybe) and not may_be_none(item):
            matched = scope.knowing(matched, left, left.type.inner)
    elif operator not in (Operator.EQUAL, Operator.UNEQUAL):
        left, right = _ordered(scope, left, operator), _ordered(scope, right, operator)
        _comparable(scope, left, right, right.type)
        matched = unmatched = scope.facts
    elif _comparable(scope, left, right, right.type):
        for one, other in ((left, right), (right, left)):
            if isinstance(one.type, Maybe) and other.type is Plain.NONE:
                unmatched = scope.knowing(unmatched, one, one.type.inner)
            elif isinstance(one.type, Maybe) and not may_be_none(other.type):
                matched = scope.knowing(matched, one, one.type.inner)
            elif other.type is Plain.NONE:
                _warn_if_hex(scope, one)
    if scope.disturbances != calm:  # the second operand may have changed what the first has read
        matched = unmatched = scope.facts
    expr = code.Binary(operator, left, right, span=node.span, type=Plain.BOOL)
    negative = operator in (Operator.UNEQUAL, Operator.NOT_IN)
    return Test(expr, unmatched, matched) if negative else Test(expr, matched, unmatched)


def _warn_if_hex(scope: Scope, expr: code.Expr) -> None:
    if isinstance(expr, code.Builtin) and expr.native is Native.HEX_OF:
        note = "Reading the hex of a unit that is off the map stops the run."
        fix = f"test `{expr.arguments[0].span.text}.on_map`."
        message = f"{quoted(expr.span)} is never none"
        scope.faults.warn(Code.TYPE_MISMATCH, message, expr.span, "this is `Hex`", note=note, fix=fix)


def _ordered(scope: Scope, expr: code.Expr, operator: Operator) -> code.Expr:
    expr = scope.present(expr, f"`{operator}` needs a value on each side")
    if is_numeric(expr.type) or isinstance(expr.type, EnumType):
        return expr
    fix = f"to throw it, write `roll {expr.span.text}`." if expr.type is Plain.DIE else "use `==` or `!=`."
    return scope.reject(expr, f"`{operator}` needs numbers or members of an enum", fix)


def _comparable(scope: Scope, left: code.Expr, right: code.Expr, other: Type) -> bool:
    if scope.symtab.join(left.type, other) is not None:
        return True
    scope.faults.error(
        Code.TYPE_MISMATCH,
        f"`{left.type}` cannot be compared with `{other}`",
        right.span,
        f"this is `{right.type}`",
        others=[Label(left.span, f"this is `{left.type}`")],
        note="They could never be equal.",
        fix="compare values of one type.",
    )
    return False


def test_is(scope: Scope, node: tree.Is) -> Test:
    subject = scope.infer(node.value)
    what = sort_named(scope, subject, node.kind.names)
    expr = code.Is(subject, what, span=node.span, type=Plain.BOOL)
    test = Test(expr, scope.knowing(scope.facts, subject, narrower(scope, subject.type, what)), scope.facts)
    return _negated(test, node.span) if node.negated else test


def narrower(scope: Scope, given: Type, what: Type) -> Type:
    inner = without_none(given)
    return inner if what is not UNKNOWN and scope.symtab.fits(inner, what) else what


def sort_named(scope: Scope, subject: code.Expr, names: Sequence[tree.Name]) -> Type:
    """The kind or action that `subject is …` names."""
    symtab, inner, name = scope.symtab, without_none(subject.type), names[-1]
    if isinstance(inner, MenuType) and [each.text for each in names[:-1]] in ([], [inner.name]):
        actions = symtab.actions_of(inner.name)
        if symtab.has_member(actions, name.text, scope.layer):
            scope.refer(name.span, None, actions.members[name.text].span)
            for menu in names[:-1]:
                scope.refer(menu.span, None, symtab.callees[inner.name].signature.about.span)
            return MenuType(inner.name, name.text)
        fix = f"it has {some_of(actions.members) or 'none'}."
        scope.faults.unknown(f"`{inner.name}` has no action `{name.text}`", name, actions.members, fix=fix)
    elif isinstance(inner, KindType | MenuType):
        what = symtab.named_type(names[0], scope.layer)
        if what is UNKNOWN or (isinstance(what, KindType) and len(names) == 1 and symtab.join(inner, what)):
            return what
        span = names[0].span.to(name.span)
        others = [Label(subject.span, f"this is `{subject.type}`")]
        fix = f"name a kind or action of `{inner}`."
        message = f"`{inner}` is never {quoted(span)}"
        scope.faults.error(Code.TYPE_MISMATCH, message, span, "unrelated", others=others, fix=fix)
    else:
        scope.reject(subject, "`is` tests a unit, a record or an action", "to compare values, use `==`.")
    return UNKNOWN
