"""The editor's handlers write what was painted and typed, and nothing else."""

import json
import random

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.workbench import editor_saving
from rulesdsl.workbench.handlers import Workbench
from rulesdsl.workbench.served_books import served_books

FILES = {
    "vale.rules": """rulebook vale
scenario intro: "intro.yaml"
sides red, blue
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | woods | hex     |
    | marsh | hex     |
    | town  | feature |
    | road  | hexside |
unit Squad:
    attack: Int = 1
enum Result: AR, DR
chart crt(die: 1..2, strong: Bool) -> Result "Combat"
chart cost(ground: Ground) -> maybe Number
amend table cost:  # from the folder
    | ground | result |
    # the easy one
    | clear  | 1      |  # as printed
""",
    "map.yaml": """# The vale
columns: 5
rows: 5
areas: {ridge: [0404, 0405]}
terrain:
  woods: [0101..0202, ridge]  # dense
  road: [0103..0503]
elevation: {within 1 of 0303: 1, 0303: 2}
""",
    "mix.yaml": """units:
  - {id: a, kind: Squad, attack: 2}  # elite
  - id: b
    kind: Squad
  - &line {id: c, kind: Squad, attack: 3}
  - {<<: *line, id: d}
""",
    "intro.yaml": """map:
  from: map.yaml
  omit: [0501]
  terrain: {marsh: [0101, 0305], town: [0204]}
  elevation: {0303: 3}
counters: mix.yaml
units:
  - {id: a, hex: 0103}  # first
""",
}


class Editor:
    def __init__(self, book="vale.rules"):
        self.workbench, self.wanted = Workbench(served_books([book]), "."), {"book": book, "scenario": "intro"}

    def ask(self, route, **more):
        return json.loads(self.workbench.handle(route, json.dumps(self.wanted | more)))

    def facts(self):
        return {tuple(fact.rstrip("\t").split("\t")): text for fact, text in self.ask("editable")["facts"].items()}

    def save(self, changes, seen=None):
        seen = seen or self.facts()
        listed = [{"fact": "\t".join([*at, ""][:3]), "was": seen.get(at, ""), "now": it} for at, it in changes.items()]
        return self.ask("save", changes=listed)


@pytest.fixture
def editor(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return Editor()


def untouched(folder):
    return all((folder / name).read_text() == text for name, text in FILES.items())


def test_painting_keeps_comments_words_and_line_ends(editor, folder):
    (folder / "map.yaml").write_bytes(FILES["map.yaml"].replace("\n", "\r\n").encode())
    painted = {("ground", "0102"): "", ("has", "0203-0303", "road"): "", ("off", "0505"): "yes"}
    assert editor.save(painted)["files"] == ["map.yaml"]
    assert (folder / "map.yaml").read_bytes().decode().split("\r\n")[4:] == [
        "terrain:",
        "  woods: [ridge, 0101, 0201, 0202]  # dense",
        "  road: [0103-0203, 0303-0403-0503]",
        "elevation: {within 1 of 0303: 1, 0303: 2}",
        "omit: [0505]",
        "",
    ]


def test_any_painting_is_read_back(editor):
    dice, hexes = random.Random(4), [f"0{column}0{row}" for column in range(1, 6) for row in range(1, 6)]
    hexes.remove("0103")  # a counter stands there
    for _ in range(5):
        seen, changes = editor.facts(), {}
        for at in dice.sample(hexes, 12):
            changes["off", at] = dice.choice(["", "", "", "yes"])
            changes["ground", at] = dice.choice(["", "woods", "marsh"])
            changes["height", at] = dice.choice(["", "1", "-2"])
            changes["has", at, "town"] = dice.choice(["", "yes"])
            if not at.endswith("5"):
                changes["has", f"{at}-{at[:3]}{int(at[3]) + 1}", "road"] = dice.choice(["", "yes"])
        back = {at[1] for at, it in changes.items() if at[0] == "off" and not it and at in seen}
        assert "failed" not in editor.save(changes, seen)
        wanted = {at: it for at, it in (seen | changes).items() if it}
        hidden = back | {at[1] for at in wanted if at[0] == "off"}  # one put back shows what lay beneath

        def shown(facts, hidden=hidden):
            return {at: it for at, it in facts.items() if at[0] == "off" or hidden.isdisjoint(at[1].split("-"))}

        assert shown(editor.facts()) == shown(wanted)


def test_values_go_to_the_mix_and_places_to_the_scenario(editor, folder):
    changes = {("field", "a", "attack"): "", ("field", "a", "side"): "Blue", ("field", "b", "attack"): "7"}
    changes |= {("listed", "a"): "", ("field", "a", "hex"): "", ("listed", "b"): "yes", ("field", "b", "hex"): "0202"}
    assert sorted(editor.save(changes | {("name", "b"): "B: #2"})["files"]) == ["intro.yaml", "mix.yaml"]
    mix = (folder / "mix.yaml").read_text()
    assert "  - {id: a, kind: Squad, side: blue}  # elite\n  - id: b\n    kind: Squad\n    attack: 7\n" in mix
    assert mix.endswith('names:\n  b: "B: #2"\n')
    assert (folder / "intro.yaml").read_text().endswith("units:\n  # first\n  - {id: b, hex: 0202}\n")


def test_charts_are_read_as_printed_and_keep_their_comments(editor, folder):
    cost = json.loads(editor.facts()["chart", "cost"])
    assert cost[:3] == [["ground", "result"], ["clear", "1"], ["woods", ""]]
    cost[2][1] = "P"
    crt = [["Roll", "Strong", "Not strong"], ["1 to 2", "dr", "AR"]]
    assert editor.save({("chart", "cost"): json.dumps(cost), ("chart", "crt"): json.dumps(crt)})["files"]
    text = (folder / "vale.rules").read_text()
    assert "# the easy one\namend table cost:  # from the folder\n" in text
    assert "    | clear  | 1      |  # as printed\n    | woods  | none   |\n" in text
    assert json.loads(editor.facts()["chart", "crt"])[1] == ["1..2", "DR", "AR"]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({("field", "a", "attack"): "lots"}, "`a`, `attack`"),
        ({("field", "c", "attack"): "9"}, "would also change `d`"),
        ({("ground", "0909"): "woods"}, "0909"),
        ({("ground", "0303"): "road"}, "`road`"),
        ({("off", "0103"): "yes"}, "0103"),
        ({("chart", "crt"): '[["die \\\\ strong","yes"],["1","XX"]]', ("ground", "0303"): "woods"}, "cell B2"),
    ],
)
def test_a_bad_change_writes_nothing(editor, folder, changes, said):
    assert said in editor.save(changes)["failed"][0]["message"]
    assert untouched(folder)


