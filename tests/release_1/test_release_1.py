"""Whatever was written against release 1 still works. README.md says what is pinned, and how."""

import itertools
import json
import re
from pathlib import Path

import pytest

import rulesdsl
from tests.release_1 import api, likeness
from tests.release_1.commands import CASES
from tests.release_1.workspace import DEMOS, RECORDED, frozen_books, lay_out


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text("utf-8"))


def assert_kept(pinned, found, place=""):
    departures = list(itertools.islice(likeness.departures(pinned, found, place), 10))
    assert not departures, "\n".join(departures)


def assert_checks(cli, book):
    errors = cli("check", book, "--json").json["errors"]
    assert not errors, "\n".join(f"{each['file']}:{each['line']}: {each['message']}" for each in errors[:10])


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release_1")
    lay_out(folder)
    return folder


@pytest.fixture(autouse=True)
def _in_the_workspace(cli, workspace, monkeypatch):
    monkeypatch.delenv("RULESDSL_AUTHOR")  # a program of release 1 gets the default view
    monkeypatch.chdir(workspace)


def test_every_public_name_still_takes_its_arguments():
    today = api.surface()
    for name, parameters in recorded("surface").items():
        owner, _, member = name.partition(".")
        assert owner in rulesdsl.__all__ and (not member or hasattr(getattr(rulesdsl, owner), member)), name
        if parameters is None:
            continue
        now = today[name]
        placed = [each[0] for each in parameters if each[1] != "KEYWORD_ONLY"]
        assert [each[0] for each in now if each[1] != "KEYWORD_ONLY"][: len(placed)] == placed, name
        assert {each[0] for each in now if each[1] != "POSITIONAL_ONLY"} >= {each[0] for each in parameters}, name
        assert {each[0] for each in now if each[2]} <= {each[0] for each in parameters if each[2]}, name


@pytest.mark.parametrize("observe", api.BEHAVIOUR, ids=lambda each: each.__name__)
def test_the_api_behaves_as_it_did(observe):
    assert_kept(recorded("api")[observe.__name__], observe())


@pytest.mark.parametrize(("command", "flags"), recorded("flags").items(), ids=list(recorded("flags")))
def test_every_flag_is_still_taken(cli, command, flags):
    """A flag that takes a value swallows `--help`, and one that is unknown is refused before it."""
    for flag, takes_a_value in flags.items():
        assert cli(*command.split(), flag, *["1"] * takes_a_value, "--help").status == 0, flag
        if takes_a_value:
            assert cli(*command.split(), "--help", flag).status == 2, flag


@pytest.mark.parametrize("case", CASES)
def test_commands_give_what_they_gave(cli, case):
    def run(arguments, typed):
        outcome = cli(*arguments, typed=typed)
        return outcome.status, outcome.out

    for call, pinned in zip(CASES[case], recorded("commands")[case], strict=True):
        assert_kept(pinned, call.observe(run), f"`{call.line}`: ")


@pytest.mark.parametrize("book", frozen_books())
def test_a_layer_can_refer_to_all_that_a_bundled_rulebook_declared(cli, book):
    """It also names release 1's scenarios, so that `check` reads them."""
    scenarios = [f'scenario pin_{path.stem}: "../{path.as_posix()}"\n' for path in Path("frozen", book).glob("*.yaml")]
    for layer, base, more in ("uses", book, scenarios), ("overrides", f"uses_{book}", []):
        _, *parts = re.split(r"^# on (.*)\n", (RECORDED / f"{layer}.txt").read_text("utf-8"), flags=re.MULTILINE)
        declarations = [text for books, text in zip(parts[::2], parts[1::2], strict=True) if book in books.split()]
        assert declarations
        text = "".join([f"rulebook {layer}_{book} extends {base}\n", *declarations, *more])
        Path(f"today/{layer}_{book}.rules").write_text(text, "utf-8")
    assert_checks(cli, f"today/overrides_{book}.rules")


@pytest.mark.parametrize("book", [book for book in frozen_books() if book not in ("gts", "tcs", "ffgd_core")])
def test_a_layer_of_release_1_checks_on_todays_base(cli, book):
    assert_checks(cli, f"alone/{book}/{book}")


@pytest.mark.parametrize("demo", DEMOS)
def test_a_scenario_of_release_1_sets_up_under_todays_rulebook(demo):
    """The starts that a rulebook declares may be corrected, so only who stands where is compared."""
    book, pinned = rulesdsl.load(demo), recorded("api")["demo_scenarios"]
    for path in Path("frozen", demo).glob("*.yaml"):
        found = api.position(book.start("game", scenario=book.scenario(path)))
        assert whereabouts(found["units"]).items() >= whereabouts(pinned[path.as_posix()]["units"]).items(), path


def whereabouts(units):
    return {name: (unit["side"], unit.get("hex")) for name, unit in units.items()}


@pytest.mark.parametrize("name", ["finished", "unfinished"])
@pytest.mark.parametrize("demo", DEMOS)
def test_a_save_of_release_1_opens_under_todays_rulebook(cli, demo, name):
    """A corrected rule may part from the game. The replay must then say at which move, and nothing may fail."""
    replayed = cli("replay", f"saves/{demo}_{name}.jsonl", "--rules", demo, "--all", "--json")
    assert replayed.status in (0, 1), replayed.out
    assert replayed.json["failures"] == []
    assert replayed.status == (replayed.json["stopped"] is not None)
    assert any(event["kind"] in ("roll", "draw", "decision") for event in replayed.json["trace"])
    if replayed.status == 0:
        assert replayed.json["finished"] == (name == "finished")
