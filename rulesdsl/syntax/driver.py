"""The LALR parser driver: runs the parse tables over tokens.

The stack is a chain of tuples that are never changed, so keeping a place or trying another reading costs nothing.
That serves three ends: telling a keyword from a name, testing a guess at what an author meant, and going on after
an error. Nothing here recurses.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

from rulesdsl.base.source import Source, Span
from rulesdsl.syntax.lalr_tables import PASS_ON, SPLICE, Start, tables
from rulesdsl.syntax.tokens import Token

# The state, the value of the top symbol, the offset at which that symbol starts, and the stack beneath it.
Stack: TypeAlias = tuple[int, Any, int, Any]

_HORIZON = 4  # how many further tokens may decide between two readings of a word
_OPENERS = ("(", "[")


def empty_stack(start: Start) -> Stack:
    return tables().starts[start], None, 0, None


def shift(stack: Stack, kind: str) -> Stack | None:
    """The stack after one more token, with no values made; None if that token cannot come next."""
    _, actions, gotos, productions, _ = tables()
    while (action := actions[stack[0]].get(kind)) is not None:
        if action >= 0:
            return action, None, 0, stack
        rule, size, _, _ = productions[~action]
        for _ in range(size):
            stack = stack[3]
        stack = gotos[stack[0]][rule], None, 0, stack
    return None


def advance(stack: Stack, tokens: Sequence[Token], most: int | None = None) -> tuple[Stack, int]:
    """Shift tokens for as long as they fit. Gives the last stack and how many did."""
    wanted = tokens[:most]
    for place, token in enumerate(wanted):
        after = shift(stack, _reading(stack, tokens, place) if token.other else token.kind)
        if after is None:
            return stack, place
        stack = after
    return stack, len(wanted)


def build(start: Start, tokens: Sequence[Token], source: Source, builder: object) -> Any:
    """What the builder's methods make of the tokens, or None if they do not parse. The last token is END."""
    _, actions, gotos, productions, _ = tables()
    stack = empty_stack(start)
    end = 0
    for place, token in enumerate(tokens):
        kind = _reading(stack, tokens, place) if token.other else token.kind
        while (action := actions[stack[0]].get(kind)) is not None and action < 0:
            rule, size, method, slots = productions[~action]
            if size == 1 and method == PASS_ON:  # most reductions: an operand on its way up to an expression
                _, value, begin, stack = stack
            else:
                symbols = [None] * size
                for slot in range(size - 1, -1, -1):
                    _, symbols[slot], begin, stack = stack
                children = _children(symbols, slots)
                if method == SPLICE:
                    value = children
                elif method == PASS_ON:
                    value = children[0]
                else:
                    value = getattr(builder, method)(Span(source, begin, end), *children)
            stack = gotos[stack[0]][rule], value, begin, stack
        if action is None:
            return None
        stack = action, token, token.start, stack
        if token.text:  # line ends and indents belong to no span
            end = token.end
    return stack[3][1]


def _children(symbols: list[Any], slots: list[int | None]) -> list[Any]:
    """Only spliced rules give lists. The first is extended in place, so that a long repetition stays linear."""
    children: list[Any] = []
    for slot in slots:
        symbol = None if slot is None else symbols[slot]
        if type(symbol) is not list:
            children.append(symbol)
        elif children:
            children += symbol
        else:
            children = symbol
    return children


def _reading(stack: Stack, tokens: Sequence[Token], place: int) -> str:
    """Keyword or name: whichever lets more of the next tokens parse.

    A tie goes to the keyword, as in `answers [a]`, unless a bracket follows with no space, as in the call `rolls(3)`.
    """
    token = tokens[place]
    choices = tables().actions[stack[0]]
    if token.other not in choices:
        return token.kind
    if token.kind not in choices:
        return token.other
    ahead = tokens[place + 1 : place + 1 + _HORIZON]
    as_keyword, as_name = (_reach(shift(stack, kind), ahead) for kind in (token.other, token.kind))
    if as_keyword == as_name and ahead and ahead[0].kind in _OPENERS and ahead[0].start == token.end:
        return token.kind
    return token.other if as_keyword >= as_name else token.kind


def _reach(stack: Stack | None, ahead: Sequence[Token]) -> int:
    """How many of these tokens parse under the best reading of each."""
    if stack is None:
        return -1
    stacks = [stack]
    for place, token in enumerate(ahead):
        stacks = [after for each in stacks for kind in (token.kind, token.other) if (after := shift(each, kind))]
        if not stacks:
            return place
    return len(ahead)
