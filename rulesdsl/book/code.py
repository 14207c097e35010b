"""The typed intermediate representation: every name resolved, every type known, every conversion spelled out.

Two pieces of code are `==` when they differ at most in place and wording. Types of expressions are left out of
`==` too, since they follow from the declarations.
"""

import enum
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import attrs

from rulesdsl.base.nodes import Printable
from rulesdsl.base.source import Span
from rulesdsl.book.schema import About, Signature, Slot
from rulesdsl.book.types import ListOf, MenuType, Plain, Type, without_none
from rulesdsl.kernel.values import Value


@attrs.frozen
class Local:
    """A parameter, `let`, loop variable or lambda parameter."""

    name: str
    type: Type = attrs.field(eq=False)
    # Unique in its routine, handlers and comprehensions included. Left out of `==`, so that a new `let` in one
    # step does not change the others.
    number: int = attrs.field(eq=False)
    span: Span | None = attrs.field(default=None, eq=False, repr=False)


@attrs.frozen(repr=False)
class Node(Printable):
    span: Span = attrs.field(kw_only=True, eq=False, repr=False)


@attrs.frozen(repr=False)
class Typed(Node):
    type: Type = attrs.field(kw_only=True, eq=False, repr=False)  # after narrowing


# Pure expressions


@attrs.frozen(repr=False)
class Literal(Typed):
    """A number, truth value, plain text, `none`, member, side, die, or a scenario's unit."""

    value: Value


@attrs.frozen(repr=False)
class Format(Typed):
    parts: "tuple[str | Expr, ...]"


@attrs.frozen(repr=False)
class Shown(Format):
    """A text that players read and no rule does. The checker makes none: `diff` tells them from other texts."""


@attrs.frozen(repr=False)
class Variable(Typed):
    local: Local


@attrs.frozen(repr=False)
class Read(Typed):
    """A field, marker or state. `owner` is the unit, hex, hexside or `per` member. `unit.hex` is Native.HEX_OF."""

    slot: Slot = attrs.field(eq=lambda slot: slot.key)
    owner: "Expr | None"


@attrs.frozen(repr=False)
class AttributeOf(Typed):
    """`woods.cover`."""

    enum: str
    attribute: str
    member: "Expr"


@attrs.frozen(repr=False)
class ArgumentOf(Typed):
    """`order.target`: the argument at `index` of an action, the menu's own counted first."""

    deed: "Expr"
    index: int


@attrs.frozen(repr=False)
class ListOfItems(Typed):
    items: "tuple[Expr, ...]"


@attrs.frozen
class Clause:
    local: Local
    source: "Expr"
    condition: "Expr | None"


@attrs.frozen(repr=False)
class Comprehension(Typed):
    """It may hold effects, where they are allowed."""

    item: "Expr"
    clauses: tuple[Clause, ...]


@attrs.frozen(repr=False)
class Lambda(Typed):
    """Only ever a built-in's last argument: a search's cost, or a key. Its type is that of its body."""

    parameters: tuple[Local, ...]
    body: "Expr"

    @property
    def is_key(self) -> bool:
        return len(self.parameters) == 1


class Operator(enum.StrEnum):
    ADD = "+"  # of two numbers, two texts or two lists
    SUBTRACT = "-"  # of two numbers, or (from `-=`) two lists
    MULTIPLY = "*"
    DIVIDE = "/"
    FLOOR_DIVIDE = "//"
    REMAINDER = "%"
    THROUGH = ".."
    EQUAL = "=="
    UNEQUAL = "!="
    LESS = "<"  # this and the next three: of two numbers, or two members of one enum
    AT_MOST = "<="
    GREATER = ">"
    AT_LEAST = ">="
    IN = "in"
    NOT_IN = "not in"


@attrs.frozen(repr=False)
class Binary(Typed):
    operator: Operator
    left: "Expr"
    right: "Expr"


@attrs.frozen(repr=False)
class Logic(Typed):
    """`a and b and c` if `conjunction`, else `a or b or c`."""

    conjunction: bool
    operands: "tuple[Expr, ...]"


@attrs.frozen(repr=False)
class Conditional(Typed):
    condition: "Expr"
    then: "Expr"
    otherwise: "Expr"


@attrs.frozen(repr=False)
class Is(Typed):
    """`x is Company` (`what` is a KindType) or `order is fire` (a MenuType). It is false for `none`."""

    subject: "Expr"
    what: Type


