"""Type-directed parser for values, shared by command lines, answers and scenario files.

The expected type decides what a word means, never its looks. So `no` may be a truth value, a member or a unit's id.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import assert_never

from rulesdsl.base.fixes import Fix, Suggestion, did_you_mean
from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.base.numbers import Number, comma_fix, parse_number, parse_odds
from rulesdsl.base.typography import as_name, narrow, plain
from rulesdsl.book.schema import Schema, Signature
from rulesdsl.book.types import EnumType, Faces, KindType, ListOf, Maybe, MenuType, Plain, Range, Type
from rulesdsl.kernel.board import Board, MapError
from rulesdsl.kernel.numbering import Numbering
from rulesdsl.kernel.values import Deed, Value

_TRUTHS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_LABEL = re.compile(r"[^\s,\[\]()`-]+")
_CALL = re.compile(r"(`[^`]+`|[^()`]+)\((.*)\)", re.DOTALL)
_PIECES = re.compile(r'`[^`]*`|"[^"]*"|.', re.DOTALL)
_MOST_LISTED = 12
_MOST_NESTED = 32
_PLAIN = {
    Plain.BOOL: "yes or no",
    Plain.INT: "a whole number",
    Plain.NUMBER: "a number",
    Plain.ODDS: "odds, such as 3:1",
    Plain.TEXT: "any text",
    Plain.HEX: "a hex",
    Plain.HEXSIDE: "a hexside",
    Plain.DIE: "a die",
    Plain.PASSAGE: "a passage of a sight line",
    Plain.NONE: "none",
    Plain.NOTHING: "none",
    Plain.UNKNOWN: "anything",
}


class WordError(Exception):
    """`message` starts with "must", so that the caller can put the subject first: "`tq` must be 0..9"."""

    def __init__(self, message: str, fix: Fix = "") -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix


def read_value(text: str, type: Type, schema: Schema, board: Board | None, units: Mapping[str, str]) -> Value:
    """Raises WordError. `units` gives the kind of each id; with no board, any label is a hex."""
    word = normal(text)
    match type:
        case Maybe(inner):
            return None if _means_none(word, inner) else read_value(text, inner, schema, board, units)
        case ListOf(item):
            return tuple(_item(part, item, schema, board, units) for part in _list_parts(text.strip(), item))
        case Range(low, high):
            number = _number(word)
            if isinstance(number, int) and low <= number <= high:
                return number
            raise _unfit(word, type)
        case Faces(die, faces):
            number = _number(word)
            if not isinstance(number, int):
                raise _unfit(word, type)
            if number not in faces:
                raise WordError(f"must be {describe(type)}: {die} has no face {word}")
            return number
        case EnumType():
            return read_member(word, type)
        case KindType(kind):
            return _unit(word, kind, schema, units)
        case MenuType():
            return _deed(text, type, schema, board, units)
        case Plain.TEXT:
            return _unquoted(text, '"')
        case Plain():
            return _plain(word, type, schema, board)
        case _:
            assert_never(type)


def read_member(word: str, type: EnumType) -> str:
    """`S`, `Result.S` or a name in backticks. Raises WordError."""
    member = pick(word, type.members) or pick(word.removeprefix(f"{type.name}."), type.members)
    if member is None:
        raise WordError(f"must be {_one_of(type.members)}, not {_shown(word)}", did_you_mean(word, type.members))
    return member


def read_arguments(
    parts: Sequence[str], signature: Signature, schema: Schema, board: Board | None, units: Mapping[str, str]
) -> tuple[Value, ...]:
    """One value for each parameter. Raises WordError."""
    wanted = signature.parameters
    if len(parts) != len(wanted):
        shape = f"{signature.name.rpartition('.')[2]}({', '.join(parameter.name for parameter in wanted)})"
        raise WordError(f"must have {counted(len(wanted), 'argument')}, not {len(parts)}", f"write it as `{shape}`")
    values = []
    for part, parameter in zip(parts, wanted, strict=True):
        try:
            values.append(read_value(part, parameter.type, schema, board, units))
        except WordError as error:
            raise WordError(f"must have other arguments: `{parameter.name}` {error.message}", error.fix) from None
    return tuple(values)


def describe(type: Type) -> str:
    """What may be typed, for a prompt."""
    match type:
        case Plain():
            return _PLAIN[type]
        case Range():
            return str(type)
        case Faces(_, faces):
            return _cut_short(_runs(faces))
        case EnumType(_, members):
            return _cut_short(members)
        case KindType(kind):
            return f"the id of {with_article(kind)}"
        case MenuType(menu, action):
            return f"the action {action}(…)" if action else f"an action of {menu}"
        case ListOf(item):
            return f"a list [a,b], each {describe(item)}"
        case Maybe(inner):
            return f"{describe(inner)}, or none"
        case _:
            assert_never(type)


def normal(text: str) -> str:
    """Spelt as the names of a rulebook are, however wide its letters and whichever way its accents were composed."""
    return as_name(text.strip())


def bare(name: str) -> str:
    return _unquoted(normal(name), "`")


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[:1].upper() in "AEIO" else f"a {noun}"


def split(text: str, separator: str) -> list[str]:
    """Cut at each separator that is outside brackets, backticks and double quotes."""
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECES.findall(text):
        depth += (piece in ("[", "(", "（")) - (piece in ("]", ")", "）"))
        if narrow(piece) == separator and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(piece)
    return ["".join(part) for part in parts]


def split_words(line: str) -> list[str]:
    """What spaces set apart, such as `name=value` words."""
    return [word for word in split(line, " ") if word]


def split_call(text: str) -> tuple[str, list[str] | None]:
    """`name(a, b)` as its name and arguments; with no parentheses, the arguments are None."""
    written = text.strip()  # an argument may be a text, which stays as it is
    call = _CALL.fullmatch(narrow(written))
    return (bare(call[1]), _commas(written[call.start(2) : call.end(2)])) if call else (bare(text), None)


def _plain(word: str, type: Plain, schema: Schema, board: Board | None) -> Value:
    match type:
        case Plain.BOOL if word.casefold() in _TRUTHS:
            return _TRUTHS[word.casefold()]
        case Plain.INT | Plain.NUMBER:
            number = _number(word)
            if isinstance(number, int) or (number is not None and type is Plain.NUMBER):
                return number
            fix = comma_fix(word) or "write it as `3`, `1.5` or `3/2`"
            raise _unfit(word, type, fix if type is Plain.NUMBER else "")
        case Plain.ODDS if (odds := parse_odds(word)) is not None or (odds := _number(word)) is not None:
            return odds
        case Plain.HEX | Plain.HEXSIDE:
            return read_place(word, type, board)
        case Plain.DIE:
            if die := pick(word, schema.dice):
                return die
            raise _unfit(word, type, f"the rules use {listing(schema.dice) or 'no dice'}")
        case Plain.NONE | Plain.NOTHING if word.casefold() in ("none", ""):
            return None
        case Plain.PASSAGE | Plain.UNKNOWN:
            raise WordError(f"must be worked out by the rules: {describe(type)} cannot be typed")
    raise _unfit(word, type)


def read_place(word: str, type: Plain, board: Board | None) -> str:
    """A hex or a hexside. Raises WordError."""
    word = plain(word)
    labels = [label.strip() for label in word.split("-")]
    if board is not None:
        if type is Plain.HEX and board.called(word) and not all(board.printed(each) for each in labels):
            labels = [word]  # a name may hold a hyphen
        labels = [label_for(each, board) for each in labels]
    if len(labels) != (1 if type is Plain.HEX else 2) or not all(map(_LABEL.fullmatch, labels)):
        hint = "write one hex's label" if type is Plain.HEX else "write two hexes that touch, joined by `-`"
        raise _unfit(word, type, hint)
    if board is None:
        if len(set(labels)) < len(labels):
            raise _unfit(word, type, "a hexside lies between two different hexes")
        return "-".join(sorted(labels, key=lambda label: (len(label), label)))
    try:
        labels = [board.hex(label) for label in labels]
        return labels[0] if type is Plain.HEX else board.hexside(*labels)
    except MapError as error:
        raise WordError(f"must be {describe(type)}, but {error.message}", _place_fix(labels, board)) from None


def hex_meant(text: str, board: Board | None) -> str:
    """The label of the hex that was typed, in any way that names one. Anything else stays as it is."""
    try:
        return read_place(normal(text), Plain.HEX, board) if board else text
    except WordError:
        return text


def label_for(word: str, board: Board) -> str:
    """The label that a word stands for, be it a place name or in the wrong case; else the word. Raises WordError."""
    label = board.respelt(word)
    named = () if board.printed(label) else board.called(word)
    if len(named) > 1:
        raise WordError(f"must name one hex, but {_shown(word)} is {len(named)}", f"use {_one_of(named)}")
    return named[0] if named else label


def _place_fix(labels: list[str], board: Board) -> Fix:
    stray = next((label for label in labels if label not in board), None)
    if stray is None:
        return f"with `layout: {board.layout}`, {labels[0]} touches {listing(board.neighbors(labels[0])) or 'nothing'}"
    if (printed := board.printed(stray)) and printed.place in board.omitted:
        return "use a hex that is in play"
    unpadded = re.sub(r"(?<![0-9])0+(?=[0-9])", "", stray).upper()
    if padded := next((each for each in (f"0{stray}", f"00{stray}", f"{stray}0", unpadded) if each in board), None):
        return Suggestion(padded)
    if on_sheets := [each for it in board.sheets if (each := f"{it.prefix}{stray}{it.suffix}") in board]:
        return f"say which sheet: {_one_of(on_sheets)}"
    if named := did_you_mean(stray, dict.fromkeys(board.place_names.values())):
        return named
    if board.sheets or board.numbering != Numbering():
        return f"labels are written like {board.hexes[len(board.hexes) // 2]}"
    return f"labels are written `{board.labels}`, for Column and Row"


def _unit(word: str, kind: str, schema: Schema, units: Mapping[str, str]) -> str:
    unit = pick(word, units)
    if unit is not None and kind in schema.lineage(units[unit]):
        return unit
    family = schema.family(kind)
    fitting = [each for each, its_kind in units.items() if its_kind in family]
    fix = did_you_mean(word, fitting) or (f"use {listing(fitting, 'or')}" if fitting else f"there is no {kind} so far")
    cause = f"`{unit}` is {with_article(units[unit])}" if unit else f"nothing has the id {_shown(word)}"
    raise WordError(f"must be {describe(KindType(kind))}, but {cause}", fix)


def _deed(word: str, type: MenuType, schema: Schema, board: Board | None, units: Mapping[str, str]) -> Deed:
    if narrow(word).count("(") > _MOST_NESTED:  # an action may take an action, so only the text bounds this recursion
        raise WordError(f"must hold at most {_MOST_NESTED} actions")
    prefix = f"{type.name}."
    actions = [name.removeprefix(prefix) for name in schema.signatures if name.startswith(prefix)]
    name, parts = split_call(word)
    action = read_member(name, EnumType(type.name, (type.action,) if type.action else tuple(actions)))
    signature = schema.signatures[prefix + action]
    return Deed(type.name, action, read_arguments(parts or [], signature, schema, board, units))


def _item(part: str, type: Type, schema: Schema, board: Board | None, units: Mapping[str, str]) -> Value:
    try:
        return read_value(part, type, schema, board, units)
    except WordError as error:
        raise WordError(f"must be a list in which each item {error.message}", error.fix) from None


def _list_parts(text: str, item: Type) -> list[str]:
    """The outer brackets may be left off, unless the items are lists too."""
    if text.startswith("[") and text.endswith("]"):
        return _commas(text[1:-1])
    if not text or isinstance(item, ListOf) or text.startswith("[") or text.endswith("]"):
        raise WordError(f"must be a list, not {_shown(text)}", "write it as `[a,b]`, or `[]` if it is empty")
    return _commas(text)


def _commas(text: str) -> list[str]:
    parts = [part.strip() for part in split(text, ",")]
    return parts if parts[-1] else parts[:-1]


def _means_none(word: str, inner: Type) -> bool:
    """Case is forgiven only where the word could be nothing else."""
    if inner is Plain.TEXT or (isinstance(inner, EnumType) and word in inner.members):
        return word == "none"
    return word.casefold() == "none"


def pick(word: str, names: Collection[str]) -> str | None:
    """Case and the sort of dash or quote are forgiven if only one name fits."""
    name = bare(word)
    if name in names:
        return name
    folded = plain(name).casefold()
    alike = [each for each in names if plain(each).casefold() == folded]
    alike = [each for each in alike if plain(each) == plain(name)] or alike
    return alike[0] if len(alike) == 1 else None


def _number(word: str) -> Number | None:
    return parse_number(bare(word))


def _unquoted(text: str, mark: str) -> str:
    return text[1:-1] if text.count(mark) == 2 and text[0] == text[-1] == mark else text


def _unfit(word: str, type: Type, fix: Fix = "") -> WordError:
    return WordError(f"must be {describe(type)}, not {_shown(word)}", fix)


def _shown(word: str) -> str:
    if not word:
        return "empty"
    return f"`{word[:60]}…`" if len(word) > 60 else f"`{word}`"


def _one_of(names: Sequence[str]) -> str:
    return listing(names, "or", _MOST_LISTED) or "nothing"


def _cut_short(names: Sequence[str]) -> str:
    listed = ", ".join(names[:_MOST_LISTED])
    return f"{listed}…" if len(names) > _MOST_LISTED else listed


def _runs(faces: Sequence[int]) -> list[str]:
    held = set(faces)
    lows = [face for face in faces if face - 1 not in held]
    highs = [face for face in faces if face + 1 not in held]
    return [str(low) if low == high else f"{low}..{high}" for low, high in zip(lows, highs, strict=True)]
