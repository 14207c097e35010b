"""Questions and parameters as a page builds controls for them. Every answer comes back as the words to be typed."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import attrs

from rulesdsl.book.schema import Schema
from rulesdsl.book.types import KindType, ListOf, Maybe, Plain, Type, is_numeric, values_of, without_none
from rulesdsl.engine.pauses import Decision, Draw, Fact, Manual, Roll, Selection
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.words import describe
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.answers import Question, faces_of, how_many, option_word, units_of
from rulesdsl.play.options import Option, option_for, options_of, refused_options

Json: TypeAlias = dict[str, Any]

_MOST_NUMBERS = 24  # that are offered as buttons
_LIKELY_NUMBERS = range(-3, 9)
_MOST_REFUSED = 400


def _listed(options: Iterable[Option]) -> list[Json]:
    return [attrs.asdict(each) for each in options]


def _item(type_: Type) -> Type:
    inner = without_none(type_)
    return inner.item if isinstance(inner, ListOf) else type_


def _place(type_: Type) -> str:
    """What on the map stands for a value of this type, if anything."""
    inner = without_none(_item(type_))
    return "unit" if isinstance(inner, KindType) else str(inner).lower() * (inner in (Plain.HEX, Plain.HEXSIDE))


def field(
    name: str,
    label: str,
    type_: Type,
    schema: Schema,
    units: Mapping[str, str],
    table: bool,
    default: Value | Absent = ABSENT,
) -> Json:
    """A control for any value of a type. At the `table`, a name that we have not met is a new unit."""
    item = _item(type_)
    inner = without_none(item)
    options = options_of(item, schema, units)
    if not options and len(numbers := values_of(item, _MOST_NUMBERS) or ()) <= _MOST_NUMBERS + 1:
        options = tuple(Option(option_word(number)) for number in numbers)
    is_open = not options or (table and isinstance(inner, KindType))
    return {
        "name": name,
        "label": label,
        "options": _listed(options or [Option("none")] * isinstance(item, Maybe)),
        "typed": is_open,  # it takes words that are not among the options
        "numeric": is_numeric(inner),
        "many": item is not type_,
        "place": _place(type_),
        "hint": "any name" if table and isinstance(inner, KindType) else describe(item),
        "default": None if default is ABSENT else option_word(default),
    }


def question(pause: Question, world: RunWorld) -> Json:
    site = pause.site
    asked = {"step": site.name, "title": site.about.title, "cites": site.about.cites}
    return asked | {"side": getattr(pause, "side", None)} | _controls(pause, world)


def _controls(pause: Question, world: RunWorld) -> Json:
    schema = world.start.schema
    match pause:
        case Roll():
            faces = sorted(set(pause.faces))
            dice = {"count": pause.count, "pool": pause.pool, "faces": faces * (len(faces) <= _MOST_NUMBERS)}
            return {"kind": "roll", "prompt": f"Roll {pause}", "hint": faces_of(pause), **dice}
        case Draw():
            items = (option_for(item, pause.type, schema) for item in sorted(set(pause.items), key=option_word))
            return {"kind": "draw", "prompt": f"Draw from {pause.source}", "options": _listed(items)}
        case Decision() | Selection():
            options = _listed(option_for(each, pause.type, schema) for each in pause.options)
            offered = {"prompt": pause.prompt, "options": options, "place": _place(pause.type)}
            if isinstance(pause, Decision):
                return {"kind": "decision", "refused": _listed(refused_options(pause)[:_MOST_REFUSED]), **offered}
            return {"kind": "selection", "low": pause.low, "high": pause.high, "hint": how_many(pause), **offered}
        case Manual(type=Plain.NOTHING):
            return {"kind": "manual", "prompt": pause.prompt}
    word, default = (pause.word, pause.default) if isinstance(pause, Fact) else ("", ABSENT)
    control = field(word, pause.prompt, pause.type, schema, units_of(world), world.start.table, default)
    if control["place"] == "hex" and control["default"] not in (None, "none") and not control["many"]:
        control["options"] = [*_listed([Option(control["default"])]), *control["options"]]
    if pause.type is Plain.INT:  # most are modifiers or small counts, and a phone's keyboard is slow to reach
        control["options"] = _listed(Option(str(number)) for number in _LIKELY_NUMBERS)
    return {"kind": "value", "prompt": pause.prompt, "field": control}
