"""Words what the players have asked of each other, said and done, for one viewer."""

from collections.abc import Iterator, Sequence

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.engine.events import Changed
from rulesdsl.engine.worlds import AUDIENCE
from rulesdsl.formats.companions import Act, Proposal, Remark
from rulesdsl.play.corrections import read_correction
from rulesdsl.play.telling.entries import Tone
from rulesdsl.play.undo import Undo
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import Joined
from rulesdsl.wording.seat_phrases import SeatPhrase as S
from rulesdsl.workbench.play.amendments import amendment_text, amendments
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


def request_text(window: Window, proposal: Proposal, settled: Remark | None = None) -> str:
    """Once it is `settled`, what may be shown is not judged by the present position."""
    side = window.side_name(proposal.side)
    if proposal.words is None:
        return window.say(S.ASKS_UNDO, side=side)
    seen = settled.shown if settled else words_seen(window, proposal.words)
    changes = settled.amendments if settled else amendments(window, proposal.words, seen)
    is_own, secret = proposal.side == window.side, window.say(S.SOMETHING_SECRET)
    unseen = [word if is_own else secret for word, shown in zip(proposal.words, seen, strict=False) if not shown]
    if changes and (voice := window.voice):
        told = [amendment_text(window, voice, each) for each in changes]
    else:
        told = [each for each in seen if each]
    return window.say(S.ASKS_CORRECTION, side=side, words=", ".join(dict.fromkeys([*unseen, *told])))


def undo_text(window: Window, plan: Undo, question: Joined) -> str:
    """`window` is that of everybody who will read it. No side sees another's answers, so the log names the choice."""
    if window.narrator is None:
        return in_english(question)
    asked, game = window.narrator.voice(question), window.game
    chooser = getattr(game.moments[plan.index].stop, "side", None)
    blocks = (it for it in game.events(plan.index + 1) if isinstance(it, Changed) and it.cell == AUDIENCE)
    if window.side not in (None, chooser) and chooser and any(chooser in (it.old, it.new) for it in blocks):
        return asked  # where in a secret block it was last asked is itself a secret
    lines = (each.text for each in window.narrator.story(plan.index + 1) if each.tone is not Tone.HEADING)
    return f"{asked} {window.say(S.GOES_BACK_TO, line=line)}" if (line := next(lines, "")) else asked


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
        return f"{request_text(window, remark.proposal, remark)} {outcome}"
    match remark.act:
        case Act.MESSAGE:
            return "" if window.side == PUBLIC else window.say(S.MESSAGE, side=side, text=remark.text)
        case Act.NEW_LINK:
            return window.say(S.NEW_LINK if side else S.NEW_OBSERVERS_LINK, side=side)
        case Act.RESIGNED:  # the verdict tells it
            return ""
    return window.say(S.SAT_DOWN, side=side)


def remark_place(window: Window, remark: Remark) -> int:
    """How many of the events that the viewer has seen come before it. Each undo is one, at the end of a moment."""
    moments, end = window.game.moments, window.teller.chronicle.start_of(remark.moment)
    if remark.undos is None or not 0 < remark.moment <= len(moments):
        return end
    return end - max(0, len(moments[remark.moment - 1].taken_back) - remark.undos)


def resignation_text(window: Window, side: str) -> str:
    others = [each for each in window.game.start.program.schema.sides.members if each != side]
    phrase = S.WINS_BY_RESIGNATION if len(others) == 1 else S.RESIGNED
    return window.say(phrase, side=window.side_name(side), winner=others and window.side_name(others[0]))


def terms_told(window: Window, own_dice: bool) -> Iterator[str]:
    """What the host has settled that bears on a fair game. The seed and the settings themselves may be secrets."""
    terms = window.game.start.terms
    holds = {S.SEEDED: terms.seed is not None, S.SET_UP_CHANGED: bool(terms.settings), S.OWN_DICE: own_dice}
    return (window.say(phrase) for phrase, is_so in holds.items() if is_so)