def test_a_shift_is_refused_with_how_to_write_it(editor, folder):
    [fault] = editor.save({("chart", "cost"): '[["ground","result"],["woods","2L"]]'})["failed"]
    assert "write `-2` or `2`" in fault["fix"]
    assert untouched(folder)


def test_the_sheet_tells_what_empty_cells_mean(editor):
    sheet = editor.ask("editable")
    assert {it["name"]: it["start"] for it in sheet["columns"]["Squad"]} == {"side": "red", "attack": "1"}
    assert {it["name"]: it["takesProhibited"] for it in sheet["charts"]} == {"crt": False, "cost": True}


def test_an_edit_made_meanwhile_is_kept(editor, folder):
    seen, path = editor.facts(), folder / "mix.yaml"
    path.write_text(FILES["mix.yaml"].replace("attack: 2", "attack: 15"))
    assert "meanwhile" in editor.save({("field", "a", "attack"): "6"}, seen)["failed"][0]["message"]
    assert editor.save({("field", "a", "side"): "blue"}, seen)["files"] == ["mix.yaml"]
    assert "{id: a, kind: Squad, attack: 15, side: blue}" in path.read_text()


def test_an_edit_during_a_save_undoes_all_of_it(editor, folder):
    changes = editor_saving.Change("field\ta\tattack", "2", "6"), editor_saving.Change("height\t0505\t", "", "1")
    prepared = editor_saving.prepare(editor.workbench.cache, editor_saving.Edits("vale.rules", "intro", changes))
    (folder / "map.yaml").write_text(FILES["map.yaml"] + "# mine\n")
    with pytest.raises(RulesError, match="edited elsewhere"):
        editor_saving.commit(prepared)
    assert (folder / "mix.yaml").read_text() == FILES["mix.yaml"]
    assert (folder / "map.yaml").read_text().endswith("# mine\n")


def test_only_the_rulebooks_own_folder_is_written(editor, folder):
    (folder / "house").mkdir()
    (folder / "house" / "house.rules").write_text('rulebook house extends "../vale.rules"\n')
    assert "outside the rulebook's own" in Editor("house").save({("height", "0505"): "1"})["failed"][0]["message"]
    assert untouched(folder)
    assert "of your own" in editor.ask("save", book="gts", scenario="")["failed"][0]["message"]


def test_counters_with_one_picture_have_one_key_for_it(editor, folder):
    (folder / "mix.yaml").write_text(FILES["mix.yaml"] + "art: {a: one.png, b: one.png, c: two.png}\n")
    for name in ("one.png", "two.png"):
        (folder / name).touch()
    a, b, c, d = (it["art"] for it in editor.ask("editable")["counters"])
    assert a == b != c
    assert c
    assert d is None
