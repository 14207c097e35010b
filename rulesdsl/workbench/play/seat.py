"""A game played apart, from one of its seats. The seat gives the side, and no claim of the page is believed."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.formats.companions import Act, Proposal
from rulesdsl.formats.save_files import Unsaved
from rulesdsl.play.breakdowns import try_correction
from rulesdsl.play.corrections import read_correction
from rulesdsl.play.log import digest
from rulesdsl.play.undo import Undo, consent_question
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.wording.seat_phrases import SeatPhrase as S
from rulesdsl.workbench import controls, logs
from rulesdsl.workbench.digests import digest_of
from rulesdsl.workbench.play.amendments import typed_words
from rulesdsl.workbench.play.game_log import Inset, since_line
from rulesdsl.workbench.play.moves import ANSWERS, Move
from rulesdsl.workbench.play.open_game import OpenGame
from rulesdsl.workbench.play.place import Place
from rulesdsl.workbench.play.queries import QUERIES
from rulesdsl.workbench.play.remarks import request_text, terms_told, undo_text
from rulesdsl.workbench.play.replies import ApartSeen, GameSeen, MessageSeen, RequestSeen
from rulesdsl.workbench.reader import Interpreter

_LONGEST_TEXT = 1_000  # of a message or a correction
_MOST_MESSAGES = 2_000
_WATCHING = ("look", "on", *QUERIES)


class AtSeat(Place):
    """`side` is PUBLIC for an observer, and for the host's own page."""

    def __init__(self, table: OpenGame, move: Move, interpreter: Interpreter, side: str) -> None:
        super().__init__(table, move, interpreter)
        self.side, self.is_player = side, side in table.seats.people
        if table.companion.seats:  # the lobby looks at any game as an observer does
            self.seats.own_dice = table.companion.own_dice

    @property
    def viewer(self) -> str:
        return self.side

    def handle(self) -> object:
        do = self.move.do
        if not (self.is_player or do in _WATCHING):
            raise self.window.refusal(S.ONLY_WATCHING)
        if self.is_player and not self.table.companion.seats[self.side].is_taken:
            self.table.note(self.table.remark(Act.SAT_DOWN, self.side))
            self._amend(is_taken=True)
        if do in ("say", "read"):  # neither depends on the position
            self._talk()
            self.move = attrs.evolve(self.move, do="look")
        return super().handle()

    def awaited(self) -> list[str]:
        return self._yet_to_agree(proposal) if (proposal := self._proposal) else super().awaited()

    @property
    def _proposal(self) -> Proposal | None:
        proposal = self.table.companion.proposal
        return proposal if proposal and proposal.moment == len(self.game.moments) else None

    @property
    def _is_held(self) -> bool:
        """The game stands still while a request waits, so that what is agreed to is what was asked for."""
        return bool(self._proposal or self.table.companion.resigned)

    def _yet_to_agree(self, proposal: Proposal) -> list[str]:
        return [side for side in self.seats.people if side not in (proposal.side, *proposal.agreed)]

    def _position(self) -> str:
        """Each request has its own, so that a late click cannot accept another."""
        settled = sum(each.proposal is not None for each in self.table.companion.remarks)
        return digest_of((super()._position(), settled, self._proposal is None, self.table.companion.resigned))

    def _play_on(self, seconds: float) -> bool:
        """An observer's page drives no bot, unless there is no player's to do so."""
        if self._is_held:
            return False
        if self.seats.people and not self.is_player:
            super()._play_on(0)
            return False
        busy = super()._play_on(seconds)
        if self.is_player and self.move.do in ANSWERS:
            self._amend(left_at=len(self.game.moments), left_short=0)
        return busy

    def _amend(self, **changes: int) -> None:
        companion = self.table.companion
        seat = attrs.evolve(companion.seats[self.side], **changes)  # type: ignore[arg-type]
        self.table.keep(attrs.evolve(companion, seats={**companion.seats, self.side: seat}))

    # Moves

    def _act(self) -> str:
        move, table, proposal = self.move, self.table, self._proposal
        if table.companion.resigned or (move.do == "resign" and digest.verdict(self.game)):
            raise self.window.refusal(S.IS_OVER)
        match move.do:
            case "resign":
                table.note(table.remark(Act.RESIGNED, self.side))
            case "withdraw" if proposal and proposal.side == self.side:
                table.note(table.remark(Act.WITHDREW, self.side, proposal=proposal))
            case "refuse" if proposal and self.side in self._yet_to_agree(proposal):
                table.note(table.remark(Act.REFUSED, self.side, proposal=proposal))
            case "accept" if proposal and self.side in self._yet_to_agree(proposal):
                self._put(attrs.evolve(proposal, agreed=(*proposal.agreed, self.side)))
            case _ if proposal:
                raise self.window.refusal(S.ANSWER_REQUEST_FIRST)
            case "undo" | "ask_undo":
                return self._undo()
            case "edit":
                self._edit(typed_words(self.window, self._text()))
            case "cancel":
                table.cancel(self.window, self.side, move.text)
            case _:
                table.answer(self.window, move)
        return ""

    def _text(self) -> str:
        text = (self.move.text or "").strip().encode(errors="replace").decode()
        if not 0 < len(text) <= _LONGEST_TEXT:
            raise self.window.refusal(S.TEXT_LENGTH, Code.LIMIT, most=f"{_LONGEST_TEXT:,}")
        return text

    def _talk(self) -> None:
        if self.move.do == "say":
            if len(self._messages()) >= _MOST_MESSAGES:
                raise self.window.refusal(S.TOO_MANY_MESSAGES, Code.LIMIT, most=f"{_MOST_MESSAGES:,}")
            self.table.note(self.table.remark(Act.MESSAGE, self.side, self._text()))
        self._amend(heard=len(self._messages()))

    def _undo(self) -> str:
        plan = self._planned(self.seats.undo_plan_apart(self.side))
        if not plan.barrier:
            self.table.go_back(plan)
        elif self.move.do == "undo":  # the player first sees what they would be asking for
            return self._what_is_undone(plan)
        else:
            self._put(Proposal(self.side, len(self.game.moments)))
        return ""

    def _what_is_undone(self, plan: Undo) -> str:
        """Everybody reads the same."""
        question = consent_question(self.seats.view_of(PUBLIC), plan, self.seats.own_dice)
        return undo_text(self.table.window(PUBLIC, self.interpreter), plan, question)

    def _edit(self, words: tuple[str, ...]) -> None:
        view = self.window.view
        if self.game.waiting is None:
            raise self.window.refusal(S.IS_OVER)
        if self.game.start.has_secrets and len(self.seats.people) > 1:  # a trial would probe them without consent
            read_correction(self.game.world, words, None, view.editor())
        else:
            try_correction(view, words)
        self._put(Proposal(self.side, len(self.game.moments), words))

    def _put(self, proposal: Proposal) -> None:
        """To those who have yet to agree; or with none left, into effect."""
        table, view = self.table, self.seats.view_of(proposal.side)
        if self._yet_to_agree(proposal):
            table.keep(attrs.evolve(table.companion, proposal=proposal))
            return
        remark = table.remark(Act.AGREED, self.side if len(proposal.agreed) == 1 else "", proposal=proposal)
        try:
            if proposal.words is None:
                plan = self._planned(self.seats.undo_plan_apart(proposal.side))
                remark = table.moved_back(remark, plan)
                table.go_back(plan)
            else:
                try_correction(view, proposal.words)
                self.game.edit(proposal.words, view.editor())
        except Unsaved:
            raise
        except RulesError:  # its words are the proposer's to read, and this request is another player's
            remark = attrs.evolve(remark, act=Act.FAILED)
        if proposal.agreed:
            table.note(attrs.evolve(remark, moment=min(remark.moment, len(self.game.moments))))

    # What is sent

    @property
    def _shows_source(self) -> bool:
        return False

    def _since(self) -> int | None:
        if not self.is_player:
            return None
        seat, chronicle = self.table.companion.seats[self.side], self.window.teller.chronicle
        told = chronicle.start_of(seat.left_at) - seat.left_short
        return told if 0 < told < len(chronicle.seen) else None

    def _insets(self) -> Iterator[Inset]:
        for text in terms_told(self.window, self.seats.own_dice):
            yield 0, logs.LogEntry(0, "remark", text, ())
        if (since := self._since()) is not None:
            yield since, since_line(self.window)
        yield from super()._insets()

    def _question(self) -> controls.QuestionCard | None:
        return super()._question() if self.is_player and not self._is_held else None

    def _messages(self) -> list[MessageSeen]:
        remarks = self.table.companion.remarks if self.is_player else ()
        return [MessageSeen(each.side, each.time, each.text) for each in remarks if each.act is Act.MESSAGE]

    def _request(self, proposal: Proposal) -> RequestSeen:
        plan = self.seats.undo_plan_apart(proposal.side) if proposal.words is None else None
        detail = self._what_is_undone(plan) if plan and plan.barrier else ""
        is_asked = self.side in self._yet_to_agree(proposal)
        return RequestSeen(request_text(self.window, proposal), detail, proposal.side == self.side, is_asked)

    def _seen(self, busy: bool = False, faults: Sequence[Diagnostic] = ()) -> GameSeen:
        seen, seats, messages = super()._seen(busy, faults), self.table.companion.seats, self._messages()
        apart = ApartSeen(
            taken={side: seat.is_taken for side, seat in seats.items() if side != PUBLIC},
            request=self._request(proposal) if (proposal := self._proposal) else None,
            messages=messages,
            unread=len(messages) - seats[self.side].heard if self.is_player else 0,
            is_resigned=bool(self.table.companion.resigned),
        )
        return attrs.evolve(seen, apart=apart, scene=attrs.evolve(seen.scene, faults=()))
