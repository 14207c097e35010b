"""Finds the pools and hands of a routine, and the code that each can reach."""

import collections
import contextlib
import itertools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.pool_readers import terms
from rulesdsl.book.analysis.pool_readers.folds import Fold
from rulesdsl.book.analysis.pool_readers.model import Readers
from rulesdsl.book.analysis.pool_readers.terms import Order, View
from rulesdsl.book.analysis.pool_readers.uses import ReadWhole, Uses
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Flowchart, Menu, steps_of

_MOST_TOGETHER = 4  # pools
_MOST_WORK = 50_000  # the nodes of a routine, times those of its pools that are looked into


@attrs.frozen
class _Site:
    chance: code.Roll | code.Draw
    whole: code.Node  # what makes the pool: the roll itself, or the loop that deals it
    block: code.Block
    at: int  # the statement that holds it
    hand: code.Local | None = None  # that a `for` adds to
    is_sorted: bool = False  # as it does so


def pool_readers(routine: Flowchart | Menu) -> dict[int, Readers]:
    """By the id of a roll or draw. One whose results may all be told apart is left out."""
    nodes = list(code.walk(routine))
    copies = collections.Counter(map(id, nodes))
    sites = (site for block in _blocks(routine, nodes) for site in _sites(block) if copies[id(site.chance)] == 1)
    found = {}
    for site in itertools.islice(sites, max(1, _MOST_WORK // max(1, len(nodes)))):
        together = _rolled_together(site)
        for count in range(1, len(together) + 1):
            with contextlib.suppress(ReadWhole):
                found[id(site.chance)] = _readers(routine, together[:count])
                break
    return found


def _top(routine: Flowchart | Menu) -> list[code.Block]:
    """The blocks that run at most once, and whose locals last to the end."""
    if isinstance(routine, Menu):
        return []
    return [routine.opening, routine.body] if routine.before else [(*routine.opening, *routine.body)]


def _blocks(routine: Flowchart | Menu, nodes: Sequence[code.Node]) -> Iterator[code.Block]:
    yield from _top(routine)
    yield from (step.body for step in steps_of(routine))
    for node in nodes:
        if isinstance(node, code.Branch | code.For | code.While | code.Secretly):
            yield node.body
        elif isinstance(node, code.If):
            yield node.otherwise


def _sites(block: code.Block) -> Iterator[_Site]:
    for at, statement in enumerate(block):
        if isinstance(statement, code.For) and (deal := _deal(statement, block, at)):
            yield deal
        for node in code.walk(_own_expressions(statement)):
            match node:
                case code.Roll(pool=True):
                    yield _Site(node, node, block, at)
                case code.Comprehension(code.Roll() | code.Draw() as item, (code.Clause(local, source, None),)):
                    if not code.has_effects(source) and _repeats(item, [local]):
                        yield _Site(item, node, block, at)


def _own_expressions(statement: code.Stmt) -> tuple[code.Node, ...]:
    if isinstance(statement, code.If):
        return tuple(branch.condition for branch in statement.branches)
    return tuple(part for part in code.parts_of(statement) if isinstance(part, code.Typed))


def _repeats(chance: code.Roll | code.Draw, varying: Sequence[code.Local]) -> bool:
    """Whether each round of a loop makes the same roll, or draws from the same list."""
    if isinstance(chance, code.Roll) and chance.pool:
        return False
    match chance:
        case code.Draw(code.Read(slot, owner)) if owner:
            for node in filter(terms.reads_world, code.walk(owner)):
                if not isinstance(node, code.Read) or node.slot.key == slot.key:
                    return False
    operands = tuple(code.parts_of(chance))
    return not code.has_effects(operands) and not terms.mentions(operands, (local.number for local in varying))


def _deal(loop: code.For, block: code.Block, at: int) -> _Site | None:
    """`for …: hand += [draw …]`, where the hand starts empty in this block."""
    match loop.body:
        case (code.Assign(code.Variable(hand), value, ()),):
            pass
        case _:
            return None
    longer = value.arguments[0] if _is_plain_sort(value) and isinstance(value, code.Builtin) else value
    match longer:
        case code.Binary(Operator.ADD, code.Variable(same), code.ListOfItems((code.Roll() | code.Draw() as item,))):
            starts = [each.value for each in code.lets_in(block[:at]) if each.local.number == hand.number]
            is_empty = any(isinstance(each, code.ListOfItems) and not each.items for each in starts)
            is_new = is_empty and not terms.mentions((block[:at], loop.source), [hand.number])
            if (
                is_new
                and same.number == hand.number
                and not code.has_effects(loop.source)
                and _repeats(item, [loop.local, hand])
            ):
                return _Site(item, loop, block, at, hand, longer is not value)
    return None


def _is_plain_sort(node: code.Expr) -> bool:
    return isinstance(node, code.Builtin) and node.native is Native.SORTED and len(node.arguments) == 1


def _stored(statement: code.Stmt) -> tuple[code.Local, code.Expr] | None:
    match statement:
        case code.Let(local, value) | code.Assign(code.Variable(local), value, ()):
            return local, value
    return None


def _rolled_together(first: _Site) -> list[_Site]:
    """With the pools of the next statements, as long as none has a say in what the next is."""
    found: list[_Site] = []
    held: list[code.Local] = []
    for at, statement in enumerate(first.block[first.at : first.at + _MOST_TOGETHER], first.at):
        local, roll = _stored(statement) or (None, None)
        if local is None or not (isinstance(roll, code.Roll) and roll.pool) or not (found or roll is first.chance):
            break
        operands = tuple(code.parts_of(roll))
        if found and (terms.mentions(statement, (each.number for each in held)) or code.has_effects(operands)):
            break
        found.append(_Site(roll, roll, first.block, at))
        held.append(local)
    return found or [first]


def _readers(routine: Flowchart | Menu, sites: Sequence[_Site]) -> Readers:
    first = sites[0]
    uses = Uses(len(sites), is_dealt=first.whole is not first.chance)
    known, block = uses.terms, first.block
    pools = [
        View(terms.variable(local, first.chance), Order.OTHER if uses.is_dealt else Order.DESCENDING, number)
        for number, local in enumerate(known.pools)
    ]
    uses.note_writes(first.chance)
    if isinstance(first.chance, code.Draw) and _is_needed_later(routine, first):
        uses.read(Fold.BAG, pools[0])

    held, after = _store(uses, sites, pools)
    last = _follow(uses, block, after, held)
    is_read_elsewhere = _follow_elsewhere(uses, routine, sites, held)

    readers = tuple(uses.readers)
    rounds = tuple(each.rounds for each in readers if each.rounds)
    closed = tuple(each.term for each in readers), tuple((each.source, each.places) for each in rounds)
    used = code.walk(block[first.at : last + 1])
    others = (node for node in used if code.has_effect(node) and not isinstance(node, code.Roll | code.Draw))
    return Readers(
        known.pools,
        known.sizes,
        known.captured(closed),
        readers,
        uses.is_dealt,
        any(map(terms.reads_world, code.walk(closed))),
        is_read_elsewhere or any(others),
    )


def _store(uses: Uses, sites: Sequence[_Site], pools: Sequence[View]) -> tuple[dict[int, list[View]], int]:
    """Put each pool where it goes. It gives the views of each local, and the statement to go on from."""
    known, first = uses.terms, sites[0]
    stored = _stored(first.block[first.at])
    if first.hand:
        known.views[first.hand.number] = pools[0]
        if first.is_sorted:
            hand = terms.variable(first.hand, first.chance)
            in_order = code.Builtin(Native.SORTED, (hand,), span=hand.span, type=hand.type)
            if not uses.bind(first.hand, in_order):
                uses.read(Fold.BAG, known.views.pop(first.hand.number))
                known.changed.add(first.hand.number)
    elif stored and stored[1] is first.whole:
        for site, pool in zip(sites, pools, strict=True):
            local, _ = _stored(site.block[site.at]) or stored
            known.views[local.number] = pool
    else:
        known.made[id(first.whole)] = pools[0]
        return {}, first.at
    return {key: [view] for key, view in known.views.items()}, sites[-1].at + 1


def _follow(uses: Uses, block: code.Block, start: int, held: dict[int, list[View]]) -> int:
    """Through the rest of a block. It gives the last statement that uses a pool."""
    known, last = uses.terms, start - 1
    own = {each.local.number for each in code.lets_in(block)}
    for at, statement in enumerate(block[start:], start):
        last = at if known.touches(statement) else last
        local, value = _stored(statement) or (None, None)
        if not (local and value and local.number in own and uses.bind(local, value)):
            uses.visit(statement)
        if local and local.number in known.views:
            held.setdefault(local.number, []).append(known.views[local.number])
    return last


def _follow_elsewhere(
    uses: Uses, routine: Flowchart | Menu, sites: Sequence[_Site], held: dict[int, list[View]]
) -> bool:
    """Through the rest of the routine, which may run in any order. It tells whether that uses a pool."""
    known, first = uses.terms, sites[0]
    followed = first.block[first.at :]
    inside = {id(node) for node in code.walk(followed)}
    declared = {each.local.number for each in code.lets_in(first.block)}
    # In a loop, the pool of one round may have a say in the next round's roll.
    if terms.mentions(tuple(site.chance for site in sites), held.keys() - declared):
        raise ReadWhole
    outside = tuple(node for node in code.walk(routine) if isinstance(node, code.Variable) and id(node) not in inside)
    if not terms.mentions(outside, held):
        return False
    lasting = {each.local.number for block in _top(routine) for each in code.lets_in(block)}
    lasting |= {each.local.number for each in routine.inputs}
    storing = {id(node) for site in sites for node in code.walk(site.block[site.at])}
    known.views = {key: views[0] for key, views in held.items()}
    known.values = {key: value for key, value in known.values.items() if key in lasting}
    known.world_changed, uses.follows_lets = True, False
    for node in code.walk(routine):
        known.changed |= {local.number for local in code.introduced(node)} - lasting - held.keys()
        if isinstance(node, code.Assign | code.Draw) and id(node) not in storing:
            uses.note_writes(node)
    for key, views in held.items():
        if len(views) > 1 and terms.mentions(outside, [key]):
            for view in views:
                uses.read(Fold.LIST, view)
    uses.passed_over = set(map(id, followed))
    for part in code.parts_of(routine):
        if not (isinstance(part, code.Let) and part.local.number in lasting and not known.touches(part)):
            uses.visit(part)
    return True


def _is_needed_later(routine: Flowchart | Menu, site: _Site) -> bool:
    """Of what is left of the list that is drawn from."""
    assert isinstance(site.chance, code.Draw)
    deck, earlier = site.chance.source, site.block[: site.at]
    if not isinstance(deck, code.Variable):
        return True
    is_own = any(each.local.number == deck.local.number for each in code.lets_in(earlier))
    is_top = any(block and block[0] is site.block[0] for block in _top(routine))
    statement = site.block[site.at]
    is_repeated = isinstance(statement, code.While) or any(
        isinstance(node, code.Comprehension) and node is not site.whole for node in code.walk(statement)
    )
    done = {id(node) for node in code.walk((earlier, site.whole))}
    later = tuple(node for node in code.walk(routine) if isinstance(node, code.Variable) and id(node) not in done)
    return is_repeated or not (is_own or is_top) or terms.mentions(later, [deck.local.number])
