"""Decides which calls the executor follows, and what it may assume of the rest."""

import functools
from collections.abc import Callable, Container, Set
from typing import Final

import attrs

from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.diff.impact import Dependents
from rulesdsl.analysis.diff.observed.editions import Edition
from rulesdsl.analysis.diff.symbolic import observations
from rulesdsl.analysis.diff.symbolic.scope import Summary
from rulesdsl.analysis.diff.symbolic.states import EVERYTHING
from rulesdsl.analysis.diff.symbolic.terms import FALSE, NoProof, pool
from rulesdsl.book import code
from rulesdsl.book.model import Book, Define, Flowchart, Table
from rulesdsl.book.schema import Form, Slot
from rulesdsl.engine.lower.effect_summary import EffectSummary

_ANYTHING: Final = Summary(True, frozenset([EVERYTHING]))
_TERMS_FOR_A_SUMMARY: Final = 20_000
_MOST_CELLS_FOLLOWED: Final = 60  # of a table that is the same in both versions
_INTERPRETED: Final = (Sort.ROUTINE, Sort.ATTRIBUTE)  # what need not be the same, since the executor looks inside


class Summaries:
    """Mutable. Executes each pure routine of one version once, to see whether it can fail and what it reads."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self._known: dict[str | Slot, Summary] = {}

    def summary(self, subject: str | Slot) -> Summary:
        if subject not in self._known:
            self._known[subject] = _ANYTHING  # and so it stays, if it calls itself
            try:
                with pool(_TERMS_FOR_A_SUMMARY):
                    self._known[subject] = self._summarise(subject)
            except NoProof:
                pass
        return self._known[subject]

    def _summarise(self, subject: str | Slot) -> Summary:
        if isinstance(subject, Slot):
            run = observations.started(self)
            run.each([self.book.start_of(subject)])
            return Summary(run.state.stopped is not FALSE, frozenset())
        routine, run = self.book.routines[subject], observations.started(self, subject)
        if isinstance(routine, Table):
            return Summary(True, frozenset())
        if routine.signature.fact:  # it may go unanswered, and after any write the players may be asked again
            return _ANYTHING
        run.run(routine)
        return Summary(run.state.stopped is not FALSE, frozenset(run.reads))

    def follows(self, name: str, depth: int) -> bool:
        return self.book.routines[name].signature.form is Form.CONST

    def leaves(self, name: str) -> None:
        pass

    def relies_on(self, subject: str | code.Expr) -> None:
        pass

    def may_refuse(self, root: object) -> bool:
        return False  # here it is one more way to fail

    def is_near_a_secret(self) -> bool:
        return False

    def always_puts(self, decision: code.Node) -> bool:
        return False

    def judgements_in(self, root: object) -> tuple[str, ...]:
        if not self._judgements:
            return ()
        return tuple(sorted(self._judgements & self._effects.of(root).facts))

    @functools.cached_property
    def _judgements(self) -> set[str]:
        return {name for name, each in self.book.routines.items() if isinstance(each, Define) and each.body is None}

    @functools.cached_property
    def _effects(self) -> EffectSummary:
        return EffectSummary(self.book, table=False)


@attrs.frozen
class Assumptions:
    """Those of one attempt at a proof, which hold for both versions."""

    same: Callable[[Thing], bool]
    unproved: Container[Thing]  # those that are only supposed to be the same, since they call each other
    summaries: Summaries  # of either version, and so good only for what is the same
    refusing: Set[Thing]  # those that may reach a `require` in a define, in either version
    near_a_secret: bool
    followed: Container[str]  # though they are the same
    depth: int  # all pure calls are followed so far down


class ComparedVersion:
    """One of the two versions, as the executor sees it in one attempt."""

    def __init__(self, edition: Edition, own: Summaries, assumed: Assumptions) -> None:
        self.book = edition.book
        self._edition, self._own, self._assumed = edition, own, assumed

    def follows(self, name: str, depth: int) -> bool:
        routine, assumed = self.book.routines[name], self._assumed
        if routine.signature.fact:
            return False
        if routine.signature.form is Form.CONST or name in assumed.followed or not assumed.same(_routine(name)):
            return True
        small = not isinstance(routine, Table) or len(routine.entries) <= _MOST_CELLS_FOLLOWED
        return depth <= assumed.depth and small and not isinstance(routine, Flowchart)

    def leaves(self, name: str) -> None:
        self._insist(_routine(name))

    def summary(self, subject: str | Slot) -> Summary:
        assumed = self._assumed
        if isinstance(subject, Slot):
            thing, summary = Thing(Sort.START, subject.key, subject.kind), self._own.summary(subject)
        else:
            thing = _routine(subject)
            summary = _ANYTHING if thing in assumed.unproved else assumed.summaries.summary(subject)
        return summary._replace(may_refuse=summary.may_fail and thing in assumed.refusing)

    def relies_on(self, subject: str | code.Expr) -> None:
        used = self._edition.uses(_routine(subject)) if isinstance(subject, str) else self._edition.used_in(subject)
        for thing in used:
            if thing.sort not in _INTERPRETED:
                self._insist(thing)
        if isinstance(subject, str) and self.book.routines[subject].signature.form is Form.ACTION:
            self._insist(_routine(subject.rpartition(".")[0]))

    def _insist(self, thing: Thing) -> None:
        if not self._assumed.same(thing):
            raise NoProof(f"it uses `{thing.label}`, which may have changed")

    def may_refuse(self, root: object) -> bool:
        refusing = self._assumed.refusing
        return bool(refusing) and not refusing.isdisjoint(self._edition.used_in(root))

    def is_near_a_secret(self) -> bool:
        return self._assumed.near_a_secret

    def always_puts(self, decision: code.Node) -> bool:
        return self._edition.secrets.is_always_put(decision)

    def judgements_in(self, root: object) -> tuple[str, ...]:
        return self._own.judgements_in(root)


def refusing(book: Book) -> set[Thing]:
    defines = (name for name, each in book.routines.items() if isinstance(each, Define))
    own = [name for name in defines if any(isinstance(it, code.Require) for it in code.walk(book.routines[name]))]
    return Dependents(book).of(map(_routine, own)) if own else set()


def _routine(name: str) -> Thing:
    return Thing(Sort.ROUTINE, name)
