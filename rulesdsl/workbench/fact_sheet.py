"""One screen for all that a walk is likely to ask: a card for each counter, and a checklist of the circumstances."""

from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.engine.pauses import Fact
from rulesdsl.kernel.world import ABSENT, HEX, KIND
from rulesdsl.play.table.counters import part_of
from rulesdsl.play.table.survey import Item, survey
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import World
from rulesdsl.play.telling.unit_names import sayer_for
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import capitalised
from rulesdsl.workbench import controls
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.walker import Asked, Walk, Walker


@attrs.frozen(kw_only=True)
class Draft(Walk):
    """A walk, with what has been filled in but not yet given. An empty text is an answer that has been rubbed out."""

    drafts: Mapping[str, str] = attrs.field(factory=dict)  # by the fact's word
    counters: Mapping[str, Mapping[str, str]] = attrs.field(factory=dict)  # the parts of each that are known


@attrs.frozen(kw_only=True)
class Line:
    asked: Asked
    field: controls.FormField
    cites: Sequence[str]
    value: str  # empty if it has none yet
    is_usual: bool  # nobody has changed it
    problem: str
    is_due: bool  # the walk cannot go on without it
    counter: str | None = None  # if it is a field or a marker: of which, and its name there
    part: str | None = None


@attrs.frozen
class Card:
    counter: str
    title: str
    lines: Sequence[Line]


@attrs.frozen
class Sheet:
    cards: Sequence[Card]
    checklist: Sequence[Line]


def sheet(cache: BookCache, request: Draft) -> Sheet:
    walker = Walker(cache, request)
    session, counters, narrator = walker.session, walker.counters, walker.narrator
    if narrator is None or walker.waiting is None:
        return Sheet((), ())
    voice, given = narrator.voice, {each.asked.subject: each.text for each in walker.facts if each.early}

    def teller(world: World) -> QuestionTeller:
        return QuestionTeller(sayer_for(walker.program, world, voice.catalogue, request.flow))

    def drafted(fact: Fact) -> str | None:
        unit, part = part_of(fact, counters) or ("", "")
        return request.drafts.get(fact.word, request.counters.get(unit, {}).get(part, given.get(fact.word)))

    def is_printed(item: Item, unit: str) -> bool:
        """A marker is a circumstance, and so is where it stands."""
        slot = walker.program.schema.slot_at(item.fact.cell, session.world[KIND, unit])
        return not (item.fact.cell[1] == unit and slot and (slot.marker or slot.key == HEX))

    cards: dict[str, list[Line]] = {unit: [] for unit in counters}
    checklist = list[Line]()
    for item in survey(session, teller, drafted):
        is_due = isinstance(walker.waiting, Fact) and walker.waiting.word == item.fact.word
        if item.fact.word in given and not is_due:
            continue
        unit, part = part_of(item.fact, counters) or (None, None)
        on_card, field = unit is not None and is_printed(item, unit), controls.answer_field(item.question)
        line = Line(
            asked=Asked.of(item.fact),
            field=attrs.evolve(field, label=item.noun) if on_card and item.noun and "." not in f"{part}" else field,
            cites=item.fact.site.about.cites,
            value="" if item.answer is ABSENT else option_word(item.answer),
            is_usual=not item.is_drafted,
            problem=item.problem,
            is_due=is_due,
            counter=unit,
            part=part,
        )
        (cards[unit] if unit and on_card else checklist).append(line)
    return Sheet([Card(unit, capitalised(voice.unit(unit)), it) for unit, it in cards.items() if it], checklist)
