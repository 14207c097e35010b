"""The waiting question as its player sees it: the stepper's prompt, with what the view knows of each option."""

from collections.abc import Mapping
from typing import Any

import attrs

from rulesdsl.book.types import KindType, Plain, Type, without_none
from rulesdsl.cli.stepper.questions import Menu, Prompt, prompt_for
from rulesdsl.engine.pauses import Decision, Draw, Selection
from rulesdsl.formats.words import WordError
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play import sights
from rulesdsl.play.answers import read_answer
from rulesdsl.play.options import Option
from rulesdsl.play.views import View

MOST_REFUSALS = 3  # that are explained under a menu without being asked for
_MOST_NOTED = 30


def prompt_of(view: View) -> Prompt[Value | Absent] | None:
    pause = view.question()
    if pause is None:
        return None
    if isinstance(pause, Draw) and not pause.items:
        return _secret_draw(view, pause)
    prompt = prompt_for(pause, view.world())
    if not isinstance(pause, Decision | Selection) or not prompt.menu.options:
        return prompt
    units = sights.units_seen(view) if len(prompt.menu.options) <= _MOST_NOTED else None
    options = tuple(
        _noted(view, each, pause.type, units) if units is not None else each for each in prompt.menu.options
    )
    refused = prompt.menu.refused
    return attrs.evolve(prompt, menu=Menu(options, refused if len(refused) <= MOST_REFUSALS else ()))


def _noted(view: View, option: Option, type_: Type, units: Mapping[str, Mapping[str, Any]]) -> Option:
    inner = without_none(type_)
    if inner is Plain.HEX:
        return attrs.evolve(option, note=sights.hex_note(view, option.word, units))
    if isinstance(inner, KindType) and option.word in units:
        return attrs.evolve(option, note=sights.unit_note(view, units[option.word]))
    return option


def _secret_draw(view: View, pause: Draw) -> Prompt[Value | Absent]:
    """The player says what came out of a real cup, and is not told what else is in it."""

    def read(text: str) -> Value | Absent:
        whole = view.game.waiting
        assert whole is not None
        try:
            return read_answer(whole, text, view.game.world) if text else ABSENT
        except WordError:
            raise WordError(f"`{text[:60]}` is not in `{pause.source}`") from None

    return Prompt(f"Draw from {pause.source}", read, "what you drew; Enter to draw")
