import itertools
from fractions import Fraction

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.types import Range
from rulesdsl.formats.settings import Missing, apply_settings
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.setup import Setup
from tests.formats.army import COMPANY, RESULT, SCHEMA

NOTHING = Setup()
FIELD = Setup(
    board=Board(4, 4),
    units={"rifles": "Company", "1.a": "Piece", "first": "Division", "second": "Division"},
    cells={(".tq", "rifles"): 5, (".division", "rifles"): "first", (".hex", "rifles"): "0101"},
    given={("in_command", ("rifles",)): True},
)


def apply(flow, words, setup=NOTHING):
    return apply_settings(SCHEMA, SCHEMA.signatures.get(flow), setup, words.split())


def in_every_order(flow, words, setup=NOTHING):
    first, *others = [apply(flow, " ".join(order), setup) for order in itertools.permutations(words.split())]
    assert all(other == first for other in others)
    return first


def test_fields_alone_make_a_unit_named_after_the_parameter():
    situation = in_every_order("suffer", "target.tq=5 hit=S? target.hex=12.05")
    assert situation.arguments == {"target": "target", "hit": "S?"}
    assert situation.setup == Setup(
        units={"target": "Company"}, cells={(".tq", "target"): 5, (".hex", "target"): "12.05"}
    )
    assert situation.missing == ()


def test_an_id_and_fields_change_a_copy_of_the_scenario():
    situation = in_every_order("suffer", "target.tq=7 target=rifles target.division.cp=3 rifles.division=second", FIELD)
    assert situation.arguments == {"target": "rifles"}
    assert situation.setup.units == FIELD.units
    changes = {(".tq", "rifles"): 7, (".division", "rifles"): "second", (".cp", "second"): 3}
    assert situation.setup.cells == {**FIELD.cells, **changes}
    assert FIELD.cells[".tq", "rifles"] == 5


def test_a_chain_makes_a_record_that_other_words_can_share():
    setup = in_every_order("escort", "rear.division=lead.division lead.division.cp=3 rear.division.side=german").setup
    assert list(setup.units.items()) == [("lead", "Piece"), ("rear", "Piece"), ("lead.division", "Division")]
    assert setup.cells == {
        (".division", "lead"): "lead.division",
        (".division", "rear"): "lead.division",
        (".cp", "lead.division"): 3,
        (".side", "lead.division"): "german",
    }


def test_one_parameter_can_name_another():
    assert in_every_order("escort", "rear=lead lead=rifles", FIELD).arguments == {"lead": "rifles", "rear": "rifles"}


def test_a_made_unit_may_be_of_a_descended_kind():
    assert in_every_order("escort", "lead.tq=3 lead.kind=Company").setup.units == {"lead": "Company", "rear": "Piece"}


def test_states_markers_and_scenario_units_are_set_by_name():
    words = "cp.allied=3 cp[german]=4 rate=0.07 cup=[S,1] note=a=b 1.a.suppressed=yes smoke.0203=2 blown.0102-0101=y"
    assert apply(None, words, FIELD).setup.cells == {
        **FIELD.cells,
        ("$cp", "allied"): 3,
        ("$cp", "german"): 4,
        ("$rate", None): Fraction(7, 100),
        ("$cup", None): ("S", "1"),
        ("$note", None): "a=b",
        (".suppressed", "1.a"): True,
        ("@smoke", "0203"): 2,
        ("|blown", "0101-0102"): True,
    }


def test_a_parameter_hides_a_state():
    situation = apply("supply", "turn=yes")
    assert situation.arguments["turn"] is True and situation.setup.cells == {}


def test_a_fact_is_given_for_some_arguments_or_for_all():
    some = in_every_order("suffer", "in_command(target)=no target=rifles morale(3,german)=C", FIELD)
    assert some.setup.given == {("in_command", ("rifles",)): False, ("morale", (3, "german")): "C"}
    assert apply("suffer", "in_command=no", FIELD).setup.given == {("in_command", None): False}


def test_an_unmentioned_unit_is_made_only_if_the_scenario_has_none_of_its_kind():
    assert apply("suffer", "").missing == (Missing("hit", RESULT), Missing("target.tq", Range(0, 9), "Troop quality"))
    assert apply("suffer", "hit=C", FIELD).missing == (Missing("target", COMPANY),)
    assert apply("escort", "").arguments == {"lead": "lead", "rear": "rear"}


def test_a_reference_is_not_asked_for_in_advance():
    assert apply("supply", "").missing == (Missing("convoy.kind", RESULT),)
    assert apply("supply", "convoy.kind=S").missing == ()


def test_removing_a_unit_takes_it_off_the_map():
    assert apply(None, "rifles.removed=yes", FIELD).setup.cells[".hex", "rifles"] is None


@pytest.mark.parametrize(
    ("words", "cause", "fix"),
    [
        ("target.tq=12", "`tq` must be 0..9", ""),
        ("hit", "not a setting", "`name=value`"),
        ("=3", "not a setting", "`name=value`"),
        ("target..tq=3", "not a setting", "`name=value`"),
        ("hti=S", "not a parameter of `suffer`", "`hit`"),
        ("tq=3", "not a parameter", "`target.tq`"),
        ("target.qt=3", "no field or marker `qt`", "`tq`"),
        ("target.tq=3 target=rifels", "nothing has the id", "`rifles`"),
        ("target=first", "`first` is a Division", "rifles"),
        ("target.hex=0909", "no hex `0909`", ""),
        ("target.kind=Division", "must be Company", ""),
        ("hit.size=3", "has no fields", "`hit=…`"),
        ("rifles=3", "is a unit", "rifles.FIELD"),
        ("cp=3", "for each Side", "`cp.allied=…`"),
        ("cp.alied=3", "allied or german", "`allied`"),
        ("cp.allied=20", "`cp.allied` must be 0..19", ""),
        ("hit=S hit=C", "already set to S", "leave out"),
        ("target=rifles rifles.tq=1 target.tq=2", "already set to 1", "leave out"),
        ("target.division=none target.division.cp=1", "set to none", "leave out"),
        ("target.hex=0101 target.removed=yes", "both removed and in a hex", "leave out"),
        ("in_comand(rifles)=no", "not a fact", "`in_command`"),
        ("in_command(rifles,rifles)=no", "1 argument, not 2", "in_command(unit)"),
        ("in_command=perhaps", "yes or no", ""),
        ("smoke=1", "must be a hex", ""),
    ],
)
def test_the_word_at_fault_is_named_once(words, cause, fix):
    with pytest.raises(RulesError) as caught:
        apply("suffer", words, FIELD)
    (fault,) = caught.value.diagnostics
    assert fault.span.text == words.split()[-1]
    assert cause in fault.message
    assert fix in fault.fix


def test_every_bad_word_is_reported_in_the_order_typed():
    with pytest.raises(RulesError) as caught:
        apply("suffer", "target.tq=12 turn=3 hit=X")
    assert [fault.span.text for fault in caught.value.diagnostics] == ["target.tq=12", "hit=X"]
