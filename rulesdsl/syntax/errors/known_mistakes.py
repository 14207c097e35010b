"""Says what went wrong on a line, in its author's terms.

Each function knows one kind of mistake and gives None for any other; the first that answers is reported. Where
it can, a function tests its guess by parsing the line again with the fix applied.
"""

from collections.abc import Callable

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.fixes import Suggestion
from rulesdsl.base.phrasing import closest, listing
from rulesdsl.base.source import Span
from rulesdsl.syntax.errors.bad_characters import explain_stray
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


def explain(snag: ErrorContext, layout_fault: Diagnostic | None = None) -> Diagnostic:
    """A stray character comes before a fault of layout, since an unclosed quote also swallows brackets."""
    if snag.first.kind == "ROW" and not layout_fault:
        return _row(snag)
    if stray := next((token for token in snag.tokens if token.kind in ("BAD", "COMMENT")), None):
        return explain_stray(snag, stray)
    return layout_fault or next(filter(None, (mistake(snag) for mistake in _MISTAKES)), None) or unexpected(snag)


def missing_colon(snag: ErrorContext) -> Diagnostic:
    if snag.at_end:
        return snag.missing("this line needs a colon at its end", "add `:`, which opens the block below.")
    return snag.missing(f"a colon is missing before {shown(snag.token)}", "add `:` here.")


def _row(snag: ErrorContext) -> Diagnostic:
    if snag.place == 0:
        if snag.at_top:
            return snag.fault("this row is not indented under a table", "indent it, and the rows after it.")
        return snag.fault("a table row cannot stand here", "put rows under a `table`, `terrain` or `enum` line.")
    row = snag.first
    line = snag.source.line_text(snag.source.position(row.start)[0])
    rest = line[snag.source.position(row.end)[1] - 1 :]
    if "|" in rest and (odd := next((char for char in rest if char in '"#'), None)):
        start = row.end + rest.index(odd)
        fix = "write the cell without quotes." if odd == '"' else "move the comment after the last bar."
        return Diagnostic(f"a cell cannot hold `{odd}`", Span(snag.source, start, start + 1), fix=fix)
    if snag.place > 1:
        return snag.fault("only a title and citations may follow a row", "make this a cell, or a `#` comment.")
    end = snag.tokens[-1].end
    return Diagnostic(
        "this row lacks its last bar", Span(snag.source, snag.token.start, end), fix="put `|` after the last cell."
    )


# The start of a line


def _slash_comment(snag: ErrorContext) -> Diagnostic | None:
    if snag.token.kind == "//" and (snag.place == 0 or snag.takes(NEWLINE)):
        return snag.fault("`//` divides; it does not start a comment", "write `#`.")
    return None


def _not_a_declaration(snag: ErrorContext) -> Diagnostic | None:
    if not snag.at_top or snag.place:
        return None
    word = snag.token.text
    if word in ("step", "phase"):
        return snag.fault(
            f"this {word} is outside any {'flowchart' if word == 'step' else 'sequence'}",
            f"indent it under one. To change one from a layer, write `override {word}` or `insert {word}`.",
        )
    if word in FOREIGN_DECLARATIONS:
        ours = FOREIGN_DECLARATIONS[word]
        also = ", or `flowchart` if it rolls, asks or changes anything" if ours == "define" else ""
        return snag.fault(f"`{word}` does not start a declaration", f"write `{DECLARATIONS[ours]}`{also}.")
    if word == "let" or snag.at(1).kind == "=":
        return snag.fault(
            "outside a rule, a value is declared with `const` or `state`",
            "write `const name = value` if it never changes, or `state name: Type = value` if it does.",
        )
    is_statement = word in STATEMENTS or word in EFFECTS or snag.at(1).kind in ("(", ".", "[", "+=", "-=")
    if not is_statement and (meant := closest(word, DECLARATIONS)):
        return snag.fault(f"`{word}` does not start a declaration", Suggestion(meant))
    if is_statement:
        return snag.fault("this statement is outside any rule", "indent it under a flowchart, define or example.")
    return snag.fault(
        "this line does not start a declaration",
        "begin it with one of those words, indent it under the declaration it belongs to, or make it a `#` comment.",
        note=f"A declaration starts with {listing(sorted(DECLARATIONS), 'or', most=len(DECLARATIONS))}.",
    )


