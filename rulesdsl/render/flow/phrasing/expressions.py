"""Phrases expressions: a value as a noun, and a condition as a claim or a question.

Texts of `words`, values and conditions each hold the others, so their phrasing is one recursion.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Form
from rulesdsl.book.types import EnumType, ListOf, MenuType, Plain, is_numeric, without_none
from rulesdsl.book.vocabulary import NEGATED, Saying, Verb
from rulesdsl.kernel.values import Home
from rulesdsl.kernel.world import HEX, REMOVED, SIDE
from rulesdsl.render.flow.phrasing.builtins import ARITHMETIC, EDGES, FUNCTIONS, OPEN_ENDED, ORDERS, PARTS
from rulesdsl.render.flow.phrasing.claims import Claim, alternatives, claim_in_forms, claim_is, claim_that
from rulesdsl.render.flow.phrasing.constants import UNDECIDED, Offset, Undecided
from rulesdsl.render.flow.phrasing.intricacy import weight
from rulesdsl.render.flow.phrasing.patterns import in_place, indexed_by, is_everything, reads_item_once, uses
from rulesdsl.render.flow.phrasing.sayings import Names, is_unknown_number, scope_if_said
from rulesdsl.render.flow.phrasing.scope import DEEPEST, Alias, Meaning, Said, Scope, bare
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase as P
from rulesdsl.wording.voice import in_sentence, spaced, template_of

_HEAVIEST_ARGUMENT = 2
_EFFECT_NOUNS: Mapping[type, P] = {
    code.Roll: P.THE_ROLL,
    code.Draw: P.THE_DRAW,
    code.Ask: P.THE_ANSWER,
    code.Manual: P.THE_ANSWER,
    code.Choose: P.THE_CHOICE,
    code.ChooseSome: P.THE_CHOICE,
    code.ChooseAction: P.THE_CHOICE,
    code.Do: P.ITS_RESULT,
}


# The texts of `words`


def worded(scope: Scope, subjects: Iterable[str], verb: Verb, names: Names, key: str = "") -> str | None:
    """The first text of a clause that is sure to be said. None if that turns on an outcome that is not known."""
    for subject in subjects:
        if (subject, verb) in scope.inside or len(scope.inside) >= DEEPEST:
            continue
        for saying in scope.book.schema.vocabulary.sayings(subject, verb, key):
            inside = (*scope.inside, (subject, verb))
            inner = Scope(scope.book, scope.voice, subject, inside=inside, looks_up=scope.looks_up)
            if (text := _saying(inner, verb, saying, names)) is not None:
                return None if text is UNDECIDED else text
    return None


def each_text(scope: Scope, verb: Verb, sayings: Iterable[Saying], names: Names) -> list[str]:
    """For a clause of the scope's own subject whose texts are all said, with any figures that can be looked up."""
    inner = Scope(scope.book, scope.voice, scope.subject, inside=((scope.subject, verb),), looks_up=True)
    return [said for each in sayings if isinstance(said := _saying(inner, verb, each, names), str) and said]


def _saying(scope: Scope, verb: Verb, saying: Saying, names: Names) -> str | Undecided | None:
    if saying.code is None:
        return scope.voice.saying(saying, ())
    body = scope.book.sayings[saying.code]
    inner = scope_if_said(scope, verb, body, names)
    if not isinstance(inner, Scope):
        return inner
    scope = inner
    holes = dict(zip(saying.holes, body.holes, strict=True))
    spoken = {name: unquoted(scope, each) for name, each in holes.items()}
    if not saying.plural:
        return scope.filled(scope.voice.translated(saying.text), spoken)
    counted = holes[saying.counted]
    amount, (source, _) = scope.fold(counted), scope.resolved(counted)
    number = abs(amount) if isinstance(amount, int) else len(source.items) if type(source) is code.ListOfItems else 2
    return scope.filled(scope.voice.catalogue.ngettext(saying.text, saying.plural, number), spoken)


def _hole(scope: Scope, node: code.Expr) -> str:
    """A text is worded for a figure, so a phrase that stands in for one is set apart."""
    words = unquoted(scope, node)
    return scope.say(P.GROUPED, text=words) if is_unknown_number(scope, node) else words


def unquoted(scope: Scope, node: code.Expr) -> str:
    """Within an author's own sentence a member needs no quotes."""
    value = scope.fold(node)
    return noun(scope, node) if isinstance(value, Offset | Undecided) else scope.voice.value(value, node.type)


