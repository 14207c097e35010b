"""The prover's driver: what may be supposed, and the attempts at one proof.

Calls of what is the same in both versions are first left uninterpreted, which keeps a small edit a small query. If
that shows nothing, they are followed some way down, and more binders are paired.
"""

import collections
import functools
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias

from rulesdsl.analysis.diff.dependencies import INVARIANTS, Sort, Thing
from rulesdsl.analysis.diff.observed.editions import Edition
from rulesdsl.analysis.diff.symbolic import observations
from rulesdsl.analysis.diff.symbolic.axioms import Congruences
from rulesdsl.analysis.diff.symbolic.callees import Assumptions, ComparedVersion, Summaries, refusing
from rulesdsl.analysis.diff.symbolic.solver import Answer, solve
from rulesdsl.analysis.diff.symbolic.statements import passes_only_locals
from rulesdsl.analysis.diff.symbolic.terms import FALSE, NoProof, Term, any_of, pool, unequal
from rulesdsl.book import code
from rulesdsl.book.model import Flowchart, Menu, Routine
from rulesdsl.book.schema import Form
from rulesdsl.kernel.values import Value, name_of

# Values with which a thing may differ, by the name of a parameter or slot; under "" are those of calls and items. The
# solver knows nothing of the map or of what it left uninterpreted, so only running the rule can tell.
Lead: TypeAlias = Mapping[str, Sequence[Value]]


class _Attempt(NamedTuple):
    depth: int  # to which pure calls are followed
    breadth: int  # with how many others a binder is paired
    terms: int
    resources: int  # of z3


_ATTEMPTS: Final = (
    _Attempt(0, 1, 150_000, 2_000_000),
    _Attempt(0, 3, 60_000, 500_000),
    _Attempt(3, 1, 60_000, 500_000),
)


class Prover:
    """Mutable: it keeps what it has learnt of each version's routines, and its leads."""

    def __init__(self, old: Edition, new: Edition, effort: int = 1) -> None:
        self._editions, self._effort = (old, new), effort
        self._summaries = Summaries(old.book), Summaries(new.book)
        self.leads: dict[Thing, Lead] = {}  # for things that were not proved

    @functools.cached_property
    def _refusing(self) -> set[Thing]:
        return {thing for each in self._editions for thing in refusing(each.book)}

    def same_among(
        self, group: Collection[Thing], changed: Container[Thing], same: Callable[[Thing], bool]
    ) -> set[Thing]:
        """Of things that use each other: all that both versions have, or else none.

        Each is proved on the supposition that all are the same, which is sound by induction on the depth of calls.
        """
        shared = dict.fromkeys(thing for thing in group if all(thing in each.all for each in self._editions))
        edited = [thing for thing in shared if thing in changed]

        def supposed(thing: Thing) -> bool:
            return thing in shared or same(thing)

        uses = (
            used for thing in shared if thing not in changed for each in self._editions for used in each.uses(thing)
        )
        if edited and all(map(supposed, uses)) and all(self._proves(thing, supposed, shared) for thing in edited):
            return set(shared)
        return set()

    def _proves(self, thing: Thing, same: Callable[[Thing], bool], unproved: Container[Thing]) -> bool:
        routines = [each.book.routines[thing.name] for each in self._editions if thing.sort is Sort.ROUTINE]
        if thing.sort not in (Sort.ROUTINE, Sort.START, Sort.INVARIANTS) or (routines and not _called_alike(*routines)):
            return False
        runs = any(isinstance(each, Flowchart | Menu) for each in routines)
        secrets = [each.secrets for each in self._editions]
        near_a_secret = runs and any(each.handles(thing.name) for each in secrets)
        logged = [collections.Counter(each.answers_logged(thing.name, _untraced)) for each in secrets if near_a_secret]
        if logged and logged[0] != logged[1]:
            return False
        assuming = functools.partial(
            Assumptions, same, unproved, self._summaries[1], self._refusing, near_a_secret, _moved(routines)
        )
        for attempt in _ATTEMPTS:
            try:
                with pool(attempt.terms * self._effort):
                    answer = self._attempt(thing, assuming(attempt.depth), attempt)
            except (NoProof, RecursionError):
                return False
            if answer.impossible:
                return True
            if answer.model:
                self.leads[thing] = _lead(answer, routines)
        return False

    def _attempt(self, thing: Thing, assumed: Assumptions, attempt: _Attempt) -> Answer:
        versions = (ComparedVersion(*each, assumed) for each in zip(self._editions, self._summaries, strict=True))
        old, new = (_observed(*each, thing) for each in zip(versions, self._editions, strict=True))
        if thing == INVARIANTS:  # their order does not count
            old, new = [each for each in old if each not in new], [each for each in new if each not in old]
        if len(old) != len(new):
            raise NoProof("one version has more to observe")
        difference = any_of(*map(unequal, old, new))
        if difference is FALSE:
            return Answer(True)
        congruences = Congruences(attempt.breadth)
        for pair in zip(old, new, strict=True):
            congruences.relate(*pair)
        return solve([difference, *congruences.axioms], attempt.resources * self._effort)


def _observed(version: ComparedVersion, edition: Edition, thing: Thing) -> list[Term]:
    if thing.sort is Sort.ROUTINE:
        return list(observations.of_routine(version, thing.name))
    if thing == INVARIANTS:
        for invariant in version.book.invariants:
            version.relies_on(invariant.condition)
            version.relies_on(invariant.reason)
        return [observations.of_invariant(version, each) for each in version.book.invariants]
    start = version.book.start_of(edition.slots[thing.name, thing.owner])
    if start is None:
        return []
    version.relies_on(start)
    return [observations.of_expression(version, start)]


def _lead(answer: Answer, routines: Sequence[Routine]) -> Lead:
    found: dict[str, list[Value]] = collections.defaultdict(list)
    for label, value in answer.model:
        match label:
            case ("parameter", int(index)):
                found[routines[0].signature.parameters[index].name].append(value)
            case ("cell", str(key)):
                found[name_of(key)].append(value)
            case _:
                found[""].append(value)
    return dict(found)


def _untraced(call: code.Call) -> bool:
    """Whether the executor may leave it out of the trace, where any other call stands with its arguments."""
    return not call.effect or passes_only_locals(call)


def _called_alike(old: Routine, new: Routine) -> bool:
    def heading(routine: Routine) -> object:
        signature = routine.signature
        kind = (type(routine), signature.form is Form.ACTION) if isinstance(routine, Flowchart | Menu) else None
        return kind, signature.parameters, signature.fact and (type(routine), signature.result)

    return heading(old) == heading(new)


def _moved(routines: Sequence[Routine]) -> set[str]:
    """The routines that one version calls more often than the other, which has perhaps spelt them out."""
    counts = [collections.Counter(it.name for it in code.walk(each) if isinstance(it, code.Call)) for each in routines]
    return {name for each in counts for name in each if counts[0][name] != counts[1][name]}
