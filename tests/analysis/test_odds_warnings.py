"""Figures come with whatever their reader must be told, from the commands and from the workbench alike."""

import csv
import io

import attrs
import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.engine.runtime.facts import question_about
from rulesdsl.project.project import Project
from rulesdsl.wording.english import in_english
from rulesdsl.workbench import tables
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.odds import OddsForm
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.walker import Walk
from tests.replies import AUTHOR, study, walk

SECRETS = """
sides red, blue
secret state code: Int per Side = 1
unit Piece
secret unit Spy is Piece
flowchart guess() -> Int:
    return choose red "Which?" from [1, 2]
flowchart pennies() -> Int:
    let hidden = 0
    secret blue: hidden = choose blue "Which?" from [1, 2]
    return 1 if guess() == hidden else 0
flowchart whisper() -> Int:
    let die = roll d2
    say blue "{die}"
    return 1 if guess() == die else 0
define blues() -> Int: return code[blue]
flowchart crack() -> Int:
    return 1 if guess() == blues() else 0
flowchart census() -> Int:
    return 1 if guess() == count(every(Piece)) else 0
flowchart no_choice() -> Int:
    return blues()
"""

SHOTS = """
sides red, blue
unit Gun:
    range: Int = 2
    pinned: Bool = false
menu Order(stack: list of Gun, urgent: Bool):
    require this is rest or not any(gun.pinned for gun in stack) else "pinned"
    require urgent or not urgent else "never"
action Order.rest(): pass
action Order.fire(place: Hex from [gun.hex for gun in every(Gun) if gun.side != stack[0].side]) "Fire":
    require all(distance(gun.hex, place) <= gun.range for gun in stack) else "out of range" @3.1
    for gun in stack: volley(gun, units_in(place, Gun))
flowchart volley(firer: Gun, targets: list of Gun):
    for each in targets: shot(firer, each)
flowchart shot(firer: Gun, target: Gun) -> Bool:
    return roll d6 == 6
"""
FIELD = """
map: {columns: 6, rows: 6}
units:
  - {id: a, kind: Gun, side: red, hex: 0101}
  - {id: b, kind: Gun, side: red, hex: 0102}
  - {id: z, kind: Gun, side: blue, hex: 0103}
"""


@pytest.fixture(scope="module")
def desk():
    return BookCache(served_books(["tcs_demo"]))


@pytest.mark.parametrize(
    ("words", "warns"),
    [
        *((flow, True) for flow in ("pennies", "whisper", "crack", "census")),
        ("guess --of result==blues()", True),
        ("guess", False),
        ("no_choice", False),
    ],
)
def test_best_play_warns_if_it_may_see_a_secret(cli, write_book, words, warns):
    found = cli("odds", write_book(SECRETS), *words.split(), "--best", "red", "--json")
    assert (found.status, "sees every secret" in str(found.json.get("warnings"))) == (0, warns)


def test_the_warning_is_in_every_form(cli, write_book):
    book = str(write_book(SECRETS))
    forms = [cli("odds", book, "pennies", "--best", "red", *flag).out for flag in ((), ["--csv"], ["--svg"])]
    forms.append(cli("step", book, "pennies", typed=["odds best red result"]).out)
    page = study(BookCache(served_books([book])), OddsForm(book=book, flow="pennies", best="red"))
    assert all("sees every secret" in each for each in (*forms, *page["warnings"], page["csv"], page["svg"]))
    assert page["warnings"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("target=z", None),
        ("target=z z.hex=0104", "out of range @3.1"),
        ("target=z a.pinned=yes", "pinned"),
        ("target=b", "0102 cannot be chosen as place"),
    ],
)
def test_a_procedure_that_no_action_allows_says_why(cli, write_book, tmp_path, words, reason):
    (tmp_path / "field.yaml").write_text(FIELD)
    book = write_book(SHOTS)
    arguments = book, "shot", "firer=a", *words.split(), "--scenario", tmp_path / "field.yaml", "--json"
    for found in cli("odds", *arguments), cli("simulate", *arguments, "-n", 5):
        told = [each.partition(";")[0] for each in found.json.get("warnings", ())]
        assert told == [f'the rules would refuse "Fire" here: {reason}'] * bool(reason)


