"""Replays a save's entries, under its own rules or under others.

Entries are matched to what the rules ask by step and by name. Errata may turn a real decision into a forced one, or
the reverse, or stop needing a fact; none of that is a difference, so long as the answers agree.
"""

import bisect
import contextlib
import copy
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeGuard

import attrs

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.types import ListOf
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.pauses import AtStep, Decision, Draw, Ended, Entry, Fact, Manual, Refusal, Request, Roll, Selection
from rulesdsl.formats import saves
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.values import Value, to_json, to_text
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.history import GameState, Stop
from rulesdsl.play.questions.answers import cited_reason, how_many, in_option_order, kind_named, read_answer, units_of
from rulesdsl.play.saves.values import from_json
from rulesdsl.wording.values import option_word


@attrs.define(auto_exc=True)
class ReplayMismatch(Exception):
    """The point at which the rules stop following the save."""

    entry: saves.Entry
    why: str

    @property
    def step(self) -> str | None:
        return getattr(self.entry, "step", None)

    def __str__(self) -> str:
        return f"the save has {_describe(self.entry)}, but {self.why}"


class Replay:
    """Mutable. Checkpoints are compared only if the rules are the save's `own`."""

    def __init__(
        self,
        start: GameStart,
        entries: Sequence[saves.Entry],
        own: bool,
        renamed: Mapping[str, str] | None = None,
        detours: saves.Detours | None = None,
    ) -> None:
        self.game = Game(start)
        self._detours = dict(detours or {}) if own else {}
        self._before = 0  # entries in force that come before `_entries`
        self.at = 0  # how many entries have been used
        self.moves = 0  # how many of those somebody really made
        self._own = own
        self._entries = [_renamed(entry, renamed) for entry in entries] if renamed else entries

    def steps(self) -> Iterator[None]:
        """Stop after each move and all that it forced. Raises ReplayMismatch, after a last stop."""
        while True:
            try:
                self._settle()
            except ReplayMismatch:
                yield
                raise
            self._retrace(self._detours.pop(self.at, ()))
            yield
            entry = self._next()
            if entry is None:
                return
            self._play(entry)

    def _retrace(self, detour: Sequence[saves.Entry | saves.Undone]) -> None:
        """Play what was taken back, and take it back again: the log must tell of it, and its dice must be kept."""
        game, first, in_force = self.game, len(self.game.moments) - 1, self.at
        entries: list[saves.Entry] = []
        for line in detour:
            if not isinstance(line, saves.Undone):
                entries.append(line)
                continue
            aside = copy.copy(self)
            aside.at, aside._before, aside._entries = 0, in_force, entries
            with contextlib.suppress(ReplayMismatch):
                while game.journal.lengths[-1] == in_force + aside.at and (entry := aside._next()):
                    aside._play(entry)
                    aside._settle()
            in_force, entries = in_force + len(entries) - line.lines, []
            index = max(first, bisect.bisect_right(game.journal.lengths, in_force) - 1)
            if index < len(game.moments) - 1:
                game.go_back(index, line.agreed)

    def recover(self) -> saves.Checkpoint | None:
        """After a ReplayMismatch, go on from the next checkpoint that can be restored."""
        for index in range(self.at, len(self._entries)):
            if isinstance(entry := self._entries[index], saves.Checkpoint):
                try:
                    self.game.jump_to(entry)
                except WordError:
                    continue
                self.at = index + 1
                return entry
        return None

    def skip_to(self, index: int, state: GameState) -> None:
        """Go on from the checkpoint at that place, with the moves before it left unread. Raises WordError."""
        checkpoint, earlier = self._entries[index], self._entries[:index]
        assert isinstance(checkpoint, saves.Checkpoint)
        self.game.skip([entry for entry in earlier if is_made(entry)], checkpoint, state)
        self.at = index + 1

    def _next(self) -> saves.Entry | None:
        while self.at < len(self._entries):
            entry = self._entries[self.at]
            if not isinstance(entry, saves.Abandoned) and (self._own or not isinstance(entry, saves.Checkpoint)):
                return entry
            self.at += 1
        return None

    def _use(self, entry: saves.Entry) -> None:
        self.at += 1
        self.moves += is_made(entry)

    def _settle(self) -> None:
        while True:
            try:
                for produced in self.game.now.sequel:
                    self._match(produced)
            finally:
                self.game.journal.lengths[-1] = self._before + self.at
            while (entry := self._next()) and self._is_idle(entry):
                self._use(entry)
            if entry is None or not _was_forced(entry):
                return
            self._play(entry)

    def _is_idle(self, entry: saves.Entry) -> bool:
        """A forced answer or a fact that these rules do not ask for."""
        pause = self.game.waiting
        if isinstance(entry, saves.Told):
            return not self._own and not isinstance(pause, Fact)
        return _was_forced(entry) and not (pause and _asks_for(pause, entry))

    def _match(self, produced: saves.Entry) -> None:
        entry = self._next()
        while isinstance(produced, saves.Finished) and entry and self._is_idle(entry):
            self._use(entry)
            entry = self._next()
        match produced, entry:
            case saves.Checkpoint(), saves.Checkpoint() if produced != entry:
                raise ReplayMismatch(entry, "the position that the moves lead to is another")
            case saves.Finished(result), saves.Finished(saved) if not _same(result, saved):
                raise ReplayMismatch(entry, f"the result is now {_word(result)}")
            case (saves.Checkpoint(), saves.Checkpoint()) | (saves.Finished(), saves.Finished()) if entry:
                self._use(entry)
            case saves.Chosen(), saves.Chosen() if (produced.step, produced.side) == (entry.step, entry.side):
                if _same(produced.answer, entry.answer) and (entry.forced or produced.prompt == entry.prompt):
                    self._use(entry)
                elif produced.prompt == entry.prompt:
                    raise ReplayMismatch(entry, f"the only option is now {_word(produced.answer)}")

    def _play(self, entry: saves.Entry) -> None:
        game, pause = self.game, self.game.waiting
        try:
            match entry:
                case saves.Lifted(side, step):
                    game.lift(side, step)
                case saves.Edited(words) if pause:
                    game.edit(words)
                case saves.Aside(flowchart, words) if isinstance(pause, Manual):
                    game.run_aside(flowchart, words)
                case _ if pause is None or not _asks_for(pause, entry):
                    raise ReplayMismatch(entry, _instead(game.now.stop))
                case saves.Always(_, answer, until, narrow):
                    game.always(_answer(pause, answer, game), until, narrow)
                case saves.Rolled(_, _, faces):
                    game.answer(read_answer(pause, " ".join(map(str, faces)), game.world))
                case saves.Drawn(_, _, answer) | saves.Told(_, _, answer) | saves.Done(_, _, answer):
                    game.answer(_answer(pause, answer, game))
                case saves.Chosen(answer=answer, standing=by_standing):
                    game.answer(_answer(pause, answer, game), by_standing)
        except WordError as error:
            raise ReplayMismatch(entry, error.message) from None
        except RulesError as error:
            raise ReplayMismatch(entry, error.diagnostics[0].message) from None
        self._use(entry)


