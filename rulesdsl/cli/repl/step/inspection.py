"""The commands that show a run without moving it: `show` and `where`."""

from collections.abc import Iterator
from typing import Any

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source
from rulesdsl.book.schema import About, Form
from rulesdsl.book.types import KindType, Plain, Type, without_none
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.step.stepper import Stepper
from rulesdsl.engine import machine
from rulesdsl.engine.events import Event
from rulesdsl.engine.faults import Asking
from rulesdsl.engine.pauses import Ended, Fact, Refusal
from rulesdsl.engine.runtime.facts import fact_for
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld, TracedWorld
from rulesdsl.kernel.values import Value, to_text
from rulesdsl.kernel.world import Unsupplied
from rulesdsl.play.log.narration import heading, narrate
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.telling.sayer import titles_at
from rulesdsl.play.telling.status import StatusTeller
from rulesdsl.play.views import position
from rulesdsl.wording.english import in_english
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import capitalised

_LONGEST_CHAIN = 20
_LONGEST_WORKING = 30


def names_in_scope(stepper: Stepper) -> dict[str, tuple[Type, Value]]:
    """The current step's locals. Before the run and after it, they are the parameters as passed, and `result`."""
    session, signature = stepper.session, stepper.now.signature
    if session and not isinstance(session.now.stop, Ended):
        return stepper.plan.program.locals_of(session.machine.frame)
    if signature is None:
        return {}
    given = stepper.situation().arguments
    names = {each.name: (each.type, given[each.name]) for each in signature.parameters if each.name in given}
    return names | (
        {"result": (signature.result, session.result)} if session and signature.result is not Plain.NOTHING else {}
    )


def world_of(stepper: Stepper) -> TracedWorld:
    plan = stepper.plan
    return (
        stepper.session.world
        if stepper.session
        else TracedWorld(plan.program.base_world(stepper.situation().setup, plan.limits))
    )


def show(stepper: Stepper, expression: str) -> None:
    """Raises RulesError."""
    names, world = names_in_scope(stepper), world_of(stepper)
    if not expression:
        known = _everything(names, world) if reader.is_author() else _in_words(stepper, world)
        for line in list(known) or [reader.say(T.NOTHING_KNOWN)]:
            output.say(line)
        return
    program = stepper.plan.program
    parameters = [(name, type_) for name, (type_, _) in names.items()]
    function, type_ = stepper.plan.project.function(program, Source("show", expression), parameters, units_of(world))

    def attempt(world: TracedWorld, *values: Value) -> tuple[Any, list[Event]]:
        mark = world.mark()
        try:
            return function(world, *values), world.trace[mark:]
        except Asking as asking:
            return asking.fact, []
        except Unsupplied as unsupplied:
            return fact_for(world, unsupplied.cell), []

    value, working = machine.call(program, world, attempt, *(value for _, value in names.values()))
    if isinstance(value, Fact):
        output.say(f'{expression} is not known yet: it depends on "{value.prompt}"')
    else:
        output.tell(list(narrate(working, program.schema))[-_LONGEST_WORKING:])
        output.say(f"{expression} = {_described(value, type_, world)}")


def _everything(names: dict[str, tuple[Type, Value]], world: RunWorld) -> Iterator[str]:
    for name, (type_, value) in names.items():
        yield f"{name} = {_described(value, type_, world)}"
    for name, held in position.state(world).items():
        if isinstance(held, dict):
            yield from (f"{name}[{member}] = {option_word(value)}" for member, value in held.items())
        else:
            yield f"{name} = {option_word(held)}"


def _in_words(stepper: Stepper, world: RunWorld) -> Iterator[str]:
    status = StatusTeller(stepper.sayer().voice, world.base)
    voice = status.voice
    for unit, known in position.units(world).items():
        if told := status.unit(known) if world.board else voice.series(status.fields(str(known["kind"]), known, True)):
            yield capitalised(voice.topic(voice.unit(unit), told))
    yield from (voice.topic(name, value) for name, value in status.state(position.state(world)))


def _described(value: Value, type_: Type, world: RunWorld) -> str:
    """A unit comes with what is known of it."""
    if not (isinstance(value, str) and isinstance(without_none(type_), KindType)):
        return option_word(value)
    kind = units_of(world)[value]
    known = position.fields(world, value, kind).items()
    fields = [f"{name} {option_word(each)}" for name, each in known if each or name not in ("removed", "hex")]
    return f"{to_text(value)} ({', '.join([kind, *fields])})"


def where(stepper: Stepper) -> None:
    """Raises RulesError."""
    session = stepper.session
    if session is None or isinstance(session.now.stop, Ended):
        raise RulesError(Diagnostic(reader.say(T.RUN_HAS_ENDED if session else T.NOT_STARTED)))
    chain = session.machine.chain()[::-1]
    if isinstance(session.now.stop, Refusal):
        chain[-1] = session.now.stop.site
    if len(chain) > _LONGEST_CHAIN:
        output.say(f"… {len(chain) - _LONGEST_CHAIN:,} calls further out", dim=True)
    links = [link for site in chain[-_LONGEST_CHAIN:] for link in _links(stepper, site)]
    if stepper.narrator and not reader.is_author():
        for depth, site in enumerate(links):
            story_output.line(titles_at(site, stepper.narrator.voice)[-1], site.about.cites, depth)
        return
    for depth, site in enumerate(links):
        place = f"  {site.span.source.name}:{site.span.line}" if site.span else ""
        print("  " * depth + output.styled(in_english(heading(site))) + output.cites(site.about.cites), end="")
        output.say(place, dim=True)
    if span := chain[-1].span:
        output.say(f"{'  ' * len(links)}{span.line} │ {span.source.line_text(span.line).strip()}", bold=True)


def _links(stepper: Stepper, site: Site) -> Iterator[Site]:
    """A frame's flowchart, the phases around its step, and the step."""
    signature = stepper.plan.program.schema.signatures[site.routine]
    if site.step:
        yield _place(signature.name, None, signature.about)
        if signature.form is Form.SEQUENCE:
            from rulesdsl.analysis.flowchart_index import phases_around

            phases = phases_around(stepper.plan.project.book, site.routine, site.step)
            yield from (_place(site.routine, phase.name, phase.about) for phase in phases)
    yield site


def _place(routine: str, step: str | None, about: About) -> Site:
    return Site(about.span, routine, step, about)