def _else(snag: ErrorContext) -> Diagnostic | None:
    if snag.place == 1 and snag.first.kind == "else":
        if snag.is_at("if"):
            both = Span(snag.source, snag.first.start, snag.token.end)
            return Diagnostic("`else if` is one word in this language", both, fix="write `elif`.")
        if snag.mended_by("elif", at=-1, replacing=1):
            return snag.fault("`else` takes no condition", "write `elif`, or remove the condition.", snag.first)
    if snag.place == 0 and snag.is_at("else", "elif") and not snag.mended_by("NAME", replacing=1):
        return snag.fault(
            f"this `{snag.token.text}` has no `if` to belong to",
            "line it up with its `if`, with nothing between them but that `if`'s block and its `elif`s.",
        )
    return None


def _cannot_amend(snag: ErrorContext) -> Diagnostic | None:
    word = snag.token.text
    if snag.at_top and snag.place == 1 and snag.first.text == "amend" and (word in DECLARATIONS or word in STATEMENTS):
        return snag.fault(
            f"`amend` cannot change what `{word}` declares",
            f"replace it whole, with `override {word}`.",
            note=f"It works on {listing(snag.keywords())}.",
        )
    return None


def _first_word(snag: ErrorContext) -> Diagnostic | None:
    """A statement's keyword, misspelt or from another language."""
    word = snag.first.text
    if snag.first.kind != "NAME" or snag.at_top or word in STATEMENTS:
        return None
    if word in ("case", "when") and snag.mended_by(at=-snag.place, replacing=1):
        return snag.fault(f"an arm of a `match` needs no `{word}`", "start it with its values.", snag.first)
    meant = FOREIGN_STATEMENTS.get(word) or closest(word, STATEMENTS)
    if meant and snag.mended_by(meant, at=-snag.place, replacing=1):
        return snag.fault(f"`{word}` does not start a statement", Suggestion(meant), snag.first)
    return None


def _out_of_place(snag: ErrorContext) -> Diagnostic | None:
    word = snag.first.text
    if snag.at_top or snag.place > 1:
        return None
    if snag.at(1 - snag.place).kind in ("NAME", "STRING") and not snag.could_open_with(word):
        if word in ("step", "phase"):
            fix = "put it directly under a flowchart, sequence or action, outside any `if` or loop."
            return snag.fault(f"a {word} cannot stand here", fix, snag.first)
        if word in ("override", "drop") and not snag.could_open_with("let"):
            return snag.fault(f"`{word}` only changes what a base declares", "use it under `amend`.", snag.first)
        if word in DECLARATIONS and word != "secret" and snag.could_open_with("let") and not snag.mended_by("="):
            return snag.fault("a declaration cannot stand inside another", "start it at the left margin.", snag.first)
    if snag.place == 0 and snag.takes("step") and not snag.takes("let"):
        return snag.fault(
            "statements cannot follow the first step",
            "indent this under the step above, give it a step of its own, or move it before the first step.",
            note="Once there are steps, each statement belongs to one of them.",
        )
    if word == "pass" and not snag.could_open_with("pass") and snag.at(1 - snag.place).kind == NEWLINE:
        return snag.fault("`pass` cannot stand here", "for an empty declaration, leave out the colon too.", snag.first)
    return None


def _missing_keyword(snag: ErrorContext) -> Diagnostic | None:
    if snag.place == 1 and snag.is_at(":") and snag.mended_by("let", at=-1):
        return snag.fault("a new name is introduced with `let`", f"write `let {snag.first.text}: …`.", snag.first)
    if snag.is_at(":") and snag.place > 1 and snag.mended_by("if", at=-snag.place):
        return snag.fault("this condition has no keyword before it", "start the line with `if` or `while`.", snag.first)
    return None


# Names


def _reserved_word(snag: ErrorContext) -> Diagnostic | None:
    # A word such as `new` is taken as a keyword, and only the token after it fails.
    for offset in () if snag.at_end else (0, -1):
        token = snag.at(offset)
        if token.kind in RESERVED and snag.helped_by("NAME", at=offset, replacing=1):
            return snag.fault(
                f"`{token.text}` is a reserved word, so it cannot be a name",
                f"choose another name, or write it between backticks wherever it is used: `{token.text}`.",
                token,
            )
    return None


def _not_a_name(snag: ErrorContext) -> Diagnostic | None:
    wants_name = not snag.takes("NUMBER") and snag.at(-1).kind not in (".", "is")
    if snag.is_at("NUMBER", "STRING", "DICE") and wants_name and snag.mended_by("NAME", replacing=1):
        name = snag.token.text.strip('"')
        what = "a text" if snag.is_at("STRING") else "a number"
        return snag.fault(f"a name belongs here, not {what}", f"write it between backticks to make it one: `{name}`.")
    return None


# Expressions


