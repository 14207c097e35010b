"""What a run waits for, as a question to a player. The terminal, the workbench and the API each only print one."""

import enum
from collections.abc import Callable, Mapping
from typing import TypeAlias

import attrs

from rulesdsl.base.citations import natural
from rulesdsl.book.schema import Schema
from rulesdsl.book.types import KindType, ListOf, Plain, Type, without_none
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Entry, Fact, Manual, Request, Roll, Selection
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import NOWHERE, RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.questions.answers import faces_of, how_many, lone_answer, read_answer, units_of
from rulesdsl.play.questions.options import Option, offered_options, option_for, options_of, refused_options
from rulesdsl.wording.messages import Argument, message, message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import option_word


class QuestionKind(enum.StrEnum):
    """Why it is asked."""

    ROLL = "roll"
    DRAW = "draw"
    DECISION = "decision"
    SELECTION = "selection"
    ENTRY = "entry"
    MANUAL = "manual"
    FACT = "fact"
    STEP = "step"  # the run has halted before a step
    PARAMETER = "parameter"  # the run has not started


@attrs.frozen
class Outcome:
    """One thing that a roll can lead to."""

    when: str  # the faces, as in `0–4`; or its chance, if it takes more than their total to tell
    label: str
    totals: tuple[int, ...] = ()


@attrs.frozen
class Throw:
    """The face of each die or, unless they are a pool, their total."""

    faces: tuple[int, ...]
    count: int
    pool: bool
    faces_in_words: str
    outcomes: tuple[Outcome, ...] = ()


@attrs.frozen
class FromCup:
    """What came out of a cup. Both lists are empty for a player who may not look into it."""

    items: tuple[Value, ...]
    options: tuple[Option, ...]  # each item once, in the order of their words


@attrs.frozen
class OneOf:
    type: Type
    options: tuple[Option, ...]
    refused: tuple[Option, ...]  # the note of each is the reason


@attrs.frozen
class SomeOf:
    type: Type  # of one option
    options: tuple[Option, ...]
    low: int
    high: int
    how_many: str


@attrs.frozen
class AnyValue:
    type: Type
    item: Type  # that of its items if it is a list, and otherwise the same
    options: tuple[Option, ...]  # every such item, if they can be listed
    takes_new_names: bool  # at the table, a name that we have not met is a new unit
    name: str = ""  # what gives it as `name=value`, if anything does
    default: Value | Absent = ABSENT
    # Only in the game's words:
    default_label: str = ""
    hint: str = ""  # what may be typed for one item
    empty_label: str = ""  # for none, or for an empty list, if it may be either
    fits: Callable[[Value], bool] = attrs.field(default=lambda _: True, eq=False, repr=False)  # by its `rejects`

    @property
    def is_list(self) -> bool:
        return self.item is not self.type


Wanted: TypeAlias = Throw | FromCup | OneOf | SomeOf | AnyValue | None  # None: only the word to go on


@attrs.frozen
class Question:
    kind: QuestionKind
    prompt: Argument
    wants: Wanted
    read: Callable[[str], Value]  # from the words that a player types; raises WordError
    site: Site = NOWHERE
    side: str | None = None  # who decides
    # What a bare Enter or a first tap may answer, as it is typed. Only a choice with nothing else to pick has one.
    safe_answer: str | None = None
    # Only in the game's words:
    why_asked: str = ""  # if there is nothing to pick
    is_spoken: bool = False
    who: str = ""  # the name of that side
    lead: tuple[str, ...] = ()  # sentences that go before a roll: what it is for, and what it needs


_KINDS: Mapping[type, QuestionKind] = {
    Roll: QuestionKind.ROLL,
    Draw: QuestionKind.DRAW,
    Decision: QuestionKind.DECISION,
    Selection: QuestionKind.SELECTION,
    Entry: QuestionKind.ENTRY,
    Manual: QuestionKind.MANUAL,
    Fact: QuestionKind.FACT,
    AtStep: QuestionKind.STEP,
}


def kind_of(pause: Request | AtStep) -> QuestionKind:
    return _KINDS[type(pause)]


def question_for(pause: Request | AtStep, world: RunWorld) -> Question:
    """`world` is as the player who is asked sees it."""
    if isinstance(pause, AtStep):
        return Question(QuestionKind.STEP, pause.site.about.title or pause.site.name, None, lambda _: None, pause.site)
    prompt, wants = _prompt_and_wants(pause, world)
    side = pause.side if isinstance(pause, Decision | Selection | Entry) else None
    safe = None if (lone := lone_answer(pause)) is ABSENT else option_word(lone)
    return Question(kind_of(pause), prompt, wants, lambda text: read_answer(pause, text, world), pause.site, side, safe)


def _prompt_and_wants(pause: Request, world: RunWorld) -> tuple[Argument, Wanted]:
    schema = world.base.schema
    match pause:
        case Roll(faces=faces, count=count, pool=pool):
            return message(Phrase.ROLL, dice=str(pause)), Throw(faces, count, pool, faces_of(pause))
        case Draw(source=source, items=items, type=type_):
            options = tuple(
                option_for(item, type_, schema)
                for item in sorted(set(items), key=lambda each: natural(option_word(each)))
            )
            return message(Phrase.DRAW, cup=source), FromCup(items, options)
        case Decision(type=type_):
            options = offered_options(pause, schema)
            return message_of(pause.prompt), OneOf(type_, options, refused_options(pause))
        case Selection(type=type_, low=low, high=high):
            options = offered_options(pause, schema)
            return message_of(pause.prompt), SomeOf(type_, options, low, high, how_many(pause))
        case Manual(type=Plain.NOTHING):
            return message_of(pause.prompt), None
    wants = any_value(pause.type, schema, units_of(world), world.base.table)
    if isinstance(pause, Fact):
        return message_of(pause.prompt), attrs.evolve(wants, name=pause.word, default=pause.default)
    return message_of(pause.prompt), wants


def any_value(type_: Type, schema: Schema, units: Mapping[str, str], table: bool, name: str = "") -> AnyValue:
    inner = without_none(type_)
    item = inner.item if isinstance(inner, ListOf) else type_
    takes_new_names = table and isinstance(without_none(item), KindType)
    return AnyValue(type_, item, options_of(item, schema, units), takes_new_names, name)
