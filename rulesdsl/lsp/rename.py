"""The rename refactoring, which is verified by checking the edited rules again before it is offered.

No list of rules says which new names are safe. Instead the edits are made on copies, and every rulebook that can see
the name is checked again: each use of every name must lead where it led before, and no line may gain an error.
Scenario files are put right in the same way, at just the places where the old name has become a fault.
"""

import bisect
import collections
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import TypeAlias

from rulesdsl.base.diagnostics import Diagnostic, errors_in
from rulesdsl.base.source import Source, Span, edited
from rulesdsl.base.typography import as_name
from rulesdsl.lsp.navigation import everywhere
from rulesdsl.lsp.snapshot import BookSnapshot, name_at, namesakes
from rulesdsl.lsp.tokens import line_around, spelt_for
from rulesdsl.lsp.workspace import OpenBook, Workspace
from rulesdsl.project.files import Files
from rulesdsl.project.find import BUNDLED
from rulesdsl.syntax.keywords import RESERVED

Edits: TypeAlias = dict[Span, str]
_Point: TypeAlias = tuple[str, int]

_KIND_KEY = re.compile(r"""\bkind["']?\s*:\s*["']?\Z""")
_MOST_ROUNDS = 30  # of mending scenarios, in which one fault may hide another


class RenameRefused(Exception):
    """Its text tells the author why."""


def renamable(workspace: Workspace, source: Source, offset: int) -> Span:
    """The name under the cursor. Raises RenameRefused."""
    snapshot = workspace.snapshot_of(source.name)
    span = snapshot.name_under(source.name, offset)
    if span is None or name_at(span) != name_at(snapshot.targets.get(span, span)):
        raise RenameRefused("There is no name here that the rules declare.")
    _refuse_bundled(namesakes(span, [snapshot]))
    return span


def rename(workspace: Workspace, source: Source, offset: int, written: str) -> Edits:
    """Raises RenameRefused."""
    span = renamable(workspace, source, offset)
    old, new = name_at(span), _new_name(written)
    if new == old:
        return {}
    files = workspace.files()
    spans, books = everywhere(workspace, workspace.snapshot_of(source.name), span)
    snapshots = [book.snapshot(files) for book in books]
    _refuse_bundled(spans)
    _refuse_doubtful(snapshots, spans, old)
    _refuse_unread(snapshots, spans, old)
    before = _faults(books, files)
    edits = {each: spelt_for(each, new) for each in spans}
    if any(
        snapshot.terms[each].sort in ("unit", "record")
        for snapshot in snapshots
        for each in spans
        if each in snapshot.terms
    ):
        edits |= _kinds_in_scenarios(workspace, books, old, new)
    files = workspace.files(_texts(edits))
    _refuse_errors(before, [fault for book in books for fault in book.diagnostics(files)], new)
    for book, snapshot in zip(books, snapshots, strict=True):
        _refuse_capture(snapshot, book.snapshot(files), edits, new)
    edits = _with_scenarios(workspace, books, edits, before, old, new)
    _refuse_bundled(edits)
    return edits


def _faults(books: Sequence[OpenBook], files: Files) -> list[Diagnostic]:
    return [fault for book in books for fault in (*book.diagnostics(files), *book.scenario_faults(files))]


def _new_name(written: str) -> str:
    written = written.strip()
    if written in RESERVED:
        raise RenameRefused(f"`{written}` is a reserved word. To use it all the same, write it in backticks.")
    name = as_name(written[1:-1] if len(written) > 1 and written[0] == written[-1] == "`" else written)
    if not name.strip() or "`" in name or not name.isprintable():
        raise RenameRefused("A name cannot be empty, or hold a backtick or a line break.")
    return name


def _refuse_bundled(spans: Iterable[Span]) -> None:
    for span in spans:
        if PurePath(span.source.name).is_relative_to(BUNDLED):
            layer = PurePath(span.source.name).relative_to(BUNDLED).parts[0]
            raise RenameRefused(f"`{name_at(span)}` belongs to the bundled rulebook `{layer}`, which is read-only.")


def _refuse_doubtful(snapshots: Sequence[BookSnapshot], spans: set[Span], old: str) -> None:
    for word, meant in (each for snapshot in snapshots for each in snapshot.loose.items()):
        if len(meant) > 1 and (word in spans or not spans.isdisjoint(meant)):
            raise RenameRefused(
                f"At {_where(word)}, `{old}` may mean one of several things, and only a run would tell."
            )


def _refuse_unread(snapshots: Sequence[BookSnapshot], spans: set[Span], old: str) -> None:
    """In a declaration that does not parse, the name may stand where the checker has not seen it."""
    named = (span for snapshot in snapshots for span in (*snapshot.targets, *snapshot.terms) if name_at(span) == old)
    known = {(span.source.name, span.start + span.text.startswith("`")) for span in named}
    for snapshot in snapshots:
        for fault in (fault.span for each in snapshot.files.values() for fault in each.faults if fault.span):
            home = snapshot.place(Span(fault.source, 0, len(fault.source.text)))
            for word in _words(home, old) if _is_within_reach(home, spans, snapshot) else ():
                before = home.source.text[line_around(home.source, word.start).start : word.start]
                if (home.source.name, word.start) not in known and not _is_prose(before):
                    raise RenameRefused(
                        f"Mend the syntax error at {_where(snapshot.place(fault))} first: `{old}` is near it."
                    )


