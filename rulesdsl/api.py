"""The public Python API. `rulesdsl/__init__.py` exports it, and docs/python.md describes it."""

import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

import attrs

from rulesdsl.base import notices
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.engine import pauses
from rulesdsl.engine.pauses import AtStep
from rulesdsl.engine.program import Mode
from rulesdsl.formats.words import describe
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play import run as runs
from rulesdsl.play.answers import Question
from rulesdsl.play.situations import lacking, situation
from rulesdsl.project.project import Project

Read = TypeVar("Read")
Kind = Literal["roll", "draw", "decision", "selection", "entry", "manual", "fact"]


@attrs.frozen(kw_only=True)
class Waiting:
    """What a run needs before it can go on."""

    kind: Kind
    prompt: str
    flowchart: str
    step: str | None
    cites: tuple[str, ...]
    side: str | None = None  # who decides
    options: tuple[Value, ...] = ()  # a die's faces, the items of a draw, or what may be chosen
    low: int = 1  # how many faces or options make an answer: at least
    high: int = 1  # and at most
    expects: str = ""  # what to give where there are no options, in words
    defaults: tuple[Value, ...] = ()  # for a fact, the value that the rules start it at, if there is one


@attrs.frozen
class Scenario:
    """A starting position. It belongs to the rulebook that read it."""

    _setup: Setup = attrs.field(repr=False)
    _project: Project = attrs.field(repr=False)

    @property
    def title(self) -> str:
        return self._setup.title


class Run:
    """A flowchart in progress. Make one with `Rulebook.start`."""

    def __init__(self, run: runs.Run) -> None:
        self._run = run

    @property
    def waiting(self) -> Waiting | None:
        """None once the run has finished."""
        pause = self._run.waiting
        return None if pause is None or isinstance(pause, AtStep) else self._describe(pause)

    @property
    def seed(self) -> int:
        return self._run.seed

    @property
    def result(self) -> Value:
        return self._run.result

    @property
    def refused(self) -> str | None:
        """The reason given by the `require` that stopped the run, if one did."""
        return self._run.refused

    @property
    def units(self) -> dict[str, dict[str, Value]]:
        return self._run.units

    @property
    def state(self) -> dict[str, Value | dict[str, Value]]:
        return self._run.state

    @property
    def trace(self) -> list[dict[str, Any]]:
        return self._run.trace

    def answer(self, answer: object) -> None:
        """Give a value, or the words that a player would type. After a RulesError the run is as it was."""
        self._run.answer(answer)

    def roll(self) -> Value:
        """Make the roll or draw with the run's own dice, and give the faces or the item."""
        return self._run.roll()

    def undo(self) -> bool:
        """Take back the last answer or roll. False if there is none."""
        return self._run.undo()

    def fork(self) -> "Run":
        """A run that goes on from here by itself, with the same history and the same dice."""
        return Run(self._run.fork())

    def _describe(self, pause: Question) -> Waiting:
        here = self._run.machine.chain()[0]
        place: dict[str, Any] = {"flowchart": here.routine, "step": here.step, "cites": pause.site.about.cites}
        match pause:
            case pauses.Roll(_, _, faces, count):
                return Waiting(kind="roll", prompt=f"Roll {pause}", options=faces, low=count, high=count, **place)
            case pauses.Draw(_, source, items):
                return Waiting(kind="draw", prompt=f"Draw from {source}", options=items, **place)
            case pauses.Decision(_, side, prompt, options):
                return Waiting(kind="decision", prompt=prompt, side=side, options=options, **place)
            case pauses.Selection(_, side, prompt, options, _, low, high):
                return Waiting(kind="selection", prompt=prompt, side=side, options=options, low=low, high=high, **place)
            case pauses.Entry(_, side, prompt, type_):
                return Waiting(kind="entry", prompt=prompt, side=side, expects=describe(type_), **place)
            case pauses.Manual(_, prompt, type_):
                return Waiting(kind="manual", prompt=prompt, expects=describe(type_), **place)
        defaults = () if pause.default is ABSENT else (pause.default,)
        return Waiting(kind="fact", prompt=pause.prompt, expects=describe(pause.type), defaults=defaults, **place)


class Rulebook:
    """A checked rulebook. Make one with `load`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        project.program(Mode(traced=True))

    @property
    def name(self) -> str:
        return self._project.schema.layers[-1].name

    @property
    def flowcharts(self) -> list[str]:
        return [signature.name for signature in self._project.flowcharts()]

    def scenario(self, name_or_path: str | os.PathLike[str]) -> Scenario:
        return Scenario(_with_warnings(lambda: self._project.scenario(os.fspath(name_or_path))), self._project)

    def start(
        self,
        flowchart: str,
        values: Mapping[str, object] | None = None,
        *,
        scenario: Scenario | None = None,
        seed: int | None = None,
        table: bool = False,
        limits: Limits | None = None,
    ) -> Run:
        """`values` are the `name=value` words of the command line: parameters, fields, state and facts."""
        if scenario is not None and not (isinstance(scenario, Scenario) and scenario._project is self._project):
            fix = "pass what this rulebook's `scenario(name_or_path)` gives"
            raise RulesError(Diagnostic("the scenario was not read by this rulebook", fix=fix))
        program, signature = self._project.program(Mode(traced=True, table=table)), self._project.flowchart(flowchart)
        words = [f"{name}={runs.as_words(value)}" for name, value in (values or {}).items()]
        found = situation(program.schema, signature, scenario._setup if scenario else Setup(), words, table)
        if found.missing:
            raise lacking(found.missing)
        frame = program.entry(signature.name, found.arguments)
        return Run(runs.Run(program, program.start(found.setup, limits), frame, seed))


def load(book: str | os.PathLike[str]) -> Rulebook:
    """A path, a bundled name, or several as `a+b`. Raises RulesError with every error that `check` would report."""
    return _with_warnings(lambda: Rulebook(Project(os.fspath(book))))


def _with_warnings(read: Callable[[], Read]) -> Read:
    """A guess at a file's encoding becomes a Python warning, at the line that called the API."""
    heard: list[Diagnostic] = []
    try:
        with notices.listening(heard.append):
            return read()
    finally:  # a wrong guess may be the very cause of an error
        for each in heard:
            warnings.warn(f"{each.message}; {each.fix}", UnicodeWarning, stacklevel=3)
