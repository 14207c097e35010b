"""Propagates taint through a flowchart's statements and steps: into its locals, and into its control flow."""

import contextlib
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.analysis.secret_flow.announcements import first_words, locals_said, opening_of, said_at_once
from rulesdsl.book.analysis.secret_flow.call_summaries import CallSummaries, Context, FlowState
from rulesdsl.book.analysis.secret_flow.expressions import ExpressionTracer
from rulesdsl.book.analysis.secret_flow.findings import Showing
from rulesdsl.book.analysis.secret_flow.owners import SideTerm
from rulesdsl.book.analysis.secret_flow.taint import (
    UNTAINTED,
    Hold,
    Taint,
    held_as,
    is_withheld,
    joined,
    reowned,
    unknown_to,
)
from rulesdsl.book.model import Flowchart, Menu, Step
from rulesdsl.book.tree_queries import first_line


class Tracer(ExpressionTracer):
    """Mutable. A jump that a secret decides also decides whether all that it passes over is run."""

    def __init__(self, calls: CallSummaries, context: Context) -> None:
        super().__init__(calls, context)
        self._facts = calls.readings.routine_facts[self.routine]
        self._result = UNTAINTED
        self._keeps_turn = True  # at every way out
        self._leaving = UNTAINTED  # what decided the jumps so far that leave the step or the routine
        self._breaking = UNTAINTED  # and those that stay within the loop
        self._steps_follow = False
        self._repeating = False
        self._declared: dict[int, str] = {}  # the locals that are not said at once

    def follow(self) -> None:
        routine = self.readings.routines[self.routine]
        assert isinstance(routine, Flowchart | Menu)
        aloud = said_at_once(opening_of(routine)) if isinstance(routine, Flowchart) else set()
        inputs = [*(each.local for each in routine.inputs), *([routine.this] if isinstance(routine, Menu) else [])]
        self._declared = {local.number: local.name for local in inputs if local.number not in aloud}
        for each in routine.inputs:
            if each.default:
                self._declare(each.local, self.whole(each.default))
        steps = routine.steps if isinstance(routine, Flowchart) else ()
        self._steps_follow = bool(steps)
        if isinstance(routine, Flowchart):
            self._block(routine.opening)
        self._host(routine.before, routine.body if isinstance(routine, Flowchart) else (), steps, routine.after, False)
        held = self.calls.held[self.routine]
        withheld = (name for number, name in self._declared.items() if is_withheld(held.get(number, UNTAINTED)))
        names = {(self.routine, name) for name in withheld}
        self.flow.locals |= names
        self.flow.withheld |= names
        if is_withheld(self._result):
            self.flow.results.add(self.routine)
        result = reowned(self._result, lambda side: self.owners.lasting(self.routine, side))
        self.calls.leave(self.context, result, self._keeps_turn and self.now.has_turn)

    # Steps

    def _host(
        self, before: Sequence[Step], body: code.Block, steps: Sequence[Step], after: Sequence[Step], more: bool
    ) -> None:
        """A flowchart or a step, with its handlers. `more` tells whether other steps follow it."""
        for handler in before:
            self._handler(handler)
        said = self._steady(self.said)
        self._steps_follow = more or bool(steps)
        self._block(body)
        sure = self._steady(self.said)  # by whatever `goto` a step is come to
        for step in steps:
            if self._facts.jumps:
                self.said = dict(sure)
            self._step(step, more or step is not steps[-1])
            if step is steps[0] and not any(isinstance(node, code.Goto) for node in code.walk((body, step))):
                sure = self._steady(self.said)
        for handler in after:
            self.said, known = dict(said), self.said
            self._handler(handler)
            self.said = self._steady(known)

    def _step(self, step: Step, more: bool) -> None:
        if self._facts.jumps:
            self._forget_turn()
            self._decided_by(self.calls.repeats.get(id(self._facts), UNTAINTED) if self.now.private else UNTAINTED)
        with self._guarded(step):
            self._host(step.before, step.body, step.phases, step.after, more)
        self._decided_by(self._leaving)

    def _handler(self, handler: Step) -> None:
        leaving, follow, self._steps_follow = self._leaving, self._steps_follow, False
        with self._guarded(handler), self._branch(UNTAINTED):
            self._block(handler.body)
        cancels = any(isinstance(node, code.Cancel) for node in code.walk(handler.body)) if self._leaving else False
        self._leaving, self._steps_follow = self._leaving if cancels else leaving, follow
        self._decided_by(self._leaving if cancels else UNTAINTED)

    @contextlib.contextmanager
    def _guarded(self, step: Step) -> Iterator[None]:
        if step.guard is None:
            yield
            return
        taint = self.whole(step.guard)
        with self._probing(step.guard.span, taint):
            if self._leak(Showing.STEP, step.guard.span, unknown_to(self.now.audience, taint), step.name):
                taint = held_as(Hold.PICKED, taint)  # one warning is enough
            with self._branch(taint):
                yield

    def _steady(self, said: dict[int, SideTerm | None]) -> dict[int, SideTerm | None]:
        """The said locals that are never assigned, and so stay known whatever runs next."""
        return {local: hearer for local, hearer in said.items() if local not in self._facts.assigned}

    def _forget_turn(self) -> None:
        self.now = attrs.evolve(self.now, has_turn=False)

    def _decided_by(self, taint: Taint) -> None:
        if taint:
            self.now = attrs.evolve(self.now, control=joined(self.now.control, taint))

    # Statements

    def _block(self, block: Sequence[code.Stmt]) -> None:
        for index, node in enumerate(block):
            match node:
                case code.If():
                    self._if(node, block[index + 1 :])
                case code.For() | code.While():
                    self._loop(node)
                case code.Secretly():
                    self._secretly(node)
                case code.Together():
                    self._together(node)
                case code.Let(local, value):
                    self._declare(local, self._stored(local, value))
                    if local.name and not (
                        is_withheld(self._taint_of(local)) and self._is_said(local, block[index + 1 :])
                    ):
                        self._declared[local.number] = local.name
                case code.Assign(code.Variable(local), value, indexes):
                    self.assign(local, joined(*map(self.whole, indexes), self._stored(local, value)))
                case code.Assign(code.Read(slot, owner), value, indexes):
                    parts = (each for each in (owner, *indexes, value) if each)
                    self.reveal(node.span, joined(*map(self.whole, parts)))
                    self.shown += not slot.secret
                case code.Say():
                    self._say(node)
                case code.Remove():
                    self.reveal(node.span, self.whole(node))
                    self.shown += 1
                case code.Return() | code.Goto() | code.Break() | code.Continue() | code.Cancel():
                    self._jump(node)
                case _:
                    self.whole(node)

    def _taint_of(self, local: code.Local) -> Taint:
        return self.calls.held[self.routine].get(local.number, UNTAINTED)

    def _is_said(self, local: code.Local, rest: Sequence[code.Stmt]) -> bool:
        return not self.now.private and local.number not in self._facts.assigned and local.number in said_at_once(rest)

    def _declare(self, local: code.Local, taint: Taint) -> None:
        self.said.pop(local.number, None)
        lasting = reowned(taint, lambda side: self.owners.lasting(self.routine, side))
        if self.calls.hold(self.routine, local.number, lasting) and self._facts.jumps:
            self.calls.again(self.routine)

    def _stored(self, local: code.Local, value: code.Expr) -> Taint:
        taint = self.whole(value)
        if self.decisions and _keeps(value, local):
            # It gathers answers, maybe both sides', so no bot may read it. Passed on, they show as any answer does.
            self.flow.locals.add((self.routine, local.name))
            self.flow.gathered.setdefault((self.routine, local.name), set()).update(self.decisions)
        elif self.decisions:
            self.flow.answers.setdefault((self.routine, local.name), set()).update(self.decisions)
        return held_as(Hold.INFERRED, taint) if self.waits else taint

    def _say(self, node: code.Say) -> None:
        self.reveal(node.span, self.whole(node))
        self.shown += 1
        if node.to is None and not self.now.private:
            self.said |= dict.fromkeys(locals_said(node))
            self.now = attrs.evolve(self.now, control=UNTAINTED)
        elif hearer := self.owners.lasting(self.routine, self.side(node.to) if node.to else self.now.audience):
            self.said = dict.fromkeys(locals_said(node), hearer) | self.said

    def _jump(self, node: code.Jump) -> None:
        taint = self.whole(node)
        control = self.now.control
        if isinstance(node, code.Break | code.Continue):
            self._breaking = joined(self._breaking, control)
            return
        self._keeps_turn &= self.now.has_turn
        if isinstance(node, code.Cancel) or (isinstance(node, code.Return) and node.value):
            self._result = joined(self._result, held_as(Hold.INFERRED, taint), control)
        seen = unknown_to(self.calls.entries[self.context].audience, control)  # it leaves any `secret` block here
        if (self._steps_follow or not isinstance(node, code.Return)) and self._leak(Showing.JUMP, node.span, seen):
            control = held_as(Hold.PICKED, control)  # one warning is enough
        self._leaving = joined(self._leaving, control)
        if isinstance(node, code.Goto):
            self._goes_round(id(self._facts), control)

    def _goes_round(self, loop: int, taint: Taint) -> Taint:
        before = self.calls.repeats.get(loop, UNTAINTED)
        self.calls.repeats[loop] = after = joined(before, taint)
        if len(after) > len(before):
            self.calls.again(self.routine)
        return after

    @contextlib.contextmanager
    def _branch(self, condition: Taint) -> Iterator[None]:
        said = dict(self.said)
        with self.under(condition):
            yield
        self.said = {local: hearer for local, hearer in said.items() if local in self.said}

    @contextlib.contextmanager
    def _probing(self, span: Span, taint: Taint) -> Iterator[None]:
        shown, is_probe = self.shown, not self.now.private and unknown_to(None, taint)
        yield
        if is_probe and self.shown > shown:
            self.flow.probes.add(span)

    @contextlib.contextmanager
    def _jumping(self) -> Iterator[None]:
        """What comes after is run only if no jump inside was taken."""
        leaving, breaking, self._leaving, self._breaking = self._leaving, self._breaking, UNTAINTED, UNTAINTED
        yield
        self._decided_by(joined(self._leaving, self._breaking))
        self._leaving, self._breaking = joined(leaving, self._leaving), joined(breaking, self._breaking)

    def _if(self, node: code.If, rest: Sequence[code.Stmt]) -> None:
        arms = [*(branch.body for branch in node.branches), node.otherwise]
        aloud, failed = [False] * len(arms), UNTAINTED
        with self._jumping(), contextlib.ExitStack() as probes:
            for index, branch in enumerate(node.branches):
                with self.under(failed) if index else contextlib.nullcontext():
                    test = self.whole(branch.condition)
                probes.enter_context(self._probing(branch.condition.span, test))
                if (test or self.now.control) and not self.now.private and not any(aloud):
                    aloud = _heard_apart(arms, rest)
                is_told = aloud[index] or all(aloud[index + 1 :])
                self.shown += is_told
                failed = joined(failed, held_as(Hold.PICKED, test) if is_told else test)
                with self._branch(failed):
                    self._block(branch.body)
            with self._branch(failed):
                self._block(node.otherwise)

    def _loop(self, node: code.For | code.While) -> None:
        """Its first round is followed apart, since nothing that the loop does has yet decided whether that is run."""
        breaking, repeating = self._breaking, self._repeating
        self.said = self._steady(self.said)
        head = node.source if isinstance(node, code.For) else node.condition
        taint = self.whole(head)
        if isinstance(node, code.For):
            self._declare(node.local, held_as(Hold.INFERRED, taint) if self.waits else taint)
            self._declared[node.local.number] = node.local.name
            if is_withheld(joined(taint, self.now.control)):
                self.flow.unfinished.add(node.span.to(node.body[-1].span) if node.body else node.span)
        leaving, self._leaving, self._breaking = self._leaving, UNTAINTED, UNTAINTED
        is_endless = isinstance(head, code.Literal) and head.value is True
        with self._probing(node.span if isinstance(node, code.For) else head.span, taint), self._branch(taint):
            before = self.now
            if not repeating:
                self._block(node.body)
            again = self._goes_round(id(node), joined(self._leaving, self._breaking))
            if repeating or again or taint or before.has_turn != self.now.has_turn:
                self._repeating = True
                self.now = attrs.evolve(before, control=joined(before.control, again), has_turn=self.now.has_turn)
                if isinstance(node, code.While):
                    self.whole(head)
                self._block(node.body)
                self._goes_round(id(node), joined(self._leaving, self._breaking))
            has_turn = self.now.has_turn
        self.now = attrs.evolve(self.now, has_turn=has_turn and (is_endless or self.now.has_turn))
        self._decided_by(self._leaving)
        self._leaving, self._breaking, self._repeating = joined(leaving, self._leaving), breaking, repeating

    def _secretly(self, node: code.Secretly) -> None:
        taint, before = self.whole(node.side), self.now
        audience = self.side(node.side)
        if any(isinstance(each, code.Assign) and _is(each.place, audience) for each in code.walk(node.body)):
            audience = None
        self._leak(Showing.TURN, node.side.span, unknown_to(None, taint))
        same = before.private and audience is not None and audience == before.audience
        self.now = FlowState(
            before.control, True, audience, (self.routine, first_line(node.span)), same and before.has_turn
        )
        with self._jumping():
            self._block(node.body)
            self.now = attrs.evolve(before, has_turn=same and self.now.has_turn)

    def _together(self, node: code.Together) -> None:
        """Each decision is as in a `secret` block of its side. Whoever sees the block end is told every answer."""
        self._seal(node.body)
        self.shown += 1
        if not self.now.private:
            self.now = attrs.evolve(self.now, control=UNTAINTED)
        for line in node.lines:
            decision = code.decision_of(line)
            self.flow.telling.add(decision.span)
            taint = joined(self._made_in_secret("answer", decision), *map(self.whole, code.target_of(line)))
            if isinstance(line, code.Let):
                self._declare(line.local, taint)
                self._declared[line.local.number] = line.local.name
            elif isinstance(line.place, code.Variable):
                self.assign(line.place.local, taint)
            else:
                self.reveal(line.span, taint)

    def _seal(self, block: code.Block) -> None:
        for node in block:
            if isinstance(node, code.For):
                taint = self.whole(node.source)
                self._declare(node.local, taint)
                self._declared[node.local.number] = node.local.name
                if is_withheld(taint):
                    self.flow.unfinished.add(node.span)
                with self._probing(node.span, taint), self._branch(taint):
                    self._seal(node.body)
            elif isinstance(node, code.Let | code.Assign):
                decision, self.is_sealing = code.decision_of(node), True
                self._secretly(code.Secretly(decision.side, (code.Evaluate(decision, span=node.span),), span=node.span))
                self.is_sealing = False


def _heard_apart(arms: Sequence[code.Block], rest: Sequence[code.Stmt]) -> list[bool]:
    """Which arms are known to have been taken, since each opens with words that the others do not."""
    words = [first_words(arm if arm and isinstance(arm[-1], code.Jump) else (*arm, *rest)) for arm in arms]
    return [each is not None and words.count(each) == 1 for each in words]


def _keeps(node: code.Node, local: code.Local) -> bool:
    """Whether a value may hold what a local held. To be among a decision's options is not to be kept."""
    if isinstance(node, code.Variable):
        return node.local.number == local.number
    return not isinstance(node, code.Decision) and any(_keeps(each, local) for each in code.parts_of(node))


def _is(place: code.Place, side: SideTerm | None) -> bool:
    return side is not None and side.root == (
        place.local.number if isinstance(place, code.Variable) else place.slot.key
    )
