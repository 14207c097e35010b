"""Runs one example: feeds its scripted rolls and answers to the machine, and checks each `expect`."""

import collections
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import attrs

from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.explore import Explorer, endings
from rulesdsl.analysis.odds.graph import Fate
from rulesdsl.analysis.odds.walker import Rules
from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.code import Claim
from rulesdsl.book.types import Plain
from rulesdsl.engine import pauses
from rulesdsl.engine.driver import drive
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Choice, Decision, Entry, Selection
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError, read_value
from rulesdsl.kernel.values import Value, to_text
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.policies.scripted import Choices, Script, no_answer
from rulesdsl.play.questions.answers import read_answer, refusal_of, units_of
from rulesdsl.play.questions.routes import short_words


class Examiner:
    """Mutable. It drives one example to its end."""

    def __init__(self, within: str) -> None:
        self.script = Script([], [], spelling="")
        self.failures: list[Diagnostic] = []
        self.expects_something = False
        self._within = within
        self._answered = 0
        self._forecasts: dict[int, list[pauses.Forecast]] = collections.defaultdict(list)  # by the answer's number

    def run(self, machine: Machine) -> None:
        """Raises RulesError if the example cannot go on."""
        if isinstance(ending := drive(machine, lambda pause: self._answer(pause, machine)), pauses.Refusal):
            fix = "if it should be, write `expect … to be refused`"
            raise machine.error(Fault(f"the run was refused: {ending.reason}", fix, Code.REFUSED))
        note = "A decision with only one option is put to nobody."
        for number, forecasts in self._forecasts.items():
            has_answer = number < self._answered + len(self.script.answers or ())
            fix = "leave out this line and its answer" if has_answer else "put this line before the `answers` for it"
            for forecast in forecasts:
                self._fail(forecast, "no such decision came", note, fix=fix)

    def _answer(self, pause: pauses.Pause, machine: Machine) -> Value:
        script, world = self.script, machine.world
        self.expects_something |= isinstance(pause, pauses.FromExample) and type(pause) is not pauses.ExampleScript
        match pause:
            case pauses.ExampleScript(_, rolls, values):
                script.add(rolls, map(to_text, values))
            case pauses.Expectation(holds=False):
                shown = ((text, to_text(value)) for text, value in pause.sides)
                self._fail(pause, "", *(f"`{text}` is {value}" for text, value in shown if text != value))
            case pauses.Forecast():
                self._forecasts[self._answered + len(script.answers or ())].append(pause)
            case pauses.Attempt():
                self._attempt(pause, machine)
            case pauses.ExpectedChance():
                self._weigh(pause, machine)
            case pauses.Fact():
                raise no_answer(pause)
            case pauses.Manual(type=Plain.NOTHING):
                pass
            case pauses.Roll() | pauses.Draw() if (outcome := script.chance(pause, world)) is not ABSENT:
                return outcome
            case Decision() | Selection() | Entry() | pauses.Manual():
                for forecast in self._forecasts.pop(self._answered, ()):
                    for objection in _objections(forecast, pause, world):
                        self._fail(forecast, "", objection, _question(pause))
                self._answered += 1
                if (answer := script.answer(pause, world)) is not ABSENT:
                    return answer
        return None

    def _attempt(self, attempt: pauses.Attempt, machine: Machine) -> None:
        """It uses up the rolls and answers that it needs. If it needs more than were given, it was not refused."""
        trial = machine.on(machine.world.fork())
        trial.world.reached, trial.value = machine.world.reached, True
        pause = drive(trial, lambda pause: ABSENT if self._lacks_answer(pause) else self._answer(pause, trial))
        if not isinstance(pause, pauses.Ending):
            what = f"the roll of {pause}" if isinstance(pause, pauses.Roll) else "a draw"
            self._fail(attempt, "", f"It goes on, to {_quoted(getattr(pause, 'prompt', '')) or what}.")
        elif not isinstance(pause, pauses.Refusal):
            self._fail(attempt, "", "It is carried out.")
        elif attempt.reason not in pause.reason:
            self._fail(attempt, "", f'It is refused for another reason: "{pause.reason}".')

    def _lacks_answer(self, pause: pauses.Pause) -> bool:
        if isinstance(pause, pauses.Roll | pauses.Draw):
            return not self.script.rolls
        needs = isinstance(pause, Choice) or (isinstance(pause, pauses.Manual) and pause.type is not Plain.NOTHING)
        return needs and not self.script.answers

    def _weigh(self, odds: pauses.ExpectedChance, machine: Machine) -> None:
        """The answers that are waiting serve as preferences, since each fall of the dice may ask other questions."""
        world, waiting = machine.world, self.script.answers
        assert waiting is not None
        forecasts: dict[str, list[pauses.Forecast]] = collections.defaultdict(list)
        for number, word in enumerate(waiting, self._answered):
            forecasts[word] += self._forecasts.pop(number, ())
        preferences = _Preferences(words=tuple(waiting), forecasts=forecasts)
        rules = Rules(machine.program, world.base, preferences)
        rules.reached = world.reached
        try:
            ends = endings(Explorer(rules).graph(machine.frame, world, True), rules)
        except TooBig as error:
            fix = "expect the chance of a smaller part of the procedure"
            raise Fault(error.diagnostics[0].message, fix, Code.LIMIT) from None
        self._answered += len(waiting)
        waiting.clear()
        for forecast, notes in preferences.objections.values():
            self._fail(forecast, "", *notes)
        if unused := [word for word in preferences.words if word not in preferences.used]:
            self._fail(odds, f"no decision takes the answer {listing(unused, 'or')}", fix="leave it out")
        if refusal := next((end for end, _ in ends if end.fate is Fate.REFUSED), None):
            self._fail(odds, f"the run can be refused: {refusal.value}")
            return
        happening = sum(weight for end, weight in ends if end.fate is Fate.RETURNED and end.value)
        if (chance := Fraction(happening, sum(weight for _, weight in ends))) != odds.chance:
            self._fail(odds, "", f"The chance is {chance}.")

    def _fail(self, pause: pauses.FromExample, message: str, *notes: str, fix: str = "") -> None:
        message = message or "this is expected, but is not so"
        self.failures.append(
            Diagnostic(message, pause.site.span, notes=notes, fix=fix, within=self._within, code=Code.EXAMPLE)
        )


