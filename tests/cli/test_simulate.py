"""Balance studies on the command line. The chances are worked out by hand."""

import csv
import io
import shlex
import subprocess
import xml.etree.ElementTree as xml

import pytest

from rulesdsl.analysis.simulation.trials import Trial

# Red needs `target` or more on a die, and blue a 6 after that. A bold red gets 1 more.
RACE = """sides red, blue
state target: Int = {target}
state rolled: Int = 0
sequence game() -> maybe Side:
    phase attack:
        let bold = ask red "Bold?"
        rolled = roll d6 + (1 if bold else 0)
        if rolled >= target: return red
    phase answer:
        let _ = choose blue "Which?" from [1, 2]
        return blue if roll d6 == 6 else none
"""
SCORE = "define score(side: Side) -> Int:\n    return 0\n"
TIMID = ("--choose", "attack=no", "--choices", "random", "--seed", 1)


@pytest.fixture
def race(write_book):
    return lambda target=5, more="", name="race": write_book(RACE.format(target=target) + more, name)


def holds(found, p):
    return found["low"] < p < found["high"]


def by_value(found):
    return {each["value"]: each for each in found["outcomes"]}


def test_a_game_reports_wins_length_and_each_measure(cli, race):
    found = cli("simulate", race(), "game", *TIMID, "-n", 3000, "--of", "rolled", "--of", "rolled == 1", "--json").json
    wins = by_value(found["result"])
    assert holds(wins["red"], 1 / 3) and holds(wins["blue"], 1 / 9) and holds(wins[None], 5 / 9)
    assert list(by_value(found)) == [1, 2, 3, 4, 5, 6]
    assert found["measures"][0]["name"] == "rolled == 1" and holds(by_value(found["measures"][0])[True], 1 / 6)
    length = found["decisions"]
    numerator, denominator = map(int, length["mean"].split("/"))
    assert (length["least"], length["most"]) == (1, 2) and numerator * 3000 // denominator == 6000 - wins["red"][
        "count"
    ]
    assert found["lead"]["side"] == "red" and found["lead"]["beyond_chance"] and holds(found["lead"], 3 / 4)


def test_a_lead_needs_more_wins_than_a_coin_would_give(cli, race):
    """Five wins of five come up for one side or the other in 2 of 32 studies, and six of six in 2 of 64."""
    leads = [cli("simulate", race(1), "game", *TIMID, "-n", n, "--json").json["lead"] for n in (5, 6)]
    assert [(each["p_value"], each["beyond_chance"]) for each in leads] == [(1 / 16, False), (1 / 32, True)]


def test_a_side_that_never_won_is_listed(cli, race):
    assert "blue 0 ≈0% 0–16.12%" in " ".join(cli("simulate", race(1), "game", *TIMID, "-n", 20).out.split())


def test_bots_play_a_game_that_has_a_score_unless_another_policy_is_given(cli, race):
    book = race(7, SCORE)
    found = cli("simulate", book, "game", "--seed", 1, "--json").json
    assert found["bots"] == {"red": "lookahead", "blue": "lookahead"} and found["n"] == 100
    one = cli("simulate", book, "game", "--bot", "red=random", "-n", 1, "--json").json
    assert one["bots"] == {"red": "random", "blue": "lookahead"}
    assert "bots" not in cli("simulate", book, "game", "--choices", "random", "-n", 1, "--json").json
    unanswered = cli("simulate", book, "game", "--choose", "attack=no")
    assert unanswered.status == 2 and 'nothing answers "Which?"' in unanswered.err and not unanswered.out
    assert "`--bot red`" in cli("simulate", race(), "game").err


def test_choose_comes_before_a_bot(cli, race):
    arguments = "simulate", race(7, SCORE), "game", "--bot", "red", "--bot", "blue=random", "-n", 60, "--seed", 1
    assert "red" in by_value(cli(*arguments, "--json").json)
    assert "red" not in by_value(cli(*arguments, "--choose", "attack=no", "--json").json)


