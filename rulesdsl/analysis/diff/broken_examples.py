"""Regression check: finds the examples that the new rules break.

An example that the new version still carries is run as that version checked it. One that it has dropped or edited is
run too, as the old version wrote it, since editing an example is how a change of rules is usually hidden from `test`.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from rulesdsl.analysis.diff.dependencies import Things
from rulesdsl.analysis.diff.structural.edited_code import rewritten
from rulesdsl.analysis.diff.structural.examples_and_scenarios import Twins, title_of
from rulesdsl.analysis.examples import run_examples
from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.book import code
from rulesdsl.book.model import Book, Example
from rulesdsl.book.schema import About, Schema, Signature, Slot
from rulesdsl.book.types import EnumType, KindType, ListOf, Maybe, MenuType, Type, is_whole
from rulesdsl.engine.lower.rulebook import lower_book
from rulesdsl.engine.program import Mode, Program
from rulesdsl.project.files import Files
from rulesdsl.project.project import Project


@attrs.frozen
class BrokenExample:
    """An example that fails under the new rules, and did not under the old."""

    title: str
    about: About
    passed: bool  # the old version has it as it stands, and there it passes; otherwise it is new
    carried: bool  # the new version has it as it stands
    failures: tuple[Diagnostic, ...]


@attrs.frozen
class Breakage:
    run: int = 0
    broken: tuple[BrokenExample, ...] = ()


@attrs.frozen
class _Result:
    """Of one example under the new rules."""

    twins: Twins
    carried: bool  # it was run as the new version has it, and not as the old one wrote it
    failures: tuple[Diagnostic, ...]

    @property
    def is_new(self) -> bool:
        return self.carried and self.twins.edited


class _Excerpt(Project):
    """Some examples, and just the rules that they use."""

    def __init__(self, whole: Project, things: Things, examples: Sequence[Example], files: Files) -> None:
        super().__init__(whole.spec, files)
        self.loaded = whole.loaded
        book = things.book
        routines = things.routines_for(things.used_in((*examples, *book.starts.values())))
        self._book = attrs.evolve(book, routines=routines, examples=tuple(examples), invariants=())

    @property
    def book(self) -> Book:
        return self._book

    def program(self, mode: Mode) -> Program:
        return Program(lower_book(self._book, mode))


def _failures(
    project: Project, things: Things, examples: Sequence[Example], files: Files
) -> list[tuple[Diagnostic, ...]]:
    excerpt = _Excerpt(project, things, examples, files) if examples else None
    return [each.failures for each in run_examples(excerpt, inherited=True).outcomes] if excerpt else []


def find_breakage(old: Project, new: Project, aligned: Book, things: Things, twins: Sequence[Twins]) -> Breakage:
    """`things` are the new version's, and `twins` the examples that are worth running."""
    carried = [each for each in twins if each.new]
    left = [each for each in twins if each.old and each.edited]
    as_carried = _failures(new, things, [each.new for each in carried if each.new], new.files)
    as_written = _under_new_rules(old, new, aligned, [each.old for each in left if each.old])
    results = [_Result(each, True, failures) for each, failures in zip(carried, as_carried, strict=True)]
    results += [_Result(each, False, failures) for each, failures in zip(left, as_written, strict=True)]
    return Breakage(len(results), tuple(_newly_broken(old, [each for each in results if each.failures])))


def _newly_broken(old: Project, failing: Sequence[_Result]) -> Iterator[BrokenExample]:
    """Leaves out the examples that fail under the old rules too."""
    originals = [each.twins.original for each in failing if each.twins.original and not each.is_new]
    before = iter(_failures(old, Things(old.book), originals, old.files))
    for each in failing:
        example = each.twins.new if each.carried else each.twins.old
        assert example
        if each.is_new or not next(before):
            yield BrokenExample(title_of(example), example.about, not each.is_new, each.carried, each.failures)


