"""The fallback syntax error: what sort of thing was expected, and how the construct is written."""

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.lists_and_plurals import listing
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


def unexpected(context: ErrorContext) -> Diagnostic:
    after = f" after {shown(context.at(-1))}" if context.place else ""
    wanted = _wanted(context)
    if context.at_end:
        return context.missing(f"{wanted or 'something'} is missing{after}", _fix(context))
    if wanted:
        return context.fault(f"{wanted} was expected{after}, not {shown(context.token)}", _fix(context))
    return context.fault(f"{shown(context.token)} cannot stand{after or ' here'}", _fix(context))


def _wanted(context: ErrorContext) -> str:
    if context.takes(NEWLINE) or context.takes(END):
        return ""
    if sort := next((words for kind, words in _SORTS.items() if context.takes(kind)), ""):
        return sort
    if context.takes("STRING") and not context.takes("CITATION"):
        return "a text in quotes"
    keywords = [] if context.takes("*") or context.takes(":") else context.keywords()
    keywords = [word for word in keywords if word != context.token.text]
    return listing((f"`{word}`" for word in keywords), "or") if len(keywords) <= 2 else ""


def _fix(context: ErrorContext) -> str:
    if context.effect and not context.takes("*") and not context.takes("not"):
        return f"write it like {EFFECTS[context.effect]}."
    if context.takes("maybe"):
        return "write a type such as `Int`, `0..9`, `list of Hex` or `maybe Side`."
    if context.could_open_with("NAME", ":", "let") and not context.place:
        return "write each arm of a `match` like `value, other:` or `else:`."
    if context.takes("true") and context.place:
        return _fix_for_value(context)
    if context.takes("*"):
        return "add the operator or keyword that is missing before it, or remove what does not belong."
    return _form_of_line(context)


def _fix_for_value(context: ErrorContext) -> str:
    if context.is_at(NEWLINE):
        return "add it. To continue a line, indent the next one further and split it at an operator."
    if context.takes("let"):
        return "write one statement after the colon, or several on indented lines below."
    return "remove it." if context.mended_by(replacing=1) else "write a number, a name or another value there."


def _form_of_line(context: ErrorContext) -> str:
    forms = DECLARATIONS if context.at_top else STATEMENTS
    words = [token.text for token in context.tokens[: min(2, context.place)]]
    if words[:1] in (["override"], ["secret"]) and words[-1] in forms:
        return f"write it like `{forms[words[-1]]}`."
    if context.could_open_with("NAME", ":", "maybe"):
        return "write a field like `name: Type = default`."
    if words and words[0] in forms:
        return f"write it like `{forms[words[0]]}`."
    if context.could_open_with("ROW"):
        return "write each row between bars: `| a | b |`."
    if not context.place and not context.takes("NAME"):
        return f"only lines that start with {listing((f'`{word}`' for word in context.keywords()), 'or')} belong here."
    return "write one." if context.at_end else "remove what does not belong, from here on."