@pytest.mark.parametrize(("secret", "p"), [("", 1), ("secret ", 1 / 2)])
def test_a_bot_cannot_read_a_secret(cli, write_book, secret, p):
    book = write_book(
        f"sides red, blue\n{secret}state coin: Int = 0\nsequence game() -> Side:\n    phase toss: coin = roll d2\n"
        '    phase call: return red if (choose red "Which?" from [1, 2]) == coin else blue\n' + SCORE
    )
    red = by_value(cli("simulate", book, "game", "-n", 200, "--seed", 1, "--json").json)["red"]
    assert red["low"] < p <= red["high"]


def test_a_bot_cannot_read_the_other_sides_sealed_answer(cli, write_book):
    book = write_book(
        "sides red, blue\nsequence game() -> Side:\n    phase guess:\n"
        '        let hid = choose blue "Hide?" from [1, 2]\n'
        '        return red if (choose red "Which?" from [1, 2]) == hid else blue\n' + SCORE
    )
    found = cli("simulate", book, "game", "--bot", "blue=random", "-n", 200, "--seed", 1, "--json").json
    assert holds(by_value(found)["red"], 1 / 2)


def test_a_bots_thinking_leaves_the_dice_of_the_game_alone(cli, race):
    arguments = "simulate", race(1, SCORE), "game", "--of", "rolled", "--choose", "attack=no", "--seed", 1, "--json"
    plain, thought = (cli(*arguments, "target=9", "-n", 50, "--bot", kind).json for kind in ("blue=random", "blue"))
    assert plain["result"] == thought["result"] and plain["outcomes"] == thought["outcomes"]


def test_a_game_that_is_shown_is_the_one_that_was_counted(cli):
    arguments = "simulate", "ford.rules", "game", "turn=4", "--seed", 3, "--of", "[each.hex for each in every(Squad)]"
    counted = cli(*arguments, "-n", 1, "--json").json
    *_, places, _, length = cli(*arguments, "--show", 0).lines
    assert places.endswith(f"[{', '.join(counted['outcomes'][0]['value'])}]")
    assert length == f"length in decisions: {counted['decisions']['most']}"


def test_two_versions_are_compared_game_by_game(cli, race):
    """The erratum turns exactly the rolls of 4 into wins."""
    old, new = race(5, name="old"), race(4, name="revised")
    arguments = "game", *TIMID, "-n", 600, "--of", "rolled", "--json"
    found = cli("simulate", new, *arguments, "--against", old).json
    fours, change = by_value(found)[4]["count"], found["difference"]
    red = by_value(change["result"])["red"]
    assert (change["result"]["differing"], red["gained"], red["lost"]) == (fours, fours, 0)
    assert holds(red, 1 / 6) and change["result"]["beyond_chance"]
    assert (change["differing"], change["mean"], change["beyond_chance"]) == (0, "0", False)
    assert change["decisions"]["beyond_chance"] and change["decisions"]["mean"].startswith("-")
    assert found["against"].items() <= cli("simulate", old, *arguments).json.items()
    told = cli("simulate", new, "game", *TIMID, "--against", old, "--show", change["result"]["first"]).out
    assert told.count("rolled: 0 → 4") == 2 and told.count("the result: red") == 1


def test_versions_that_differ_only_by_luck_are_seldom_told_apart(cli, write_book):
    """Each row is a study of its own, since a version throws `skip` dice first. About 2 of 40 may be false alarms."""
    text = "flowchart f(skip: Int) -> Bool:\n    let _ = [roll d6 for n in 1..skip * 2 + {}]\n    return roll d6 > 3\n"
    old, new = write_book(text.format(0), "old"), write_book(text.format(1), "revised")
    rows = cli("simulate", new, "f", "skip=1..40", "--against", old, "-n", 40, "--seed", 1, "--json").json["rows"]
    assert all(row["difference"]["differing"] for row in rows)
    assert sum(row["difference"]["beyond_chance"] for row in rows) <= 5


