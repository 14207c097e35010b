"""Every command reads each encoding, and says so when it had to guess."""

import pytest

from tests.conftest import EXAMPLES

RULES = 'rulebook a\nscenario s: "s.yaml"\nstate motto: Text = ""\nflowchart go():\n    say "{}"\n    say "{{motto}}"\n'
WORDS = {"cp1252": ("Armée – 2½", "Windows-1252"), "cp932": ("第一師団の歩兵", "Shift-JIS")}


@pytest.fixture
def save(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)

    def write(words, encoding):
        (tmp_path / "a.rules").write_bytes(RULES.format(words).replace("\n", "\r\n").encode(encoding))
        (tmp_path / "s.yaml").write_bytes(f"state:\r\n  motto: {words}".encode(encoding))

    return write


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_warning_and_a_base_in_it_is_found_by_name(cli, save, tmp_path, encoding):
    save("Armée 歩兵", encoding)
    (tmp_path / "b.rules").write_text("rulebook b extends a\n")
    outcome = cli("run", "b.rules", "go", "--scenario", "s")
    assert (outcome.lines.count("Armée 歩兵"), outcome.err) == (2, "")


@pytest.mark.parametrize("encoding", WORDS)
def test_a_guessed_encoding_is_told_once_for_each_file_from_the_cache_too(cli, save, monkeypatch, encoding):
    words, name = WORDS[encoding]
    save(words, encoding)
    warnings = cli("check", "a.rules", "--json").json["warnings"]
    assert [(each["file"], each["line"], name in each["message"]) for each in warnings] == [
        ("a.rules", 5, True),
        ("s.yaml", 2, True),
    ]
    cold = cli("run", "a.rules", "go", "--scenario", "s")
    monkeypatch.delattr("rulesdsl.project.load.load_book")
    warm = cli("run", "a.rules", "go", "--scenario", "s")
    assert warm == cold and warm.lines.count(words) == 2 and warm.err.count(f"was read as {name}") == 2


@pytest.mark.parametrize(("image", "told"), [("there.PNG", []), ("gone.png", ["no map image"]), ("a.rules", ["kind"])])
def test_a_map_image_that_cannot_be_drawn_is_only_a_warning(cli, save, tmp_path, image, told):
    save("a", "utf-8")
    (tmp_path / "there.PNG").write_bytes(b"")
    (tmp_path / "s.yaml").write_text(f"map:\n  columns: 1\n  rows: 1\n  image: {image}\n")
    found = cli("check", "a.rules", "--json").json
    assert found["errors"] == [] and [each["line"] for each in found["warnings"]] == [4] * len(told)
    assert all(word in each["message"] for word, each in zip(told, found["warnings"], strict=True))
    assert cli("run", "a.rules", "go", "--scenario", "s").status == 0


def test_a_save_opens_without_the_map_image_and_whatever_the_encoding(cli, tmp_path, monkeypatch):
    rules, scenario = ((EXAMPLES / name).read_text(encoding="utf-8") for name in ("ford.rules", "ford.yaml"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ford.rules").write_text(rules, encoding="utf-16")
    (tmp_path / "ford.yaml").write_text(scenario.replace("map:\n", "map:\n  image: Armée.png\n"), encoding="cp1252")
    assert "Windows-1252" in cli("play", "ford.rules", "--seed", 1, "--save", "a.jsonl", typed=["1"]).err
    for name in ("ford.rules", "ford.yaml"):
        (tmp_path / name).unlink()
    outcome = cli("replay", "a.jsonl")
    assert (outcome.status, outcome.err) == (0, "")
