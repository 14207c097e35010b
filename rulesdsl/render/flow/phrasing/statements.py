"""Phrases statements as instructions, and their rolls, decisions and calls as headlines."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

import attrs

from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Combine, Modifiers, Table
from rulesdsl.book.schema import outward
from rulesdsl.book.types import KindType, ListOf, Plain, Type, is_numeric, without_none
from rulesdsl.book.vocabulary import NEGATED, Verb, text_key
from rulesdsl.kernel.world import HEX, REMOVED
from rulesdsl.render.flow.model import DiagramText, TextTone
from rulesdsl.render.flow.phrasing import expressions
from rulesdsl.render.flow.phrasing.constants import UNDECIDED, Folded, Offset, is_blank, is_known
from rulesdsl.render.flow.phrasing.expressions import claim, noun, operand, text, worded
from rulesdsl.render.flow.phrasing.intricacy import is_intricate, is_too_long_to_define
from rulesdsl.render.flow.phrasing.patterns import in_place, uses
from rulesdsl.render.flow.phrasing.scope import Alias, Meaning, Said, Scope, bare
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase as P
from rulesdsl.wording.voice import capitalised, figure, signed

_MOST_MODIFIERS = 14  # a longer list is left to its own aid


def instruction(scope: Scope, node: code.Node) -> str:
    """Of a statement that does not fork. It is empty if the headlines of its effects say it all."""
    match node:
        case code.Let(local, value):
            return _naming(scope, local, value) if scope.meaning(local) is None else ""
        case code.Assign():
            return _assignment(scope, node)
        case code.Remove(unit):
            gone = Said("", True)
            subjects = [f"{kind}.removed" for kind in scope.book.schema.lineage(str(without_none(unit.type)))]
            said = worded(scope, subjects, Verb.SET, {"it": Alias(unit, scope), "value": gone})
            return said or scope.say(Phrase.DO_REMOVE, unit=noun(scope, unit))
        case code.Say(said_, to):
            quoted = scope.quoted(capitalised(text(scope, said_)))
            return scope.say(P.TOLD_TO, side=noun(scope, to), text=quoted) if to else quoted
        case code.Evaluate(code.New() as new):
            return scope.say(Phrase.DO_BRING, unit=noun(scope, new))
        case code.Return(value) if value:
            return result(scope, value)
    return ""


def result(scope: Scope, value: code.Expr) -> str:
    if given := expressions.outcome(scope, scope.subject, own_arguments(scope), Alias(value, scope)):
        return given
    if is_intricate(value):
        return scope.say(P.WORK_OUT, term=scope.say(P.ITS_RESULT))
    heading, words = scope.say(Phrase.RESULT), _value(scope, value)
    is_named_so = scope.unmarked(words).casefold() == heading.casefold()
    return scope.say(P.END) if is_named_so else scope.voice.topic(heading, words)


def reason(scope: Scope, node: code.Require) -> str:
    """By its `refusal`, or its menu's, or else as it is written."""
    match bare(node.reason):
        case code.Format(parts):
            key = text_key(each if isinstance(each, str) else None for each in parts)
        case written:
            key = str(scope.fold(written))
    subjects = list(outward(scope.subject))
    return worded(scope, subjects, Verb.REFUSAL, own_arguments(scope), key) or text(scope, node.reason)


def own_arguments(scope: Scope) -> dict[str, Meaning]:
    inputs = scope.locals.routine.inputs if scope.locals.routine else ()
    return {each.local.name: Said(scope.term(each.local)) for each in inputs}


def _value(scope: Scope, value: code.Expr) -> str:
    """The box of a call already has its title."""
    value = bare(value)
    if isinstance(value, code.Call) and value.effect:
        return _means(scope, value) or scope.say(P.ITS_RESULT)
    return expressions.truth_or_noun(scope, value)


def _means(scope: Scope, call: code.Call) -> str | None:
    return worded(scope, [call.name], Verb.MEANS, dict(scope.arguments(call.name, call.arguments)))


def _naming(scope: Scope, local: code.Local, value: code.Expr, is_again: bool = False) -> str:
    term, value = scope.term(local), bare(value)
    value = value.items[0] if isinstance(value, code.ListOfItems) and len(value.items) == 1 else value
    itself = claim(scope, code.Variable(local, span=value.span, type=local.type))
    if code.has_effect(value) and not isinstance(value, code.New):
        return scope.say(P.NOTE_WHETHER if local.type is Plain.BOOL else P.CALL_IT, term=term, condition=itself.holds)
    if local.type is Plain.BOOL and isinstance(truth := scope.fold(value), bool):
        return scope.say(P.NOW, condition=itself.stated(truth))
    if is_too_long_to_define(value) or (words := _value(scope, value)) == term:
        return scope.say(P.WORK_OUT, term=term)
    is_update = is_again and (uses(local, value) or isinstance(value, code.Literal))
    if is_update and not isinstance(local.type, ListOf):  # whose term may be a plural
        return scope.say(P.BECOMES, what=term, value=words)
    return scope.voice.topic(term, words)


