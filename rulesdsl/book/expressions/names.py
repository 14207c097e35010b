"""Name resolution for a bare name in an expression.

A local comes first, then the rulebook's const, state or die, a scenario's unit, a member, and last what is built
in. But where an enum is wanted and the first meaning is not of that enum, its member of that name is meant.
"""

import re
from collections.abc import Iterator

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.editor.cursor import CURSOR
from rulesdsl.book.scope import Scope, faulty
from rulesdsl.book.symbol_table import Callee, EnumEntry, SlotEntry
from rulesdsl.book.tree_queries import noun_for, some_of
from rulesdsl.book.types import EnumType, Faces, KindType, Plain, Type, without_none
from rulesdsl.book.typing import narrowing
from rulesdsl.book.typing.compatibility import UNKNOWN
from rulesdsl.syntax import tree

VALUE_SORTS = (tree.Const, tree.State, tree.Die)
_HYPHENATED = re.compile(r"\w+(?:-\w+)+")
_HABITS = {"True": "true", "False": "false", "None": "none", "null": "none", "yes": "true", "no": "false"}


def is_value(scope: Scope, name: str) -> bool:
    symbol = scope.symtab.stack.find(name, scope.layer)
    known = scope.find_local(name) or (symbol and isinstance(symbol.node, VALUE_SORTS)) or name in (scope.cast or ())
    return bool(known or (name == "this" and scope.this) or (name == "base" and _replaced_value(scope)))


def enums_with(scope: Scope, member: str) -> list[EnumEntry]:
    symtab = scope.symtab
    found = [entry for entry in symtab.members.get(member, ()) if symtab.has_member(entry, member, scope.layer)]
    return found or [entry for entry in (symtab.direction, symtab.edge) if member in entry.members][:1]


def vagueness(scope: Scope, node: tree.Expr) -> int:
    """How much an expression needs the expected type to be resolved. One that needs it at all has no effects."""
    match node:
        case tree.Name(text) if is_value(scope, text):
            return 1 if text in scope.symtab.members else 0
        case tree.Name(text):
            return 2 if len(enums_with(scope, text)) == 1 else 3
        case tree.Nothing():
            return 4
        case tree.ListOf(items):
            return min((vagueness(scope, item) for item in items), default=4)
        case _:
            return 0


def infer_name(scope: Scope, node: tree.Name, hint: Type | None) -> code.Expr:
    wanted = hint and without_none(hint)
    if node.text == CURSOR:
        _look_around(scope, wanted)
    expected = scope.symtab.entry_of(wanted) if isinstance(wanted, EnumType) else None
    if expected and scope.symtab.has_member(expected, node.text, scope.layer):
        declared = _declared_type(scope, node.text)
        if declared is None or scope.symtab.join(declared, expected.type) is None:
            return member_of(scope, expected, node)
    if value := _value(scope, node):
        return scope.narrowed(value)
    entries = enums_with(scope, node.text)
    if scope.cast is None and any(each is scope.symtab.edge for each in entries):
        entries = []  # it may be a unit of the scenario
    if (wanted is Plain.DIE or not entries) and (die := scope.symtab.plain_die(node)):
        return _die(die, node.span)
    if len(entries) == 1:
        return member_of(scope, entries[0], node)
    if entries and hint is not UNKNOWN:
        options = listing((f"`{entry.type}.{node.text}`" for entry in entries), "or")
        message = f"`{node.text}` is a member of {listing(f'`{entry.type}`' for entry in entries)}"
        scope.faults.error(Code.AMBIGUOUS, message, node.span, "which is meant?", fix=f"write {options}.")
    elif not entries:
        _report_unknown(scope, node, expected, quietly=hint is UNKNOWN)
    return faulty(node.span)


def _look_around(scope: Scope, wanted: Type | None) -> None:
    sight = scope.faults.sight
    sight.locals = [local for name in scope.local_names() if (local := scope.find_local(name))]
    sight.locals += [code.Local("this", scope.this.type, 0)] if scope.this else []
    sight.wanted, sight.cast = wanted, scope.cast or {}
    scope.faults.heard += 1  # or this code might be taken over next time, and not looked at


