"""Lowers pure expressions to Python expressions."""

import ast
from collections.abc import Sequence

from rulesdsl.book import code
from rulesdsl.book.code import Operator
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Form
from rulesdsl.book.types import (
    EnumType,
    Faces,
    KindType,
    ListOf,
    MenuType,
    Plain,
    Range,
    Type,
    is_whole,
    list_depth,
    without_none,
)
from rulesdsl.engine.lower import builtins, comprehensions, inline_checks, inlining
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.module import local_name
from rulesdsl.engine.lower.scope import LoweringScope
from rulesdsl.engine.runtime import menus, recall, tables, values
from rulesdsl.engine.sites import Role, Site
from rulesdsl.kernel.world import ABSENT

_ARITHMETIC: dict[Operator, type[ast.operator]] = {
    Operator.ADD: ast.Add,
    Operator.SUBTRACT: ast.Sub,
    Operator.MULTIPLY: ast.Mult,
    Operator.FLOOR_DIVIDE: ast.FloorDiv,
    Operator.REMAINDER: ast.Mod,
}
_ORDERINGS: dict[Operator, type[ast.cmpop]] = {
    Operator.LESS: ast.Lt,
    Operator.AT_MOST: ast.LtE,
    Operator.GREATER: ast.Gt,
    Operator.AT_LEAST: ast.GtE,
}


def _is_way_along(node: code.Expr) -> bool:
    """`passage.fraction`, which cannot fail. It is slow to multiply, and on level ground is multiplied by nothing."""
    match node:
        case code.Builtin(code.Native.PASSAGE_FRACTION, (code.Variable(),)):
            return True
    return False


def _is_small(node: code.Expr) -> bool:
    """Whole, and known to be of ordinary size."""
    if isinstance(node, code.Literal):
        return isinstance(node.value, int) and abs(node.value) < 1 << 32
    return isinstance(node.type, Faces) or (isinstance(node.type, Range) and node.type.high - node.type.low < 1 << 32)


