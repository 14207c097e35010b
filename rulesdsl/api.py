"""The public Python API. `rulesdsl/__init__.py` exports it, and docs/python.md describes it."""

import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar, cast

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.types import Plain
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.pauses import Draw, Request, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.engine.sites import Site
from rulesdsl.formats.typed_values import WordError, describe
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.questions.answers import read_answer, read_subset
from rulesdsl.play.questions.question import AnyValue, FromCup, OneOf, Question, SomeOf, Throw
from rulesdsl.play.session import Session
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.play.views import position
from rulesdsl.project.project import Project
from rulesdsl.wording.english import in_english
from rulesdsl.wording.values import as_words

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

    def __init__(self, session: Session, seed: int) -> None:
        self._session, self._seed = session, seed

    @property
    def waiting(self) -> Waiting | None:
        """None once the run has finished."""
        question = self._session.question()
        return _waiting(question, self._session.machine.chain()[0]) if question else None

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def result(self) -> Value:
        return self._session.result

    @property
    def refused(self) -> str | None:
        """The reason given by the `require` that stopped the run, if one did."""
        return self._session.refused

    @property
    def units(self) -> dict[str, dict[str, Value]]:
        return position.units(self._session.world)

    @property
    def state(self) -> dict[str, Value | dict[str, Value]]:
        return position.state(self._session.world)

    @property
    def trace(self) -> list[dict[str, Any]]:
        return list(position.trace(self._session.events()))

    def answer(self, answer: object) -> None:
        """Give a value, or the words that a player would type. After a RulesError the run is as it was."""
        pause, world = self._session.waiting, self._session.world
        if not isinstance(pause, Request):
            raise RulesError(Diagnostic("the run is not waiting for an answer"))
        try:
            if isinstance(pause, Selection) and isinstance(answer, list | tuple):  # a text may hold a comma
                value = read_subset(pause, [as_words(each) for each in answer], world)
            else:
                value = read_answer(pause, as_words(answer), world)
        except WordError as error:
            raise Code.BAD_VALUE.error(error.message, fix=error.fix) from None
        self._session.answer(value)
        self._raise_any_error()

    def roll(self) -> Value:
        """Make the roll or draw with the run's own dice, and give the faces or the item."""
        if not isinstance(self._session.waiting, Roll | Draw):
            raise RulesError(Diagnostic("the run is not waiting for a roll or a draw"))
        outcome = self._session.throw()
        self._raise_any_error()
        return outcome

    def undo(self) -> bool:
        """Take back the last answer or roll. False if there is none."""
        return self._session.undo()

    def fork(self) -> "Run":
        """A run that goes on from here by itself, with the same history and the same dice."""
        return Run(self._session.fork(), self._seed)

    def _raise_any_error(self) -> None:
        if error := self._session.error:
            self._session.undo()
            raise error


def _waiting(question: Question, here: Site) -> Waiting:
    asked = Waiting(
        kind=cast(Kind, question.kind.value),
        prompt=in_english(question.prompt),
        flowchart=here.routine,
        step=here.step,
        cites=question.site.about.cites,
        side=question.side,
    )
    match question.wants:
        case Throw(faces, count):
            return attrs.evolve(asked, options=faces, low=count, high=count)
        case FromCup(items):
            return attrs.evolve(asked, options=items)
        case OneOf(_, options):
            return attrs.evolve(asked, options=tuple(each.value for each in options))
        case SomeOf(_, options, low, high):
            return attrs.evolve(asked, options=tuple(each.value for each in options), low=low, high=high)
        case AnyValue(type_, default=default):
            return attrs.evolve(asked, expects=describe(type_), defaults=() if default is ABSENT else (default,))
    return attrs.evolve(asked, expects=describe(Plain.NOTHING))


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
        words = [f"{name}={as_words(value)}" for name, value in (values or {}).items()]
        found = situation(program.schema, signature, scenario._setup if scenario else Setup(), words, table)
        seed = fresh_seed() if seed is None else seed
        session = Session(start_flowchart(program, signature, found, limits), seed)
        if session.error:
            raise session.error
        return Run(session, seed)


def load(book: str | os.PathLike[str]) -> Rulebook:
    """A path, a bundled name, or several as `a+b`. Raises RulesError with every error that `check` would report."""
    return _with_warnings(lambda: Rulebook(Project(os.fspath(book))))


def _with_warnings(read: Callable[[], Read]) -> Read:
    """What a command would warn of becomes a Python warning, at the line that called the API."""
    heard: list[Diagnostic] = []
    try:
        with reader_warnings.listening(heard.append):
            return read()
    finally:  # a wrong guess may be the very cause of an error
        for each in heard:
            category = UnicodeWarning if each.code is Code.BAD_FILE else UserWarning
            warnings.warn("; ".join(filter(None, [each.message, each.fix])), category, stacklevel=3)
