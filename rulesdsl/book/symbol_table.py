"""The symbol table. Each entry knows its layer, since a base never sees what a later layer declares."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Span
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.layers.stack import PLAIN_DIE, DeclarationVersion, LayerEdit, Stack, Symbol, Written
from rulesdsl.book.layers.steps import Outline
from rulesdsl.book.schema import Die, Enum, Signature, Slot
from rulesdsl.book.tree_queries import noun_for, place_of
from rulesdsl.book.types import DIRECTION, EDGE, EnumType, Faces, KindType, MenuType, Plain, Range, Type
from rulesdsl.book.typing.compatibility import MOST_WRAPPERS, UNKNOWN, TypeRelations, list_of, maybe, wrappers
from rulesdsl.syntax import tree

MOST_FACES = 10_000
TYPE_SORTS = (tree.Enum, tree.EnumTable, tree.Kind, tree.Menu, tree.Die)
_PLAIN = {str(each): each for each in Plain if str(each)[0].isupper()}
_MOST_FACES_IN_ALL = 1_000_000
_MOST_BOUND = 10**100


@attrs.frozen
class Member:
    layer: str | None  # None for what is built in
    span: Span | None


@attrs.define(eq=False)
class EnumEntry:
    type: EnumType
    members: Mapping[str, Member]
    symbol: Symbol | None = None
    attributes: dict[str, Written[Type]] = attrs.field(factory=dict)
    chart: Enum | None = None
    columns: dict[str, Span] = attrs.field(factory=dict)


@attrs.frozen
class SlotEntry:
    slot: Slot
    layer: str | None
    start: Written[tree.Expr] | None = None
    symbol: Symbol | None = None


@attrs.frozen
class ComputedEntry:
    """A computed field of a kind that has a formula of its own for it. `slot.kind` is the eldest such kind."""

    slot: Slot
    layer: str  # the first that gave this kind one
    symbol: Symbol


@attrs.define(eq=False)
class Callee:
    """A version of something callable. Its result is None while that is still to be inferred."""

    symbol: Symbol
    version: DeclarationVersion
    signature: Signature
    parameters: tuple[Written[tree.Parameter], ...]
    result: Type | None
    faulty: bool = False  # an override that does not fit: its callers are not to blame


@attrs.frozen
class Marks:
    """What the check of one piece of code wrote to the symbol table, so that it can be replayed."""

    references: dict[Span, Span] = attrs.field(factory=dict)
    locals: dict[Span, Type] = attrs.field(factory=dict)
    used: list[str] = attrs.field(factory=list)
    changes: list[tuple[str, str, LayerEdit]] = attrs.field(factory=list)
    dice: list[tree.Name] = attrs.field(factory=list)
    menus: list[str] = attrs.field(factory=list)  # those whose actions it looked at


class SymbolTable(TypeRelations):
    """Mutable: filled by `enums`, `slots` and `signatures`, in that order."""

    def __init__(self, stack: Stack, outlines: Mapping[DeclarationVersion, Outline]) -> None:
        super().__init__()
        self.stack = stack
        self.outlines = outlines
        self.sides = EnumEntry(EnumType("Side", ("player",)), {"player": Member(None, None)})
        self.direction = EnumEntry(DIRECTION, dict.fromkeys(DIRECTION.members, Member(None, None)))
        self.edge = EnumEntry(EDGE, dict.fromkeys(EDGE.members, Member(None, None)))
        self.enums: dict[str, EnumEntry] = {}
        self.terrain: EnumEntry | None = None
        self.actions: dict[str, EnumEntry] = {}  # by menu: the type of `order.kind`
        self.members: dict[str, list[EnumEntry]] = defaultdict(list)
        self.dice: dict[str, Die] = {}
        self.children: dict[str, list[str]] = defaultdict(list)
        self.fields: dict[str | Plain, dict[str, SlotEntry]] = {Plain.HEX: {}, Plain.HEXSIDE: {}}
        self.computed: dict[str, dict[str, ComputedEntry]] = defaultdict(dict)  # by kind
        self.states: dict[str, SlotEntry] = {}
        self.callees: dict[str, Callee] = {}
        self.references: dict[Span, Span] = {}
        self.locals: dict[Span, Type] = {}  # by the name that declares each
        self.used: set[Symbol] = set()
        self._marks = Marks()
        self._faces: dict[str, Type] = {}
        self._face_count = 0
        self._wholes: dict[DeclarationVersion, int | None] = {}

    @property
    def faults(self) -> Faults:
        return self.stack.faults

    def sees(self, layer: str, other: str | None, name: str = "") -> bool:
        """Whether a layer sees what another declares. A library also sees what it is bound to, by its `name`."""
        return other is None or self.stack.sees(layer, other) or name in self.stack.borrowed[layer]

    def refer(self, use: Span, symbol: Symbol | None, declaration: Span | None = None) -> None:
        if symbol:
            self.used.add(symbol)
        target = declaration or (symbol and place_of(symbol.node))
        if target and use.start < use.end and target.start < target.end:  # or else no author wrote it
            self.references[use] = target

    @contextlib.contextmanager
    def marking(self) -> Iterator[Marks]:
        """Gather the marks that are made inside it."""
        marks = self._marks = Marks()
        used, changes = self.used, len(self.stack.log)
        references, locals_ = self.references, self.locals
        self.references, self.locals, self.used = marks.references, marks.locals, set()
        yield marks
        marks.used.extend(symbol.name for symbol in self.used)
        marks.changes.extend((symbol.name, part, change) for symbol, part, change in self.stack.log[changes:])
        self._marks = Marks()
        references.update(marks.references)
        locals_.update(marks.locals)
        used.update(self.used)
        self.references, self.locals, self.used = references, locals_, used

    def repeat(self, marks: Marks) -> bool:
        """Make the marks of an earlier check again, unless there is no longer room for its dice."""
        if any(self.plain_die(name) is UNKNOWN for name in marks.dice):
            return False
        symbols = self.stack.symbols
        self.references.update(marks.references)
        self.locals.update(marks.locals)
        self.used.update(symbols[name] for name in marks.used)
        self.stack.log += [(symbols[name], part, change) for name, part, change in marks.changes]
        return True

    def actions_of(self, menu: str) -> EnumEntry:
        """Code comes here before it looks at any action of a menu, or at their parameters."""
        self._marks.menus.append(menu)
        return self.actions[menu]

    def entry_of(self, type_: EnumType) -> EnumEntry:
        """The type may be only an equal one, from a cached program or an earlier check."""
        named = (self.enums.get(type_.name), self.actions.get(type_.name.removesuffix(".kind")))
        known = [entry for entry in (*named, self.sides, self.direction, self.edge) if entry]
        same = (entry for entry in known if entry.type is type_)  # a rulebook may declare a `Direction` like ours
        return next(same, None) or next((entry for entry in known if entry.type == type_), self.direction)

    def has_member(self, entry: EnumEntry, name: str, layer: str) -> bool:
        return name in entry.members and self.sees(layer, entry.members[name].layer)

    def is_placed(self, kind: str) -> bool:
        node = self.stack.symbols[kind].node
        return isinstance(node, tree.Kind) and not node.is_record

    def family(self, kind: str) -> Iterator[str]:
        yield kind
        for child in self.children[kind]:
            yield from self.family(child)

    def all_slots(self) -> list[SlotEntry]:
        return [*self.states.values(), *(entry for fields in self.fields.values() for entry in fields.values())]

    def slots_of(self, kind: str) -> dict[str, SlotEntry]:
        return {name: entry for each in reversed(self.lineages[kind]) for name, entry in self.fields[each].items()}

    def slot_of(self, kind: str, name: str) -> SlotEntry | None:
        return next((self.fields[each][name] for each in self.lineages[kind] if name in self.fields[each]), None)

    def computed_of(self, kind: str, layer: str) -> dict[str, ComputedEntry]:
        """Those that a layer sees, each as the nearest ancestor has it."""
        entries = (pair for each in reversed(self.lineages[kind]) for pair in self.computed[each].items())
        return {name: entry for name, entry in entries if self.sees(layer, entry.layer, name)}

    # Types

    def resolve(self, node: tree.TypeExpr, layer: str) -> Type:
        match node:
            case tree.ListType():
                found = list_of(self.resolve(node.item, layer))
            case tree.MaybeType():
                found = maybe(self.resolve(node.inner, layer))
            case tree.RangeType():
                ends = self.bounds(node.low, node.high, node.span, layer)
                return Range(*ends) if ends else UNKNOWN
            case tree.NamedType():
                return self.named_type(node.name, layer)
        return self.shallow(found, node.span)

    def shallow(self, type_: Type, span: Span) -> Type:
        if wrappers(type_) <= MOST_WRAPPERS:
            return type_
        fix = "hold the inner lists in records."
        self.faults.error(Code.LIMIT, f"lists are nested more than {MOST_WRAPPERS} deep", span, "too deep", fix=fix)
        return UNKNOWN

    @property
    def built_in_enums(self) -> Mapping[str, EnumEntry]:
        return {"Side": self.sides, "Direction": self.direction, "Edge": self.edge}

    def named_type(self, name: tree.Name, layer: str) -> Type:
        if found := self.find_type(name, layer):
            return found
        if symbol := self.stack.find(name.text, layer):
            self.refer(name.span, symbol)
            message = f"`{name.text}` is {noun_for(symbol.node)}, not a type"
            self.faults.error(
                Code.TYPE_MISMATCH,
                message,
                name.span,
                "a type is needed here",
                fix="name a type, such as `Int` or an enum.",
            )
        else:
            known = itertools.chain(self.stack.named(layer, *TYPE_SORTS), _PLAIN, self.built_in_enums)
            fix = "declare it with `enum`, `unit`, `record` or `die`."
            self.faults.unknown(f"there is no type `{name.text}`", name, known, fix=fix)
        return UNKNOWN

    def find_type(self, name: tree.Name, layer: str) -> Type | None:
        text = name.text
        symbol = self.stack.find(text, layer)
        if symbol and isinstance(symbol.node, TYPE_SORTS):
            self.refer(name.span, symbol)
            if isinstance(symbol.node, tree.Die):
                return self.faces_of(text)
            if isinstance(symbol.node, tree.Kind | tree.Menu):
                return KindType(text) if isinstance(symbol.node, tree.Kind) else MenuType(text)
            return self.enums[text].type
        if text in self.built_in_enums:
            return self.built_in_enums[text].type
        return _PLAIN.get(text) or self.plain_die(name)

    # Dice

    def faces_of(self, die: str) -> Type:
        if die not in self._faces:
            self._faces[die] = Faces(die, tuple(sorted(set(self.dice[die].faces)))) if die in self.dice else UNKNOWN
        return self._faces[die]

    def plain_die(self, name: tree.Name) -> Type | None:
        """The faces of an undeclared `dN`."""
        spelt = PLAIN_DIE.fullmatch(name.text)
        if spelt is None:
            return None
        self._marks.dice.append(name)
        if name.text in self.faults.excused:
            return UNKNOWN
        symbol = self.stack.symbols.get(name.text)
        if symbol and isinstance(symbol.node, tree.Die) and name.text != "d66":
            # A later layer's die of this name must not capture the plain one, which takes a name of its own.
            name = tree.Name(f"1..{spelt[1]}", span=name.span)
        if name.text == "d66":
            note = "It could mean 1..66, or two dice read as tens and units."
            fix = "declare it: `die d66: 11..16, 21..26, 31..36, 41..46, 51..56, 61..66`."
            self.faults.error(Code.UNKNOWN_NAME, "`d66` is not declared", name.span, "which faces?", note=note, fix=fix)
        elif name.text not in self.dice and self._has_room(size := int(spelt[1][:12]), size, name.span):
            self.dice[name.text] = Die(name.text, tuple(range(1, size + 1)))
        return self.faces_of(name.text)

    def _has_room(self, more: int, in_die: int, span: Span) -> bool:
        if in_die <= MOST_FACES and self._face_count + more <= _MOST_FACES_IN_ALL:
            self._face_count += more
            return True
        whose, most = ("a die", MOST_FACES) if in_die > MOST_FACES else ("a rulebook's dice", _MOST_FACES_IN_ALL)
        fix = "roll several smaller dice and combine them."
        self.faults.error(Code.LIMIT, f"{whose} may have at most {most:,} faces", span, "too many faces", fix=fix)
        return False

    def read_faces(self, node: tree.Die, layer: str) -> tuple[int, ...] | None:
        faces: list[int] = []
        for face in node.faces:
            low, high = (face.low, face.high) if isinstance(face, tree.Range) else (face, face)
            ends = self.bounds(low, high, face.span, layer)
            if ends is None or not self._has_room(size := ends[1] - ends[0] + 1, len(faces) + size, face.span):
                return None
            faces.extend(range(ends[0], ends[1] + 1))
        return tuple(faces)

    # Whole numbers that are known before anything runs

    def bounds(self, low: tree.Expr, high: tree.Expr, span: Span, layer: str) -> tuple[int, int] | None:
        first, last = self._bound(low, layer), self._bound(high, layer)
        if first is None or last is None:
            return None
        if first > last:
            message = f"the range {first}..{last} is empty"
            self.faults.error(Code.DECLARATION, message, span, "high to low", fix=f"write `{last}..{first}`.")
            return None
        return first, last

    def _bound(self, node: tree.Expr, layer: str) -> int | None:
        value = self.whole(node, layer)
        name = node.operand if isinstance(node, tree.Unary) else node
        symbol = self.stack.find(name.text, layer) if isinstance(name, tree.Name) else None
        self.refer(name.span, symbol)
        if value is None and isinstance(name, tree.Name) and symbol is None:
            known = self.stack.named(layer, tree.Const)
            self.faults.unknown(f"there is no const `{name.text}`", name, known, fix="write a number, or declare it.")
        elif value is None:
            fix = "write a whole number, or a const worked out from whole numbers with `+ - * // %`."
            message = "this must be a whole number that is known in advance"
            self.faults.error(Code.TYPE_MISMATCH, message, node.span, "not one", fix=fix)
        return value

    def whole(self, node: tree.Expr, layer: str) -> int | None:
        """The value of plain arithmetic on whole numbers and consts, which may be chained to any length."""
        wanted: list[DeclarationVersion] = []
        self._fold(node, layer, None, wanted)
        started = set()
        while wanted:
            version = wanted[-1]
            assert isinstance(version.node, tree.Const)
            missing: list[DeclarationVersion] = []
            value = self._fold(version.node.value, version.layer, version.replaces, missing)
            if missing and version not in started:
                started.add(version)
                wanted += missing
            else:
                self._wholes.setdefault(wanted.pop(), value)
        return self._fold(node, layer, None, [])

    def _fold(
        self, node: tree.Expr, layer: str, base: DeclarationVersion | None, missing: list[DeclarationVersion]
    ) -> int | None:
        value = None
        match node:
            case tree.Number(has_point=False):
                value = int(node.value)
            case tree.Name(text) | tree.Call(tree.Name(text), ()):
                symbol = self.stack.find(text, layer)
                version = base if base and text == "base" else symbol and symbol.last
                if version and isinstance(version.node, tree.Const):
                    missing += [] if version in self._wholes else [version]
                    value = self._wholes.get(version)
            case tree.Unary("-" | "+" as sign, operand):
                value = self._fold(operand, layer, base, missing)
                value = -value if value and sign == "-" else value
            case tree.Binary(operator) if operator in _ARITHMETIC:
                left, right = (self._fold(side, layer, base, missing) for side in (node.left, node.right))
                if left is not None and right is not None and (right or operator in "+-*"):
                    value = _ARITHMETIC[operator](left, right)
        return value if value is not None and abs(value) < _MOST_BOUND else None


_ARITHMETIC = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__, "//": int.__floordiv__, "%": int.__mod__}
