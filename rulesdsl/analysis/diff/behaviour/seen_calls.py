"""A seed corpus for the search: the arguments and the position at the calls that real play makes of each rule.

An author writes an example to reach a rule, and random games reach what no example does. These are only starting
points: what differs is still decided by running both versions.
"""

import contextlib
import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.analysis.diff.behaviour.domains import Candidate
from rulesdsl.analysis.diff.behaviour.findings import Reach
from rulesdsl.analysis.diff.behaviour.scattering import scattered
from rulesdsl.analysis.diff.behaviour.search_scenarios import SearchScenarios, written_scenario
from rulesdsl.analysis.diff.behaviour.situations import PARAMETER, Choices, SearchScenario
from rulesdsl.analysis.diff.witnesses.write_out import atoms
from rulesdsl.analysis.examples import run_example
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Form, Schema
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.lower.rulebook import lower_book
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Entry, Pause, Roll, Selection
from rulesdsl.engine.program import Mode, Program
from rulesdsl.engine.worlds import GIVEN, RunWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value, is_named
from rulesdsl.kernel.world import ABSENT, Absent, peek
from rulesdsl.play.bots.biased_random import BiasedPlayer
from rulesdsl.play.game import broken_invariant
from rulesdsl.play.questions.answers import chance_answer, units_of
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.project.project import GAME, Project

_LIMITS = Limits(work=300_000, pauses=2_000)
_MOST_SCENARIOS = 2  # that games are played from
_GAME_LIMITS = Limits(pauses=5_000)
_MOST_GAMES = 12
_CALLS_PER_GAME = 200_000  # of any rule, which is what bounds a game
_CALLS_IN_ALL_GAMES = 1_000_000
_LOOK_EVERY = 200  # calls, to see whether a game's position has changed, which is too slow to do at each
_MOST_REPEATED = 5  # calls of one rule in one position, with arguments that it has had in another
_MOST_PER_POSITION = 150  # calls of one rule that are kept
_MOST_PER_RUN = 3_000
_MOST_STARTS = 4  # of one rule from one example, for a search to vary


@attrs.frozen(eq=False)
class SeenCall:
    arguments: Mapping[str, Value | Absent]
    world: RunWorld
    origin: SearchScenario  # where its example or its game began
    reach: Reach
    run: int  # the number of that example or game
    time: int  # how many calls of any rule came before it

    @property
    def given(self) -> tuple[Value | Absent, ...]:
        return tuple(self.arguments.values())

    @property
    def choices(self) -> Choices:
        return {(PARAMETER, name): Candidate(value) for name, value in self.arguments.items()}


Harvest: TypeAlias = Mapping[str, Sequence[SeenCall]]


