"""What a page is told of a rulebook as a whole: its flowcharts and scenarios, or else its errors."""

import contextlib
import os
import re

import attrs

from rulesdsl.analysis.contents import flowchart_options
from rulesdsl.analysis.mapless import map_needs
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.play.lookahead import has_score
from rulesdsl.project.files import source_of
from rulesdsl.project.find import BUNDLED, roots_of, rules_files
from rulesdsl.project.manifest import Manifest
from rulesdsl.project.project import FIRST_SCENARIO, GAME
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.svg import svg
from rulesdsl.syntax.parser import parse_file
from rulesdsl.web import logs
from rulesdsl.web.desk import Desk, Opened
from rulesdsl.web.forms import Json
from rulesdsl.web.shelf import Shelf

_HEADER = re.compile(r"^rulebook\s.*", re.MULTILINE)


@attrs.frozen
class Wanted:
    book: str
    flow: str = ""
    scenario: str = ""


def contents_of(shelf: Shelf) -> Json:
    books = [
        {"key": key, "title": _title(shelf, key), "bundled": spec.startswith(BUNDLED)}
        for key, spec in shelf.books.items()
    ]
    return {"books": books, "given": shelf.given}


def _title(shelf: Shelf, key: str) -> str:
    """From the header's line alone, since parsing every rulebook would take seconds."""
    with contextlib.suppress(RulesError):
        spec, files = shelf.locate(key)
        for path in rules_files(files, roots_of(files, spec, os.curdir)[-1]):
            if line := _HEADER.search(source_of(files, path).text):
                return "".join(it.title.text for it in parse_file(Source(path, line[0]))[0].headers if it.title)
    return ""


def catalog(desk: Desk, wanted: Wanted) -> tuple[Json, Manifest]:
    opened = desk.open(wanted.book)
    contents = {"errors": logs.faults(opened.faults)} if opened.faults else _contents(opened)
    return {"version": opened.version, **contents}, opened.manifest


def _contents(opened: Opened) -> Json:
    project = opened.project
    book, needs = project.book, map_needs(project.book)
    schema, order = book.schema, flowchart_options(book, project.flowcharts(), mapless=True)
    signatures = [schema.signatures[option.word] for option in order]
    return {
        "errors": [],
        "warnings": logs.faults(project.loaded.diagnostics),
        "layers": [{"title": each.about.title or each.name, "version": each.version} for each in schema.layers],
        "sides": schema.sides.members,
        "flowcharts": [
            {"name": it.name, "title": it.about.title, "cites": it.about.cites, "needsMap": bool(needs[it.name])}
            for it in signatures
        ],
        "scenarios": [{"name": name, "title": offer.title} for name, offer in opened.scenarios.items()],
        "firstScenario": FIRST_SCENARIO if FIRST_SCENARIO in opened.scenarios else "",
        "isGame": GAME in schema.signatures,
        "hasScore": has_score(schema),
    }


def diagram(desk: Desk, wanted: Wanted) -> Json:
    project = desk.open(wanted.book).project
    name = wanted.flow if wanted.flow in project.book.routines else project.flowchart(wanted.flow).name
    return {"svg": svg(diagram_of(project.book, name))}


def backdrop(desk: Desk, wanted: Wanted) -> str | None:
    return desk.backdrop(wanted.book, wanted.scenario)
