"""The form with which Step and Odds start: a flowchart, a scenario, and a control for each parameter."""

import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.flowchart_index import kinds_tested
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Parameter, Schema, Signature
from rulesdsl.book.types import EnumType, KindType, Type, without_none
from rulesdsl.engine.program import Mode, Program
from rulesdsl.engine.worlds import BaseWorld, RunWorld
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.settings import Missing
from rulesdsl.formats.typed_values import split_words
from rulesdsl.kernel.setup import Setup
from rulesdsl.play.questions.answers import kind_named
from rulesdsl.play.questions.parameters import parameter_prompt
from rulesdsl.play.questions.question import AnyValue, Question, QuestionKind, any_value
from rulesdsl.play.table.counters import as_printed
from rulesdsl.play.telling.questions import spoken
from rulesdsl.play.views.hidden_world import markers_seen, world_seen
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, capitalised
from rulesdsl.workbench.book_cache import BookCache, LoadedBook
from rulesdsl.workbench.captions import captions_for
from rulesdsl.workbench.controls import Button, FormField, field
from rulesdsl.workbench.map_scene import Scene, scene
from rulesdsl.workbench.reader import PLAYER, Interpreter, Reader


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
    reader: Reader = PLAYER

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
    kind: str  # of its units, if it takes any
    term: str  # what it is called within a sentence
    parts: Sequence[FormField]  # what can be said of a unit beforehand


@attrs.frozen
class Counter:
    name: str
    kinds: Sequence[str]  # its own first
    parts: Mapping[str, str]


@attrs.frozen
class StartForm:
    fields: Sequence[ParameterField]
    scene: Scene | None  # to pick units from
    has_secrets: bool
    mix: Sequence[Counter]  # with no scenario: the counters of the rulebook's scenarios, to pick from


def setup_of(loaded: LoadedBook, opening: StartRequest) -> Setup:
    """Raises RulesError."""
    if opening.text:
        return read_scenario(Source("the witness's scenario", opening.text), loaded.project.schema)
    return loaded.setup(opening.scenario)


def scene_of(program: Program, world: RunWorld, opening: StartRequest, interpreter: Interpreter) -> Scene:
    """Somebody may be playing this scenario, so its secrets are not drawn unless they are asked for."""
    seen = world_seen(world, opening.viewer)
    voice = interpreter.voice_in(program, seen, opening.flow)
    return scene(program, seen, markers_seen(world, opening.viewer), opening.drawn, voice)


def _has_secrets(schema: Schema, setup: Setup) -> bool:
    slots = (schema.slot_at(cell, setup.units.get(str(cell[1]))) for cell in setup.cells)
    return any(schema.kinds[kind].secret for kind in setup.units.values()) or any(it and it.secret for it in slots)


def label_of(name: str) -> str:
    text = name.replace("_", " ").replace(".", ": ")
    return text[:1].upper() + text[1:]


def _titled(label: str, title: str) -> str:
    return f"{label} ({title})" if title else label


def _labelled(wants: AnyValue, voice: Voice | None) -> AnyValue:
    labelled = spoken(Question(QuestionKind.PARAMETER, "", wants, str), voice).wants if voice else wants
    assert isinstance(labelled, AnyValue)
    return labelled


def missing_field(
    missing: Missing, schema: Schema, signature: Signature, setup: Setup, voice: Voice | None
) -> FormField:
    label = _titled(label_of(missing.word), missing.title)
    if voice:
        label = capitalised(voice(parameter_prompt(schema, signature, setup.units, missing, voice)))
    return field(label, _labelled(any_value(missing.type, schema, setup.units, False, missing.word), voice))


