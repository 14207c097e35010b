"""What `odds` and `simulate` share: a flowchart, a measure, and a situation for each row of a sweep."""

import functools
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import attrs
import click

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.analysis.odds_request import OddsRequest
from rulesdsl.analysis.outcome_words import OutcomeWords
from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.cli import asking, options, output, reader
from rulesdsl.engine.program import Mode, Start
from rulesdsl.formats.typed_values import describe
from rulesdsl.play.session import Session
from rulesdsl.project.project import FIRST_SCENARIO, GAME
from rulesdsl.project.revisions import open_project
from rulesdsl.render.bars import bars
from rulesdsl.render.chances import Chances
from rulesdsl.render.csv_sheets import sheet
from rulesdsl.render.svg_charts import chart
from rulesdsl.wording.values import as_words

Result = TypeVar("Result")

MEASURE_HELP = "What to count at the end. Default: the result, or else what changed."


def study_options(of: Callable[[options.Command], options.Command]) -> Callable[[options.Command], options.Command]:
    return options.together(
        options.book,
        click.argument("flow"),
        options.settings,
        options.scenario,
        of,
        click.option("--changes", is_flag=True, help="Count what changed, even if the flowchart has a result."),
        options.choose,
        options.choices,
        options.limits,
        options.as_json,
        click.option("--csv", "as_csv", is_flag=True, help="Print a sheet, with a row for each situation."),
        click.option("--svg", "as_svg", is_flag=True, help="Print a chart."),
        reader.options,
        options.no_colour,
    )


shared_options = study_options(click.option("--of", metavar="EXPR", help=MEASURE_HELP))


class OddsCommand(OddsRequest):
    """At a terminal it asks for what is missing, and keeps the answers for the other rows."""

    measure_origin, choose_flag = "--of", "--choose"

    def __init__(
        self,
        book: str,
        flow: str,
        settings: Sequence[str],
        scenario: str | None,
        of: str | None,
        changes: bool,
        choose: Sequence[str],
        choices: str | None,
        limits: Limits,
        as_json: bool,
        as_csv: bool,
        as_svg: bool,
    ) -> None:
        if as_json + as_csv + as_svg > 1:
            raise click.UsageError("give only one of --json, --csv and --svg")
        if changes and of is not None:
            raise click.UsageError("give only one of --of and --changes")
        self.as_json, self.as_csv, self._as_svg = as_json, as_csv, as_svg
        project = reader.take_up(open_project(book))
        project.caches_checked = True
        scenarios = project.program(Mode()).schema.scenarios
        if scenario is None and project.flowchart(flow).name == GAME and FIRST_SCENARIO in scenarios:
            scenario = FIRST_SCENARIO
        setup = functools.partial(project.scenario, scenario)
        random = choices == "random"
        super().__init__(
            project,
            flow,
            settings,
            scenario,
            setup,
            of=of,
            changes=changes,
            choose=choose,
            random=random,
            limits=limits,
            sayer=None if as_json or as_csv or reader.is_author() else reader.sayer,  # a sheet is read by programs
        )
        self.outcome_words: OutcomeWords | None = None
        self.measure: Measure  # of the row that was worked out last; rows differ in nothing that is shown
        self.measure_of: Callable[[str | None], Measure]  # another one, for that row

    @property
    def in_words(self) -> bool:
        return not (self.as_json or self.as_csv or self._as_svg)

    def work_out(self, row: Sequence[str], work: Callable[[Start, Measure], Result]) -> Result:
        while True:
            try:
                return work(self._start(row), self.measure)
            except RulesError as error:
                self.recover(row, error)

    def recover(self, row: Sequence[str], error: RulesError) -> None:
        """Ask for the fact that a row needs, so that it can be tried again; or raise the error, with its row."""
        swept = self.sweep.swept(row)
        if not (isinstance(error, NeedsFact) and asking.at_terminal()) or error.fact.is_about_the_map:
            note = (f"This is in the row {' '.join(swept)}.",) if swept else ()
            raise RulesError(*(attrs.evolve(fault, notes=fault.notes + note) for fault in error.diagnostics)) from None
        fact = error.fact
        if reader.is_translated():
            question = reader.narrator(Session(self._start(row))).question_for(self.translatable(fact))
            self.words.append(f"{fact.word}={as_words(asking.answer_to(question))}")
        else:
            prompt, attempt = f"{fact.prompt} ({describe(fact.type)})", functools.partial(self.situation, row)
            self.words.append(asking.word_setting(fact.word, prompt, attempt))

    def _start(self, row: Sequence[str]) -> Start:
        while (found := self.situation(row)).missing:
            attempt = functools.partial(self.situation, row)
            self.words.append(asking.word_for(self.program.schema, self.signature, found, attempt))
        posed = self.pose(row, found)
        self.measure, self.measure_of, self.outcome_words = posed.measure, posed.measure_of, posed.words
        return posed.start

    def title(self, *remarks: str, measure: Measure | None = None) -> str:
        shown, notes = self.spoken(measure or self.measure), [*self.policy(), *remarks]
        subject = " ".join([self.signature.name, *self.words])
        if words := self.outcome_words:
            voice, notes = words.voice, [*map(words.setting, self.words), *notes]
            return voice.aside(voice.topic(voice.title(self.signature.name), shown.title), reader.hints(notes))
        return f"{subject}: {shown.title} ({'; '.join(notes)})" if notes else f"{subject}: {shown.title}"

    def spoken(self, measure: Measure) -> Measure:
        return self.outcome_words.spoken(measure) if self.outcome_words else measure

    def side_name(self, side: str) -> str:
        return self.outcome_words.voice.side(side) if self.outcome_words else side

    def emit(self, rows: Mapping[tuple[str, ...], dict[str, Any]], cautions: Sequence[str], **common: Any) -> None:
        common |= {"warnings": list(cautions)} if cautions else {}
        if not self.sweep.axes:
            output.emit(rows[()] | common)
            return
        listed = [{"args": self.sweep.swept(row), **found} for row, found in rows.items()]
        output.emit({"sweep": self.sweep.names, "rows": listed, **common})

    def show(self, cautions: Sequence[str], first: Chances, *further: Chances) -> None:
        first = attrs.evolve(first, cautions=tuple(cautions), conditions=(self.setting(),) if self._as_svg else ())
        if self.in_words:
            show_bars(first, *further)
            return
        for caution in cautions:  # the file has them too, but nobody may be looking at that
            reader_warnings.warn(caution, code=Code.USAGE)
        sys.stdout.buffer.write((sheet if self.as_csv else chart)(first, *further).encode())  # UTF-8 in any locale


def show_bars(*tables: Chances) -> None:
    show_lines(*(bars(table, shutil.get_terminal_size((200, 24)).columns, tables) for table in tables))


def show_lines(*parts: Iterable[str]) -> None:
    """Each part opens with its title."""
    for place, (title, *lines) in enumerate(parts):
        if place:
            output.say()
        output.say(title, bold=True)
        for line in lines:
            output.say(line)
