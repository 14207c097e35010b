"""Finds the attacks that can be declared on an enemy from the present decision, and why others cannot.

An attack begins with an answer that names the enemy or its hex. If a rulebook marks any action as an `attack`, no other
action is one. Otherwise, and outside menus, it is an attack if it comes to a roll or harms the enemy.
"""

import contextlib
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.book.types import KindType, ListOf, Plain, Type, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.events import Answered, Event
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Refusal, Roll, Selection
from rulesdsl.engine.runtime import menus
from rulesdsl.engine.sites import Role
from rulesdsl.kernel.values import Deed, Value
from rulesdsl.kernel.world import ABSENT, HEX, KIND
from rulesdsl.play.previews.approaches import Approach, Obstacle, Opening
from rulesdsl.play.previews.chances import Branch, Extent
from rulesdsl.play.previews.costs import Tariff
from rulesdsl.play.previews.imagination import (
    Imagination,
    Line,
    Pick,
    action_of,
    begins_phase,
    declining,
    is_declining,
    is_menu,
    net_writes,
)
from rulesdsl.play.telling.sayer import UNTELLABLE

_MOST_VARIANTS = 8  # of one attack
_MOST_WEIGHED = 4  # options of a choice within it, for each to be a variant
_MOST_CHOICES = 4  # within it
_MOST_PAUSES = 6  # that are passed in looking for its roll


@attrs.frozen
class Target:
    hex: str
    units: tuple[str, ...]  # those of the enemy that are meant


@attrs.frozen(eq=False)
class Declared:
    """An attack, with all that the side chooses before the dice are rolled."""

    opening: Opening
    naming: Decision | Selection  # at which the target is named
    named: Value
    branch: Branch


