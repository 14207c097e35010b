"""Emits a flowchart's blocks as one plain function, for a program that nobody can pause.

A block with one way in is written into the one that leads to it. The others stand one after another, each under a test
of `at`, in such an order that only a loop has to go round again.
"""

import ast
import collections
from collections.abc import Sequence

from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.blocks import Block, BranchExit, Jump, Leave, successors

_AT = "at"
_DEEPEST_NESTING = 40


def body_of(blocks: Sequence[Block]) -> list[ast.stmt]:
    """The first of the blocks is the way in."""
    order = _reverse_postorder(blocks[0])
    places = {block: place for place, block in enumerate(order)}
    ways_in = collections.Counter([blocks[0], *(each for block in blocks for each in successors(block))])
    labelled, loops = {blocks[0]}, False

    def going_to(block: Block, head: Block, depth: int) -> list[ast.stmt]:
        nonlocal loops
        if depth < _DEEPEST_NESTING and (ways_in[block] == 1 or (not block.lines and isinstance(block.exit, Leave))):
            return lines_of(block, head, depth)
        labelled.add(block)
        loops |= places[block] <= places[head]
        return [py.assign(_AT, py.constant(places[block]))]

    def lines_of(block: Block, head: Block, depth: int) -> list[ast.stmt]:
        lines = list(block.lines)
        while isinstance(block.exit, Jump) and ways_in[block.exit.to] == 1:
            block = block.exit.to
            lines += block.lines
        match block.exit:
            case Leave(result):
                return [*lines, ast.Return(result)]
            case BranchExit(condition, then, otherwise):
                arms = (going_to(each, head, depth + 1) for each in (then, otherwise))
                return [*lines, py.when(condition, *arms)]
            case Jump(to):
                return [*lines, *going_to(to, head, depth)]
        raise AssertionError("a block that nobody can pause waits")

    written = [(block, lines_of(block, block, 0)) for block in order if block in labelled]
    opening = written.pop(0)[1] if ways_in[blocks[0]] == 1 else [py.assign(_AT, py.constant(0))]
    rest = [py.when(py.compare(py.name(_AT), ast.Eq(), py.constant(places[it])), lines) for it, lines in written]
    return [*opening, ast.While(py.constant(True), rest, [])] if loops else [*opening, *rest]


def _reverse_postorder(first: Block) -> list[Block]:
    done, seen, path = [], {first}, [(first, iter(successors(first)[::-1]))]
    while path:
        rest = path[-1][1]
        if following := next((each for each in rest if each not in seen), None):
            seen.add(following)
            path.append((following, iter(successors(following)[::-1])))
        else:
            done.append(path.pop()[0])
    return done[::-1]
