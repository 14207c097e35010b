"""A compiled rulebook: as plain data that can be cached, and as loaded code that is ready to run."""

import marshal
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import attrs

from rulesdsl.base.limits import Limits
from rulesdsl.book.schema import Form, Schema
from rulesdsl.book.types import Type
from rulesdsl.engine.memo import Keys, Shelving
from rulesdsl.engine.pauses import Frame
from rulesdsl.engine.readings import Reading
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import BaseWorld, RunWorld, TracedWorld
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Deed, Value
from rulesdsl.kernel.world import ABSENT

FILENAME = "<rules>"
SITES = "SITES"  # the global of generated code that turns its line numbers into places in the rules
SPY = "SPY"  # the global that holds the program's `Spy`
BLOCKS = "BLOCKS"  # and the one that holds its blocks, by number

_PYTHON_FRAMES_PER_CALL = 12

BlockCode = Callable[[RunWorld, Frame, Any], tuple[int, Frame, Any]]
Spy = Callable[[RunWorld, str, tuple[Any, ...]], None]  # of a routine and its arguments, ABSENT for a default


@attrs.frozen(kw_only=True)
class Mode:
    """The switches of the code generator."""

    traced: bool = False  # record events, pause at steps, and keep every local in scope
    table: bool = False  # any read may have to ask the player
    covered: bool = False  # note what is reached, and include the examples
    examples: bool = False  # include the examples, without that
    watched: bool = False  # keep a record of who is shown what
    spied: bool = False  # tell the program's `Spy` of each call of a routine
    unattended: bool = False  # nobody can pause it, so a flowchart is one plain function; see `engine.unattended`

    @property
    def is_for_people(self) -> bool:
        """Whether a player may be told of its runs, so that it needs the code of the rulebook's `words`."""
        return not (self.covered or self.watched or self.spied or self.unattended)


class SayingFunctions(NamedTuple):
    """The names in the code of what a text of `words` works out. Each takes a world, and what the text reads."""

    earlier: tuple[str, ...]  # one for each `before(…)`
    holes: str  # it takes the results of those too, and gives a tuple; or None, if the text's condition fails


@attrs.frozen
class BlockInfo:
    site: Site
    # For each value in a frame after the parent: its name and type, or None if the author has no name for it.
    locals: tuple[tuple[str, Type] | None, ...]
    passes_on: bool = False  # all it does is return what it was given, so the call before it is a tail call


@attrs.frozen
class CodeModule:
    """One module of generated code."""

    marshalled: bytes  # a list of code objects, to be run in order
    constants: Mapping[str, object]
    sites: tuple[tuple[Site, ...], ...]  # by line number: its place, and any calls that it is written in line in

    def load(self, inherited: Mapping[str, Any]) -> dict[str, Any]:
        names = {**inherited, **self.constants, "__builtins__": {}, SITES: self.sites}
        for batch in marshal.loads(self.marshalled):
            exec(batch, names)
        return names


@attrs.frozen
class Compiled:
    schema: Schema
    mode: Mode
    code: CodeModule
    blocks: Mapping[int, BlockInfo]
    entries: Mapping[str, int]  # flowchart or menu -> its first block
    functions: Mapping[str, str]  # pure routine, or menu (for its defaults) -> its name in the code
    starts: Mapping[tuple[str | None, str], str]
    examples: tuple[int, ...]
    invariants: tuple[str, ...]
    coverable: tuple[Site, ...]
    deciding: tuple[str, ...]  # the name of each site that holds a decision
    menus: Mapping[str, str]  # menu -> the name in the code of its table of actions
    shelves: Mapping[int, Keys]  # those of its memo, and the slots that each rests on
    lasting: frozenset[int]  # see `Shelving`
    sayings: tuple[SayingFunctions, ...] = ()  # by `Saying.code`
    readings: Mapping[int, Reading] = attrs.Factory(dict)  # by block


def block_name(number: int) -> str:
    return f"b{number}"


class Program:
    def __init__(self, compiled: Compiled, spy: Spy | None = None) -> None:
        self.compiled = compiled
        self.schema = compiled.schema
        self.infos = compiled.blocks
        self.names = compiled.code.load({SPY: spy})
        self.blocks: dict[int, BlockCode] = {number: self.names[block_name(number)] for number in compiled.blocks}
        self.names[BLOCKS] = self.blocks
        self.shelving = Shelving(compiled.shelves, compiled.lasting)
        self._starts = {slot: self.names[name] for slot, name in compiled.starts.items()}

    def base_world(self, setup: Setup, limits: Limits | None = None) -> BaseWorld:
        limits = limits or Limits()
        # Defines are Python functions, and our own limit on depth must be the one that is met.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + _PYTHON_FRAMES_PER_CALL * limits.depth))
        return BaseWorld(self.schema, self._starts, setup, limits, self.compiled.mode.table)

    def start(self, name: str, given: Mapping[str, Value], setup: Setup, limits: Limits | None = None) -> "Start":
        """Of a flowchart, sequence or action."""
        return Start(self, self.base_world(setup, limits), self.entry(name, given))

    def world(self, base: BaseWorld) -> RunWorld:
        world = TracedWorld(base) if self.compiled.mode.traced else RunWorld(base)
        if self.compiled.mode.covered or self.compiled.mode.examples:
            world.reached = set()
        return world

    def function(self, name: str) -> Callable[..., Any]:
        """A const, define, modifier list or table. It takes a world, then its arguments, ABSENT for a default."""
        function: Callable[..., Any] = self.names[self.compiled.functions[name]]
        return function

    def arguments(self, name: str, given: Mapping[str, Value]) -> tuple[Any, ...]:
        return tuple(given.get(parameter.name, ABSENT) for parameter in self.schema.signatures[name].parameters)

    def entry(self, name: str, given: Mapping[str, Value]) -> Frame:
        """The frame that starts a flowchart, sequence or action."""
        arguments = self.arguments(name, given)
        if self.schema.signatures[name].form is Form.ACTION:
            menu, _, kind = name.rpartition(".")
            return self.compiled.entries[menu], None, Deed(menu, kind, arguments)
        return self.compiled.entries[name], None, *arguments

    def site_of(self, frame: Frame) -> Site:
        return self.infos[frame[0]].site

    def locals_of(self, frame: Frame) -> dict[str, tuple[Type, Value]]:
        """The author's locals in a frame. Only a traced program keeps those that it no longer needs."""
        pairs = zip(self.infos[frame[0]].locals, frame[2:], strict=True)
        return {local[0]: (local[1], value) for local, value in pairs if local and value is not ABSENT}


@attrs.frozen(eq=False)
class Start:
    """All that a run starts from. Any number of runs can share one."""

    program: Program
    base: BaseWorld
    frame: Frame
