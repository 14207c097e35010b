"""Type-checks `together:`, whose decisions are made unseen by each other."""

from collections.abc import Iterator, Sequence

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.scope import Scope
from rulesdsl.book.statements.assignments import check_assign, check_let
from rulesdsl.book.tree_queries import first_line, quoted
from rulesdsl.book.types import KindType
from rulesdsl.book.typing.compatibility import widened
from rulesdsl.syntax import tree

_DECISIONS = (tree.Ask, tree.Choose, tree.ChooseSome)


def check_together(scope: Scope, node: tree.Together) -> code.Together:
    span = first_line(node.span)
    if scope.purity:
        scope.effect("ask the players", span)
    purity, scope.purity = scope.purity, ""  # once is enough
    scope.before_repeating(node.body, span)
    together = code.Together(tuple(_lines(scope, node.body, in_loop=False)), span=node.span)
    scope.purity = purity
    _report_peeking(scope, together)
    return together


def _lines(scope: Scope, nodes: Sequence[tree.Stmt], *, in_loop: bool) -> Iterator[code.Stmt]:
    for node in nodes:
        facts = scope.facts
        scope.start_statement()
        match node:
            case tree.For():
                yield _loop(scope, node)
            case tree.Let(value=value) | tree.Assign(operator="=", value=value) if isinstance(value, _DECISIONS):
                checked = [check_let(scope, node)] if isinstance(node, tree.Let) else check_assign(scope, node)
                _require_pure(scope, checked)
                if in_loop and isinstance(node, tree.Let):
                    fix = "store each answer in a field, or in a state with one for each side: `orders[side] = …`."
                    _misplaced(scope, "this `let` would end with its loop, and the answer with it", node.span, fix)
                yield from checked
            case _:
                fix = 'write `let name = choose side "…" from …`, or move this before or after the block.'
                _misplaced(scope, "each line of `together` must store one decision, with `=`", node.span, fix)
                if isinstance(node, tree.Let):
                    check_let(scope, node)
        scope.facts = facts  # nothing is stored until the block ends


def _loop(scope: Scope, node: tree.For) -> code.For:
    with scope.pure("a `for` in `together`"):
        source, item = scope.items(node.items, "`for`")
    with scope.nested():
        local = scope.declare(node.name, item if isinstance(item, KindType) else widened(item))
        return code.For(local, source, tuple(_lines(scope, node.body, in_loop=True)), span=node.span)


def _require_pure(scope: Scope, checked: Sequence[code.Stmt]) -> None:
    for line in checked:
        assert isinstance(line, code.Let | code.Assign)
        value = code.stored_by(line)
        if line is checked[-1] and not isinstance(value, code.Decision):  # it is at fault already
            return
        parts = [*code.target_of(line), *(code.parts_of(value) if line is checked[-1] else [value])]
        if effect := next((each for each in parts if code.has_effects(each)), None):
            fix = "do it before the block, and keep the result in a `let`."
            _misplaced(scope, "a line of `together` can do nothing but its one decision", effect.span, fix)
            return


def _misplaced(scope: Scope, message: str, span: Span, fix: str) -> None:
    scope.faults.error(Code.MISPLACED, message, first_line(span), "inside `together`", fix=fix)


def _report_peeking(scope: Scope, together: code.Together) -> None:
    lines = together.lines
    loop_locals = {each.local.number for each in code.walk(together) if isinstance(each, code.For)}
    for line in lines:
        if isinstance(line, code.Assign) and any(_is_local(line.place, number) for number in loop_locals):
            fix = "store the answer in something that lasts beyond the loop."
            _misplaced(scope, f"{quoted(line.place.span)} ends with its loop", line.place.span, fix)
    for reader, read in _reads(together.body):
        if source := next((line for line in lines if line is not reader and _stores(line, read)), None):
            scope.faults.error(
                Code.MISPLACED,
                f"{quoted(read.span)} is chosen at the same time, so it cannot be read yet",
                read.span,
                "read here",
                others=[Label(first_line(source.span), "chosen here")],
                fix="move this below the block; or keep the old value in a `let` above it.",
            )
            return


def _reads(block: code.Block) -> Iterator[tuple[code.Stmt, code.Place]]:
    for line in block:
        assert isinstance(line, code.For | code.Let | code.Assign)
        parts = [line.source] if isinstance(line, code.For) else [*code.target_of(line), line.value]
        yield from ((line, each) for each in code.walk(tuple(parts)) if isinstance(each, code.Place))
        if isinstance(line, code.For):
            yield from _reads(line.body)


def _stores(line: code.Let | code.Assign, read: code.Place) -> bool:
    if isinstance(line, code.Let):
        return _is_local(read, line.local.number)
    return _is_local(read, line.place.local.number) if isinstance(line.place, code.Variable) else line.place == read


def _is_local(place: code.Place, number: int) -> bool:
    return isinstance(place, code.Variable) and place.local.number == number
