"""The abstract syntax tree, as frozen data. Nothing here is resolved or typed.

Nodes compare without their spans, so moving a rule does not change it. Parentheses leave no node.
The parser promises that no tree is deeper than MOST_DEPTH nodes and no block is nested more than MOST_NESTING
deep, so later passes may recurse. To that end `and`, `or` and `elif` chains are single nodes.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, TypeAlias

import attrs

from rulesdsl.base.nodes import Printable
from rulesdsl.base.source import Source, Span

MOST_DEPTH = 100
MOST_NESTING = 16


@attrs.frozen(repr=False)
class Node(Printable):
    span: Span = attrs.field(eq=False, repr=False, kw_only=True)


@attrs.frozen(repr=False)
class Name(Node):
    """A name, declared or used: in NFC and without its backticks. It is also an expression.

    One that belongs to a library has that library's name and a dot in front.
    """

    text: str


@attrs.frozen(repr=False)
class Path(Node):
    """`Leg.enter.place`: one name or more."""

    names: tuple[Name, ...]

    @property
    def text(self) -> str:
        return ".".join(name.text for name in self.names)


@attrs.frozen(repr=False)
class Plain(Node):
    """Text without holes, its escapes resolved: a title, a label, a file name or a piece of a `Text`."""

    text: str


@attrs.frozen(repr=False)
class Citation(Node):
    """`@42.2a`. `rule` lacks the `@`."""

    rule: str


@attrs.frozen(repr=False)
class Cited(Node):
    """Whatever may carry a title and citations."""

    title: Plain | None = attrs.field(default=None, kw_only=True)
    cites: tuple[Citation, ...] = attrs.field(default=(), kw_only=True)


# Types


@attrs.frozen(repr=False)
class NamedType(Node):
    name: Name


@attrs.frozen(repr=False)
class RangeType(Node):
    """`-3..max_points`. Each bound is a `Number`, a `Name`, or a `Unary` sign on one."""

    low: Expr
    high: Expr


@attrs.frozen(repr=False)
class ListType(Node):
    item: TypeExpr


@attrs.frozen(repr=False)
class MaybeType(Node):
    inner: TypeExpr


TypeExpr: TypeAlias = NamedType | RangeType | ListType | MaybeType

# Expressions

UnaryOperator: TypeAlias = Literal["-", "+", "not"]
BinaryOperator: TypeAlias = Literal["+", "-", "*", "/", "//", "%"]
CompareOperator: TypeAlias = Literal["==", "!=", "<", "<=", ">", ">=", "in", "not in"]
AssignOperator: TypeAlias = Literal["=", "+=", "-="]


@attrs.frozen(repr=False)
class Number(Node):
    """Never negative: a sign is a `Unary`. `2.0` has a point, `2` has none."""

    value: Fraction
    has_point: bool = False


@attrs.frozen(repr=False)
class Truth(Node):
    value: bool


@attrs.frozen(repr=False)
class Nothing(Node):
    """`none`"""


@attrs.frozen(repr=False)
class Hole(Node):
    """`{value}` in a text. The span takes in the braces."""

    value: Expr


@attrs.frozen(repr=False)
class Text(Node):
    parts: tuple[Plain | Hole, ...]

    @property
    def wording(self) -> str:
        """The text with its holes as written: what `drop "…"` names it by."""
        return "".join(part.text if isinstance(part, Plain) else part.span.text for part in self.parts)


@attrs.frozen(repr=False)
class ListOf(Node):
    items: tuple[Expr, ...]


@attrs.frozen(repr=False)
class ForClause(Node):
    name: Name
    items: Expr


@attrs.frozen(repr=False)
class IfClause(Node):
    condition: Expr


@attrs.frozen(repr=False)
class GuardClause(Cited):
    """`if condition else "reason"`, which the checker keeps to the list of a `choose`."""

    condition: Expr
    reason: Text


@attrs.frozen(repr=False)
class Comprehension(Node):
    """`[value for x in xs if c for y in ys]`. The first clause is a `ForClause`."""

    value: Expr
    clauses: tuple[ForClause | IfClause | GuardClause, ...]


@attrs.frozen(repr=False)
class Attribute(Node):
    """`unit.tq`, and also `Result.S`."""

    owner: Expr
    name: Name


@attrs.frozen(repr=False)
class Index(Node):
    owner: Expr
    index: Expr


@attrs.frozen(repr=False)
class Argument(Node):
    """Those given by name come last."""

    name: Name | None
    value: Expr


@attrs.frozen(repr=False)
class Call(Node):
    """`f(x)`. In `Order(unit).fire(target)` the callee is an `Attribute` of another call."""

    callee: Expr
    arguments: tuple[Argument, ...]


@attrs.frozen(repr=False)
class Lambda(Node):
    """`(a, b) => body`. It stands only as an argument."""

    parameters: tuple[Name, ...]
    body: Expr


@attrs.frozen(repr=False)
class Unary(Node):
    operator: UnaryOperator
    operand: Expr


@attrs.frozen(repr=False)
class Binary(Node):
    operator: BinaryOperator
    left: Expr
    right: Expr


@attrs.frozen(repr=False)
class Range(Node):
    low: Expr
    high: Expr


@attrs.frozen(repr=False)
class Compare(Node):
    operator: CompareOperator
    left: Expr
    right: Expr


@attrs.frozen(repr=False)
class Is(Node):
    """`x is Company`, `x is not fire`, `x is Order.fire`."""

    value: Expr
    kind: Path
    negated: bool = False


@attrs.frozen(repr=False)
class Logical(Node):
    """Two operands or more."""

    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]


@attrs.frozen(repr=False)
class Conditional(Node):
    """`then if condition else otherwise`"""

    condition: Expr
    then: Expr
    otherwise: Expr


@attrs.frozen(repr=False)
class Roll(Node):
    """`roll d10` or `roll (die)`; in `roll 2d6` the die is the name `d6` and the count is 2."""

    die: Expr
    count: Number | None = None


@attrs.frozen(repr=False)
class RollPool(Node):
    """`roll count of die`"""

    count: Expr
    die: Expr


@attrs.frozen(repr=False)
class Draw(Node):
    cup: Expr


@attrs.frozen(repr=False)
class Ask(Node):
    """`ask side "Prompt"`, with a type after `as`."""

    side: Expr
    prompt: Text
    type: TypeExpr | None = None


@attrs.frozen(repr=False)
class Choose(Node):
    """`choose side "Prompt" from options`; `optional` after `may`."""

    side: Expr
    prompt: Text
    options: Expr
    optional: bool = False


@attrs.frozen(repr=False)
class ChooseSome(Node):
    """`choose side "Prompt" size of options`. The size is a `Range` in `1..3 of`, and None in `any of`."""

    side: Expr
    prompt: Text
    size: Expr | None
    options: Expr
    optional: bool = False


@attrs.frozen(repr=False)
class New(Node):
    kind: Name
    arguments: tuple[Argument, ...]


@attrs.frozen(repr=False)
class Do(Node):
    action: Expr


@attrs.frozen(repr=False)
class Manual(Node):
    """`manual "What the players do"`, with a type after `as`."""

    prompt: Text
    type: TypeExpr | None = None


Constant: TypeAlias = Number | Truth | Nothing
Access: TypeAlias = Name | Attribute | Index | Call
Operation: TypeAlias = Unary | Binary | Range | Compare | Is | Logical | Conditional
Effect: TypeAlias = Roll | RollPool | Draw | Ask | Choose | ChooseSome | New | Do | Manual
Expr: TypeAlias = Constant | Text | ListOf | Comprehension | Lambda | Access | Operation | Effect

# Statements


@attrs.frozen(repr=False)
class Let(Node):
    name: Name
    type: TypeExpr | None
    value: Expr


@attrs.frozen(repr=False)
class Assign(Node):
    target: Name | Attribute | Index
    operator: AssignOperator
    value: Expr


@attrs.frozen(repr=False)
class Branch(Node):
    """An `if` or an `elif`."""

    condition: Expr
    body: Block


@attrs.frozen(repr=False)
class If(Node):
    branches: tuple[Branch, ...]
    otherwise: Block | None = None


@attrs.frozen(repr=False)
class Arm(Node):
    """Each pattern is a value, a `Range` or the name of a kind. The `else` arm has none, and is the last."""

    patterns: tuple[Expr, ...]
    body: Block


@attrs.frozen(repr=False)
class Match(Node):
    subject: Expr
    arms: tuple[Arm, ...]


@attrs.frozen(repr=False)
class For(Node):
    name: Name
    items: Expr
    body: Block


@attrs.frozen(repr=False)
class While(Node):
    condition: Expr
    body: Block


@attrs.frozen(repr=False)
class Secretly(Node):
    """`secret side:` and a block."""

    side: Expr
    body: Block


@attrs.frozen(repr=False)
class Together(Node):
    """`together:` and a block, which the checker keeps to decisions."""

    body: Block


@attrs.frozen(repr=False)
class ReplacedStep(Node):
    """The parser makes none. It takes the place of `base()` in a step, with the code that `layer` gave that step."""

    layer: str
    guard: Expr | None
    body: Block
    opens_phases: bool = False  # inner phases come with it, and follow at once


@attrs.frozen(repr=False)
class Break(Node):
    pass


@attrs.frozen(repr=False)
class Continue(Node):
    pass


@attrs.frozen(repr=False)
class Pass(Node):
    pass


@attrs.frozen(repr=False)
class Cancel(Node):
    pass


@attrs.frozen(repr=False)
class Goto(Node):
    step: Name


@attrs.frozen(repr=False)
class Return(Node):
    value: Expr | None = None


@attrs.frozen(repr=False)
class Remove(Node):
    value: Expr


@attrs.frozen(repr=False)
class Say(Node):
    """With a `side`, to that side alone."""

    text: Text
    side: Expr | None = None


@attrs.frozen(repr=False)
class Require(Cited):
    condition: Expr
    reason: Text


@attrs.frozen(repr=False)
class Evaluate(Node):
    """A `Call` or an `Effect` whose value is dropped."""

    value: Expr


@attrs.frozen(repr=False)
class Rolls(Node):
    values: tuple[Expr, ...]


@attrs.frozen(repr=False)
class Answers(Node):
    """`yes` and `no` are plain names."""

    values: tuple[Expr, ...]


@attrs.frozen(repr=False)
class Expect(Node):
    condition: Expr


@attrs.frozen(repr=False)
class ExpectChooser(Node):
    """`expect side to choose from a, b`. Without `from` there are no `options`."""

    side: Expr
    options: tuple[Expr, ...]


@attrs.frozen(repr=False)
class ExpectOffered(Node):
    answer: Expr


@attrs.frozen(repr=False)
class ExpectRefused(Node):
    """The subject is an answer, an action or the call of a flowchart."""

    subject: Expr
    reason: Text | None


@attrs.frozen(repr=False)
class ExpectChance(Node):
    """`expect condition after effect with chance 1/6`"""

    condition: Expr
    after: Expr | None
    chance: Expr


@attrs.frozen(repr=False)
class Given(Node):
    """`given fact(arguments) = value`. Without parentheses, `arguments` is None."""

    fact: Name
    arguments: tuple[Argument, ...] | None
    value: Expr


Compound: TypeAlias = If | Match | For | While | Secretly | Together | ReplacedStep
Jump: TypeAlias = Break | Continue | Cancel | Goto | Return
Assertion: TypeAlias = Expect | ExpectChooser | ExpectOffered | ExpectRefused | ExpectChance
ExampleStmt: TypeAlias = Rolls | Answers | Assertion | Given  # these parse anywhere; the checker keeps them to examples
Stmt: TypeAlias = Let | Assign | Pass | Remove | Say | Require | Evaluate | Compound | Jump | ExampleStmt
Block: TypeAlias = tuple[Stmt, ...]

# Parts of declarations


@attrs.frozen(repr=False)
class Parameter(Node):
    """`target: Company from enemies(unit)` has `options`, which the checker keeps to actions."""

    name: Name
    type: TypeExpr
    default: Expr | None = None
    options: Expr | None = None


@attrs.frozen(repr=False)
class Field(Cited):
    """A computed one has a `formula`, and no `default`."""

    name: Name
    type: TypeExpr
    default: Expr | None = None
    secret: bool = False
    formula: Expr | None = None


@attrs.frozen(repr=False)
class Cell(Node):
    """The text between two bars, stripped and in NFC. It may be empty."""

    text: str


@attrs.frozen(repr=False)
class Row(Cited):
    """The first row of a table is its header. Rule rows (`|---|`) leave no node."""

    cells: tuple[Cell, ...]


@attrs.frozen(repr=False)
class ModifierLine(Cited):
    amount: Expr
    label: Plain
    condition: Expr | None = None


@attrs.frozen(repr=False)
class OverrideLine(Node):
    """In an `amend`: `override` before a line replaces the one with its label or reason."""

    line: ModifierLine | Require


@attrs.frozen(repr=False)
class DropLine(Cited):
    """In an `amend`: `drop "label"`."""

    label: Plain


@attrs.frozen(repr=False)
class Step(Cited):
    """`step name "Title" @cite if guard:`. Only a phase has inner `steps`, which follow its statements."""

    name: Name
    guard: Expr | None
    body: Block
    steps: tuple[Step, ...] = ()
    is_phase: bool = False


# Declarations


@attrs.frozen(repr=False)
class Header(Cited):
    """A base is a `Name`, or a `Plain` path."""

    name: Name
    version: Plain | None = None
    extends: tuple[Name | Plain, ...] = ()
    is_library: bool = False


@attrs.frozen(repr=False)
class Sides(Cited):
    names: tuple[Name, ...]


@attrs.frozen(repr=False)
class Const(Cited):
    name: Name
    type: TypeExpr | None
    value: Expr


@attrs.frozen(repr=False)
class Die(Cited):
    """Each of `faces` is a value or a `Range`."""

    name: Name
    faces: tuple[Expr, ...]


@attrs.frozen(repr=False)
class Enum(Cited):
    name: Name
    members: tuple[Name, ...]


@attrs.frozen(repr=False)
class EnumTable(Cited):
    """An `enum` written as a table, or a `terrain`."""

    name: Name
    rows: tuple[Row, ...]
    is_terrain: bool = False


@attrs.frozen(repr=False)
class Kind(Cited):
    """A `unit` or a `record`."""

    name: Name
    parent: Name | None
    fields: tuple[Field, ...]
    is_record: bool = False
    secret: bool = False


@attrs.frozen(repr=False)
class Marker(Cited):
    name: Name
    on: Name
    type: TypeExpr | None = None
    initial: Expr | None = None
    until: Path | None = None
    secret: bool = False


@attrs.frozen(repr=False)
class State(Cited):
    name: Name
    type: TypeExpr
    per: Name | None = None
    initial: Expr | None = None
    until: Path | None = None
    secret: bool = False


@attrs.frozen(repr=False)
class Scenario(Cited):
    name: Name
    path: Plain


@attrs.frozen(repr=False)
class Invariant(Cited):
    condition: Expr
    reason: Text


@attrs.frozen(repr=False)
class Define(Cited):
    """It has a body, or `asks`, or both."""

    name: Name
    parameters: tuple[Parameter, ...]
    result: TypeExpr | None
    asks: Text | None
    body: Block | None


@attrs.frozen(repr=False)
class Formula(Define):
    """The parser makes none. It is a computed field as a define of `it`, whose name is `Kind.field`."""

    field: str


@attrs.frozen(repr=False)
class Modifiers(Cited):
    """`by` is the word after `by`, unchecked."""

    name: Name
    parameters: tuple[Parameter, ...]
    result: TypeExpr | None
    by: Name | None
    lines: tuple[ModifierLine, ...]


@attrs.frozen(repr=False)
class Table(Cited):
    name: Name
    parameters: tuple[Parameter, ...]
    result: TypeExpr
    rows: tuple[Row, ...]


@attrs.frozen(repr=False)
class Chart(Cited):
    name: Name
    parameters: tuple[Parameter, ...]
    result: TypeExpr


@attrs.frozen(repr=False)
class Flowchart(Cited):
    """A `flowchart`, whose steps are all spelt `step`, or a `sequence`, whose steps are all phases."""

    name: Name
    parameters: tuple[Parameter, ...]
    result: TypeExpr | None
    body: Block
    steps: tuple[Step, ...]
    is_sequence: bool = False


@attrs.frozen(repr=False)
class Menu(Cited):
    name: Name
    parameters: tuple[Parameter, ...]
    guards: tuple[Require, ...]


@attrs.frozen(repr=False)
class Action(Cited):
    """The `require` lines that open it are the start of `body`."""

    menu: Name
    name: Name
    parameters: tuple[Parameter, ...]
    result: TypeExpr | None
    body: Block
    steps: tuple[Step, ...]


@attrs.frozen(repr=False)
class Handler(Cited):
    """`on before a, b.c as name "Title" @cite if guard:`"""

    when: Literal["before", "after"]
    anchors: tuple[Path, ...]
    name: Name
    guard: Expr | None
    body: Block


@attrs.frozen(repr=False)
class Example(Cited):
    """`using` is the path of a scenario file, or the `Name` of a declared scenario."""

    using: Plain | Name | None
    body: Block


Data: TypeAlias = Sides | Const | Die | Enum | EnumTable | Kind | Marker | State | Scenario
Rule: TypeAlias = Define | Modifiers | Table | Chart | Flowchart | Menu | Action | Handler
Definition: TypeAlias = Data | Rule | Invariant | Example

# What a layer changes


@attrs.frozen(repr=False)
class Override(Node):
    declaration: Definition


@attrs.frozen(repr=False)
class OverrideStep(Node):
    """`override step host.name …:`. `host` is the path without its last name, which is the step's."""

    host: Path
    step: Step


