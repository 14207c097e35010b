"""The question for something that a flowchart must be given before it can start."""

from collections.abc import Mapping

from rulesdsl.book.schema import Schema, Signature
from rulesdsl.book.types import EnumType, KindType, without_none
from rulesdsl.engine.runtime.facts import question_about
from rulesdsl.formats.settings import Missing
from rulesdsl.wording.messages import Message, OfType, message
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, capitalised, spaced, unhumped


def parameter_prompt(
    schema: Schema, signature: Signature, units: Mapping[str, str], wanted: Missing, voice: Voice | None
) -> Message:
    """`units` has the kind of each. With a `voice`, a parameter that has a `term` is asked for by that."""
    unit, _, field = wanted.word.rpartition(".")
    if kind := units.get(unit):
        if slot := schema.kinds[kind].slots.get(field):
            return question_about(slot, unit, voice.noun(slot, kind) if voice else "")
        return message(Phrase.WHICH_KIND, who=OfType(unit, KindType(kind)))
    name, type_ = spaced(wanted.word), without_none(wanted.type)
    if voice and (term := voice.worded_term(signature.name, wanted.word)):
        return message(Phrase.WHAT_IS, what=capitalised(term))
    if isinstance(type_, KindType):
        return message(Phrase.WHICH, noun=name)
    if not isinstance(type_, EnumType):
        return message(Phrase.WHAT_IS, what=capitalised(name))
    noun = voice.kind(type_.name) if voice else unhumped(type_.name)
    if name.casefold().endswith(noun.casefold()):
        return message(Phrase.WHICH, noun=name)
    alike = [each for each in signature.parameters if without_none(each.type) == type_]
    if len(alike) == 1 and type_ != schema.sides:
        return message(Phrase.WHICH, noun=noun)
    return message(Phrase.LABELLED_WHICH, label=capitalised(name), noun=noun)
