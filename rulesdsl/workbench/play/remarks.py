"""Words what the players have asked of each other, said and done, for one viewer."""

from collections.abc import Iterator, Sequence

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats.companions import Act, Proposal, Remark
from rulesdsl.play.corrections import read_correction
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.seat_phrases import SeatPhrase as S
from rulesdsl.workbench.play.window import Window


def words_seen(window: Window, words: Sequence[str]) -> list[str]:
    """Those of a correction that the viewer could have given too. Each of the others is empty."""
    if not window.game.start.has_secrets:
        return list(words)
    editor = window.view.editor()

    def seen(word: str) -> str:
        try:
            read_correction(window.game.world, [word], None, editor)
        except RulesError:
            return ""
        return word

    return list(map(seen, words))


def request_text(window: Window, proposal: Proposal, words: Sequence[str] | None = None) -> str:
    """`words` are those that may be shown, if that is not to be judged by the present position."""
    side = window.side_name(proposal.side)
    if proposal.words is None:
        return window.say(S.ASKS_UNDO, side=side)
    if proposal.side == window.side:
        words = proposal.words
    shown = words_seen(window, proposal.words) if words is None else words
    told = dict.fromkeys(each or window.say(S.SOMETHING_SECRET) for each in shown)
    return window.say(S.ASKS_CORRECTION, side=side, words=", ".join(told))


def remark_text(window: Window, remark: Remark) -> str:
    """Empty for one that is not the viewer's to read."""
    side = remark.side and window.side_name(remark.side)
    if remark.proposal:
        outcomes = {
            Act.AGREED: S.AGREES if side else S.ALL_AGREE,
            Act.REFUSED: S.REFUSES if side else S.NOT_ALL_AGREE,
            Act.WITHDREW: S.WITHDRAWN,
        }
        outcome = window.say(outcomes.get(remark.act, S.FAILED), side=side)
        return f"{request_text(window, remark.proposal, remark.shown)} {outcome}"
    match remark.act:
        case Act.MESSAGE:
            return "" if window.side == PUBLIC else window.say(S.MESSAGE, side=side, text=remark.text)
        case Act.NEW_LINK:
            return window.say(S.NEW_LINK if side else S.NEW_OBSERVERS_LINK, side=side)
    return window.say(S.SAT_DOWN if remark.act is Act.SAT_DOWN else S.RESIGNED, side=side)


def resignation_text(window: Window, side: str) -> str:
    others = [each for each in window.game.start.program.schema.sides.members if each != side]
    phrase = S.WINS_BY_RESIGNATION if len(others) == 1 else S.RESIGNED
    return window.say(phrase, side=window.side_name(side), winner=others and window.side_name(others[0]))


def terms_told(window: Window, own_dice: bool) -> Iterator[str]:
    """What the host has settled that bears on a fair game. The seed and the settings themselves may be secrets."""
    terms = window.game.start.terms
    holds = {S.SEEDED: terms.seed is not None, S.SET_UP_CHANGED: bool(terms.settings), S.OWN_DICE: own_dice}
    return (window.say(phrase) for phrase, is_so in holds.items() if is_so)
