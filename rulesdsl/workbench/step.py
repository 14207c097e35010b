"""The Step tool's handlers: what a page is shown of a walk, and its odds."""

import bisect
import itertools
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.measure import WHAT_CHANGED, read_measure
from rulesdsl.analysis.odds.from_session import prospects
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.outcome_words import WHAT_HAPPENS, OutcomeWords
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.book.model import Flowchart
from rulesdsl.book.types import Plain
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.events import Answered, Called
from rulesdsl.engine.pauses import AtStep, Fact, Request
from rulesdsl.kernel.values import Value
from rulesdsl.play.log.narration import change, nesting
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.questions.question import question_for
from rulesdsl.play.table.counters import as_it_stands
from rulesdsl.play.telling.endings import Ending
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.render.chances import warning_text
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.trail import walked
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import option_word
from rulesdsl.workbench import controls, logs
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.map_scene import Scene
from rulesdsl.workbench.odds import BarTable, bars_by_answer
from rulesdsl.workbench.start_form import scene_of
from rulesdsl.workbench.tables import TableShown
from rulesdsl.workbench.walker import Answer, Asked, Walk, Walker

_MOST_LINES = 2_000
_MOST_CHARTS = 12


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
    later: Sequence[Answer]  # those that may yet apply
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
    counters: Mapping[str, Mapping[str, str] | None]  # at the end of a walk at the table: each as it now stands
    met: Mapping[str, str]  # the kind of each counter that was first named on the way


@attrs.frozen
class OddsFromHere:
    tables: Sequence[BarTable]
    assumed: Sequence[str]


@attrs.frozen
class FactNeeded:
    needs: AskedCard


class ShownWalk(Walker):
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
        answers = {moment: number for number, moment in enumerate(self.parts[1:])}
        sheets = {moment: each.since for moment, each in zip(self.parts[1:], self.used, strict=True) if each.early}
        for told in narrator.story(pace=Pace.STEPS):
            part = bisect.bisect_right(self.parts, told.moment) - 1
            is_a_fact = isinstance(told.event, Answered) and isinstance(told.event.pause, Fact)
            sheet = sheets.get(told.moment) if is_a_fact else None
            yield attrs.evolve(logs.entry(told), part=part, back=answers.pop(told.moment, None), sheet=sheet)

    def _trace(self) -> Iterator[logs.LogEntry]:
        depth, moments = 0, self.session.moments
        for number, (first, end) in enumerate(itertools.pairwise([*self.parts, len(moments)])):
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
        answer = QuestionTeller(self.narrator.sayer).answer(fact, value, lambda: self.session.world)
        return voice.say(Phrase.ANSWERED, question=question, answer=answer)


def walk(cache: BookCache, request: Walk) -> WalkSeen:
    return shown(ShownWalk(cache, request))


def shown(walker: ShownWalk, *, with_charts: bool = True) -> WalkSeen:
    request, session, pause, log = walker.walk, walker.session, walker.waiting, list(walker.log())[-_MOST_LINES:]
    narrator, is_over = walker.narrator, not (pause or walker.error)
    return WalkSeen(
        answers=(*walker.used, *walker.facts),
        used=len(walker.used),
        later=() if is_over else walker.later,
        counters={unit: as_it_stands(session.world, unit) for unit in walker.counters if is_over},
        met=walker.met,
        parted=walker.parted,
        warnings=walker.warnings(),
        log=log,
        tables=logs.tables_read(walker.project.book, log, narrator.voice if narrator else None),
        charts=walker.charts() if with_charts else (),
        question=walker.question(pause) if pause else None,
        end=_end(walker) if is_over and not narrator else None,
        ending=_ending(walker, narrator) if is_over and narrator else None,
        faults=logs.faults(walker.error.diagnostics if walker.error else ()),
        scene=None if request.at_table else scene_of(walker.program, session.world, request, walker.interpreter),
    )


def _ending(walker: ShownWalk, narrator: Narrator) -> Ending:
    """An expression has no words of its own, so its value is told."""
    ending, voice = narrator.ending(), narrator.voice
    if walker.signature or ending.is_refusal:
        return ending
    result = voice.topic(voice.say(Phrase.RESULT), voice.value(walker.session.result, Plain.UNKNOWN))
    return attrs.evolve(ending, happened=(voice.sentence(result),))


def _end(walker: ShownWalk) -> WalkEnd:
    session = walker.session
    has_result = walker.signature is None or walker.signature.result is not Plain.NOTHING
    result = option_word(session.result) if has_result and session.refused is None else None
    return WalkEnd(session.refused, result, [in_english(change(*each)) for each in session.changes()])


def chances(cache: BookCache, request: Walk) -> OddsFromHere | FactNeeded:
    """The odds from where a walk stands."""
    walker = ShownWalk(cache, request)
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
