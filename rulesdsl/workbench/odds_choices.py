"""What the Odds form offers in lists: the decisions that can be fixed, and the things that can be counted."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import CallGraph, call_graph
from rulesdsl.book.model import Book, Flowchart, Menu, code_by_step
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import KindType, ListOf, Plain, values_of, without_none
from rulesdsl.kernel.values import Home
from rulesdsl.kernel.world import HEX, REMOVED
from rulesdsl.play.telling.changes import Notice, notice_of
from rulesdsl.render.flow.phrasing import expressions
from rulesdsl.render.flow.phrasing.scope import Scope
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import name_text, option_word
from rulesdsl.wording.voice import Voice, capitalised
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.controls import Button
from rulesdsl.workbench.start_form import StartRequest

_MOST_ANSWERS = 12
_MOST_DECISIONS = 12


@attrs.frozen
class Fixable:
    step: str
    question: str
    answers: Sequence[Button]


@attrs.frozen
class OddsChoices:
    decisions: Sequence[Fixable]
    measures: Sequence[Button]  # the word of each is an expression


def choices(cache: BookCache, request: StartRequest) -> OddsChoices:
    loaded = cache.open(request.book)
    book, signature = loaded.project.book, loaded.project.flowchart(request.flow)
    voice, graph = Voice(book.schema, catalogue=loaded.interpreter(request.reader).catalogue), call_graph(book.routines)
    decisions = [each for name in reversed(graph.reached(signature.name)) for each in _decisions(book, name, voice)]
    return OddsChoices(decisions[:_MOST_DECISIONS], list(_measures(book, signature, graph, voice)))


def _decisions(book: Book, name: str, voice: Voice) -> Iterator[Fixable]:
    """An answer is fixed for a whole step, so only a step with one question, of few answers, is offered."""
    routine = book.routines[name]
    if not isinstance(routine, Flowchart | Menu) or book.schema.is_replaced(name):
        return
    for step, part in code_by_step(name, routine).items():
        asked = [it for it in code.walk(part) if isinstance(it, code.Decision)]
        if len(asked) == 1 and 1 < len(answers := values_of(asked[0].type, _MOST_ANSWERS) or ()) <= _MOST_ANSWERS:
            labels = (voice.say(Phrase.PASS) if it is None else voice.value(it, asked[0].type) for it in answers)
            buttons = [Button(option_word(it), capitalised(label)) for it, label in zip(answers, labels, strict=True)]
            yield Fixable(step, capitalised(expressions.text(Scope.of(book, voice, name), asked[0].prompt)), buttons)


def _measures(book: Book, signature: Signature, graph: CallGraph, voice: Voice) -> Iterator[Button]:
    """Whatever it may change, of its own units and of the state."""
    schema, nodes = book.schema, list(graph.nodes_reached(signature.name))
    written = {it.place.slot.key for it in nodes if isinstance(it, code.Assign) and isinstance(it.place, code.Read)}
    written |= {REMOVED for each in nodes if isinstance(each, code.Remove)}
    for parameter in signature.parameters:
        kind = parameter.type.name if isinstance(parameter.type, KindType) else None
        for slot in schema.kinds[kind].slots.values() if kind else ():
            is_plain = slot.key != HEX and not isinstance(without_none(slot.type), ListOf | KindType)
            if slot.key in written and is_plain and notice_of(schema, slot, kind) is Notice.TOLD:
                label = voice.topic(voice.term(signature.name, parameter.name), voice.noun(slot, kind))
                yield Button(f"{name_text(parameter.name)}.{name_text(slot.name)}", capitalised(label))
    for slot in schema.states.values():
        is_plain = slot.home is Home.STATE and not slot.per and not isinstance(without_none(slot.type), ListOf)
        if (
            slot.key in written
            and is_plain
            and slot.type is not Plain.HEX
            and notice_of(schema, slot, None) is Notice.TOLD
        ):
            yield Button(name_text(slot.name), capitalised(voice.noun(slot)))
