"""Facts at run time: values that are worked out when there is a map, and asked of the players when there is not."""

from collections.abc import Callable, Sequence
from typing import Any

from rulesdsl.book.schema import Signature, Slot
from rulesdsl.book.types import KindType, Plain, Type
from rulesdsl.engine.events import Judged
from rulesdsl.engine.faults import Asking, Fault
from rulesdsl.engine.memo import Keys
from rulesdsl.engine.pauses import Fact
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import GIVEN, NOWHERE, RunWorld
from rulesdsl.kernel.board import MapError
from rulesdsl.kernel.values import Cell, Home, Value, to_text
from rulesdsl.kernel.world import ABSENT, HEX, SIDE, Unsupplied, owner_kind
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Argument, Message, OfType, message
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.values import cell_word
from rulesdsl.wording.voice import hex_named_after, in_sentence

Arguments = tuple[Value, ...]

_BUILT_IN_QUESTIONS = {SIDE: Phrase.WHICH_SIDE, HEX: Phrase.WHICH_HEX}
_OPENERS = ("a", "an", "the", "how", "what", "where", "which")  # of a title that cannot follow "its"
_PREPOSITIONS = ("at", "in", "on", "out", "under")


def answers_cell(name: str) -> Cell:
    """Where the (arguments, answer) pairs of a question are kept."""
    return Home.FACT + name, None


def given(world: RunWorld, name: str, arguments: Arguments) -> Any:
    for meant, answer in world[GIVEN, name]:
        if meant is None or meant == arguments:
            return answer
    return ABSENT


def is_given(world: RunWorld, name: str, arguments: Arguments) -> bool:
    return given(world, name, arguments) is not ABSENT


def fixed(world: RunWorld, site: Site, signature: Signature, arguments: Arguments) -> Any:
    """The answer that was given for a fact which a layer has filled in, and which so has no question."""
    return judge(world, site, signature, arguments, None, lambda *_: signature.about.title or signature.name)


def give(world: RunWorld, name: str, arguments: Arguments | None, answer: Value) -> None:
    world.set_answers((GIVEN, name), ((arguments, answer), *world[GIVEN, name]))


def forget(world: RunWorld, cells: tuple[Cell, ...]) -> None:
    for cell in cells:
        world.outdate(cell)


def ask_again(world: RunWorld, cells: tuple[Cell, ...]) -> None:
    """A unit's move cannot make these false, so one that was given early stands. Typed answers expect them asked."""
    for cell in cells:
        world.set_answers(cell, ())


def ask(world: RunWorld, site: Site, name: str, arguments: Arguments, type_: Type, prompt: Callable[[], str]) -> Any:
    """The answer that the players gave to a question; if they have given none, the run pauses for it."""
    cell = answers_cell(name)
    for asked, answer in world[cell]:
        if asked == arguments:
            return answer
    word = name.removeprefix(Home.KERNEL) + (f"({','.join(map(to_text, arguments))})" if arguments else "")
    raise Asking(Fact(site, word, prompt(), type_, cell, arguments))


def judge(
    world: RunWorld,
    site: Site,
    signature: Signature,
    arguments: Arguments,
    body: Callable[..., Value] | None,
    prompt: Callable[..., str],
    wording_rests_on: Keys | None = None,
) -> Any:
    """The value of a define with `asks`."""
    answer = given(world, signature.name, arguments)
    was_given = answer is not ABSENT
    if not was_given:
        if body is None or world.board is None:
            return ask(world, site, signature.name, arguments, signature.result, lambda: prompt(world, *arguments))
        answer = world.hushed(body, world, *arguments)  # the player wants the answer, not every line tried on the way
    if world.listening:
        world.record(_judged(world, site, prompt, arguments, answer, was_given, wording_rests_on))
    return answer


def _judged(
    world: RunWorld,
    site: Site,
    prompt: Callable[..., str],
    arguments: Arguments,
    answer: Value,
    was_given: bool,
    keys: Keys | None,
) -> Judged:
    """A fact may be judged of every unit at every pick, so a trace holds one event many times over."""
    shelf, key = ({}, None) if keys is None else (world.memo.resting_on(keys), (prompt, arguments, answer, was_given))
    if key not in shelf:
        shelf[key] = Judged(site, arguments, _wording(world, prompt, arguments, site.routine), answer, was_given)
    event: Judged = shelf[key]
    return event


def _wording(world: RunWorld, prompt: Callable[..., str], arguments: Sequence[Value], fallback: str) -> str:
    try:
        return prompt(world, *arguments)
    except Exception:  # a question that is not being put may not stop the run: an untraced run never words it
        return fallback


def whose(side: Callable[[], str]) -> str | None:
    """The side that decides, if it is known: at the table the players know whose unit it is without being asked."""
    try:
        return side()
    except Unsupplied:
        return None


def fact_for(world: RunWorld, cell: Cell) -> Fact:
    """The question that supplies a field, marker or state."""
    key, owner = cell
    kind = owner_kind(world, cell)
    slot = world.base.slot_of(cell, kind)
    assert slot is not None, cell
    try:
        default = world.base.declared_start(cell, kind)
    except (Unsupplied, Fault, MapError, ZeroDivisionError):  # it is only a suggestion, and may need a map
        default = ABSENT
    if key == HEX and world.base.table:
        # A rule that reads a counter's hex expects it on the map, and at the table any name will do for the hex.
        default = hex_named_after(to_text(owner))
    site = Site(slot.about.span, slot.name, None, slot.about) if slot.about.span else NOWHERE
    return Fact(site, cell_word(cell), worded(question_about(slot, owner)), slot.type, cell, None, default)


def question_about(slot: Slot, owner: Value, noun: str = "") -> Message:
    """What a slot is called, put as a question: by `noun`, or else its title or name."""
    name = noun or slot.about.title or slot.name.replace("_", " ")
    if slot.home is Home.STATE:
        what = name.removesuffix("?")
        return (
            message(Phrase.WHAT_IS_FOR, what=what, who=OfType(owner, slot.per))
            if slot.per
            else message(Phrase.WHAT_IS, what=what)
        )
    who: Argument = OfType(owner, KindType(slot.kind or ""))
    if slot.home is not Home.UNIT:
        place = OfType(owner, Plain.HEX if slot.home is Home.HEX else Plain.HEXSIDE)
        who = message(Phrase.PLACE, sort=slot.home.name.lower(), place=place)
    if slot.key in _BUILT_IN_QUESTIONS:
        return message(_BUILT_IN_QUESTIONS[slot.key], who=who)
    if name.endswith("?"):
        return message(Phrase.WHAT_OF, who=who, what=name.removesuffix("?"))
    first = name.partition(" ")[0].rstrip(",")
    what = in_sentence(name)
    if slot.type is not Plain.BOOL:
        phrase = Phrase.WHAT_OF if " or " in what or first.lower() in _OPENERS else Phrase.WHAT_IS_ITS
    elif first.lower().endswith(("ed", "ing")) or first.lower() in _PREPOSITIONS:
        phrase = Phrase.IS_IT  # `suppressed` and `in command` can follow "is", but `has radio` cannot
    else:
        phrase = Phrase.WHAT_OF
    return message(phrase, who=who, what=what)


def learn(world: RunWorld, fact: Fact, answer: Value) -> None:
    if fact.arguments is None:
        world.write_quietly(fact.cell, answer)
        world.memo.forget()
    else:
        world.set_answers(fact.cell, tuple(sorted((*world[fact.cell], (fact.arguments, answer)), key=to_text)))
