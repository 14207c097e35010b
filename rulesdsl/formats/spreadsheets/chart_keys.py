"""Works out which key of a chart each heading of a table gives: by name where one is printed, and else by type."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.typography import loosely
from rulesdsl.book.schema import Parameter, Signature
from rulesdsl.book.types import Plain, without_none
from rulesdsl.formats.spreadsheets import chart_headings as words
from rulesdsl.formats.spreadsheets.chart_frames import MOST_TIERS, Frame, Heading, Line
from rulesdsl.formats.spreadsheets.sheets import Sheet

Keyed: TypeAlias = dict[str, Heading]  # by the name of a key
RESULT = "="  # stands for the result among the names of keys, one of which may be `result`
_PARTS = re.compile(r"[\n,;/()]| - ")


@attrs.frozen
class Binding:
    sides: Sequence[Keyed]  # for each line
    tops: Mapping[int, Keyed]  # for each column
    inside: str  # what the cells hold: the result, or in a grid of bands a key


@attrs.frozen
class _Axis:
    """A column of the stub, or a tier, that no word ties to a key."""

    headings: Mapping[int, Heading]  # by line or by column
    is_side: bool

    def misfits(self, key: Parameter) -> int:
        return sum(not words.fits(text, key) for text in self.texts)

    @property
    def texts(self) -> set[str]:
        return {each.text for each in self.headings.values()} - {""}


def parts_of(heading: Heading, chart: Signature) -> list[Heading]:
    """One heading may give several things, as `Wheeled (in column)` does."""
    if words.is_value_in(heading.text, chart) or words.heads(heading.text, chart):
        return [heading]
    parts = [part.strip() for part in _PARTS.split(heading.text) if part.strip()]
    if 1 < len(parts) <= MOST_TIERS and all(words.is_value_in(it, chart) or words.heads(it, chart) for it in parts):
        return [attrs.evolve(heading, text=part) for part in parts]
    return [attrs.evolve(heading, text=" ".join(heading.text.split()))]


def read_top(headings: Sequence[Heading], chart: Signature, frame: Frame) -> tuple[Keyed, list[Heading]]:
    """The headings of a column whose key is said, and the rest. Those that only name something are in neither."""
    parts = [part for heading in headings for part in parts_of(heading, chart)]
    keyed: Keyed = {}
    rest, named = [], None
    for part, lower in itertools.zip_longest(parts, parts[1:]):
        key, named = named or words.key_named(frame.tier_names.get(part.place[0], ""), chart), None
        if not words.is_member_in(part.text, chart):
            if words.is_result(part.text) or words.heads(part.text, chart):
                continue
            named = words.key_named(part.text, chart)
            if named and (without_none(named.type) is not Plain.BOOL or (lower and words.fits(lower.text, named))):
                continue
            named = None
            if stated := words.stated_key(part.text, chart):
                key, part = stated[0], attrs.evolve(part, text=stated[1])
        if key:
            keyed[key.name] = part
        else:
            rest.append(part)
    return keyed, rest


def bind(sheet: Sheet, frame: Frame, chart: Signature, lines: Sequence[Line], columns: Sequence[int]) -> Binding:
    """Raises RulesError if a key is not given, or if the headings could be read in two ways."""
    sides: list[Keyed] = [{} for _ in lines]
    axes = list(_read_stub(sheet, frame, chart, lines, sides))
    read = {column: read_top(frame.columns[column], chart, frame) for column in columns}
    tops = {column: keyed for column, (keyed, _) in read.items()}
    given = {name for keyed in (*sides, *tops.values()) for name in keyed}
    free = [key for key in chart.parameters if key.name not in given]
    room = len(free) - len(axes) - (RESULT in given)
    tiers = _tiers(sheet, chart, {column: rest for column, (_, rest) in read.items()}, room)
    for word in reversed(frame.top_names):
        if tiers and (key := words.key_named(word, chart)) in free:
            assert key
            free.remove(key)
            for column, heading in tiers.pop().headings.items():
                tops[column][key.name] = heading
    axes += tiers
    for axis, key in zip(axes, _matched(sheet, frame, chart, axes, free), strict=True):
        free.remove(key)
        for place, heading in axis.headings.items():
            (sides[place] if axis.is_side else tops[place])[key.name] = heading
    unsaid = [key for key in free if not _read_banners(sheet, frame, chart, key, lines, sides)]
    inside = unsaid.pop().name if RESULT in given and unsaid else RESULT
    if unsaid or (RESULT in given and inside == RESULT):
        raise _unsaid(sheet, frame, chart, unsaid, lines)
    _refuse_gaps(sheet, frame, tops)
    return Binding(sides, tops, inside)


def _read_stub(
    sheet: Sheet, frame: Frame, chart: Signature, lines: Sequence[Line], sides: Sequence[Keyed]
) -> Iterator[_Axis]:
    """Enters in `sides` the columns that are headed by a key's name, and yields the others."""
    for place, word in enumerate(frame.names):
        axis = _Axis({at: heading for at, line in enumerate(lines) if (heading := line.stub[place])}, is_side=True)
        is_values = any(words.fits(text, key) for text in axis.texts for key in chart.parameters)
        key = words.key_named(word, chart)
        if axis.texts and not is_values and all(words.heads(it, chart) or words.is_result(it) for it in axis.texts):
            continue
        if key and is_values and axis.misfits(key) and _names_the_top(frame, chart, key):
            key = None
        if key or word == words.RESULT:
            for at, heading in axis.headings.items():
                sides[at][key.name if key else RESULT] = heading
        elif is_values or len(frame.stub) == 1 or len({it.rows[0] for it in lines}) > len(set(_others(lines, place))):
            yield axis
        else:
            message = f"{sheet.at(lines[0].rows[0], frame.stub[place])}: this column has no key of `{chart.name}`"
            reader_warnings.warn(f"{message}, so it is left out")


