"""Words what the players have asked of each other, said and done, for one viewer."""

from collections.abc import Iterator, Sequence

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.engine.events import Changed
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.engine.worlds import AUDIENCE
from rulesdsl.formats.companions import Act, Proposal, Remark
from rulesdsl.play.corrections import read_correction
from rulesdsl.play.telling.entries import Entry, Tone
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.undo import Undo
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import Joined
from rulesdsl.wording.seat_phrases import SeatPhrase as S
from rulesdsl.workbench.play.amendments import amendment_text, amendments
from rulesdsl.workbench.play.window import Window

_MOST_LINES = 3  # of the log, that an undo is said to take back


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
    """`window` is that of everybody who will read it. No side sees another's answers, so the log names the choice.

    Each thing that would be taken back has a line of its own.
    """
    if window.narrator is None:
        return in_english(question)
    asked, game = window.narrator.voice(question), window.game
    chooser = getattr(game.moments[plan.index].stop, "side", None)
    blocks = (it for it in game.events(plan.index + 1) if isinstance(it, Changed) and it.cell == AUDIENCE)
    if window.side not in (None, chooser) and chooser and any(chooser in (it.old, it.new) for it in blocks):
        return asked  # where in a secret block it was last asked is itself a secret
    if lines := _gist(window, [it for it in window.narrator.story(plan.index + 1) if it.tone is not Tone.HEADING]):
        return "\n".join([window.say(S.WOULD_GO), *(f"• {line}" for line in lines), asked])
    pause, narrator = game.moments[plan.index].stop, window.narrator
    if isinstance(pause, Decision | Selection) and window.side in (None, chooser):
        setting = narrator.chronicle.setting(narrator.chronicle.end_of(plan.index))
        return f"{window.say(S.GOES_BACK_TO, question=QuestionTeller(narrator.sayer).prompt(pause, setting))}\n{asked}"
    return asked


def _gist(window: Window, entries: Sequence[Entry]) -> list[str]:
    """If they are many, who did what and how it came out."""
    telling = [each for each in entries if each.tone in (Tone.DEED, Tone.MOVE, Tone.RESULT)]
    lines = [each.text for each in (telling if telling and len(entries) > _MOST_LINES else entries)]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [window.say(S.MORE_LINES, count=len(lines) - _MOST_LINES)]
    return lines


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