def text(scope: Scope, node: code.Expr) -> str:
    """A prompt, a reason or a `say`, with its holes phrased."""
    match bare(node):
        case code.Literal(str(plain)):
            return scope.voice.translated(plain)
        case code.Format(parts):
            template = template_of(tuple(each if isinstance(each, str) else None for each in parts))
            holes = enumerate((_hole(scope, each) for each in parts if not isinstance(each, str)), 1)
            return scope.filled(scope.voice.translated(template), {str(number): each for number, each in holes})
        case code.Conditional(condition, then, otherwise):
            return _either_way(scope, condition, *(scope.quoted(text(scope, each)) for each in (then, otherwise)))
    return noun(scope, node)


# Values


def noun(scope: Scope, node: code.Expr) -> str:
    node, scope = scope.resolved(node)
    if node.type is Plain.BOOL and not isinstance(node, (code.Literal, code.Variable, *_EFFECT_NOUNS)):
        return scope.say(P.WHETHER, condition=claim(scope, node).holds)
    match node:
        case code.Literal():
            return _literal(scope, node)
        case code.Format():
            return scope.quoted(text(scope, node))
        case code.Variable(local):
            said = scope.meaning(local)
            return said.words if isinstance(said, Said) else scope.term(local)
        case code.Read() | code.AttributeOf() | code.ArgumentOf():
            return worded(scope, *_words_of(scope, node, Verb.MEANS)) or part_name(scope, node)
        case code.ListOfItems(items):
            return scope.voice.listed(operand(scope, each) for each in items) or scope.voice.value((), node.type)
        case code.Comprehension():
            return _comprehension(scope, node)
        case code.Binary():
            return _arithmetic(scope, node)
        case code.Conditional(condition, then, otherwise):
            other = "" if scope.fold(otherwise) == () else noun(scope, otherwise)
            return _either_way(scope, condition, operand(scope, then), other)
        case code.Builtin():
            return _builtin(scope, node)
    return _call(scope, node) if isinstance(node, code.Call) else _construction(scope, node)


def operand(scope: Scope, node: code.Expr) -> str:
    """In brackets, if the words after it could be taken for more of it."""
    node, scope = scope.resolved(node)
    match node:
        case code.Binary(Operator.DIVIDE, code.Literal(), code.Literal()):
            return noun(scope, node)
        case code.Binary() | code.Conditional() | code.Logic():
            return scope.say(P.GROUPED, text=noun(scope, node))
        case code.Builtin(native) if native in OPEN_ENDED:
            return scope.say(P.GROUPED, text=noun(scope, node))
    return noun(scope, node)


def _literal(scope: Scope, node: code.Literal) -> str:
    type_ = without_none(node.type)
    if node.value and isinstance(type_, ListOf):
        return scope.say(P.EVERY, kind=scope.item_kind(type_))
    words = scope.voice.value(node.value, node.type)
    is_word = type_ is Plain.TEXT or (isinstance(type_, EnumType) and type_ != scope.book.schema.sides)
    return scope.quoted(words) if is_word and node.value is not None else words


def _either_way(scope: Scope, condition: code.Expr, then: str, otherwise: str) -> str:
    phrase = P.IF_ELSE if otherwise else P.IF_ONLY
    return scope.say(phrase, then=then, condition=claim(scope, condition).holds, otherwise=otherwise)


def _words_of(scope: Scope, node: code.Expr, verb: Verb) -> tuple[Sequence[str], Verb, Names]:
    """Where the words of a slot, a column or a call are to be found, and what they can read."""
    match node:
        case code.Read(slot, owner):
            return scope.subjects(slot, owner), verb, {"it": Alias(owner, scope)} if owner else {}
        case code.AttributeOf(enum, attribute, member):
            return [f"{enum}.{attribute}"], verb, {"it": Alias(member, scope)}
        case code.Call(name, arguments) if not scope.book.schema.is_replaced(name):
            return [name], verb, dict(scope.arguments(name, arguments))
    return (), verb, {}


