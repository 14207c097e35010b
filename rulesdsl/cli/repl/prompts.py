"""A question as a terminal shows it: its menu, its hint, and the short ways of typing an answer."""

import shutil
import textwrap
from collections.abc import Callable, Sequence
from typing import Generic, TypeAlias, TypeVar, cast

import attrs

from rulesdsl.base.columns import columns, padded
from rulesdsl.base.numbers import parse_number
from rulesdsl.book.types import Maybe
from rulesdsl.cli import output, reader
from rulesdsl.formats.typed_values import WordError, describe, split
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.question import AnyValue, FromCup, OneOf, Question, QuestionKind, SomeOf, Throw
from rulesdsl.wording.english import in_english
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T
from rulesdsl.wording.values import option_word

Answer = TypeVar("Answer", covariant=True)
Move: TypeAlias = Callable[[], None]

_MOST_INLINE = 8
_MOST_ON_OWN_LINES = 12
_MOST_SHOWN = 200
_MOST_FACES_OFFERED = 20


@attrs.frozen
class OptionList:
    options: tuple[Option, ...] = ()
    refused: tuple[Option, ...] = ()

    @property
    def numbered(self) -> bool:
        """Not if a number could mean either a place in the menu or an option, as the member `1` could."""
        typed = (
            option.end if option.end[:1] not in ("", "0") else option.word for option in (*self.options, *self.refused)
        )
        numbers = map(parse_number, typed)
        return not any(isinstance(number, int) and 1 <= number <= len(self.options) for number in numbers)

    def word(self, text: str) -> str:
        """The option that a number stands for; any other text is left as it is."""
        if any(text == option.end for option in (*self.options, *self.refused)):
            return text
        if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(self.options) and self.numbered:
            return self.options[int(text) - 1].word
        return text

    def show(self, indent: str) -> None:
        numbered, width = self.numbered, len(str(len(self.options)))
        shown = self.options[:_MOST_SHOWN]
        marks = [f"{place:>{width}}) " if numbered else "- " for place in range(1, len(shown) + 1)]
        if len(shown) > _MOST_ON_OWN_LINES and not any(option.note or option.cites or option.group for option in shown):
            _show_in_columns([mark + option.brief for mark, option in zip(marks, shown, strict=True)], indent)
        else:
            group = ""
            for mark, option in zip(marks, shown, strict=True):
                if option.group != group and (group := option.group):
                    output.say(indent + group, fg="cyan")
                note = output.styled(
                    reader.say(Phrase.TOPIC, topic="", comment=in_english(option.note)) if option.note else ""
                )
                print(indent + mark + output.styled(option.shown, bold=True) + note + output.cites(option.cites))
        if len(self.options) > len(shown):
            output.say(indent + reader.say(T.AND_MORE, count=f"{len(self.options) - len(shown):,}"), dim=True)
        for option in self.refused[:_MOST_ON_OWN_LINES]:
            print(output.styled(indent + refusal_text(option), dim=True) + output.cites(option.cites))
        if (more := len(self.refused) - _MOST_ON_OWN_LINES) > 0:
            output.say(indent + reader.say(T.AND_MORE_REFUSED, count=f"{more:,}"), dim=True)


def refusal_text(option: Option) -> str:
    if option.label:
        return reader.say(Phrase.NOT_OFFERED, option=option.label, reason=option.note)
    return f"not {option.word}: {in_english(option.note)}"


