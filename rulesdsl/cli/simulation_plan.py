"""What `simulate` is to play: each version of the rules, who plays each side, and what is counted."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.simulation.players import Bots
from rulesdsl.analysis.simulation.runs import Shortcut
from rulesdsl.analysis.simulation.trials import Trial
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.shell import command_line
from rulesdsl.book.analysis.secret_flow.fixpoint import follow_secrets
from rulesdsl.book.types import EnumType, Plain, is_numeric, without_none
from rulesdsl.cli.odds_options import OddsCommand
from rulesdsl.engine.program import Mode, Program, Start
from rulesdsl.play.bots.answering import BOTS, LOOKAHEAD
from rulesdsl.play.bots.declarations import has_score
from rulesdsl.play.seats import PERSON, read_seats
from rulesdsl.project.project import GAME

_RUNS_WORTH_A_SHORTCUT = 100


class SimulationPlan:
    """Mutable, as its studies are. The rulebook's comes first, then that of `--against`. Raises RulesError."""

    def __init__(
        self, book: str, against: str | None, of: Sequence[str], bots: Sequence[str], traced: bool, **shared: Any
    ) -> None:
        self.books = [book] if against is None else [book, against]
        self._of, self._shared = list(dict.fromkeys(of)), shared
        self.asked = max(1, len(self._of))  # how many of a trial's measures are the user's
        self.studies: list[OddsCommand] = []
        for version, spec in enumerate(self.books):
            with self._naming(version):
                self.studies.append(OddsCommand(spec, of=of[0] if of else None, **shared))
        self.study = study = self.studies[0]
        self.whole = study.signature.name == GAME
        self.kinds = _seats(study, bots, self.whole)
        self.looks_ahead = LOOKAHEAD in self.kinds.values()
        for other in self.studies[1:]:
            other.words = study.words  # one list, so that what is asked for at the terminal goes to both
            self._check_alike(other)
        self._unattended: list[Program] = []
        self._bots = []
        for each in self.studies:
            if traced or self.looks_ahead:
                each.program = each.project.program(Mode(traced=True))
            self._bots.append(Bots(self.kinds, follow_secrets(each.project.book) if self.looks_ahead else None))

    def expect(self, runs: int) -> None:
        """So many runs of each row will be played. A long study is worth a program that nobody can pause."""
        if runs >= _RUNS_WORTH_A_SHORTCUT and not (self.kinds or self.study.choices.by_step):
            self._unattended = [each.project.program(Mode(unattended=True)) for each in self.studies]

    def trials(self, row: Sequence[str]) -> list[Trial]:
        trials = []
        for version in range(len(self.books)):
            with self._naming(version):
                trials.append(self._trial(version, row))
        for new, old in zip(trials[0].measures, trials[-1].measures, strict=False):
            if _sort(new) != _sort(old):
                raise self._unlike(
                    f"`{new.name}` is {new.type}", f"it is {old.type}", "compare a measure that is alike"
                )
        return trials

    def _trial(self, version: int, row: Sequence[str]) -> Trial:
        study = self.studies[version]

        def trial(start: Start, first: Measure) -> Trial:
            measures = [first, *map(study.measure_of, self._of[1:])]
            if self.whole and study.signature.result is not Plain.NOTHING and not first.is_result:
                measures.append(study.measure_of(None))
            where = start.program, start.base.setup, start.base.limits, start.frame
            shortcut = Shortcut(self._unattended[version], study.choices.random) if self._unattended else None
            return Trial(*where, tuple(measures), study.choices, self._bots[version], self.whole, shortcut)

        return study.work_out(row, trial)

    def remarks(self) -> list[str]:
        """Who plays, for a title."""
        kinds = dict.fromkeys(self.kinds.values())
        return [
            f"{kind} bot for {listing(self.study.side_name(s) for s, each in self.kinds.items() if each == kind)}"
            for kind in kinds
        ]

    def command(self, version: int, row: Sequence[str], seed: int, number: int) -> str:
        """It plays one run again, and tells what happens."""
        study, shared = self.study, self._shared
        words = ["simulate", self.books[version], shared["flow"], *study.words, *study.sweep.swept(row)]
        usual, limits = attrs.asdict(Limits()), attrs.asdict(shared["limits"])
        flags = {
            "--scenario": [shared["scenario"]],
            "--of": self._of,
            "--choose": shared["choose"],
            "--choices": [shared["choices"]],
            "--bot": [f"{side}={kind}" for side, kind in self.kinds.items()],
            "--limit": [f"{name}={limit}" for name, limit in limits.items() if limit != usual[name]],
            "--seed": [str(seed)],
            "--show": [str(number)],
        }
        return command_line(
            *words, *(word for flag, given in flags.items() for it in given if it for word in (flag, it))
        )

    def _check_alike(self, other: OddsCommand) -> None:
        new, old = self.study, other
        sides, others = (each.program.schema.sides.members for each in (new, old))
        if set(sides) != set(others):
            fix = "give the sides the same names in both"
            raise self._unlike(f"the sides are {listing(sides)}", f"they are {listing(others)}", fix)
        if new.scenario != old.scenario:
            ours, theirs = (f"`{each.scenario}`" if each.scenario else "no scenario" for each in (new, old))
            raise self._unlike(f"the game starts from {ours}", f"from {theirs}", "name a file with `--scenario`")
        scores = [has_score(each.program.schema) for each in (new, old)]
        if self.looks_ahead and scores[0] != scores[1]:
            ours, theirs = (f"the bot has {'a' if each else 'no'} `score`" for each in scores)
            raise self._unlike(ours, theirs, "add it to both with a layer, or use `--bot SIDE=random`")
        results = [each.signature.result for each in (new, old)]
        if (self.whole or not (self._of or self._shared["changes"])) and results.count(Plain.NOTHING) == 1:
            fix = "give it a result in both" + ("" if self.whole else ", or say what to count with `--of`")
            raise self._unlike(f"`{new.signature.name}` returns {results[0]}", f"it returns {results[1]}", fix)

    def _unlike(self, new: str, old: str, fix: str) -> RulesError:
        message = f"the versions cannot be compared: in `{self.books[0]}` {new}, but in `{self.books[1]}` {old}"
        return RulesError(Diagnostic(message, fix=fix))

    def version_note(self, version: int) -> tuple[str, ...]:
        return (
            (f"This is in `{self.books[version]}`, one of the two versions compared.",) if len(self.books) > 1 else ()
        )

    @contextlib.contextmanager
    def _naming(self, version: int) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            note = self.version_note(version)
            raise RulesError(*(attrs.evolve(each, notes=each.notes + note) for each in error.diagnostics)) from None


def _seats(study: OddsCommand, words: Sequence[str], whole: bool) -> dict[str, str]:
    """A rulebook with a `score` is written for bots, so they play its game unless another policy is given."""
    schema = study.program.schema
    if any(word.partition("=")[2] not in ("", *BOTS) for word in words):
        kind = next(kind for word in words if (kind := word.partition("=")[2]) not in ("", *BOTS))
        message = "nobody is asked during a simulation" if kind == PERSON else f"there is no bot called `{kind}`"
        raise Code.UNKNOWN_NAME.error(message, fix=f"use {listing(BOTS, 'or')}")
    by_default = whole and has_score(schema) and not (study.choices.random or study.choices.by_step)
    seats = read_seats(schema, dict.fromkeys(schema.sides.members if by_default else (), LOOKAHEAD), words)
    return {side: seats[side] for side in schema.sides.members if side in seats}


def _sort(measure: Measure) -> str:
    """The same for measures whose values can be set side by side."""
    inner = measure.type and without_none(measure.type)
    return "number" if inner and is_numeric(inner) else "member" if isinstance(inner, EnumType) else str(inner)
