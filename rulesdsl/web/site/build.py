"""Makes the files of a site. The same rulebook and installation always give the same bytes."""

import hashlib
import html
import io
import json
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from importlib.metadata import Distribution

import attrs
from babel import Locale

from rulesdsl.base.diagnostics import RulesError, errors_in
from rulesdsl.formats.po_files import Entry
from rulesdsl.render.rulebook.change_bars import Since
from rulesdsl.render.rulebook.page import living_rulebook
from rulesdsl.syntax import lalr_tables
from rulesdsl.web.page_files import page_files
from rulesdsl.web.page_phrases import page_phrases
from rulesdsl.web.site import engine, libraries, runtime
from rulesdsl.web.site.book_copy import BookCopy, copy_of
from rulesdsl.web.site.runtime import Download, Runtime
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.languages import tag_of
from rulesdsl.workbench.page_words import WantedWords, page_words
from rulesdsl.workbench.replies import as_json

_SERVICE_WORKER = "service-worker.js"  # it stands at the top, since it serves only what is beneath it
_MANIFEST = "manifest.json"
_ICONS = {size: f"site/icon-{size}.png" for size in (192, 512)}
_PAGE_SCRIPT = '<script type="module" src="app.js"></script>'
_COLOUR = "#22303f"
_POLICY = "default-src 'self'; connect-src 'self' {cdn}; object-src 'none'; base-uri 'none'; form-action 'none'"


def publishable(cache: BookCache, key: str) -> LoadedBook:
    """Raises RulesError with any error in the rules or their scenarios, which no visitor could mend."""
    loaded = cache.open(key)
    faults = loaded.faults or errors_in(loaded.project.loaded.diagnostics)
    if faults:
        raise RulesError(*faults)
    for name in loaded.scenarios:
        loaded.setup(name)
    return loaded


def site_files(cache: BookCache, key: str, python: Runtime, since: Since | None = None) -> dict[str, bytes]:
    """By path, with the service worker last: a browser takes a change in it for a new site. Raises RulesError."""
    loaded = publishable(cache, key)
    copy, phrases, used = copy_of(loaded), page_phrases(), libraries.distributions()
    archive = _archive(copy, phrases, used, loaded.languages)
    version = _digest([archive])
    address = f"engine-{version}.zip"
    downloads = {**python.downloads, "engine.zip": Download(address, len(archive))}
    tags = list(map(tag_of, loaded.languages))
    words = {tag: as_json(page_words(cache, (WantedWords(key, (tag,)), phrases))) for tag in tags}
    top = loaded.project.schema.layers[-1]
    title = top.about.title or top.name
    settings = {
        "book": copy.key,
        "version": version,
        "downloads": as_json(downloads),
        "titles": {tag: loaded.translation(tag).catalogue.gettext(title) for tag in tags},
        "words": {
            tag: {name: each[name] for name in ("language", "phrases", "plurals")} for tag, each in words.items()
        },
    }
    page = page_files()
    static = {f"site/{each.name}": each.read_bytes() for each in (resources.files(__package__) / "static").iterdir()}
    service_worker = static.pop(f"site/{_SERVICE_WORKER}")
    changing = {
        **page,
        **static,
        **_rulebooks(loaded, copy, tags, since),
        "site/settings.json": json.dumps(settings).encode(),
        "licences.txt": _licences(used),
        _MANIFEST: _manifest(title),
        "index.html": _index(page["index.html"].decode(), title, uses_cdn=not python.files),
    }
    kept = {
        "version": _digest(content for _, content in sorted(changing.items())),
        "pages": sorted(changing),
        "downloads": [each.address for each in downloads.values()],
    }
    preamble = f"const SITE = {json.dumps(kept, indent=2)};\n\n".encode()
    return {**python.files, address: archive, **changing, _SERVICE_WORKER: preamble + service_worker}


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def _archive(copy: BookCopy, phrases: Sequence[Entry], used: list[Distribution], languages: list[Locale]) -> bytes:
    """The engine's folder. It has no bytecode, so it can be made with any version of Python."""
    settings = {"key": copy.key, "roots": copy.roots, "phrases": list(map(attrs.asdict, phrases))}
    files: Mapping[str, bytes] = {
        **{path: text.encode() for path, text in copy.texts.items()},
        **dict(libraries.own_files()),
        **dict(libraries.library_files(used, languages)),
        engine.SETTINGS: json.dumps(settings).encode(),
        engine.TABLES: lalr_tables.exported(),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _rulebooks(loaded: LoadedBook, copy: BookCopy, tags: Iterable[str], since: Since | None) -> dict[str, bytes]:
    """They are made from the copy, which shows that it is whole."""
    project = copy.project()
    voices = {tag: Voice(project.schema, catalogue=loaded.translation(tag).catalogue) for tag in tags}
    pages = {tag: living_rulebook(project, voice=voice, since=since) for tag, voice in voices.items()}
    return {f"rulebook-{tag}.html": page.encode() for tag, page in pages.items()}


def _licences(used: list[Distribution]) -> bytes:
    parts = [f"{name}\n{'=' * len(name)}\n\n{text}\n" for name, text in (runtime.LICENCE, *libraries.licences(used))]
    return "\n\n".join(["This site runs on the software below.\n", *parts]).encode()


def _manifest(title: str) -> bytes:
    """Its addresses are relative, so the site can stand at any path."""
    icons = [
        {"src": path, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size, path in _ICONS.items()
    ]
    look = {"display": "standalone", "theme_color": _COLOUR, "background_color": _COLOUR, "icons": icons}
    return json.dumps({"name": title, "start_url": "./", "scope": "./", **look}, indent=2).encode()


def _index(page: str, title: str, uses_cdn: bool) -> bytes:
    """The workbench's own page, started by the site's script."""
    policy = _POLICY.format(cdn=runtime.CDN if uses_cdn else "")
    head = f"""<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="theme-color" content="{_COLOUR}">
<link rel="manifest" href="{_MANIFEST}">
<link rel="apple-touch-icon" href="{_ICONS[192]}">
<link rel="license" href="licences.txt">
<link rel="stylesheet" href="site/site.css">
<script type="module" src="site/main.js"></script>"""
    assert _PAGE_SCRIPT in page
    page = page.replace(_PAGE_SCRIPT, head).replace("<title>rulesdsl<", f"<title>{html.escape(title)}<")
    return page.encode()
