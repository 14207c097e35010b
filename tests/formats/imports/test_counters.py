from fractions import Fraction

import pytest

from rulesdsl.project.project import Project
from tests.formats.workbook import workbook


def attributes(desk, enum, text, *flags):
    outcome = desk.run("counters", desk.save("c.csv", text), "-o", "mix.rules", *flags)
    assert outcome.status == 0, outcome.err
    desk.warnings = outcome.err
    found = Project("mix.rules").schema.enums[enum].attributes
    return {name: (str(each.type), dict(each.values)) for name, each in found.items()}


def test_a_mix_amends_the_enum_that_has_its_columns(desk):
    assert attributes(desk, "Counter", "My mix\n\nSpeed;Unit;ATTACK\n1,5;Rifles;\n½;88 mm;7\n") == {
        "attack": ("Int", {"rifles": 3, "88 mm": 7}),
        "speed": ("Number", {"rifles": Fraction(3, 2), "88 mm": Fraction(1, 2)}),
    }


def test_a_new_enum_takes_its_types_from_headings_or_else_from_its_cells(desk):
    text = """Ship,Guns,Top Speed,Radar,Throw,Back,Owner,Motto,hull: 0..9,Notes
a,2,1.5,x,D6,b,Red,Ready,3,first | best
b,-,2,,d8,,blue,,4,
"""
    assert attributes(desk, "Ship", text, "--enum", "Ship", "--column", "Notes=") == {
        "guns": ("maybe Int", {"a": 2, "b": None}),
        "top_speed": ("Number", {"a": Fraction(3, 2), "b": 2}),
        "radar": ("Bool", {"a": True, "b": False}),
        "throw": ("Die", {"a": "d6", "b": "d8"}),
        "back": ("maybe Ship", {"a": "b", "b": None}),
        "owner": ("Side", {"a": "red", "b": "blue"}),
        "motto": ("Text", {"a": "Ready", "b": ""}),
        "hull": ("0..9", {"a": 3, "b": 4}),
    }
    assert "# Notes: first | best" in desk.text("mix.rules")


def test_the_terrain_chart_is_an_enum_too(desk):
    cost = attributes(desk, "Ground", "name,On,Cost\nbog,Hex,–\nwoods,,3\n")["cost"][1]
    assert (cost["bog"], cost["woods"]) == (None, 3)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("name,attack,speed\na,1.5,1\n", "cell B2: 1.5 is not a whole number"),
        ("name,attack,speed\na,,1\n", "cell B2: this cell is empty"),
        ("name,attack\na,1\n", "cell A2: `a` has no value for `speed`"),
        ("name,attack,speed\nrifles,1,1\nRifles,2,2\n", "cell A3: `rifles` is already in row 2"),
        ("name,face,attack,speed\n,back,1,1\nb,front,1,1\n", "cell B2: this back has no front"),
        ("name,face,attack\na,front,1\na,front,2\nb,front,2\na,back,1\n", "B5: this could be the back of row 2 or"),
        ("name,face,attack,speed\nrifles,front,2,1\n,back,1.5,1\n", "cell C3: 1.5 is not a whole number"),
        ("name,attack-speed\na,1-2-3\n", "cell B2: `1-2-3` is not the 2 values"),
        ("name,atack,speed\na,1,1\n", '`--column "atack=attack"`'),
        ("name,attack,speed,reach\nrifles,1,1,02-Jan\n", "cell D2: the spreadsheet has turned this into a date"),
        ("name,attack,speed,reach: Far\nrifles,1,1,2\n", "cell D1: "),
    ],
)
def test_a_fault_is_told_by_its_cell(desk, text, told):
    assert told in desk.refusal("counters", desk.save("c.csv", text), "--enum", "Counter", "-o", "mix.rules")


def test_nothing_is_guessed_or_overwritten(desk):
    assert "`--enum NAME`" in desk.refusal("counters", desk.save("c.csv", "name,a,b\nx,1,2\n"))
    assert "would be overwritten" in desk.refusal("counters", "counters.csv", "-o", desk.save("mine.rules", "mine"))
    assert "would be part of" in desk.refusal("counters", "counters.csv", "-o", "valley.rules", "--force")


