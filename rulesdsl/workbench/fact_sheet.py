"""One screen for all that a walk is likely to ask: a card for each counter, and a checklist of the circumstances."""

from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.engine.pauses import Fact
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.world import ABSENT, HEX, KIND
from rulesdsl.play.questions.answers import kind_named
from rulesdsl.play.table.counters import counters_in, part_of
from rulesdsl.play.table.survey import Item, survey
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.telling.sayer import World
from rulesdsl.play.telling.unit_names import sayer_for
from rulesdsl.wording.phrases import Phrase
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
    kind: str | None = None  # of the counters that may be named in it
    known: Sequence[str] = ()  # the counters that its rule has met, and has offered if they would do
    reason: str = ""  # why no other answer can be given, if none can


@attrs.frozen
class Card:
    counter: str
    title: str
    lines: Sequence[Line]
    is_new: bool = False  # it has been named on this sheet, and so its card follows the checklist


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

    def drafted(fact: Fact, world: RunWorld) -> str | None:
        unit, part = part_of(fact, counters_in(world)) or ("", "")
        known = request.counters.get(unit, {}).get(part)
        if known and known.endswith(f".{part}"):  # its own, though the counter may have had another name then
            known = fact.word
        return request.drafts.get(fact.word, given.get(fact.word) if known is None else known)

    cards: dict[str, list[Line]] = {unit: [] for unit in counters}
    checklist = list[Line]()
    for item in survey(session, teller, drafted):
        is_due = isinstance(walker.waiting, Fact) and walker.waiting.word == item.fact.word
        if item.fact.word in given and not is_due:
            continue
        line = _line(item, is_due)
        if rejected := item.why_no_other():
            denied = voice.say(Phrase.KEY_DENIED, name=voice.value(rejected[0], item.fact.type))
            line = attrs.evolve(line, reason=voice.sentence(voice.topic(denied, rejected[1])))
        if line.counter and line.part and _is_printed(item.world, line.counter, line.part):
            label = item.noun if item.noun and "." not in line.part else line.field.label
            cards.setdefault(line.counter, []).append(attrs.evolve(line, field=attrs.evolve(line.field, label=label)))
        else:
            checklist.append(line)
    found = [Card(unit, capitalised(voice.unit(unit)), it, unit not in counters) for unit, it in cards.items() if it]
    return Sheet(found, checklist)


def _line(item: Item, is_due: bool) -> Line:
    field, kind, known = controls.answer_field(item.question), kind_named(item.fact.type), counters_in(item.world)
    unit, part = part_of(item.fact, known) or (None, None)
    return Line(
        asked=Asked.of(item.fact),
        field=field,
        cites=item.fact.site.about.cites,
        value="" if item.answer is ABSENT else option_word(item.answer),
        is_usual=not item.is_drafted,
        problem=item.problem,
        is_due=is_due,
        counter=unit,
        part=part,
        kind=kind if kind and field.typed and item.world.base.schema.kinds[kind].placed else None,
        known=known if kind else (),
    )


def _is_printed(world: RunWorld, unit: str, part: str) -> bool:
    """A marker is a circumstance, with all that is asked about it, and so is where the unit stands."""
    slot = world.base.schema.kinds[world[KIND, unit]].slots.get(part.partition(".")[0])
    return not (slot and (slot.marker or slot.key == HEX))