def _names_the_top(frame: Frame, chart: Signature, key: Parameter) -> bool:
    """Whether a corner's one word, such as "Odds", can only be meant for the columns."""
    tops = [over[-1].text for over in frame.columns.values() if over]
    fitting = {each.name for each in chart.parameters for text in tops if words.fits(text, each)}
    return len(frame.stub) == 1 and not frame.top_names and fitting == {key.name}


def _others(lines: Sequence[Line], place: int) -> Iterator[tuple[Heading | None, ...]]:
    """Each line's stub without one column."""
    return ((*line.stub[:place], *line.stub[place + 1 :]) for line in lines)


def _tiers(sheet: Sheet, chart: Signature, rest: Mapping[int, list[Heading]], room: int) -> list[_Axis]:
    """The `room` lowest headings of each column are keys. Any over those are captions, as is a word over them all."""
    stacks = list(rest.values())
    common = set.intersection(*({each.text for each in stack[:-1]} for stack in stacks))
    captions = {text for text in common if not words.is_value_in(text, chart)}
    kept = {}
    for column, stack in rest.items():
        stack = [each for each in stack if each.text not in captions]
        cut = max(len(stack) - max(room, 0), 0)
        for each in stack[:cut] if room > 0 or len(stacks) > 1 else ():
            reader_warnings.warn(
                f"{sheet.at(*each.place)}: `{each.text}` is no key of `{chart.name}`, and is passed over"
            )
        kept[column] = stack[cut:]
    depths = range(max(map(len, kept.values())))
    return [_Axis({at: stack[depth] for at, stack in kept.items() if stack[depth:]}, is_side=False) for depth in depths]


