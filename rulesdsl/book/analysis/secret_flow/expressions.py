"""Propagates taint through a flowchart's expressions, and notes each roll, call and decision that would leak."""

import contextlib
from collections.abc import Iterator

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import actions_of
from rulesdsl.book.analysis.secret_flow.announcements import opens_aloud
from rulesdsl.book.analysis.secret_flow.call_summaries import CallSummaries, Context, FlowState
from rulesdsl.book.analysis.secret_flow.findings import Leak, Showing
from rulesdsl.book.analysis.secret_flow.owners import SideTerm
from rulesdsl.book.analysis.secret_flow.pure_code import TaintReader
from rulesdsl.book.analysis.secret_flow.taint import (
    UNTAINTED,
    Hold,
    SecretSource,
    Taint,
    TaintLabel,
    held_as,
    is_withheld,
    joined,
    reowned,
    told,
    unknown_to,
)
from rulesdsl.book.code import Decision, Native
from rulesdsl.book.model import Flowchart, Menu
from rulesdsl.book.types import Plain


class ExpressionTracer(TaintReader):
    """Mutable. `now` and `said` describe the point in the code that it has reached."""

    def __init__(self, calls: CallSummaries, context: Context) -> None:
        super().__init__(calls.readings, context.routine)
        self.owners = calls.owners
        self.calls = calls
        self.context = context
        self.flow = calls.flow
        self.now = calls.entries[context]
        self.said: dict[int, SideTerm | None] = {}  # the locals that have been said, and to whom; None is everybody
        self.shown = 0  # how often it has found a secret revealed or leaked
        self.decisions: list[Span] = []  # in the statement at hand
        self.waits = 0  # its decisions and flowcharts
        self.is_sealing = False  # the decision at hand is one of a `together` block
        self._worked: list[str] = []  # its pure calls
        self._withheld = False  # whether it has met anything that the views withhold

    def whole(self, node: code.Node) -> Taint:
        """The taint of an outermost expression. If any of it is withheld, so is all its working."""
        self._worked, self._withheld, self.decisions, self.waits = [], is_withheld(self.now.control), [], 0
        taint = self.value(node)
        if self._withheld:
            self.calls.worked.update(filter(None, self._worked))
            if "" in self._worked:
                self.flow.workings.add(self.routine)
        if self.waits > 1:
            self.flow.unfinished.add(node.span)
            self.flow.in_hand.setdefault(node.span, set()).update(self.decisions)
            self.flow.withheld.update([node.span] if self._withheld else [])
        return taint

    def value(self, node: code.Node) -> Taint:
        taint = self._value(node)
        self._withheld = self._withheld or is_withheld(taint)
        return taint

    def _value(self, node: code.Node) -> Taint:
        match node:
            case code.Variable(local):
                taint = self.calls.held[self.routine].get(local.number, UNTAINTED)
                if local.number not in self.said:
                    return taint
                hearer = self.said[local.number]
                return reowned(taint, lambda _: hearer) if hearer else told(taint)
            case code.Literal() | code.Read():
                return super().value(node)
            case code.Call(callee, effect=False):
                self._worked.append(callee)
            case code.Call(callee):
                return self._call(node, callee)
            case code.Logic(_, operands):
                return self._in_turn(operands)
            case code.Conditional(condition, then, otherwise):
                test = self.value(condition)
                with self.under(test):
                    return joined(test, self.value(then), self.value(otherwise))
            case code.Comprehension():
                return self._comprehension(node)
            case code.Builtin(Native.SHIFT):
                self._worked.append("")  # a shift is recorded as this flowchart's own
            case code.MenuOf(menu):
                self._worked.append(menu)
                return self._pass(node, [menu, *self._actions(menu)])
            case code.Roll() | code.Draw():
                return self._throw(node)
            case code.Ask() | code.Choose() | code.ChooseSome() | code.ChooseAction():
                return self._decide(node)
            case code.Do(deed):
                return self._do(node, deed)
            case code.Manual(prompt):
                self.reveal(node.span, self.value(prompt))
                self.watch(Showing.BY_HAND, node.span)
                self._take_turn(node.span, self.now.audience)
                return self._made_in_secret("answer", node)
            case code.New():
                taint = held_as(Hold.INFERRED, self.parts(node))
                self.reveal(node.span, taint)
                return taint if self.listed(node, None) else UNTAINTED
        return super().value(node)

    @contextlib.contextmanager
    def under(self, condition: Taint) -> Iterator[None]:
        """What is followed inside may or may not run."""
        before = self.now
        if condition:
            self.now = attrs.evolve(before, control=joined(before.control, held_as(Hold.INFERRED, condition)))
        yield
        self.now = before if self.now.has_turn else attrs.evolve(before, has_turn=False)

    def _in_turn(self, operands: tuple[code.Expr, ...]) -> Taint:
        taint = self.value(operands[0])
        for operand in operands[1:]:
            with self.under(taint):
                taint = joined(taint, self.value(operand))
        return taint

    def _comprehension(self, node: code.Comprehension) -> Taint:
        taint, waits = UNTAINTED, self.waits
        for clause in node.clauses:
            with self.under(taint):
                taint = joined(taint, self.source(clause))
            self.calls.hold(self.routine, clause.local.number, taint)
            if clause.condition:
                with self.under(taint):
                    taint = joined(taint, self.value(clause.condition))
        with self.under(taint):
            taint = joined(taint, self.value(node.item))
        self.waits += self.waits > waits
        return taint

    # What the others can see

    def watch(self, showing: Showing, span: Span, taint: Taint = UNTAINTED, subject: str = "") -> bool:
        """Something that all see, or inside a `secret` block its side. Whether it gives a secret away."""
        return self._leak(showing, span, unknown_to(self.now.audience, joined(taint, self.now.control)), subject)

    def _leak(self, showing: Showing, span: Span, source: SecretSource | None, subject: str = "") -> bool:
        if source:
            self.shown += 1
            self.flow.leaks.setdefault((showing, span), Leak(showing, subject, span, self.routine, *source))
        return source is not None

    def reveal(self, span: Span, taint: Taint) -> None:
        if is_withheld(taint) or is_withheld(self.now.control):
            self.flow.telling.add(span)

    def _made_in_secret(self, what: str, node: code.Node) -> Taint:
        return (
            {TaintLabel(Hold.INFERRED, self.now.audience): SecretSource(what, node.span)}
            if self.now.private
            else UNTAINTED
        )

    def _throw(self, node: code.Roll | code.Draw) -> Taint:
        taint = self.parts(node)
        self.watch(Showing.THROW, node.span, taint if isinstance(node, code.Roll) else UNTAINTED)
        if isinstance(node, code.Roll):
            return joined(held_as(Hold.INFERRED, taint), self._made_in_secret("roll", node))
        if is_withheld(taint):
            self.flow.telling.add(node.span)
        drawn = self._made_in_secret("draw", node) or held_as(Hold.INFERRED, taint)
        if isinstance(node.source, code.Variable):
            self.assign(node.source.local, drawn)
        return drawn

    def _decide(self, node: Decision) -> Taint:
        chooser, whose, prompt = self.side(node.side), self.value(node.side), self.value(node.prompt)
        options = bounds = UNTAINTED
        place = node.span
        if isinstance(node, code.ChooseAction):
            options, place = joined(self.value(node.menu), self.offers(node.menu)), node.menu.span
        elif isinstance(node, code.Choose) and node.guards:  # a reason shows as much as an option does
            options, place = self.value(node.judged), node.options.span
        elif not isinstance(node, code.Ask):
            options, place = self.value(node.options), node.options.span
        if isinstance(node, code.ChooseSome):
            bounds = joined(*(self.value(bound) for bound in (node.low, node.high) if bound))
        read = joined(options, whose, prompt) if isinstance(node, code.ChooseAction) else options
        options = joined(options, bounds)
        # A game puts every decision inside a `secret` block, so there the generator need not.
        is_sealed_secret = self.is_sealing and is_withheld(joined(options, prompt))
        if told(read) or (unknown_to(None, options) and not self.now.private) or is_sealed_secret:
            self.flow.always_asked.add(node.span)
        if chooser is None or chooser != self.now.audience:
            self._leak(Showing.TURN, node.span, unknown_to(None, whose))
        for showing, span, taint in (Showing.OPTIONS, place, options), (Showing.PROMPT, node.prompt.span, prompt):
            if self._leak(showing, span, unknown_to(chooser, taint)):
                self.flow.probes.add(node.span)
        self._take_turn(node.span, chooser)
        self.decisions.append(node.span)
        self.waits += 1
        if self.now.private:
            return {TaintLabel(Hold.INFERRED, chooser): SecretSource("answer", node.span)}
        written = (
            {TaintLabel(Hold.PICKED, None): SecretSource("answer", node.span)} if node.type is Plain.TEXT else UNTAINTED
        )
        return joined(held_as(Hold.PICKED, joined(options, prompt)), written)

    def _take_turn(self, span: Span, side: SideTerm | None) -> None:
        """Everybody sees whom the game waits for, but not how many questions that side gets in a row."""
        now = self.now
        is_audience = now.private and side is not None and side == now.audience
        self._leak(Showing.TURN, span, unknown_to(side if is_audience else None, now.control))
        if is_audience and now.block and not now.has_turn and (source := unknown_to(None, now.control)):
            routine, line = now.block
            leak = Leak(Showing.TURN_IN_SECRET, "", line, routine, *source)
            self.flow.leaks.setdefault((leak.showing, line), leak)
        self.now = attrs.evolve(now, has_turn=is_audience)

    # Calls

    def _actions(self, menu: str) -> list[str]:
        routine = self.readings.routines[menu]
        assert isinstance(routine, Menu)
        return actions_of(routine)

    def _pass(self, call: code.Call | code.MenuOf, callees: list[str]) -> Taint:
        found = UNTAINTED
        for argument in call.arguments:
            waits, taint = self.waits, self.value(argument.value)
            taint = held_as(Hold.INFERRED, taint) if self.waits > waits else taint
            found = joined(found, taint)
            if isinstance(call, code.MenuOf):  # what was only picked comes with the action, if that is done unsaid
                taint = {label: source for label, source in taint.items() if label.hold is not Hold.PICKED}
            for callee in callees if taint else ():
                local = self.readings.routines[callee].inputs[argument.index].local
                self._give(callee, local, reowned(taint, self.owners.inside(self.routine, call, callee)))
        return found

    def _give(self, callee: str, local: code.Local, taint: Taint) -> None:
        if self.calls.hold(callee, local.number, taint):
            self.calls.again(callee)

    def _call(self, node: code.Call, callee: str) -> Taint:
        self._pass(node, [callee])
        routine = self.readings.routines[callee]
        assert isinstance(routine, Flowchart)
        if self.now.private or not opens_aloud(routine):
            self.watch(Showing.CALL, node.span, subject=callee)
        else:
            self.shown += 1
        return self._run(callee, node)

    def _do(self, node: code.Do, deed: code.Expr) -> Taint:
        name, menu, taint = code.menu_of(deed), self.menu_behind(deed), self.value(deed)
        routine = self.readings.routines[name]
        assert isinstance(routine, Menu)
        self.watch(Showing.ACTION, node.span, UNTAINTED if isinstance(deed, code.ActionOf) else taint)
        actions = [f"{name}.{deed.action}"] if isinstance(deed, code.ActionOf) else actions_of(routine)
        taint = held_as(Hold.INFERRED, taint)
        for callee in [name, *actions] if taint else ():
            inside = reowned(taint, self.owners.inside(self.routine, menu, callee) if menu else lambda _: None)
            inputs = [each.local for each in self.readings.routines[callee].inputs]
            for local in [*inputs, routine.this] if callee == name else inputs:
                self._give(callee, local, inside)
        results, before, has_turn = [self._run(name, menu)], self.now, True
        for action in actions_of(routine):
            self.now = before
            results.append(self._run(action, menu))
            has_turn &= self.now.has_turn
        self.now, self.waits = attrs.evolve(before, has_turn=has_turn and before.has_turn), self.waits - len(results)
        return joined(*results)

    def _run(self, callee: str, call: code.Call | code.MenuOf | None) -> Taint:
        """In the open a call is seen, so from there on only its working is still withheld."""
        now, context = self.now, Context(callee, self.now.private)
        state = FlowState()
        if now.private:
            inside = self.owners.inside(self.routine, call, callee) if call else lambda _: None
            own = {label: source for label, source in now.control.items() if label.owner == now.audience}
            state = FlowState(reowned(own, inside), True, inside(now.audience), now.block, now.has_turn)
        self.calls.enter(context, state, self.context)
        self.now = attrs.evolve(now, has_turn=now.private and self.calls.keeps_turn(context))
        self.waits += 1
        outside = self.owners.outside(self.routine, call, callee) if call else lambda _: None
        return reowned(self.calls.result(context), outside)

    # Locals

    def assign(self, local: code.Local, taint: Taint) -> None:
        """A local outlives the loops and `let`s that come after it, so it cannot name an owner by theirs."""

        def lasting(side: SideTerm | None) -> SideTerm | None:
            inner = side and isinstance(side.root, int) and side.root > local.number
            return None if inner else self.owners.lasting(self.routine, side)

        self.said.pop(local.number, None)
        self._give(self.routine, local, reowned(joined(taint, self.now.control), lasting))
