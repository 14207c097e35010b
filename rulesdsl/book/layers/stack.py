"""Gathers the declarations of every layer by name, and finds the layers that clash.

A symbol keeps every version of itself: the first declaration and each `override`, with the amendments made to
each. It also logs who changed which part of it. A change is settled once a descendant of its layer changes the
same part, or the whole; two unsettled changes to one part are a conflict.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeAlias, TypeVar

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.fixes import Fix
from rulesdsl.base.source import Span
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.book.tree_queries import first_line, mentions, noun_for, place_of, word_for
from rulesdsl.syntax import tree

T = TypeVar("T", covariant=True)
StepChange: TypeAlias = tree.OverrideStep | tree.InsertStep | tree.DropStep | tree.Handler | tree.Override

SIDES = "sides "  # keys with a space are kept apart from the names that code can use
PLAIN_DIE = re.compile(r"d([1-9][0-9]*)")
_PURE = (tree.Define, tree.Modifiers, tree.Table, tree.Chart)
_ENUMS = (tree.Enum, tree.EnumTable)
_AMENDABLE: dict[type, tuple[type, ...]] = {
    tree.AmendEnum: (*_ENUMS, tree.Sides),
    tree.AmendKind: (tree.Kind,),
    tree.AmendModifiers: (tree.Modifiers,),
    tree.AmendGuards: (tree.Menu, tree.Action),
    tree.AmendFlowchart: (tree.Flowchart,),
}


@attrs.frozen
class Written(Generic[T]):
    """A piece of syntax, and the layer whose names it sees."""

    node: T
    layer: str


@attrs.frozen
class LayerEdit:
    layer: str
    span: Span


@attrs.define(eq=False)
class DeclarationVersion:
    name: str  # of its routine: the symbol's, with `@layer` once it has been replaced
    node: tree.Definition
    layer: str
    replaces: "DeclarationVersion | None" = None
    amendments: list[Written[tree.Amendment]] = attrs.field(factory=list)

    @property
    def parts(self) -> list[Written[tree.Node]]:
        """The declaration, then its amendments."""
        return [Written(self.node, self.layer), *self.amendments]


@attrs.define(eq=False)
class Symbol:
    name: str
    versions: list[DeclarationVersion]
    changes: dict[str, list[LayerEdit]] = attrs.field(factory=dict)  # the unsettled ones, by part; "" is the whole

    @property
    def last(self) -> DeclarationVersion:
        return self.versions[-1]

    @property
    def node(self) -> tree.Definition:
        return self.versions[-1].node

    @property
    def layer(self) -> str:
        return self.versions[0].layer

    def up_to(self, version: DeclarationVersion) -> list[DeclarationVersion]:
        return self.versions[: self.versions.index(version) + 1]

    def in_force(self) -> Iterator[DeclarationVersion]:
        """The last version, and those that `base` reaches from it."""
        version: DeclarationVersion | None = self.last
        while version:
            yield version
            version = version.replaces if version.replaces and _mentions_base(version) else None


def _mentions_base(version: DeclarationVersion) -> bool:
    return mentions(tuple(part.node for part in version.parts), "base")


def _wraps_a_table(version: DeclarationVersion) -> bool:
    """Whether it is code around a table or chart, whose rows can still be amended through it."""
    inner = version.replaces
    if inner is None or isinstance(version.node, tree.Table | tree.Chart) or not _mentions_base(version):
        return False
    return isinstance(inner.node, tree.Table | tree.Chart) or _wraps_a_table(inner)


class Stack:
    """Mutable: all the layers of a rulebook, applied one by one."""

    def __init__(self, layers: Sequence[LayerText], faults: Faults) -> None:
        self.faults = faults
        self.symbols: dict[str, Symbol] = {}
        self.step_changes: list[Written[StepChange]] = []
        self.retirements: list[Written[tree.Retire]] = []
        self.words: list[Written[tree.Words]] = []
        self.added: dict[str, str] = {}  # each name that a layer lists as added, and that layer
        self.added_labels: set[tuple[str, str]] = set()  # (layer, label)
        self.ranks = {layer.name: rank for rank, layer in enumerate(layers)}
        self.spellings = {layer.name: layer.spellings for layer in layers}
        self.borrowed = {layer.name: layer.borrowed for layer in layers}
        self._ancestry: dict[str, int] = {}  # a bit for the layer itself and for each that it extends
        self.log: list[tuple[Symbol, str, LayerEdit]] = []
        self._sorted: dict[tuple[type, ...], list[Symbol]] = {}  # what `named` has had to look for
        self._borrowing: list[Written[tree.AmendKind]] = []
        for layer in layers:
            self._ancestry[layer.name] = 1 << self.ranks[layer.name]
            for base in layer.bases:
                self._ancestry[layer.name] |= self._ancestry.get(base, 0)
            self._apply(layer.name, layer.declarations())
            self._sorted.clear()

    def sees(self, layer: str, other: str) -> bool:
        """Is `other` the layer itself, or one that it extends?"""
        return bool(self._ancestry[layer] >> self.ranks[other] & 1)

    def is_newer_than(self, name: str, layer: str) -> bool:
        """Whether a layer may have been written before another rulebook gained this name."""
        return name in self.added and not self.sees(self.added[name], layer)

    def find(self, key: str, layer: str) -> Symbol | None:
        symbol = self.symbols.get(key)
        return symbol if symbol and (self.sees(layer, symbol.layer) or key in self.borrowed[layer]) else None

    def named(self, layer: str, *sorts: type) -> Iterator[str]:
        """The names of those sorts of declaration that a layer sees."""
        if sorts not in self._sorted:
            self._sorted[sorts] = self.of_sort(*sorts)
        yield from (symbol.name for symbol in self._sorted[sorts] if self.sees(layer, symbol.layer))

    def of_sort(self, *sorts: type) -> list[Symbol]:
        return [symbol for symbol in self.symbols.values() if isinstance(symbol.node, sorts)]

    def note_change(self, symbol: Symbol, part: str, layer: str, span: Span) -> None:
        """`part` is as a message names it: ``step `throw` ``. It is empty for the whole declaration."""
        self.log.append((symbol, part, LayerEdit(layer, span)))

    def report_conflicts(self) -> None:
        for symbol, part, change in sorted(self.log, key=lambda entry: self.ranks[entry[2].layer]):
            for settled in [part] if part else list(symbol.changes):
                earlier = symbol.changes.get(settled, [])
                symbol.changes[settled] = [each for each in earlier if not self.sees(change.layer, each.layer)]
            symbol.changes.setdefault(part, []).append(change)
        for symbol in self.symbols.values():
            self._report_conflict(symbol)

    def _report_conflict(self, symbol: Symbol) -> None:
        whole = symbol.changes.get("", [])
        found: dict[tuple[str, str, str], tuple[LayerEdit, LayerEdit]] = {}
        for part, changes in symbol.changes.items():
            for change, rival in itertools.product(changes, whole + changes):
                first, second = sorted([change, rival], key=lambda each: self.ranks[each.layer])
                if not self.sees(second.layer, first.layer):
                    what = f"{part} of {title_of(symbol)}" if part and rival not in whole else title_of(symbol)
                    found.setdefault((what, first.layer, second.layer), (first, second))
        for (what, _, _), (first, second) in found.items():
            self.conflict(what, first, second)

    def conflict(self, what: str, first: LayerEdit, second: LayerEdit) -> None:
        self.faults.error(
            Code.LAYER,
            f"layers `{first.layer}` and `{second.layer}` both change {what}",
            second.span,
            f"`{second.layer}` changes it here",
            others=[Label(first.span, f"`{first.layer}` changes it here")],
            note="Neither extends the other, so one change would silently undo the other.",
            fix="make one extend the other, or change it once more in a layer that extends both.",
        )

    def _apply(self, layer: str, declarations: Iterable[tree.Declaration]) -> None:
        changes: dict[bool, list[tree.Override | tree.Amendment]] = defaultdict(list)
        for node in declarations:
            if isinstance(node, tree.OverrideStep | tree.InsertStep | tree.DropStep | tree.Handler) or (
                isinstance(node, tree.Override) and isinstance(node.declaration, tree.Handler)
            ):
                self.step_changes.append(Written(node, layer))
            elif isinstance(node, tree.Override | tree.Amendment):
                changes[isinstance(node, tree.Override)].append(node)
            elif isinstance(node, tree.Retire):
                self.retirements.append(Written(node, layer))
            elif isinstance(node, tree.Words):
                self.words.append(Written(node, layer))
            elif isinstance(node, tree.Added):
                self.added |= {word.text: layer for word in node.words if isinstance(word, tree.Name)}
                self.added_labels |= {(layer, word.text) for word in node.words if isinstance(word, tree.Plain)}
            elif not isinstance(node, tree.Broken | tree.Use | tree.Needs):
                self._declare(node, layer)
        self._amend_borrowed()
        for change in changes[True] + changes[False]:
            if isinstance(change, tree.Override):
                self._override(change.declaration, layer)
            elif isinstance(change, tree.AmendKind) and change.name.text in self.borrowed[layer]:
                self._borrowing.append(Written(change, layer))
            else:
                self._amend(change, layer)

    def _amend_borrowed(self) -> None:
        """A library comes before the rulebook that declares the kind which it needs, so its fields wait for that."""
        waiting, self._borrowing = self._borrowing, []
        for each in waiting:
            if each.node.name.text in self.symbols:
                self._amend(each.node, each.layer)
            else:
                self._borrowing.append(each)

    def _declare(self, node: tree.Definition, layer: str) -> None:
        key = _key_of(node)
        known = self.symbols.get(key)
        if known and isinstance(node, tree.Example | tree.Invariant):  # their wording need not be unique
            key, known = f"{key} {len(self.symbols)}", None
        if known is None:
            self.symbols[key] = Symbol(key, [DeclarationVersion(key, node, layer)])
            return
        fix = "rename or remove one of them."
        if known.layer != layer and self.sees(layer, known.layer):
            fix = f"to replace the one in `{known.layer}`, write `override {word_for(node)} …`; or choose another name."
        self.faults.repeated(title_of(known), place_of(node), place_of(known.versions[0].node), fix)

    def _override(self, node: tree.Definition, layer: str) -> None:
        key, span = _key_of(node), place_of(node)
        first = next(other for other in self.ranks if self.sees(layer, other))
        if isinstance(node, tree.Die) and PLAIN_DIE.fullmatch(key) and first != layer:
            # Every base may roll the plain die, so it counts as declared by the first of them.
            self.symbols.setdefault(key, Symbol(key, [DeclarationVersion(key, node, first)]))
        symbol = self.find(key, layer)
        if symbol is None:
            self._nothing_to("override", key, node, layer, type(node))
            self.symbols.setdefault(key, Symbol(key, [DeclarationVersion(key, node, layer)]))
        elif symbol.last.layer == layer:
            self.faults.error(
                Code.LAYER,
                f"{title_of(symbol)} is overridden in the layer that already declares it",
                span,
                "overridden here",
                others=[Label(place_of(symbol.node), "declared here")],
                fix="keep one of the two: `override` replaces what a base declares.",
            )
        elif not _same_sort(symbol.node, node):
            self.faults.error(
                Code.LAYER,
                f"{noun_for(node)} cannot override {title_of(symbol)}, which is {noun_for(symbol.node)}",
                span,
                f"this is {noun_for(node)}",
                others=[Label(place_of(symbol.node), "declared here")],
                fix=f"write `override {word_for(symbol.node)} …`, or choose another name.",
            )
        else:
            symbol.last.name = f"{key}@{symbol.last.layer}"
            symbol.versions.append(DeclarationVersion(key, node, layer, symbol.last))
            self.note_change(symbol, "", layer, span)

    def _amend(self, node: tree.Amendment, layer: str) -> None:
        if isinstance(node, tree.AmendGuards):
            key = f"{node.menu.text}.{node.action.text}" if node.action else node.menu.text
        else:
            key = node.name.text
        if isinstance(node, tree.AmendRows):
            sorts: tuple[type, ...] = (tree.Table, tree.Chart) if node.keyword in ("table", "chart") else _ENUMS
        else:
            sorts = _AMENDABLE[type(node)]
        symbol = self.find(key, layer) or (self.find(SIDES, layer) if key == "Side" else None)
        if symbol is None:
            self._nothing_to("amend", key, node, layer, *sorts)
            self.faults.excused |= _added_by(node)
            return
        # If a sibling has replaced what this layer sees, the amendment still counts as a rival change.
        version = self.version_seen(symbol, layer)
        while isinstance(node, tree.AmendRows) and _wraps_a_table(version):
            assert version.replaces
            version = version.replaces
        if isinstance(version.node, sorts):
            version.amendments.append(Written(node, layer))
            self.note_change(symbol, f"the amendment in `{layer}`", layer, _place(node))
            return
        self.faults.error(
            Code.LAYER,
            f"{title_of(symbol)} is {noun_for(version.node)}, so it cannot be amended in this way",
            _place(node),
            "amended here",
            others=[Label(place_of(version.node), "declared here")],
            fix=f"replace it whole, with `override {word_for(version.node)} …`.",
        )

    def version_seen(self, symbol: Symbol, layer: str) -> DeclarationVersion:
        """A library sees none of a type that it is bound to, and takes it as it stands."""
        return next((version for version in reversed(symbol.versions) if self.sees(layer, version.layer)), symbol.last)

    def _nothing_to(self, verb: str, key: str, node: tree.Node, layer: str, *sorts: type) -> None:
        if not self.faults.excused.isdisjoint(key.replace(".", " ").split()):
            return
        hidden = self.symbols.get(key)
        fix: Fix = f"add `{hidden.layer}` to what this rulebook extends." if hidden else ""
        fix = fix or self.faults.suggestion(_bare(key), map(_bare, self.named(layer, *sorts)))
        self.faults.error(
            Code.UNKNOWN_NAME,
            f"there is no `{_bare(key)}` to {verb}",
            _place(node),
            "no base declares this",
            fix=fix or f"check the name and what this rulebook extends, or declare it without `{verb}`.",
        )


def title_of(symbol: Symbol) -> str:
    return f"`{_bare(symbol.name)}`"


def _added_by(node: tree.Amendment) -> set[str]:
    if isinstance(node, tree.AmendRows):
        return {row.cells[0].text for row in node.rows[1:] if row.cells}
    if isinstance(node, tree.AmendKind | tree.AmendFlowchart):
        return {each.name.text for each in (node.fields if isinstance(node, tree.AmendKind) else node.lets)}
    return {name.text for name in node.members} if isinstance(node, tree.AmendEnum) else set()


def _bare(key: str) -> str:
    """A name in backticks may have spaces of its own."""
    word, _, rest = key.partition(" ")
    return rest if rest and word in ("marker", "scenario", "example", "invariant") else key.strip()


def _place(node: tree.Node) -> Span:
    return (node.action or node.menu).span if isinstance(node, tree.AmendGuards) else place_of(node)


def _key_of(node: tree.Definition) -> str:
    match node:
        case tree.Sides():
            return SIDES
        case tree.Marker():
            return f"marker {node.on.text}.{node.name.text}"
        case tree.Scenario():
            return f"scenario {node.name.text}"
        case tree.Example():
            return f"example {node.title.text if node.title else first_line(node.span).text}"
        case tree.Invariant():
            return f"invariant {node.reason.wording}"
        case tree.Action():
            return f"{node.menu.text}.{node.name.text}"
        case _:
            return node.name.text


def _same_sort(old: tree.Definition, new: tree.Definition) -> bool:
    if isinstance(old, _PURE):
        return isinstance(new, _PURE)
    return word_for(old) == word_for(new) or (isinstance(old, tree.Flowchart) and isinstance(new, tree.Flowchart))
