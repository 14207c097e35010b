"""Building an action menu in the large scenario of `gts_demo`, beside the same in its teaching scenario.

Each scenario is played at random, traced as `play` runs it, and its first action menus are kept with their positions.
The figure is the mean time to build one of those again: every action tested, down to one legal target of each.
"""

from benchmarks.ratios import Ratio, Work, best_times, within
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision
from rulesdsl.formats.saves import Terms
from rulesdsl.play.bots.answering import RANDOM
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.play.seats import Seats
from rulesdsl.project.project import Project

MENUS = 40  # few enough for one teaching game


def building(project: Project, scenario: str) -> Work:
    game = Game(start_game(project, Terms(scenario=choose_scenario(project, scenario), seed=0)))
    seats = Seats(game, dict.fromkeys(project.schema.sides.members, RANDOM), own_dice=False)
    menus = []
    while len(menus) < MENUS:
        pause = game.waiting
        if isinstance(pause, Decision) and str(pause.type).endswith("Order.kind"):
            menus.append((game.world.fork(), game.machine.asked_from, pause.options))
        if not seats.move_unasked():
            raise AssertionError(f"{scenario} ended after {len(menus)} menus")

    def work() -> None:
        for world, frame, options in menus:
            world.fuel = world.base.limits.work
            assert Machine(game.start.program, world, frame).advance().options == options

    return work


def ratios() -> list[Ratio]:
    project = Project("gts_demo")
    large, small = best_times(building(project, "river"), building(project, "intro"))
    work = "an action menu in gts_demo's river"
    return [Ratio(work, "the same in its intro", large / MENUS, small / MENUS, within(10))]
