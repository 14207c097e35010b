"""Puts a question in the game's words. Whatever could be typed to it before still can, and so can each label."""

import collections
import contextlib
from collections.abc import Callable, Iterable, Sequence

import attrs

from rulesdsl.base.lists_and_plurals import closest
from rulesdsl.base.typography import narrow
from rulesdsl.book.schema import Form
from rulesdsl.book.types import EnumType, KindType, ListOf, Maybe, Plain, Type, is_numeric, values_of, without_none
from rulesdsl.book.vocabulary import Verb, text_key
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Fact, Refusal, Request, Roll
from rulesdsl.engine.runtime.facts import answers_cell, question_about
from rulesdsl.engine.runtime.maps import ON_MAP
from rulesdsl.engine.runtime.menus import which
from rulesdsl.formats.typed_values import WordError, split
from rulesdsl.kernel.values import Value, cell_name
from rulesdsl.kernel.world import ABSENT, HEX, Absent, owner_kind
from rulesdsl.play.questions.options import Option
from rulesdsl.play.questions.question import AnyValue, FromCup, OneOf, Question, SomeOf, Throw
from rulesdsl.play.telling.sayer import Sayer, Setting, World, arguments_of, subjects_at
from rulesdsl.play.telling.working import WorkingTeller
from rulesdsl.wording.messages import Message, Quotation, Spoken, message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.preview_phrases import PreviewPhrase
from rulesdsl.wording.voice import Voice, capitalised, in_sentence, spaced

_MOST_SUGGESTED = 8
_LONGEST_NAME = 3  # in words
_UNBOUNDED = (Plain.INT, Plain.NUMBER, Plain.ODDS)
_USUAL_NUMBERS = range(13)
_MOST_USUAL = 200  # values of a range that are tried