def _words(span: Span, word: str) -> list[Span]:
    matches = re.compile(rf"(?<!\w){re.escape(word)}(?![\w?])").finditer(span.source.text, span.start, span.end)
    return [Span(span.source, *match.span()) for match in matches]


def _is_within_reach(home: Span, spans: set[Span], snapshot: BookSnapshot) -> bool:
    """A `let` cannot be named outside the declarations that already name it, or else only by a handler or a step."""
    is_local = all(snapshot.terms[each].sort == "local" for each in spans if each in snapshot.terms)
    inside = any(each.source == home.source and home.start <= each.start < home.end for each in spans)
    return inside or not is_local or home.text.startswith(("on ", "override ", "insert ", "amend ", "action "))


def _is_prose(before: str) -> bool:
    """Does this start of a line end inside a comment, or inside a text but outside its holes?"""
    rest = re.sub(r'"[^"]*"', "", before)
    return "#" in rest.partition('"')[0] or ('"' in rest and rest.rfind("{") <= rest.rfind("}"))


def _refuse_errors(before: Sequence[Diagnostic], after: Sequence[Diagnostic], new: str) -> None:
    if gained := _gained(before, after):
        place = f" at {_where(gained[0].span)}" if gained[0].span else ""
        raise RenameRefused(f"Renaming it to `{new}` would cause an error{place}: {gained[0].message}.")


def _gained(before: Sequence[Diagnostic], after: Sequence[Diagnostic]) -> list[Diagnostic]:
    """By line, since a rename moves no line, while it does change columns and the words of messages."""

    def line_of(fault: Diagnostic) -> _Point:
        return (fault.span.source.name, fault.span.line) if fault.span else ("", 0)

    old, new = (collections.Counter(map(line_of, errors_in(faults))) for faults in (before, after))
    return [fault for fault in errors_in(after) if new[line_of(fault)] > old[line_of(fault)]]


def _refuse_capture(before: BookSnapshot, after: BookSnapshot, edits: Edits, new: str) -> None:
    starts: dict[str, list[int]] = collections.defaultdict(list)
    growth: dict[str, list[int]] = collections.defaultdict(lambda: [0])
    for span in sorted(edits, key=lambda each: each.start):
        starts[span.source.name].append(span.start)
        growth[span.source.name].append(growth[span.source.name][-1] + len(edits[span]) - len(span.text))

    def moved(span: Span) -> _Point:
        path = span.source.name
        return path, span.start + growth[path][bisect.bisect_left(starts[path], span.start)]

    expected = {(moved(use), moved(target)) for use, target in before.links}
    found = {((use.source.name, use.start), (target.source.name, target.start)) for use, target in after.links}
    if differing := expected ^ found:
        (path, offset), _ = min(differing)
        place = _where(Span(after.files[path].file.source, offset, offset))
        raise RenameRefused(f"Renaming it to `{new}` would change what the name at {place} means.")


def _kinds_in_scenarios(workspace: Workspace, books: Sequence[OpenBook], old: str, new: str) -> Edits:
    """These cannot be found by their faults, since without them the examples, and so the rules, do not check."""
    edits = {}
    for path in {path for book in books for path in book.scenario_files(workspace.files())}:
        source = workspace.source(path)
        for word in _words(Span(source, 0, len(source.text)), old):
            if _KIND_KEY.search(source.text, max(word.start - 40, 0), word.start):
                edits[word] = _in_scenario(word, new)
    return edits


def _with_scenarios(
    workspace: Workspace, books: Sequence[OpenBook], edits: Edits, before: Sequence[Diagnostic], old: str, new: str
) -> Edits:
    for _ in range(_MOST_ROUNDS):
        after = _faults(books, workspace.files(_texts(edits)))
        words = [word for fault in _gained(before, after) if fault.span for word in _words(fault.span, old)]
        found = {_unmoved(word, workspace.source(word.source.name), edits) for word in words}
        if found <= edits.keys():
            break
        edits = edits | {word: _in_scenario(word, new) for word in found}
    _refuse_errors(before, after, new)
    return edits


def _in_scenario(word: Span, new: str) -> str:
    is_quoted = word.source.text[word.start - 1 : word.start] in ('"', "'")
    return new if is_quoted or re.fullmatch(r"\w[\w ?]*", new) else json.dumps(new, ensure_ascii=False)


def _unmoved(word: Span, original: Source, edits: Edits) -> Span:
    """Where a word of the edited text lay before the edits."""
    start = word.start
    for span in sorted((each for each in edits if each.source == original), key=lambda each: each.start):
        if span.start < start:
            start -= len(edits[span]) - len(span.text)
    return Span(original, start, start + len(word.text))


def _texts(edits: Edits) -> Mapping[str, str]:
    sources = {span.source for span in edits}
    return {it.name: edited(it, {span: new for span, new in edits.items() if span.source == it}) for it in sources}


def _where(span: Span) -> str:
    return f"{PurePath(span.source.name).name}:{span.line}"
