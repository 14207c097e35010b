"""`rulesdsl replay`: shows a saved game."""

from collections.abc import Iterable
from typing import Any

import click

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.cli import options, output, reader, story_output
from rulesdsl.cli.progress import progress_when_slow
from rulesdsl.cli.repl.play import inspection
from rulesdsl.engine.pauses import Decision, Ended, Entry, Selection
from rulesdsl.formats import saves
from rulesdsl.formats.companions import read_companion
from rulesdsl.formats.save_files import read_save
from rulesdsl.play.game import Game, broken_invariant
from rulesdsl.play.game_start import start_game
from rulesdsl.play.log import digest
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.saves.packed_rules import unpack
from rulesdsl.play.saves.replay import Replay, ReplayMismatch, Slip, recovering
from rulesdsl.play.seats import check_side
from rulesdsl.play.telling.entries import entry_as_json
from rulesdsl.play.views import position, summaries
from rulesdsl.play.views.side_view import View, asked_of
from rulesdsl.play.views.visibility import PUBLIC
from rulesdsl.project.revisions import open_project
from rulesdsl.wording.english import in_english
from rulesdsl.wording.seat_phrases import SeatPhrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


@click.command("replay")
@click.argument("path", metavar="SAVE")
@click.option("--side", metavar="SIDE", help="Show only what that side saw.")
@click.option("--all", "everything", is_flag=True, help="Show the secrets too, even if the game is still on.")
@click.option("--rules", metavar="BOOK", help="Play the same moves under these rules instead of the save's own.")
@click.option("--full", is_flag=True, help="Show the working too; with --author, every step on the way.")
@options.together(reader.options, options.as_json, options.no_colour)
def command(path: str, side: str | None, everything: bool, rules: str | None, full: bool, as_json: bool) -> int:
    """Show a saved game.

    While a game is still on, only what every side has seen is shown.
    """
    if side and everything:
        raise click.UsageError("give only one of --side and --all")
    save = read_save(path)
    start = start_game(reader.take_up(open_project(rules) if rules else unpack(save.header.sources)), save.header.terms)
    if side is not None:
        check_side(start.program.schema, side)
    replay, slips = Replay(start, save.entries, own=not rules, detours=save.detours), list[Slip]()
    game = replay.game
    with progress_when_slow(reader.say(T.READING_MOVES)) as progress:
        moves = replay.steps() if rules else recovering(replay, slips)
        stopped, faults = _play_through(game, (progress(replay.at, len(save.entries)) for _ in moves))
    if game.waiting:
        faults += [_endless(entry) for entry in save.entries if isinstance(entry, saves.Abandoned)]
    companion = read_companion(path)
    # A game with seats that has met a fault will be taken back and go on, and it is a player who looks for the cause.
    is_stopped = digest.verdict(game) if companion.seats else game.waiting is None or faults
    resigned = None if rules else companion.resigned
    still_on = start.has_secrets and not (is_stopped or resigned)
    view = View(game, side or (PUBLIC if still_on and not everything else None))
    resignation = resigned and reader.say(SeatPhrase.RESIGNED, side=reader.narrator(game, view).voice.side(resigned))
    if as_json:
        output.emit(_document(view, slips, stopped, faults) | ({"verdict": resignation} if resignation else {}))
    else:
        _tell(view, slips, stopped, faults, full, resignation)
    return 1 if faults or stopped or slips else 0


def _play_through(game: Game, moves: Iterable[None]) -> tuple[ReplayMismatch | None, list[Diagnostic]]:
    """Where the rules stop following the save, if they do, and what went wrong in the game itself."""
    stopped, faults = None, list[Diagnostic]()
    try:
        for _ in moves:
            faults = faults or _broken(game)
    except ReplayMismatch as mismatch:
        stopped = mismatch
    if failure := digest.failure(game):
        faults += failure.diagnostics
    return stopped, faults


def _broken(game: Game) -> list[Diagnostic]:
    try:
        at_rest = isinstance(game.now.stop, Decision | Selection | Entry | Ended) and not game.start.terms.table
        broken = broken_invariant(game.start.program, game.world) if at_rest else None
    except RulesError as error:
        return list(error.diagnostics)
    return list(broken.diagnostics) if broken else []


def _endless(entry: saves.Abandoned) -> Diagnostic:
    message = f"the game had not ended after {entry.moves:,} moves"
    return Diagnostic(message, fix="look for a loop that never ends", code=Code.LIMIT)


def _document(
    view: View, slips: list[Slip], stopped: ReplayMismatch | None, faults: list[Diagnostic]
) -> dict[str, Any]:
    stop, narrator = view.game.now.stop, reader.narrator(view.game, view)
    return {
        "finished": isinstance(stop, Ended),
        "result": stop.result if isinstance(stop, Ended) else None,
        "phase": view.phase(),
        "waiting_for": asked_of(view.game),
        "state": summaries.state_seen(view),
        "units": summaries.units_seen(view),
        "markers": view.markers(),
        "trace": list(position.trace(view.history())),
        "log": [entry_as_json(entry) for entry in narrator.story()],
        "verdict": narrator.verdict(),
        "failures": faults,
        "stopped": stopped and {"step": stopped.step, "entry": saves.as_json(stopped.entry), "message": str(stopped)},
        "recoveries": [digest.slip_text(slip) for slip in slips],
    }


def _tell(
    view: View,
    slips: list[Slip],
    stopped: ReplayMismatch | None,
    faults: list[Diagnostic],
    full: bool,
    resignation: str | None,
) -> None:
    game, seen = view.game, view.history()
    inspection.introduce(game.start)
    reader.credit()
    if view.side == PUBLIC:
        output.say(reader.say(T.STILL_ON), dim=True)
    narrator = None if reader.is_author() else reader.narrator(game, view)
    if narrator:
        story_output.tell(narrator.story(), working=full, depth=1)
    else:
        output.tell(narrate(seen, game.start.program.schema) if full else digest.digest(game.start, seen, answers=True))
    output.say()
    for slip in slips:
        output.say(digest.slip_text(slip), fg="yellow")
    output.diagnose(faults)
    if stopped:
        output.say(f"The replay stops here: {stopped}.", bold=True, fg="red")
    elif resignation:
        output.say(resignation, bold=True)
    elif verdict := digest.verdict(game):
        output.say((narrator and narrator.verdict()) or in_english(verdict), bold=True)
    elif game.waiting and not faults:
        phase, side = " > ".join(view.phase()), asked_of(game)
        if narrator:
            heading = narrator.heading()
            phase, side = heading.text if heading else "", side and narrator.voice.side(side)
        who = side or reader.say(T.THE_PLAYERS)
        output.say(reader.say(T.STANDS_IN if phase else T.STANDS, phase=phase, side=who), bold=True)
