"""The page's own phrases, which its scripts pass to `t` and `tn`."""

import functools
from importlib import resources
from typing import Final

from babel.messages.extract import extract

from rulesdsl.formats.po_files import Entry

CONTEXT: Final = "page"

_FOLDERS = ("page", "site/static")


@functools.cache
def page_phrases() -> tuple[Entry, ...]:
    found: dict[str, Entry] = {}
    folders = (resources.files(__package__).joinpath(each) for each in _FOLDERS)
    files = (each for folder in folders for each in sorted(folder.iterdir(), key=lambda each: each.name))
    for script in (each for each in files if each.name.endswith(".js")):
        with script.open("rb") as file:
            options = {"jsx": False, "parse_template_string": True}
            for _, texts, _, _ in extract("javascript", file, {"t": None, "tn": (1, 2)}, options=options):
                text, plural = (texts, "") if isinstance(texts, str) else texts
                if plural or text not in found:
                    found[text] = Entry(text, plural, CONTEXT, script.name.removesuffix(".js"))
    return tuple(found.values())