@attrs.frozen
class QuestionTeller:
    sayer: Sayer

    def put(self, question: Question, pause: Request | AtStep, setting: Setting) -> Question:
        """`setting` is that of the call in progress."""
        wants = question.wants
        if isinstance(wants, OneOf) and isinstance(pause, Decision):
            reasons = {option: self.refusal(why, setting) for option, why in pause.refused}
            refused = tuple(attrs.evolve(each, note=Spoken(reasons[each.value])) for each in wants.refused)
            options = (
                attrs.evolve(it, label=self.decline(pause, setting)) if it.value is None else it for it in wants.options
            )
            wants = attrs.evolve(wants, options=tuple(options), refused=refused)
        if isinstance(wants, AnyValue) and isinstance(pause, Fact):
            wants = self._as_worded(wants, pause, setting.world)
        why = "" if question.safe_answer is None else self.sayer.voice.say(PreviewPhrase.ONLY_ANSWER)
        worded = attrs.evolve(question, prompt=Spoken(self.prompt(pause, setting)), wants=wants, why_asked=why)
        put = spoken(worded, self.sayer.voice, pause.type if isinstance(pause, Draw) else None)
        return self._without_nonsense(put, pause, setting.world) if isinstance(pause, Fact) else put

    def _as_worded(self, wants: AnyValue, fact: Fact, world: World) -> AnyValue:
        wants = attrs.evolve(wants, default=self._usual(fact, world), empty_label=self._empty(fact, world))
        if unnamed := self._fixed(fact, Verb.UNNAMED, world):
            options = Option(fact.word, value=fact.word, label=capitalised(unnamed)), Option("none")
            return attrs.evolve(wants, options=options, takes_new_names=False)
        return wants

    def answer(self, fact: Fact, answer: Value, world: World) -> str:
        """As its button has it."""
        is_blank, is_own = answer in (None, ()), answer == fact.word
        worded = self._empty(fact, world) if is_blank else is_own and self._fixed(fact, Verb.UNNAMED, world)
        return worded or self.sayer.voice.value(answer, fact.type)

    def _empty(self, fact: Fact, world: World) -> str:
        """By its `empty`. Without that, a number that a counter lacks goes by the name of its field."""
        if worded := self._fixed(fact, Verb.EMPTY, world):
            return worded
        noun = in_sentence(self.noun(fact, world)) if is_numeric(without_none(fact.type)) else ""
        is_name = isinstance(fact.type, Maybe) and noun and len(noun.split()) <= _LONGEST_NAME and "(" not in noun
        return self.sayer.voice.say(Phrase.WITHOUT_ANY, noun=noun) if is_name else ""

    def _fixed(self, fact: Fact, verb: Verb, world: World) -> str:
        return next(filter(None, (self.sayer.voice.fixed(each, verb) for each in self._subjects(fact, world))), "")

    def objection(self, fact: Fact, answer: Value, world: World) -> str | None:
        """Why a fact cannot be so, by its `rejects`."""
        if fact.cell[0] == HEX and answer is None:  # a rule asks only for the hex of a unit that must be in one
            return self.sayer.voice.say(Phrase.NEEDS_A_HEX, unit=self.sayer.voice.unit(str(fact.cell[1])))
        return self.sayer.say(self._subjects(fact, world), Verb.REJECTS, self._given(fact, answer, world))

    def _usual(self, fact: Fact, world: World) -> Value | Absent:
        """The first that its `usual` holds of, or with no such words its declared start. A record is its owner's."""
        if fact.cell == answers_cell(ON_MAP):  # a counter that the players have named
            return True
        inner, kinds = without_none(fact.type), self.sayer.program.schema.kinds
        blanks = [*([None] if isinstance(fact.type, Maybe) else []), *([()] if isinstance(inner, ListOf) else [])]
        subjects = self._subjects(fact, world)
        if any(self.sayer.program.schema.vocabulary.sayings(each, Verb.USUAL) for each in subjects):
            answers = (*blanks, *(_USUAL_NUMBERS if inner in _UNBOUNDED else values_of(inner, _MOST_USUAL) or ()))
            found = self.sayer.first_fit(subjects, Verb.USUAL, [self._given(fact, each, world) for each in answers])
            return found.names["value"] if found else ABSENT
        is_record = fact.arguments is None and isinstance(fact.type, KindType) and not kinds[fact.type.name].placed
        return fact.word if is_record and fact.default is ABSENT else fact.default

    def _given(self, fact: Fact, answer: Value, world: World) -> Setting:
        signature = self.sayer.program.schema.signatures.get(cell_name(fact.cell))
        names = {"it": fact.cell[1]} if fact.arguments is None else arguments_of(signature, fact.arguments)
        return Setting({**names, "value": answer}, world)

    def _subjects(self, fact: Fact, world: World) -> list[str]:
        if fact.arguments is not None:
            return [cell_name(fact.cell)]
        schema, kind = self.sayer.program.schema, owner_kind(world(), fact.cell)
        slot = schema.slot_at(fact.cell, kind)
        return schema.subjects_of(slot, kind) if slot else []

    def noun(self, fact: Fact, world: World) -> str:
        """What a field is called; empty for any other fact."""
        kind = owner_kind(world(), fact.cell) if fact.arguments is None else None
        slot = kind and self.sayer.program.schema.slot_at(fact.cell, kind)
        return capitalised(self.sayer.voice.noun(slot, kind)) if slot else ""

    def _without_nonsense(self, question: Question, fact: Fact, world: World) -> Question:
        """What is rejected is not offered, and if it is typed the player is told why."""
        wants = question.wants
        assert isinstance(wants, AnyValue)

        def fits(answer: Value) -> bool:
            return self.objection(fact, answer, world) is None

        def read(text: str) -> Value:
            if (why := self.objection(fact, answer := question.read(text), world)) is not None:
                raise WordError(why)
            return answer

        options = tuple(it for it in wants.options if fits((it.value,) if wants.is_list else it.value))
        wants = attrs.evolve(wants, options=options, fits=fits)
        if wants.empty_label and not fits(() if wants.is_list else None):
            wants = attrs.evolve(wants, empty_label="")
        if wants.default is not ABSENT and not fits(wants.default):
            wants = attrs.evolve(wants, default=ABSENT, default_label="")
        return attrs.evolve(question, wants=wants, read=read)

    def prompt(self, pause: Request | AtStep, setting: Setting) -> str:
        voice = self.sayer.voice
        match pause:
            case AtStep(site):
                return voice.title(subjects_at(site)[0], site.about)
            case Roll(die=die, count=count, pool=True) if count > 1:
                return voice.say(Phrase.ROLL_POOL, count=count, die=voice.die(die))
            case Roll(die=die, count=count):
                return voice.say(Phrase.ROLL, dice=voice.die(die) if count == 1 else f"{count}{spaced(die)}")
            case Draw():
                return voice.say(Phrase.DRAW, cup=self.cup(pause, setting))
            case Fact():
                return self._fact(pause, setting)
            case Decision(draft=draft) if draft and draft.kind:
                return self._argument(f"{draft.menu}.{draft.kind}", draft.arguments, setting)
        return capitalised(voice(message_of(pause.prompt)))

    def cup(self, draw: Draw, setting: Setting) -> str:
        voice, cell = self.sayer.voice, draw.cell
        kind = owner_kind(setting.world(), cell) if cell else None
        slot = cell and self.sayer.program.schema.slot_at(cell, kind)
        return voice.noun(slot, kind) if slot else voice.term(draw.site.declared, draw.source)

    def decline(self, pause: Request, setting: Setting) -> str:
        draft = pause.draft if isinstance(pause, Decision) else None
        *step, flowchart = subjects_at(pause.site)
        worded = self.sayer.say(step, Verb.DECLINE, setting)
        if draft and not worded:
            names = arguments_of(self.sayer.program.schema.signatures[draft.menu], draft.arguments)
            worded = self.sayer.say(draft.menu, Verb.DECLINE, Setting(names, setting.world))
        worded = worded or self.sayer.say(flowchart, Verb.DECLINE, setting)
        return capitalised(worded or self.sayer.voice.say(Phrase.STOP if draft else Phrase.PASS))

    def refusal(self, refusal: Refusal, setting: Setting) -> str:
        """By its `refusal` words, or else its reason."""
        voice, reason, routine = self.sayer.voice, message_of(refusal.reason), refusal.site.declared
        if isinstance(reason, Message) and "parameter" in reason.arguments:
            term = voice.term(routine, str(reason.arguments["parameter"]))
            if reason.id is Phrase.NOTHING_TO_CHOOSE:  # a term may begin with its article
                return voice.say(Phrase.NOTHING_FITS, parameter=term)
            return voice(reason._replace(arguments={**reason.arguments, "parameter": Spoken(term)}))
        subjects, draft = [routine], refusal.draft
        if draft:
            subjects = [f"{draft.menu}.{draft.kind}", draft.menu]
            setting = Setting(
                arguments_of(self.sayer.program.schema.signatures[subjects[0]], draft.arguments), setting.world
            )
        key = text_key(reason.id) if isinstance(reason, Quotation) else ""
        return self.sayer.say(subjects, Verb.REFUSAL, setting, key) or voice(reason)

    def _argument(self, action: str, chosen: Sequence[Value], setting: Setting) -> str:
        voice, signature = self.sayer.voice, self.sayer.program.schema.signatures[action]
        parameter = signature.parameters[len(chosen)]
        worded = self.sayer.say(
            action, Verb.ASKS, Setting(arguments_of(signature, chosen), setting.world), parameter.name
        )
        return capitalised(worded or voice(which(Spoken(voice.title(action)), parameter, spaced)))

    def _fact(self, fact: Fact, setting: Setting) -> str:
        voice, schema, (_, owner) = self.sayer.voice, self.sayer.program.schema, fact.cell
        if fact.arguments is None:
            kind = owner_kind(setting.world(), fact.cell)
            slot = schema.slot_at(fact.cell, kind)
            if slot is None:  # the odds ask of a record that the run has not met yet
                return capitalised(voice(message_of(fact.prompt)))
            worded = self.sayer.say(schema.subjects_of(slot, kind), Verb.ASKS, Setting({"it": owner}, setting.world))
            return capitalised(worded or voice(question_about(slot, owner, Spoken(voice.noun(slot, kind)))))
        signature = schema.signatures.get(cell_name(fact.cell))
        if signature is None:
            return capitalised(voice(message_of(fact.prompt)))
        worded = self.sayer.say(
            signature.name, Verb.ASKS, Setting(arguments_of(signature, fact.arguments), setting.world)
        )
        if worded or signature.form is Form.DEFINE:
            return capitalised(worded or voice(message_of(fact.prompt)))
        title, keys = voice.title(signature.name), WorkingTeller(self.sayer).keys(signature, fact.arguments)
        if not keys:
            return voice.say(Phrase.WHAT_IS, what=title.removesuffix("?"))
        phrase = Phrase.CHART_QUESTION if title.endswith("?") else Phrase.CHART_ENTRY
        return voice.say(phrase, chart=title.removesuffix("?"), keys=keys)


