"""Partial evaluation of `has_map()`: a routine as it runs with a map, or without one. What is left keeps its places."""

from typing import Any, TypeVar

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Define, Flowchart, Input, Menu, Modifier, Modifiers, Routine, Step

SomeRoutine = TypeVar("SomeRoutine", bound=Routine)

_HOLDERS = (code.Node, code.Clause, code.Argument, Define, Flowchart, Input, Menu, Modifier, Modifiers, Step)


def assuming(routine: SomeRoutine, has_map: bool) -> SomeRoutine:
    forks = any(isinstance(each, code.Builtin) and each.native is Native.HAS_MAP for each in code.walk(routine))
    found: SomeRoutine = _settled(routine, has_map) if forks else routine
    return found


def _settled(part: Any, has_map: bool) -> Any:
    if isinstance(part, tuple):
        return _block([_settled(each, has_map) for each in part])
    if not isinstance(part, _HOLDERS):
        return part
    if isinstance(part, code.Builtin) and part.native is Native.HAS_MAP:
        return _Settled(has_map, span=part.span, type=part.type)
    fields = (each.name for each in attrs.fields(type(part)))
    return _simplified(attrs.evolve(part, **{name: _settled(getattr(part, name), has_map) for name in fields}))


@attrs.frozen
class _Settled(code.Literal):
    """A truth that follows from the assumption. One that the author wrote is left as it stands."""


def _truth(node: object) -> bool | None:
    return bool(node.value) if isinstance(node, _Settled) else None


def _simplified(part: Any) -> Any:
    match part:
        case code.Builtin(Native.NOT, (_Settled(value),)):
            return _Settled(not value, span=part.span, type=part.type)
        case code.Conditional(_Settled(value), then, otherwise):
            return then if value else otherwise
        case code.Logic(conjunction, operands):
            deciding = next((each for each in operands if _truth(each) is (not conjunction)), None)
            open_ = tuple(each for each in operands if _truth(each) is None)
            return deciding or (attrs.evolve(part, operands=open_) if open_[1:] else (*open_, *operands)[0])
        case Step(guard=_Settled(value)):
            return attrs.evolve(part, guard=None) if value else Step(part.name, part.guard, (), about=part.about)
        case Flowchart(body=(*_, code.Return())) if not _goes_to_a_step(part):
            return attrs.evolve(part, steps=())
    return part


def _goes_to_a_step(flowchart: Flowchart) -> bool:
    return any(isinstance(each, code.Goto) for each in code.walk((flowchart.before, flowchart.body)))


def _block(items: list[Any]) -> tuple[Any, ...]:
    kept: list[Any] = []
    for item in items:
        kept += _taken(item) if isinstance(item, code.If) else [item]
        if kept and isinstance(kept[-1], code.Jump):
            break
    return tuple(kept)


def _taken(node: code.If) -> code.Block:
    branches, otherwise = list[code.Branch](), node.otherwise
    for branch in node.branches:
        if _truth(branch.condition):
            otherwise = branch.body
            break
        if _truth(branch.condition) is None:
            branches.append(branch)
    return (attrs.evolve(node, branches=tuple(branches), otherwise=otherwise),) if branches else otherwise
