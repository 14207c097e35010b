"""Makes the nodes of declarations. Each method is named after a rule or alias of the grammar."""

import re
from typing import Literal, NamedTuple, TypeAlias

import attrs

from rulesdsl.base.source import Span
from rulesdsl.base.typography import as_name
from rulesdsl.syntax import tree
from rulesdsl.syntax.builders.expressions import Caption, Citations, is_qualified
from rulesdsl.syntax.builders.statements import StatementBuilder
from rulesdsl.syntax.tokens import Token
from rulesdsl.syntax.tree import Block, Declaration, Expr, Name, Path, Plain, TypeExpr

Captioned: TypeAlias = Caption | None
When: TypeAlias = Literal["before", "after"]
Names: TypeAlias = tuple[Name, ...]
Rows: TypeAlias = tuple[tree.Row, ...]
Parameters: TypeAlias = tuple[tree.Parameter, ...]
Bases: TypeAlias = tuple[Name | Plain, ...]
GuardChanges: TypeAlias = tuple[tree.Require | tree.OverrideLine | tree.DropLine, ...]

_RULE_ROW = re.compile(r"\|(?:\s*+:?-[-+]*+:?\s*+\|)++")
# With spaces and single dashes, such a row is data: `-` is also how `none` is written.
_ROW_OF_NONES = re.compile(r"\|(?:\s++-\s*+\|)++")


class ParsedSignature(NamedTuple):
    name: Name
    parameters: Parameters
    result: TypeExpr | None


class ParsedFlow(NamedTuple):
    body: Block
    steps: tuple[tree.Step, ...]


class StepRest(NamedTuple):
    caption: Captioned
    guard: Expr | None
    flow: ParsedFlow


