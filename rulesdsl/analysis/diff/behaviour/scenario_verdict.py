"""Compares the scenarios that the versions declare, and gives a witness or a doubt for each difference."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from rulesdsl.analysis.diff.behaviour.findings import Doubt, Witness
from rulesdsl.analysis.diff.behaviour.lowered_versions import LoweredVersion
from rulesdsl.analysis.diff.observed.scenarios import SetUpChange, SetUpPart, in_new_names, same_file, set_up_changes
from rulesdsl.analysis.diff.witnesses.confirm import Names
from rulesdsl.analysis.diff.witnesses.write_out import CommandWords
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.model import Book
from rulesdsl.engine.errors import STOPS
from rulesdsl.engine.worlds import BaseWorld
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.values import Cell, to_text
from rulesdsl.kernel.world import ABSENT, HEX, REMOVED
from rulesdsl.project.project import FIRST_SCENARIO, GAME, Project
from rulesdsl.wording.values import Rename, name_text, place, quoted, unchanged

_MOST_WITNESSES = 20  # for one scenario; a report lists its changes apart, and all of them
_READINGS = {
    SetUpPart.TERRAIN: "{}.terrain",
    SetUpPart.FEATURES: "{}.features",
    SetUpPart.ELEVATION: "{}.elevation",
    SetUpPart.HEXSIDE: "crossing({})",
}


class Erratum(NamedTuple):
    """A difference between two scenarios, as a rule could see it."""

    expression: Callable[[Rename], str] | None  # that shows it, in a version's names
    old: str
    new: str


class ScenarioComparison:
    def __init__(
        self, old: Project, new: Project, aligned: Book, versions: Sequence[LoweredVersion], names: Names
    ) -> None:
        self._old, self._new, self._aligned = old, new, aligned
        self._versions, self._names = versions, names

    def findings(self) -> Iterator[Witness | Doubt]:
        before, after = self._old.schema.scenarios, self._new.schema.scenarios
        for name in before:
            if name in after:
                yield from self._compared(name)
            elif not any(self._errata(name, other) == [] for other in after if other not in before):
                yield Doubt(f"scenario {name}", "it is gone, so there is nothing to compare it with")
        if GAME in self._old.schema.signatures and GAME not in self._new.schema.signatures:
            yield Doubt(GAME, "a whole game is played from the sequence of that name, which only the old version has")
        elif (FIRST_SCENARIO in before) != (FIRST_SCENARIO in after) and GAME in self._old.schema.signatures:
            yield Doubt(GAME, f"it starts from the scenario `{FIRST_SCENARIO}`, which only one version has")

    def _compared(self, name: str) -> Iterator[Witness | Doubt]:
        errata = self._errata(name, name)
        if errata is None:
            if any(_can_be_set_up(each, name) for each in (self._old, self._new)) or not same_file(
                self._old, self._new, name
            ):
                yield Doubt(f"scenario {name}", "it cannot be set up in both versions")
            return
        shown = [each for each in errata if each.expression][:_MOST_WITNESSES]
        yield from (self._witness(name, each) for each in shown)
        for each in errata[:1] if not shown else ():
            yield Doubt(f"scenario {name}", f"it differs in {each.new}")

    def _errata(self, old: str, new: str) -> list[Erratum] | None:
        """None if either cannot be read."""
        try:
            setups = in_new_names(self._old.scenario(old), self._old.book, self._aligned), self._new.scenario(new)
            return list(
                _errata_between(*(v.program.base_world(each) for v, each in zip(self._versions, setups, strict=True)))
            )
        except (RulesError, *STOPS):
            return None

    def _witness(self, name: str, erratum: Erratum) -> Witness:
        assert erratum.expression
        texts = [erratum.expression(rename) for rename in (self._names.to_old, unchanged)]
        return Witness(
            name=f"scenario {name}",
            expression=texts[1],
            scenario=name,
            situation="as it is set up",
            summary=f"{erratum.old} → {erratum.new}",
            invocations=self._names.invocations("eval", texts, [CommandWords((), path=name)] * 2),
        )


def _can_be_set_up(version: Project, scenario: str) -> bool:
    try:
        version.scenario(scenario)
    except RulesError:
        return False
    return True


def _errata_between(old: BaseWorld, new: BaseWorld) -> Iterator[Erratum]:
    changes = list(set_up_changes(old, new))
    yield from _geometry(old.setup.board, new.setup.board)
    yield from (_ground(each) for each in changes if each.part in _READINGS and each.old is not ABSENT)
    yield from _rosters(old, new)
    for each in changes:
        if each.part is SetUpPart.VALUE and old.slot_of(each.cell):
            yield _cell(each.cell, each.old, each.new)
        elif each.part is SetUpPart.AREA:
            yield _area(str(each.owner), each.old, each.new)
        elif each.part is SetUpPart.FACT:
            yield Erratum(None, "", f"its `given` for `{each.key}`")


def _cell(cell: Cell, old: Any, new: Any) -> Erratum:
    if cell[0] == HEX and None in (old, new):
        return Erratum(
            lambda _: f"{name_text(str(cell[1]))}.on_map", to_text(old is not None), to_text(new is not None)
        )
    texts = ["not given" if each is ABSENT else to_text(each) for each in (old, new)]
    return Erratum(lambda rename: place(cell, name_text, rename), *texts)


def _area(name: str, old: Any, new: Any) -> Erratum:
    texts = ["no such area" if each is ABSENT else to_text(each) for each in (old, new)]
    return Erratum(_plainly(f"area({quoted(name)})"), *texts)


def _rosters(old: BaseWorld, new: BaseWorld) -> Iterator[Erratum]:
    """The order of units can be seen only among those that one list can hold."""
    shared = [kind for kind in new.schema.kinds if kind in old.schema.kinds]
    for kind in sorted(shared, key=lambda kind: len(new.schema.family(kind))):
        was, now = (
            tuple(unit for unit, own in each.setup.units.items() if own in each.schema.family(kind))
            for each in (old, new)
        )
        in_play = [tuple(u for u in units if not each[REMOVED, u]) for each, units in ((old, was), (new, now))]
        if in_play[0] != in_play[1] and was != now:
            yield Erratum(_every(kind), *map(to_text, in_play))
        elif was != now:
            yield Erratum(None, "", f"its removed units of the kind `{kind}`")
    if any(kind not in shared for each in (old, new) for kind in each.setup.units.values()):
        yield Erratum(None, "", "its units of a kind that only one version has")


def _every(kind: str) -> Callable[[Rename], str]:
    return lambda rename: f"every({name_text(rename(kind))})"


def _geometry(old: Board | None, new: Board | None) -> Iterator[Erratum]:
    if old == new:
        return
    before, after = (set(each.hexes if each else ()) for each in (old, new))
    if before != after:
        label = min(before ^ after)
        was, now = ("on the map" if label in each else "not on the map" for each in (before, after))
        yield Erratum(_plainly(f"neighbors({_hex(label)})"), was, now)
    elif old and new and (erratum := _adjacency(old, new)):
        yield erratum
    elif old and new and (old.layout != new.layout or _arrangement(old) != _arrangement(new)):
        yield Erratum(None, "", "the order and layout of its hexes")


def _arrangement(board: Board) -> list[object]:
    """Across a gap, hexes may lie further apart with the same neighbors."""
    return [(each, board.column_and_row(each), board.column(each), board.row(each)) for each in board.hexes]


def _ground(change: SetUpChange) -> Erratum:
    assert change.old is not ABSENT and change.new is not ABSENT
    hexes = ", ".join(map(_hex, str(change.owner).split("-")))
    return Erratum(_plainly(_READINGS[change.part].format(hexes)), to_text(change.old), to_text(change.new))


def _adjacency(old: Board, new: Board) -> Erratum | None:
    """For two maps with the same hexes: the first that has other neighbors."""
    for label in new.hexes:
        if (was := old.neighbors(label)) != (now := new.neighbors(label)):
            return Erratum(_plainly(f"neighbors({_hex(label)})"), to_text(was), to_text(now))
    return None


def _hex(label: str) -> str:
    return f"hex({quoted(label)})"


def _plainly(text: str) -> Callable[[Rename], str]:
    return lambda _: text