@attrs.frozen(repr=False)
class Fit(Typed):
    """Check at run time that a value fits the ranges or faces within `into`, through `maybe` and lists."""

    value: "Expr"
    into: Type
    holder: str = attrs.field(eq=False)  # for the message: "`tq`", "the result of `reach`"


class Native(enum.StrEnum):
    """The built-in operations, with the arguments each takes."""

    NOT = "not"  # (Bool)
    NEGATE = "negate"  # (number)
    INDEX = "index"  # (list, Int)
    COUNT = "count"  # (list)
    SUM = "sum"  # (list of numbers)
    MIN = "min"  # (list of numbers or members); `min(a, b)` is given as `min([a, b])`
    MAX = "max"
    ANY = "any"  # (list of Bool)
    ALL = "all"
    SORTED = "sorted"  # (list of numbers, members, texts, hexes or units), ascending; or (list, Lambda), by that key
    UNIQUE = "unique"  # (list) or (list, Lambda): the first of each value, or of each key
    BEST = "best"  # (list, Lambda): the first with the highest key
    LAST = "last"  # (list)
    ABS = "abs"
    FLOOR = "floor"
    CEIL = "ceil"
    ROUND = "round"
    CLAMP = "clamp"  # (x, low, high)
    SHIFT = "shift"  # (member, Int)
    SHIFT_KEY = "shift key"  # (number, Int, the columns: where each starts, 1 if that is open, and a number in it)
    OPPONENT = "opponent"  # (Side)
    EVERY = "every"  # (); the node's type is `list of Kind`. `every` of an enum is a Literal
    ID = "id"  # (unit): `unit.id`
    HEX_OF = "hex_of"  # (unit): `unit.hex`, a Hex, and a run-time error off the map
    ON_MAP = "on_map"  # (unit)
    HAS_MAP = "has_map"
    HEX = "hex"  # (Text)
    TERRAIN = "terrain"  # (Hex): `h.terrain`
    FEATURES = "features"  # (Hex): `h.features`
    ELEVATION = "elevation"  # (Hex): `h.elevation`, an Int
    COLUMN = "column"  # (Hex): `h.column`, an Int
    ROW = "row"
    EVERY_HEX = "every_hex"  # (): `every(Hex)`
    EDGE = "edge"  # (Edge) -> list of Hex
    AREA = "area"  # (Text) -> list of Hex
    DISTANCE = "distance"  # (Hex, Hex)
    NEIGHBORS = "neighbors"  # (Hex)
    WITHIN = "within"  # (Hex, Int)
    CROSSING = "crossing"  # (Hex, Hex) -> list of the terrain enum
    UNITS_IN = "units_in"  # (Hex); the node's type is `list of Kind`
    # In the searches, each end is a Hex or a list of Hex, and a budget may be none.
    PATH = "path"  # (end, end, Lambda) -> maybe list of Hex
    NEAREST = "nearest"  # (end, end, Lambda) -> maybe Hex
    ROUTES = "routes"  # (end, budget, Lambda) -> list of list of Hex
    PATH_COST = "path_cost"  # (end, end, Lambda) -> maybe Int if the Lambda's cost is whole, else maybe Number
    REACHABLE = "reachable"  # (end, budget, Lambda)
    TOWARD = "toward"  # (Hex, Direction) -> maybe Hex
    ROTATE = "rotate"  # (Direction, Int)
    BEARING = "bearing"  # (Hex, Hex) -> 0..23
    ANGLE = "angle"  # (Hex, Hex, Hex) -> 0..180
    LINE = "line"  # (Hex, Hex) -> list of Passage: the hexes and spines between the two ends
    CROSSED = "crossed"  # (Hex, Hex) -> list of Passage: the hexsides that the line cuts
    HEXSIDE = "hexside"  # (Hex, Hex) -> Hexside
    SIDE_HEXES = "side_hexes"  # (Hexside): `side.hexes`, a list of Hex
    SIDE_TERRAINS = "side_terrains"  # (Hexside): `side.terrains`, a list of the terrain enum
    PASSAGE_HEXES = "passage_hexes"  # (Passage): `p.hexes`, a list of Hex
    PASSAGE_HEXSIDE = "passage_hexside"  # (Passage): `p.hexside`, a maybe Hexside
    PASSAGE_SPINE = "passage_spine"  # (Passage): `p.spine`, a Bool
    PASSAGE_FRACTION = "passage_fraction"  # (Passage): `p.fraction`, a Number
    KIND = "kind"  # (action): `order.kind`, a member of EnumType("Order.kind", its actions by name)
    REFUSAL = "refusal"  # (action or MenuOf) -> maybe Text


