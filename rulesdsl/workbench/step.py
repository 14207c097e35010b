"""The Step tool's handlers. The page keeps a walk's answers and sends them all each time, so we keep nothing.

That one idea gives undo, jumping back, surviving a restart, and replaying under rules that have just been edited.
Rolls and decisions are used in order, so long as each fits the step that asks. A fact is used whenever it is asked for,
and once: after a write, the rules may ask for it again.
"""

import bisect
import contextlib
import itertools
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.measure import WHAT_CHANGED, read_measure
from rulesdsl.analysis.odds.from_session import prospects
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.outcome_words import WHAT_HAPPENS, OutcomeWords
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source
from rulesdsl.book.model import Flowchart
from rulesdsl.book.types import Plain
from rulesdsl.engine.dice import Dice, fresh_seed
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Called
from rulesdsl.engine.pauses import AtStep, Draw, Fact, Request, Roll
from rulesdsl.engine.program import Mode, Program, Start
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.history import Registers
from rulesdsl.play.log.narration import change, nesting
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.play.questions.answers import chance_answer, read_answer, units_of
from rulesdsl.play.questions.question import QuestionKind, kind_of, question_for
from rulesdsl.play.session import Session
from rulesdsl.play.start import lacking, situation, start_expression, start_flowchart
from rulesdsl.play.telling.endings import Ending
from rulesdsl.play.telling.futures import fact_wanted_first
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.render.chances import warning_text
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.trail import walked
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import as_words, option_word
from rulesdsl.workbench import controls, logs
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.map_scene import Scene
from rulesdsl.workbench.odds import BarTable, bars_by_answer
from rulesdsl.workbench.start_form import StartRequest, scene_of, setup_of
from rulesdsl.workbench.tables import TableShown

_MOST_LINES = 2_000
_MOST_CHARTS = 12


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
    early: bool = False  # a fact that was given for the sake of the odds, before the rules asked for it


@attrs.frozen(kw_only=True)
class Walk(StartRequest):
    expression: str = ""  # in place of a flowchart
    answers: tuple[Answer, ...] = ()
    every_step: bool = False
    assumes: bool = False  # declared starts are taken without asking, as `run` and `odds` take them
    of: str = ""  # what its odds count


@attrs.frozen(kw_only=True)
class AskedCard(controls.QuestionCard):
    asked: Asked


@attrs.frozen
class Trail:
    """The way through one flowchart, to be marked on its diagram."""

    flow: str
    title: str
    open: bool  # it is still in progress
    nodes: Sequence[str]
    edges: Sequence[str]
    current: str | None


@attrs.frozen
class WalkEnd:
    refused: str | None
    result: str | None
    changes: Sequence[str]


@attrs.frozen(kw_only=True)
class WalkSeen:
    answers: Sequence[Answer]  # those that were used, and then the facts that have not been asked for yet
    used: int
    parted: str
    warnings: Sequence[str]
    log: Sequence[logs.LogEntry]
    tables: Mapping[str, TableShown | None]
    charts: Sequence[Trail]
    question: AskedCard | None
    end: WalkEnd | None  # for an author
    ending: Ending | None  # for a player
    faults: Sequence[logs.Problem]
    scene: Scene | None


@attrs.frozen
class OddsFromHere:
    tables: Sequence[BarTable]
    assumed: Sequence[str]


@attrs.frozen
class FactNeeded:
    needs: AskedCard