def _renamed(entry: saves.Entry, renamed: Mapping[str, str]) -> saves.Entry:
    if not isinstance(entry, saves.Rolled | saves.Drawn | saves.Chosen | saves.Done | saves.Always):
        return entry
    changed: Any = entry
    moved: saves.Entry = attrs.evolve(changed, step=renamed.get(entry.step, entry.step))
    return moved


def is_made(entry: saves.Entry) -> TypeGuard[saves.Move]:
    """Whether somebody really made this move, so that a moment of the game follows it."""
    return isinstance(entry, saves.Move) and not _was_forced(entry)


def _was_forced(entry: saves.Entry) -> bool:
    return isinstance(entry, saves.Chosen) and entry.forced


def _asks_for(pause: Request, entry: saves.Entry) -> bool:
    match pause, entry:
        case Fact(), saves.Told():
            return pause.word == entry.fact
        case Roll(), saves.Rolled():
            return (pause.site.name, str(pause)) == (entry.step, entry.dice)
        case ((Decision() | Selection() | Entry()), saves.Chosen()):
            return (pause.site.name, pause.side) == (entry.step, entry.side)
        case (
            (Draw(), saves.Drawn(step)) | (Manual(), saves.Done(step)) | (Decision() | Selection(), saves.Always(step))
        ):
            return pause.site.name == step
    return False


