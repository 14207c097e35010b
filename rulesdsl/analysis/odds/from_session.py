"""Exact odds from where a session stands: for each answer, if it waits for a decision."""

from collections.abc import Mapping
from typing import Any

import attrs

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.budget import Budget
from rulesdsl.analysis.odds.outcomes import of_choice
from rulesdsl.analysis.odds.query import Odds, Underway, odds
from rulesdsl.analysis.odds.walker import NeedsFact
from rulesdsl.base.diagnostics import Code
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Fact, Roll, Selection
from rulesdsl.engine.runtime import facts
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.values import Value, cell_name
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.policies.scripted import Choices
from rulesdsl.play.questions.answers import enrol_named, read_answer
from rulesdsl.play.session import Session
from rulesdsl.wording.values import option_word

MOST_ANSWERS = 32


@attrs.frozen
class Prospects:
    # For each measure, a row for each answer as it is typed; one row, `()`, if there is nothing to decide.
    tables: tuple[tuple[Measure, Mapping[tuple[str, ...], Odds]], ...]
    assumed: tuple[tuple[Fact, Value], ...]  # what nobody has been asked yet, and was taken from the rules' own start
    cut_short: bool  # there are more than MOST_ANSWERS answers
    world: RunWorld  # that the outcomes are changes from, with all that was supposed or assumed


def prospects(
    session: Session,
    measure: Measure,
    choices: Choices,
    best: str | None,
    supposed: Mapping[str, str],
    changes: Measure | None,
) -> Prospects:
    """`changes` is counted as well, if anything does change. `supposed` answers facts by their words.

    Raises RulesError, or NeedsFact for one that has no start either.
    """
    world = RunWorld(session.world.base)
    world.update(session.world)
    cases = _cases(session)
    measures = [measure, changes] if changes and measure.type is not None else [measure]
    starts = {
        row: Underway(session.machine.program, world.base, session.machine.frame, world, *case)
        for row, case in list(cases.items())[:MOST_ANSWERS]
    }
    assumed: list[tuple[Fact, Value]] = []
    while True:
        try:
            tables = [(each, {row: odds(at, each, choices, best) for row, at in starts.items()}) for each in measures]
        except NeedsFact as need:
            text = supposed.get(need.fact.word) or supposed.get(need.fact.word.partition("(")[0])
            if text is None:
                value = _assumed(need, world)
                assumed.append((need.fact, value))
            else:
                value = _read(need.fact, text, world)
            _learn(world, need.fact, value)
        else:
            telling = [tables[0], *(each for each in tables[1:] if _anything_changes(each[1]))]
            return Prospects(tuple(telling), tuple(assumed), len(cases) > MOST_ANSWERS, world)


def _anything_changes(rows: Mapping[tuple[str, ...], Odds]) -> bool:
    return any(value for found in rows.values() for value in found.outcomes)


def _cases(session: Session) -> dict[tuple[str, ...], tuple[Any, Roll | Draw | None]]:
    pause = session.now.game.put_off or session.waiting
    if isinstance(pause, Decision | Selection):
        answers = of_choice(pause, Budget(session.world.base.limits.states))
        return {(option_word(answer),): (answer, None) for answer, _ in answers}
    if isinstance(pause, Roll | Draw):
        return {(): (None, pause)}
    if isinstance(pause, AtStep | Fact):
        return {(): (session.machine.value, None)}
    raise Code.UNANSWERED.error("there are no odds until this is answered")


def _read(fact: Fact, text: str, world: RunWorld) -> Value:
    try:
        return read_answer(fact, text, world)
    except WordError as error:
        raise Code.BAD_VALUE.error(f"for `{fact.word}`, {error.message}", fix=error.fix) from None


def _assumed(need: NeedsFact, world: RunWorld) -> Value:
    fact = need.fact
    if fact.default is not ABSENT:
        return fact.default
    if getattr(fact.type, "name", "") in world.base.schema.kinds:  # a record that has no name yet
        return fact.word
    raise need


def _learn(world: RunWorld, fact: Fact, value: Value) -> None:
    enrol_named(world, fact, value)
    if fact.arguments is None:
        world[fact.cell] = value
    elif fact.is_about_the_map:
        facts.learn(world, fact, value)
    else:
        facts.give(world, cell_name(fact.cell), fact.arguments, value)
