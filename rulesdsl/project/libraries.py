"""Finds and parses the libraries that a rulebook uses, and those that they use."""

import os
from collections.abc import Callable, Mapping, Sequence

from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Span
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.project.files import Files, Found, beside
from rulesdsl.project.find import BUNDLED, STANDARD, libraries_in, library_named, named, near_miss
from rulesdsl.syntax import tree

MOST_DEPTH = 20  # of libraries that use one another


def library_header(file: tree.File) -> tree.Header | None:
    return next((each for each in file.headers if each.is_library), None)


class LibraryShelf:
    """Mutable: it reads each library once. `refuse` hears of one that cannot be had."""

    def __init__(
        self, files: Files, parse: Callable[[str, Span], tree.File | None], refuse: Callable[[Diagnostic], None]
    ) -> None:
        self._files, self._parse, self._refuse = files, parse, refuse
        self._read: dict[str, LayerText | None] = {}
        self._open: list[str] = []

    def used_by(self, parsed: Sequence[tree.File], own: Sequence[tree.File], folder: str) -> Mapping[Span, LayerText]:
        """A name is looked for among the rulebook's `own` libraries, then in `folder`, then among ours."""
        uses = (node for file in parsed for node in file.declarations if isinstance(node, tree.Use))
        found = {}
        for each in (each for use in uses for each in use.imports):
            path = self._locate(each.library, own, folder)
            if library := path and self._library(path, each.span, own):
                found[each.span] = library
        return found

    def _locate(self, wanted: tree.Name | tree.Plain, own: Sequence[tree.File], folder: str) -> str | None:
        files, name = self._files, wanted.text
        if isinstance(wanted, tree.Plain):
            path = beside(files, wanted.span.source, name)
            if files.find(path) is Found.FILE:
                return path
            fix = near_miss(files, path, name) or "a library is one `.rules` file; its path starts from this file"
            self._refuse(Diagnostic(f"there is no library at `{path}`", wanted.span, fix=fix, code=Code.UNKNOWN_NAME))
            return None
        ours = {file.source.name: header.name.text for file in own if (header := library_header(file))}
        found = [path for path, each in ours.items() if each == name] or library_named(files, folder, name)
        found = [it for it in found if files.identity(it) not in self._open[-1:]] or library_named(
            files, STANDARD, name
        )
        if len(found) > 1:
            message = f"`{name}` could be {listing((f'`{path}`' for path in found), 'or')}"
            fix = "write the path of the one you mean, in quotes"
            self._refuse(Diagnostic(message, wanted.span, fix=fix, code=Code.AMBIGUOUS))
        elif not found:
            self._refuse(
                self._unknown(wanted, [*ours.values(), *(it for _, it in libraries_in(files, folder))], folder)
            )
        return found[0] if len(found) == 1 else None

    def _unknown(self, wanted: tree.Name, near: Sequence[str], folder: str) -> Diagnostic:
        standard = [name for _, name in libraries_in(self._files, STANDARD)]
        fix = did_you_mean(wanted.text, [*near, *standard]) or 'if it is somewhere else, give its path: `use "a.rules"`'
        if any(named(self._files, each, wanted.text) for each in (folder, BUNDLED)):
            fix = f"`{wanted.text}` is a rulebook: end this one's header with `extends {wanted.text}`"
        notes = (f"The standard library has {listing(standard, most=30)}.",) if standard else ()
        message = f"there is no library called `{wanted.text}`"
        return Diagnostic(message, wanted.span, notes=notes, fix=fix, code=Code.UNKNOWN_NAME)

    def _library(self, path: str, via: Span, own: Sequence[tree.File]) -> LayerText | None:
        identity = self._files.identity(path)
        if identity in self._open or len(self._open) == MOST_DEPTH:
            message = "this library uses itself, directly or through others"
            if identity not in self._open:
                message = f"libraries use one another more than {MOST_DEPTH} deep"
            self._refuse(Diagnostic(message, via, fix="move what they share into one library", code=Code.CYCLE))
            return None
        if identity not in self._read:
            file = next((each for each in own if each.source.name == path), None) or self._parse(path, via)
            self._read[identity] = self.library_in(file, via, own) if file else None
        return self._read[identity]

    def library_in(self, file: tree.File, via: Span | None, own: Sequence[tree.File] = ()) -> LayerText | None:
        header, path = library_header(file), file.source.name
        if header is None or len(file.headers) > 1:
            if not any(isinstance(each, tree.Broken) and each.keyword == "library" for each in file.declarations):
                fix = "a library has one header, `library name`. A rulebook is built on with `extends`"
                self._refuse(Diagnostic(f"`{path}` is no library", via or file.span, fix=fix, code=Code.LAYER))
            else:
                self._refuse(Diagnostic(f"the header of `{path}` is at fault", via, code=Code.SYNTAX))
            return None
        self._open.append(self._files.identity(path))
        used = self.used_by([file], own, os.path.dirname(path) or os.curdir)
        self._open.pop()
        return LayerText(header.name.text, (file,), header, (), used)
