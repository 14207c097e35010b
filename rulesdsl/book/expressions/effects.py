"""Type-checks the expressions that have effects: those that roll, ask, or change the world."""

from collections.abc import Mapping

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book import code
from rulesdsl.book.expressions.calls import menu_of
from rulesdsl.book.expressions.comprehensions import has_guards, infer_guarded
from rulesdsl.book.scope import Scope, faulty
from rulesdsl.book.symbol_table import SlotEntry
from rulesdsl.book.tree_queries import some_of
from rulesdsl.book.types import KindType, MenuType, Plain, Type, innermost
from rulesdsl.book.typing.compatibility import UNKNOWN, item_of, list_of, maybe
from rulesdsl.book.typing.writes import WORLD
from rulesdsl.syntax import tree


def side_of(scope: Scope, node: tree.Expr, role: str) -> code.Expr:
    return scope.need(node, scope.symtab.sides.type, role)


def infer_roll(scope: Scope, node: tree.Roll | tree.RollPool, hint: Type | None) -> code.Expr:
    scope.effect("roll dice", node.span)
    count = scope.need(node.count, Plain.INT, "the number of dice") if node.count else None
    die = scope.need(node.die, Plain.DIE, "what is rolled")
    face = scope.symtab.faces_of(str(die.value)) if isinstance(die, code.Literal) else Plain.INT
    pool = isinstance(node, tree.RollPool)
    type_ = UNKNOWN if die.type is UNKNOWN else list_of(face) if pool else Plain.INT if count else face
    return code.Roll(die, count, pool, span=node.span, type=type_)


def infer_draw(scope: Scope, node: tree.Draw, hint: Type | None) -> code.Expr:
    scope.effect("draw", node.span)
    cup, item = scope.items(node.cup, "`draw`")
    scope.disturb(lambda: 0, node.span)
    if isinstance(cup, code.Variable | code.Read):
        return code.Draw(cup, span=node.span, type=item)
    if cup.type is not UNKNOWN:
        fix = "keep the list in a `let`, a field or a state, and draw from that."
        message = "`draw` takes its item out of a stored list"
        scope.faults.error(Code.MISPLACED, message, cup.span, "not stored anywhere", fix=fix)
    return faulty(node.span, cup)


def _answer_type(scope: Scope, node: tree.TypeExpr) -> Type:
    type_ = scope.symtab.resolve(node, scope.layer)
    if not isinstance(innermost(type_), MenuType) and innermost(type_) is not Plain.PASSAGE:
        return type_
    fix = "to have an action picked, use `choose`."
    scope.faults.error(Code.TYPE_MISMATCH, f"a player cannot type in `{type_}`", node.span, "not an answer", fix=fix)
    return UNKNOWN


def infer_ask(scope: Scope, node: tree.Ask, hint: Type | None) -> code.Expr:
    scope.effect("ask a player", node.span)
    side, prompt = side_of(scope, node.side, "who is asked"), scope.infer(node.prompt)
    return code.Ask(side, prompt, span=node.span, type=_answer_type(scope, node.type) if node.type else Plain.BOOL)


def infer_manual(scope: Scope, node: tree.Manual, hint: Type | None) -> code.Expr:
    scope.effect("hand over to the players", node.span)
    prompt = scope.infer(node.prompt)
    scope.disturb(lambda: WORLD, node.span)
    return code.Manual(prompt, span=node.span, type=_answer_type(scope, node.type) if node.type else Plain.NOTHING)


def infer_choose(scope: Scope, node: tree.Choose, hint: Type | None) -> code.Expr:
    scope.effect("ask a player", node.span)
    side, prompt = side_of(scope, node.side, "who chooses"), scope.infer(node.prompt)
    if menu := menu_of(scope, node.options):
        type_ = maybe(menu.type) if node.optional else menu.type
        return code.ChooseAction(side, prompt, menu, node.optional, span=node.span, type=type_)
    options: code.Expr
    if isinstance(node.options, tree.Comprehension) and has_guards(node.options):
        options, guards, item = infer_guarded(scope, node.options, hint)
    else:
        (options, item), guards = scope.items(node.options, "`choose`", hint), ()
    if node.optional:
        item = Plain.NONE if item is UNKNOWN and options.type is not UNKNOWN else maybe(item)
    return code.Choose(side, prompt, options, node.optional, guards, span=node.span, type=item)


