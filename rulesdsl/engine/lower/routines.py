"""Lowers defines, modifier lists and tables to plain Python functions."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.model import Combine, Define, Input, Menu, Modifier, Modifiers, Table
from rulesdsl.book.schema import About, Form
from rulesdsl.book.types import Plain, is_whole
from rulesdsl.engine.lower import inline_checks
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import Module, input_names
from rulesdsl.engine.lower.remembering import remembered
from rulesdsl.engine.lower.sharing import Keeping, are_keys, keys_read
from rulesdsl.engine.lower.statements import Statements
from rulesdsl.engine.runtime import facts, recall, tables
from rulesdsl.engine.sites import Role, Site
from rulesdsl.engine.worlds import GIVEN

_COMBINE: dict[Combine, Callable[[list[Number]], Number]] = {
    Combine.SUM: sum,
    Combine.MAX: tables.highest,
    Combine.MIN: tables.lowest,
    Combine.PRODUCT: tables.product,
}
_TOTAL = "total"


def lower_pure(module: Module, name: str, routine: Define | Modifiers | Table | Menu) -> None:
    """For a menu, this is the function that fills in its default arguments."""
    scope = Statements(module, name, routine.signature.about)
    site, parameters = module.declared(name, routine.signature.about), input_names(routine.inputs)
    arguments = py.pack(map(py.name, parameters))
    match routine:
        case Define():
            body = _define(scope, site, routine, arguments)
        case Modifiers():
            body = _kept(module, name, routine.inputs, _modifiers(scope, site, routine, arguments))
        case Table():
            body = _table(module, site, routine, arguments)
        case Menu():
            body = [ast.Return(arguments)]
    body = [*(line for each in routine.inputs for line in scope.default(each)), *module.reach(site), *body]
    if name in module.summary.recursive:
        body = module.descending(body)
    if name in module.summary.metered:
        body = [*py.spend(module.summary.of_routine(name).weight), *body]
    module.define(parameters, [*module.spy_on_call(name, parameters), *body], module.routine(name))


def _define(scope: Statements, site: Site, define: Define, arguments: ast.expr) -> list[ast.stmt]:
    module, parameters = scope.module, input_names(define.inputs)
    body = scope.block(define.body or ())
    if define.signature.form is Form.CONST:
        work_out = py.name(module.define([], body))
        return [ast.Return(module.run(tables.constant, py.constant(scope.routine), work_out))]
    if define.body is not None:
        body = _kept(module, scope.routine, define.inputs, body, is_hushed=define.asks is not None)
    if not define.signature.fact:
        return body
    what = module.keep(site), module.keep(define.signature), arguments
    given = py.item(py.world(), py.cell(GIVEN, py.constant(scope.routine)))
    if define.asks is None:  # a layer has filled the fact in: it is never asked, but can still be given
        fixed = ast.BoolOp(ast.And(), [given, module.run(facts.is_given, py.constant(scope.routine), arguments)])
        return [py.when(fixed, [ast.Return(module.run(facts.fixed, *what))]), *body]
    worked_out = py.constant(None) if define.body is None else py.name(module.define(parameters, body))
    prompt = py.name(module.define(parameters, [ast.Return(scope.lower(define.asks))]))
    wording = module.summary.of(define.asks)
    is_plain = are_keys(each.local for each in define.inputs) and define.signature.result is Plain.BOOL
    rests_on = module.keep(keys_read(wording)) if is_plain and module.mode.traced else py.constant(None)
    judged = ast.Return(module.run(facts.judge, *what, worked_out, prompt, rests_on))
    if define.body is None:
        return [judged]
    # With a map, no answer given and no trace to keep, it is a define like any other.
    unheard = [py.negation(py.attribute(py.world(), "listening"))] if module.mode.traced else []
    ordinary = ast.BoolOp(ast.And(), [py.negation(given), py.attribute(py.world(), "board"), *unheard])
    return [py.when(ordinary, [ast.Return(py.call(worked_out, py.world(), *map(py.name, parameters)))]), judged]


def _kept(
    module: Module, name: str, inputs: Sequence[Input], body: list[ast.stmt], is_hushed: bool = False
) -> list[ast.stmt]:
    """The body of a routine, run only if its result is not remembered."""
    keeping, traits = module.sharing.keeping(name), module.summary.of_routine(name)
    if keeping is Keeping.NONE:
        return body
    shelf = module.sharing.shelf(module.numbers[name], traits, keeping)
    locals_, tells = [each.local for each in inputs], traits.tells and module.mode.traced and not is_hushed
    if keeping is Keeping.BY_SLOT:
        return remembered(module, shelf, locals_, body, tells)
    work_out = module.define(input_names(inputs), body)

    def calling(how: Callable[..., Any]) -> list[ast.stmt]:
        return [ast.Return(module.run(how, py.constant(shelf), py.name(work_out), *map(py.name, input_names(inputs))))]

    heard = [py.when(py.attribute(py.world(), "listening"), calling(recall.retold))] if tells else []
    return [*heard, *remembered(module, shelf, locals_, calling(recall.recalled))]


def _table(module: Module, site: Site, table: Table, arguments: ast.expr) -> list[ast.stmt]:
    lookup = module.keep(_lookup(module, site, table))
    given = [py.item(py.world(), py.cell(GIVEN, py.constant(site.routine)))] if table.signature.fact else []
    heard = [py.attribute(py.world(), "listening")] if module.mode.traced else []
    quick = [] if module.mode.covered else [inline_checks.looked_up(module, lookup, arguments, given + heard)]
    return [*quick, ast.Return(module.run(tables.look_up, lookup, arguments))]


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
    site = module.to_cover(id(line), module.site(about.span, scope.routine, None, about, Role.LINE))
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
        row = module.to_cover((site.routine, entry.about), module.site(about.span, site.routine, None, about, Role.ROW))
        cells.append(tables.TableCell(entry.keys, entry.value, entry.row, entry.column, row))
    return tables.Lookup(site, table.signature, tuple(cells), module.mode.covered)