SEARCHES = frozenset([Native.PATH_COST, Native.PATH, Native.NEAREST, Native.REACHABLE, Native.ROUTES])


@attrs.frozen(repr=False)
class Builtin(Typed):
    native: Native
    arguments: "tuple[Expr, ...]"


@attrs.frozen
class Argument:
    index: int  # of the parameter
    value: "Expr"
    name: str = attrs.field(default="", eq=False)  # if it was given by name


@attrs.frozen(repr=False)
class Call(Typed):
    """Of a const, define, modifier list or table; or, as an effect, of a flowchart.

    Arguments stand in the order written. One that is left out takes its default inside the callee.
    """

    name: str  # a key of Book.routines
    arguments: tuple[Argument, ...]
    effect: bool


@attrs.frozen(repr=False)
class MenuOf(Typed):
    """`Order(unit)`: stands only in ChooseAction, ActionOf and `refusal(…)`."""

    menu: str
    arguments: tuple[Argument, ...]


@attrs.frozen(repr=False)
class ActionOf(Typed):
    """`Order(unit).fire(target)`. `arguments` are all of the action's own, in the order declared."""

    menu: MenuOf
    action: str
    arguments: "tuple[Expr, ...]"


# Effects


@attrs.frozen(repr=False)
class Roll(Typed):
    """`roll d6` (no count), `roll 2d6` (summed) or `roll n of d6` (a pool)."""

    die: "Expr"
    count: "Expr | None"
    pool: bool


@attrs.frozen(repr=False)
class Draw(Typed):
    source: "Place"


@attrs.frozen(repr=False)
class Ask(Typed):
    """`ask side "…"`, or `ask side "…" as T`; the node's type is that of the answer."""

    side: "Expr"
    prompt: "Expr" = attrs.field(eq=False)


@attrs.frozen(repr=False)
class Choose(Typed):
    """With `guards`, `options` is a pure Comprehension whose locals they read. The first that fails refuses an item."""

    side: "Expr"
    prompt: "Expr" = attrs.field(eq=False)
    options: "Expr"
    optional: bool  # `may choose`
    guards: "tuple[Require, ...]" = ()

    @property
    def offered(self) -> "Expr":
        """The options that no guard refuses."""
        if not (self.guards and isinstance(self.options, Comprehension)):
            return self.options
        *outer, last = self.options.clauses
        tests = tuple(filter(None, [last.condition, *(each.condition for each in self.guards)]))
        condition = Logic(True, tests, span=self.options.span, type=Plain.BOOL) if tests[1:] else tests[0]
        return attrs.evolve(self.options, clauses=(*outer, attrs.evolve(last, condition=condition)))

    @property
    def judged(self) -> "Comprehension":
        """For each option, a list of it and, if it is refused, the number of the guard and the reason."""
        assert isinstance(self.options, Comprehension)
        span, anything = self.options.span, ListOf(Plain.UNKNOWN)
        verdict: Expr = ListOfItems((), span=span, type=anything)
        for number, guard in reversed(list(enumerate(self.guards))):
            refusal = ListOfItems((Literal(number, span=span, type=Plain.INT), guard.reason), span=span, type=anything)
            verdict = Conditional(guard.condition, verdict, refusal, span=guard.span, type=anything)
        pair = ListOfItems((self.options.item, verdict), span=span, type=anything)
        return attrs.evolve(self.options, item=pair, type=anything)


@attrs.frozen(repr=False)
class ChooseSome(Typed):
    """`any of` (no bounds), `n of` (`low` only: exactly that many) or `a..b of`."""

    side: "Expr"
    prompt: "Expr" = attrs.field(eq=False)
    options: "Expr"
    low: "Expr | None"
    high: "Expr | None"


@attrs.frozen(repr=False)
class ChooseAction(Typed):
    side: "Expr"
    prompt: "Expr" = attrs.field(eq=False)
    menu: MenuOf
    optional: bool


@attrs.frozen(repr=False)
class Do(Typed):
    """`do order`: a Bool, false if a handler cancelled it."""

    deed: "Expr"


@attrs.frozen(repr=False)
class Manual(Typed):
    """`manual "…"` (of type NOTHING) or `manual "…" as T`."""

    prompt: "Expr" = attrs.field(eq=False)


@attrs.frozen(repr=False)
class New(Typed):
    """Only the fields written; `side`, `hex`, `removed` and markers may be among them."""

    kind: str
    fields: "tuple[tuple[str, Expr], ...]"


