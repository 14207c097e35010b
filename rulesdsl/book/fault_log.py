"""Collects the checker's diagnostics, so that it can carry on after an error."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, Label, Severity
from rulesdsl.base.fixes import Fix, Suggestion
from rulesdsl.base.lists_and_plurals import closest
from rulesdsl.base.source import Span
from rulesdsl.book.editor.cursor import CURSOR, Sight
from rulesdsl.syntax import tree

_MOST_COMPARISONS = 60_000  # of spellings, in one check: thousands of mistakes must not each scan every name
_COST_OF_GATHERING = 100  # few candidates may still have been sifted from many


@attrs.define
class Faults:
    """Mutable. `excused` are the names in declarations that were lost to a fault: to miss them is no new fault."""

    excused: set[str] = attrs.field(factory=set)
    suggesting: bool = True
    within: str = ""
    failed: bool = False
    suggested: set[str] = attrs.field(factory=set)
    heard: int = 0  # how many faults, and searches for a spelling, there have been
    sight: Sight = attrs.field(factory=Sight)
    _found: dict[tuple[str, Span], Diagnostic] = attrs.field(factory=dict)
    _compared: int = 0

    def error(
        self,
        code: Code,
        message: str,
        span: Span,
        label: str,
        *,
        fix: Fix,
        note: str = "",
        others: Sequence[Label] = (),
        severity: Severity = Severity.ERROR,
    ) -> None:
        notes = (note,) if note else ()
        self.add(
            Diagnostic(
                message, span, label=label, others=tuple(others), notes=notes, fix=fix, code=code, severity=severity
            )
        )

    def warn(
        self,
        code: Code,
        message: str,
        span: Span,
        label: str,
        *,
        fix: Fix,
        note: str = "",
        others: Sequence[Label] = (),
    ) -> None:
        self.error(code, message, span, label, fix=fix, note=note, others=others, severity=Severity.WARNING)

    def add(self, diagnostic: Diagnostic) -> None:
        assert diagnostic.span is not None
        self.heard += 1
        self.failed |= diagnostic.severity is Severity.ERROR
        # A handler with two anchors is checked twice, and must be heard of once.
        placed = attrs.evolve(diagnostic, within=diagnostic.within or self.within)
        self._found.setdefault((diagnostic.message, diagnostic.span), placed)

    def unknown(
        self, message: str, name: tree.Name, candidates: Iterable[str], *, fix: Fix, label: str = "not found"
    ) -> None:
        """Report a name that means nothing here. `fix` is for when no candidate is spelt much like it."""
        if name.text not in self.excused:
            self.error(Code.UNKNOWN_NAME, message, name.span, label, fix=self.suggestion(name.text, candidates) or fix)

    def suggestion(self, word: str, candidates: Iterable[str]) -> Fix:
        self.heard += 1
        if word.endswith(CURSOR):
            self.sight.offered += candidates
            self.sight.library = word.removesuffix(CURSOR)
            return ""
        if not self.suggesting or self._compared > _MOST_COMPARISONS:
            return ""
        names = list(candidates)
        self._compared += len(names) + _COST_OF_GATHERING
        short = {name.rpartition(".")[2]: name for name in names if "." in name}  # those of libraries
        match = short.get(word) or closest(word, names) or short.get(closest(word, short) or "")
        if match is None:
            return ""
        self.suggested.add(match)
        return Suggestion(match)

    def repeated(self, what: str, again: Span, first: Span | None, fix: Fix = "rename or remove one of them.") -> None:
        others = [Label(first, "first here")] if first else []
        self.error(Code.DUPLICATE, f"{what} is declared twice", again, "declared again", others=others, fix=fix)

    @contextlib.contextmanager
    def inside(self, name: str, node: tree.Node) -> Iterator[None]:
        """Name the rule around the faults that follow."""
        outer = self.within
        cited = node if isinstance(node, tree.Cited) else tree.Cited(span=node.span)
        caption = f'"{cited.title.text}"' if cited.title else f"`{name}`" if name else ""
        self.within = " ".join(filter(None, [caption, *(f"@{cite.rule}" for cite in cited.cites)]))
        try:
            yield
        finally:
            self.within = outer

    def in_file_order(self, files: Iterable[str]) -> tuple[Diagnostic, ...]:
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys(files))}
        keys = sorted(self._found, key=lambda key: (ranks.get(key[1].source.name, len(ranks)), key[1].start))
        return tuple(self._found[key] for key in keys)
