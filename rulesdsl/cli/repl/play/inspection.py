"""The commands that show a game without moving it: `map`, `units`, `state` and `show`. They read a view."""

import shutil
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.source import Source
from rulesdsl.cli import output
from rulesdsl.engine import machine
from rulesdsl.kernel.board import Board
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.views.hidden_world import UNSEEN, written
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.summaries import fields_text, hex_note, state_seen, unit_note, units_seen
from rulesdsl.render.text_map import Counter, Window, text_map, window_for
from rulesdsl.wording.values import option_word

_MOST_ROWS = 10


def introduce(start: GameStart) -> None:
    """Every layer by its title, since that is where a layer says that its values are invented."""
    *bases, top = start.program.schema.layers
    output.say(" ".join(filter(None, [top.about.title or top.name, top.version])), bold=True)
    for layer in reversed(bases):
        output.say("  on " + " ".join(filter(None, [layer.about.title or layer.name, layer.version])), dim=True)
    if scenario := start.terms.scenario:
        output.say(f"Scenario: {start.base.setup.title or scenario.name}")


def wrapped(text: str, indent: str = "") -> None:
    width = shutil.get_terminal_size((120, 24)).columns - 1
    for line in textwrap.wrap(text, max(width, 20), initial_indent=indent, subsequent_indent=indent + "    "):
        output.say(line)


def show_map(view: View, around: str = "") -> None:
    """`around` is a hex, a unit, `all`, or nothing. Raises RulesError."""
    board, units = view.game.world.board, units_seen(view)
    if board is None:
        raise RulesError(Diagnostic("this game has no map here", fix="`units` and `state` show what is known"))
    counters = [Counter(unit, each["side"], each["hex"]) for unit, each in units.items() if each.get("hex")]
    window = window_for(
        board, shutil.get_terminal_size((120, 24)).columns, _MOST_ROWS, _centre(view, board, counters, around)
    )
    windows, across = [window], len(window.columns)
    if around == "all":
        strips = (range(first, min(first + across, board.columns + 1)) for first in range(1, board.columns + 1, across))
        windows = [Window(strip, range(1, board.rows + 1)) for strip in strips]
    marked = {place for places in view.markers().values() for place in places}
    for each in windows:
        drawing, key = text_map(board, each, counters, view.game.start.program.schema.sides.members, marked)
        for line in drawing:
            output.say(line)
        for line in key:
            wrapped(line)
    if around != "all" and (across, len(window.rows)) != (board.columns, board.rows):
        output.say("This is part of the map: `map HEX`, `map UNIT` or `map all` shows more.", dim=True)


def _centre(view: View, board: Board, counters: Sequence[Counter], around: str) -> str | None:
    """The hex that is asked for, or else one among the viewer's own units. Raises RulesError."""
    if around in ("", "all"):
        own = sorted(each.hex for each in counters if view.side in (None, each.side))
        return own[len(own) // 2] if own else None
    centre = next((each.hex for each in counters if each.name == around), around)
    if centre not in board:
        fix = did_you_mean(around, [each.name for each in counters]) or "name a hex, a unit on the map, or `all`"
        raise Code.UNKNOWN_NAME.error(f"`{around[:60]}` is not on the map", fix=fix)
    return centre


def show_units(view: View, wanted: str = "") -> None:
    """`wanted` is a unit, a side, a hex, or nothing. Raises RulesError."""
    units, board = units_seen(view), view.game.world.board
    if wanted in units:
        known = units[wanted]
        output.say(f"{wanted} ({known['kind']})", bold=True)
        wrapped(
            fields_text({name: value for name, value in known.items() if name not in ("id", "kind", "on_map")}), "  "
        )
        return
    is_hex = bool(board and wanted in board)
    if is_hex:
        output.say(f"{wanted}: {hex_note(view, wanted, {}) or 'nothing'}", bold=True)
    chosen = {unit: each for unit, each in units.items() if wanted in ("", each.get("side"), each.get("hex"))}
    if wanted and not (chosen or is_hex or wanted in view.game.start.program.schema.sides.members):
        raise Code.UNKNOWN_NAME.error(f"there is no unit, side or hex `{wanted[:60]}`", fix=did_you_mean(wanted, units))
    for side in dict.fromkeys(each.get("side") for each in chosen.values()):
        output.say(f"{side or 'no side'}:", bold=True)
        for unit, known in chosen.items():
            if known.get("side") == side:
                wrapped(f"{unit}: {unit_note(view, known)}", "  ")
    if not (chosen or is_hex):
        output.say("There are no units to see.")


def show_state(view: View) -> None:
    lines = [*_settings(state_seen(view)), *_settings(view.markers())]
    for line in lines or ["The game has no state but its units."]:
        wrapped(line)


def _settings(values: Mapping[str, Any]) -> Iterable[str]:
    """By the names that `edit` knows."""
    for name, held in values.items():
        if isinstance(held, dict):
            yield from (f"{name}.{member} = {option_word(value)}" for member, value in held.items())
        else:
            yield f"{name} = {option_word(held)}"


def show_value(view: View, expression: str) -> None:
    """Raises RulesError."""
    if not expression:
        raise RulesError(Diagnostic("`show` needs an expression", fix="`state` and `units` list what is known"))
    start, world = view.game.start, view.world()
    function, _ = start.project.function(start.program, Source("show", expression), [], units_of(world))
    try:
        value = machine.call(start.program, world, function)
        output.say(f"{expression} = {option_word(written(value))}")
    except UNSEEN:
        output.say(f"{expression} depends on something that you cannot see.")
