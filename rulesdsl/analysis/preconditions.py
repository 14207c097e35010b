"""Checks a flowchart that is run by itself against the guards of the actions that call it.

The guards of a shot are written on the action that orders it, and not on the flowchart that resolves it. So we work
back from the flowchart to the actions that call it, by finding values for each caller's parameters with which it would
make just this call, and test the guards that read only those. What cannot be worked out raises no objection.

There is an objection only if every action and sequence that leads to the flowchart is refused. An attack, which names
units of two sides, is judged by its most direct ways alone: reactions lead to it too, by paths that we cannot follow.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import call_graph, callees_in
from rulesdsl.book.model import Book, Flowchart, Menu
from rulesdsl.book.schema import Form, Signature
from rulesdsl.book.types import KindType, ListOf, Type, holds_units_or_hexes, without_none
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.lower.rulebook import lower_function
from rulesdsl.engine.machine import call
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.kernel.values import Deed, Value, to_text
from rulesdsl.kernel.world import ABSENT, HEX, SIDE, peek
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.messages import message_of
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.voice import Voice, phrased

Bound: TypeAlias = dict[code.Local, Any]

_DEEPEST = 3  # calls between an action and the flowchart
_MOST_GUESSES = 200  # at the parameters of one caller


@attrs.frozen
class Objection:
    action: Signature
    reason: str
    cites: tuple[str, ...] = ()
    alone: bool = True  # no other action was refused as well

    def __str__(self) -> str:
        return self._said(UNTRANSLATED, self.action.about.title or self.action.name, self.reason)

    def told(self, voice: Voice | None) -> str:
        """With no `voice`, to an author."""
        if voice is None:
            return str(self)
        return self._said(voice.catalogue, voice.title(self.action.name), voice(message_of(self.reason)))

    def _said(self, catalogue: Catalogue, action: str, reason: str) -> str:
        phrase = OddsPhrase.WOULD_REFUSE if self.alone else OddsPhrase.WOULD_REFUSE_ALL
        said = phrased(catalogue, phrase, {"action": action, "reason": reason})
        return f"{said} {cited(self.cites)}" if self.cites else said


class Guards:
    """Mutable: it keeps the code that it has lowered."""

    def __init__(self, book: Book, program: Program) -> None:
        self.book, self.program, self.calls = book, program, call_graph(book.routines)
        self.callers: dict[str, list[tuple[str, code.Call]]] = defaultdict(list)
        for name, nodes in self.calls.nodes.items():
            for node in nodes:
                if isinstance(node, code.Call) and node.effect:
                    self.callers[node.name].append((name, node))
        self._functions: dict[int, Callable[..., Any]] = {}

    def objection(self, signature: Signature, base: BaseWorld, arguments: Mapping[str, Value]) -> Objection | None:
        """Why no action that leads to this call is allowed; None if one is, or if none is found."""
        origins = self._origins(signature.name)
        if base.setup.board is None or not origins:
            return None
        given = {at: arguments[each.name] for at, each in enumerate(signature.parameters) if each.name in arguments}
        placed = (arguments.get(each.name) for each in signature.parameters if holds_units_or_hexes(each.type))
        search = _Search(self, base, [it for each in placed for it in _items(each) if it is not None])
        is_attack = len({peek(base, (SIDE, unit)) for unit in search.units}) > 1
        needed = [name for name, calls in origins.items() if not is_attack or calls <= min(origins.values()) + 1]
        verdicts = list(search.verdicts(signature.name, given, _DEEPEST))
        refused = {each.action.name: each for each in reversed(verdicts) if each}
        if not (all(verdicts) and refused.keys() >= set(needed)):
            return None
        return attrs.evolve(refused[needed[0]], alone=len(needed) == 1)

    def _origins(self, name: str) -> dict[str, int]:
        """The actions and sequences that lead to a flowchart, nearest first, each with the number of calls between."""
        origins: dict[str, int] = {}
        waiting, seen = [(name, 0)], {name}
        for callee, calls in waiting:
            for caller, _ in self.callers[callee]:
                signature = self.book.routines[caller].signature
                if signature.form is not Form.FLOWCHART:
                    origins.setdefault(signature.name, calls)
                elif caller not in seen:
                    seen.add(caller)
                    waiting.append((caller, calls + 1))
        return origins

    def value(self, expression: code.Expr, bound: Bound, base: BaseWorld) -> Any:
        """ABSENT if it has effects, reads a local that is not bound, or fails."""
        free = code.free_locals(expression)
        if code.has_effects(expression) or not bound.keys() >= set(free):
            return ABSENT
        if id(expression) not in self._functions:
            self._functions[id(expression)] = lower_function(self.book, self.program, expression, free)
        try:
            return call(self.program, RunWorld(base), self._functions[id(expression)], *(bound[it] for it in free))
        except RunError:
            return ABSENT


class _Search:
    def __init__(self, guards: Guards, base: BaseWorld, things: Sequence[Value]) -> None:
        self.guards, self.book, self.start = guards, guards.book, base
        self.units = [str(each) for each in dict.fromkeys(things) if each in base.setup.units]
        places = [*(each for each in things if each not in self.units), *(peek(base, (HEX, it)) for it in self.units)]
        self.hexes = [each for each in dict.fromkeys(places) if isinstance(each, str)]

    def verdicts(self, name: str, given: Mapping[int, Value], depth: int) -> Iterator[Objection | None]:
        """One for each way in which an action may lead to a call with these arguments."""
        for caller, made in self.guards.callers[name] if depth else ():
            routine = self.book.routines[caller]
            if not isinstance(routine, Flowchart):
                continue
            for bound in self._bindings(caller, routine, made, given):
                own = {at: bound[each.local] for at, each in enumerate(routine.inputs) if each.local in bound}
                if own and routine.signature.form is Form.ACTION:
                    yield self._judge(caller, routine, own)
                elif own:
                    yield from self.verdicts(caller, own, depth - 1)

    def _bindings(self, name: str, caller: Flowchart, made: code.Call, given: Mapping[int, Value]) -> Iterator[Bound]:
        inputs = [each.local for each in caller.inputs]
        passed = [(each.value, given[each.index]) for each in made.arguments if each.index in given]
        known = self._passed_on(name, inputs, passed)
        read = dict.fromkeys(local for expression, _ in passed for local in code.free_locals(expression))
        open_ = [local for local in read if local in inputs and local not in known and holds_units_or_hexes(local.type)]
        guesses = itertools.product(*(self._candidates(local.type, given) for local in open_))
        for guess in itertools.islice(guesses, _MOST_GUESSES):
            bound = known | dict(zip(open_, guess, strict=True))
            if all(_may_be(self.guards.value(each, bound, self.start), value) for each, value in passed):
                yield bound

    def _passed_on(self, name: str, inputs: Sequence[code.Local], passed: Sequence[tuple[code.Expr, Value]]) -> Bound:
        """The values of the caller's parameters that it passes on as they are, or item by item in a loop."""
        loops = (node for node in self.guards.calls.nodes[name] if isinstance(node, code.For))
        lists = {it.local: it.source.local for it in loops if isinstance(it.source, code.Variable)}
        known: Bound = {}
        for expression, value in passed:
            if isinstance(expression, code.Variable) and expression.local in inputs:
                known[expression.local] = value
            elif isinstance(expression, code.Variable) and lists.get(expression.local) in inputs:
                known[lists[expression.local]] = (value,)
        return known

    def _candidates(self, type_: Type, given: Mapping[int, Value]) -> list[Value]:
        """Only the units and hexes that were named, and the lists that were passed."""
        inner = without_none(type_)
        if isinstance(inner, ListOf):
            items = self._candidates(inner.item, given)
            lists = [each for each in given.values() if type(each) is tuple and each and set(each) <= set(items)]
            return list(dict.fromkeys([*lists, *((each,) for each in items)]))
        if isinstance(inner, KindType):
            return [each for each in self.units if self.start.setup.units[each] in self.book.schema.family(inner.name)]
        return list(self.hexes)

    def _judge(self, name: str, action: Flowchart, own: Mapping[int, Value]) -> Objection | None:
        menu_name, _, kind = self.book.schema.declared_name(name).rpartition(".")
        menu = self.book.routines[menu_name]
        assert isinstance(menu, Menu)
        in_action, in_menu = (
            {it.local: own[at] for at, it in enumerate(each.inputs) if at in own} for each in (action, menu)
        )
        deed = Deed(menu_name, kind, tuple(own.get(at) for at in range(len(action.inputs))))
        guards = [(each, in_action) for each in action.requires]
        for each in menu.requires:
            is_enough = len(own) == len(action.inputs) or not self._looks_inside(each)
            guards.append((each, in_menu | ({menu.this: deed} if is_enough else {})))
        for guard, bound in guards:
            if self.guards.value(guard.condition, bound, self.start) is False:
                reason = self.guards.value(guard.reason, bound, self.start)
                return Objection(action.signature, "a guard fails" if reason is ABSENT else reason, guard.about.cites)
        for at, input_ in enumerate(action.inputs):
            options = self.guards.value(input_.source, in_action, self.start) if input_.source and at in own else ABSENT
            if options is not ABSENT and own[at] not in options:
                return Objection(action.signature, f"{to_text(own[at])} cannot be chosen as {input_.local.name}")
        return None

    def _looks_inside(self, guard: code.Require) -> bool:
        """Whether it may read the arguments of an action, and not just which action it is."""
        calls, nodes = self.guards.calls, list(code.walk(guard))
        nodes += calls.nodes_reached(*callees_in(nodes))
        return any(
            isinstance(it, code.ArgumentOf) or getattr(it, "native", None) is code.Native.REFUSAL for it in nodes
        )


def _items(value: Value) -> Iterator[Value]:
    if type(value) is tuple:
        yield from (item for each in value for item in _items(each))
    else:
        yield value


def _may_be(found: Any, wanted: Value) -> bool:
    """A stack is the same stack in any order."""
    return found is ABSENT or (set(found) == set(wanted) if type(found) is type(wanted) is tuple else found == wanted)
