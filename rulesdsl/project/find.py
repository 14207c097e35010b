"""Resolves the name or path of a rulebook to its files. Nothing is parsed here."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator

from rulesdsl.base import reader_warnings
from rulesdsl.base.bundled import RULEBOOKS
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import Fix, Suggestion, did_you_mean
from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.typography import as_name
from rulesdsl.formats.text_files import decode
from rulesdsl.project.files import SUFFIX, Files, Found, is_prose, joined

MOST_ENTRIES = 5_000  # files and folders in one rulebook

BUNDLED = str(RULEBOOKS)
STANDARD = os.path.join(BUNDLED, "std")  # the libraries that come with rulesdsl
_HEADER_WORD = rb"(?:^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?|[\r\n])(rulebook|library)[^\w\r\n]"
_HEADERS = {
    word: re.compile(rf"^{word}[^\S\n]+(?:`([^`\n]+)`|([^\s\"“„«「#@`]+))", re.MULTILINE)
    for word in ("rulebook", "library")
}


def roots_of(files: Files, spec: str, start: str) -> list[str]:
    """The file or folder of each part of `a+b`. Raises RulesError."""
    if "+" in spec and files.find(joined(files, start, spec)) is not Found.NOTHING:
        return [joined(files, start, spec)]
    parts = spec.split("+")
    if not all(parts):
        message = f"`{spec}` lacks a rulebook on one side of a `+`" if spec else "no rulebook is named"
        raise RulesError(Diagnostic(message, fix="give a path or a bundled name, or several as `a+b`"))
    return [_root_of(files, part, start) for part in parts]


def rules_files(files: Files, root: str) -> list[str]:
    """A file itself, or the `.rules` files in a folder and those beneath it, sorted. Raises RulesError."""
    return [path for path in files_beneath(files, root) if path == root or not is_prose(path)]


def files_beneath(files: Files, root: str) -> list[str]:
    """Those of rules and of prose. Raises RulesError."""
    found = []
    seen: set[str] = set()
    waiting = [root]
    while waiting:
        path = waiting.pop()
        identity = files.identity(path)
        if identity in seen:  # through a link
            continue
        seen.add(identity)
        if len(seen) > MOST_ENTRIES:
            message = f"`{root}` holds more than {MOST_ENTRIES:,} folders and `.rules` files"
            raise Code.LIMIT.error(message, fix="name the folder of one rulebook")
        if files.find(path) is Found.FOLDER:
            waiting += reversed(_inside(files, path))
        else:
            found.append(path)
    return found


def warn_of_parts_left_out(files: Files, roots: Iterable[str]) -> None:
    """A layer that is named by the file with its header is that file alone, which is seldom what was meant."""
    for head in roots:
        if parts := parts_beside(files, head):
            folder = os.path.dirname(head) or os.curdir
            names = listing((f"`{os.path.relpath(each, folder)}`" for each in parts), most=5)
            fix = f"to read the whole rulebook, name its folder, `{folder}`, in place of that file"
            reader_warnings.warn(f"only `{head}` is read, and not {names} in the same folder", fix, Code.USAGE)


def parts_beside(files: Files, head: str) -> list[str]:
    """The files with no header, if the folder is this one rulebook. It may be a home, so it is seldom searched deep."""
    folder, name = os.path.split(head)
    if not name.endswith(SUFFIX) or files.find(head) is not Found.FILE:
        return []
    folder = folder or os.curdir
    others = [it for it in _if_readable(files, folder) if it.endswith(SUFFIX) and os.path.basename(it) != name]
    is_named_alike = os.path.basename(os.path.abspath(folder)) + SUFFIX == name
    if not (others or is_named_alike) or any(_header_word(files, each) == b"rulebook" for each in others):
        return []
    words = {}
    with contextlib.suppress(RulesError):  # then the folder could not be loaded either
        words = {each: _header_word(files, each) for each in rules_files(files, folder)}
    is_one_rulebook = list(words.values()).count(b"rulebook") == 1 and _header_word(files, head) == b"rulebook"
    return [each for each, word in words.items() if is_one_rulebook and not word]


def _header_word(files: Files, path: str) -> bytes:
    """`rulebook`, `library` or nothing. It is ASCII, so it is found without the slow guess at a file's encoding."""
    with contextlib.suppress(RulesError):
        if found := re.search(_HEADER_WORD, files.read(path).replace(b"\0", b"")):
            return found[1]
    return b""