def test_a_comparison_reads_as_text_as_a_sheet_and_as_a_chart(cli, race, snapshot, monkeypatch):
    monkeypatch.chdir(race(5, name="old").parent)
    race(4, name="revised")
    arguments = "simulate", "revised.rules", "game", "--against", "old.rules", *TIMID, "-n", 200, "--of", "rolled > 3"
    assert cli(*arguments).out == snapshot
    old, new, change = csv.DictReader(io.StringIO(cli(*arguments, "--csv").out))
    assert [row["rules"] for row in (old, new, change)] == ["old.rules", "revised.rules", "difference"]
    column = "the result: count(red)"
    assert int(change[column]) == int(new[column]) - int(old[column]) > 0 and change["count(true)"] == "0"
    assert "beyond chance" in "".join(xml.fromstring(cli(*arguments, "--svg").out).itertext())


def test_a_sweep_has_a_verdict_for_each_row(cli, race):
    arguments = "simulate", race(), "game", "target=2,7", *TIMID, "-n", 100
    assert [row["lead"]["side"] for row in cli(*arguments, "--json").json["rows"]] == ["red", "blue"]
    assert "target=7: blue won" in cli(*arguments).out
    assert [row["length in decisions: mean"] for row in csv.DictReader(io.StringIO(cli(*arguments, "--csv").out))][
        1
    ] == "2"
    assert "target=7: blue won" in "".join(xml.fromstring(cli(*arguments, "--svg").out).itertext())


def test_the_other_version_may_be_a_git_revision(cli, race, monkeypatch):
    monkeypatch.chdir(race(7).parent)
    for words in ("init -q", "add race.rules", "-c user.name=a -c user.email=a@example.org commit -qm Old"):
        subprocess.run(["git", *words.split()], check=True)
    race(1)
    found = cli("simulate", "race.rules", "game", "--against", "HEAD:race.rules", *TIMID, "-n", 9, "--json").json
    assert by_value(found["difference"])["red"]["gained"] == 9


@pytest.mark.parametrize(
    ("old", "new", "words", "said"),
    [
        ("blue", "green", [], "the sides are red and blue, but in"),
        ("rolled", "thrown", ["--of", "rolled"], "old.rules`, one of the two versions"),
        ("target", "aim", ["target=3"], "old.rules`, one of the two versions"),
        ("attack", "assault", ["--choose", "attack=no"], "no step named `attack`"),
        ("game", "battle", [], "no flowchart `game`"),
        ("sides red, blue", "sides red, blue\n" + SCORE, ["--bot", "red"], "the bot has no `score`, but in"),
        ("state other: Int = 0", "state other: Bool = true", ["--of", "other"], "`other` is Int, but in"),
    ],
)
def test_a_name_that_differs_between_versions_is_an_error(cli, write_book, old, new, words, said):
    text = RACE.format(target=5) + "state other: Int = 0\n"
    books = write_book(text, "revised"), "game", "--against", write_book(text.replace(old, new), "old")
    found = cli("simulate", *books, "--choices", "random", *words)
    assert found.status == 2 and said in " ".join(found.err.split())


def test_versions_must_start_from_a_like_scenario_and_both_have_a_result(cli, race, write_book, tmp_path):
    (tmp_path / "start.yaml").write_text("state: {target: 2}\n")
    staged = race(more='scenario intro: "start.yaml"\n', name="staged")
    assert "starts from `intro`, but in" in cli("simulate", staged, "game", "--against", race(), *TIMID).err
    mute = write_book("sides red, blue\nsequence game():\n    phase only: pass\n")
    assert "it returns nothing" in cli("simulate", race(), "game", "--against", mute).err


def test_an_outcome_may_belong_to_one_version_only(cli, write_book):
    text = "enum Hit: miss, {0}\nflowchart f() -> Hit:\n    return {0}\n"
    books = write_book(text.format("kill"), "revised"), "f", "--against", write_book(text.format("wound"), "old")
    assert "more kill and less wound" in cli("simulate", *books, "-n", 20).out


