"""What the locals of some code stand for while it is phrased, and the names that players know things by."""

import collections
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.book import code
from rulesdsl.book.model import Book, Define, Routine
from rulesdsl.book.schema import About, Slot
from rulesdsl.book.types import EnumType, KindType, ListOf, MenuType, Plain, Type, is_numeric, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.render.flow.phrasing.constants import UNDECIDED, Folded, folded
from rulesdsl.render.flow.phrasing.intricacy import is_intricate
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.voice import Voice, fill, in_sentence, spaced

_LONGEST_NAME = 3  # in words: a longer title is a description, and stands in quotes
DEEPEST = 5  # texts and locals that are spelt out within each other
_PLACEHOLDERS = ("each", "it", "other", "from", "here", "there", "next")  # like a letter, these name no thing


@attrs.frozen
class Said:
    """A local that is already in words."""

    words: str
    value: Folded = UNDECIDED


@attrs.frozen
class Alias:
    """A local that stands for an expression, such as the argument of a call."""

    node: code.Expr
    scope: "Scope"


Meaning: TypeAlias = Said | Alias


def bare(node: code.Expr) -> code.Expr:
    return bare(node.value) if isinstance(node, code.Fit) else node


def spelt_out(book: Book, routine: str) -> code.Expr | None:
    """What stands in place of a call of `base`, if the define that was replaced has only one short line."""
    match book.routines[routine]:
        case Define(body=(code.Return(code.Typed() as value),)) if not is_intricate(value):
            return value if book.schema.is_replaced(routine) else None
    return None


@attrs.frozen(slots=False)
class Locals:
    """How the locals of one routine are used."""

    routine: Routine | None = None

    @functools.cached_property
    def sources(self) -> Mapping[int, list[code.Expr]]:
        """Everything that is put in each, by its number."""
        found = collections.defaultdict(list)
        for node in code.walk(self.routine or ()):
            match node:
                case code.Let(local, value) | code.Assign(code.Variable(local), value):
                    found[local.number].append(bare(value))
        return dict(found)

    @functools.cached_property
    def named(self) -> frozenset[tuple[str, Type]]:
        inputs = [each.local for each in self.routine.inputs] if self.routine else []
        read = [node.local for node in code.walk(self.routine or ()) if isinstance(node, code.Variable)]
        return frozenset((each.name, without_none(each.type)) for each in [*inputs, *read])

    def only_source(self, local: code.Local) -> code.Expr | None:
        sources = self.sources.get(local.number, [])
        is_input = self.routine and any(each.local.number == local.number for each in self.routine.inputs)
        return sources[0] if len(sources) == 1 and not is_input else None


