"""`rulesdsl odds`: works out exact odds."""

from typing import Any

import click

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.query import BestAnswer, Odds, odds
from rulesdsl.analysis.outcome_words import WHAT_HAPPENS
from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.base.numbers import format_number
from rulesdsl.book.types import Plain
from rulesdsl.cli import output, reader
from rulesdsl.cli.odds_options import OddsCommand, shared_options
from rulesdsl.formats.typed_values import WordError, read_member
from rulesdsl.render.best_play import AsWritten, InWords, advice_lines
from rulesdsl.render.chances import Chances
from rulesdsl.render.odds import exact_table, in_words
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import capitalised

_FEW_STATES = 5_000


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
        title = study.title(reader.say(Phrase.BEST_PLAY_FOR, side=study.side_name(side))) if side else study.title()
        tables = [exact_table(title, study.sweep.names, study.spoken(study.measure), rows)]
        if words := study.outcome_words:
            tables = [in_words(tables[0], words), *([] if side else _what_happens(study))]
        study.show(cautions, *tables)
    for row, found in rows.items():
        if found.advice and study.in_words:
            words, swept = study.outcome_words, study.sweep.swept(row)
            output.say()
            output.say(
                " ".join([reader.say(OddsPhrase.BEST_PLAY), *(map(words.setting, swept) if words else swept)]),
                bold=True,
            )
            for line in advice_lines(found.advice, InWords(words, study.project.rules) if words else AsWritten()):
                output.say(line)
    return 1 if all(sum(found.refusals.values()) == 1 for found in rows.values()) else 0


def _what_happens(study: OddsCommand) -> list[Chances]:
    """A yes or no means little by itself, so a player is also told what happens, if that is quickly worked out."""
    if study.sweep.axes or not (study.in_words and study.measure.is_result and study.measure.type is Plain.BOOL):
        return []
    try:
        start = study.pose((), study.situation(()), Limits(states=_FEW_STATES)).start
        found = odds(start, WHAT_HAPPENS, study.choices)
    except RulesError:
        return []
    measure = study.spoken(WHAT_HAPPENS)
    return [exact_table(capitalised(measure.title), (), measure, {(): found})] if any(found.outcomes) else []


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
    } | ({"mix": [{"answer": answer, "p": format_number(p)} for answer, p in advice.mix]} if advice.mix else {})