Place: TypeAlias = Variable | Read
Decision: TypeAlias = Ask | Choose | ChooseSome | ChooseAction
Expr: TypeAlias = (
    Literal | Format | Variable | Read | AttributeOf | ArgumentOf | ListOfItems | Comprehension | Lambda | Binary
    | Logic | Conditional | Is | Fit | Builtin | Call | MenuOf | ActionOf
    | Roll | Draw | Ask | Choose | ChooseSome | ChooseAction | Do | Manual | New
)  # fmt: skip


# Statements


@attrs.frozen(repr=False)
class Let(Node):
    local: Local
    value: Expr


@attrs.frozen(repr=False)
class Assign(Node):
    """`place = value`. For `unit.hex = h`, the place is a Read of the `hex` slot.

    `a.b += e` is `Assign(a.b, Fit(Binary(ADD, a.b, e)))`. If `a` has effects, a Let of a local with an empty name
    comes first, so that they happen once. `xs[i] = e` has `indexes` (i,), outermost first.
    """

    place: Place
    value: Expr
    indexes: tuple[Expr, ...] = ()


@attrs.frozen(repr=False)
class Branch(Node):
    condition: Expr
    body: "Block"


@attrs.frozen(repr=False)
class If(Node):
    """Also what `match` becomes: after a Let (of a local with an empty name) of its subject, if that is no local."""

    branches: tuple[Branch, ...]
    otherwise: "Block"  # the last arm of a `match` that covers everything stands here
    arms: tuple[Span, ...] = attrs.field(default=(), eq=False, repr=False)  # of a `match`: the patterns of each


@attrs.frozen(repr=False)
class For(Node):
    local: Local
    source: Expr
    body: "Block"


@attrs.frozen(repr=False)
class While(Node):
    condition: Expr
    body: "Block"


@attrs.frozen(repr=False)
class Break(Node):
    pass


@attrs.frozen(repr=False)
class Continue(Node):
    pass


@attrs.frozen(repr=False)
class Goto(Node):
    """`step` is where it lands: the checker has already turned it to a step that a layer inserted before."""

    step: str
    written: str = attrs.field(eq=False)  # the step that its author named


@attrs.frozen(repr=False)
class Return(Node):
    """In a handler it has no value, and ends only the handler."""

    value: Expr | None


@attrs.frozen(repr=False)
class Cancel(Node):
    """Ends the handler's host, giving its caller `false` (for a Bool result) or else `none`."""


@attrs.frozen(repr=False)
class Remove(Node):
    unit: Expr


@attrs.frozen(repr=False)
class Say(Node):
    text: Expr
    to: Expr | None

    @property
    def shown(self) -> tuple[Expr, ...]:
        """What it tells apart from its wording."""
        parts = self.text.parts if isinstance(self.text, Format) else (self.text,)
        return tuple(part for part in parts if not isinstance(part, str | Literal))


@attrs.frozen(repr=False)
class Require(Node):
    condition: Expr
    reason: Expr = attrs.field(eq=False)
    about: About = attrs.field(eq=False)


@attrs.frozen(repr=False)
class Secretly(Node):
    side: Expr
    body: "Block"


@attrs.frozen(repr=False)
class Together(Node):
    """Each line stores a decision whose operands are pure, and a For holds only such lines, with no Let.

    Every decision is made in secret. Then all are told, and only then stored. The Lets last beyond the block.
    """

    body: "Block"

    @property
    def lines(self) -> "list[Let | Assign]":
        return [node for node in walk(self.body) if isinstance(node, Let | Assign)]


@attrs.frozen(repr=False)
class Evaluate(Node):
    value: Expr


@attrs.frozen(repr=False)
class Script(Node):
    """`rolls …` or `answers …`. A bare word that names no local or const is a Literal of that word."""

    rolls: bool
    values: tuple[Expr, ...]


@attrs.frozen(repr=False)
class Expect(Node):
    condition: Expr


class Claim(enum.StrEnum):
    """What an example says of a decision, and the values that go with it."""

    CHOOSER = "chooser"  # the side
    OPTIONS = "options"  # every answer on offer
    OFFERED = "offered"  # an answer
    REFUSED = "refused"  # an answer, and perhaps some words of the reason


@attrs.frozen(repr=False)
class ExpectOfDecision(Node):
    """About the decision that the next answer given will be for. Answers are spelt as in a Script."""

    claim: Claim
    values: tuple[Expr, ...]


@attrs.frozen(repr=False)
class ExpectRefusal(Node):
    """`attempt` is tried on a copy of the world."""

    reason: Expr | None
    attempt: Expr


