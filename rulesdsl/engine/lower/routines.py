"""Lowers defines, modifier lists, tables and the guards of a menu to plain Python functions."""

import ast
from collections.abc import Callable, Sequence

from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.model import Combine, Define, Flowchart, Input, Menu, Modifier, Modifiers, Table
from rulesdsl.book.schema import About, Form
from rulesdsl.book.types import is_whole
from rulesdsl.engine.lower import inline_checks
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.comprehensions import free_locals
from rulesdsl.engine.lower.module import Module, local_name
from rulesdsl.engine.lower.statements import Statements
from rulesdsl.engine.pauses import Refusal
from rulesdsl.engine.runtime import facts, memo, menus, tables, values
from rulesdsl.engine.sites import Role, Site
from rulesdsl.engine.worlds import GIVEN

_COMBINE: dict[Combine, Callable[[list[Number]], Number]] = {
    Combine.SUM: sum,
    Combine.MAX: tables.highest,
    Combine.MIN: tables.lowest,
    Combine.PRODUCT: tables.product,
}
_DRAFT, _TOTAL = "draft", "total"


def _names(inputs: Sequence[Input]) -> list[str]:
    return [local_name(each.local) for each in inputs]


def lower_pure(module: Module, name: str, routine: Define | Modifiers | Table | Menu) -> None:
    """For a menu, this is the function that fills in its default arguments."""
    scope = Statements(module, name, routine.signature.about)
    site, parameters = module.declared(name, routine.signature.about), _names(routine.inputs)
    arguments = py.pack(map(py.name, parameters))
    match routine:
        case Define():
            body = _define(scope, site, routine, arguments)
        case Modifiers():
            body = _modifiers(scope, site, routine, arguments)
        case Table():
            body = [ast.Return(module.run(tables.look_up, module.keep(_lookup(module, site, routine)), arguments))]
        case Menu():
            body = [ast.Return(arguments)]
    body = [*(line for each in routine.inputs for line in scope.default(each)), *module.reach(site), *body]
    if name in module.summary.recursive:
        body = [py.do(module.run(values.descend)), ast.Try(body, [], [], [py.lower_on_world("depth", 1)])]
    if module.sharing.remembers(name):
        reads, work_out = module.keep(module.summary.of_routine(name).reads), py.name(module.define(parameters, body))
        body = [ast.Return(module.run(memo.recalled, reads, work_out, *map(py.name, parameters)))]
    if name in module.summary.metered:
        body = [*py.spend(module.summary.of_routine(name).weight), *body]
    module.define(parameters, [*module.spy_on_call(name, parameters), *body], module.routine(name))


def _define(scope: Statements, site: Site, define: Define, arguments: ast.expr) -> list[ast.stmt]:
    module, parameters = scope.module, _names(define.inputs)
    body = scope.block(define.body or ())
    if define.signature.form is Form.CONST:
        work_out = py.name(module.define([], body))
        return [ast.Return(module.run(tables.constant, py.constant(scope.routine), work_out))]
    if not define.signature.fact:
        return body
    what, traced = (module.keep(site), module.keep(define.signature), arguments), py.constant(module.mode.traced)
    given = py.item(py.world(), py.cell(GIVEN, py.constant(scope.routine)))
    if define.asks is None:  # a layer has filled the fact in: it is never asked, but can still be given
        fixed = ast.BoolOp(ast.And(), [given, module.run(facts.is_given, py.constant(scope.routine), arguments)])
        return [py.when(fixed, [ast.Return(module.run(facts.fixed, *what, traced))]), *body]
    worked_out = py.constant(None) if define.body is None else py.name(module.define(parameters, body))
    prompt = py.name(module.define(parameters, [ast.Return(scope.lower(define.asks))]))
    judged = ast.Return(module.run(facts.judge, *what, worked_out, prompt, traced))
    if define.body is None or module.mode.traced:
        return [judged]
    # With a map, no answer given and no trace to keep, it is a define like any other.
    ordinary = ast.BoolOp(ast.And(), [py.negation(given), py.attribute(py.world(), "board")])
    return [py.when(ordinary, [ast.Return(py.call(worked_out, py.world(), *map(py.name, parameters)))]), judged]


def _modifiers(scope: Statements, site: Site, modifiers: Modifiers, arguments: ast.expr) -> list[ast.stmt]:
    module = scope.module
    listed = module.mode.traced or modifiers.combine is not Combine.SUM
    body = [py.assign(_TOTAL, ast.List([], ast.Load()) if listed else py.constant(0))]
    for line in modifiers.lines:
        with scope.within(line.about):
            body += _modifier(scope, line, listed)
    total = py.name(_TOTAL)
    if listed:
        total = module.run(
            tables.combined, module.keep(site), arguments, total, module.helper(_COMBINE[modifiers.combine])
        )
    elif not all(isinstance(line.amount, code.Literal) and is_whole(line.amount.type) for line in modifiers.lines):
        total = inline_checks.bounded_number(module, total)
    return [*body, ast.Return(total)]


