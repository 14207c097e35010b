"""Checks the body of each routine: const, define, modifier list, table, flowchart, menu or action."""

import itertools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book import code, model
from rulesdsl.book.editor.incremental import Reuse
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.expressions.names import replaced_by, result_of
from rulesdsl.book.expressions.operators import number, numeric_type
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.layers.labelled_lines import amended_lines
from rulesdsl.book.layers.stack import DeclarationVersion, Written
from rulesdsl.book.schema import Form
from rulesdsl.book.scope import Scope
from rulesdsl.book.statements.assignments import check_let
from rulesdsl.book.statements.blocks import BlockRole, Body, check_require
from rulesdsl.book.statements.control_flow import FlowChecker, check_handlers, report_no_result
from rulesdsl.book.symbol_table import Callee, SymbolTable
from rulesdsl.book.tables.rows import read_table
from rulesdsl.book.tree_queries import about, mentions
from rulesdsl.book.types import EnumType, Faces, ListOf, Maybe, MenuType, Plain, Range, Type
from rulesdsl.book.typing.compatibility import UNKNOWN
from rulesdsl.book.typing.narrowing import Facts
from rulesdsl.book.typing.writes import Writes
from rulesdsl.syntax import tree


class Routines:
    """Mutable: it keeps what each menu's own lines make known to its actions."""

    def __init__(self, symtab: SymbolTable, writes: Writes) -> None:
        self.symtab = symtab
        self.writes = writes
        self._menu_facts: dict[str, tuple[Facts, Facts]] = {}  # for an action's requires, and for its body

    def infer_results(self) -> None:
        """Find the types of consts and modifier lists, each after those it uses. Faults are left for `check_all`."""
        stack, faults = self.symtab.stack, self.symtab.faults
        pending = [callee for callee in self.symtab.callees.values() if callee.result is None][::-1]
        started: set[Callee] = set()
        while pending:
            callee = pending[-1]
            if callee.result is not None:
                pending.pop()
                continue
            started.add(callee)
            stack.faults = Faults(faults.excused, suggesting=False)
            scope = self._scope(callee)
            result = self._check(scope, callee).signature.result
            stack.faults = faults
            waiting = [each for each in dict.fromkeys(scope.uninferred) if each not in started]
            pending += waiting
            if not waiting:
                callee.result = result
                callee.signature = attrs.evolve(callee.signature, result=result)

    def check_all(self, reuse: Reuse) -> dict[str, model.Routine]:
        callees = self.symtab.callees
        symbols = dict.fromkeys(callee.symbol for callee in callees.values())
        in_force = [callees[version.name] for symbol in symbols for version in symbol.in_force()]
        checked = {}
        for callee in sorted(in_force, key=lambda each: each.signature.form is not Form.MENU):
            with self.symtab.faults.inside(callee.symbol.name, callee.version.node):
                checked[callee] = self._checked(callee, reuse)
        return {callee.version.name: checked[callee] for callee in in_force}

    def _checked(self, callee: Callee, reuse: Reuse) -> model.Routine:
        def check() -> tuple[model.Routine, tuple[Facts, Facts] | None]:
            return self._check(self._scope(callee), callee), self._menu_facts.get(callee.version.name)

        node = callee.version.node
        given = self._menu_facts[node.menu.text] if isinstance(node, tree.Action) else None
        routine, facts = reuse.checked(callee.symbol, callee.version.name, given, check)
        if facts:
            self._menu_facts[callee.version.name] = facts
        return routine

    def _scope(self, callee: Callee) -> Checker:
        return Checker(self.symtab, self.writes, callee.version.layer, callee)

    def _check(self, scope: Checker, callee: Callee) -> model.Routine:
        node, inputs = callee.version.node, _inputs(scope, callee)
        with scope.nested():
            match node:
                case tree.Const():
                    return _const(scope, callee, node)
                case tree.Define():
                    return _define(scope, callee, node, inputs)
                case tree.Modifiers():
                    return _modifiers(scope, callee, node, inputs)
                case tree.Menu():
                    return self._menu(scope, callee, node, inputs)
                case tree.Action():
                    return self._action(scope, callee, node, inputs)
                case tree.Flowchart():
                    return _flowchart(scope, callee, node.body, inputs)
                case _:
                    return read_table(self.symtab, callee, inputs)

    def _menu(self, scope: Checker, callee: Callee, node: tree.Menu, inputs: tuple[model.Input, ...]) -> model.Menu:
        name, outline = callee.symbol.name, self.symtab.outlines[callee.version]
        actions = self.symtab.actions_of(name).type.members
        this = scope.bind(scope.new_local("this", MenuType(name), None), layer=callee.symbol.layer, shared=True)
        requires, early = _requires(scope, callee, node.guards)
        before = check_handlers(scope, outline.before, Plain.NOTHING)
        if callee.version is callee.symbol.last:
            lasting = {route: known for route, known in scope.facts.items() if this.number not in route}
            self._menu_facts[name] = (early, lasting)
        scope.disturb(lambda: self.writes.of_call(name), node.name.span)
        after = check_handlers(scope, outline.after, Plain.NOTHING)
        return model.Menu(callee.signature, inputs, this, requires, actions, before, after)

    def _action(
        self, scope: Checker, callee: Callee, node: tree.Action, inputs: tuple[model.Input, ...]
    ) -> model.Flowchart:
        menu, span = node.menu.text, node.name.span
        shared = len(inputs) - len(node.parameters)
        values = [code.Variable(each.local, span=span, type=each.local.type) for each in inputs]
        handed = tuple(code.Argument(index, value) for index, value in enumerate(values[:shared]))
        whole = code.MenuOf(menu, handed, span=span, type=MenuType(menu))
        scope.this = code.ActionOf(
            whole, node.name.text, tuple(values[shared:]), span=span, type=MenuType(menu, node.name.text)
        )
        opening = [line for line in itertools.takewhile(_is_require, node.body) if isinstance(line, tree.Require)]
        picked = callee.version is callee.symbol.last  # or else it is run by `base(…)`, like any flowchart
        scope.facts, from_menu = self._menu_facts[menu] if picked else ({}, {})
        requires, _ = _requires(scope, callee, opening)
        if not picked:
            flowchart = _flowchart(scope, callee, node.body[len(opening) :], inputs)
            return attrs.evolve(flowchart, opening=(), body=(*requires, *flowchart.opening, *flowchart.body))
        handlers = self.symtab.outlines[self.symtab.callees[menu].version].before
        scope.disturb(lambda: self.writes.of_steps(handlers, menu), span)
        scope.facts = {**from_menu, **scope.facts}
        return attrs.evolve(_flowchart(scope, callee, node.body[len(opening) :], inputs), requires=requires)


