"""Recognises common syntax mistakes, and explains each in its author's terms.

Each function knows one kind of mistake and gives None for any other; the first that answers is reported. Where
it can, a function tests its guess by parsing the line again with the fix applied.
"""

from collections.abc import Callable

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.fixes import Suggestion
from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.source import Span
from rulesdsl.syntax.errors.bad_characters import explain_bad_token
from rulesdsl.syntax.errors.context import ErrorContext, shown
from rulesdsl.syntax.errors.correct_forms import (
    DECLARATIONS,
    EFFECTS,
    FOREIGN_DECLARATIONS,
    FOREIGN_STATEMENTS,
    STATEMENTS,
)
from rulesdsl.syntax.errors.unexpected import unexpected
from rulesdsl.syntax.keywords import RESERVED
from rulesdsl.syntax.lalr_tables import tables
from rulesdsl.syntax.tokens import NEWLINE

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "is")
# What was written, what was meant, and why.
_SWAPS = (
    ("=", "==", "`=` stores a value, and `==` compares two"),
    ("==", "=", "`==` compares two values, and `=` stores one"),
    ("=>", "->", "the type of the result follows `->`"),
    (":", "->", "the type of the result follows `->`"),
    ("=>", ">=", "`=>` does not compare"),
    ("=>", ":", "a colon belongs here, not an arrow"),
    ("->", ":", "a colon belongs here, not an arrow"),
    ("=", ":", "a colon belongs here, not `=`"),
    (":", "=", "a value is given with `=`"),
    ("-", "..", "outside a table, a range is written with `..`"),
    ("to", "..", "a range is written with `..`"),
    ("then", ":", "a block opens with a colon"),
    ("do", ":", "a block opens with a colon"),
    ("extends", "is", "a kind names its parent with `is`"),
    (",", "else", "the reason follows `else`"),
)


def explain(context: ErrorContext, layout_fault: Diagnostic | None = None) -> Diagnostic:
    """A stray character comes before a fault of layout, since an unclosed quote also swallows brackets."""
    if context.first.kind == "ROW" and not layout_fault:
        return _row(context)
    if bad := next((token for token in context.tokens if token.kind in ("BAD", "COMMENT")), None):
        return explain_bad_token(context, bad)
    return layout_fault or next(filter(None, (mistake(context) for mistake in _MISTAKES)), None) or unexpected(context)


def missing_colon(context: ErrorContext) -> Diagnostic:
    if context.at_end:
        return context.missing("this line needs a colon at its end", "add `:`, which opens the block below.")
    return context.missing(f"a colon is missing before {shown(context.token)}", "add `:` here.")


def _row(context: ErrorContext) -> Diagnostic:
    if context.place == 0:
        if context.at_top:
            return context.fault("this row is not indented under a table", "indent it, and the rows after it.")
        return context.fault("a table row cannot stand here", "put rows under a `table`, `terrain` or `enum` line.")
    row = context.first
    line = context.source.line_text(context.source.position(row.start)[0])
    rest = line[context.source.position(row.end)[1] - 1 :]
    if "|" in rest and (odd := next((char for char in rest if char in '"#'), None)):
        start = row.end + rest.index(odd)
        fix = "write the cell without quotes." if odd == '"' else "move the comment after the last bar."
        return Diagnostic(f"a cell cannot hold `{odd}`", Span(context.source, start, start + 1), fix=fix)
    if context.place > 1:
        return context.fault("only a title and citations may follow a row", "make this a cell, or a `#` comment.")
    end = context.tokens[-1].end
    return Diagnostic(
        "this row lacks its last bar",
        Span(context.source, context.token.start, end),
        fix="put `|` after the last cell.",
    )


# The start of a line


def _slash_comment(context: ErrorContext) -> Diagnostic | None:
    if context.token.kind == "//" and (context.place == 0 or context.takes(NEWLINE)):
        return context.fault("`//` divides; it does not start a comment", "write `#`.")
    return None


