"""The control-flow graph of a flowchart: basic blocks, liveness analysis, and emission as Python functions.

A block gets a function of its own if the machine must be able to start there:
after a pause or a call, at the head of a loop, where paths join, or where a fact may be asked for. Any other block is
written into the one that leads to it. Untraced, so is a short one that runs straight to a pause, a call or the end,
once for each way in.

A frame holds only the locals that some path from its block still reads, which is what lets equal states merge. A
traced program keeps all that are in scope instead, so that the player can be shown them.
"""

import ast
import collections
import itertools
from collections.abc import Callable, Iterator, Sequence

from rulesdsl.book.code import Local
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower import structured
from rulesdsl.engine.lower.blocks import Block, BranchExit, Enter, Exit, Jump, Leave, Wait, successors
from rulesdsl.engine.lower.module import Module, local_name
from rulesdsl.engine.pauses import Signal
from rulesdsl.engine.program import BlockInfo, block_name
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.world import ABSENT

FRAME, PARENT, VALUE = "frame", "parent", "value"

_DEEPEST_NESTING = 24
_LONGEST_COPIED = 100  # nodes of Python
_BLOCK_SIZE = 10  # what its way out adds to them


def _exit_reads(exit_: Exit | None) -> list[ast.expr]:
    match exit_:
        case BranchExit(read) | Wait(read) | Leave(read):
            return [read]
        case Enter(callee):
            return [callee(py.constant(None))]
    return []


class BlockGraph:
    """Mutable. Code is added to the `current` block, which is None where nothing can be reached."""

    def __init__(self, module: Module, site: Callable[[], Site], parameters: Sequence[Local]) -> None:
        self.module = module
        self._site = site
        self._parameters = [local_name(parameter) for parameter in parameters]
        self._carried: dict[str, Local | None] = {local_name(parameter): parameter for parameter in parameters}
        self.visible: tuple[Local, ...] = tuple(parameters)
        self.first = Block(site(), self.visible)
        self.current: Block | None = self.first

    def declare(self, local: Local) -> str:
        self._carried[local_name(local)] = local
        if local.name:
            self.visible += (local,)
        return local_name(local)

    def temporary(self) -> str:
        name = f"t{len(self._carried)}"
        self._carried[name] = None
        return name

    def add(self, lines: Sequence[ast.stmt], writes: bool = False) -> None:
        if self.current:
            self.current.lines += lines
            self.current.writes |= writes and bool(lines)

    def begin(self, block: Block) -> None:
        """Go on in `block`, running into it if the current one is still open."""
        self.end(Jump(block))
        block.site, block.visible, self.current = self._site(), self.visible, block

    def end(self, exit_: Exit) -> None:
        if self.current:
            self.current.exit, self.current = exit_, None

    def unless(self, condition: ast.expr, otherwise: Block) -> None:
        """Go on only if the condition holds."""
        then = Block()
        if isinstance(condition, ast.Constant):
            self.end(Jump(then if condition.value else otherwise))
        self.end(BranchExit(condition, then, otherwise))
        self.begin(then)

    def suspend(self, exit_: Callable[[Block], Exit], site: Site, nothing: bool = False) -> ast.expr:
        """Hand control to the machine, and go on with what it gives back."""
        resumed = Block(receives=self.temporary(), receives_nothing=nothing)
        self.end(exit_(resumed))
        self.begin(resumed)
        resumed.site = site
        return py.name(str(resumed.receives))

    def emit_whole(self, entry: int, is_recursive: bool) -> None:
        """As one function, if nobody can pause it."""
        body = structured.body_of(self._reachable())
        body = self.module.descending(body) if is_recursive else body
        self.module.define(self._parameters, body, block_name(entry))
        self.module.blocks[entry] = BlockInfo(self._site(), ())

    def emit(self, entry: int) -> None:
        blocks = self._reachable()
        self._find_live(blocks)
        _Emitter(self.module, blocks, self._carried, self._parameters).emit(entry)

    def _reachable(self) -> list[Block]:
        found = {self.first: None}
        pending = [self.first]
        while pending:
            block = pending.pop()
            _skip_empty_blocks(block)
            fresh = [each for each in dict.fromkeys(successors(block)) if each not in found]
            found |= dict.fromkeys(fresh)
            pending += fresh
        return list(found)

    def _find_live(self, blocks: list[Block]) -> None:
        uses, sets, sources = {}, {}, collections.defaultdict(list)
        for block in blocks:
            uses[block], sets[block] = self._uses_and_sets(block)
            for successor in successors(block):
                sources[successor].append(block)
        pending = dict.fromkeys(blocks)
        while pending:
            block, _ = pending.popitem()
            live = uses[block].union(*(each.live - sets[block] for each in successors(block)))
            if live != block.live:
                block.live = live
                pending |= dict.fromkeys(sources[block])

    def _uses_and_sets(self, block: Block) -> tuple[frozenset[str], set[str]]:
        uses, sets = py.names_read(_exit_reads(block.exit)), set()
        for line in reversed(block.lines):
            if isinstance(line, ast.Assign) and isinstance(target := line.targets[0], ast.Name):
                sets.add(target.id)
                uses.discard(target.id)
            uses |= py.names_read([line])
        if block.receives:
            sets.add(block.receives)
            uses.discard(block.receives)
        if self.module.mode.traced:
            uses.update(map(local_name, block.visible))
        return frozenset(uses & self._carried.keys()), sets


