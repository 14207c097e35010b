"""Measures: the quantity that `odds` and `simulate` read off the end of a run."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import EnumType, ListOf, Plain, Type, is_numeric, without_none
from rulesdsl.engine.machine import call
from rulesdsl.engine.program import CodeModule, Program
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.values import Value, is_named, to_text
from rulesdsl.kernel.world import ABSENT
from rulesdsl.project.project import Project
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.wording.values import cell_word, option_word

if TYPE_CHECKING:
    from rulesdsl.book.code import Expr

_RESULT = "the result"


@attrs.frozen
class Spelling:
    title: str
    label: Callable[[Value], str]
    plainly: Callable[[Value], str]  # tells apart two values that have one label
    refusal: Callable[[str], str]
    catalogue: Catalogue  # for the rest of its table


@attrs.frozen
class Measure:
    """It can be pickled along with its program, so that another process can take it."""

    name: str
    type: Type | None  # None for "what changed", whose value is (name, new value) pairs
    of: Callable[[RunWorld, Value], Value]  # from the last world and the result
    expression: "Expr | None" = attrs.field(default=None, eq=False)
    spelling: "Spelling | None" = attrs.field(default=None, eq=False)  # for a player; it is added only for printing

    @property
    def title(self) -> str:
        return self.spelling.title if self.spelling else self.name

    @property
    def is_result(self) -> bool:
        return self.name == _RESULT

    @property
    def can_rank(self) -> bool:
        return self.type is not None and (is_numeric(inner := without_none(self.type)) or inner is Plain.BOOL)

    def payoff(self, value: Value) -> Fraction:
        """True is 1. False, `none`, a refusal and never ending are 0."""
        return Fraction(value) if isinstance(value, int | Fraction) else Fraction(0)

    def mean(self, weights: Mapping[Any, int]) -> Fraction | None:
        if not weights or self.type is None or not is_numeric(without_none(self.type)) or None in weights:
            return None
        return Fraction(sum(value * weight for value, weight in weights.items()), sum(weights.values()))

    def in_order(self, values: Iterable[Value]) -> list[Value]:
        if self.type is None:
            return sorted(
                values,
                key=lambda pairs: (len(_pairs(pairs)), self.text(pairs) if self.of is _what_changed else str(pairs)),
            )
        type_ = self.type
        return sorted(values, key=lambda value: _rank(value, type_))

    def text(self, value: Value) -> str:
        if self.spelling:
            return self.spelling.label(value)
        if self.type is not None:
            return to_text(value)
        return ", ".join(f"{name} = {option_word(new)}" for name, new in _pairs(value)) or "nothing"

    def data(self, value: Value) -> Value | dict[str, Value]:
        return value if self.type is not None else dict(_pairs(value))


def _pairs(value: Any) -> tuple[tuple[str, Value], ...]:
    return tuple(value)


def _rank(value: Any, type_: Type) -> tuple[Any, ...]:
    """Numbers ascending, members as written, true before false, and `none` last."""
    inner = without_none(type_)
    if value is None:
        return (1,)
    if isinstance(inner, ListOf):
        return 0, [_rank(item, inner.item) for item in value]
    if isinstance(inner, EnumType):
        return 0, (*inner.members, value).index(value), value  # it may be a member only in another version
    return 0, (not value) if inner is Plain.BOOL else value if is_numeric(inner) else to_text(value)


def _what_changed(world: RunWorld, _result: Value) -> Value:
    changes = [(cell, value) for cell, value in world.changes() if is_named(cell)]
    return tuple(sorted(((cell_word(cell), value) for cell, value in changes), key=lambda pair: pair[0]))


def _the_result(_world: RunWorld, result: Value) -> Value:
    return result


WHAT_CHANGED = Measure("what changed", None, _what_changed)
LENGTH = Measure("length in decisions", Plain.INT, _the_result)  # whoever plays a game counts them, and passes that


class _Expression:
    """Mutable. It keeps its code as data, which unlike a function can be pickled."""

    def __init__(self, program: Program, code: CodeModule, name: str, passed: list[Value], has_result: bool) -> None:
        self._parts = program, code, name, passed, has_result
        self._function = code.load(program.names)[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Expression, self._parts

    def __call__(self, world: RunWorld, result: Value) -> Any:
        program, _, _, passed, has_result = self._parts
        if has_result:
            return call(program, world, self._function, *passed, result)
        return call(program, world, self._function, *passed)


def read_measure(
    project: Project,
    program: Program,
    base: BaseWorld,
    signature: Signature,
    arguments: Mapping[str, Value],
    text: str | None,
    units: Mapping[str, str] | None = None,
    origin: str = "measure",
) -> Measure:
    """An expression over the state, `result` and the parameters; with no text, the result or else what changed.

    `origin` is where the text was typed, which a fault in it gives as its file.
    """
    has_result = signature.result is not Plain.NOTHING
    if text is None:
        return Measure(_RESULT, signature.result, _the_result) if has_result else WHAT_CHANGED
    parameters = [(each.name, each.type) for each in signature.parameters if not (has_result and each.name == "result")]
    known = [*parameters, ("result", signature.result)] if has_result else parameters
    code, function, expression = _lowered(project, program, Source(origin, text), known, units or base.setup.units)
    if expression.type is Plain.NOTHING:
        raise RulesError(Diagnostic(f"`{text}` has no value to count"))
    given = _with_defaults(project, program, base, signature, arguments)
    passed = [given[name] for name, _ in parameters]
    return Measure(text, expression.type, _Expression(program, code, function, passed, has_result), expression)


def _lowered(
    project: Project, program: Program, source: Source, known: list[tuple[str, Type]], units: Mapping[str, str]
) -> "tuple[CodeModule, str, Expr]":
    """As `Project.function`, but not yet loaded."""
    from rulesdsl.engine.lower.rulebook import function_code

    expression, locals_ = project.pure(source, known, units)
    return *function_code(project.rules, program.compiled.mode, expression, locals_), expression


def _with_defaults(
    project: Project, program: Program, base: BaseWorld, signature: Signature, arguments: Mapping[str, Value]
) -> dict[str, Value]:
    from rulesdsl.engine.lower.rulebook import lower_function

    given: dict[str, Value] = {}
    inputs = project.rules.routines[signature.name].inputs
    for place, each in enumerate(inputs):
        value = arguments.get(each.local.name, ABSENT)
        if value is ABSENT:
            assert each.default is not None
            default = lower_function(project.rules, program, each.default, [other.local for other in inputs[:place]])
            value = call(program, RunWorld(base), default, *given.values())
        given[each.local.name] = value
    return given
