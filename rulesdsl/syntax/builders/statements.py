"""Makes the nodes of statements. Each method is named after a rule or alias of the grammar."""

from rulesdsl.base.fixes import Fix, did_you_mean
from rulesdsl.base.source import Span
from rulesdsl.syntax import tree
from rulesdsl.syntax.builders.expressions import Arguments, Caption, ExpressionBuilder
from rulesdsl.syntax.tree import Block, Expr, Name, Stmt, TypeExpr

_WORTH_RUNNING = tree.Call | tree.Effect
_BARE_WORDS = ("break", "cancel", "continue", "pass", "return")


class StatementBuilder(ExpressionBuilder):
    def let(self, span: Span, name: Name, declared: TypeExpr | None, value: Expr) -> Stmt:
        return tree.Let(name, declared, value, span=span)

    def assign(self, span: Span, target: Expr, operator: tree.AssignOperator, value: Expr) -> Stmt:
        if isinstance(target, Name | tree.Attribute | tree.Index):
            return tree.Assign(target, operator, value, span=span)
        self.complain(
            target.span,
            f"nothing can be stored in what stands before `{operator}`",
            "assign to a name, a field such as `unit.steps`, or an entry such as `points[side]`.",
        )
        return tree.Pass(span=span)

    def evaluate(self, span: Span, value: Expr) -> Stmt:
        if not isinstance(value, _WORTH_RUNNING):
            self.complain(span, "this statement does nothing", _use_for(value))
        return tree.Evaluate(value, span=span)

    def branch(self, span: Span, condition: Expr, body: Block) -> tree.Branch:
        return tree.Branch(condition, body, span=span)

    def if_chain(self, span: Span, *parts: tree.Branch | Block | None) -> Stmt:
        branches = tuple(part for part in parts if isinstance(part, tree.Branch))
        return tree.If(branches, parts[-1] if isinstance(parts[-1], tuple) else None, span=span)

    def lone_if(self, span: Span, branch: tree.Branch) -> Stmt:
        return tree.If((branch,), span=span)

    def for_loop(self, span: Span, name: Name, items: Expr, body: Block) -> Stmt:
        return tree.For(name, items, body, span=span)

    def while_loop(self, span: Span, condition: Expr, body: Block) -> Stmt:
        return tree.While(condition, body, span=span)

    def secretly(self, span: Span, side: Expr, body: Block) -> Stmt:
        return tree.Secretly(side, body, span=span)

    def together(self, span: Span, body: Block) -> Stmt:
        return tree.Together(body, span=span)

    def match(self, span: Span, subject: Expr, *arms: tree.Arm) -> Stmt:
        for arm in arms[:-1]:
            if not arm.patterns:
                word = Span(span.source, arm.span.start, arm.span.start + len("else"))
                self.complain(word, "the arms after this `else` could never be reached", "make it the last arm.")
        return tree.Match(subject, arms, span=span)

    def arm(self, span: Span, patterns: tuple[Expr, ...], body: Block) -> tree.Arm:
        return tree.Arm(patterns, body, span=span)

    def else_arm(self, span: Span, body: Block) -> tree.Arm:
        return tree.Arm((), body, span=span)

    def break_loop(self, span: Span) -> Stmt:
        return tree.Break(span=span)

    def continue_loop(self, span: Span) -> Stmt:
        return tree.Continue(span=span)

    def do_nothing(self, span: Span) -> Stmt:
        return tree.Pass(span=span)

    def cancel(self, span: Span) -> Stmt:
        return tree.Cancel(span=span)

    def goto(self, span: Span, step: Name) -> Stmt:
        return tree.Goto(step, span=span)

    def return_value(self, span: Span, value: Expr | None) -> Stmt:
        return tree.Return(value, span=span)

    def remove(self, span: Span, value: Expr) -> Stmt:
        return tree.Remove(value, span=span)

    def say(self, span: Span, side: Expr | None, text: tree.Text) -> Stmt:
        return tree.Say(text, side, span=span)

    def require(self, span: Span, condition: Expr, reason: tree.Text, caption: Caption | None) -> Stmt:
        return tree.Require(condition, reason, **self.cited(span, caption))

    def rolls(self, span: Span, values: tuple[Expr, ...]) -> Stmt:
        return tree.Rolls(values, span=span)

    def answers(self, span: Span, values: tuple[Expr, ...]) -> Stmt:
        return tree.Answers(values, span=span)

    def expect(self, span: Span, condition: Expr) -> Stmt:
        return tree.Expect(condition, span=span)

    def expect_chooser(self, span: Span, side: Expr, options: tuple[Expr, ...] | None) -> Stmt:
        return tree.ExpectChooser(side, options or (), span=span)

    def expect_offered(self, span: Span, answer: Expr) -> Stmt:
        return tree.ExpectOffered(answer, span=span)

    def expect_refused(self, span: Span, subject: Expr, reason: tree.Text | None) -> Stmt:
        return tree.ExpectRefused(subject, reason, span=span)

    def expect_chance(self, span: Span, condition: Expr, after: Expr | None, chance: Expr) -> Stmt:
        return tree.ExpectChance(condition, after, chance, span=span)

    def given(self, span: Span, fact: Name, arguments: Arguments | None, value: Expr) -> Stmt:
        return tree.Given(fact, arguments, value, span=span)


def _use_for(value: Expr) -> Fix:
    """What the author of a bare expression may have meant."""
    match value:
        case tree.Compare(operator="=="):
            return "to store a value, write `=`; to test one in an example, put `expect` first."
        case Name(text="rolls" | "answers" as word) | tree.Index(owner=Name(text="answers" as word)):
            return f"follow `{word}` with a space and then its values."
        case Name(text="end" | "endif" | "done"):
            return "remove it: a block ends where its indentation does."
        case Name(text=word):
            return did_you_mean(word, _BARE_WORDS) or f"to call it, write `{word}()`; for a step, `goto {word}`."
        case tree.Text():
            return "put `say` first to show it, or `#` to make it a comment."
    return "put `return` first, or store it with `let name = …`."
