"""A request for a flowchart's odds, parsed into starts and measures. The commands and the workbench share it."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import attrs

from rulesdsl.analysis.measure import WHAT_CHANGED, Measure, read_measure
from rulesdsl.analysis.odds.query import Odds
from rulesdsl.analysis.odds_warnings import of_best_play
from rulesdsl.analysis.outcome_words import WHAT_HAPPENS, OutcomeWords
from rulesdsl.analysis.sweeps import read_sweep
from rulesdsl.base.limits import Limits
from rulesdsl.book import code
from rulesdsl.book.model import Define
from rulesdsl.engine.pauses import Fact
from rulesdsl.engine.program import Mode, Program, Start
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.settings import Situation
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import cell_name
from rulesdsl.play.policies.scripted import read_choices
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.play.telling.sayer import Sayer, World
from rulesdsl.project.project import Project
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Quotation
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.voice import Voice

if TYPE_CHECKING:
    from rulesdsl.analysis.preconditions import Guards, Objection

SayerFor: TypeAlias = Callable[[Program, World, str], Sayer]  # the last is the flowchart's name


@attrs.frozen
class Posed:
    """One row, ready to be worked out."""

    start: Start
    measure: Measure
    measure_of: Callable[[str | None], Measure]  # another one
    words: OutcomeWords | None  # for a player


class OddsRequest:
    """Mutable: `words` grows by what turns out to be missing. Raises RulesError."""

    # How the front end takes `of` and `choose`, for messages about them.
    measure_origin, choose_flag = "measure", ""

    def __init__(
        self,
        project: Project,
        flow: str,
        settings: Sequence[str],
        scenario: str | None,
        setup: Callable[[], Setup],
        *,
        of: str | None,
        changes: bool,
        choose: Sequence[str],
        random: bool,
        limits: Limits | None = None,
        sayer: SayerFor | None = None,
    ) -> None:
        """With a `sayer` the odds are for a player, and what changed is counted without its bookkeeping."""
        self.project, self._sayer = project, sayer
        self.program = project.program(Mode())
        self.signature = project.flowchart(flow)
        self.choices = read_choices(self.program, choose, random, (project, self.signature.name), self.choose_flag)
        self.sweep = read_sweep(settings)
        self.scenario, self._setup = scenario, setup()
        self.words = list(self.sweep.fixed)
        self._of, self._changes, self._limits = of, changes, limits
        self._objections: dict[tuple[str, ...], Objection | None] = {}

    def situation(self, row: Sequence[str], *more: str) -> Situation:
        words = [*self.words, *self.sweep.swept(row), *more]
        return situation(self.program.schema, self.signature, self._setup, words)

    def pose(self, row: Sequence[str], found: Situation, limits: Limits | None = None) -> Posed:
        """`found` is the row's situation, and nothing is missing from it."""
        program, signature = self.program, self.signature
        start = start_flowchart(program, signature, found, limits or self._limits)
        measure_of = functools.partial(
            read_measure, self.project, program, start.base, signature, found.arguments, origin=self.measure_origin
        )
        if found.setup.board and found.arguments:
            self._objections[tuple(row)] = self._guards.objection(signature, start.base, found.arguments)
        measure, world = WHAT_CHANGED if self._changes else measure_of(self._of), RunWorld(start.base)
        if self._sayer is None:
            return Posed(start, measure, measure_of, None)
        words = OutcomeWords(self._sayer(program, lambda: world, signature.name), world, signature, found.arguments)
        return Posed(start, WHAT_HAPPENS if measure is WHAT_CHANGED else measure, measure_of, words)

    def translatable(self, fact: Fact) -> Fact:
        """Odds are worked out with plain texts. A question whose holes are its parameters gets its message back."""
        define = self.project.rules.routines.get(cell_name(fact.cell))
        if not (fact.arguments and isinstance(define, Define) and isinstance(define.asks, code.Format)):
            return fact
        given = {each.local.number: value for each, value in zip(define.inputs, fact.arguments, strict=True)}
        holes = [part for part in define.asks.parts if not isinstance(part, str)]
        values = [given[it.local.number] for it in holes if isinstance(it, code.Variable) and it.local.number in given]
        if len(values) < len(holes):
            return fact
        words = tuple(part if isinstance(part, str) else None for part in define.asks.parts)
        return attrs.evolve(fact, prompt=worded(Quotation(words, tuple(values), tuple(it.type for it in holes))))

    @functools.cached_property
    def _guards(self) -> "Guards":
        from rulesdsl.analysis.preconditions import Guards

        return Guards(self.project.rules, self.program)

    @functools.cached_property
    def _voice(self) -> Voice:
        world = RunWorld(self.program.base_world(self._setup))
        return self._sayer(self.program, lambda: world, "").voice if self._sayer else Voice(self.program.schema)

    def policy(self) -> list[str]:
        voice, steps = self._voice, self.choices.by_step.items()
        fixed = [
            voice.topic(voice(step.rpartition(".")[2]), voice(str(answer))) if self._sayer else f"{step}={answer}"
            for step, answer in steps
        ]
        if not self.choices.random:
            return fixed
        return [*fixed, voice.say(Phrase.OTHERS_AT_RANDOM if fixed else Phrase.AT_RANDOM)]

    def setting(self) -> str:
        """The rules, and where they start from."""
        layer, voice = self.project.schema.layers[-1], self._voice
        if self._sayer:
            rules = f"{voice(layer.about.title or layer.name)} {layer.version}".strip()
            return voice.statements([rules, voice.translated(self._setup.title)])
        rules = " ".join(filter(None, ["rulebook", layer.name, layer.version]))
        return f"{rules}, scenario {self.scenario}" if self.scenario else rules

    def cautions(self, measure: Measure, exact: Mapping[tuple[str, ...], Odds] | None = None) -> list[str]:
        """About the rows that have been posed."""
        found = (exact or {}).values()
        return [*self._refusals(), *of_best_play(self.project, self.signature.name, measure, found, self._voice)]

    def _refusals(self) -> Iterator[str]:
        rows: dict[Objection, list[str]] = {}
        for row, objection in self._objections.items():
            if objection:
                rows.setdefault(objection, []).append(" ".join(self.sweep.swept(row)))
        for objection, refused in rows.items():
            voice = self._voice
            told = objection.told(voice if self._sayer else None)
            if len(refused) < len(self._objections):
                where = functools.reduce(
                    lambda one, other: self._voice.say(RulePhrase.OR, first=one, second=other), refused
                )
                told = voice.say(OddsPhrase.IN_ROWS, rows=where, objection=told)
            yield voice.say(OddsPhrase.DONE_ANYWAY, objection=told)
