"""Evaluates what running a rule does not show: an action's guards, a fact's question, and the invariants."""

import enum
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from rulesdsl.analysis.diff.behaviour.stops import FINE_PRINT, Lens
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.book.model import Book, Define, Flowchart, Menu
from rulesdsl.book.schema import Form
from rulesdsl.engine.faults import Asking
from rulesdsl.engine.program import Program
from rulesdsl.engine.runtime import menus
from rulesdsl.engine.worlds import NOWHERE, RunWorld
from rulesdsl.kernel.values import Deed, Value, cell_name


class Aspect(enum.Enum):
    WHOLE = enum.auto()  # its value, or all that running it does
    CLUES = enum.auto()  # of a flowchart near a secret: what a side can work out from its dice and its log
    GUARDS = enum.auto()  # of an action: running it cannot tell a refusal that keeps it off the menu from a later one
    QUESTION = enum.auto()  # of a fact: what the players are asked when there is no map
    INVARIANTS = enum.auto()


def side_aspect(book: Book, name: str) -> tuple[Aspect, Any] | None:
    """The aspect that a routine has besides the whole, and the code that decides it."""
    routine = book.routines[name]
    if isinstance(routine, Define) and routine.asks:
        return Aspect.QUESTION, (routine.inputs, routine.asks)
    if isinstance(routine, Flowchart) and routine.signature.form is Form.ACTION:
        menu = book.routines[name.rpartition(".")[0]]
        assert isinstance(menu, Menu)
        return Aspect.GUARDS, (menu.inputs, menu.this, menu.requires, routine.inputs, routine.requires)
    return None


def guards(program: Program, world: RunWorld, name: str, arguments: Mapping[str, Value], lens: Lens) -> End:
    """Strictly, each decision by which a player would put the action together counts too."""
    menu, _, kind = name.rpartition(".")
    action = program.names[program.compiled.menus[menu]][kind]
    shared = len(program.schema.signatures[menu].parameters)
    deed = menus.with_defaults(
        world, program.function(menu), shared, Deed(menu, kind, program.arguments(name, arguments))
    )
    refusal = menus.refusal_of(world, menus.Actions({kind: action}), deed)
    fine = frozenset([(FINE_PRINT, tuple(_offers(world, action, deed, shared, lens)))])
    return End(Fate.REFUSED, refusal.reason, fine) if refusal else End(Fate.RETURNED, None, fine)


def _offers(world: RunWorld, action: menus.Action, deed: Deed, shared: int, lens: Lens) -> Iterator[Any]:
    draft: Deed | None = Deed(deed.menu, "", deed.arguments[:shared])
    for answer in (deed.kind, *deed.arguments[shared:]):
        decision = draft and menus.offer(world, NOWHERE, "", "", menus.Actions({deed.kind: action}), draft, True, False)
        if not (draft and decision):
            return
        refused = ((option, refusal.reason) for option, refusal in decision.refused)
        yield frozenset(decision.options), lens.refused(refused, strict=True)
        draft = menus.extended(draft, answer) if answer in decision.options else None


def question(program: Program, world: RunWorld, name: str, arguments: Mapping[str, Value]) -> End:
    try:
        answer = program.function(name)(world, *program.arguments(name, arguments))
    except Asking as asking:
        if cell_name(asking.fact.cell) != name:
            raise
        return End(Fate.BY_HAND, asking.fact.prompt, frozenset())
    return End(Fate.RETURNED, answer, frozenset())


def invariants(program: Program, world: RunWorld, doubted: Sequence[int], lens: Lens) -> End:
    """Whether those that the other version lacks hold. Where a shared one is broken, both versions stop anyway."""
    tests = [program.names[name] for name in program.compiled.invariants]
    broken = [found for place in doubted if (found := tests[place](world))]
    if not broken or any(test(world) for place, test in enumerate(tests) if place not in doubted):
        return End(Fate.RETURNED, True, frozenset())
    reasons: set[Hashable] = {lens.reason(each.reason, strict=True) for each in broken}
    fine: Any = frozenset(reasons - {None})
    return End(Fate.RETURNED, False, frozenset([(FINE_PRINT, fine)]))