def form(cache: BookCache, opening: StartRequest) -> StartForm:
    """The controls for a flowchart's parameters, and the scenario to pick units from."""
    loaded = cache.open(opening.book)
    project, whole, interpreter = loaded.project, setup_of(loaded, opening), loaded.interpreter(opening.reader)
    signature = project.flowchart(opening.flow)
    program = project.program(Mode(traced=True, table=opening.at_table))
    world = RunWorld(program.base_world(whole))
    seen = world_seen(world, opening.viewer)
    voice = interpreter.voice_in(program, seen, signature.name)
    controls = _Controls(project.book, signature, seen.base, opening.at_table, voice)
    fields = list(map(controls.parameter, signature.parameters))
    drawn = None if opening.at_table else scene_of(program, world, opening, interpreter)
    return StartForm(
        fields, drawn, _has_secrets(project.schema, whole), _mix(loaded, program, opening) if opening.at_table else ()
    )


def _mix(loaded: LoadedBook, program: Program, opening: StartRequest) -> list[Counter]:
    """Each by the name that its scenario gives it. No secret unit is among them."""
    schema, found = program.schema, dict[str, Counter]()
    for setup in (each.setup for each in loaded.scenarios.values()):
        if isinstance(setup, RulesError):
            continue
        world = RunWorld(loaded.project.program(Mode(traced=True)).base_world(setup))
        voice = loaded.interpreter(opening.reader).voice_in(program, world)
        for unit, kind in setup.units.items():
            kinds = list(schema.lineage(kind))
            if schema.kinds[kind].placed and not any(schema.kinds[each].secret for each in kinds):
                name = re.sub(r"[,=\[\]`\"]", "", voice.unit(unit) if voice else unit)
                found.setdefault(name, Counter(name, kinds, as_printed(world, unit)))
    return list(found.values())


@attrs.frozen
class _Controls:
    book: Book
    signature: Signature
    base: BaseWorld
    table: bool
    voice: Voice | None

    def parameter(self, parameter: Parameter) -> ParameterField:
        schema, units, voice = self.book.schema, self.base.setup.units, self.voice
        name, type_, inner = parameter.name, parameter.type, without_none(parameter.type)
        is_made = isinstance(inner, KindType) and schema.family(inner.name).isdisjoint(units.values())
        needs_no_word = parameter.optional or (is_made and inner == type_)
        label, term = label_of(name), label_of(name).lower()
        if voice:
            label = capitalised(voice(parameter_prompt(schema, self.signature, {}, Missing(name, type_), voice)))
            term = voice.term(self.signature.name, name)
        control = self._field(label, name, type_, units, needs_no_word)
        parts = list(self._parts(name, inner.name)) if isinstance(inner, KindType) else []
        return ParameterField(
            **attrs.asdict(control, recurse=False), kind=kind_named(type_) or "", term=term, parts=parts
        )

    def _parts(self, name: str, kind: str) -> Iterator[FormField]:
        """A unit's kind must be given, if the rules test for a narrower one."""
        schema, voice, captions = self.book.schema, self.voice, captions_for(self.base, self.voice)
        heirs, slots = schema.family(kind) - {kind}, schema.kinds[kind].slots
        if self.table and heirs and "kind" not in slots:
            is_tested = bool(heirs & kinds_tested(self.book, self.signature.name))
            yield self._kind(name, (kind, *sorted(heirs)), optional=not is_tested)
        for slot in slots.values():
            is_plain = slot.name != "removed" and not isinstance(without_none(slot.type), KindType)
            if is_plain and captions.shows(slot, kind):
                label = captions.slot(slot, kind) if voice else _titled(captions.slot(slot), slot.about.title)
                yield self._field(label, f"{name}.{slot.name}", slot.type, {}, optional=True)

    def _kind(self, name: str, kinds: tuple[str, ...], optional: bool) -> FormField:
        control, voice = (
            self._field(f"{label_of(name)}: kind", f"{name}.kind", EnumType("", kinds), {}, optional),
            self.voice,
        )
        if voice is None:
            return control
        return attrs.evolve(
            control,
            label=voice.say(Phrase.WHICH_KIND, who=voice.term(self.signature.name, name)),
            options=[Button(kind, capitalised(voice.kind(kind))) for kind in kinds],
        )

    def _field(self, label: str, name: str, type_: Type, units: Mapping[str, str], optional: bool) -> FormField:
        return field(
            label, _labelled(any_value(type_, self.book.schema, units, self.table, name), self.voice), optional
        )
