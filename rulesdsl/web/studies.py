"""Odds and sweeps."""

import re
from collections.abc import Mapping

import attrs

from rulesdsl.analysis.inquiries import Inquiry
from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.budget import TooBig
from rulesdsl.analysis.odds.query import Odds, odds
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.simulate import simulate
from rulesdsl.analysis.tallies import Tally
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.numbers import format_number
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.words import split_words
from rulesdsl.play.question import question_for
from rulesdsl.render.chances import Chances, mean_text, percent, warning_text
from rulesdsl.render.charts import chart
from rulesdsl.render.odds import advice_lines, estimated_table, exact_table
from rulesdsl.render.sheets import sheet
from rulesdsl.web import forms, logs
from rulesdsl.web.desk import Desk
from rulesdsl.web.forms import Json
from rulesdsl.web.situations import Opening, missing_field, setup_of

_MOST_RUNS = 10_000_000
_LONGEST_FRACTION = 24
_LONGEST_NAME = 120  # bytes


@attrs.frozen(kw_only=True)
class Study(Opening):
    of: str = ""
    changes: bool = False  # count what changed, even if there is a result
    best: str = ""  # the side that plays its best; with none, decisions are made at random
    choose: str = ""  # `STEP=ANSWER` words
    runs: int = 0  # estimate from so many; with none, work it out exactly


def study(desk: Desk, request: Study) -> Json:
    inquiry, best, runs = _inquiry(desk, request), request.best or None, request.runs
    schema, sweep, signature = inquiry.program.schema, inquiry.sweep, inquiry.signature
    exact, tallies, seed = dict[tuple[str, ...], Odds](), dict[tuple[str, ...], Tally](), fresh_seed()
    for row in sweep.rows():
        found = inquiry.situation(row)
        if found.missing:
            return {"needs": [missing_field(each, schema, found.setup) for each in found.missing]}
        posed = inquiry.pose(row, found)
        start, measure, choices = posed.start, posed.measure, inquiry.choices
        try:
            if runs:
                tallies[row] = Tally()
                simulate(start, measure, choices, seed, range(runs), tallies[row])
            else:
                exact[row] = odds(start, measure, choices, best)
        except NeedsFact as need:
            return {"needs": [forms.question(question_for(need.fact, RunWorld(start.base)))["field"]]}
        except TooBig as error:
            return {"tooBig": logs.faults(error.diagnostics)}
    policy = inquiry.policy() if inquiry.program.compiled.deciding else []
    policy += [f"best play for {best}"] * bool(best) + [f"estimated from {runs:,} runs", f"seed {seed}"] * bool(runs)
    conditions = inquiry.setting(), *inquiry.words, *policy
    title = f"{signature.about.title or signature.name}: {measure.name}"
    table = (
        estimated_table(title, sweep.names, measure, tallies)
        if runs
        else exact_table(title, sweep.names, measure, exact)
    )
    table = attrs.evolve(table, conditions=conditions, cautions=tuple(inquiry.cautions(measure, exact)))
    advice = [
        {"row": " ".join(sweep.swept(row)), "text": "\n".join(advice_lines(each.advice))}
        for row, each in exact.items()
        if each.advice
    ]
    return {
        "table": _json(table),
        "notes": conditions,
        "warnings": list(map(warning_text, table.cautions)),
        "advice": advice,
        "name": _file_name(inquiry, measure, request),
        "csv": sheet(attrs.evolve(table, conditions=(title, *conditions))),
        "svg": chart(table),
    }


def _inquiry(desk: Desk, request: Study) -> Inquiry:
    opened = desk.open(request.book)
    if request.best not in ("", *opened.project.schema.sides.members) or not 0 <= request.runs <= _MOST_RUNS:
        raise RulesError(Diagnostic(f"pick a side of the rulebook, and at most {_MOST_RUNS:,} runs"))
    if request.best and request.runs:
        raise RulesError(Diagnostic("best play cannot be estimated", fix="set Decisions to “At random”"))
    return Inquiry(
        opened.project,
        request.flow,
        request.words,
        request.scenario or None,
        lambda: setup_of(opened, request),
        of=request.of or None,
        changes=request.changes and not request.of,
        choose=split_words(request.choose),
        random=not request.best,
    )


def _file_name(inquiry: Inquiry, measure: Measure, request: Study) -> str:
    """It tells one saved file from the next, and any system allows it."""
    subject = [inquiry.project.schema.layers[-1].name, inquiry.signature.name, request.scenario]
    details = [*inquiry.words, *(f"by {name}" for name in inquiry.sweep.names), measure.name * (not measure.is_result)]
    words = re.findall(r"\w+", " ".join([*subject, *details]))
    ending = "estimate" if request.runs else "best-play" if request.best else "odds"
    return f"{'-'.join(words).encode()[:_LONGEST_NAME].decode(errors='ignore')}-{ending}"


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
    return {
        "title": table.title,
        "names": table.names,
        "outcomes": table.outcomes,
        "cases": cases,
        "uncertainty": table.uncertainty(),
    }
