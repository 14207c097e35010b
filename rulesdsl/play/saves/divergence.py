"""Finds the first moment at which other rules would have changed a saved game."""

from collections.abc import Iterator, Mapping

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.engine.errors import callers
from rulesdsl.engine.events import Changed
from rulesdsl.engine.sites import Site
from rulesdsl.formats.saves import Save
from rulesdsl.kernel.values import Cell, Value
from rulesdsl.kernel.world import ABSENT, peek
from rulesdsl.play.corrections import slot_at
from rulesdsl.play.game_start import start_game
from rulesdsl.play.saves.replay import Replay, ReplayMismatch
from rulesdsl.project.project import Project
from rulesdsl.wording.values import cell_word, option_word


@attrs.frozen
class Turning:
    moves: int  # rolls, draws and answers made by then
    phase: tuple[str, ...]
    step: str | None
    cites: tuple[str, ...]
    why: str
    values: tuple[tuple[str, Value, Value], ...] = ()  # name, old and new


def first_turning(save: Save, old: Project, new: Project, renamed: Mapping[str, str] | None = None) -> Turning | None:
    """None if the game goes just as it did. `renamed` gives steps their new names. Raises RulesError."""
    before = Replay(start_game(old, save.header.terms), save.entries, own=False)
    after = Replay(start_game(new, save.header.terms), save.entries, own=False, renamed=renamed)
    steps, written, read = _as_played(before), dict[Cell, Site](), [0, 0]
    next(steps)
    try:
        for _ in after.steps():
            while before.moves < after.moves and next(steps, False):
                pass
            for index, replay in enumerate((before, after)):
                events = (event for moment in replay.game.moments[read[index] :] for event in moment.events)
                written |= {
                    event.cell: event.site for event in events if isinstance(event, Changed) and not event.quiet
                }
                read[index] = len(replay.game.moments)
            if before.moves == after.moves:
                if turning := _differing(before, after, written):
                    return turning
                written.clear()
    except ReplayMismatch as mismatch:
        next(steps, False)  # the save must at least fit the old rules here
        site = getattr(after.game.now.stop, "site", None)
        return Turning(after.moves, _phase(after, -1), mismatch.step, site.about.cites if site else (), str(mismatch))
    return None


def _as_played(replay: Replay) -> Iterator[bool]:
    try:
        yield from (True for _ in replay.steps())
    except ReplayMismatch as mismatch:
        fix = "give as OLD the rules that it was played under; `rulesdsl replay` names them"
        raise RulesError(Diagnostic(f"the game was not played under the old rules: {mismatch}", fix=fix)) from None


def _differing(before: Replay, after: Replay, written: Mapping[Cell, Site]) -> Turning | None:
    """What only one version has is not compared: a new state is no change to the game until it affects an old one."""
    worlds = before.game.world, after.game.world
    shared = (cell for cell in written if all(slot_at(world, cell) for world in worlds))
    pairs = {cell: (peek(worlds[0], cell), peek(worlds[1], cell)) for cell in shared}
    differing = [cell for cell, (was, now) in pairs.items() if was != now and ABSENT not in (was, now)]
    if not differing:
        return None
    values = tuple((cell_word(cell), *pairs[cell]) for cell in differing)
    why = "; ".join(f"`{name}` is {option_word(now)}, not {option_word(was)}" for name, was, now in values)
    site = written[differing[0]]
    return Turning(after.moves, _phase(before, -2), site.name or None, site.about.cites, why, values)


def _phase(replay: Replay, index: int) -> tuple[str, ...]:
    """The phase in which the game waited at one of its moments."""
    game = replay.game
    moment = game.moments[max(index, -len(game.moments))]
    paths = [game.start.phases.get(site.name, ()) for site in callers(game.start.program, moment.registers.frame)]
    return tuple(phase.about.title or phase.name for path in reversed(paths) for phase in path)
