"""Lowers the guards of a menu: for each action, a test for each number of arguments that its draft can have."""

import ast
from collections.abc import Callable, Sequence

from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import offers
from rulesdsl.book.model import Flowchart, Input, Menu
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import Module, input_names, local_name
from rulesdsl.engine.lower.remembering import remembered
from rulesdsl.engine.lower.scope import free_locals
from rulesdsl.engine.lower.sharing import are_keys
from rulesdsl.engine.lower.statements import Statements
from rulesdsl.engine.runtime import menus
from rulesdsl.engine.runtime.objections import Reason

_MenusTest = Callable[[str], list[ast.stmt]]  # for an action's kind, the lines that go on only if a menu's own pass

_ARGUMENTS, _OBJECTION = "arguments", "objection"
_SELDOM_ASKED_AGAIN = 2  # so a test must be so many times the size of a define to be worth remembering


def lower_offers(module: Module, name: str, menu: Menu) -> None:
    """Build the table of a menu's actions, which `runtime.menus` searches."""
    scope = Statements(module, name, menu.signature.about)
    first, last = (_menus_test(scope, menu, part) for part in early_and_late(menu))
    shelf = module.sharing.shelf(module.next_number(), module.summary.of_routine(offers(name)))
    actions = []
    for kind in menu.actions:
        action = module.book.routines[f"{name}.{kind}"]
        assert isinstance(action, Flowchart)
        actions.append(_action(module, action, len(menu.inputs), (first, last), shelf))
    table = ast.Dict([py.constant(kind) for kind in menu.actions], actions)
    module.body.append(py.assign(module.menu(name), module.call(menus.Actions, table)))


def early_and_late(menu: Menu) -> tuple[Sequence[code.Require], Sequence[code.Require]]:
    """A menu's own lines are tested at once, up to the first that needs to know more of the action than its kind."""
    late = next((i for i, line in enumerate(menu.requires) if _needs_arguments(line, menu.this)), len(menu.requires))
    return menu.requires[:late], menu.requires[late:]


def stages_of(action: Flowchart, shared: int) -> list[list[code.Require]]:
    """The lines to test once 0, 1, 2… of its own arguments are bound. The first `shared` are its menu's."""
    names = input_names(action.inputs)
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


def _action(
    module: Module, action: Flowchart, shared: int, around: tuple[_MenusTest, _MenusTest], shelf: int
) -> ast.expr:
    """`around` are the menu's own tests, which come first and last."""
    name, about = action.signature.name, action.signature.about
    scope, stages = Statements(module, name, about), stages_of(action, shared)
    tests, kind = [], name.rpartition(".")[2]
    for bound, lines in enumerate(stages):
        before, after = around[0](kind) if bound == 0 else [], around[1](kind) if bound == len(stages) - 1 else []
        body = [*before, *_testing(scope, lines, action.inputs[: shared + bound], not after), *after]
        tests.append(py.name(module.define([_ARGUMENTS], body)) if body else py.constant(None))
    sources = []
    for index, parameter in enumerate(action.inputs[shared:], shared):
        assert parameter.source is not None
        body = [_bind(action.inputs[:index]), ast.Return(scope.lower(parameter.source))]
        sources.append(py.name(module.define([_ARGUMENTS], body)))
    return module.call(
        menus.Action,
        module.keep(module.declared(name, about)),
        module.keep(action.signature),
        py.constant(module.numbers[name]),
        py.pack(sources),
        py.pack(tests),
        py.constant(shelf),
    )


def _bind(inputs: Sequence[Input]) -> ast.stmt:
    return py.unpack(input_names(inputs), py.name(_ARGUMENTS))


def _menus_test(scope: Statements, menu: Menu, lines: Sequence[code.Require]) -> _MenusTest:
    if not lines:
        return lambda kind: []
    module, this = scope.module, local_name(menu.this)
    own = py.item(py.name(_ARGUMENTS), ast.Slice(None, py.constant(len(menu.inputs))))
    body = [*py.spend(module.summary.of(tuple(lines)).weight), py.unpack(input_names(menu.inputs), own)]
    reads_draft = this in free_locals(tuple(lines))
    test = module.define([_ARGUMENTS, this][: 1 + reads_draft], [*body, *_guarding(scope, lines)])

    def passing(kind: str) -> list[ast.stmt]:
        draft = [module.deed(scope.routine, kind, py.name(_ARGUMENTS))] if reads_draft else []
        found = py.call(py.name(test), py.world(), py.name(_ARGUMENTS), *draft)
        return [py.when(ast.NamedExpr(py.target(_OBJECTION), found), [ast.Return(py.name(_OBJECTION))])]

    return passing


def _testing(
    scope: Statements, lines: Sequence[code.Require], inputs: Sequence[Input], is_last: bool
) -> list[ast.stmt]:
    if not lines:
        return []
    module, traits, locals_ = scope.module, scope.module.summary.of(tuple(lines)), [each.local for each in inputs]
    body = [*py.spend(traits.weight), *_guarding(scope, lines)]
    if is_last and are_keys(locals_) and module.sharing.is_worth_keeping(tuple(lines), _SELDOM_ASKED_AGAIN):
        body = remembered(module, module.sharing.shelf(module.next_number(), traits), locals_, body)
    return [_bind(inputs), *body]


def _guarding(scope: Statements, lines: Sequence[code.Require]) -> list[ast.stmt]:
    """Return the first objection among some lines."""
    return [each for line in lines for each in scope.guard(line, ast.Return(_objection(scope, line)))]


def _objection(scope: Statements, line: code.Require) -> ast.expr:
    site, text = scope.require_site(line), line.reason
    if isinstance(text, code.Format):
        holes = [part for part in text.parts if not isinstance(part, str)]
        words = tuple(part if isinstance(part, str) else None for part in text.parts)
        keeps_message = isinstance(text, code.Shown) or scope.module.mode.traced
        reason = Reason(site, words, tuple(hole.type for hole in holes) if keeps_message else None)
    else:
        holes, reason = [text], Reason(site)
    return py.pack([scope.module.keep(reason), py.name(_ARGUMENTS), *scope.each(holes)])
