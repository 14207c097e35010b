"""Pretty-prints checked expressions for diagrams and aids, with less of a programmer's punctuation.

A prompt is left out, since a diagram shows it above: `choose side "Which?" from xs` becomes `side chooses from xs`.
"""

import enum
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from rulesdsl.base.numbers import Number, format_number
from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.schema import Schema
from rulesdsl.book.types import KindType, ListOf, MenuType, Plain, without_none
from rulesdsl.kernel.values import Home, to_text


class _Level(enum.IntEnum):
    """How tightly a form binds, as in the grammar."""

    CONDITIONAL = enum.auto()
    LOGIC = enum.auto()  # `and` and `or` share one, so that a mix of them is always bracketed
    NOT = enum.auto()
    COMPARISON = enum.auto()
    RANGE = enum.auto()
    SUM = enum.auto()
    PRODUCT = enum.auto()
    SIGN = enum.auto()
    EFFECT = enum.auto()
    OPERAND = enum.auto()


class _Printed(NamedTuple):
    text: str
    level: _Level = _Level.OPERAND


_OPERATORS = {
    Operator.ADD: (" + ", _Level.SUM),
    Operator.SUBTRACT: (" − ", _Level.SUM),
    Operator.MULTIPLY: (" × ", _Level.PRODUCT),
    Operator.DIVIDE: (" / ", _Level.PRODUCT),
    Operator.FLOOR_DIVIDE: (" // ", _Level.PRODUCT),
    Operator.REMAINDER: (" % ", _Level.PRODUCT),
    Operator.THROUGH: ("..", _Level.RANGE),
    Operator.EQUAL: (" = ", _Level.COMPARISON),
    Operator.UNEQUAL: (" ≠ ", _Level.COMPARISON),
    Operator.LESS: (" < ", _Level.COMPARISON),
    Operator.AT_MOST: (" ≤ ", _Level.COMPARISON),
    Operator.GREATER: (" > ", _Level.COMPARISON),
    Operator.AT_LEAST: (" ≥ ", _Level.COMPARISON),
    Operator.IN: (" in ", _Level.COMPARISON),
    Operator.NOT_IN: (" not in ", _Level.COMPARISON),
}
_WRITTEN_AS_FIELDS = {
    **{
        each: each.value
        for each in (Native.ID, Native.ON_MAP, Native.TERRAIN, Native.FEATURES, Native.ELEVATION, Native.KIND)
    },
    Native.COLUMN: "column",
    Native.ROW: "row",
    Native.HEX_OF: "hex",
    Native.SIDE_HEXES: "hexes",
    Native.SIDE_TERRAINS: "terrains",
    Native.PASSAGE_HEXES: "hexes",
    Native.PASSAGE_HEXSIDE: "hexside",
    Native.PASSAGE_SPINE: "spine",
    Native.PASSAGE_FRACTION: "fraction",
}


def name_words(name: str) -> str:
    """`in_command` as two words that stay on one line."""
    return re.sub(r"(?<=\w)_+(?=\w)", "\N{NO-BREAK SPACE}", name)


