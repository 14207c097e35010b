from fractions import Fraction

import pytest

from rulesdsl.project.project import Project


def attributes(desk, enum, text, *flags):
    outcome = desk.run("counters", desk.save("c.csv", text), "-o", "mix.rules", *flags)
    assert outcome.status == 0, outcome.err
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
        ("name,attack,speed\na,1,1\na,2,2\n", "cell A3: `a` is already in row 2"),
        ("name,attack,speed\n,1,1\n", "cell A2: this counter has no name"),
        ("name,attack,speed\nNo #1,1,1\n", "cell A2: a cell of a table cannot hold `#`"),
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
