"""The Odds tool's handler: exact odds, estimates and sweeps."""

import re
from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.query import Odds, odds
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.odds_request import OddsRequest
from rulesdsl.analysis.outcome_words import OutcomeWords
from rulesdsl.analysis.simulation.runs import simulate
from rulesdsl.analysis.simulation.tallies import Tally
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.numbers import format_number
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import split_words
from rulesdsl.play.questions.question import question_for
from rulesdsl.play.session import Session
from rulesdsl.render.best_play import AsWritten, InWords, advice_lines
from rulesdsl.render.chances import Case, Chance, Chances, interval_text, mean_in_full, mean_text, percent, warning_text
from rulesdsl.render.csv_sheets import sheet
from rulesdsl.render.odds import estimated_table, exact_table, in_words
from rulesdsl.render.outcome_ranges import banded
from rulesdsl.render.svg_charts import chart
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench import controls, logs
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.reader import Interpreter
from rulesdsl.workbench.start_form import StartRequest, missing_field, setup_of

_MOST_RUNS = 10_000_000
_LONGEST_FRACTION = 24
_LONGEST_NAME = 120  # bytes


@attrs.frozen(kw_only=True)
class OddsForm(StartRequest):
    of: str = ""
    changes: bool = False  # count what changed, even if there is a result
    best: str = ""  # the side that plays its best; with none, decisions are made at random
    choose: str = ""  # `STEP=ANSWER` words
    runs: int = 0  # estimate from so many; with none, work it out exactly
    seed: int | None = None  # of an estimate


@attrs.frozen
class Bar:
    outcome: int  # its place among the table's
    p: float
    percent: str
    exact: str  # as a fraction, if it is exact and short enough
    interval: tuple[float, float] | None
    between: str  # the interval in words


@attrs.frozen
class BarRow:
    swept: Sequence[str]
    mean: str
    chances: Sequence[Bar]
    mean_in_full: str  # with what it leaves out


@attrs.frozen
class BarTable:
    title: str
    names: Sequence[str]  # of what is swept
    outcomes: Sequence[str]
    cases: Sequence[BarRow]
    uncertainty: str
    omissions: Sequence[str]


@attrs.frozen
class BestPlay:
    row: str
    text: str


@attrs.frozen(kw_only=True)
class Figures:
    table: BarTable
    bands: BarTable | None  # for a sweep of more outcomes than there are colours
    notes: Sequence[str]
    warnings: Sequence[str]
    advice: Sequence[BestPlay]
    name: str  # for the two files
    csv: str
    svg: str


@attrs.frozen
class Incomplete:
    needs: Sequence[controls.FormField]


@attrs.frozen
class OutOfReach:
    too_big: Sequence[logs.Problem]


def study(cache: BookCache, request: OddsForm) -> Figures | Incomplete | OutOfReach:
    loaded = cache.open(request.book)
    interpreter = loaded.interpreter(request.reader)
    inquiry, best, runs = _inquiry(loaded, request, interpreter), request.best or None, request.runs
    schema, sweep = inquiry.program.schema, inquiry.sweep
    exact, tallies, seed = dict[tuple[str, ...], Odds](), dict[tuple[str, ...], Tally](), request.seed
    seed = fresh_seed() if seed is None else seed
    for row in sweep.rows():
        found = inquiry.situation(row)
        if found.missing:
            world = RunWorld(inquiry.program.base_world(found.setup))
            voice = interpreter.voice_in(inquiry.program, world, inquiry.signature.name)
            return Incomplete(
                [missing_field(it, schema, inquiry.signature, found.setup, voice) for it in found.missing]
            )
        posed = inquiry.pose(row, found)
        start, measure, choices = posed.start, posed.measure, inquiry.choices
        try:
            if runs:
                tallies[row] = Tally()
                simulate(start, measure, choices, seed, range(runs), tallies[row])
            else:
                exact[row] = odds(start, measure, choices, best)
        except NeedsFact as need:
            narrator = interpreter.narrator(Session(start))
            fact = inquiry.translatable(need.fact)
            asked = narrator.question_for(fact) if narrator else question_for(fact, RunWorld(start.base))
            return Incomplete([controls.answer_field(asked)])
        except TooBig as error:
            return OutOfReach(logs.faults(error.diagnostics))
    words, names = posed.words, sweep.names
    shown, title = measure, f"{inquiry.signature.about.title or inquiry.signature.name}: {measure.name}"
    if words:
        shown = words.spoken(measure)
        title = words.voice.topic(words.voice.title(inquiry.signature.name), shown.title)
    table = estimated_table(title, names, shown, tallies) if runs else exact_table(title, names, shown, exact)
    table, conditions = in_words(table, words) if words else table, _conditions(inquiry, request, seed, words)
    table = attrs.evolve(table, conditions=conditions, cautions=tuple(inquiry.cautions(measure, exact)))
    bands = banded(table) if names else table
    return Figures(
        table=_bars(table),
        bands=None if bands is table else _bars(bands),
        notes=conditions,
        warnings=[warning_text(each, table.catalogue) for each in table.cautions],
        advice=[_best_play(inquiry, row, each, words) for row, each in exact.items() if each.advice],
        name=_file_name(inquiry, measure, request),
        csv=sheet(attrs.evolve(table, conditions=(title, *conditions))),
        svg=chart(table),
    )


