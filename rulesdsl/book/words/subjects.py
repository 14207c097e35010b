"""Finds what the path after `words` names, which clauses that takes, and which names their holes can read."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Span
from rulesdsl.book import code, model
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.layers.stack import PLAIN_DIE
from rulesdsl.book.schema import Form, Signature, Slot
from rulesdsl.book.symbol_table import EnumEntry, SymbolTable
from rulesdsl.book.tree_queries import noun_for, place_of
from rulesdsl.book.types import KindType, ListOf, Maybe, Plain, Type, is_numeric, is_whole
from rulesdsl.book.vocabulary import RULEBOOK, Verb, text_key
from rulesdsl.syntax import tree

Names: TypeAlias = Mapping[str, Type]

_HOLE_AS_WRITTEN = re.compile(r"\{[^{}]*\}")
_NAMED: Mapping[Verb, Names] = {Verb.NAME: {}}
_HIDEABLE: Mapping[Verb, Names] = {**_NAMED, Verb.HIDDEN: {}, Verb.SHOWN: {}}
_PLACES = {"Hex": Plain.HEX, "Hexside": Plain.HEXSIDE}


@attrs.frozen
class Subject:
    name: str
    noun: str  # as in "a marker takes no `begins`"
    verbs: Mapping[Verb, Names]  # the clauses that it takes, each with the names that its holes can read
    keys: Mapping[Verb, Collection[str] | None] = attrs.field(factory=dict)  # of those that take one; None for any


class Subjects:
    def __init__(self, symtab: SymbolTable, routines: Mapping[str, model.Routine], memo: Memo) -> None:
        self._symtab, self._routines, self._memo = symtab, routines, memo

    def find(self, path: tree.Path, layer: str) -> Subject | None:
        """None once the fault has been reported."""
        symtab, (first, *rest) = self._symtab, path.names
        symbol = symtab.stack.find(first.text, layer)
        if symbol is None:
            return self._built_in(first, rest, layer)
        symtab.references[first.span] = place_of(symbol.node)  # to be worded is not to be used
        match symbol.node:
            case tree.Kind():
                return self._of_kind(first.text, rest, layer)
            case tree.Enum() | tree.EnumTable():
                return self._of_enum(symtab.enums[first.text], rest)
            case tree.State():
                slot = symtab.states[first.text].slot
                return self._alone(_slot(first.text, slot, slot.per), rest)
            case tree.Die():
                return self._alone(Subject(first.text, "a die", _NAMED), rest)
        if first.text in self._routines:
            return self._of_routine(first.text, rest, layer)
        message, fix = f"{noun_for(symbol.node)} takes no words", "give it a title instead."
        symtab.faults.error(Code.DECLARATION, message, first.span, "takes none", fix=fix)
        return None

    def _built_in(self, first: tree.Name, rest: list[tree.Name], layer: str) -> Subject | None:
        symtab = self._symtab
        if first.text == "rulebook":
            return self._alone(Subject(RULEBOOK, "a rulebook", {Verb.TERM: {}}, {Verb.TERM: None}), rest)
        if first.text in symtab.built_in_enums:
            return self._of_enum(symtab.built_in_enums[first.text], rest)
        if PLAIN_DIE.fullmatch(first.text):
            return self._alone(Subject(first.text, "a die", _NAMED), rest)
        if first.text in _PLACES and rest:
            place = _PLACES[first.text]
            slots = {name: entry.slot for name, entry in symtab.fields[place].items()}
            return self._of_slots(first.text, place, slots, rest)
        owners = [owner for owner, fields in symtab.fields.items() if first.text in fields]
        if owners:
            message, fix = f"`{first.text}` needs its kind", f"write `{owners[0]}.{first.text}`."
            symtab.faults.error(Code.UNKNOWN_NAME, message, first.span, "of what?", fix=fix)
            return None
        known = (name for name in symtab.stack.named(layer, tree.Node) if " " not in name)
        fix = "name a declaration, such as `Kind.marker`, `flowchart.step` or an enum."
        symtab.faults.unknown(f"there is no `{first.text}` to give words to", first, known, fix=fix)
        return None

    def _alone(self, subject: Subject, rest: list[tree.Name]) -> Subject | None:
        if not rest:
            return subject
        self._lacks(subject.name or "rulebook", "part", rest[0], ())
        return None

    def _lacks(self, owner: str, what: str, name: tree.Name, known: Iterable[str]) -> None:
        fix = f"name `{owner}` alone, or one of its parts."
        self._symtab.faults.unknown(f"`{owner}` has no {what} `{name.text}`", name, known, fix=fix)

    def _of_kind(self, kind: str, rest: list[tree.Name], layer: str) -> Subject | None:
        if not rest:
            return Subject(kind, "a kind", {**_HIDEABLE, Verb.CALLED: {"it": KindType(kind)}})
        if computed := self._symtab.computed_of(kind, layer).get(rest[0].text):
            self._refer(rest[0], computed.slot.about.span)
            return self._alone(_computed(kind, computed.slot), rest[1:])
        entries = self._symtab.slots_of(kind).items()
        slots = {name: entry.slot for name, entry in entries if self._symtab.sees(layer, entry.layer, name)}
        return self._of_slots(kind, KindType(kind), slots, rest)

    def _of_slots(self, owner: str, it: Type, slots: Mapping[str, Slot], rest: list[tree.Name]) -> Subject | None:
        slot = slots.get(rest[0].text)
        if slot is None:
            self._lacks(owner, "field or marker", rest[0], slots)
            return None
        if slot.about.span:
            self._symtab.references[rest[0].span] = slot.about.span
        return self._alone(_slot(f"{owner}.{slot.name}", slot, it), rest[1:])

    def _of_enum(self, entry: EnumEntry, rest: list[tree.Name]) -> Subject | None:
        name = entry.type.name
        if not rest:
            return Subject(name, "an enum", {**_NAMED, Verb.MEMBER: {}}, {Verb.MEMBER: entry.members})
        column = entry.attributes.get(rest[0].text)
        if column is None and rest[0].text in entry.members:
            fix = f'write `words {name}: {rest[0].span.text} "…"`.'
            message = "a member is worded in its enum's words"
            self._symtab.faults.error(Code.DECLARATION, message, rest[0].span, "a member", fix=fix)
            return None
        if column is None:
            self._lacks(name, "column", rest[0], entry.attributes)
            return None
        self._symtab.references[rest[0].span] = entry.columns[rest[0].text]
        verbs = {**_HIDEABLE, _reading(column.node): {"it": entry.type}, Verb.GIVES: {"it": entry.type}}
        return self._alone(Subject(f"{name}.{rest[0].text}", "a column", verbs), rest[1:])

    def _of_routine(self, name: str, rest: list[tree.Name], layer: str) -> Subject | None:
        routine = self._routines[name]
        if not rest:
            return self._memo.of(_routine, routine)
        inner = f"{name}.{rest[0].text}"
        if inner in self._routines and self._symtab.stack.find(inner, layer):
            self._refer(rest[0], self._routines[inner].signature.about.span)
            return self._of_routine(inner, rest[1:], layer)
        steps = {step.name: step for step in self._steps_of(name)}
        if rest[0].text not in steps:
            actions = routine.actions if isinstance(routine, model.Menu) else ()
            self._lacks(name, "action or handler" if actions else "step", rest[0], [*actions, *steps])
            return None
        self._refer(rest[0], steps[rest[0].text].about.span)
        given = _parameters(routine.signature)
        verbs = dict.fromkeys([Verb.HEADING, Verb.BEGINS, Verb.ROLLS, Verb.DECLINE], given)
        return self._alone(Subject(inner, "a step", {**_HIDEABLE, Verb.BOXED: {}, **verbs}), rest[1:])

    def _steps_of(self, name: str) -> Iterator[model.Step]:
        """Those of the versions that `base` reaches, too."""
        for version in self._symtab.stack.symbols[name].in_force():
            if isinstance(routine := self._routines[version.name], model.Flowchart | model.Menu):
                yield from model.steps_of(routine)

    def _refer(self, name: tree.Name, declaration: Span | None) -> None:
        if declaration:
            self._symtab.references[name.span] = declaration


def _reading(type_: Type) -> Verb:
    """The clause that words a value where a rule reads it."""
    return Verb.HOLDS if type_ is Plain.BOOL else Verb.MEANS


def _of_answers(names: Names, type_: Type) -> dict[Verb, Names]:
    verbs: dict[Verb, Names] = {verb: {**names, "value": type_} for verb in (Verb.USUAL, Verb.REJECTS)}
    return verbs | {Verb.EMPTY: {}} if isinstance(type_, Maybe | ListOf) else verbs


def _slot(name: str, slot: Slot, owner: Type | None) -> Subject:
    it = {"it": owner} if owner else {}
    changed = {**it, "value": slot.type, "old": slot.type}
    if is_numeric(slot.type):
        changed["change"] = Plain.INT if is_whole(slot.type) else Plain.NUMBER
    if isinstance(slot.type, ListOf):
        changed |= {"gained": slot.type, "lost": slot.type}
    verbs = {
        **_HIDEABLE,
        Verb.ASKS: it,
        **_of_answers(it, slot.type),
        _reading(slot.type): it,
    }
    verbs |= dict.fromkeys([Verb.CHANGES, Verb.SET, Verb.CLEARED], changed)
    if is_numeric(slot.type):
        verbs[Verb.COSTS] = changed
    if owner is None and is_whole(slot.type.inner if isinstance(slot.type, Maybe) else slot.type):
        verbs[Verb.GIVES] = {"value": slot.type}
    if isinstance(slot.type, Maybe | ListOf):
        verbs[Verb.HOLDS] = it  # that it is not none, or not empty
    if isinstance(owner, KindType) and isinstance(slot.type, Maybe) and isinstance(slot.type.inner, KindType):
        verbs[Verb.UNNAMED] = {}
    return Subject(name, "a marker" if slot.marker else "a field" if isinstance(owner, KindType) else "a state", verbs)


def _computed(kind: str, slot: Slot) -> Subject:
    """Nobody is asked for it, and nobody changes it."""
    it = {"it": KindType(kind)}
    verbs = {**_HIDEABLE, _reading(slot.type): it, Verb.DEFINED: it}
    if isinstance(slot.type, Maybe | ListOf):
        verbs[Verb.HOLDS] = it
    return Subject(f"{kind}.{slot.name}", "a computed field", verbs)


def _parameters(signature: Signature) -> dict[str, Type]:
    return {each.name: each.type for each in signature.parameters}


class _Keys(Collection[str]):
    """Found in a routine's code only if a clause needs them, which few do."""

    def __init__(self, find: Callable[[], Iterable[str]]) -> None:
        self._find = find

    @functools.cached_property
    def _found(self) -> dict[str, None]:
        return dict.fromkeys(self._find())

    def __contains__(self, key: object) -> bool:
        return key in self._found

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


