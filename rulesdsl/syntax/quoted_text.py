"""Parses string literals: their escapes, and their interpolated expressions, or *holes*."""

import re
from collections.abc import Callable

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.source import Source, Span
from rulesdsl.syntax import tree
from rulesdsl.syntax.tokens import HOLE, Token

_ESCAPES = {'\\"': '"', "\\\\": "\\", "\\n": "\n", "\\{": "{", "\\}": "}", "{{": "{", "}}": "}"}
_ESCAPES |= {f"\\{quote}": quote for quote in "“”„"}  # what a word processor makes of an escaped quote
_IN_PLAIN = re.compile(r"\\.")
_IN_TEXT = re.compile(rf"\\.|\{{\{{|\}}\}}|{HOLE}|[{{}}]")
_ESCAPED_HOLE = re.compile(r'\{[^{}]*\\"[^{}]*\}')


def read_plain(source: Source, token: Token, faults: list[Diagnostic]) -> tree.Plain:
    """A title, label or path, in which a brace is only a brace."""

    def resolve(match: re.Match[str]) -> str:
        return _unescape(source, token, match, faults)

    return tree.Plain(_IN_PLAIN.sub(resolve, token.text[1:-1]), span=Span(source, token.start, token.end))


def read_text(
    source: Source, token: Token, faults: list[Diagnostic], parse_hole: Callable[[Span], tree.Expr | None]
) -> tree.Text:
    inside, offset = token.text[1:-1], token.start + 1
    parts: list[tree.Plain | tree.Hole] = []
    pieces: list[str] = []  # of the plain part that began at `begun`
    begun = done = 0

    def end_plain(end: int) -> None:
        if end > begun:
            parts.append(tree.Plain("".join(pieces), span=Span(source, offset + begun, offset + end)))
        pieces.clear()

    for match in _IN_TEXT.finditer(inside):
        pieces.append(inside[done : match.start()])
        done = match.end()
        span = Span(source, offset + match.start(), offset + done)
        if match[0] in "{}":
            faults.append(_bad_brace(span, inside[match.start() :]))
            break
        if match[0] in _ESCAPES or match[0].startswith("\\"):
            pieces.append(_unescape(source, token, match, faults))
            continue
        end_plain(match.start())
        begun = done
        if value := parse_hole(Span(source, span.start + 1, span.end - 1)):
            parts.append(tree.Hole(value, span=span))
    pieces.append(inside[done:])
    end_plain(len(inside))
    return tree.Text(tuple(parts), span=Span(source, token.start, token.end))


def _unescape(source: Source, token: Token, match: re.Match[str], faults: list[Diagnostic]) -> str:
    if match[0] not in _ESCAPES:
        faults.append(
            Diagnostic(
                f"`{match[0]}` means nothing in a text",
                Span(source, token.start + 1 + match.start(), token.start + 1 + match.end()),
                notes=('The escapes are `\\"`, `\\\\`, `\\n`, `\\{` and `\\}`.',),
                fix="write `\\\\` for a backslash; in a path, write `/`.",
            )
        )
    return _ESCAPES.get(match[0], "")


def _bad_brace(span: Span, rest: str) -> Diagnostic:
    if rest.startswith("{}"):
        return Diagnostic("these braces hold no value", span, fix="put a value between them, or write `{{}}`.")
    if rest.startswith("}"):
        return Diagnostic(
            "this `}` closes nothing", span, fix="add the `{` before the value, or write `}}` for a brace."
        )
    if _ESCAPED_HOLE.match(rest):
        return Diagnostic("quotes between braces take no backslash", span, fix='write them as in `"{hex("0203")}"`.')
    return Diagnostic("this `{` is never closed", span, fix="add a `}` after the value, or write `{{` for a brace.")
