"""The layout pass: brackets and run-on lines are joined into logical lines, and indentation nests them.

The result is one tree of lines for each top-level declaration, so a fault in one cannot spill into the next.
That holds even for an unclosed bracket, which stops joining at any line that could not be part of an expression.
"""

from collections.abc import Iterator

import attrs

from rulesdsl.base.diagnostics import Diagnostic, Label
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.source import Source, Span
from rulesdsl.base.typography import WIDE_SPACE, plain
from rulesdsl.syntax import tree
from rulesdsl.syntax.errors.correct_forms import DECLARATIONS
from rulesdsl.syntax.tokens import DEDENT, INDENT, NEWLINE, Token, scan_line

_CLOSERS = {"(": ")", "[": "]"}
_BRACKETS = frozenset("()[]")
_MOST_BRACKETS = tree.MOST_DEPTH
_NEVER_CONTINUES = frozenset(
    ["ROW", "break", "cancel", "continue", "elif", "expect", "given", "goto", "let", "match", "remove", "require"]
) | {"return", "say", "secret", "while"}
_RUN_ON_WORDS = frozenset(["else", "plural", "using", "because", "asks"])
_OPERATORS = frozenset(["or", "and", "==", "!=", "<", "<=", ">", ">=", "in", "is", "..", "+", "-", "*", "/", "//", "%"])
_ASSIGNING = frozenset(["=", "+=", "-=", "=>"])


