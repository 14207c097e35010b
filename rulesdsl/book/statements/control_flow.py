"""Checks the steps of a flowchart in the order written, carrying what is known along the ways between them.

A step starts with what every way into it agrees on. Jumps forward have all been seen by then. Jumps back have not,
so a step that one lands on starts a stretch that may repeat: it keeps only what held on every way into that
stretch, less whatever the stretch may write. The ways are also kept as a graph, which says at the end which steps
can be reached and whether the last can be left without a result.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.graphs import reached
from rulesdsl.base.source import Span
from rulesdsl.book import code, model
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.layers.steps import Anchor, Outline, StepSource, report_no_step
from rulesdsl.book.scope import Scope, Test
from rulesdsl.book.statements.blocks import BlockRole, Body
from rulesdsl.book.tree_queries import about, first_line, nodes_in, word_for
from rulesdsl.book.types import Plain, Type
from rulesdsl.book.typing.narrowing import Facts, forget, meet
from rulesdsl.syntax import tree

_MOST_JUMPS_COMPARED = 100_000  # beyond this, a step that may repeat starts with nothing known


class _Way(NamedTuple):
    origin: Anchor
    facts: Facts


def report_no_result(scope: Scope, result: Type, end: Span) -> None:
    if result in (Plain.NOTHING, Plain.UNKNOWN) or scope.host in scope.faults.excused:
        return
    assert scope.callee and scope.callee.signature.about.span
    scope.faults.error(
        Code.MISSING_RETURN,
        f"`{scope.host}` can end without returning `{result}`",
        scope.callee.signature.about.span,
        "some path returns nothing",
        others=[Label(first_line(end), "it can run on past this")],
        fix="end every path with `return` and a value.",
    )


def check_handlers(scope: Checker, handlers: Sequence[StepSource], result: Type) -> tuple[model.Step, ...]:
    """Any of them may be passed over or end early, so none of them makes anything known."""
    checked = []
    for handler in handlers:
        facts, floor = scope.facts, scope.floor
        with scope.nested(handler.layer), scope.faults.inside(f"{scope.host}.{handler.name}", handler.node):
            scope.floor = scope.depth
            guard = _guard(scope, handler)
            body = Body(scope, BlockRole.HANDLER, result).statements(handler.node.body)
        scope.facts, scope.floor = facts, floor
        scope.before_repeating(handler.node.body, handler.node.name.span)
        checked.append(model.Step(handler.name, guard and guard.expr, body, about=about(handler.node, handler.layer)))
    return tuple(checked)


def _guard(scope: Scope, stage: StepSource) -> Test | None:
    if stage.node.guard is None:
        return None
    with scope.pure("a step's `if`"):
        test = scope.test(stage.node.guard)
    scope.facts = test.then
    return test


class FlowChecker:
    """Mutable: for one flowchart, once its opening has been checked."""

    def __init__(self, scope: Checker, outline: Outline, result: Type) -> None:
        self.scope = scope
        self.outline = outline
        self.result = result
        self.order = list(outline.stages())
        self.places = {stage: place for place, stage in enumerate(self.order)}
        self.graph: dict[Anchor | None, list[Anchor | None]] = defaultdict(list)  # None is the end
        self.jumps: dict[StepSource, list[Facts]] = defaultdict(list)  # forward, and not yet landed
        self.astray = False  # some `goto` is at fault, so the graph proves nothing
        self.stretches = self._stretches()
        self._spent = 0

    def check(self, statements: Sequence[tree.Stmt], last: Span) -> tuple[code.Block, tuple[model.Step, ...]]:
        body, steps, ends = self._inside(self.outline, statements, live=True)
        for way in ends:
            self.graph[way.origin].append(None)
        seen = reached(self.graph, [self.outline])
        if None in seen and not self.astray:
            origin = next(way.origin for way in ends if way.origin in seen)
            report_no_result(self.scope, self.result, origin.node.name.span if isinstance(origin, StepSource) else last)
        for stage in () if self.astray else self.order:
            if stage not in seen and stage.parent in seen:
                self.scope.faults.warn(
                    Code.UNREACHABLE,
                    f"{word_for(stage.node)} `{stage.name}` is never reached",
                    stage.node.name.span,
                    "no way leads here",
                    note="What comes before it always returns or jumps, and no `goto` that runs names it.",
                    fix=f"add a `goto {stage.name}`, or remove it.",
                )
        return body, steps

    def _inside(
        self, anchor: Anchor, statements: Sequence[tree.Stmt], *, live: bool
    ) -> tuple[code.Block, tuple[model.Step, ...], list[_Way]]:
        body = Body(self.scope, BlockRole.FLOWCHART, self.result, functools.partial(self._jump, anchor))
        body.live = live
        block = body.statements(statements, lasting=bool(anchor.phases))
        ways, steps, facts = [_Way(anchor, self.scope.facts)] * body.live, [], self.scope.facts
        for stage in anchor.phases:
            self.scope.facts = facts  # for want of better, should nothing lead to it
            step, ways = self._stage(stage, ways)
            steps.append(step)
        return block, tuple(steps), ways

    def _stage(self, stage: StepSource, ways: Sequence[_Way]) -> tuple[model.Step, list[_Way]]:
        scope, span = self.scope, stage.node.name.span
        live = self._arrive(stage, ways)
        with scope.nested(stage.layer), scope.faults.inside(f"{scope.host}.{stage.name}", stage.node):
            guard = _guard(scope, stage)
            before = check_handlers(scope, stage.before, self.result)
            entered = scope.facts
            body, phases, ends = self._inside(stage, stage.node.body, live=live)
        scope.facts = entered
        if stage.after:
            scope.disturb(lambda: scope.writes.of_stages([stage, *stage.stages()], scope.host), span)
        after = check_handlers(scope, stage.after, self.result)
        ends = [_Way(way.origin, self._leave(stage, way.facts)) for way in ends]
        if guard and live:  # what lasts until the step may expire even if the step is passed over
            ends.append(_Way(stage, forget(guard.otherwise, scope.writes.of_expiry(stage))))
        step = model.Step(stage.name, guard and guard.expr, body, phases, before, after, about(stage.node, stage.layer))
        return step, ends

    def _arrive(self, stage: StepSource, ways: Sequence[_Way]) -> bool:
        for way in ways:
            self.graph[way.origin].append(stage)
        arrivals = [way.facts for way in ways] + self.jumps.pop(stage, [])
        last = self.stretches.get(stage)
        if last is not None and self._spent > _MOST_JUMPS_COMPARED:
            arrivals.append({})
        elif last is not None:
            self._spent += len(self.jumps)
            arrivals += [facts for target, all_ in self.jumps.items() if self.places[target] <= last for facts in all_]
        if arrivals:
            self.scope.facts = meet(arrivals, self.scope.catalog)
        if last is not None:
            self.scope.disturb(lambda: self._repeated_writes[stage], stage.node.name.span)
        return bool(arrivals)

    def _leave(self, stage: StepSource, facts: Facts) -> Facts:
        if not facts or not (stage.after or stage.expiring):
            return facts
        writes = self.scope.writes
        return forget(facts, writes.of_stages(stage.after, self.scope.host) | writes.of_expiry(stage))

    # Jumps

    def _jump(self, origin: Anchor, node: tree.Goto, live: bool) -> str:
        target = self._landing(origin, node.step.text)
        if target is None or target.parent not in list(_outward(origin)):
            self._report_astray(node.step, target)
            return node.step.text
        self.scope.refer(node.step.span, None, self.outline.steps[node.step.text].node.name.span)
        if live:
            self.graph[origin].append(target)
        if live and self.places[target] > self._place(origin):
            facts = self.scope.facts
            for left in _outward(origin):
                if left is target.parent:
                    break
                assert isinstance(left, StepSource)
                facts = self._leave(left, facts)
            self.jumps[target] = [meet([facts, *self.jumps[target]], self.scope.catalog)]
        return target.name

    def _place(self, anchor: Anchor) -> int:
        return self.places[anchor] if isinstance(anchor, StepSource) else -1

    def _landing(self, origin: Anchor, name: str) -> StepSource | None:
        """The first step inserted before the named one; but from among those, the next, or it would never arrive."""
        named = self.outline.steps.get(name)
        if named is None:
            return None
        line, pending = [], [named]
        while pending:
            stage = pending.pop()
            line += [stage] if stage in self.places else []
            pending += stage.inserted_before
        line.sort(key=self._place)
        start = self._place(origin)
        if line and self._place(line[0]) <= start < self._place(line[-1]):
            return next(stage for stage in line if self._place(stage) > start)
        return line[0] if line else None

    def _report_astray(self, name: tree.Name, target: StepSource | None) -> None:
        self.astray = True
        scope, named = self.scope, self.outline.steps.get(name.text)
        assert scope.callee is not None
        if target and isinstance(target.parent, StepSource):
            scope.faults.error(
                Code.MISPLACED,
                f"`goto` cannot enter `{target.parent.name}` to reach `{name.text}`",
                name.span,
                "a nested phase",
                others=[Label(target.node.name.span, f"it is inside `{target.parent.name}`")],
                fix=f"go to `{target.parent.name}`, or move `{name.text}` out of it.",
            )
        elif named and named.dropped:
            others = [Label(name.span, "this `goto` needs it")]
            fix = "override the step that holds the `goto`, or replace the body of this one with `pass`."
            message = f"a `goto` leads to `{name.text}`, which this removes"
            scope.faults.error(Code.LAYER, message, named.dropped, "removed here", others=others, fix=fix)
        else:
            report_no_step(
                scope.catalog.stack, scope.callee.symbol, name, [each.name for each in self.order], " to go to"
            )

    def _stretches(self) -> dict[StepSource, int]:
        """For each step that a jump back lands on, the place of the last step that can lead back to it."""
        farthest: dict[int, int] = {}
        for place, stage in enumerate(self.order):
            for node in nodes_in(stage.node.body):
                target = self._landing(stage, node.step.text) if isinstance(node, tree.Goto) else None
                if target and self.places[target] <= place:
                    farthest[self.places[target]] = place
        groups: list[list[int]] = []
        end = -1
        for start in sorted(farthest):
            groups += [[]] if start > end else []
            groups[-1].append(start)
            end = max(end, farthest[start])
        ends = [max(farthest[start] for start in group) for group in groups]
        return {self.order[start]: last for group, last in zip(groups, ends, strict=True) for start in group}

    @functools.cached_property
    def _repeated_writes(self) -> dict[StepSource, int]:
        found = {}
        written, stop, current = 0, 0, -1
        for stage, last in reversed(self.stretches.items()):
            if last != current:
                written, stop, current = 0, last + 1, last
            written |= self.scope.writes.of_stages(self.order[self.places[stage] : stop], self.scope.host)
            found[stage], stop = written, self.places[stage]
        return found


def _outward(anchor: Anchor | None) -> Iterator[Anchor]:
    while anchor is not None:
        yield anchor
        anchor = anchor.parent if isinstance(anchor, StepSource) else None
