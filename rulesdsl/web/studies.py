"""Odds and sweeps."""

from collections.abc import Mapping

import attrs

from rulesdsl.analysis.measure import WHAT_CHANGED, Measure, read_measure
from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.query import Odds, Origin, odds
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.simulate import simulate
from rulesdsl.analysis.sweeps import read_sweep
from rulesdsl.analysis.tallies import Tally
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.numbers import format_number
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.words import split_words
from rulesdsl.play.policy import read_choices
from rulesdsl.play.situations import situation
from rulesdsl.render.chances import Chances, mean_text, percent
from rulesdsl.render.charts import chart
from rulesdsl.render.odds import advice_lines, estimated_table, exact_table
from rulesdsl.render.sheets import sheet
from rulesdsl.web import forms, logs
from rulesdsl.web.desk import Desk
from rulesdsl.web.forms import Json
from rulesdsl.web.situations import Opening, missing_field, setup_of

_MOST_RUNS = 10_000_000
_LONGEST_FRACTION = 24


@attrs.frozen(kw_only=True)
class Study(Opening):
    of: str = ""
    changes: bool = False  # count what changed, even if there is a result
    best: str = ""  # the side that plays its best; with none, decisions are made at random
    choose: str = ""  # `STEP=ANSWER` words
    runs: int = 0  # estimate from so many; with none, work it out exactly


def study(desk: Desk, request: Study) -> Json:
    opened = desk.open(request.book)
    project, setup = opened.project, setup_of(opened, request)
    program, signature, sweep = project.program(Mode()), project.flowchart(request.flow), read_sweep(request.words)
    if request.best not in ("", *program.schema.sides.members) or not 0 <= request.runs <= _MOST_RUNS:
        raise RulesError(Diagnostic(f"pick a side of the rulebook, and at most {_MOST_RUNS:,} runs"))
    best = None if request.runs else request.best or None
    fixed = split_words(request.choose)
    choices = read_choices(program, fixed, best is None, (project, signature.name))
    exact, tallies, seed = dict[tuple[str, ...], Odds](), dict[tuple[str, ...], Tally](), fresh_seed()
    for row in sweep.rows():
        found = situation(program.schema, signature, setup, [*sweep.fixed, *sweep.swept(row)])
        if found.missing:
            return {"needs": [missing_field(each, program.schema, found.setup) for each in found.missing]}
        start, frame = program.start(found.setup), program.entry(signature.name, found.arguments)
        measure = read_measure(project, program, start, signature, found.arguments, request.of or None)
        measure = WHAT_CHANGED if request.changes and not request.of else measure
        try:
            if request.runs:
                tallies[row] = Tally()
                simulate(program, start, frame, measure, choices, seed, range(request.runs), tallies[row])
            else:
                exact[row] = odds(Origin(program, start, frame), measure, choices, best)
        except NeedsFact as need:
            return {"needs": [forms.question(need.fact, RunWorld(start))["field"]]}
        except TooBig as error:
            return {"tooBig": logs.faults(error.diagnostics)}
    decides = program.compiled.deciding and not best
    policy = [*fixed, *[f"best play for {best}"] * bool(best), *["any other decision at random"] * bool(decides)]
    title = f"{signature.about.title or signature.name}: {measure.name}"
    table = (
        estimated_table(title, sweep.names, measure, tallies)
        if request.runs
        else exact_table(title, sweep.names, measure, exact)
    )
    advice = [
        {"row": " ".join(sweep.swept(row)), "text": "\n".join(advice_lines(each.advice))}
        for row, each in exact.items()
        if each.advice
    ]
    notes = [*sweep.fixed, *policy, *[f"{request.runs:,} runs each, seed {seed}"] * bool(request.runs)]
    return {"table": _json(table), "notes": notes, "advice": advice, "csv": sheet(table), "svg": chart(table)}


def chances_json(measure: Measure, rows: Mapping[tuple[str, ...], Odds]) -> Json:
    return _json(exact_table(measure.name, ["answer"] * (() not in rows), measure, rows))


def _json(table: Chances) -> Json:
    def exactly(text: str) -> str:
        return text if table.exact and len(text) <= _LONGEST_FRACTION else ""

    places = {outcome: place for place, outcome in enumerate(table.outcomes)}
    cases = [
        {
            "swept": case.swept,
            "mean": mean_text(case, table.exact, 12),
            "chances": [
                {
                    "outcome": places[outcome],
                    "p": float(chance.p),
                    "percent": percent(chance.p, table.exact),
                    "exact": exactly(format_number(chance.p)),
                    "interval": chance.interval,
                }
                for outcome, chance in case.chances.items()
            ],
        }
        for case in table.cases
    ]
    return {"title": table.title, "names": table.names, "outcomes": table.outcomes, "cases": cases}