class AttackSearch(Approach):
    """Mutable: it gathers `obstacles`. It is used for one `unit` after another, which share the lines that they can."""

    def __init__(self, imagination: Imagination, tariff: Tariff, target: Target) -> None:
        super().__init__(imagination, tariff, "")
        self._target = target
        self._marked = {each.subject for each in self.schema.vocabulary.clauses if each.verb is Verb.ATTACK}
        self._tried: dict[tuple[Line, Value], Line] = {}
        self._examined: set[Line] = set()
        self.obstacles: list[Obstacle] = []

    def goes_on_at(self, before: Decision, after: Decision) -> bool:
        """An attack may have to be a unit's second action, which is asked for elsewhere."""
        assert before.draft and after.draft
        return before.draft.menu == after.draft.menu and before.draft.arguments[:1] == after.draft.arguments[:1]

    def attacks(self, units: Sequence[str]) -> list[Declared]:
        found: dict[tuple[Line, Value], list[Declared]] = {}
        for self.unit in units:
            unprepared: set[str] = set()
            for opening in self.openings():
                for answer in (each for each in opening.answers if (opening.line, each) not in found):
                    declared = self._declare(opening, answer)
                    actions = {each.branch.extent.action for each in declared}
                    found[opening.line, answer] = [] if opening.preparation and actions <= unprepared else declared
                    unprepared |= actions
        return [each for declared in found.values() for each in declared]

    def aims(self, line: Line, pause: Pick) -> Sequence[Value]:
        if line not in self._examined and isinstance(pause, Decision):
            self._examined.add(line)
            self.obstacles += self._obstacles(line, pause)
        if isinstance(pause, Selection):
            aims = [(each,) for each in pause.options if self._names(pause.type, each)]
            return aims if pause.low <= 1 <= pause.high else ()
        if pause.draft and not self._may_be_attack(action_of(pause, None)):
            return ()
        return [each for each in pause.options if self._names(pause.type, each)]

    def attempt(self, line: Line, answer: Value) -> tuple[Line, bool]:
        """With only one target on offer, it is taken without asking."""
        if (line, answer) not in self._tried:
            assume = None if is_declining(answer) else self.let_pass
            self._tried[line, answer] = self.imagination.follow(line, answer, assume, self._is_cut)
        after = self._tried[line, answer]
        return after, isinstance(after.cut, Answered)

    def _is_cut(self, event: Event, _: Machine) -> bool:
        if type(event) is not Answered or not isinstance(pause := event.pause, Decision):
            return begins_phase(event)
        return self.imagination.is_own(pause) and self._names(pause.type, event.answer)

    def _names(self, type_: Type, option: Value) -> bool:
        inner = without_none(type_)
        if isinstance(inner, ListOf):
            return (
                isinstance(inner.item, KindType)
                and isinstance(option, tuple)
                and bool({*option} & {*self._target.units})
            )
        return (
            option == self._target.hex
            if inner is Plain.HEX
            else isinstance(inner, KindType) and option in self._target.units
        )

    def _may_be_attack(self, action: str) -> bool:
        return not action or not self._marked or action in self._marked

    # The attack itself

    def _declare(self, opening: Opening, answer: Value) -> list[Declared]:
        line, naming, named = opening.line, opening.line.stop, answer
        cut = self.attempt(line, answer)[0].cut
        if isinstance(cut, Answered) and isinstance(cut.pause, Decision):
            naming, named = cut.pause, cut.answer
        assert isinstance(naming, Decision | Selection)
        extent = Extent(naming, named)
        if not self._may_be_attack(extent.action):
            return []
        first = Branch(line, extent).given(self.imagination, answer, declines=False)
        variants = [each for each in variants_of(self.imagination, first) if not each.line.has_failed]
        return [
            Declared(opening, naming, named, it)
            for it in variants
            if extent.action in self._marked or self._is_a_fight(it)
        ]

    def _is_a_fight(self, branch: Branch) -> bool:
        for _ in range(_MOST_PAUSES):
            stop, writes = branch.line.stop, net_writes(branch.line.since())
            if any(owner in self._target.units for _, owner in writes) or isinstance(stop, Roll | Draw):
                return True
            if branch.is_over or stop is None:
                break
            branch = branch.given(
                self.imagination, stop.options[0] if isinstance(stop, Decision) else stop.options[: stop.high]
            )
        return False

    # Why not

    def _obstacles(self, line: Line, pause: Decision) -> Iterator[Obstacle]:
        concerned = self.concerns(line, pause)
        if concerned and self.unit not in concerned:
            self._examined.discard(line)  # until it is that unit's turn to be looked at
            return
        unit = self.unit if concerned else ""
        if pause.draft is None:
            refused = (why for option, why in pause.refused if self._names(pause.type, option))
            yield from (Obstacle(unit, "", why, line) for why in refused)
        elif is_menu(pause):
            actions = self.imagination.actions_of(pause.draft.menu)
            for kind, action in actions.items():
                deed = pause.draft._replace(kind=kind)
                if self._may_be_attack(action.signature.name) and len(action.sources) == 1:
                    with contextlib.suppress(*UNTELLABLE):
                        yield from (
                            Obstacle(unit, action.signature.name, why, line)
                            for why in self._against(line, actions, deed)
                        )

    def _against(self, line: Line, actions: menus.Actions, draft: Deed) -> Iterator[Refusal]:
        """Why an action may not be aimed at the target. The menu itself gives only its reason for some target."""
        action, world = actions[draft.kind], line.world.fork()
        world.fuel = world.base.limits.work
        wanted = without_none(action.signature.parameters[-1].type)
        aims: list[Value] = [self._target.hex] if wanted is Plain.HEX else []
        if isinstance(wanted, KindType):
            aims = [each for each in self._target.units if world[KIND, each] in self.schema.family(wanted.name)]
        if not self._marked:
            aims = [each for each in aims if each in action.sources[0](world, draft.arguments)]
        refusals = [menus.refusal_of(world, actions, menus.extended(draft, each) or draft) for each in aims]
        if refusals and all(refusals):
            yield from filter(None, refusals[:1])


def variants_of(imagination: Imagination, branch: Branch, choices: int = _MOST_CHOICES) -> list[Branch]:
    """One for each way of making the side's own choices that come before the dice, such as who joins in."""
    pause = branch.line.stop
    if branch.is_over or not choices or not imagination.is_own(pause) or pause.site.role is Role.SEALED:
        return [branch]
    answers: Sequence[Value] = ()
    if isinstance(pause, Selection):
        answers = likely_subsets(pause)
    elif declining(pause) is ABSENT and len(pause.options) <= _MOST_WEIGHED:
        answers = pause.options
    later = (branch.given(imagination, each, declines=False) for each in answers)
    return [it for each in later for it in variants_of(imagination, each, choices - 1)][:_MOST_VARIANTS] or [branch]


def likely_subsets(pause: Selection) -> list[Value]:
    """As many as may be, and as few."""
    singles = [(each,) for each in pause.options] if pause.low == 1 and len(pause.options) <= _MOST_WEIGHED else []
    return list(dict.fromkeys([pause.options[: pause.high], *([()] if pause.low == 0 else singles)]))


def nearest_first(line: Line, units: Sequence[str], place: str) -> list[str]:
    board = line.world.board
    assert board is not None
    return sorted(units, key=lambda unit: board.distance(line.world[HEX, unit], place))
