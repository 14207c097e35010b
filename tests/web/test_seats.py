"""Games played apart, over HTTP."""

import json
import os
import random
import re
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulesdsl.web import exchanges
from rulesdsl.web.page_files import page_files
from tests import skirmish
from tests.web.conftest import copy_examples
from tests.web.seats import Club, Seat, answer_to, entries_of

AUTHOR = {"author": True}
BIDS = """rulebook bids
sides a, b
state purse: Int = 9
state share: Int = 1
secret state bid: Int per Side = 0
sequence game() -> maybe Side:
    phase bidding:
        secret a:
            purse = choose a "Feint?" from [1, 2]
            if purse == 2: bid[a] = roll d6
            bid[a] = choose a "Bid?" from [4711, 4712]
            purse = 5
    phase luck:
        if ask b "Roll?": purse += roll d6
    phase split "Splitting" @9:
        share = choose b "Into how many?" from [each for each in [0, 2, 3] if 6 / share > 0]
        purse = floor(purse / share)
        return choose b "Who wins?" from [a, b]
"""
DISCARDS = """rulebook discards
sides a, b
state pile: list of Int = []
secret state hand: list of Int per Side = []
sequence game():
    phase only:
        pile -= choose a "Take which?" any of pile
        secret a: hand[a] -= choose a "Discard which?" any of hand[a]
        if ask a "Again?": goto only
"""
ORDER = {"unit": "able", "target": "0401"}
PREVIEWS = ("reach", "route", "attacks", "odds", "option_odds")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    served = tmp_path_factory.mktemp("club")
    copy_examples(served)
    for name, text in {"bids.rules": BIDS, "discards.rules": DISCARDS, **skirmish.FILES}.items():
        (served / name).write_text(text)
    (served / "mined.yaml").write_text(
        skirmish.FILES["map.yaml"] + '  - {id: trap, kind: Mine, side: blue, hex: "0102"}'
    )
    (served / "ford.rulebook.md").write_text("## @2 Mines\nEach side lays one.\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(served)
        patch.setenv("RULESDSL_DEBUG", "1")
        yield served


@pytest.fixture(scope="module")
def club(folder):
    running = Club()
    yield running
    running.stop()


@pytest.fixture
def cli(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.delenv("RULESDSL_AUTHOR")
    return cli


def bids(club, **terms):
    return club.begin("bids.rules", "", **terms)


def refusal(reply):
    return reply["failed"][0]["message"]


# What a seat can reach


def test_every_route_is_closed_to_a_seat_but_those_that_are_listed_here(club, folder):
    game, red, _, observer = club.begin()
    key = red.post("welcome").json()["readingKey"]
    opened = {f"/seat/api/{name}" for name in ("start", "words", "welcome", "passage", "move", "follow")}
    read = {"/seat/backdrop", "/seat/rulebook"}
    assert {route.path for route in club.app.seats.routes} == {*opened, *read, "/seat/", "/seat/{name}"}
    request = {"book": "ford.rules", "game": game, "cite": "2"}
    for route in club.app.hosts.routes:
        path, method = route.path.replace("{name}", "ford.rules"), "POST" if "POST" in route.methods else "GET"
        for token in (red.token, observer.token, key, ""):
            offered = {"X-Seat": token, "Cookie": f"rulesdsl_={token}"}
            sent = {"json": request, "headers": offered, "params": {"token": token, "key": token}}
            assert club.client.request(method, path, **sent).status_code == 401, path
            if f"/seat{path}" not in (*opened, *read, "/seat/"):
                for within in (f"/seat{path}", f"/seat/%2e%2e{path}"):
                    assert club.client.request(method, within, **sent).status_code in (404, 405), within
    digest = json.loads((folder / f"{game}.seats").read_text())["seats"]["red"]["digest"]
    for path in opened:
        for token in ("", key, digest, red.token[:-1]):
            assert club.client.post(path, json=request, headers={"X-Seat": token}).status_code == 403
        assert "failed" not in observer.post(path.rpartition("/")[2], **request).json()
    for path in read:
        assert {club.client.get(path, params={"key": it}).status_code for it in ("", red.token, "é")} == {403}
    assert "Each side lays one" in club.client.get("/seat/rulebook", params={"key": key, "book": "bids.rules"}).text
    assert club.client.get("/seat/backdrop", params={"key": key, "art": "unsent"}).status_code == 404
    assert club.client.get("/seat/play.js").content == page_files()["play.js"]


def test_a_seat_gets_the_pictures_of_only_those_units_that_it_has_seen(club, folder):
    for name in ("squad", "mine"):
        (folder / f"{name}.png").write_text(name)
    (folder / "drawn.yaml").write_text((folder / "ford.yaml").read_text() + "art: {Squad: squad.png, Mine: mine.png}\n")
    _, red, _, observer = club.begin(scenario="drawn.yaml")
    arts = {unit["kind"]: unit["art"] for unit in red.play("0301")["scene"]["units"]}
    observer.send("look")
    for seat, pictures in [(red, ["squad", "mine"]), (observer, ["squad", "There is no such picture."])]:
        key = seat.post("welcome").json()["readingKey"]
        asked = ({"key": key, "art": arts[kind]} for kind in ("Squad", "Mine"))
        assert [club.client.get("/seat/backdrop", params=each).text for each in asked] == pictures


def test_nothing_that_a_page_claims_is_believed(club, folder):
    other, *_ = bids(club)
    game, red, blue, observer = club.begin(more="hand.red=[ambush]")
    red.play("0301")
    claims = {"viewer": "red", "game": other, "book": "bids.rules", "agreed": True, "own_dice": True}
    for seat in (blue, observer):
        assert seat.do("look", **claims) == seat.send("look")
        assert "Mine_red" not in seat.sent[-1] and "ambush" not in seat.sent[-1].lower()
    watched = club.host("move", game=game, viewer="red", drawn=observer.seen["scene"]["map"], book="ford.rules")
    assert watched == observer.seen
    assert "only watching" in refusal(club.host("move", game=game, viewer="blue", do="answer", text="0402"))
    assert "not copied" in refusal(club.host("replay", game=game, book="ford.rules"))
    before = entries_of(folder / game)
    for do in ("answer", "always", "cancel", "undo", "ask_undo", "edit", "accept", "refuse", "resign", "say", "read"):
        assert "only watching" in refusal(observer.do(do, "0402", viewer="blue"))
    for do in ("answer", "always", "cancel", "accept", "refuse", "withdraw"):
        assert "not waiting" in refusal(red.do(do, "0402", viewer="blue"))
    assert red.do("undo", agreed=True)["barrier"]
    assert entries_of(folder / game) == before


def test_a_player_types_their_dice_only_in_a_game_that_was_set_up_so(club):
    for own_dice, kind in [(False, "decision"), (True, "roll")]:
        _, a, b, _ = bids(club, own_dice=own_dice)
        a.play("1", "4711")
        assert b.do("answer", "yes", own_dice=not own_dice)["question"]["kind"] == kind
        assert ("The players roll their own dice, and type them in." in a.log()) == own_dice


def test_a_link_that_is_issued_again_ends_the_old_one_and_none_is_on_the_disk(club, folder):
    game, red, blue, _ = club.begin()
    key = blue.post("welcome").json()["readingKey"]
    red.play("0301")
    anew = Seat(club, club.host("invite", book="ford.rules", game=game, side="blue")["tokens"]["blue"])
    assert red.has_news() and "The host has issued a new link for Blue. The old one no longer works." in red.log()
    assert blue.post("move").status_code == club.client.get("/seat/rulebook", params={"key": key}).status_code == 403
    assert anew.play("0402")["viewer"] == "blue"
    assert "no such seat" in refusal(club.host("invite", book="ford.rules", game=game))
    companion = folder / f"{game}.seats"
    assert not any(seat.token in companion.read_text() for seat in (red, blue, anew))
    assert sys.platform == "win32" or stat.S_IMODE(companion.stat().st_mode) == 0o600


def test_a_damaged_or_orphaned_companion_opens_nothing(club, folder):
    game, a, *_ = bids(club)
    companion = folder / f"{game}.seats"
    kept = companion.read_text()
    companion.write_text(kept[:40])
    assert a.post("move").status_code == 403
    assert "is damaged" in refusal(club.host("move", game=game, viewer="a"))
    companion.write_text(kept)
    os.rename(game, "aside")
    assert bids(club)[0] != game
    os.rename("aside", game)


# Secrets


def test_twin_games_that_differ_in_reds_secrets_send_the_others_the_same_bytes(club):
    wires = []
    for mine, hand, swap in [("0301", "[ambush]", "[barrage]"), ("0201", "[barrage]", "[ambush]")]:
        _, red, blue, observer = club.begin(seed=1, more=f"hand.red={hand}")
        script = [
            (red, "answer", mine),
            (blue, "answer", "0402"),
            (red, "edit", f"hand.red={swap} points.red=1"),
            (blue, "accept", None),
            (red, "ask_undo", None),
            (blue, "refuse", None),
            *((red, "answer", each) for each in ("scouts", "move", "0203", "none", "none")),
            (blue, "edit", "Mine_red.hex=0101"),
            (blue, "edit", "hand.red=[ambush]"),
            (blue, "answer", "Mine_red"),
        ]
        for mover, do, text in script:
            mover.do(do, text)
            for seat in (blue, observer):
                if seat.seen:
                    seat.has_news()
                seat.send("look", reader={"author": seat is observer}, whole_log=True)
        for seat in (blue, observer):
            for stop in range(seat.send("past")["stops"] + 1):
                seat.send("past", stop=stop, reader={"author": stop % 2 > 0})
            seat.send("sight", ends=["0101", "0301"])
        wires.append((blue.sent, observer.sent, red.sent))
    assert wires[0][:2] == wires[1][:2]
    assert wires[0][2] != wires[1][2]
    (told,) = (line for line in blue.log() if "asks to correct" in line)
    assert re.fullmatch(r".*: something that you cannot see, [^,]*points[^,]* from 0 to 1\. Blue agrees\.", told, re.I)


def test_what_is_done_in_a_secret_block_neither_shows_nor_wakes_the_other_side(club):
    wires = []
    for feint in ("1", "2"):
        _, a, b, _ = bids(club, seed=1)
        a.send("look")
        before = b.send("look")
        a.play(feint)
        assert not b.has_news() and b.send("look") == before  # the purse is still 9
        a.play("4711")
        assert b.has_news()
        b.send("look")
        purses = [b.send("past", stop=stop)["scene"]["state"][0]["values"][0]["text"] for stop in range(3)]
        assert purses == ["9", "5", "5"]
        wires.append(b.sent)
    assert wires[0] == wires[1] and "4711" not in "".join(wires[0])


def test_a_held_request_is_answered_by_a_move_that_its_side_can_see(club, monkeypatch):
    _, a, b, _ = bids(club)
    a.send("look")
    mark = b.send("look")["mark"]
    with ThreadPoolExecutor(1) as pool:
        held = pool.submit(b.post, "follow?hold", mark=mark)
        a.play("1")
        assert not held.done()
        a.play("4711")
        assert held.result().json() == {"changed": True}
    monkeypatch.setattr(exchanges, "LONGEST_HOLD", 0.01)
    assert b.post("follow?hold", mark=b.send("look")["mark"]).json() == {"changed": False}


def test_ffgd_is_played_to_its_end_across_a_restart_and_no_secret_is_sent_to_the_other_side(club, folder):
    game, german, soviet, _ = club.begin("ffgd_demo", seed=1, more="sudden_death=1")
    seats, chance, moves = {"german": german, "soviet": soviet}, random.Random(1), 0
    seen = german.send("look", reader=AUTHOR)
    while not seen["verdict"]:
        seat = seats[seen["awaited"][0]]
        seen = seen if seen is seat.seen else seat.send("look", reader=AUTHOR)
        seen = seat.send("answer", answer_to(seen["question"], chance), reader=AUTHOR)
        if (moves := moves + 1) == 20:
            club.restart()
    assert moves > 20 and entries_of(folder / game)[-1]["kind"] == "end"
    assert {seat.send("look", reader=AUTHOR)["verdict"] for seat in seats.values()} == {seen["verdict"]}
    # By rule 44, only one side's deck has each of these. They are in its hand or its pile until an answer names them.
    named = json.dumps([each["answer"] for each in entries_of(folder / game) if each["kind"] == "answer"])
    for owner, other, cards in [(german, soviet, ["stuka"]), (soviet, german, ["commissar", "ptrd", "rocket_battery"])]:
        unplayed = [card for card in cards if f'"{card}"' not in named]
        assert unplayed and all(card in owner.sent[-1] and card not in "".join(other.sent) for card in unplayed)
    for owner, values in [(soviet, {"mines", "entrenchments"}), (german, {"?"})]:
        units = [unit for reply in owner.sent for unit in json.loads(reply)["scene"]["units"]]
        beneath = {it["value"] for unit in units for it in unit["details"] if it["label"] == "conceals"}
        assert beneath - {"none"} == values
        assert any(unit["kind"] == "Hidden" for unit in units) == (owner is soviet)


# Orders on the map


def hex_of(seen, unit):
    return next(each["hex"] for each in seen["scene"]["units"] if each["id"] == unit)


def test_only_the_seat_that_is_asked_has_previews_or_gives_orders(club, folder):
    game, red, blue, observer = club.begin("skirmish.rules")
    for seat in (blue, observer):
        assert not {"orders", "mayStand"} & {*seat.send("look")}
        for do in (*PREVIEWS, "go", "go_on", "attack"):
            said = refusal(seat.do(do, viewer="red", **ORDER))
            assert ("only watching" if seat is observer and do not in PREVIEWS else "not waiting") in said
    wrong = [{"unit": "foe"}, {"target": "0601"}, {"target": "nowhere"}, {"via": ["0101"] * 99}]
    for do, request in [
        *(("go", ORDER | it) for it in wrong),
        ("go_on", {}),
        ("attack", {"target": "foe", "number": -1}),
    ]:
        assert "not waiting" in refusal(red.do(do, **request))
    assert red.send("go", at="earlier", **ORDER)["stale"]
    assert not [each for each in entries_of(folder / game) if each["kind"] == "answer"]


def test_twin_games_that_differ_in_blues_secrets_give_red_the_same_previews(club):
    wires = []
    for scenario, more in [("intro", "foe.veteran=false"), ("mined.yaml", "foe.veteran=true")]:
        _, red, *_ = club.begin("skirmish.rules", scenario, more=more)
        assert red.send("look")["orders"] == {
            "own": ["able", "baker"],
            "acting": [],
            "points": ["cp 2"],
            "halted": None,
        }
        for unit, target in [("able", "0102"), ("able", "foe"), ("trap", "trap")]:
            for do in PREVIEWS:
                red.send(do, unit=unit, target=target)
        wires.append(red.sent[1:])
    assert wires[0] == wires[1] and "Baker: Fire" in "".join(wires[0])


def test_a_move_goes_on_without_its_player_and_across_a_restart_when_the_other_side_holds_its_fire(club, folder):
    game, red, blue, _ = club.begin("skirmish.rules")
    assert hex_of(red.do("go", **ORDER), "able") == "0301"
    club.restart()
    assert hex_of(blue.play("no"), "able") == "0401" and "steps" not in "".join(blue.sent)
    given = [each["answer"] for each in entries_of(folder / game) if each["kind"] == "answer"]
    assert given == ["able", "enter", "0201", "enter", "0301", False, "enter", "0401", None]


def test_a_move_that_is_fired_at_halts_and_its_rest_is_one_tap_until_the_player_does_otherwise(club):
    for do, text, end in [("go_on", None, "0401"), ("answer", "enter", "0301")]:
        _, red, blue, _ = club.begin("skirmish.rules")
        red.do("go", **ORDER)
        assert hex_of(blue.play("yes"), "able") == "0301"
        assert red.send("look")["orders"]["halted"]["destination"]["costs"] == ["1 MP, leaving 1"]
        seen = red.send(do, text)
        assert hex_of(seen, "able") == end and seen["orders"]["halted"] is None


def test_one_undo_takes_back_one_whole_move_but_not_one_that_has_looked_for_mines(club, folder):
    _, red, *_ = club.begin("skirmish.rules")
    red.do("go", unit="able", target="0202")
    assert red.send("undo")["question"]["prompt"] == "Orders for Able Coy. in 0202?"
    overt = skirmish.FILES["skirmish.rules"].replace("secret ", "").replace("rulebook skirmish", "rulebook overt")
    (folder / "overt.rules").write_text(overt)
    club.restart()
    _, red, *_ = club.begin("overt.rules")
    red.do("go", unit="able", target="0202")
    red.do("go", unit="baker", target="0102")
    for places in (["0202", "0201"], ["0101", "0201"]):
        seen = red.send("undo")
        assert [hex_of(seen, "able"), hex_of(seen, "baker")] == places and seen["question"]["prompt"] == "Who acts?"


def test_a_standing_answer_is_for_the_unit_that_it_names(club):
    _, red, *_ = club.begin("skirmish.rules")
    narrow, wide = red.play("able")["mayStand"]
    assert "only for Able Coy." in narrow["text"] and "any unit" in wide["text"]
    assert [each["text"] for each in red.send("always", narrow["word"])["standing"]] == [narrow["text"]]
    assert red.play("baker")["question"]["prompt"] == "Orders for Baker in 0201?"


def test_a_standing_answer_can_end_with_a_phase(club):
    _, a, b, _ = bids(club)
    a.play("1", "4711")
    (limit,) = b.send("look")["mayStand"][0]["limits"]
    assert limit["until"] == "game.luck" and "until the end of" in limit["text"]
    assert "not waiting" in refusal(b.send("always", "no", until="game.split"))
    seen = b.send("always", "no", until="game.luck")
    assert seen["question"]["prompt"] == "Into how many?" and seen["standing"] == []


def test_a_choice_with_nothing_to_pick_is_put_only_if_another_person_could_learn_a_secret(club):
    asked = club.begin("discards.rules", "")[1].send("look")["question"]
    assert (asked["prompt"], asked["safeAnswer"]) == ("Discard which?", "[]") and "cannot tell" in asked["whyAsked"]
    assert club.begin("discards.rules", "", seats={"b": "random"})[1].send("look")["question"]["prompt"] == "Again?"
    hot_seat = {"book": "discards.rules", "game": club.host("begin", book="discards.rules")["game"]}
    assert club.host("move", **hot_seat)["handTo"] == "a"
    assert club.host("move", **hot_seat, viewer="a")["question"]["prompt"] == "Again?"


def test_a_seat_is_refused_in_its_own_language(club):
    assert "文字" in refusal(bids(club)[1].do("say", "x" * 1001, reader={"language": "ja"}))


# Consent


def test_an_undo_past_a_roll_is_a_request_that_survives_a_restart_and_is_logged(club, folder):
    game, a, b, observer = bids(club, seed=1)
    a.play("1")
    assert a.do("undo")["question"]["prompt"] == "Feint?"  # nobody else has a say in that
    a.play("1", "4711")
    b.play("yes")
    (roll,) = next(each["faces"] for each in entries_of(folder / game) if "faces" in each)
    assert "a roll" in b.do("undo")["barrier"] and not a.send("look")["apart"]["request"]
    assert b.do("ask_undo")["awaited"] == ["a"]
    assert "a request is waiting" in refusal(b.do("answer", "2"))
    assert "a request is waiting" in refusal(b.do("accept"))
    assert a.do("refuse")["awaited"] == ["b"]
    b.do("ask_undo")
    a.send("look")
    b.do("withdraw")
    b.do("edit", "purse=0")
    assert a.send("accept")["stale"]  # it was meant for the undo
    a.do("refuse")
    b.do("ask_undo")
    club.restart()
    detail = a.send("look")["apart"]["request"]["detail"]
    assert f"Already seen: a roll of {roll}." in detail and re.search(f"taken back:\n• .*rolls {roll}", detail)
    assert a.do("accept")["awaited"] == ["b"] and b.send("look")["question"]["prompt"] == "Roll?"
    assert entries_of(folder / game)[-1] == {"kind": "undo", "lines": 3, "agreed": True}  # answer, roll, checkpoint
    assert [line for line in observer.log() if " asks " in line] == [
        "B asks to take back their last choice. A refuses.",
        "B asks to take back their last choice. The request is withdrawn.",
        f"B asks to correct the position: purse from {5 + roll} to 0. A refuses.",
        "B asks to take back their last choice. A agrees.",
    ]
    assert observer.log()[-2].endswith("A agrees.") and "taken back by agreement" in observer.log()[-1]


def test_a_correction_takes_a_printed_name_and_is_told_from_what_to_what(club):
    _, red, blue, _ = club.begin(seed=1)
    red.play("0301")
    blue.play("0402")
    name = next(unit["name"] for unit in red.send("look")["scene"]["units"] if unit["id"] == "scouts")
    red.do("edit", f"{name.upper()}.hex=0203")
    asked = blue.send("look")["apart"]["request"]["text"]
    assert name in asked and asked.endswith("from 0103 to 0203.")
    blue.do("accept")
    assert f"{asked} Blue agrees." in blue.log()


def test_neither_an_agreed_correction_nor_the_end_is_taken_back_alone(club):
    _, a, b, _ = bids(club)
    a.play("1", "4711")
    b.play("no")
    a.do("edit", "purse=8")
    b.do("accept")
    assert "settled together" in b.do("undo")["barrier"]
    assert b.play("2", "a")["verdict"]
    assert "the end of the game" in b.do("undo")["barrier"]


def test_a_correction_after_which_the_rules_would_fail_is_not_made(club, folder, cli):
    game, a, b, _ = bids(club)
    a.play("1", "4711")
    b.play("no")
    before = entries_of(folder / game)
    a.do("edit", "share=0")
    assert b.do("accept")["question"]["prompt"] == "Into how many?"
    assert a.log()[-1].endswith("the rules could not go on from there, so nothing is changed.")
    assert entries_of(folder / game) == before
    typed = cli("play", "bids.rules", "--no-save", "--bot", "a=random", typed=["no", "edit share=0", "2", "b"])
    assert "so it has not been made" in typed.out + typed.err and typed.status == 0


def test_a_player_who_meets_a_fault_is_told_in_words_and_can_go_back(club, cli):
    _, a, b, _ = bids(club)
    a.play("1", "4711")
    b.play("no", "0")
    for seat in (a, b):
        seen = seat.send("look", reader={"author": True})
        assert seen["breakdown"] == {"text": 'The rules cannot go on from here, in "Splitting" @9.', "cause": ""}
        assert seen["faults"] == [] and "bids.rules" not in seat.sent[-1]
    assert b.do("undo")["question"]["prompt"] == "Into how many?"
    typed = cli("play", "bids.rules", "--no-save", "--bot", "a=random", typed=["no", "0", "undo", "2", "b"])
    assert 'from here, in "Splitting" @9.' in typed.out and "floor(" not in typed.out + typed.err and typed.status == 0


# Over days


def test_messages_news_and_resigning(club, folder, cli):
    game, red, blue, observer = club.begin(seed=1)
    red.play("0301")
    blue.play("0402")
    red.play("scouts", "move", "0203", "none", "none")
    observer.send("look")
    red.do("say", "<b>Your</b> move")
    assert not observer.has_news() and "Your" not in json.dumps(observer.send("look"))
    seen = blue.send("look")
    assert seen["apart"]["unread"] == 1 and blue.do("read")["apart"]["unread"] == 0
    news = blue.log()[blue.log().index("Since your last move") :]
    assert "0203" in " ".join(news) and news[-1] == "Red: “<b>Your</b> move”" and "Lay a mine" not in " ".join(news)
    assert "Since your last move" not in red.log()

    def scouts(past):
        return next(unit["hex"] for unit in past["scene"]["units"] if unit["id"] == "scouts")

    assert [scouts(blue.send("past", **at)) for at in ({"since": seen["since"]}, {"stop": 99})] == [
        "0103",
        "0203",
    ]
    assert "is played apart" in cli("play", game).err
    assert blue.do("resign")["verdict"] == red.send("look")["verdict"] == "Blue has resigned, so Red wins."
    assert red.send("look")["apart"]["isResigned"] and "resigned" not in " ".join(red.log())
    assert "is over" in refusal(red.do("ask_undo")) and red.do("say", "Thanks")["apart"]["unread"] == 0
    assert cli("replay", game).out.splitlines()[-1] == "Blue has resigned."


def test_the_lobby_tells_of_a_terminals_save_and_replays_it_only_once(club, folder, cli):
    cli("play", "ford.rules", "--save", "evening.jsonl", "--bot", "blue=random", typed=["0301"])

    def listed():
        return next(it for it in club.host("games", book="bids.rules")["games"] if it["name"] == "evening.jsonl")

    assert (listed()["book"], listed()["summary"]) == ("ford.rules", None)
    assert club.host("origin", book="bids.rules", game="evening.jsonl")["book"] == "ford.rules"
    told = club.host("summary", game="evening.jsonl")
    assert (told["scenario"], told["heading"], told["awaited"]) == (
        "Two squads a side",
        "Turn 1 · Give orders",
        ["Red"],
    )
    club.restart()
    assert listed()["summary"] == told
    ended = cli("play", "evening.jsonl", "--bot", "red=random")
    assert listed()["summary"] is None
    told = club.host("summary", game="evening.jsonl")
    assert told["verdict"] in ended.out and told["heading"].startswith("Turn 4")


def test_a_track_is_shown_in_its_own_words(club, folder):
    (folder / "tug.rules").write_text(
        'rulebook tug extends "bids.rules"\nwords purse: gives "{a if value > 0 else b} leads by {abs(value)}"\n'
    )
    club.restart()
    _, a, b, _ = club.begin("tug.rules", "")
    assert a.send("look")["scene"]["state"][0]["values"][0]["text"] == "A leads by 9"
    a.do("edit", "purse=-2")
    assert b.send("look")["apart"]["request"]["text"].endswith("purse from A leads by 9 to B leads by 2.")