def _update(node: code.Assign) -> tuple[bool, code.Expr] | None:
    """For `+=` and `-=`, however they were spelt: whether it adds, and how much."""
    match bare(node.value):
        case code.Binary(Operator.ADD | Operator.SUBTRACT as operator, left, right) if not node.indexes:
            return (operator is Operator.ADD, right) if bare(left) == node.place else None
    return None


def _assignment(scope: Scope, node: code.Assign) -> str:
    place, update = node.place, _update(node)
    if isinstance(place, code.Read) and not node.indexes and (said := _change(scope, place, node.value, update)):
        return said
    if isinstance(place, code.Variable) and not node.indexes and not update:
        return _naming(scope, place.local, node.value, is_again=True)
    target: code.Expr = place
    for index in node.indexes:
        target = code.Builtin(Native.INDEX, (target, index), span=node.span, type=Plain.UNKNOWN)
    if place.type is Plain.BOOL and isinstance(place, code.Read):
        return scope.voice.topic(scope.say(P.WHETHER, condition=claim(scope, place).holds), _value(scope, node.value))
    what = noun(scope, target)
    match bare(node.value):
        case code.Builtin(Native.MAX | Native.MIN as native, (code.ListOfItems((old, limit)),)) if bare(old) == place:
            return scope.say(P.RAISE if native is Native.MAX else P.LOWER, what=what, value=operand(scope, limit))
    if update:
        return scope.say(P.ADD if update[0] else P.SUBTRACT, amount=_value(scope, update[1]), what=what)
    if scope.fold(node.value) in (None, ()):
        return scope.say(P.CLEAR, what=what)
    return scope.say(P.BECOMES, what=what, value=_value(scope, node.value))


def _change(scope: Scope, place: code.Read, value: code.Expr, update: tuple[bool, code.Expr] | None) -> str | None:
    """By the slot's words, or as what is done to a counter."""
    new, subjects = scope.fold(value), scope.subjects(place.slot, place.owner)
    names = _changed(scope, place, value, update)
    verbs = [Verb.CLEARED] if new is False else [Verb.CLEARED, Verb.SET] if is_blank(new) else [Verb.SET]
    if new is UNDECIDED and (place.slot.type is Plain.BOOL or (update and not update[0])):
        verbs = []  # it may as well be cleared
    for verb in [*verbs, Verb.CHANGES]:
        if said := worded(scope, subjects, verb, names):
            return said
    who = noun(scope, place.owner) if place.owner else ""
    if place.slot.key == HEX:
        return scope.say(Phrase.DO_LIFT if new is None else Phrase.DO_MOVE, units=who, hex=noun(scope, value))
    if not isinstance(new, bool):
        return None
    if place.slot.key == REMOVED:
        return scope.say(Phrase.DO_REMOVE if new else Phrase.DO_BRING, unit=who)
    if not who or worded(scope, subjects, Verb.HOLDS, names, "" if new else NEGATED):
        return scope.say(P.NOW, condition=claim(scope, place).stated(new))
    return scope.say(
        Phrase.DO_MARK if new else Phrase.DO_UNMARK, who=who, what=scope.slot_noun(place.slot, place.owner)
    )


def _changed(
    scope: Scope, place: code.Read, value: code.Expr, update: tuple[bool, code.Expr] | None
) -> dict[str, Meaning]:
    """What the texts of a change can read."""
    names: dict[str, Meaning] = {"value": Alias(value, scope), "old": Alias(place, scope)}
    if place.owner:
        names["it"] = Alias(place.owner, scope)
    if isinstance(truth := scope.fold(value), bool):
        names["old"] = Said("", not truth)
    if update is None:
        return names
    adds, amount = update
    if isinstance(place.slot.type, ListOf):
        moved, still = Alias(amount, scope), Said("", ())
        return {**names, "gained": moved if adds else still, "lost": still if adds else moved}
    if isinstance(by := scope.fold(amount), int | Fraction):
        names["old"] = Said(noun(scope, place), Offset(0))
        names["value"] = Said(noun(scope, value), Offset(by if adds else -by))
        names["change"] = Said("", max(by, -by))
    return names


# Loops


