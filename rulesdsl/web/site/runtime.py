"""Pyodide, the Python that runs in a browser.

Its version is pinned, since `static/worker.js` uses its memory snapshots, which are no public API.
"""

from collections.abc import Mapping
from pathlib import Path

import attrs

from rulesdsl.base.diagnostics import Code

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LICENCE = (
    f"Pyodide {VERSION}",
    "Pyodide is under the Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/, and is used unchanged.\n"
    "Its source is at https://github.com/pyodide/pyodide.\n"
    "It includes CPython, which is under the Python Software Foundation License, https://docs.python.org/3/license.html.",
)

# In bytes, which only measure the progress of a download.
_SIZES = {
    "pyodide.mjs": 18_000,
    "pyodide.asm.mjs": 1_250_000,
    "pyodide.asm.wasm": 9_600_000,
    "pyodide-lock.json": 119_000,
    "python_stdlib.zip": 2_550_000,
}
_HOW_TO_GET = f"run `npm install pyodide@{VERSION}`, and give `--runtime node_modules/pyodide`"


@attrs.frozen
class Download:
    """A file that the engine needs. Its address changes whenever it does."""

    address: str
    size: int


@attrs.frozen
class Runtime:
    downloads: Mapping[str, Download]  # by Pyodide's name for each
    files: Mapping[str, bytes]  # those that the site itself holds


def from_cdn() -> Runtime:
    return Runtime({name: Download(CDN + name, size) for name, size in _SIZES.items()}, {})


def from_folder(folder: str) -> Runtime:
    """Raises RulesError."""
    try:
        contents = {name: Path(folder, name).read_bytes() for name in _SIZES}
    except OSError as error:
        message = f"`{folder}` does not hold Pyodide: `{Path(error.filename).name}` cannot be read"
        raise Code.BAD_FILE.error(message, fix=_HOW_TO_GET) from None
    if f'"{VERSION}"'.encode() not in contents["pyodide.mjs"]:
        raise Code.BAD_FILE.error(f"the Pyodide in `{folder}` is not version {VERSION}", fix=_HOW_TO_GET)
    downloads = {name: Download(f"pyodide-{VERSION}/{name}", len(content)) for name, content in contents.items()}
    return Runtime(downloads, {downloads[name].address: content for name, content in contents.items()})
