"""Type-checks calls of declared routines, menus and actions, and matches arguments to parameters."""

import contextlib
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.book import code
from rulesdsl.book.expressions.column_shifts import shifted_key
from rulesdsl.book.expressions.names import result_of
from rulesdsl.book.schema import Form, Parameter
from rulesdsl.book.scope import OUT_OF_ORDER, Scope, faulty
from rulesdsl.book.symbol_table import Callee
from rulesdsl.book.tree_queries import some_of
from rulesdsl.book.types import MenuType
from rulesdsl.book.typing.compatibility import UNKNOWN
from rulesdsl.syntax import tree


def match_arguments(
    scope: Scope, name: tree.Name, parameters: Sequence[Parameter], arguments: Sequence[tree.Argument]
) -> list[tuple[int, tree.Expr]] | None:
    """The index of the parameter that each argument is for, in the order written. None after a fault."""
    indexes = {parameter.name: index for index, parameter in enumerate(parameters)}
    shape = f"`{name.text}({', '.join(each.name for each in parameters)})`"
    matched: dict[int, tree.Argument] = {}
    for place, argument in enumerate(arguments):
        index = indexes.get(argument.name.text) if argument.name else place
        if argument.name and index is None:
            message = f"`{name.text}` has no parameter `{argument.name.text}`"
            fix = scope.faults.suggestion(argument.name.text, indexes) or f"it is called as {shape}."
            scope.faults.error(Code.UNKNOWN_NAME, message, argument.name.span, "not found", fix=fix)
        elif index is None or index >= len(parameters):
            message = f"`{name.text}` takes {counted(len(parameters), 'argument')}, but is given {len(arguments)}"
            scope.faults.error(Code.ARGUMENTS, message, argument.span, "one too many", fix=f"it is called as {shape}.")
            break
        elif index in matched:
            others = [Label(matched[index].span, "first here")]
            message = f"`{parameters[index].name}` is given twice"
            scope.faults.error(
                Code.ARGUMENTS, message, argument.span, "given again", others=others, fix="remove one of them."
            )
        else:
            matched[index] = argument
    missing = [f"`{each.name}`" for index, each in enumerate(parameters) if index not in matched and not each.optional]
    if len(matched) == len(arguments) and not missing:
        return [(index, argument.value) for index, argument in matched.items()]
    if len(matched) == len(arguments):
        message = f"`{name.text}` needs a value for {listing(missing)}"
        scope.faults.error(Code.ARGUMENTS, message, name.span, "too few arguments", fix=f"it is called as {shape}.")
    scope.skim([argument.value for argument in arguments])
    return None


@contextlib.contextmanager
def declared_order(scope: Scope, matched: list[tuple[int, tree.Expr]]) -> Iterator[list[tuple[int, tree.Expr]]]:
    """Evaluation is promised to go from left to right, so arguments that this moves may have no effects."""
    in_order = sorted(matched, key=lambda pair: pair[0])
    moved = [index for index, _ in in_order] != [index for index, _ in matched]
    with scope.pure(OUT_OF_ORDER) if moved else contextlib.nullcontext():
        yield in_order


def bind(
    scope: Scope,
    name: tree.Name,
    parameters: Sequence[Parameter],
    arguments: Sequence[tree.Argument],
    *,
    as_declared: bool = False,
    callee: Callee | None = None,
) -> tuple[code.Argument, ...]:
    """With `as_declared`, they are checked, and will be worked out, in the order of the parameters."""
    matched = match_arguments(scope, name, parameters, arguments) or []
    bound, named = [], {each.name.text for each in arguments if each.name}
    with declared_order(scope, matched) if as_declared else contextlib.nullcontext(matched) as in_order:
        for index, value in in_order:
            parameter = parameters[index]
            given = (callee and shifted_key(scope, callee, index, value)) or scope.infer(value, parameter.type)
            checked = scope.coerce(given, parameter.type, f"`{parameter.name}`")
            bound.append(code.Argument(index, checked, parameter.name if parameter.name in named else ""))
    return tuple(bound)


def refer_to(scope: Scope, callee: Callee, name: tree.Name, arguments: Sequence[tree.Argument]) -> None:
    """Note the use of what is called, and of each parameter that the call names."""
    scope.refer(name.span, callee.symbol)
    for named in (argument.name for argument in arguments if argument.name):
        for parameter in callee.parameters:
            if parameter.node.name.text == named.text:
                scope.refer(named.span, None, parameter.node.name.span)


