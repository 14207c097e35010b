"""Walking a flowchart. The page keeps the answers and sends them all each time, so the server keeps nothing.

That one idea gives undo, jumping back, surviving a restart, and replaying under rules that have just been edited.
Rolls and decisions are used in order, so long as each fits the step that asks. A fact is used whenever it is asked for,
and once: after a write, the rules may ask for it again.
"""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.analysis.measure import WHAT_CHANGED, read_measure
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.prospects import prospects
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source
from rulesdsl.book.model import Flowchart
from rulesdsl.book.types import Plain
from rulesdsl.engine.dice import Dice, fresh_seed
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Called, Event
from rulesdsl.engine.pauses import AtStep, Draw, Fact, Roll
from rulesdsl.engine.program import Mode
from rulesdsl.formats.settings import Situation
from rulesdsl.formats.words import WordError
from rulesdsl.play import position
from rulesdsl.play.answers import Question, chance_answer, option_word, read_answer, units_of
from rulesdsl.play.narration import change_text, nesting
from rulesdsl.play.policy import Choices
from rulesdsl.play.run import Mishap, Run, as_words
from rulesdsl.play.situations import lacking, situation
from rulesdsl.render.chances import warning_text
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.walked import walked
from rulesdsl.web import forms, logs
from rulesdsl.web.desk import Desk
from rulesdsl.web.forms import Json
from rulesdsl.web.scenes import scene
from rulesdsl.web.situations import Opening, drawn_world, setup_of
from rulesdsl.web.studies import chances_json

_MOST_LINES = 2_000
_MOST_CHARTS = 12


@attrs.frozen
class Answer:
    asked: str  # the sort of question and its step, or a fact's word
    text: str | None = None  # None has us roll or draw
    early: bool = False  # a fact that was given for the sake of the odds, before the rules asked for it


@attrs.frozen(kw_only=True)
class Walk(Opening):
    expression: str = ""  # in place of a flowchart
    answers: tuple[Answer, ...] = ()
    every_step: bool = False
    assumes: bool = False  # declared starts are taken without asking, as `run` and `odds` take them
    of: str = ""  # what its odds count


def _asked(pause: Question | AtStep) -> str:
    if isinstance(pause, Fact):
        return f"fact {pause.word}"
    return f"{pause if isinstance(pause, Roll) else type(pause).__name__.lower()} in {pause.site.name}"


class _Walker:
    """Mutable. Raises RulesError if the walk cannot start."""

    def __init__(self, desk: Desk, walk: Walk) -> None:
        opened = self.opened = desk.open(walk.book)
        self.project, self.walk = opened.project, walk
        setup = setup_of(opened, walk)
        table = walk.at_table and not walk.assumes
        self.program = self.project.program(Mode(traced=True, table=table))
        self.signature = None if walk.expression else self.project.flowchart(walk.flow)
        self.found: Situation = situation(self.program.schema, self.signature, setup, walk.words, table)
        if self.found.missing:
            raise lacking(self.found.missing)
        self.used: list[Answer] = []
        self.parts: list[Sequence[Event]] = []  # what happened at the start, and after each answer
        self.parted = ""  # why the next answer could not be used
        self.error: RunError | None = None
        self.facts = [each for each in walk.answers if each.asked.startswith("fact ")]  # those not used yet
        self.run: Run | None = None
        try:
            self._go()
        except RunError as error:
            self.error = error
            self.parts.append(error.events if isinstance(error, Mishap) else ())

    def _go(self) -> None:
        program, found = self.program, self.found
        if self.signature:
            frame = program.entry(self.signature.name, found.arguments)
        else:
            source = Source("the expression", self.walk.expression)
            program, frame = self.project.expression(program, source, found.setup.units)
        run = self.run = Run(program, program.start(found.setup), frame, 0, lambda *_: True)
        waiting = [each for each in reversed(self.walk.answers) if not each.asked.startswith("fact ")]
        self.parts.append(run.now.events)
        while (pause := run.waiting) is not None:
            if isinstance(pause, AtStep):
                if not self._pass_step(run, pause, waiting):
                    return
                continue
            while waiting and waiting[-1].asked.startswith("atstep ") and not isinstance(pause, Fact):
                waiting.pop()
            answer = self._take_fact(pause) if isinstance(pause, Fact) else waiting.pop() if waiting else None
            if answer is None or not self._give(run, pause, answer):
                return
        if left := [each for each in waiting if not each.asked.startswith("atstep ")]:
            self.parted = f"the flowchart now ends before the {left[-1].asked}"

    def _take_fact(self, pause: Fact) -> Answer | None:
        place = next((place for place, each in enumerate(self.facts) if each.asked == _asked(pause)), None)
        return None if place is None else self.facts.pop(place)

    def _pass_step(self, run: Run, pause: AtStep, waiting: list[Answer]) -> bool:
        """A step is a place to stop only at the end of the answers, and only if the player wants that."""
        if waiting and waiting[-1].asked == _asked(pause):
            self.used.append(waiting.pop())
            self.parts.append(())
        elif self.walk.every_step and not waiting and all(each.early for each in self.facts):
            return False
        run.machine.count_pause()
        run.supply(None)
        self.parts[-1] = (*self.parts[-1], *run.now.events)
        return True

    def _give(self, run: Run, pause: Question, answer: Answer) -> bool:
        if answer.asked != _asked(pause):
            self.parted = f"the rules now ask for the {_asked(pause)}, not the {answer.asked}"
            return False
        text = answer.text or ""
        if answer.text is None and isinstance(pause, Roll | Draw):
            text = as_words(chance_answer(pause, Dice.seeded(fresh_seed())))
        try:
            value = read_answer(pause, text, run.world)
        except WordError as error:
            self.parted = "; ".join(filter(None, [error.message, error.fix]))
            return False
        self.used.append(Answer(answer.asked, text))
        run.machine.pauses = 0
        run.supply(value)
        self.parts.append(run.now.events)
        return True

    @property
    def waiting(self) -> Question | AtStep | None:
        return self.run.waiting if self.run and not self.error else None

    def warnings(self) -> list[str]:
        if not (self.run and self.signature and self.found.setup.board):
            return []
        guards = self.opened.guards(self.program)
        objection = guards.objection(self.signature, self.run.world.start, self.found.arguments)
        return [warning_text(str(objection))] if objection else []

    def log(self) -> Iterator[Json]:
        """The first line after each answer says how many answers came before it."""
        depth = 0
        for number, events in enumerate(self.parts):
            for place, line in enumerate(logs.lines(self.project.book, events, depth)):
                yield line | {"part": number} | ({"back": number - 1} if number and not place else {})
            depth += nesting(events)

    def charts(self) -> list[Json]:
        """The flowcharts in progress, from the outermost in, and after them those that have been left."""
        book, events = self.project.book, [event for part in self.parts for event in part]
        stop = self.run.now.stop if self.run else None
        open_ = [site.routine for site in reversed(self.run.machine.chain())] if self.run and self.waiting else []
        called = [event.site.routine for event in events if isinstance(event, Called)]
        names = [name for name in dict.fromkeys([*open_, *called]) if isinstance(book.routines.get(name), Flowchart)]
        charts = []
        for name in names[: max(_MOST_CHARTS, len(open_))]:
            path, title = walked(diagram_of(book, name), events, stop), book.routines[name].signature.about.title
            marks = {"nodes": sorted(path.nodes), "edges": sorted(path.edges), "current": path.current}
            charts.append({"flow": name, "title": title, "open": name in open_, **marks})
        return charts


