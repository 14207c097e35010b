"""Syntactic completion of a half-typed line: which keywords may come next, and how it could be finished."""

import collections
from collections.abc import Iterator

from rulesdsl.base.source import Source
from rulesdsl.syntax.driver import Stack, advance, shift
from rulesdsl.syntax.errors.recovery import Recovery
from rulesdsl.syntax.indentation import LogicalLine, lay_out
from rulesdsl.syntax.lalr_tables import tables
from rulesdsl.syntax.tokens import INDENT, NEWLINE, Token, scan_line

_SPELT = (")", "]", ":", "else", "=", "->", "in", "from", "of", "on", "as", "after", ".", "(")
_FILLERS = {kind: kind for kind in _SPELT} | {"STRING": '""', "NAME": "x"}
_BLOCKS = ("pass", "else: pass", "x: Int", "|x|", '0 ""', 'require true else ""', "let x = 0", "x")
_MOST_STACKS = 3_000  # tried for one ending


def keywords_for(declaration: str) -> list[str]:
    """Those that could stand in place of the last word of the text."""
    stack, line = _last_line(declaration)
    tokens = line.tokens[:-1]
    stack, fitted = advance(stack, tokens, len(tokens) - 1)
    return [word for word in tables().keywords if shift(stack, word)] if fitted == len(tokens) - 1 else []


def ending_for(declaration: str) -> str | None:
    """The least that completes the last line of the text, with a block if it needs one; None if nothing can."""
    stack, line = _last_line(declaration)
    tokens = line.tokens[:-1]
    for ending, after in _continuations(stack, tokens):
        if (ended := shift(after, NEWLINE)) is None:
            continue
        if (opened := shift(ended, INDENT)) is None:
            return ending
        for block in _BLOCKS:
            inside = [*scan_line(block, 0, len(block)), line.mark(NEWLINE)]
            if advance(opened, inside)[1] == len(inside):
                return f"{ending}\n{line.indent}    {block}"
    return None


def _last_line(declaration: str) -> tuple[Stack, LogicalLine]:
    source = Source("", declaration)
    return Recovery(source).before_last(lay_out(source)[0][-1])


def _continuations(stack: Stack, tokens: list[Token]) -> Iterator[tuple[str, Stack]]:
    """The open brackets are closed as soon as they can be. From there, the shortest come first."""
    stack, fitted = advance(stack, tokens)
    found = collections.deque([("", stack)] if fitted == len(tokens) else [])
    seen: set[tuple[int, ...]] = set()
    while found and len(seen) < _MOST_STACKS:
        ending, each = found.popleft()
        yield ending, each
        for kind, spelling in _FILLERS.items():
            after = shift(each, kind)
            if after is None or (states := _states(after)) in seen:
                continue
            seen.add(states)
            if kind in (")", "]") and "(" not in ending:
                found = collections.deque([(ending + spelling, after)])
                break
            found.append((f"{ending} {spelling}", after))


def _states(stack: Stack) -> tuple[int, ...]:
    states = [stack[0]]
    while stack := stack[3]:
        states.append(stack[0])
    return tuple(states)