def _routine(routine: model.Routine) -> Subject:
    signature = routine.signature
    given = _parameters(signature)
    verbs: dict[Verb, Names] = {**_HIDEABLE, Verb.TERM: {}, _reading(signature.result): given}
    keys: dict[Verb, Collection[str] | None] = {Verb.TERM: _Keys(lambda: [*given, *_locals(routine)])}
    ended = given if signature.result is Plain.NOTHING else {**given, "result": signature.result}
    if "result" in ended:
        verbs[Verb.GIVES] = ended
    if isinstance(signature.result, Maybe | ListOf):
        verbs[Verb.HOLDS] = given
    if isinstance(routine, model.Define):
        verbs[Verb.DEFINED] = given
    if signature.fact:
        verbs |= {Verb.ASKS: given, **_of_answers(given, signature.result)}
    if isinstance(routine, model.Modifiers):
        verbs[Verb.LABEL] = {**given, "amount": signature.result}
        keys[Verb.LABEL] = [line.label for line in routine.lines]
    if isinstance(routine, model.Flowchart | model.Menu):
        verbs |= {Verb.REFUSAL: given, Verb.SAYS: given, Verb.DECLINE: given}
        nodes = functools.partial(code.walk, routine)
        keys[Verb.REFUSAL] = _Keys(lambda: [key_of(each.reason) for each in nodes() if isinstance(each, code.Require)])
        keys[Verb.SAYS] = _Keys(lambda: [key_of(each.text) for each in nodes() if isinstance(each, code.Say)])
    if isinstance(routine, model.Flowchart):
        verbs |= {Verb.GROUP: {}, Verb.SEARCH: {}, Verb.HEADING: given, Verb.BEGINS: given, Verb.ROLLS: given}
        verbs |= {Verb.ENDS: ended, Verb.SUMMARY: ended, Verb.SUCCEEDS: ended}
    if signature.form is Form.ACTION:
        verbs[Verb.ASKS], keys[Verb.ASKS] = given, given
        verbs |= {Verb.ATTACK: {}, Verb.DRASTIC: {}}
    noun = "a modifier list" if signature.form is Form.MODIFIERS else f"a {signature.form}"
    return Subject(signature.name, "an action" if signature.form is Form.ACTION else noun, verbs, keys)


def _locals(routine: model.Routine) -> Iterator[str]:
    for node in code.walk(routine):
        if isinstance(node, code.Let | code.For):
            yield node.local.name
        elif isinstance(node, code.Comprehension):
            yield from (clause.local.name for clause in node.clauses)
        elif isinstance(node, code.Lambda) and node.is_key:
            yield node.parameters[0].name


def key_of(text: code.Expr) -> str:
    """Of a text in the rules."""
    if isinstance(text, code.Format):
        return text_key(part if isinstance(part, str) else None for part in text.parts)
    return text.value if isinstance(text, code.Literal) and isinstance(text.value, str) else ""


def key_as_filed(verb: Verb, written: str) -> str:
    """A text is named as `drop` names it, with its holes as they are written."""
    return _HOLE_AS_WRITTEN.sub("{}", written) if verb in (Verb.REFUSAL, Verb.SAYS) else written
