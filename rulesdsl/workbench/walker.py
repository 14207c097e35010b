"""Replays a walk. The page keeps a walk's answers and sends them all each time, so we keep nothing.

That one idea gives undo, jumping back, surviving a restart, and replaying under rules that have just been edited.
Rolls and decisions are used in order, so long as each fits the step that asks. A fact is used whenever it is asked for,
and once: after a write, the rules may ask for it again.
"""

import collections
import contextlib

import attrs

from rulesdsl.base.source import Source
from rulesdsl.engine.dice import Dice, fresh_seed
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Called, Made
from rulesdsl.engine.pauses import AtStep, Draw, Fact, Request, Roll
from rulesdsl.engine.program import Mode, Program, Start
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, KIND, Absent
from rulesdsl.play.history import Registers
from rulesdsl.play.questions.answers import chance_answer, read_answer
from rulesdsl.play.questions.question import QuestionKind, kind_of
from rulesdsl.play.session import Session
from rulesdsl.play.start import lacking, situation, start_expression, start_flowchart
from rulesdsl.play.table.counters import counters_in
from rulesdsl.play.telling.changes import tacit_answer
from rulesdsl.play.telling.futures import fact_wanted_first
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.wording.values import as_words
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.start_form import StartRequest, setup_of


@attrs.frozen
class Asked:
    """Enough of a question to tell whether an answer that was given earlier is meant for it."""

    kind: QuestionKind
    subject: str  # its step, or a fact's word
    dice: str = ""

    @classmethod
    def of(cls, pause: Request | AtStep) -> "Asked":
        subject = pause.word if isinstance(pause, Fact) else pause.site.name
        return cls(kind_of(pause), subject, str(pause) if isinstance(pause, Roll) else "")

    def __str__(self) -> str:
        return (
            f"fact {self.subject}" if self.kind is QuestionKind.FACT else f"{self.dice or self.kind} in {self.subject}"
        )


@attrs.frozen
class Answer:
    asked: Asked
    text: str | None = None  # None has us roll or draw
    early: bool = False  # a fact that was given before the rules asked for it
    since: int = 0  # of an early one: how many answers had been used when it was given
    about: str = ""  # the arguments of the flowchart that asked
    stands: bool = False  # it is also the answer whenever the same is asked again about the same things


@attrs.frozen(kw_only=True)
class Walk(StartRequest):
    expression: str = ""  # in place of a flowchart
    answers: tuple[Answer, ...] = ()
    later: tuple[Answer, ...] = ()  # those that came after one that has been corrected, each used if it still applies
    every_step: bool = False
    assumes: bool = False  # declared starts are taken without asking, as `run` and `odds` take them
    of: str = ""  # what its odds count


