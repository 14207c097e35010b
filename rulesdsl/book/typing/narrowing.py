"""Flow-sensitive type narrowing: the facts that an access path is not none, or is of some kind.

A path is a local, a state or a scenario's unit, and then any fields. Each fact carries the set of names that its
path depends on, as bits (see `writes`), and is forgotten at anything that may write one of them. Fields go by
name alone, whoever owns them, which is how aliases are allowed for. The engine trusts these facts and checks
nothing, so whenever in doubt, forget.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from rulesdsl.book import code
from rulesdsl.book.types import Type
from rulesdsl.book.typing.compatibility import TypeRelations
from rulesdsl.book.typing.writes import WORLD, Writes
from rulesdsl.kernel.world import HEX

MOST_FACTS = 200  # the oldest are forgotten beyond this, which keeps long routines linear
_STEADY = {code.Native.TERRAIN, code.Native.PASSAGE_HEXSIDE, code.Native.HEX_OF}

Route: TypeAlias = tuple[int | str, ...]  # a whole number stands for the local of that number


class AccessPath(NamedTuple):
    route: Route
    depends: int


class Known(NamedTuple):
    type: Type
    depends: int


Facts: TypeAlias = Mapping[Route, Known]


def path_of(expr: code.Expr, writes: Writes) -> AccessPath | None:
    inner: code.Expr | None = None
    match expr:
        case code.Variable(local):
            return AccessPath((local.number,), writes.bit(local.name))
        case code.Literal(str(name)):
            return AccessPath((f"={expr.type}.{name}",), 0)
        case code.Call(name, (), effect=False):  # a define may read anything, but only a const is ever narrowed
            return AccessPath((f"={name}()",), WORLD) if writes.is_const(name) else None
        case code.Call(name, (code.Argument(_, inner),), effect=False) if writes.is_computed(name):
            step, depends = f"={name}", WORLD | writes.anything
        case code.Read(slot, inner):
            step, depends = slot.key, WORLD | writes.slot_bit(slot.key)
        case code.AttributeOf(_, attribute, inner):
            step, depends = f"/{attribute}", 0
        case code.ArgumentOf(inner, index):
            step, depends = f"#{index}", 0
        case code.Builtin(native, (inner,)) if native in _STEADY:
            step, depends = f"({native})", WORLD | (writes.slot_bit(HEX) if native is code.Native.HEX_OF else 0)
        case _:
            return None
    start = AccessPath((), 0) if inner is None else path_of(inner, writes)
    return start and AccessPath((*start.route, step), start.depends | depends)


def learn(facts: Facts, path: AccessPath, type_: Type) -> Facts:
    kept = facts if len(facts) < MOST_FACTS else dict(list(facts.items())[1:])
    return {**kept, path.route: Known(type_, path.depends)}


def forget(facts: Facts, written: int) -> Facts:
    return {route: known for route, known in facts.items() if not known.depends & written}


def forget_local(facts: Facts, local: code.Local) -> Facts:
    return {route: known for route, known in facts.items() if local.number not in route}


def has_value(local: code.Local) -> AccessPath:
    """The fact that a `let` has run, kept only for those that a `goto` may skip. Nothing makes it false again."""
    return AccessPath((f"let {local.number}",), 0)


def meet(ways: Iterable[Facts], relations: TypeRelations) -> Facts:
    """What holds whichever way was taken. There must be at least one."""
    common, *others = ways
    for other in others:
        if other is not common:
            joined = (
                (route, known, relations.join(known.type, other[route].type))
                for route, known in common.items()
                if route in other
            )
            common = {route: Known(type_, known.depends) for route, known, type_ in joined if type_}
    return common