def _matched(
    sheet: Sheet, frame: Frame, chart: Signature, axes: Sequence[_Axis], free: Sequence[Parameter]
) -> tuple[Parameter, ...]:
    """A key for each axis, so that fewest headings are wrong. Those are then reported by their cells."""
    corner = sheet.at(*frame.corner)
    if not axes:
        return ()
    if len(axes) > len(free) or len(free) > MOST_TIERS:
        names = listing(f"`{key.name}`" for key in chart.parameters) or "none"
        message = f"{corner}: the headings cannot be matched with the keys of `{chart.name}`, which are {names}"
        raise Code.BAD_FILE.error(message, fix="head each column of keys with its key's name, and clear any others")
    wrong = [{key.name: axis.misfits(key) for key in free} for axis in axes]
    ways = sorted(
        (
            (sum(its[key.name] for its, key in zip(wrong, way, strict=True)), way)
            for way in itertools.permutations(free, len(axes))
        ),
        key=lambda each: each[0],
    )
    (least, best), *others = ways
    for count, other in others[:1]:
        place, axis, one, two = next(
            (place, *each) for place, each in enumerate(zip(axes, best, other, strict=True)) if each[1] is not each[2]
        )
        where = "down the side" if axis.is_side else "along the top"
        fix = _naming_fix(axes, best)
        if count == least and wrong[place][one.name] < len(axis.texts):
            first = next(iter(axis.headings.values()))
            message = f"{corner}: nothing says whether `{one.name}` or `{two.name}` runs {where}"
            raise Code.BAD_FILE.error(f"{message}, and `{first.text}` could be either", fix=fix)
        if not least and all(its[key.name] < len(it.texts) for its, key, it in zip(wrong, other, axes, strict=True)):
            message = f"{corner}: `{one.name}` is taken to run {where}, since not all the headings fit otherwise"
            reader_warnings.warn(message, fix)
    return best


def _naming_fix(axes: Sequence[_Axis], keys: Sequence[Parameter]) -> str:
    if [axis.is_side for axis in axes] == [True, False]:
        return f"write `{keys[0].name} \\ {keys[1].name}` in the corner, with the key of the side first"
    return "write each key's name over its column, or beside its row of headings"


def _read_banners(
    sheet: Sheet, frame: Frame, chart: Signature, key: Parameter, lines: Sequence[Line], sides: Sequence[Keyed]
) -> bool:
    """Gives each line the key from the nearest text over it that has a row to itself, or else from the tab's name."""
    banners = {}
    for each in (Heading(sheet.name, (-1, 0)), *frame.lone):
        stated = words.stated_key(each.text, chart)
        if stated and stated[0] is key:
            banners[each.place[0]] = attrs.evolve(each, text=stated[1])
        elif words.is_member_in(each.text, attrs.evolve(chart, parameters=(key,))) and loosely(each.text):
            banners[each.place[0]] = each
    rows, banner = sorted(banners, reverse=True), None
    for line, keyed in zip(lines, sides, strict=True):
        while rows and rows[-1] < line.rows[0]:
            banner = banners[rows.pop()]
        if banner is None:
            return False
        keyed[key.name] = banner if banner.place[0] >= 0 else attrs.evolve(banner, place=frame.corner)
    return True


def _unsaid(
    sheet: Sheet, frame: Frame, chart: Signature, keys: Sequence[Parameter], lines: Sequence[Line]
) -> Exception:
    if not keys:
        message = f"{sheet.at(*frame.corner)}: the results run down the side, but no key is left for the cells to hold"
        return Code.BAD_FILE.error(message, fix="put the results in the cells")
    name = keys[0].name
    if tall := next((line for line in lines if line.rows[1:]), None):
        message = f"{sheet.at(tall.rows[1], frame.corner[1])}: this is a second line to its row, and nothing says which"
        fix = f"add a column after the keys that gives `{name}` for each line"
        return Code.BAD_FILE.error(f"{message} `{name}` each line is for", fix=fix)
    message = f"{sheet.at(*frame.corner)}: chart `{chart.name}` also goes by `{name}`, which no heading gives"
    fix = f"add a column or a row of headings for it; if it makes no difference, put `{name}: *` in a line above"
    return Code.BAD_FILE.error(message, fix=fix)


def _refuse_gaps(sheet: Sheet, frame: Frame, tops: Mapping[int, Keyed]) -> None:
    """A column that is not divided by a key holds for all its values. But one may have missed a heading above it."""
    highest = {name: heading for keyed in reversed(list(tops.values())) for name, heading in keyed.items()}
    for column, keyed in tops.items():
        first = min((each.place[0] for each in keyed.values()), default=frame.tiers[-1] + 1)
        for name, other in highest.items():
            if name not in keyed and other.place[0] < first:
                message = f"{sheet.at(other.place[0], column)}: this is empty, so the column could be under"
                fix = "write a heading over the first of its columns, or merge it over them all"
                raise Code.BAD_FILE.error(f"{message} `{sheet.cell(*other.place)}` or hold for any `{name}`", fix=fix)
