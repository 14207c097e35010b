"""Chooses colours and symbols for terrain, sides and counters: as the rulebook says, or else by their names.

A rulebook says so with defines or tables of one parameter whose names end in one of `schema.LOOKS`. A look is
a few words from a fixed vocabulary, so nothing that an author writes reaches a page as markup or as a style.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.fixes import Fix, did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.schema import LOOK, LOOK_MARKS, LOOK_TEXT, LOOKS, Kind, Placement, Signature, Slot, result_of_look
from rulesdsl.book.types import DIRECTION, EnumType, KindType, Plain, Range, Type, is_whole, without_none
from rulesdsl.engine.machine import call
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.views.hidden_world import UNSEEN, written
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import UNKNOWN

COLOURS = {
    "cream": "#efe9d3", "sand": "#e6d5a1", "wheat": "#e9dc9a", "tan": "#cdb184", "brown": "#8a6238",
    "lime": "#d3dfa6", "green": "#a3c286", "forest": "#6f9e63", "olive": "#8d9a4e", "khaki": "#c2a860",
    "teal": "#b2cfc0", "sky": "#a9cde6", "blue": "#4a86bd", "navy": "#2d4a78", "purple": "#7c5ba6",
    "pink": "#e0b6a8", "red": "#bf4b3f", "orange": "#de8f3c", "yellow": "#edcb4b",
    "white": "#fbfaf6", "silver": "#cfccc4", "grey": "#8b949b", "gray": "#8b949b", "black": "#2f3136",
}  # fmt: skip
GROUNDS = ("plain", "trees", "buildings", "marsh", "water", "rocks", "crops", "hill", "star", "fort", "tower", "dot")
EDGES = ("line", "river", "wall", "hedge", "slope", "road", "track", "railway", "bridge")
SYMBOLS = (
    *("blank", "infantry", "armour", "mechanised", "artillery", "antitank", "mortar"),
    *("cavalry", "engineer", "transport", "leader", "works", "mine", "hidden"),
)

# The first whose pattern matches whole words of a name, or their plural, gives its look.
_GROUND_HINTS = {
    "orchard|light ?wood|scrub(land)?|brush(wood)?|grove": "lime trees",
    "wood(land|ed)?|forest(ed)?|jungle|tree": "green trees",
    "city|urban|factory": "silver buildings", "town|village|building|house|farm(house)?": "pink buildings",
    "marsh(land|y)?|swamp(land|y)?|bog|fen|mud(dy)?": "teal marsh", "water|lake|sea|ocean|pond|river|ford": "sky water",
    "rough|rocky?|rubble|broken|mountain(ous)?": "tan rocks", "hill(top|side|y)?|ridge(line)?|height": "tan hill",
    "(corn|wheat|grain)?field|crop(land)?|grain|vine(yard)?": "wheat crops",
    "sandy?|desert|beach|dune": "sand plain", "snow|ice": "white plain", "objective|victory|goal": "red star",
    "fort(ress|ified|ification)?|strong(point|hold)?|bunker|castle": "grey fort",
    "(out)?post|tower|church|cemetery": "silver tower",
}  # fmt: skip
_EDGE_HINTS = {
    "rail(way|road)?": "black railway", "(foot)?bridge": "black bridge", "road|highway|street": "brown road",
    "track|trail|(foot)?path|ferry|ford": "brown track", "river|canal": "blue river", "stream|creek|brook": "blue line",
    "wall|fence": "grey wall", "hedge(row)?|tree(line)?|bocage": "forest hedge",
    "crest|slope|cliff|ridge(line)?": "brown slope",
}  # fmt: skip
_SYMBOL_HINTS = {
    "leader|command(er)?|general|hq": "leader", "engineer|sapper|pioneer": "engineer", "mortar": "mortar",
    "anti ?tank|at": "antitank", "tank|armou?r(ed)?|afv|vehicle": "armour", "artillery|gun|howitzer": "artillery",
    "cavalry|horse|recon(naissance)?|scout": "cavalry", "truck|transport|wagon": "transport", "mine(field)?": "mine",
    "fort(ress|ification)?|trench|entrenchment|(road)?block|bunker": "works",
    "infantry|rifle(m[ae]n)?|squad|foot|company|platoon": "infantry",
}  # fmt: skip
_BETWEEN_WORDS = re.compile(r"[\d_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SPARE_GROUNDS = ("cream", "lime", "sand", "teal", "pink", "tan", "silver", "sky", "wheat", "green")
_SPARE_EDGES = ("purple", "orange", "red", "navy", "olive")
_SPARE_SIDES = ("khaki", "grey", "red", "blue", "olive", "purple", "orange", "black")
_HEX_COLOUR = re.compile(r"#?([0-9a-f]{6})")


@attrs.frozen
class Look:
    colour: str  # as `#rrggbb`
    style: str


@attrs.frozen
class CounterLook:
    look: Look
    face: str  # the printed values
    marks: tuple[str, ...]
    facing: int | None


def _hinted(hints: Mapping[str, str], names: Iterable[str]) -> str:
    for name in names:
        words = _BETWEEN_WORDS.sub(" ", name).lower()
        for pattern, look in hints.items():
            if re.search(rf"\b({pattern})(e?s)?\b", words):
                return look
    return ""


def marker_by_name(slot: Slot, value: Value) -> str:
    return (slot.name if value is True else f"{slot.name} {option_word(value)}").replace("_", " ")


class Looks:
    """Mutable: it gathers the `faults` of the rulebook's looks, which never stop a game."""

    def __init__(self, program: Program, world: RunWorld) -> None:
        self._program, self._world, self._schema = program, world, program.schema
        self.faults: dict[Diagnostic, None] = {}
        signatures, looks = self._schema.signatures, self._schema.looks
        for name, signature in signatures.items():
            if name.endswith(LOOKS) and name not in looks:
                self._warn_of_shape(signature)
        self._declared = [signatures[name] for name in reversed(looks)]  # a later layer's come first
        self.sides = {side: self._side(place, side) for place, side in enumerate(self._schema.sides.members)}

    def _warn_of_shape(self, signature: Signature) -> None:
        drawn = "unit, side or terrain" if signature.name.endswith(LOOK) else "unit"
        fix = f"make it a define or table from one {drawn} to `{result_of_look(signature.name)}`, or rename it"
        self._warn(f"`{signature.name}` is named as a look, but cannot be used as one", signature, fix)

    def _warn(self, message: str, signature: Signature, fix: Fix) -> None:
        self.faults[
            Diagnostic(message, signature.about.span, fix=fix, severity=Severity.WARNING, code=Code.DECLARATION)
        ] = None

    def _side(self, place: int, side: str) -> str:
        usual = side if side in COLOURS else _SPARE_SIDES[place % len(_SPARE_SIDES)]
        return self._look([self._schema.sides], side, Look(COLOURS[usual], ""), ()).colour

    def terrain(self, name: str) -> Look:
        chart = self._schema.terrain
        assert chart is not None
        placement = chart.placements[name]
        styles: tuple[str, ...]
        alike = [each for each in chart.type.members if chart.placements[each] is placement].index(name)
        if placement is Placement.HEXSIDE:
            styles, usual = EDGES, _hinted(_EDGE_HINTS, [name]) or f"{_SPARE_EDGES[alike % len(_SPARE_EDGES)]} line"
        else:
            spare = f"{_SPARE_GROUNDS[alike % len(_SPARE_GROUNDS)]} {'plain' if placement is Placement.HEX else 'dot'}"
            styles, usual = GROUNDS, _hinted(_GROUND_HINTS, [name]) or spare
        colour, style = usual.split()
        return self._look([chart.type], name, Look(COLOURS[colour], style), styles)

    def counter(self, known: Mapping[str, Any], mark: Callable[[Slot, Value], str] = marker_by_name) -> CounterLook:
        """`known` is a unit's fields, as its viewer sees them. `mark` gives the tag for a marker, or "" for none."""
        kind, unit = self._schema.kinds[known["kind"]], known["id"]
        types = [KindType(name) for name in self._schema.lineage(kind.name)]
        slots = self._schema.shown_slots(kind.name)
        computed = [each for each in self._schema.computed_in(kind.name).values() if self._is_number(each.slot, kind)]
        unprinted = {name for each in computed for name in each.reads}  # such as the values of the side not showing
        unprinted |= slots.keys() - kind.slots.keys() - {each.slot.name for each in computed}
        held = {name: slot for name, slot in slots.items() if name in known and known[name] != UNKNOWN}
        members = [known[name] for name, slot in held.items() if isinstance(slot.type, EnumType) and slot.kind]
        symbol = _hinted(_SYMBOL_HINTS, [*members, kind.name]) or "blank"
        colour = self.sides.get(known.get("side", ""), COLOURS["silver"])
        printed = (name for name, slot in held.items() if is_whole(slot.type) and not slot.marker)
        numbers = [known[name] for name in printed if name not in unprinted]
        face, marks = self._said(LOOK_TEXT, types, unit)[1], self._said(LOOK_MARKS, types, unit)[1]
        facings = (known[name] for name, slot in held.items() if without_none(slot.type) == DIRECTION)
        return CounterLook(
            self._look(types, unit, Look(colour, symbol), SYMBOLS),
            "-".join(map(str, numbers[:3])) if face is None else face,
            tuple(filter(None, itertools.starmap(mark, self._markers(kind, known)) if marks is None else marks)),
            next((DIRECTION.members.index(each) for each in facings if each), None),
        )

    def _is_number(self, computed: Slot, kind: Kind) -> bool:
        return is_whole(computed.type) and not self._schema.hides(computed, kind.name)

    def _markers(self, kind: Kind, known: Mapping[str, Any]) -> Iterator[tuple[Slot, Value]]:
        """Those that are set, and that a piece of cardboard could show."""
        for name, slot in kind.slots.items():
            inner = without_none(slot.type)
            if slot.marker and name in known and (inner is Plain.BOOL or isinstance(inner, Range | EnumType)):
                usual = self._world.base.declared_start((slot.key, known["id"]), kind.name)
                if known[name] not in (UNKNOWN, usual) or usual is ABSENT:
                    yield slot, known[name]

    def _said(self, suffix: str, types: Iterable[Type], value: str) -> tuple[Signature | None, Any]:
        """What the rulebook says of a value, by the narrowest of its types; None if it says nothing."""
        fitting = (each for type_ in types for each in self._declared if each.parameters[0].type == type_)
        signature = next((each for each in fitting if each.name.endswith(suffix)), None)
        try:
            if signature:
                function = self._program.function(signature.name)
                return signature, written(call(self._program, self._world, function, value))
        except UNSEEN:
            pass
        except RulesError as error:
            self.faults |= dict.fromkeys(attrs.evolve(each, severity=Severity.WARNING) for each in error.diagnostics)
        return None, None

    def _look(self, types: Iterable[Type], value: str, usual: Look, styles: tuple[str, ...]) -> Look:
        signature, text = self._said(LOOK, types, value)
        colour, style = usual.colour, usual.style
        for word in text.lower().split() if signature and text != UNKNOWN else ():
            if word in COLOURS or _HEX_COLOUR.fullmatch(word):
                colour = COLOURS.get(word) or f"#{word[-6:]}"
            elif word in styles:
                style = word
            elif signature and word != "usual":
                words = (
                    f"use a colour such as `green` or `4a7c3a`{', or ' if styles else ''}{listing(styles, 'or', 20)}"
                )
                message = f"`{signature.name}` gives `{word[:40]}`, which is no colour or style here"
                self._warn(message, signature, did_you_mean(word, [*COLOURS, *styles]) or words)
        return Look(colour, style)
