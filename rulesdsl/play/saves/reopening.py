"""Opens a save to go on with it. A long game opens from a late checkpoint, and the rest is read on request."""

import bisect
import itertools
from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.limits import Limits
from rulesdsl.engine.worlds import fitted
from rulesdsl.formats import save_files, saves
from rulesdsl.formats.typed_values import WordError
from rulesdsl.play.game import Game, Progress
from rulesdsl.play.game_start import GameStart, start_game
from rulesdsl.play.history import GameState
from rulesdsl.play.journal import Recorder
from rulesdsl.play.saves.packed_rules import unpack
from rulesdsl.play.saves.replay import Replay, ReplayMismatch, Slip, recovering
from rulesdsl.play.standing_answers import StandingAnswer
from rulesdsl.project.project import GAME

_FEWEST_SKIPPED = 2_000  # entries; so a short game is always read whole
_FEWEST_READ = 200  # so that there is some log, and something to undo


def reopen(
    path: str, progress: Progress | None = None, limits: Mapping[str, int] | None = None
) -> tuple[Game, save_files.SaveFile, saves.Sources, list[Slip]]:
    """A saved game, under the rules that it carries, that goes on in its own file. Raises RulesError.

    The `limits` are raised for good.
    """
    save, file = save_files.reopen(path)
    try:
        terms = save.header.terms
        raised = attrs.evolve(terms.limits, **limits or {})
        start = start_game(unpack(save.header.sources), attrs.evolve(terms, limits=raised))
        _refuse_lower(terms.limits, start)
        game, slips = resume_late(start, save, path, file.add, progress)
        if raised != terms.limits:
            file.write(saves.limits_line(raised))
    except BaseException:
        file.close()
        raise
    return game, file, save.header.sources, slips


def _refuse_lower(saved: Limits, start: GameStart) -> None:
    """Raises RulesError."""
    for name, limit in attrs.asdict(fitted(saved, start.base.setup)).items():
        if getattr(start.base.limits, name) < limit:
            message = f"this game's `{name}` limit is {limit:,}, and can only be raised"
            raise Code.USAGE.error(message, notes=("Under a lower one, its moves might no longer replay.",))


def resume_late(
    start: GameStart, save: saves.Save, path: str, record: Recorder, progress: Progress | None = None
) -> tuple[Game, list[Slip]]:
    """As `resume`, but the early part of a long game is left in the file at `path`."""
    game = _from_late_checkpoint(start, save, progress)
    if game is None:
        return resume(start, save.entries, record, save.detours, progress)

    def whole(progress: Progress | None) -> Game:
        latest = save_files.read_save(path)
        return resume(start, latest.entries, record, latest.detours, progress)[0]

    game.journal.record, game.unread = record, whole
    return game, []


def resume(
    start: GameStart,
    entries: Sequence[saves.Entry],
    record: Recorder,
    detours: saves.Detours | None = None,
    progress: Progress | None = None,
) -> tuple[Game, list[Slip]]:
    """A game that goes on where the entries stop. Any that could not be replayed are undone with its next move."""
    replay, slips = Replay(start, entries, own=True, detours=detours), list[Slip]()
    for _ in recovering(replay, slips):
        if progress:
            progress(replay.at, len(entries))
    left = len(entries) - replay.game.journal.lengths[-1]
    pending = [saves.Undone(left)] if left else []

    def record_next(more: Sequence[saves.Entry | saves.Undone]) -> None:
        record([*pending, *more])
        pending.clear()

    replay.game.journal.record = record_next
    return replay.game, slips


def _from_late_checkpoint(start: GameStart, save: saves.Save, progress: Progress | None) -> Game | None:
    """None if the game must be replayed from its start."""
    entries = save.entries
    places = [place for place, entry in enumerate(entries) if isinstance(entry, saves.Checkpoint)]
    late = max((place for place in places if place <= len(entries) - _FEWEST_READ), default=0)
    if late < _FEWEST_SKIPPED or start.terms.table or any(_is_lost(start, entry) for entry in entries[:late]):
        return None
    if (throws := _throws(start, entries[: late + 1])) is None:
        return None
    replay = Replay(start, entries, own=True, detours=save.detours)
    try:
        replay.skip_to(late, GameState(standing=_standing(start, entries[:late], places), throws=throws))
        for _ in replay.steps():
            if progress:
                progress(replay.at - late, len(entries) - late)
    except (ReplayMismatch, WordError):
        return None
    return replay.game if replay.game.journal.lengths[-1] == len(entries) else None


def _is_lost(start: GameStart, entry: saves.Entry) -> bool:
    """Whether it gave the answer to a fact, which no checkpoint holds."""
    if isinstance(entry, saves.Edited):
        names = (word.partition("=")[0].partition("(")[0].strip() for word in entry.words)
        return any(name in start.program.schema.signatures for name in names)
    return isinstance(entry, saves.Told | saves.Aside)


def _throws(start: GameStart, entries: Sequence[saves.Entry]) -> dict[str | None, int] | None:
    """As `GameState.throws`, at the checkpoint that ends the entries. Only a game with a seed goes by it."""
    checkpoint = entries[-1]
    assert isinstance(checkpoint, saves.Checkpoint)
    if checkpoint.secret_throws is None and start.counts_secret_throws:
        return None
    secret = checkpoint.secret_throws or {}
    every = sum(isinstance(entry, saves.Rolled | saves.Drawn) for entry in entries)
    return dict([(None, every - sum(secret.values())), *secret.items()])


def _standing(start: GameStart, entries: Sequence[saves.Entry], places: Sequence[int]) -> tuple[StandingAnswer, ...]:
    """Those that outlast the entries. Each is found by playing the phase in which it was given, as far as itself."""
    kept: list[StandingAnswer] = []
    lasting = [
        (place, entry)
        for place, entry in enumerate(entries)
        if isinstance(entry, saves.Lifted) or (isinstance(entry, saves.Always) and entry.until in (None, GAME))
    ]
    for phase, group in itertools.groupby(lasting, key=lambda each: bisect.bisect(places, each[0])):
        replay = Replay(start, entries, own=True)
        if phase:
            replay.skip_to(places[phase - 1], GameState())
        steps = replay.steps()
        for place, entry in group:
            if isinstance(entry, saves.Lifted):
                kept = [each for each in kept if not each.is_lifted_by(entry.side, entry.step)]
                continue
            while replay.at <= place:
                next(steps)
            kept.append(replay.game.now.game.standing[-1])
    return tuple(kept)