def _best_play(inquiry: OddsRequest, row: Sequence[str], found: Odds, words: OutcomeWords | None) -> BestPlay:
    swept, told = inquiry.sweep.swept(row), InWords(words, inquiry.project.book) if words else AsWritten()
    heading = words.voice.series(map(words.setting, swept)) if words else " ".join(swept)
    return BestPlay(heading, "\n".join(advice_lines(found.advice, told)))


def _conditions(inquiry: OddsRequest, request: OddsForm, seed: int, words: OutcomeWords | None) -> tuple[str, ...]:
    voice = words.voice if words else Voice(inquiry.program.schema)
    policy = inquiry.policy() if inquiry.program.compiled.deciding else []
    if request.best:
        policy.append(voice.say(Phrase.BEST_PLAY_FOR, side=voice.side(request.best) if words else request.best))
    if request.runs:
        policy += [voice.say(Phrase.ESTIMATED_FROM, runs=f"{request.runs:,}"), voice.say(Phrase.SEED, seed=seed)]
    return inquiry.setting(), *(map(words.setting, inquiry.words) if words else inquiry.words), *policy


def _inquiry(loaded: LoadedBook, request: OddsForm, interpreter: Interpreter) -> OddsRequest:
    if request.best not in ("", *loaded.project.schema.sides.members) or not 0 <= request.runs <= _MOST_RUNS:
        raise RulesError(Diagnostic(f"pick a side of the rulebook, and at most {_MOST_RUNS:,} runs"))
    if request.best and request.runs:
        raise RulesError(Diagnostic("best play cannot be estimated", fix="set Decisions to “At random”"))
    return OddsRequest(
        loaded.project,
        request.flow,
        request.words,
        request.scenario or None,
        lambda: setup_of(loaded, request),
        of=request.of or None,
        changes=request.changes and not request.of,
        choose=split_words(request.choose),
        random=not request.best,
        sayer=None if interpreter.author else interpreter.sayer,
    )


def _file_name(inquiry: OddsRequest, measure: Measure, request: OddsForm) -> str:
    """It tells one saved file from the next, and any system allows it."""
    subject = [inquiry.project.schema.layers[-1].name, inquiry.signature.name, request.scenario]
    details = [
        *inquiry.words,
        *(f"by {name}" for name in inquiry.sweep.names),
        "" if measure.is_result else measure.name,
    ]
    words = re.findall(r"\w+", " ".join([*subject, *details]))
    ending = "estimate" if request.runs else "best-play" if request.best else "odds"
    return f"{'-'.join(words).encode()[:_LONGEST_NAME].decode(errors='ignore')}-{ending}"


def bars_by_answer(measure: Measure, rows: Mapping[tuple[str, ...], Odds]) -> BarTable:
    return _bars(exact_table(measure.title, [] if () in rows else ["answer"], measure, rows))


def _bars(table: Chances) -> BarTable:
    places = {outcome: place for place, outcome in enumerate(table.outcomes)}

    def bar(outcome: str, chance: Chance) -> Bar:
        fraction = format_number(chance.p)
        exact = fraction if table.exact and len(fraction) <= _LONGEST_FRACTION else ""
        share, interval = percent(chance.p, table.exact), chance.interval
        return Bar(places[outcome], float(chance.p), share, exact, interval, interval_text(interval))

    def row(case: Case) -> BarRow:
        chances = [bar(*each) for each in case.chances.items()]
        return BarRow(case.swept, mean_text(case, table, 12), chances, mean_in_full(case, table))

    rows = list(map(row, table.cases))
    return BarTable(table.title, table.names, table.outcomes, rows, table.uncertainty(), table.omissions())
