"""Prints messages and values for players: with the rulebook's words, the scenario's names, and in their language.

Its defaults guess no grammar. A name is shown with spaces for its underscores, and a list with commas and "and".
"""

import enum
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Final, TypeAlias

import attrs

from rulesdsl.base.numbers import Number, format_number, format_odds
from rulesdsl.book.schema import About, Schema, Slot, outward
from rulesdsl.book.types import EnumType, Faces, KindType, ListOf, MenuType, Plain, Range, Type, without_none
from rulesdsl.book.vocabulary import HOLE, RULEBOOK, Saying, Verb, escaped
from rulesdsl.kernel.setup import NAMESAKE
from rulesdsl.kernel.values import Deed, Passage, Value
from rulesdsl.wording import messages
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.errata_phrases import ErrataPhrase
from rulesdsl.wording.messages import Argument, Worded, Words
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.phrases import Phrase, Plural
from rulesdsl.wording.preview_phrases import PreviewPhrase
from rulesdsl.wording.prose_phrases import ProsePhrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase, TerminalPlural
from rulesdsl.wording.witness_phrases import WitnessPhrase

UNKNOWN: Final = "?"  # how a hidden value is written
HEX_OF: Final = "hex_of_"  # with no map, a unit's hex is called this and its id, unless the players name it

# Our own phrases, with the context that each has in a catalogue.
PHRASE_BOOKS: Final[Mapping[type[enum.Enum], str]] = {
    Phrase: "game",
    Plural: "game",
    PreviewPhrase: "preview",
    RulePhrase: "diagram",
    AidPhrase: "aid",
    ProsePhrase: "rulebook",
    ErrataPhrase: "errata",
    OddsPhrase: "odds",
    SeatPhrase: "seats",
    TerminalPhrase: "terminal",
    TerminalPlural: "terminal",
    WitnessPhrase: "witness",
}

Wording: TypeAlias = (
    Phrase
    | PreviewPhrase
    | RulePhrase
    | AidPhrase
    | ProsePhrase
    | ErrataPhrase
    | OddsPhrase
    | SeatPhrase
    | TerminalPhrase
    | WitnessPhrase
)

