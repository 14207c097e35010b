"""No diagram or aid of a bundled rulebook or an example shows a player any code."""

import functools

import pytest

from rulesdsl.book.model import Flowchart, Menu
from rulesdsl.project.revisions import open_project
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.page import page
from rulesdsl.render.flow.diagram import diagram_of
from tests.books import EXAMPLES
from tests.code_words import code_in
from tests.render.aids.reading import texts_in

BUNDLED = sorted(each.name for each in (EXAMPLES.parent / "rulebooks").iterdir() if each.is_dir())
BOOKS = [*BUNDLED, *map(str, sorted(EXAMPLES.glob("*.rules"))), str(EXAMPLES / "bridges")]

opened = functools.cache(open_project)
each_book = pytest.mark.parametrize("name", BOOKS, ids=lambda name: name.rpartition("/")[2])


def texts_of(diagram):
    yield from (text.words for node in diagram.nodes for text in node.texts)
    yield from (text.words for frame in diagram.frames for text in frame.heading)
    yield from (edge.label for edge in diagram.edges)


def with_code(texts):
    return {text for text in set(texts) if code_in(text)}


@each_book
def test_no_diagram_shows_code(name):
    book = opened(name).book
    drawn = [each for each, routine in book.routines.items() if isinstance(routine, Flowchart | Menu)]
    assert with_code(text for each in drawn for text in texts_of(diagram_of(book, each))) == set()


@each_book
def test_no_aid_shows_code(name):
    project = opened(name)
    texts = texts_in(page(Contents(project.book, project.checked), project.passages))
    assert texts and with_code(texts) == set()