def _owner_and_part(scope: Scope, node: code.Expr) -> tuple[code.Expr | None, str]:
    match node:
        case code.Read(slot, owner):
            return owner, scope.slot_noun(slot, owner)
        case code.AttributeOf(enum, attribute, member):
            return member, scope.voice.fixed(f"{enum}.{attribute}", Verb.NAME) or scope.voice(spaced(attribute))
    assert isinstance(node, code.ArgumentOf), node
    action = str(without_none(node.deed.type))
    parameter = scope.book.schema.signatures[action].parameters[node.index]
    return node.deed, scope.unmarked(scope.voice.term(action, parameter.name))


def part_name(scope: Scope, node: code.Read | code.AttributeOf | code.ArgumentOf) -> str:
    """By its name alone, whatever it `means`."""
    owner, name = _owner_and_part(scope, node)
    is_shared = isinstance(node, code.Read) and node.slot.key in (SIDE, HEX)
    return _owned(scope, owner, name, is_shared) if owner else scope.the(name)


def _owned(scope: Scope, owner: code.Expr, name: str, is_shared: bool = False) -> str:
    """The side or the hex of the first of a stack `is_shared`: it is taken for that of them all."""
    node, inner = scope.resolved(owner)
    match node:
        case code.Builtin(Native.INDEX, (items, code.Literal(0))) if is_shared:
            return scope.say(P.OF, owner=noun(inner, items), noun=scope.unmarked(name))
    is_simple = isinstance(node, code.Variable) and inner.meaning(node.local) is None
    return scope.say(P.ITS if is_simple else P.OF, owner=operand(inner, node), noun=scope.unmarked(name))


def _arithmetic(scope: Scope, node: code.Binary) -> str:
    if listed := indexed_by(node):
        return scope.say(P.POSITIONS, a=noun(scope, listed))
    match node:
        case code.Binary(Operator.DIVIDE, code.Literal(int(top)), code.Literal(int(bottom))) if bottom:
            return scope.voice.value(Fraction(top, bottom), Plain.NUMBER)
    phrase = ARITHMETIC[node.operator]
    if not is_numeric(node.type) and phrase in (P.PLUS, P.MINUS):
        phrase = P.TOGETHER if phrase is P.PLUS else P.WITHOUT
    left = bare(node.left)
    is_chain = isinstance(left, code.Binary) and _binds(left.operator) >= _binds(node.operator) > 0
    return scope.say(phrase, a=(noun if is_chain else operand)(scope, left), b=operand(scope, node.right))


def _binds(operator: Operator) -> int:
    """Those that are 0 end in words of their own, so they never run on."""
    return {Operator.ADD: 1, Operator.SUBTRACT: 1, Operator.MULTIPLY: 2, Operator.DIVIDE: 2}.get(operator, 0)


def _builtin(scope: Scope, node: code.Builtin) -> str:
    match node.native, node.arguments:
        case native, (owner,) if native in PARTS:
            return _owned(scope, owner, scope.say(PARTS[native]), native is Native.HEX_OF)
        case Native.NEGATE, (code.Literal(int() | Fraction() as number),):
            return scope.voice.value(-number, Plain.NUMBER)
        case Native.HEX, (code.Literal(str(label)),):
            return scope.voice.hex(label)
        case Native.MIN | Native.MAX, (code.ListOfItems((first, second)),):
            phrase = P.LOWER_OF if node.native is Native.MIN else P.HIGHER_OF
            return scope.say(phrase, a=operand(scope, first), b=operand(scope, second))
        case Native.COUNT, (items,):
            return scope.say(P.COUNT, nouns=scope.unmarked(operand(scope, items)))
        case Native.EVERY, _:
            assert isinstance(node.type, ListOf)
            is_placed = scope.book.schema.kinds[str(node.type.item)].placed
            return scope.say(P.ALL_OF_KIND if is_placed else P.ALL_RECORDS, kind=scope.item_kind(node.type))
        case Native.INDEX, (items, index):
            return _item(scope, items, index)
        case Native.SORTED | Native.UNIQUE | Native.BEST, (items, code.Lambda() as key):
            return _by_key(scope, node.native, items, key)
        case Native.EDGE, (code.Literal(str(edge)),):
            return scope.say(EDGES[edge])
        case Native.REACHABLE | Native.ROUTES, (start, code.Literal(None), _):
            return scope.say(P.ALL_ROUTES if node.native is Native.ROUTES else P.ALL_REACHABLE, a=operand(scope, start))
    given = (operand(scope, each) for each in node.arguments if not isinstance(each, code.Lambda))
    holes = dict(zip("abc", given, strict=False))
    return scope.say(FUNCTIONS[node.native], kind=scope.item_kind(node.type), **holes)


