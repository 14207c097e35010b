"""Parses the answer that a player types to each kind of question, and picks random ones."""

import collections
import math
from collections.abc import Container, Sequence

from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.numbers import parse_number
from rulesdsl.base.typography import plain
from rulesdsl.book.types import EnumType, Faces, KindType, ListOf, Maybe, Plain, Type, innermost, without_none
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.pauses import Choice, Decision, Draw, Fact, Manual, Refusal, Request, Roll, Selection
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError, bare, describe, hex_meant, read_value, split
from rulesdsl.kernel.values import Value, to_text
from rulesdsl.kernel.world import ABSENT, KIND, Absent
from rulesdsl.play.questions.routes import refused_ends, route_ends
from rulesdsl.wording.values import option_word

_MOST_SUMS = 2_000_000


def units_of(world: RunWorld) -> dict[str, str]:
    """Each unit's kind, by id, removed ones too."""
    return {**world.base.setup.units, **{unit: world[KIND, unit] for unit in world.created()}}


def answer_type(pause: Draw | Choice | Manual | Fact) -> Type:
    """A selection's own `type` is that of one option."""
    return ListOf(pause.type) if isinstance(pause, Selection) else pause.type


def read_answer(pause: Request, text: str, world: RunWorld) -> Value:
    """Raises WordError, whose message is a whole sentence."""
    match pause:
        case Roll():
            return _roll(pause, text)
        case Draw():
            return _one_of(text, pause.items, pause.type, world, f"in `{pause.source}`")
        case Decision():
            is_place = without_none(pause.type) in (Plain.HEX, ListOf(Plain.HEX)) and text.strip() != "none"
            if refusal := refusal_of(pause, hex_meant(text, world.board) if is_place else text):
                raise WordError(f"`{bare(text)}` is refused: {cited_reason(refusal)}")
            return _one_of(text, pause.options, pause.type, world, "an option")
        case Selection():
            return read_subset(pause, _parts(text), world)
        case Manual(type=Plain.NOTHING):
            return None
    units = units_of(world)
    if isinstance(pause, Fact) and world.base.table and (kind := kind_named(pause.type)):
        units = dict.fromkeys(names_in(text), kind) | units
    try:
        return read_value(text, pause.type, world.base.schema, world.board, units)
    except WordError as error:
        raise WordError(f"the answer {error.message}", error.fix) from None


def refusal_of(pause: Decision, text: str) -> Refusal | None:
    """Why what was typed is not on offer, if the decision says."""
    word, ends = bare(text), refused_ends(pause) if pause.refused else {}
    return next((why for option, why in pause.refused if word in (to_text(option), ends.get(option))), None)


def cited_reason(refusal: Refusal) -> str:
    return refusal.reason + "".join(f" @{cite}" for cite in refusal.site.about.cites)


def kind_named(type_: Type) -> str | None:
    """The kind of the units that a value of this type names. At the table, a new name is a unit we had not met."""
    inner = innermost(type_)
    return inner.name if isinstance(inner, KindType) else None


def enrol_named(world: RunWorld, fact: Fact, answer: Value) -> None:
    """Make the units that a fact's answer names for the first time."""
    if kind := kind_named(fact.type):
        for unit in answer if isinstance(answer, tuple) else [answer]:
            if isinstance(unit, str) and world[KIND, unit] is None:
                world.enrol(unit, kind)


def needs_no_name(fact: Fact, world: RunWorld) -> bool:
    """A unit's record (its division, say) can only be a new one while we know of no other, so we name it."""
    schema = world.base.schema
    if fact.arguments is not None or not isinstance(fact.type, KindType) or schema.kinds[fact.type.name].placed:
        return False
    return schema.family(fact.type.name).isdisjoint(units_of(world).values())


def names_in(text: str) -> list[str]:
    """The ids in a typed unit, or list of units."""
    return [name for part in text.strip("[] ").split(",") if (name := bare(part)) and name.casefold() != "none"]


def only_total(roll: Roll, answer: Sequence[int]) -> bool:
    """A summed roll may be answered by its total. That answer is the one number, and the faces stay unknown."""
    return len(answer) < roll.count


def _roll(roll: Roll, text: str) -> tuple[int, ...]:
    words = plain(text).replace("+", " ").replace(",", " ").strip("[] ").split()
    if roll.count == 1 and len(words) == 2 and all(len(word) == 1 for word in words) and min(roll.faces) > 10:
        words = ["".join(words)]  # two dice that are read as tens and units
    if len(words) == roll.count:
        return tuple(read_face(roll, word) for word in words)
    wanted = f"{counted(roll.count, 'number')}, one for each die" if roll.count > 1 else "one number"
    if roll.pool or len(words) != 1:
        or_total = ", or their total" if roll.count > 1 and not roll.pool else ""
        raise WordError(f"{roll} needs {wanted}{or_total}")
    total, totals = parse_number(words[0]), _totals(roll)
    if totals is None:
        raise WordError(f"{roll} needs {wanted}")
    if not isinstance(total, int) or total not in totals:
        raise WordError(f"{roll} cannot total {words[0][:40]}", f"give the total, or {wanted}")
    return (total,)