def _under_new_rules(
    old: Project, new: Project, aligned: Book, examples: Sequence[Example]
) -> Iterator[tuple[Diagnostic, ...]]:
    # An example may roll a plain die that nothing in the new version does.
    dice = {**aligned.schema.dice, **new.book.schema.dice}
    schema = attrs.evolve(new.book.schema, dice=dice, scenarios=aligned.schema.scenarios)
    things = Things(attrs.evolve(new.book, schema=schema))

    def rebound(part: Any) -> object:
        slot = things.slots.get((part.slot.key, part.slot.kind)) if isinstance(part, code.Read) else None
        return attrs.evolve(part, slot=slot) if slot else part

    misfits = [_misfit(example, aligned, things) for example in examples]
    fitting = (example for example, misfit in zip(examples, misfits, strict=True) if misfit is None)
    moved = [attrs.evolve(example, body=rewritten(example.body, rebound)) for example in fitting]
    outcomes = iter(_failures(new, things, moved, old.files))
    return ((misfit,) if misfit else next(outcomes) for misfit in misfits)


def _misfit(example: Example, old: Book, new: Things) -> Diagnostic | None:
    """Code that was checked against the old declarations must not run against ones that it does not suit."""
    for node in code.walk(example.body):
        if name := _unsuited(node, old, new):
            message = f"`{name}` is gone from the new rules, or no longer suits this use"
            return Diagnostic(message, node.span, within=str(example.about), code=Code.EXAMPLE)
    return None


def _unsuited(node: code.Node, old: Book, new: Things) -> str | None:
    """The name that a node refers to, if the new version has lost it or declares it otherwise."""
    before, after = old.schema, new.book.schema
    match node:
        case code.Call(name) | code.MenuOf(name):
            return None if _suits(before.signatures[name], after.signatures.get(name), node.arguments) else name
        case code.Given(name):
            return _changed_signature(name, before, after)
        case code.ActionOf(action=name):
            return _changed_signature(f"{node.menu.menu}.{name}", before, after)
        case code.Read(slot):
            return _changed_slot(slot, new)
        case code.New(kind) if kind in after.kinds:
            return _changed_field(node, before, after)
        case code.AttributeOf(enum, name):
            column = after.enums[enum].attributes.get(name) if enum in after.enums else None
            return None if column and _rough(column.type) == _rough(node.type) else name
        case code.Literal(str(member), type=EnumType(enum)) if enum in after.enums or enum == after.sides.name:
            enum_type = after.enums[enum].type if enum in after.enums else after.sides
            return None if member in enum_type.members else member
        case code.Is(_, type_) | code.Typed(type=type_):
            return _lost_type(type_, old, new.book)
    return None


def _changed_signature(name: str, old: Schema, new: Schema) -> str | None:
    was, now = old.signatures[name], new.signatures.get(name)
    alike = now and len(was.parameters) == len(now.parameters) and was.fact == now.fact
    return None if alike and _suits(was, now, None) else name


def _changed_slot(slot: Slot, new: Things) -> str | None:
    twin = new.slots.get((slot.key, slot.kind))
    return None if twin and (_rough(twin.type), str(twin.per)) == (_rough(slot.type), str(slot.per)) else slot.name


def _changed_field(node: code.New, old: Schema, new: Schema) -> str | None:
    was, now = old.kinds[node.kind].slots, new.kinds[node.kind].slots
    for name, _ in node.fields:
        if name not in now or _rough(was[name].type) != _rough(now[name].type):
            return name
    return None


def _suits(old: Signature, new: Signature | None, arguments: Sequence[code.Argument] | None) -> bool:
    if new is None or old.form != new.form or _rough(old.result) != _rough(new.result):
        return False
    given = range(len(old.parameters)) if arguments is None else [each.index for each in arguments]
    if any(not each.optional and place not in given for place, each in enumerate(new.parameters)):
        return False
    return all(
        place < len(new.parameters) and _rough(old.parameters[place].type) == _rough(new.parameters[place].type)
        for place in given
    )


def _rough(type_: Type) -> str:
    """Bounds are checked as the example runs, so they need not agree."""
    match type_:
        case ListOf(inner) | Maybe(inner):
            return f"{type(type_).__name__} {_rough(inner)}"
    return "Int" if is_whole(type_) else str(type_)


def _lost_type(type_: Type, old: Book, new: Book) -> str | None:
    match type_:
        case ListOf(inner) | Maybe(inner):
            return _lost_type(inner, old, new)
        case KindType(name) if name not in new.schema.kinds:
            return name
        case EnumType(name) if name in old.schema.enums and name not in new.schema.enums:
            return name
        case MenuType() if str(type_) not in new.routines:
            return str(type_)
    return None
