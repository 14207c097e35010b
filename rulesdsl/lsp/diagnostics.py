"""Converts diagnostics to those of LSP, and their spelling suggestions to quick fixes."""

import re
from collections.abc import Iterable

from lsprotocol import types

from rulesdsl.base.diagnostics import Code, Diagnostic, Severity
from rulesdsl.base.source import Span
from rulesdsl.lsp.positions import Positions
from rulesdsl.lsp.tokens import spelt_for
from rulesdsl.syntax.keywords import RESERVED
from rulesdsl.wording.values import quoted

_ONE_NAME = re.compile(r"`[^`]+`|[^\s\".,()\[\]]+")
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


def shown(fault: Diagnostic, positions: Positions) -> types.Diagnostic:
    label = f" ({fault.label})" if fault.label else ""
    return types.Diagnostic(
        positions.range(fault.span) if fault.span else _TOP,
        "\n".join([fault.message + label, *fault.notes, *([f"fix: {fault.fix}"] if fault.fix else [])]),
        types.DiagnosticSeverity.Error if fault.severity is Severity.ERROR else types.DiagnosticSeverity.Warning,
        code=fault.code.value,
        source="rulesdsl",
        tags=[types.DiagnosticTag.Unnecessary] if fault.code is Code.UNUSED else None,
        related_information=[
            types.DiagnosticRelatedInformation(positions.location(each.span), each.text) for each in fault.others
        ],
        data={"suggestion": fault.suggestion} if fault.suggestion else None,
    )


def quick_fixes(faults: Iterable[Diagnostic], asked: Span, positions: Positions) -> list[types.CodeAction]:
    """For the misspellings on the lines that the editor asks about."""
    first, last = asked.line, asked.source.position(asked.end)[0]
    actions = []
    for fault in faults:
        span = fault.span
        if (
            span
            and span.source.name == asked.source.name
            and first <= span.line <= last
            and (word := _meant(fault, span))
        ):
            edit = types.WorkspaceEdit({positions.uri(span.source.name): [types.TextEdit(positions.range(span), word)]})
            kind, mended = types.CodeActionKind.QuickFix, [shown(fault, positions)]
            actions.append(types.CodeAction(f"Change to {word}", kind, mended, is_preferred=True, edit=edit))
    return actions


def _meant(fault: Diagnostic, span: Span) -> str | None:
    suggestion = fault.suggestion
    if suggestion is None:
        return None
    if span.text.startswith('"'):
        return quoted(suggestion)
    if not _ONE_NAME.fullmatch(span.text) or "." in suggestion:
        return None
    return suggestion if suggestion in RESERVED else spelt_for(span, suggestion)
