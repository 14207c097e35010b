"""What a rulebook declares, without its code: enough to read a scenario or a command line, and to explain a run.

A compiled program carries its schema, so a warm start needs neither the parser nor the checker.
"""

import enum
import functools
from collections.abc import Iterator, Mapping

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.types import EnumType, KindType, ListOf, Plain, Type
from rulesdsl.book.vocabulary import Vocabulary
from rulesdsl.kernel.values import Cell, Home, Value, cell_home, cell_name

# The endings of the names of looks, which say how something is drawn and are no rules: see `is_look`.
LOOK, LOOK_TEXT, LOOK_MARKS = LOOKS = "_look", "_look_text", "_look_marks"
SCORE, REDEAL = "score", "redeal"  # what a bot calls, unseen: to weigh a position, and to guess at what is hidden


@attrs.frozen
class About:
    """Place and wording. Every holder leaves it out of `==`, since neither changes a rule."""

    span: Span | None = None  # of the name, or of the line if there is no name; None for what is built in
    title: str = ""
    cites: tuple[str, ...] = ()  # without the `@`
    layer: str = ""  # the rulebook whose file holds it, or that uses the library whose file does
    library: str = ""  # as that rulebook calls it

    def __str__(self) -> str:
        words = [f'"{self.title}"'] if self.title else []
        words += [f"@{cite}" for cite in self.cites]
        return " ".join(words)


@attrs.frozen
class Slot:
    """A field, a marker or a state variable."""

    home: Home
    name: str
    type: Type
    kind: str | None = None  # the unit kind or record that declares it; None for `side`, `hex` and `removed`
    per: EnumType | None = None
    has_start: bool = True  # false if it must be supplied
    marker: bool = False
    secret: bool = False
    until: str | None = None  # `flow`, `flow.step`, `Menu`, `Menu.action` or `Menu.action.step`
    about: About = attrs.field(default=About(), eq=False)

    @property
    def key(self) -> str:
        return self.home + self.name


@attrs.frozen
class ComputedField:
    """A field that is read by calling a define of its unit. No world has a cell for its `slot`, which describes it."""

    slot: Slot
    reads: frozenset[str]  # the unit's own fields and markers that its formulas name


@attrs.frozen
class Kind:
    """A unit kind or a record."""

    name: str
    parent: str | None
    placed: bool  # a unit, not a record
    # `side`, `removed` and, if placed, `hex` (a `maybe Hex`) first, then the parent's, then its own; markers too
    slots: Mapping[str, Slot]
    secret: bool = False
    about: About = attrs.field(default=About(), eq=False)


def must_be_supplied(kind: Kind) -> Iterator[Slot]:
    """The fields with no start. A unit that is given no hex is off the map."""
    return (slot for slot in kind.slots.values() if slot.kind is not None and not slot.has_start)


class Placement(enum.StrEnum):
    HEX = "hex"
    FEATURE = "feature"
    HEXSIDE = "hexside"


@attrs.frozen
class Attribute:
    type: Type
    values: Mapping[str, Value]  # for every member


@attrs.frozen
class Enum:
    type: EnumType
    attributes: Mapping[str, Attribute] = attrs.field(factory=dict)
    placements: Mapping[str, Placement] = attrs.field(factory=dict)  # the `on` column of a terrain chart
    rows: Mapping[str, About] = attrs.field(factory=dict, eq=False)  # for every member
    about: About = attrs.field(default=About(), eq=False)


@attrs.frozen
class Die:
    name: str
    faces: tuple[int, ...]  # as written, repeats included
    about: About = attrs.field(default=About(), eq=False)


class Form(enum.StrEnum):
    """The word that declares something callable."""

    CONST = "const"
    DEFINE = "define"
    MODIFIERS = "modifiers"
    TABLE = "table"
    CHART = "chart"
    FLOWCHART = "flowchart"
    SEQUENCE = "sequence"
    MENU = "menu"
    ACTION = "action"


@attrs.frozen
class Parameter:
    name: str
    type: Type
    optional: bool = False


@attrs.frozen
class Signature:
    name: str  # an action's is `Menu.action`, and its parameters start with the menu's
    form: Form
    parameters: tuple[Parameter, ...]
    result: Type
    fact: bool = False  # a chart, or a define with `asks`: `given` and `name=value` may answer it
    about: About = attrs.field(default=About(), eq=False)


@attrs.frozen
class Layer:
    name: str
    version: str = ""
    about: About = attrs.field(default=About(), eq=False)


@attrs.frozen
class ScenarioName:
    """A `scenario` declaration. `path` is as written, so it starts from the file of `about.span`."""

    name: str
    path: str
    about: About = attrs.field(default=About(), eq=False)


