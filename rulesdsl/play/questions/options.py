"""Answers as they are offered to a player: each with its title and citations."""

from collections.abc import Mapping

import attrs

from rulesdsl.book.schema import About, Schema
from rulesdsl.book.types import EnumType, KindType, Maybe, Plain, Type, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.play.questions.routes import refused_ends, route_ends
from rulesdsl.wording.messages import Argument, message_of
from rulesdsl.wording.values import option_word


@attrs.frozen
class Option:
    word: str
    note: Argument = ""
    cites: tuple[str, ...] = ()
    value: Value = None
    label: str = ""  # what a player is shown in place of the word, once the question has been put in the game's words
    group: str = ""  # the heading that it stands under in a list
    end: str = ""  # of a route that goes by its last hex, which may be typed for it
    is_drastic: bool = False  # a front end asks again before it is done

    @property
    def shown(self) -> str:
        return self.label or self.word

    @property
    def brief(self) -> str:
        """As it is shown in a long list."""
        return self.end or self.shown


def options_of(type_: Type, schema: Schema, units: Mapping[str, str]) -> tuple[Option, ...]:
    """Every value of a type, if they can be listed."""
    match type_:
        case Plain.BOOL:
            return Option("yes", value=True), Option("no", value=False)
        case Plain.DIE:
            return tuple(Option(die, value=die) for die in schema.dice)
        case EnumType(_, members):
            return tuple(option_for(member, type_, schema) for member in members)
        case KindType(kind):
            family = schema.family(kind)
            return tuple(Option(unit, value=unit) for unit, its_kind in units.items() if its_kind in family)
        case Maybe(inner) if listed := options_of(inner, schema, units):
            return *listed, Option("none")
    return ()


def option_for(value: Value, type_: Type, schema: Schema) -> Option:
    """With the title and citations of its action, or of its row in an enum."""
    word, inner = option_word(value), without_none(type_)
    about, is_drastic = About(), False
    if isinstance(inner, EnumType) and value is not None:
        if enum := schema.enums.get(inner.name):
            about = enum.rows[word] if enum.attributes and enum.rows[word].title != enum.about.title else about
        elif action := schema.signatures.get(f"{inner.name.removesuffix('.kind')}.{word}"):
            about, is_drastic = action.about, bool(schema.vocabulary.sayings(action.name, Verb.DRASTIC))
    return Option(word, about.title, about.cites, value, is_drastic=is_drastic)


def offered_options(pause: Decision | Selection, schema: Schema) -> tuple[Option, ...]:
    options = tuple(option_for(each, pause.type, schema) for each in pause.options)
    ends = route_ends(pause.options, pause.type)
    return tuple(attrs.evolve(each, end=ends.get(each.value, "")) for each in options) if ends else options


def refused_options(decision: Decision) -> tuple[Option, ...]:
    """The note of each is the reason."""
    ends = refused_ends(decision)
    return tuple(
        Option(option_word(each), message_of(why.reason), why.site.about.cites, each, end=ends.get(each, ""))
        for each, why in decision.refused
    )
