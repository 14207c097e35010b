"""Questions and parameters as a page builds controls for them. Every answer comes back as the words to be typed."""

from collections.abc import Container, Iterable, Mapping, Sequence

import attrs

from rulesdsl.book.types import KindType, Maybe, Plain, Type, innermost, is_numeric, values_of, without_none
from rulesdsl.engine.pauses import Request
from rulesdsl.formats.typed_values import describe
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.question import AnyValue, FromCup, OneOf, Outcome, Question, QuestionKind, SomeOf, Throw
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.telling.sayer import subjects_at
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import Argument, Message, Quotation, units_in
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import capitalised, figure

_MOST_NUMBERS = 24  # that are offered as buttons
_MOST_FACES = 36
_LIKELY_NUMBERS = range(-3, 9)
_MOST_REFUSED = 400


@attrs.frozen
class Button:
    word: str  # the answer
    label: str  # what is shown
    note: str = ""
    cites: Sequence[str] = ()
    route: Sequence[str] | None = None  # its hexes, if it is a path that goes by the last of them
    cost: str | None = None
    drastic: bool | None = None  # the page asks again before it gives this answer
    finished: bool | None = None  # it is a unit with nothing left to do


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
    default_label: str
    optional: bool = False
    empty_label: str | None = None  # of a list that may be answered with nothing in it


@attrs.frozen(kw_only=True)
class QuestionCard:
    """A question. Each `kind` has only some of the fields that may be None."""

    kind: str
    prompt: str
    step: str
    title: str  # of its step, unless the prompt opens with that; for a roll, of the step that called for it
    named: Sequence[str]  # the units in the prompt
    cites: Sequence[str]
    side: str | None
    who: str  # the name of that side
    lead: Sequence[str]  # what a roll is for, and what it needs
    hint: str | None = None
    count: int | None = None  # of dice
    pool: bool | None = None
    faces: Sequence[int] | None = None
    outcomes: Sequence[Outcome] | None = None
    options: Sequence[Button] | None = None
    refused: Sequence[Button] | None = None
    place: str | None = None
    low: int | None = None
    high: int | None = None
    field: FormField | None = None
    safe_answer: str | None = None  # of a choice. If it has none, no option may have the focus
    why_asked: str | None = None  # if there is nothing to pick


def button(option: Option) -> Button:
    route = [str(each) for each in option.value] if option.end and isinstance(option.value, tuple) else None
    return Button(
        option.word, option.shown, in_english(option.note), option.cites, route, drastic=option.is_drastic or None
    )


def _buttons(options: Iterable[Option]) -> list[Button]:
    return list(map(button, options))


def _place(type_: Type) -> str:
    inner = innermost(type_)
    if isinstance(inner, KindType):
        return "unit"
    return "hex" if inner is Plain.HEX else "hexside" if inner is Plain.HEXSIDE else ""


def _literal(number: Value, wants: AnyValue) -> Button:
    """For a number or none, which a question does not list among its options."""
    word = option_word(number)
    if not wants.hint:  # only a question in the game's words has one
        return Button(word, word)
    return Button(word, figure(number) if isinstance(number, int) else capitalised(wants.empty_label) or word)


def field(label: str, wants: AnyValue, optional: bool = False) -> FormField:
    item, options = wants.item, _buttons(wants.options)
    if not options and len(numbers := values_of(item, _MOST_NUMBERS) or ()) <= _MOST_NUMBERS + 1:
        options = [_literal(number, wants) for number in numbers if wants.is_list or wants.fits(number)]
    default = None if wants.default is ABSENT else option_word(wants.default)
    return FormField(
        name=wants.name,
        label=label,
        options=[_literal(None, wants)] if isinstance(item, Maybe) and not options and wants.fits(None) else options,
        typed=not options or wants.takes_new_names,
        numeric=is_numeric(without_none(item)),
        many=wants.is_list,
        place=_place(item),
        hint=wants.hint or ("any name" if wants.takes_new_names else describe(item)),
        default=default,
        default_label=wants.default_label or default or "",
        optional=optional,
    )


def card(asked: Question, narrator: Narrator | None, pause: Request | None = None) -> QuestionCard:
    """It is the question that the narrator's run waits for, unless it is that of another `pause`."""
    question = (narrator and (narrator.question_for(pause) if pause else narrator.question())) or asked
    site, prompt = question.site, in_english(question.prompt)
    title = "" if _opens_with(asked.prompt, site.about.title) else site.about.title
    if narrator and title:
        title = narrator.voice.title(subjects_at(site)[0], site.about)
        is_told = question.lead or question.kind is QuestionKind.FACT or title.casefold() in prompt.casefold()
        title = "" if is_told else title
    if narrator and question.lead:
        title = narrator.occasion()
    plain = QuestionCard(
        kind=question.kind.value,
        prompt=prompt,
        step=site.name,
        title=title,
        named=list(units_in(asked.prompt)),
        cites=site.about.cites,
        side=question.side,
        who=question.who or question.side or "",
        lead=question.lead,
        safe_answer=question.safe_answer,
        why_asked=question.why_asked or None,
    )
    match question.wants:
        case Throw(faces, count, pool, hint, outcomes):
            shown = sorted(set(faces)) if len(set(faces)) <= _MOST_FACES else []
            return attrs.evolve(plain, hint=hint, count=count, pool=pool, faces=shown, outcomes=outcomes)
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


def with_costs(asked: QuestionCard, costs: Mapping[str, str], finished: Container[str] = ()) -> QuestionCard:
    """`costs` and `finished` are as `Previews` gives them."""
    options = asked.options and [
        attrs.evolve(each, cost=costs.get(each.word), finished=each.word in finished or None) for each in asked.options
    ]
    return attrs.evolve(asked, options=options)


def _opens_with(prompt: Argument, title: str) -> bool:
    title = title.removesuffix("?")
    if isinstance(prompt, Quotation):
        return (prompt.id[0] or "").startswith(title)
    return isinstance(prompt, Message) and title in prompt.arguments.values()


def answer_field(question: Question) -> FormField:
    wants = question.wants
    assert isinstance(wants, AnyValue)
    control = field(in_english(question.prompt), wants)
    if wants.is_list and wants.empty_label:
        return attrs.evolve(control, empty_label=capitalised(wants.empty_label))
    if without_none(wants.type) is Plain.INT:  # most are small, and a phone's keyboard is slow to reach
        likely = [_literal(number, wants) for number in _LIKELY_NUMBERS if wants.fits(number)]
        return attrs.evolve(control, options=[*likely, *control.options])
    if control.place == "hex" and control.default and wants.default is not None and not wants.is_list:
        usual = Button(control.default, capitalised(wants.default_label) or control.default)
        return attrs.evolve(control, options=[usual, *control.options])
    return control