def _answer(pause: Request, data: Any, game: Game) -> Value:
    """Raises WordError."""
    assert not isinstance(pause, Roll)
    if isinstance(pause, Decision | Draw):
        options = pause.options if isinstance(pause, Decision) else pause.items
        for option in options:
            if _same(to_json(option), data):
                return option
        for option, refusal in pause.refused if isinstance(pause, Decision) else ():
            if _same(to_json(option), data):
                raise WordError(f"it is refused: {cited_reason(refusal)}")
        raise WordError(f"it is not among the options, {listing(dict.fromkeys(map(option_word, options)))}")
    known = units_of(game.world)
    if isinstance(pause, Fact) and game.start.base.table and (kind := kind_named(pause.type)):
        known = {str(unit): kind for unit in (data if isinstance(data, list) else [data])} | known
    try:
        value = from_json(data, ListOf(pause.type) if isinstance(pause, Selection) else pause.type, game.world, known)
    except WordError as error:
        raise WordError(f"it {error.message}") from None
    if isinstance(pause, Selection) and isinstance(value, tuple):
        picked = in_option_order(pause, value)
        if len(picked) != len(value) or not pause.low <= len(picked) <= pause.high:
            raise WordError(f"the choice is of {how_many(pause)} of {to_text(pause.options)}")
        return picked
    return value


def _same(one: object, other: object) -> bool:
    return one == other and json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)  # true is not 1


def _word(data: Any) -> str:
    if isinstance(data, list):
        return f"[{', '.join(map(_word, data))}]"
    if isinstance(data, dict):
        return f"{data.get('kind')}(…)"
    return str(data) if isinstance(data, float) else option_word(data)


def _describe(entry: saves.Entry) -> str:
    match entry:
        case saves.Rolled(step, dice, faces):
            return f"a roll of {dice} ({', '.join(map(str, faces))}) in `{step}`"
        case saves.Drawn(step, source, item):
            return f"`{_word(item)}` drawn from `{source}` in `{step}`"
        case saves.Chosen(step=step, answer=answer) | saves.Always(step, answer):
            return f"the answer `{_word(answer)}` in `{step}`"
        case saves.Told(_, fact, answer):
            return f"the fact `{fact}={_word(answer)}`"
        case saves.Done(step):
            return f"the manual step `{step}`"
        case saves.Edited(words):
            return f"the edit `{' '.join(words)}`"
        case saves.Aside(flowchart):
            return f"a run of `{flowchart}`"
        case saves.Checkpoint(phase):
            return f"a checkpoint at `{phase}`"
        case saves.Finished(result):
            return f"the end of the game, with the result {_word(result)}"
    return "more to come"


def _instead(stop: Stop) -> str:
    match stop:
        case RunError():
            return f"the rules fail: {stop.diagnostics[0].message}"
        case Ended():
            return f"the game has already ended, with the result {option_word(stop.result)}"
        case Refusal():
            return f"the game is refused: {stop.reason}"
        case Roll():
            return f"the rules ask for a roll of {stop} in `{stop.site.name}`"
        case Draw():
            return f"the rules ask for a draw from `{stop.source}` in `{stop.site.name}`"
    assert not isinstance(stop, AtStep)
    return f'the rules ask "{stop.prompt}" in `{stop.site.name}`'


@attrs.frozen
class Slip:
    """A place where a save's own rules no longer play as they did, because the engine has changed."""

    mismatch: ReplayMismatch
    checkpoint: saves.Checkpoint | None  # from which the game went on; None if the rest of the save is set aside


def recovering(replay: Replay, slips: list[Slip]) -> Iterator[None]:
    """As `Replay.steps`, but it goes on wherever it can."""
    while True:
        try:
            yield from replay.steps()
            return
        except ReplayMismatch as mismatch:
            slips.append(Slip(mismatch, replay.recover()))
            if slips[-1].checkpoint is None:
                return
