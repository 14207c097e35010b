"""A run that remembers is held to the same run with nothing remembered, through undos, forks, edits and views."""

import functools
import itertools
import random
from pathlib import Path

import pytest

from rulesdsl.engine import machine as machines
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.lower import sharing
from rulesdsl.engine.memo import NO_MEMO, Memo, Shelving
from rulesdsl.engine.pauses import Decision, Draw, Roll
from rulesdsl.engine.program import Mode
from rulesdsl.engine.runtime import recall
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.formats.saves import Terms
from rulesdsl.play.bots.answering import RANDOM, bot_answer
from rulesdsl.play.game import Game
from rulesdsl.play.game_start import choose_scenario, start_game
from rulesdsl.play.views.hidden_world import world_seen
from rulesdsl.project.project import Project
from tests.books import project_of

SKIRMISH = Path(__file__).with_name("skirmish.rules").read_text(encoding="utf-8")


def field(seed):
    rng = random.Random(seed)
    hexes = [f"{column:02}{row:02}" for column in range(1, 21) for row in range(1, 13)]
    units = (
        f"  - {{id: u{n}, kind: {'Squad' if n % 5 else 'Truck'}, side: {('red', 'blue')[n % 2]}, band: band_{n // 5}, "
        f"hex: '{rng.choice(hexes[: 60 if n < 20 else None])}'}}\n"
        for n in range(40)
    )
    bands = (f"  - {{id: band_{n}, kind: Band, side: red}}\n" for n in range(9))
    terrain = f"map: {{columns: 20, rows: 12, terrain: {{woods: {rng.sample(hexes, 40)}}}}}\n"
    return f"{terrain}records:\n{''.join(bands)}units:\n{''.join(units)}"


@pytest.fixture(scope="module")
def skirmish():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sharing, "_SMALLEST", 0)  # so that every define is remembered
        project = project_of(SKIRMISH, field=field(1))
        project.program(Mode(traced=True)), project.program(Mode())
    return project


@pytest.fixture(autouse=True)
def _note_every_call(monkeypatch):
    monkeypatch.setattr(recall, "_LEAST_WORK", 0)


def forgetting(monkeypatch):
    monkeypatch.setattr(Shelving, "new_memo", lambda self: NO_MEMO)


def seen_by(game, side):
    """What a define gives on a side's view, or that it needs something hidden."""
    program, world = game.start.program, world_seen(game.world, side)
    try:
        return machines.call(program, world, program.function("armed"), ("u1", "u3"))
    except (RunError, TypeError) as error:
        return type(error)


def wandering(project, scenario, seed, moves, edits=()):
    """All that happens in a game that is played at random, undone, forked and corrected."""
    game, rng = Game(start_game(project, Terms(choose_scenario(project, scenario), seed=seed))), random.Random(seed)
    twin, story = game.fork(), []
    for _ in range(moves):
        luck = rng.random()
        if game.waiting is None or luck < 0.04:
            game.go_back(max(0, len(game.moments) - 1 - rng.randrange(8)))
        elif luck < 0.07:
            twin = game.fork()
        elif luck < 0.12:
            game, twin = twin, game
        elif luck < 0.15 and edits:
            game.edit([rng.choice(edits)])
            story.append([seen_by(game, side) for side in ("red", "blue")])
        elif isinstance(game.waiting, Roll | Draw):
            game.throw()
        else:
            game.answer(bot_answer(game, RANDOM))
        refused = [(it, why, why.draft) for it, why in game.waiting.refused] if type(game.waiting) is Decision else []
        story.append((game.now.events, game.now.stop, refused))
    return story


def assert_alike(remembered, plain):
    for number, (one, other) in enumerate(zip(remembered, plain, strict=True)):
        assert one == other, f"move {number}"


EDITS = ["u0.steps=3", "u9.hex=0505", "u2.shaken=yes", "stormy=yes", "u27.band=band_0", "led=no", "u1.ammo=2"]


@functools.cache
def sound(skirmish, seed):
    return wandering(skirmish, "field.yaml", seed, 160, EDITS)


@pytest.mark.parametrize("seed", range(4))
def test_every_kind_of_write_drops_what_rested_on_it(skirmish, seed, monkeypatch):
    remembered = sound(skirmish, seed)
    assert not any(isinstance(moment[1], RunError) for moment in remembered)
    forgetting(monkeypatch)
    assert_alike(remembered, wandering(skirmish, "field.yaml", seed, 160, EDITS))


@pytest.mark.parametrize("missed", [".shaken", ".hex", ".band", "@smoky", "$stormy", ".steps"])
def test_the_comparison_would_find_a_result_that_was_kept_too_long(skirmish, missed, monkeypatch):
    def is_found(seed):
        with monkeypatch.context() as patch:
            patch.setattr(Memo, "drop", lambda self, key, drop=Memo.drop: key == missed or drop(self, key))
            faulty = wandering(skirmish, "field.yaml", seed, 160, EDITS)
        return faulty != sound(skirmish, seed)

    assert any(map(is_found, range(4)))


@pytest.mark.parametrize("traced", [False, True])
def test_so_it_is_in_a_world_that_keeps_no_trace(skirmish, traced, monkeypatch):
    """A bot runs the traced program on such a world."""

    def said(seed):
        program, rng, lines = skirmish.program(Mode(traced=traced)), random.Random(seed), []
        monkeypatch.setattr(RunWorld, "record", lambda self, event: lines.append(getattr(event, "text", None)))
        start = program.start("game", {}, skirmish.scenario("field.yaml"))
        machine = machines.Machine(program, RunWorld(start.base), start.frame)
        while isinstance(pause := machine.advance(), Decision | Roll):
            machine = machine.on(machine.world.fork()) if rng.random() < 0.2 else machine
            machine.answer(pause, rng.choice(pause.options) if type(pause) is Decision else (rng.choice(pause.faces),))
        return list(filter(None, lines))

    remembered = [said(seed) for seed in range(3)]
    forgetting(monkeypatch)
    assert all(remembered)
    assert_alike(itertools.chain(*remembered), itertools.chain(*map(said, range(3))))


@pytest.mark.parametrize(("book", "scenario"), [("gts_demo", "river"), ("tcs_demo", "intro"), ("ffgd_demo", "station")])
def test_the_demos_play_alike_with_nothing_remembered(book, scenario, monkeypatch):
    project = Project(book)
    remembered = wandering(project, scenario, 3, 300)
    forgetting(monkeypatch)
    assert_alike(remembered, wandering(project, scenario, 3, 300))


def test_a_search_is_not_made_again_for_a_move_far_away(skirmish):
    program = skirmish.program(Mode())
    world = RunWorld(program.base_world(skirmish.scenario("field.yaml")))
    world.memo = program.shelving.new_memo()
    world.place("u2", "0101")

    def work(far_hex):
        world.place("u3", far_hex)
        fuel = world.fuel
        program.function("places")(world, "u2")
        return fuel - world.fuel

    first, _noted, recalled = work("2012"), work("2011"), work("2010")
    assert recalled * 5 < first
