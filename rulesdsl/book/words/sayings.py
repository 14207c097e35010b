"""Checks one text of a `words` clause: its holes, its condition and its plural."""

from collections.abc import Mapping
from typing import Any

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.book import code
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.model import SayingCode
from rulesdsl.book.types import ListOf, Type, is_numeric, without_none
from rulesdsl.book.typing.compatibility import UNKNOWN
from rulesdsl.book.vocabulary import Saying, escaped
from rulesdsl.syntax import tree

_BEFORE = "before"


def plain_saying(node: tree.Saying, layer: str) -> Saying | None:
    """If it has no hole, condition or plural, and so nothing to check. Most have none."""
    if node.condition or node.plural or (node.text and any(type(part) is tree.Hole for part in node.text.parts)):
        return None
    return Saying(_template(node.text), _template(None), {}, "", (), span=node.span, layer=layer)


class SayingChecker:
    """Mutable. One for each text, since each becomes a function of its own."""

    def __init__(self, scope: Checker, names: Mapping[str, Type], looks_back: bool) -> None:
        self._scope, self._looks_back = scope, looks_back
        self._given = [scope.bind(scope.new_local(name, type_, None)) for name, type_ in names.items()]
        self._earlier: dict[tree.Expr, tuple[code.Local, code.Expr]] = {}
        known = ", ".join(f"`{name}`" for name in names)
        scope.if_unknown = f"these words can read {known}, and whatever a rule can." if names else "check the spelling."

    def check(self, node: tree.Saying, unless: tuple[tree.Expr, ...]) -> tuple[Saying, SayingCode | None]:
        """`unless` are the conditions before its `else`, so that it knows what they rule out."""
        scope, tests = self._scope, []
        with scope.pure("`words`"):
            for ruled_out in unless:
                tests.append(self._test(tree.Unary("not", ruled_out, span=ruled_out.span)))
            if node.condition:
                tests.append(self._test(node.condition))
            texts = [text for text in (node.text, node.plural) if text]
            written = {_spelling(part): part.value for text in texts for part in text.parts if type(part) is tree.Hole}
            holes = {spelling: scope.infer(self._lifted(value)) for spelling, value in written.items()}
        condition = code.Logic(True, tuple(tests), span=node.span, type=tests[0].type) if len(tests) > 1 else None
        body = SayingCode((), tuple(self._earlier.values()), condition or next(iter(tests), None), (*holes.values(),))
        read = {each.local.number for each in code.walk(body) if isinstance(each, code.Variable)}
        body = attrs.evolve(body, inputs=tuple(local for local in self._given if local.number in read))
        types = {spelling: hole.type for spelling, hole in holes.items()}
        saying = Saying(
            _template(node.text),
            _template(node.plural),
            types,
            self._counted(node.plural, types) if node.plural else "",
            tuple(local.name for local in body.inputs),
            span=node.span,
            layer=scope.layer,
        )
        return saying, body if tests or holes else None

    def _test(self, node: tree.Expr) -> code.Expr:
        condition, self._scope.facts, _ = self._scope.test(self._lifted(node))
        return condition

    def _counted(self, plural: tree.Text, holes: Mapping[str, Type]) -> str:
        """The first list, or else the first number."""
        lists = [name for name, type_ in holes.items() if isinstance(without_none(type_), ListOf) or type_ is UNKNOWN]
        counted = lists or [name for name, type_ in holes.items() if is_numeric(without_none(type_))]
        if not counted:
            message, fix = "nothing here says how many there are", "show a list or a number in the text."
            self._scope.faults.error(Code.DECLARATION, message, plural.span, "when is this used?", fix=fix)
        return counted[0] if counted else ""

    def _lifted(self, part: Any) -> Any:
        """Some syntax, with a local in place of each `before(…)`."""
        match part:
            case tree.Call(tree.Name("before"), (tree.Argument(None, value),)) if self._means_earlier():
                return tree.Name(self._earlier_local(part, value).name, span=part.span)
            case tuple():
                return tuple(map(self._lifted, part))
            case tree.Node(span=span) if _BEFORE in span.source.text[span.start : span.end]:
                fields = attrs.asdict(part, recurse=False)
                return attrs.evolve(part, **{key: self._lifted(each) for key, each in fields.items() if key != "span"})
        return part

    def _means_earlier(self) -> bool:
        return self._scope.symtab.stack.find(_BEFORE, self._scope.layer) is None

    def _earlier_local(self, call: tree.Call, value: tree.Expr) -> code.Local:
        scope = self._scope
        if not self._looks_back:
            message, fix = "nothing has happened yet, so there is no `before`", "use it in `ends` or `summary`."
            scope.faults.error(Code.MISPLACED, message, call.span, "before what?", fix=fix)
        if value not in self._earlier:
            facts, scope.facts = scope.facts, {}  # what holds now need not have held then
            expr = scope.infer(value)
            scope.facts = facts
            self._earlier[value] = scope.bind(scope.new_local(call.span.text, expr.type, None)), expr
        return self._earlier[value][0]


def _spelling(hole: tree.Hole) -> str:
    return hole.span.text[1:-1].strip()


def _template(text: tree.Text | None) -> str:
    parts = text.parts if text else ()
    return "".join(escaped(part.text) if isinstance(part, tree.Plain) else f"{{{_spelling(part)}}}" for part in parts)