_MOST_RUNS = 6
_EXPECTED: Mapping[Type, Phrase] = {
    Plain.INT: Phrase.A_WHOLE_NUMBER,
    Plain.NUMBER: Phrase.A_NUMBER,
    Plain.ODDS: Phrase.A_NUMBER,
    Plain.HEX: Phrase.A_HEX,
    Plain.HEXSIDE: Phrase.A_HEXSIDE,
}
_UNDERSCORES = re.compile(r"_+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDS_SENTENCE = re.compile(r"[.!?…。！？][”’\"」]?$")


@attrs.frozen
class Voice:
    schema: Schema
    names: Mapping[str, str] = attrs.field(factory=dict)  # of units, records, hexes and sides
    catalogue: Catalogue = UNTRANSLATED
    called: Callable[[str], str | None] = lambda unit: None  # the name of a unit that `names` lacks
    namesake: Callable[[str], str | None] = lambda _: None  # the unit that a hex is named after, with no map

    # Sentences

    def say(self, phrase: Wording, **holes: object) -> str:
        return phrased(self.catalogue, phrase, holes)

    def counted(self, phrase: Plural, number: int, /, **holes: object) -> str:
        return phrased(self.catalogue, phrase, holes, number)

    def translated(self, text: str) -> str:
        return self.catalogue.gettext(text) if text else ""  # the empty text is the catalogue's header

    def saying(self, saying: Saying, values: Sequence[Value]) -> str:
        """A text of `words`, with the value of each of its holes."""
        holes = dict(zip(saying.holes, values, strict=True))
        spoken = {name: self.value(value, saying.holes[name]) for name, value in holes.items()}
        if not saying.plural:
            return fill(self.translated(saying.text), spoken)
        amount = holes[saying.counted]
        number = len(amount) if isinstance(amount, tuple) else abs(amount) if isinstance(amount, int) else 2
        return fill(self.catalogue.ngettext(saying.text, saying.plural, number), spoken)

    def sentence(self, text: str) -> str:
        return capitalised(text if not text or _ENDS_SENTENCE.search(text) else self.say(Phrase.SENTENCE, text=text))

    def listed(self, items: Iterable[str]) -> str:
        """As in "a, b and c"."""
        *first, last = list(items) or [""]
        return self.say(Phrase.PAIR, first=self.series(first), last=last) if first else last

    def series(self, items: Iterable[str]) -> str:
        return chained(items, lambda first, then: self.say(Phrase.SERIES, first=first, next=then))

    def clauses(self, items: Iterable[str]) -> str:
        return chained(items, lambda first, then: self.say(Phrase.CLAUSES, first=first, then=then))

    def statements(self, items: Iterable[str]) -> str:
        return chained(items, lambda first, then: self.say(Phrase.STATEMENTS, first=first, then=then))

    def path(self, items: Iterable[str]) -> str:
        return chained(items, lambda outer, inner: self.say(Phrase.PATH, outer=outer, inner=inner))

    def topic(self, topic: str, comment: str) -> str:
        return self.say(Phrase.TOPIC, topic=topic, comment=comment) if topic and comment else topic or comment

    def aside(self, text: str, aside: str) -> str:
        return self.say(Phrase.ASIDE, text=text, aside=aside) if aside else text

    # Messages

    def __call__(self, part: Argument) -> str:
        match part:
            case messages.Message(phrase, arguments):
                return self.say(phrase, **{name: self(each) for name, each in arguments.items()})
            case messages.Quotation((str(text),)):
                return self.translated(text)
            case messages.Quotation(words, values, types):
                # A program may read a whole number back from what the rules say.
                holes = enumerate(
                    (it if type(it) is int else self.value(it, of) for it, of in zip(values, types, strict=True)), 1
                )
                return fill(self.translated(template_of(words)), {str(number): each for number, each in holes})
            case messages.OfType(value, type_):
                return self.value(value, type_)
            case messages.InCell(value):
                return self.value(value, Plain.UNKNOWN)
            case messages.CellName((key, owner)):
                return self.topic("" if owner is None else self.value(owner, Plain.UNKNOWN), spaced(key[1:]))
            case messages.Signed(amount):
                return signed(amount)
            case messages.Heading(name, title):
                return self.title(name, About(title=title))
            case messages.Joined(parts, between):
                return between.join(map(self, parts))
            case messages.Listed(parts):
                return self.listed(map(self, parts))
            case Worded():
                return self(part.message)
            case messages.Spoken():
                return part
            case str() if part in self.schema.kinds:
                return self.kind(part)
        text = str(part)
        return self.translated(spaced(text) if text.isidentifier() else text)

    # The names of declarations

    def fixed(self, subject: str, verb: Verb, key: str = "") -> str | None:
        """The text of a clause that has no holes."""
        text = self.schema.vocabulary.text(subject, verb, key)
        return text and self.translated(text)

    def title(self, subject: str, about: About | None = None) -> str:
        """Of a routine, or with its `about` of anything else."""
        if about is None and (signature := self.schema.signatures.get(subject)):
            about = signature.about
        named = self.fixed(subject, Verb.NAME) or (about and self.translated(about.title))
        return capitalised(named or self.translated(spaced(_short(subject))))

    def kind(self, name: str) -> str:
        """A kind of unit, or an enum. Their titles describe them, and so are no names."""
        return self.fixed(name, Verb.NAME) or self.translated(unhumped(_short(name)))

    def noun(self, slot: Slot, kind: str | None = None) -> str:
        """What a field, marker or state is called within a sentence. `kind` is that of its owner."""
        named = (self.fixed(subject, Verb.NAME) for subject in self.schema.subjects_of(slot, kind))
        return next(filter(None, named), None) or in_sentence(
            self.translated(slot.about.title or spaced(_short(slot.name)))
        )

    def term(self, routine: str, name: str) -> str:
        """What a parameter or a local is called."""
        return self.worded_term(routine, name) or self.translated(spaced(name))

    def worded_term(self, routine: str, name: str) -> str | None:
        subjects = *outward(routine), RULEBOOK  # an action's menu comes second
        return next((text for each in subjects if (text := self.fixed(each, Verb.TERM, name)) is not None), None)

    # Values

    def value(self, value: Value, type_: Type) -> str:
        inner = without_none(type_)
        match value:
            case None | ():
                item = without_none(inner.item) if isinstance(inner, ListOf) else inner
                is_somebody = item == self.schema.sides or (isinstance(item, KindType) and self._is_placed(item))
                return self.say(Phrase.NOBODY if is_somebody else Phrase.NOTHING)
            case bool():
                return self.say(Phrase.YES if value else Phrase.NO)
            case int() | Fraction():
                return format_odds(value) if inner is Plain.ODDS else figure(value)
            case Passage():
                return self.listed(map(self.hex, value.hexes))
            case Deed(menu, kind):
                return self.title(f"{menu}.{kind}" if kind else menu)
            case tuple():
                return self._items(value, inner.item if isinstance(inner, ListOf) else Plain.UNKNOWN)
        return self._named(value, inner)

    def _is_placed(self, kind: KindType) -> bool:
        return kind.name not in self.schema.kinds or self.schema.kinds[kind.name].placed

    def _items(self, items: Sequence[Value], type_: Type) -> str:
        known = [self.value(each, type_) for each in items if each != UNKNOWN]
        unseen = len(items) - len(known)
        return self.listed([*known, self.counted(Plural.UNSEEN_ITEMS, unseen, count=unseen)] if unseen else known)

    def _named(self, value: str, type_: Type) -> str:
        match type_:
            case Plain.TEXT:
                return self(value) if isinstance(value, Worded) else self.translated(value)
            case _ if value == UNKNOWN:
                return self.say(Phrase.UNSEEN)
            case EnumType():
                return self.member(type_, value)
            case KindType() | MenuType():
                return self.unit(value)
            case Plain.HEX:
                return self.hex(value)
            case Plain.HEXSIDE if value.count("-") == 1:
                a, b = map(self.hex, value.split("-"))
                return self.say(Phrase.HEXSIDE, a=a, b=b)
            case Plain.DIE:
                return self.die(value)
        return self.translated(self.names.get(value) or spaced(value))

    def member(self, enum: EnumType, member: str) -> str:
        if enum == self.schema.sides and member in self.names:
            return self.translated(self.names[member])
        if worded := self.fixed(enum.name, Verb.MEMBER, member):
            return worded
        if enum.name.endswith(".kind"):
            return self.title(f"{enum.name.removesuffix('.kind')}.{member}")
        return self.translated(capitalised(spaced(member)) if enum == self.schema.sides else spaced(member))

    def side(self, side: str) -> str:
        return self.member(self.schema.sides, side)

    def unit(self, unit: str) -> str:
        owner, _, field = unit.rpartition(".")
        kinds = [name for name, kind in self.schema.kinds.items() if field in kind.slots] if owner else []
        if kinds and unit not in self.names:  # it was made to stand for a field of a unit at the table
            noun = self.fixed(f"{kinds[0]}.{field}", Verb.NAME) or spaced(field)
            return self.say(Phrase.FIELD_OF, unit=self.unit(owner), field=noun)
        if named := self.translated(self.names.get(unit, "")) or self.called(unit):
            return named
        kind, _, rest = unit.partition("_")
        if rest and kind in self.schema.kinds:  # it was made in play
            return capitalised(" ".join([self.kind(kind), *map(self, rest.split("_"))]))
        return capitalised(self.translated(spaced(unit)))

    def hex(self, label: str) -> str:
        if name := self.names.get(NAMESAKE + label, self.names.get(label)):
            return self.aside(self.translated(name), label)
        if label.startswith(HEX_OF):
            return self.say(Phrase.HEX_OF, unit=self.unit(self.namesake(label) or label.removeprefix(HEX_OF)))
        return spaced(label)

    def route(self, hexes: Value) -> str:
        """A path, by where it leads."""
        assert isinstance(hexes, tuple)
        *way, end = (self.value(each, Plain.HEX) for each in hexes)
        return self.say(Phrase.ROUTE, hex=end, hexes=self.listed(way)) if way else end

    def expected(self, type_: Type) -> str:
        """What may be typed for a value that cannot be picked from a list."""
        match without_none(type_):
            case Range(low, high):
                return self.say(Phrase.FROM_TO, low=figure(low), high=figure(high))
            case Faces(_, faces):
                return self.faces(faces)
            case KindType():
                return self.say(Phrase.A_NAME)
        return self.say(_EXPECTED.get(without_none(type_), Phrase.ANYTHING))

    def faces(self, faces: Iterable[int]) -> str:
        runs = [
            [face for _, face in run]
            for _, run in itertools.groupby(enumerate(sorted(set(faces))), lambda it: it[1] - it[0])
        ]
        shown = [self.span(run) for run in runs]
        return self.series(shown if len(shown) <= _MOST_RUNS else [*shown[:2], "…", shown[-1]])

    def span(self, numbers: Sequence[int]) -> str:
        low, high = figure(numbers[0]), figure(numbers[-1])
        return (
            self.say(Phrase.SPAN if numbers[0] >= 0 else Phrase.FROM_TO, low=low, high=high)
            if len(numbers) > 1
            else low
        )

    def die(self, die: str) -> str:
        return self.fixed(die, Verb.NAME) or spaced(die)


def phrased(catalogue: Catalogue, phrase: enum.Enum, holes: Mapping[str, object], number: int = 1) -> str:
    """One of `PHRASE_BOOKS`. `number` chooses the form of one that has a plural."""
    context = PHRASE_BOOKS[type(phrase)]
    if isinstance(phrase.value, str):
        return fill(catalogue.pgettext(context, phrase.value), holes)
    one, several = phrase.value
    return fill(catalogue.npgettext(context, one, several, number), holes)


def chained(items: Iterable[str], join: Callable[[str, str], str]) -> str:
    """Joined from the left, without the empty ones."""
    given = [item for item in items if item]
    return functools.reduce(join, given) if given else ""


def fill(template: str, holes: Mapping[str, object]) -> str:
    """Unlike `str.format` it looks up nothing but whole names, so a catalogue can reach no further than its holes."""
    return HOLE.sub(lambda found: found[0][0] if found[1] is None else str(holes.get(found[1], found[0])), template)


def template_of(words: Words) -> str:
    """A text of the rules as a catalogue has it: its holes are numbered from 1."""
    numbers = iter(range(1, len(words) + 1))
    return "".join(f"{{{next(numbers)}}}" if each is None else escaped(each) for each in words)


def _short(name: str) -> str:
    """Without the library, menu or flowchart that it is in."""
    return name.rpartition(".")[2] or name


def hex_named_after(unit: str) -> str:
    return HEX_OF + re.sub(r"\W", "_", unit)


def spaced(name: str) -> str:
    return _UNDERSCORES.sub(" ", name).strip() or name


def unhumped(name: str) -> str:
    """`DirectCommand` as "direct command"."""
    return " ".join(each.lower() if each.istitle() else each for each in _HUMP.split(spaced(name)))


def capitalised(text: str) -> str:
    """A die, such as `d10`, stays as it is."""
    return text if text[1:2].isdigit() else text[:1].upper() + text[1:]


def in_sentence(title: str) -> str:
    """A title without its opening capital, unless that is part of an abbreviation."""
    first = title.partition(" ")[0].rstrip(",:")
    return title[0].lower() + title[1:] if first.istitle() and first.isalpha() and len(first) > 1 else title


def figure(number: Number) -> str:
    """Halves are written as on a terrain chart: 2½."""
    text = f"{int(number)}½" if number.denominator == 2 and int(number) else format_number(number)
    return text.replace("-", "−")


def signed(amount: Number) -> str:
    return f"+{figure(amount)}" if amount > 0 else figure(amount)
