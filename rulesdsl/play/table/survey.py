"""Finds the facts that a run is likely to ask for, so that a player can give them all at once.

The rules are run on in thought some dozens of times, with random dice and decisions. A fact has the answer that the
player has drafted, or else its usual one, or else a random one. Nothing rests on the survey being complete: whatever it
misses is asked for when the rules come to it.
"""

import collections
import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.book.schema import Form
from rulesdsl.book.types import Plain, Range, Type, holds_units_or_hexes, innermost, values_of
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Ending, Fact, Manual, Pause, Roll, Selection
from rulesdsl.engine.worlds import RunWorld, TracedWorld
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.values import Value, cell_name
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.questions.answers import chance_answer, enrol_named, needs_no_name, random_choice
from rulesdsl.play.questions.question import AnyValue, Question, question_for
from rulesdsl.play.questions.random_values import NothingToGiveError, ValueMaker
from rulesdsl.play.session import Session
from rulesdsl.play.telling.changes import tacit_answer
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import Setting, World
from rulesdsl.wording.values import option_word

Drafted: TypeAlias = Callable[[Fact, RunWorld], str | None]  # what the player has filled in, if anything

_RUNS = 24
_MOST_PAUSES = 300  # in one run
_MOST_VARIANTS = 3  # of one question about the same units; one with more turns on the dice
_MOST_GUESSES = 30  # at one answer, if the words reject them
_MOST_ANSWERS = 24  # that are tried, to see whether only one will do
_SMALL_NUMBERS = range(7)


@attrs.frozen
class Item:
    """A fact that can be given in advance."""

    fact: Fact
    question: Question
    noun: str  # of a field
    world: RunWorld  # in which it is asked, with any units that the draft has named
    answer: Value | Absent  # as drafted, or else the usual one
    problem: str = ""  # with what was drafted
    is_drafted: bool = False

    def why_no_other(self) -> tuple[Value, str] | None:
        """If the words reject every answer but the one that it has: the first of those, and their reason."""
        wants = self.question.wants
        assert isinstance(wants, AnyValue)
        answers = () if wants.is_list or wants.takes_new_names else values_of(self.fact.type, _MOST_ANSWERS) or ()
        others = [each for each in answers if each != self.answer]
        if not others or len(others) == len(answers) or any(map(wants.fits, others)):
            return None
        try:
            self.question.read(option_word(others[0]))
        except WordError as error:
            return others[0], error.message
        return None


def survey(session: Session, teller: Callable[[World], QuestionTeller], drafted: Drafted) -> list[Item]:
    """From where the session waits, in the order that they are first asked."""
    surveyor = _Surveyor(session, teller, drafted)
    for number in range(_RUNS):
        with contextlib.suppress(RunError):
            surveyor.run(Dice.seeded(0, number))
    return list(surveyor.found())


