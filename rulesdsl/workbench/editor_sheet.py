"""The handler that gives the editor a scenario and the rulebook's charts, as facts that it can change."""

from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.book.model import Table
from rulesdsl.book.schema import Kind, Signature, Slot
from rulesdsl.book.types import Maybe, Plain, Type, is_numeric, values_of, without_none
from rulesdsl.engine.faults import Asking, Fault, OverBudget
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.formats.edits.chart_edits import amendments, grid_text
from rulesdsl.formats.edits.counter_edits import Roster, printed_slots
from rulesdsl.formats.edits.facts import Fact, Part
from rulesdsl.formats.edits.map_edits import map_facts, uncropped
from rulesdsl.formats.spreadsheets.charts import charts_of
from rulesdsl.formats.typed_values import describe
from rulesdsl.kernel.values import to_text
from rulesdsl.kernel.world import HEX, Unsupplied
from rulesdsl.render.appearance import Looks
from rulesdsl.render.counter_art import art_files, unit_art
from rulesdsl.syntax import tree
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.captions import Captions, captions_for
from rulesdsl.workbench.contents import Wanted
from rulesdsl.workbench.digests import digest_of
from rulesdsl.workbench.map_scene import MapDrawing, Names, drawing_of, names_in
from rulesdsl.workbench.own_files import own_folder

JOINT = "\t"  # between the three words of a fact, in a page
_MOST_CHOICES = 60


@attrs.frozen
class Column:
    name: str
    title: str
    hint: str
    choices: Sequence[str]
    start: str  # what the rules give a counter that has no value of its own


@attrs.frozen
class ChartTab:
    name: str
    title: str
    cites: Sequence[str]
    hint: str
    choices: Sequence[str]
    takes_prohibited: bool  # `P`, for `none`


@attrs.frozen
class CounterRow:
    id: str
    kind: str
    placed: bool  # it is a unit, and not a record
    in_mix: bool
    art: str | None


@attrs.frozen(kw_only=True)
class EditorSheet:
    home: str  # tells this folder's unsaved edits from another's
    facts: Mapping[str, str]
    board: MapDrawing | None  # with the hexes that are left off it
    names: Names
    sides: Mapping[str, str]  # their colours
    counters: Sequence[CounterRow]
    columns: Mapping[str, Sequence[Column]]  # by kind
    charts: Sequence[ChartTab]


class Editable:
    """A scenario, if one is named, and the charts. Raises RulesError."""

    def __init__(self, loaded: LoadedBook, scenario: str) -> None:
        project = loaded.project
        self.setup = loaded.setup(scenario)
        self.source = loaded.scenarios[scenario].source if scenario else None
        self.roster = Roster(self.source, project.schema) if self.source else None
        self.charts: dict[str, Table] = charts_of(project.book)
        self.rules: Sequence[tree.File] = (project.loaded.order.layers or ())[-1].files

    def facts(self) -> dict[Fact, str]:
        facts = {
            Fact(Part.CHART, it): grid_text(table, amendments(self.rules, it)) for it, table in self.charts.items()
        }
        facts |= map_facts(self.setup.board) if self.setup.board else {}
        for id_ in self.setup.units:
            if isinstance(place := self.setup.cells.get((HEX, id_)), str):
                facts[Fact(Part.FIELD, id_, "hex")] = place
        return facts | (self.roster.facts() if self.roster else {})


def sheet(cache: BookCache, wanted: Wanted) -> EditorSheet:
    loaded = cache.open(wanted.book)
    folder, editable = own_folder(cache.served, loaded), Editable(loaded, wanted.scenario)
    program, setup = loaded.project.program(Mode(traced=True)), editable.setup
    schema, world = program.schema, RunWorld(program.base_world(setup))
    interpreter = loaded.interpreter(wanted.reader)
    voice = interpreter.voice(schema, setup.names)
    looks, captions = Looks(program, world), captions_for(world.base, voice)
    counters = editable.roster.counters if editable.roster else {}
    kinds = {each.kind.name: each.kind for each in counters.values()}
    files = art_files(setup)
    key_of = {file: key for key, file in files.items()}  # like counters share a key, and so a row of the tray
    return EditorSheet(
        home=digest_of(folder),
        facts={JOINT.join(fact): text for fact, text in editable.facts().items()},
        board=drawing_of(schema, attrs.evolve(setup, board=setup.board and uncropped(setup.board)), looks),
        names=names_in(schema, setup, captions, voice),
        sides=looks.sides,
        counters=[
            CounterRow(
                id_,
                each.kind.name,
                each.kind.placed,
                each.in_mix is not None,
                (art := unit_art(schema, setup, {"id": id_, "kind": each.kind.name})) and key_of[files[art]],
            )
            for id_, each in counters.items()
        ],
        columns={name: _columns(kind, captions, world.base) for name, kind in kinds.items()},
        charts=[
            _chart_tab(table.signature, interpreter.title(table.signature.about.title))
            for table in editable.charts.values()
        ],
    )


def _columns(kind: Kind, captions: Captions, base: BaseWorld) -> list[Column]:
    return [
        Column(it.name, captions.slot(it, kind.name) or it.name, describe(it.type), _choices(it.type), _start(it, base))
        for it in printed_slots(kind)
    ]


def _start(slot: Slot, base: BaseWorld) -> str:
    """Empty if it has none, or none that is known before play."""
    start, world = base.starts.get((slot.kind, slot.key)), RunWorld(base)
    try:
        return to_text(start(world)) if start else ""
    except (Asking, Fault, OverBudget, Unsupplied):
        return ""


def _chart_tab(chart: Signature, title: str) -> ChartTab:
    result, inner = chart.result, without_none(chart.result)
    takes_prohibited = isinstance(result, Maybe) and is_numeric(inner)
    hint = describe(inner if takes_prohibited else result)
    return ChartTab(chart.name, title or chart.name, chart.about.cites, hint, _choices(result), takes_prohibited)


def _choices(type_: Type) -> list[str]:
    choices = ("yes", "no") if without_none(type_) is Plain.BOOL else values_of(type_, _MOST_CHOICES) or ()
    return list(map(to_text, choices))