def _not_a_declaration(context: ErrorContext) -> Diagnostic | None:
    if not context.at_top or context.place:
        return None
    word = context.token.text
    if word in ("step", "phase"):
        return context.fault(
            f"this {word} is outside any {'flowchart' if word == 'step' else 'sequence'}",
            f"indent it under one. To change one from a layer, write `override {word}` or `insert {word}`.",
        )
    if word in FOREIGN_DECLARATIONS:
        ours = FOREIGN_DECLARATIONS[word]
        also = ", or `flowchart` if it rolls, asks or changes anything" if ours == "define" else ""
        return context.fault(f"`{word}` does not start a declaration", f"write `{DECLARATIONS[ours]}`{also}.")
    if word == "let" or context.at(1).kind == "=":
        return context.fault(
            "outside a rule, a value is declared with `const` or `state`",
            "write `const name = value` if it never changes, or `state name: Type = value` if it does.",
        )
    is_statement = word in STATEMENTS or word in EFFECTS or context.at(1).kind in ("(", ".", "[", "+=", "-=")
    if not is_statement and (meant := closest(word, DECLARATIONS)):
        return context.fault(f"`{word}` does not start a declaration", Suggestion(meant))
    if is_statement:
        return context.fault("this statement is outside any rule", "indent it under a flowchart, define or example.")
    return context.fault(
        "this line does not start a declaration",
        "begin it with one of those words, indent it under the declaration it belongs to, or make it a `#` comment.",
        note=f"A declaration starts with {listing(sorted(DECLARATIONS), 'or', most=len(DECLARATIONS))}.",
    )


def _else(context: ErrorContext) -> Diagnostic | None:
    if context.place == 1 and context.first.kind == "else":
        if context.is_at("if"):
            both = Span(context.source, context.first.start, context.token.end)
            return Diagnostic("`else if` is one word in this language", both, fix="write `elif`.")
        if context.mended_by("elif", at=-1, replacing=1):
            return context.fault("`else` takes no condition", "write `elif`, or remove the condition.", context.first)
    if context.place == 0 and context.is_at("else", "elif") and not context.mended_by("NAME", replacing=1):
        return context.fault(
            f"this `{context.token.text}` has no `if` to belong to",
            "line it up with its `if`, with nothing between them but that `if`'s block and its `elif`s.",
        )
    return None


def _cannot_amend(context: ErrorContext) -> Diagnostic | None:
    word = context.token.text
    if (
        context.at_top
        and context.place == 1
        and context.first.text == "amend"
        and (word in DECLARATIONS or word in STATEMENTS)
    ):
        return context.fault(
            f"`amend` cannot change what `{word}` declares",
            f"replace it whole, with `override {word}`.",
            note=f"It works on {listing(context.keywords())}.",
        )
    return None


def _first_word(context: ErrorContext) -> Diagnostic | None:
    """A statement's keyword, misspelt or from another language."""
    word = context.first.text
    if context.first.kind != "NAME" or context.at_top or word in STATEMENTS:
        return None
    if word in ("case", "when") and context.mended_by(at=-context.place, replacing=1):
        return context.fault(f"an arm of a `match` needs no `{word}`", "start it with its values.", context.first)
    meant = FOREIGN_STATEMENTS.get(word) or closest(word, STATEMENTS)
    if meant and context.mended_by(meant, at=-context.place, replacing=1):
        return context.fault(f"`{word}` does not start a statement", Suggestion(meant), context.first)
    return None


