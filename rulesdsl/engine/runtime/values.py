"""Operations on numbers, texts and lists, kept within their limits."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NoReturn

from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.numbers import Number, format_number
from rulesdsl.book.types import Faces, ListOf, Maybe, Range, Type
from rulesdsl.engine.events import Shifted
from rulesdsl.engine.faults import Fault, OverBudget, Refusing
from rulesdsl.engine.pauses import Refusal
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value, to_text
from rulesdsl.wording.messages import Quotation, Worded, Words

Items = tuple[Any, ...]

SMALL = 1 << 60
ITEMS_PER_UNIT = 8  # of work, where Python goes through a list at its own speed

_DEEPEST_QUOTATION = 20


def bounded_int(world: RunWorld, number: int) -> int:
    if -SMALL < number < SMALL:
        return number
    limits = world.base.limits
    bits = number.bit_length()
    if bits > 3 * limits.digits and abs(number) >= 10**limits.digits:
        raise OverBudget("digits", limits, "a number grew past {} digits", "look for a value that feeds on itself")
    world.spend(bits >> 6)
    return number


def bounded_number(world: RunWorld, number: Number) -> Number:
    numerator, denominator = bounded_int(world, number.numerator), number.denominator
    if denominator == 1:
        return numerator
    bounded_int(world, denominator)
    world.fuel -= 2
    return number


def divide(world: RunWorld, dividend: Number, divisor: Number) -> Number:
    return bounded_number(world, Fraction(dividend, divisor))


def total(world: RunWorld, numbers: Items) -> Number:
    """`sum` of fractions, whose denominator may grow with every item."""
    result: Number = 0
    for number in metered(world, numbers, 1):
        result = bounded_number(world, result + number)
    return result


def clamp(number: Number, low: Number, high: Number) -> Number:
    if low > high:
        raise Fault(f"`clamp` was given {format_number(low)} as its low end, above its high end {format_number(high)}")
    return low if number < low else high if number > high else number


def fit_range(number: int, low: int, high: int, holder: str) -> int:
    if low <= number <= high:
        return number
    _misfit(number, Range(low, high), holder)


def fit(value: Any, type_: Type, holder: str) -> Any:
    match type_:
        case Range(low, high):
            fit_range(value, low, high, holder)
        case Faces() if value not in type_.faces:
            _misfit(value, type_, holder)
        case Maybe(inner) if value is not None:
            fit(value, inner, holder)
        case ListOf(item):
            for each in value:
                fit(each, item, f"each item of {holder}")
    return value


def _misfit(number: int, type_: Range | Faces, holder: str) -> NoReturn:
    wanted = f"a face of {type_}" if isinstance(type_, Faces) else str(type_)
    fix = "nothing is clamped unless the rule says so: test the value first, or use `min`, `max` or `clamp`"
    raise Fault(f"{holder} must be {wanted}, but would be {format_number(number)}", fix)


def join(world: RunWorld, *parts: Value) -> str:
    texts = [to_text(part) for part in parts]
    length = sum(map(len, texts))
    if length > world.base.limits.text:
        what = "a text grew past {} characters"
        raise OverBudget("text", world.base.limits, what, "look for a text that is added to itself")
    world.spend(length >> 5)
    return "".join(texts)


def quote(world: RunWorld, words: Words, types: tuple[Type, ...], *holes: Value) -> Worded:
    """As `join`, for a text that keeps its message. One that is added to in a loop does not keep its whole past."""
    return quotation(join(world, *filled(words, holes)), words, types, holes)


def filled(words: Words, holes: Items) -> list[Value]:
    filling = iter(holes)
    return [next(filling) if each is None else each for each in words]


def quotation(whole: str, words: Words, types: tuple[Type, ...], holes: Items) -> Worded:
    text = Worded(whole)
    text.depth = 1
    for hole in holes:
        if type(hole) is Worded:
            text.depth = max(text.depth, hole.depth + 1)
    if text.depth > _DEEPEST_QUOTATION:
        holes, text.depth = tuple(str(each) if type(each) is Worded else each for each in holes), 1
    text.message = Quotation(words, holes, types)
    return text


def metered(world: RunWorld, items: Items, weight: int) -> Items:
    """Pay for a loop before it starts."""
    world.fuel -= len(items) * weight
    if world.fuel < 0:
        world.exhausted()
    return items


def scanned(world: RunWorld, items: Items) -> Items:
    if len(items) >= ITEMS_PER_UNIT:
        world.spend(len(items) // ITEMS_PER_UNIT)
    return items


def allow(world: RunWorld, count: int) -> None:
    if count > world.base.limits.items:
        raise OverBudget("items", world.base.limits, "a list would have more than {} items", "check its ends")
    world.spend(count // ITEMS_PER_UNIT)


def sized(world: RunWorld, items: Items, depth: int) -> Items:
    """Check a list that is `depth` lists deep. Inner lists count each time they appear, though they are shared."""
    count, level = len(items), [items]
    for _ in range(depth - 1):
        allow(world, count)
        level = [inner for outer in level for inner in outer if inner]
        count += sum(map(len, level))
    allow(world, count)
    return items


def through(world: RunWorld, low: int, high: int) -> Items:
    if high - low >= ITEMS_PER_UNIT:
        allow(world, high - low + 1)
    return tuple(range(low, high + 1))


def is_between(number: Number | None, low: int, high: int) -> bool:
    return number is not None and number.denominator == 1 and low <= number <= high


def without(world: RunWorld, items: Items, unwanted: Items) -> Items:
    """Take out the first of each unwanted item that is there."""
    left = list(items)
    for item in unwanted:
        world.spend(1 + len(left) // ITEMS_PER_UNIT)
        if item in left:
            left.remove(item)
    return tuple(left)


def item_at(items: Items, index: int) -> Any:
    if 0 <= index < len(items):
        return items[index]
    places = f"its places are 0..{len(items) - 1}" if items else "test `count(…)` first"
    raise Fault(f"a list of {counted(len(items), 'item')} has no place {format_number(index)}", places)


def with_item(world: RunWorld, items: Items, indexes: tuple[int, ...], value: Value) -> Items:
    index, *inner = indexes
    old = item_at(scanned(world, items), index)
    return (*items[:index], with_item(world, old, tuple(inner), value) if inner else value, *items[index + 1 :])


def not_empty(world: RunWorld, items: Items, name: str) -> Items:
    if not items:
        raise _empty(name)
    return scanned(world, items)


def _empty(name: str) -> Fault:
    return Fault(f"`{name}` of an empty list has no value", "test `count(…)` first")


def in_order(world: RunWorld, items: Items, key: Any) -> Items:
    return tuple(sorted(metered(world, items, 1), key=key))


def last(items: Items) -> Any:
    if not items:
        raise _empty("last")
    return items[-1]


def unique(world: RunWorld, items: Items, depth: int) -> Items:
    """`depth` is as for `sized`: an inner list is gone through to be compared."""
    return tuple(dict.fromkeys(sized(world, items, depth)))


def keys_of(world: RunWorld, items: Items, key: Callable[[Any], Any], weight: int, depth: int) -> Items:
    """`depth` is that of the list of keys."""
    # The charts read only to compare items explain nothing.
    keys: Items = world.hushed(tuple, map(key, metered(world, items, weight)))
    return sized(world, keys, depth) if depth > 1 else keys


def unique_by(world: RunWorld, items: Items, key: Callable[[Any], Any], weight: int, depth: int) -> Items:
    firsts: dict[Any, Any] = {}
    for each, item in zip(keys_of(world, items, key, weight, depth), items, strict=True):
        firsts.setdefault(each, item)
    return tuple(firsts.values())


def sorted_by(world: RunWorld, items: Items, key: Callable[[Any], Any], weight: int, depth: int, order: Any) -> Items:
    ranks = _ranks(keys_of(world, items, key, weight, depth), order)
    return tuple(map(items.__getitem__, sorted(range(len(items)), key=ranks.__getitem__)))


def best(world: RunWorld, items: Items, key: Callable[[Any], Any], weight: int, depth: int, order: Any) -> Any:
    ranks = _ranks(keys_of(world, not_empty(world, items, "best"), key, weight, depth), order)
    return items[ranks.index(max(ranks))]


def _ranks(keys: Items, order: Any) -> Items:
    return tuple(map(order, keys)) if order else keys


def shift(world: RunWorld, site: Site, members: tuple[str, ...], ranks: Mapping[str, int], start: str, by: int) -> str:
    end = members[max(0, min(len(members) - 1, ranks[start] + by))]
    if world.listening:
        world.record(Shifted(site, start, by, end))
    return end


def descend(world: RunWorld) -> None:
    """Enter a define that may call itself."""
    world.depth += 1
    if world.depth > world.base.limits.depth:
        raise too_deep(world)


def too_deep(world: RunWorld) -> OverBudget:
    what = "more than {} calls are in progress at once"
    return OverBudget("depth", world.base.limits, what, "look for a rule that calls itself and never stops")


def refuse(site: Site, reason: str) -> NoReturn:
    raise Refusing(Refusal(site, reason))
