"""Takes out of a flowchart what no player needs to see. The rest keeps its places, so a trace still maps onto it."""

from collections.abc import Iterable, Iterator
from typing import TypeVar, cast

import attrs

from rulesdsl.book import code
from rulesdsl.book.model import Flowchart, Menu, Step
from rulesdsl.book.vocabulary import Verb
from rulesdsl.book.words.subjects import key_of
from rulesdsl.render.flow.phrasing.constants import is_blank, is_known
from rulesdsl.render.flow.phrasing.scope import Scope, bare, kind_of

Drawn = TypeVar("Drawn", bound=Flowchart | Menu)

_JUMPS = (code.Goto, code.Return, code.Cancel, code.Require)


@attrs.frozen
class LeftOut(Step):
    """A step that is not drawn."""


def without_bookkeeping(scope: Scope, routine: Drawn) -> Drawn:
    """Leaving one thing out can leave a local unread, so this goes on until no more of them are."""
    read = _read_in(routine)
    while True:
        pruned = _Pruner(scope, read, frozenset(_placeholders(scope, routine))).routine(routine)
        if (still_read := _read_in(pruned) & read) == read:
            return pruned
        read = still_read


def _read_in(routine: Flowchart | Menu) -> frozenset[int]:
    """A local that only ever feeds itself is not read."""
    own = {
        id(each)
        for node in code.walk(routine)
        if isinstance(node, code.Assign) and isinstance(node.place, code.Variable)
        for each in code.walk(node)
        if isinstance(each, code.Variable) and each.local.number == node.place.local.number
    }
    return frozenset(it.local.number for it in code.walk(routine) if type(it) is code.Variable and id(it) not in own)


def _placeholders(scope: Scope, routine: Flowchart | Menu) -> Iterator[int]:
    """The locals that start from nothing, or from a constant that is sure to be replaced before it is read."""
    nodes = list(code.walk(routine))
    sure = {id(each.place) for each in _sure_statements(routine) if isinstance(each, code.Assign) and not each.indexes}
    replaced = {id(each.place): each.value for each in nodes if isinstance(each, code.Assign)}
    first_uses = {each.local.number: each for each in reversed(nodes) if isinstance(each, code.Variable)}
    for node in nodes:
        if isinstance(node, code.Let) and len(scope.locals.sources[node.local.number]) > 1:
            start, use = scope.fold(node.value), first_uses[node.local.number]
            is_replaced = id(use) in sure and use not in code.walk(replaced[id(use)])
            if is_blank(start) or (is_known(start) and is_replaced):
                yield node.local.number


def _sure_statements(holder: Flowchart | Menu | Step | code.Secretly | code.Together) -> Iterator[code.Stmt]:
    for statement in () if isinstance(holder, Menu) else holder.body:
        yield from _sure_statements(statement) if isinstance(statement, code.Secretly | code.Together) else [statement]
    for step in holder.steps if isinstance(holder, Flowchart) else holder.phases if isinstance(holder, Step) else ():
        yield from () if step.guard else _sure_statements(step)