@attrs.frozen
class Scope:
    book: Book
    voice: Voice
    subject: str = ""  # whose `term`s name the locals
    locals: Locals = Locals()
    meanings: Mapping[int, Meaning] = attrs.field(factory=dict)  # by the number of the local
    inside: tuple[object, ...] = ()  # the clauses and locals that are being spelt out, so that none holds itself
    looks_up: bool = False  # what tables and short defines give for constants is as good as a constant

    @classmethod
    def of(cls, book: Book, voice: Voice, routine: str) -> "Scope":
        return cls(book, voice, book.schema.declared_name(routine), Locals(book.routines.get(routine)))

    def where(self, local: code.Local, meaning: Meaning) -> "Scope":
        return attrs.evolve(self, meanings={**self.meanings, local.number: meaning})

    def say(self, phrase: Phrase | RulePhrase | AidPhrase, **holes: object) -> str:
        return self.voice.say(phrase, **holes)

    # Values

    def meaning(self, local: code.Local) -> Meaning | None:
        """A local with no name, or with an empty term, stands for what was put in it."""
        if local.number in self.meanings:
            return self.meanings[local.number]
        source = self.locals.only_source(local) if self.is_unnamed(local) else None
        if source is None or len(self.inside) >= DEEPEST:
            return None
        return Alias(source, attrs.evolve(self, inside=(*self.inside, local.number)))

    def is_unnamed(self, local: code.Local) -> bool:
        return not local.name or self.voice.worded_term(self.subject, local.name) == ""

    def resolved(self, node: code.Expr) -> tuple[code.Expr, "Scope"]:
        """What it comes down to, behind any aliases. To a player, a computed field is a field."""
        node = bare(node)
        if isinstance(node, code.Variable) and isinstance(alias := self.meaning(node.local), Alias):
            return alias.scope.resolved(alias.node)
        if isinstance(node, code.Call) and (field := self.book.schema.computed.get(node.name)):
            return code.Read(field.slot, node.arguments[0].value, span=node.span, type=node.type), self
        if isinstance(node, code.Call) and (value := spelt_out(self.book, node.name)):
            inputs, given = self.book.routines[node.name].inputs, dict(self.arguments(node.name, node.arguments))
            meanings = {each.local.number: given[each.local.name] for each in inputs}
            return attrs.evolve(Scope.of(self.book, self.voice, node.name), meanings=meanings).resolved(value)
        return node, self

    def fold(self, node: code.Expr) -> Folded:
        routines = self.book.routines if self.looks_up else None
        return folded(node, self.book.schema, lambda local: value_of(self.meanings.get(local.number)), routines)

    # Names

    def term(self, local: code.Local) -> str:
        """Its `term`, or else its name. One that is only a letter or the like goes by its type."""
        if worded := self.voice.worded_term(self.subject, local.name):
            return worded
        type_ = without_none(local.type)
        noun = self._type_noun(type_)
        if not noun or not _is_placeholder(local.name):
            name = self.voice.translated(spaced(local.name)) or self.say(RulePhrase.IT)
            return self.quoted(name) if type_ is Plain.BOOL else self.the(name) if local.name else name
        rivals = (name for name, other in self.locals.named if other == type_ and name != local.name)
        terms = (self.voice.worded_term(self.subject, name) or name for name in rivals)
        if not any(self.unmarked(each) == noun or _is_placeholder(each) for each in terms):
            return self.the(noun)
        letter = local.name.upper() if len(local.name) == 1 else self.quoted(local.name)
        return self.say(RulePhrase.LETTERED, noun=noun, letter=letter)

    def _type_noun(self, type_: Type) -> str:
        match type_:
            case KindType(name) | MenuType(name) | EnumType(name):
                return self.kind(name)
            case Plain.HEX:
                return self.say(RulePhrase.HEX)
            case Plain.HEXSIDE:
                return self.say(RulePhrase.HEXSIDE)
        return self.say(RulePhrase.NUMBER) if is_numeric(type_) else ""

    def kind(self, name: str) -> str:
        """Of a kind, a menu or an enum, within a sentence."""
        apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", spaced(name.replace(".", " ")))
        return self.voice.fixed(name, Verb.NAME) or self.voice.translated(" ".join(map(in_sentence, apart.split())))

    def item_kind(self, type_: Type) -> str:
        return self.kind(str(type_.item if isinstance(type_, ListOf) else type_))

    def slot_noun(self, slot: Slot, owner: code.Expr | None) -> str:
        """A title that is too long to be a name gives way to the slot's own."""
        if len(slot.about.title.split()) > _LONGEST_NAME or "," in slot.about.title:
            slot = attrs.evolve(slot, about=About())
        return self.voice.noun(slot, kind_of(owner))

    def subjects(self, slot: Slot, owner: code.Expr | None) -> list[str]:
        return self.book.schema.subjects_of(slot, kind_of(owner))

    def title(self, routine: str) -> str:
        title = self.voice.title(self.book.schema.declared_name(routine), self.book.routines[routine].signature.about)
        return self.say(RulePhrase.EARLIER_RULE, title=title) if self.book.schema.is_replaced(routine) else title

    def routine_noun(self, routine: str) -> str:
        name = in_sentence(self.title(routine))
        is_name = len(name.split()) <= _LONGEST_NAME and "," not in name and " " not in name[:2]
        return self.the(name) if is_name or self.unmarked(name) != name else self.quoted(name)

    def quoted(self, text: str) -> str:
        return self.say(Phrase.QUOTED, text=text)

    def the(self, noun: str) -> str:
        return self.say(RulePhrase.THE, noun=self.unmarked(noun))

    def unmarked(self, text: str) -> str:
        """Without the article that `the` gives it, for a phrase that brings its own: "there is no …"."""
        before, _, after = self.say(RulePhrase.THE, noun="\0").partition("\0")
        return text.removeprefix(before).removesuffix(after)

    def filled(self, template: str, holes: Mapping[str, str]) -> str:
        """A text that has its own article before a hole does not get a second."""
        marked = {name for name in holes if self.say(RulePhrase.THE, noun=f"{{{name}}}") in template}
        return fill(template, {name: self.unmarked(it) if name in marked else it for name, it in holes.items()})

    def arguments(self, name: str, given: Sequence[code.Argument]) -> Iterator[tuple[str, Meaning]]:
        """By parameter. One that is left out has its default, if that is a constant."""
        inputs, values = self.book.routines[name].inputs, {each.index: each.value for each in given}
        callee = Scope(self.book, self.voice, self.book.schema.declared_name(name), inside=self.inside)
        for index, each in enumerate(inputs):
            if index in values:
                yield each.local.name, Alias(values[index], self)
            elif each.default:
                yield each.local.name, Alias(each.default, callee)


def value_of(meaning: Meaning | None) -> Folded:
    return meaning.scope.fold(meaning.node) if isinstance(meaning, Alias) else meaning.value if meaning else UNDECIDED


def kind_of(owner: code.Expr | None) -> str | None:
    return type_.name if owner and isinstance(type_ := without_none(owner.type), KindType) else None


def _is_placeholder(name: str) -> bool:
    return (len(name) == 1 and name.isascii()) or name in ("to", "at", "into", "onto", *_PLACEHOLDERS)