def _comparison(snag: ErrorContext) -> Diagnostic | None:
    if snag.is_at(*_COMPARISONS) and snag.takes("and") and snag.helped_by("and", replacing=1):
        return snag.fault("comparisons cannot be chained", "join them with `and`, as in `a < b and b < c`.")
    negated = snag.at(-1).kind == "not" and snag.at(-2).kind == "is"
    if (negated or snag.at(-1).kind == "is") and snag.is_at("none", "true", "false", "NUMBER", "STRING"):
        sign = "!=" if negated else "=="
        return snag.fault("`is` tests what kind a thing is", f"to compare values, write `{sign} {snag.token.text}`.")
    return None


def _ratio(snag: ErrorContext) -> Diagnostic | None:
    left, right = snag.at(-1), snag.at(1)
    is_ratio = left.kind == right.kind == "NUMBER" and right.start == left.end + 1
    if snag.is_at(":") and is_ratio and snag.helped_by("NAME", at=-1, replacing=3):
        name = f"{left.text}:{right.text}"
        fix = f"for a member, write it between backticks: `{name}`. For a number, write `{left.text}/{right.text}`."
        return Diagnostic(f"`{name}` is neither a name nor a number", Span(snag.source, left.start, right.end), fix=fix)
    return None


def _remove_call(snag: ErrorContext) -> Diagnostic | None:
    if snag.is_at("remove") and snag.at(-1).kind == "." and snag.at(1).kind == "(":
        fix = "write `remove unit`. To take an item out of a list, keep the others: `[x for x in items if x != item]`."
        return snag.fault("`remove` is a statement, and is not called", fix)
    return None


def _dice(snag: ErrorContext) -> Diagnostic | None:
    token, before = snag.token, snag.at(-1)
    if token.kind == "DICE" and before.text == "of":
        return snag.fault("a pool is made of single dice", "write `roll n of d6` for a list, or `roll 2d6` for a sum.")
    if token.kind == "DICE" and snag.takes("roll"):
        return snag.fault("dice do not roll by themselves", f"write `roll {token.text}`.")
    if token.kind == "DICE" and snag.takes("maybe"):
        return snag.fault(f"`{token.text}` is not a type", "write the range of the sum, such as `2..12`.")
    if token.kind == "NAME" and token.text != "of" and snag.effect == "roll" and snag.mended_by("of"):
        if before.kind == "NUMBER":
            fix = f"write `{before.text}{token.text}` for the sum, or `{before.text} of {token.text}` for a list."
        else:
            fix = f"write `roll n of {token.text}` for a list of faces, and `sum(…)` around it for their total."
        return snag.fault("the number of dice must be joined to the die", fix)
    return None


def _effect(snag: ErrorContext) -> Diagnostic | None:
    effect = snag.effect
    if effect in ("ask", "choose") and snag.at(-2).kind == effect and snag.at(-1).kind == "STRING":
        return snag.fault(f"`{effect}` must say which side decides", f"write {EFFECTS[effect]}.", snag.at(-1))
    if effect == "new" and snag.at(-2).kind == "new":
        return snag.missing("`new` needs parentheses, even with no fields", f"write `new {snag.at(-1).text}()`.")
    if (
        snag.takes("true")
        and not snag.takes("roll")
        and (snag.token.kind in ("-", "not") or snag.token.kind in EFFECTS)
    ):
        return snag.fault(
            f"what follows {shown(snag.at(-1))} needs parentheses here",
            "put `(` and `)` around it.",
            note="Without them, only a literal, name, field, index or call can stand in this place.",
        )
    if not snag.takes("true") and any(token.kind == "say" for token in snag.tokens[: snag.place]):
        return snag.fault("`say` takes one text in quotes", 'put values in braces: `say "It is {value}"`.', snag.at(-1))
    return None


def _no_such_form(snag: ErrorContext) -> Diagnostic | None:
    before = snag.at(-1)
    if snag.at_end and before.kind in ("+", "-") and snag.at(-2).kind == before.kind and snag.place > 1:
        return snag.fault(f"there is no `{before.kind * 2}`", f"write `{before.kind}= 1`.", before)
    if (snag.is_at(",") and snag.takes("and") and snag.takes(")")) or (snag.takes("=>") and not snag.takes("*")):
        return snag.fault("parentheses hold exactly one value", "write a list with square brackets: `[a, b]`.")
    if (snag.is_at(".") and snag.at(1).kind == "NUMBER") or (before.kind == "." and snag.at(-2).kind == "NUMBER"):
        point = snag.token if snag.is_at(".") else before
        return snag.fault("a number needs a digit on each side of its point", "write it like `0.5` or `2.0`.", point)
    if snag.is_at("[", "<") and before.text.lower() == "list":
        return snag.fault("a list type takes no brackets", "write it like `list of Int`.")
    if snag.takes("else") and not snag.takes(NEWLINE) and snag.mended_by("else", "STRING"):
        if snag.first.text == "invariant" or any(token.kind == "require" for token in snag.tokens):
            return snag.missing("this condition needs a reason", 'add `else "why it is refused"`.')
        return snag.missing("this `if` gives a value, so it needs an `else`", "write `a if condition else b`.")
    return None


