"""The handler of the one search box."""

import functools
import weakref
from collections.abc import Sequence

import attrs

from rulesdsl.analysis.search import Index, Sort
from rulesdsl.render.flow.phrasing.expressions import column_text
from rulesdsl.render.flow.phrasing.scope import Scope
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.reader import PLAYER, Reader
from rulesdsl.workbench.tables import TableShown, grid

_MOST_FOUND = 20
_INDEXES = weakref.WeakKeyDictionary[LoadedBook, dict[Catalogue, tuple[Index, Voice]]]()


@attrs.frozen
class Query:
    book: str
    words: str
    reader: Reader = PLAYER


@attrs.frozen
class Hit:
    sort: str
    name: str
    title: str
    cites: Sequence[str]
    text: str
    table: TableShown | None = None


@attrs.frozen
class Hits:
    hits: Sequence[Hit]


def _index(loaded: LoadedBook, catalogue: Catalogue) -> tuple[Index, Voice]:
    book = loaded.project.book
    voice = Voice(book.schema, catalogue=catalogue)
    printed = functools.partial(column_text, Scope(book, voice))
    return Index(book, loaded.passages.translated(catalogue.gettext), voice, printed), voice


def search(cache: BookCache, query: Query) -> Hits:
    loaded = cache.open(query.book)
    indexes, catalogue = _INDEXES.setdefault(loaded, {}), loaded.interpreter(query.reader).catalogue
    if catalogue not in indexes:
        indexes[catalogue] = _index(loaded, catalogue)
    index, voice = indexes[catalogue]
    book, found = loaded.project.book, index.find(query.words)[:_MOST_FOUND]
    tables = {each.name: grid(book, each.name, voice) for each in found if each.sort is Sort.TABLE}
    return Hits([Hit(it.sort.value, it.name, it.title, it.cites, it.text, tables.get(it.name)) for it in found])