def _by_key(scope: Scope, native: Native, items: code.Expr, key: code.Lambda) -> str:
    if native is not Native.BEST:
        phrase = P.IN_ORDER_OF if native is Native.SORTED else P.UNIQUE_BY
        return scope.say(phrase, a=operand(scope, items), key=operand(scope, key.body))
    item = ranging(scope, code.Clause(key.parameters[0], items, None))
    match bare(key.body):
        case code.Builtin(Native.NEGATE, (lowest,)):
            return scope.say(P.WORST, item=item, key=operand(scope, lowest))
    return scope.say(P.BEST, item=item, key=operand(scope, key.body))


def _item(scope: Scope, items: code.Expr, index: code.Expr) -> str:
    match bare(index):
        case code.Literal(0 | 1 as number):
            return scope.say(P.SECOND if number else P.FIRST, a=operand(scope, items))
        case code.Binary(Operator.SUBTRACT, code.Builtin(Native.COUNT, (counted,)), code.Literal(1)) if (
            counted == items
        ):
            return scope.say(P.LAST, a=operand(scope, items))
        case code.Variable():
            return scope.say(P.MATCHING, a=operand(scope, items))
    return scope.say(P.ITEM_AT, a=operand(scope, items), b=operand(scope, index))


def _call(scope: Scope, node: code.Call) -> str:
    if means := worded(scope, *_words_of(scope, node, Verb.MEANS)):
        return means
    routine = scope.book.routines[node.name]
    if _is_table(scope, node):
        keys = _keys(scope, node)
        return scope.say(P.ENTRY if keys else P.ONLY_ENTRY, table=scope.quoted(scope.title(node.name)), keys=keys)
    if node.effect:
        return scope.say(P.RESULT_OF, title=scope.quoted(scope.title(node.name)))
    name = scope.routine_noun(node.name)
    match routine:
        case Define(inputs=(), body=(code.Return(code.Typed() as value),)) if is_numeric(value.type):
            is_plain = isinstance(bare(value), code.Literal)
            return scope.voice.aside(name, noun(scope, value) if is_plain else "")
    return _applied(scope, name, node.name, node.arguments)


def _is_table(scope: Scope, node: code.Call) -> bool:
    return scope.book.routines[node.name].signature.form in (Form.TABLE, Form.CHART)


def _keys(scope: Scope, node: code.Call) -> str:
    return scope.voice.listed(operand(scope, each.value) for each in node.arguments)


def _applied(scope: Scope, name: str, routine: str, given: Sequence[code.Argument]) -> str:
    """Within a sentence, only its simple arguments are worth their room, or its only one."""
    most = _HEAVIEST_ARGUMENT if given[1:] else math.inf
    simple = [each for each in given if weight(each.value) <= most and each.value.type is not Plain.BOOL]
    callee = Scope.of(scope.book, scope.voice, routine)
    said = (
        scope.say(Phrase.KEY, name=scope.unmarked(callee.term(parameter)), value=words) if words.isdigit() else words
        for parameter, words in said_arguments(scope, routine, simple)
    )
    listed = scope.voice.listed(dict.fromkeys(said))
    return scope.say(P.APPLIED, name=name, arguments=listed) if listed else name


def said_arguments(scope: Scope, routine: str, given: Sequence[code.Argument]) -> Iterator[tuple[code.Local, str]]:
    """Those that need saying: not one that is empty, nor a local that has the very name of its parameter."""
    for each in given:
        parameter, (value, inner) = scope.book.routines[routine].inputs[each.index].local, scope.resolved(each.value)
        is_own = (
            isinstance(value, code.Variable) and value.local.name == parameter.name and not inner.meaning(value.local)
        )
        if not is_own and inner.fold(value) not in (None, ()):
            yield parameter, truth_or_noun(inner, value)


def truth_or_noun(scope: Scope, node: code.Expr) -> str:
    """What follows a name and a colon."""
    node, scope = scope.resolved(node)
    if node.type is Plain.BOOL and not isinstance(node, (code.Literal, *_EFFECT_NOUNS)):
        return scope.say(P.YES_IF, condition=claim(scope, node).holds)
    return noun(scope, node)


