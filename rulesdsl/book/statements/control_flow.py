"""Data-flow analysis over the steps of a flowchart: narrowed types, reachability and missing returns.

Steps are checked in the order written, and each starts with the facts that all its incoming edges agree on. Jumps
forward have all been seen by then. Jumps back have not, so a step that one lands on heads a loop: it keeps only what
held on every edge into that loop, less whatever the loop may write. The edges are also kept as a graph, which says at
the end which steps can be reached and whether the last can be left without a result.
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


class _Edge(NamedTuple):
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
        scope.forget_computed(handler.node.name.span)
        facts, floor = scope.facts, scope.floor
        with scope.nested(handler.layer), scope.faults.inside(f"{scope.host}.{handler.name}", handler.node):
            scope.floor = scope.depth
            guard = _guard(scope, handler)
            body = Body(scope, BlockRole.HANDLER, result).statements(handler.node.body)
        scope.facts, scope.floor = facts, floor
        scope.before_repeating(handler.node.body, handler.node.name.span)
        checked.append(model.Step(handler.name, guard and guard.expr, body, about=about(handler.node, handler.layer)))
    return tuple(checked)


def _guard(scope: Scope, step: StepSource) -> Test | None:
    if step.node.guard is None:
        return None
    with scope.pure("a step's `if`"):
        test = scope.test(step.node.guard)
    scope.facts = test.then
    return test


class FlowChecker:
    """Mutable: for one flowchart, once its opening has been checked."""

    def __init__(self, scope: Checker, outline: Outline, result: Type) -> None:
        self.scope = scope
        self.outline = outline
        self.result = result
        self.order = list(outline.all_steps())
        self.places = {step: place for place, step in enumerate(self.order)}
        self.graph: dict[Anchor | None, list[Anchor | None]] = defaultdict(list)  # None is the end
        self.jumps: dict[StepSource, list[Facts]] = defaultdict(list)  # forward, and not yet landed
        self.bad_goto = False  # some `goto` is at fault, so the graph proves nothing
        self.loops = self._loops()
        self._spent = 0

    def check(self, statements: Sequence[tree.Stmt], last: Span) -> tuple[code.Block, tuple[model.Step, ...]]:
        body, steps, ends = self._inside(self.outline, statements, live=True)
        for edge in ends:
            self.graph[edge.origin].append(None)
        seen = reached(self.graph, [self.outline])
        if None in seen and not self.bad_goto:
            origin = next(edge.origin for edge in ends if edge.origin in seen)
            report_no_result(self.scope, self.result, origin.node.name.span if isinstance(origin, StepSource) else last)
        for step in () if self.bad_goto else self.order:
            if step not in seen and step.parent in seen:
                self.scope.faults.warn(
                    Code.UNREACHABLE,
                    f"{word_for(step.node)} `{step.name}` is never reached",
                    step.node.name.span,
                    "no way leads here",
                    note="What comes before it always returns or jumps, and no `goto` that runs names it.",
                    fix=f"add a `goto {step.name}`, or remove it.",
                )
        return body, steps

    def _inside(
        self, anchor: Anchor, statements: Sequence[tree.Stmt], *, live: bool
    ) -> tuple[code.Block, tuple[model.Step, ...], list[_Edge]]:
        body = Body(self.scope, BlockRole.FLOWCHART, self.result, functools.partial(self._jump, anchor))
        body.live = live
        block = body.statements(statements, lasting=bool(anchor.phases))
        steps, facts = [], self.scope.facts
        edges = [_Edge(anchor, facts)] if body.live else []
        for step in anchor.phases:
            self.scope.facts = facts  # for want of better, should nothing lead to it
            checked, edges = self._step(step, edges)
            steps.append(checked)
        return block, tuple(steps), edges

    def _step(self, step: StepSource, edges: Sequence[_Edge]) -> tuple[model.Step, list[_Edge]]:
        scope, span = self.scope, step.node.name.span
        live = self._arrive(step, edges)
        scope.forget_computed(span)
        with scope.nested(step.layer), scope.faults.inside(f"{scope.host}.{step.name}", step.node):
            guard = _guard(scope, step)
            before = check_handlers(scope, step.before, self.result)
            entered = scope.facts
            body, phases, ends = self._inside(step, step.node.body, live=live)
        scope.facts = entered
        if step.after:
            scope.disturb(lambda: scope.writes.of_steps([step, *step.all_steps()], scope.host), span)
        after = check_handlers(scope, step.after, self.result)
        ends = [_Edge(edge.origin, self._leave(step, edge.facts)) for edge in ends]
        if guard and live:  # what lasts until the step may expire even if the step is passed over
            ends.append(_Edge(step, forget(guard.otherwise, scope.writes.of_expiry(step))))
        condition = guard and guard.expr
        return model.Step(step.name, condition, body, phases, before, after, about(step.node, step.layer)), ends

    def _arrive(self, step: StepSource, edges: Sequence[_Edge]) -> bool:
        for edge in edges:
            self.graph[edge.origin].append(step)
        arrivals = [edge.facts for edge in edges] + self.jumps.pop(step, [])
        last = self.loops.get(step)
        if last is not None and self._spent > _MOST_JUMPS_COMPARED:
            arrivals.append({})
        elif last is not None:
            self._spent += len(self.jumps)
            arrivals += [facts for target, all_ in self.jumps.items() if self.places[target] <= last for facts in all_]
        if arrivals:
            self.scope.facts = meet(arrivals, self.scope.symtab)
        if last is not None:
            self.scope.disturb(lambda: self._repeated_writes[step], step.node.name.span)
        return bool(arrivals)

    def _leave(self, step: StepSource, facts: Facts) -> Facts:
        if not facts or not (step.after or step.expiring):
            return facts
        writes = self.scope.writes
        return forget(facts, writes.of_steps(step.after, self.scope.host) | writes.of_expiry(step))

    # Jumps

    def _jump(self, origin: Anchor, node: tree.Goto, live: bool) -> str:
        target = self._landing(origin, node.step.text)
        if target is None or target.parent not in list(_outward(origin)):
            self._report_bad_goto(node.step, target)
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
            self.jumps[target] = [meet([facts, *self.jumps[target]], self.scope.symtab)]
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
            step = pending.pop()
            if step in self.places:
                line.append(step)
            pending += step.inserted_before
        line.sort(key=self._place)
        start = self._place(origin)
        if line and self._place(line[0]) <= start < self._place(line[-1]):
            return next(step for step in line if self._place(step) > start)
        return line[0] if line else None

    def _report_bad_goto(self, name: tree.Name, target: StepSource | None) -> None:
        self.bad_goto = True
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
                scope.symtab.stack, scope.callee.symbol, name, [each.name for each in self.order], " to go to"
            )

    def _loops(self) -> dict[StepSource, int]:
        """For each step that a jump back lands on, the place of the last step that can lead back to it."""
        farthest: dict[int, int] = {}
        for place, step in enumerate(self.order):
            for node in nodes_in(step.node.body):
                target = self._landing(step, node.step.text) if isinstance(node, tree.Goto) else None
                if target and self.places[target] <= place:
                    farthest[self.places[target]] = place
        groups: list[list[int]] = []
        end = -1
        for start in sorted(farthest):
            if start > end:
                groups.append([])
            groups[-1].append(start)
            end = max(end, farthest[start])
        ends = [max(farthest[start] for start in group) for group in groups]
        return {self.order[start]: last for group, last in zip(groups, ends, strict=True) for start in group}

    @functools.cached_property
    def _repeated_writes(self) -> dict[StepSource, int]:
        found = {}
        written, stop, current = 0, 0, -1
        for step, last in reversed(self.loops.items()):
            if last != current:
                written, stop, current = 0, last + 1, last
            written |= self.scope.writes.of_steps(self.order[self.places[step] : stop], self.scope.host)
            found[step], stop = written, self.places[step]
        return found


def _outward(anchor: Anchor | None) -> Iterator[Anchor]:
    while anchor is not None:
        yield anchor
        anchor = anchor.parent if isinstance(anchor, StepSource) else None
