"""Scenarios to search on, for rules that need a map: those given, those the rulebook has, and small random ones."""

import contextlib
import functools
import hashlib
import itertools
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rulesdsl.analysis.diff.behaviour.domains import Domains, hexsides
from rulesdsl.analysis.diff.behaviour.situations import SearchScenario
from rulesdsl.base import disk_cache
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.book import code
from rulesdsl.book.model import Example
from rulesdsl.book.schema import About, Placement, Schema, must_be_supplied
from rulesdsl.book.types import Maybe
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.scenario_grid import grid_keys
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Cell, Home, Value, home_of, name_of
from rulesdsl.kernel.world import ABSENT, HEX, SIDE
from rulesdsl.project.files import DISK
from rulesdsl.project.project import FIRST_SCENARIO, Project
from rulesdsl.project.scenarios import scenario_source, used_source
from rulesdsl.wording.values import Rename, as_words, unchanged

_MOST_GENERATED = 24
_SHAPES = [(3, 3), (4, 4), (2, 2), (5, 5), (3, 8), (2, 16)]


def scenario_text(
    units: Mapping[str, str],
    cells: Mapping[Cell, Value],
    map_: Mapping[str, Any] | None,
    rename: Rename = unchanged,
    given: Mapping[str, str] | None = None,
) -> str:
    """JSON is YAML too. Every value is written as the word that would be typed for it. Ids are not renamed."""
    listed: dict[str, dict[str, object]] = {unit: {"id": unit, "kind": rename(kind)} for unit, kind in units.items()}
    state: dict[str, Any] = {}
    markers: dict[str, Any] = {}
    for (key, owner), value in cells.items():
        name, word = rename(name_of(key)), _as_data(value, lambda each: each if each in units else rename(each))
        if home_of(key) == Home.UNIT:
            listed[str(owner)]["`kind`" if name == "kind" else name] = word
        elif home_of(key) != Home.STATE:
            markers.setdefault(name, {})[owner] = word
        elif owner is None:
            state[name] = word
        else:
            state.setdefault(name, {})[rename(str(owner))] = word
    map_ = {**map_, "markers": markers} if map_ and markers else map_
    lines = []
    if map_:
        lines.append(f"map: {_json(map_)}")
    if units:
        lines += ["units:", *(f"  - {_json(each)}" for each in listed.values())]
    if state:
        lines.append(f"state: {_json(state)}")
    if given:
        lines.append(f"given: {_json(given)}")
    return "".join(f"{line}\n" for line in lines or ["units: []"])


def drawn(board: Board) -> dict[str, Any]:
    """As a scenario's `map`, without what goes without saying."""
    terrain = defaultdict(list)
    for hex_, name in board.hex_terrains.items():
        terrain[name].append(hex_)
    for place, names in (*board.hex_features.items(), *board.hexside_terrains.items()):
        for name in names:
            terrain[name].append(place)
    parts = {
        "terrain": terrain,
        "elevation": dict(board.elevations),
        "areas": dict(board.areas),
    }
    return grid_keys(board) | {key: part for key, part in parts.items() if part}


def written_scenario(setup: Setup) -> SearchScenario:
    text = scenario_text(
        setup.units, setup.cells, drawn(setup.board) if setup.board else None, given=given_words(setup.given)
    )
    return SearchScenario(setup, None, text)


def given_words(given: Mapping[tuple[str, Any], Value]) -> dict[str, str]:
    """As a scenario's `given`."""
    return {
        name + (f"({','.join(map(as_words, asked))})" if asked else ""): as_words(answer)
        for (name, asked), answer in given.items()
    }


def _as_data(value: Value, rename: Rename) -> object:
    return [_as_data(each, rename) for each in value] if type(value) is tuple else as_words(value, rename)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def saved(text: str) -> str:
    """The path of a file that holds a made-up scenario, so that the command of a witness can be run as it stands."""
    path = disk_cache.folder() / "witnesses" / f"{hashlib.sha256(text.encode()).hexdigest()[:12]}.yaml"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError:
        return "witness.yaml"  # the text goes with the witness all the same
    return str(path)