def spoken(question: Question, voice: Voice, drawn: Type | None = None) -> Question:
    """With a label for each option. It is all that a question needs which no run has asked, such as a parameter's."""
    wants, read = question.wants, question.read
    match wants:
        case OneOf(type_, options, refused):
            wants = OneOf(type_, _labelled(options, type_, voice), _labelled(refused, type_, voice, are_refused=True))
            read = _reading_one(read, wants.options, wants.refused, voice)
        case FromCup(items, options) if drawn and options:
            wants = FromCup(items, _labelled(options, drawn, voice))
            read = _reading_one(read, wants.options, (), voice)
        case SomeOf(type_, options, low, high):
            is_any = (low, high) == (0, len(options)) and high > low
            how_many = voice.say(Phrase.ANY_NUMBER if is_any else Phrase.FROM_TO, low=low, high=high)
            wants = SomeOf(type_, _labelled(options, type_, voice), low, high, how_many if high > low else str(low))
            read = _reading_labels(read, wants.options, voice.value((), ListOf(type_)), first=False)
            read = _complaining(read, voice, voice.say(Phrase.GIVE_SOME, number=wants.how_many))
        case AnyValue(type_, item, options, default=default):
            empty = wants.empty_label or _empty_label(wants, voice)
            blank = Option("none", label="" if wants.is_list else capitalised(empty))
            options = tuple(blank if each.value is None else each for each in options)
            usual = "" if default is ABSENT else empty if default in (None, ()) else voice.value(default, type_)
            wants = attrs.evolve(
                wants,
                options=_labelled(options, item, voice),
                default_label=usual,
                hint=voice.expected(item),
                empty_label=empty,
            )
            read = _reading_value(read, wants, voice)
        case Throw(faces, count, pool):
            wants = attrs.evolve(wants, faces_in_words=(shown := voice.faces(faces)))
            phrase = Phrase.GIVE if count == 1 else Phrase.GIVE_FACES if pool else Phrase.GIVE_FACES_OR_TOTAL
            read = _complaining(read, voice, voice.say(phrase, expected=shown, faces=shown))
    who = voice.side(question.side) if question.side else ""
    return attrs.evolve(
        question, prompt=capitalised(voice(question.prompt)), wants=wants, read=read, is_spoken=True, who=who
    )


