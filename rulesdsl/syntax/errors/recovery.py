"""Error recovery: goes on past a syntax error to find the others in the same declaration.

A line that does not parse is explained, then swapped for a stand-in of its sort (`if x:`, `step x:`, `pass`), so
the lines under and after it are still read as their author meant. Lines whose sort cannot be told are skipped:
saying nothing is better than reporting errors that are not there.
"""

import itertools
from collections.abc import Sequence

import attrs

from rulesdsl.base.diagnostics import Diagnostic, Label
from rulesdsl.base.lists_and_plurals import closest
from rulesdsl.base.source import Source, Span
from rulesdsl.syntax import tree
from rulesdsl.syntax.driver import Stack, advance, empty_stack, shift
from rulesdsl.syntax.errors.context import ErrorContext
from rulesdsl.syntax.errors.correct_forms import DECLARATIONS, FOREIGN_DECLARATIONS, FOREIGN_STATEMENTS, STATEMENTS
from rulesdsl.syntax.errors.known_mistakes import explain, missing_colon
from rulesdsl.syntax.indentation import LogicalLine, span_of
from rulesdsl.syntax.tokens import DEDENT, INDENT, NEWLINE, Token, name_in, scan_line

_PREFIXES = ("override", "secret", "amend", "insert", "drop")
_TOP_WORDS = (*DECLARATIONS, "step", "phase")
_OPENERS = {
    **dict.fromkeys(["if", "elif", "match", "while", "step", "phase"], "{} x:"),
    **dict.fromkeys(["unit", "record", "enum", "terrain"], "{} x:"),
    **dict.fromkeys(["define", "modifiers", "menu", "sequence", "flowchart"], "{} x():"),
    **dict.fromkeys(["for", "secret"], "while x:"),
    **dict.fromkeys(["on", "example"], "example:"),
    "use": "use x:",
    "else": "elif x:",
    "action": "action x.x():",
    "table": "table x() -> x:",
}
_LAYER_OPENERS = {
    **dict.fromkeys(["table", "chart", "terrain", "enum", "unit", "record", "modifiers", "menu"], "amend {} x:"),
    **dict.fromkeys(["flowchart", "sequence"], "amend {} x:"),
    **dict.fromkeys(["step", "phase"], "override {} x.x:"),
    "action": "amend action x.x:",
}
_ANY_OPENER = ("if x:", "x:", "match x:", "flowchart x():", "unit x:", "modifiers x():", "table x() -> x:")
_ANY_LINE = ("pass", "x: pass", "x: x", "|x|", '1 ""', 'require x else ""', "let x = x", "x", "x = x")


@attrs.define
class Repair:
    """Mutable. The tokens of a declaration with its bad lines replaced; `stand_ins` are the offsets of those."""

    tokens: list[Token] = attrs.Factory(list)
    faults: list[Diagnostic] = attrs.Factory(list)
    stand_ins: set[int] = attrs.Factory(set)