def find_callee(scope: Scope, name: tree.Name) -> Callee | None:
    """Backticks could also spell the key of an action or of a replaced version, and neither is called so."""
    callee = scope.symtab.callees.get(name.text)
    if callee is None or callee.symbol.name != name.text or isinstance(callee.version.node, tree.Const | tree.Action):
        return None
    return callee if scope.symtab.sees(scope.layer, callee.symbol.layer) else None


def call_routine(scope: Scope, callee: Callee, name: tree.Name, node: tree.Call) -> code.Expr:
    refer_to(scope, callee, name, node.arguments)
    if callee.faulty:
        return faulty(node.span, *scope.skim([argument.value for argument in node.arguments]))
    if callee.signature.form is Form.MENU:
        menu = f"{name.text}(…)"
        fix = f'let a player pick with `choose side "…" from {menu}`, or name one: `{menu}.action(…)`.'
        message = f"`{menu}` is a whole menu, not one action"
        scope.faults.error(Code.TYPE_MISMATCH, message, node.span, "not a value", fix=fix)
        return faulty(node.span, *scope.skim([argument.value for argument in node.arguments]))
    parameters = callee.signature.parameters
    handed: list[code.Argument] = []
    if isinstance(callee.version.node, tree.Action) and isinstance(scope.this, code.ActionOf):
        handed = list(scope.this.menu.arguments)  # `base(…)` in an action passes the menu's arguments on
    own = bind(scope, name, parameters[len(handed) :], node.arguments, callee=None if handed else callee)
    arguments = (*handed, *(attrs.evolve(each, index=each.index + len(handed)) for each in own))
    effect = callee.signature.form in (Form.FLOWCHART, Form.SEQUENCE)
    if effect:
        scope.effect(f"run the flowchart `{callee.symbol.name}`", node.span)
        scope.disturb(lambda: scope.writes.of_call(callee.symbol.name), node.span)
    return code.Call(callee.version.name, arguments, effect, span=node.span, type=result_of(scope, callee))


def menu_of(scope: Scope, node: tree.Expr) -> code.MenuOf | None:
    """`Order(unit)`, if that is what the expression is."""
    if not isinstance(node, tree.Call) or not isinstance(node.callee, tree.Name):
        return None
    callee = find_callee(scope, node.callee)
    if callee is None or callee.signature.form is not Form.MENU:
        return None
    refer_to(scope, callee, node.callee, node.arguments)
    arguments = bind(scope, node.callee, callee.signature.parameters, node.arguments)
    return code.MenuOf(node.callee.text, arguments, span=node.span, type=MenuType(node.callee.text))


def call_action(scope: Scope, callee: tree.Attribute, node: tree.Call) -> code.Expr:
    """`Order(unit).fire(target)`."""
    symtab, name = scope.symtab, callee.name
    menu = menu_of(scope, callee.owner)
    if menu and symtab.has_member(symtab.actions_of(menu.menu), name.text, scope.layer):
        action = symtab.callees[f"{menu.menu}.{name.text}"]
        refer_to(scope, action, name, node.arguments)
        own = action.signature.parameters[len(symtab.callees[menu.menu].parameters) :]
        values = tuple(each.value for each in bind(scope, name, own, node.arguments, as_declared=True))
        return code.ActionOf(menu, name.text, values, span=node.span, type=MenuType(menu.menu, name.text))
    if menu:
        actions = symtab.actions_of(menu.menu).members
        fix = f"it has {some_of(actions) or 'none'}."
        scope.faults.unknown(f"`{menu.menu}` has no action `{name.text}`", name, actions, fix=fix)
    elif isinstance(callee.owner, tree.Name) and callee.owner.text in symtab.actions:
        fix = f"give the menu's arguments too: `{callee.owner.text}(…).{name.text}(…)`."
        message = "an action belongs to a call of its menu"
        scope.faults.error(Code.MISPLACED, message, callee.owner.span, "no arguments", fix=fix)
    elif scope.infer(callee.owner).type is not UNKNOWN:
        fix = f"write `{name.text}({callee.owner.span.text[:40]}, …)`; a field is read without brackets."
        message = "only a menu's action is called after a dot"
        scope.faults.error(Code.MISPLACED, message, name.span, "not an action", fix=fix)
    return faulty(node.span, *scope.skim([argument.value for argument in node.arguments]))
