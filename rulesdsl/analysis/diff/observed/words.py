"""Compares two versions' `words`. To give, drop or reword a clause is wording; to show other values in it is not."""

import collections
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from rulesdsl.analysis.diff.behaviour.findings import Doubt, Witness
from rulesdsl.analysis.diff.changes import WordingChange
from rulesdsl.analysis.diff.fingerprints import words_fingerprint
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book import code
from rulesdsl.book.model import Book, SayingCode
from rulesdsl.book.vocabulary import NEGATED, Clause, Saying, Verb

_OWN_NAMES = ("it", "value", "old", "change", "gained", "lost", "result", "amount")  # the rest are parameters


class Shown(NamedTuple):
    """What one clause lets a player read off."""

    holes: Mapping[Hashable, code.Expr]
    conditions: frozenset[Hashable]

    def chooses_as(self, other: "Shown") -> bool:
        """To tell more cases apart, or fewer, is only to word them differently."""
        return self.conditions <= other.conditions or other.conditions <= self.conditions


def word_changes(old: Book, new: Book) -> Iterator[WordingChange]:
    """The clauses that only one version has are listed together, by subject."""
    before, after = old.schema.vocabulary.clauses, new.schema.vocabulary.clauses
    for clause, was, now in _shared(old, new):
        texts = _text(before[clause]), _text(after[clause])
        other_values = was.holes.keys() != now.holes.keys() or not was.chooses_as(now)
        if other_values or texts[0] != texts[1]:
            yield WordingChange(_subject(clause), f"words, {_name(clause)}", *texts, other_values)
    alone: dict[str, tuple[list[str], list[str]]] = collections.defaultdict(lambda: ([], []))
    for clause in (clause for clause in {**before, **after} if (clause in before) != (clause in after)):
        if clause.key != NEGATED or clause.verb is not Verb.HOLDS:
            alone[_subject(clause)][clause in after].append(_name(clause))
    for subject, (dropped, given) in alone.items():
        yield WordingChange(subject, "clauses of words", ", ".join(dropped), ", ".join(given))


def other_values_shown(old: Book, new: Book) -> Iterator[Witness | Doubt]:
    """Two different names or fields can always hold different values. Of any other expressions that is not known."""
    for clause, was, now in _shared(old, new):
        gone, come = (
            [hole for key, hole in a.holes.items() if key not in b.holes] for a, b in ((was, now), (now, was))
        )
        name, what = _subject(clause), f"its `{_name(clause)}` words"
        if (gone or come) and all(map(_is_plain, (*gone, *come))):
            spelt = [listing(hole.span.text for hole in each) or "nothing" for each in (gone, come)]
            expression = (come or gone)[0].span.text
            yield Witness(name=name, expression=expression, situation=f"what {what} show", summary=" → ".join(spelt))
        elif gone or come:
            yield Doubt(name, f"{what} show other values")
        elif not was.chooses_as(now):
            yield Doubt(name, f"{what} are chosen by another condition")


def _shared(old: Book, new: Book) -> Iterator[tuple[Clause, Shown, Shown]]:
    for clause in new.schema.vocabulary.clauses:
        if clause in old.schema.vocabulary.clauses:
            yield clause, _shown(old, clause), _shown(new, clause)


def _shown(book: Book, clause: Clause) -> Shown:
    holes, conditions = dict[Hashable, code.Expr](), set[Hashable]()
    for body in (book.sayings[each.code] for each in book.schema.vocabulary.clauses[clause] if each.code is not None):
        known = _known(body)
        holes |= {words_fingerprint(hole, known): hole for hole in body.holes}
        conditions |= {words_fingerprint(each, known) for each in _tests(body.condition)}
    return Shown(holes, frozenset(conditions))


def _known(body: SayingCode) -> dict[int, Hashable]:
    """A parameter goes by its place, since it may have been renamed."""
    known: dict[int, Hashable] = {it.number: it.name if it.name in _OWN_NAMES else (it.number,) for it in body.inputs}
    return known | {local.number: ("before", words_fingerprint(value, known)) for local, value in body.earlier}


def _tests(condition: code.Expr | None) -> Iterator[code.Expr]:
    """Its parts, whichever way round they are put."""
    match condition:
        case code.Logic(_, operands):
            yield from (test for each in operands for test in _tests(each))
        case code.Builtin(code.Native.NOT, (inner,)):
            yield from _tests(inner)
        case _ if condition:
            yield condition


def _is_plain(hole: code.Expr) -> bool:
    if isinstance(hole, code.Read):
        return hole.owner is None or _is_plain(hole.owner)
    return isinstance(hole, code.Variable) and not hole.local.name.startswith("before")


def _subject(clause: Clause) -> str:
    return clause.subject or "rulebook"


def _name(clause: Clause) -> str:
    return clause.key if clause.verb is Verb.MEMBER else f"{clause.verb} {clause.key}".strip()


def _text(sayings: tuple[Saying, ...]) -> str:
    return " / ".join(text for each in sayings for text in (each.text, each.plural) if text)