def infer_choose_some(scope: Scope, node: tree.ChooseSome, hint: Type | None) -> code.Expr:
    scope.effect("ask a player", node.span)
    if node.optional:
        fix = "remove `may`: `any of` and `0..2 of` already allow choosing nothing."
        message = "`may` goes only with a single choice"
        scope.faults.error(Code.MISPLACED, message, node.span, "this chooses several", fix=fix)
    side, prompt = side_of(scope, node.side, "who chooses"), scope.infer(node.prompt)
    ends = (node.size.low, node.size.high) if isinstance(node.size, tree.Range) else (node.size, None)
    low, high = (scope.need(end, Plain.INT, "how many are chosen") if end else None for end in ends)
    options, _ = scope.items(node.options, "`choose`", item_of(hint))
    return code.ChooseSome(side, prompt, options, low, high, span=node.span, type=options.type)


def infer_do(scope: Scope, node: tree.Do, hint: Type | None) -> code.Expr:
    scope.effect("do an action", node.span)
    deed = scope.present(scope.infer(node.action), "`do` needs an action")
    if isinstance(deed.type, MenuType):
        menu = deed.type.name
        scope.disturb(lambda: scope.writes.of_call(menu), node.span)
    else:
        deed = scope.reject(deed, "`do` needs an action of a menu", "a flowchart is called without `do`.")
    return code.Do(deed, span=node.span, type=Plain.BOOL)


def infer_new(scope: Scope, node: tree.New, hint: Type | None) -> code.Expr:
    scope.effect("make a unit", node.span)
    symtab = scope.symtab
    kind = symtab.named_type(node.kind, scope.layer)
    if not isinstance(kind, KindType):
        if kind is not UNKNOWN:
            message = f"`new` makes a unit or a record, and `{kind}` is neither"
            scope.faults.error(
                Code.TYPE_MISMATCH, message, node.kind.span, "cannot be made", fix="name a unit kind or a record."
            )
        return faulty(node.span, *scope.skim([argument.value for argument in node.arguments]))
    slots = symtab.slots_of(kind.name)
    fields = _given_fields(scope, node, kind, slots)
    lacking = [entry.slot for name, entry in slots.items() if name not in fields and not entry.slot.has_start]
    if lacking and len(fields) == len(node.arguments):
        scope.faults.error(
            Code.ARGUMENTS,
            f"a new `{kind}` needs {listing(f'`{slot.name}`' for slot in lacking)}",
            node.span,
            "not given here",
            others=[Label(slot.about.span, "this has no start value") for slot in lacking[:3] if slot.about.span],
            fix=f"add `{lacking[0].name}=…`, or give the field a start value.",
        )
    scope.forget_computed(node.span)
    return code.New(kind.name, tuple(fields.items()), span=node.span, type=kind)


def _given_fields(scope: Scope, node: tree.New, kind: KindType, slots: Mapping[str, SlotEntry]) -> dict[str, code.Expr]:
    """The checked arguments of a `new`, by field. Those at fault are reported and left out."""
    symtab = scope.symtab
    seen = [name for name, entry in slots.items() if symtab.sees(scope.layer, entry.layer)]
    fields: dict[str, code.Expr] = {}
    for argument in node.arguments:
        name = argument.name
        if name and name.text in seen and name.text not in fields:
            entry = slots[name.text]
            scope.refer(name.span, entry.symbol, entry.slot.about.span)
            fields[name.text] = scope.need(argument.value, entry.slot.type, f"`{name.text}`")
            continue
        scope.skim([argument.value])
        if name is None:
            fix = "write `field=value`."
            scope.faults.error(Code.ARGUMENTS, "`new` takes its fields by name", argument.span, "which field?", fix=fix)
        elif name.text in fields:
            others = [Label(fields[name.text].span, "first here")]
            message = f"`{name.text}` is given twice"
            scope.faults.error(Code.ARGUMENTS, message, name.span, "again", others=others, fix="remove one.")
        elif name.text in symtab.computed_of(kind.name, scope.layer):
            message, fix = f"`{name.text}` cannot be set", "give the fields that it is worked out from."
            scope.faults.error(Code.MISPLACED, message, name.span, "a computed field", fix=fix)
        elif scope.faults.excused.isdisjoint(symtab.lineages[kind.name]):
            fix = f"`new` can set {some_of(seen)}."
            scope.faults.unknown(f"`{kind}` has no field `{name.text}` to set", name, seen, fix=fix)
    return fields