def walk(desk: Desk, request: Walk) -> Json:
    walker = _Walker(desk, request)
    run, pause, log = walker.run, walker.waiting, list(walker.log())[-_MOST_LINES:]
    tables = {line["cell"][0] for line in log if "cell" in line}
    drawn = None
    if run and not request.at_table:
        world = drawn_world(walker.program, run.world, request)
        drawn = scene(walker.program, world, position.map_markers(world), request.drawn)
    return {
        "answers": [attrs.asdict(each) for each in (*walker.used, *walker.facts)],
        "used": len(walker.used),
        "parted": walker.parted,
        "warnings": walker.warnings(),
        "log": log,
        "tables": {name: logs.grid(walker.project.book, name) for name in tables},
        "charts": walker.charts(),
        "question": {"asked": _asked(pause), **_question(pause, run)} if run and pause else None,
        "end": _end(walker, run) if run and not pause and not walker.error else None,
        "faults": logs.faults(walker.error.diagnostics if walker.error else ()),
        "scene": drawn,
    }


def _question(pause: Question | AtStep, run: Run) -> Json:
    if not isinstance(pause, AtStep):
        return forms.question(pause, run.world)
    about = pause.site.about
    return {"kind": "step", "prompt": about.title or pause.site.name, "step": pause.site.name, "cites": about.cites}


def _end(walker: _Walker, run: Run) -> Json:
    has_result = walker.signature is None or walker.signature.result is not Plain.NOTHING
    return {
        "refused": run.refused,
        "result": option_word(run.result) if has_result and run.refused is None else None,
        "changes": [change_text(*change) for change in run.changes()],
    }


def chances(desk: Desk, request: Walk) -> Json:
    """The odds from where a walk stands."""
    walker = _Walker(desk, request)
    run, signature = walker.run, walker.signature
    if run is None or walker.waiting is None:
        raise RulesError(Diagnostic("the walk is over"))
    measure, world = WHAT_CHANGED, run.world
    if signature:
        arguments, text = walker.found.arguments, request.of or None
        measure = read_measure(walker.project, walker.program, world.start, signature, arguments, text, units_of(world))
    known = {each.asked.removeprefix("fact "): each.text or "" for each in reversed(walker.facts)}
    try:
        found = prospects(run, measure, Choices(random=True), None, known, also_changes=not request.of)
    except NeedsFact as need:
        return {"needs": {"asked": _asked(need.fact), **forms.question(need.fact, world)}}
    # A bare yes or no means little without its title, so then what changes is shown first.
    tables = found.tables[:: -1 if measure.type is Plain.BOOL else 1]
    return {
        "tables": [chances_json(each, rows) for each, rows in tables],
        "assumed": [f"{fact.prompt} {option_word(value)}" for fact, value in found.assumed if value != fact.word],
    }