def _show_in_columns(cells: Sequence[str], indent: str) -> None:
    width = max(map(columns, cells)) + 2
    across = max(1, (shutil.get_terminal_size().columns - len(indent)) // width)
    for first in range(0, len(cells), across):
        output.say(indent + "".join(padded(cell, width) for cell in cells[first : first + across]).rstrip())


@attrs.frozen
class Prompt(Generic[Answer]):
    text: str
    read: Callable[[str], Answer]  # raises WordError, whose message is a whole sentence
    hint: str = ""
    menu: OptionList = OptionList()
    words: tuple[str, ...] = ()  # the answers that can be listed
    cites: tuple[str, ...] = ()
    searches: bool = False  # any part of an option is taken as an answer
    takes_sentences: bool = False  # several words are an answer, even if the first is a command
    labels: tuple[str, ...] = ()  # the answers as a player is shown them
    lead: tuple[str, ...] = ()  # lines that go before it; the first has the citations

    def then(self, give: Callable[[Answer, str], None]) -> "Prompt[Move]":
        """Reading an answer to this one changes nothing, until the move is made. `give` also gets what was typed."""

        def read(text: str) -> Move:
            answer = self.read(text)
            return lambda: give(answer, text)

        return attrs.evolve(cast("Prompt[Move]", self), read=read)

    def lists(self, text: str) -> bool:
        """A label of one word yields to a command, and can still be typed with its capital."""
        return text in self.words or (" " in text and text.casefold() in map(str.casefold, self.labels))

    def introduce(self, indent: str) -> None:
        """Print what stands above the line to be typed on."""
        for place, line in enumerate(self.lead):
            print(indent + output.styled(line) + output.cites(() if place else self.cites))
        if self.menu.options:
            print(indent + output.styled(self.text, bold=True) + output.cites(self.cites))
            self.menu.show(indent + "  ")

    def line(self, indent: str) -> str:
        hint = output.styled(reader.say(T.HINT, hint=self.hint) if self.hint else "", dim=True)
        if self.menu.options:
            before, _, after = map(output.styled, reader.say(T.YOUR_CHOICE, hint="{}").partition("{}"))
            return f"{indent}{before}{hint}{after} "
        return indent + output.styled(self.text, bold=True) + output.cites(() if self.lead else self.cites) + hint + " "


def prompt_for(question: Question) -> Prompt[Value | Absent]:
    """Its answer is ABSENT if the player leaves a roll or draw to us."""
    prompt, wants = _prompt_for(question), question.wants
    if not question.is_spoken:
        return prompt
    if isinstance(wants, Throw):
        outcomes = " · ".join(f"{each.when} {each.label}" for each in wants.outcomes)
        lead = (*question.lead, f"  {outcomes}") if outcomes else question.lead
        return attrs.evolve(prompt, lead=lead, cites=question.site.about.cites)
    return attrs.evolve(prompt, labels=_shown(wants.options) if wants else ())


def _prompt_for(question: Question) -> Prompt[Value | Absent]:
    text = in_english(question.prompt)
    if question.side:
        text = reader.say(Phrase.TOPIC, topic=question.who or question.side, comment=text)
    match question.wants:
        case Throw() as throw:
            return _throw(text, throw, question.read)
        case FromCup() as drawn:
            return _drawn(text, drawn, question.read)
        case OneOf() as one_of:
            return _one_of(text, one_of, question.read)
        case SomeOf() as some_of:
            return _some_of(text, some_of, question.read)
        case AnyValue() as any_value:
            cites = question.site.about.cites if question.kind is QuestionKind.FACT else ()
            return attrs.evolve(_any_value(text, any_value, question.read), cites=cites)
    return Prompt(reader.say(T.BY_HAND, task=text), _done, reader.say(T.ENTER_WHEN_DONE), words=("done",))


def _any_value(text: str, wants: AnyValue, read: Callable[[str], Value]) -> Prompt[Value]:
    options, default = wants.options, wants.default
    words = _words(options)
    roomy, shown = len(options) > _MOST_INLINE or any(option.note for option in options), _in_line(options)
    menu = OptionList(options) if roomy and not wants.takes_new_names else OptionList()
    hints = []
    if wants.takes_new_names:
        hints.append(reader.series([*shown[:_MOST_INLINE], reader.say(T.OR_A_NEW_NAME if words else T.ANY_NAME)]))
    elif not menu.options:
        hints.append(reader.series(shown) or wants.hint or describe(wants.item))
    if wants.is_list:
        hints.append(reader.say(T.SEVERAL_OR if wants.fits(()) else T.SEVERAL, none=wants.empty_label or "none"))
    elif wants.empty_label and not options:
        hints.append(reader.say(T.OR, answer=wants.empty_label))
    if default is not ABSENT:
        usual = textwrap.shorten(wants.default_label or option_word(default), 60, placeholder=" …")
        hints.append(reader.say(T.ENTER_FOR, answer=usual))

    def read_typed(typed: str) -> Value:
        if not typed:
            if default is ABSENT:
                raise WordError(reader.say(T.NEEDS_AN_ANSWER))
            return read(option_word(default))
        means_no_list = typed == "none" and isinstance(wants.type, Maybe)
        if wants.is_list and not typed.startswith("[") and not means_no_list:
            typed = _as_list(typed, menu, options)
        return read(menu.word(typed))

    return Prompt(text, read_typed, reader.hints(hints), menu, words)


def _words(options: Sequence[Option]) -> tuple[str, ...]:
    return (*(option.word for option in options), *(option.end for option in options if option.end))


def _shown(options: Sequence[Option]) -> tuple[str, ...]:
    return tuple(option.shown for option in options)


def _in_line(options: Sequence[Option]) -> tuple[str, ...]:
    """Within a hint, yes and no take no capitals."""
    return tuple(option.shown.lower() if isinstance(option.value, bool) else option.shown for option in options)


def _done(text: str) -> None:
    if text.casefold() not in ("", "done"):
        raise WordError(reader.say(T.TAKES_NO_ANSWER), reader.say(T.PRESS_ENTER))


def _throw(text: str, throw: Throw, read: Callable[[str], Value]) -> Prompt[Value | Absent]:
    if throw.count == 1:
        wanted = throw.faces_in_words
    else:
        wanted = reader.say(T.EACH_DIE if throw.pool else T.EACH_DIE_OR_TOTAL, faces=throw.faces_in_words)
    faces = tuple(map(str, dict.fromkeys(throw.faces[:_MOST_FACES_OFFERED])))
    return Prompt(
        text,
        lambda typed: ABSENT if typed in ("", "roll") else read(typed),
        reader.hints([wanted, reader.say(T.ENTER_TO_ROLL)]),
        words=("roll", *faces),
    )


def _drawn(text: str, drawn: FromCup, read: Callable[[str], Value]) -> Prompt[Value | Absent]:
    words = _words(drawn.options)
    wanted = reader.series(_shown(drawn.options)) if 0 < len(words) <= _MOST_INLINE else reader.say(T.WHAT_YOU_DREW)
    for_us = {"", "draw", "roll"}.difference(words) if words else {""}  # an unseen cup may hold a chit called `draw`
    return Prompt(
        text,
        lambda typed: ABSENT if typed in for_us else read(typed),
        reader.hints([wanted, reader.say(T.ENTER_TO_DRAW)]),
        words=words,
    )


def _one_of(text: str, one_of: OneOf, read: Callable[[str], Value]) -> Prompt[Value]:
    options, words = one_of.options, _words(one_of.options)
    short = all(isinstance(option.value, int) for option in options) and len(options) <= _MOST_ON_OWN_LINES
    if short and not one_of.refused:  # yes or no, or a few numbers
        return Prompt(text, read, reader.series(_in_line(options)), words=words)
    menu = OptionList(options, one_of.refused)
    return Prompt(text, lambda typed: read(menu.word(typed)), menu=menu, words=words)


def _some_of(text: str, some_of: SomeOf, read: Callable[[str], Value]) -> Prompt[Value]:
    options, words = some_of.options, _words(some_of.options)
    menu = OptionList(tuple(Option(each.word, label=each.label, end=each.end) for each in some_of.options))

    def read_typed(typed: str) -> Value:
        everything = typed == "all" and typed not in words
        return read(f"[{','.join(each.word for each in options)}]" if everything else _as_list(typed, menu, options))

    decline = reader.say(T.ENTER_TO_PASS if any(each.label for each in some_of.options) else T.ENTER_FOR_NONE)
    hint = reader.hints([reader.say(T.SOME_OF_THEM, number=some_of.how_many), decline if some_of.low == 0 else ""])
    return Prompt(text, read_typed, hint, menu, words)


def _as_list(text: str, menu: OptionList, options: Sequence[Option]) -> str:
    """`1 3`, `a, b`, `a、b` or `none`, written as a list of words."""
    words = _words(options)
    if text == "none" and text not in words:
        return "[]"
    inner = text[1:-1] if text.startswith("[") and text.endswith("]") and text not in words else text
    parts = [part.strip() for part in split(inner, ",")]
    if len(parts) == 1 and inner not in words and all(menu.word(part) in words for part in inner.split()):
        parts = inner.split()
    known, pieces = {*words, *_shown(options)}, [piece.strip() for part in parts for piece in part.split("、")]
    if not known.issuperset(parts) and known.issuperset(map(menu.word, pieces)):
        parts = pieces
    return f"[{','.join(map(menu.word, parts))}]"
