"""Where a secret can flow in a rulebook's code, so that the workings of a rule do not show what its state hides.

A trace holds more than the world does: arguments, results, modifiers, table rows. This follows secrets to those,
through locals, conditions, calls and menus. A value is secret if it is read, drawn or chosen from something secret,
or is set inside a `secret` block. It stops being so if the very next lines say it aloud. The analysis looks only at
the code, so what it withholds never depends on a secret's value; where in doubt, it withholds.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.code import Native
from rulesdsl.book.model import Book, Flowchart, Menu, steps_of
from rulesdsl.book.schema import Schema
from rulesdsl.book.types import KindType, ListOf, Plain, without_none
from rulesdsl.engine.lower.survey import menu_of
from rulesdsl.play.calls import Calls, named_in

_DECISIONS = (code.Ask, code.Choose, code.ChooseSome, code.ChooseAction)


@attrs.frozen
class Veils:
    locals: frozenset[tuple[str, str]]  # (flowchart, local or parameter) that may hold a secret
    results: frozenset[str]  # routines whose result may be one
    workings: frozenset[str]  # routines whose modifiers, rows, shifts and facts may show one
    telling: frozenset[Span]  # draws, `say`s and writes that may show one
    answers: Mapping[tuple[str, str], frozenset[Span]]  # (flowchart, local) -> the decisions that it may hold
    unfinished: tuple[Span, ...]  # statements that may pause with a secret or an answer in hand, under no name
    parameters: frozenset[tuple[str, str]]  # (routine, parameter), of overridden ones too: a caller may know these


def has_secrets(book: Book) -> bool:
    schema = book.schema
    slots = [*schema.states.values(), *schema.hex_markers.values(), *schema.hexside_markers.values()]
    slots += [slot for kind in schema.kinds.values() for slot in kind.slots.values()]
    if any(slot.secret for slot in slots) or any(kind.secret for kind in schema.kinds.values()):
        return True
    nodes = code.walk(tuple(book.routines.values()))
    return any(isinstance(node, code.Secretly) or (isinstance(node, code.Say) and node.to) for node in nodes)


def is_secret_kind(schema: Schema, kind: str) -> bool:
    return any(schema.kinds[each].secret for each in schema.lineage(kind))


def find_veils(book: Book) -> Veils:
    flow = _Flow(book)
    size = -1
    while size < flow.size():
        size = flow.size()
        for name, routine in book.routines.items():
            if isinstance(routine, Flowchart | Menu):
                flow.follow(name, routine)
    pure = (name for name in flow.calls.reached(*flow.workings) if not isinstance(book.routines[name], Flowchart))
    return Veils(
        frozenset((routine, name) for (routine, _), name in flow.locals.items()),
        frozenset(flow.results),
        frozenset([*pure, *flow.shifting]),
        frozenset(flow.telling),
        {local: frozenset(spans) for local, spans in flow.answers.items()},
        tuple(flow.unfinished),
        frozenset(
            (name, each.name) for name, routine in book.routines.items() for each in routine.signature.parameters
        ),
    )


class _Flow:
    """Mutable. It only ever grows, so going over the book until it stops growing finds everything."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.calls = Calls(book, mapless=False)
        self.locals: dict[tuple[str, int], str] = {}
        self.results: set[str] = set()
        self.workings: set[str] = set()
        self.shifting: set[str] = set()  # flowcharts whose own column shifts may show a secret
        self.telling: set[Span] = set()
        self.answers: dict[tuple[str, str], set[Span]] = {}
        self.unfinished: dict[Span, None] = {}
        self._routine = ""
        self._aloud: set[tuple[str, int]] = set()
        self._pure = {name: self._pure_part(name) for name in book.routines}
        self._reading: set[str] = set()  # pure routines, and menus for their guards, that read a secret
        while more := [name for name, part in self._pure.items() if name not in self._reading and self._secret(part)]:
            self._reading.update(more)
        for name, routine in book.routines.items():
            if isinstance(routine, Flowchart):
                first = routine.steps[0] if routine.steps and not routine.steps[0].guard else None
                said = _said_aloud(routine.body or (first.body if first else ()))
                self._aloud |= {(name, each.local.number) for each in routine.inputs if each.local.number in said}

    def size(self) -> int:
        return len(self.locals) + len(self.results)

    def follow(self, name: str, routine: Flowchart | Menu) -> None:
        self._routine = name
        if isinstance(routine, Flowchart):
            for each in routine.inputs:
                if each.default and self._expression(each.default, False):
                    self._taint(name, each.local)
            self._block((*routine.opening, *routine.body), False, False)
        for step in steps_of(routine):
            self._block(step.body, bool(step.guard and self._expression(step.guard, False)), False)

    def _pure_part(self, name: str) -> object:
        routine = self.book.routines[name]
        if not isinstance(routine, Menu):
            return () if isinstance(routine, Flowchart) else routine
        actions = (self.book.routines[f"{name}.{action}"] for action in routine.actions)
        return routine.requires, *((each.inputs, each.requires) for each in actions if isinstance(each, Flowchart))

    def _block(self, block: Sequence[code.Stmt], guarded: bool, private: bool) -> None:
        """`guarded`: a secret decides whether it runs. `private`: it is inside a `secret` block."""
        for index, node in enumerate(block):
            match node:
                case code.If(branches, otherwise):
                    inner = guarded
                    for branch in branches:
                        inner = self._expression(branch.condition, inner)
                        self._block(branch.body, inner, private)
                    self._block(otherwise, inner, private)
                case code.While(condition, body):
                    self._block(body, self._expression(condition, guarded), private)
                case code.For(local, source, body):
                    if inner := self._expression(source, guarded):
                        self._taint(self._routine, local)
                        self.unfinished[node.span.to(body[-1].span) if body else node.span] = None
                    self._block(body, inner, private)
                case code.Secretly(_, body):
                    self._block(body, guarded, True)
                case code.Let(local) if local.number in _said_aloud(block[index + 1 :]) and not (guarded or private):
                    self._expression(node, False)
                case _:
                    self._simple(node, self._expression(node, guarded), private)

    def _simple(self, node: code.Stmt, secret: bool, private: bool) -> None:
        nodes = list(code.walk(node))
        decisions = [each.span for each in nodes if isinstance(each, _DECISIONS)]
        match node:
            case code.Let(local, value) | code.Assign(code.Variable(local), value):
                uses = sum(isinstance(each, code.Variable) and each.local.number == local.number for each in nodes)
                if decisions and uses > 1 and not isinstance(value, _DECISIONS):
                    self._taint(self._routine, local)  # it gathers answers, maybe both sides'
                elif decisions:
                    self.answers.setdefault((self._routine, local.name), set()).update(decisions)
                if secret or (private and isinstance(node, code.Assign)):
                    self._taint(self._routine, local)
            case code.Return() if secret or private:
                self.results.add(self._routine)
            case code.Say() | code.Assign() | code.Remove() if secret:
                self.telling.add(node.span)

    def _expression(self, root: code.Node, guarded: bool) -> bool:
        """Note what it passes on, and tell whether it may be secret."""
        secret = guarded or self._secret(root)
        nodes = list(code.walk(root))
        if _waits(root) > 1 or any(isinstance(each, code.Comprehension) and _waits(each) for each in nodes):
            self.unfinished[root.span] = None
        for node in nodes:
            match node:
                case code.Call(callee, arguments, True) | code.MenuOf(callee, arguments):
                    for argument in arguments:
                        if self._secret(argument.value):
                            self._pass(callee, [argument.index])
                case code.Do(deed) if self._secret(deed):
                    self._pass(menu_of(deed), itertools.count())
                case code.Draw(source) if self._secret(source):
                    self.telling.add(node.span)
            if secret and isinstance(node, code.Call) and not node.effect:
                self.workings.add(node.name)
            if secret and isinstance(node, code.Builtin) and node.native is Native.SHIFT:
                self.shifting.add(self._routine)
            if secret and isinstance(node, code.MenuOf):
                self.workings.update(named_in(code.walk(self._pure[node.menu])))
        return secret

    def _pass(self, callee: str, places: Iterable[int]) -> None:
        routine = self.book.routines[callee]
        names = (
            [callee, *(f"{callee}.{action}" for action in routine.actions)] if isinstance(routine, Menu) else [callee]
        )
        wanted = list(itertools.islice(places, max(len(self.book.routines[name].inputs) for name in names)))
        for name in names:
            for index, each in enumerate(self.book.routines[name].inputs):
                if index in wanted:
                    self._taint(name, each.local)
        if isinstance(routine, Menu):
            self._taint(callee, routine.this)

    def _taint(self, routine: str, local: code.Local) -> None:
        if (routine, local.number) not in self._aloud:
            self.locals[routine, local.number] = local.name

    def _secret(self, root: object) -> bool:
        schema = self.book.schema
        for node in _telling_nodes(root):
            match node:
                case code.Variable(local) if (self._routine, local.number) in self.locals:
                    return True
                case code.Read(slot) if slot.secret or (slot.kind and is_secret_kind(schema, slot.kind)):
                    return True
                case code.Builtin(Native.EVERY | Native.UNITS_IN, type=ListOf(KindType(kind))):
                    if any(is_secret_kind(schema, each) for each in schema.family(kind)):
                        return True
                case code.Typed() if isinstance(kind_ := without_none(node.type), KindType):
                    if is_secret_kind(schema, kind_.name):
                        return True
            if any(name in self._reading or name in self.results for name in named_in([node])):
                return True
            if isinstance(node, code.Ask) and node.type is Plain.TEXT:
                return True
        return False


