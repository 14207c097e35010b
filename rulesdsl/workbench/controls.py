"""Questions and parameters as a page builds controls for them. Every answer comes back as the words to be typed."""

from collections.abc import Iterable, Sequence

import attrs

from rulesdsl.book.types import KindType, ListOf, Maybe, Plain, Type, is_numeric, values_of, without_none
from rulesdsl.formats.typed_values import describe
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.question import AnyValue, FromCup, OneOf, Question, SomeOf, Throw
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import Argument, Message, Quotation, units_in
from rulesdsl.wording.values import option_word

_MOST_NUMBERS = 24  # that are offered as buttons
_LIKELY_NUMBERS = range(-3, 9)
_MOST_REFUSED = 400


@attrs.frozen
class Button:
    word: str
    note: str = ""
    cites: Sequence[str] = ()


@attrs.frozen(kw_only=True)
class FormField:
    """A control for any value of a type."""

    name: str
    label: str
    options: Sequence[Button]
    typed: bool  # it takes words that are not among the options
    numeric: bool
    many: bool
    place: str  # what on the map stands for such a value: a `unit`, `hex` or `hexside`, or nothing
    hint: str
    default: str | None
    optional: bool = False


@attrs.frozen(kw_only=True)
class QuestionCard:
    """A question. Each `kind` has only some of the fields that may be None."""

    kind: str
    prompt: str
    step: str
    title: str  # of its step, unless the prompt opens with that
    named: Sequence[str]  # the units in the prompt
    cites: Sequence[str]
    side: str | None
    hint: str | None = None
    count: int | None = None  # of dice
    pool: bool | None = None
    faces: Sequence[int] | None = None
    options: Sequence[Button] | None = None
    refused: Sequence[Button] | None = None
    place: str | None = None
    low: int | None = None
    high: int | None = None
    field: FormField | None = None


def button(option: Option) -> Button:
    return Button(option.word, in_english(option.note), option.cites)


def _buttons(options: Iterable[Option]) -> list[Button]:
    return list(map(button, options))


def _place(type_: Type) -> str:
    inner = without_none(type_)
    if isinstance(inner, ListOf):
        return _place(inner.item)
    if isinstance(inner, KindType):
        return "unit"
    return "hex" if inner is Plain.HEX else "hexside" if inner is Plain.HEXSIDE else ""


def field(label: str, wants: AnyValue, optional: bool = False) -> FormField:
    item, options = wants.item, _buttons(wants.options)
    if not options and len(numbers := values_of(item, _MOST_NUMBERS) or ()) <= _MOST_NUMBERS + 1:
        options = [Button(option_word(number)) for number in numbers]
    return FormField(
        name=wants.name,
        label=label,
        options=[Button("none")] if isinstance(item, Maybe) and not options else options,
        typed=not options or wants.takes_new_names,
        numeric=is_numeric(without_none(item)),
        many=wants.is_list,
        place=_place(item),
        hint="any name" if wants.takes_new_names else describe(item),
        default=None if wants.default is ABSENT else option_word(wants.default),
        optional=optional,
    )


def card(question: Question) -> QuestionCard:
    site, prompt = question.site, in_english(question.prompt)
    plain = QuestionCard(
        kind=question.kind.value,
        prompt=prompt,
        step=site.name,
        title="" if _opens_with(question.prompt, site.about.title) else site.about.title,
        named=list(units_in(question.prompt)),
        cites=site.about.cites,
        side=question.side,
    )
    match question.wants:
        case Throw(faces, count, pool, hint):
            shown = sorted(set(faces))
            return attrs.evolve(
                plain, hint=hint, count=count, pool=pool, faces=shown if len(shown) <= _MOST_NUMBERS else []
            )
        case FromCup(_, options):
            return attrs.evolve(plain, options=_buttons(options))
        case OneOf(type_, options, refused):
            return attrs.evolve(
                plain, options=_buttons(options), place=_place(type_), refused=_buttons(refused[:_MOST_REFUSED])
            )
        case SomeOf(type_, options, low, high, hint):
            return attrs.evolve(plain, options=_buttons(options), place=_place(type_), low=low, high=high, hint=hint)
        case AnyValue():
            return attrs.evolve(plain, kind="value", field=answer_field(question))
    return plain


def _opens_with(prompt: Argument, title: str) -> bool:
    title = title.removesuffix("?")
    if isinstance(prompt, Quotation):
        return (prompt.id[0] or "").startswith(title)
    return isinstance(prompt, Message) and title in prompt.arguments.values()


def answer_field(question: Question) -> FormField:
    wants = question.wants
    assert isinstance(wants, AnyValue)
    control = field(in_english(question.prompt), wants)
    if wants.type is Plain.INT:  # most are modifiers or small counts, and a phone's keyboard is slow to reach
        return attrs.evolve(control, options=[Button(str(number)) for number in _LIKELY_NUMBERS])
    if control.place == "hex" and control.default and wants.default is not None and not wants.is_list:
        return attrs.evolve(control, options=[Button(control.default), *control.options])
    return control