@attrs.frozen(repr=False)
class ExpectChance(Node):
    """`after`, and then `condition`, are tried in every way that the dice can fall."""

    chance: Expr
    after: Expr | None
    condition: Expr


@attrs.frozen(repr=False)
class Given(Node):
    fact: str
    arguments: tuple[Expr, ...] | None  # all, in the order declared; None answers for every argument
    value: Expr


Jump: TypeAlias = Break | Continue | Goto | Return | Cancel
Stmt: TypeAlias = (
    Let | Assign | If | For | While | Break | Continue | Goto | Return | Cancel | Remove | Say | Require | Secretly
    | Together | Evaluate | Script | Expect | ExpectOfDecision | ExpectRefusal | ExpectChance | Given
)  # fmt: skip
Block: TypeAlias = tuple[Stmt, ...]


def parts_of(node: object) -> list[Node]:
    """The nodes directly inside a node, routine or tuple, in the order they are evaluated."""
    found: list[Node] = []
    for value in node if isinstance(node, tuple) else [getattr(node, name) for name in _FIELDS[type(node)]]:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple) or _FIELDS[type(value)]:
            found += parts_of(value)
    return found


def walk(root: object) -> Iterator[Node]:
    """Every node in or under a node, routine or tuple."""
    pending = [root] if isinstance(root, Node) else parts_of(root)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if _FIELDS[type(node)]:
            pending += parts_of(node)[::-1]


_EFFECTS = (Roll, Draw, Ask, Choose, ChooseSome, ChooseAction, Do, Manual, New)


def has_effect(node: Node) -> bool:
    """Of the node itself, whatever its parts do."""
    return isinstance(node, _EFFECTS) or (isinstance(node, Call) and node.effect)


def has_effects(root: object) -> bool:
    """Of anything in or under a node or tuple."""
    return any(map(has_effect, walk(root)))


def lets_in(block: Iterable[Stmt]) -> Iterator[Let]:
    """Those whose locals last to the end of the block."""
    for node in block:
        if isinstance(node, Let):
            yield node
        elif isinstance(node, Together):
            yield from lets_in(node.body)


def introduced(node: Node) -> list[Local]:
    """The locals that the node itself declares."""
    match node:
        case Comprehension(_, clauses):
            return [clause.local for clause in clauses]
        case Lambda(parameters):
            return list(parameters)
        case Let(local) | For(local):
            return [local]
    return []


def free_locals(root: object) -> list[Local]:
    """Those that it reads and does not declare."""
    nodes = list(walk(root))
    inner = {local.number for node in nodes for local in introduced(node)}
    read = {node.local.number: node.local for node in nodes if isinstance(node, Variable)}
    return [local for number, local in read.items() if number not in inner]


def highest_local(root: object, outer: Iterable[Local]) -> int:
    """The highest number of a local in it or among `outer`. Any above that is free for a new one."""
    inner = (each for node in walk(root) for each in ([node.local] if isinstance(node, Variable) else introduced(node)))
    return max((each.number for each in (*outer, *inner)), default=0)


def stored_by(line: Let | Assign) -> Expr:
    """Its value, before that is held to a range."""
    return line.value.value if isinstance(line.value, Fit) else line.value


def decision_of(line: Let | Assign) -> Decision:
    """Of a line of a Together."""
    decision = stored_by(line)
    assert isinstance(decision, Decision), decision
    return decision


def target_of(line: Let | Assign) -> list[Expr]:
    """What settles where a line stores its value: the owner of its place, and the indexes."""
    if isinstance(line, Let):
        return []
    owner = line.place.owner if isinstance(line.place, Read) else None
    return [*([owner] if owner else []), *line.indexes]


def menu_of(subject: Expr) -> str:
    """The name of the menu that an expression offers, or is an action of."""
    if isinstance(subject, MenuOf):
        return subject.menu
    type_ = without_none(subject.type)
    assert isinstance(type_, MenuType), type_
    return type_.name


_LEAVES = (Span, About, Slot, Signature, Local, Literal, Variable)


class _Fields(dict[type, tuple[str, ...]]):
    """For each class, the names of the fields that may hold code."""

    def __missing__(self, kind: type) -> tuple[str, ...]:
        fields = () if issubclass(kind, _LEAVES) else getattr(kind, "__attrs_attrs__", ())
        return self.setdefault(kind, tuple(field.name for field in fields if not field.kw_only))


_FIELDS = _Fields()
