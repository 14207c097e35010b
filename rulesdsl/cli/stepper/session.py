"""One sitting with a rulebook: how far it has come, and how to go on or back. It reads no input.

Each prompt that the player has been shown is a Stop, which is plain data, so undo is going back to an earlier one.
Between two stops the session answers whatever the command line has settled, and gathers the lines to be told.
"""

import sys
from collections.abc import Sequence

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import Plain
from rulesdsl.cli.stepper import opening
from rulesdsl.cli.stepper.breaks import Breaks
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Event
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.pauses import AtStep, Draw, Fact, Manual, Roll
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Site
from rulesdsl.formats.settings import Missing, Situation
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.answers import Question, option_word
from rulesdsl.play.narration import Line, Tone, heading, narrate, nesting, reversal_text
from rulesdsl.play.policy import Choices, Script
from rulesdsl.play.run import Mishap, Moment, Run
from rulesdsl.play.situations import situation
from rulesdsl.project.project import Project

# A pace is the most flowcharts that may be in progress for the run to stop at a step.
EVERY_STEP = sys.maxsize
NO_STEP = 0


@attrs.frozen(kw_only=True)
class Plan:
    """What the command line settled."""

    project: Project
    program: Program
    setup: Setup
    choices: Choices
    limits: Limits
    seed: int
    assumes: bool  # declared defaults are taken without asking

    @property
    def table(self) -> bool:
        return self.program.compiled.mode.table


@attrs.frozen(kw_only=True)
class Stop:
    signature: Signature | None
    words: tuple[str, ...]
    script: Script  # never used up itself: the session takes its `rest()`
    pace: int
    search: str = ""  # what the list of flowcharts is narrowed by
    moment: Moment | None = None
    indent: int = 0  # flowcharts that have been told of and have not ended
    seeded: bool = False  # something has been left to the seed
    error: RunError | None = None  # `moment` is then the last one before it


class Misgiven(RulesError):
    """A roll or answer of the command line does not fit. Undo would only meet it again, so it ends the session."""


