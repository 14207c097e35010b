"""Finds the rolls, decisions and calls in some code, and the kind of node that they make of it."""

from collections.abc import Sequence

from rulesdsl.book import code
from rulesdsl.book.code import menu_of
from rulesdsl.render.flow.model import NodeKind

DECISIONS = (code.Ask, code.Choose, code.ChooseSome, code.ChooseAction)


def effects_in(part: object) -> list[code.Node]:
    """Those that a player has a hand in, the outermost first."""
    return [node for node in code.walk(part) if code.has_effect(node) and not isinstance(node, code.New)]


def kind_of(effects: Sequence[code.Node]) -> NodeKind:
    """What the players themselves must do comes first, since that is where they look for their place."""
    for kind, sorts in (
        (NodeKind.CHOICE, DECISIONS),
        (NodeKind.MANUAL, code.Manual),
        (NodeKind.ROLL, (code.Roll, code.Draw)),
    ):
        if any(isinstance(effect, sorts) for effect in effects):
            return kind
    return NodeKind.CALL if effects else NodeKind.PLAIN


def calls_in(effects: Sequence[code.Node]) -> tuple[str, ...]:
    flowcharts = [effect.name for effect in effects if isinstance(effect, code.Call)]
    menus = [menu_of(effect.deed) for effect in effects if isinstance(effect, code.Do)]
    return tuple(dict.fromkeys(flowcharts + menus))