def _modifier(scope: Statements, line: Modifier, listed: bool) -> list[ast.stmt]:
    module, amount = scope.module, scope.lower(line.amount)
    about = About(line.about.span, line.label, line.about.cites, line.about.layer)
    site = module.to_cover(id(line), Site(about.span, scope.routine, None, about, Role.LINE))
    if listed:
        add = py.do(py.method(py.name(_TOTAL), "append", py.pack([module.keep(site), amount])))
    else:
        add = ast.AugAssign(py.target(_TOTAL), ast.Add(), amount)
    applied = [*module.reach(site), add]
    tested = module.reach(module.declared(scope.routine, line.about))
    return [*tested, py.when(scope.lower(line.condition), applied)] if line.condition else applied


def _lookup(module: Module, site: Site, table: Table) -> tables.Lookup:
    cells = []
    for entry in table.entries:
        about = About(entry.about.span, site.about.title, entry.about.cites or site.about.cites, entry.about.layer)
        row = module.to_cover((site.routine, entry.about), Site(about.span, site.routine, None, about, Role.ROW))
        cells.append(tables.TableCell(entry.keys, entry.value, entry.row, entry.column, row))
    return tables.Lookup(site, table.signature, tuple(cells), module.mode.traced, module.mode.covered)


def lower_offers(module: Module, name: str, menu: Menu) -> None:
    """Build the table of a menu's actions, which `runtime.menus` searches."""
    scope = Statements(module, name, menu.signature.about)
    first, last = (_test(scope, part, menu.inputs, menu.this) for part in early_and_late(menu))
    actions = []
    for kind in menu.actions:
        action = module.book.routines[f"{name}.{kind}"]
        assert isinstance(action, Flowchart)
        actions.append(_action(module, action, len(menu.inputs), first, last))
    table = ast.Dict([py.constant(kind) for kind in menu.actions], actions)
    module.body.append(py.assign(module.menu(name), table))


def early_and_late(menu: Menu) -> tuple[Sequence[code.Require], Sequence[code.Require]]:
    """A menu's own lines are tested at once, up to the first that needs to know more of the action than its kind."""
    late = next((i for i, line in enumerate(menu.requires) if _needs_arguments(line, menu.this)), len(menu.requires))
    return menu.requires[:late], menu.requires[late:]


def stages_of(action: Flowchart, shared: int) -> list[list[code.Require]]:
    """The lines to test once 0, 1, 2… of its own arguments are bound. The first `shared` are its menu's."""
    names = _names(action.inputs)
    lines: list[list[code.Require]] = [[] for _ in range(len(names) - shared + 1)]
    stage = 0  # never goes back, since a line may rely on those before it
    for line in action.requires:
        stage = max([stage, *(names.index(each) + 1 - shared for each in free_locals(line) if each in names)])
        lines[stage].append(line)
    return lines


def _needs_arguments(line: code.Require, this: code.Local) -> bool:
    def is_this(node: code.Node) -> bool:
        return isinstance(node, code.Variable) and node.local.number == this.number

    uses = 0
    for node in code.walk(line):
        uses += is_this(node)
        match node:
            case code.Is(subject) | code.Builtin(code.Native.KIND, (subject,)):
                uses -= is_this(subject)
    return uses > 0


def _action(module: Module, action: Flowchart, shared: int, first: list[str], last: list[str]) -> ast.expr:
    name, about = action.signature.name, action.signature.about
    scope, lines = Statements(module, name, about), stages_of(action, shared)
    stages = [_test(scope, each, action.inputs[: shared + bound], None) for bound, each in enumerate(lines)]
    stages[0] = first + stages[0]
    stages[-1] = stages[-1] + last
    sources = []
    for index, parameter in enumerate(action.inputs[shared:], shared):
        assert parameter.source is not None
        body = [_bind(action.inputs[:index]), ast.Return(scope.lower(parameter.source))]
        sources.append(py.name(module.define([_DRAFT], body)))
    return module.call(
        menus.Action,
        module.keep(module.declared(name, about)),
        module.keep(action.signature),
        py.constant(module.numbers[name]),
        py.pack(sources),
        py.pack(py.pack(map(py.name, tests)) for tests in stages),
    )


def _bind(inputs: Sequence[Input]) -> ast.stmt:
    arguments = py.attribute(py.name(_DRAFT), "arguments")
    return py.unpack(_names(inputs), py.item(arguments, ast.Slice(None, py.constant(len(inputs)))))


def _test(
    scope: Statements, lines: Sequence[code.Require], inputs: Sequence[Input], this: code.Local | None
) -> list[str]:
    """A function that gives the first refusal among some lines; no function, if there are none."""
    if not lines:
        return []
    body = [*py.spend(scope.module.summary.of(tuple(lines)).weight), _bind(inputs)]
    if this:
        body.append(py.assign(local_name(this), py.name(_DRAFT)))
    for line in lines:
        body += scope.guard(line, ast.Return(scope.module.call(Refusal, *scope.refusal_parts(line), py.name(_DRAFT))))
    return [scope.module.define([_DRAFT], body)]