class Recovery:
    """Mutable: it remembers the last fault, so that a run of lines that are out of place is reported once."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._last_message = ""
        self._awaits_block = False

    def forget(self) -> None:
        self._last_message, self._awaits_block = "", False

    def repair(self, line: LogicalLine) -> Repair:
        repair = Repair()
        self._feed(empty_stack("top"), line, repair)
        return repair

    def before_last(self, line: LogicalLine) -> tuple[Stack, LogicalLine]:
        """The last line of a declaration, and the stack that it starts from."""
        stack = empty_stack("top")
        while line.children:
            head = [*line.tokens, line.mark(INDENT)]
            if advance(stack, head)[1] < len(head):
                head = [*_opener(stack, line), line.mark(INDENT)]
            stack = advance(stack, head)[0]
            for child in line.children[:-1]:
                stack = self._feed(stack, child, Repair())
            line = line.children[-1]
        return stack, line

    def _feed(self, opening: Stack, line: LogicalLine, repair: Repair) -> Stack:
        """The stack after a line and its block, or after what stands in for them."""
        stack, fitted = advance(opening, line.tokens)
        head = line.tokens
        if line.fault or fitted < len(head):
            fault = explain(ErrorContext.find(self.source, opening, head), line.fault)
            follows_on = fitted == 0 and (self._awaits_block or fault.message == self._last_message)
            if not follows_on or _is_misspelt_declaration(line):
                repair.faults.append(fault)
                self._last_message, self._awaits_block = fault.message if fitted == 0 else "", False
            head = _opener(opening, line)
        elif block_fault := self._block_fault(opening, stack, line):
            repair.faults.append(block_fault)
            self._last_message, self._awaits_block = "", not line.children
            head = _opener(opening, line)
        else:
            self.forget()
            if not line.children:
                repair.tokens += head
                return stack
        if head is not line.tokens:
            repair.stand_ins.add(line.tokens[0].start)
        if head and (closed := self._feed_block(opening, head, line, repair)):
            return closed
        repair.stand_ins.add(line.tokens[0].start)
        tokens = _whole_line(opening, line)
        repair.tokens += tokens
        return advance(opening, tokens)[0]

    def _feed_block(self, opening: Stack, head: list[Token], line: LogicalLine, repair: Repair) -> Stack | None:
        kept = len(repair.tokens)
        repair.tokens += [*head, line.mark(INDENT)]
        stack = advance(opening, repair.tokens[kept:])[0]
        for child in line.children:
            stack = self._feed(stack, child, repair)
        repair.tokens.append(line.mark(DEDENT))
        closed = shift(stack, DEDENT)
        if closed is None:
            del repair.tokens[kept:]
        return closed

    def _block_fault(self, opening: Stack, stack: Stack, line: LogicalLine) -> Diagnostic | None:
        """For a line that parses: it lacks the block it opens, or has one that it does not open."""
        opens_block = shift(stack, INDENT) is not None
        if opens_block == bool(line.children):
            return None
        if opens_block:
            fix = "indent what belongs to it on the lines below."
            if line.tokens[0].text in ("unit", "record", "menu", "modifiers"):
                fix = "indent its lines below it, or leave out the colon if it has none."
            elif advance(stack, [line.mark(INDENT), line.mark("return")])[1] > 1:
                fix = "indent its statements on the lines below, or write `pass` if it has none."
            return Diagnostic("nothing is indented under this line", span_of(self.source, line.tokens[-2]), fix=fix)
        context = ErrorContext.find(self.source, opening, line.tokens)
        if context.mended_by(":"):
            return missing_colon(context)
        has_colon = line.tokens[0].text in _OPENERS and any(token.kind == ":" for token in line.tokens)
        return Diagnostic(
            "this line is indented, but the line above opens no block",
            span_of(self.source, line.children[0].tokens[0]),
            others=(Label(span_of(self.source, line.tokens[-2]), "this line is complete"),),
            fix="move what follows the colon onto an indented line too."
            if has_colon
            else "line it up with the line above. To continue a line, start with an operator and a space.",
        )


def broken(source: Source, line: LogicalLine) -> tree.Broken:
    """The error node for a declaration that does not parse, with whatever names can be made out."""
    prefixes, keyword, rest = _opening_words(line)
    words = [token.text for token in rest]
    named, members = rest[:1], []
    if keyword == "action":
        named = rest[2:3] if words[1:2] == ["."] else named
    elif keyword == "on":
        named = rest[words.index("as") + 1 :][:1] if "as" in words else []
    elif keyword in ("sides", "example", "invariant", "retire", "added", "words"):
        named, members = [], rest if keyword == "sides" else []
    elif keyword in ("step", "phase"):
        members = [token for dot, token in itertools.pairwise(rest) if dot.kind == "."][-1:]
    elif keyword == "enum" and ":" in words:
        members = rest[words.index(":") :]
    for child in line.children:
        members += _members(keyword, child, is_first=child is line.children[0])
    last = line
    while last.children:
        last = last.children[-1]
    return tree.Broken(
        " ".join([*(word for word in prefixes if word != "secret"), keyword]).strip(),
        next(iter(_names(source, named)), None),
        _names(source, members),
        span=Span(source, line.tokens[0].start, last.tokens[-1].end),
    )


def _members(keyword: str, line: LogicalLine, *, is_first: bool) -> list[Token]:
    first = line.tokens[0]
    if keyword in ("enum", "terrain") and first.kind == "ROW":
        cell = first.text.split("|")[1]
        start = first.start + 1 + len(cell) - len(cell.lstrip())
        is_member = not is_first and cell.strip(" \t:-")
        return [Token("NAME", cell.strip(), start, start + len(cell.strip()))] if is_member else []
    if keyword in ("unit", "record"):
        return [line.tokens[1] if first.kind == "secret" else first]
    if keyword == "enum":
        return line.tokens
    return [each.tokens[1] for each in line.walk() if each.tokens[0].text in ("step", "phase")]


def _names(source: Source, tokens: list[Token]) -> tuple[tree.Name, ...]:
    names = (token for token in tokens if token.kind == "NAME")
    return tuple(tree.Name(name_in(token.text), span=span_of(source, token)) for token in names)


def _opening_words(line: LogicalLine) -> tuple[list[str], str, list[Token]]:
    """Words such as `override`, the keyword that was probably meant, and the tokens after it."""
    prefixes: list[str] = []
    for place, token in enumerate(line.tokens[:3]):
        word = token.text
        if word not in _TOP_WORDS:
            word = FOREIGN_DECLARATIONS.get(word) or closest(word, _TOP_WORDS) or ""
        if word not in _PREFIXES or line.tokens[place + 1].kind != "NAME":
            return prefixes, word, line.tokens[place + 1 :]
        prefixes.append(word)
    return prefixes, "", []


def _openers(line: LogicalLine) -> list[str]:
    """The stand-in that goes with a line's keyword, if it has one."""
    if line.indent:
        word = line.tokens[0].text
        if word not in STATEMENTS and any(token.kind == ":" for token in line.tokens):
            word = FOREIGN_STATEMENTS.get(word) or closest(word, STATEMENTS) or ""
        openers = _OPENERS if word in STATEMENTS else {}
    else:
        prefixes, word, _ = _opening_words(line)
        openers = _LAYER_OPENERS if "amend" in prefixes or word in ("step", "phase") else _OPENERS
    return [openers[word].format(word)] if word in openers else []