def _out_of_place(context: ErrorContext) -> Diagnostic | None:
    word = context.first.text
    if context.at_top or context.place > 1:
        return None
    if context.at(1 - context.place).kind in ("NAME", "STRING") and not context.could_open_with(word):
        if word in ("step", "phase"):
            fix = "put it directly under a flowchart, sequence or action, outside any `if` or loop."
            return context.fault(f"a {word} cannot stand here", fix, context.first)
        if word in ("override", "drop") and not context.could_open_with("let"):
            return context.fault(f"`{word}` only changes what a base declares", "use it under `amend`.", context.first)
        if word in DECLARATIONS and word != "secret" and context.could_open_with("let") and not context.mended_by("="):
            return context.fault(
                "a declaration cannot stand inside another", "start it at the left margin.", context.first
            )
    if context.place == 0 and context.takes("step") and not context.takes("let"):
        return context.fault(
            "statements cannot follow the first step",
            "indent this under the step above, give it a step of its own, or move it before the first step.",
            note="Once there are steps, each statement belongs to one of them.",
        )
    if word == "pass" and not context.could_open_with("pass") and context.at(1 - context.place).kind == NEWLINE:
        return context.fault(
            "`pass` cannot stand here", "for an empty declaration, leave out the colon too.", context.first
        )
    return None


def _missing_keyword(context: ErrorContext) -> Diagnostic | None:
    if context.place == 1 and context.is_at(":") and context.mended_by("let", at=-1):
        return context.fault(
            "a new name is introduced with `let`", f"write `let {context.first.text}: …`.", context.first
        )
    if context.is_at(":") and context.place > 1 and context.mended_by("if", at=-context.place):
        return context.fault(
            "this condition has no keyword before it", "start the line with `if` or `while`.", context.first
        )
    return None


# Names


def _reserved_word(context: ErrorContext) -> Diagnostic | None:
    # A word such as `new` is taken as a keyword, and only the token after it fails.
    for offset in () if context.at_end else (0, -1):
        token = context.at(offset)
        if token.kind in RESERVED and context.helped_by("NAME", at=offset, replacing=1):
            return context.fault(
                f"`{token.text}` is a reserved word, so it cannot be a name",
                f"choose another name, or write it between backticks wherever it is used: `{token.text}`.",
                token,
            )
    return None


def _not_a_name(context: ErrorContext) -> Diagnostic | None:
    wants_name = not context.takes("NUMBER") and context.at(-1).kind not in (".", "is")
    if context.is_at("NUMBER", "STRING", "DICE") and wants_name and context.mended_by("NAME", replacing=1):
        name = context.token.text.strip('"')
        what = "a text" if context.is_at("STRING") else "a number"
        return context.fault(
            f"a name belongs here, not {what}", f"write it between backticks to make it one: `{name}`."
        )
    return None


# Expressions


def _comparison(context: ErrorContext) -> Diagnostic | None:
    if context.is_at(*_COMPARISONS) and context.takes("and") and context.helped_by("and", replacing=1):
        return context.fault("comparisons cannot be chained", "join them with `and`, as in `a < b and b < c`.")
    negated = context.at(-1).kind == "not" and context.at(-2).kind == "is"
    if (negated or context.at(-1).kind == "is") and context.is_at("none", "true", "false", "NUMBER", "STRING"):
        sign = "!=" if negated else "=="
        return context.fault(
            "`is` tests what kind a thing is", f"to compare values, write `{sign} {context.token.text}`."
        )
    return None


def _ratio(context: ErrorContext) -> Diagnostic | None:
    left, right = context.at(-1), context.at(1)
    is_ratio = left.kind == right.kind == "NUMBER" and right.start == left.end + 1
    if context.is_at(":") and is_ratio and context.helped_by("NAME", at=-1, replacing=3):
        name = f"{left.text}:{right.text}"
        fix = f"for a member, write it between backticks: `{name}`. For a number, write `{left.text}/{right.text}`."
        return Diagnostic(
            f"`{name}` is neither a name nor a number", Span(context.source, left.start, right.end), fix=fix
        )
    return None


def _remove_call(context: ErrorContext) -> Diagnostic | None:
    if context.is_at("remove") and context.at(-1).kind == "." and context.at(1).kind == "(":
        fix = "write `remove unit`. To take an item out of a list, keep the others: `[x for x in items if x != item]`."
        return context.fault("`remove` is a statement, and is not called", fix)
    return None