class DeclarationBuilder(StatementBuilder):
    # The header

    def header(
        self, span: Span, word: str, name: Name, caption: Captioned, lineage: tuple[Plain | None, Bases, Caption] | None
    ) -> tree.Header:
        version, bases, last = lineage or (None, (), None)
        if word == "library" and bases:
            self.complain(bases[0].span, "a library extends nothing", "bring in another library with `use`.")
        return tree.Header(name, version, bases, word == "library", **self.cited(span, caption, last))

    def lineage(
        self, _: Span, version: Plain | None, bases: Bases | None, cites: Citations | None
    ) -> tuple[Plain | None, Bases, Caption]:
        return version, bases or (), Caption(None, cites or ())

    def unversioned(self, span: Span, bases: Bases, cites: Citations | None) -> tuple[Plain | None, Bases, Caption]:
        return self.lineage(span, None, bases, cites)

    # Data

    def sides(self, span: Span, names: Names, caption: Captioned) -> Declaration:
        return tree.Sides(names, **self.cited(span, caption))

    def const(self, span: Span, name: Name, declared: TypeExpr | None, value: Expr, caption: Captioned) -> Declaration:
        return tree.Const(name, declared, value, **self.cited(span, caption))

    def die(self, span: Span, name: Name, first: Captioned, faces: tuple[Expr, ...], last: Captioned) -> Declaration:
        return tree.Die(name, faces, **self.cited(span, first, last))

    def enum(self, span: Span, name: Name, first: Captioned, members: Names, last: Captioned = None) -> Declaration:
        return tree.Enum(name, members, **self.cited(span, first, last))

    def enum_table(self, span: Span, name: Name, caption: Captioned, rows: Rows) -> Declaration:
        return tree.EnumTable(name, rows, **self.cited(span, caption))

    def terrain(self, span: Span, name: Name, caption: Captioned, rows: Rows) -> Declaration:
        return tree.EnumTable(name, rows, is_terrain=True, **self.cited(span, caption))

    def kind(
        self,
        span: Span,
        secret: str | None,
        word: str,
        name: Name,
        parent: Name | None,
        caption: Captioned,
        fields: tuple[tree.Field, ...] = (),
    ) -> Declaration:
        return tree.Kind(name, parent, fields, word == "record", bool(secret), **self.cited(span, caption))

    def field(
        self, span: Span, secret: str | None, name: Name, declared: TypeExpr, default: Expr | None, caption: Captioned
    ) -> tree.Field:
        return tree.Field(name, declared, default, bool(secret), **self.cited(span, caption))

    def computed_field(
        self, span: Span, secret: str | None, name: Name, declared: TypeExpr, formula: Expr, caption: Captioned
    ) -> tree.Field:
        if secret:
            fix = "remove `secret`: it is hidden from whoever may not see the fields that it is worked out from."
            self.complain(name.span, "a computed field keeps no secret of its own", fix)
        return tree.Field(name, declared, formula=formula, **self.cited(span, caption))

    def marker(
        self,
        span: Span,
        secret: str | None,
        name: Name,
        on: Name,
        declared: TypeExpr | None,
        initial: Expr | None,
        until: Path | None,
        caption: Captioned,
    ) -> Declaration:
        return tree.Marker(name, on, declared, initial, until, bool(secret), **self.cited(span, caption))

    def state(
        self,
        span: Span,
        secret: str | None,
        name: Name,
        declared: TypeExpr,
        per: Name | None,
        initial: Expr | None,
        until: Path | None,
        caption: Captioned,
    ) -> Declaration:
        return tree.State(name, declared, per, initial, until, bool(secret), **self.cited(span, caption))

    def scenario(self, span: Span, name: Name, first: Captioned, path: Plain, last: Captioned) -> Declaration:
        return tree.Scenario(name, path, **self.cited(span, first, last))

    def invariant(self, span: Span, condition: Expr, reason: tree.Text, caption: Captioned) -> Declaration:
        return tree.Invariant(condition, reason, **self.cited(span, caption))

    # Pure rules

    def signature(self, _: Span, name: Name, parameters: Parameters, result: TypeExpr | None) -> ParsedSignature:
        return ParsedSignature(name, parameters, result)

    def parameter(
        self, span: Span, name: Name, declared: TypeExpr, options: Expr | None, default: Expr | None
    ) -> tree.Parameter:
        return tree.Parameter(name, declared, default, options, span=span)

    def define(
        self,
        span: Span,
        signature: ParsedSignature,
        caption: Captioned,
        asks: tuple[tree.Text, Caption] | None,
        body: Block | None = None,
    ) -> Declaration:
        question, last = asks or (None, None)
        return tree.Define(*signature, question, body, **self.cited(span, caption, last))

    def asks(self, _: Span, question: tree.Text, cites: Citations | None) -> tuple[tree.Text, Caption]:
        return question, Caption(None, cites or ())

    def modifiers(
        self,
        span: Span,
        signature: ParsedSignature,
        caption: Captioned,
        combination: tuple[Name, Captioned] | None,
        lines: tuple[tree.ModifierLine, ...] = (),
    ) -> Declaration:
        by, last = combination or (None, None)
        return tree.Modifiers(*signature, by, lines, **self.cited(span, caption, last))

    def combination(self, _: Span, by: Name, caption: Captioned) -> tuple[Name, Captioned]:
        return by, caption

    def modifier_line(
        self, span: Span, amount: Expr, label: Plain, condition: Expr | None, caption: Captioned
    ) -> tree.ModifierLine:
        return tree.ModifierLine(amount, label, condition, **self.cited(span, caption))

    def table(
        self, span: Span, name: Name, parameters: Parameters, result: TypeExpr, caption: Captioned, rows: Rows
    ) -> Declaration:
        return tree.Table(name, parameters, result, rows, **self.cited(span, caption))

    def chart(
        self, span: Span, name: Name, parameters: Parameters, result: TypeExpr, caption: Captioned
    ) -> Declaration:
        return tree.Chart(name, parameters, result, **self.cited(span, caption))

    def rows(self, span: Span, *rows: tree.Row | None) -> Rows:
        if not any(rows):
            self.complain(span, "this table has only ruled lines", "add a header row, such as `| key | result |`.")
        return tuple(row for row in rows if row)

    def row(self, span: Span, token: Token, caption: Captioned) -> tree.Row | None:
        if _RULE_ROW.fullmatch(token.text) and not _ROW_OF_NONES.fullmatch(token.text):
            return None
        cells = []
        bar = token.start
        for padded in token.text.split("|")[1:-1]:
            text = padded.strip()
            start = bar + 1 + (padded.index(text) if text else 0)
            cells.append(tree.Cell(as_name(text), span=Span(span.source, start, start + len(text or padded))))
            bar += len(padded) + 1
        if not cells:
            self.complain(span, "this row has no cells", "write each cell between two bars, or remove the row.")
        return tree.Row(tuple(cells), **self.cited(span, caption))

    # Procedures

    def flowchart(
        self, span: Span, word: str, signature: ParsedSignature, caption: Captioned, flow: ParsedFlow
    ) -> Declaration:
        self._check_spelling(flow.steps, word)
        return tree.Flowchart(*signature, *flow, word == "sequence", **self.cited(span, caption))

    def flow(self, _: Span, *parts: tree.Stmt | tree.Step) -> ParsedFlow:
        body = tuple(part for part in parts if not isinstance(part, tree.Step))
        return ParsedFlow(body, tuple(part for part in parts if isinstance(part, tree.Step)))

    def step(self, span: Span, word: str, name: Name, rest: StepRest) -> tree.Step:
        if word == "phase":
            self._check_spelling(rest.flow.steps, "sequence")
        elif rest.flow.steps:
            self.complain(
                rest.flow.steps[0].name.span,
                f"a step cannot stand inside the step `{name.text}`",
                "line it up with the other steps. Only the phases of a sequence nest.",
            )
        return tree.Step(name, rest.guard, *rest.flow, word == "phase", **self.cited(span, rest.caption))

    def step_rest(self, _: Span, caption: Captioned, guard: Expr | None, flow: ParsedFlow) -> StepRest:
        return StepRest(caption, guard, flow)

    def _check_spelling(self, steps: tuple[tree.Step, ...], owner: str) -> None:
        right, wrong = ("phase", "step") if owner == "sequence" else ("step", "phase")
        for step in steps:
            if step.is_phase != (right == "phase"):
                word = Span(step.span.source, step.span.start, step.span.start + len(wrong))
                self.complain(word, f"this {owner} is made of {right}s, not {wrong}s", f"write `{right}`.")

    def menu(
        self, span: Span, name: Name, parameters: Parameters, caption: Captioned, guards: tuple[tree.Require, ...] = ()
    ) -> Declaration:
        return tree.Menu(name, parameters, guards, **self.cited(span, caption))

    def action(
        self, span: Span, menu: Name, signature: ParsedSignature, caption: Captioned, flow: ParsedFlow
    ) -> Declaration:
        self._check_spelling(flow.steps, "action")
        menu, name = _menu_and_action(menu, signature.name)
        return tree.Action(menu, *signature._replace(name=name), *flow, **self.cited(span, caption))

    def handler(
        self,
        span: Span,
        when: When,
        anchors: tuple[Path, ...],
        name: Name,
        caption: Captioned,
        guard: Expr | None,
        body: Block,
    ) -> Declaration:
        return tree.Handler(when, anchors, name, guard, body, **self.cited(span, caption))

    def example(
        self, span: Span, caption: Captioned, using: tuple[Name | Plain, Caption] | None, body: Block
    ) -> Declaration:
        scenario, last = using or (None, None)
        return tree.Example(scenario, body, **self.cited(span, caption, last))

    def using(self, _: Span, scenario: Name | Plain, cites: Citations | None) -> tuple[Name | Plain, Caption]:
        return scenario, Caption(None, cites or ())

    # What a layer changes

    def override(self, span: Span, declaration: tree.Definition) -> Declaration:
        return tree.Override(declaration, span=span)

    def override_step(self, span: Span, word: str, path: Path, rest: StepRest) -> Declaration:
        return tree.OverrideStep(self._host(path), self.step(span, word, path.names[-1], rest), span=span)

    def insert_step(self, span: Span, word: str, path: Path, when: When, anchor: Name, rest: StepRest) -> Declaration:
        return tree.InsertStep(self._host(path), when, anchor, self.step(span, word, path.names[-1], rest), span=span)

    def drop_step(self, span: Span, _: str, path: Path, caption: Captioned) -> Declaration:
        return tree.DropStep(self._host(path), path.names[-1], **self.cited(span, caption))

    def _host(self, path: Path) -> Path:
        if len(path.names) == 1:
            self.complain(path.span, f"which flowchart is `{path.text}` in?", f"write `flowchart_name.{path.text}`.")
            return path
        return Path(path.names[:-1], span=path.span.to(path.names[-2].span))

    def amend(self, span: Span, amendment: tree.Amendment | tree.Words) -> Declaration:
        return attrs.evolve(amendment, span=span)

    def amend_rows(
        self, span: Span, word: Literal["table", "chart", "terrain"], name: Name, caption: Captioned, rows: Rows
    ) -> Declaration:
        return tree.AmendRows(word, name, rows, **self.cited(span, caption))

    def amend_enum_rows(self, span: Span, name: Name, caption: Captioned, rows: Rows) -> Declaration:
        return tree.AmendRows("enum", name, rows, **self.cited(span, caption))

    def amend_enum(
        self, span: Span, name: Name, first: Captioned, members: Names, last: Captioned = None
    ) -> Declaration:
        return tree.AmendEnum(name, members, **self.cited(span, first, last))

    def amend_kind(
        self, span: Span, word: str, name: Name, caption: Captioned, fields: tuple[tree.Field, ...]
    ) -> Declaration:
        return tree.AmendKind(name, fields, word == "record", **self.cited(span, caption))

    def amend_modifiers(
        self,
        span: Span,
        name: Name,
        caption: Captioned,
        lines: tuple[tree.ModifierLine | tree.OverrideLine | tree.DropLine, ...],
    ) -> Declaration:
        return tree.AmendModifiers(name, lines, **self.cited(span, caption))

    def amend_menu(self, span: Span, menu: Name, caption: Captioned, lines: GuardChanges) -> Declaration:
        return tree.AmendGuards(menu, None, lines, **self.cited(span, caption))

    def amend_action(self, span: Span, menu: Name, name: Name, caption: Captioned, lines: GuardChanges) -> Declaration:
        return tree.AmendGuards(*_menu_and_action(menu, name), lines, **self.cited(span, caption))

    def amend_flowchart(
        self, span: Span, _: str, name: Name, caption: Captioned, lets: tuple[tree.Let, ...]
    ) -> Declaration:
        return tree.AmendFlowchart(name, lets, **self.cited(span, caption))

    def override_line(self, span: Span, line: tree.ModifierLine | tree.Require) -> tree.OverrideLine:
        return tree.OverrideLine(line, span=span)

    def drop_line(self, span: Span, label: Plain, caption: Captioned) -> tree.DropLine:
        return tree.DropLine(label, **self.cited(span, caption))

    # Libraries

    def use(
        self,
        span: Span,
        imports: tuple[tree.Import, ...],
        cites: Citations | None,
        bindings: tuple[tree.Binding, ...] = (),
    ) -> Declaration:
        if bindings and len(imports) > 1:
            fix = "give the library that they are for a `use` of its own."
            self.complain(imports[1].span, "the lines under a `use` are for one library", fix)
        return tree.Use(imports, bindings, cites=cites or (), span=span)

    def imported(self, span: Span, library: Name | Plain, alias: Name | None) -> tree.Import:
        return tree.Import(library, alias, span=span)

    def binding(
        self, span: Span, name: Name, parameters: Names | None, value: Expr, cites: Citations | None
    ) -> tree.Binding:
        return tree.Binding(name, parameters, value, cites=cites or (), span=span)

    def needs_type(self, span: Span, word: str, name: Name, caption: Captioned) -> Declaration:
        return tree.Needs(word, name, **self.cited(span, caption))

    def needs_rule(self, span: Span, word: str, signature: ParsedSignature, caption: Captioned) -> Declaration:
        return tree.Needs(word, *signature, **self.cited(span, caption))

    # Notices

    def retire(self, span: Span, example: Plain, reason: Plain, cites: Citations | None) -> Declaration:
        return tree.Retire(example, reason, cites=cites or (), span=span)

    def added(self, span: Span, *lines: tuple[Name | Plain, ...]) -> Declaration:
        return tree.Added(tuple(word for line in lines for word in line), span=span)

    # Words

    def words(self, span: Span, subjects: tuple[Path, ...], *phrasings: tree.Phrasing) -> Declaration:
        return tree.Words(subjects, phrasings, span=span)

    def phrasing(self, span: Span, verb: Name, key: Name | Plain | None, saying: tree.Saying | None) -> tree.Phrasing:
        return tree.Phrasing(verb, key, saying, span=span)

    def proviso(self, span: Span, verb: Name, condition: Expr) -> tree.Phrasing:
        return tree.Phrasing(verb, None, tree.Saying(None, condition=condition, span=condition.span), span=span)

    def naming(self, span: Span, saying: tree.Saying) -> tree.Phrasing:
        return tree.Phrasing(None, None, saying, span=span)

    def saying(
        self,
        span: Span,
        text: tree.Text,
        plural: tree.Text | None,
        condition: Expr | None,
        otherwise: tree.Saying | None,
    ) -> tree.Saying:
        return tree.Saying(text, plural, condition, otherwise, span=span)


def _menu_and_action(first: Name, rest: Name) -> tuple[Name, Name]:
    """The grammar reads `movement.Order.overrun` as `movement` and `Order.overrun`."""
    if not is_qualified(rest):
        return first, rest
    menu, _, action = rest.text.partition(".")
    source, dot = rest.span.source, rest.span.start + rest.span.text.index(".")
    own = Span(source, rest.span.end - len(source.text[dot + 1 : rest.span.end].lstrip()), rest.span.end)
    return Name(f"{first.text}.{menu}", span=Span(source, first.span.start, dot)), Name(action, span=own)