FAILING = """sides red, blue
sequence game() -> Side:
    phase play:
        let die = roll d100
        if die <= {}: return red if 1 // (die - die) == 1 else blue
        while die == 100: let _ = roll d6
        return red
"""


def test_failed_games_are_counted_apart_and_can_be_played_again(cli, write_book):
    book = write_book(FAILING.format(3))
    found = cli("simulate", book, "game", "-n", 1000, "--seed", 1, "--limit", "pauses=50", "--json")
    red = by_value(found.json)["red"]
    assert found.status == 2 and red["count"] + found.json["failed"] == 1000 == found.json["n"]
    assert 20 < found.json["failed"] < 60 and red["low"] < 0.96 and red["high"] == 1  # 4% fail, and might have been won
    errors = found.json["errors"]
    assert sorted(each["message"][:16] for each in errors) == ["division by zero", "the run has not "]
    assert sum(int(each["notes"][-2].split()[0]) for each in errors) == found.json["failed"]
    for error in errors:
        again = cli(*shlex.split(error["notes"][-1].partition("rulesdsl")[2]))
        assert again.status == 2 and error["message"][:16] in again.err and again.out


def test_failed_games_cannot_make_a_difference_seem_real(cli, write_book):
    books = write_book(FAILING.format(6), "revised"), "game", "--against", write_book(FAILING.format(0), "old")
    found = cli("simulate", *books, "-n", 500, "--seed", 1, "--limit", "pauses=50", "--json").json
    red = by_value(found["difference"])["red"]
    assert red["lost"] > 15 and red["high"] > 0 and not found["difference"]["beyond_chance"]


def test_a_study_in_which_many_games_fail_is_given_up(cli, write_book):
    found = cli("simulate", write_book(FAILING.format(100)), "game", "--json").json
    assert (found["n"], found["interrupted"]) == (10, True) and "given up" in found["errors"][-1]["message"]


def test_an_error_in_any_other_flowchart_ends_the_study(cli, write_book):
    found = cli("simulate", write_book("flowchart f() -> Int:\n    return 1 // (roll d6 - 6)\n"), "f", "--seed", 1)
    assert found.status == 2 and not found.out
    assert "division by zero" in cli(*shlex.split(found.err.partition("To see it: rulesdsl")[2].splitlines()[0])).err


def test_ctrl_c_prints_the_first_runs(cli, race, monkeypatch):
    play, book = Trial.play, race()

    def interrupted(trial, seed, number, world):
        if number == 100:
            raise KeyboardInterrupt
        return play(trial, seed, number, world)

    with monkeypatch.context() as patch:
        patch.setattr(Trial, "play", interrupted)
        cut = cli("simulate", book, "game", *TIMID, "--json")
    whole = cli("simulate", book, "game", *TIMID, "-n", cut.json["n"], "--json").json
    assert cut.status == 130 and cut.json == whole | {"interrupted": True}


def test_a_missing_fact_is_asked_for_once_at_a_terminal(cli, write_book, monkeypatch):
    book = write_book('define near() -> Bool asks "Near?"\nflowchart f() -> Bool:\n    return near()\n')
    monkeypatch.setattr("rulesdsl.cli.asking.at_terminal", lambda: True)
    found = cli("simulate", book, "f", "--against", book, "-n", 5, "--json", typed=["yes"]).json
    assert by_value(found)[True]["count"] == by_value(found["against"])[True]["count"] == 5


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--bot green", "no side `green`"),
        ("--bot red=clever", "no bot called `clever`"),
        ("--bot red=person", "nobody is asked"),
        ("--jobs 0", "--jobs"),
        ("--jobs 2 --cluster tcp://127.0.0.1:1", "only one of"),
        ("--show 3", "--seed"),
        ("--show 3 --seed 1 target=1,2", "no sweep"),
    ],
)
def test_bad_flags_are_explained(cli, race, words, said):
    found = cli("simulate", race(), "game", *words.split())
    assert found.status == 2 and said in found.err
