"""The syntax error of last resort: what sort of thing was due, and how the construct is written."""

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.phrasing import listing
from rulesdsl.syntax.errors.context import ErrorContext, shown
from rulesdsl.syntax.errors.correct_forms import DECLARATIONS, EFFECTS, STATEMENTS
from rulesdsl.syntax.lalr_tables import END
from rulesdsl.syntax.tokens import NEWLINE

# A token that starts each sort of thing, the widest sort first.
_SORTS = {
    "let": "a statement",
    "maybe": "a type",
    "true": "a value",
    "ROW": "a table row",
    "NUMBER": "a number",
    "NAME": "a name",
}


def unexpected(snag: ErrorContext) -> Diagnostic:
    after = f" after {shown(snag.at(-1))}" if snag.place else ""
    wanted = _wanted(snag)
    if snag.at_end:
        return snag.missing(f"{wanted or 'something'} is missing{after}", _fix(snag))
    if wanted:
        return snag.fault(f"{wanted} was expected{after}, not {shown(snag.token)}", _fix(snag))
    return snag.fault(f"{shown(snag.token)} cannot stand{after or ' here'}", _fix(snag))


def _wanted(snag: ErrorContext) -> str:
    if snag.takes(NEWLINE) or snag.takes(END):
        return ""
    if sort := next((words for kind, words in _SORTS.items() if snag.takes(kind)), ""):
        return sort
    if snag.takes("STRING") and not snag.takes("CITATION"):
        return "a text in quotes"
    keywords = [] if snag.takes("*") or snag.takes(":") else snag.keywords()
    keywords = [word for word in keywords if word != snag.token.text]
    return listing((f"`{word}`" for word in keywords), "or") if len(keywords) <= 2 else ""


def _fix(snag: ErrorContext) -> str:
    if snag.effect and not snag.takes("*") and not snag.takes("not"):
        return f"write it like {EFFECTS[snag.effect]}."
    if snag.takes("maybe"):
        return "write a type such as `Int`, `0..9`, `list of Hex` or `maybe Side`."
    if snag.could_open_with("NAME", ":", "let") and not snag.place:
        return "write each arm of a `match` like `value, other:` or `else:`."
    if snag.takes("true") and snag.place:
        return _fix_for_value(snag)
    if snag.takes("*"):
        return "add the operator or keyword that is missing before it, or remove what does not belong."
    return _form_of_line(snag)


def _fix_for_value(snag: ErrorContext) -> str:
    if snag.is_at(NEWLINE):
        return "add it. A line continues onto the next only inside brackets."
    if snag.takes("let"):
        return "write one statement after the colon, or several on indented lines below."
    return "remove it." if snag.mended_by(replacing=1) else "write a number, a name or another value there."


def _form_of_line(snag: ErrorContext) -> str:
    forms = DECLARATIONS if snag.at_top else STATEMENTS
    words = [token.text for token in snag.tokens[: min(2, snag.place)]]
    if words[:1] in (["override"], ["secret"]) and words[-1] in forms:
        return f"write it like `{forms[words[-1]]}`."
    if snag.could_open_with("NAME", ":", "maybe"):
        return "write a field like `name: Type = default`."
    if words and words[0] in forms:
        return f"write it like `{forms[words[0]]}`."
    if snag.could_open_with("ROW"):
        return "write each row between bars: `| a | b |`."
    if not snag.place and not snag.takes("NAME"):
        return f"only lines that start with {listing((f'`{word}`' for word in snag.keywords()), 'or')} belong here."
    return "write one." if snag.at_end else "remove what does not belong, from here on."
