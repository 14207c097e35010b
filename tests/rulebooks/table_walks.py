"""What a bundled rulebook offers with no map, and a seeded share of `fuzz --table` on it."""

import functools

from rulesdsl.analysis.table_fuzz import TableReport, fuzz_at_table, offered
from rulesdsl.base.limits import Limits
from rulesdsl.project.project import Project

_project = functools.cache(Project)


def offered_in(book):
    return {each.name for each in offered(_project(book))}


def stumbles(book, walks):
    """Each failure, and each procedure that was never let through."""
    report = TableReport()
    fuzz_at_table(_project(book), offered(_project(book)), 1, walks, Limits(), report)
    failures = [(each.flow, each.diagnostic.message) for each in report.shortest.values()]
    return [*failures, *(name for name in report.walks if report.refused[name] == walks)]