def member_of(scope: Scope, entry: EnumEntry, name: tree.Name, span: Span | None = None) -> code.Expr:
    if not scope.symtab.has_member(entry, name.text, scope.layer):
        if not (entry.symbol and entry.symbol.name in scope.faults.excused):
            fix = f"write one of {some_of(entry.members, 'or')}."
            scope.faults.unknown(f"`{entry.type}` has no member `{name.text}`", name, entry.members, fix=fix)
        return faulty(name.span)
    scope.refer(name.span, entry.symbol, entry.members[name.text].span)
    return code.Literal(name.text, span=span or name.span, type=entry.type)


def find_state(scope: Scope, name: tree.Name) -> SlotEntry | None:
    entry = scope.symtab.states.get(name.text)
    if entry is None or scope.find_local(name.text) or not scope.symtab.sees(scope.layer, entry.layer, name.text):
        return None
    scope.refer(name.span, entry.symbol)
    return entry


def result_of(scope: Scope, callee: Callee) -> Type:
    if callee.result is None:
        scope.uninferred.append(callee)
        return Plain.INT if isinstance(callee.version.node, tree.Modifiers) else UNKNOWN
    return UNKNOWN if callee.faulty else callee.result


def replaced_by(scope: Scope) -> Callee | None:
    """What `base` means here."""
    version = scope.callee and scope.callee.version
    if version and version.replaces and scope.symtab.sees(scope.layer, version.layer):
        return scope.symtab.callees[version.replaces.name]
    return None


def _replaced_value(scope: Scope) -> Callee | None:
    """The const or computed field that a bare `base` stands for."""
    replaced = replaced_by(scope)
    return replaced if replaced and isinstance(replaced.version.node, tree.Const | tree.Formula) else None


def _declared_type(scope: Scope, name: str) -> Type | None:
    if local := scope.find_local(name):
        return local.type
    symbol = scope.symtab.stack.find(name, scope.layer)
    if symbol and isinstance(symbol.node, tree.Const):
        return result_of(scope, scope.symtab.callees[name]) if symbol.name != scope.host else None
    slot = scope.symtab.states[name].slot if symbol and isinstance(symbol.node, tree.State) else None
    return slot.type if slot and not slot.per else None


def _value(scope: Scope, node: tree.Name) -> code.Expr | None:
    symtab, span = scope.symtab, node.span
    if local := scope.find_local(node.text):
        scope.refer(span, None, local.span)
        _check_has_value(scope, local, span)
        return code.Variable(local, span=span, type=local.type)
    if scope.cast and node.text in scope.cast and symtab.stack.is_newer_than(node.text, scope.layer):
        return _unit(scope, node, scope.cast[node.text])
    if state := find_state(scope, node):
        if state.slot.per is None:
            return code.Read(state.slot, None, span=span, type=state.slot.type)
        report_per(scope, state, span)
        return faulty(span)
    symbol = symtab.stack.find(node.text, scope.layer)
    if symbol and isinstance(symbol.node, tree.Die):
        scope.refer(span, symbol)
        return _die(symtab.faces_of(node.text), span)
    const = symtab.callees[node.text] if symbol and isinstance(symbol.node, tree.Const) else None
    if const := const or (_replaced_value(scope) if node.text == "base" else None):
        scope.refer(span, const.symbol)
        its = (code.Local(each.name, each.type, 0) for each in const.signature.parameters)  # a formula's `it`
        arguments = tuple(code.Argument(0, code.Variable(it, span=span, type=it.type)) for it in its)
        return code.Call(const.version.name, arguments, effect=False, span=span, type=result_of(scope, const))
    if scope.cast and node.text in scope.cast:
        return _unit(scope, node, scope.cast[node.text])
    return scope.this if node.text == "this" else None


