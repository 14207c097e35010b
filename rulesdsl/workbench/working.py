"""The working of a define that an expression calls, as lines of a log."""

from collections.abc import Sequence

import attrs

from rulesdsl.analysis.diff.structural.source_text import one_line
from rulesdsl.analysis.probes import Reading, readings
from rulesdsl.base.source import Source
from rulesdsl.book import code
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import ListOf, Plain
from rulesdsl.engine.lower.rulebook import lower_run
from rulesdsl.engine.program import Start
from rulesdsl.kernel.values import Value
from rulesdsl.play.session import Session
from rulesdsl.render.flow.phrasing import expressions
from rulesdsl.render.flow.phrasing.intricacy import is_intricate
from rulesdsl.render.flow.phrasing.scope import Said, Scope, bare
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import capitalised
from rulesdsl.workbench.logs import LogEntry
from rulesdsl.workbench.walker import Walker

_MOST_LINES = 80


@attrs.frozen
class Call:
    """The rule that an expression asks for."""

    signature: Signature
    arguments: dict[str, Value]
    session: Session  # in which the arguments were worked out, and their units made


def expression_of(walker: Walker) -> code.Expr:
    source, units = Source("the expression", walker.walk.expression), walker.session.world.base.setup.units
    return bare(walker.project.checked.expression(source, (), units, effects=True))


def call_of(walker: Walker) -> Call | None:
    """None unless its expression is one call of a rule that changes nothing."""
    project, base, node = walker.project, walker.session.world.base, expression_of(walker)
    if not isinstance(node, code.Call) or node.effect:
        return None
    signature = project.book.routines[node.name].signature
    listed = code.ListOfItems(tuple(it.value for it in node.arguments), span=node.span, type=ListOf(Plain.UNKNOWN))
    program, frame = lower_run(project.book, walker.program, listed)
    session = Session(Start(program, base, frame))
    if not isinstance(session.result, tuple):
        return None
    names = (signature.parameters[each.index].name for each in node.arguments)
    return Call(signature, dict(zip(names, session.result, strict=True)), session)


def working(walker: Walker, call: Call) -> list[LogEntry]:
    book, name, world = walker.project.book, call.signature.name, call.session.world
    found = readings(book, walker.program, name, walker.program.arguments(name, call.arguments), world)
    voice = walker.interpreter.voice_in(walker.program, world, name)
    scope = voice and Scope.of(book, voice, name)
    if scope and voice:  # a unit or a hex goes by its own name
        for each in (
            it.local for it in book.routines[name].inputs if isinstance(call.arguments.get(it.local.name), str)
        ):
            scope = scope.where(each, Said(voice.value(call.arguments[each.name], each.type)))
    lines = _in_words(scope, found) if scope else [(each.depth, _in_code(each)) for each in found]
    return [LogEntry(depth, "working", text, (), part=0) for depth, text in lines if text][:_MOST_LINES]


def _in_code(reading: Reading) -> str:
    part = reading.part
    return f"{part.local.name if isinstance(part, code.Variable) else one_line(part)}: {option_word(reading.value)}"


def _in_words(scope: Scope, found: Sequence[Reading]) -> list[tuple[int, str]]:
    """A value that is only compared with a fixed one is told within that comparison."""
    lines, voice = list[tuple[int, str]](), scope.voice
    for before, reading in zip([None, *found], found, strict=False):
        text = _told(scope, reading)
        if before and text and (fixed := _compared_with(before.part, reading.part)):
            lines.pop()
            is_news = fixed.value != before.value and not isinstance(before.value, tuple) and fixed.value is not None
            text = voice.aside(text, voice.value(before.value, before.part.type) if is_news else "")
        lines.append((reading.depth, text))
    return lines


def _compared_with(operand: code.Expr, node: code.Expr) -> code.Literal | None:
    if not (isinstance(node, code.Binary) and node.type is Plain.BOOL):
        return None
    pairs = (node.left, node.right), (node.right, node.left)
    return next((other for own, other in pairs if own is operand and isinstance(other, code.Literal)), None)


def _told(scope: Scope, reading: Reading) -> str:
    part, voice = reading.part, scope.voice
    if is_intricate(part) or (isinstance(part, code.Variable) and scope.is_unnamed(part.local)):
        return ""
    if isinstance(reading.value, bool) and part.type is Plain.BOOL:
        return capitalised(expressions.claim(scope, part).stated(reading.value))
    return capitalised(voice.topic(expressions.noun(scope, part), voice.value(reading.value, part.type)))
