"""Putting a pause to a player: its wording, its menu, and what the typed line means."""

import shutil
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

import attrs

from rulesdsl.base.numbers import parse_number
from rulesdsl.book.schema import Schema
from rulesdsl.book.types import KindType, ListOf, Plain, Type, without_none
from rulesdsl.cli import output
from rulesdsl.engine.pauses import Decision, Draw, Entry, Fact, Manual, Roll, Selection
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.words import WordError, describe, split
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.answers import Question, faces_of, how_many, option_word, read_answer, units_of
from rulesdsl.play.options import Option, option_for, options_of, refused_options

Answer = TypeVar("Answer", covariant=True)

_MOST_INLINE = 8
_MOST_ON_OWN_LINES = 12
_MOST_SHOWN = 200
_MOST_FACES_OFFERED = 20


@attrs.frozen
class Menu:
    options: tuple[Option, ...] = ()
    refused: tuple[Option, ...] = ()

    @property
    def numbered(self) -> bool:
        """Not if a number could mean either a place in the menu or an option, as the member `1` could."""
        numbers = (parse_number(option.word) for option in (*self.options, *self.refused))
        return not any(isinstance(number, int) and 1 <= number <= len(self.options) for number in numbers)

    def word(self, text: str) -> str:
        """The option that a number stands for; any other text is left as it is."""
        if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(self.options) and self.numbered:
            return self.options[int(text) - 1].word
        return text

    def show(self, indent: str) -> None:
        numbered, width = self.numbered, len(str(len(self.options)))
        shown = self.options[:_MOST_SHOWN]
        marks = [f"{place:>{width}}) " if numbered else "- " for place in range(1, len(shown) + 1)]
        if len(shown) > _MOST_ON_OWN_LINES and not any(option.note or option.cites for option in shown):
            _show_in_columns([mark + option.word for mark, option in zip(marks, shown, strict=True)], indent)
        else:
            for mark, option in zip(marks, shown, strict=True):
                note = output.styled(f": {option.note}" if option.note else "")
                print(indent + mark + output.styled(option.word, bold=True) + note + output.cites(option.cites))
        if len(self.options) > len(shown):
            output.say(f"{indent}… and {len(self.options) - len(shown):,} more", dim=True)
        for option in self.refused[:_MOST_ON_OWN_LINES]:
            print(output.styled(f"{indent}not {option.word}: {option.note}", dim=True) + output.cites(option.cites))
        if (more := len(self.refused) - _MOST_ON_OWN_LINES) > 0:
            output.say(f"{indent}… and {more:,} more that are refused; type one to see why", dim=True)