def named(files: Files, folder: str, name: str) -> list[str]:
    """The rulebooks in a folder whose header has this name. One that is also called so hides any others."""
    if os.path.basename(name) == name and not name.startswith("."):
        for path in (joined(files, folder, name), joined(files, folder, name + SUFFIX)):
            if files.find(path) is not Found.NOTHING and name in header_names(files, path, deep=True):
                return [path]
    return [path for path, found in rulebooks_in(files, folder) if found == name]


def rulebooks_in(files: Files, folder: str) -> Iterator[tuple[str, str]]:
    """The path and name of each. Only the top of each folder is searched, since `folder` may be somebody's home."""
    for path in _if_readable(files, folder):
        names = header_names(files, path, deep=False)
        if len(names) == 1:
            yield path, names[0]


def libraries_in(files: Files, folder: str) -> Iterator[tuple[str, str]]:
    """The path and name of each that lies at the top of a folder."""
    for path in (each for each in _if_readable(files, folder) if each.endswith(SUFFIX)):
        yield from ((path, name) for name in _names_in(files, path, "library"))


def library_named(files: Files, folder: str, name: str) -> list[str]:
    """As for `named`."""
    path = joined(files, folder, name + SUFFIX)
    if name.isidentifier() and files.find(path) is Found.FILE and name in _names_in(files, path, "library"):
        return [path]
    return [path for path, found in libraries_in(files, folder) if found == name]


def near_miss(files: Files, path: str, written: str) -> Fix:
    """A fix for a path that leads nowhere, spelt as it was `written`; or nothing."""
    folder, name = os.path.split(path)
    names = [os.path.basename(each) for each in _if_readable(files, folder or os.curdir)]
    match = name + SUFFIX if name + SUFFIX in names else closest(name, names)
    return Suggestion(os.path.join(os.path.dirname(written.rstrip("/")), match)) if match else ""


def _root_of(files: Files, part: str, start: str) -> str:
    path = joined(files, start, part)
    found = files.find(path)
    # A folder that only shares a bundled name, such as one of saved games, does not hide that rulebook.
    if found is Found.FILE or (found is Found.FOLDER and rules_files(files, path)):
        return path
    if bundled := named(files, BUNDLED, part):
        return bundled[0]
    if found is Found.FOLDER:
        raise RulesError(Diagnostic(f"the folder `{path}` holds no `.rules` file", fix="name a rulebook's folder"))
    names = [name for _, name in rulebooks_in(files, BUNDLED)]
    notes = (f"The bundled rulebooks are {listing(names, most=30)}.",) if names else ()
    fix = near_miss(files, path, part) or did_you_mean(part, names) or "give the path of a `.rules` file or a folder"
    raise Code.UNKNOWN_NAME.error(f"there is no rulebook `{part}`", notes=notes, fix=fix)


def _inside(files: Files, folder: str) -> list[str]:
    return [joined(files, folder, name) for name in files.listing(folder)]


def _if_readable(files: Files, folder: str) -> list[str]:
    try:
        inside = _inside(files, folder) if files.find(folder) is Found.FOLDER else []
        return [path for path in inside if not is_prose(path)]
    except RulesError:
        return []


def header_names(files: Files, root: str, deep: bool) -> list[str]:
    """The names in `rulebook` headers, found by a pattern. An unreadable file is skipped: it may not be needed."""
    try:
        paths = rules_files(files, root) if deep or files.find(root) is Found.FILE else _inside(files, root)
    except RulesError:
        return []
    return [name for path in paths if path.endswith(SUFFIX) for name in _names_in(files, path)]


def _names_in(files: Files, path: str, word: str = "rulebook") -> list[str]:
    try:
        text = decode(files.read(path), path).text
    except RulesError:
        return []
    return [as_name(quoted or plain) for quoted, plain in _HEADERS[word].findall(text)]