def _construction(scope: Scope, node: code.Expr) -> str:
    match node:
        case code.MenuOf(menu, given):
            return _applied(scope, scope.quoted(scope.title(menu)), menu, given)
        case code.ActionOf(menu, action, own):
            name, first = f"{menu.menu}.{action}", len(scope.book.routines[menu.menu].inputs)
            given = (*menu.arguments, *(code.Argument(index, each) for index, each in enumerate(own, first)))
            return _applied(scope, scope.quoted(scope.title(name)), name, given)
        case code.New(kind, fields):
            place = dict(fields).get("hex")
            return scope.say(P.NEW_IN if place else P.NEW, kind=scope.kind(kind), hex=place and noun(scope, place))
    return scope.say(_EFFECT_NOUNS[type(node)])


# Comprehensions


def _sifted(scope: Scope, clause: code.Clause) -> str:
    items = operand(scope, clause.source)
    if clause.condition is None:
        return items
    return scope.say(P.THOSE_WHERE, items=items, condition=claim(scope, clause.condition).holds)


def ranging(scope: Scope, clause: code.Clause) -> str:
    """As in "unit among the firers where the unit is steady"."""
    item, source = scope.unmarked(scope.term(clause.local)), bare(clause.source)
    if listed := indexed_by(source):
        item = scope.say(P.POSITION_IN, items=noun(scope, listed))
    elif isinstance(source, code.Binary) and source.operator is Operator.THROUGH:
        span = scope.say(P.FROM_TO, low=operand(scope, source.left), high=operand(scope, source.right))
        item = scope.say(Phrase.KEY, name=item, value=span)
    elif not (is_everything(source) and item == scope.item_kind(source.type)):
        item = scope.say(P.ITEM_AMONG, item=item, items=operand(scope, source))
    if clause.condition is None:
        return item
    return scope.say(P.ITEM_WHERE, item=item, condition=claim(scope, clause.condition).holds)


def _comprehension(scope: Scope, node: code.Comprehension) -> str:
    clause, item = node.clauses[0], bare(node.item)
    if len(node.clauses) == 1 and isinstance(item, code.Variable) and uses(clause.local, item):
        return _sifted(scope, clause)
    if len(node.clauses) == 1 and not clause.condition and uses(clause.local, item) == 1:
        each = scope.say(P.EACH_OF, items=operand(scope, clause.source))
        if in_place(phrased := noun(scope.where(clause.local, Said(each)), item), each):
            return phrased
    *outer, last = node.clauses
    is_flattened = isinstance(item, code.Variable) and uses(last.local, item)
    ranges = scope.voice.listed(ranging(scope, each) for each in (outer if is_flattened else node.clauses))
    return scope.say(
        P.VALUE_FOR_EACH, value=_sifted(scope, last) if is_flattened else operand(scope, item), item=ranges
    )


def _quantified(scope: Scope, items: code.Expr, is_all: bool) -> Claim:
    items, scope = scope.resolved(items)
    if not isinstance(items, code.Comprehension):
        some, every = (scope.say(each, items=noun(scope, items)) for each in (P.ONE_OF, P.EACH_OF))
        holds, denied = (every, some) if is_all else (some, every)
        return claim_that(scope, scope.say(P.APPLIES, what=holds), scope.say(P.NOT_APPLIES, what=denied))
    holds, denied = (_for_items(scope, items, is_all == truth, truth) for truth in (True, False))
    clause = items.clauses[0]
    if reads_item_once(items):
        which = scope.say(P.EACH_OF if is_all else P.ANY_OF, items=operand(scope, clause.source))
        inner = claim(scope.where(clause.local, Said(which)), items.item)
        if not inner.swapped and in_place(inner.asked, which) and inner.asked != claim_that(scope, inner.holds).asked:
            return Claim(holds, denied, inner.asked)
    return claim_that(scope, holds, denied)


def _for_items(scope: Scope, items: code.Comprehension, is_all: bool, truth: bool) -> str:
    clause = items.clauses[0]
    if reads_item_once(items):
        which = scope.say(P.EACH_OF if is_all else P.ONE_OF, items=operand(scope, clause.source))
        inner = claim(scope.where(clause.local, Said(which)), items.item)
        # After a "not", "each of" would mean something else. So a denial must open with it.
        is_denial = inner.swapped == truth
        if in_place(stated := inner.stated(truth), which) and (stated.startswith(which) or not is_denial):
            return stated
    ranges = scope.voice.listed(ranging(scope, each) for each in items.clauses)
    condition = claim(scope, items.item).stated(truth)
    return scope.say(P.FOR_EVERY if is_all else P.FOR_SOME, item=ranges, condition=condition)


