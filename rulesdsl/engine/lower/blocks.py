"""A basic block, which is straight code with one way out, and the ways out that it can have."""

import ast
from collections.abc import Callable, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.book.code import Local
from rulesdsl.engine.sites import Site


@attrs.define(eq=False)
class Block:
    site: Site | None = None  # None until code is put in it
    visible: tuple[Local, ...] = ()
    lines: list[ast.stmt] = attrs.Factory(list)
    exit: "Exit | None" = None
    loop: bool = False
    asks: bool = False  # it may stop for a fact and be run again, so no write may come before it in its function
    writes: bool = False
    receives: str | None = None  # the temporary that takes the answer or result
    receives_nothing: bool = False  # it follows a call that has no result
    live: frozenset[str] = frozenset()
    when_emitted: Callable[[int, Sequence[str]], None] | None = None  # given its number, and the locals of its frame


@attrs.frozen
class Jump:
    to: Block


@attrs.frozen
class BranchExit:
    condition: ast.expr
    then: Block
    to: Block


@attrs.frozen
class Wait:
    pause: ast.expr
    to: Block
    certain: bool = False  # it is never answered unasked, as a lone option is


@attrs.frozen
class Enter:
    callee: Callable[[ast.expr], ast.expr]  # makes its frame from that of the caller
    to: Block


@attrs.frozen
class Leave:
    result: ast.expr


Exit: TypeAlias = Jump | BranchExit | Wait | Enter | Leave


def successors(block: Block) -> list[Block]:
    match block.exit:
        case BranchExit(_, then, otherwise):
            return [then, otherwise]
        case Jump(to) | Wait(_, to) | Enter(_, to):
            return [to]
    return []