def _is_require(node: tree.Stmt) -> bool:
    return isinstance(node, tree.Require)


def _inputs(scope: Checker, callee: Callee) -> tuple[model.Input, ...]:
    """A parameter belongs to the first layer that had it, whose handlers may read it."""
    inputs, own_layer = [], scope.layer
    is_action = isinstance(callee.version.node, tree.Action)
    first_own = len(callee.parameters) - len(getattr(callee.version.node, "parameters", ()))
    earlier = [scope.symtab.callees[each.name] for each in reversed(callee.symbol.up_to(callee.version))]
    origins = {each.name: old.version.layer for old in earlier for each in old.signature.parameters}
    for index, (written, parameter) in enumerate(zip(callee.parameters, callee.signature.parameters, strict=True)):
        node, scope.layer = written.node, written.layer
        default = source = None
        if node.default:
            with scope.pure("a default"):
                default = scope.need(node.default, parameter.type, f"`{parameter.name}`")
        if is_action and index >= first_own:
            source = _source(scope, node, parameter.type)
        local = scope.new_local(parameter.name, parameter.type, node.name.span)
        inputs.append(
            model.Input(
                scope.bind(local, layer=origins[parameter.name], shared=True), default, source, bool(node.options)
            )
        )
    scope.layer, scope.facts = own_layer, {}
    return tuple(inputs)


def _source(scope: Scope, node: tree.Parameter, type_: Type) -> code.Expr | None:
    if node.options:
        with scope.pure("a `from` list"):
            return scope.need(node.options, ListOf(type_), f"the options for `{node.name.text}`")
    source = _all_of(type_, node)
    if source is None and type_ is not UNKNOWN:
        message = f"the player has no list to pick `{node.name.text}` from"
        fix = f"say where it comes from: `{node.name.text}: {type_} from …`."
        scope.faults.error(Code.DECLARATION, message, node.span, "only an enum, Bool or range lists itself", fix=fix)
    return source


def _all_of(type_: Type, node: tree.Node) -> code.Expr | None:
    span, listed = node.span, ListOf(type_)
    match type_:
        case Plain.BOOL:
            return code.Literal((True, False), span=span, type=listed)
        case EnumType(_, values) | Faces(_, values):
            return code.Literal(values, span=span, type=listed)
        case Range():
            low, high = (code.Literal(end, span=span, type=Plain.INT) for end in (type_.low, type_.high))
            return code.Binary(code.Operator.THROUGH, low, high, span=span, type=listed)
        case Maybe(inner) if some := _all_of(inner, node):
            return code.Binary(
                code.Operator.ADD, some, code.Literal((None,), span=span, type=listed), span=span, type=listed
            )
        case _:
            return None