def each_of(scope: Scope, loop: code.For) -> str:
    if is_intricate(loop.source):
        return scope.say(P.FOR_EACH, item=scope.unmarked(scope.term(loop.local)))
    source = bare(loop.source)
    if code.has_effect(source):
        return scope.say(P.FOR_EACH_CHOSEN, item=scope.unmarked(scope.term(loop.local)))
    return scope.say(P.FOR_EACH, item=expressions.ranging(scope, code.Clause(loop.local, source, None)))


def plain_loop(scope: Scope, loop: code.For) -> Iterator[DiagramText]:
    """One that does not fork. If it can, it says "each of …" in place of its item."""
    if len(loop.body) == 1 and uses(loop.local, loop.body) == 1 and not is_intricate(loop.source):
        each = scope.say(P.EACH_OF, items=operand(scope, loop.source))
        if in_place(said := instruction(scope.where(loop.local, Said(each)), loop.body[0]), each):
            yield DiagramText(capitalised(said))
            return
    lines = (instruction(scope, each) for each in loop.body)
    yield DiagramText(scope.say(P.FOR_EACH_DO, each=each_of(scope, loop)), TextTone.SAID)
    yield from (DiagramText(scope.say(P.BULLET, text=capitalised(each))) for each in lines if each)


# Effects


def headlines(scope: Scope, effects: Sequence[code.Node]) -> Iterator[DiagramText]:
    """In the order in which they happen."""
    for effect in sorted(effects, key=lambda each: (each.span.end, -each.span.start)):
        title, *details = _headline(scope, effect)
        yield DiagramText(capitalised(title), TextTone.TITLE)
        yield from (DiagramText(capitalised(each)) for each in details if each)


def _headline(scope: Scope, effect: code.Node) -> Sequence[str]:
    match effect:
        case code.Roll():
            return _roll(scope, effect)
        case code.Draw(source):
            return scope.say(Phrase.DRAW, cup=noun(scope, source)), ""
        case code.Manual(prompt):
            return text(scope, prompt), ""
        case code.Ask(side, prompt):
            return text(scope, prompt), scope.say(P.DECIDES, side=noun(scope, side))
        case code.Choose() | code.ChooseSome() | code.ChooseAction():
            return text(scope, effect.prompt), _choice(scope, effect)
        case code.Do(code.ActionOf(menu, action)):
            return scope.title(f"{menu.menu}.{action}"), ""
        case code.Call():
            return call(scope, effect)
    return scope.say(P.CARRY_OUT), ""


def call(scope: Scope, node: code.Call) -> Sequence[str]:
    """Its title, and who does what in it. The `means` of one with no result says both."""
    if node.type is Plain.NOTHING and (means := _means(scope, node)):
        return [means]
    names = dict(scope.arguments(node.name, node.arguments))
    told = worded(scope, [node.name], Verb.BEGINS, names) or worded(scope, [node.name], Verb.ROLLS, names)
    given = [each for each in node.arguments if not (is_intricate(each.value) or _calls(each.value))]
    if told:  # a number is the one thing that it cannot have told
        given = [each for each in given if is_numeric(each.value.type)]
    return [scope.title(node.name), *([told] if told else []), *_call_details(scope, node.name, given)]


def _calls(node: code.Expr) -> bool:
    return any(isinstance(each, code.Call) and each.effect for each in code.walk(node))


def _roll(scope: Scope, node: code.Roll) -> Sequence[str]:
    """What has to be worked out, of the die and the number, stands under its headline."""
    die, count = noun(scope, node.die), scope.fold(node.count) if node.count else 1
    which = scope.say(P.WHICH_DIE, die=die)
    if count == 1:
        return [scope.say(Phrase.ROLL, dice=die)] if is_known(scope.fold(node.die)) else [scope.say(P.ROLL_ONE), which]
    if isinstance(count, int) and not node.pool and die == scope.fold(node.die):
        return [scope.say(Phrase.ROLL, dice=f"{count}{die}")]
    if isinstance(count, int) or node.count is None:
        return [scope.say(P.ROLL_DICE if node.pool else P.ROLL_AND_ADD, count=count), which]
    how_many = scope.say(P.HOW_MANY_DICE, count=noun(scope, node.count))
    return [scope.say(P.ROLL_SOME if node.pool else P.ROLL_SOME_AND_ADD), how_many, which]


