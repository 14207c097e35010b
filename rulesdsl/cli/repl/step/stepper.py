"""The state of `step`: the flowchart and words chosen so far, its session, and the prompts to go back to.

Between two prompts it answers whatever the command line has settled, and gathers the lines to be told.
"""

import sys
from collections.abc import Callable

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import Plain
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.step import start_questions
from rulesdsl.cli.repl.step.breaks import Breaks
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Answered, Event
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.pauses import AtStep, Draw, Fact, Manual, Request, Roll
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Site
from rulesdsl.formats.settings import Missing, Situation
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.log.narration import LogLine, Tone, heading, narrate, nesting, reversal
from rulesdsl.play.policies.scripted import Choices, Script, prepared
from rulesdsl.play.questions.question import Question
from rulesdsl.play.session import Session
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.play.telling.chronicle import Seen
from rulesdsl.play.telling.futures import fact_wanted_first
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.telling.sayer import Sayer, subjects_at
from rulesdsl.project.project import Project
from rulesdsl.wording.english import in_english
from rulesdsl.wording.values import option_word

# A pace is the most flowcharts that may be in progress for the run to stop at a step.
EVERY_STEP = sys.maxsize
NO_STEP = 0


@attrs.frozen(kw_only=True)
class StepOptions:
    """What the command line settled."""

    project: Project
    program: Program
    setup: Setup
    choices: Choices
    limits: Limits
    seed: int
    assumes: bool  # declared defaults are taken without asking
    for_person: bool = False  # and no script, whose answers must be asked for in the order that the rules need them

    @property
    def table(self) -> bool:
        return self.program.compiled.mode.table


@attrs.frozen(kw_only=True)
class Bookmark:
    """Where things stood at one prompt."""

    signature: Signature | None
    words: tuple[str, ...]
    script: Script  # never used up itself: the stepper takes its `rest()`
    pace: int
    search: str = ""  # what the list of flowcharts is narrowed by
    moments: int = 0  # that the session had
    indent: int = 0  # flowcharts that have been told of and have not ended
    seeded: bool = False  # something has been left to the seed
    error: RunError | None = None


class UnfitScript(RulesError):
    """A roll or answer of the command line does not fit. Undo would only meet it again, so it ends the command."""


