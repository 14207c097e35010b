"""Handlers for a rulebook's prose: the passage that a citation opens, and the whole living rulebook."""

from typing import Any

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.render.markup import as_tree, element
from rulesdsl.render.prose.html import passage_card
from rulesdsl.render.rulebook.page import living_rulebook
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.contents import Wanted


@attrs.frozen
class WantedPassage:
    book: str
    cite: str


@attrs.frozen
class OpenedPassage:
    card: list[Any]  # see `as_tree`


def passage(cache: BookCache, wanted: WantedPassage) -> OpenedPassage:
    passages = cache.open(wanted.book).project.passages
    if wanted.cite not in passages:
        raise Code.UNKNOWN_NAME.error(f"the rulebook has no passage for `@{wanted.cite[:80]}`")
    return OpenedPassage(as_tree(element("article", passage_card(passages, wanted.cite))))


def rulebook(cache: BookCache, wanted: Wanted) -> str:
    """A whole web page. Raises RulesError."""
    project = cache.open(wanted.book).project
    voice = wanted.reader.voice(project.schema)
    return living_rulebook(project, author=voice is None, voice=voice)