def _const(scope: Checker, callee: Callee, node: tree.Const) -> model.Define:
    with scope.pure("a const"):
        like = callee if node.type else replaced_by(scope)
        value = scope.infer(node.value, result_of(scope, like) if like else None)
        if node.type:
            value = scope.coerce(value, callee.signature.result, f"`{node.name.text}`")
    signature = callee.signature if callee.result else attrs.evolve(callee.signature, result=value.type)
    return model.Define(signature, (), (code.Return(value, span=node.value.span),))


def _define(scope: Checker, callee: Callee, node: tree.Define, inputs: tuple[model.Input, ...]) -> model.Define:
    with scope.pure("a computed field" if isinstance(node, tree.Formula) else "a define"):
        asks = scope.infer(node.asks) if node.asks else None
        body = Body(scope, BlockRole.DEFINE, callee.signature.result)
        block = body.statements(node.body) if node.body else None
    if node.body and body.live:
        report_no_result(scope, callee.signature.result, node.body[-1].span)
    return model.Define(callee.signature, inputs, block, asks)


def _modifiers(
    scope: Checker, callee: Callee, node: tree.Modifiers, inputs: tuple[model.Input, ...]
) -> model.Modifiers:
    lines = []
    for written in amended_lines(scope.symtab.stack, callee.symbol, callee.version, node.lines):
        line = written.node
        assert isinstance(line, tree.ModifierLine)
        with scope.nested(written.layer), scope.pure("a modifier"):
            test = scope.test(line.condition) if line.condition else None
            scope.facts = test.then if test else {}
            amount = number(scope, scope.infer(line.amount), "a modifier")
            amount = scope.coerce(amount, callee.result or UNKNOWN, f"each line of `{node.name.text}`")
        scope.facts = {}
        lines.append(model.Modifier(line.label.text, amount, test and test.expr, about(line, written.layer)))
    combine = model.Combine.SUM
    if node.by and node.by.text in list(model.Combine):
        combine = model.Combine(node.by.text)
    elif node.by:
        fix = f"write {listing((f'`by {each}`' for each in model.Combine), 'or')}."
        message = f"modifiers cannot be combined by `{node.by.text}`"
        scope.faults.error(Code.DECLARATION, message, node.by.span, "not known", fix=fix)
    result = callee.result or numeric_type(*(line.amount for line in lines if line.amount.type is not UNKNOWN))
    return model.Modifiers(attrs.evolve(callee.signature, result=result), inputs, tuple(lines), combine)


def _requires(scope: Checker, callee: Callee, own: Sequence[tree.Require]) -> tuple[tuple[code.Require, ...], Facts]:
    """The opening lines, and what is known before the first that names `this`.

    They are tested in order, so each may rely on those before it. But a menu's line that looks at the action may
    wait until that action's own lines have been tested.
    """
    checked, early, waiting = [], scope.facts, False
    for written in amended_lines(scope.symtab.stack, callee.symbol, callee.version, own):
        assert isinstance(written.node, tree.Require)
        with scope.nested(written.layer):
            checked.append(check_require(scope, written.node))
        waiting = waiting or mentions(written.node, "this")
        early = early if waiting else scope.facts
    return tuple(checked), early


def _opening(version: DeclarationVersion) -> Iterator[Written[tree.Let]]:
    assert isinstance(version.node, tree.Flowchart | tree.Action)
    body = version.node.body
    for node in itertools.dropwhile(_is_require, body) if isinstance(version.node, tree.Action) else body:
        if not isinstance(node, tree.Let):
            break
        yield Written(node, version.layer)
    for amendment in version.amendments:
        if isinstance(amendment.node, tree.AmendFlowchart):
            yield from (Written(node, amendment.layer) for node in amendment.node.lets)


def _flowchart(scope: Checker, callee: Callee, body: tree.Block, inputs: tuple[model.Input, ...]) -> model.Flowchart:
    version, result = callee.version, callee.signature.result
    outline = scope.symtab.outlines[version]
    scope.forget_computed()
    earlier = callee.symbol.up_to(callee.version)[-2::-1]
    origins = {each.node.name.text: each.layer for old in earlier for each in _opening(old)}
    opening = []
    for written in _opening(version):
        scope.layer = written.layer
        opening.append(check_let(scope, written.node, layer=origins.get(written.node.name.text, ""), shared=True))
    scope.layer = version.layer
    rest = tuple(itertools.dropwhile(lambda node: isinstance(node, tree.Let), body))
    before = check_handlers(scope, outline.before, result)
    entered = scope.facts
    block, steps = FlowChecker(scope, outline, result).check(rest, body[-1].span if body else version.node.span)
    scope.facts = entered
    if outline.after:
        written_inside = scope.writes.of(rest, scope.host) | scope.writes.of_steps(outline.all_steps(), scope.host)
        scope.disturb(lambda: written_inside, outline.after[0].node.name.span)
    after = check_handlers(scope, outline.after, result)
    return model.Flowchart(callee.signature, inputs, tuple(opening), block, steps, before, after)
