"""Reads and writes gettext's `.po` files. A translation that could not be filled in is a warning, and is left out."""

import gettext
import io
import re
from collections.abc import Iterable, Iterator

import attrs
from babel import Locale, UnknownLocaleError
from babel.messages import catalog, mofile, pofile

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, Severity
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Source, Span
from rulesdsl.book.vocabulary import HOLE

_NOBODY = "FULL NAME <EMAIL@ADDRESS>"  # what gettext's tools write until a translator signs
_COUNTS_TRIED = 200
# Babel takes the first and the last character of a text for its quotes, whatever they are.
_UNQUOTED = re.compile(r'^(?![ \t]*(?:#.*|(?:msg\w+(?:\[\d+\])?[ \t]*)?["“„「].*["”“」][ \t]*)?$).', re.MULTILINE)


@attrs.frozen
class Entry:
    """A text to translate."""

    text: str
    plural: str = ""
    context: str = ""
    note: str = ""  # for the translator: where it is said

    @property
    def key(self) -> tuple[str, str]:
        return self.context, self.text


@attrs.frozen
class PoFile:
    messages: catalog.Catalog  # all that it holds
    usable: catalog.Catalog  # those that are translated, sound, and not marked as needing work
    faults: tuple[Diagnostic, ...] = ()

    @property
    def credit(self) -> str:
        signed = self.messages.last_translator
        return "" if signed == _NOBODY else re.sub(r"\s*<[^<>]*>$", "", signed)

    def translates(self, entry: Entry) -> bool:
        found = self.usable.get(entry.text, entry.context or None)
        return found is not None and (found.pluralizable or not entry.plural)

    def compiled(self) -> gettext.GNUTranslations:
        data = io.BytesIO()
        mofile.write_mo(data, self.usable)
        return gettext.GNUTranslations(io.BytesIO(data.getvalue()))


def locale_named(name: str) -> Locale:
    """`ja`, `pt_BR` or `pt-br`. Raises RulesError."""
    try:
        return Locale.parse(name.strip().replace("-", "_"), resolve_likely_subtags=False)
    except (ValueError, UnknownLocaleError):
        english = Locale("en").languages
        code = next((code for code, each in english.items() if each.casefold() == name.casefold()), None)
        fix = f"write `{code}`" if code else "write a language's code, such as `ja`, `de` or `pt_BR`"
        raise Code.UNKNOWN_NAME.error(f"`{name[:60]}` is not the code of a language", fix=fix) from None


def read_po(source: Source, locale: Locale) -> PoFile:
    """Raises RulesError."""
    if unquoted := _UNQUOTED.search(source.text):
        raise _bad_line(source, source.text.count("\n", 0, unquoted.start()) + 1)
    try:
        messages = pofile.read_po(io.StringIO(source.text), locale=locale, abort_invalid=True)
        form_for = gettext.c2py(messages.plural_expr)
        forms = set(map(form_for, range(_COUNTS_TRIED)))
    except pofile.PoFileError as error:
        raise _bad_line(source, error.lineno + 1) from None
    except (ValueError, LookupError, ArithmeticError) as error:
        raise Code.BAD_FILE.error(f"the header of this catalogue is not sound: {error}", _line(source, 1)) from None
    messages.charset, messages.fuzzy = "utf-8", False
    usable = catalog.Catalog(locale, fuzzy=False)
    usable.mime_headers = [each for each in messages.mime_headers if each[0] == "Plural-Forms"]
    faults: list[Diagnostic] = []
    for each in messages:
        if each.id and not each.fuzzy and any(_forms(each.string)):
            found = list(_faults(each, len(forms), source))
            faults += found
            if not found:
                usable[each.id] = each
    return PoFile(messages, usable, tuple(faults))


def updated_po(entries: Iterable[Entry], locale: Locale, title: str, old: PoFile | None) -> bytes:
    """What `old` has translated is kept. That of a text which has changed a little is marked as needing work."""
    template = catalog.Catalog(locale, project=title, version="", header_comment="", fuzzy=False)
    for entry in entries:
        texts = (entry.text, entry.plural) if entry.plural else entry.text
        template.add(texts, auto_comments=filter(None, [entry.note]), context=entry.context or None)
    if old:
        template.creation_date = old.messages.creation_date
        old.messages.update(template)
    written = old.messages if old else template
    for each in written:
        each.flags -= {"python-format", "python-brace-format"}  # Babel guesses these, and editors then insist on them
    data = io.BytesIO()
    pofile.write_po(data, written, width=0, no_location=True)
    return data.getvalue()


def _forms(texts: str | Iterable[str] | None) -> list[str]:
    return [texts or ""] if texts is None or isinstance(texts, str) else list(texts)


def _holes(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(found[0] for text in texts for found in HOLE.finditer(text) if found[1] is not None))


def _faults(message: catalog.Message, forms: int, source: Source) -> Iterator[Diagnostic]:
    known, translations = _holes(_forms(message.id)), _forms(message.string)
    found = []
    for hole in _holes(translations):
        if hole not in known:
            fix = f"its holes are {listing(known)}: copy them unchanged" if known else "it has no holes"
            found.append((f"this translation shows `{hole}`, which its text does not", fix))
    if message.pluralizable and (len(translations) < forms or not all(translations)):
        found.append(("this translation lacks one of its plural forms", "fill in every `msgstr[…]`"))
    for text, fix in found:
        place, notes = _line(source, message.lineno or 1), ("The text is shown untranslated.",)
        yield Diagnostic(text, place, notes=notes, fix=fix, severity=Severity.WARNING, code=Code.BAD_FILE)


def _bad_line(source: Source, number: int) -> RulesError:
    fix = 'a text is `msgid "…"`, and its translation is `msgstr "…"`, each between quotes'
    return Code.BAD_FILE.error("this line is no part of a gettext catalogue", _line(source, number), fix=fix)


def _line(source: Source, number: int) -> Span:
    lines = source.text.split("\n")[:number]
    start = sum(len(each) + 1 for each in lines[:-1])
    return Span(source, start, start + len(lines[-1]))
