"""`rulesdsl fuzz --table`: reports on random walks of the procedures that players are offered."""

import contextlib
from collections.abc import Sequence

import attrs

from rulesdsl.analysis.table_fuzz import Stumble, TableReport, fuzz_at_table, offered
from rulesdsl.base.limits import Limits
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.shell import command_line
from rulesdsl.cli import output
from rulesdsl.cli.progress import progress_bar
from rulesdsl.project.project import Project

_MOST_SHOWN = 8  # of a walk's last answers


def fuzz_procedures(
    project: Project, names: Sequence[str], walks: int, seed: int, limits: Limits, as_json: bool
) -> int:
    flowcharts, report = [*map(project.flowchart, names)] or offered(project), TableReport()
    with contextlib.suppress(KeyboardInterrupt), progress_bar("fuzzing", walks * len(flowcharts)) as advance:
        fuzz_at_table(project, flowcharts, seed, walks, limits, report, advance)
    found = [(stumble, report.counts[place]) for place, stumble in report.shortest.items()]
    if as_json:
        failures = [
            {**output.plain(it.diagnostic), "flowchart": it.flow, "walks": count, "args": it.words}
            | {"answers": [{"question": question, "answer": answer} for question, answer in it.answers]}
            for it, count in found
        ]
        procedures = [
            {"name": name, "walks": count, "refused": report.refused[name], "failed": report.failed[name]}
            | {"retries": report.retries[name]}
            for name, count in report.walks.items()
        ]
        output.emit({"procedures": procedures, "failures": failures, "seed": seed})
    else:
        for stumble, count in found:
            notes = (*stumble.diagnostic.notes, *_notes(project, stumble, count))
            output.diagnose([attrs.evolve(stumble.diagnostic, notes=notes)])
        for name, count in report.walks.items():
            if report.failed[name] or 2 * report.refused[name] > count:
                refused = "all" if report.refused[name] == count else f"{report.refused[name]:,}"
                what = f"{report.failed[name]:,} failed" if report.failed[name] else f"{refused} were refused"
                output.say(f"{name}: of {counted(count, 'walk')}, {what}")
        done = f"{counted(report.walks.total(), 'walk')} of {counted(len(report.walks), 'procedure')}"
        done += f", {report.refused.total() / max(1, report.walks.total()):.1%} refused"
        output.say(f"{done}, {counted(len(found), 'failure')} (seed {seed})", bold=True, fg="red" if found else "green")
    return 1 if found else 130 if report.walks.total() < walks * len(flowcharts) else 0


def _notes(project: Project, stumble: Stumble, count: int) -> list[str]:
    command = command_line("step", project.spec, stumble.flow, *stumble.words, "--table", "--author")
    last = [f"  {question} {answer}" for question, answer in stumble.answers[-_MOST_SHOWN:]]
    ending = f", and its {counted(len(stumble.answers), 'answer')} end with:" if last else "."
    return [f"In {counted(count, 'walk')}. The shortest is of `{command}`{ending}", *last]