class _Surveyor:
    def __init__(self, session: Session, teller: Callable[[World], QuestionTeller], drafted: Drafted) -> None:
        self._session, self._teller, self._drafted = session, teller, drafted
        self._items: dict[str, Item] = {}
        self._timely: dict[str, int] = {}  # each that was asked while what is true now still was, and how soon

    def run(self, dice: Dice) -> None:
        session = self._session
        world = TracedWorld(session.world.base, session.world)
        machine = Machine(session.start.program, world, session.now.registers.frame)
        machine.depth, machine.asked_from = session.now.registers.depth, session.now.registers.asked_from
        pause: Pause | Ending | None = session.now.game.put_off or session.waiting
        asked: set[str] = set()
        is_under_way = False
        for _ in range(_MOST_PAUSES):
            if pause is None or isinstance(pause, Ending):
                return
            is_under_way = is_under_way or isinstance(pause, Roll | Draw | Decision | Selection)
            if is_under_way and isinstance(pause, Fact) and _asks_where(pause):
                asked.add(pause.word)  # where a thing goes is said once it is known to be going
            answer = self._fact(pause, world, dice, asked) if isinstance(pause, Fact) else _anything(pause, dice)
            if answer is ABSENT:
                return
            if isinstance(pause, Fact):
                enrol_named(world, pause, answer)
            machine.answer(pause, answer)
            pause = machine.advance(stepping=False)

    def _fact(self, fact: Fact, world: TracedWorld, dice: Dice, asked: set[str]) -> Value | Absent:
        if needs_no_name(fact, world):
            return fact.word
        if (tacit := tacit_answer(fact, world)) is not ABSENT:
            return tacit
        if fact.word not in self._items:
            self._items[fact.word] = self._item(fact, world.fork())
        if fact.word not in asked and not world.forgotten[fact.cell]:
            self._timely[fact.word] = min(len(asked), self._timely.get(fact.word, len(asked)))
        asked.add(fact.word)
        item = self._items[fact.word]
        if item.answer is not ABSENT:
            return item.answer
        wants = item.question.wants
        assert isinstance(wants, AnyValue)
        return _Guesser(dice).guess(fact.type, wants.fits)

    def _item(self, fact: Fact, world: RunWorld) -> Item:
        teller = self._teller(lambda: world)
        question = teller.put(question_for(fact, world), fact, Setting({}, lambda: world))
        item = functools.partial(Item, fact, question, teller.noun(fact, lambda: world), world)
        assert isinstance(question.wants, AnyValue)
        if (text := self._drafted(fact, world)) is None:
            return item(question.wants.default)
        try:
            return item(question.read(text) if text else ABSENT, is_drafted=True)
        except WordError as error:
            return item(ABSENT, error.message, is_drafted=True)

    def found(self) -> Iterator[Item]:
        """A chart is read when the dice have been thrown, and so is a question that has their figure in it."""
        signatures, waiting = self._session.start.program.schema.signatures, self._session.waiting
        variants = collections.Counter(map(self._topic, self._items.values()))
        if isinstance(waiting, Fact):
            yield self._items.get(waiting.word) or self._item(waiting, self._session.world)
        for word in sorted(self._timely, key=self._timely.__getitem__):
            item = self._items[word]
            signature = signatures.get(cell_name(item.fact.cell)) if item.fact.arguments else None
            if isinstance(waiting, Fact) and word == waiting.word:
                continue
            if not signature or (signature.form is Form.DEFINE and variants[self._topic(item)] <= _MOST_VARIANTS):
                yield item

    def _topic(self, item: Item) -> object:
        fact, signatures = item.fact, self._session.start.program.schema.signatures
        signature = signatures.get(cell_name(fact.cell))
        pairs = zip(signature.parameters, fact.arguments or (), strict=False) if signature else ()
        return fact.cell, tuple(value for parameter, value in pairs if holds_units_or_hexes(parameter.type))


def _asks_where(fact: Fact) -> bool:
    return fact.arguments is not None and innermost(fact.type) is Plain.HEX


class _Guesser(ValueMaker):
    """It keeps to small numbers, and names no unit or hex that the players have not."""

    longest_list = 1

    def value(self, type_: Type) -> Value:
        if isinstance(type_, Range):
            type_ = Range(type_.low, min(type_.high, type_.low + len(_SMALL_NUMBERS)))
        return super().value(type_)

    def candidates(self, type_: Type) -> Sequence[Value]:
        return _SMALL_NUMBERS if type_ in (Plain.INT, Plain.NUMBER, Plain.ODDS) else values_of(type_, 0) or ()

    def guess(self, type_: Type, fits: Callable[[Value], bool] = lambda _: True) -> Value | Absent:
        with contextlib.suppress(NothingToGiveError):
            return next(filter(fits, (self.value(type_) for _ in range(_MOST_GUESSES))), ABSENT)
        return ABSENT


def _anything(pause: Pause, dice: Dice) -> Value | Absent:
    if isinstance(pause, Roll | Draw):
        return chance_answer(pause, dice)
    if isinstance(pause, Decision | Selection):
        return random_choice(pause, dice)
    if isinstance(pause, AtStep) or (isinstance(pause, Manual) and pause.type is Plain.NOTHING):
        return None
    return _Guesser(dice).guess(getattr(pause, "type", Plain.NOTHING))
