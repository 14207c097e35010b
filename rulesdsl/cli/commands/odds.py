"""`rulesdsl odds`: works out exact odds."""

from typing import Any

import click

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.query import BestAnswer, Odds, odds
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.numbers import format_number
from rulesdsl.cli import output
from rulesdsl.cli.odds_options import OddsCommand, shared_options
from rulesdsl.formats.typed_values import WordError, read_member
from rulesdsl.render.odds import advice_lines, exact_table


@click.command("odds")
@shared_options
@click.option("--best", metavar="SIDE", help="That side makes the measure's mean highest, and the others lowest.")
@click.option("--seed", type=int, hidden=True, expose_value=False)  # so that a `simulate` line works here too
def command(best: str | None, **shared: Any) -> int:
    """Work out a flowchart's exact odds.

    NAME=3..7 or NAME=a,b gives a table with a row for each combination.
    """
    study = OddsCommand(**shared)
    try:
        side = best and read_member(best, study.program.schema.sides)
    except WordError as error:
        raise Code.BAD_VALUE.error(f"the side in `--best` {error.message}", fix=error.fix) from None
    if side and study.choices.random:
        raise click.UsageError("--best and --choices random would both answer the same decisions; give one of them")
    rows = {
        row: study.work_out(row, lambda origin, measure: odds(origin, measure, study.choices, side))
        for row in study.sweep.rows()
    }
    cautions = study.cautions(study.measure, rows)
    if study.as_json:
        study.emit({row: _document(found, study.measure, bool(side)) for row, found in rows.items()}, cautions)
    else:
        title = study.title(f"best play for {side}") if side else study.title()
        study.show(cautions, exact_table(title, study.sweep.names, study.measure, rows))
    for row, found in rows.items():
        if found.advice and study.in_words:
            output.say()
            output.say(" ".join(["Best play", *study.sweep.swept(row)]), bold=True)
            for line in advice_lines(found.advice):
                output.say(line)
    return 1 if all(sum(found.refusals.values()) == 1 for found in rows.values()) else 0


def _document(found: Odds, measure: Measure, advised: bool) -> dict[str, Any]:
    outcomes = [{"value": measure.data(value), "p": format_number(p)} for value, p in found.outcomes.items()]
    document: dict[str, Any] = {"outcomes": outcomes, "never": format_number(found.never), "states": found.states}
    if found.mean is not None:
        document["mean"] = format_number(found.mean)
    if found.refusals:
        document["refusals"] = [{"reason": reason, "p": format_number(p)} for reason, p in found.refusals.items()]
    if sum(found.refusals.values()) == 1:
        document["refused"] = "; ".join(found.refusals)
    return document | ({"advice": [_advice(each) for each in found.advice]} if advised else {})


def _advice(advice: BestAnswer) -> dict[str, Any]:
    return {
        "flowchart": advice.site.routine,
        "step": advice.site.step,
        "side": advice.side,
        "prompt": advice.prompt,
        "callers": advice.callers,
        "situation": advice.situation,
        "answer": advice.answer,
        "options": [{"answer": answer, "mean": format_number(mean)} for answer, mean in advice.means],
    }
