"""Code completion: the keywords and names that fit at the cursor.

The parser says which keywords fit. For names, a word that nothing declares is put at the cursor, the line is finished
if it has to be, and the checker is run. Where it would offer a spelling for that word, it has in hand exactly the
names that belong there: the fields of a type, the steps of a flowchart, the members of a column's enum.
"""

import enum
import os
import re
from collections.abc import Iterator, Sequence

import attrs
from lsprotocol.types import CompletionItemKind as Kind

from rulesdsl.base.source import Source, Span
from rulesdsl.book.editor.cursor import CURSOR, Sight
from rulesdsl.book.editor.glossary import Term, glossary
from rulesdsl.book.expressions.access import built_in_fields
from rulesdsl.book.types import EnumType, Type
from rulesdsl.lsp.builtins import FUNCTIONS
from rulesdsl.lsp.signature_help import call_at
from rulesdsl.lsp.snapshot import BookSnapshot
from rulesdsl.lsp.tokens import line_around, spelt_for, token_at
from rulesdsl.lsp.workspace import Workspace
from rulesdsl.project.find import BUNDLED, STANDARD, libraries_in, rulebooks_in
from rulesdsl.syntax.completion import ending_for, keywords_for
from rulesdsl.syntax.errors.correct_forms import DECLARATIONS, STATEMENTS
from rulesdsl.syntax.incremental import AT_THE_MARGIN
from rulesdsl.syntax.tokens import in_names, opens_text

_KINDS = {
    **dict.fromkeys(["const", "die"], Kind.Constant),
    **dict.fromkeys(["enum", "terrain"], Kind.Enum),
    **dict.fromkeys(["unit", "record"], Kind.Struct),
    **dict.fromkeys(["field", "marker", "column"], Kind.Field),
    **dict.fromkeys(["step", "phase", "handler", "action"], Kind.Method),
    **dict.fromkeys(["state", "local"], Kind.Variable),
    "member": Kind.EnumMember,
    "scenario": Kind.File,
}
_NOT_IN_CODE = ("field", "marker", "column", "step", "phase", "handler", "action", "scenario", "unit", "record")
_CITATION = re.compile(r"@(\w+(?:[.-]\w+)*)")


class Rank(enum.IntEnum):
    WANTED = 0
    NEAR = 1
    DECLARED = 2
    BUILT_IN = 3
    KEYWORD = 4


@attrs.frozen
class Offer:
    text: str
    kind: Kind
    rank: Rank
    detail: str = ""
    caption: str = ""


def complete(workspace: Workspace, source: Source, offset: int) -> tuple[Span, list[Offer]]:
    """The start of a word that is before the cursor, and what may replace it."""
    line = line_around(source, offset)
    typed = _typed(source, line.start, offset)
    before = source.text[line.start : typed.start]
    token = token_at(Source("", before + CURSOR), len(before))
    in_text = bool(token and opens_text(token.text[0]))
    if token is None or token.kind == "COMMENT" or (in_text and not _in_hole(token.text)):
        return typed, []
    if token.kind == "CITATION":
        cited = Span(source, line.start + token.start + 1, offset)
        return cited, _citations(workspace.snapshot_of(source.name), cited)
    if typed.text[:1].isdigit() and not before.lstrip().startswith("|"):
        return typed, []
    start = max((match.start() for match in AT_THE_MARGIN.finditer(source.text, 0, typed.start)), default=0)
    opening = source.text[start : typed.start] + CURSOR
    if before.startswith("rulebook") and re.search(r"\bextends\b", before):
        return typed, _bases(workspace, source.name)
    if re.fullmatch(r"use\s+(.*,\s*)?", before):
        return typed, _libraries(workspace, source.name)
    offers = list(_names(workspace, typed, start, closing='}"' if in_text else ""))
    if not in_text and not before.lstrip().startswith("|"):
        forms = STATEMENTS if before else DECLARATIONS
        for word in keywords_for(opening):
            offers.append(Offer(word, Kind.Keyword, Rank.KEYWORD, "" if before.strip() else forms.get(word, "")))
    best = {offer.text: offer for offer in sorted(offers, key=lambda each: -each.rank)}
    return typed, sorted(best.values(), key=lambda each: (each.rank, each.text))


def _typed(source: Source, margin: int, offset: int) -> Span:
    text = source.text
    if text.count("`", margin, offset) % 2:
        return Span(source, text.rfind("`", margin, offset), offset)
    start = offset - (offset > margin and text[offset - 1] == "?")
    while start > margin and in_names(text[start - 1]):
        start -= 1
    return Span(source, start, offset)


def _in_hole(text: str) -> bool:
    return "{" in re.sub(r"\\.|\{\{", "", text).rpartition("}")[2]


def _citations(snapshot: BookSnapshot, typed: Span) -> list[Offer]:
    titles = {
        cite: term.about.title for term in snapshot.terms.values() if term.about.title for cite in term.about.cites
    }
    sources = (each.file.source for each in snapshot.files.values())
    found = ((source, match) for source in sources for match in _CITATION.finditer(source.text))
    ids = {match[1] for source, match in found if (source.name, match.start(1)) != (typed.source.name, typed.start)}
    return [Offer(each, Kind.Reference, Rank.DECLARED, titles.get(each, "")) for each in sorted(ids)]


def _bases(workspace: Workspace, path: str) -> list[Offer]:
    root = workspace.book_of(path).root
    found = (each for folder in (BUNDLED, os.path.dirname(root)) for each in rulebooks_in(workspace.files(), folder))
    return [Offer(name, Kind.Module, Rank.DECLARED) for name in {name: 0 for where, name in found if where != root}]


