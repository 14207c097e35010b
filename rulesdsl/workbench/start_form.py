"""The form with which Step and Odds start: a flowchart, a scenario, and a control for each parameter."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.flowchart_index import kinds_tested
from rulesdsl.base.source import Source
from rulesdsl.book.schema import Parameter, Schema, Signature
from rulesdsl.book.types import EnumType, KindType, without_none
from rulesdsl.engine.program import Mode, Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.settings import Missing
from rulesdsl.formats.typed_values import split_words
from rulesdsl.kernel.setup import Setup
from rulesdsl.play.questions.question import any_value
from rulesdsl.play.views.hidden_world import markers_seen, world_seen
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.controls import FormField, field
from rulesdsl.workbench.map_scene import Scene, scene


@attrs.frozen(kw_only=True)
class StartRequest:
    book: str
    flow: str = ""
    scenario: str = ""
    text: str = ""  # a scenario that came with a witness, in place of one that is on offer
    secrets: bool = False  # whether the scenario's are drawn and listed; the rules always have them
    values: Mapping[str, str] = attrs.field(factory=dict)  # the form
    more: str = ""  # further `name=value` words
    drawn: str = ""  # the map that the page has

    @property
    def words(self) -> list[str]:
        filled = [f"{name}={value}" for name, value in self.values.items() if value]
        return filled + split_words(self.more)

    @property
    def viewer(self) -> str | None:
        return None if self.secrets else PUBLIC

    @property
    def at_table(self) -> bool:
        return not (self.scenario or self.text)


@attrs.frozen(kw_only=True)
class ParameterField(FormField):
    parts: Sequence[FormField]  # what can be said of a unit beforehand


@attrs.frozen
class StartForm:
    fields: Sequence[ParameterField]
    scene: Scene | None  # to pick units from
    has_secrets: bool


def setup_of(loaded: LoadedBook, opening: StartRequest) -> Setup:
    """Raises RulesError."""
    if opening.text:
        return read_scenario(Source("the witness's scenario", opening.text), loaded.project.schema)
    return loaded.setup(opening.scenario)


def scene_of(program: Program, world: RunWorld, opening: StartRequest) -> Scene:
    """Somebody may be playing this scenario, so its secrets are not drawn unless they are asked for."""
    return scene(program, world_seen(world, opening.viewer), markers_seen(world, opening.viewer), opening.drawn)


def _has_secrets(schema: Schema, setup: Setup) -> bool:
    slots = (schema.slot_at(cell, setup.units.get(str(cell[1]))) for cell in setup.cells)
    return any(schema.kinds[kind].secret for kind in setup.units.values()) or any(it and it.secret for it in slots)


def label_of(name: str) -> str:
    text = name.replace("_", " ").replace(".", ": ")
    return text[:1].upper() + text[1:]


def _titled(label: str, title: str) -> str:
    return f"{label} ({title})" if title else label


def missing_field(missing: Missing, schema: Schema, setup: Setup) -> FormField:
    label = _titled(label_of(missing.word), missing.title)
    return field(label, any_value(missing.type, schema, setup.units, False, missing.word))


def form(cache: BookCache, opening: StartRequest) -> StartForm:
    """The controls for a flowchart's parameters, and the scenario to pick units from."""
    loaded = cache.open(opening.book)
    project, whole = loaded.project, setup_of(loaded, opening)
    signature = project.flowchart(opening.flow)
    program = project.program(Mode(traced=True, table=opening.at_table))
    world = RunWorld(program.base_world(whole))
    setup = world_seen(world, opening.viewer).base.setup
    fields = [_parameter(loaded, signature, each, setup, opening.at_table) for each in signature.parameters]
    drawn = None if opening.at_table else scene_of(program, world, opening)
    return StartForm(fields, drawn, has_secrets=_has_secrets(project.schema, whole))


def _parameter(
    loaded: LoadedBook, signature: Signature, parameter: Parameter, setup: Setup, table: bool
) -> ParameterField:
    schema, name, type_ = loaded.project.schema, parameter.name, parameter.type
    inner = without_none(type_)
    is_made = isinstance(inner, KindType) and schema.family(inner.name).isdisjoint(setup.units.values())
    needs_no_word = parameter.optional or (is_made and inner == type_)
    control = field(label_of(name), any_value(type_, schema, setup.units, table, name), needs_no_word)
    parts = list(_parts(loaded, signature, name, inner.name, table)) if isinstance(inner, KindType) else []
    return ParameterField(**attrs.asdict(control, recurse=False), parts=parts)


def _parts(loaded: LoadedBook, signature: Signature, name: str, kind: str, table: bool) -> Iterator[FormField]:
    """A unit's kind must be given, if the rules test for a narrower one."""
    schema = loaded.project.schema
    heirs, slots = schema.family(kind) - {kind}, schema.kinds[kind].slots
    if table and heirs and "kind" not in slots:
        wants = any_value(EnumType("", (kind, *sorted(heirs))), schema, {}, table, f"{name}.kind")
        is_tested = bool(heirs & kinds_tested(loaded.project.book, signature.name))
        yield field(f"{label_of(name)}: kind", wants, optional=not is_tested)
    for slot in slots.values():
        if slot.name != "removed" and not isinstance(without_none(slot.type), KindType):
            wants = any_value(slot.type, schema, {}, table, f"{name}.{slot.name}")
            yield field(_titled(slot.name.replace("_", " "), slot.about.title), wants, optional=True)