class Stepper:
    """Mutable. `now` and `session` always agree. Every move raises UnfitScript."""

    def __init__(self, plan: StepOptions, breaks: Breaks, first: Bookmark) -> None:
        self.plan = plan
        self.breaks = breaks
        self.rolls_for_player = False
        self._heeds_breaks = True
        self.now = first
        self.session: Session | None = None
        self.earlier: list[Bookmark] = []
        self.narrator: Narrator | None = None
        self._lines: list[LogLine] = []
        self._untold: list[Seen] = []  # the same, for the narrator

    @property
    def waiting(self) -> Request | AtStep | None:
        return self.session.waiting if self.session and not self.now.error else None

    @property
    def over(self) -> bool:
        return self.now.error is not None or (self.session is not None and self.session.waiting is None)

    @property
    def depth(self) -> int:
        return self.session.machine.depth if self.session else 1

    def situation(self, *more: str) -> Situation:
        """Raises RulesError if the words, with any `more`, do not fit the flowchart."""
        plan, now = self.plan, self.now
        words = (*now.words, *more) if now.signature else ()
        return situation(plan.program.schema, now.signature, plan.setup, words, plan.table)

    def missing(self) -> Missing | None:
        """The next thing that must be known before the chosen flowchart can start."""
        assert self.now.signature is not None
        found = self.situation()
        if self.plan.table and not self.plan.setup.units:
            kind = start_questions.unsettled_kind(self.plan.project, self.now.signature, found, self.now.words)
            if kind:
                return kind
        return found.missing[0] if found.missing else None

    def tell(self, last_only: bool = False) -> None:
        """What has happened since it last told."""
        lines, self._lines = self._lines, []
        if reader.is_author() or self.narrator is None:
            self._untold = []
            (output.tell_last if last_only else output.tell)(lines)
            return
        settled = self.narrator.settled()
        history = [each for each in self._untold if each.moment < settled]
        del self._untold[: len(history)]
        if last_only:
            story_output.tell_last(self.narrator, history)
        else:
            story_output.tell(self.narrator.tell(history, Pace.STEPS))

    def question(self) -> Question | None:
        if self.session is None or self.narrator is None:
            return None
        return self.session.question() if reader.is_author() else self.narrator.question()

    def sayer(self) -> Sayer:
        """Before the run has started, too."""
        if self.narrator:
            return self.narrator.sayer
        program, signature = self.plan.program, self.now.signature
        world = program.world(program.base_world(self.situation().setup))
        return reader.sayer(program, lambda: world, signature.name if signature else "")

    @property
    def indent(self) -> str:
        return output.indentation(2 * self.now.indent if reader.is_author() else 0)

    def set_pace(self, pace: int) -> None:
        self.now = attrs.evolve(self.now, pace=pace)

    def go_on(self) -> None:
        """Start, if all that that needs is known, and run to the first prompt."""
        plan, signature = self.plan, self.now.signature
        if signature and not self.missing():
            start = start_flowchart(plan.program, signature, self.situation(), plan.limits)
            foresight = fact_wanted_first if plan.for_person and not reader.is_author() else None
            self.session = Session(start, plan.seed, halts=self._halts, foresight=foresight)
            self.narrator = reader.narrator(self.session)
            self._run_on(lambda session: None)

    def choose(self, choice: Signature | start_questions.FlowchartSearch) -> None:
        """Raises RulesError if the command line's words do not fit that flowchart."""
        if isinstance(choice, start_questions.FlowchartSearch):
            self._move(attrs.evolve(self.now, search=choice.text))
        else:
            situation(self.plan.program.schema, choice, self.plan.setup, self.now.words, self.plan.table)
            self._move(attrs.evolve(self.now, signature=choice))
        self.go_on()

    def add_word(self, word: str) -> None:
        self._move(attrs.evolve(self.now, words=(*self.now.words, word)))
        self.go_on()

    def pass_step(self, pace: int, heed_breaks: bool = True) -> None:
        self._move(attrs.evolve(self.now, pace=pace))
        self._heeds_breaks = heed_breaks
        self._run_on(lambda session: session.answer(None))
        self._heeds_breaks = True

    def answer(self, answer: Value | Absent, typed: str = "") -> None:
        """ABSENT leaves a roll or draw to our dice. An answer is not told again if what was `typed` makes it plain."""
        if answer is ABSENT:
            self._move(attrs.evolve(self.now, seeded=True))
            self._run_on(Session.throw)
        else:
            self._move(self.now)
            self._run_on(lambda session: session.answer(answer), _speaks_for_itself(self.waiting, answer, typed))

    def undo(self, prompts: int) -> list[str]:
        """Go back, and give the changes that this makes to the position."""
        self.now, self._lines, self._untold, session = self.earlier[-prompts], [], [], self.session
        del self.earlier[-prompts:]
        if session is None or self.narrator is None:
            return []
        if reader.is_author():
            changes = [in_english(reversal(*change)) for change in session.changes(self.now.moments)]
        else:
            changes = list(self.narrator.reversal(self.now.moments))
        if self.now.moments:
            session.go_back(self.now.moments - 1)
            chronicle = self.narrator.chronicle
            self._untold = chronicle.seen[chronicle.start_of(self.narrator.settled()) :]
        else:
            self.session = self.narrator = None
        return changes

    def retell_place(self) -> None:
        if self.session is None or self.narrator is None:
            return
        here = self.session.machine.chain()[0]
        if reader.is_author():
            tone = Tone.STEP if here.step else Tone.FLOWCHART
            self._lines.append(LogLine(max(0, 2 * self.now.indent - 1), tone, heading(here), here.about.cites))
        else:
            story_output.line(
                story_output.STEP_MARK + self.narrator.place(here), here.about.cites, fg="cyan", bold=True
            )

    def _move(self, bookmark: Bookmark) -> None:
        self.earlier.append(self.now)
        self.now = bookmark

    def _halts(self, step: Site, depth: int) -> bool:
        if self._heeds_breaks and step in self.breaks:
            return True
        hides = self.plan.program.schema.vocabulary.hides
        is_passed_over = self.plan.for_person and not reader.is_author() and any(map(hides, subjects_at(step)))
        return depth <= self.now.pace and not is_passed_over

    def _run_on(self, move: Callable[[Session], object], is_plain: bool = False) -> None:
        """Make the player's move, and then every one that is settled."""
        session = self.session
        assert session is not None
        move(session)
        typed, session.machine.pauses = len(session.moments), 0
        try:
            session.play_on(lambda pause: self._settled(session, pause))
        except RunError as endless:
            self.now = attrs.evolve(self.now, error=endless)
        finally:
            for index in range(self.now.moments, len(session.moments)):
                self._gather(session, index, is_plain and index < typed, index >= typed)
        if session.error:
            self.now = attrs.evolve(self.now, error=session.error)

    def _settled(self, session: Session, pause: Request | AtStep) -> Value | Absent:
        """The answer that need not be asked for, if there is one."""
        if isinstance(pause, AtStep):
            return ABSENT
        if isinstance(pause, Fact):
            return pause.default if self.plan.assumes else ABSENT
        script, dice = self.now.script.rest(), session.dice.state
        try:
            answer = prepared(pause, session, script, self.plan.choices)
        except Fault as fault:
            raise UnfitScript(*session.machine.error(fault).diagnostics) from None
        if answer is ABSENT and self.rolls_for_player and isinstance(pause, Roll | Draw):
            answer = session.chance(pause)
        if answer is not ABSENT:
            self.now = attrs.evolve(self.now, script=script, seeded=self.now.seeded or session.dice.state != dice)
        return answer

    def _gather(self, session: Session, index: int, is_plain: bool, is_settled: bool) -> None:
        moment = session.moments[index]
        asked = session.moments[index - 1].stop if index else None

        def as_told(event: Event, keeps_rolls: bool) -> Event | None:
            if not (isinstance(event, Answered) and event.pause is asked) or (keeps_rolls and isinstance(asked, Roll)):
                return event
            return None if is_plain else attrs.evolve(event, assumed=is_settled and isinstance(asked, Fact))

        events = [told for event in moment.events if (told := as_told(event, keeps_rolls=False))]
        self._lines += narrate(events, self.plan.program.schema, self.now.indent)
        assert self.narrator is not None
        for seen in self.narrator.chronicle.of_moment(index):
            if told := as_told(seen.event, keeps_rolls=True):  # since its line says what came of it
                is_answer = isinstance(told, Answered) and told.pause is asked
                self._untold.append(
                    attrs.evolve(seen, event=told, was_just_asked=not is_settled) if is_answer else seen
                )
        self.now = attrs.evolve(self.now, moments=index + 1, indent=self.now.indent + nesting(events))


def _speaks_for_itself(pause: Request | AtStep | None, answer: Value, typed: str) -> bool:
    if isinstance(pause, Roll):
        return pause.count == 1
    if isinstance(answer, bool):
        return not typed.isdecimal()
    return not typed or by_hand(pause) or typed.casefold() == option_word(answer).casefold()


def by_hand(pause: Request | AtStep | None) -> bool:
    return isinstance(pause, Manual) and pause.type is Plain.NOTHING