class Walker:
    """Mutable. Raises RulesError if the walk cannot start."""

    def __init__(self, cache: BookCache, walk: Walk) -> None:
        loaded = self.loaded = cache.open(walk.book)
        self.project, self.walk, self.interpreter = loaded.project, walk, loaded.interpreter(walk.reader)
        table = walk.at_table and not walk.assumes
        self.program = self.project.program(Mode(traced=True, table=table))
        self.signature = None if walk.expression else self.project.flowchart(walk.flow)
        self.found = situation(self.program.schema, self.signature, setup_of(loaded, walk), walk.words, table)
        self.used: list[Answer] = []
        self.parted = ""  # why the next answer could not be used
        self.facts = [each for each in walk.answers if each.asked.kind is QuestionKind.FACT]  # those not used yet
        self._unused = [each for each in reversed(walk.answers) if each.asked.kind is not QuestionKind.FACT]
        self.later = list(walk.later)
        self._forgotten: dict[int, collections.Counter[Cell]] = {}  # at the question that came after so many answers
        self.parts = [0]  # the first moment of what happened at the start, and after each answer
        foresight = None if walk.reader.author else self._foresee
        self.session = Session(self._start(), halts=lambda *_: True, foresight=foresight)
        self.narrator = self.interpreter.narrator(self.session)
        self._teller = self.narrator or Narrator(self.session)  # an author's walk too must know which call it is in
        self.error = self._play_on()
        left = [each for each in self._unused if each.asked.kind is not QuestionKind.STEP]
        if left and not (self.error or self.waiting):
            self.parted = f"the flowchart now ends before the {left[-1].asked}"

    def give(self, answer: Answer) -> str:
        """One more, for the question that waits. Gives why it does not fit, if it does not."""
        self.parted, self._unused = "", []
        (self.facts if answer.asked.kind is QuestionKind.FACT else self._unused).append(answer)
        self.error = self._play_on()
        complaint, self.parted = self.parted, ""
        return complaint

    def _play_on(self) -> RunError | None:
        try:
            self.session.play_on(self._answer)
        except RunError as endless:
            return endless
        return self.session.error

    def _start(self) -> Start:
        if self.signature:
            return start_flowchart(self.program, self.signature, self.found)
        if self.found.missing:
            raise lacking(self.found.missing)
        return start_expression(
            self.project, self.program, Source("the expression", self.walk.expression), self.found.setup
        )

    def _foresee(self, program: Program, world: RunWorld, registers: Registers, roll: Roll) -> Fact | None:
        """A roll that has been made already, in the author's view, waits for no fact."""
        is_made = any(each.asked.kind is not QuestionKind.STEP for each in self._unused)
        early = {each.asked.subject for each in self.facts if each.early and each.since <= len(self.used)}
        fact = fact_wanted_first(program, world, registers, roll, early) if self.facts or not is_made else None
        return fact if fact and (not is_made or any(each.asked == Asked.of(fact) for each in self.facts)) else None

    def _answer(self, pause: Request | AtStep) -> Value | Absent:
        asked, unused = Asked.of(pause), self._unused
        if isinstance(pause, AtStep):
            return self._pass_step(asked)
        self._forgotten[len(self.used)] = self.session.world.forgotten.copy()
        if isinstance(pause, Fact):
            return self._fact(pause, asked)
        while unused and unused[-1].asked.kind is QuestionKind.STEP:
            unused.pop()
        if unused and unused[-1].asked != asked:
            self.parted = f"the rules now ask for the {asked}, not the {unused[-1].asked}"
        if self.parted:
            return ABSENT
        return self._read(pause, unused.pop()) if unused else self._as_before(pause, asked)

    def _fact(self, fact: Fact, asked: Asked) -> Value | Absent:
        """An answer that was given early is dropped once something has happened that may have made it false."""
        forgotten = self.session.world.forgotten[fact.cell]
        for each in [each for each in self.facts if each.asked == asked]:
            self.facts.remove(each)
            if (
                not each.early
                or forgotten == self._forgotten.get(each.since, self._forgotten[len(self.used)])[fact.cell]
            ):
                return self._read(fact, each)
        if self.narrator and (tacit := tacit_answer(fact, self.session.world)) is not ABSENT:
            return tacit
        return self._as_before(fact, asked)

    def _as_before(self, pause: Request, asked: Asked) -> Value | Absent:
        """A later answer still applies to the same question about the same things, if it is one that can be given."""
        about = "" if isinstance(pause, Fact) else self._about()
        earlier = next((each for each in self.later if (each.asked, each.about) == (asked, about)), None)
        if earlier:
            self.later.remove(earlier)
        elif standing := [each for each in self.used if each.stands and (each.asked, each.about) == (asked, about)]:
            earlier = attrs.evolve(standing[-1], stands=False)
        else:
            return ABSENT
        value, self.parted = self._read(pause, attrs.evolve(earlier, early=False)), ""
        return value

    def _about(self) -> str:
        call = self._teller.chronicle.now.call
        return as_words(call.event.arguments) if call and isinstance(call.event, Called) else ""

    def _pass_step(self, asked: Asked) -> Absent | None:
        """A step is a place to stop only at the end of the answers, and only if the player wants that."""
        if self._unused and self._unused[-1].asked == asked:
            self._use(self._unused.pop())
        elif self.walk.every_step and not self._unused and all(each.early for each in self.facts):
            return ABSENT
        return None

    def _read(self, pause: Request, answer: Answer) -> Value | Absent:
        text = answer.text or ""
        if answer.text is None and isinstance(pause, Roll | Draw):
            text = as_words(chance_answer(pause, Dice.seeded(fresh_seed())))
        try:
            value, text = self._meant(pause, text)
        except WordError as error:
            complaint = [error.message, str(error.fix)]
            self.parted = (
                self.narrator.voice.statements(complaint) if self.narrator else "; ".join(filter(None, complaint))
            )
            return ABSENT
        self._use(attrs.evolve(answer, text=text, about="" if isinstance(pause, Fact) else self._about()))
        self.session.machine.pauses = 0
        return value

    def _meant(self, pause: Request, text: str) -> tuple[Value, str]:
        """With the words to keep for it: a label is kept as its word, which either view can read. Raises WordError."""
        if self.narrator is None:
            return read_answer(pause, text, self.session.world), text
        plain: Value | Absent = ABSENT
        with contextlib.suppress(WordError):
            plain = read_answer(pause, text, self.session.world)
        value = (
            plain if isinstance(pause, Roll) and plain is not ABSENT else self.narrator.question_for(pause).read(text)
        )
        if value == plain:
            return value, text
        return value, as_words(value)

    def _use(self, answer: Answer) -> None:
        self.used.append(answer)
        self.parts.append(len(self.session.moments))

    @property
    def counters(self) -> list[str]:
        """The units that it has met, where there is no scenario."""
        return counters_in(self.session.world) if self.walk.at_table else []

    @property
    def met(self) -> dict[str, str]:
        """The kind of each counter that the players first named in an answer."""
        world = self.session.world
        made = {event.unit for event in self.session.events() if isinstance(event, Made)}
        named = (unit for unit in self.counters if unit not in made and unit not in world.base.setup.units)
        return {unit: world[KIND, unit] for unit in named}

    @property
    def waiting(self) -> Request | AtStep | None:
        return None if self.error else self.session.waiting
