"""`rulesdsl play`: plays a whole game at the terminal."""

import contextlib
import glob
import os

import attrs
import click

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.base.shell import command_line
from rulesdsl.cli import options, output, reader
from rulesdsl.cli.progress import progress_when_slow
from rulesdsl.cli.repl.loop import Quit
from rulesdsl.cli.repl.play import inspection
from rulesdsl.cli.repl.play.dialogue import converse
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.formats import companions, save_files, saves
from rulesdsl.formats.save_files import SaveFile
from rulesdsl.play.bots.answering import LOOKAHEAD
from rulesdsl.play.bots.declarations import has_score
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.play.log import digest
from rulesdsl.play.saves.packed_rules import pack, save_stem
from rulesdsl.play.saves.reopening import reopen
from rulesdsl.play.seats import read_seats
from rulesdsl.project.project import Project
from rulesdsl.project.revisions import open_project
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T


@click.command("play")
@options.together(click.argument("book", metavar="BOOK|SAVE"), options.settings, options.scenario)
@click.option("--bot", "bots", multiple=True, metavar="SIDE[=KIND]", help="A bot plays SIDE: lookahead, or random.")
@click.option("--table", is_flag=True, help="Go with a cardboard game: steps that need the map are left to you.")
@click.option("--own-dice/--auto-dice", default=None, help="Type in your rolls and draws, as is usual with --table.")
@click.option("--save", "path", metavar="FILE", help="Where to save. Default: a new file in this folder.")
@click.option("--no-save", is_flag=True, help="Keep no save.")
@click.option("--resume", "resuming", is_flag=True, help="Go on with BOOK's latest save in this folder.")
@options.together(options.seed, options.limits, reader.options, options.no_colour)
def command(
    book: str,
    settings: tuple[str, ...],
    scenario: str | None,
    bots: tuple[str, ...],
    table: bool,
    own_dice: bool | None,
    path: str | None,
    no_save: bool,
    resuming: bool,
    seed: int | None,
    limits: Limits,
) -> int:
    """Play a whole game, or go on with a saved one.

    Every decision is saved as it is made. Type `help` at any prompt.
    """
    terms = saves.Terms(None, settings, seed, table, {}, limits)
    if path and no_save:
        raise click.UsageError("give only one of --save and --no-save")
    save_file: SaveFile | None
    if save_files.is_save(book) or resuming:
        if terms != saves.Terms(limits=limits) or scenario or path or no_save:
            raise click.UsageError("a saved game keeps its own terms: only --bot, the dice and --limit can be changed")
        game, save_file = _resume(book if save_files.is_save(book) else _latest_save(open_project(book)))
    else:
        project = reader.take_up(open_project(book))
        terms = attrs.evolve(
            terms, scenario=choose_scenario(project, scenario), bots=read_seats(project.schema, {}, bots)
        )
        game, save_file = _begin(project, terms, None if no_save else path or _new_name(project))
    with contextlib.closing(save_file) if save_file else contextlib.nullcontext():
        terms = game.start.terms
        seats = read_seats(game.start.program.schema, terms.bots, bots)
        screen = Screen(game, seats, terms.table if own_dice is None else own_dice, save_file)
        _welcome(screen, save_file)
        try:
            converse(screen)
        except Quit:
            pass
        finally:
            if save_file:
                flags = ["--language", language] if (language := reader.wanted_language()) else []
                phrase, verb = (T.SAVED_UNFINISHED, "play") if game.waiting else (T.SAVED_FINISHED, "replay")
                output.say(reader.say(phrase, command=command_line(verb, str(save_file.path), *flags)), dim=True)
    return 2 if digest.failure(game) else 0


def _begin(project: Project, terms: saves.Terms, path: str | None) -> tuple[Game, SaveFile | None]:
    start = start_game(project, terms)
    save_file = save_files.create(path, saves.Header(terms, pack(project))) if path else None
    inspection.introduce(start)
    return Game(start, save_file.add) if save_file else Game(start), save_file


def _resume(path: str) -> tuple[Game, SaveFile]:
    if companions.read_companion(path).seats:
        fix = f"go on with `rulesdsl serve`; or delete `{companions.path_of(path)}`, which ends its links and messages"
        raise RulesError(Diagnostic(f"`{path}` is played apart, and here every side would be shown", fix=fix))
    with progress_when_slow(reader.say(T.READING_MOVES)) as progress:
        game, save_file, _, slips = reopen(path, progress, options.limits_given())
    reader.take_up(game.start.project)
    inspection.introduce(game.start)
    for slip in slips:
        output.say(digest.slip_text(slip), fg="yellow")
    output.say(reader.say(T.RESUMED))
    return game, save_file


def _new_name(project: Project) -> str:
    return save_files.unused_name(os.curdir, save_stem(project))


def _latest_save(project: Project) -> str:
    found = glob.glob(f"{save_stem(project)}-[0-9]*{saves.SUFFIX}")
    if not found:
        raise RulesError(Diagnostic(f"this folder has no save of `{project.spec}`", fix="name the save's file instead"))
    return max(found, key=os.path.getmtime)


def _welcome(screen: Screen, save_file: SaveFile | None) -> None:
    schema = screen.game.start.program.schema
    you = T.YOU if len(screen.people) == 1 else T.A_PERSON
    bots = {side: T.LOOKAHEAD_BOT if bot == LOOKAHEAD else T.RANDOM_BOT for side, bot in screen.bots.items()}
    seats = ((screen.side_name(side), reader.say(bots.get(side, you))) for side in schema.sides.members)
    output.say(reader.hints(reader.say(Phrase.TOPIC, topic=side, comment=player) for side, player in seats))
    reader.credit()
    if LOOKAHEAD in screen.bots.values() and not has_score(schema):
        output.say(reader.say(T.NO_SCORE), fg="yellow")
    saving = reader.say(T.SAVING_TO, path=save_file.path) if save_file else reader.say(T.NOT_SAVING)
    output.say(reader.say(T.PLAY_WELCOME, saving=saving) if screen.people else saving, dim=True)
