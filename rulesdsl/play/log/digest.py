"""A game's log for an author: the events that matter, under their phases. All of them have come through a view."""

from collections.abc import Iterator, Sequence

from rulesdsl.book.schema import Form, Schema
from rulesdsl.book.types import Plain, without_none
from rulesdsl.engine import events, pauses
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.sites import Role
from rulesdsl.kernel.values import Deed, Value, name_of
from rulesdsl.play.game import Game, refused
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.log.narration import LogLine, Tone, narrate
from rulesdsl.play.saves.replay import Slip
from rulesdsl.project.project import GAME
from rulesdsl.wording.messages import Joined, Message, OfType, message
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import UNKNOWN


def digest(start: GameStart, seen: Sequence[events.Event], answers: bool, rolling: bool = False) -> Iterator[LogLine]:
    """What a player wants to know, without every step on the way. `rolling`: a roll comes next."""
    phase: LogLine | None = None  # it is told only once something happens in it
    step = ""
    for event in _worth_telling(start.program.schema, seen, rolling):
        site = event.site
        if isinstance(event, events.Entered | events.Called | events.Returned):
            step = "" if isinstance(event, events.Returned) else site.about.title
        if isinstance(event, events.Entered) and (path := start.phases.get(site.name)):
            phase = LogLine(
                0, Tone.STEP, Joined(tuple(each.about.title or each.name for each in path), " > "), site.about.cites
            )
        for line in _lines(start.program.schema, event, answers):
            if phase:
                yield phase
                phase = None
            why = site.about.title or step if _is_roll(event) else ""
            told = message(Phrase.FOR_STEP, what=line.message, step=why) if why else line.message
            yield LogLine(line.depth + 1, line.tone, told, line.cites, line.event)
    if phase:
        yield phase


def _worth_telling(schema: Schema, seen: Sequence[events.Event], rolling: bool) -> Iterator[events.Event]:
    """Modifiers and table rows are told once each, and only in an action or step that rolls dice."""
    parts: list[list[events.Event]] = [[]]
    for event in seen:
        if _action(schema, event) or (isinstance(event, events.Entered) and event.site.role is Role.PHASE):
            parts.append([])
        parts[-1].append(event)
    for part in parts:
        rolls, told = any(map(_is_roll, part)) or (rolling and part is parts[-1]), set[events.Event]()
        for event in part:
            if _is_roll(event):
                told.clear()
            if isinstance(event, events.Modified | events.LookedUp | events.Shifted):
                if not rolls or event in told:
                    continue
                told.add(event)
            yield event


def _is_roll(event: events.Event) -> bool:
    return isinstance(event, events.Answered) and isinstance(event.pause, pauses.Roll)


def _action(schema: Schema, event: events.Event) -> bool:
    signature = schema.signatures.get(event.site.routine)
    return isinstance(event, events.Called) and signature is not None and signature.form is Form.ACTION


def _lines(schema: Schema, event: events.Event, answers: bool) -> Iterator[LogLine]:
    match event:
        case events.Called(site, arguments) if _action(schema, event):
            pairs = zip(arguments, schema.signatures[site.routine].parameters, strict=False)
            known = tuple(OfType(value, parameter.type) for value, parameter in pairs if _is_telling(value))
            title = site.about.title or site.routine
            told = message(Phrase.CALLED, flowchart=title, arguments=Joined(known)) if known else title
            yield LogLine(0, Tone.FLOWCHART, told, site.about.cites, event)
        case events.Called() | events.Entered() | events.Returned() | events.Judged() | events.Modified(lines=()):
            pass
        case events.Changed(site, cell) if site.role is Role.DECLARATION or _is_passing(schema, cell[0]):
            pass  # expiry, and the rules' own notes on the action in hand
        case events.Answered(pause=pauses.Roll() | pauses.Draw(), answer=answer):
            if answer != UNKNOWN:
                yield from narrate([event], schema)
        case events.Answered(forced=forced) if forced or not answers:
            pass
        case _:
            yield from narrate([event], schema)


def _is_passing(schema: Schema, key: str) -> bool:
    slots = [schema.states.get(name_of(key)), *(kind.slots.get(name_of(key)) for kind in schema.kinds.values())]
    ends = (schema.signatures.get(slot.until) for slot in slots if slot and slot.key == key and slot.until)
    return any(end and end.form in (Form.MENU, Form.ACTION) for end in ends)


def _is_telling(argument: Value) -> bool:
    return argument is not None and not isinstance(argument, bool | Deed) and argument != UNKNOWN


def verdict(game: Game) -> Message | None:
    """How a game came out, if it came to its end."""
    stop, schema = game.now.stop, game.start.program.schema
    if not isinstance(stop, pauses.Ended):
        return None
    result = schema.signatures[GAME].result
    if without_none(result) == schema.sides:
        return (
            message(Phrase.GAME_DRAWN)
            if stop.result is None
            else message(Phrase.GAME_WON, side=OfType(stop.result, result))
        )
    return (
        message(Phrase.GAME_OVER)
        if result is Plain.NOTHING
        else message(Phrase.GAME_RESULT, result=OfType(stop.result, result))
    )


def failure(game: Game) -> RunError | None:
    stop = game.now.stop
    return refused(stop) if isinstance(stop, pauses.Refusal) else stop if isinstance(stop, RunError) else None


def slip_text(slip: Slip) -> str:
    then = f"Play goes on from the checkpoint at `{slip.checkpoint.phase}`." if slip.checkpoint else "It stops there."
    return f"This game no longer replays as it was played: {slip.mismatch}. {then}"
