"""Handlers for a rulebook's prose: the passage that a citation opens, and the whole living rulebook."""

from typing import Any

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.render.markup import as_tree, element
from rulesdsl.render.prose.html import passage_card
from rulesdsl.render.rulebook.page import living_rulebook
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.contents import Wanted
from rulesdsl.workbench.reader import PLAYER, Reader


@attrs.frozen
class WantedPassage:
    book: str
    cite: str
    reader: Reader = PLAYER


@attrs.frozen
class OpenedPassage:
    card: list[Any]  # see `as_tree`


def passage(cache: BookCache, wanted: WantedPassage) -> OpenedPassage:
    loaded = cache.open(wanted.book)
    catalogue = loaded.interpreter(wanted.reader).catalogue
    passages = loaded.project.passages.translated(catalogue.gettext)
    if wanted.cite not in passages:
        raise Code.UNKNOWN_NAME.error(f"the rulebook has no passage for `@{wanted.cite[:80]}`")
    return OpenedPassage(as_tree(element("article", passage_card(passages, wanted.cite, catalogue))))


def rulebook(cache: BookCache, wanted: Wanted) -> str:
    """A whole web page. Raises RulesError."""
    loaded = cache.open(wanted.book)
    voice = Voice(loaded.project.schema, catalogue=loaded.interpreter(wanted.reader).catalogue)
    return living_rulebook(loaded.project, author=wanted.reader.author, voice=voice)
