"""Finds the catalogues of a language: one beside each layer, and beneath them all that of our own phrases."""

import glob
import os
from collections.abc import Iterator, Mapping, Sequence

import attrs
from babel import Locale

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.shell import command_line
from rulesdsl.formats.po_files import PoFile, locale_named, read_po
from rulesdsl.project.files import SUFFIX, Files, Found, source_of
from rulesdsl.project.find import BUNDLED
from rulesdsl.project.manifest import UsedLibrary
from rulesdsl.wording import catalogue
from rulesdsl.wording.catalogue import Catalogue

INTERFACE = os.path.join(os.path.dirname(catalogue.__file__), "translations")
OURS = ""  # in place of a layer's name

_PO = ".po"
_ENGLISH = "en"  # the language of our own phrases, which needs no catalogue


@attrs.frozen
class Translations:
    """Those of a stack of layers. `roots` has the file or folder of each, bases first."""

    files: Files
    roots: Mapping[str, str]
    libraries: Sequence[UsedLibrary] = ()

    @property
    def _holders(self) -> list[str]:
        """Whatever may have catalogues, the weakest first. A library goes by its path."""
        return [OURS, *dict.fromkeys(each.path for each in self.libraries), *self.roots]

    def languages(self) -> list[Locale]:
        """Each that has a catalogue on the disk."""
        found = {_ENGLISH: locale_named(_ENGLISH)}
        for start in (start for layer in self._holders for start in self._starts(layer)):
            for path in glob.glob(f"{glob.escape(start)}*{_PO}"):
                name = path.removeprefix(start).removesuffix(_PO)
                try:
                    found[name] = locale_named(name)
                except RulesError:
                    continue  # some other program's
        return [locale for name, locale in sorted(found.items()) if name == str(locale)]

    def catalogue(self, language: str) -> Catalogue:
        """Faults in single entries go to whoever listens for warnings. Raises RulesError."""
        locale = locale_named(language)
        chain = [each for _, _, each in self.read(locale)]
        if not chain and locale.language != _ENGLISH:
            known = listing(map(str, self.languages()), "or")
            fix = f"use {known}, or start one: `{command_line('translate', 'BOOK', str(locale))}`"
            raise Code.UNKNOWN_NAME.error(f"nothing here has been translated into {locale.english_name}", fix=fix)
        reader_warnings.post([fault for each in chain for fault in each.faults])
        tag = str(locale).replace("_", "-")
        return Catalogue(tag, [each.compiled() for each in chain], [each.credit for each in chain])

    def read(self, locale: Locale) -> Iterator[tuple[str, str, PoFile]]:
        """Each of `paths`, with what it holds. Raises RulesError."""
        return ((layer, path, read_po(source_of(self.files, path), locale)) for layer, path in self.paths(locale))

    def paths(self, locale: Locale) -> Iterator[tuple[str, str]]:
        """With its layer, the last layer's first. `pt_BR` falls back on `pt`."""
        for layer in reversed(self._holders):
            for name in dict.fromkeys([str(locale), locale.language]):
                for path in (start + name + _PO for start in self._starts(layer)):
                    if self.files.find(path) is Found.FILE:
                        yield layer, path

    def path_for(self, layer: str, locale: Locale) -> str:
        """Where a translator's work goes."""
        return f"{self._starts(layer)[0]}{locale}{_PO}"

    def faults(self) -> Iterator[Diagnostic]:
        """All warnings, since the game can be played without its translations."""
        for locale in self.languages():
            try:
                yield from (fault for _, _, each in self.read(locale) for fault in each.faults)
            except RulesError as error:
                yield from (attrs.evolve(each, severity=Severity.WARNING) for each in error.diagnostics)

    def _starts(self, layer: str) -> list[str]:
        """What comes before the language's code in the paths of a layer's catalogues."""
        if layer == OURS:
            return [os.path.join(INTERFACE, "")]
        root = self.roots.get(layer, layer)
        own = os.path.join(root, "") if self.files.find(root) is Found.FOLDER else f"{root.removesuffix(SUFFIX)}."
        is_bundled = os.path.dirname(root) == BUNDLED  # nobody should have to write there
        return [f"{layer}.", own] if is_bundled else [own]