# Conditions


def claim(scope: Scope, node: code.Expr) -> Claim:
    node, scope = scope.resolved(node)
    match node:
        case code.Literal(value):
            always = claim_that(scope, scope.say(P.ALWAYS), scope.say(P.NEVER))
            return always if value else always.negated()
        case code.Logic():
            return claim_that(scope, _joined(scope, node, True), _joined(scope, node, False))
        case code.Conditional(condition, then, otherwise):
            first, second = claim(scope, then), claim(scope, otherwise)
            forms = (_either_way(scope, condition, first.stated(it), second.stated(it)) for it in (True, False))
            return claim_that(scope, *forms)
        case code.Binary():
            return _comparison(scope, node)
        case code.Is(subject, what):
            return claim_is(scope, noun(scope, subject), sort_name(scope, what))
        case code.Builtin():
            return _builtin_claim(scope, node)
        case code.Read() | code.AttributeOf() | code.Call():
            return _worded_claim(scope, node, _plain_claim(scope, node))
        case code.Ask(side, prompt):
            asked = text(scope, prompt)
            return Claim(
                *claim_that(scope, scope.say(P.DECIDES_SO, side=noun(scope, side), prompt=scope.quoted(asked)))[:2],
                asked,
            )
        case code.Manual(prompt):
            asked = text(scope, prompt)
            return claim_that(scope, scope.say(P.ANSWER_IS_YES, prompt=scope.quoted(asked)))._replace(asked=asked)
        case code.Do():
            return claim_is(scope, scope.say(P.IT), scope.say(P.CARRIED_OUT))
        case code.Variable(local) if scope.meaning(local) is None and (term := _own_term(scope, local)):
            return claim_that(scope, term)
    return claim_in_forms(scope, P.APPLIES, P.NOT_APPLIES, P.ASK_APPLIES, what=_flag(scope, node))


def _own_term(scope: Scope, local: code.Local) -> str | None:
    """The term of a Bool is what is so when it holds."""
    return scope.voice.worded_term(scope.subject, local.name)


def _flag(scope: Scope, node: code.Expr) -> str:
    return part_name(scope, node) if isinstance(node, code.ArgumentOf) else noun(scope, node)


def sort_name(scope: Scope, what: object) -> str:
    if isinstance(what, MenuType) and what.action:
        return scope.quoted(scope.title(str(what)))
    return scope.say(P.OF_KIND, kind=scope.quoted(scope.kind(str(what))))


def conjuncts(scope: Scope, node: code.Logic, truth: bool = True) -> list[str]:
    """Its operands, or their denials. One that has operands of its own says where they start."""

    def phrased(each: code.Expr) -> str:
        stated, (inner, _) = claim(scope, each).stated(truth), scope.resolved(each)
        while isinstance(inner, code.Builtin) and inner.native is Native.NOT:
            inner = scope.resolved(inner.arguments[0])[0]
        return scope.say(P.GROUPED, text=stated) if isinstance(inner, code.Logic | code.Conditional) else stated

    return list(map(phrased, node.operands))


def _joined(scope: Scope, node: code.Logic, truth: bool) -> str:
    *first, last = conjuncts(scope, node, truth)
    return scope.say(P.AND if node.conjunction == truth else P.OR, first=scope.voice.series(first), second=last)


def _builtin_claim(scope: Scope, node: code.Builtin) -> Claim:
    if node.native is Native.HAS_MAP:  # whoever follows a diagram has one
        return claim_that(scope, scope.say(P.ALWAYS), scope.say(P.NEVER))
    first = node.arguments[0]
    match node.native:
        case Native.NOT:
            return claim(scope, first).negated()
        case Native.ANY | Native.ALL:
            return _quantified(scope, first, node.native is Native.ALL)
        case Native.ON_MAP | Native.PASSAGE_SPINE:
            return claim_is(
                scope, noun(scope, first), scope.say(P.ON_MAP if node.native is Native.ON_MAP else P.ALONG_HEXSIDE)
            )
    return claim_in_forms(scope, P.APPLIES, P.NOT_APPLIES, P.ASK_APPLIES, what=_builtin(scope, node))


