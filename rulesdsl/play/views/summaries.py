"""Short descriptions of the units, hexes and state that a view shows."""

from collections.abc import Mapping
from typing import Any

from rulesdsl.play.views import position
from rulesdsl.play.views.hidden_world import written
from rulesdsl.play.views.side_view import View
from rulesdsl.wording.values import option_word


def units_seen(view: View) -> dict[str, dict[str, Any]]:
    units: dict[str, dict[str, Any]] = written(position.units(view.world()))
    return units


def state_seen(view: View) -> dict[str, Any]:
    state: dict[str, Any] = written(position.state(view.world()))
    return state


def unit_note(view: View, known: Mapping[str, Any]) -> str:
    place = (known["hex"] or "off the map") if "hex" in known else ""  # a record has none
    if known["removed"]:
        place = "removed"
    return ", ".join(
        filter(None, [known["kind"], place, fields_text(position.notable_fields(view.game.start.base, known))])
    )


def hex_note(view: View, hex_: str, units: Mapping[str, Mapping[str, Any]]) -> str:
    board = view.game.world.board
    if board is None or hex_ not in board:
        return ""
    parts = [*([board.terrain(hex_)] if board.default_terrain else []), *board.features(hex_)]
    if elevation := board.elevation(hex_):
        parts.append(f"elevation {elevation}")
    parts += [fields_text({name: places[hex_]}) for name, places in view.markers().items() if hex_ in places]
    return ", ".join([*parts, *(unit for unit, known in units.items() if known.get("hex") == hex_)])


def fields_text(values: Mapping[str, Any]) -> str:
    return ", ".join(name if value is True else f"{name} {option_word(value)}" for name, value in values.items())
