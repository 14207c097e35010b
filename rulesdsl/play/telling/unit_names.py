"""What each unit is called, where the scenario does not say."""

import functools

import attrs

from rulesdsl.book.types import Plain
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.program import Program
from rulesdsl.kernel.values import Home
from rulesdsl.kernel.world import KIND, peek
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.sayer import Sayer, Setting, World
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, hex_named_after


def sayer_for(program: Program, world: World, catalogue: Catalogue = UNTRANSLATED, routine: str = "") -> Sayer:
    """With the names of a world's units.

    A unit is called by the scenario's `names`, its kind's `called`, or a text field `name`. With no scenario, one that
    stands for a parameter of `routine` is called by that parameter's `term`.
    """
    setup, schema = world().base.setup, program.schema
    plain = Sayer(program, Voice(schema, setup.names, catalogue))
    parameters = [each.name for each in schema.signatures[routine].parameters] if routine in schema.signatures else []

    @functools.cache
    def worded(unit: str) -> str | None:
        kind = world()[KIND, unit]
        return (
            plain.say(schema.lineage(kind), Verb.CALLED, Setting({"it": unit}, world)) if kind in schema.kinds else None
        )

    def told_apart(unit: str, kind: str, name: str) -> str | None:
        """Of those made in play that are called alike, the second is "… 2". One that players named keeps that name."""
        stem, _, serial = unit.rpartition("_")
        if unit in setup.units or not (stem.startswith(kind) and serial.isdecimal()):
            return None if setup.board is None and program.compiled.mode.table else name
        earlier = sum(worded(f"{stem}_{each}") == name for each in range(1, int(serial)))
        return f"{name} {earlier + 1}" if earlier else name

    def called(unit: str) -> str | None:
        seen = world()
        kind = seen[KIND, unit]
        if kind not in schema.kinds:
            return None
        if setup.board is None and unit in parameters:
            return plain.voice.worded_term(routine, unit) or plain.voice.say(
                Phrase.THE, noun=plain.voice.term(routine, unit)
            )
        name = peek(seen, (Home.UNIT + "name", unit)) if "name" in schema.kinds[kind].slots else None
        if text := worded(unit):
            return told_apart(unit, kind, text) if schema.kinds[kind].placed else text
        is_text = isinstance(name, str) and schema.kinds[kind].slots["name"].type is Plain.TEXT
        return plain.voice.value(name, Plain.TEXT) if is_text else None

    def namesake(label: str) -> str | None:
        return next((unit for unit in units_of(world()) if hex_named_after(unit) == label), None)

    return Sayer(program, attrs.evolve(plain.voice, called=functools.cache(called), namesake=namesake))
