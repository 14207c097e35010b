"""`odds`: the exact chances from where a run stands."""

import re
from typing import Any

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.cli import output
from rulesdsl.cli.stepper.session import Session
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Fact, Roll, Selection
from rulesdsl.engine.runtime import facts
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.words import WordError, describe
from rulesdsl.kernel.values import Home, Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.answers import option_word, read_answer, units_of
from rulesdsl.play.policy import Choices
from rulesdsl.play.run import Run

_MOST_ANSWERS = 32
_SETTING = re.compile(r"[^\s=<>!(]+(\([^=]*\))?=[^=]+")  # `name=value`, as against `a==b` or `a<=b`


def show_odds(session: Session, argument: str) -> None:
    """Raises RulesError."""
    from rulesdsl.analysis.odds.walker import NeedsFact

    run = session.run
    if run is None or session.waiting is None:
        raise RulesError(Diagnostic("the run is over" if session.over else "the run has not started yet"))
    words = argument.split()
    supposed = list(filter(_SETTING.fullmatch, words))
    words = [word for word in words if word not in supposed]
    best = words[:1] == ["best"]
    sides = session.plan.program.schema.sides.members
    named = words[1] if best and words[1:] and words[1] in sides else None
    side = named or getattr(session.waiting, "side", None) or sides[0]
    text = " ".join(words[best + bool(named) :]) or None
    world = RunWorld(run.world.start)
    world.update(run.world)
    answers, assumed = dict(word.partition("=")[::2] for word in supposed), list[str]()
    while True:
        try:
            _show(session, run, world, text, side if best else None, assumed)
            return
        except NeedsFact as need:
            value = _supposed(need.fact, answers, world, [*words, *supposed])
            assumed += [f"{need.fact.word}={option_word(value)}"] * (need.fact.word not in answers)
            if need.fact.arguments is None:
                world[need.fact.cell] = value
            elif need.fact.cell[0][1] == Home.KERNEL:
                facts.learn(world, need.fact, value)
            else:
                facts.give(world, need.fact.cell[0][1:], need.fact.arguments, value)


def _supposed(fact: Fact, answers: dict[str, str], world: RunWorld, words: list[str]) -> Value:
    """What the player has not been asked yet is taken from the command, or else from the rules' own start."""
    text = answers.get(fact.word) or answers.get(fact.word.partition("(")[0])
    if text is not None:
        answers[fact.word] = text
        try:
            return read_answer(fact, text, world)
        except WordError as error:
            raise RulesError(Diagnostic(f"for `{fact.word}`, {error.message}", fix=error.fix)) from None
    if fact.default is not ABSENT:
        return fact.default
    if (kind := getattr(fact.type, "name", "")) in world.start.schema.kinds:  # a record that has no name yet
        world.enrol(fact.word, kind)
        return fact.word
    command = " ".join(["odds", *words, f"{fact.word}=…"])
    raise RulesError(Diagnostic(f'the odds depend on "{fact.prompt}"', fix=f"type `{command}` ({describe(fact.type)})"))


def _show(session: Session, run: Run, world: RunWorld, text: str | None, best: str | None, assumed: list[str]) -> None:
    from rulesdsl.analysis.measure import WHAT_CHANGED, read_measure
    from rulesdsl.analysis.odds.budget import Budget
    from rulesdsl.analysis.odds.outcomes import of_choice
    from rulesdsl.analysis.odds.query import Origin, odds
    from rulesdsl.cli.studies import show_bars
    from rulesdsl.render.odds import exact_table

    plan, signature, pause = session.plan, session.now.signature, session.waiting
    assert signature is not None
    arguments = session.situation().arguments
    measure = read_measure(plan.project, plan.program, world.start, signature, arguments, text, units_of(world))
    choices = Choices(plan.choices.by_step, random=best is None)

    cases: dict[tuple[str, ...], tuple[Any, Roll | Draw | None]]
    if isinstance(pause, Decision | Selection):
        answers = [answer for answer, _ in of_choice(pause, Budget(plan.limits.states))]
        cases = {(option_word(answer),): (answer, None) for answer in answers[:_MOST_ANSWERS]}
        assumed = [*assumed, f"(the first {_MOST_ANSWERS} answers only)"] if len(answers) > _MOST_ANSWERS else assumed
    elif isinstance(pause, Roll | Draw):
        cases = {(): (None, pause)}
    elif isinstance(pause, AtStep | Fact):
        cases = {(): (run.machine.value, None)}
    else:
        raise RulesError(Diagnostic("there are no odds until this is answered"))
    origins = {row: Origin(plan.program, world.start, run.machine.frame, world, *case) for row, case in cases.items()}
    policy, tables = f"best play for {best}" if best else "any later decision at random", []
    for each in [measure, WHAT_CHANGED] if text is None and not best and measure is not WHAT_CHANGED else [measure]:
        rows = {row: odds(origin, each, choices, best) for row, origin in origins.items()}
        if each is measure or any(value for found in rows.values() for value in found.outcomes):
            tables.append(exact_table(f"From here: {each.name} ({policy})", ["answer"] * (() not in rows), each, rows))
    for table in tables:
        show_bars(table)
    if assumed:
        output.say(f"Supposing {' '.join(assumed)}. Add such words to `odds` to suppose otherwise.", dim=True)
