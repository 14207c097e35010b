"""A rulebook's `words` without their code: what a player is told of each declaration.

A *subject* is written as in the rules: `Company.suppressed`, `tq_check.throw`, `Order.move`. The whole rulebook is the
subject `""`.
"""

import enum
import re
from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book.types import Type

RULEBOOK: Final = ""
NEGATED: Final = "not"  # the key of the `else` of a `holds`
HOLE: Final = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")  # or a doubled brace, which has no group


class Verb(enum.StrEnum):
    """The clauses of `words`. `docs/language-words.md` says what each is for."""

    NAME = "name"
    MEMBER = "member"
    TERM = "term"
    LABEL = "label"
    HIDDEN = "hidden"
    SHOWN = "shown"
    CALLED = "called"
    ASKS = "asks"
    USUAL = "usual"
    REJECTS = "rejects"
    EMPTY = "empty"
    UNNAMED = "unnamed"
    HOLDS = "holds"
    MEANS = "means"
    DEFINED = "defined"
    CHANGES = "changes"
    SET = "set"
    CLEARED = "cleared"
    COSTS = "costs"
    HEADING = "heading"
    BEGINS = "begins"
    ENDS = "ends"
    SUMMARY = "summary"
    ROLLS = "rolls"
    GIVES = "gives"
    SUCCEEDS = "succeeds"
    DECLINE = "decline"
    REFUSAL = "refusal"
    SAYS = "says"
    GROUP = "group"
    SEARCH = "search"
    BOXED = "boxed"
    ATTACK = "attack"
    DRASTIC = "drastic"


class Clause(NamedTuple):
    subject: str
    verb: Verb
    key: str = ""  # a member, a parameter, a label, or a text of the rules


@attrs.frozen
class Saying:
    """One text of a clause. Its holes are spelt as the author spelt them, and its own braces are doubled."""

    text: str = ""
    plural: str = ""
    holes: Mapping[str, Type] = attrs.field(factory=dict)  # of both texts, in the order that its code gives them
    counted: str = ""  # the hole that decides between the two
    reads: tuple[str, ...] = ()  # the names that its code takes: `it`, `result`, parameters
    code: int | None = None  # its place in `Book.sayings`, if it has a hole or a condition
    span: Span | None = attrs.field(default=None, eq=False)
    layer: str = attrs.field(default="", eq=False)


@attrs.frozen
class Vocabulary:
    # The first saying of a clause that holds, and whose holes can be filled, is the one that is said.
    clauses: Mapping[Clause, tuple[Saying, ...]] = attrs.field(factory=dict)
    # (modifier list, label) -> the list that the line's amount is the total of
    sublists: Mapping[tuple[str, str], str] = attrs.field(factory=dict)

    def sayings(self, subject: str, verb: Verb, key: str = "") -> tuple[Saying, ...]:
        return self.clauses.get(Clause(subject, verb, key), ())

    def text(self, subject: str, verb: Verb, key: str = "") -> str | None:
        """Of a clause that takes no holes, such as a name."""
        sayings = self.sayings(subject, verb, key)
        return unescaped(sayings[0].text) if sayings else None

    def hides(self, subject: str) -> bool | None:
        """None if its words say neither `hidden` nor `shown`."""
        if self.sayings(subject, Verb.HIDDEN):
            return True
        return False if self.sayings(subject, Verb.SHOWN) else None


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def unescaped(text: str) -> str:
    return text.replace("{{", "{").replace("}}", "}")


def text_key(pieces: Iterable[str | None]) -> str:
    """What a `refusal` or `says` clause is filed under: the rule's text, with its holes left empty."""
    return "".join("{}" if each is None else each for each in pieces)
