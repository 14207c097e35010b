"""The equivalence checker's driver: goes through the dependency graph, and shares out the effort of the searches.

Things are taken from the bottom up. One that has not changed, and uses only things that are the same, is the same
without being run; so once a changed rule is proved the same, nothing that calls it needs a look. The rest are searched.

Effort is counted, not timed, so the same two versions always get the same answer. Once one witness is found the
verdict is settled, and all further searches share a small allowance.
"""

from collections.abc import Iterable
from fractions import Fraction

import attrs

from rulesdsl.analysis.diff.behaviour.aspects import Aspect, side_aspect
from rulesdsl.analysis.diff.behaviour.bisimulation import prove
from rulesdsl.analysis.diff.behaviour.case import Case
from rulesdsl.analysis.diff.behaviour.declarations import OTHER_SITUATIONS, declared, moved_fields
from rulesdsl.analysis.diff.behaviour.findings import Doubt, Findings, Reach, Witness
from rulesdsl.analysis.diff.behaviour.runner import LIMITS, Subject
from rulesdsl.analysis.diff.behaviour.search import Search
from rulesdsl.analysis.diff.behaviour.situations import LazySituation
from rulesdsl.analysis.diff.behaviour.trials import TOO_BIG, TOO_LONG
from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.dependencies import Sort, Thing, Things
from rulesdsl.analysis.diff.fingerprints import fingerprint, type_fingerprint
from rulesdsl.analysis.diff.observed.words import other_values_shown
from rulesdsl.analysis.diff.symbolic.prover import Prover
from rulesdsl.analysis.diff.witnesses.effect_size import extent_of
from rulesdsl.analysis.diff.witnesses.finding import WitnessFinder
from rulesdsl.base.lists_and_plurals import counted

# In the units of `odds.budget`; 100,000 take about a second.
_FIRST_LOOK = 15_000
_PROOF = 600_000
_ONE_SEARCH = 400_000
_ALL_SEARCHES = 1_200_000
_IN_PLAY = 400_000
_AFTER_A_WITNESS = 90_000
_ONE_WITNESS = 10_000  # to write it out and confirm it
_FEWEST_STATES = 1_000
_MOST_UNCONFIRMED = 10
_SECOND_LOOKS = 4


