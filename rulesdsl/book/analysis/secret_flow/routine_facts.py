"""Local facts about one routine: what it declares, assigns and calls. They do not depend on other routines."""

from collections.abc import Iterable, Iterator, Mapping

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Flowchart, Menu, Routine, Table
from rulesdsl.book.types import KindType, Type, innermost


@attrs.define
class RoutineFacts:
    sources: dict[int, code.Expr] = attrs.Factory(dict)  # by local: its `let`'s value, or the list that it runs through
    filters: dict[int, code.Expr] = attrs.Factory(dict)  # by a comprehension's local: the condition after its `for`
    later: dict[int, list[code.Expr]] = attrs.Factory(dict)  # by local: what is assigned or added to it
    assigned: set[int | str] = attrs.Factory(set)  # locals by number, and slots by key
    calls: list[code.Call | code.MenuOf] = attrs.Factory(list)
    returned: list[code.Expr] = attrs.Factory(list)
    kinds: set[str] = attrs.Factory(set)  # of the units that it lists, or reads of
    reads_secret: bool = False
    is_private: bool = False  # it has a `secret` or `together` block, or says something to one side
    jumps: bool = False


def facts_of(nodes: Iterable[code.Node]) -> RoutineFacts:
    facts = RoutineFacts()
    for node in nodes:
        match node:
            case code.Variable() | code.Literal():
                pass
            case code.Read(slot, owner):
                facts.reads_secret |= slot.secret
                facts.kinds.update(kinds_in(node.type), kinds_in(owner.type) if owner else ())
            case code.Call() | code.MenuOf():
                facts.calls.append(node)
            case code.Builtin(Native.EVERY | Native.UNITS_IN):
                facts.kinds.update(kinds_in(node.type))
            case code.Builtin(Native.HEX_OF | Native.ON_MAP, (unit,)):
                facts.kinds.update(kinds_in(unit.type))
            case code.Let(local, source) | code.For(local, source):
                facts.sources[local.number] = source
            case code.Comprehension(_, clauses):
                facts.sources |= {each.local.number: each.source for each in clauses}
                facts.filters |= {each.local.number: each.condition for each in clauses if each.condition}
            case code.Builtin(_, (items, code.Lambda((local,)))):
                facts.sources[local.number] = items
            case code.Assign(code.Variable(local), value):
                facts.assigned.add(local.number)
                facts.later.setdefault(local.number, []).extend(_new_in(local, value))
            case code.Assign(code.Read(slot)):
                facts.assigned.add(slot.key)
            case code.Return(value) if value:
                facts.returned.append(value)
            case code.Secretly() | code.Together() | code.Say(to=code.Typed()):
                facts.is_private = True
            case code.Goto():
                facts.jumps = True
    return facts


def _new_in(local: code.Local, value: code.Expr) -> list[code.Expr]:
    match value.value if isinstance(value, code.Fit) else value:
        case code.Binary(operator, code.Variable(same), more) if same.number == local.number:
            return [] if operator is code.Operator.SUBTRACT else [more]
    return [value]


def pure_part(routine: Routine) -> object:
    """The code whose outcome a caller sees at once. For a menu or an action, that is what decides its offers."""
    if isinstance(routine, Flowchart | Menu):
        return routine.inputs, routine.requires
    return routine.inputs if isinstance(routine, Table) else routine


def kinds_in(type_: Type) -> Iterator[str]:
    if isinstance(inner := innermost(type_), KindType):
        yield inner.name


def arguments_of(call: code.Call | code.MenuOf) -> Mapping[int, code.Expr]:
    return {argument.index: argument.value for argument in call.arguments}