def _worded_claim(scope: Scope, node: code.Expr, plain: Claim) -> Claim:
    """By its `holds` and its `asks`, as far as it has them."""
    subjects, _, names = _words_of(scope, node, Verb.HOLDS)
    if holds := worded(scope, subjects, Verb.HOLDS, names):
        denied = worded(scope, subjects, Verb.HOLDS, names, NEGATED) or ""
        plain = claim_that(scope, _qualified(scope, node, holds), denied and _qualified(scope, node, denied))
    if node.type is not Plain.BOOL:
        return plain
    asked = worded(scope, subjects, Verb.ASKS, names)
    if not (asked or holds) and isinstance(node, code.Call):
        asked = _own_question(scope, node)
    return plain._replace(asked=asked, swapped=False) if asked else plain


def _qualified(scope: Scope, node: code.Expr, said: str) -> str:
    """A text that leaves out an argument speaks of the usual one: "it is night" is not so of the turn plus 1."""
    given = (bare(each.value) for each in node.arguments) if isinstance(node, code.Call) else ()
    worked_out = (
        noun(scope, each) for each in given if isinstance(each, code.Binary | code.Call) and is_numeric(each.type)
    )
    unsaid = scope.voice.listed(each for each in worked_out if each not in said)
    return scope.say(P.APPLIED, name=said, arguments=unsaid) if unsaid else said


def _own_question(scope: Scope, node: code.Call) -> str:
    fact = scope.book.routines[node.name]
    if not isinstance(fact, Define) or not fact.asks or len(scope.inside) >= DEEPEST:
        return ""
    given = dict(scope.arguments(node.name, node.arguments))
    meanings = {each.local.number: given[each.local.name] for each in fact.inputs if each.local.name in given}
    return text(Scope(scope.book, scope.voice, node.name, meanings=meanings, inside=(*scope.inside, fact)), fact.asks)


def _plain_claim(scope: Scope, node: code.Read | code.AttributeOf | code.Call) -> Claim:
    if isinstance(node, code.Call):
        name = in_sentence(scope.title(node.name)).removesuffix("?")
        what = _applied(scope, scope.quoted(name), node.name, node.arguments)
        stated = claim_that(
            scope, _applied(scope, name, node.name, node.arguments), scope.say(P.NOT_APPLIES, what=what)
        )
        is_titled = scope.book.routines[node.name].signature.about.title
        return stated if is_titled else stated._replace(holds=scope.say(P.APPLIES, what=what))
    owner, name = _owner_and_part(scope, node)
    if isinstance(node, code.Read) and node.slot.key == REMOVED:
        assert owner is not None
        gone, there = (claim_is(scope, noun(scope, owner), scope.say(each)) for each in (P.OUT_OF_PLAY, P.IN_PLAY))
        return gone._replace(denied=there.holds)
    if owner is None or (isinstance(node, code.Read) and node.slot.home is Home.STATE):
        what = scope.say(P.APPLIED, name=scope.quoted(name), arguments=noun(scope, owner)) if owner else ""
        return claim_in_forms(scope, P.APPLIES, P.NOT_APPLIES, P.ASK_APPLIES, what=what or scope.quoted(name))
    if isinstance(node, code.AttributeOf) or len(name.split()) > 1:
        name = scope.quoted(name)
    return claim_is(scope, noun(scope, owner), name)


def _comparison(scope: Scope, node: code.Binary) -> Claim:
    left, right = node.left, node.right
    if node.operator in ORDERS:
        holds, denied = (
            claim_is(scope, noun(scope, left), scope.say(it, b=noun(scope, right))) for it in ORDERS[node.operator]
        )
        return holds._replace(denied=denied.holds)
    if node.operator in (Operator.IN, Operator.NOT_IN):
        found = _lying_between(scope, left, right) or claim_is(scope, noun(scope, left), _among(scope, right))
    elif scope.fold(right) in (None, ()) or scope.fold(left) in (None, ()):
        found = _presence(scope, left if scope.fold(right) in (None, ()) else right).negated()
    elif left.type is right.type is Plain.BOOL:
        found = _agreement(scope, left, right)
    elif isinstance(left.type, ListOf):
        found = claim_in_forms(scope, P.SAME, P.NOT_SAME, P.ASK_SAME, a=noun(scope, left), b=noun(scope, right))
    else:
        found = claim_is(scope, noun(scope, left), noun(scope, right))
    return found if node.operator in (Operator.EQUAL, Operator.IN) else found.negated()