def _dice(context: ErrorContext) -> Diagnostic | None:
    token, before = context.token, context.at(-1)
    if token.kind == "DICE" and before.text == "of":
        return context.fault(
            "a pool is made of single dice", "write `roll n of d6` for a list, or `roll 2d6` for a sum."
        )
    if token.kind == "DICE" and context.takes("roll"):
        return context.fault("dice do not roll by themselves", f"write `roll {token.text}`.")
    if token.kind == "DICE" and context.takes("maybe"):
        return context.fault(f"`{token.text}` is not a type", "write the range of the sum, such as `2..12`.")
    if token.kind == "NAME" and token.text != "of" and context.effect == "roll" and context.mended_by("of"):
        if before.kind == "NUMBER":
            fix = f"write `{before.text}{token.text}` for the sum, or `{before.text} of {token.text}` for a list."
        else:
            fix = f"write `roll n of {token.text}` for a list of faces, and `sum(…)` around it for their total."
        return context.fault("the number of dice must be joined to the die", fix)
    return None


def _effect(context: ErrorContext) -> Diagnostic | None:
    effect = context.effect
    if effect in ("ask", "choose") and context.at(-2).kind == effect and context.at(-1).kind == "STRING":
        return context.fault(f"`{effect}` must say which side decides", f"write {EFFECTS[effect]}.", context.at(-1))
    if effect == "new" and context.at(-2).kind == "new":
        return context.missing("`new` needs parentheses, even with no fields", f"write `new {context.at(-1).text}()`.")
    if (
        context.takes("true")
        and not context.takes("roll")
        and (context.token.kind in ("-", "not") or context.token.kind in EFFECTS)
    ):
        return context.fault(
            f"what follows {shown(context.at(-1))} needs parentheses here",
            "put `(` and `)` around it.",
            note="Without them, only a literal, name, field, index or call can stand in this place.",
        )
    if not context.takes("true") and any(token.kind == "say" for token in context.tokens[: context.place]):
        return context.fault(
            "`say` takes one text in quotes", 'put values in braces: `say "It is {value}"`.', context.at(-1)
        )
    return None


def _increment(context: ErrorContext) -> Diagnostic | None:
    before = context.at(-1)
    if context.at_end and before.kind in ("+", "-") and context.at(-2).kind == before.kind and context.place > 1:
        return context.fault(f"there is no `{before.kind * 2}`", f"write `{before.kind}= 1`.", before)
    return None


def _tuple(context: ErrorContext) -> Diagnostic | None:
    at_comma = context.is_at(",") and context.takes("and") and context.takes(")")
    if at_comma or (context.takes("=>") and not context.takes("*")):
        return context.fault("parentheses hold exactly one value", "write a list with square brackets: `[a, b]`.")
    return None


def _bare_point(context: ErrorContext) -> Diagnostic | None:
    before = context.at(-1)
    leading = context.is_at(".") and context.at(1).kind == "NUMBER"
    trailing = before.kind == "." and context.at(-2).kind == "NUMBER"
    if leading or trailing:
        point = context.token if context.is_at(".") else before
        return context.fault("a number needs a digit on each side of its point", "write it like `0.5` or `2.0`.", point)
    return None


def _bracketed_list_type(context: ErrorContext) -> Diagnostic | None:
    if context.is_at("[", "<") and context.at(-1).text.lower() == "list":
        return context.fault("a list type takes no brackets", "write it like `list of Int`.")
    return None


def _missing_else(context: ErrorContext) -> Diagnostic | None:
    if context.takes("else") and not context.takes(NEWLINE) and context.mended_by("else", "STRING"):
        if context.first.text == "invariant" or any(token.kind == "require" for token in context.tokens):
            return context.missing("this condition needs a reason", 'add `else "why it is refused"`.')
        return context.missing("this `if` gives a value, so it needs an `else`", "write `a if condition else b`.")
    return None


# Titles, parameters and labels


