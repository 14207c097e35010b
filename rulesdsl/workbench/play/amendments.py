"""A correction in the game's words: the names that a player may type, and what it changes from what to what."""

import collections
import contextlib
import re
from collections.abc import Sequence

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.vocabulary import Verb
from rulesdsl.formats.companions import Amendment
from rulesdsl.formats.typed_values import WordError, read_value, split_words
from rulesdsl.kernel.values import to_text
from rulesdsl.play.corrections import read_correction, slot_at
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.sayer import UNTELLABLE, Setting
from rulesdsl.wording.messages import CellName
from rulesdsl.wording.seat_phrases import SeatPhrase as S
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench.play.window import Window


def typed_words(window: Window, line: str) -> tuple[str, ...]:
    """With its id for each printed name that only one unit in sight has."""
    units, voice = units_of(window.view.world()), window.teller.voice
    schema, named = voice.schema, collections.defaultdict(list)
    for unit in units:
        named[voice.unit(unit).casefold()].append(unit)
    taken = {*units, *schema.states, *schema.hex_markers, *schema.hexside_markers}

    def with_id(found: re.Match[str]) -> str:
        meant = named.get(found[0].casefold(), ())
        return meant[0] if len(meant) == 1 and found[0] not in taken else found[0]

    names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    return tuple(split_words(re.sub(rf"(?<!\S)(?:{names})(?=\.\S+=)", with_id, line, flags=re.IGNORECASE)))


def amendments(window: Window, words: Sequence[str], seen: Sequence[str]) -> tuple[Amendment, ...]:
    """What those of the `words` that are `seen` would change now. Empty if only the words can tell it truly."""
    world, shown = window.game.world, window.world()
    try:
        part = read_correction(world, [each for each in seen if each], None, window.view.editor())
        # A word may name its unit through one that is not seen.
        if part.given or not part.cells.items() <= read_correction(world, words, None, None).cells.items():
            return ()
        return tuple(
            Amendment(key, None if owner is None else str(owner), to_text(shown[key, owner]), to_text(new))
            for (key, owner), new in part.cells.items()
        )
    except (RulesError, *UNTELLABLE):
        return ()


def amendment_text(window: Window, voice: Voice, amendment: Amendment) -> str:
    world, cell = window.game.world, (amendment.key, amendment.owner)
    slot, units = slot_at(world, cell), units_of(window.world())
    state = slot if amendment.owner is None else None

    def worded(text: str) -> str:
        with contextlib.suppress(WordError):  # an undo may have unmade a unit that it names
            if slot:
                value = read_value(text, slot.type, voice.schema, world.board, units)
                given = state and window.teller.sayer.say(
                    state.name, Verb.GIVES, Setting({"value": value}, window.world)
                )
                return given or voice.value(value, slot.type)
        return text

    what = voice.noun(state) if state else voice(CellName(cell))
    return window.say(S.AMENDED, what=what, old=worded(amendment.old), new=worded(amendment.new))
