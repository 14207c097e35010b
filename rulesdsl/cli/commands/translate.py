"""`rulesdsl translate`: writes a gettext catalogue for a translator to fill in, or brings one up to date."""

from collections.abc import Iterator

import click

from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.source import Source
from rulesdsl.cli import options, output
from rulesdsl.cli.file_output import write_files
from rulesdsl.formats.po_files import Entry, locale_named, read_po, updated_po
from rulesdsl.project.files import DISK, Found, source_of
from rulesdsl.project.project import Project
from rulesdsl.project.translations import OURS, Translations
from rulesdsl.render.translatable import texts_of
from rulesdsl.web.page_phrases import page_phrases
from rulesdsl.wording.voice import PHRASE_BOOKS


@click.command("translate")
@click.argument("words", nargs=-1, metavar="BOOK LANGUAGE")
@click.option("--interface", is_flag=True, help="Write rulesdsl's own phrases alone. Give no BOOK.")
@click.option("-o", "--output", "path", metavar="FILE", help="By default, where --language will find it.")
@options.no_colour
def command(words: tuple[str, ...], interface: bool, path: str | None) -> int:
    """Write a rulebook's words as a file for a translator.

    LANGUAGE is a code, such as de. Run it again when the rules change: what has been translated is kept.
    """
    if len(words) != (1 if interface else 2):
        raise click.UsageError("give a language alone" if interface else "give a rulebook and a language: gts_demo de")
    locale, project = locale_named(words[-1]), None if interface else Project(words[0])
    entries = [*(texts_of(project) if project else ()), *_our_phrases()]
    translations = project.translations if project else Translations(DISK, {})
    layer = [OURS, *translations.roots][-1]
    found = list(translations.read(locale))
    beneath = [each for owner, _, each in found if owner != layer]
    entries = [entry for entry in entries if not any(each.translates(entry) for each in beneath)]
    path = path or translations.path_for(layer, locale)
    old = next((each for owner, _, each in found if owner == layer), None)
    if DISK.find(path) is not Found.NOTHING:
        old = read_po(source_of(DISK, path), locale)
    data = updated_po(entries, locale, layer or "rulesdsl", old)
    write_files({path: data}, force=True)
    written = read_po(Source(path, data.decode()), locale)
    output.diagnose(written.faults)
    left = sum(not written.translates(entry) for entry in entries)
    output.say(f"Wrote {path}: {counted(len(entries), 'text')}, {left:,} still to put into {locale.english_name}.")
    if left:
        output.say(f"Open it in Poedit or a text editor. `--language {locale}` shows whatever is done.", dim=True)
    return 0


def _our_phrases() -> Iterator[Entry]:
    for phrases, context in PHRASE_BOOKS.items():
        for each in phrases:
            text, plural = (each.value, "") if isinstance(each.value, str) else each.value
            yield Entry(text, plural, context, each.name.lower().replace("_", " "))
    yield from page_phrases()
