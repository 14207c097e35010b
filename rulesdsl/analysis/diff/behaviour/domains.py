"""Input domains for the search: the values to try for one parameter, cell or fact, simplest first."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.analysis.diff.symbolic.prover import Lead
from rulesdsl.base.numbers import Number, simplest
from rulesdsl.book.schema import Form, Schema
from rulesdsl.book.types import EnumType, Faces, KindType, ListOf, Maybe, MenuType, Plain, Range, Type, is_fractional
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Deed, Value
from rulesdsl.kernel.world import Absent

NEEDS_MAP = "it depends on the map, or on which units there are"

_WIDEST_RANGE = 1_000
_LONGEST_CHAIN = 3  # of references from a parameter
_MOST_LISTS = 40
_LONGEST_LIST = 100
_MOST_TEXTS = 30


class Candidate(NamedTuple):
    value: Value | Absent  # ABSENT leaves it to each version's default
    units: tuple[tuple[str, str], ...] = ()  # the id and kind of each unit that it brings into the situation


class Domain(NamedTuple):
    options: Sequence[Candidate]
    doubt: str = ""  # why these are not all that there are


def _plain(values: Iterable[Value], doubt: str = "") -> Domain:
    return Domain([Candidate(value) for value in values], doubt)


def hexsides(board: Board) -> list[str]:
    return list(dict.fromkeys(board.hexside(a, b) for a in board.hexes for b in board.neighbors(a)))


def nearest_zero(numbers: Iterable[Number]) -> list[Number]:
    return sorted(numbers, key=lambda number: max(number, -number))


def middle_of(range_: Range) -> int:
    return (range_.low + range_.high + 1) // 2


def around(ends: Sequence[Number], whole: bool) -> list[Number]:
    """A number from every stretch that these ends, in order, cut the number line into."""
    if not ends:
        return [0]
    if whole:
        return sorted({int(end) + step for end in ends for step in (-1, 0, 1)})
    between = (Fraction(low + high, 2) for low, high in itertools.pairwise(ends))
    return sorted(map(simplest, {ends[0] - 1, *ends, *between, ends[-1] + 1}))


class Domains:
    """For one subject. Only what both versions allow is tried."""

    def __init__(
        self,
        old: Schema,
        new: Schema,
        mentioned: set[int],
        changed: set[int],
        texts: Sequence[str] = (),
        by_id: bool = False,
    ) -> None:
        """`texts` are those that the subject mentions. With `by_id`, it may compare them with the ids of units."""
        self._old, self._new = old, new
        self._texts = list(texts[:_MOST_TEXTS])
        self._ids = [each for each in self._texts if by_id and each.isidentifier()]
        near = [
            n * sign + step
            for sign in (1, -1)
            for n in [*sorted(changed), *sorted(mentioned)[:30]]
            for step in (0, 1, -1)
        ]
        halves = [n // 2 + step for n in sorted(changed) for step in (0, 1)]
        self._numbers: list[Number] = list(
            dict.fromkeys([0, 1, *near[: len(near) // 2], *range(2, 13), *halves, *near[len(near) // 2 :][:9], -1])
        )

    def of(self, old: Type, new: Type, name: str, units: Mapping[str, str], board: Board | None, fresh: bool) -> Domain:
        """`name` is for a unit that has to be made; with `fresh` false, none may be."""
        match old, new:
            case Maybe(a), Maybe(b):
                inner = self.of(a, b, name, units, board, fresh)
                return inner._replace(options=[Candidate(None), *inner.options])
            case (Maybe(a), b) | (a, Maybe(b)):
                return self.of(a, b, name, units, board, fresh)
            case EnumType(), EnumType():
                return _plain(member for member in new.members if member in old.members)
            case KindType(a), KindType(b):
                return self._units(self._old.family(a) & self._new.family(b), name, units, fresh)
            case ListOf(a), ListOf(b):
                return self._lists(a, b, name, units, board, fresh)
            case MenuType(), MenuType():
                return self._deeds(new, name, units, board, fresh)
            case Plain.BOOL, Plain.BOOL:
                return _plain([False, True])
            case Plain.DIE, Plain.DIE:
                return _plain((die for die in self._new.dice if die in self._old.dice), "it takes any die")
            case Plain.TEXT, Plain.TEXT:
                return _plain(dict.fromkeys(["a", "b", *self._texts]), "it takes any text")
            case Plain.HEX, Plain.HEX:
                return _plain(board.hexes if board else (), NEEDS_MAP)
            case Plain.HEXSIDE, Plain.HEXSIDE if board:
                return _plain(hexsides(board), NEEDS_MAP)
            case ((Plain.HEXSIDE | Plain.PASSAGE), _):
                return _plain((), NEEDS_MAP)
        return self._numeric(old, new)

    def _numeric(self, old: Type, new: Type) -> Domain:
        def allows(type_: Type, number: Number) -> bool:
            if isinstance(type_, Range):
                return number.denominator == 1 and type_.low <= number <= type_.high
            return (
                number in type_.faces
                if isinstance(type_, Faces)
                else is_fractional(type_) or (type_ is Plain.INT and number.denominator == 1)
            )

        bounded = [each for each in (new, old) if isinstance(each, Range | Faces)]
        numbers: Sequence[Number]
        doubt = ""
        if not bounded:
            halves = [Fraction(2 * number + 1, 2) for number in self._numbers[:12]]
            numbers, doubt = [*self._numbers, *halves], "it reads a number that has no bounds"
        elif isinstance(bounded[0], Faces):
            numbers = bounded[0].faces
        elif bounded[0].high - bounded[0].low < _WIDEST_RANGE:
            numbers = nearest_zero(range(bounded[0].low, bounded[0].high + 1))
        else:
            numbers = list(dict.fromkeys([*self._numbers, bounded[0].low, bounded[0].high]))
            doubt = f"it reads a number in {bounded[0]}, too many to try"
        return _plain((number for number in numbers if allows(old, number) and allows(new, number)), doubt)

    def _units(self, kinds: frozenset[str], name: str, units: Mapping[str, str], fresh: bool) -> Domain:
        """A unit of its own, of each kind that will do; or one that the situation already has."""
        known = [Candidate(unit) for unit, kind in units.items() if kind in kinds]
        if not fresh:
            return Domain(known, NEEDS_MAP)
        if name.count(".") > _LONGEST_CHAIN:
            return Domain(known, "it follows references without limit")
        while name in units:
            name += "_"
        # Kinds with no descendants first: the others are often only there to be inherited from.
        ordered = sorted(
            (kind for kind in self._new.kinds if kind in kinds), key=lambda kind: len(self._new.family(kind))
        )
        ids = [name, *(each for each in self._ids if each not in units)]
        return Domain([*(Candidate(each, ((each, kind),)) for each in ids for kind in ordered), *known])

    def _lists(
        self, old: Type, new: Type, name: str, units: Mapping[str, str], board: Board | None, fresh: bool
    ) -> Domain:
        stem = name.replace(".", "_")
        items = [self.of(old, new, f"{stem}_{place}", units, board, fresh).options for place in (1, 2, 3)]
        singles = [(item,) for item in items[0][:12]]
        pairs = itertools.product(items[0][:5], items[1][:5])
        triples = itertools.product(items[0][:2], items[1][:2], items[2][:2])
        lists = itertools.islice(itertools.chain([()], singles, pairs, triples), _MOST_LISTS)
        # A rule that counts a list has its boundaries at the numbers that it mentions.
        lengths = (int(each) for each in self._numbers[:20] if 3 < each <= _LONGEST_LIST)
        longer = [(item,) * length for length in lengths for item in items[0][:2]]
        return Domain([_joined(each) for each in (*lists, *longer)], "it reads a list, which can have any length")

    def _deeds(self, menu: MenuType, name: str, units: Mapping[str, str], board: Board | None, fresh: bool) -> Domain:
        options = []
        for signature in self._new.signatures.values():
            kind = signature.name.removeprefix(f"{menu.name}.")
            if signature.form is Form.ACTION and kind != signature.name and signature.name in self._old.signatures:
                arguments = [
                    [Candidate(None)] if isinstance(each.type, Maybe) else
                    [] if isinstance(each.type, MenuType) else
                    self.of(each.type, each.type, f"{name}_{each.name}", units, board, fresh).options[:1]
                    for each in signature.parameters
                ]  # fmt: skip
                for chosen in map(_joined, itertools.product(*arguments)):
                    assert isinstance(chosen.value, tuple)
                    options.append(chosen._replace(value=Deed(menu.name, kind, chosen.value)))
        return Domain(options, "it takes an action, with any arguments")


class LedDomains(Domains):
    """What a lead names takes only its values, and so does any number that has no bounds."""

    def __init__(self, old: Schema, new: Schema, lead: Lead) -> None:
        super().__init__(old, new, set(), set())
        self._lead = lead
        values = (value for name in sorted(lead, reverse=True) for value in lead[name] if type(value) is not bool)
        self._numbers = list(dict.fromkeys([*(each for each in values if isinstance(each, int | Fraction)), 0, 1]))

    def of(self, old: Type, new: Type, name: str, units: Mapping[str, str], board: Board | None, fresh: bool) -> Domain:
        domain, own = super().of(old, new, name, units, board, fresh), name.rpartition(".")[2]
        values = self._lead.get(own) or self._lead.get(own.rpartition("_")[0], ())  # `points_red`, or an item
        options = [each for each in domain.options if each.value in values]
        return Domain(options, domain.doubt or "only a lead was followed") if options else domain


def _joined(items: Sequence[Candidate]) -> Candidate:
    values = tuple(item.value for item in items if not isinstance(item.value, Absent))
    return Candidate(values, tuple(unit for item in items for unit in item.units))
