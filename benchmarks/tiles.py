"""Full-size scenarios, made by laying copies of a bundled one side by side. Objectives are not copied."""

import itertools
import json
import re
from typing import Any

from ruamel.yaml import YAML

from benchmarks.runs import ROOT
from rulesdsl.formats.saves import ScenarioFile

SCENARIOS = {"gts_demo": "river", "tcs_demo": "dusk"}  # of 100 counters, and of 17

_HEX = re.compile(r"(\d\d)\.?(\d\d)")
_ONE_OF_EACH = ("DirectCommand", "EventChit", "NavalChit")
_NO_PLACES = ("kind", "side", "type")


def tiled(book: str, across: int, down: int) -> ScenarioFile:
    tile = YAML(typ="base").load(ROOT / "rulebooks" / book / f"{SCENARIOS[book]}.yaml")
    board, pieces = tile["map"], {key: list(map(_merged, tile[key])) for key in ("records", "units")}
    width, height = int(board["columns"]), int(board["rows"])
    copied = {each["id"] for group in pieces.values() for each in group if each["kind"] not in _ONE_OF_EACH}
    places = list(itertools.product(range(across), range(down)))

    def moved(value: Any, place: tuple[int, int]) -> Any:
        if isinstance(value, list):
            return [moved(each, place) for each in value]
        if value in copied:
            return f"{value}_t{place[0]}x{place[1]}"
        if all(hexes := [_HEX.fullmatch(part) for part in value.split("-")]):
            corners = ((int(it[1]) + place[0] * width, int(it[2]) + place[1] * height) for it in hexes if it)
            return "-".join(f"{column:03}.{row:03}" for column, row in corners)
        return None if value == "null" else value

    def everywhere(lists: dict[str, Any]) -> dict[str, Any]:
        return {name: [it for place in places for it in moved(each, place)] for name, each in lists.items()}

    def by_hex(values: dict[str, Any]) -> dict[str, Any]:
        return {moved(hex_, place): value for place in places for hex_, value in values.items()}

    whole = {"columns": width * across, "rows": height * down, "labels": "CCC.RRR"}
    whole |= {"terrain": everywhere(board["terrain"]), "elevation": by_hex(board.get("elevation", {}))}
    whole["markers"] = {name: by_hex(values) for name, values in board.get("markers", {}).items()}
    state = tile["state"] | {"objectives": moved(tile["state"]["objectives"], places[0])}
    state |= {"entry_hexes": everywhere(state["entry_hexes"])} if "entry_hexes" in state else {}
    lines = [f"map: {json.dumps(whole)}", f"state: {json.dumps(state)}"]
    for key, group in pieces.items():
        copies = ((each, place) for place in places for each in group if each["id"] in copied or place == places[0])
        rows = (
            {name: it if name in _NO_PLACES else moved(it, place) for name, it in each.items()}
            for each, place in copies
        )
        lines += [f"{key}:", *(f"  - {json.dumps(row)}" for row in rows)]
    return ScenarioFile(f"{book}_{across}x{down}.yaml", "\n".join(lines) + "\n")


def _merged(piece: dict[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in piece.items() if key != "<<"}
    return _merged(piece["<<"]) | own if "<<" in piece else own
