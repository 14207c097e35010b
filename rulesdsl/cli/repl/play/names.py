"""Finds the unit, side or hex that a player means by a name that they have been shown. Only what they see is found."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.typography import narrow
from rulesdsl.book.schema import Parameter
from rulesdsl.book.types import Plain, Type, innermost
from rulesdsl.cli import reader
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.formats.typed_values import bare, hex_meant, split, split_words
from rulesdsl.play.questions.answers import kind_named, units_of
from rulesdsl.wording.values import name_text

_QUOTED = r'`[^`]*`|"[^"]*"'
_ITEM = re.compile(r"(?:`[^`]*`|[^,\[\]])+")


def unit_named(screen: Screen, typed: str, units: Sequence[str]) -> str | None:
    """By its id or its name, or by the start of a word that only one of them has."""
    wanted, names = _key(typed), {unit: _key(name) for unit, name in _unit_names(screen, units).items()}
    exact = [each for each in units if wanted in (_key(each), names[each])]
    near = exact or [each for each in units if f" {wanted}" in f" {names[each]} {_key(each)}"]
    return typed if typed in units else near[0] if len(near) == 1 and wanted else None


def hex_named(screen: Screen, typed: str) -> str | None:
    """By its label, or by the name that the scenario gives it."""
    board = screen.game.world.board
    label = hex_meant(typed, board)
    return label if board and label in board else next(reversed(_called(typed, _hex_names(screen))), None)


def thing_named(screen: Screen, typed: str, units: Iterable[str]) -> str:
    """A unit, a side or a hex, by the whole of its name. Any other text stays as it is."""
    sides = screen.game.start.program.schema.sides.members
    names = _unit_names(screen, units) | {side: screen.narrator.voice.side(side) for side in sides}
    if not typed or typed in names:
        return typed
    return next(iter(_called(typed, names)), None) or hex_named(screen, typed) or typed


def settings_in(screen: Screen, line: str, parameters: Sequence[Parameter] = ()) -> list[str]:
    """Its `name=value` words, with ids for the units and hexes that go by their names. Raises RulesError."""
    schema, board, units = screen.game.start.program.schema, screen.game.world.board, units_of(screen.view.world())
    unit_names, hex_names = _unit_names(screen, units), _hex_names(screen)
    types = {name: slot.type for name, slot in schema.states.items()} | {it.name: it.type for it in parameters}
    taken = {*units, *types, *schema.hex_markers, *schema.hexside_markers}

    def with_ids(word: str) -> str:
        left, *values = split(word, "=")
        path = split(left, ".")
        if not values:
            return word
        for length in () if bare(path[0]) in taken else range(len(path) - 1, 0, -1):
            if unit := _only(".".join(path[:length]), unit_names, units):
                path[:length] = [unit]
                break
        left, owner = ".".join(path), ".".join(map(bare, path[:-1]))
        slot = schema.kinds[units[owner]].slots.get(bare(path[-1])) if owner in units else None
        wanted, value = slot.type if slot else types.get(left) or types.get(owner), "=".join(values)
        if wanted and kind_named(wanted):
            value = _each_item(value, lambda item: _only(item, unit_names, units))
        elif wanted and _holds_hexes(wanted):
            value = _each_item(value, lambda item: _only(item, hex_names, board.hexes if board else ()))
        return f"{left}={value}"

    return list(map(with_ids, _words(line, [*unit_names.values(), *hex_names.values()])))


def _words(line: str, names: Iterable[str]) -> list[str]:
    """If a name with a space in it would be cut in two, it is put in backticks."""
    words = split_words(line)
    spaced = sorted((name.rstrip(".") for name in names if " " in name), key=len, reverse=True)
    if not spaced or all("=" in word for word in words):
        return words
    name = rf"(?<![^\s=\[,])({'|'.join(map(re.escape, spaced))})(?!\w)"
    return split_words(re.sub(f"(?i){_QUOTED}|{name}", lambda it: f"`{it[1]}`" if it[1] else it[0], line))


def _each_item(value: str, id_of: Callable[[str], str | None]) -> str:
    return _ITEM.sub(lambda item: id_of(item[0]) or item[0], value)


def _holds_hexes(type_: Type) -> bool:
    return innermost(type_) is Plain.HEX


def _only(typed: str, names: Mapping[str, str], ids: Container[str]) -> str | None:
    """The id of what has this name, unless the text is an id itself. A correction is never guessed at."""
    found = [] if bare(typed) in ids or bare(typed) == "none" else _called(typed, names)
    if len(found) > 1:
        fix = f"write {listing((f'`{each}`' for each in found), 'or')}"
        raise Code.AMBIGUOUS.error(f"{len(found)} things are called `{names[found[0]]}`", fix=fix)
    return next((each if each.isalnum() else name_text(each) for each in found), None)


def _called(typed: str, names: Mapping[str, str]) -> list[str]:
    wanted = _key(typed)
    return [each for each, name in names.items() if wanted and _key(name) == wanted]


def _key(name: str) -> str:
    """The last full stop of `Able Coy.` may be left out."""
    return narrow(name).replace("`", "").strip().rstrip(".").casefold()


def _unit_names(screen: Screen, units: Iterable[str]) -> dict[str, str]:
    voice = screen.narrator.voice
    return {unit: voice.unit(unit) for unit in units}


def _hex_names(screen: Screen) -> dict[str, str]:
    board = screen.game.world.board
    return {label: reader.translated(name) for label, name in board.place_names.items()} if board else {}
