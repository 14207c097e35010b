"""Type-checks blocks of statements, tracking narrowed types and reachability."""

import enum
import functools
from collections.abc import Callable, Sequence

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.expressions.effects import side_of
from rulesdsl.book.layers.sources import rulebook_of
from rulesdsl.book.schema import About
from rulesdsl.book.scope import Scope
from rulesdsl.book.statements.assignments import check_assign, check_let
from rulesdsl.book.statements.example_statements import check_assertion, check_given, check_script
from rulesdsl.book.statements.matches import Patterns
from rulesdsl.book.statements.together import check_together
from rulesdsl.book.tree_queries import about, first_line, quoted
from rulesdsl.book.types import KindType, Plain, Type
from rulesdsl.book.typing import narrowing
from rulesdsl.book.typing.compatibility import UNKNOWN, may_be_none, widened
from rulesdsl.book.typing.narrowing import Facts, meet
from rulesdsl.kernel.world import HEX
from rulesdsl.syntax import tree


class BlockRole(enum.Enum):
    DEFINE = "a define"
    FLOWCHART = "a flowchart"
    HANDLER = "a handler"
    EXAMPLE = "an example"


def check_require(scope: Scope, node: tree.Require) -> code.Require:
    with scope.pure("a `require`"):
        test = scope.test(node.condition)
    scope.facts = test.otherwise
    reason = scope.infer(node.reason)
    scope.facts = test.then
    return code.Require(test.expr, reason, about(node, scope.layer), span=node.span)


