"""The languages that a page can be read in, and its own phrases in one of them."""

from collections.abc import Iterable, Mapping, Sequence

import attrs
from babel import Locale

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Diagnostic, RulesError, Severity
from rulesdsl.project.translations import Translations
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue

_UNUSED = "This translation cannot be used until that is corrected, so the page is in English."


def tag_of(locale: Locale) -> str:
    """As a browser names it."""
    return str(locale).replace("_", "-")


def negotiated(preferred: Iterable[str], offered: Iterable[Locale]) -> str:
    """The first that is on offer. `ja-JP` takes `ja`, and `pt` takes `pt-BR` if that is all there is."""
    tags = {tag_of(each).casefold(): tag_of(each) for each in offered}
    tags = {tag.partition("-")[0]: each for tag, each in tags.items()} | tags
    wanted = (each.casefold().replace("_", "-") for each in preferred)
    return next((tags[it] for each in wanted for it in (each, each.partition("-")[0]) if it in tags), "en")


@attrs.frozen
class Translation:
    """Its faults are all warnings."""

    catalogue: Catalogue = UNTRANSLATED
    faults: Sequence[Diagnostic] = ()
    is_broken: bool = False


def translation(translations: Translations, language: str) -> Translation:
    faults: list[Diagnostic] = []
    try:
        with reader_warnings.listening(faults.append):
            return Translation(translations.catalogue(language), faults)
    except RulesError as error:
        faults = [attrs.evolve(it, severity=Severity.WARNING, notes=(*it.notes, _UNUSED)) for it in error.diagnostics]
        return Translation(faults=faults, is_broken=True)


def names_of(languages: Iterable[Locale]) -> Mapping[str, str]:
    """By tag, each in itself."""
    return {tag_of(each): each.display_name or str(each) for each in languages}