def _empty_label(wants: AnyValue, voice: Voice) -> str:
    if not (wants.is_list or isinstance(wants.type, Maybe)):
        return ""
    return voice.say(Phrase.NO_NUMBER) if is_numeric(without_none(wants.type)) else voice.value(None, wants.type)


def _labelled(options: Iterable[Option], type_: Type, voice: Voice, are_refused: bool = False) -> tuple[Option, ...]:
    """Two that would look alike are told apart by their words."""
    inner, labelled = without_none(type_), []
    is_action = isinstance(inner, EnumType) and inner.name not in voice.schema.enums  # whose note is its title
    for option in options:
        label = option.label or capitalised(
            voice.route(option.value) if option.end else voice.value(option.value, type_)
        )
        note = voice(option.note)
        note = "" if is_action and not are_refused else note
        labelled.append(attrs.evolve(option, label=label, note=note if note.casefold() != label.casefold() else ""))
    times = collections.Counter(each.label for each in labelled)
    return tuple(
        attrs.evolve(each, label=voice.aside(each.label, spaced(each.word))) if times[each.label] > 1 else each
        for each in labelled
    )


def _reading_one(
    read: Callable[[str], Value], options: Sequence[Option], refused: Sequence[Option], voice: Voice
) -> Callable[[str], Value]:
    by_label = _reading_labels(read, options, None, first=False)

    def read_one(typed: str) -> Value:
        try:
            return by_label(typed)
        except WordError:
            text = typed.strip()
        for each in refused:
            if text.casefold() in (each.word.casefold(), each.label.casefold(), each.brief.casefold()):
                cites = "".join(f" @{cite}" for cite in each.cites)
                raise WordError(voice.say(Phrase.NOT_OFFERED, option=each.label, reason=each.note) + cites)
        declines = (voice.say(each).casefold() for each in (Phrase.STOP, Phrase.PASS))
        if text.casefold() in declines and any(each.value is None for each in options):
            return None
        raise _not_among(text, options, voice)

    return read_one