@attrs.frozen(repr=False)
class InsertStep(Node):
    """`insert step host.name after anchor …:`"""

    host: Path
    when: Literal["before", "after"]
    anchor: Name
    step: Step


@attrs.frozen(repr=False)
class DropStep(Cited):
    host: Path
    name: Name


@attrs.frozen(repr=False)
class AmendRows(Cited):
    keyword: Literal["table", "chart", "terrain", "enum"]
    name: Name
    rows: tuple[Row, ...]


@attrs.frozen(repr=False)
class AmendEnum(Cited):
    name: Name
    members: tuple[Name, ...]


@attrs.frozen(repr=False)
class AmendKind(Cited):
    name: Name
    fields: tuple[Field, ...]
    is_record: bool = False


@attrs.frozen(repr=False)
class AmendModifiers(Cited):
    """Each `OverrideLine` holds a `ModifierLine`."""

    name: Name
    lines: tuple[ModifierLine | OverrideLine | DropLine, ...]


@attrs.frozen(repr=False)
class AmendGuards(Cited):
    """`amend action Menu.name:`, or `amend menu Menu:` with no `action`. Each `OverrideLine` holds a `Require`."""

    menu: Name
    action: Name | None
    lines: tuple[Require | OverrideLine | DropLine, ...]


@attrs.frozen(repr=False)
class AmendFlowchart(Cited):
    """`amend flowchart` or `amend sequence`: more opening `let`s."""

    name: Name
    lets: tuple[Let, ...]