TWO_SIDED = {
    "o": ("Int", {"a": 4, "b": 1}),
    "d": ("Int", {"a": 3, "b": 2}),
    "back_o": ("maybe Int", {"a": 2, "b": None}),
    "back_d": ("maybe Int", {"a": 1, "b": None}),
}
SIDES = [["Name", "Front", None, "Back"], [None, "o", "d", "o", "d"], ["a", 4, 3, 2, 1], ["b", 1, 2]]


@pytest.mark.parametrize(
    ("sheet", "flags", "told"),
    [
        (
            "name,o,d,o,d\na,4,3,2,1\nb,1,2,,\n",
            (),
            "cell D1 (and 1 more): `o` is repeated, so it is taken for the back",
        ),
        (",Front,,Back,\nname,o,d,o,d\na,4,3,2,1\nb,1,2,,\n", (), ""),
        ("Name,Reduced,,Full,\n,o,d,o,d\na,2,1,4,3\nb,,,1,2\n", (), ""),
        (workbook(SIDES, merged=["A1:A2", "B1:C1", "D1:E1"]), (), ""),
        ("name,face,o,d\na,front,4,3\n,back,2,1\nb,front,1,2\n", (), ""),
        ("name,side,o,d\na,front,4,3\nb,front,1,2\na,back,2,1\n", (), ""),
        ("name,Front,Back\na,4-3,2-1\nb,1-2,\n", ("--column", "Front=o-d", "--column", "Back=o-d"), ""),
    ],
    ids=range(7),
)
def test_fronts_and_backs_are_the_same_however_they_are_laid_out(desk, sheet, flags, told):
    assert attributes(desk, "Mix", sheet, "--enum", "Mix", *flags) == TWO_SIDED
    assert told in desk.warnings if told else not desk.warnings


def test_names_that_are_shared_or_missing_take_their_division_and_signs_are_kept(desk):
    text = '''#,division,name,note\n1,4 Inf,I/8,\n2,9 Inf,I/8,25# gun\n3,9 Inf,,"6"" gun"\n4,"""",,\n5,9 Inf,No #1,\n'''
    found = attributes(desk, "Mix", text, "--enum", "Mix")
    assert found["number"][1] == {
        "4 Inf I/8": 1,
        "9 Inf I/8": 2,
        "9 Inf unnamed": 3,
        "9 Inf unnamed (2)": 4,
        "No ＃1": 5,
    }
    assert list(found["note"][1].values()) == ["", "25＃ gun", "6＂ gun", "", ""]
    for told in (
        "C2 (and 1 more): another counter",
        "C4 (and 1 more): this counter has no",
        "B5: this is taken for a ditto",
    ):
        assert told in desk.warnings


def test_a_back_is_a_member_of_its_own_where_the_enum_links_to_one(desk):
    enum = "enum Counter:\n    | name | o: Int | d: Int | back: maybe Counter |\n    | old | 1 | 1 | no |\n"
    book, sheet = desk.save("g.rules", f"rulebook g\n{enum}"), desk.save("c.csv", "name,o,d,o\na,4,3,2\nb,1,2,\n")
    assert desk.run("counters", sheet, "-o", "mix.rules", book=book).status == 0
    found = Project("mix.rules").schema.enums["Counter"].attributes
    assert [[it.values[name] for it in found.values()] for name in ("a", "a back", "b")] == [
        [4, 3, "a back"],
        [2, 3, None],
        [1, 2, None],
    ]


def test_the_backs_in_an_order_of_battle_go_to_the_fields_for_them(desk):
    book = desk.save("g.rules", 'rulebook g\nunit U:\n    tq: Int "Quality"\n    ma: Int\n    back_tq: Int = 0\n')
    desk.setup("units", desk.save("u.csv", ",Front,,Back,\nName,Quality,MA,Quality,MA\na,5,4,3,2\n"), book=book)
    assert "tq: 5" in (text := desk.text("s.yaml")) and "back_tq: 3" in text and "ma: 4" in text
    assert "cell E2: no unit has a field `back_ma`" in desk.warnings


def test_a_value_that_is_also_a_headings_word_makes_no_header(desk):
    found = attributes(desk, "Mix", "piece,class,fire\na,gun,3\nb,unit,4\nc,gun,5\n", "--enum", "Mix")
    assert found["fire"] == ("Int", {"a": 3, "b": 4, "c": 5})
