"""Checks the patterns of a `match` for type, redundancy and exhaustiveness, and turns each into a condition."""

import bisect
from collections.abc import Sequence

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.code import Operator
from rulesdsl.book.expressions.names import is_value
from rulesdsl.book.expressions.operators import narrower, number, sort_named
from rulesdsl.book.scope import Scope
from rulesdsl.book.tables.axes import Run, merged
from rulesdsl.book.tree_queries import place_of, quoted, some_of
from rulesdsl.book.types import (
    EnumType,
    Faces,
    KindType,
    Maybe,
    MenuType,
    Plain,
    Range,
    Type,
    is_fractional,
    is_numeric,
    without_none,
)
from rulesdsl.book.typing.compatibility import UNKNOWN, may_be_none
from rulesdsl.kernel.values import Value, to_text
from rulesdsl.syntax import tree


class Patterns:
    """Mutable: it is shown the patterns in order. `subject` is a local, so reading it again costs nothing."""

    def __init__(self, scope: Scope, subject: code.Expr) -> None:
        self.scope = scope
        self.subject = subject
        self.inner = without_none(subject.type)
        self.values: dict[Value, Span] = {}  # kinds and actions too, by name
        self.runs: list[Run] = []  # of whole numbers: sorted and apart
        self.sound = self.inner is not UNKNOWN  # false after a fault, when what is missing proves nothing

    @property
    def remaining(self) -> Type:
        """The type of whatever no pattern so far has matched."""
        return self.inner if None in self.values else self.subject.type

    def read(self, node: tree.Expr) -> tuple[code.Expr, Type]:
        """A pattern's condition, and the type of what it matches."""
        with self.scope.pure("a pattern"):
            if isinstance(node, tree.Range):
                return self._range(node), self.inner
            names = _dotted(node)
            if names and isinstance(self.inner, KindType | MenuType) and self._names_a_sort(names):
                return self._sort(names, node.span)
            return self._value(node)

    def _names_a_sort(self, names: Sequence[tree.Name]) -> bool:
        actions = self.scope.symtab.actions_of(self.inner.name).members if isinstance(self.inner, MenuType) else ()
        return names[0].text in actions or not is_value(self.scope, names[0].text)

    def _sort(self, names: Sequence[tree.Name], span: Span) -> tuple[code.Expr, Type]:
        what = sort_named(self.scope, self.subject, names)
        if isinstance(what, KindType):
            self._note(what.name, span, self.scope.symtab.lineages[what.name])
        elif isinstance(what, MenuType):
            self._note(what.action, span)
        self.sound &= what is not UNKNOWN
        return code.Is(self.subject, what, span=span, type=Plain.BOOL), narrower(self.scope, self.inner, what)

    def _value(self, node: tree.Expr) -> tuple[code.Expr, Type]:
        value = self.scope.infer(node, self.subject.type)
        if self.scope.symtab.join(self.subject.type, value.type) is None:
            self.scope.mismatch(value, self.inner, "a pattern here")
            self.sound = False
        elif (whole := self._whole(node, value)) is not None and is_numeric(self.inner):
            self._cover(whole, whole, node.span)
        elif isinstance(value, code.Literal):
            self._note(value.value, node.span)
        self.sound &= value.type is not UNKNOWN
        return self._compare(Operator.EQUAL, value), self.remaining if may_be_none(value.type) else self.inner

    def _range(self, node: tree.Range) -> code.Expr:
        scope = self.scope
        if isinstance(self.inner, EnumType):
            low, high = (scope.need(end, self.inner, "an end of this range") for end in (node.low, node.high))
            if isinstance(low, code.Literal) and isinstance(high, code.Literal):
                members = self.inner.members
                covered = members[members.index(low.value) : members.index(high.value) + 1]
                if not covered:
                    self._report_reversed(node.span, node.low.span.text, node.high.span.text)
                for member in covered:
                    self.values.setdefault(member, node.span)
        else:
            low, high = (number(scope, scope.infer(end), "a range") for end in (node.low, node.high))
            first, last = self._whole(node.low, low), self._whole(node.high, high)
            if not is_numeric(self.inner):
                self.sound = False
                scope.reject(self.subject, "a range matches numbers or members", "list the values, with commas.")
            elif first is not None and last is not None:
                self._cover(first, last, node.span)
        self.sound &= UNKNOWN not in (low.type, high.type)
        tests = [self._compare(Operator.AT_LEAST, low), self._compare(Operator.AT_MOST, high)]
        if isinstance(self.subject.type, Maybe):
            tests.insert(0, self._compare(Operator.UNEQUAL, code.Literal(None, span=node.span, type=Plain.NONE)))
        return code.Logic(True, tuple(tests), span=node.span, type=Plain.BOOL)

    def _whole(self, node: tree.Expr, checked: code.Expr) -> int | None:
        if any(isinstance(part, code.Variable) for part in code.walk(checked)):  # a local may hide a const
            return None
        return self.scope.symtab.whole(node, self.scope.layer)

    def _compare(self, operator: Operator, value: code.Expr) -> code.Expr:
        subject = self.subject
        if operator in (Operator.AT_LEAST, Operator.AT_MOST) and isinstance(subject, code.Variable):
            subject = code.Variable(subject.local, span=subject.span, type=self.inner)
        return code.Binary(operator, subject, value, span=value.span, type=Plain.BOOL)

    def _note(self, value: Value, span: Span, covering: Sequence[Value] = ()) -> None:
        earlier = next((self.values[each] for each in (value, *covering) if each in self.values), None)
        if earlier:
            self._report_dead(span, [Label(earlier, "this matches first")])
        self.values.setdefault(value, span)

    def _cover(self, low: int, high: int, span: Span) -> None:
        start = bisect.bisect_left(self.runs, low - 1, key=lambda run: run[1])
        stop = bisect.bisect_right(self.runs, high + 1, key=lambda run: run[0])
        near = self.runs[start:stop]
        if low > high:
            self._report_reversed(span, str(low), str(high))
            return
        if any(run[0] <= low and high <= run[1] for run in near) and (low == high or not is_fractional(self.inner)):
            self._report_dead(span, [])
        self.runs[start:stop] = merged([*near, (low, high)])

    def _report_reversed(self, span: Span, low: str, high: str) -> None:
        message = f"{quoted(span)} matches nothing"
        self.scope.faults.error(Code.UNREACHABLE, message, span, "high to low", fix=f"write `{high}..{low}`.")
        self.sound = False

    def _report_dead(self, span: Span, others: Sequence[Label]) -> None:
        message = f"{quoted(span)} is already matched by an earlier arm"
        self.scope.faults.error(
            Code.UNREACHABLE, message, span, "never reached", others=others, fix="remove it, or put it first."
        )

    def cover_all(self, node: tree.Match) -> bool:
        """For a `match` without `else`. It is also true once what is missing has been reported as an error."""
        if not self.sound:
            return True
        missing = self._missing()
        if missing is None:
            return False
        if isinstance(self.subject.type, Maybe) and None not in self.values:
            missing.append("none")
        if not missing:
            return True
        message = f"this `match` has no arm for {some_of(missing, 'or')}"
        span, label, others = node.subject.span, f"this is `{self.subject.type}`", []
        fix = f"add {'an arm for it' if len(missing) == 1 else 'arms for them'}, or end with `else:`."
        if added := self._added_later(missing[0]):
            span, label, others = added, "added here", [Label(node.subject.span, "the `match`")]
            fix = "override the rule that holds the `match`, and give it an arm."
        stack, layer = self.scope.symtab.stack, self.scope.layer
        allowed = is_numeric(self.inner) or all(stack.is_newer_than(each, layer) for each in missing)
        report = self.scope.faults.warn if allowed else self.scope.faults.error
        report(
            Code.INCOMPLETE_MATCH,
            message,
            span,
            label,
            others=others,
            note="Nothing would happen in that case.",
            fix=fix,
        )
        return not allowed

    def _missing(self) -> list[str] | None:
        """None if no arms could cover the type."""
        symtab = self.scope.symtab
        match self.inner:
            case Plain.BOOL:
                return [to_text(each) for each in (True, False) if each not in self.values]
            case EnumType(_, members):
                return [each for each in members if each not in self.values]
            case MenuType(menu, action):
                return [
                    each
                    for each in ([action] if action else symtab.actions_of(menu).members)
                    if each not in self.values
                ]
            case KindType(kind):
                leaves = [each for each in symtab.family(kind) if not symtab.children[each]]
                return [each for each in leaves if self.values.keys().isdisjoint(symtab.lineages[each])]
            case Range(low, high):
                return self._uncovered([(low, high)])
            case Faces(_, faces):
                return self._uncovered(merged((face, face) for face in faces))
            case _:
                return None

    def _uncovered(self, needed: Sequence[Run]) -> list[str]:
        gaps = []
        for low, high in needed:
            place = bisect.bisect_left(self.runs, low, key=lambda run: run[1])
            while place < len(self.runs) and self.runs[place][0] <= high:
                gaps.append((low, self.runs[place][0] - 1))
                low, place = self.runs[place][1] + 1, place + 1
            gaps.append((low, high))
        return [str(low) if low == high else f"{low}..{high}" for low, high in merged(gaps)]

    def _added_later(self, name: str) -> Span | None:
        symtab, layer = self.scope.symtab, self.scope.layer
        if isinstance(self.inner, KindType) and name in symtab.lineages:
            symbol = symtab.stack.symbols[name]
            return None if symtab.sees(layer, symbol.layer) else place_of(symbol.node)
        if isinstance(self.inner, EnumType | MenuType):
            entry = (
                symtab.entry_of(self.inner) if isinstance(self.inner, EnumType) else symtab.actions_of(self.inner.name)
            )
            member = entry.members.get(name)
            return member.span if member and not symtab.sees(layer, member.layer) else None
        return None

    def leave_parents_out(self) -> bool:
        """Arms for all of a kind's children count as covering it, though a unit of just that kind matches none."""
        lineage = self.scope.symtab.lineages[self.inner.name] if isinstance(self.inner, KindType) else None
        return lineage is not None and self.values.keys().isdisjoint(lineage)


def _dotted(node: tree.Expr) -> list[tree.Name]:
    if isinstance(node, tree.Attribute) and isinstance(node.owner, tree.Name):
        return [node.owner, node.name]
    return [node] if isinstance(node, tree.Name) else []
