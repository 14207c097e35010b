"""Builds a worked example: its title and what happens for a player, and its code folded away for an author."""

from rulesdsl.book.model import Example
from rulesdsl.project.project import Project
from rulesdsl.render.aids.parts import cites
from rulesdsl.render.markup import Content, element


def worked_example(project: Project, example: Example, written: str) -> Content:
    """All but its title. `written` is its code."""
    authors = element("details", element("summary", "For authors"), element("pre", written), class_="authors")
    rules = element("p", "Rules:", cites(example.about.cites), class_="note") if example.about.cites[1:] else None
    return what_happens(project, example), rules, authors


def what_happens(project: Project, example: Example) -> Content:
    """The example as a player is told it."""
    scenario = project.schema.scenarios.get(example.scenario or "")
    if scenario and scenario.about.title:
        return element("p", f"It starts from the scenario “{scenario.about.title}”.")
    return None
