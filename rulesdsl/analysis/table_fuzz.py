"""Walks procedures with no map, giving at random the answers that a player would be offered.

Walk i of a procedure always has the dice of stream i of the seed, so a failure can be had again.

Random answers seldom meet all of a procedure's requirements at once. So a walk that is refused goes back, as a player
would, and tries other answers: the latest first, since a rule asks for a thing just before it tests it.
"""

import collections
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

import attrs

from rulesdsl.analysis.flowchart_index import kinds_tested
from rulesdsl.analysis.map_needs import map_needs
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Schema, Signature
from rulesdsl.book.types import KindType, ListOf, Plain, Range, Type, values_of, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Fact, Pause, Refusal, Request, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.questions.answers import chance_answer, enrol_named, random_choice, units_of
from rulesdsl.play.questions.options import options_of
from rulesdsl.play.questions.random_values import NothingToGiveError, ValueMaker
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import Sayer
from rulesdsl.project.project import Project
from rulesdsl.wording.values import as_words
from rulesdsl.wording.voice import Voice

MOST_ANSWERS = 2_000

_NUMBERS = range(-2, 13)  # for a question that takes any
_NEAR = 12  # of a long range, such as a distance, the first so many are as likely as all the rest
_HEXES = ("0101", "0102", "0202")
_PLAIN: Mapping[Type, Sequence[Value]] = {
    Plain.NOTHING: [None],
    Plain.INT: _NUMBERS,
    Plain.NUMBER: [*_NUMBERS, Fraction(1, 2), Fraction(3, 2)],
    Plain.ODDS: [1, 2, 3, Fraction(1, 2), Fraction(3, 2)],
    Plain.HEX: _HEXES,
    Plain.HEXSIDE: ["-".join(_HEXES[:2])],
    Plain.TEXT: ["something"],
}
_MOST_UNITS = 8  # of a kind, after which no more are named: players have only so many counters at hand
_TRIES = 400
_MOST_ATTEMPTS = 60  # of one walk, after which it counts as refused
_LARGE = 200  # how far an unbounded number is sought, if the words reject every small one


@attrs.frozen
class Stumble:
    """A walk that did not end clean."""

    flow: str
    words: tuple[str, ...]  # that it started with
    answers: tuple[tuple[str, str], ...]  # each question, and what was typed
    diagnostic: Diagnostic


@attrs.define
class TableReport:
    """Mutable, so that what has been found survives an interruption."""

    walks: collections.Counter[str] = attrs.Factory(collections.Counter)  # by procedure
    refused: collections.Counter[str] = attrs.Factory(collections.Counter)
    retries: collections.Counter[str] = attrs.Factory(collections.Counter)  # refusals that a walk went back from
    failed: collections.Counter[str] = attrs.Factory(collections.Counter)
    shortest: dict[object, Stumble] = attrs.Factory(dict)  # for each place in the rules
    counts: collections.Counter[object] = attrs.Factory(collections.Counter)

    def add(self, stumble: Stumble) -> None:
        place = stumble.diagnostic.span or (stumble.flow, stumble.diagnostic.code)
        self.failed[stumble.flow] += 1
        self.counts[place] += 1
        if len(stumble.answers) <= len(self.shortest.get(place, stumble).answers):
            self.shortest[place] = stumble


def offered(project: Project) -> list[Signature]:
    """What a player with no map is offered: the procedures that need none. Where there are groups, no helper is one."""
    flowcharts, vocabulary, needs = project.flowcharts(), project.schema.vocabulary, map_needs(project.book)
    grouped = [each for each in flowcharts if vocabulary.sayings(each.name, Verb.GROUP)]
    return [each for each in grouped or flowcharts if not needs[each.name]]


def fuzz_at_table(
    project: Project,
    flowcharts: Sequence[Signature],
    seed: int,
    walks: int,
    limits: Limits,
    report: TableReport,
    advance: Callable[[], None] = lambda: None,
) -> None:
    for signature in flowcharts:
        narrower = kinds_tested(project.book, signature.name)
        for number in range(walks):
            _Walk(project, signature, Dice.seeded(seed, number), narrower).run(limits, report)
            advance()