def _totals(roll: Roll) -> Container[int] | None:
    """None if there are too many to work out."""
    faces = set(roll.faces)
    if max(faces) - min(faces) + 1 == len(faces):
        return range(min(faces) * roll.count, max(faces) * roll.count + 1)
    totals = {0}
    for _ in range(roll.count):
        if len(totals) * len(faces) * roll.count > _MOST_SUMS:
            return None
        totals = {total + face for total in totals for face in faces}
    return totals


def read_face(roll: Roll, word: str) -> int:
    face = parse_number(word)
    if not isinstance(face, int) or face not in roll.faces:
        raise WordError(f"{roll.die} has no face {word[:40]}", f"its faces are {faces_of(roll)}")
    return face


def faces_of(roll: Roll) -> str:
    return describe(Faces(roll.die, tuple(sorted(set(roll.faces)))))


def _one_of(text: str, options: Sequence[Value], type_: Type, world: RunWorld, where: str) -> Value:
    words = {option_word(option): option for option in options}
    if text.strip() in words:
        return words[text.strip()]
    ends = route_ends(options, type_)
    typed = hex_meant(bare(text), world.board) if ends and text.strip() != "none" else ""
    if route := next((each for each, end in ends.items() if end == typed), None):
        return route
    if None in options and text.strip().casefold() in ("no", "n") and without_none(type_) is not Plain.BOOL:
        return None
    try:
        value = read_value(text, type_, world.base.schema, world.board, units_of(world))
        if value in options:
            return value
    except WordError:
        pass
    words = {ends.get(option, word): option for word, option in words.items()}
    shown = f"`{text.strip()[:60]}`" if text.strip() else "an empty answer"
    raise WordError(f"{shown} is not {where}", did_you_mean(text.strip(), words) or f"give {listing(words, 'or')}")


def _parts(text: str) -> list[str]:
    inner = text.strip()
    inner = inner[1:-1] if inner.startswith("[") and inner.endswith("]") else "" if inner == "none" else inner
    return [part for part in split(inner, ",") if part.strip()]


def read_subset(pause: Selection, parts: Sequence[str], world: RunWorld) -> Value:
    """Each part names one option. Raises WordError."""
    picked = [_one_of(part, pause.options, pause.type, world, "an option") for part in parts]
    chosen = in_option_order(pause, picked)
    if len(chosen) < len(picked):
        raise WordError("an option is named more often than it is offered")
    if not pause.low <= len(chosen) <= pause.high:
        raise WordError(f"choose {how_many(pause)}, not {len(chosen)}", "write them as `[a,b]`")
    return chosen


def how_many(pause: Selection) -> str:
    if pause.low == pause.high:
        return str(pause.low)
    return "any" if (pause.low, pause.high) == (0, len(pause.options)) else f"{pause.low} to {pause.high}"


def in_option_order(pause: Selection, picked: Sequence[Value]) -> tuple[Value, ...]:
    """The one spelling of a subset."""
    wanted = collections.Counter(picked)
    chosen = []
    for option in pause.options:
        if wanted[option] > 0:
            wanted[option] -= 1
            chosen.append(option)
    return tuple(chosen)


def is_on_offer(pause: Decision | Selection, answer: Value) -> bool:
    """Whether an answer that was given to another decision fits this one."""
    if isinstance(pause, Decision):
        return answer in pause.options
    if not isinstance(answer, tuple):
        return False
    return in_option_order(pause, answer) == answer and pause.low <= len(answer) <= pause.high


def lone_answer(pause: object) -> Value | Absent:
    """To a choice with nothing else to pick."""
    if isinstance(pause, Decision):
        return pause.options[0] if len(pause.options) == 1 else ABSENT
    if isinstance(pause, Selection) and (pause.high == 0 or pause.low == len(pause.options)):
        return pause.options[: pause.high]
    return ABSENT


def is_an_offer(pause: object) -> bool:
    """It asks whether to use some thing that is not on the map, such as a card, and may be declined."""
    if isinstance(pause, Selection):
        return pause.low == 0 and isinstance(pause.type, EnumType)
    return (
        isinstance(pause, Decision)
        and not pause.draft
        and isinstance(pause.type, Maybe)
        and (isinstance(without_none(pause.type), EnumType))
    )


def chance_answer(pause: Roll | Draw, dice: Dice) -> Value:
    if isinstance(pause, Roll):
        return dice.throw(pause.faces, pause.count)
    return pause.items[dice.below(len(pause.items))]


def random_choice(pause: Decision | Selection, dice: Dice) -> Value:
    """Each option, or each subset of an allowed size, is as likely as the next."""
    if isinstance(pause, Decision):
        return pause.options[dice.below(len(pause.options))]
    left = list(pause.options)
    sizes = range(pause.low, pause.high + 1)
    ways = [math.comb(len(left), size) for size in sizes]
    ticket, size = dice.below(sum(ways)), pause.low
    while ticket >= ways[size - pause.low]:
        ticket -= ways[size - pause.low]
        size += 1
    return in_option_order(pause, [left.pop(dice.below(len(left))) for _ in range(size)])