def _waits(root: code.Node) -> int:
    """How many decisions and flowcharts it holds."""
    return sum(
        isinstance(node, _DECISIONS) or (isinstance(node, code.Call) and node.effect) for node in code.walk(root)
    )


def _telling_nodes(root: object) -> Iterator[code.Node]:
    """The nodes on which a value depends, but for a list that is only counted: its length is public."""
    pending = [root] if isinstance(root, code.Node) else list(code.parts_of(root))
    while pending:
        node = pending.pop()
        yield node
        match node:
            case code.Builtin(Native.COUNT, (code.Read(slot, owner),)) if slot.secret:
                pending += [owner] if owner else []
            case code.Assign(code.Read(slot, owner), value, indexes):  # what is overwritten is not read
                pending += [*([owner] if owner else []), value, *indexes]
            case _:
                pending += code.parts_of(node)


def _said_aloud(block: Sequence[code.Stmt]) -> set[int]:
    """The locals that the `say` lines at the start of a block show to everybody."""
    said: set[int] = set()
    for node in itertools.takewhile(lambda node: isinstance(node, code.Say), block):
        if isinstance(node, code.Say) and node.to is None and isinstance(node.text, code.Format):
            said.update(part.local.number for part in node.text.parts if isinstance(part, code.Variable))
    return said