def _opener(opening: Stack, line: LogicalLine) -> list[Token]:
    """A stand-in for a line with a block: by its keyword, or else by where it stands and how the block starts."""
    if not line.children:
        return []
    indent = line.mark(INDENT)
    fitting = _fitting(opening, line, _openers(line), [indent])
    if not fitting and line.tokens[-2].kind == ":":
        fitting = _fitting(opening, line, _ANY_OPENER, [indent])
        if len(fitting) > 1:
            fitting = _fitting(opening, line, _ANY_OPENER, [indent, *line.children[0].tokens])
    return fitting[0] if fitting else []


def _whole_line(opening: Stack, line: LogicalLine) -> list[Token]:
    """A stand-in for a line and all under it. An `if` stays one, since an `else` may follow."""
    branches = [f"{opener} pass" for opener in _openers(line) if opener.startswith(("if", "elif"))]
    rows = ["|x|"] if any(token.text.startswith("|") for token in line.tokens) else []
    return next(iter(_fitting(opening, line, [*branches, *rows, *_ANY_LINE], [])), [])


def _fitting(opening: Stack, line: LogicalLine, texts: Sequence[str], following: list[Token]) -> list[list[Token]]:
    tries = (_tokens(text, line) for text in texts)
    return [tokens for tokens in tries if advance(opening, tokens + following)[1] == len(tokens + following)]


def _is_misspelt_declaration(line: LogicalLine) -> bool:
    word = line.tokens[0].text
    known = word in FOREIGN_DECLARATIONS or (word not in STATEMENTS and closest(word, DECLARATIONS) is not None)
    return known and line.tokens[1].kind in ("NAME", "STRING")


def _tokens(text: str, line: LogicalLine) -> list[Token]:
    """The tokens of a stand-in, all placed at the start of the line."""
    start = line.tokens[0].start
    tokens = [*scan_line(text, 0, len(text)), Token(NEWLINE, "", 0, 0)]
    return [token._replace(start=start, end=start) for token in tokens]
