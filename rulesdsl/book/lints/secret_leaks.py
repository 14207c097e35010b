"""Warns where a secret shows although no rule reveals it."""

import collections
import re

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.source import Span
from rulesdsl.book.analysis.call_graph import CallGraph
from rulesdsl.book.analysis.secret_flow.findings import Leak, Showing
from rulesdsl.book.analysis.secret_flow.fixpoint import find_leaks
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.model import Book
from rulesdsl.book.symbol_table import SymbolTable

_OWN = "If it is that side's own, make this plain: choose by `unit.side`, or keep to `unit.side == side`."
_ACCEPTED = re.compile(r"#\s*gives away:\s*\S")
_MOST_FOR_ONE_SOURCE = 3
_MADE = ("answer", "roll", "draw")


def warn_of_leaks(symtab: SymbolTable, book: Book, calls: CallGraph, memo: Memo) -> None:
    """A secret that has got out shows wherever it is passed on, so only the places nearest its source are named."""
    by_source: dict[Span, list[Leak]] = collections.defaultdict(list)
    for leak in find_leaks(book, calls, memo):
        if not _ACCEPTED.search(leak.span.source.line_text(leak.span.line)):
            by_source[leak.source].append(leak)
    for leaks in by_source.values():
        for leak in leaks[:_MOST_FOR_ONE_SOURCE]:
            message, label, note, fix = _wording(leak)
            if more := len(leaks[_MOST_FOR_ONE_SOURCE:]):
                note = f"{note} It goes on to show in {counted(more, 'more place')}.".lstrip()
            others = [Label(leak.source, "the secret comes from here")] if leak.source != leak.span else []
            with symtab.faults.inside(leak.routine, symtab.callees[leak.routine].version.node):
                symtab.faults.warn(Code.SECRET_LEAK, message, leak.span, label, others=others, note=note, fix=fix)


def _wording(leak: Leak) -> tuple[str, str, str, str]:
    """The message, the label, a note and the fix."""
    secret = f"a secret {leak.secret}" if leak.secret in _MADE else f"the secret `{leak.secret}`"
    what = leak.showing.value.format(leak.subject)
    match leak.showing:
        case Showing.OPTIONS:
            fix = "offer options that are public, and apply the secret once the choice is made."
            return f"{secret} shapes the options of a side that may not see it", "the chooser sees these", _OWN, fix
        case Showing.PROMPT:
            fix = "leave it out; or, to show it, put it in a `let` and `say` that first."
            return f"{secret} is in a question to a side that may not see it", "the chooser reads this", _OWN, fix
        case Showing.TURN:
            fix = "ask in any case, and let the secret decide the options; or `say` first what has happened."
            return f"{secret} decides {what}", "every side sees whose turn it is", "", fix
        case Showing.TURN_IN_SECRET:
            fix = "open the block with a question that is always put; or accept it, with `# gives away: what` here."
            return f"{secret} decides {what}", "every side sees whose turn it is", "", fix
    fix = "do the same either way, put this under `secret side:`, or `say` first what has happened."
    return f"{secret} decides {what}", "a side that may not know it sees this", "", fix
