"""Explains the characters that are no part of the language."""

import re
import unicodedata

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.source import Span
from rulesdsl.syntax.errors.context import ErrorContext
from rulesdsl.syntax.tokens import Token, in_names, opens_text

_OURS = {
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    "~": "not",
    "===": "==",
    "!==": "!=",
    "<>": "!=",
    "=<": "<=",
    ":=": "=",
    "...": "..",
    "/*": "#",
}
_POWER = "there is no operator for powers", "multiply instead, as in `x * x`."
_BRACES = "braces mean nothing outside a text", "open a block with a colon and indent it; write a list as `[a, b]`."
_ADVICE = {
    ";": ("a statement ends with its line, not with `;`", "remove it, and give each statement a line of its own."),
    "\\": ("a backslash does not continue a line", "put parentheses around what is split: lines run on inside them."),
    "?": ("`?` can only end a name", "write `a if condition else b` for a choice, or `maybe T` for a type."),
    "@": ("a citation needs a rule's id straight after the `@`", "write it like `@42.2a`."),
    "`": ("this backtick is never closed", "put another after the name."),
    "``": ("these backticks hold no name", "put the name between them."),
    "**": _POWER,
    "^": _POWER,
    "{": _BRACES,
    "}": _BRACES,
}


def explain_bad_token(context: ErrorContext, token: Token) -> Diagnostic:
    text = token.text
    if context.could_open_with("ROW") and any(each.text == "|" for each in context.tokens):
        return context.fault("this row does not start with a bar", "put `|` before its first cell.", context.first)
    if text in _OURS:
        return context.fault(f"`{text}` is not part of this language", f"write `{_OURS[text]}`.", token)
    if text in _ADVICE:
        return context.fault(*_ADVICE[text], token)
    if text in ("*=", "/=", "//=", "%="):
        return context.fault(
            f"there is no `{text}`, only `+=` and `-=`", f"write it out: `x = x {text[:-1]} y`.", token
        )
    if opens_text(text[0]):
        return context.fault(
            "this text is never closed", 'end it with `"` on the same line; `\\n` stands for a line break.', token
        )
    if text.startswith("'"):
        return context.fault("text goes between double quotes", f'write `"{text[1:-1] or "…"}"`.', token)
    if text.startswith("`"):
        return context.fault(
            "a name must be made of visible characters", "retype what is between the backticks.", token
        )
    for place, char in enumerate(text):
        if len(text) == 1 or not (in_names(char) or char in ".?"):
            return _odd_character(char, Span(context.source, token.start + place, token.start + place + 1))
    return _digit_first(context, token) if text[0].isdecimal() else _odd_character(text[0], _first_of(context, token))


def _first_of(context: ErrorContext, token: Token) -> Span:
    return Span(context.source, token.start, token.start + 1)


def _digit_first(context: ErrorContext, token: Token) -> Diagnostic:
    if re.fullmatch(r"\d+D\d+", token.text):
        return context.fault("dice are written with a small `d`", f"write `{token.text.lower()}`.", token)
    if re.fullmatch(r"[\d.]+[eE]\d*|\d+(_\d+)+|0[xX][0-9a-fA-F]+", token.text):
        return context.fault(
            f"`{token.text}` is not a number", "write it in plain digits, such as `1000` or `1.5`.", token
        )
    return context.fault(
        "a name cannot start with a digit",
        f"write it between backticks: `{token.text}`. To multiply, put `*` after the number.",
        token,
    )


def _odd_character(char: str, span: Span) -> Diagnostic:
    code = " ".join(filter(None, [f"U+{ord(char):04X}", unicodedata.name(char, "").lower()]))
    plain = unicodedata.normalize("NFKC", char)
    if char.isspace():
        return Diagnostic(f"this is not an ordinary space, but {code}", span, fix="replace it with a space.")
    if not char.isprintable():
        return Diagnostic(f"there is an invisible character here, {code}", span, fix="delete it.")
    if plain != char and plain.isascii():
        return Diagnostic(f"`{char}` ({code}) is not part of this language", span, fix=f"write `{plain}`.")
    return Diagnostic(
        f"`{char}` is not part of this language", span, fix="remove it, or put a name that needs it in backticks."
    )
