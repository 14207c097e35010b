"""`rulesdsl fuzz`: plays random games to find faults."""

import contextlib
import os
from collections.abc import Sequence

import attrs
import click

from rulesdsl.analysis.fuzz import Failure, FuzzReport, Trouble, fuzz, journal_of, shorten
from rulesdsl.base.limits import Limits
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.shell import command_line
from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.cli import options, output
from rulesdsl.cli.progress import progress_bar
from rulesdsl.cli.table_fuzzing import fuzz_procedures
from rulesdsl.engine.dice import fresh_seed
from rulesdsl.engine.program import Mode
from rulesdsl.formats import save_files, saves
from rulesdsl.kernel.values import to_text
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.play.saves.packed_rules import pack
from rulesdsl.project.project import GAME, Project
from rulesdsl.project.revisions import open_project


@click.command("fuzz")
@options.together(options.book, options.settings, options.scenario)
@click.option("-n", "games", type=click.IntRange(1), default=100, show_default=True, help="How many games, or walks.")
@click.option("--table", is_flag=True, help="Walk each procedure with no map. Name some, in place of NAME=VALUE.")
@click.option("--saves", "folder", default="fuzz-saves", show_default=True, metavar="FOLDER", help="For failed games.")
@options.together(options.seed, options.limits, options.as_json, options.no_colour)
def command(
    book: str,
    settings: tuple[str, ...],
    scenario: str | None,
    games: int,
    table: bool,
    folder: str,
    seed: int | None,
    limits: Limits,
    as_json: bool,
) -> int:
    """Play random games, and report what goes wrong.

    Each distinct failure gets a shortened save for `replay`. Ctrl-C reports on the games played so far.
    """
    project, used = open_project(book), fresh_seed() if seed is None else seed
    if table:
        if scenario:
            raise click.UsageError("--table walks with no map, so give no --scenario")
        return fuzz_procedures(project, settings, games, used, limits, as_json)
    terms = saves.Terms(choose_scenario(project, scenario), settings, limits=limits)
    fast, findings = start_game(project, terms, Mode(covered=True)), FuzzReport()
    with contextlib.suppress(KeyboardInterrupt), progress_bar("fuzzing", games) as advance:
        fuzz(fast, used, range(games), findings, advance)
    failures = [shorten(fast, failure) for failure in findings.shortest.values()]
    found = list(zip(failures, _save(project, terms, failures, folder), strict=True))
    unreached = findings.unreached(fast, call_graph(project.book.routines).reached(GAME))
    if as_json:
        listed = [
            {"kind": each.trouble.value, **output.plain(each.diagnostic), "games": findings.counts[each.identity]}
            | {"moves": len(each.tape), "save": path}
            for each, path in found
        ]
        results = [{"value": value, "count": count} for value, count in findings.results.most_common()]
        steps = [site.name for site in unreached]
        output.emit({"games": findings.games, "failures": listed, "unreached": steps, "results": results, "seed": used})
    else:
        for failure, path in found:
            count = findings.counts[failure.identity]
            what = "Stopped at a limit" if failure.trouble is Trouble.ENDLESS else failure.trouble.capitalize()
            note = f"{what}, in {counted(count, 'game')}. To see it: {command_line('replay', path)}"
            output.diagnose([attrs.evolve(failure.diagnostic, notes=(*failure.diagnostic.notes, note))])
        if unreached:
            output.say(f"{counted(len(unreached), 'step')} never reached:", bold=True)
        for site in unreached:
            output.say(f"  {site.describe()}")
        if results_text := ", ".join(f"{to_text(value)} {count:,}" for value, count in findings.results.most_common()):
            output.say(f"Results: {results_text}")
        failed = sum(findings.counts.values())
        among = f", in {failed:,} of them" if failed > len(failures) else ""
        summary = f"{counted(findings.games, 'game')}, {counted(len(failures), 'failure')}{among} (seed {used})"
        output.say(summary, bold=True, fg="red" if failures else "green")
    return 1 if failures else 130 if findings.games < games else 0


def _save(project: Project, terms: saves.Terms, failures: Sequence[Failure], folder: str) -> list[str]:
    if not failures:
        return []
    traced, header, paths = start_game(project, terms), saves.Header(terms, pack(project)), []
    with contextlib.suppress(OSError):  # writing the save says what is wrong
        os.makedirs(folder, exist_ok=True)
    for failure in failures:
        paths.append(save_files.unused_name(folder, failure.trouble.name.lower().replace("_", "-")))
        with contextlib.closing(save_files.create(paths[-1], header)) as journal:
            journal.add(journal_of(traced, failure))
    return paths
