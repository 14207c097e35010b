"""Builds the pauses for rolls, draws and decisions, and rejects those that have no possible answer."""

import itertools
import re

from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.book.types import Type
from rulesdsl.engine.faults import DeadEnd, Fault, OverBudget
from rulesdsl.engine.pauses import Decision, Draw, Refusal, Roll, Selection
from rulesdsl.engine.runtime.values import Items, scanned
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, Value, to_text

_MOST_REASONS = 8


def roll(world: RunWorld, site: Site, count: int, die: str, pool: bool) -> Roll:
    if count < 0:
        raise Fault(f"a pool cannot have {count} dice", "use `max(0, …)` if a pool below zero means no dice")
    if count > world.base.limits.dice:
        raise OverBudget("dice", world.base.limits, "a roll has more than {} dice", "check how many are meant")
    declared = world.base.schema.dice.get(die)
    # A plain die that the rules never mention can still come from a scenario or a command line.
    faces = declared.faces if declared else tuple(range(1, int(re.sub(r"\D", "", die)) + 1))
    return Roll(site, die, faces, count, pool)


def draw(site: Site, source: str, items: Items, type_: Type, cell: Cell | None) -> Draw:
    if not items:
        raise DeadEnd(f"there is nothing in `{source}` to draw", f"test `count({source}) > 0` first")
    return Draw(site, source, items, type_, cell)


def choose(
    world: RunWorld, site: Site, side: str, prompt: str, options: Items, type_: Type, optional: bool, secret: bool
) -> Decision:
    offered = (*options, None) if optional else options
    distinct = offered if len(set(scanned(world, offered))) == len(offered) else tuple(dict.fromkeys(offered))
    if not distinct:
        raise DeadEnd(f'there is nothing to choose from for "{prompt}"', "test the list first, or write `may choose`")
    return Decision(site, side, prompt, distinct, type_, secret)


def choose_guarded(
    world: RunWorld,
    site: Site,
    side: str,
    prompt: str,
    judged: Items,
    guards: tuple[Site, ...],
    type_: Type,
    optional: bool,
    secret: bool,
) -> Decision:
    """`judged` is as `code.Choose.judged` gives it. An option that comes twice is offered if it passes once."""
    offered = dict.fromkeys(option for option, verdict in judged if not verdict)
    refused: dict[Value, Refusal] = {}
    for option, verdict in judged:
        if verdict and option not in offered and not (optional and option is None):
            refused.setdefault(option, Refusal(guards[verdict[0]], verdict[1]))
    if hasattr(world, "reached"):
        world.reached.update(each.site for each in refused.values())
    if refused and not (offered or optional):
        first = itertools.islice(refused.items(), _MOST_REASONS)
        reasons = "; ".join(f"{to_text(option)}: {refusal.reason}" for option, refusal in first)
        raise DeadEnd(f'every option is refused for "{prompt}" ({reasons})', "test first, or write `may choose`")
    decision = choose(world, site, side, prompt, tuple(offered), type_, optional, secret)
    decision.refused = tuple(refused.items())
    return decision


def select(
    site: Site, side: str, prompt: str, bounds: tuple[int, ...], options: Items, type_: Type, secret: bool
) -> Selection:
    """`bounds` is empty for `any of`, one number for exactly that many, or the two ends of a range."""
    low, high = (bounds[0], bounds[-1]) if bounds else (0, len(options))
    most = min(high, len(options))
    if max(low, 0) > most:
        wanted = f"{low}" if high == low else f"{low}..{high}"
        raise DeadEnd(f'{wanted} of {counted(len(options), "option")} cannot be chosen for "{prompt}"')
    return Selection(site, side, prompt, options, type_, max(low, 0), most, secret)