@attrs.define
class LogicalLine:
    """A line with its continuations, ending in a NEWLINE token. Mutable only while the file is laid out."""

    indent: str
    tokens: list[Token]
    fault: Diagnostic | None = None
    children: list["LogicalLine"] = attrs.Factory(list)

    def walk(self) -> Iterator["LogicalLine"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def stream(self, tokens: list[Token]) -> list[Token]:
        """Add the tokens of this line and its block."""
        tokens += self.tokens
        if self.children:
            tokens.append(self.mark(INDENT))
            for child in self.children:
                child.stream(tokens)
            tokens.append(self.mark(DEDENT))
        return tokens

    def mark(self, kind: str) -> Token:
        return self.tokens[-1]._replace(kind=kind)


def lay_out(source: Source) -> tuple[list[LogicalLine], list[tree.Comment]]:
    """The top-level lines, and every comment."""
    text = source.text
    lines, comments = [], []
    start = 1 if text.startswith("\ufeff") else 0
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        tokens = scan_line(text, start, end)
        if tokens and tokens[-1].kind == "COMMENT":
            last = tokens.pop()
            words = last.text.rstrip()
            comments.append(tree.Comment(words, span=Span(source, last.start, last.start + len(words))))
        if tokens:
            lines.append(LogicalLine(_as_it_looks(text[start : tokens[0].start]), tokens))
        start = end + 1
    return _nest(source, _join(source, lines)), comments


def _as_it_looks(indent: str) -> str:
    return indent if indent.isascii() else plain(indent.replace(WIDE_SPACE, "  "))


def span_of(source: Source, token: Token) -> Span:
    return Span(source, token.start, token.end)


def bracket_fault(source: Source, tokens: list[Token]) -> Diagnostic | None:
    """The first bracket among these tokens that has no partner."""
    opened: list[Token] = []
    fault = _follow_brackets(source, tokens, opened)
    if fault or not opened:
        return fault
    closer = _CLOSERS[opened[-1].kind]
    return Diagnostic(
        f"this `{opened[-1].kind}` is never closed",
        span_of(source, opened[-1]),
        fix=f"add the `{closer}` that belongs to it.",
    )


def too_nested(span: Span) -> Diagnostic:
    return Diagnostic(
        f"blocks are nested more than {tree.MOST_NESTING} deep here",
        span,
        fix="move the inner part into a define or flowchart of its own, and call that.",
    )


def too_deep(span: Span) -> Diagnostic:
    return Diagnostic(
        "this is too long or too deeply nested to be one expression",
        span,
        notes=(f"Each operator, call and bracket adds a level, and there can be {tree.MOST_DEPTH} in all.",),
        fix="name its parts with `let`, or write a long sum as `sum([a, b, c])`.",
    )


def _follow_brackets(source: Source, tokens: list[Token], opened: list[Token]) -> Diagnostic | None:
    """Keep `opened` up to date, and stop at the first fault."""
    for token in tokens:
        if token.kind not in _BRACKETS:
            continue
        if token.kind in _CLOSERS:
            opened.append(token)
            if len(opened) > _MOST_BRACKETS:
                return too_deep(span_of(source, token))
        elif not opened:
            return Diagnostic(
                f"this `{token.kind}` closes nothing",
                span_of(source, token),
                fix="remove it, or add the bracket that it should close.",
            )
        elif _CLOSERS[opened[-1].kind] != token.kind:
            return Diagnostic(
                f"`{token.kind}` cannot close `{opened[-1].kind}`",
                span_of(source, token),
                others=(Label(span_of(source, opened[-1]), "still open"),),
                fix=f"close it with `{_CLOSERS[opened[-1].kind]}` first.",
            )
        else:
            opened.pop()
    return None


def _join(source: Source, lines: list[LogicalLine]) -> Iterator[LogicalLine]:
    first = 0
    while first < len(lines):
        line = lines[first]
        last = _closing_line(source, lines, first)
        while last is not None and last + 1 < len(lines) and _runs_on(line, lines[last], lines[last + 1]):
            last = _closing_line(source, lines, last + 1)
        balanced = last is not None
        last = _likely_end(lines, first) if last is None else last
        for continuation in lines[first + 1 : last + 1]:
            line.tokens += continuation.tokens
        if not balanced:
            line.fault = bracket_fault(source, line.tokens)
        end = line.tokens[-1].end
        line.tokens.append(Token(NEWLINE, "", end, end))
        yield line
        first = last + 1


def _runs_on(first: LogicalLine, above: LogicalLine, line: LogicalLine) -> bool:
    """A line that is indented under one that opens no block, and starts as only the rest of that one could."""
    if above.tokens[-1].kind == ":" or first.tokens[0].kind == "ROW":
        return False
    if line.indent == first.indent or not line.indent.startswith(first.indent):
        return False
    if above.tokens[-1].kind in _OPERATORS | _ASSIGNING:
        return not _starts_afresh(line)
    opening, kinds = line.tokens[0], [token.kind for token in line.tokens]
    match opening.text:
        case "if":
            return ":" not in kinds
        case "else":
            return kinds[1:2] not in ([], [":"], ["if"])
        case "not":
            return kinds[1:2] == ["in"]
        case "from":
            return len(kinds) > 1 and kinds[1] not in {":", ".", *_ASSIGNING}
        case "+" | "-":
            return not _is_signed(line) and not (_is_modifier(first) and _is_modifier(line))
    return (
        opening.kind in ("STRING", "CITATION")
        or opening.kind in _OPERATORS
        or (opening.text in _RUN_ON_WORDS and kinds[1:2] in (["STRING"], ["NAME"]))
    )


def _is_signed(line: LogicalLine) -> bool:
    """It starts as `+1` does, and not as `+ 1`. A modifier that is out of line must not add to the one above."""
    return len(line.tokens) > 1 and line.tokens[0].end == line.tokens[1].start


def _is_modifier(line: LogicalLine) -> bool:
    """Whether it has what may be a label, and nothing that only a statement or a field has."""
    kinds = [token.kind for token in line.tokens]
    before_label = kinds[: kinds.index("STRING")] if "STRING" in kinds else []
    is_amount = bool(before_label) and before_label[-1] in ("NUMBER", "NAME", ")", "]")
    return is_amount and (_NEVER_CONTINUES | _ASSIGNING | {":", "if"}).isdisjoint(before_label)


def _closing_line(source: Source, lines: list[LogicalLine], first: int) -> int | None:
    """The line on which every bracket is closed again, if there is one."""
    if lines[first].tokens[0].kind == "ROW":
        return first
    opened: list[Token] = []
    for last in range(first, len(lines)):
        if (last > first and _starts_afresh(lines[last])) or _follow_brackets(source, lines[last].tokens, opened):
            break
        if not opened:
            return last
    return None


def _starts_afresh(line: LogicalLine) -> bool:
    return line.tokens[0].kind in _NEVER_CONTINUES or opens_declaration(line.tokens)


def opens_declaration(tokens: list[Token]) -> bool:
    """A keyword and a name, as in `define cover`, cannot be part of an expression; `unit of` can, after `roll`."""
    if len(tokens) < 2:
        return False
    return tokens[0].text in DECLARATIONS and tokens[1].kind == "NAME" and tokens[1].text not in ("of", "from")


def _likely_end(lines: list[LogicalLine], first: int) -> int:
    """Where the author meant a line with unbalanced brackets to end, going by indentation."""
    last = first
    while last + 1 < len(lines) and lines[last].tokens[-1].kind != ":":
        following = lines[last + 1]
        indented = len(following.indent) > len(lines[first].indent)
        if _starts_afresh(following) or not (indented or following.tokens[0].kind in _CLOSERS.values()):
            break
        last += 1
    return last


@attrs.define
class _Level:
    """A block that is still open. It has several indents only after a fault, which is reported once."""

    indents: set[str]
    lines: list[LogicalLine]


def _nest(source: Source, lines: Iterator[LogicalLine]) -> list[LogicalLine]:
    levels = [_Level({""}, [])]
    for line in lines:
        if not levels[0].lines and line.indent:
            levels[0].indents.add(line.indent)
            line.fault = Diagnostic(
                "this line is indented, but no declaration stands above it",
                span_of(source, line.tokens[0]),
                fix="start each declaration at the left margin.",
            )
        elif not line.indent:
            levels[0].indents = {""}
        known = next((place for place, level in enumerate(levels) if line.indent in level.indents), None)
        if known is not None:
            del levels[known + 1 :]
        elif not line.indent.startswith(levels[-1].lines[-1].indent):
            line.fault = _misaligned(source, line, levels[-1].lines[-1])
            while len(levels) > 2 and _width(line) <= _width(levels[-2].lines[-1]):
                levels.pop()
            levels[-1].indents.add(line.indent)
        elif len(levels) <= tree.MOST_NESTING + 1:
            levels.append(_Level({line.indent}, levels[-1].lines[-1].children))
        else:
            continue  # under a line that is itself too deep
        if len(levels) > tree.MOST_NESTING + 1:
            line.fault = too_nested(span_of(source, line.tokens[0]))
        levels[-1].lines.append(line)
    return levels[0].lines


def _width(line: LogicalLine) -> int:
    return len(line.indent.expandtabs(4))


def _misaligned(source: Source, line: LogicalLine, above: LogicalLine) -> Diagnostic:
    starts = (each.tokens[0].start for each in (line, above))
    here, there = (Span(source, source.text.rfind("\n", 0, start) + 1, start) for start in starts)
    if above.indent.startswith(line.indent):
        message, fix = "this line does not line up with any block above it", "indent it like the block it belongs to."
    else:
        message, fix = "tabs and spaces are mixed in this block's indentation", "indent the whole block in one way."
    return Diagnostic(message, here, label=_made_of(line), others=(Label(there, _made_of(above)),), fix=fix)


def _made_of(line: LogicalLine) -> str:
    counts = ((line.indent.count("\t"), "tab"), (line.indent.count(" "), "space"))
    return listing(counted(count, noun) for count, noun in counts if count)