@attrs.frozen(repr=False)
class Retire(Cited):
    """`retire example "Title" because "reason"`"""

    example: Plain
    reason: Plain


@attrs.frozen(repr=False)
class Added(Node):
    """The names, and the labels of modifiers, that a rulebook has gained since layers were first written on it."""

    words: tuple[Name | Plain, ...]


@attrs.frozen(repr=False)
class Import(Node):
    """`zones`, `cup as chits` or `"../weather.rules"`."""

    library: Name | Plain
    alias: Name | None = None


@attrs.frozen(repr=False)
class Binding(Cited):
    """Under a `use`: `Piece = Unit`, `limit = 3` or `allowance(unit) = unit.speed`."""

    name: Name
    parameters: tuple[Name, ...] | None
    value: Expr


@attrs.frozen(repr=False)
class Use(Cited):
    """Only a single import may have bindings."""

    imports: tuple[Import, ...]
    bindings: tuple[Binding, ...] = ()


@attrs.frozen(repr=False)
class Needs(Cited):
    """What a library leaves to the rulebook that uses it. `keyword` is as written; only a rule has a signature."""

    keyword: str
    name: Name
    parameters: tuple[Parameter, ...] | None = None
    result: TypeExpr | None = None


@attrs.frozen(repr=False)
class Saying(Node):
    """`"one" plural "many" if condition else …`. Only a proviso, such as `succeeds if …`, has no text."""

    text: Text | None
    plural: Text | None = None
    condition: Expr | None = None
    otherwise: Saying | None = None


