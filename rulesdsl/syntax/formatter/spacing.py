"""Decides whether a space goes between two tokens of one line."""

import attrs

from rulesdsl.syntax import tree
from rulesdsl.syntax.tokens import Token
from rulesdsl.syntax.walk import walk

OPENERS = ("(", "[")
CLOSERS = (")", "]")
_NONE_BEFORE = frozenset([*CLOSERS, ",", ":", ".", ".."])
_NONE_AFTER = frozenset([*OPENERS, ".", ".."])


@attrs.frozen
class Roles:
    """What the tokens alone cannot tell, by offset. Most keywords can also be names, and `-` is two signs."""

    callees: frozenset[int]  # the ends of what a bracket would call or index
    signs: frozenset[int]  # the starts of unary signs
    argument_names: frozenset[int]  # the ends of the names in `f(name=value)`


def roles_in(file: tree.File) -> Roles:
    callees, signs, argument_names = set(), set(), set()
    for node in walk(file):
        match node:
            case tree.Name():
                callees.add(node.span.end)
            case tree.Call(owner) | tree.Index(owner):
                callees.add(owner.span.end)
            case tree.Unary("-" | "+"):
                signs.add(node.span.start)
            case tree.Argument(tree.Name() as name):
                argument_names.add(name.span.end)
    return Roles(frozenset(callees), frozenset(signs), frozenset(argument_names))


def spaced(tokens: list[Token], text: str, roles: Roles) -> str:
    """The tokens, each spelt as the author spelt it."""
    pieces = []
    for place, token in enumerate(tokens):
        if place and not _touches(tokens, place, roles):
            pieces.append(" ")
        pieces.append(text[token.start : token.end])
    return "".join(pieces)


def _touches(tokens: list[Token], place: int, roles: Roles) -> bool:
    before, token = tokens[place - 1], tokens[place]
    if before.kind == "NUMBER" and token.kind == ".":  # or the two would be read as a decimal
        return False
    if token.kind in _NONE_BEFORE or before.kind in _NONE_AFTER or before.start in roles.signs:
        return True
    if _is_fraction(tokens[place - 1 : place + 2]) or _is_fraction(tokens[max(place - 2, 0) : place + 1]):
        return True
    if token.kind in OPENERS and (before.end in roles.callees or before.kind in CLOSERS):
        return True
    return before.end in roles.argument_names or (place > 1 and tokens[place - 2].end in roles.argument_names)


def _is_fraction(tokens: list[Token]) -> bool:
    """`1/2` is one value to a reader, so it stays closed up if it was written so."""
    kinds = [token.kind for token in tokens]
    return kinds == ["NUMBER", "/", "NUMBER"] and tokens[0].end == tokens[1].start and tokens[1].end == tokens[2].start
