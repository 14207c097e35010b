"""Declares the signature of each routine, and checks that an override's is compatible with what it replaces."""

from collections import defaultdict

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.source import Span
from rulesdsl.book.layers.stack import DeclarationVersion, Symbol, Written
from rulesdsl.book.schema import Form, Parameter, Signature
from rulesdsl.book.symbol_table import Callee, EnumEntry, Member, SymbolTable
from rulesdsl.book.tree_queries import about, place_of, word_for
from rulesdsl.book.types import EnumType, MenuType, Plain, Type
from rulesdsl.book.typing.compatibility import UNKNOWN
from rulesdsl.syntax import tree

CALLABLE = (tree.Const, tree.Define, tree.Modifiers, tree.Table, tree.Chart, tree.Flowchart, tree.Menu, tree.Action)


def declare_signatures(symtab: SymbolTable) -> None:
    actions: dict[str, dict[str, Member]] = defaultdict(dict)
    for symbol in symtab.stack.of_sort(*CALLABLE):
        menu = None
        if isinstance(symbol.node, tree.Action):
            menu = _menu_of(symtab, symbol.node, symbol.layer)
            if menu is None:
                symtab.faults.excused.add(symbol.node.name.text)
                continue
            actions[menu.name][symbol.node.name.text] = Member(symbol.layer, symbol.node.name.span)
        for version in symbol.versions:
            with symtab.faults.inside(symbol.name, version.node):
                symtab.callees[version.name] = _callee(symtab, symbol, version, menu)
    for menu in symtab.stack.of_sort(tree.Menu):
        members = dict(sorted(actions[menu.name].items()))
        symtab.actions[menu.name] = EnumEntry(EnumType(f"{menu.name}.kind", tuple(members)), members)


def _menu_of(symtab: SymbolTable, node: tree.Action, layer: str) -> Symbol | None:
    menu = symtab.stack.find(node.menu.text, layer)
    if menu and isinstance(menu.node, tree.Menu):
        symtab.refer(node.menu.span, None, menu.node.name.span)
        return menu
    fix = f"declare it: `menu {node.menu.text}(…)`."
    known = symtab.stack.named(layer, tree.Menu)
    symtab.faults.unknown(f"there is no menu `{node.menu.text}`", node.menu, known, fix=fix)
    return None


def _callee(symtab: SymbolTable, symbol: Symbol, version: DeclarationVersion, menu: Symbol | None) -> Callee:
    node, layer = version.node, version.layer
    assert isinstance(node, CALLABLE)
    own = () if isinstance(node, tree.Const) else node.parameters
    written = [Written(each, layer) for each in own]
    if menu and isinstance(menu.node, tree.Menu):
        written[:0] = [Written(each, menu.last.layer) for each in menu.node.parameters]
    seen: dict[str, Span] = {}
    parameters = []
    for each in written:
        name = each.node.name
        if name.text in seen:
            symtab.faults.repeated(f"parameter `{name.text}`", name.span, seen[name.text])
        seen[name.text] = name.span
        parameters.append(Parameter(name.text, symtab.resolve(each.node.type, each.layer), bool(each.node.default)))
    for parameter in own:
        _check_extras(symtab, parameter, in_action=menu is not None)
    result = _result(symtab, version)
    # What was a fact stays one, so that a base's `given` still holds under a layer that fills it in.
    fact = any(_is_fact(each.node) for each in symbol.up_to(version))
    form = Form.FLOWCHART if menu and version is not symbol.last else Form(word_for(node))
    signature = Signature(version.name, form, tuple(parameters), result or UNKNOWN, fact, about(node, layer))
    return Callee(symbol, version, signature, tuple(written), result)


def _is_fact(node: tree.Definition) -> bool:
    return isinstance(node, tree.Chart) or (isinstance(node, tree.Define) and node.asks is not None)


def _check_extras(symtab: SymbolTable, parameter: tree.Parameter, *, in_action: bool) -> None:
    if parameter.options and not in_action:
        message = "only an action's parameter takes `from`"
        symtab.faults.error(
            Code.DECLARATION, message, parameter.options.span, "no player picks this", fix="remove `from …`."
        )
    if parameter.default and in_action:
        message = "an action's parameter cannot have a default"
        symtab.faults.error(
            Code.DECLARATION, message, parameter.default.span, "the player always picks it", fix="remove `= …`."
        )


def _result(symtab: SymbolTable, version: DeclarationVersion) -> Type | None:
    node, faults = version.node, symtab.faults
    assert isinstance(node, CALLABLE)
    if isinstance(node, tree.Menu):
        return MenuType(node.name.text)
    written = node.type if isinstance(node, tree.Const) else node.result
    if written is None and isinstance(node, tree.Define):
        message = f"define `{node.name.text}` does not say what it returns"
        faults.error(
            Code.DECLARATION,
            message,
            node.name.span,
            "no result type",
            fix="add one after the parameters, such as `-> Int`.",
        )
        return UNKNOWN
    if written is None:
        return None if isinstance(node, tree.Const | tree.Modifiers) else Plain.NOTHING
    result = symtab.resolve(written, version.layer)
    if isinstance(node, tree.Action):
        note = "`do` gives true, or false if a handler cancelled the action."
        message = "an action cannot return a value"
        faults.error(Code.DECLARATION, message, written.span, "a result", note=note, fix="remove `-> …`.")
        return UNKNOWN
    if isinstance(node, tree.Modifiers) and result not in (Plain.INT, Plain.NUMBER, UNKNOWN):
        message = f"a modifier list gives `Int` or `Number`, not `{result}`"
        faults.error(
            Code.TYPE_MISMATCH,
            message,
            written.span,
            "not a total",
            fix="remove `-> …`, and use `clamp` where it is called.",
        )
        return UNKNOWN
    return result


def check_overrides(symtab: SymbolTable) -> None:
    """Every call that suited the replaced declaration must suit its override. Results must be known by now."""
    for callee in symtab.callees.values():
        replaced = callee.version.replaces and symtab.callees[callee.version.replaces.name]
        if replaced and (misfit := _misfit(symtab, callee, replaced)):
            cause, span, fix = misfit
            symtab.callees[callee.symbol.name].faulty = True
            with symtab.faults.inside(callee.symbol.name, callee.version.node):
                symtab.faults.error(
                    Code.LAYER,
                    f"this override of `{callee.symbol.name}` does not fit the calls in its base",
                    span,
                    cause,
                    others=[Label(place_of(replaced.version.node), "it replaces this")],
                    fix=fix,
                )


def _misfit(symtab: SymbolTable, new: Callee, old: Callee) -> tuple[str, Span, str] | None:
    name = place_of(new.version.node)
    before, after = old.signature.parameters, new.signature.parameters
    if len(after) < len(before):
        return f"it lacks `{before[len(after)].name}`", name, "keep every parameter, in the same order."
    for place, (parameter, written) in enumerate(zip(after, new.parameters, strict=True)):
        span = written.node.span
        if place >= len(before):
            if not parameter.optional:
                return f"those calls give no `{parameter.name}`", span, "give it a default, or remove it."
        elif parameter.name != before[place].name:
            return f"this was `{before[place].name}`", span, "keep the names and order of the parameters."
        elif not symtab.fits(before[place].type, parameter.type):
            return f"this was `{before[place].type}`", span, "keep the type, or widen it."
        elif before[place].optional and not parameter.optional:
            return "this had a default", span, "give it a default."
    if new.result and old.result and not symtab.fits(new.result, old.result):
        return f"it gives `{new.result}`, where that gave `{old.result}`", name, "keep the type of the result."
    return None
