"""Ten times the rules, the units or the moves, beside one time: the time, and the most memory held at once.

rules  load, check and lower a generated rulebook, with no cache. Each chapter has every usual kind of declaration.
units  read a scenario, then play one turn as `play` does, in which every unit is moved, marked and rolled for.
moves  play a game of 20 units as `play` does, for ten times as many turns.

Games are played by two bots, with a journal on disk and each side's story told after every move.
"""

import contextlib
import functools
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.ratios import Ratio, Work, best_times, collecting_seldom, peak_bytes, within
from benchmarks.runs import ROOT
from rulesdsl.base.read_once import forget_files
from rulesdsl.engine.pauses import Ended
from rulesdsl.engine.program import Mode
from rulesdsl.formats import save_files, saves
from rulesdsl.play.bots.answering import RANDOM
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import start_game
from rulesdsl.play.log.digest import digest
from rulesdsl.play.saves.packed_rules import pack
from rulesdsl.play.seats import Seats
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

BOOK = str(ROOT / "grown.rules")

OPENING = """rulebook grown
sides red, blue
unit Squad:
    morale: 0..9 = 5
menu Order(squad: Squad):
    require not squad.removed else "it is gone"
"""
CHAPTER = """
enum Result{n}: miss{n}, pin{n}, kill{n} "Results" @{n}.1
const limit{n} = {n} @{n}.2
state used{n}: Int per Side = 0 @{n}.2
marker pinned{n} on Squad until attack{n} "Pinned" @{n}.3
unit Special{n} is Squad:
    rating: 0..9 = 1

table fire{n}(morale: 0..9, total: Int) -> Result{n} "Fire" @{n}.4:
    | morale \\ total | <=2     | 3-4     | 5+      |
    | 0-4            | miss{n} | pin{n}  | kill{n} |
    | 5-9            | miss{n} | miss{n} | pin{n}  |

define ready{n}(squad: Squad) -> Bool "Ready" @{n}.5 asks "Is {{squad}} ready?":
    return not squad.pinned{n} and used{n}[squad.side] < limit{n} + count(every(Special{n}))

modifiers shifts{n}(squad: Squad) "Modifiers" @{n}.6:
    +1 "ready" if ready{n}(squad)
    -1 "shaken" if squad.morale < 3

flowchart attack{n}(squad: Squad) -> Bool "An attack" @{n}.7:
    step throw "Roll":
        used{n}[squad.side] += 1
        match fire{n}(squad.morale, roll d6 + shifts{n}(squad)):
            miss{n}: return false
            pin{n}: squad.pinned{n} = true
            kill{n}: goto loss
    step again "Once more":
        return ask squad.side "Again?" and attack{before}(squad)
    step loss "A loss":
        remove squad
        return true

on after attack{n}.throw as note{n} "Tell the players":
    say "{{squad}} is under fire"

action Order.order{n}(target: Squad from every(Squad)) "An order" @{n}.8:
    require ready{n}(squad) and target != squad else "not now"
    attack{n}(target)

example "A low roll misses ({n})" @{n}.7:
    given ready{n} = false
    rolls 1
    expect not attack{n}(new Squad())
"""

GAME = """rulebook grown
sides red, blue
unit Squad:
    morale: 0..9 = 5
marker moved on Squad until game.orders
secret marker fatigue on Squad: Int = 0
state turn: Int = 1
state last_turn: Int

menu Order(squad: Squad):
    require not squad.moved else "it has moved"
action Order.march(to: Hex from neighbors(squad.hex)) "March":
    require count(units_in(to, Squad)) < 2 else "the hex is full"
    squad.hex = to
    if roll d10 > squad.morale: squad.fatigue += 1
action Order.rest() "Rest":
    squad.fatigue = 0

sequence game():
    phase orders "Orders":
        for squad in every(Squad):
            do choose squad.side "An order for {squad}" from Order(squad)
            squad.moved = true
    phase next "The next turn" if turn < last_turn:
        turn += 1
        goto orders
"""


def loading(chapters: int) -> Work:
    text = OPENING + "".join(CHAPTER.format(n=n, before=max(1, n - 1)) for n in range(1, chapters + 1))

    def work() -> None:
        forget_files()
        Project(BOOK, Memory({BOOK: text}, DISK)).program(Mode(traced=True))

    return work


@functools.cache
def _game() -> Project:
    return Project(BOOK, Memory({BOOK: GAME}, DISK))


def scenario_of(units: int, turns: int) -> saves.ScenarioFile:
    lines = [f"map: {{columns: 99, rows: {units // 33 + 3}}}", f"state: {{last_turn: {turns}}}", "units:"]
    for n in range(units):
        place = f"{n % 33 * 3 + 1:02}{n // 33 + 1:02}"
        lines.append(f"  - {{id: u{n}, kind: Squad, side: {('red', 'blue')[n % 2]}, hex: {place}}}")
    return saves.ScenarioFile("grown.yaml", "\n".join(lines))


def playing(units: int, turns: int) -> Work:
    project, terms = _game(), saves.Terms(scenario=scenario_of(units, turns), seed=0)
    sides = project.schema.sides.members

    def work() -> None:
        forget_files()
        with tempfile.TemporaryDirectory() as folder:
            journal = save_files.create(str(Path(folder, "game")), saves.Header(terms, pack(project)))
            with contextlib.closing(journal):
                game = Game(start_game(project, terms), journal.add)
                seats, told = Seats(game, dict.fromkeys(sides, RANDOM), own_dice=False), 0
                while seats.move_unasked():
                    for view in map(seats.view_of, sides):
                        list(digest(game.start, view.history(told), answers=True))
                        view.phase()
                        view.request()
                    told = len(game.moments)
        assert isinstance(game.now.stop, Ended), game.now.stop

    return work


def _tenfold(what: str, sized: Callable[[int], Work], size: int, things: str) -> list[Ratio]:
    large, small = sized(10 * size), sized(size)

    def ten_small() -> None:  # so that both sides are as likely to be disturbed
        for _ in range(10):
            small()

    long, short = best_times(large, ten_small, rounds=3)
    work, beside = f"10× the {what}: {10 * size:,} {things}", f"{size:,} {things}"
    return [
        Ratio(f"{work}, time", beside, long, short / 10, within(12)),
        Ratio(f"{work}, memory", beside, peak_bytes(large), peak_bytes(small), within(12), "bytes"),
    ]


@collecting_seldom()
def ratios() -> list[Ratio]:
    return [
        *_tenfold("rules", loading, 20, f"chapters of {CHAPTER.count(chr(10))} lines"),
        *_tenfold("units", lambda units: playing(units, 1), 200, "units"),
        *_tenfold("moves", lambda turns: playing(20, turns), 10, "turns of 20 units"),
    ]
