"""A seed corpus for the search, from the examples: the arguments and the world at each call of a rule.

An author writes an example to reach a rule, so these lead straight to places that a blind search would take ages to
find. They are only starting points: what differs is still decided by running both versions.
"""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.analysis.diff.behaviour.domains import Candidate
from rulesdsl.analysis.diff.behaviour.search_scenarios import drawn, given_words, scenario_text
from rulesdsl.analysis.diff.behaviour.situations import PARAMETER, Choices, SearchScenario
from rulesdsl.analysis.examples import example_setups, run_example
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Schema
from rulesdsl.engine.lower.rulebook import lower_book
from rulesdsl.engine.program import Mode, Program
from rulesdsl.engine.worlds import GIVEN, RunWorld
from rulesdsl.kernel.values import is_named
from rulesdsl.play.questions.answers import units_of
from rulesdsl.project.project import Project

_MOST_PER_EXAMPLE = 4  # calls of one rule
_LIMITS = Limits(work=300_000, pauses=2_000)

Call = tuple[tuple[Any, ...], RunWorld]


class ExampleCalls:
    """Mutable: the examples are run when they are first needed."""

    def __init__(self, old: Schema, project: Project) -> None:
        self._old, self._project = old, project
        self._calls: dict[str, list[list[Call]]] = defaultdict(list)
        self._current: dict[str, dict[Any, Call]] = defaultdict(dict)

    def of(self, name: str) -> Iterator[tuple[SearchScenario, Choices]]:
        """One from each example in turn, so that no example takes all the effort."""
        schema = self._project.schema
        names = (
            [parameter.name for parameter in schema.signatures[name].parameters] if name in schema.signatures else []
        )
        for place in range(_MOST_PER_EXAMPLE):
            for calls in self._harvest.get(name, ()):
                for arguments, world in calls[place : place + 1]:
                    if scenario := self._scenario(world):
                        yield (
                            scenario,
                            {(PARAMETER, each): Candidate(v) for each, v in zip(names, arguments, strict=False)},
                        )

    @functools.cached_property
    def _harvest(self) -> Mapping[str, Sequence[Sequence[Call]]]:
        book = self._project.book
        program = Program(lower_book(book, Mode(covered=True, spied=True)), spy=self._note)
        setup_of = example_setups(self._project)
        for example, entry in zip(book.examples, program.compiled.examples, strict=True):
            with contextlib.suppress(RulesError):
                run_example(program, example, entry, setup_of(example), _LIMITS)
            for name, calls in self._current.items():
                self._calls[name].append(list(calls.values()))
            self._current.clear()
        return self._calls

    def _note(self, world: RunWorld, name: str, arguments: tuple[Any, ...]) -> None:
        calls = self._current[name]
        if len(calls) < _MOST_PER_EXAMPLE and world.beneath is world.base:
            calls.setdefault((arguments, world.changes()), (arguments, world.fork()))

    def _scenario(self, world: RunWorld) -> SearchScenario | None:
        setup, units = world.base.setup, units_of(world)
        changed = {cell: value for cell, value in world.changes() if is_named(cell)}
        cells = {**setup.cells, **dict(sorted(changed.items(), key=str))}
        if not all(kind in self._old.kinds for kind in units.values()):
            return None
        cells = {cell: v for cell, v in cells.items() if self._old.slot_at(cell, units.get(str(cell[1])))}
        facts = [name for name, signature in world.base.schema.signatures.items() if signature.fact]
        given = {(name, asked): answer for name in facts for asked, answer in reversed(world[GIVEN, name])}
        text = scenario_text(units, cells, drawn(setup.board) if setup.board else None, given=given_words(given))
        return SearchScenario(attrs.evolve(setup, units=units, cells=cells, given=given), None, text)
