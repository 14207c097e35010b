"""The FF:GD rulebooks: that they are whole, that they keep secrets, and that games end."""

import functools
import re
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.analysis.diff.errata import find_errata, list_differences
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.cli.repl.play.inspection import state_seen, units_seen
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.pauses import Draw, Roll
from rulesdsl.play.bots.answering import LOOKAHEAD, bot_answer
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.policies.random_answers import random_answer
from rulesdsl.play.questions.answers import chance_answer
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views import position
from rulesdsl.play.views.side_view import View, asked_of
from rulesdsl.project.project import Project
from tests.books import finished
from tests.games import game_of, random_moves, typed

RULEBOOKS = Path(__file__).parents[2] / "rulebooks"
# Each printed rule, and how many lettered statements it makes; 0 if it is one statement with no letter.
RULES = {
    "41": 0, "41.1": 0, "41.11": 3, "41.12": 0, "41.2": 0, "41.31": 0, "41.32": 0, "41.3": 0, "42.1": 0, "42.2": 6,
    "42.3": 3, "42.4": 3, "42.41": 2, "42.5": 4, "42.6": 3, "42.7": 5, "42.8": 8, "42.81": 2, "43": 0, "43.1": 4,
    "43.2": 4, "43.3": 4, "43.4": 7, "43.5": 5, "43.6": 5, "44.1": 3, "44.2": 4, "44.3": 4, "44.4": 3, "44.5": 3,
    "44.6": 2, "44.7": 4, "44.8": 2, "44.9": 4, "44.10": 5, "44.11": 4, "44.12": 4, "44.13": 4, "44.14": 2,
    "44.15": 4, "44.16": 4, "44.17": 5, "44.18": 3, "45.1": 3, "45.21": 5, "45.22": 4, "45.23": 4, "45.31": 5,
    "45.32": 3, "45.4": 9, "45.5": 0, "45.6": 4, "45.7": 4, "50": 0, "50.1": 0, "50.2": 4, "50.breeze": 0,
    "50.confusion.": 2, "50.corps.": 2, "50.cunning": 0, "50.dash.": 2, "50.dogfight.": 2, "50.promotion.": 2,
    "50.hero.": 3, "50.interrogation.": 2, "50.logistics": 0, "50.medic": 0, "50.reserves.": 5, "50.snapshot.": 2,
    "50.steady.": 2, "50.malfunction.": 3, "60": 2, "60.1": 2, "60.21": 0, "60.22": 0, "60.23": 0, "60.3": 0,
    "60.31": 0, "60.32": 2, "60.33": 0, "60.34": 2, "60.35": 3, "60.36": 0, "60.37": 2, "60.38": 3, "60.39": 0,
    "60.4": 0, "60.5": 4, "60.51": 2, "60.52": 2, "60.53": 2, "60.6": 0, "60.7": 0,
}  # fmt: skip
STATEMENTS = {rule + letter for rule, count in RULES.items() for letter in "abcdefghi"[:count] or [""]}
project, load = functools.cache(Project), functools.cache(rulesdsl.load)


def test_every_statement_is_cited_and_reached_or_else_explained(cli):
    reports = [cli("test", book, "--coverage", "--json").json for book in ("ffgd", "ffgd_events")]
    cited = {rule for report in reports for rule in report["cited"]}
    readme = (RULEBOOKS / "ffgd" / "README.md").read_text(encoding="utf-8")
    assert len(STATEMENTS) == 257
    assert STATEMENTS - cited == {"41", "41.2", "41.12"}
    assert all(f"| `{rule}` |" in readme for rule in STATEMENTS - cited)
    assert [gap for report in reports for gap in report["unreached"] if not gap["reason"]] == []


def test_the_diff_from_the_core_lists_what_the_exclusive_rules_change():
    core, whole = project("ffgd_core"), project("ffgd")
    versions = Versions(core.book, whole.book)
    found = find_errata(core, whole, versions, list_differences(core, whole, versions), [])
    changes = {each.name: str(each.how) for each in found.changes}
    changed = "Terrain activation_factor melee_shift cover barrage_modifier accuracy_modifier sees entry_cost"
    assert {changes[name] for name in changed.split()} == {"changed"}
    assert {changes[name] for name in ("Act.enter.bog", "direct_fire.special", "barrage.preplan")} == {"added"}
    assert not {"pay", "initiative_holder", "range_bands"} & changes.keys()


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("random_cubes=8", "there are only 10 order cubes"), ("t34.copies=0", "more units than the counter mix has")],
)
def test_a_scenario_cannot_use_more_than_is_in_the_box(setting, reason):
    assert finished(project("ffgd_demo"), "set_up", setting, scenario="intro").refused == reason


@pytest.mark.parametrize(
    ("book", "scenario", "games"), [("ffgd_demo", "intro", 10), ("ffgd_demo+ffgd_events", "station", 1)]
)
def test_random_games_end_cleanly(cli, tmp_path, book, scenario, games):
    flags = "--scenario", scenario, "-n", str(games), "--seed", "1", "--saves", str(tmp_path), "--json"
    report = cli("fuzz", book, *flags).json
    assert (report["games"], report["failures"]) == (games, [])


