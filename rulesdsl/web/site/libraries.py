"""The Python that a site carries: rulesdsl itself, and the libraries that the workbench imports, as installed."""

import importlib.metadata
import os
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, PackagePath
from pathlib import Path

import babel.core
from babel import Locale

from rulesdsl.base.bundled import GRAMMAR
from rulesdsl.base.diagnostics import Code

# Each works without native code. Lark is not among them, since its tables are shipped ready made.
LIBRARIES = ("attrs", "babel", "cattrs", "chardet", "markdown-it-py", "platformdirs", "ruamel.yaml", "wcwidth")

_PACKAGE = Path(__file__).parents[2]
_OURS_UNUSED = ("cli", "data", "lsp", "web/page", "web/site/static")
_NO_USE = (".c", ".dll", ".dylib", ".h", ".pyc", ".pyd", ".pyi", ".so")
_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def own_files() -> Iterator[tuple[str, bytes]]:
    """Laid out as a checkout is."""
    yield f"grammar/{GRAMMAR.name}", GRAMMAR.read_bytes()
    for folder, inner, names in os.walk(_PACKAGE):
        here = Path(folder).relative_to(_PACKAGE)
        inner[:] = [it for it in inner if it != "__pycache__" and (here / it).as_posix() not in _OURS_UNUSED]
        for name in names:
            if not name.startswith("."):
                yield (_PACKAGE.name / here / name).as_posix(), Path(folder, name).read_bytes()


def distributions() -> list[Distribution]:
    """With all that they need on every system. Raises RulesError."""
    found: dict[str, Distribution] = {}
    waiting = list(LIBRARIES)
    while waiting:
        each = importlib.metadata.distribution(waiting.pop())
        if each.files is None:
            fix = "install rulesdsl with pip, in a virtual environment"
            raise Code.SYSTEM.error(f"the library `{each.name}` was installed with no list of its files", fix=fix)
        if found.setdefault(each.name, each) is each:
            waiting += [re.split(r"[^\w.-]", it)[0] for it in each.requires or () if ";" not in it]
    return sorted(found.values(), key=lambda each: each.name.casefold())


def library_files(libraries: Iterable[Distribution], languages: Iterable[Locale]) -> Iterator[tuple[str, bytes]]:
    """Of Babel's thousand locales, only those of the languages."""
    locales = {name for each in ("root", "en", *map(str, languages)) for name in _lineage(each)}
    for path in (path for each in libraries for path in each.files or ()):
        is_code = path.parts[0] != os.pardir and not path.parts[0].endswith(".dist-info") and path.suffix not in _NO_USE
        if is_code and (path.parent.name != "locale-data" or path.stem in locales):
            yield path.as_posix(), path.read_binary()


def _lineage(locale: str) -> Iterator[str]:
    """A locale, and each that it may take data from."""
    yield locale
    for parent in (babel.core.get_global("parent_exceptions").get(locale), locale.rpartition("_")[0]):
        if parent:
            yield from _lineage(parent)


def licences(libraries: Iterable[Distribution]) -> Iterator[tuple[str, str]]:
    """A heading and a text for each."""
    for each in libraries:
        texts = [path.read_text(encoding="utf-8").strip() for path in each.files or () if _is_licence(path)]
        named = each.metadata.get_all("License-Expression") or each.metadata.get_all("License") or []
        yield f"{each.name} {each.version}", "\n\n".join(texts or named)


def _is_licence(path: PackagePath) -> bool:
    return bool(_LICENCE.match(path.name)) and path.suffix not in (".py", *_NO_USE)
