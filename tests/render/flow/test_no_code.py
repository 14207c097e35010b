"""No diagram of a bundled rulebook or an example shows a player any code."""

import pytest

from rulesdsl.book.model import Flowchart, Menu
from rulesdsl.project.revisions import open_project
from rulesdsl.render.flow.diagram import diagram_of
from tests.books import EXAMPLES
from tests.code_words import code_in

BUNDLED = sorted(each.name for each in (EXAMPLES.parent / "rulebooks").iterdir() if each.is_dir())
BOOKS = [*BUNDLED, *map(str, sorted(EXAMPLES.glob("*.rules"))), str(EXAMPLES / "bridges")]


def texts_of(diagram):
    yield from (text.words for node in diagram.nodes for text in node.texts)
    yield from (text.words for frame in diagram.frames for text in frame.heading)
    yield from (edge.label for edge in diagram.edges)


@pytest.mark.parametrize("name", BOOKS, ids=lambda name: name.rpartition("/")[2])
def test_no_diagram_shows_code(name):
    book = open_project(name).book
    drawn = [each for each, routine in book.routines.items() if isinstance(routine, Flowchart | Menu)]
    assert {text for each in drawn for text in texts_of(diagram_of(book, each)) if code_in(text)} == set()