class Expressions(LoweringScope):
    """Mutable. Lowers the expressions of one routine."""

    def lower(self, node: code.Expr) -> ast.expr:
        if id(node) in self.ready:
            return py.name(self.ready.pop(id(node)))
        lowered = self._lower(node)
        return lowered if isinstance(lowered, ast.Name | ast.Constant) else self.placed(node, lowered)

    def _lower(self, node: code.Expr) -> ast.expr:
        module = self.module
        match node:
            case code.Literal(value):
                return self.reaching(self._mentions(node), module.value(value))
            case code.Format():
                return self._format(node)
            case code.Variable() | code.Read() | code.AttributeOf() | code.ArgumentOf():
                return self._access(node)
            case code.ListOfItems(items):
                return self.sized(py.pack(self.each(items)), node.type, grows=False)
            case code.Comprehension(_, clauses):
                return self.sized(
                    comprehensions.called(self, node, comprehensions.Goal.LIST), node.type, grows=len(clauses) > 1
                )
            case code.Lambda(parameters, body):
                return py.lambda_([local_name(parameter) for parameter in parameters], self.lower(body))
            case code.Binary():
                return self._binary(node)
            case code.Logic(conjunction, operands):
                return ast.BoolOp(ast.And() if conjunction else ast.Or(), self.each(operands))
            case code.Conditional(condition, then, otherwise):
                return ast.IfExp(self.lower(condition), self.lower(then), self.lower(otherwise))
            case code.Is() | code.Fit():
                return self._type_check(node)
            case code.Builtin():
                return builtins.lower(self, node)
            case code.Call(effect=False):
                return self._call(node)
            case code.MenuOf(menu, arguments):
                return py.call(py.name(module.routine(menu)), py.world(), *self.arguments(menu, arguments))
            case code.ActionOf(menu, action, own):
                arguments_ = ast.BinOp(self.lower(menu), ast.Add(), py.pack(self.each(own)))
                return module.deed(menu.menu, action, arguments_)
        raise AssertionError(f"the checker let an effect into pure code: {node}")

    def _format(self, node: code.Format) -> ast.expr:
        module, parts = self.module, node.parts
        if isinstance(node, code.Shown) or module.mode.traced:
            holes = [part for part in parts if not isinstance(part, str)]
            words = module.keep(tuple(part if isinstance(part, str) else None for part in parts))
            types = module.keep(tuple(hole.type for hole in holes))
            return module.run(values.quote, words, types, *map(self.lower, holes))
        pieces = [py.constant(part) if isinstance(part, str) else self.lower(part) for part in parts]
        return module.run(values.join, *pieces)

    def _access(self, node: code.Variable | code.Read | code.AttributeOf | code.ArgumentOf) -> ast.expr:
        match node:
            case code.Variable(local):
                return self.variable(local_name(local))
            case code.Read(slot, owner):
                read = py.item(py.world(), py.cell(slot.key, self.lower(owner) if owner else None))
                return self.reaching(self.slot_sites(slot), read)
            case code.AttributeOf():
                return self._attribute(node)
            case code.ArgumentOf(deed, index):
                return py.item(py.attribute(self.lower(deed), "arguments"), py.constant(index))

    def _type_check(self, node: code.Is | code.Fit) -> ast.expr:
        """A test of a value's kind, or a check of its range, at run time."""
        module = self.module
        match node:
            case code.Is(subject, KindType(kind)):
                return inline_checks.is_kind(module, self.lower(subject), kind)
            case code.Is(subject, MenuType(_, action)):
                return inline_checks.is_action(self.lower(subject), action)
            case code.Fit(value, Range(low, high), holder):
                return inline_checks.fit_range(module, self.lower(value), low, high, holder)
            case code.Fit(value, into, holder):
                return module.call(values.fit, self.lower(value), module.keep(into), py.constant(holder))
        raise AssertionError(f"`is` names neither a kind nor an action: {node}")

    def arguments(self, callee: str, arguments: Sequence[code.Argument]) -> list[ast.expr]:
        given = {argument.index: self.lower(argument.value) for argument in arguments}
        inputs = self.module.book.routines[callee].inputs
        return [given.get(index) or self._left_out(each.default) for index, each in enumerate(inputs)]

    def _left_out(self, default: code.Expr | None) -> ast.expr:
        """The callee works out a default, unless nobody could tell that it had not."""
        if self.module.mode.unattended and isinstance(default, code.Literal):
            return self.module.value(default.value)
        return self.absent()

    def absent(self) -> ast.expr:
        return self.module.shared(ABSENT, lambda: ABSENT)

    def _call(self, node: code.Call) -> ast.expr:
        callee = self.module.book.routines[node.name]
        if isinstance(callee, Define) and callee.signature.form is Form.CONST and not self.module.mode.covered:
            match callee.body:
                case (code.Return(code.Literal(value)),):
                    return self.module.value(value)
        if inlining.fits(self.module, node.name):
            return inlining.written_in_line(self, Expressions(self.module, node.name, callee.signature.about), node)
        function = py.name(self.module.routine(node.name))
        indexes = [argument.index for argument in node.arguments]
        if indexes == sorted(indexes):
            return py.call(function, py.world(), *self.arguments(node.name, node.arguments))
        # Python evaluates keyword arguments as they are written, which is the order that we promise.
        names = [local_name(each.local) for each in callee.inputs]
        keywords = [ast.keyword(names[argument.index], self.lower(argument.value)) for argument in node.arguments]
        keywords += [ast.keyword(name, self.absent()) for index, name in enumerate(names) if index not in indexes]
        return ast.Call(function, [py.world()], keywords)

    def sized(self, items: ast.expr, type_: Type, grows: bool) -> ast.expr:
        depth = list_depth(type_)
        if depth > 1:
            return self.module.run(values.sized, items, py.constant(depth))
        return inline_checks.sized(self.module, items) if grows else items

    def _binary(self, node: code.Binary) -> ast.expr:
        module, operator = self.module, node.operator
        if operator in (Operator.IN, Operator.NOT_IN):
            return self._membership(node)
        match node:
            case code.Binary(_, code.Builtin(code.Native.REFUSAL, (subject,)) as left_, code.Literal(None)):
                if id(left_) not in self.ready:  # nobody reads the reason, so it needs no words
                    is_legal = self.placed(left_, builtins.tried(self, subject, menus.is_legal))
                    return is_legal if operator is Operator.EQUAL else py.negation(is_legal)
        left, right = self.lower(node.left), self.lower(node.right)
        if operator in (Operator.EQUAL, Operator.UNEQUAL):
            equal = operator is Operator.EQUAL
            if isinstance(right, ast.Constant) and right.value is None and isinstance(left, ast.Name):
                return py.compare(left, ast.Is() if equal else ast.IsNot(), right)
            is_empty = isinstance(right, ast.Tuple) and not right.elts
            if isinstance(node.left.type, ListOf) and isinstance(node.right.type, ListOf) and not is_empty:
                left = inline_checks.scanned(module, left)
            return py.compare(left, ast.Eq() if equal else ast.NotEq(), right)
        if operator in _ORDERINGS:
            if isinstance(node.left.type, EnumType):
                left, right = (py.item(module.ranks(node.left.type), side) for side in (left, right))
            return py.compare(left, _ORDERINGS[operator](), right)
        if operator is Operator.THROUGH:
            return module.run(values.through, left, right)
        if operator is Operator.DIVIDE:
            return module.run(values.divide, left, right)
        if node.type is Plain.TEXT:
            return module.run(values.join, left, right)
        if isinstance(node.type, ListOf):
            if operator is Operator.SUBTRACT:
                return module.run(values.without, left, right)
            return self.sized(ast.BinOp(left, ast.Add(), right), node.type, grows=True)
        if operator is Operator.MULTIPLY and _is_way_along(node.right):
            return self._bounded(node, inline_checks.product_unless_zero(left, right))
        return self._bounded(node, ast.BinOp(left, _ARITHMETIC[operator](), right))

    def _bounded(self, node: code.Binary, result: ast.expr) -> ast.expr:
        """Check the size of a number, unless this operation cannot make it grow quickly."""
        if not is_whole(node.type):
            return inline_checks.bounded_number(self.module, result)
        small = [_is_small(node.left), _is_small(node.right)]
        shrinks = node.operator in (Operator.FLOOR_DIVIDE, Operator.REMAINDER) and is_whole(node.right.type)
        if shrinks or (all(small) if node.operator is Operator.MULTIPLY else any(small)):
            return result
        return inline_checks.bounded_int(self.module, result)

    def _membership(self, node: code.Binary) -> ast.expr:
        sought, right = self.lower(node.left), node.right
        if id(right) in self.ready or isinstance(right, code.ListOfItems):
            among = self.lower(right)
        elif isinstance(right, code.Binary) and right.operator is Operator.THROUGH:
            # No list is made, so `n in 1..1000000000` costs nothing.
            found = self.module.call(values.is_between, sought, self.lower(right.left), self.lower(right.right))
            return found if node.operator is Operator.IN else py.negation(found)
        else:
            long = recall.members if list_depth(right.type) == 1 else values.scanned
            among = inline_checks.scanned(self.module, self.lower(right), long=long)
        return py.compare(sought, ast.In() if node.operator is Operator.IN else ast.NotIn(), among)

    def _attribute(self, node: code.AttributeOf) -> ast.expr:
        module, enum = self.module, self.module.schema.enums[node.enum]
        column = module.shared((node.enum, node.attribute), lambda: dict(enum.attributes[node.attribute].values))
        member = self.lower(node.member)
        if module.mode.covered:
            rows = module.shared(("rows", node.enum), lambda: self._rows(node.enum))
            member = self.reaching([module.declared(node.enum, enum.about)], module.run(tables.reach_row, rows, member))
        return py.item(column, member)

    def _rows(self, enum: str) -> dict[str, Site]:
        rows = self.module.schema.enums[enum].rows.items()
        return {
            member: self.module.to_cover((enum, member), Site(about.span, enum, None, about, Role.ROW))
            for member, about in rows
        }

    def _mentions(self, node: code.Literal) -> list[Site]:
        module, type_, name = self.module, without_none(node.type), str(node.value)
        if not module.mode.covered:
            return []
        if type_ is Plain.DIE and name in module.schema.dice:
            return [module.declared(name, module.schema.dice[name].about)]
        enum = module.schema.enums.get(type_.name) if isinstance(type_, EnumType) else None
        abouts = [enum.about, enum.rows[name]] if enum and name in enum.rows else []
        return [module.declared(name, about) for about in abouts]
