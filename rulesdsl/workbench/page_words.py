"""The handler that gives a page its own phrases, in the best language that there is for its reader."""

from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.formats.po_files import Entry
from rulesdsl.project.files import DISK
from rulesdsl.project.translations import Translations
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.workbench import logs
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.languages import names_of, negotiated, translation

_COUNTS = 200  # every language's rule for plurals repeats with each hundred after the first


@attrs.frozen
class WantedWords:
    book: str = ""  # with none, for the list of rulebooks
    preferred: tuple[str, ...] = ()


@attrs.frozen
class Forms:
    texts: Sequence[str]
    by_count: Sequence[int]  # the place of each count's text


@attrs.frozen(kw_only=True)
class PageWords:
    languages: Mapping[str, str]  # the name of each that is on offer
    chosen: str
    language: str  # that of the phrases: English, if the chosen one is broken
    phrases: Mapping[str, str]
    plurals: Mapping[str, Forms]
    credits: Sequence[str]
    faults: Sequence[logs.Problem]
    is_broken: bool


def page_words(cache: BookCache, request: tuple[WantedWords, Sequence[Entry]]) -> PageWords:
    wanted, phrases = request
    loaded, ours = cache.open(wanted.book) if wanted.book else None, Translations(DISK, {})
    languages = loaded.languages if loaded else ours.languages()
    chosen = negotiated(wanted.preferred, languages)
    found = loaded.translation(chosen) if loaded else translation(ours, chosen)
    catalogue = found.catalogue
    texts = {each.text: catalogue.pgettext(each.context, each.text) for each in phrases if not each.plural}
    return PageWords(
        languages=names_of(languages),
        chosen=chosen,
        language=catalogue.language,
        phrases={text: each for text, each in texts.items() if each != text},
        plurals={each.text: _forms(catalogue, each) for each in phrases if each.plural},
        credits=catalogue.credits,
        faults=logs.faults(found.faults),
        is_broken=found.is_broken,
    )


def _forms(catalogue: Catalogue, phrase: Entry) -> Forms:
    said = [catalogue.npgettext(phrase.context, phrase.text, phrase.plural, count) for count in range(_COUNTS)]
    texts = list(dict.fromkeys(said))
    return Forms(texts, list(map(texts.index, said)))
