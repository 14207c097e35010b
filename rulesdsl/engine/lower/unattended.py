"""Lowers effects for a program that nobody can pause: each is a call, which has its answer at once."""

import ast

from rulesdsl.book import code
from rulesdsl.book.types import values_of
from rulesdsl.engine import unattended
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.effect_summary import Traits
from rulesdsl.engine.lower.effects import MOST_LISTED, Effects
from rulesdsl.engine.program import BLOCKS, block_name
from rulesdsl.engine.runtime import menus
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Value


class UnattendedEffects(Effects):
    def before(self, traits: Traits) -> None:
        """No block is run twice: a fact ends the run."""

    def wait(self, node: code.Node, pause: ast.expr, certain: bool = False) -> ast.expr:
        return self._now(py.method(py.world(), "answer", pause))

    def enter(self, node: code.Node, entry: int, arguments: list[ast.expr], nothing: bool = False) -> ast.expr:
        return self._now(py.call(py.name(block_name(entry)), py.world(), *arguments))

    def carry_out(self, actions: ast.expr, deed: ast.expr, site: Site) -> ast.expr:
        action = py.item(py.name(BLOCKS), py.attribute(py.item(actions, py.attribute(deed, "kind")), "entry"))
        return self._now(py.call(action, py.world(), ast.Starred(py.attribute(deed, "arguments"), ast.Load())))

    def _now(self, value: ast.expr) -> ast.expr:
        return py.name(self.hold(value))

    def _effect(self, node: code.Expr) -> ast.expr | None:
        scope, module = self.scope, self.module
        match node:
            case code.Roll(code.Literal(str(die)), None, False):
                faces = module.schema.dice[die].faces
                self.graph.add([py.lower_on_world("fuel", unattended.WORK_PER_ANSWER)])
                place = py.method(py.attribute(py.world(), "dice"), "below", py.constant(len(faces)))
                return self._now(py.item(module.value(faces), place))
            case code.Ask() if (options := values_of(node.type, MOST_LISTED)) is not None:
                self._unput(node)
                return self._now(self._any_of(options))
            case code.Choose(_, _, listed, optional, ()):
                self._unput(node)
                offered = module.run(unattended.distinct, scope.lower(listed), py.constant(optional))
                return self._now(py.method(py.world(), "pick", offered, self._secret(node)))
            case code.ChooseAction(_, _, menu, optional):
                self._unput(node)
                terms = module.actions(menu.menu), scope.draft(menu), py.constant(optional), self._secret(node)
                return self._now(module.run(menus.built, *terms, py.attribute(py.world(), "pick")))
        return super()._effect(node)

    def _any_of(self, options: tuple[Value, ...]) -> ast.expr:
        """As `UnattendedWorld.pick`."""
        if len(options) < 2:
            return py.method(py.world(), "pick", self.module.value(options), py.constant(False))
        self.graph.add([py.lower_on_world("fuel", unattended.WORK_PER_ANSWER), py.lower_on_world("decisions", -1)])
        return py.item(self.module.value(options), py.method(py.world(), "random_place", py.constant(len(options))))

    def _question(self, node: code.Decision) -> list[ast.expr]:
        self._unput(node)
        return [self.scope.here(node), py.constant(None), py.constant("")]

    def _unput(self, node: code.Decision) -> None:
        """Nobody reads whose decision it is, or its prompt; but they are still worked out, since that may fail."""
        self.graph.add([line for part in (node.side, node.prompt) for line in self.scope.unread(part)])