@pytest.mark.parametrize("other", ["sequence game():\n    phase guns: {}", "action Order.rush(): {}"])
def test_a_procedure_that_also_comes_about_in_another_way_is_not_said_to_be_refused(cli, write_book, tmp_path, other):
    (tmp_path / "field.yaml").write_text(FIELD)
    book = write_book(SHOTS + other.format("volley(draw from guns, guns)") + "\nstate guns: list of Gun = []\n")
    words = "volley", "firer=a", "targets=[z]", "a.range=1", "--scenario", tmp_path / "field.yaml", "--json"
    found = cli("odds", book, *words)
    assert (found.status, found.json.get("warnings")) == (0, None)


def test_the_stepper_says_so_with_its_odds(cli, write_book, tmp_path):
    (tmp_path / "field.yaml").write_text(FIELD)
    words = "shot", "firer=a", "target=z", "z.hex=0105", "--scenario", tmp_path / "field.yaml"
    assert 'would refuse "Fire" here: out of range' in cli("step", write_book(SHOTS), *words, typed=["odds"]).out


def test_the_question_about_a_formation_says_what_its_usual_answer_leaves_out(desk):
    slot = desk.open("tcs_demo").project.schema.kinds["Piece"].slots["formation"]
    assert in_english(question_about(slot, "able")) == "able's formation (none leaves out battalion morale)?"


def test_a_sweep_names_the_rows_that_would_be_refused(cli, write_book, tmp_path):
    (tmp_path / "field.yaml").write_text(FIELD)
    words = "volley", "firer=a", "targets=[z]", "a.range=0..3", "--scenario", tmp_path / "field.yaml"
    assert "with a.range=0 or a.range=1, the rules would refuse" in cli("odds", write_book(SHOTS), *words).out


def test_the_page_says_that_a_shot_is_out_of_range(desk):
    shot = {
        "book": "gts_demo",
        "flow": "direct_fire",
        "scenario": "intro",
        "values": {"firer": "able", "target": "erste"},
    }
    for found in study(desk, OddsForm(**shot)), walk(desk, Walk(**shot)):
        assert "out of range or sight" in found["warnings"][0]


AREA_FIRE = OddsForm(
    book="tcs_demo",
    flow="area_fire",
    scenario="range",
    values={"firers": "[rifles]", "stack": "[target]"},
    of="target.nerve",
)


def test_the_page_gives_the_commands_odds_for_a_scenario_with_secrets(cli, desk):
    words = "firers=[rifles]", "stack=[target]", "--scenario", "range", "--of", "target.nerve", "--choices", "random"
    printed, page = cli("odds", "tcs_demo", "area_fire", *words, "--json").json, study(desk, AREA_FIRE)
    assert [each["exact"] for each in page["table"]["cases"][0]["chances"]] == [it["p"] for it in printed["outcomes"]]
    assert page["warnings"] == []
    assert "no target in range" in study(desk, attrs.evolve(AREA_FIRE, more="target.hex=04.11"))["warnings"][0]


def test_saved_files_keep_their_conditions_and_say_what_is_estimated(desk):
    swept = attrs.evolve(AREA_FIRE, more="rifles.fp=4,5", reader=AUTHOR)
    exact, estimate = study(desk, swept), study(desk, attrs.evolve(swept, runs=50))
    assert exact["name"] == "tcs_demo-area_fire-range-firers-rifles-stack-target-by-rifles-fp-target-nerve-odds"
    assert estimate["name"].endswith("-estimate")
    for found in exact, estimate:
        rows = list(csv.DictReader(io.StringIO(found["csv"])))
        for kept in (*(row["conditions"] for row in rows), found["svg"]):
            assert all(each in kept for each in ("tcs_demo", "scenario range", "firers=[rifles]", "target.nerve"))
            assert ("estimated" in kept) == (found is estimate)
        assert ("<pattern" in found["svg"]) == bool(found["table"]["uncertainty"]) == (found is estimate)


def test_best_play_is_never_estimated(desk):
    with pytest.raises(RulesError, match="best play cannot be estimated"):
        study(desk, attrs.evolve(AREA_FIRE, best="allied", runs=10))


def test_a_table_of_dice_ranges_is_shown_as_printed(write_book):
    rows = "    | result \\ total | 1 | 2 |\n    | yes | - | 1-2 |\n    | no | 1-6 | 3-6 |\n"
    book = Project(str(write_book(f"table holds(total: 1..2, die: d6) -> Bool:\n{rows}"))).book
    assert tables.grid(book, "holds", None).rows == [["yes", "", "1-2"], ["no", "1-6", "3-6"]]
