"""Rewrites a rulebook for play beside a cardboard game: whatever needs the map becomes a `manual` step.

The smallest part that can be left out is: a step, if the rest of its flowchart does not depend on how it went; else
the whole flowchart, whose result is then asked for. A sequence is never left out, so after a phase that could have
jumped or ended the game, the players are asked whether it did.
"""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, callees_in, guards_of, map_uses, mapless_graph
from rulesdsl.book.model import Book, Flowchart, Menu, Routine, Step
from rulesdsl.book.schema import About, Form
from rulesdsl.book.types import Plain, Type
from rulesdsl.engine.worlds import BaseWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell
from rulesdsl.kernel.world import ABSENT, HEX
from rulesdsl.project.project import GAME


def off_the_map(base: BaseWorld) -> Setup:
    """A scenario without its map. State and fields begin as they are declared, since this is the game's beginning."""
    schema, setup = base.schema, base.setup
    cells: list[Cell] = [
        (slot.key, member) for slot in schema.states.values() for member in (slot.per.members if slot.per else [None])
    ]
    cells += [(slot.key, unit) for unit, kind in setup.units.items() for slot in schema.kinds[kind].slots.values()]
    starts = {cell: value for cell in cells if (value := base.declared_start(cell)) is not ABSENT}
    kept = {cell: value for cell, value in (starts | dict(setup.cells)).items() if cell[0] != HEX}
    return attrs.evolve(setup, board=None, cells=kept)


def leave_to_players(book: Book, setup: Setup) -> Book:
    leaving = _Leaving(book, setup)
    return attrs.evolve(book, routines={name: leaving.routine(each) for name, each in book.routines.items()})


class _Leaving:
    def __init__(self, book: Book, setup: Setup) -> None:
        self._book = book
        self._kinds = set(setup.units.values())
        self._needing: set[str] = set()  # pure routines, and menus for their guards
        calls = mapless_graph(book)
        parts = {name: self._pure_nodes(name, calls) for name in book.routines}
        while more := [name for name, nodes in parts.items() if name not in self._needing and self._any_needs(nodes)]:
            self._needing.update(more)

    def routine(self, routine: Routine) -> Routine:
        if not isinstance(routine, Flowchart | Menu):
            return routine
        result = routine.signature.result
        before, after = (tuple(self._step(each, None) for each in part) for part in (routine.before, routine.after))
        if isinstance(routine, Menu):
            return attrs.evolve(routine, before=before, after=after)
        name, about = routine.signature.name, routine.signature.about
        in_hand = routine.signature.form is Form.SEQUENCE or name == GAME
        opening = self._needs((tuple(each.default for each in routine.inputs), routine.opening))
        entangled = any(self._needs((step.guard, step.body)) and _entangled(step) for step in routine.steps)
        if not in_hand and (opening or entangled or self._needs(routine.body)):
            return self._whole(routine)
        body = tuple(_by_hand(_title(name, about), about, routine.body, result)) if self._needs(routine.body) else None
        steps = tuple(self._step(each, result) for each in routine.steps)
        return attrs.evolve(routine, body=body or routine.body, steps=steps, before=before, after=after)

    def _whole(self, flowchart: Flowchart) -> Flowchart:
        signature, span = flowchart.signature, flowchart.signature.about.span
        assert span is not None
        asked = Plain.NOTHING if signature.form is Form.ACTION else signature.result
        parts: list[str | code.Expr] = [_title(signature.name, signature.about)]
        for each in flowchart.inputs:
            if each.local.type == self._book.schema.sides:  # any other argument might be a secret
                parts += [", for ", code.Variable(each.local, type=each.local.type, span=span)]
        if asked is not Plain.NOTHING:
            parts.append(". What came of it?")
        manual = code.Manual(code.Format(tuple(parts), type=Plain.TEXT, span=span), type=asked, span=span)
        last = code.Evaluate(manual, span=span) if asked is Plain.NOTHING else code.Return(manual, span=span)
        inputs = tuple(attrs.evolve(it, default=None) if self._needs((it.default,)) else it for it in flowchart.inputs)
        return attrs.evolve(flowchart, inputs=inputs, opening=(), body=(last,), steps=(), before=(), after=())

    def _step(self, step: Step, result: Type | None) -> Step:
        """`result` is that of its flowchart; None for a handler, whose `return` ends only itself."""
        step = attrs.evolve(
            step,
            phases=tuple(self._step(each, result) for each in step.phases),
            before=tuple(self._step(each, None) for each in step.before),
            after=tuple(self._step(each, None) for each in step.after),
        )
        unsure = self._needs((step.guard,))
        if not (unsure or self._needs(step.body)):
            return step
        assert step.about.span is not None
        title = _title(step.name, step.about)
        guard = _manual(f"{title}: does this apply?", Plain.BOOL, step.about.span) if unsure else step.guard
        body = tuple(_by_hand(title, step.about, step.body, result)) if self._needs(step.body) else step.body
        return attrs.evolve(step, guard=guard, body=body)

    def _pure_nodes(self, name: str, calls: CallGraph) -> Sequence[code.Node]:
        routine = self._book.routines[name]
        if not isinstance(routine, Menu):
            return [] if isinstance(routine, Flowchart) else calls.nodes[name]
        return list(code.walk((routine.inputs, guards_of(self._book, routine))))

    def _needs(self, part: tuple[object, ...]) -> bool:
        return self._any_needs(list(code.walk(part)))

    def _any_needs(self, nodes: Sequence[code.Node]) -> bool:
        return any(map_uses(nodes, self._listed)) or not self._needing.isdisjoint(callees_in(nodes))

    def _listed(self, kind: str) -> bool:
        """Records have no place on the cardboard, so the scenario's are all there are."""
        schema = self._book.schema
        return not schema.kinds[kind].placed and not self._kinds.isdisjoint(schema.family(kind))