def _lying_between(scope: Scope, terrain: code.Expr, items: code.Expr) -> Claim | None:
    """For `river in crossing(a, b)`."""
    crossing, within = scope.resolved(items)
    if not (
        isinstance(terrain, code.Literal) and isinstance(crossing, code.Builtin) and crossing.native is Native.CROSSING
    ):
        return None
    a, b = (operand(within, each) for each in crossing.arguments)
    holes = {"terrain": unquoted(scope, terrain), "a": a, "b": b}
    return claim_in_forms(scope, P.LIES_BETWEEN, P.NOT_BETWEEN, P.ASK_BETWEEN, **holes)


def _agreement(scope: Scope, left: code.Expr, right: code.Expr) -> Claim:
    first = claim(scope, left)
    if isinstance(wanted := scope.fold(right), bool):
        return first if wanted else first.negated()
    holes = {"a": first.holds, "b": claim(scope, right).holds}
    return claim_that(scope, scope.say(P.NOT_ALIKE, **holes), scope.say(P.ALIKE, **holes)).negated()


def _among(scope: Scope, items: code.Expr) -> str:
    items, scope = scope.resolved(items)
    match items:
        case code.ListOfItems((_, *_) as listed):
            return alternatives(scope, (operand(scope, each) for each in listed))
        case code.Binary(Operator.THROUGH, low, high):
            return scope.say(P.FROM_TO, low=operand(scope, low), high=operand(scope, high))
    return scope.say(P.AMONG, b=noun(scope, items))


def _presence(scope: Scope, node: code.Expr) -> Claim:
    """That a `maybe` or a list has something in it."""
    node, scope = scope.resolved(node)
    sources = scope.locals.sources.get(node.local.number, [node]) if isinstance(node, code.Variable) else [node]
    if all(isinstance(each, code.Choose | code.ChooseAction | code.ChooseSome) for each in sources):
        return claim_in_forms(scope, P.CHOSEN, P.NOT_CHOSEN, P.ASK_CHOSEN)
    if isinstance(node, code.Builtin) and node.native is Native.REFUSAL:
        return claim_is(scope, noun(scope, node.arguments[0]), scope.say(P.ALLOWED)).negated()
    if isinstance(node, code.Call) and _is_table(scope, node):
        table, keys = scope.quoted(scope.title(node.name)), _keys(scope, node) or scope.say(P.IT)
        return _worded_claim(
            scope, node, claim_in_forms(scope, P.GIVES, P.NOT_GIVES, P.ASK_GIVES, table=table, keys=keys)
        )
    owner, name = _owner_and_part(scope, node) if isinstance(node, code.Read | code.AttributeOf) else (None, "")
    if owner and isinstance(node, code.Read) and node.slot.key == HEX:
        plain = claim_is(scope, noun(scope, owner), scope.say(P.ON_MAP))
    elif owner:
        plain = claim_in_forms(scope, P.HAS, P.NOT_HAS, P.ASK_HAS, owner=noun(scope, owner), noun=scope.unmarked(name))
    elif isinstance(without_none(node.type), ListOf):
        plain = claim_in_forms(scope, P.EXIST, P.NOT_EXIST, P.ASK_EXIST, nouns=scope.unmarked(noun(scope, node)))
    else:
        plain = claim_in_forms(scope, P.EXISTS, P.NOT_EXISTS, P.ASK_EXISTS, noun=scope.unmarked(noun(scope, node)))
    return _worded_claim(scope, node, plain)


def outcome(scope: Scope, routine: str, given: Names, result: Meaning) -> str | None:
    """What a routine's `gives` calls a result."""
    return worded(scope, [scope.book.schema.declared_name(routine)], Verb.GIVES, {**given, "result": result}) or None


def column_text(scope: Scope, enum: str, column: str, member: str) -> str | None:
    """What a column's `gives` prints in place of a member's cell."""
    it = Said(scope.voice.member(scope.book.schema.enums[enum].type, member), member)
    return worded(attrs.evolve(scope, looks_up=True), [f"{enum}.{column}"], Verb.GIVES, {"it": it})