class Printer:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema

    def text(self, node: code.Expr) -> str:
        return self._print(node).text

    def argument(self, argument: code.Argument) -> str:
        value = self.text(argument.value)
        return f"{name_words(argument.name)}={value}" if argument.name else value

    def operand(self, node: code.Expr) -> str:
        """In brackets, unless it binds as tightly as a name."""
        return self._at(_Level.OPERAND, node)

    def _at(self, least: int, node: code.Expr) -> str:
        text, level = self._print(node)
        return text if level >= least else f"({text})"

    def _list(self, nodes: Iterable[code.Expr]) -> str:
        return ", ".join(map(self.text, nodes))

    def _print(self, node: code.Expr) -> _Printed:
        match node:
            case code.Fit(value):
                return self._print(value)
            case code.Literal():
                return _literal(node)
            case code.Binary():
                return self._binary(node)
            case code.Logic(conjunction, operands):
                word = " and " if conjunction else " or "
                return _Printed(word.join(self._at(_Level.NOT, each) for each in operands), _Level.LOGIC)
            case code.Conditional(condition, then, otherwise):
                first, test = self._at(_Level.LOGIC, then), self._at(_Level.LOGIC, condition)
                return _Printed(f"{first} if {test} else {self.text(otherwise)}", _Level.CONDITIONAL)
            case code.Lambda(parameters, body):
                names = ", ".join(name_words(each.name) for each in parameters)
                return _Printed(f"{names if node.is_key else f'({names})'} => {self.text(body)}", _Level.CONDITIONAL)
            case code.Is():
                return self._is(node, "is")
            case code.Builtin():
                return self._builtin(node)
            case code.Roll() | code.Draw() | code.Do() | code.Manual() | code.Ask():
                return _Printed(self._effect(node), _Level.EFFECT)
            case code.Choose() | code.ChooseSome() | code.ChooseAction():
                return _Printed(self._choice(node), _Level.NOT)  # it reads as a clause, so brackets help
        return _Printed(self._reference(node) or self._construction(node))

    def _reference(self, node: code.Expr) -> str:
        match node:
            case code.Variable(local):
                return name_words(local.name) or "it"  # the checker holds some values in locals with no name
            case code.Read(slot, None):
                return name_words(slot.name)
            case code.Read(slot, code.Typed() as owner) if slot.home is Home.STATE:
                return f"{name_words(slot.name)}[{self.text(owner)}]"
            case code.Read(slot, code.Typed() as owner):
                return f"{self.operand(owner)}.{name_words(slot.name)}"
            case code.Call(name, (argument,)) if field := self._schema.computed.get(name):
                return f"{self.operand(argument.value)}.{name_words(field.slot.name)}"
            case code.Call(name) if self._schema.declared_name(name) in self._schema.computed:
                return "base"
            case code.AttributeOf(_, attribute, member):
                return f"{self.operand(member)}.{name_words(attribute)}"
            case code.ArgumentOf(deed, index):
                parameter = self._schema.signatures[str(without_none(deed.type))].parameters[index]
                return f"{self.operand(deed)}.{name_words(parameter.name)}"
        return ""

    def _construction(self, node: code.Expr) -> str:
        match node:
            case code.Format(parts):
                return "“" + "".join(it if isinstance(it, str) else f"{{{self.text(it)}}}" for it in parts) + "”"
            case code.ListOfItems(items):
                return f"[{self._list(items)}]"
            case code.Comprehension():
                return f"[{self._comprehension(node)}]"
            case code.Call(name, arguments) | code.MenuOf(name, arguments):
                spelt = "base" if self._schema.is_replaced(name) else name_words(name)
                return _called(spelt, ", ".join(map(self.argument, arguments)))
            case code.ActionOf(menu, action, arguments):
                return _called(f"{self.text(menu)}.{name_words(action)}", self._list(arguments))
        assert isinstance(node, code.New), node
        fields = ", ".join(f"{name_words(name)}={self.text(value)}" for name, value in node.fields)
        return _called(f"new {name_words(node.kind)}", fields)

    def _binary(self, node: code.Binary) -> _Printed:
        sign, level = _OPERATORS[node.operator]
        if node.operator in (Operator.EQUAL, Operator.UNEQUAL) and (absence := _absence(node.right)):
            verb = "is" if node.operator is Operator.EQUAL else "is not"
            return _Printed(f"{self._at(level + 1, node.left)} {verb} {absence}", level)
        if node.operator is Operator.DIVIDE and type(node.left) is type(node.right) is code.Literal:
            sign = "/"  # a fraction
        chains = level in (_Level.SUM, _Level.PRODUCT)
        left = self._at(level if chains else level + 1, node.left)
        return _Printed(f"{left}{sign}{self._at(level + 1, node.right)}", level)

    def _is(self, node: code.Is, verb: str) -> _Printed:
        what = node.what.action if isinstance(node.what, MenuType) and node.what.action else str(node.what)
        return _Printed(f"{self._at(_Level.RANGE, node.subject)} {verb} {name_words(what)}", _Level.COMPARISON)

    def _builtin(self, node: code.Builtin) -> _Printed:
        match node.native, node.arguments:
            case Native.NOT, (code.Is() as test,):
                return self._is(test, "is not")
            case Native.NOT, (operand,):
                return _Printed(f"not {self._at(_Level.RANGE, operand)}", _Level.NOT)
            case Native.NEGATE, (operand,):
                return _Printed(f"-{self._at(_Level.SIGN, operand)}", _Level.SIGN)
            case Native.INDEX, (items, index):
                return _Printed(f"{self.operand(items)}[{self.text(index)}]")
            case Native.EVERY_HEX, _:
                return _Printed("every(Hex)")
            case native, (owner,) if native in _WRITTEN_AS_FIELDS:
                return _Printed(f"{self.operand(owner)}.{name_words(_WRITTEN_AS_FIELDS[native])}")
        return _Printed(f"{name_words(node.native.value)}({self._arguments(node)})")

    def _arguments(self, node: code.Builtin) -> str:
        match node.native, node.arguments, node.type:
            case ((Native.EVERY | Native.UNITS_IN), arguments, ListOf(KindType(kind))):
                return ", ".join([*map(self.text, arguments), name_words(kind)])
            case ((Native.MIN | Native.MAX), (code.ListOfItems((_, _, *_) as items),), _):
                return self._list(items)
            case _, (code.Comprehension() as comprehension,), _:
                return self._comprehension(comprehension)
        return self._list(node.arguments)

    def _comprehension(self, node: code.Comprehension) -> str:
        parts = [self.text(node.item)]
        for clause in node.clauses:
            parts.append(f"for {name_words(clause.local.name)} in {self._at(_Level.LOGIC, clause.source)}")
            if clause.condition:
                parts.append(f"if {self._at(_Level.LOGIC, clause.condition)}")
        return " ".join(parts)

    def _effect(self, node: code.Roll | code.Draw | code.Do | code.Manual | code.Ask) -> str:
        match node:
            case code.Roll(die, code.Typed() as count, pool):
                return f"roll {self.operand(count)}{' of ' if pool else ''}{self.operand(die)}"
            case code.Roll(die):
                return f"roll {self.operand(die)}"
            case code.Draw(source):
                return f"draw from {self.operand(source)}"
            case code.Do(deed):
                return f"do {self._at(_Level.EFFECT, deed)}"
            case code.Ask(side):
                return f"the answer of {self.operand(side)}"
        return "the answer"

    def _choice(self, node: code.Choose | code.ChooseSome | code.ChooseAction) -> str:
        side = self.operand(node.side)
        if isinstance(node, code.ChooseSome):
            size = "..".join(self.operand(each) for each in (node.low, node.high) if each) or "any"
            return f"{side} chooses {size} of {self.operand(node.options)}"
        options = node.offered if isinstance(node, code.Choose) else node.menu
        return f"{side} {'may choose' if node.optional else 'chooses'} from {self.operand(options)}"


def _called(callee: str, arguments: str) -> str:
    return f"{callee}({arguments})" if arguments else callee


def _absence(node: code.Expr) -> str:
    match node:
        case code.Literal(None):
            return "none"
        case code.ListOfItems(()):
            return "empty"
    return ""


def _literal(node: code.Literal) -> _Printed:
    match node.value, node.type:
        case tuple(), ListOf(item):
            return _Printed(f"every({name_words(str(item))})")
        case str(text), Plain.TEXT:
            return _Printed(f"“{text}”")
        case Fraction() as number, _:
            return _Printed(decimal_text(number))
    return _Printed(name_words(to_text(node.value)))


def decimal_text(number: Number) -> str:
    """With a point, if that can be exact."""
    is_decimal = number.denominator > 1 and 10 ** number.denominator.bit_length() % number.denominator == 0
    return format(Decimal(number.numerator) / number.denominator, "f") if is_decimal else format_number(number)
