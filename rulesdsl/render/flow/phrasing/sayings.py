"""Decides whether a text of `words` would be said, when nothing is run and few values are known."""

from collections.abc import Mapping

import attrs

from rulesdsl.book import code
from rulesdsl.book.model import SayingCode
from rulesdsl.book.types import EnumType, Type, is_numeric, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.render.flow.phrasing.constants import UNDECIDED, Undecided, is_known
from rulesdsl.render.flow.phrasing.scope import Alias, Meaning, Scope

Names = Mapping[str, Meaning]

_OUTCOMES = ("value", "old", "change", "gained", "lost", "result")
_LOG_LINES = (Verb.BEGINS, Verb.ROLLS, Verb.CHANGES, Verb.SET, Verb.CLEARED, Verb.GIVES, Verb.LABEL, Verb.REFUSAL)


def scope_if_said(scope: Scope, verb: Verb, body: SayingCode, names: Names) -> Scope | Undecided | None:
    """The scope in which to phrase its holes. None if the next text is to be tried, and UNDECIDED if none is."""
    if not all(each.name in names for each in body.inputs):
        return None
    scope = attrs.evolve(scope, meanings={each.number: names[each.name] for each in body.inputs})
    for local, value in body.earlier:
        scope = scope.where(local, Alias(value, scope))
    if body.condition and (holds := scope.fold(body.condition)) is not True:
        return UNDECIDED if holds is UNDECIDED and _unknown_outcomes(scope, body.condition) else None
    if any(is_numeric(type_) or isinstance(type_, EnumType) for type_ in _unknown_outcomes(scope, body.holes)):
        return UNDECIDED  # "Place a {value} marker" needs the value itself
    if verb in _LOG_LINES and not scope.looks_up and any(is_unknown_number(scope, each) for each in body.holes):
        return None  # so does "checks TQ {unit.tq}"
    if verb is Verb.REFUSAL and any(isinstance(each, code.Comprehension) for each in code.walk(body.holes)):
        return None  # it names those at fault, and here there are none
    return scope


def _unknown_outcomes(scope: Scope, part: object) -> list[Type]:
    read = (node for node in code.walk(part) if isinstance(node, code.Variable) and node.local.name in _OUTCOMES)
    return [without_none(node.type) for node in read if not is_known(scope.fold(node))]


def is_unknown_number(scope: Scope, node: code.Expr) -> bool:
    return is_numeric(without_none(node.type)) and not is_known(scope.fold(node))
