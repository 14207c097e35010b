"""The commands that show a game without moving it: `map`, `units`, `state` and `show`. They read a view."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rulesdsl.base import columns
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.source import Source
from rulesdsl.cli import output, reader
from rulesdsl.cli.repl.play.names import thing_named
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.engine import machine
from rulesdsl.kernel.board import Board
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.status import StatusTeller
from rulesdsl.play.views.computed import with_computed
from rulesdsl.play.views.hidden_world import UNSEEN, written
from rulesdsl.play.views.objectives import objectives_seen
from rulesdsl.play.views.side_view import View
from rulesdsl.play.views.summaries import fields_text, hex_note, state_seen, unit_note, units_seen
from rulesdsl.render.text_map import Counter, MapNames, Window, text_map, window_for
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import capitalised

_MOST_ROWS = 10


def introduce(start: GameStart) -> None:
    """Every layer by its title, since that is where a layer says that its values are invented."""
    *bases, top = start.program.schema.layers
    output.say(reader.title(top), bold=True)
    for layer in reversed(bases):
        output.say("  " + reader.say(T.ON_LAYER, layer=reader.title(layer)), dim=True)
    if scenario := start.terms.scenario:
        output.say(reader.say(T.SCENARIO, title=reader.translated(start.base.setup.title) or scenario.name))


def wrapped(text: str, indent: str = "") -> None:
    width = shutil.get_terminal_size((120, 24)).columns - 1
    for line in columns.wrapped(text, max(width, 20), indent, indent + "    "):
        output.say(line)


def show_map(screen: Screen, around: str = "") -> None:
    """`around` is a hex, a unit, `all`, or nothing. Raises RulesError."""
    view, voice = screen.view, screen.voice
    board, units = view.game.world.board, units_seen(view)
    around = around if around == "all" else thing_named(screen, around, units)
    if board is None:
        raise RulesError(Diagnostic(reader.say(T.NO_MAP), fix=reader.say(T.UNITS_AND_STATE)))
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
        sides = view.game.start.program.schema.sides.members
        names = (
            MapNames(voice.unit, voice.side, screen.narrator.status.terrain, voice.catalogue) if voice else MapNames()
        )
        drawing, key = text_map(board, each, counters, sides, marked, names, objectives_seen(view.world()))
        for line in drawing:
            output.say(line)
        for line in key:
            wrapped(line)
    if around != "all" and (across, len(window.rows)) != (board.columns, board.rows):
        output.say(reader.say(T.PART_OF_MAP), dim=True)


def _centre(view: View, board: Board, counters: Sequence[Counter], around: str) -> str | None:
    """The hex that is asked for, or else one among the viewer's own units. Raises RulesError."""
    if around in ("", "all"):
        own = board.in_order(each.hex for each in counters if view.side in (None, each.side))
        return own[len(own) // 2] if own else None
    centre = next((each.hex for each in counters if each.name == around), around)
    if centre not in board:
        fix = did_you_mean(around, [each.name for each in counters]) or reader.say(T.NAME_A_PLACE)
        raise Code.UNKNOWN_NAME.error(reader.say(T.NOT_ON_MAP, typed=around[:60]), fix=fix)
    return centre


def show_units(screen: Screen, wanted: str) -> None:
    """`wanted` is a unit, a side, a hex, or nothing. Raises RulesError."""
    view, status = screen.view, None if reader.is_author() else screen.narrator.status
    units, board = units_seen(view), view.game.world.board
    wanted = thing_named(screen, wanted, units)
    if wanted in units:
        _show_unit(with_computed(view.game.start.program, view.world(), units[wanted]), status)
        return
    is_hex = bool(board and wanted in board)
    if is_hex:
        note = status.hex(wanted, view.markers(), {}) if status else hex_note(view, wanted, {})
        place = status.voice.hex(wanted) if status else wanted
        output.say(reader.say(Phrase.TOPIC, topic=place, comment=note or reader.say(Phrase.NOTHING)), bold=True)
    chosen = {unit: each for unit, each in units.items() if wanted in ("", each.get("side"), each.get("hex"))}
    if wanted and not (chosen or is_hex or wanted in view.game.start.program.schema.sides.members):
        raise Code.UNKNOWN_NAME.error(reader.say(T.NO_SUCH_UNIT, typed=wanted[:60]), fix=did_you_mean(wanted, units))
    for side in dict.fromkeys(each.get("side") for each in chosen.values()):
        whose = screen.side_name(side) if side else reader.say(T.NO_SIDE)
        output.say(reader.say(Phrase.TOPIC, topic=whose, comment="").rstrip(), bold=True)
        for unit, known in ((unit, known) for unit, known in chosen.items() if known.get("side") == side):
            if status is None:
                wrapped(f"{unit}: {unit_note(view, known)}", "  ")
            elif note := status.unit(known):
                wrapped(status.voice.topic(capitalised(status.voice.unit(unit)), note), "  ")
    if not (chosen or is_hex):
        output.say(reader.say(T.NO_UNITS))


def _show_unit(known: Mapping[str, Any], status: StatusTeller | None) -> None:
    if status is None:
        output.say(f"{known['id']} ({known['kind']})", bold=True)
        wrapped(fields_text({name: it for name, it in known.items() if name not in ("id", "kind", "on_map")}), "  ")
        return
    voice = status.voice
    output.say(voice.aside(capitalised(voice.unit(known["id"])), voice.kind(known["kind"])), bold=True)
    for line in filter(None, [status.place(known), *status.card(known)]):
        wrapped(capitalised(line), "  ")


def show_state(screen: Screen) -> None:
    view = screen.view
    if reader.is_author():
        lines = [*_settings(state_seen(view)), *_settings(view.markers())]
    else:
        status = screen.narrator.status
        lines = [
            status.voice.topic(*each) for each in (*status.state(state_seen(view)), *status.markers(view.markers()))
        ]
    for line in lines or [reader.say(T.NO_STATE)]:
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
