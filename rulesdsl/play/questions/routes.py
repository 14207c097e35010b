"""Decisions among paths. Where no two end in the same hex, each goes by its last hex."""

from collections.abc import Iterable, Mapping

from rulesdsl.book.types import ListOf, Plain, Type, without_none
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.wording.values import option_word

_PATH = ListOf(Plain.HEX)


def route_ends(options: Iterable[Value], type_: Type) -> Mapping[Value, str]:
    """The last hex of each option that has one, or nothing if they cannot be told apart by it."""
    if without_none(type_) != _PATH:
        return {}
    ends: dict[Value, str] = {each: str(each[-1]) for each in options if isinstance(each, tuple) and each}
    return ends if len(set(ends.values())) == len(ends) else {}


def refused_ends(pause: Decision) -> Mapping[Value, str]:
    """The same for what is refused. A hex that an option ends in stands for that option."""
    taken = {each[-1] for each in pause.options if isinstance(each, tuple) and each}
    ends = route_ends((each for each, _ in pause.refused), pause.type)
    return {route: end for route, end in ends.items() if end not in taken}


def short_words(pause: Decision | Selection) -> list[str]:
    """The shortest way to type each option."""
    ends = route_ends(pause.options, pause.type)
    return [ends.get(each) or option_word(each) for each in pause.options]
