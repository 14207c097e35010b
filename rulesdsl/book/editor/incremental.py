"""Incremental checking: reuses from an earlier check the routines, examples and words that an edit has not touched.

Only code that drew no diagnostic is kept, so every message is made afresh. Such code is taken over if nothing that
its check consulted has changed:

- its own syntax: each version of it, their amendments, every layer's steps and handlers, and what expires in it;
- the *shapes*, which code reaches without naming them: layers, kinds and their fields, enums and dice;
- the *meaning* of each name that it mentions: what is declared by that name, and with what types;
- the actions of each menu that it looked into;
- what the flowcharts that it asked `Writes` about may write;
- the excused names, of which there may be more but not fewer, since they only ever silence a fault;
- the declarations that it refers to, which must still be in force in the same pieces of text.

What its check wrote to the symbol table is then replayed. Whoever adds a thing that code may consult must add it to
the shapes or the meanings; tests/project/test_reloading.py compares random edits with a cold check.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, TypeVar

import attrs

from rulesdsl.base.source import Source
from rulesdsl.book.editor.memo import CHECKS_REMEMBERED, Memo
from rulesdsl.book.layers.stack import Symbol, Written
from rulesdsl.book.symbol_table import TYPE_SORTS, Marks, SymbolTable
from rulesdsl.book.tree_queries import word_for
from rulesdsl.book.typing.writes import Writes
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk

T = TypeVar("T")

_VARIANTS = 3  # of one piece of code: while a line is half typed, its declaration comes and goes


@attrs.frozen(eq=False)
class _Setting:
    """A snapshot of the declarations at one check."""

    round: int
    shapes: object
    meanings: Mapping[str, list[object]]


@attrs.define(eq=False)
class _Kept:
    """Mutable: `setting` is the latest in which it held."""

    result: Any
    setting: _Setting
    own: object
    names: frozenset[str]
    asked: Mapping[str, int]
    excused: frozenset[str]
    sources: frozenset[Source]
    marks: Marks


class Reuse:
    """For one check, once everything is declared. With no memo it keeps nothing."""

    def __init__(self, symtab: SymbolTable, writes: Writes, memo: Memo | None) -> None:
        self.symtab = symtab
        self.writes = writes
        self.memo = memo
        if memo:
            self._setting = _Setting(memo.round, _shapes(symtab), _meanings(symtab))
            self._changes: dict[_Setting, set[str] | None] = {}
            self._steps = _step_changes(symtab)
            self._in_force = {
                part.node.span.source for each in symtab.stack.symbols.values() for part in each.last.parts
            }

    def checked(self, symbol: Symbol, name: str, given: object, check: Callable[[], T]) -> T:
        """What `check` gives for the version of this name. `given` is all else that it depends on."""
        if self.memo is None:
            return check()
        parts = list(self._parts(symbol))
        outlines = filter(None, map(self.symtab.outlines.get, symbol.versions))
        expiring = [anchor.expiring for outline in outlines for anchor in (outline, *outline.all_steps())]
        return self._reused(name, [symbol.name], parts, (given, expiring), check)

    def clause(self, part: Written[tree.Node], subject: str, given: object, check: Callable[[], T]) -> T:
        """As `checked`, for one clause of the `words` of a subject."""
        return self._reused((subject, part.node.span), [], [part], given, check) if self.memo else check()

    def _reused(
        self, key: Hashable, named: list[str], parts: list[Written[tree.Node]], given: object, check: Callable[[], T]
    ) -> T:
        assert self.memo
        own = (given, [(part.node.span, part.layer) for part in parts])
        variants: list[_Kept] = self.memo.under((Reuse, key), list)
        variants[:] = [each for each in variants if each.setting.round >= self.memo.round - CHECKS_REMEMBERED]
        for kept in variants:
            if kept.own == own and self._holds(kept) and self.symtab.repeat(kept.marks):
                kept.setting = self._setting
                result: T = kept.result
                return result
        heard, self.writes.asked = self.symtab.faults.heard, {}
        with self.symtab.marking() as marks:
            result = check()
        if self.symtab.faults.heard == heard:
            names = frozenset([*named, *map(_inside, marks.menus)]).union(
                *(self.memo.of(_names_in, part.node) for part in parts)
            )
            sources = frozenset(span.source for span in marks.references.values())
            sources -= {part.node.span.source for part in parts}
            excused = frozenset(self.symtab.faults.excused)
            kept = _Kept(result, self._setting, own, names, dict(self.writes.asked), excused, sources, marks)
            variants[:] = [kept, *sorted(variants, key=lambda each: -each.setting.round)][:_VARIANTS]
        return result

    def _holds(self, kept: _Kept) -> bool:
        if kept.setting not in self._changes:
            self._changes[kept.setting] = _changed_names(kept.setting, self._setting)
        changed = self._changes[kept.setting]
        return (
            changed is not None
            and changed.isdisjoint(kept.names)
            and kept.sources <= self._in_force
            and kept.excused <= self.symtab.faults.excused
            and all(self.writes.of_call(name) == written for name, written in kept.asked.items())
        )

    def _parts(self, symbol: Symbol) -> Iterator[Written[tree.Node]]:
        for version in symbol.versions:
            yield from version.parts
        if isinstance(symbol.node, tree.Action):
            yield from self._parts(self.symtab.stack.symbols[symbol.node.menu.text])
        yield from self._steps.get(symbol.name, ())


def _names_in(node: tree.Node) -> frozenset[str]:
    return frozenset(each.text for each in walk(node) if isinstance(each, tree.Name | tree.Cell))


def _step_changes(symtab: SymbolTable) -> dict[str, list[Written[tree.Node]]]:
    """By the first name of the path that each is for."""
    found: dict[str, list[Written[tree.Node]]] = defaultdict(list)
    for change in symtab.stack.step_changes:
        node = change.node.declaration if isinstance(change.node, tree.Override) else change.node
        assert isinstance(node, tree.Handler | tree.OverrideStep | tree.InsertStep | tree.DropStep)
        for path in node.anchors if isinstance(node, tree.Handler) else [node.host]:
            found[path.names[0].text].append(change)
    return found


def _changed_names(old: _Setting, new: _Setting) -> set[str] | None:
    """None if anything may have changed."""
    if old.shapes != new.shapes:
        return None
    return {name for name in {*old.meanings, *new.meanings} if old.meanings.get(name) != new.meanings.get(name)}


def _shapes(symtab: SymbolTable) -> object:
    stack = symtab.stack
    slots = [(owner, entry) for owner, fields in symtab.fields.items() for entry in fields.values()]
    enums = (symtab.sides, *symtab.enums.values())
    return (
        [(layer, [other for other in stack.ranks if stack.sees(layer, other)]) for layer in stack.ranks],
        {
            each.name: (each.layer, word_for(each.node), symtab.dice.get(each.name))
            for each in stack.of_sort(*TYPE_SORTS)
        },
        (stack.added, stack.added_labels, stack.spellings, stack.borrowed),
        symtab.lineages,
        {(kind, it.slot, it.layer) for kind, entries in symtab.computed.items() for it in entries.values()},
        {(owner, entry.slot, entry.layer) for owner, entry in slots if not entry.slot.marker},
        [(each.type, [member.layer for member in each.members.values()], each.attributes) for each in enums],
    )


def _inside(menu: str) -> str:
    """Stands among the names for all that a menu holds."""
    return f"menu {menu}"


def _meanings(symtab: SymbolTable) -> dict[str, list[object]]:
    found: dict[str, list[object]] = defaultdict(list)
    for name, symbol in symtab.stack.symbols.items():
        found[name].append((symbol.layer, type(symbol.node)))
        if isinstance(symbol.node, tree.Const):  # a range in a type may end at it
            found[name].append(symtab.whole(symbol.node.name, symbol.layer))
        if any(isinstance(each.node, tree.Table | tree.Chart) for each in symbol.versions):  # for a shift along it
            found[name].append([part.node for version in symbol.versions for part in version.parts])
    for callee in symtab.callees.values():
        meaning = (callee.signature, callee.result, callee.faulty)
        found[callee.symbol.name].append(meaning)
        if isinstance(callee.version.node, tree.Formula):
            found[callee.version.node.field].append(meaning)
        if isinstance(node := callee.version.node, tree.Action):
            found[node.name.text].append(meaning)
        if isinstance(node, tree.Action | tree.Menu):
            found[_inside(node.menu.text if isinstance(node, tree.Action) else node.name.text)].append(
                (meaning, callee.symbol.layer)
            )
    for owner, entries in ((None, symtab.states), *symtab.fields.items()):
        for name, entry in entries.items():
            found[name].append((owner, entry.slot, entry.layer))
    for name in symtab.faults.excused:
        found[name].append("excused")
    return dict(found)
