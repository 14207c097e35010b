"""The policy of a simulated game: `--choose` answers first, then the side's bot, then `--choices random`."""

from collections.abc import Mapping

import attrs

from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.base.fixes import Remedy
from rulesdsl.base.source import Span
from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.machine import Machine, forced_answer
from rulesdsl.engine.pauses import Choice, Decision, Draw, Ending, Entry, Fact, Manual, Pause, Roll, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.bots import lookahead
from rulesdsl.play.bots.answering import LONGEST_STREAK, LOOKAHEAD
from rulesdsl.play.policies.random_answers import random_answer
from rulesdsl.play.policies.scripted import Choices, no_answer
from rulesdsl.play.questions.answers import chance_answer, random_choice
from rulesdsl.play.views.hidden_world import world_seen

_PAUSES_PER_THOUGHT = 20  # or a look-ahead bot would think for hours before an endless game was given up


@attrs.frozen
class Bots:
    kinds: Mapping[str, str] = attrs.field(factory=dict)  # by side
    secrets: SecretFlow | None = None  # if one looks ahead; the program is then a traced one, as it is in `play`


class Unanswered(RunError):
    """A decision that nothing answers, or that its given answer does not fit."""


class Players:
    """Mutable, and for one run.

    Each decision of a bot has dice of its own. However long one thinks, the rolls of the game and the luck of every
    other decision stay as they were, so two versions of the rules play the same game until they themselves differ.
    """

    def __init__(self, machine: Machine, choices: Choices, bots: Bots, seed: int, number: int) -> None:
        self.decisions = 0
        self._machine, self._choices, self._bots = machine, choices, bots
        self._seed = Dice.seeded(seed, -1 - number).state if bots.kinds else 0  # the runs' own streams count upward
        self._made = dict.fromkeys(bots.kinds, 0)
        self._deciders: dict[Span | None, str | None] = {}
        self._streak: tuple[str | None, int] = None, 0  # decisions of one side with nothing between them
        machine.discreet = bots.secrets is not None  # so that `_deciders` misses nothing in a `secret` block

    def play_out(self, dice: Dice) -> Ending:
        """Raises RunError."""
        machine, choices = self._machine, self._choices
        all_random = choices.random and not choices.by_step and not self._bots.kinds
        # The machine can answer most pauses itself, but a streak is told by the rolls that break it.
        own_dice, decide = None if self._bots.secrets else dice, self._at_random if all_random else self._answer
        ending = drive(machine, lambda pause: self._policy(pause, dice), own_dice, decide)
        assert isinstance(ending, Ending)
        return ending

    def _policy(self, pause: Pause, dice: Dice) -> Value:
        if isinstance(pause, Decision | Selection | Entry):
            return self._decide(pause, dice)
        if isinstance(pause, Roll | Draw):
            self._streak = None, 0
            return chance_answer(pause, dice)
        if isinstance(pause, Fact):
            raise NeedsFact(self._machine.error(no_answer(pause)), pause)
        assert isinstance(pause, Manual)
        raise self._unanswered(no_answer(pause))

    def _at_random(self, pause: Decision, dice: Dice) -> Value:
        self.decisions += 1
        return random_choice(pause, dice)

    def _decide(self, pause: Choice, dice: Dice) -> Value:
        if self._bots.secrets is None:
            return self._answer(pause, dice)
        forced = forced_answer(pause)
        answer = forced[0] if forced else self._answer(pause, dice)
        side, streak = self._streak
        self._deciders[pause.site.span] = pause.side
        self._streak = pause.side, (streak + 1 if side == pause.side else 1)
        return answer

    def _answer(self, pause: Choice, dice: Dice) -> Value:
        self.decisions += 1
        try:
            if (fixed := self._choices.fixed(pause, self._machine.world)) is not ABSENT:
                return fixed
        except Fault as fault:
            raise self._unanswered(fault) from None
        if pause.side in self._made:
            try:
                return self._of_bot(pause, str(pause.side))
            except Fault as fault:
                raise self._machine.error(fault) from None
        if self._choices.random and not isinstance(pause, Entry):
            return random_choice(pause, dice)
        lack = no_answer(pause)
        fix = Remedy.OR_GIVE_BOT.given(otherwise=lack.fix, side=pause.side)
        raise self._unanswered(Fault(lack.message, fix, lack.code))

    def _of_bot(self, pause: Choice, side: str) -> Value:
        machine, secrets = self._machine, self._bots.secrets
        dice = Dice.seeded(self._seed + machine.program.schema.sides.members.index(side), self._made[side])
        self._made[side] += 1
        if isinstance(pause, Entry):
            return random_answer(pause, world_seen(machine.world, side), dice)
        circling = self._streak[0] == side and self._streak[1] >= LONGEST_STREAK
        if self._bots.kinds[side] != LOOKAHEAD or circling:
            return random_choice(pause, dice)
        assert secrets is not None
        machine.pauses += _PAUSES_PER_THOUGHT
        return lookahead.best(lookahead.Outlook(machine, secrets, self._deciders), pause, dice)

    def _unanswered(self, fault: Fault) -> Unanswered:
        return Unanswered(self._machine.error(fault).diagnostics[0])
