"""The files that the workbench may write: those of a rulebook that its owner serves from a folder of their own."""

import contextlib
import os
import threading

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.formats.edits.facts import Rewrites
from rulesdsl.formats.text_files import decode, unwritable
from rulesdsl.project.files import DISK, Found
from rulesdsl.project.find import BUNDLED
from rulesdsl.project.safe_write import replace_file
from rulesdsl.workbench.book_cache import LoadedBook
from rulesdsl.workbench.served_books import Confined, ServedBooks, is_within

_WRITING = threading.Lock()


def root_of(loaded: LoadedBook) -> str:
    """The file or folder of the last layer. Raises RulesError."""
    return loaded.project.loaded.order.roots[loaded.project.schema.layers[-1].name]


def own_folder(served: ServedBooks, loaded: LoadedBook) -> str:
    """Raises RulesError if the rulebook is bundled, published or read from git."""
    root = DISK.identity(root_of(loaded))
    folder = root if DISK.find(root) is Found.FOLDER else os.path.dirname(root)
    is_on_disk = isinstance(loaded.files, Confined) and loaded.files.files is DISK
    if served.is_fixed or not is_on_disk or _is_bundled(folder) or not is_within(folder, served.folders):
        fix = "serve a rulebook of your own, which may extend this one"
        raise Code.USAGE.error("only a rulebook in a folder of your own can be edited here", fix=fix)
    return folder


def check_own(path: str, folder: str) -> None:
    """Raises RulesError."""
    if _is_bundled(path) or not is_within(path, [folder]):
        fix = "copy it into that folder, and name the copy"
        raise Code.USAGE.error(f"`{path}` is outside the rulebook's own folder, so it is not changed", fix=fix)


def _is_bundled(path: str) -> bool:
    return is_within(path, [DISK.identity(BUNDLED)])


def write(rewrites: Rewrites) -> None:
    """All of the files or none, each in its own encoding, and only if it is as it was read. Raises RulesError."""
    with _WRITING, contextlib.ExitStack() as undo:
        for path, text in rewrites.after.items():
            if (before := rewrites.before[path]) is None:
                _create(path, text.encode())
                undo.callback(os.unlink, path)
                continue
            old = decode(data := DISK.read(path), path)
            if old.text != before:
                raise _edited_meanwhile(path)
            replace_file(path, old.encode(text))
            undo.callback(replace_file, path, data)
        undo.pop_all()


def _create(path: str, data: bytes) -> None:
    try:
        with open(path, "xb") as file:
            file.write(data)
    except FileExistsError:
        raise _edited_meanwhile(path) from None
    except OSError as error:
        raise RulesError(unwritable(path, error)) from None


def _edited_meanwhile(path: str) -> RulesError:
    return Code.USAGE.error(f"`{path}` has just been edited elsewhere, so nothing was saved", fix="save again")
