"""Builds a worked example: its title and what happens for a player, and its code folded away for an author."""

from collections.abc import Sequence

from rulesdsl.analysis.told_examples import ExampleTeller
from rulesdsl.book.model import Example
from rulesdsl.play.telling.entries import Entry
from rulesdsl.project.project import Project
from rulesdsl.render.aids.parts import cites
from rulesdsl.render.markup import Content, element
from rulesdsl.wording.prose_phrases import ProsePhrase
from rulesdsl.wording.voice import Voice

_MOST_LINES = 16
_DEEPEST = 3


def worked_example(project: Project, teller: ExampleTeller, example: Example, written: str, voice: Voice) -> Content:
    """All but its title. `written` is its code."""
    summary, cited = element("summary", voice.say(ProsePhrase.FOR_AUTHORS)), example.about.cites
    authors = element("details", summary, element("pre", written), class_="authors")
    rules = element("p", voice.say(ProsePhrase.RULES), cites(cited), class_="note") if cited[1:] else None
    return _scenario(project, example, voice), _story(teller.tell(example, _MOST_LINES)), rules, authors


def _story(entries: Sequence[Entry]) -> Content:
    lines = [
        element("li", each.text, class_=f"{each.tone.name.lower()} depth-{min(each.depth, _DEEPEST)}")
        for each in entries[:_MOST_LINES]
    ]
    more = element("li", "…") if entries[_MOST_LINES:] else None
    return element("ul", *lines, more, class_="story") if lines else None


def _scenario(project: Project, example: Example, voice: Voice) -> Content:
    scenario = project.schema.scenarios.get(example.scenario or "")
    if scenario and scenario.about.title:
        return element("p", voice.say(ProsePhrase.STARTS_FROM, title=voice.translated(scenario.about.title)))
    return None