# Titles, parameters and labels


def _caption(snag: ErrorContext) -> Diagnostic | None:
    if snag.is_at("STRING") and snag.at(-1).kind == "CITATION":
        return snag.fault("a title comes before its citations", "move it in front of them.")
    if snag.is_at(".", "-") and snag.at(-1).kind == "CITATION":
        return snag.fault(f"a citation cannot end in `{snag.token.text}`", "remove it, or complete the rule's id.")
    if snag.is_at("CITATION") and (snag.takes(NEWLINE) or snag.helped_by(replacing=1)):
        return snag.fault(
            "a citation cannot stand here",
            "put it after the title of the step or declaration, before any `if` and the colon.",
        )
    return None


def _signature(snag: ErrorContext) -> Diagnostic | None:
    before = snag.at(-1)
    if not snag.at_top or snag.takes("*"):
        return None
    if snag.is_at(",", ")", "=") and snag.at(-2).kind in ("(", ",") and snag.takes(":"):
        return snag.fault(f"the parameter `{before.text}` needs a type", f"write `{before.text}: Type`.", before)
    if before.kind == "NAME" and snag.takes("(") and snag.helped_by("(", ")"):
        return snag.missing("parentheses are needed here, even with no parameters", f"write `{before.text}()`.")
    if snag.takes("->") and not snag.takes("CITATION") and snag.helped_by("->", "NAME"):
        return snag.missing("the type of the result is missing", "add it, as in `-> Int`.")
    return None


def _modifier_label(snag: ErrorContext) -> Diagnostic | None:
    has_label = any(token.kind == "STRING" for token in snag.tokens[: snag.place])
    if snag.could_open_with("NUMBER", "STRING", NEWLINE) and not has_label and snag.takes("*"):
        fix = 'write it like `-1 "label" if condition`.'
        return snag.fault("a modifier needs a label after its amount", fix, snag.first)
    return None


# One token wrong, missing or too many


def _swapped(snag: ErrorContext) -> Diagnostic | None:
    for written, meant, why in _SWAPS:
        if snag.token.text == written and snag.mended_by(meant, replacing=1):
            return snag.fault(why, f"write `{meant}`.")
    if snag.is_at("=") and snag.takes("==") and snag.helped_by("==", replacing=1):
        return snag.fault(_SWAPS[0][2], "write `==`.")
    colons = [place for place, token in enumerate(snag.tokens[: snag.place]) if token.kind == ":"]
    if colons and snag.at_top and snag.mended_by("->", at=colons[-1] - snag.place, replacing=1):
        return snag.fault("the type of the result follows `->`", "write `->`.", snag.tokens[colons[-1]])
    return None


def _wrong_keyword(snag: ErrorContext) -> Diagnostic | None:
    word = snag.token.text
    if not word[:1].isalpha():
        return None
    fitting = [keyword for keyword in snag.keywords() if snag.mended_by(keyword, replacing=1)]
    meant = closest(word, fitting) or (fitting[0] if len(fitting) == 1 and word in tables().keywords else None)
    return snag.fault(f"`{word}` does not fit here", Suggestion(meant)) if meant else None


def _one_missing(snag: ErrorContext) -> Diagnostic | None:
    if snag.mended_by(":") or (snag.at_end and snag.first.text in ("if", "elif", "while") and snag.takes(":")):
        return missing_colon(snag)
    for kind in (",", "=", "->", "else", "in", "from", "of", "on", "as", "step"):
        if snag.place and not snag.at_end and (kind != "in" or not snag.takes("*")) and snag.mended_by(kind):
            name = "a comma" if kind == "," else f"`{kind}`"
            spaced = " A name with spaces goes in backticks." if snag.is_at("NAME") and kind == "," else ""
            return snag.missing(f"{name} is missing before {shown(snag.token)}", f"add `{kind}` here.{spaced}")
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
    _no_such_form,
    _swapped,
    _signature,
    _caption,
    _wrong_keyword,
    _not_a_name,
    _one_missing,
)