def _choice(scope: Scope, node: code.Choose | code.ChooseSome | code.ChooseAction) -> str:
    side, options = noun(scope, node.side), node.menu if isinstance(node, code.ChooseAction) else node.options
    options = node.offered if isinstance(node, code.Choose) else options
    is_optional = not isinstance(node, code.ChooseSome) and node.optional
    if is_intricate(options):
        return scope.say(P.MAY_CHOOSE if is_optional else P.CHOOSES, side=side)
    holes = {"side": side, "options": noun(scope, options)}
    if not isinstance(node, code.ChooseSome):
        return scope.say(P.MAY_CHOOSE_FROM if is_optional else P.CHOOSES_FROM, **holes)
    match node.low, node.high:
        case code.Typed() as low, code.Builtin(Native.COUNT, (items,)) if items == node.options:
            return scope.say(P.CHOOSES_SOME, number=scope.say(P.AT_LEAST, b=operand(scope, low)), **holes)
        case code.Typed() as low, code.Typed() as high:
            number = scope.say(P.RANGE, low=operand(scope, low), high=operand(scope, high))
            return scope.say(P.CHOOSES_SOME, number=number, **holes)
        case code.Typed() as low, None:
            return scope.say(P.CHOOSES_SOME, number=operand(scope, low), **holes)
    return scope.say(P.CHOOSES_ANY, **holes)


# Modifiers


def modifier_lists(scope: Scope, part: object) -> Iterator[DiagramText]:
    """For each modifier list that some code uses, what is on it."""
    for name in dict.fromkeys(node.name for node in code.walk(part) if isinstance(node, code.Call)):
        lines = list(itertools.islice(_modifiers(scope, name), _MOST_MODIFIERS + 1))
        if 0 < len(lines) <= _MOST_MODIFIERS:
            yield DiagramText(scope.title(name), TextTone.TITLE)
            yield from (DiagramText(scope.say(P.BULLET, text=each)) for each in lines)


def total_of_these(scope: Scope, node: code.Node) -> str:
    """Of a statement that only names the total of the list above it."""
    match node:
        case code.Let(local, value) | code.Assign(code.Variable(local), value, ()):
            called = scope.book.routines[used.name] if isinstance(used := bare(value), code.Call) else None
            if isinstance(called, Modifiers) and called.combine is Combine.SUM:
                titles = [each.words for each in modifier_lists(scope, value) if each.tone is TextTone.TITLE]
                if titles == [scope.title(called.signature.name)]:
                    return scope.voice.topic(scope.term(local), scope.say(P.TOTAL_OF_THESE))
    return ""


def _modifiers(scope: Scope, name: str, outer: tuple[str, ...] = ()) -> Iterator[str]:
    """A line that is just the total of another list gives way to the lines of that."""
    routine, vocabulary = scope.book.routines[name], scope.book.schema.vocabulary
    if not isinstance(routine, Modifiers) or vocabulary.hides(name) or name in outer or len(outer) > _MOST_MODIFIERS:
        return
    scope = Scope.of(scope.book, scope.voice, name)
    for line in routine.lines:
        if not line.condition and (sublist := vocabulary.sublists.get((name, line.label))):
            yield from _modifiers(scope, sublist, (*outer, name))
        elif (value := _amount(scope, line.amount)) != 0 or routine.combine is not Combine.SUM:
            label, amount = modifier_label(scope, line.label), bare(line.amount)
            if isinstance(value, int | Fraction):
                yield (
                    scope.say(Phrase.KEY, name=label, value=signed(value))
                    if routine.combine is Combine.SUM
                    else scope.voice.topic(label, figure(value))
                )
            else:
                yield scope.voice.topic(label, noun(scope, amount)) if isinstance(amount, code.Read) else label


def _amount(scope: Scope, node: code.Expr) -> Folded:
    """A cell of a table is as good as a number, if its keys are constants."""
    node = bare(node)
    is_cell = isinstance(node, code.Call) and isinstance(scope.book.routines[node.name], Table)
    return attrs.evolve(scope, looks_up=is_cell).fold(node)


def modifier_label(scope: Scope, label: str) -> str:
    """A text that shows its `{amount}` is passed over, since the amount stands beside it."""
    return worded(scope, [scope.subject], Verb.LABEL, own_arguments(scope), label) or scope.voice.translated(label)


def _call_details(scope: Scope, routine: str, given: Sequence[code.Argument]) -> Iterator[str]:
    """Whom a flowchart is called for, and then a line for each of its other arguments."""
    callee, said = Scope.of(scope.book, scope.voice, routine), list(expressions.said_arguments(scope, routine, given))
    somebodies = [words for parameter, words in said if _is_somebody(scope, parameter.type)]
    if somebodies:
        yield scope.say(P.FOR, arguments=scope.voice.listed(dict.fromkeys(somebodies)))
    for parameter, words in said:
        if words not in somebodies and not callee.is_unnamed(parameter):
            yield words if (term := callee.term(parameter)) == words else scope.voice.topic(term, words)


def _is_somebody(scope: Scope, type_: Type) -> bool:
    inner = without_none(type_.item if isinstance(type_, ListOf) else type_)
    return isinstance(inner, KindType) or inner == scope.book.schema.sides