class SearchScenarios:
    """Mutable: it reads or makes each scenario when some search first needs it."""

    def __init__(self, old: Schema, new: Project, given: Sequence[str]) -> None:
        self._schemas = old, new.schema
        self._project, self._used = new, dict[tuple[str, str], SearchScenario]()
        self._given = [self._read(scenario_source(new.schema, each), True) for each in given]
        self._found = list(self._given)
        self._more = itertools.chain(self._of_the_book(new), map(self._generated, range(_MOST_GENERATED)))

    def __iter__(self) -> Iterator[SearchScenario]:
        for place in itertools.count():
            while place >= len(self._found):
                try:
                    source, on_disk = next(self._more)
                    self._found.append(self._read(source, on_disk))
                except StopIteration:
                    return
                except RulesError:  # one version cannot read it, so it compares nothing
                    continue
            yield self._found[place]

    def playable(self) -> Iterator[SearchScenario]:
        """Those given, and then those declared, with the one that a game starts from first."""
        yield from self._given
        for each in sorted(self._project.schema.scenarios.values(), key=lambda each: each.name != FIRST_SCENARIO):
            with contextlib.suppress(RulesError):
                yield self._named(each.name, each.about)

    def of_example(self, example: Example) -> SearchScenario:
        """Raises RulesError."""
        return self._named(example.starts_from, example.about) if example.using else SearchScenario()

    def _named(self, using: str, about: About) -> SearchScenario:
        files, key = self._project.files, (using, about.span.source.name if about.span else "")
        if key not in self._used:
            source = used_source(self._project.schema, using, about, files)
            try:
                self._used[key] = self._read(source, files is DISK)
            except RulesError:  # the old version cannot read the file, though it may share a position from it
                self._used[key] = SearchScenario(read_scenario(source, self._project.schema), None, "")
        return self._used[key]

    def _read(self, source: Source, on_disk: bool) -> SearchScenario:
        _, setup = (read_scenario(source, schema) for schema in self._schemas)
        return SearchScenario(setup, source.name if on_disk else None, standalone(source).text)

    def _of_the_book(self, project: Project) -> Iterator[tuple[Source, bool]]:
        book, seen = project.book, set()
        uses = [(each.starts_from, each.about) for each in book.examples if each.using]
        for using, about in [*uses, *((each.name, each.about) for each in book.schema.scenarios.values())]:
            if (using, about.layer) not in seen:
                seen.add((using, about.layer))
                try:
                    yield used_source(book.schema, using, about, project.files), project.files is DISK
                except RulesError:
                    continue

    def _generated(self, seed: int) -> tuple[Source, bool]:
        dice, (old, new) = random.Random(seed), self._schemas
        board = Board(*_SHAPES[seed % len(_SHAPES)])
        units = _random_units(old, new, dice)
        cells = _deployment(new, units, board, dice)
        domains = Domains(old, new, set(), set())
        for unit, kind in units.items():
            for slot in must_be_supplied(new.kinds[kind]):
                values = [each.value for each in domains.of(slot.type, slot.type, "", units, board, False).options]
                own = [
                    each for each in values if isinstance(each, str) and cells.get((SIDE, each)) == cells[SIDE, unit]
                ]
                value = dice.choice(own or values[:10]) if values else None
                if value is not ABSENT and (value is not None or isinstance(slot.type, Maybe)):
                    cells[slot.key, unit] = value
        map_ = _random_map(new, board, dice)
        if areas := {name: dice.sample(board.hexes, 1 + len(board.hexes) // 4) for name in self._area_names}:
            map_["areas"] = areas
        return Source("a generated scenario", scenario_text(units, cells, map_)), False

    @functools.cached_property
    def _area_names(self) -> list[str]:
        """Those that the rules or their scenarios mention. On a map without one, a rule that reads it only fails."""
        names = {name for each in self._found if each.setup.board for name in each.setup.board.areas}
        for node in code.walk(tuple(self._project.book.routines.values())):
            match node:
                case code.Builtin(code.Native.AREA, (code.Literal(str(name)),)):
                    names.add(name)
        return sorted(names)


def _random_units(old: Schema, new: Schema, dice: random.Random) -> dict[str, str]:
    """Each id with its kind: a few of every kind that has no descendants, and now and then of one that has."""
    shared = [name for name in new.kinds if name in old.kinds]
    kinds = [name for name in shared if len(new.family(name)) == 1 or dice.random() < 0.2]
    counts = {name: dice.randint(2, 5) if new.kinds[name].placed else 2 for name in kinds}
    return {f"{kind}_{letter}".lower(): kind for kind in kinds for letter in "abcde"[: counts[kind]]}


def _deployment(schema: Schema, units: Mapping[str, str], board: Board, dice: random.Random) -> dict[Cell, Value]:
    """The units dealt to the sides in turn, each in a random hex."""
    cells: dict[Cell, Value] = {}
    for place, (unit, kind) in enumerate(units.items()):
        cells[SIDE, unit] = schema.sides.members[place % len(schema.sides.members)]
        if schema.kinds[kind].placed:
            cells[HEX, unit] = dice.choice(board.hexes)
    return cells


def _random_map(schema: Schema, board: Board, dice: random.Random) -> dict[str, Any]:
    rows = schema.terrain.placements if schema.terrain else {}
    edges = hexsides(board)
    grounds = [name for name, on in rows.items() if on is Placement.HEX]
    terrain: dict[str, list[str]] = {}
    density = dice.choice([0.2, 0.6])
    for hex_ in board.hexes:
        if grounds and dice.random() < density:
            terrain.setdefault(dice.choice(grounds), []).append(hex_)
    for name, on in rows.items():
        places = [each for each in (edges if on is Placement.HEXSIDE else board.hexes) if dice.random() < density / 3]
        if on is not Placement.HEX and places:
            terrain[name] = places
    heights = {hex_: dice.choice([1, 2, 10, 20]) for hex_ in board.hexes if dice.random() < density / 2}
    return {
        "columns": board.columns,
        "rows": board.rows,
        **({"terrain": terrain} if terrain else {}),
        "elevation": heights,
    }