class Session:
    """Mutable. `now` and `run` always agree."""

    def __init__(self, plan: Plan, breaks: Breaks, first: Stop) -> None:
        self.plan = plan
        self.breaks = breaks
        self.rolls_for_player = False
        self._heeds_breaks = True
        self.now = first
        self.run: Run | None = None
        self.earlier: list[Stop] = []
        self._lines: list[Line] = []

    @property
    def waiting(self) -> Question | AtStep | None:
        return self.run.waiting if self.run and not self.now.error else None

    @property
    def over(self) -> bool:
        return self.now.error is not None or (self.run is not None and self.run.waiting is None)

    @property
    def depth(self) -> int:
        return self.run.machine.depth if self.run else 1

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
            kind = opening.unsettled_kind(self.plan.project, self.now.signature, found, self.now.words)
            if kind:
                return kind
        return found.missing[0] if found.missing else None

    def take_lines(self) -> list[Line]:
        """What has happened since they were last taken."""
        lines, self._lines = self._lines, []
        return lines

    def set_pace(self, pace: int) -> None:
        self.now = attrs.evolve(self.now, pace=pace)

    def go_on(self) -> None:
        """Run to the next stop. Raises Misgiven, as does every move."""
        run = self.run or self._start()
        if run is None:
            return
        run.machine.pauses = 0
        while settled := self._settled(run):
            self._supply(run, *settled)

    def choose(self, choice: Signature | opening.Search) -> None:
        """Raises RulesError if the command line's words do not fit that flowchart."""
        if isinstance(choice, opening.Search):
            self._move(attrs.evolve(self.now, search=choice.text))
        else:
            situation(self.plan.program.schema, choice, self.plan.setup, self.now.words, self.plan.table)
            self._move(attrs.evolve(self.now, signature=choice))
        self.go_on()

    def add_word(self, word: str) -> None:
        self._move(attrs.evolve(self.now, words=(*self.now.words, word)))
        self.go_on()

    def pass_step(self, pace: int, heed_breaks: bool = True) -> None:
        assert self.run is not None
        self._move(attrs.evolve(self.now, pace=pace))
        self._heeds_breaks = heed_breaks
        self._supply(self.run, None, "")
        self.go_on()
        self._heeds_breaks = True

    def answer(self, answer: Value | Absent, typed: str = "") -> None:
        """ABSENT leaves a roll or draw to our dice. An answer is not told again if what was `typed` makes it plain."""
        assert self.run is not None
        plain = answer is not ABSENT and _speaks_for_itself(self.waiting, answer, typed)
        self._move(self.now)
        self._supply(self.run, answer, None if plain else "")
        self.go_on()

    def undo(self, stops: int) -> list[str]:
        """Go back, and give the changes that this makes to the position."""
        stop, run = self.earlier[-stops], self.run
        del self.earlier[-stops:]
        self.now, self._lines = stop, []
        if run is None:
            return []
        changes = list(run.changes(stop.moment))
        while run.now is not stop.moment and run.undo():
            pass
        if stop.moment is None:
            self.run = None
        return [reversal_text(*change) for change in changes]

    def retell_place(self) -> None:
        if self.run:
            here = self.run.machine.chain()[0]
            tone = Tone.STEP if here.step else Tone.FLOWCHART
            self._lines.append(Line(max(0, 2 * self.now.indent - 1), tone, heading(here), here.about.cites))

    def _move(self, stop: Stop) -> None:
        self.earlier.append(self.now)
        self.now = stop

    def _start(self) -> Run | None:
        plan, signature = self.plan, self.now.signature
        if signature is None or self.missing():
            return None
        found = self.situation()
        start, frame = plan.program.start(found.setup, plan.limits), plan.program.entry(signature.name, found.arguments)
        try:
            self.run = Run(plan.program, start, frame, plan.seed, self._halts)
        except RunError as error:
            self._fail(error)
        else:
            self._arrive(self.run)
        return self.run

    def _halts(self, step: Site, depth: int) -> bool:
        return depth <= self.now.pace or (self._heeds_breaks and step in self.breaks)

    def _settled(self, run: Run) -> tuple[Value | Absent, str] | None:
        """The answer that need not be asked for, if there is one, and a remark on it."""
        pause = self.waiting
        if pause is None or isinstance(pause, AtStep):
            return None
        if isinstance(pause, Fact):
            return (pause.default, " (assumed)") if self.plan.assumes and pause.default is not ABSENT else None
        script, dice = self.now.script.rest(), run.dice.state
        try:
            answer = run.prepared(pause, script, self.plan.choices)
        except Fault as fault:
            raise Misgiven(*run.machine.error(fault).diagnostics) from None
        if answer is ABSENT:
            return (ABSENT, "") if self.rolls_for_player and isinstance(pause, Roll | Draw) else None
        self.now = attrs.evolve(self.now, script=script, seeded=self.now.seeded or run.dice.state != dice)
        return answer, ""

    def _supply(self, run: Run, answer: Value | Absent, remark: str | None) -> None:
        """`remark` is added to the answer's line; None leaves that line out."""
        first = len(self._lines)
        try:
            run.machine.count_pause()
            if answer is ABSENT:
                self.now = attrs.evolve(self.now, seeded=True)
                run.roll()
            else:
                run.supply(answer)
        except RunError as error:
            self._fail(error)
        else:
            self._arrive(run)
        told = self._lines[first : first + 1]
        if told and told[0].tone is Tone.ANSWER and remark != "":
            self._lines[first : first + 1] = (
                [] if remark is None else [attrs.evolve(told[0], text=told[0].text + remark)]
            )

    def _arrive(self, run: Run) -> None:
        self._gather(run.now.events)
        self.now = attrs.evolve(self.now, moment=run.now, indent=self.now.indent + nesting(run.now.events))

    def _fail(self, error: RunError) -> None:
        self._gather(error.events if isinstance(error, Mishap) else ())
        self.now = attrs.evolve(self.now, error=error)

    def _gather(self, events: Sequence[Event]) -> None:
        self._lines += narrate(events, self.plan.program.schema, self.now.indent)


def _speaks_for_itself(pause: Question | AtStep | None, answer: Value, typed: str) -> bool:
    if isinstance(pause, Roll):
        return pause.count == 1
    if isinstance(answer, bool):
        return not typed.isdecimal()
    return not typed or by_hand(pause) or typed.casefold() == option_word(answer).casefold()


def by_hand(pause: Question | AtStep | None) -> bool:
    return isinstance(pause, Manual) and pause.type is Plain.NOTHING
