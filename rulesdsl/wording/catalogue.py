"""A language, as a chain of gettext catalogues. What none of them translates stays as it was written."""

import gettext
from collections.abc import Iterable
from typing import Final


class Catalogue(gettext.NullTranslations):
    """The first of `chain` that has a text translates it. A rulebook's texts have no context, and each of ours has."""

    def __init__(
        self, language: str = "en", chain: Iterable[gettext.NullTranslations] = (), credits: Iterable[str] = ()
    ) -> None:
        super().__init__()
        self.language = language  # as a web page names it: `ja`, `pt-BR`
        self.credits = tuple(dict.fromkeys(filter(None, credits)))  # who made the translations
        for each in chain:
            self.add_fallback(each)

    @property
    def is_english(self) -> bool:
        return self.language.partition("-")[0] == "en"


UNTRANSLATED: Final = Catalogue()