def report_per(scope: Scope, state: SlotEntry, span: Span) -> None:
    name, per = state.slot.name, state.slot.per
    assert per is not None
    fix = f"say whose, as in `{name}[{next(iter(per.members), '…')}]`."
    scope.faults.error(Code.TYPE_MISMATCH, f"`{name}` has a value for each `{per}`", span, "which one?", fix=fix)


def _check_has_value(scope: Scope, local: code.Local, span: Span) -> None:
    jump = scope.skippable.get(local.number)
    if jump and narrowing.has_value(local).route not in scope.facts:
        scope.faults.error(
            Code.MAYBE_NONE,
            f"`{local.name}` may have no value here",
            span,
            "read here",
            others=[Label(jump, "this skips its `let`")],
            fix="move the `let` above the `goto`.",
        )


def _die(faces: Type, span: Span) -> code.Expr:
    return code.Literal(faces.die, span=span, type=Plain.DIE) if isinstance(faces, Faces) else faulty(span)


def _unit(scope: Scope, node: tree.Name, kind: str) -> code.Expr:
    if kind in scope.symtab.lineages:
        scope.refer(node.span, scope.symtab.stack.symbols[kind])
        return code.Literal(node.text, span=node.span, type=KindType(kind))
    message = f"the scenario makes `{node.text}` a `{kind}`, which the rules do not declare"
    name = tree.Name(kind, span=node.span)
    scope.faults.unknown(message, name, scope.symtab.lineages, fix="correct its `kind` in the scenario.")
    return faulty(node.span)


def _report_unknown(scope: Scope, node: tree.Name, expected: EnumEntry | None, *, quietly: bool) -> None:
    """`quietly` is for a place whose type is at fault: a declared name there may be right once that is mended."""
    text = node.text
    symbol = scope.symtab.stack.find(text, scope.layer)
    if symbol:
        scope.refer(node.span, symbol)
        fix = f"call it: `{text}(…)`." if text in scope.symtab.callees else "name one of its members, units or values."
        fix = f"to test a unit's kind, write `unit is {text}`." if isinstance(symbol.node, tree.Kind) else fix
        if not quietly:
            message = f"`{text}` is {noun_for(symbol.node)}, not a value"
            scope.faults.error(Code.TYPE_MISMATCH, message, node.span, "no value", fix=fix)
    elif scope.cast is None:
        scope.guessed = True
    elif quietly and (scope.symtab.find_type(node, scope.layer) or _is_action(scope, text)):
        return
    elif text in _HABITS:
        message = f"there is no `{text}` here"
        scope.faults.error(Code.UNKNOWN_NAME, message, node.span, "not found", fix=f"write `{_HABITS[text]}`.")
    elif joined := _hyphenated_member(scope, node):
        message, fix = "a name cannot hold a hyphen", f"write `{joined}`."
        scope.faults.error(Code.UNKNOWN_NAME, message, node.span, "read as a subtraction", fix=fix)
    elif scope.was_local(text):
        fix = "a `let` ends with its block or step, and a handler sees only the opening ones: declare it earlier."
        scope.faults.error(Code.UNKNOWN_NAME, f"`{text}` cannot be seen from here", node.span, "out of reach", fix=fix)
    elif expected and not scope.faults.suggestion(text, scope.local_names()):
        member_of(scope, expected, node)
    elif text not in scope.missed:
        scope.missed.add(text)
        scope.faults.unknown(f"there is no `{text}` here", node, _value_names(scope), fix=scope.if_unknown)


def _hyphenated_member(scope: Scope, node: tree.Name) -> str | None:
    """`semi-rigid`, for `semi_rigid`."""
    written = _HYPHENATED.match(node.span.source.text, node.span.start)
    joined = written[0].replace("-", "_") if written else ""
    return joined if enums_with(scope, joined) else None


def _is_action(scope: Scope, name: str) -> bool:
    return any(name in entry.members for entry in scope.symtab.actions.values())


def _value_names(scope: Scope) -> Iterator[str]:
    yield from scope.local_names()
    yield from scope.symtab.stack.named(scope.layer, *VALUE_SORTS)
    yield from scope.cast or ()
    yield from (name for name in scope.symtab.members if enums_with(scope, name))
