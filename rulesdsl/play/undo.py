"""Plans an undo in a game: how far back it goes, and whether the other side must agree to it."""

import enum
from collections.abc import Callable, Container, Iterator, Sequence

import attrs

from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.engine.events import Answered, Changed, Event, Passed, Said
from rulesdsl.engine.pauses import Choice, Draw, Ended, Roll
from rulesdsl.engine.worlds import AUDIENCE
from rulesdsl.formats import saves
from rulesdsl.play.corrections import slot_at
from rulesdsl.play.game import Game
from rulesdsl.play.history import Moment
from rulesdsl.play.questions.answers import is_an_offer
from rulesdsl.play.views.side_view import View
from rulesdsl.wording.messages import Joined, message
from rulesdsl.wording.phrases import Phrase


class Barrier(enum.Enum):
    ROLL = Phrase.A_ROLL
    DRAW = Phrase.A_DRAW
    REVEAL = Phrase.A_REVEAL
    OTHER_SIDE = Phrase.OTHER_SIDES_DECISION
    SHARED = Phrase.SETTLED_TOGETHER
    END = Phrase.END_OF_GAME


@attrs.frozen
class Undo:
    index: int  # of the moment to go back to
    barrier: Barrier | None  # the first one passed; later ones might tell what the other side did in secret
    undoes_other_side: bool = False  # it has been asked something since, as everybody knows


def consent_question(view: View, undo: Undo, own_dice: bool) -> Joined:
    """What the players are asked to agree to. `view` is that of everybody who will read it."""
    assert undo.barrier
    seen, (before, *taken_back) = view.history(undo.index + 1), view.game.moments[undo.index :]
    sentences = [message(Phrase.WOULD_TAKE_BACK, what=message(undo.barrier.value))]
    if undo.undoes_other_side and undo.barrier is not Barrier.OTHER_SIDE:
        sentences.append(message(Phrase.ALSO_OTHER_SIDE))
    sentences += [*view.already_seen(seen), *view.seen_by_undoer(before, taken_back)]
    if any(map(_is_throw, seen)) and not own_dice:
        sentences.append(message(Phrase.SAME_AGAIN))
    return Joined(tuple(sentences), " ")


def _is_throw(event: Event) -> bool:
    return isinstance(event, Answered) and isinstance(event.pause, Roll | Draw)


def plan_undo(
    view: View,
    side: str | None,
    sides: Container[str | None],
    by_hand: Callable[[Moment], bool] = lambda moment: False,
    passed_over: Container[int] = (),
) -> Undo | None:
    """`side` asks to take back the last thing that a person typed for one of `sides`. None if there is nothing.

    `by_hand` says of a moment that waits for a roll or a draw whether that is typed in. The moments that are
    `passed_over` count as typed by nobody.
    """
    moments = view.game.moments
    for index in range(len(moments) - 1, 0, -1):
        if moments[index].move is None:  # what lies before a jump to a checkpoint cannot be played on from
            break
        if index not in passed_over and _typed(moments[index - 1], moments[index], sides, by_hand):
            barriers = (each for later in range(index, len(moments)) for each in _barriers(view, side, later))
            choosers = {each.move.side for each in moments[index:] if isinstance(each.move, saves.Chosen)}
            return Undo(index - 1, next(barriers, None), bool(choosers - {None, side}))
    return None


def offers_in_passing(game: Game) -> set[int]:
    """The moments that came of an offer, such as of a card, which was put in the course of its side's own choice.

    Such an offer is put even with nothing to pick, so an undo that stopped at it might leave no other way on. Whether
    there was anything is a secret, and so plays no part here.
    """
    if not game.start.has_secrets:
        return set()
    moments, always_asked, found = game.moments, game.start.secrets.always_asked, set[int]()
    for index in range(2, len(moments)):
        cause, asked = moments[index - 2], moments[index - 1]
        pause, choice = asked.stop, asked.move
        if not (isinstance(pause, Choice) and is_an_offer(pause) and pause.site.span in always_asked):
            continue
        is_own = isinstance(choice, saves.Chosen) and choice.side == pause.side and not choice.standing
        is_within = asked.registers.depth > cause.registers.depth or index - 1 in found
        if is_own and is_within and cause.audience is asked.audience is None:
            found.add(index)
    return found


def barrier_when_apart(moments: Sequence[Moment], side: str | None) -> Barrier | None:
    """Among these moments, one that players at the same screen would take back without ceremony."""
    for moment in moments:
        match moment.move:
            case saves.Edited() | saves.Aside() | saves.Done() | saves.Told() | saves.Chosen(side=None):
                return Barrier.SHARED
            case saves.Lifted(side=lifter) if lifter != side:
                return Barrier.OTHER_SIDE
    return Barrier.END if isinstance(moments[-1].stop, Ended) else None


def _typed(before: Moment, moment: Moment, sides: Container[str | None], by_hand: Callable[[Moment], bool]) -> bool:
    match moment.move:
        case saves.Chosen(side=side, standing=by_standing):
            return (side is None or side in sides) and not by_standing
        case saves.Lifted(side=side):
            return side in sides
        case saves.Always():
            return getattr(before.stop, "side", None) in sides
        case saves.Edited() if isinstance(before.stop, Choice) and before.stop.side:
            return before.stop.side in sides
        case saves.Rolled() | saves.Drawn() if not by_hand(before):
            return False
    return before.audience is None or before.audience in sides


def _barriers(view: View, side: str | None, index: int) -> Iterator[Barrier]:
    game = view.game
    moment = game.moments[index]
    match moment.move:
        case saves.Rolled():
            yield Barrier.ROLL
        case saves.Drawn():
            yield Barrier.DRAW
        case saves.Chosen(side=chooser) if chooser not in (None, side):
            yield Barrier.OTHER_SIDE
    for event in moment.events:
        if isinstance(event, Changed) and event.cell == AUDIENCE and event.new not in (None, side):
            yield Barrier.OTHER_SIDE
    if game.start.has_secrets and (_probes_a_secret(game.start.secrets, moment) or _shows_a_secret(view, index)):
        yield Barrier.REVEAL


def _probes_a_secret(secrets: SecretFlow, moment: Moment) -> bool:
    """Finding that no mine is there tells as much as finding one."""
    tested = [event.site.span for event in moment.events if isinstance(event, Passed) and event.holds is not None]
    if isinstance(moment.stop, Choice):
        tested.append(moment.stop.site.span)
    return not secrets.probes.isdisjoint(tested)


def _shows_a_secret(view: View, index: int) -> bool:
    """Whether a move said a secret, or stored one in a slot that is not secret while outside any `secret` block.

    This decides whether an undo needs consent, so a write to a unit of a secret kind counts. `View.reveals` only picks
    the lines to quote when asking for it, and leaves such a write out.
    """
    game = view.game
    for event in view.at(index):
        if event.site.span in game.start.secrets.telling:
            slot = slot_at(game.world, event.cell) if isinstance(event, Changed) else None
            if isinstance(event, Said) or (slot and not slot.secret and game.moments[index].audience is None):
                return True
    return False