def _skip_empty_blocks(block: Block) -> None:
    def past(target: Block) -> Block:
        while not (target.lines or target.loop or target.asks) and isinstance(target.exit, Jump):
            target = target.exit.to
        return target

    match block.exit:
        case Jump(to):
            block.exit = Jump(past(to))
        case BranchExit(condition, then, otherwise):
            block.exit = BranchExit(condition, past(then), past(otherwise))


class _Emitter:
    def __init__(
        self, module: Module, blocks: list[Block], carried: dict[str, Local | None], parameters: list[str]
    ) -> None:
        self._module = module
        self._first = blocks[0]
        self._carried = carried
        self._parameters = parameters
        self._ways_in = collections.Counter(successor for block in blocks for successor in successors(block))
        self._numbers: dict[Block, int] = {}
        self._pending: list[Block] = []

    def emit(self, entry: int) -> None:
        # A `goto` may pass over a `let` that a traced frame still has a place for.
        unset = sorted(self._first.live.difference(self._parameters))
        absent = self._module.shared(ABSENT, lambda: ABSENT)
        self._function(self._first, entry, self._parameters, [py.assign(name, absent) for name in unset])
        while self._pending:
            block = self._pending.pop()
            received = [py.assign(block.receives, py.name(VALUE))] if block.receives else []
            self._function(block, self._numbers[block], sorted(block.live), received)

    def _function(self, block: Block, number: int, names: list[str], prologue: list[ast.stmt]) -> None:
        assert block.site is not None
        body = list(self._lines(block, dirty=False, depth=0))
        line = self._module.line(block.site)
        lines = [
            py.on_line(line, each) for each in [py.unpack(["_", PARENT, *names], py.name(FRAME)), *prologue, *body]
        ]
        self._module.define([FRAME, VALUE], lines, block_name(number))
        locals_ = [self._carried[name] for name in names]
        described = tuple((each.name, each.type) if each and each in block.visible else None for each in locals_)
        self._module.blocks[number] = BlockInfo(block.site, described, _passes_on(block))
        if block.when_emitted:
            block.when_emitted(number, names)

    def _frame(self, block: Block) -> ast.expr:
        if block not in self._numbers:
            self._numbers[block] = self._module.next_number()
            self._pending.append(block)
        return py.pack([py.constant(self._numbers[block]), py.name(PARENT), *map(py.name, sorted(block.live))])

    def _fits_inline(self, block: Block, dirty: bool, depth: int) -> bool:
        traced = self._module.mode.traced
        if depth > _DEEPEST_NESTING or (block.asks and (dirty or traced)):
            return False
        if not block.loop and (self._ways_in[block] == 1 or (not block.lines and isinstance(block.exit, Leave))):
            return True
        return not traced and _is_short(block)

    def _lines(self, block: Block, dirty: bool, depth: int) -> Iterator[ast.stmt]:
        while True:
            yield from block.lines
            dirty |= block.writes
            match block.exit:
                case Leave(result):
                    yield _hand_back(Signal.RETURN, py.name(PARENT), result)
                    return
                case Wait(pause, to):
                    yield _hand_back(Signal.PAUSE, self._frame(to), pause)
                    return
                case Enter(callee, to):
                    yield _hand_back(Signal.CALL, callee(self._frame(to)))
                    return
                case BranchExit(condition, then, to):
                    inline = self._fits_inline(then, dirty, depth + 1)
                    yield py.when(
                        condition, list(self._lines(then, dirty, depth + 1)) if inline else [self._jump(then)]
                    )
                case Jump(to):
                    pass
                case None:
                    raise AssertionError("a block that can be reached has no way out")
            if not self._fits_inline(to, dirty, depth):
                yield self._jump(to)
                return
            block = to

    def _jump(self, block: Block) -> ast.stmt:
        return _hand_back(Signal.LOOP if block.loop else Signal.JUMP, self._frame(block))


def _is_short(first: Block) -> bool:
    """Whether all the code from here until the machine takes over is worth copying."""
    pending, size, loops, may_run_on = [first], 0, False, False
    while pending and size <= _LONGEST_COPIED:
        block = pending.pop()
        nodes = (node for part in (*block.lines, *_exit_reads(block.exit)) for node in ast.walk(part))
        size += _BLOCK_SIZE + sum(1 for _ in itertools.islice(nodes, _LONGEST_COPIED))
        loops |= block.loop
        may_run_on |= isinstance(block.exit, Wait) and not block.exit.certain
        pending += successors(block) if isinstance(block.exit, Jump | BranchExit) else ()
    return size <= _LONGEST_COPIED and not (loops and may_run_on)  # see Signal.LOOP


def _hand_back(signal: Signal, frame: ast.expr, payload: ast.expr | None = None) -> ast.stmt:
    return ast.Return(py.pack([py.constant(signal.value), frame, payload or py.constant(None)]))


def _passes_on(block: Block) -> bool:
    last = block.exit.to if isinstance(block.exit, Jump) and not block.lines else block
    if last.lines or not block.receives or not isinstance(last.exit, Leave):
        return False
    match last.exit.result:
        case ast.Name(name):
            return name == block.receives
        case ast.Constant(None):
            return block.receives_nothing
    return False
