"""Makes the nodes of names, types and expressions. Each method is named after a rule or alias of the grammar."""

import itertools
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.fixes import Fix
from rulesdsl.base.numbers import MOST_DIGITS, parse_number
from rulesdsl.base.source import Span
from rulesdsl.base.typography import as_name
from rulesdsl.syntax import tree
from rulesdsl.syntax.quoted_text import read_plain, read_text
from rulesdsl.syntax.tokens import Token, name_in
from rulesdsl.syntax.tree import Expr, Name, TypeExpr

T = TypeVar("T")
Arguments = tuple[tree.Argument, ...]
Citations = tuple[tree.Citation, ...]

_IN_BACKTICKS = re.compile("`[^`]*`")


class Caption(NamedTuple):
    title: tree.Plain | None
    cites: Citations


def is_qualified(name: Name) -> bool:
    """Whether it was written as two names with a dot between. One in backticks may hold a dot of its own."""
    return "." in _IN_BACKTICKS.sub("", name.span.text)


class ExpressionBuilder:
    """Mutable: it collects the faults that the grammar lets through for the sake of a better message."""

    def __init__(self, parse_hole: Callable[[Span, list[Diagnostic]], Expr | None]) -> None:
        self.faults: list[Diagnostic] = []
        self._parse_hole = parse_hole

    def complain(self, span: Span, message: str, fix: Fix) -> None:
        self.faults.append(Diagnostic(message, span, fix=fix))

    def cited(self, span: Span, *captions: Caption | None) -> dict[str, Any]:
        """The keyword fields of a `Cited` node, from the places where its title and citations may stand."""
        titles = [caption.title for caption in captions if caption and caption.title]
        for extra in titles[1:]:
            self.complain(extra.span, "this is a second title", "keep one of them.")
        cites = tuple(cite for caption in captions if caption for cite in caption.cites)
        return {"span": span, "title": titles[0] if titles else None, "cites": cites}

    # Shared pieces

    def many(self, _: Span, *items: T) -> tuple[T, ...]:
        return items

    def word(self, _: Span, first: Token, second: Token | None = None) -> str:
        return f"{first.text} {second.text}" if second else first.text

    def name(self, span: Span, token: Token) -> Name:
        return Name(name_in(token.text), span=span)

    def qualified(self, span: Span, library: Name, name: Name) -> Name:
        return Name(f"{library.text}.{name.text}", span=span)

    def path(self, span: Span, *names: Name) -> tree.Path:
        return tree.Path(names, span=span)

    def plain(self, span: Span, token: Token) -> tree.Plain:
        return read_plain(span.source, token, self.faults)

    def text(self, span: Span, token: Token) -> tree.Text:
        return read_text(span.source, token, self.faults, lambda hole: self._parse_hole(hole, self.faults))

    def number(self, span: Span, token: Token) -> tree.Number:
        return self._number(span, token.text)

    def _number(self, span: Span, digits: str) -> tree.Number:
        value = parse_number(digits)
        if value is None:
            self.complain(span, f"this number has more than {MOST_DIGITS:,} digits", "write a shorter one.")
        return tree.Number(Fraction(value or 0), not digits.isdecimal(), span=span)

    def citation(self, span: Span, token: Token) -> tree.Citation:
        return tree.Citation(as_name(token.text[1:]), span=span)

    def caption(self, _: Span, title: tree.Plain, cites: Citations | None) -> Caption:
        return Caption(title, cites or ())

    def untitled(self, _: Span, cites: Citations) -> Caption:
        return Caption(None, cites)

    # Types

    def named_type(self, span: Span, name: Name) -> TypeExpr:
        return tree.NamedType(name, span=span)

    def range_type(self, span: Span, low: Expr, high: Expr) -> TypeExpr:
        return tree.RangeType(low, high, span=span)

    def list_type(self, span: Span, item: TypeExpr) -> TypeExpr:
        return tree.ListType(item, span=span)

    def maybe_type(self, span: Span, inner: TypeExpr) -> TypeExpr:
        return tree.MaybeType(inner, span=span)

    # Operators

    def conditional(self, span: Span, then: Expr, condition: Expr, otherwise: Expr) -> Expr:
        return tree.Conditional(condition, then, otherwise, span=span)

    def either(self, span: Span, *operands: Expr) -> Expr:
        return tree.Logical("or", operands, span=span)

    def both(self, span: Span, *operands: Expr) -> Expr:
        return tree.Logical("and", operands, span=span)

    def negate(self, span: Span, operand: Expr) -> Expr:
        return tree.Unary("not", operand, span=span)

    def compare(self, span: Span, left: Expr, operator: tree.CompareOperator, right: Expr) -> Expr:
        return tree.Compare(operator, left, right, span=span)

    def is_kind(self, span: Span, value: Expr, kind: tree.Path) -> Expr:
        return tree.Is(value, kind, span=span)

    def is_not_kind(self, span: Span, value: Expr, kind: tree.Path) -> Expr:
        return tree.Is(value, kind, negated=True, span=span)

    def range(self, span: Span, low: Expr, high: Expr) -> Expr:
        if isinstance(low, tree.Choose | tree.ChooseSome) and isinstance(low.options, tree.Number):
            options = low.options.span.to(span)
            self.complain(options, "a range to choose from needs parentheses", f"write `({options.text})`.")
        return tree.Range(low, high, span=span)

    def binary(self, span: Span, left: Expr, operator: tree.BinaryOperator, right: Expr) -> Expr:
        return tree.Binary(operator, left, right, span=span)

    def unary(self, span: Span, operator: tree.UnaryOperator, operand: Expr) -> Expr:
        return tree.Unary(operator, operand, span=span)

    # Effects

    def roll(self, span: Span, die: Expr) -> Expr:
        return tree.Roll(self._die(die), span=span)

    def roll_dice(self, span: Span, dice: Token) -> Expr:
        digits = dice.text[: dice.text.index("d")]
        middle = dice.start + len(digits)
        die = Name(as_name(dice.text[len(digits) :]), span=Span(span.source, middle, dice.end))
        return tree.Roll(die, self._number(Span(span.source, dice.start, middle), digits), span=span)

    def roll_pool(self, span: Span, count: Expr, die: Expr) -> Expr:
        return tree.RollPool(count, self._die(die), span=span)

    def _die(self, die: Expr) -> Expr:
        if isinstance(die, tree.Number):
            self.complain(die.span, "a die is rolled by its name", "write it with a `d`, as in `roll d6`.")
        return die

    def draw(self, span: Span, cup: Expr) -> Expr:
        return tree.Draw(cup, span=span)

    def ask(self, span: Span, side: Expr, prompt: tree.Text, answer: TypeExpr | None) -> Expr:
        return tree.Ask(side, prompt, answer, span=span)

    def manual(self, span: Span, prompt: tree.Text, answer: TypeExpr | None) -> Expr:
        return tree.Manual(prompt, answer, span=span)

    def choose(self, span: Span, may: str | None, side: Expr, prompt: tree.Text, options: Expr) -> Expr:
        return tree.Choose(side, prompt, options, bool(may), span=span)

    def choose_some(
        self, span: Span, may: str | None, side: Expr, prompt: tree.Text, size: Expr | None, options: Expr
    ) -> Expr:
        return tree.ChooseSome(side, prompt, size, options, bool(may), span=span)

    def any_size(self, _: Span) -> None:
        return None

    def do(self, span: Span, action: Expr) -> Expr:
        return tree.Do(action, span=span)

    def new(self, span: Span, kind: Name, arguments: Arguments) -> Expr:
        return tree.New(kind, arguments, span=span)

    # Operands

    def true(self, span: Span) -> Expr:
        return tree.Truth(True, span=span)

    def false(self, span: Span) -> Expr:
        return tree.Truth(False, span=span)

    def none(self, span: Span) -> Expr:
        return tree.Nothing(span=span)

    def list_of(self, span: Span, *items: Expr) -> Expr:
        return tree.ListOf(items, span=span)

    def comprehension(
        self, span: Span, value: Expr, clauses: tuple[tree.ForClause | tree.IfClause | tree.GuardClause, ...]
    ) -> Expr:
        return tree.Comprehension(value, clauses, span=span)

    def for_clause(self, span: Span, name: Name, items: Expr) -> tree.ForClause:
        return tree.ForClause(name, items, span=span)

    def if_clause(self, span: Span, condition: Expr) -> tree.IfClause:
        return tree.IfClause(condition, span=span)

    def guard_clause(self, span: Span, condition: Expr, reason: tree.Text, cites: Citations | None) -> tree.GuardClause:
        return tree.GuardClause(condition, reason, cites=cites or (), span=span)

    def attribute(self, span: Span, owner: Expr, name: Name) -> Expr:
        return tree.Attribute(owner, name, span=span)

    def index(self, span: Span, owner: Expr, index: Expr) -> Expr:
        return tree.Index(owner, index, span=span)

    def call(self, span: Span, callee: Expr, arguments: Arguments) -> Expr:
        return tree.Call(callee, arguments, span=span)

    def arguments(self, _: Span, *arguments: tree.Argument) -> Arguments:
        for earlier, later in itertools.pairwise(arguments):
            if earlier.name and not later.name:
                self.complain(
                    later.span,
                    "this argument has no name, but follows one that has",
                    f"name it too, or move it before `{earlier.name.text}=`.",
                )
        return arguments

    def sole_argument(self, _: Span, value: Expr) -> Arguments:
        return (tree.Argument(None, value, span=value.span),)

    def argument(self, span: Span, name: Name | None, value: Expr) -> tree.Argument:
        return tree.Argument(name, value, span=span)

    def function(self, span: Span, *parts: Expr) -> Expr:
        *parameters, body = parts
        for each in parameters:
            if not isinstance(each, Name):
                self.complain(each.span, "only names can stand before `=>`", "write it like `(a, b) => value`.")
        return tree.Lambda(tuple(each for each in parameters if isinstance(each, Name)), body, span=span)
