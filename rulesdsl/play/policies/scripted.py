"""Answers fixed before a run starts (`--rolls`, `--answers`, `--choose`), and running to the end on them."""

import copy
from collections import deque
from collections.abc import Iterable, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import Fix, Remedy, did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.schema import Form
from rulesdsl.book.types import Plain
from rulesdsl.engine.errors import unanswered
from rulesdsl.engine.faults import Fault
from rulesdsl.engine.pauses import AtStep, Choice, Decision, Draw, Entry, Fact, Manual, Request, Roll
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError, bare, describe
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.questions.answers import random_choice, read_answer, read_face
from rulesdsl.play.questions.routes import short_words
from rulesdsl.play.session import Session
from rulesdsl.project.project import Project


@attrs.frozen
class Choices:
    """How decisions are answered wherever they are met."""

    by_step: Mapping[str, str] = attrs.field(factory=dict)  # `flow.step` -> the answer, as typed
    random: bool = False  # the others
    flag: str = ""  # what stands before each answer where it was typed, if anything does

    def fixed(self, pause: Choice, world: RunWorld) -> Value | Absent:
        """Raises Fault if the step's answer does not fit this decision."""
        text = self.by_step.get(pause.site.name)
        return ABSENT if text is None else _read(pause, text, world, _as_typed(self.flag, f"{pause.site.name}={text}"))


def _as_typed(flag: str, word: str) -> str:
    return f"`{flag} {word}`" if flag else f"`{word}`"


def read_choices(
    program: Program, words: Iterable[str], random: bool, start: tuple[Project, str] | None = None, flag: str = ""
) -> Choices:
    """`STEP=ANSWER` words. Raises RulesError for a step that holds no decision.

    `start` names the flowchart to be run, so that steps which it cannot come to make no name ambiguous.
    """
    deciding = program.compiled.deciding
    by_step: dict[str, str] = {}
    for word in words:
        name, equals, answer = word.partition("=")
        name = ".".join(map(bare, name.split(".")))
        found = [name] if name in deciding else [each for each in deciding if each.endswith(f".{name}")]
        if not equals:
            raise Code.USAGE.error(
                f"{_as_typed(flag, word)} gives no answer", fix=f"write {_as_typed(flag, 'STEP=ANSWER')}"
            )
        if len(found) > 1 and start:
            found = _met_from(*start, found) or found
        if len(found) > 1:
            fix: Fix = f"write {listing((f'`{each}`' for each in found), 'or')}"
            raise Code.AMBIGUOUS.error(f"more than one flowchart has a decision in a step named `{name}`", fix=fix)
        if not found:
            fix = did_you_mean(name, [*deciding, *(each.rpartition(".")[2] for each in deciding)])
            known = f"decisions are written in {listing(deciding)}" if deciding else "the rulebook has no decisions"
            raise Code.UNKNOWN_NAME.error(f"no step named `{name}` holds a decision", fix=fix or known)
        if by_step.setdefault(found[0], answer) != answer:
            giver = f"`{flag}`" if flag else "this"
            raise Code.USAGE.error(f"{giver} gives step `{found[0]}` two answers", fix="leave one out")
    return Choices(by_step, random, flag)


def prepared(pause: Request, session: Session, script: "Script", choices: Choices) -> Value | Absent:
    """The answer that was fixed beforehand, if there is one. Raises Fault if it does not fit."""
    if isinstance(pause, Roll | Draw):
        return script.chance(pause, session.world)
    if isinstance(pause, Fact) or (isinstance(pause, Manual) and pause.type is Plain.NOTHING):
        return ABSENT
    if isinstance(pause, Manual):
        return script.answer(pause, session.world)
    if (fixed := choices.fixed(pause, session.world)) is not ABSENT:
        return fixed
    if choices.random and not script.answers and not isinstance(pause, Entry):
        return random_choice(pause, session.dice)
    return script.answer(pause, session.world)


def finish(session: Session, script: "Script", choices: Choices) -> None:
    """Run on with nobody watching, until the end or a fact that only a person can give. Raises RunError."""

    def answer(pause: Request | AtStep) -> Value | Absent:
        if isinstance(pause, AtStep):
            return None
        if (fixed := prepared(pause, session, script, choices)) is not ABSENT or isinstance(pause, Fact):
            return fixed
        if isinstance(pause, Roll | Draw):
            return session.chance(pause)
        raise no_answer(pause)

    session.play_on(answer)
    if session.error:
        raise session.error


