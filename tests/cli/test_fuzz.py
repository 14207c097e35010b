import json

import pytest

from rulesdsl.base.bundled import RULEBOOKS

LONG_GAME = """
state level: Int = 0
{}
sequence game():
    phase only:
        for n in 1..30:
            if ask player "Climb?": level += roll d6
            {}
"""


@pytest.mark.parametrize(
    ("declared", "line", "kind", "message"),
    [
        ("", "if level >= 6: level = floor(1 / (level - level))", "run-time error", "division by zero"),
        ("", 'if level >= 6: level = choose player "Which?" from [k for k in 1..0]', "dead end", "nothing to choose"),
        ("", 'require level < 6 else "too high"', "refusal", "too high"),
        ('invariant level < 6 else "too high"', "pass", "broken invariant", "too high"),
        ("", "while level >= 6: level = 6", "never ends", "units of work"),
    ],
)
def test_each_failure_is_reported_once_with_a_short_save_that_reproduces_it(
    cli, write_book, tmp_path, declared, line, kind, message
):
    book = write_book(LONG_GAME.format(declared, line))
    found = cli("fuzz", book, "-n", 30, "--seed", 1, "--saves", tmp_path / "out", "--limit", "work=5000", "--json")
    (failure,) = found.json["failures"]
    assert (found.status, found.json["games"], failure["kind"], failure["games"]) == (1, 30, kind, 30)
    assert message in failure["message"]
    assert failure["moves"] <= 4  # two climbs at most
    book.unlink()
    replayed = cli("replay", failure["save"], "--json")
    assert replayed.status == 1
    assert message in replayed.json["failures"][0]["message"]


def test_a_failure_is_shortened_below_any_game_that_was_played(cli, write_book, tmp_path):
    book = write_book(
        """
sequence game() -> Number:
    phase only:
        while (ask player "Wait?" as 0..40) > 0: pass
        return 1 / (roll d2 * 0)
"""
    )
    (failure,) = cli("fuzz", book, "-n", 1, "--seed", 2, "--saves", tmp_path, "--json").json["failures"]
    assert failure["moves"] == 2


def test_a_game_that_never_ends_is_a_failure(cli, write_book, tmp_path):
    book = write_book("sequence game():\n    phase only:\n        while roll d6 < 7: pass\n")
    found = cli("fuzz", book, "-n", 2, "--saves", tmp_path, "--limit", "pauses=900", "--json")
    (failure,) = found.json["failures"]
    assert (found.status, failure["kind"]) == (1, "never ends")
    assert "had not ended" in cli("replay", failure["save"]).out


def test_an_invariant_is_checked_at_the_end_too(cli, write_book, tmp_path):
    book = write_book('state n: Int = 0\ninvariant n == 0 else "moved"\nsequence game():\n    phase only: n = 1\n')
    assert cli("fuzz", book, "-n", 1, "--saves", tmp_path).status == 1


def test_steps_never_reached_are_listed_and_are_no_failure(cli, write_book):
    book = write_book(
        """
flowchart unused():
    step apart: pass
sequence game():
    phase usual: return
    phase never: pass
"""
    )
    found = cli("fuzz", book, "-n", 5, "--json")
    assert (found.status, found.json["failures"], found.json["unreached"]) == (0, [], ["game.never"])


def test_open_rules_are_refused_with_a_list_of_all_that_is_open(cli, write_book):
    book = write_book(
        """
chart losses(die: d6) -> Int
define brave() -> Bool asks "Brave?"
sequence game() -> Int:
    phase first: manual "Set up"
    phase second: return losses(roll d6) if brave() else 0
"""
    )
    for command in ["fuzz", book], ["play", book, "--bot", "player", "--no-save"]:
        found = cli(*command)
        assert found.status == 2
        assert all(
            each in found.err for each in ("Open charts: `losses`", "Judgements: `brave`", "steps: `game.first`")
        )


