"""Makes the best witness of a difference: from real play if that shows one, and else from what the search made up."""

import itertools
from collections.abc import Callable, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.case import Case
from rulesdsl.analysis.diff.behaviour.compare import Way, ways
from rulesdsl.analysis.diff.behaviour.findings import Reach, Witness
from rulesdsl.analysis.diff.behaviour.in_play import Lookout
from rulesdsl.analysis.diff.behaviour.runner import LIMITS, Subject
from rulesdsl.analysis.diff.behaviour.situations import LazySituation
from rulesdsl.analysis.diff.behaviour.trials import TOO_BIG, WALKS, Trials
from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.dependencies import Thing
from rulesdsl.analysis.diff.witnesses.circumstances import circumstances_of
from rulesdsl.analysis.diff.witnesses.confirm import witness_of
from rulesdsl.analysis.diff.witnesses.happenings import shown_in
from rulesdsl.analysis.diff.witnesses.positions import nearest_the_start
from rulesdsl.analysis.diff.witnesses.scripts import pin_answers
from rulesdsl.analysis.diff.witnesses.seen_by_players import Effect
from rulesdsl.analysis.diff.witnesses.shrink import shrunk
from rulesdsl.book.schema import Form

_ONE_LOOK = 200_000
_MOST_STATES = LIMITS.states // 4
_MOST_SIGHTINGS = 3  # that are tried in vain


class WitnessFinder:
    """Mutable: it keeps the effort that is left for looking in play. To tidy a witness has an allowance of its own."""

    def __init__(self, case: Case, pair: VersionPair, trusted: Callable[[Thing], bool], effort: int) -> None:
        self._case, self._pair, self._trusted, self._left = case, pair, trusted, effort
        self._lookout, self._has_one = Lookout(case.calls), False

    def in_play(self, subject: Subject) -> Witness | None:
        """A sequence has too many decisions to list, so it is only walked: first by one who declines them all."""
        signature = subject.signatures[1]
        if not (subject.aspect is Aspect.WHOLE and signature and signature.form is Form.SEQUENCE):
            return self._look(subject, ())
        idle, *busy = ways(WALKS)
        return None if self._has_one else self._look(subject, [idle]) or self._look(subject, busy)

    def _look(self, subject: Subject, walked: Sequence[Way]) -> Witness | None:
        """Once there is one, only the calls that are known to meet the difference are tried, and no long flowchart."""
        if self._left <= 0:
            return None
        trials = self._trials(subject, walked)
        sightings = self._lookout.sightings(trials, min(self._left, _ONE_LOOK * self._case.effort), self._has_one)
        for sighting in itertools.islice(sightings, _MOST_SIGHTINGS):
            if self._has_one and TOO_BIG in sighting.situation.doubts and not subject.has_result:
                break
            pin_answers(own := self._trials(subject, walked), sighting.situation)
            situation = nearest_the_start(own, sighting, self._case.calls.is_legal)
            if witness := self.confirmed(own, situation):
                self._left, self._has_one = self._left - trials.effort, True
                return attrs.evolve(witness, reach=sighting.call.reach, effect=effect_of(own, situation))
        self._left -= trials.effort
        return None

    def _trials(self, subject: Subject, walked: Sequence[Way]) -> Trials:
        trials = self._pair.trials(subject, self._trusted)
        trials.most_states, trials.ways = _MOST_STATES, walked
        return trials

    def tidied(self, trials: Trials, situation: LazySituation, witness: Witness) -> Witness:
        """One that the search made up, and that has been confirmed."""
        thing = trials.subject.thing
        if TOO_BIG in situation.doubts:
            pin_answers(trials := self._pair.trials(trials.subject, self._trusted), situation)
        smaller = shrunk(trials, situation, self._case.calls.starts(thing.name))
        smaller = self._case.ordinary_values.given_to(trials, smaller)
        if smaller is not situation and (better := self.confirmed(trials, smaller)):
            situation, witness = smaller, better
        reach = Reach.UNSEEN if self._case.real.is_called(thing) and trials.subject.signatures[1] else None
        return attrs.evolve(witness, reach=reach, effect=effect_of(trials, situation))

    def confirmed(self, trials: Trials, situation: LazySituation) -> Witness | None:
        """As the two real versions show it, though it may have been found with a hybrid."""
        real = self._case.real
        if self._pair is not real:
            subject = real.subject(trials.subject.thing)
            if not isinstance(subject, Subject):
                return None
            hybrid, trials = trials, real.trials(subject._replace(aspect=trials.subject.aspect), self._trusted)
            trials.most_states, trials.ways, trials.at_random = hybrid.most_states, hybrid.ways, hybrid.at_random
            situation = trials.situation(situation.scenario, situation.chosen)
            if not trials.differs(situation):
                return None
        witness = witness_of(trials, situation, self._case.names)
        return witness and attrs.evolve(witness, fails=trials.fails(situation))


def effect_of(trials: Trials, situation: LazySituation) -> Effect | None:
    signature, shown = trials.subject.signatures[1], shown_in(trials, situation)
    if signature is None or shown is None:
        return None
    is_known = signature.form not in (Form.TABLE, Form.CHART) and bool(signature.about.title or signature.about.cites)
    circumstances = circumstances_of(trials, situation)
    return Effect(signature.name, is_known, circumstances, shown.answers, shown.at_random, shown.odds, shown.until)
