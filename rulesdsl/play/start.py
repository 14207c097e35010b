"""Builds the start of a run from a scenario and `name=value` words."""

from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.base.source import Source
from rulesdsl.book.schema import Schema, Signature
from rulesdsl.book.types import KindType
from rulesdsl.engine.program import Program, Start
from rulesdsl.formats.settings import Missing, Situation, apply_settings
from rulesdsl.formats.typed_values import bare, describe
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.world import SIDE
from rulesdsl.play.questions.answers import kind_named, names_in
from rulesdsl.project.project import Project


def situation(
    schema: Schema, signature: Signature | None, setup: Setup, words: Sequence[str], table: bool = False
) -> Situation:
    """At the table a unit's fields are asked for as they are read, so only parameters can be `missing`."""
    if table and signature and not setup.units:
        setup, words = _with_named_units(schema, signature, setup, words)
    found = apply_settings(schema, signature, setup, words)
    if table:
        parameters = {parameter.name for parameter in signature.parameters} if signature else set()
        return attrs.evolve(found, missing=tuple(each for each in found.missing if each.word in parameters))
    return attrs.evolve(
        found, setup=_with_records(schema, found.setup, made=list(found.setup.units)[len(setup.units) :])
    )


def start_flowchart(program: Program, signature: Signature, found: Situation, limits: Limits | None = None) -> Start:
    """Raises RulesError if anything is missing from the situation."""
    if found.missing:
        raise lacking(found.missing)
    return program.start(signature.name, found.arguments, found.setup, limits)


def start_expression(
    project: Project, program: Program, expression: Source, setup: Setup, limits: Limits | None = None
) -> Start:
    """It may roll dice and call flowcharts. Raises RulesError."""
    program, frame = project.expression(program, expression, setup.units)
    return Start(program, program.base_world(setup, limits), frame)


def _with_named_units(
    schema: Schema, signature: Signature, setup: Setup, words: Sequence[str]
) -> tuple[Setup, Sequence[str]]:
    """At the table, `target=rifles` names a counter that we have not met, so it is made."""
    texts = {name: text for name, _, text in (word.partition("=") for word in words)}
    units = _units_named(schema, signature, texts)
    if not units:
        return setup, words
    # The other unit parameters still stand for themselves, as they do while no unit is known.
    mentioned = {name.partition(".")[0] for name in texts}
    own = {
        each.name: each.type.name
        for each in signature.parameters
        if isinstance(each.type, KindType) and not each.optional and each.name not in mentioned
    }
    return attrs.evolve(setup, units=units | own), [*words, *(f"{name}={name}" for name in own)]


def _units_named(schema: Schema, signature: Signature, texts: Mapping[str, str]) -> dict[str, str]:
    """The kind of each unit that is given for a parameter."""
    types = {each.name: each.type for each in signature.parameters}
    units: dict[str, str] = {}
    for name, text in texts.items():
        if kind := name in types and kind_named(types[name]):
            for unit in (each for each in names_in(text) if each not in types or each == name):
                stated = bare(texts.get(f"{unit}.kind") or texts.get(f"{name}.kind") or kind)
                units.setdefault(unit, stated if stated in schema.family(kind) else kind)
    return units


def _with_records(schema: Schema, setup: Setup, made: list[str]) -> Setup:
    """Give each unit made from words the records that it must refer to, named as words would name them."""
    units, cells = dict(setup.units), dict(setup.cells)
    pending = [(unit, frozenset([units[unit]])) for unit in made]
    for unit, seen in pending:
        for slot in schema.kinds[units[unit]].slots.values():
            kind = slot.type.name if isinstance(slot.type, KindType) else None
            if kind is None or kind in seen or slot.has_start or schema.kinds[kind].placed or (slot.key, unit) in cells:
                continue
            record = cells[slot.key, unit] = f"{unit}.{slot.name}"
            units.setdefault(record, kind)
            pending.append((record, seen | {kind}))
    for unit, _ in pending:
        owner = unit.rpartition(".")[0]
        if (SIDE, owner) in cells:
            cells.setdefault((SIDE, unit), cells[SIDE, owner])
    return attrs.evolve(setup, units=units, cells=cells)


def lacking(missing: Sequence[Missing]) -> RulesError:
    return RulesError(
        *(
            Diagnostic(
                f"`{each.word}` has no value",
                fix=f"give it as `{each.word}=…`: {describe(each.type)}",
                code=Code.UNANSWERED,
            )
            for each in missing
        )
    )
