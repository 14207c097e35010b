"""Builds a worked example: its title and what happens for a player, and its code folded away for an author."""

from collections.abc import Sequence

from rulesdsl.analysis.told_examples import ExampleTeller
from rulesdsl.book.model import Example
from rulesdsl.play.telling.entries import Entry
from rulesdsl.project.project import Project
from rulesdsl.render.aids.parts import cites
from rulesdsl.render.markup import Content, element

_MOST_LINES = 16
_DEEPEST = 3


def worked_example(project: Project, teller: ExampleTeller, example: Example, written: str) -> Content:
    """All but its title. `written` is its code."""
    authors = element("details", element("summary", "For authors"), element("pre", written), class_="authors")
    rules = element("p", "Rules:", cites(example.about.cites), class_="note") if example.about.cites[1:] else None
    return _scenario(project, example), _story(teller.tell(example, _MOST_LINES)), rules, authors


def _story(entries: Sequence[Entry]) -> Content:
    lines = [
        element("li", each.text, class_=f"{each.tone.name.lower()} depth-{min(each.depth, _DEEPEST)}")
        for each in entries[:_MOST_LINES]
    ]
    more = element("li", "…") if entries[_MOST_LINES:] else None
    return element("ul", *lines, more, class_="story") if lines else None


def _scenario(project: Project, example: Example) -> Content:
    scenario = project.schema.scenarios.get(example.scenario or "")
    if scenario and scenario.about.title:
        return element("p", f"It starts from the scenario “{scenario.about.title}”.")
    return None
