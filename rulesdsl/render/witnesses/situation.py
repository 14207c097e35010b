"""Words for where a witness stands: its rule, the things that matter, and the answers that lead to the difference."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping

import attrs

from rulesdsl.analysis.diff.witnesses.seen_by_players import Answer, Effect, MapMark
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import KindType, Plain, Type
from rulesdsl.book.vocabulary import NEGATED, Verb
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Home, Value
from rulesdsl.kernel.world import HEX, REMOVED, owner_kind
from rulesdsl.play.telling.sayer import Sayer, Setting, arguments_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, in_sentence
from rulesdsl.wording.witness_phrases import WitnessPhrase

_MOST_ANSWERS = 4  # the last ones
_OWNERS: Mapping[Home, Type] = {Home.UNIT: KindType(""), Home.HEX: Plain.HEX, Home.HEXSIDE: Plain.HEXSIDE}


def owner_type(slot: Slot) -> Type | None:
    """None for a state that has only one value."""
    return _OWNERS.get(slot.home) or slot.per


@attrs.frozen
class SituationTeller:
    effect: Effect
    sayer: Sayer
    world: RunWorld

    @property
    def _voice(self) -> Voice:
        return self.sayer.voice

    def example(self) -> str:
        """Its arguments, and whatever else matters. Empty if nothing does."""
        voice, where, traits = self._voice, self.effect.circumstances, self._traits()
        things = [*self._arguments(traits), *traits.pop("", ())]
        things += (voice.aside(owner, voice.series(each)) for owner, each in traits.items())
        things += (*map(self._mark, where.marks), *itertools.starmap(self._fact, where.facts))
        if not (told := voice.statements(dict.fromkeys(things))):
            return ""
        if where.in_scenario and where.position.title:
            return voice.say(WitnessPhrase.EXAMPLE_IN, scenario=voice.translated(where.position.title), things=told)
        return voice.say(WitnessPhrase.EXAMPLE, things=told)

    def rule(self) -> str:
        """Its title, with what the odds suppose of the decisions."""
        voice, title = self._voice, self._voice.title(self.effect.routine)
        if told := [self._answer(each) for each, _ in itertools.groupby(self.effect.answers)]:
            return voice.say(WitnessPhrase.AFTER, rule=title, answers=voice.listed(told[-_MOST_ANSWERS:]))
        return voice.say(WitnessPhrase.AT_RANDOM, rule=title) if self.effect.at_random else title

    def _arguments(self, traits: dict[str, list[str]]) -> Iterator[str]:
        """A parameter called by a letter has no name worth telling, and a `no` goes without saying.

        An argument's own `traits` are told with it, and taken out.
        """
        voice, routine = self._voice, self.effect.routine
        for each in voice.schema.signatures[routine].parameters:
            value = self.effect.circumstances.arguments.get(each.name)
            if value is None or value is False or value == each.name:
                continue
            term, spoken = voice.term(routine, each.name), voice.value(value, each.type)
            spoken = voice.aside(spoken, voice.series(traits.pop(spoken, ()) if spoken else ()))
            is_named = len(each.name) > 2 or voice.worded_term(routine, each.name)
            yield term if value is True else voice.say(Phrase.KEY, name=term, value=spoken) if is_named else spoken

    def _traits(self) -> dict[str, list[str]]:
        """What matters of each unit, hex or side, by its name; and under no name, of the game as a whole."""
        voice, schema = self._voice, self._voice.schema
        traits: dict[str, list[str]] = defaultdict(list)
        for cell, value in self.effect.circumstances.cells:
            kind = owner_kind(self.world, cell)
            if (slot := schema.slot_at(cell, kind)) and not schema.hides(slot, kind):
                type_ = owner_type(slot)
                traits[voice.value(cell[1], type_) if type_ else ""].append(self._trait(slot, kind, value))
        return traits

    def _trait(self, slot: Slot, kind: str | None, value: Value) -> str:
        voice, noun = self._voice, self._voice.noun(slot, kind)
        if slot.key == HEX:
            return (
                voice.say(WitnessPhrase.STANDS, hex=voice.hex(str(value)))
                if value
                else voice.say(WitnessPhrase.OFF_MAP)
            )
        if slot.key == REMOVED:
            return voice.say(WitnessPhrase.GONE) if value else ""
        if isinstance(value, bool):
            return noun if value else voice.topic(noun, voice.value(value, slot.type))
        return voice.say(Phrase.KEY, name=noun, value=voice.value(value, slot.type))

    def _mark(self, mark: MapMark) -> str:
        voice, terrain, board = self._voice, self._voice.schema.terrain, self.world.board
        if terrain and isinstance(mark.what, str):
            what = voice.member(terrain.type, mark.what)
        else:
            what = voice.say(WitnessPhrase.HEIGHT, height=mark.what)
        if board and mark.place in board.hexes:
            return voice.say(WitnessPhrase.TERRAIN_IN, terrain=what, place=voice.hex(mark.place))
        a, _, b = mark.place.partition("-")
        return voice.say(WitnessPhrase.TERRAIN_ON, terrain=what, a=voice.hex(a), b=voice.hex(b))

    def _fact(self, name: str, asked: tuple[Value, ...], answer: Value) -> str:
        voice, signature = self._voice, self._voice.schema.signatures[name]
        setting = Setting(arguments_of(signature, asked), lambda: self.world)
        if isinstance(answer, bool) and (
            worded := self.sayer.say(name, Verb.HOLDS, setting, "" if answer else NEGATED)
        ):
            return voice.say(WitnessPhrase.QUOTED, text=worded)
        return voice.aside(in_sentence(voice.title(name)).removesuffix("?"), voice.value(answer, signature.result))

    def _answer(self, answer: Answer) -> str:
        voice, question = self._voice, self._voice.value(answer.prompt, Plain.TEXT)
        if answer.value is None:
            return voice.say(WitnessPhrase.DECLINED, question=question)
        return voice.say(WitnessPhrase.ANSWERED, question=question, answer=voice.value(answer.value, answer.type))
