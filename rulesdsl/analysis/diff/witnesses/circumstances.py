"""Picks out the few things in a witness's position that matter.

A value is quick to work out, so all is taken off the map but what its two results need. For a flowchart they are what
has changed since the scenario began, and what it reads of the units that it is given or that stand in its hexes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.situations import PARAMETER, LazySituation, SearchScenario
from rulesdsl.analysis.diff.behaviour.trials import Trials
from rulesdsl.analysis.diff.witnesses.positions import MOST_THINGS
from rulesdsl.analysis.diff.witnesses.seen_by_players import Circumstances, MapMark
from rulesdsl.analysis.diff.witnesses.thinning import thin
from rulesdsl.analysis.diff.witnesses.write_out import atoms, written_out
from rulesdsl.book.schema import Slot
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, home_of
from rulesdsl.kernel.world import HEX, REMOVED, SIDE

_EFFORT = 30_000
_FEW_UNITS = 3  # of more, the printed values are not told


def circumstances_of(trials: Trials, situation: LazySituation) -> Circumstances:
    written, scenario = written_out(situation, trials.subject, False), situation.scenario
    setup = scenario.setup
    position = attrs.evolve(setup, units={**setup.units, **written.units}, cells={**setup.cells, **written.cells})
    given = set(atoms(tuple(written.arguments.values())))
    cells = [cell for cell in (*scenario.since, *written.cells) if cell not in written.fillers]
    marks: Sequence[MapMark] = ()
    if not (scenario.bare or trials.subject.runs):
        cells, marks = _Stripping(trials, situation, position).needed()
    elif position.board:
        marks = () if setup.title else list(_marks(position.board))
        given |= {unit for unit in position.units if position.cells.get((HEX, unit)) in given - {None}}
        standing = [(HEX, unit) for unit in position.units if unit in given and position.cells.get((HEX, unit))]
        cells += [] if given.isdisjoint(position.board.hexes) else standing
    if len(given & position.units.keys()) <= _FEW_UNITS:
        cells += [cell for cell in situation.chosen if cell[1] in given and _is_printed(trials, position, cell)]
    facts = [(*question, answer) for question, answer in written.facts.items()]
    facts += [(name, asked or (), answer) for (name, asked), answer in position.given.items() if not position.board]
    told = [cell for cell in dict.fromkeys(cells) if _is_news(position, cell, cell[1] in setup.units)][:MOST_THINGS]
    facts = facts[: MOST_THINGS - len(told)]
    return Circumstances(
        position,
        written.arguments,
        tuple((cell, position.cells[cell]) for cell in told),
        tuple(marks[: MOST_THINGS - len(told) - len(facts)]),
        tuple(facts),
        in_scenario=trials.subject.runs and not scenario.bare,
    )


def _slot(trials: Trials, position: Setup, cell: Cell) -> Slot | None:
    return trials.versions[1].schema.slot_at(cell, position.units.get(str(cell[1])))


def _is_printed(trials: Trials, position: Setup, cell: Cell) -> bool:
    """A number that every counter must have, or a marker that is on it."""
    slot, value = _slot(trials, position, cell), position.cells.get(cell)
    return slot is not None and (value is True if slot.marker else type(value) is int and not slot.has_start)


def _is_news(position: Setup, cell: Cell, is_real: bool) -> bool:
    """That a made-up unit has some division, or is on some side, goes without saying."""
    stands_for_itself = position.cells.get(cell) == f"{cell[1]}{cell[0]}"
    return cell in position.cells and not stands_for_itself and (is_real or cell[0] != SIDE)


class _Stripping:
    """Mutable: the least position so far in which both versions give the values that they gave."""

    def __init__(self, trials: Trials, situation: LazySituation, position: Setup) -> None:
        self._trials, self._stop = trials, trials.effort + _EFFORT
        self._choices = {
            cell: it for cell, it in situation.chosen.items() if home_of(cell[0]) in (PARAMETER, Home.FACT)
        }
        self._position, self._values = position, self._values_in(position)

    def needed(self) -> tuple[list[Cell], Sequence[MapMark]]:
        marks: Sequence[MapMark] = ()
        if board := self._position.board:
            marks = thin(list(_marks(board)), lambda kept: self._take(self._position, _marked(board, kept)))
        return [*self._needed_of(lambda cell: cell[0] == HEX), *self._needed_of(self._has_default)], marks

    def _has_default(self, cell: Cell) -> bool:
        slot = _slot(self._trials, self._position, cell)
        return slot is not None and slot.has_start and cell[0] not in (HEX, SIDE, REMOVED)

    def _needed_of(self, is_spare: Callable[[Cell], bool]) -> Sequence[Cell]:
        whole = self._position
        rest = {cell: value for cell, value in whole.cells.items() if not is_spare(cell)}

        def only(kept: Sequence[Cell]) -> bool:
            return self._take(attrs.evolve(whole, cells=rest | {it: whole.cells[it] for it in kept}), whole.board)

        return thin([cell for cell in whole.cells if cell not in rest], only)

    def _take(self, position: Setup, board: Board | None) -> bool:
        position = attrs.evolve(position, board=board)
        if self._trials.effort > self._stop or self._values_in(position) != self._values:
            return False
        self._position = position
        return True

    def _values_in(self, position: Setup) -> object:
        situation = self._trials.situation(SearchScenario(position, None, ""), self._choices)
        return self._trials.attempt(situation, lambda runs: [run.chances(run.first) for run in runs])


def _marks(board: Board) -> Iterator[MapMark]:
    yield from (MapMark(place, name) for place, name in board.hex_terrains.items())
    yield from (MapMark(place, height) for place, height in board.elevations.items())
    for place, names in (*board.hex_features.items(), *board.hexside_terrains.items()):
        yield from (MapMark(place, name) for name in names)


def _marked(board: Board, marks: Sequence[MapMark]) -> Board:
    """With those marks alone."""
    kept = set(marks)

    def among(places: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        found = {place: tuple(it for it in names if (place, it) in kept) for place, names in places.items()}
        return {place: names for place, names in found.items() if names}

    return attrs.evolve(
        board,
        hex_terrains=dict(each for each in board.hex_terrains.items() if each in kept),
        elevations=dict(each for each in board.elevations.items() if each in kept),
        hex_features=among(board.hex_features),
        hexside_terrains=among(board.hexside_terrains),
    )
