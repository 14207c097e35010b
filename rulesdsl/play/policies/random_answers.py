"""Random answers of any type, and the error for a game that needs a person when nobody is playing."""

from collections.abc import Iterator, Sequence

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.book.model import Book, Define, Flowchart, Menu, Table, code_by_step
from rulesdsl.book.schema import Form
from rulesdsl.book.types import KindType, Plain, Type, values_of
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.faults import DeadEnd
from rulesdsl.engine.pauses import Choice, Entry, Fact, Manual
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.typed_values import describe
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import REMOVED
from rulesdsl.play.questions.answers import random_choice, units_of
from rulesdsl.play.questions.random_values import NothingToGiveError, ValueMaker
from rulesdsl.project.project import GAME

_MOST_LISTED = 40
_NUMBERS = range(11)  # a rule that wants other numbers says so with a range


def random_answer(pause: Choice, world: RunWorld, dice: Dice) -> Value:
    """Raises DeadEnd if the game has no value of the type that is asked for."""
    if not isinstance(pause, Entry):
        return random_choice(pause, dice)
    try:
        return _InTheGame(dice, world).value(pause.type)
    except NothingToGiveError as lack:
        message = f"nothing in the game can be given as {describe(lack.type)}"
        raise DeadEnd(message, "offer a list, with `choose`") from None


class _InTheGame(ValueMaker):
    def __init__(self, dice: Dice, world: RunWorld) -> None:
        super().__init__(dice)
        self._world = world

    def value(self, type_: Type) -> Value:
        board = self._world.board
        if type_ is Plain.HEXSIDE and board and any(map(board.neighbors, board.hexes)):
            while not board.neighbors(hex_ := str(self.one_of(board.hexes))):  # an island has no hexsides
                pass
            return board.hexside(hex_, str(self.one_of(board.neighbors(hex_))))
        return super().value(type_)

    def candidates(self, type_: Type) -> Sequence[Value]:
        world, schema = self._world, self._world.base.schema
        match type_:
            case Plain.INT | Plain.NUMBER | Plain.ODDS:
                return _NUMBERS
            case Plain.TEXT:
                return ("(left blank by a bot)",)
            case Plain.DIE:
                return tuple(schema.dice)
            case Plain.HEX if world.board:
                return world.board.hexes
            case KindType(kind):
                family = schema.family(kind)
                return [unit for unit, each in units_of(world).items() if each in family and not world[REMOVED, unit]]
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