@pytest.mark.parametrize(("rolls", "looker", "card"), [((3, 3), "german", "ptrd"), ((2, 5), "soviet", "stuka")])
def test_an_interrogation_shows_one_hand_to_the_higher_roll_or_on_a_tie_the_leader(rolls, looker, card):
    values = {"leader": "german", "hand.german": ["stuka"], "hand.soviet": ["ptrd"]}
    run = load("ffgd_events").start("interrogate", values)
    for face in rolls:
        run.answer(face)
    (said,) = (event for event in run.trace if event["kind"] == "say")
    assert said["to"] == looker and card in said["text"]


# Secrets. Twin games differ only in a Soviet secret, and the German is shown the same in both.


def shown(view):
    history = view.history()
    return {
        "state": state_seen(view),
        "units": units_seen(view),
        "markers": view.markers(),
        "trace": list(position.trace(history)),
        "lines": list(narrate(history, view.game.start.program.schema)),
    }


def twins(seed, hands, mined):
    """The intro, just after set-up. `mined` is the marker that conceals the mines; the other hides a squad."""
    games = []
    for hand, mines in zip(hands, mined, strict=True):
        hideout = {"Sighting_1": "Sighting_2", "Sighting_2": "Sighting_1"}[mines]
        game = game_of(project("ffgd_demo"), "random_assets.soviet=3", "panzer.hex=0701", seed=seed)
        typed(game, 4, 6, 7, 10, "medium_battery", "heavy_battery", *hand, "0502", "0504", mines, hideout, hideout)
        games.append(game)
    return games


def in_step(games, seed):
    """Yields each question, then answers it alike in both. The Soviet plays no card and shows no marker."""
    dice, first = Dice.seeded(seed), games[0]
    while (pause := first.waiting) is not None:
        yield pause
        if pause.site.routine == "draw_assets" and asked_of(first) == "soviet":
            answer = next(card for card in pause.items if card in games[1].waiting.items)
        elif isinstance(pause, Roll | Draw):
            answer = chance_answer(pause, dice)
        elif pause.side == "soviet" and pause.site.routine in ("react", "carry_out"):
            answer = None
        else:
            answer = random_answer(pause, first.world, dice)
        for game in games:
            game.answer(answer)


HANDS = ("counterbattery", "ptrd", "commissar"), ("fighter", "demolitions", "light_mortars")
MARKERS = "Sighting_1", "Sighting_2"


def test_the_german_cannot_tell_a_hand_of_reactions_from_a_hand_of_orders():
    offers = set()
    for seed in range(2):
        games = twins(seed, HANDS, [MARKERS[0]] * 2)
        one, other = (View(game, "german") for game in games)
        for pause in in_step(games, seed):
            assert repr(one.request()) == repr(other.request())
            assert asked_of(games[0]) == asked_of(games[1])
            if pause.site.routine == "react" and pause.side == "soviet":
                offers.update(pause.options)
        assert shown(one) == shown(other)
        assert shown(View(games[0], "soviet")) != shown(View(games[1], "soviet"))
    assert offers >= set(HANDS[0])


@pytest.mark.parametrize("seed", range(2))
def test_the_german_cannot_tell_mines_from_a_hidden_squad_until_one_is_revealed(seed):
    games = twins(seed, [HANDS[0]] * 2, MARKERS)
    one, other = (View(game, "german") for game in games)
    moves = 0
    for _ in in_step(games, seed):
        if any(
            getattr(event, "site", None) and event.site.routine == "reveal" for event in games[0].moments[-1].events
        ):
            for game in games:
                game.go_back(len(game.moments) - 2)
            break
        assert repr(one.request()) == repr(other.request())
        moves += 1
    assert moves > 10
    assert shown(one) == shown(other)
    assert shown(View(games[0], "soviet")) != shown(View(games[1], "soviet"))


def test_the_german_bot_chooses_alike_whatever_the_soviet_hides():
    games, compared = twins(2, HANDS, MARKERS), 0
    for pause in in_step(games, 2):
        if asked_of(games[0]) == "german" and not isinstance(pause, Draw):
            assert bot_answer(games[0], LOOKAHEAD) == bot_answer(games[1], LOOKAHEAD)
            compared += 1
        if compared == 6:
            break
    assert compared == 6


def test_each_side_is_told_every_attack_and_every_card_played():
    game = game_of(Project("ffgd_demo"), seed=2)
    list(random_moves(game, 2))

    def deeds(side):
        story = Narrator(game, View(game, side)).story()
        return [each.text for each in story if re.search(r" (fires|reacts|plays|is eliminated|is broken)\b", each.text)]

    assert len(deeds(None)) > 5 and deeds("german") == deeds(None) == deeds("soviet")