class Body:
    """Mutable: checks the statements of one routine, step or handler. `live` is false where nothing can arrive.

    `result` is that of the routine, or for a handler of its host. `jump` takes a `goto` and gives where it lands.
    """

    def __init__(
        self, scope: Checker, role: BlockRole, result: Type, jump: Callable[[tree.Goto, bool], str] | None = None
    ):
        self.scope = scope
        self.faults = scope.faults
        self.role = role
        self.result = result
        self.jump = jump
        self.live = True
        self._first_goto: Span | None = None
        self._breaks: list[list[Facts]] = []

    def block(self, nodes: Sequence[tree.Stmt]) -> code.Block:
        with self.scope.nested():
            return self.statements(nodes)

    def statements(self, nodes: Sequence[tree.Stmt], *, lasting: bool = False) -> code.Block:
        """With `lasting`, their `let`s stay for the steps that follow."""
        checked: list[code.Stmt] = []
        arrived = self.live
        for node in nodes:
            if arrived and not self.live:
                arrived = False
                fix = "remove it, or move it above what leaves the block."
                message = "this statement is never reached"
                self.faults.warn(Code.UNREACHABLE, message, first_line(node.span), "never runs", fix=fix)
            self.scope.start_statement()
            if isinstance(node, tree.ReplacedStep) and node.opens_phases:
                checked += self._replaced_opening(node)
                continue
            checked += (own := self._statement(node))
            if lasting and self._first_goto and isinstance(node, tree.Let | tree.Together):
                for let in code.lets_in(own):
                    self.scope.skippable[let.local.number] = self._first_goto
                    self.scope.facts = narrowing.learn(self.scope.facts, narrowing.has_value(let.local), Plain.BOOL)
        return tuple(checked)

    def _replaced(self, node: tree.ReplacedStep) -> code.Block:
        """It is written in line, and sees the names of its own layer."""
        scope, breaks, self._breaks = self.scope, self._breaks, []
        with scope.nested(node.layer):
            if node.guard:
                with scope.pure("a step's `if`"):
                    test = scope.test(node.guard)
                ends = [test.otherwise] if self.live else []
                body = self._branch(test.then, self.live, node.body, ends)
                self._rejoin(ends)
                checked: code.Block = (code.If((code.Branch(test.expr, body, span=node.span),), (), span=node.span),)
            else:
                checked = self.statements(node.body)
        self._breaks = breaks
        return checked

    def _replaced_opening(self, node: tree.ReplacedStep) -> code.Block:
        """Its `let`s stay, for the phases that come with it."""
        layer, self.scope.layer = self.scope.layer, node.layer
        checked = self.statements(node.body, lasting=True)
        self.scope.layer = layer
        return checked

    def _statement(self, node: tree.Stmt) -> Sequence[code.Stmt]:
        scope, span = self.scope, node.span
        match node:
            case tree.Let():
                return [check_let(scope, node)]
            case tree.Assign():
                return check_assign(scope, node)
            case tree.Evaluate():
                return [code.Evaluate(self._dropped(node), span=span)]
            case tree.If():
                return [self._if(node)]
            case tree.Match():
                return self._match(node)
            case tree.For():
                return [self._for(node)]
            case tree.While():
                return [self._while(node)]
            case tree.Secretly():
                scope.effect("keep a secret", first_line(span))
                side = side_of(scope, node.side, "whose secret it is")
                return [code.Secretly(side, self.block(node.body), span=span)]
            case tree.Together():
                return [check_together(scope, node)]
            case tree.ReplacedStep():
                return self._replaced(node)
            case tree.Pass():
                return []
            case tree.Remove():
                return [self._remove(node)]
            case tree.Say():
                scope.effect("say anything", span)
                to = side_of(scope, node.side, "who is told") if node.side else None
                return [code.Say(scope.infer(node.text), to, span=span)]
            case tree.Require():
                self.live &= not (isinstance(node.condition, tree.Truth) and not node.condition.value)
                return [check_require(scope, node)]
            case tree.Break() | tree.Continue() | tree.Cancel() | tree.Goto() | tree.Return():
                jump = self._jump(node)
                self.live = False
                return [jump]
            case _:
                return self._scripted(node)

    def _dropped(self, node: tree.Evaluate) -> code.Expr:
        value = self.scope.perform(node.value)
        if isinstance(value, code.ActionOf):
            message = "this names an action, but does not do it"
            self.faults.warn(Code.UNUSED, message, node.span, "no effect", fix="put `do` before it.")
        return value

    def _rejoin(self, ends: Sequence[Facts]) -> None:
        self.live = bool(ends)
        self.scope.facts = meet(ends, self.scope.symtab) if ends else self.scope.facts

    def _branch(self, facts: Facts, live: bool, body: tree.Block, ends: list[Facts]) -> code.Block:
        self.scope.facts, self.live = facts, live
        checked = self.block(body)
        if self.live:
            ends.append(self.scope.facts)
        return checked

    def _if(self, node: tree.If) -> code.If:
        live, branches = self.live, []
        ends: list[Facts] = []
        for branch in node.branches:
            test = self.scope.test(branch.condition)
            branches.append(code.Branch(test.expr, self._branch(test.then, live, branch.body, ends), span=branch.span))
            self.scope.facts = test.otherwise
        otherwise = self._branch(self.scope.facts, live, node.otherwise or (), ends)
        self._rejoin(ends)
        return code.If(tuple(branches), otherwise, span=node.span)

    def _match(self, node: tree.Match) -> list[code.Stmt]:
        scope, live = self.scope, self.live
        subject = held = scope.infer(node.subject)
        opening: list[code.Stmt] = []
        if not isinstance(subject, code.Variable):
            opening.append(code.Let(local := scope.new_local("", subject.type, None), subject, span=subject.span))
            held = code.Variable(local, span=subject.span, type=subject.type)
        patterns, facts, branches = Patterns(scope, held), scope.facts, []
        ends: list[Facts] = []
        arms: list[Span] = []

        def knowing(type_: Type) -> Facts:
            return facts if type_ == subject.type else scope.knowing(facts, subject, type_)

        for arm in [arm for arm in node.arms if arm.patterns]:
            scope.facts = facts
            tests, types = zip(*map(patterns.read, arm.patterns), strict=True)
            matched = functools.reduce(lambda one, other: scope.symtab.join(one, other) or subject.type, types)
            arms.append(span := arm.patterns[0].span.to(arm.patterns[-1].span))
            condition = tests[0] if len(tests) == 1 else code.Logic(False, tests, span=span, type=Plain.BOOL)
            branches.append(code.Branch(condition, self._branch(knowing(matched), live, arm.body, ends), span=arm.span))
        rest = next((arm.body for arm in node.arms if not arm.patterns), None)
        if rest is not None or not patterns.cover_all(node):
            otherwise = self._branch(knowing(patterns.remaining), live, rest or (), ends)
        elif patterns.leave_parents_out():
            otherwise = (_no_arm(held, scope.layer),)
        else:
            otherwise = branches.pop().body
        self._rejoin(ends)
        if not branches:
            return [*opening, *otherwise]
        return [*opening, code.If(tuple(branches), otherwise, tuple(arms), span=node.span)]

    def _loop_body(self, body: tree.Block, ends: list[Facts]) -> code.Block:
        self._breaks.append(ends)
        checked = self.block(body)
        self._rejoin(self._breaks.pop())
        return checked

    def _for(self, node: tree.For) -> code.For:
        source, item = self.scope.items(node.items, "`for`")
        self.scope.before_repeating(node.body, first_line(node.span))
        with self.scope.nested():
            local = self.scope.declare(node.name, item if isinstance(item, KindType) else widened(item))
            exits = [self.scope.facts] if self.live else []
            body = self._loop_body(node.body, exits)
        return code.For(local, source, body, span=node.span)

    def _while(self, node: tree.While) -> code.While:
        self.scope.before_repeating(node, first_line(node.span))
        test = self.scope.test(node.condition)
        endless = isinstance(node.condition, tree.Truth) and node.condition.value
        self.scope.facts = test.then
        exits = [test.otherwise] if self.live and not endless else []
        body = self._loop_body(node.body, exits)
        return code.While(test.expr, body, span=node.span)

    def _remove(self, node: tree.Remove) -> code.Remove:
        scope = self.scope
        scope.effect("remove a unit", node.span)
        unit = scope.present(scope.infer(node.value), "`remove` needs a unit")
        if not isinstance(unit.type, KindType):
            scope.reject(unit, "`remove` needs a unit or a record", "to take items out of a list, use `-=`.")
        scope.disturb(lambda: scope.writes.slot_bit(HEX), node.span)
        return code.Remove(unit, span=node.span)

    def _jump(self, node: tree.Jump) -> code.Stmt:
        span = node.span
        if isinstance(node, tree.Return):
            return code.Return(self._returned(node), span=span)
        if isinstance(node, tree.Cancel):
            self._check_cancel(span)
            return code.Cancel(span=span)
        if isinstance(node, tree.Goto):
            self._first_goto = self._first_goto or span
            if self.jump:
                return code.Goto(self.jump(node, self.live), node.step.text, span=span)
            fix = "use `return` to end the handler, or `cancel` to end its host too."
            fix = fix if self.role is BlockRole.HANDLER else "use `if`, or a loop."
            message = f"{self.role.value} cannot use `goto`"
            self.faults.error(Code.MISPLACED, message, span, "it has no steps of its own", fix=fix)
        elif not self._breaks:
            fix = "to leave a step, use `goto` or `return`."
            message = f"`{span.text}` is not inside a loop"
            self.faults.error(Code.MISPLACED, message, span, "no `for` or `while` around this", fix=fix)
        elif isinstance(node, tree.Break) and self.live:
            self._breaks[-1].append(self.scope.facts)
        return code.Break(span=span) if isinstance(node, tree.Break) else code.Continue(span=span)

    def _returned(self, node: tree.Return) -> code.Expr | None:
        wanted = Plain.NOTHING if self.role is BlockRole.HANDLER else self.result
        holder = f"the result of `{self.scope.host}`"
        if node.value and wanted is not Plain.NOTHING:
            return self.scope.need(node.value, wanted, holder)
        if node.value:
            value = self.scope.infer(node.value, UNKNOWN)
            fix = "write `return` alone."
            if self.role is BlockRole.FLOWCHART and not self.scope.this and value.type is not UNKNOWN:
                fix = f"add `-> {widened(value.type)}` after its parameters, or {fix}"
            subject = f"`{self.scope.host}`" if self.role is BlockRole.FLOWCHART else self.role.value
            message = f"{subject} has no result to return"
            self.faults.error(Code.TYPE_MISMATCH, message, node.value.span, "a value", fix=fix)
        elif wanted not in (Plain.NOTHING, UNKNOWN):
            fix = "write `return none`, or give a value." if may_be_none(wanted) else "give a value."
            message = f"{holder} must be `{wanted}`, but this returns nothing"
            self.faults.error(Code.MISSING_RETURN, message, node.span, "no value", fix=fix)
        return None

    def _check_cancel(self, span: Span) -> None:
        if self.role is not BlockRole.HANDLER:
            message = "only a handler can `cancel`"
            self.faults.error(Code.MISPLACED, message, span, f"this is in {self.role.value}", fix="use `return`.")
        elif not may_be_none(self.result) and self.result not in (Plain.BOOL, Plain.NOTHING, UNKNOWN):
            self.faults.error(
                Code.MISPLACED,
                f"`{self.scope.host}` cannot be cancelled, since it must give `{self.result}`",
                span,
                "there would be no result",
                fix=f"make its result `maybe {self.result}`: a cancelled flowchart gives none.",
            )

    def _scripted(self, node: tree.ExampleStmt) -> Sequence[code.Stmt]:
        if self.role is not BlockRole.EXAMPLE:
            word = "expect" if isinstance(node, tree.Assertion) else type(node).__name__.lower()
            fix = "to insist on a condition, use `require`." if word == "expect" else "move it into an `example`."
            message = f"`{word}` belongs in an example"
            self.faults.error(Code.MISPLACED, message, node.span, f"this is in {self.role.value}", fix=fix)
        if isinstance(node, tree.Given):
            return check_given(self.scope, node)
        if isinstance(node, tree.Rolls | tree.Answers):
            return [check_script(self.scope, node)]
        return check_assertion(self.scope, node)


def _no_arm(subject: code.Expr, layer: str) -> code.Require:
    span = subject.span
    never = code.Literal(False, span=span, type=Plain.BOOL)
    reason = code.Format((f"the `match` on {quoted(span)} has no arm for ", subject), span=span, type=Plain.TEXT)
    return code.Require(never, reason, About(span, layer=rulebook_of(layer)), span=span)
