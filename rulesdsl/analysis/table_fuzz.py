"""Walks procedures with no map, giving at random the answers that a player would be offered.

Walk i of a procedure always has the dice of stream i of the seed, so a failure can be had again.
"""

import collections
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import attrs

from rulesdsl.analysis.flowchart_index import kinds_tested
from rulesdsl.analysis.map_needs import map_needs
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import KindType, ListOf, Maybe, Plain, Range, Type, values_of, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Entry, Fact, Manual, Pause, Refusal, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.questions.answers import chance_answer, enrol_named, random_choice, units_of
from rulesdsl.play.questions.options import options_of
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
_LONGEST_LIST = 3
_MOST_UNITS = 8  # of a kind, after which no more are named: players have only so many counters at hand
_TRIES = 400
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
        self._answers: list[tuple[str, str]] = []
        self._named = 0

    def run(self, limits: Limits, report: TableReport) -> None:
        name, words = self._signature.name, tuple(self._words())
        report.walks[name] += 1
        try:
            found = situation(self._schema, self._signature, Setup(), words, table=True)
            start = start_flowchart(self._program, self._signature, found, limits)
            world = RunWorld(start.base)
            stop = drive(Machine(self._program, world, start.frame), lambda pause: self._answer(pause, world))
            if isinstance(stop, Pause):
                raise Code.LIMIT.error(f"`{name}` had not ended after {MOST_ANSWERS:,} answers")
        except RulesError as error:
            report.add(Stumble(name, words, tuple(self._answers), error.diagnostics[0]))
        else:
            report.refused[name] += isinstance(stop, Refusal)

    def _words(self) -> Iterator[str]:
        """Each parameter has units of its own, and a list of them has at least one."""
        for parameter in self._signature.parameters:
            if parameter.optional and self._dice.below(2):
                continue
            inner = without_none(parameter.type)
            item = inner.item if isinstance(inner, ListOf) else inner
            if not isinstance(item, KindType):
                yield f"{parameter.name}={as_words(self._value(parameter.type, {}))}"
                continue
            count = 1 + self._dice.below(_LONGEST_LIST) if isinstance(inner, ListOf) else 1
            units = [self._new_name(item.name) for _ in range(count)]
            yield f"{parameter.name}={as_words(tuple(units) if isinstance(inner, ListOf) else units[0])}"
            kinds = [item.name, *sorted(self._schema.family(item.name) - {item.name})]
            if self._narrower.intersection(kinds[1:]) and "kind" not in self._schema.kinds[item.name].slots:
                yield from (f"{unit}.kind={self._one_of(kinds)}" for unit in units)

    def _answer(self, pause: Pause, world: RunWorld) -> Value | Absent:
        if len(self._answers) == MOST_ANSWERS:
            return ABSENT
        match pause:
            case Roll() | Draw():
                asked, answer = (
                    str(pause) if isinstance(pause, Roll) else pause.source,
                    chance_answer(pause, self._dice),
                )
            case Decision() | Selection():
                asked, answer = pause.prompt, random_choice(pause, self._dice)
            case Fact():
                asked, answer = pause.prompt, self._fact(pause, world)
                enrol_named(world, pause, answer)
            case _:
                assert isinstance(pause, Entry | Manual)
                asked, answer = pause.prompt, self._value(pause.type, units_of(world), may_name=False)
        self._answers.append((asked, as_words(answer)))
        return answer

    def _fact(self, fact: Fact, world: RunWorld) -> Value:
        """Half the time the usual answer, if there is one, so that walks get past the first few conditions."""
        units = units_of(world)
        for attempt in range(_TRIES):
            is_usual = not attempt and fact.default is not ABSENT and self._dice.below(2)
            answer = fact.default if is_usual and fact.default is not ABSENT else self._value(fact.type, units)
            if self._questions.objection(fact, answer, lambda: world) is None:
                return answer
        if without_none(fact.type) in (Plain.INT, Plain.NUMBER):
            large = [each for each in range(_LARGE) if self._questions.objection(fact, each, lambda: world) is None]
            if large:
                return self._one_of(large)
        raise Code.DEAD_END.error(f"the words of `{fact.word}` reject every answer that was tried", fact.site.span)

    def _value(self, type_: Type, units: dict[str, str], may_name: bool = True) -> Value:
        match type_:
            case Plain.NOTHING:
                return None
            case Maybe(inner):
                can_be_some = may_name or not isinstance(inner, KindType) or options_of(inner, self._schema, units)
                return self._value(inner, units, may_name) if can_be_some and self._dice.below(2) else None
            case ListOf(item):
                count = self._dice.below(_LONGEST_LIST + 1)
                items = [self._value(item, units, may_name) for _ in range(count)]
                return tuple(dict.fromkeys(items) if isinstance(item, KindType) or item is Plain.HEX else items)
            case KindType(kind):
                known = [each.value for each in options_of(type_, self._schema, units)]
                is_new = may_name and (not known or (len(known) < _MOST_UNITS and self._dice.below(2)))
                return self._new_name(kind) if is_new else self._one_of(known, type_)
            case Range(low, high):
                return low + self._dice.below(min(high - low, _NEAR) + 1 if self._dice.below(2) else high - low + 1)
            case Plain.INT:
                return self._one_of(_NUMBERS)
            case Plain.NUMBER:
                return self._one_of([*_NUMBERS, Fraction(1, 2), Fraction(3, 2)])
            case Plain.HEX:
                return self._one_of(_HEXES)
            case Plain.HEXSIDE:
                return "-".join(_HEXES[:2])
            case Plain.TEXT:
                return "something"
        return self._one_of(tuple(self._schema.dice) if type_ is Plain.DIE else values_of(type_, 0) or (), type_)

    def _one_of(self, values: Sequence[Value], type_: Type | None = None) -> Value:
        if not values:
            raise Code.DEAD_END.error(f"a question asks for a `{type_}`, and there is none that a player could give")
        return values[self._dice.below(len(values))]

    def _new_name(self, kind: str) -> str:
        self._named += 1
        return f"{kind.lower()}{self._named}"