class Judge:
    """Mutable: it keeps the findings so far, and the effort that is left."""

    def __init__(self, case: Case, pair: VersionPair, share: Fraction = Fraction(1)) -> None:
        """`pair` is the case's own, or has a hybrid for one of them. `share` is its part of the effort."""
        self._case, self._pair, self._names, self._effort = case, pair, case.names, case.effort
        self._old, self._new = pair.old, pair.new
        self._same: set[Thing] = set()
        self._prover = Prover(pair.old, pair.new, case.effort)
        self._left = int(_ALL_SEARCHES * case.effort * share)
        self._after_a_witness = int(_AFTER_A_WITNESS * case.effort * share)
        self._finder = WitnessFinder(case, pair, self._same.__contains__, int(_IN_PLAY * case.effort * share))
        self._witnesses: list[tuple[Witness, Search | None]] = []
        self._doubts: list[Doubt] = []
        self._undecided: list[Search] = []
        self._proved: list[str] = []

    def findings(self) -> Findings:
        self._read_declarations()
        for group in self._pair.bottom_up:
            self._settle(group)
        for search in self._undecided[:_SECOND_LOOKS]:
            if not self._witnesses and self._adopt(search, self._find(search, _ONE_SEARCH // 4)):
                self._undecided.remove(search)
        witnesses = [self._measured(witness, search) for witness, search in self._witnesses]
        witnesses.sort(key=lambda witness: witness.rank)
        doubts = (*self._doubts, *{each.name: each for each in map(self._doubt, self._undecided)}.values())
        return Findings(tuple(witnesses), doubts, tuple(self._proved))

    def _read_declarations(self) -> None:
        """What can be told without running anything."""
        edited = [thing for thing in self._new.all if thing in self._pair.changed and thing in self._old.all]
        self._take(each for thing in edited for each in declared(self._old, self._new, thing, self._names))
        self._take(moved_fields(self._old, self._new))
        self._take(other_values_shown(*self._pair.books))
        reason = "it turns a name that has changed into a text, which a rule can read"
        self._take(Doubt(name or "an invariant or a starting value", reason) for name in self._pair.editions.misspelt)
        reason = "a number in its wording has changed, and the players may go by that"
        self._take(Doubt(name, reason) for name in self._pair.editions.renumbered)

    def _take(self, findings: Iterable[Witness | Doubt]) -> None:
        for found in findings:
            if isinstance(found, Doubt):
                self._doubts.append(found)
            else:
                self._note(found, None)

    def _settle(self, group: list[Thing]) -> None:
        """For things that use each other. All else that they use has had its turn."""
        used = {each for thing in group if thing in self._pair.touched for each in self._pair.uses(thing)}
        if self._pair.changed.isdisjoint(group) and used.difference(group) <= self._same:
            self._same.update(group)
            return
        proved = self._prover.same_among(group, self._pair.changed, self._same.__contains__)
        self._same |= proved
        self._pair.in_step |= proved
        self._proved += [thing.label for thing in group if thing in self._same and thing in self._pair.changed]
        for thing in sorted(group, key=lambda each: (each.sort is Sort.MENU, each not in self._pair.changed)):
            if thing not in self._same and self._is_same(thing):
                self._same.add(thing)

    def _is_same(self, thing: Thing) -> bool:
        """Whether what uses it can rely on it being the same."""
        if thing.sort is Sort.MENU:
            _, *actions = self._new.uses(thing) or (thing,)  # each was tried through the menu's own lines and handlers
            return thing not in self._pair.changed and self._same.issuperset(actions)
        subject = self._pair.subject(thing, self._same)
        if not isinstance(subject, Subject):
            self._take([subject] if subject else [])
            return False
        witnesses, holds = len(self._witnesses), self._holds(subject)
        other = self._other_aspect(subject)
        if other and len(self._witnesses) == witnesses:
            holds &= self._holds(other)
        if len(self._witnesses) == witnesses and self._may_tell(subject, holds):
            holds &= self._holds(subject._replace(aspect=Aspect.CLUES))
        relied_on = not (other and other.aspect is Aspect.GUARDS and self._has_reasons_read(thing))
        if holds:
            self._proved.append(thing.label)
        return holds and relied_on and self._pair.same_parameters(thing)  # calls go by position

    def _may_tell(self, subject: Subject, holds: bool) -> bool:
        """Whether its clues need a look: to finish a proof or, where dice are thrown in secret, for a witness."""
        name, secrets = subject.thing.name, (self._old.secrets, self._new.secrets)
        return subject.runs and any(each.leaves_clues(name) if holds else each.hides_dice(name) for each in secrets)

    def _has_reasons_read(self, action: Thing) -> bool:
        """Their wording, which does not count in the action itself, is then a value in whatever reads them."""
        return action.name.rpartition(".")[0] in self._old.read_menus | self._new.read_menus

    def _is_settled(self, things: Things, part: object) -> bool:
        return self._same.issuperset(things.used_in(part))

    def _other_aspect(self, subject: Subject) -> Subject | None:
        """What running a rule does not show of it, unless that is as it was."""
        if subject.thing.sort is not Sort.ROUTINE:
            return None
        old, new = (side_aspect(each.book, subject.thing.name) for each in (self._old, self._new))
        if not (old and new) or (fingerprint(old[1]) == fingerprint(new[1]) and self._is_settled(self._new, new[1])):
            return None
        return subject._replace(aspect=new[0])

    def _holds(self, subject: Subject) -> bool:
        """Whether it is proved the same. If not, it leaves a witness or a doubt."""
        thing = subject.thing
        if thing not in self._pair.changed and self._is_shown(subject):
            return False
        trials = self._pair.trials(subject, self._same.__contains__)
        search = Search(trials, iter(self._case.scenarios), self._case.calls.starts(thing.name))
        made_up = self._find(search, _FIRST_LOOK)
        if not (made_up or search.exhausted) and (led := self._led_search(subject)):
            made_up = self._find(led, _FIRST_LOOK)
            search = led if made_up else search
        is_open = made_up or not (search.exhausted or subject.aspect is Aspect.CLUES)
        if is_open and (witness := self._finder.in_play(subject)):
            self._note(witness, search)
            return False
        if self._adopt(search, made_up):
            return False
        if TOO_BIG in search.doubts and not self._witnesses:  # the first look allows few states, so begin again
            search = Search(trials, iter(self._case.scenarios), self._case.calls.starts(thing.name))
        proved = search.covered or self._prove(search)
        search.uses_examples = bool(search.doubts) and not self._witnesses
        # A rule that was edited is the likeliest place for a witness; those that merely call it can wait.
        deserving = not self._witnesses and (thing in self._pair.changed or not search.doubts)
        if not proved and self._adopt(search, self._find(search, _ONE_SEARCH if deserving else _FIRST_LOOK)):
            return False
        if not (proved or search.covered) or search.affected or search.lucky:
            self._undecided.append(search)
        elif reason := self._loophole(subject):
            self._doubts.append(Doubt(thing.label, reason, _searched(search)))
        else:
            return True
        return False

    def _led_search(self, subject: Subject) -> Search | None:
        """Among the values with which the prover could not rule out a difference."""
        if subject.thing not in self._prover.leads or subject.aspect is Aspect.CLUES:
            return None
        trials = self._pair.trials(subject, self._same.__contains__)
        trials.follow(self._prover.leads[subject.thing])
        return Search(trials, iter(self._case.scenarios), iter(()))

    def _is_shown(self, subject: Subject) -> bool:
        """Whether play has already given a witness as good as this could: of a flowchart, or of a rule with a title."""
        seen = (each for each, _ in self._witnesses if each.reach not in (None, Reach.UNSEEN) and not each.fails)
        return any(it.flowchart or (not subject.runs and it.effect and it.effect.is_known_to_players) for it in seen)

    def _loophole(self, subject: Subject) -> str:
        """Why trying every situation that we can make up is still no proof."""
        old, pairs = subject.signatures[0], subject.parameters
        altered = any(type_fingerprint(a.type) != type_fingerprint(b.type) or a.optional > b.optional for a, b in pairs)
        if altered or (old and len(old.parameters) > len(pairs)):
            return f"its parameters have changed, {OTHER_SITUATIONS}"
        if old and (new := subject.signatures[1]) and old.fact != new.fact:
            return "the players can be asked for it in only one version"
        logged = [each.secrets.answers_logged(subject.thing.name) for each in (self._old, self._new)]
        if subject.aspect is Aspect.CLUES and logged[0] != logged[1]:
            return "it passes an answer to other rules than before, and the log shows what is passed"
        return ""

    def _allowance(self, effort: int) -> int:
        return max(0, min(self._left, effort * self._effort))

    def _prove(self, search: Search) -> bool:
        trials = search.trials
        starts = (
            each
            for each in self._new.closure([trials.subject.thing])
            if each.sort is Sort.START and each in self._old.all
        )
        if search.doubts.keys() - {TOO_LONG} or self._witnesses or not trials.subject.runs:
            return False
        ways = [] if search.doubts else [trials]
        if search.doubts or trials.too_wordy:
            ways.insert(0, self._pair.trials(trials.subject, self._same.__contains__, stops_to_speak=True))
        for way in ways if self._same.issuperset(starts) else ():
            before, way.most_states = way.effort, LIMITS.states
            proved = prove(way, self._allowance(_PROOF))
            self._left -= way.effort - before
            if proved:
                return True
        return False

    def _find(self, search: Search, effort: int) -> tuple[LazySituation, Witness] | None:
        """Search on until there is a witness that holds up."""
        trials, before = search.trials, search.trials.effort
        stop, found = before + self._allowance(effort), None
        trials.most_states = min(LIMITS.states, max(_FEWEST_STATES, (stop - before) // 25))
        while found is None and trials.effort < stop and not search.exhausted:
            seen = len(search.affected), len(search.lucky)
            if sum(seen) >= _MOST_UNCONFIRMED * self._effort:
                break
            search.run(stop - trials.effort)
            leads = (*search.affected[seen[0] :], *map(search.simplified, search.lucky[seen[1] :]))
            found = next(((it, witness) for it in leads if (witness := self._finder.confirmed(trials, it))), None)
        self._left -= trials.effort - before
        return found

    def _adopt(self, search: Search, made_up: tuple[LazySituation, Witness] | None) -> bool:
        if made_up:
            self._note(self._finder.tidied(search.trials, *made_up), search)
        return made_up is not None

    def _note(self, witness: Witness, search: Search | None) -> None:
        self._witnesses.append((witness, search))
        self._left = min(self._left - _ONE_WITNESS, self._after_a_witness)

    def _measured(self, witness: Witness, search: Search | None) -> Witness:
        """With its extent, if what is left of the allowance covers every situation."""
        if search is None or search.trials.subject.thing.sort is Sort.START:
            return witness
        trials, before = search.trials, search.trials.effort
        search.run(self._left * 2 // 3, to_first=False)
        extent = extent_of(search, self._left - (trials.effort - before))
        self._left -= trials.effort - before
        return attrs.evolve(witness, extent=extent)

    def _doubt(self, search: Search) -> Doubt:
        reason = next(iter(search.doubts), f"there are too many situations to try at this {self._names.effort}")
        if search.affected or search.lucky:
            reason = "it seems to differ, but in no situation that could be written out and confirmed"
        elif not search.tried:
            reason = f"it was not searched, since the {self._names.effort} had run out"
        return Doubt(search.trials.subject.thing.label, reason, _searched(search))


def _searched(search: Search) -> str:
    if not search.tried:
        return ""
    maps = f", with {counted(len(search.scenarios), 'scenario')}" if search.scenarios else ""
    return counted(search.tried + search.probed, "situation") + maps
