"""Executes expressions, with their errors and effects, from left to right."""

import abc
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Final

import attrs

from rulesdsl.analysis.diff.symbolic import builtins, lists
from rulesdsl.analysis.diff.symbolic.lists import Each
from rulesdsl.analysis.diff.symbolic.scope import CONTINUE, Scope, acts, assigned
from rulesdsl.analysis.diff.symbolic.terms import (
    EMPTY,
    FALSE,
    NONE,
    TRUE,
    Binder,
    NoProof,
    Term,
    all_of,
    among,
    bound,
    constant,
    either,
    equal,
    function,
    listed,
    looked_up,
    negation,
    spend,
    unequal,
    variable,
)
from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import KindType, MenuType
from rulesdsl.kernel.world import HEX, REMOVED

_FAILURE: Final = "failure"


class Expressions(Scope):
    @abc.abstractmethod
    def result_of(self, name: str, arguments: Sequence[Term]) -> Term:
        """Of a call, given all its arguments."""

    def each(self, nodes: Sequence[code.Expr | None]) -> list[Term]:
        return [self.value(node) if node else NONE for node in nodes]

    def value(self, node: code.Expr) -> Term:
        spend()
        match node:
            case code.Literal(value):
                return constant(value)
            case code.Variable(local):
                if local.number not in self.state.locals:
                    raise NoProof(f"`{local.name}` is read where it may not have been set")
                return self.state.locals[local.number]
            case code.Read(slot, owner):
                return self.read(slot, *self.each([owner]))
            case code.Format(parts):
                return lists.text([self._text(part) for part in parts])
            case code.AttributeOf(enum, attribute, member):
                return looked_up(self.value(member), self.book.schema.enums[enum].attributes[attribute].values)
            case code.ArgumentOf(deed, index):
                return function(("argument", index), None, self.value(deed))
            case code.ListOfItems(items):
                return listed(*self.each(items))
            case code.Comprehension():
                return self._acted_out(node) if self.is_observable(node) else self._collected(node.item, node.clauses)
            case code.Lambda():
                return self._lambda(node)
            case code.Binary(_, left, code.Binary(Operator.THROUGH, low, high)) if _tests_a_range(node):
                return builtins.binary(self, node, self.value(left), lists.through(*self.each([low, high])))
            case code.Binary(_, left, right):
                return builtins.binary(self, node, self.value(left), self.value(right))
            case code.Logic(conjunction, operands):
                return self._logic(conjunction, operands)
            case code.Conditional(condition, then, otherwise):
                return self.fork(self.truth(condition), lambda: self.value(then), lambda: self.value(otherwise))
            case code.Is():
                return self._is(node)
            case code.Fit(inner, into):
                fitted = self.value(inner)
                self.fail_if(negation(builtins.fits(fitted, into, inner.type)))
                return fitted
            case code.Builtin(Native.ANY | Native.ALL, (code.Comprehension() as listing,)) if not acts(listing):
                found = self._search(listing.item, listing.clauses, node.native is Native.ANY)
                return found if node.native is Native.ANY else negation(found)
            case code.Builtin(_, arguments):
                return builtins.applied(self, node, self.each(arguments))
            case code.Call(name, given):
                return self.result_of(name, self._arguments(name, given))
            case code.MenuOf(menu, given):
                return function(("menu", menu), None, *self._arguments(menu, given))
            case code.ActionOf(menu_of, action, own):
                return function(("action", action), MenuType(menu_of.menu), *self.each([menu_of, *own]))
        self._effect(node)
        return function("answer", node.type, self.state.trace)

    def _text(self, part: str | code.Expr) -> Term:
        return constant(part) if isinstance(part, str) else builtins.as_text(self.value(part), part.type)

    def _logic(self, conjunction: bool, operands: Sequence[code.Expr]) -> Term:
        holds = self.truth(operands[0])
        for operand in operands[1:]:

            def rest(operand: code.Expr = operand) -> Term:
                return self.truth(operand)

            holds = self.fork(holds, rest, lambda: FALSE) if conjunction else self.fork(holds, lambda: TRUE, rest)
        return holds

    def _is(self, node: code.Is) -> Term:
        subject = self.value(node.subject)
        match node.what:
            case KindType(kind):
                test = among(function("kind of unit", None, subject), sorted(self.book.schema.family(kind)))
            case MenuType(menu, action):
                test = equal(builtins.kind_of_action(self.book, menu, subject), constant(action)) if action else TRUE
            case _:
                raise AssertionError(f"`is` names neither a kind nor an action: {node}")
        return all_of(unequal(subject, NONE), test)

    def _lambda(self, node: code.Lambda) -> Term:
        variables = [variable(each.type) for each in node.parameters]

        def body() -> Term:
            for parameter, each in zip(node.parameters, variables, strict=True):
                self.hold(parameter.number, each)
            return self.value(node.body)

        value, fails = self.apart(body)
        return bound(Binder.LAMBDA, variables, NONE, NONE, either(fails, EMPTY, listed(value)))

    # Cells

    def read(self, slot: Slot, owner: Term) -> Term:
        self.reads.add(slot.key)
        if (start := self.version.summary(slot)).may_fail:  # it is worked out when its cell is first read
            self.may_stop(slot.key, start, self.state.position([slot.key]), owner)
        return self.state.read(slot.key, slot.type, owner)

    def held_in(self, place: code.Place, owner: Term) -> Term:
        return self.read(place.slot, owner) if isinstance(place, code.Read) else self.value(place)

    def owner_of(self, place: code.Place) -> Term:
        return self.value(place.owner) if isinstance(place, code.Read) and place.owner else NONE

    def write(self, place: code.Place, owner: Term, value: Term) -> None:
        if isinstance(place, code.Variable):
            self.hold(place.local.number, value)
            return
        self.log(("write", place.slot.key), owner, value)
        if place.slot.key in (HEX, REMOVED):  # they also change stacks, and who is in play
            self.state = self.state.changed(("set", place.slot.key), owner, value)
        else:
            self.state = self.state.written(place.slot.key, owner, value)

    # Calls

    def _arguments(self, name: str, arguments: Sequence[code.Argument]) -> list[Term]:
        return self.with_defaults(name, {argument.index: self.value(argument.value) for argument in arguments})

    def with_defaults(self, name: str, given: Mapping[int, Term]) -> list[Term]:
        outer, self.state = self.state.locals, attrs.evolve(self.state, locals={})
        inputs = self.book.routines[name].inputs
        for index, parameter in enumerate(inputs):
            if index not in given and parameter.default:
                self.version.relies_on(parameter.default)
            self.hold(parameter.local.number, given.get(index) or self.each([parameter.default])[0])
        values = [self.state.locals[parameter.local.number] for parameter in inputs]
        self.state = attrs.evolve(self.state, locals=outer)
        return values

    # Comprehensions

    def _for_each(self, clause: code.Clause, kept: Callable[[], Term], dropped: Term) -> tuple[Term, Term, Term]:
        """A variable for the item, the value for it, and whether working that out fails."""
        item = variable(clause.local.type)

        def body() -> Term:
            self.hold(clause.local.number, item)
            return self.fork(self.truth(clause.condition), kept, lambda: dropped)

        return item, *self.apart(body)

    def _collected(self, element: code.Expr, clauses: Sequence[code.Clause]) -> Term:
        if not clauses:
            return listed(self.value(element))
        items = self.value(clauses[0].source)
        item, piece, fails = self._for_each(clauses[0], lambda: self._collected(element, clauses[1:]), EMPTY)
        self.fail_if(lists.exists(items, Each(item, fails)))
        return lists.collected(items, Each(item, either(fails, EMPTY, piece)))

    def _search(self, test: code.Expr, clauses: Sequence[code.Clause], sought: bool) -> Term:
        """Whether any test comes out as sought. The first that does ends the search, so a later one cannot fail."""
        if not clauses:
            return self.truth(test) if sought else negation(self.truth(test))
        items = self.value(clauses[0].source)
        item, found, fails = self._for_each(clauses[0], lambda: self._search(test, clauses[1:], sought), FALSE)
        if fails is FALSE:
            return lists.exists(items, Each(item, found))
        end = lists.first_answer(items, Each(item, either(fails, constant(_FAILURE), either(found, EMPTY, NONE))))
        self.fail_if(equal(end, constant(_FAILURE)))
        return unequal(end, NONE)

    def _acted_out(self, node: code.Comprehension) -> Term:
        """One that has effects is a loop."""
        found = next(number for number in itertools.count(-1, -1) if number not in self.state.locals)
        sets = {**assigned(node), found: node.type}

        def run(clauses: Sequence[code.Clause]) -> None:
            if not clauses:
                item = self.value(node.item)
                self.hold(found, lists.joined([self.state.locals[found], listed(item)]))
                return

            def turn() -> None:
                self.jump_if(negation(self.truth(clauses[0].condition)), CONTINUE)
                run(clauses[1:])

            self.loop(turn, sets, True, (clauses[0].local, self.value(clauses[0].source)))

        self.hold(found, EMPTY)
        run(node.clauses)
        return self.state.locals[found]

    # Effects

    def _effect(self, node: code.Expr) -> None:
        """Add it to the trace, with all that decides what it can give."""
        what: tuple[object, ...]
        match node:
            case code.Roll(die, count, pool):
                operands = self.each([die, count])
                self.note(("roll", pool), operands[0], operands[1] if count else constant(1))
                return
            case code.Draw(place):
                items = self.held_in(place, owner := self.owner_of(place))
                key = place.slot.key if isinstance(place, code.Read) else None
                self.note(("draw", key), owner, items)
                drawn = function("answer", node.type, self.state.trace)
                self.write(place, owner, builtins.without(items, listed(drawn)))
                return
            case code.Ask(side, prompt):
                what, operands = (node.type,), self.each([side, prompt])
            case code.Choose(side, prompt, _, optional, (_, *_)):
                what = (optional, self.version.always_puts(node), "guarded")
                operands = self.each([side, prompt, node.judged])
            case code.Choose(side, prompt, options, optional) | code.ChooseAction(side, prompt, options, optional):
                what, operands = (optional, self.version.always_puts(node)), self.each([side, prompt, options])
            case code.ChooseSome(side, prompt, options, low, high):
                what, operands = (self.version.always_puts(node),), self.each([side, prompt, options, low, high])
            case code.Do(deed):
                what, operands = (code.menu_of(deed),), [self.value(deed)]
            case code.Manual(prompt):
                what, operands = (node.type,), [self.value(prompt)]
            case code.New(kind, fields):
                values = {name: self.value(value) for name, value in fields}
                what, operands = (kind, *sorted(values)), [values[name] for name in sorted(values)]
            case _:
                raise AssertionError(f"no model of {node}")
        self.state = self.state.after_pause((type(node).__name__, *what), *operands)


def _tests_a_range(node: code.Binary) -> bool:
    """For which no list is made, so that it can be of any length."""
    return node.operator in (Operator.IN, Operator.NOT_IN) and not acts(node.right)