@attrs.frozen
class _Pruner:
    scope: Scope
    read: frozenset[int]
    placeholders: frozenset[int]

    def routine(self, routine: Drawn) -> Drawn:
        routine = attrs.evolve(routine, before=self._handlers(routine.before), after=self._handlers(routine.after))
        if isinstance(routine, Flowchart):
            body, steps = self._block(routine.body), tuple(map(self._step, routine.steps))
            opening = cast(tuple[code.Let, ...], self._block(routine.opening))  # or just what they roll and call
            routine = attrs.evolve(routine, opening=opening, body=body, steps=steps)
        return routine

    def _hides(self, subject: str) -> bool:
        return bool(self.scope.book.schema.vocabulary.hides(subject))

    def _handlers(self, handlers: Iterable[Step]) -> tuple[Step, ...]:
        return tuple(each for each in map(self._step, handlers) if not is_left_out(each))

    def _step(self, step: Step) -> Step:
        """One that is left out stays as a bare name, since a `goto` may land on it."""
        if not step.body and not step.phases and step.guard and self.scope.fold(step.guard) is False:
            return _left_out(step)  # it is only for where there is no map
        before, after = self._handlers(step.before), self._handlers(step.after)
        kept = attrs.evolve(step, body=self._block(step.body), phases=tuple(map(self._step, step.phases)))
        if self._hides(f"{self.scope.subject}.{step.name}") and not _jumps((kept.body, kept.phases)):
            kept = attrs.evolve(kept, body=(), phases=tuple(map(_left_out, kept.phases)))
        elif not (step.body or step.phases):
            return attrs.evolve(step, before=before, after=after)  # it was only ever a heading
        is_empty = not (kept.body or before or after) and all(map(is_left_out, kept.phases))
        return (
            _left_out(kept)
            if is_empty and not self._acts(step.guard)
            else attrs.evolve(kept, before=before, after=after)
        )

    def _acts(self, part: code.Node | None) -> bool:
        """Whether players have a hand in it."""
        effects = (each for each in code.walk(part or ()) if code.has_effect(each))
        return not all(self._is_helper(each) for each in effects)

    def _is_helper(self, effect: code.Node) -> bool:
        if isinstance(effect, code.New):
            return any(map(self._hides, self.scope.book.schema.lineage(effect.kind)))
        return isinstance(effect, code.Call) and self._hides(self.scope.book.schema.declared_name(effect.name))

    def _block(self, block: Iterable[code.Stmt]) -> code.Block:
        return tuple(each for statement in block for each in self._statement(statement))

    def _statement(self, node: code.Stmt) -> Iterator[code.Stmt]:
        match node:
            case code.Let(local, value):
                is_unseen = local.number in self.placeholders or self._is_unseen(local)
                yield from (
                    self._only_effects(node, value) if is_unseen and (local.name or not self._acts(value)) else [node]
                )
            case code.Assign(place, value):
                yield from self._only_effects(node, value) if self._is_unseen_place(place) else [node]
            case code.Evaluate(value):
                yield from self._only_effects(node, value)
            case code.Remove(unit):
                kinds = self.scope.book.schema.lineage(kind) if (kind := kind_of(unit)) else ()
                yield from self._only_effects(node, unit) if any(map(self._hides, kinds)) else [node]
            case code.Say(text):
                sayings = self.scope.book.schema.vocabulary.sayings(self.scope.subject, Verb.SAYS, key_of(text))
                yield from [] if sayings and not any(each.text for each in sayings) else [node]
            case code.If():
                yield from self._if(node)
            case code.For(source=head) | code.While(condition=head):
                body = self._block(node.body)
                yield from [] if self._is_idle(body) and not self._acts(head) else [attrs.evolve(node, body=body)]
            case code.Secretly() | code.Together():
                yield from [attrs.evolve(node, body=body)] if (body := self._block(node.body)) else []
            case _:
                yield node

    def _is_unseen(self, local: code.Local) -> bool:
        """One with an empty term is spelt out where it is read, which cannot be done if it takes several values."""
        return local.number not in self.read or self.scope.meaning(local) is not None

    def _is_unseen_place(self, place: code.Place) -> bool:
        if isinstance(place, code.Variable):
            return self._is_unseen(place.local)
        return bool(self.scope.book.schema.hides(place.slot, kind_of(place.owner)))

    def _only_effects(self, node: code.Stmt, value: code.Expr) -> list[code.Stmt]:
        return [code.Evaluate(bare(value), span=node.span)] if self._acts(value) else []

    def _if(self, node: code.If) -> Iterator[code.Stmt]:
        branches = [attrs.evolve(each, body=self._block(each.body)) for each in node.branches]
        otherwise, needed = self._block(node.otherwise), len(branches)
        while needed and not (otherwise or branches[needed - 1].body or self._acts(branches[needed - 1].condition)):
            needed -= 1
        if needed:
            yield attrs.evolve(node, branches=tuple(branches if node.arms else branches[:needed]), otherwise=otherwise)
        else:
            yield from otherwise

    def _is_idle(self, block: code.Block) -> bool:
        """The body of a loop that only steers the loop."""
        steering = (code.If, code.Branch, code.Break, code.Continue, code.Typed)
        return all(isinstance(each, steering) for each in code.walk(block)) and not any(map(self._acts, block))


def _jumps(part: object) -> bool:
    return any(isinstance(each, _JUMPS) for each in code.walk(part))


def _left_out(step: Step) -> Step:
    return LeftOut(step.name, None, (), about=step.about)


def is_left_out(step: Step) -> bool:
    return isinstance(step, LeftOut)
