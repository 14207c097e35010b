"""Writes layers that refer to all that a rulebook of release 1 declares. Only the recorder imports this.

It reads release 1's own internals, so it never needs to follow today's.
"""

import re

from rulesdsl.book.model import Flowchart, Menu, Modifiers, steps_of
from rulesdsl.book.schema import Form
from rulesdsl.book.types import Plain
from rulesdsl.project.files import DISK
from rulesdsl.project.find import roots_of
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.project import Project
from rulesdsl.syntax import tree
from rulesdsl.syntax.keywords import RESERVED

PURE = (Form.DEFINE, Form.MODIFIERS, Form.TABLE, Form.CHART)


def layers_on(name):
    """The declarations of two layers. The second extends the first, since an override hides what was amended."""
    book = Project(name).book
    written = _declarations(name)
    return {
        "uses": [*_data(book.schema), *_calls(book.schema), *_steps(book), *_rows(written), *_lines(book)],
        "overrides": [*_overrides(book, written)],
    }


def _declarations(name):
    """The last version of each, by its name."""
    found = {}
    for layer in stack_layers(DISK, roots_of(DISK, name, ".")).layers:
        for node in (each for file in layer.files for each in file.declarations):
            node = node.declaration if isinstance(node, tree.Override) else node
            if isinstance(node, tree.Define | tree.Modifiers | tree.Table | tree.Chart | tree.EnumTable | tree.Const):
                found[node.name.text] = node
    return found


def _name(text):
    return text if re.fullmatch(r"[^\W\d]\w*\??", text) and text not in RESERVED else f"`{text}`"


def _pin(*words):
    return _name("pin_" + "_".join(words).replace(".", "_"))


def _typed(parameters):
    return ", ".join(f"{_name(each.name)}: {each.type}" for each in parameters)


def _data(schema):
    for type_ in schema.sides, *(enum.type for enum in schema.enums.values()):
        members = ", ".join(f"{type_}.{_name(member)}" for member in type_.members)
        yield f"define {_pin(type_.name)}() -> list of {type_}: return [{members}]"
    for name, enum in schema.enums.items():
        for attribute, declared in enum.attributes.items():
            yield f"define {_pin(name, attribute)}(it: {name}) -> {declared.type}: return it.{_name(attribute)}"
    for name in schema.dice:
        yield f"flowchart {_pin(name)}() -> Int: return roll {_name(name)}"
    for name, kind in schema.kinds.items():
        yield f"define {_pin(name)}(it: {name}) -> {kind.parent or name}: return it"
        yield from (_slot(name, slot) for slot in kind.slots.values() if slot.kind == name)
    yield from (_slot("Hex", slot) for slot in schema.hex_markers.values())
    yield from (_slot("Hexside", slot) for slot in schema.hexside_markers.values())
    for name, slot in schema.states.items():
        each, place = (f", it: {slot.per}", f"{_name(name)}[it]") if slot.per else ("", _name(name))
        yield f"flowchart {_pin(name)}(pinned_value: {slot.type}{each}):\n{_both_ways(place)}"
    for name in schema.scenarios:
        yield f'example "{name}" using {name}: expect true'


def _slot(owner, slot):
    place = f"it.{_name(slot.name)}"
    return f"flowchart {_pin(owner, slot.name)}(pinned_value: {slot.type}, it: {owner}):\n{_both_ways(place)}"


def _both_ways(place):
    return f"    let pinned_old = {place}\n    {place} = pinned_value\n    pinned_value = pinned_old"


def _calls(schema):
    """Each is called by place with every argument, and by name with only those that it requires."""
    for name, signature in schema.signatures.items():
        parameters, result = signature.parameters, signature.result
        if signature.form is Form.CONST:
            yield f"define {_pin(name)}() -> {result}: return {_name(name)}"
            continue
        calls = [_call(schema, signature, by_name) for by_name in (False, True)]
        if signature.form is Form.MENU:
            body = "".join(f'\n    do choose {schema.sides.members[0]} "Which?" from {call}' for call in calls)
        else:
            calls = [f"do {call}" if signature.form is Form.ACTION else call for call in calls]
            held = "" if result is Plain.NOTHING else f"let pinned_{{}}: {result} = "
            body = "".join(f"\n    {held.format(index)}{call}" for index, call in enumerate(calls))
        yield f"flowchart {_pin('call', name)}({_typed(parameters)}):{body}"


def _call(schema, signature, by_name):
    def arguments(parameters):
        if by_name:
            return ", ".join(f"{_name(each.name)}={_name(each.name)}" for each in parameters if not each.optional)
        return ", ".join(_name(each.name) for each in parameters)

    if signature.form is not Form.ACTION:
        return f"{_name(signature.name)}({arguments(signature.parameters)})"
    menu, action = signature.name.split(".")
    shared = len(schema.signatures[menu].parameters)
    return f"{menu}({arguments(signature.parameters[:shared])}).{action}({arguments(signature.parameters[shared:])})"


def _steps(book):
    for name in book.schema.signatures:
        routine = book.routines[name]
        if not isinstance(routine, Flowchart | Menu):
            continue
        anchor = name  # two handlers of one layer cannot share one
        for local in (let.local for let in getattr(routine, "opening", ())):
            handler = _pin(name, local.name)
            yield f"on before {anchor} as {handler}: let pinned_value: {local.type} = {_name(local.name)}"
            anchor = f"{name}.{handler}"
        holders = [routine, *steps_of(routine)]
        handlers = {handler.name for holder in holders for handler in (*holder.before, *holder.after)}
        word = "phase" if routine.signature.form is Form.SEQUENCE else "step"
        for step in dict.fromkeys(each.name for each in holders[1:]):
            if step in handlers:
                yield f"on after {name}.{_name(step)} as {_pin('after', step)}: pass"
            else:
                yield f"insert {word} {name}.{_pin('before', step)} before {_name(step)}: pass"


def _rows(written):
    """The header and first row of each table, which is all that an amendment must agree with."""
    for name, node in written.items():
        if isinstance(node, tree.Table | tree.EnumTable):
            word = "table" if isinstance(node, tree.Table) else "terrain" if node.is_terrain else "enum"
            rows = ("| " + " | ".join(cell.text for cell in row.cells) + " |" for row in node.rows[:2])
            yield f"amend {word} {_name(name)}:" + "".join(f"\n    {row}" for row in rows)


def _overrides(book, written):
    for name, signature in book.schema.signatures.items():
        if signature.form in PURE:
            parameters = ", ".join(each.span.text for each in written[name].parameters)
            arguments = ", ".join(_name(each.name) for each in signature.parameters)
            yield f"override define {_name(name)}({parameters}) -> {signature.result}: return base({arguments})"
    for invariant in book.invariants:
        yield f"override invariant true else {invariant.reason.span.text}"


def _lines(book):
    """Each is overridden by itself. Dropping it would change the types that others see."""
    for name, signature in book.schema.signatures.items():
        routine = book.routines[name]
        for line in routine.lines if isinstance(routine, Modifiers) else getattr(routine, "requires", ()):
            yield f"amend {signature.form} {name}: override {line.about.span.text.strip()}"