def _reading_value(read: Callable[[str], Value], wants: AnyValue, voice: Voice) -> Callable[[str], Value]:
    options = (*wants.options, Option("none", label=wants.empty_label)) if wants.empty_label else wants.options
    names_units = wants.takes_new_names or isinstance(without_none(wants.item), KindType)
    by_label = _reading_labels(read, options, wants.empty_label if wants.is_list else None, names_units)

    if wants.is_list or wants.takes_new_names or not wants.options:
        is_listed = wants.options and not wants.takes_new_names
        some = voice.say(Phrase.GIVE_SOME, number=voice.say(Phrase.ANY_NUMBER))
        return _complaining(by_label, voice, some if is_listed else voice.say(Phrase.GIVE, expected=wants.hint))

    def read_value(typed: str) -> Value:
        try:
            return by_label(typed)
        except WordError:
            raise _not_among(typed, wants.options, voice) from None

    return read_value


def _complaining(read: Callable[[str], Value], voice: Voice, fix: str) -> Callable[[str], Value]:
    """The parser of values says just what is wrong, but only in English. Other readers are told what is wanted."""

    def read_or_complain(typed: str) -> Value:
        try:
            return read(typed)
        except WordError:
            raise WordError(voice.say(Phrase.NO_ANSWER, typed=typed.strip()[:60]), fix) from None

    return read if voice.catalogue.is_english else read_or_complain


def _not_among(typed: str, options: Sequence[Option], voice: Voice) -> WordError:
    labels, text = [each.brief for each in options], typed.strip()[:60]
    near = closest(text, labels)
    offered = [near] if near else labels if len(labels) <= _MOST_SUGGESTED else [*labels[:_MOST_SUGGESTED], "…"]
    return WordError(
        voice.say(Phrase.NOT_AN_OPTION, typed=text), voice.say(Phrase.CHOOSE_FROM, options=voice.series(offered))
    )


def _folded(label: str) -> str:
    """Neither case nor the width of a letter, a figure or a bracket tells two labels apart."""
    return narrow(label.strip()).casefold()


def _reading_labels(
    read: Callable[[str], Value], options: Sequence[Option], empty: str | None, first: bool
) -> Callable[[str], Value]:
    """A label is tried after what was typed has failed; but `first` where any new name would be taken for a unit.

    If a list is wanted, `empty` is the label of one with nothing in it.
    """
    words = {_folded(each.label): each.word for each in options} | {each.word: each.word for each in options}

    def as_word(part: str) -> str:
        return words.get(part.strip()) or words.get(_folded(part), part)

    def in_words(typed: str) -> str:
        inner = typed.strip().removeprefix("[").removesuffix("]")
        if empty is None:
            return as_word(typed)
        if inner.casefold() == empty.casefold():
            return "[]"
        return f"[{','.join(map(as_word, split(inner, ',')))}]" if inner != typed.strip() else typed

    def read_either(typed: str) -> Value:
        if not first:
            with contextlib.suppress(WordError):
                return read(typed)
        return read(in_words(typed))

    return read_either