def _show_in_columns(cells: Sequence[str], indent: str) -> None:
    width = max(map(len, cells)) + 2
    across = max(1, (shutil.get_terminal_size().columns - len(indent)) // width)
    for first in range(0, len(cells), across):
        output.say(indent + "".join(cell.ljust(width) for cell in cells[first : first + across]).rstrip())


@attrs.frozen
class Prompt(Generic[Answer]):
    text: str
    read: Callable[[str], Answer]  # raises WordError, whose message is a whole sentence
    hint: str = ""
    menu: Menu = Menu()
    words: tuple[str, ...] = ()  # the answers that can be listed
    cites: tuple[str, ...] = ()
    searches: bool = False  # any part of an option is taken as an answer

    def introduce(self, indent: str) -> None:
        """Print what stands above the line to be typed on."""
        if self.menu.options:
            print(indent + output.styled(self.text, bold=True) + output.cites(self.cites))
            self.menu.show(indent + "  ")

    def line(self, indent: str) -> str:
        hint = output.styled(f" ({self.hint})" if self.hint else "", dim=True)
        if self.menu.options:
            return f"{indent}Your choice{hint}: "
        return indent + output.styled(self.text, bold=True) + output.cites(self.cites) + hint + " "


def prompt_for(pause: Question, world: RunWorld) -> Prompt[Value | Absent]:
    """Its answer is ABSENT if the player leaves a roll or draw to us."""

    def read(text: str) -> Value:
        return read_answer(pause, text, world)

    match pause:
        case Roll():
            return _roll(pause, read)
        case Draw():
            return _draw(pause, read)
        case Decision():
            return _decision(pause, read, world.start.schema)
        case Selection():
            return _selection(pause, read)
        case Manual(type=Plain.NOTHING):
            return Prompt(f"By hand: {pause.prompt}", _done, "Enter when done", words=("done",))
    text = _for_side(pause) if isinstance(pause, Entry) else pause.prompt
    default = pause.default if isinstance(pause, Fact) else ABSENT
    prompt = prompt_of_type(text, pause.type, read, world.start.schema, units_of(world), world.start.table, default)
    return attrs.evolve(prompt, cites=pause.site.about.cites * isinstance(pause, Fact))


def prompt_of_type(
    text: str,
    type_: Type,
    read: Callable[[str], Answer],
    schema: Schema,
    units: Mapping[str, str],
    table: bool,
    default: Value | Absent = ABSENT,
) -> Prompt[Answer]:
    """A question that any value of a type answers. At the `table`, a name that we have not met is a new unit."""
    inner = without_none(type_)
    item = inner.item if isinstance(inner, ListOf) else inner
    options = options_of(item if isinstance(inner, ListOf) else type_, schema, units)
    words = tuple(option.word for option in options)
    open_ended = table and isinstance(item, KindType)
    roomy = len(options) > _MOST_INLINE or any(option.note for option in options)
    menu = Menu(options) if roomy and not open_ended else Menu()
    if open_ended:
        hint = ", ".join([*words[:_MOST_INLINE], "or a new name" if words else "any name"])
    elif menu.options:
        hint = ""
    else:
        hint = ", ".join(words) or describe(item if isinstance(inner, ListOf) else type_)
    hints = [hint, "several with commas, or none" * isinstance(inner, ListOf)]
    hints += [] if default is ABSENT else [f"Enter for {textwrap.shorten(option_word(default), 60, placeholder=' …')}"]

    def read_typed(typed: str) -> Answer:
        if not typed:
            if default is ABSENT:
                raise WordError("this needs an answer")
            return read(option_word(default))
        if isinstance(inner, ListOf) and not typed.startswith("["):
            typed = typed if typed == "none" and type_ != inner else _as_list(typed, menu, words)
        return read(menu.word(typed))

    return Prompt(text, read_typed, "; ".join(filter(None, hints)), menu, words)


def _for_side(pause: Decision | Selection | Entry) -> str:
    return f"{pause.side}: {pause.prompt}" if pause.side else pause.prompt


def _done(text: str) -> None:
    if text.casefold() not in ("", "done"):
        raise WordError("this step takes no answer", "press Enter, or type `done`, once it is carried out")


def _roll(roll: Roll, read: Callable[[str], Value]) -> Prompt[Value | Absent]:
    if roll.count == 1:
        wanted = faces_of(roll)
    else:
        wanted = f"each die, {faces_of(roll)}" if roll.pool else "each die, or the total"
    faces = tuple(map(str, dict.fromkeys(roll.faces[:_MOST_FACES_OFFERED])))
    return Prompt(
        f"Roll {roll}",
        lambda text: ABSENT if text in ("", "roll") else read(text),
        f"{wanted}; Enter to roll",
        words=("roll", *faces),
    )


def _draw(draw: Draw, read: Callable[[str], Value]) -> Prompt[Value | Absent]:
    words = tuple(sorted(set(map(option_word, draw.items))))
    wanted = ", ".join(words) if len(words) <= _MOST_INLINE else "what you drew"
    return Prompt(
        f"Draw from {draw.source}",
        lambda text: ABSENT if text in ("", "draw", "roll") and text not in words else read(text),
        f"{wanted}; Enter to draw",
        words=words,
    )


def _decision(decision: Decision, read: Callable[[str], Value], schema: Schema) -> Prompt[Value]:
    options = tuple(option_for(option, decision.type, schema) for option in decision.options)
    refused = refused_options(decision)
    words = tuple(option.word for option in options)
    short = all(isinstance(option, int) for option in decision.options) and len(options) <= _MOST_ON_OWN_LINES
    if short and not refused:  # yes or no, or a few numbers
        return Prompt(_for_side(decision), read, ", ".join(words), words=words)
    menu = Menu(options, refused)
    return Prompt(_for_side(decision), lambda text: read(menu.word(text)), menu=menu, words=words)


def _selection(selection: Selection, read: Callable[[str], Value]) -> Prompt[Value]:
    words = tuple(map(option_word, selection.options))
    menu = Menu(tuple(map(Option, words)))

    def read_typed(text: str) -> Value:
        everything = text == "all" and text not in words
        return read(f"[{','.join(words)}]" if everything else _as_list(text, menu, words))

    hint = f"{how_many(selection)} of them, with commas" + "; Enter for none" * (selection.low == 0)
    return Prompt(_for_side(selection), read_typed, hint, menu, words)


def _as_list(text: str, menu: Menu, words: Sequence[str]) -> str:
    """`1 3`, `a, b` or `none`, written as a list of words."""
    if text == "none" and text not in words:
        return "[]"
    inner = text[1:-1] if text.startswith("[") and text.endswith("]") and text not in words else text
    parts = [part.strip() for part in split(inner, ",")]
    if len(parts) == 1 and inner not in words and all(menu.word(part) in words for part in inner.split()):
        parts = inner.split()
    return f"[{','.join(map(menu.word, parts))}]"
