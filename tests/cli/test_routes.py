"""A path as one decision."""

import pytest

RULES = """scenario intro: "map.yaml"
unit Scout
menu Order(scout: Scout)
action Order.march(way: list of Hex from routes(scout.hex, 2, (a, b) => 1)):
    require last(way) != hex("0103") else "that is a swamp"
    scout.hex = last(way)
flowchart walk(far: Int) -> list of Hex:
    return choose player "Which way?" from routes(hex("0101"), far, (a, b) => 1)
flowchart twins() -> list of Hex:
    return choose player "Which way?" from [[h, hex("0202")] for h in neighbors(hex("0101"))]
flowchart order(scout: Scout): do choose player "Orders?" from Order(scout)
sequence game():
    phase go:
        let near = walk(3)
        let far = walk(99)
example "by the last hex" using intro:
    expect 0103 to be refused "swamp"
    expect 0202 to be offered
    answers 0301
    order(a)
    expect a.hex == hex("0301")
"""


@pytest.fixture
def book(write_book, tmp_path):
    (tmp_path / "map.yaml").write_text("map: {columns: 7, rows: 6}\nunits: [{id: a, kind: Scout, hex: 0101}]")
    return write_book(RULES)


def test_a_player_reads_where_each_leads_and_a_long_list_has_only_the_last_hexes(cli, book):
    played = cli(
        "play", book, "--player", "--save", book.with_suffix(".jsonl"), typed=["0104", "9999", "0706", "log full"]
    )
    assert any(line.endswith(") 0102") for line in played.lines)
    assert any(line.endswith(") 0104, by way of 0102 and 0103") for line in played.lines)
    assert "41) 0706" in played.out and "41) 0706," not in played.out
    assert "0102, 0103, 0104" in played.out + played.err  # the fix for 9999


def test_examples_and_scripts_answer_with_the_last_hex_or_the_whole_path(cli, book):
    assert cli("test", book).status == 0
    for answer in ("0103", "[0102,0103]"):
        ran = cli("run", book, "walk", "far=2", "--scenario", "intro", "--answers", answer, "--json")
        assert ran.json["result"] == ["0102", "0103"]


def test_paths_that_share_their_last_hex_do_not_go_by_it(cli, book):
    ran = cli("run", book, "twins", "--scenario", "intro", "--answers", "0202")
    assert ran.status != 0 and "`0202` is not an option" in ran.err


def test_odds_weigh_each_route(cli, book):
    # From the corner, two hexes lie one step away, and four lie two.
    odds = cli("odds", book, "walk", "far=2", "--scenario", "intro", "--choices", "random", "--of", "count(result)")
    assert "1/3" in odds.out and "2/3" in odds.out


@pytest.mark.parametrize("bot", ["random", "lookahead"])
def test_a_bot_chooses_routes_and_its_game_is_replayed(cli, book, bot):
    save = book.with_suffix(".jsonl")
    assert "The game is over" in cli("play", book, "--player", "--bot", f"player={bot}", "--save", save).out
    assert "The game is over" in cli("replay", save, "--player").out