@attrs.frozen
class _Preferences(Choices):
    """Each decision takes the first of the words that answers it, and is held to what was expected before that word."""

    words: Sequence[str] = ()
    forecasts: Mapping[str, Sequence[pauses.Forecast]] = attrs.field(factory=dict)  # by word
    # The first objection to each forecast, by the forecast's id.
    objections: dict[int, tuple[pauses.Forecast, tuple[str, str]]] = attrs.field(factory=dict)
    used: set[str] = attrs.field(factory=set)

    def fixed(self, pause: Choice, world: RunWorld) -> Value | Absent:
        for word in self.words:
            if (answer := _as_answer(word, pause, world)) is not ABSENT:
                self.used.add(word)
                for forecast in self.forecasts[word]:
                    for objection in _objections(forecast, pause, world):
                        self.objections.setdefault(id(forecast), (forecast, (objection, _question(pause))))
                return answer
        raise no_answer(pause, "put `answers` before this line, with one that every decision on the way can take")


def _objections(forecast: pauses.Forecast, pause: Choice | pauses.Manual, world: RunWorld) -> Iterator[str]:
    """Sentences that say how a decision differs from what was expected of it."""
    words = [to_text(value) for value in forecast.values]
    if forecast.claim == Claim.CHOOSER:
        if (side := None if isinstance(pause, pauses.Manual) else pause.side) != words[0]:
            yield f"It is put to {side or 'the players together'}."
        return
    if not isinstance(pause, Decision | Selection):
        yield "Its answer is typed in, so it has no options."
        return
    options = [_as_option(word, pause, world) for word in words]
    offer = f"The options are {listing(short_words(pause), most=len(pause.options))}."
    if forecast.claim == Claim.OPTIONS:
        if set(options) != set(pause.options):
            yield offer
    elif forecast.claim == Claim.OFFERED:
        if options[0] is ABSENT:
            yield offer
    elif options[0] is not ABSENT:
        yield f"`{words[0]}` is offered."
    else:
        yield from _wrong_refusal(pause, world, *words)


def _wrong_refusal(pause: Decision | Selection, world: RunWorld, word: str, reason: str = "") -> Iterator[str]:
    """A misspelt word is never on offer, so it must not pass for one that is refused."""
    refusal = refusal_of(pause, word) if isinstance(pause, Decision) else None
    if refusal is None and word != "none":
        try:
            read_value(word, pause.type, world.base.schema, world.board, units_of(world))
        except WordError as error:
            yield f"That could never be its answer: it {error.message}."
            return
    if reason and refusal is None:
        yield f"`{word}` is simply not among the options, so no reason is given."
    elif refusal and reason not in refusal.reason:
        yield f'It is refused for another reason: "{refusal.reason}".'


def _as_answer(word: str, pause: Choice, world: RunWorld) -> Value | Absent:
    try:
        return read_answer(pause, word, world)
    except WordError:
        return ABSENT


def _as_option(word: str, pause: Decision | Selection, world: RunWorld) -> Value | Absent:
    single = Decision(pause.site, pause.side, pause.prompt, pause.options, pause.type)
    return _as_answer(word, single, world)


def _question(pause: Choice | pauses.Manual) -> str:
    return f'The question is "{pause.prompt}".'


def _quoted(prompt: str) -> str:
    return f'"{prompt}"' if prompt else ""