def _caption(context: ErrorContext) -> Diagnostic | None:
    if context.is_at("STRING") and context.at(-1).kind == "CITATION":
        return context.fault("a title comes before its citations", "move it in front of them.")
    if context.is_at(".", "-") and context.at(-1).kind == "CITATION":
        return context.fault(
            f"a citation cannot end in `{context.token.text}`", "remove it, or complete the rule's id."
        )
    if context.is_at("CITATION") and (context.takes(NEWLINE) or context.helped_by(replacing=1)):
        return context.fault(
            "a citation cannot stand here",
            "put it after the title of the step or declaration, before any `if` and the colon.",
        )
    return None


def _signature(context: ErrorContext) -> Diagnostic | None:
    before = context.at(-1)
    if not context.at_top or context.takes("*"):
        return None
    if context.is_at(",", ")", "=") and context.at(-2).kind in ("(", ",") and context.takes(":"):
        return context.fault(f"the parameter `{before.text}` needs a type", f"write `{before.text}: Type`.", before)
    if before.kind == "NAME" and context.takes("(") and context.helped_by("(", ")"):
        return context.missing("parentheses are needed here, even with no parameters", f"write `{before.text}()`.")
    if context.takes("->") and not context.takes("CITATION") and context.helped_by("->", "NAME"):
        return context.missing("the type of the result is missing", "add it, as in `-> Int`.")
    return None


def _modifier_label(context: ErrorContext) -> Diagnostic | None:
    has_label = any(token.kind == "STRING" for token in context.tokens[: context.place])
    if context.could_open_with("NUMBER", "STRING", NEWLINE) and not has_label and context.takes("*"):
        fix = 'write it like `-1 "label" if condition`.'
        return context.fault("a modifier needs a label after its amount", fix, context.first)
    return None


# One token wrong, missing or too many


def _swapped(context: ErrorContext) -> Diagnostic | None:
    for written, meant, why in _SWAPS:
        if context.token.text == written and context.mended_by(meant, replacing=1):
            return context.fault(why, f"write `{meant}`.")
    if context.is_at("=") and context.takes("==") and context.helped_by("==", replacing=1):
        return context.fault(_SWAPS[0][2], "write `==`.")
    colons = [place for place, token in enumerate(context.tokens[: context.place]) if token.kind == ":"]
    if colons and context.at_top and context.mended_by("->", at=colons[-1] - context.place, replacing=1):
        return context.fault("the type of the result follows `->`", "write `->`.", context.tokens[colons[-1]])
    return None


def _wrong_keyword(context: ErrorContext) -> Diagnostic | None:
    word = context.token.text
    if not word[:1].isalpha():
        return None
    fitting = [keyword for keyword in context.keywords() if context.mended_by(keyword, replacing=1)]
    meant = closest(word, fitting) or (fitting[0] if len(fitting) == 1 and word in tables().keywords else None)
    return context.fault(f"`{word}` does not fit here", Suggestion(meant)) if meant else None


def _one_missing(context: ErrorContext) -> Diagnostic | None:
    if context.mended_by(":") or (
        context.at_end and context.first.text in ("if", "elif", "while") and context.takes(":")
    ):
        return missing_colon(context)
    for kind in (",", "=", "->", "else", "in", "from", "of", "on", "as", "step"):
        if (
            context.place
            and not context.at_end
            and (kind != "in" or not context.takes("*"))
            and context.mended_by(kind)
        ):
            name = "a comma" if kind == "," else f"`{kind}`"
            spaced = " A name with spaces goes in backticks." if context.is_at("NAME") and kind == "," else ""
            return context.missing(f"{name} is missing before {shown(context.token)}", f"add `{kind}` here.{spaced}")
    return None


_MISTAKES: tuple[Callable[[ErrorContext], Diagnostic | None], ...] = (
    _slash_comment,
    _not_a_declaration,
    _cannot_amend,
    _else,
    _first_word,
    _out_of_place,
    _comparison,
    _ratio,
    _remove_call,
    _dice,
    _reserved_word,
    _effect,
    _missing_keyword,
    _modifier_label,
    _increment,
    _tuple,
    _bare_point,
    _bracketed_list_type,
    _missing_else,
    _swapped,
    _signature,
    _caption,
    _wrong_keyword,
    _not_a_name,
    _one_missing,
)
