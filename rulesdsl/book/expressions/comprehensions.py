"""Type-checks comprehensions, and the guards that one may have as the list of a `choose`."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.scope import Scope
from rulesdsl.book.tree_queries import about
from rulesdsl.book.types import ListOf, Plain, Type
from rulesdsl.book.typing.compatibility import UNKNOWN, item_of, list_of
from rulesdsl.syntax import tree


class GuardedOptions(NamedTuple):
    options: code.Comprehension  # those that are refused among them
    guards: tuple[code.Require, ...]
    offered: Type  # of an item that every guard has passed


def has_guards(node: tree.Comprehension) -> bool:
    return any(isinstance(each, tree.GuardClause) for each in node.clauses)


def infer_comprehension(scope: Scope, node: tree.Comprehension, hint: Type | None) -> code.Expr:
    if guard := next((each for each in node.clauses if isinstance(each, tree.GuardClause)), None):
        scope.faults.error(
            Code.MISPLACED,
            'only the list written after `choose … from` can give a reason, with `else "…"`',
            guard.reason.span,
            "nobody is shown this",
            fix="remove the reason, or write the list in the `choose` itself. An action gives reasons with `require`.",
        )
    return _checked(scope, node, item_of(hint), ()).options


def infer_guarded(scope: Scope, node: tree.Comprehension, item: Type | None) -> GuardedOptions:
    first = next(place for place, each in enumerate(node.clauses) if isinstance(each, tree.GuardClause))
    if late := next((each for each in node.clauses[first:] if not isinstance(each, tree.GuardClause)), None):
        message = "the tests that give a reason must come last"
        fix = 'move this above the first `if … else "…"`.'
        scope.faults.error(Code.MISPLACED, message, late.span, "this follows one", fix=fix)
    last = itertools.takewhile(lambda each: isinstance(each, tree.GuardClause), reversed(node.clauses))
    with scope.pure("a list with reasons"):
        return _checked(scope, node, item, [each for each in last if isinstance(each, tree.GuardClause)][::-1])


def _checked(
    scope: Scope, node: tree.Comprehension, hint: Type | None, guards: Sequence[tree.GuardClause]
) -> GuardedOptions:
    """`guards` are its last clauses. Any other clause with a reason is at fault, and is taken as a plain `if`."""
    clauses: list[code.Clause] = []
    outside = scope.facts
    with scope.nested():
        for clause in node.clauses[: len(node.clauses) - len(guards)]:
            if not isinstance(clause, tree.ForClause):
                condition, scope.facts, _ = scope.test(clause.condition)
                clauses.append(_filtered(clauses.pop(), condition, clause.span))
                continue
            source, item = scope.items(clause.items, "`for`")
            if not clauses:
                scope.before_repeating((node.value, node.clauses[1:]), node.span)
                outside = scope.facts
            clauses.append(code.Clause(scope.declare(clause.name, item), source, None))
        value = scope.infer(node.value, hint)
        checked = tuple(_guards(scope, guards))
        offered = scope.narrowed(value).type if guards else value.type
    scope.facts = outside
    type_ = scope.symtab.shallow(list_of(value.type), node.span)
    if value.type is UNKNOWN and any(clause.source.type == ListOf(UNKNOWN) for clause in clauses):
        type_ = ListOf(UNKNOWN)
    return GuardedOptions(code.Comprehension(value, tuple(clauses), span=node.span, type=type_), checked, offered)


def _filtered(clause: code.Clause, condition: code.Expr, span: Span) -> code.Clause:
    if clause.condition:
        condition = code.Logic(True, (clause.condition, condition), span=span, type=Plain.BOOL)
    return code.Clause(clause.local, clause.source, condition)


def _guards(scope: Scope, guards: Sequence[tree.GuardClause]) -> Iterator[code.Require]:
    for guard in guards:
        test = scope.test(guard.condition)
        scope.facts = test.otherwise
        reason = scope.infer(guard.reason)
        scope.facts = test.then
        yield code.Require(test.expr, reason, about(guard, scope.layer), span=guard.span)