class _Walker:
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
        self._parts = [0]  # the first moment of what happened at the start, and after each answer
        foresight = None if walk.reader.author else self._foresee
        self.session = Session(self._start(), halts=lambda *_: True, foresight=foresight)
        self.narrator = self.interpreter.narrator(self.session)
        try:
            self.session.play_on(self._answer)
            self.error = self.session.error
        except RunError as endless:
            self.error = endless
        left = [each for each in self._unused if each.asked.kind is not QuestionKind.STEP]
        if left and not (self.error or self.waiting):
            self.parted = f"the flowchart now ends before the {left[-1].asked}"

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
        fact = fact_wanted_first(program, world, registers, roll) if self.facts or not is_made else None
        return fact if fact and (not is_made or any(each.asked == Asked.of(fact) for each in self.facts)) else None

    def _answer(self, pause: Request | AtStep) -> Value | Absent:
        asked, unused = Asked.of(pause), self._unused
        if isinstance(pause, AtStep):
            return self._pass_step(asked)
        if isinstance(pause, Fact):
            place = next((place for place, each in enumerate(self.facts) if each.asked == asked), None)
            return ABSENT if place is None else self._read(pause, self.facts.pop(place))
        while unused and unused[-1].asked.kind is QuestionKind.STEP:
            unused.pop()
        if unused and unused[-1].asked != asked:
            self.parted = f"the rules now ask for the {asked}, not the {unused[-1].asked}"
        return self._read(pause, unused.pop()) if unused and not self.parted else ABSENT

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
        self._use(Answer(answer.asked, text))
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
        self._parts.append(len(self.session.moments))

    @property
    def waiting(self) -> Request | AtStep | None:
        return None if self.error else self.session.waiting

    def warnings(self) -> list[str]:
        if not (self.signature and self.found.setup.board):
            return []
        guards = self.loaded.guards(self.program)
        objection = guards.objection(self.signature, self.session.world.base, self.found.arguments)
        if objection is None or self.narrator is None:
            return [warning_text(str(objection))] if objection else []
        voice = self.narrator.voice
        action, reason = voice.title(objection.action.name), voice(message_of(objection.reason))
        warning = voice.sentence(voice.say(Phrase.WOULD_BE_REFUSED, action=action, reason=reason))
        return [" ".join([warning, *(f"@{cite}" for cite in objection.cites)])]

    def log(self) -> Iterator[logs.LogEntry]:
        return self._story(self.narrator) if self.narrator else self._trace()

    def _story(self, narrator: Narrator) -> Iterator[logs.LogEntry]:
        """The first entry that an answer led to goes back to its question."""
        answers = {moment: number for number, moment in enumerate(self._parts[1:])}
        for told in narrator.story(pace=Pace.STEPS):
            part = bisect.bisect_right(self._parts, told.moment) - 1
            yield attrs.evolve(logs.entry(told), part=part, back=answers.pop(told.moment, None))

    def _trace(self) -> Iterator[logs.LogEntry]:
        depth, moments = 0, self.session.moments
        for number, (first, end) in enumerate(itertools.pairwise([*self._parts, len(moments)])):
            events = [event for moment in moments[first:end] for event in moment.events]
            for place, line in enumerate(logs.lines(self.project.book, events, depth)):
                yield attrs.evolve(line, part=number, back=number - 1 if number and not place else None)
            depth += nesting(events)

    def charts(self) -> list[Trail]:
        """The flowcharts in progress, from the outermost in, and after them those that have been left."""
        book, session, events = self.project.book, self.session, self.session.events()
        stops = (each.game.put_off or each.stop for each in reversed(session.moments))
        stop = next((each for each in stops if not isinstance(each, RunError)), None)
        voice = self.interpreter.voice(book.schema)
        open_ = [site.routine for site in reversed(session.machine.chain())] if self.waiting else []
        called = [event.site.routine for event in events if isinstance(event, Called)]
        names = [name for name in dict.fromkeys([*open_, *called]) if isinstance(book.routines.get(name), Flowchart)]
        if voice:
            names = [name for name in names if name == self.walk.flow or not book.schema.vocabulary.hides(name)]
        charts = []
        for name in names[: max(_MOST_CHARTS, len(open_))]:
            path = walked(diagram_of(book, name, author=voice is None, voice=voice), events, stop)
            title = voice.title(name) if voice else book.routines[name].signature.about.title
            charts.append(Trail(name, title, name in open_, sorted(path.nodes), sorted(path.edges), path.current))
        return charts

    def question(self, pause: Request | AtStep) -> AskedCard:
        """That which it waits for, or a fact that it has not come to."""
        other = pause if isinstance(pause, Fact) else None
        card = controls.card(question_for(pause, self.session.world), self.narrator, other)
        return AskedCard(**attrs.asdict(card, recurse=False), asked=Asked.of(pause))

    def assumption(self, fact: Fact, value: Value) -> str:
        if self.narrator is None:
            return f"{fact.prompt} {option_word(value)}"
        voice, question = self.narrator.voice, self.narrator.question_for(fact).prompt
        return voice.say(Phrase.ANSWERED, question=question, answer=voice.value(value, fact.type))