class _Walk:
    def __init__(self, project: Project, signature: Signature, dice: Dice, narrower: set[str]) -> None:
        self._program, self._signature = project.program(Mode(table=True)), signature
        self._schema, self._dice, self._narrower = self._program.schema, dice, narrower
        self._questions = QuestionTeller(Sayer(self._program, Voice(self._schema)))
        self._maker = _AtTheTable(dice, self._schema)
        self._answers: list[tuple[str, Value]] = []
        self._kept: list[Value] = []  # the answers with which this attempt begins

    def run(self, limits: Limits, report: TableReport) -> None:
        name, words = self._signature.name, tuple[str, ...]()
        report.walks[name] += 1
        refusals, back = collections.Counter[object](), 0  # by place
        try:
            for attempt in range(_MOST_ATTEMPTS):
                report.retries[name] += bool(attempt)
                if not attempt or back > len(self._answers):
                    words, self._answers = tuple(self._words()), []
                    refusals.clear()
                self._kept, self._answers = [answer for _, answer in self._answers[: len(self._answers) - back]], []
                refusal = self._attempt(words, limits)
                if refusal is None:
                    return
                refusals[refusal.site.span] += 1
                back = 1 + self._dice.below(refusals[refusal.site.span])
            report.refused[name] += 1
        except RulesError as error:
            answers = tuple((asked, as_words(answer)) for asked, answer in self._answers)
            report.add(Stumble(name, words, answers, error.diagnostics[0]))

    def _attempt(self, words: Sequence[str], limits: Limits) -> Refusal | None:
        found = situation(self._schema, self._signature, Setup(), words, table=True)
        start = start_flowchart(self._program, self._signature, found, limits)
        world = RunWorld(start.base)
        stop = drive(Machine(self._program, world, start.frame), lambda pause: self._answer(pause, world))
        if isinstance(stop, Pause):
            raise Code.LIMIT.error(f"`{self._signature.name}` had not ended after {MOST_ANSWERS:,} answers")
        return stop if isinstance(stop, Refusal) else None

    def _words(self) -> Iterator[str]:
        """Each parameter has units of its own, and a list of them has at least one."""
        for parameter in self._signature.parameters:
            if parameter.optional and self._dice.below(2):
                continue
            inner = without_none(parameter.type)
            item = inner.item if isinstance(inner, ListOf) else inner
            if not isinstance(item, KindType):
                yield f"{parameter.name}={as_words(self._maker.given(parameter.type, {}))}"
                continue
            count = 1 + self._dice.below(self._maker.longest_list) if isinstance(inner, ListOf) else 1
            units = [self._maker.new_name(item.name) for _ in range(count)]
            yield f"{parameter.name}={as_words(tuple(units) if isinstance(inner, ListOf) else units[0])}"
            kinds = [item.name, *sorted(self._schema.family(item.name) - {item.name})]
            if self._narrower.intersection(kinds[1:]) and "kind" not in self._schema.kinds[item.name].slots:
                yield from (f"{unit}.kind={self._maker.one_of(kinds)}" for unit in units)

    def _answer(self, pause: Pause, world: RunWorld) -> Value | Absent:
        if len(self._answers) == MOST_ANSWERS:
            return ABSENT
        assert isinstance(pause, Request)
        place = len(self._answers)
        answer = self._kept[place] if place < len(self._kept) else self._new_answer(pause, world)
        if isinstance(pause, Fact):
            enrol_named(world, pause, answer)
        asked = str(pause) if isinstance(pause, Roll) else pause.source if isinstance(pause, Draw) else pause.prompt
        self._answers.append((asked, answer))
        return answer

    def _new_answer(self, pause: Request, world: RunWorld) -> Value:
        match pause:
            case Roll() | Draw():
                return chance_answer(pause, self._dice)
            case Decision() | Selection():
                return random_choice(pause, self._dice)
            case Fact():
                return self._fact(pause, world)
        return self._maker.given(pause.type, units_of(world), may_name=False)

    def _fact(self, fact: Fact, world: RunWorld) -> Value:
        """Half the time the usual answer, if there is one, so that walks get past the first few conditions."""
        units = units_of(world)
        for attempt in range(_TRIES):
            is_usual = not attempt and fact.default is not ABSENT and self._dice.below(2)
            answer = fact.default if is_usual and fact.default is not ABSENT else self._maker.given(fact.type, units)
            if self._questions.objection(fact, answer, lambda: world) is None:
                return answer
        if without_none(fact.type) in (Plain.INT, Plain.NUMBER, Plain.ODDS):
            large = [each for each in range(_LARGE) if self._questions.objection(fact, each, lambda: world) is None]
            if large:
                return self._maker.one_of(large)
        raise Code.DEAD_END.error(f"the words of `{fact.word}` reject every answer that was tried", fact.site.span)


class _AtTheTable(ValueMaker):
    def __init__(self, dice: Dice, schema: Schema) -> None:
        super().__init__(dice)
        self._schema, self._named = schema, 0
        self._units: Mapping[str, str] = {}
        self._may_name = True

    def given(self, type_: Type, units: Mapping[str, str], may_name: bool = True) -> Value:
        """With these units at hand, and perhaps new ones."""
        self._units, self._may_name = units, may_name
        try:
            return self.value(type_)
        except NothingToGiveError as lack:
            message = f"a question asks for a `{lack.type}`, and there is none that a player could give"
            raise Code.DEAD_END.error(message) from None

    def value(self, type_: Type) -> Value:
        if isinstance(type_, Range) and self.dice.below(2):
            type_ = Range(type_.low, min(type_.high, type_.low + _NEAR))
        value = super().value(type_)
        are_things = isinstance(type_, ListOf) and (isinstance(type_.item, KindType) or type_.item is Plain.HEX)
        return tuple(dict.fromkeys(value)) if are_things and isinstance(value, tuple) else value

    def candidates(self, type_: Type) -> Sequence[Value]:
        if isinstance(type_, KindType):
            known = [each.value for each in options_of(type_, self._schema, self._units)]
            is_new = self._may_name and (not known or (len(known) < _MOST_UNITS and self.dice.below(2)))
            return [self.new_name(type_.name)] if is_new else known
        return tuple(self._schema.dice) if type_ is Plain.DIE else _PLAIN.get(type_) or values_of(type_, 0) or ()

    def new_name(self, kind: str) -> str:
        self._named += 1
        return f"{kind.lower()}{self._named}"