@attrs.frozen(repr=False)
class Phrasing(Node):
    """A clause of `words`: `hidden`, `begins "…"`, `term firer "…"` or `refusal "reason" as "…"`.

    A text by itself is the subject's name, and has no verb.
    """

    verb: Name | None
    key: Name | Plain | None
    saying: Saying | None


@attrs.frozen(repr=False)
class Words(Node):
    subjects: tuple[Path, ...]
    phrasings: tuple[Phrasing, ...]


@attrs.frozen(repr=False)
class Broken(Node):
    """A declaration whose syntax error has been reported. Uses of what it declares deserve no further error.

    `keyword` is as far as could be made out: `flowchart`, `rulebook`, `amend table`, or empty. `members` are the
    names it seems to bring with it: an enum's members, the sides, a kind's fields or a flowchart's steps.
    """

    keyword: str
    name: Name | None
    members: tuple[Name, ...] = ()


Amendment: TypeAlias = AmendRows | AmendEnum | AmendKind | AmendModifiers | AmendGuards | AmendFlowchart
Change: TypeAlias = Override | OverrideStep | InsertStep | DropStep | Amendment
Notice: TypeAlias = Retire | Added
Declaration: TypeAlias = Definition | Change | Notice | Words | Use | Needs | Broken


@attrs.frozen(repr=False)
class Comment(Node):
    """From the `#` to the end of its line."""

    text: str


@attrs.frozen(repr=False)
class File(Node):
    """A header that does not parse is among the declarations, as a `Broken` whose keyword is `rulebook`."""

    headers: tuple[Header, ...]
    declarations: tuple[Declaration, ...]
    comments: tuple[Comment, ...] = attrs.field(default=(), eq=False)

    @property
    def source(self) -> Source:
        return self.span.source