def test_the_same_seed_gives_the_same_games_and_a_book_may_need_no_scenario(cli):
    one, other = (cli("fuzz", "duel.rules", "-n", 50, "--seed", 4, "--json").out for _ in range(2))
    assert one == other
    assert sum(each["count"] for each in json.loads(one)["results"]) == 50


def test_simulating_a_game_starts_from_the_scenario_called_intro(cli):
    assert cli("simulate", "ford.rules", "game", "-n", 3, "--choices", "random").status == 0


@pytest.mark.parametrize("book", ["ford.rules", *sorted(path.name for path in RULEBOOKS.glob("*_demo"))])
def test_random_games_of_every_demo_end_well(cli, tmp_path, book):
    found = cli("fuzz", book, "-n", 15, "--seed", 1, "--saves", tmp_path, "--json")
    assert (found.status, found.json.get("games"), found.json.get("failures")) == (0, 15, [])


def test_some_players_press_on_where_even_play_would_stop(cli, write_book):
    """Even play says yes thirty times running in one game of a thousand million."""
    book = write_book(
        """
sequence game():
    phase climb:
        for n in 1..30:
            if not ask player "Go on?": return
    phase summit: pass
"""
    )
    assert cli("fuzz", book, "-n", 100, "--seed", 1, "--json").json["unreached"] == []


def test_some_players_march_on_the_enemy(cli, write_book, tmp_path):
    """Only a walk that takes the one hex towards the enemy twenty-eight times running gets there."""
    (tmp_path / "road.yaml").write_text(
        "map: {columns: 1, rows: 30}\n"
        "units: [{id: a, kind: Squad, side: red, hex: 0101}, {id: b, kind: Squad, side: blue, hex: 0130}]\n"
    )
    book = write_book(
        """
sides red, blue
unit Squad
scenario intro: "road.yaml"
sequence game():
    phase march:
        let squads = every(Squad)
        for n in 1..28: squads[0].hex = choose red "Where?" from neighbors(squads[0].hex)
        if distance(squads[0].hex, squads[1].hex) > 1: return
    phase contact: pass
"""
    )
    assert cli("fuzz", book, "-n", 100, "--seed", 1, "--json").json["unreached"] == []


def test_players_who_lean_away_from_the_end_do_not_make_a_game_endless(cli, write_book, tmp_path):
    book = write_book(
        """
sequence game():
    phase only:
        let stops = 0
        while stops < 3: stops = 0 if ask player "Go on?" else stops + 1
"""
    )
    found = cli("fuzz", book, "-n", 30, "--seed", 1, "--limit", "pauses=2000", "--saves", tmp_path, "--json")
    assert found.json["failures"] == []


COSTLY_GAME = """
flowchart moves():
    step move:
        for unit in 1..3:
            while ask player "Move again?": let cost = sum(n * unit for n in 1..2000)
sequence game() -> Int:
    let turn = 0
    phase first: moves()
    phase second: moves()
    phase last:
        turn += {}
        if turn < 5: goto first
        return turn
"""


def test_a_game_with_costly_moves_is_played_to_its_end(cli, write_book, tmp_path):
    arguments = write_book(COSTLY_GAME.format(1)), "--seed", 1, "--limit", "pauses=300", "-n", 3, "--json"
    assert (
        cli("simulate", arguments[0], "game", *arguments[1:], "--choices", "random").status == 2
    )  # it is past the limit
    found = cli("fuzz", *arguments, "--saves", tmp_path)
    assert (found.status, found.json["results"]) == (0, [{"value": 5, "count": 3}])


def test_an_endless_game_is_blamed_on_what_it_never_left(cli, write_book, tmp_path):
    book = write_book(COSTLY_GAME.format(0))
    found = cli("fuzz", book, "-n", 2, "--seed", 1, "--limit", "pauses=1000", "--saves", tmp_path)
    assert found.status == 1
    assert "(in `game`)" in found.out and "moves.move" not in found.out and "may be endless, or only long" in found.out