def walk(cache: BookCache, request: Walk) -> WalkSeen:
    walker = _Walker(cache, request)
    session, pause, log = walker.session, walker.waiting, list(walker.log())[-_MOST_LINES:]
    narrator, is_over = walker.narrator, not (pause or walker.error)
    return WalkSeen(
        answers=(*walker.used, *walker.facts),
        used=len(walker.used),
        parted=walker.parted,
        warnings=walker.warnings(),
        log=log,
        tables=logs.tables_read(walker.project.book, log, narrator.voice if narrator else None),
        charts=walker.charts(),
        question=walker.question(pause) if pause else None,
        end=_end(walker) if is_over and not narrator else None,
        ending=_ending(walker, narrator) if is_over and narrator else None,
        faults=logs.faults(walker.error.diagnostics if walker.error else ()),
        scene=None if request.at_table else scene_of(walker.program, session.world, request, walker.interpreter),
    )


def _ending(walker: _Walker, narrator: Narrator) -> Ending:
    """An expression has no words of its own, so its value is told."""
    ending, voice = narrator.ending(), narrator.voice
    if walker.signature or ending.is_refusal:
        return ending
    result = voice.topic(voice.say(Phrase.RESULT), voice.value(walker.session.result, Plain.UNKNOWN))
    return attrs.evolve(ending, happened=(voice.sentence(result),))


def _end(walker: _Walker) -> WalkEnd:
    session = walker.session
    has_result = walker.signature is None or walker.signature.result is not Plain.NOTHING
    result = option_word(session.result) if has_result and session.refused is None else None
    return WalkEnd(session.refused, result, [in_english(change(*each)) for each in session.changes()])


def chances(cache: BookCache, request: Walk) -> OddsFromHere | FactNeeded:
    """The odds from where a walk stands."""
    walker = _Walker(cache, request)
    session, signature = walker.session, walker.signature
    if walker.waiting is None:
        raise RulesError(Diagnostic("the walk is over"))
    narrator, world, arguments = walker.narrator, session.world, walker.found.arguments
    measure, changes = WHAT_CHANGED, WHAT_HAPPENS if narrator else WHAT_CHANGED
    if signature:
        text = request.of or None
        measure = read_measure(walker.project, walker.program, world.base, signature, arguments, text, units_of(world))
    measure = changes if measure is WHAT_CHANGED else measure
    known = {each.asked.subject: each.text or "" for each in reversed(walker.facts)}
    try:
        found = prospects(session, measure, Choices(random=True), None, known, None if request.of else changes)
    except NeedsFact as need:
        return FactNeeded(walker.question(need.fact))
    words = OutcomeWords(narrator.sayer, found.world, signature, arguments) if narrator else None
    # A bare yes or no means little without its title, so then what changes is shown first.
    tables = found.tables[:: -1 if measure.type is Plain.BOOL else 1]
    assumed = [walker.assumption(fact, value) for fact, value in found.assumed if value != fact.word]
    return OddsFromHere([bars_by_answer(words.spoken(each) if words else each, rows) for each, rows in tables], assumed)