@attrs.frozen(slots=False)
class Schema:
    layers: tuple[Layer, ...]  # bases first
    sides: EnumType
    enums: Mapping[str, Enum]  # those declared, the terrain chart among them
    terrain: Enum | None
    dice: Mapping[str, Die]  # those declared, and each plain `dN` that the rules mention
    kinds: Mapping[str, Kind]
    states: Mapping[str, Slot]
    hex_markers: Mapping[str, Slot]
    hexside_markers: Mapping[str, Slot]
    signatures: Mapping[str, Signature]
    scenarios: Mapping[str, ScenarioName]
    vocabulary: Vocabulary = attrs.field(factory=Vocabulary, eq=False)
    computed: Mapping[str, ComputedField] = attrs.field(factory=dict, eq=False)  # by the name of its define

    @functools.cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Every field, marker and state, once; `side`, `removed` and `hex` among them."""
        own = (slot for kind in self.kinds.values() for slot in kind.slots.values() if slot.kind in (None, kind.name))
        of_units = {(slot.kind, slot.name): slot for slot in own}.values()
        return *of_units, *self.states.values(), *self.hex_markers.values(), *self.hexside_markers.values()

    @property
    def declared_slots(self) -> list[Slot]:
        """Without those that are built in."""
        return [slot for slot in self.slots if slot.kind or slot.home is not Home.UNIT]

    def expiring_at(self, anchor: str) -> list[Slot]:
        return self._expiring.get(anchor, [])

    @functools.cached_property
    def _expiring(self) -> dict[str | None, list[Slot]]:
        found: dict[str | None, list[Slot]] = {}
        for slot in self.slots:
            found.setdefault(slot.until, []).append(slot)
        return found

    def declared_name(self, routine: str) -> str:
        """What an `override` has replaced is called `name@layer`. Either part may hold an `@` of its own."""
        name = routine
        while name and name not in self.signatures:
            name = name.rpartition("@")[0]
        return name or routine

    def is_replaced(self, routine: str) -> bool:
        return self.declared_name(routine) != routine

    def slots_in(self, home: str, kind: str | None) -> Mapping[str, Slot]:
        """Those of one home, by name. `kind` is that of the owner, if it is a unit."""
        if home == Home.UNIT:
            return self.kinds[kind].slots if kind and kind in self.kinds else {}
        if home == Home.STATE:
            return self.states
        return self.hex_markers if home == Home.HEX else self.hexside_markers if home == Home.HEXSIDE else {}

    def computed_in(self, kind: str) -> dict[str, ComputedField]:
        """Those that a kind has or inherits, by the name of the define."""
        return {key: each for key, each in self.computed.items() if kind in self.family(str(each.slot.kind))}

    def shown_slots(self, kind: str) -> dict[str, Slot]:
        """A kind's fields and markers, with each computed field before the first that it is worked out from."""
        computed, found = self.computed_in(kind).values(), dict[str, Slot]()
        for name, slot in self.kinds[kind].slots.items():
            found |= {each.slot.name: each.slot for each in computed if name in each.reads and not slot.marker}
            found[name] = slot
        return found | {each.slot.name: each.slot for each in computed}

    @functools.cached_property
    def looks(self) -> tuple[str, ...]:
        terrain = self.terrain.type if self.terrain else None
        return tuple(name for name, signature in self.signatures.items() if is_look(signature, self.sides, terrain))

    def slot_at(self, cell: Cell, kind: str | None) -> Slot | None:
        """`kind` is that of the cell's owner, if it is a unit."""
        return self.slots_in(cell_home(cell), kind).get(cell_name(cell))

    def subjects_of(self, slot: Slot, kind: str | None) -> list[str]:
        """What `words` may know a slot as, the most particular first. `kind` is that of its owner, if it is a unit."""
        if slot.home is not Home.UNIT:
            return [slot.name if slot.home is Home.STATE else f"{slot.home.name.title()}.{slot.name}"]
        owner = kind if kind in self.kinds else slot.kind
        return [f"{each}.{slot.name}" for each in self.lineage(owner)] if owner else []

    def hides(self, slot: Slot, kind: str | None) -> bool | None:
        """By the slot's words, or else its owner's kind's. None if they say neither `hidden` nor `shown`."""
        subjects = [*self.subjects_of(slot, kind), *(self.lineage(kind) if kind else ())]
        return next((hides for each in subjects if (hides := self.vocabulary.hides(each)) is not None), None)

    def lineage(self, kind: str) -> Iterator[str]:
        """A kind, its parent, and so on up."""
        name: str | None = kind
        while name is not None:
            yield name
            name = self.kinds[name].parent

    def family(self, kind: str) -> frozenset[str]:
        """A kind and all that descend from it."""
        return self._families.get(kind, frozenset())

    @functools.cached_property
    def _families(self) -> dict[str, frozenset[str]]:
        members: dict[str, list[str]] = {}
        for kind in self.kinds:
            for ancestor in self.lineage(kind):
                members.setdefault(ancestor, []).append(kind)
        return {kind: frozenset(family) for kind, family in members.items()}


def is_look(signature: Signature, sides: EnumType, terrain: EnumType | None) -> bool:
    """Whether it has the name of a look, and also its shape."""
    name = signature.name
    if not name.endswith(LOOKS) or signature.form not in (Form.DEFINE, Form.TABLE) or len(signature.parameters) != 1:
        return False
    drawn = signature.parameters[0].type
    can_be_drawn = isinstance(drawn, KindType) or (name.endswith(LOOK) and drawn in (sides, terrain))
    return can_be_drawn and signature.result == result_of_look(name)


def result_of_look(name: str) -> Type:
    return ListOf(Plain.TEXT) if name.endswith(LOOK_MARKS) else Plain.TEXT


def outward(name: str) -> Iterator[str]:
    """A name, and then each that it stands within: `Order.move.pay`, `Order.move`, `Order`."""
    while name:
        yield name
        name = name.rpartition(".")[0]
