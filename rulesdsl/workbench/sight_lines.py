"""The line between two hexes, and what the rules make of it, as far as the viewer may know."""

import itertools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.book.model import Book
from rulesdsl.book.schema import Form, Signature
from rulesdsl.book.types import KindType, Plain
from rulesdsl.engine.machine import call
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.board import Board
from rulesdsl.play.views import position
from rulesdsl.play.views.hidden_world import UNSEEN, written
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import UNKNOWN, Voice

_MOST_LOOKERS = 3  # units in a hex for which a sight line is judged


@attrs.frozen
class Ruling:
    title: str
    ends: Sequence[str]  # the two hexes or units that it is about
    cites: Sequence[str]
    answer: str  # `yes`, `no` or `?`
    call: str | None = None  # for an author


@attrs.frozen
class SightLine:
    distance: int
    through: Sequence[Sequence[str]]  # for each passage, its one or two hexes
    hexsides: Sequence[str | None]  # those crossed that have terrain
    verdicts: Sequence[Ruling]


def sight_rules(book: Book) -> list[Signature]:
    """The yes-or-no defines about two places that follow a sight line, whatever they are called."""
    calls = call_graph(book.routines)

    def is_place(type_: object) -> bool:
        return type_ is Plain.HEX or (isinstance(type_, KindType) and book.schema.kinds[type_.name].placed)

    def follows_line(name: str) -> bool:
        nodes = calls.nodes_reached(name)
        return any(getattr(node, "native", None) in (code.Native.LINE, code.Native.CROSSED) for node in nodes)

    return [
        each
        for each in book.schema.signatures.values()
        if each.form is Form.DEFINE
        and each.result is Plain.BOOL
        and [is_place(parameter.type) for parameter in each.parameters if not parameter.optional] == [True, True]
        and follows_line(each.name)
    ]


def sight(
    program: Program,
    world: RunWorld,
    board: Board,
    rules: Sequence[Signature],
    ends: Sequence[str],
    voice: Voice | None,
) -> SightLine:
    """Raises MapError."""
    return SightLine(
        board.distance(*ends),
        [passage.hexes for passage in board.line(*ends)],
        [passage.hexside for passage in board.crossed(*ends) if board.crossing(*passage.hexes)],
        [verdict for rule in rules for verdict in _verdicts(program, world, rule, ends, voice)],
    )


def _verdicts(
    program: Program, world: RunWorld, rule: Signature, ends: Sequence[str], voice: Voice | None
) -> Iterator[Ruling]:
    units, parameters = written(position.units(world)), [each for each in rule.parameters if not each.optional]

    def standing_for(type_: object, hex_: str) -> list[str]:
        if not isinstance(type_, KindType):
            return [hex_]
        family = program.schema.family(type_.name)
        return [unit for unit, it in units.items() if it.get("hex") == hex_ and it["kind"] in family][:_MOST_LOOKERS]

    for pair in itertools.product(*(standing_for(each.type, end) for each, end in zip(parameters, ends, strict=True))):
        arguments = program.arguments(rule.name, {each.name: it for each, it in zip(parameters, pair, strict=True)})
        try:
            answer = option_word(written(call(program, world, program.function(rule.name), *arguments)))
        except (*UNSEEN, RulesError):  # it depends on a secret, or on the players' own judgement
            answer = UNKNOWN
        if voice:
            names = [voice.value(it, each.type) for each, it in zip(parameters, pair, strict=True)]
            yield Ruling(voice.title(rule.name), names, rule.about.cites, answer)
        else:
            yield Ruling(rule.about.title, pair, rule.about.cites, answer, f"{rule.name}({', '.join(pair)})")