class SeenCalls:
    """Mutable: the examples are run, and the games played, when each are first needed."""

    def __init__(self, old: Schema, project: Project, scenarios: SearchScenarios, wanted: Container[str]) -> None:
        """Only the calls of the `wanted` rules are kept."""
        self._old, self._project, self._scenarios, self._wanted = old, project, scenarios, wanted
        self._calls: dict[str, list[SeenCall]] = defaultdict(list)
        self._time, self._looked, self._runs = 0, 0, itertools.count()
        self._in_games, self._games = list[Harvest](), self._played()
        self._endings: list[SeenCall] = []  # the positions that the examples with a map end in
        self._begin(SearchScenario(), Reach.EXAMPLE)

    def by_source(self, name: str, no_new_games: bool) -> Iterator[Sequence[SeenCall]]:
        """Those of the examples, and then of one game after another.

        No example runs a whole sequence, so the calls that the first game makes of one are moved to where the examples
        leave off.
        """
        yield self._in_examples.get(name, ())
        for number in itertools.count():
            if number == len(self._in_games):
                if (no_new_games and number) or (harvest := next(self._games, None)) is None:
                    return
                self._in_games.append(harvest)
            yield (calls := self._in_games[number].get(name, ()))
            if number == 0 and self._project.schema.signatures[name].form is Form.SEQUENCE:
                distinct = {call.given: call.arguments for call in calls}
                yield [attrs.evolve(end, arguments=each) for end in self._endings for each in distinct.values()]

    def starts(self, name: str) -> Iterator[tuple[SearchScenario, Choices]]:
        """One from each example in turn, so that no example takes all the effort."""
        runs = [list(calls) for _, calls in itertools.groupby(self._in_examples.get(name, ()), lambda it: it.run)]
        for place in range(_MOST_STARTS):
            for call in (each for calls in runs for each in calls[place : place + 1]):
                if position := self.position(call):
                    yield written_scenario(position), call.choices

    def position(self, call: SeenCall) -> Setup | None:
        """Without what the old version has no place for. None if that would be a whole unit."""
        world = call.world
        setup, units = world.base.setup, units_of(world)
        if not all(kind in self._old.kinds for kind in units.values()):
            return None
        changed = {cell: value for cell, value in world.changes() if is_named(cell)}
        cells = {**setup.cells, **dict(sorted(changed.items(), key=str))}
        cells = {cell: v for cell, v in cells.items() if self._old.slot_at(cell, units.get(str(cell[1])))}
        facts = [name for name, signature in world.base.schema.signatures.items() if signature.fact]
        given = {(name, asked): answer for name in facts for asked, answer in reversed(world[GIVEN, name])}
        return attrs.evolve(setup, units=units, cells=cells, given=given)

    def is_legal(self, position: Setup) -> bool:
        """Whether the new version's invariants hold in it."""
        program = self._project.program(Mode())
        try:
            return broken_invariant(program, RunWorld(program.base_world(position, _LIMITS))) is None
        except RulesError:
            return False

    @functools.cached_property
    def _program(self) -> Program:
        return Program(lower_book(self._project.book, Mode(covered=True, spied=True)), spy=self._note)

    @functools.cached_property
    def _in_examples(self) -> Harvest:
        book = self._project.book
        for example, entry in zip(book.examples, self._program.compiled.examples, strict=True) if book.examples else ():
            with contextlib.suppress(RulesError):
                self._begin(origin := self._scenarios.of_example(example), Reach.EXAMPLE)
                run_example(self._program, example, entry, origin.setup, _LIMITS)
                if origin.setup.board and self._last is not None and self._last.changes():
                    self._endings.append(SeenCall({}, self._last, origin, Reach.EXAMPLE, self._run, self._time))
        return self._reap()

    def _played(self) -> Iterator[Harvest]:
        """Every other game is hasty, and two in four begin with units elsewhere, to reach the rest of the map."""
        has_game, stop = GAME in self._project.schema.signatures, self._time + _CALLS_IN_ALL_GAMES
        origins = list(itertools.islice(self._scenarios.playable(), _MOST_SCENARIOS)) if has_game else []
        for number in range(_MOST_GAMES if origins else 0):
            origin, dice, is_scattered = origins[number // 4 % len(origins)], Dice.seeded(0, number), number % 4 > 1
            setup = scattered(origin.setup, dice, self.is_legal) if is_scattered else origin.setup
            with contextlib.suppress(RulesError):
                self._begin(origin, Reach.REARRANGED if setup is not origin.setup else Reach.GAME)
                self._play(setup, dice, is_hasty=number % 2 == 0)
            yield self._reap()
            if self._time > stop:
                return

    def _play(self, setup: Setup, dice: Dice, is_hasty: bool) -> None:
        signature, program = self._project.flowchart(GAME), self._program
        start = start_flowchart(program, signature, situation(program.schema, signature, setup, ()), _GAME_LIMITS)
        world = program.world(start.base)
        drive(Machine(program, world, start.frame, discreet=True), self._players(world, dice, is_hasty))

    def _players(self, world: RunWorld, dice: Dice, is_hasty: bool) -> Callable[[Pause], Value | Absent]:
        """Hasty ones reach the later turns, and the others reach the enemy."""
        player, stop = BiasedPlayer(dice, Limits().pauses), self._time + _CALLS_PER_GAME

        def answer(pause: Pause) -> Value | Absent:
            if self._time > stop or not isinstance(pause, Roll | Draw | Decision | Selection | Entry):
                return ABSENT
            if isinstance(pause, Roll | Draw):
                return chance_answer(pause, dice)
            declines = is_hasty and isinstance(pause, Decision) and None in pause.options and dice.below(2)
            return None if declines else player.answer(pause, world)

        return answer

    def _begin(self, origin: SearchScenario, reach: Reach) -> None:
        self._origin, self._reach, self._run = origin, reach, next(self._runs)
        self._snapshot: RunWorld | None = None
        self._last: RunWorld | None = None  # the run's own world, which goes on changing
        self._met: dict[Hashable, RunWorld] = {}  # the position in which each call was last kept
        self._in_run, self._in_position = Counter[str](), Counter[str]()

    def _reap(self) -> Harvest:
        calls, self._calls = self._calls, defaultdict(list)
        if not self._foreign:
            return calls
        worlds = {id(call.world): call.world for each in calls.values() for call in each}
        shared = {key for key, world in worlds.items() if self._foreign.isdisjoint(self._values_in(world))}
        return {
            name: [it for it in each if id(it.world) in shared and self._foreign.isdisjoint(atoms(it.given))]
            for name, each in calls.items()
        }

    @functools.cached_property
    def _foreign(self) -> set[str]:
        """The members and actions that the old version lacks. No call that could meet one is kept."""
        return _members(self._project.schema) - _members(self._old)

    def _values_in(self, world: RunWorld) -> Iterator[Any]:
        units, setup = units_of(world), world.base.setup
        for cell, value in (*setup.cells.items(), *world.changes()):
            if is_named(cell) and self._old.slot_at(cell, units.get(str(cell[1]))):
                yield from atoms((cell[1], value))
        if board := setup.board:
            yield from board.hex_terrains.values()
            yield from atoms((*board.hex_features.values(), *board.hexside_terrains.values()))

    def _note(self, world: RunWorld, name: str, arguments: tuple[Any, ...]) -> None:
        self._time += 1
        if world.beneath is not world.base:  # a trial of an action, or of the odds
            return
        self._last = world
        if name not in self._wanted or self._in_run[name] >= _MOST_PER_RUN:
            return
        if self._is_news(name, arguments) or self._reach is Reach.EXAMPLE or self._time > self._looked + _LOOK_EVERY:
            self._look_at(world)
        if self._snapshot is not None and self._is_news(name, arguments):
            self._met[name, arguments] = self._snapshot
            self._in_run[name] += 1
            self._in_position[name] += 1
            names = (each.name for each in world.base.schema.signatures[name].parameters)
            given = dict(zip(names, arguments, strict=False))
            self._calls[name].append(SeenCall(given, self._snapshot, self._origin, self._reach, self._run, self._time))

    def _is_news(self, name: str, arguments: tuple[Any, ...]) -> bool:
        last = self._met.get((name, arguments))
        most = _MOST_PER_POSITION if last is None else 0 if last is self._snapshot else _MOST_REPEATED
        return self._in_position[name] < most

    def _look_at(self, world: RunWorld) -> None:
        """Calls share a snapshot while the position stays as it is. A world also grows by merely being read."""
        was, self._looked = self._snapshot, self._time
        if was is None or not (
            was.items() <= world.items() and all(peek(was, cell) == world[cell] for cell in world.keys() - was.keys())
        ):
            self._snapshot = world.fork()
            self._in_position.clear()


def _members(schema: Schema) -> set[str]:
    actions = (name.rpartition(".")[2] for name, each in schema.signatures.items() if each.form is Form.ACTION)
    return {*schema.sides.members, *actions, *(name for each in schema.enums.values() for name in each.type.members)}
