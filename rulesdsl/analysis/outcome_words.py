"""The outcomes and the situations of `odds` and `simulate`, in the game's words."""

import contextlib
import functools
import re
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from rulesdsl.analysis.measure import LENGTH, Measure, Spelling
from rulesdsl.analysis.simulation.tallies import is_number
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import KindType, Plain, Type, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError, read_value, split_call
from rulesdsl.kernel.values import Cell, Value, is_named, to_text
from rulesdsl.kernel.world import KIND, REMOVED, Unsupplied, owner_kind, peek
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.changes import Change, ChangeTeller, Notice, net, notice_of
from rulesdsl.play.telling.sayer import Sayer, Setting
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, capitalised, in_sentence, spaced

_PATH = re.compile(r"\w+(?:\.\w+)?")  # a state, or a unit's field


def _what_happens(world: RunWorld, _result: Value) -> Value:
    schema, changes = world.base.schema, world.changes()
    gone = {owner for (key, owner), value in changes if key == REMOVED and value}

    def is_told(cell: Cell) -> bool:
        kind = owner_kind(world, cell)
        slot = schema.slot_at(cell, kind)
        if slot is None or (kind and cell[1] in gone and cell[0] != REMOVED):
            return False
        return notice_of(schema, slot, kind) is Notice.TOLD

    told = (pair for pair in changes if pair[0][0] == KIND or (is_named(pair[0]) and is_told(pair[0])))
    return tuple(sorted(told, key=lambda pair: (str(pair[0][1]), pair[0][0])))


# As "what changed", less bookkeeping, so that outcomes which no player could tell apart are one. Its value is
# (cell, new value) pairs, and it can be printed only with a spelling.
WHAT_HAPPENS = Measure("what happens", None, _what_happens)


@attrs.frozen
class OutcomeWords:
    sayer: Sayer
    world: RunWorld  # from which the odds are taken
    signature: Signature | None
    arguments: Mapping[str, Value]

    @property
    def voice(self) -> Voice:
        return self.sayer.voice

    def spoken(self, measure: Measure) -> Measure:
        say, catalogue = self.voice.say, self.voice.catalogue
        if measure.type is None:
            spelling = Spelling(
                say(Phrase.WHAT_HAPPENS), self._happenings, self._instructions, self._refusal, catalogue
            )
            return attrs.evolve(measure, spelling=spelling)
        plainly = functools.partial(self._plainly, measure.type)
        title = say(Phrase.OUTCOME) if measure.is_result else say(Phrase.LENGTH) if measure is LENGTH else measure.name
        title = self.name(title) if _PATH.fullmatch(measure.name) else title
        label = self._result if measure.is_result and self.signature else plainly
        return attrs.evolve(measure, spelling=Spelling(title, label, plainly, self._refusal, catalogue))

    def _plainly(self, type_: Type, value: Value) -> str:
        """A number stays one that can be read back, since charts gather numbers into ranges."""
        return to_text(value) if is_number(value) else capitalised(self.voice.value(value, type_))

    def _refusal(self, reason: str) -> str:
        voice = self.voice
        return voice.topic(voice.say(Phrase.NOT_ALLOWED), voice.translated(reason))

    def _result(self, value: Value) -> str:
        """A result can come about in many worlds, so only those of its words are used that read nothing else."""
        assert self.signature is not None
        voice, schema = self.voice, self.sayer.program.schema
        blank = RunWorld(self.world.base, _Unknown())
        setting = Setting({**self.arguments, "result": value}, lambda: blank)
        if worded := self.sayer.say(self.signature.name, Verb.GIVES, setting):
            return capitalised(worded)
        if value is None and without_none(self.signature.result) == schema.sides:
            return voice.say(Phrase.A_DRAW_RESULT)
        return self._plainly(self.signature.result, value)

    def _changes(self, pairs: Any) -> list[Change]:
        after = RunWorld(self.world.base, self.world)
        after.update(pairs)

        def each() -> Iterator[Change]:
            for (key, owner), value in sorted(pairs, key=lambda pair: pair[0][0] != KIND):
                if key == KIND:
                    yield Change((REMOVED, owner), True, False, lambda: after, is_new_unit=True)
                else:
                    yield Change((key, owner), peek(self.world, (key, owner)), value, lambda: after)

        return net(each())

    def _happenings(self, pairs: Value) -> str:
        voice, teller = self.voice, ChangeTeller(self.sayer)
        told = (teller.told(each) for _, each in teller.happenings(self._changes(pairs)))
        return capitalised(voice.statements(told) or voice.say(Phrase.NO_EFFECT))

    def _instructions(self, pairs: Value) -> str:
        return self.voice.statements(ChangeTeller(self.sayer).instructions(self._changes(pairs)))

    # Situations

    def setting(self, word: str) -> str:
        """Of a `name=value` word."""
        name, _, typed = word.partition("=")
        return self.voice.topic(self.name(name), self.value(name, typed))

    def name(self, name: str) -> str:
        return self._named(name)[0]

    def value(self, name: str, typed: str) -> str:
        type_, world = self._named(name)[1], self.world
        with contextlib.suppress(WordError):
            value = read_value(typed, type_, world.base.schema, world.board, units_of(world))
            return typed if is_number(value) else self.voice.value(value, type_)
        return self.voice.listed(spaced(each.strip()) for each in typed.strip("[]").split(","))

    def _named(self, name: str) -> tuple[str, Type]:
        """What a name on a command line is called, and its type."""
        voice, schema = self.voice, self.sayer.program.schema
        parameters = {each.name: each.type for each in self.signature.parameters} if self.signature else {}
        owner, _, field = name.rpartition(".")
        unit = self.arguments.get(owner, owner)
        if self.signature and name in parameters:
            return voice.term(self.signature.name, name), parameters[name]
        if (kind := isinstance(unit, str) and self.world[KIND, unit]) and (slot := schema.kinds[kind].slots.get(field)):
            return voice.say(
                Phrase.FIELD_OF, unit=voice.value(unit, KindType(kind)), field=voice.noun(slot, kind)
            ), slot.type
        if slot := schema.states.get(owner or name):
            return voice.aside(voice.noun(slot), voice.member(slot.per, field) if slot.per and owner else ""), slot.type
        if fact := schema.signatures.get(split_call(name)[0]):
            return in_sentence(voice.title(fact.name)).removesuffix("?"), fact.result
        return voice.series(map(spaced, name.split("."))), Plain.UNKNOWN


class _Unknown(dict[Cell, Any]):
    def __missing__(self, cell: Cell) -> Any:
        raise Unsupplied(cell)
