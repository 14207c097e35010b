"""What the text of a heading can stand for: a chart, one of its keys, or values of a key."""

import functools
import re

from rulesdsl.base.numbers import parse_number, parse_odds
from rulesdsl.base.typography import loosely, narrow, plain
from rulesdsl.book.schema import Parameter, Signature
from rulesdsl.book.types import EnumType, Faces, Maybe, Plain, Range, Type, is_numeric, is_whole, without_none
from rulesdsl.formats.spreadsheets.cells import band_in_signs, member_named

RESULT = "result"
ANY = "*"
_LONGEST_KEY = 200  # characters; keeps the patterns quick
_YES, _NO = ("", "in", "is", "with"), ("not", "non", "un", "no", "notin", "without")  # before the name of a Bool
_BAND = re.compile(r"(?:[<>]=?|[≤≥≦≧])? *([+-]?[^-+~…<>]+?) *(?:\+|(?:\.\.|[-~…]) *<? *([+-]?[^-+~…<>]+))?")

_loosely = functools.lru_cache(maxsize=10_000)(loosely)


def is_title_of(text: str, chart: Signature) -> bool:
    word = _loosely(text)
    return bool(word) and word in (_loosely(chart.name), _loosely(f"chart {chart.name}"), _loosely(chart.about.title))


def heads(text: str, chart: Signature) -> bool:
    """Over a column, "TEC: blocks sight" needs only what follows its colon."""
    return is_title_of(text, chart) or "" != _loosely(text) == _loosely(chart.about.title.partition(":")[2])


def is_result(text: str) -> bool:
    return _loosely(text) == RESULT


def corner_words(text: str) -> list[str]:
    r"""The loose names in a corner such as `die \ odds`: that of the side, then those of the top."""
    return [_loosely(part) for part in re.split(r"[\\/¥]", narrow(text))]


def key_words(chart: Signature) -> set[str]:
    return {_loosely(key.name) for key in chart.parameters}


def key_named(text: str, chart: Signature) -> Parameter | None:
    return next((key for key in chart.parameters if _loosely(key.name) == _loosely(text)), None)


def truth_of(text: str, name: str) -> str | None:
    """`yes` for "Armoured" and `no` for "Unarmoured", if `name` is `armoured`."""
    word, name = _loosely(text), _loosely(name)
    before = word.removesuffix(name) if name and word.endswith(name) else None
    return "yes" if before in _YES else "no" if before in _NO else None


def stated_key(text: str, chart: Signature) -> tuple[Parameter, str] | None:
    """The key and its value, from a heading that says both: `drive: foot`, or `Not armoured`."""
    name, *value = re.split("[:=]", narrow(text), maxsplit=1)
    if value and value[0].strip() and (named := key_named(name, chart)):
        return named, value[0].strip()
    flags = (key for key in chart.parameters if without_none(key.type) is Plain.BOOL)
    return next(((key, truth) for key in flags if (truth := truth_of(text, key.name))), None)


def fits(text: str, key: Parameter) -> bool:
    """Whether it looks like values of the key. This only tells keys apart: the checker has the last word."""
    if without_none(key.type) is Plain.BOOL and truth_of(text, key.name):
        return True
    return 0 < len(text) <= _LONGEST_KEY and _fits(text, key.type)


def is_value_in(text: str, chart: Signature) -> bool:
    """Whether it says something of one of the chart's keys. Anything fits `Text`, so that says nothing."""
    keys = (key for key in chart.parameters if without_none(key.type) is not Plain.TEXT)
    return any(fits(text, key) for key in keys) or stated_key(text, chart) is not None


def is_member_in(text: str, chart: Signature) -> bool:
    return any(isinstance(without_none(key.type), EnumType) and fits(text, key) for key in chart.parameters)


@functools.lru_cache(maxsize=10_000)
def _fits(text: str, type_: Type) -> bool:
    inner, word = without_none(type_), plain(text).casefold()
    if inner is Plain.TEXT or word == ANY or (isinstance(type_, Maybe) and word in ("-", "no", "none")):
        return True
    if isinstance(inner, EnumType):
        parts = plain(text).split(",")
        return bool(member_named(text, inner.members) or all(member_named(it.strip(), inner.members) for it in parts))
    if inner is Plain.BOOL:
        return word in ("yes", "no", "true", "false", "y", "n")
    if inner is Plain.DIE:
        return re.fullmatch(r"d\d+", word) is not None
    word = band_in_signs(word)
    if inner is Plain.ODDS:
        return parse_odds(word.strip("<>=≤≥≦≧+ ").replace(",", ".").replace("/", ":")) is not None
    return is_numeric(inner) and all(_is_band(part.strip(), inner) for part in word.split(","))


def _is_band(text: str, type_: Type) -> bool:
    band = _BAND.fullmatch(text)
    written = [parse_number(end.strip()) for end in band.groups() if end] if band else []
    ends = [end for end in written if end is not None]
    if not ends or len(ends) < len(written) or ends[0] > ends[-1]:
        return False
    if is_whole(type_) and not all(isinstance(end, int) for end in ends):
        return False
    if isinstance(type_, Range):
        return type_.low <= ends[0] and ends[-1] <= type_.high
    return not isinstance(type_, Faces) or all(end in type_.faces for end in ends)
