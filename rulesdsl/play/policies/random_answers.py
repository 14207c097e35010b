"""Random answers of any type, and the error for a game that needs a person when nobody is playing."""

from collections.abc import Iterator

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.book.model import Book, Define, Flowchart, Menu, Table, code_by_step
from rulesdsl.book.schema import Form
from rulesdsl.book.types import KindType, ListOf, Maybe, Plain, Range, Type, values_of
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import DeadEnd
from rulesdsl.engine.pauses import Choice, Entry, Fact, Manual
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import describe
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import REMOVED
from rulesdsl.play.questions.answers import random_choice, units_of
from rulesdsl.project.project import GAME

_MOST_LISTED = 40
_NUMBERS = range(11)  # a rule that wants other numbers says so with a range
_LONGEST_LIST = 3


def random_answer(pause: Choice, world: RunWorld, dice: Dice) -> Value:
    """Raises DeadEnd if the game has no value of the type that is asked for."""
    return _random_value(pause.type, world, dice) if isinstance(pause, Entry) else random_choice(pause, dice)


def _random_value(type_: Type, world: RunWorld, dice: Dice) -> Value:
    match type_:
        case Range(low, high):
            return low + dice.below(high - low + 1)
        case Maybe(inner) | ListOf(inner):
            count = dice.below(2 if isinstance(type_, Maybe) else _LONGEST_LIST + 1)
            try:
                values = tuple(_random_value(inner, world, dice) for _ in range(count))
            except DeadEnd:
                values = ()
            return values if isinstance(type_, ListOf) else values[0] if values else None
        case Plain.HEXSIDE if world.board and len(world.board.hexes) > 1:
            hex_ = world.board.hexes[dice.below(len(world.board.hexes))]
            beside = world.board.neighbors(hex_)
            return world.board.hexside(hex_, beside[dice.below(len(beside))])
    values = _values(type_, world)
    if not values:
        raise DeadEnd(f"nothing in the game can be given as {describe(type_)}", "offer a list, with `choose`")
    return values[dice.below(len(values))]


def _values(type_: Type, world: RunWorld) -> tuple[Value, ...]:
    schema = world.base.schema
    match type_:
        case Plain.INT | Plain.NUMBER:
            return tuple(_NUMBERS)
        case Plain.TEXT:
            return ("(left blank by a bot)",)
        case Plain.DIE:
            return tuple(schema.dice)
        case Plain.HEX if world.board:
            return world.board.hexes
        case KindType(kind):
            family = schema.family(kind)
            return tuple(unit for unit, each in units_of(world).items() if each in family and not world[REMOVED, unit])
    return values_of(type_, 0) or ()


def needs_players(book: Book, pause: Fact | Manual) -> RulesError:
    """For a game that has come to something that only a person can answer."""
    if isinstance(pause, Fact) and pause.arguments is None:
        return Code.UNANSWERED.error(f"`{pause.word}` has no value", fix=f"give it as `{pause.word}=…`")
    groups: dict[str, list[str]] = {}
    for group, name in _open_parts(book):
        groups.setdefault(group, []).append(f"`{name}`")
    return RulesError(
        Diagnostic(
            f'the rules leave "{pause.prompt}" to the players, and nobody is playing',
            pause.site.span,
            notes=tuple(f"{group}: {listing(names, most=_MOST_LISTED)}." for group, names in sorted(groups.items())),
            fix="add a layer that fills them, answer a fact with `name=value`, or give a scenario that has a map",
            within=str(pause.site.about),
            code=Code.UNANSWERED,
        )
    )


def _open_parts(book: Book) -> Iterator[tuple[str, str]]:
    for name in sorted(call_graph(book.routines).reached(GAME)):
        routine = book.routines[name]
        if isinstance(routine, Table) and routine.signature.form is Form.CHART:
            yield "Charts that may have empty cells" if routine.entries else "Open charts", name
        elif isinstance(routine, Define) and routine.body is None:
            yield "Judgements", name
        elif isinstance(routine, Flowchart | Menu):
            for step, part in code_by_step(name, routine).items():
                if any(isinstance(node, code.Manual) for node in code.walk(part)):
                    yield "Manual steps", step
