"""Who is answered, and what can be reached."""

import os
import socket

import pytest
from starlette.testclient import TestClient

from rulesdsl.web.server import application
from rulesdsl.workbench.served_books import served_books

TOKEN = "a-token-for-the-tests"


@pytest.fixture
def client(folder):
    with TestClient(application(served_books([]), "."), base_url="http://localhost:8642") as started:
        yield started


@pytest.fixture
def guarded(folder):
    return TestClient(application(served_books([]), ".", TOKEN, ["attic"]), base_url="http://192.0.2.7:8642")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:8642", "127.0.0.1:9000", "[::1]:8642", "LOCALHOST")),
        *((host, 421) for host in ("example.test", "localhost.example.test:8642", "192.0.2.7:8642", "")),
    ],
)
def test_on_localhost_only_its_own_names_are_answered(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["http://example.test", "http://localhost:9999", "null"])
def test_another_page_is_turned_back(client, origin):
    assert client.post("/api/games", json={}, headers={"Origin": origin}).status_code == 403
    assert client.post("/api/games", json={}, headers={"Origin": "http://localhost:8642"}).status_code == 200


def test_what_a_form_could_send_is_turned_back(client):
    assert client.post("/api/games", content="{}", headers={"Content-Type": "text/plain"}).status_code == 415


def test_beyond_localhost_everything_needs_the_token(guarded):
    for path in ("/", "/app.js", "/backdrop", "/?token=wrong", "/?token=é"):
        assert guarded.get(path).status_code == 401
    assert guarded.post("/api/games", json={}).status_code == 401
    assert str(guarded.get(f"/?token={TOKEN}").url) == "http://192.0.2.7:8642/"
    assert guarded.post("/api/games", json={}).json() == {"games": []}
    assert guarded.get(f"/?token={TOKEN}", headers={"Host": "example.test"}).status_code == 421
    assert guarded.get(f"/?token={TOKEN}", headers={"Host": "attic:8642"}, follow_redirects=False).status_code == 303


@pytest.mark.parametrize("path", ["/ford.rules", "/%2e%2e/app.py", "/..%2fapp.py", "/page/app.js", "/backdrop?book=x"])
def test_no_path_leads_to_a_file(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize("body", ["", "[]", "{", '{"book": "ford.rules", "answers": 3}', "[" * 100_000])
def test_a_malformed_request_gets_a_message(client, body):
    reply = client.post("/api/walk", content=body, headers={"Content-Type": "application/json"})
    assert "not one that this server knows" in reply.json()["failed"][0]["message"]


def test_nothing_outside_the_folder_is_read_however_it_is_named(folder):
    outside = folder.parent
    (outside / "private.yaml").write_text("password: swordfish\n")
    (outside / "private.rules").write_text("swordfish\n")
    (outside / "private.png").write_text("swordfish")
    (outside / "private.jsonl").write_text("swordfish\n")
    for name in ("yaml", "png", "jsonl"):
        os.symlink(outside / f"private.{name}", folder / f"link.{name}")
    pictures = {"up": "../private.png", "linked": "link.png", "rules": "ford.rules", "own": "own.png"}
    for name, picture in pictures.items():
        (folder / f"{name}.yaml").write_text(f"map: {{columns: 1, rows: 1, image: {picture}}}\n")
    (folder / "own.png").write_text("a picture")
    (folder / "nosy.rules").write_text(
        'rulebook nosy\nscenario a: "../private.yaml"\nscenario b: "link.yaml"\nsequence game(): pass\n'
    )
    (folder / "layer.rules").write_text('rulebook layer extends "../private.rules"\n')
    with TestClient(application(served_books([]), "."), base_url="http://localhost") as client:
        requests = [
            *(("book", {"book": book}) for book in ("../private.rules", "layer.rules", "ford.rules+../private.rules")),
            *(("form", {"book": "nosy.rules", "flow": "game", "scenario": it}) for it in ("a", "b", "../private.yaml")),
            *(("begin", {"book": "nosy.rules", "scenario": it}) for it in ("a", "link.yaml")),
            *(("move", {"game": game}) for game in ("../private.jsonl", "link.jsonl", "\0.jsonl")),
            ("diff", {"old": "../private.rules", "new": "ford.rules"}),
        ]
        for route, request in requests:
            reply = client.post(f"/api/{route}", json=request)
            assert reply.json().get("failed") or reply.json()["errors"]
            assert "swordfish" not in reply.text and "password" not in reply.text
        served = {
            name: client.get("/backdrop", params={"book": "nosy.rules", "scenario": f"{name}.yaml"}).status_code
            for name in pictures
        }
    assert served == {"up": 404, "linked": 404, "rules": 404, "own": 200}


def test_a_named_book_brings_its_bases_folders_and_no_other(folder):
    (folder.parent / "house").mkdir()
    (folder.parent / "house" / "house.rules").write_text('rulebook house extends "../served/ford.rules"\n')
    assert served_books(["../house"]).folders[:-1] == (str(folder.parent / "house"), str(folder))


def test_bad_flags_are_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = cli("serve", "--port", taken.getsockname()[1])
    assert (busy.status, "is in use" in busy.err) == (2, True)
    assert "12 to 200" in cli("serve", "--token", "short").err
    assert "such as https://" in cli("serve", "--public-url", "games.example.test").err
    assert "did you mean" in cli("serve", "frod.rules").err


def test_behind_a_proxy_the_public_address_is_answered_and_only_seats_need_no_token(folder):
    public = "https://games.example.test/club/"
    client = TestClient(application(served_books([]), ".", TOKEN, address=public), base_url="http://127.0.0.1:8642")
    for host in ("games.example.test", "127.0.0.1:8642"):  # as Caddy passes it on, and as nginx does
        assert [client.get(path, headers={"Host": host}).status_code for path in ("/seat/", "/")] == [200, 401]
        for origin, reply in [("https://games.example.test", "does not lead"), ("https://other.test", "its own page")]:
            assert reply in client.post("/seat/api/move", json={}, headers={"Host": host, "Origin": origin}).text
    assert client.get("/seat/", headers={"Host": "other.test"}).status_code == 421