def _entangled(step: Step) -> bool:
    """Whether what follows it depends on how it went."""
    nodes = list(code.walk(step.body))
    own = {node.local.number for node in nodes if isinstance(node, code.Let | code.For)}
    places = (node.place for node in nodes if isinstance(node, code.Assign))
    sets_outer = any(isinstance(place, code.Variable) and place.local.number not in own for place in places)
    return sets_outer or any(isinstance(node, code.Goto | code.Return) for node in nodes)


def _by_hand(title: str, about: About, body: code.Block, result: Type | None) -> Iterator[code.Stmt]:
    span = about.span
    assert span is not None
    yield code.Evaluate(_manual(title, Plain.NOTHING, span), span=span)
    exits: dict[str, code.Stmt] = {}
    for node in code.walk(body):
        if isinstance(node, code.Goto):
            exits[f"does play go on at `{node.step}`?"] = node
        elif isinstance(node, code.Cancel):
            exits["does that stop what it interrupted?"] = node
        elif isinstance(node, code.Return) and result is not None:
            value = None if result is Plain.NOTHING else _manual("With what result?", result, span)
            exits["is that the end?"] = code.Return(value, span=span)
    for question, way_out in exits.items():
        if way_out is body[-1] and isinstance(way_out, code.Goto):
            continue  # it is what happens if no other is taken, so nobody need be asked
        taken = code.Branch(_manual(f"{title}: {question}", Plain.BOOL, span), (way_out,), span=span)
        yield code.If((taken,), (), span=span)
    if body and isinstance(body[-1], code.Goto):
        yield body[-1]


def _title(name: str, about: About) -> str:
    return about.title or name.replace("_", " ")


def _manual(prompt: str, type_: Type, span: Span) -> code.Manual:
    return code.Manual(code.Literal(prompt, type=Plain.TEXT, span=span), type=type_, span=span)