def _libraries(workspace: Workspace, path: str) -> list[Offer]:
    folders = STANDARD, os.path.dirname(workspace.book_of(path).root), os.path.dirname(path)
    found = {name for folder in folders for where, name in libraries_in(workspace.files(), folder) if where != path}
    return [Offer(name, Kind.Module, Rank.DECLARED) for name in sorted(found)]


def _names(workspace: Workspace, typed: Span, start: int, closing: str) -> Iterator[Offer]:
    source, book = typed.source, workspace.book_of(typed.source.name)
    snapshot = None
    for text in _trials(typed, start, closing):
        snapshot = book.trial(workspace.files({source.name: text}))
        sight = snapshot.symbol_table.faults.sight
        if sight.offered or sight.locals is not None:
            yield from _seen(snapshot, sight, typed)
            break
    if snapshot and (call := call_at(snapshot, source, typed.start)):
        declared = dict(call.parameters)
        for name in call.unnamed:
            yield Offer(f"{spelt_for(typed, name)}=", Kind.Property, Rank.NEAR, declared[name])


def _trials(typed: Span, start: int, closing: str) -> Iterator[str]:
    """The file with the cursor's word put in: as it stands, then with the line finished, then with it cut short."""
    text, line = typed.source.text, line_around(typed.source, typed.end)
    end = typed.end
    while end < line.end and (in_names(text[end]) or text[end] in "?`"):
        end += 1
    before, rest, after = text[: typed.start] + CURSOR, text[end : line.end], text[line.end :]
    yield before + rest + after
    if line.text.lstrip().startswith("|"):
        header = next(each for each in text[start : line.end].split("\n") if each.lstrip().startswith("|"))
        yield before + "|" * max(header.count("|") - text.count("|", line.start, typed.start), 1) + after
        return
    if before.endswith(f").{CURSOR}"):  # an action is known only in a call
        before, rest = f"{before}()", ""
    following = AT_THE_MARGIN.search(after)
    for kept in dict.fromkeys([rest.partition("#")[0], closing]):
        if (ending := ending_for(before[start:] + kept)) is not None:
            yield before + kept + ending + after
            yield f"{before}{kept}{ending}\n{after[following.start() :] if following else ''}"


def _seen(snapshot: BookSnapshot, sight: Sight, typed: Span) -> Iterator[Offer]:
    """The names that the checker had in hand at the cursor."""
    terms = [term for term in glossary(snapshot.symbol_table).values() if term.sort != "local" and term.name != CURSOR]
    if sight.library:
        own = (each for each in terms if each.name.startswith(sight.library) and each.sort not in _NOT_IN_CODE)
        return (_offer(attrs.evolve(it, name=it.name.removeprefix(sight.library)), Rank.DECLARED, typed) for it in own)
    if sight.locals is None:
        return _candidates(snapshot, sight, terms, typed)
    return _in_scope(sight, terms, typed)


def _candidates(snapshot: BookSnapshot, sight: Sight, terms: Sequence[Term], typed: Span) -> Iterator[Offer]:
    """For where only one of a fixed set fits, such as a field, a step or a type."""
    owners = _owners(snapshot, sight.owner or sight.wanted)
    fitting = [term for term in terms if term.owner in owners or not owners]
    known = {term.name: term for term in sorted(fitting, key=lambda each: each.sort not in ("field", "marker"))}
    built_in = built_in_fields(snapshot.symbol_table, sight.owner) if sight.owner else {}
    for name in sight.offered:
        if name in known:
            yield _offer(known[name], Rank.DECLARED, typed)
        elif name != CURSOR:
            kind = Kind.Field if sight.owner else Kind.Class
            yield Offer(spelt_for(typed, name), kind, Rank.BUILT_IN, str(built_in.get(name, "")))


def _in_scope(sight: Sight, terms: Sequence[Term], typed: Span) -> Iterator[Offer]:
    """For where an expression starts. The members of the expected enum rank first."""
    for name in sight.wanted.members if isinstance(sight.wanted, EnumType) else ():  # those built in have no term
        yield Offer(spelt_for(typed, name), Kind.EnumMember, Rank.WANTED, f"{sight.wanted}.{name}")
    for term in terms:
        if term.sort not in _NOT_IN_CODE:
            wanted = term.sort == "member" and term.owner == str(sight.wanted)
            yield _offer(term, Rank.WANTED if wanted else Rank.DECLARED, typed)
    near = [*sight.cast.items(), *((local.name, str(local.type)) for local in sight.locals or ())]
    yield from (Offer(spelt_for(typed, name), Kind.Variable, Rank.NEAR, type_) for name, type_ in near)
    for name, function in FUNCTIONS.items():
        yield Offer(name, Kind.Function, Rank.BUILT_IN, function.heading(name), function.meaning)


def _offer(term: Term, rank: Rank, typed: Span) -> Offer:
    kind = _KINDS.get(term.sort, Kind.Function)
    names = term.name.split(".") if term.about.library else [term.name]
    return Offer(
        ".".join(spelt_for(typed, each) for each in names), kind, rank, term.heading.partition("\n")[0], str(term.about)
    )


def _owners(snapshot: BookSnapshot, type_: Type | None) -> tuple[str, ...]:
    return snapshot.symbol_table.lineages.get(str(type_), (str(type_),)) if type_ else ()