def _met_from(project: Project, flow: str, steps: Sequence[str]) -> list[str]:
    from rulesdsl.book.analysis.call_graph import call_graph

    menu = flow.rpartition(".")[0] if project.schema.signatures[flow].form is Form.ACTION else flow
    routines = set(call_graph(project.rules.routines).reached(flow, menu))
    return [step for step in steps if step in routines or step.rpartition(".")[0] in routines]


def no_answer(pause: Choice | Manual | Fact, fix: Fix = "") -> Fault:
    """The error of a run that has nobody to ask."""
    if isinstance(pause, Fact):
        return unanswered(pause)
    if isinstance(pause, Manual):
        return Fault(
            f'"{pause.prompt}" is left to the players', "use `step`, or fill this step in with a layer", Code.UNANSWERED
        )
    options = describe(pause.type) if isinstance(pause, Entry) else listing(short_words(pause), "or")
    if not fix:
        fix = (Remedy.ANSWER if isinstance(pause, Entry) else Remedy.ANSWER_OR_RANDOM).given(step=pause.site.name)
    return Fault(f'nothing answers "{pause.prompt}" for {pause.side or "its side"}: {options}', fix, Code.UNANSWERED)


def _read(pause: Request, text: str, world: RunWorld, source: str) -> Value:
    try:
        return read_answer(pause, text, world)
    except WordError as error:
        asked = "" if isinstance(pause, Roll | Draw) else f' for "{pause.prompt}"'
        raise Fault(f"{error.message}{asked}, as given in {source}", error.fix, Code.BAD_VALUE) from None


class Script:
    """Mutable: its rolls and answers are used up. A list that is None was not given at all."""

    def __init__(self, rolls: Sequence[str] | None, answers: Sequence[str] | None, spelling: str = "--") -> None:
        self.rolls = None if rolls is None else deque(rolls)
        self.answers = None if answers is None else deque(answers)
        self._rolls_name, self._answers_name = f"`{spelling}rolls`", f"`{spelling}answers`"

    def add(self, rolls: bool, words: Iterable[str]) -> None:
        queue = self.rolls if rolls else self.answers
        assert queue is not None
        queue.extend(words)

    def chance(self, pause: Roll | Draw, world: RunWorld) -> Value | Absent:
        if self.rolls is None:
            return ABSENT
        if len(self.rolls) < (pause.count if isinstance(pause, Roll) else 1):
            wanted = f"the roll of {pause}" if isinstance(pause, Roll) else f"the draw from `{pause.source}`"
            raise Fault(
                f"too few {self._rolls_name}: none is left for {wanted}", "give one value for each die", Code.UNANSWERED
            )
        if isinstance(pause, Draw):
            return _read(pause, self.rolls.popleft(), world, self._rolls_name)
        try:
            return tuple(read_face(pause, self.rolls.popleft()) for _ in range(pause.count))
        except WordError as error:
            raise Fault(error.message, error.fix, Code.BAD_VALUE) from None

    def answer(self, pause: Choice | Manual, world: RunWorld) -> Value | Absent:
        if self.answers is None:
            return ABSENT
        if not self.answers:
            options = f": {listing(short_words(pause), 'or')}" if isinstance(pause, Decision) else ""
            message = f'too few {self._answers_name}: none is left for "{pause.prompt}"{options}'
            raise Fault(message, "give one answer for each decision", Code.UNANSWERED)
        return _read(pause, self.answers.popleft(), world, self._answers_name)

    def rest(self) -> "Script":
        """What is left, as a script of its own in which a list that is used up counts as never given."""
        twin = copy.copy(self)
        twin.rolls, twin.answers = deque(self.rolls or ()) or None, deque(self.answers or ()) or None
        return twin

    def leftover(self) -> Fault | None:
        for name, left in ((self._rolls_name, self.rolls), (self._answers_name, self.answers)):
            if left:
                return Fault(
                    f"too many {name}: the run ended with {', '.join(left)} left over", "leave out the rest", Code.USAGE
                )
        return None
