"""Questions and parameters as a page builds controls for them. Every answer comes back as the words to be typed."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from rulesdsl.book.types import KindType, ListOf, Maybe, Plain, Type, is_numeric, values_of, without_none
from rulesdsl.formats.words import describe
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.options import Option
from rulesdsl.play.question import AnyValue, Drawn, OneOf, Question, SomeOf, Throw
from rulesdsl.wording.english import in_english
from rulesdsl.wording.values import option_word

Json: TypeAlias = dict[str, Any]

_MOST_NUMBERS = 24  # that are offered as buttons
_LIKELY_NUMBERS = range(-3, 9)
_MOST_REFUSED = 400


def listed(options: Iterable[Option]) -> list[Json]:
    return [{"word": each.word, "note": in_english(each.note), "cites": each.cites} for each in options]


def _place(type_: Type) -> str:
    """What on the map stands for a value of this type, if anything."""
    inner = without_none(type_)
    if isinstance(inner, ListOf):
        return _place(inner.item)
    if isinstance(inner, KindType):
        return "unit"
    return "hex" if inner is Plain.HEX else "hexside" if inner is Plain.HEXSIDE else ""


def field(label: str, wants: AnyValue) -> Json:
    item, options = wants.item, wants.options
    if not options and len(numbers := values_of(item, _MOST_NUMBERS) or ()) <= _MOST_NUMBERS + 1:
        options = tuple(Option(option_word(number)) for number in numbers)
    return {
        "name": wants.name,
        "label": label,
        "options": listed([Option("none")] if isinstance(item, Maybe) and not options else options),
        "typed": not options or wants.takes_new_names,  # it takes words that are not among the options
        "numeric": is_numeric(without_none(item)),
        "many": wants.is_list,
        "place": _place(item),
        "hint": "any name" if wants.takes_new_names else describe(item),
        "default": None if wants.default is ABSENT else option_word(wants.default),
    }


def question(asked: Question) -> Json:
    site = asked.site
    heading = {"step": site.name, "title": site.about.title, "cites": site.about.cites, "side": asked.side}
    return heading | {"kind": asked.kind.value, "prompt": in_english(asked.prompt)} | _controls(asked)


def _controls(asked: Question) -> Json:
    match asked.wants:
        case Throw(faces, count, pool, hint):
            shown = sorted(set(faces))
            return {"hint": hint, "count": count, "pool": pool, "faces": shown if len(shown) <= _MOST_NUMBERS else []}
        case Drawn(_, options):
            return {"options": listed(options)}
        case OneOf(type_, options, refused):
            return {"options": listed(options), "place": _place(type_), "refused": listed(refused[:_MOST_REFUSED])}
        case SomeOf(type_, options, low, high, hint):
            return {"options": listed(options), "place": _place(type_), "low": low, "high": high, "hint": hint}
        case AnyValue() as wants:
            return {"kind": "value", "field": _answer_field(in_english(asked.prompt), wants)}
    return {}


def _answer_field(prompt: str, wants: AnyValue) -> Json:
    control = field(prompt, wants)
    if control["place"] == "hex" and wants.default not in (ABSENT, None) and not wants.is_list:
        control["options"] = [*listed([Option(control["default"])]), *control["options"]]
    if wants.type is Plain.INT:  # most are modifiers or small counts, and a phone's keyboard is slow to reach
        control["options"] = listed(Option(str(number)) for number in _LIKELY_NUMBERS)
    return control
