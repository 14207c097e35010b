import pytest
from lsprotocol import types

from rulesdsl.book.expressions import builtins
from rulesdsl.lsp.builtins import FUNCTIONS

FIRE, HOUSE = "core/fire.rules", "house.rules"
IN_A_STEP = "if firer.pinned: goto apply"
OF_A_SQUAD = {"id", "side", "hex", "on_map", "removed", "steps", "leader", "pinned"}


def items(editor, *place):
    found = editor.ask("textDocument/completion", types.CompletionParams(**editor.at(*place)))
    return {each.label: each for each in sorted(found, key=lambda each: each.sort_text)}


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("if firer.‸", OF_A_SQUAD),
        ("if firer.le‸ader != none: pass", OF_A_SQUAD),
        ("let n = max(1, (firer.leader.‸", OF_A_SQUAD),
        ("if any(each.‸ for each in every(Squad))", OF_A_SQUAD),
        ('say "🎲 {target.‸', OF_A_SQUAD),
        ('say "{target.‸} runs"', OF_A_SQUAD),
        ("firer.‸", OF_A_SQUAD),
        ("match firer.‸", OF_A_SQUAD),
        ("let = 3\n        require firer.‸", OF_A_SQUAD),
        ("let n = max(\n            1,\n            firer.‸", OF_A_SQUAD),
        ("let n = firer.hex.‸", {"terrain", "features", "elevation", "column", "row"}),
        ("let n = firer.hex.terrain.‸", {"cover"}),
        ("result = Result.‸", {"miss", "pin", "hit"}),
        ("do Order(firer).‸", {"shoot", "rest"}),
        ("goto ‸", {"aim", "apply"}),
        ("# firer.‸", set()),
        ('say "firer.‸"', set()),
        ("let ‸", set()),
    ],
)
def test_just_what_fits_is_offered_in_a_line_that_is_unfinished(editor, typed, labels):
    assert set(items(editor, FIRE, typed, IN_A_STEP)) == labels


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("amend table ‸", {"crt"}),
        ("override step fire.‸", {"aim", "apply", "duck", "tally"}),
        ("on after ‸", {"fire", "game", "Order"}),
        ("example using ‸", {"intro"}),
        ("amend table crt:\n    | odds \\ die | 0 |\n    | 2 | ‸", {"miss", "pin", "hit"}),
        ("amend table crt:\n    | ‸ \\ die | 0 |", {"odds", "die"}),
    ],
)
def test_a_layer_is_offered_what_its_base_has(editor, typed, labels):
    assert set(items(editor, HOUSE, f"remove target\n\n{typed}", "remove target\n")) == labels


def test_members_of_the_wanted_enum_come_first_and_then_locals(editor):
    found = items(editor, FIRE, "result = ‸", IN_A_STEP)
    assert list(found)[:6] == ["hit", "miss", "pin", "firer", "result", "target"]
    assert {"turn", "most_steps", "crt", "distance", "roll", "none"} <= set(found)
    assert not {"let", "goto", "flowchart", "unit", "steps", "squad"} & set(found)
    assert (found["firer"].detail, found["crt"].documentation) == ("Squad", '"Combat results" @5.1')


def test_a_field_comes_with_its_type_and_replaces_the_word_so_far(editor):
    steps = items(editor, FIRE, 'say "🎲{firer.st‸}"', IN_A_STEP)["steps"]
    assert steps.detail == "Squad.steps: 0..2"
    assert editor.marked(editor.uri(FIRE), steps.text_edit.range) == 'core/fire.rules: say "🎲{firer.«st»}"'


@pytest.mark.parametrize(
    ("typed", "among", "absent"),
    [
        ("‸", {"let", "if", "goto", "firer", "fire"}, {"define", "and"}),
        ("if firer.pinned ‸", {"and", "or", "is"}, {"let", "firer"}),
        ("let n: ‸", {"Int", "Squad", "Result", "d10", "list", "maybe"}, {"firer", "crt"}),
        ("let n = new ‸", {"Squad"}, {"firer"}),
        ("let n = strength(firer, ‸", {"bonus=", "firer"}, {"unit="}),
        ("let n = new Squad(steps=1, ‸", {"leader=", "hex="}, {"steps="}),
        ('require true else "no" @5.‸', {"5.1", "5.4", "3.2"}, {"firer", "5."}),
    ],
)
def test_each_place_has_its_own_sorts_of_word(editor, typed, among, absent):
    found = set(items(editor, FIRE, typed, IN_A_STEP))
    assert among <= found and not absent & found


def test_the_margin_offers_declarations_and_a_header_its_bases(editor):
    editor.type("untitled:1", "")
    assert {"rulebook", "flowchart", "override"} <= set(items(editor, "untitled:1", "‸", ""))
    assert {"core", "house", "gts"} <= set(items(editor, "untitled:1", "rulebook a extends ‸", ""))


def test_an_odd_name_gets_backticks_in_code_and_none_in_a_cell(editor):
    editor.replace("core/core.rules", "miss, pin, hit", "miss, pin, hit, `1`")
    assert "1" in items(editor, FIRE, "| pin  | ‸hit |")
    assert "`1`" in items(editor, FIRE, "result = ‸", IN_A_STEP)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("let n = strength(firer, ‸", "strength(unit: Squad, «bonus: Int = 0») -> Int"),
        ("let n = strength(bonus=max([1, 2]), unit=‸", "strength(«unit: Squad», bonus: Int = 0) -> Int"),
        ("let n = crt(\n            (1 + ‸", "crt(«odds: Int», die: d10) -> Result"),
        ('say "{distance(firer.hex, ‸', "distance(a: Hex, «b: Hex») -> Int"),
        ("do Order(firer).shoot(‸)", "Order.shoot(«target: Squad»)"),
        ("let n = strength(firer)‸", None),
    ],
)
def test_signature_help_marks_the_parameter_at_the_cursor(editor, typed, shown):
    found = editor.ask("textDocument/signatureHelp", types.SignatureHelpParams(**editor.at(FIRE, typed, IN_A_STEP)))
    if found:
        label, (start, end) = found.signatures[0].label, found.signatures[0].parameters[found.active_parameter].label
        found = f"{label[:start]}«{label[start:end]}»{label[end:]}"
    assert found == shown


def test_the_built_ins_are_described_with_the_parameters_that_the_checker_takes():
    taken = {name: list(each[0]) for name, each in builtins._FIXED.items()}
    taken |= {name: each[0].replace("?", "").split() for name, each in builtins._VARIED.items()}
    assert {name: [text.partition(":")[0] for text in each.parameters] for name, each in FUNCTIONS.items()} == taken


def test_a_computed_field_is_offered_with_its_formula(editor):
    editor.replace("core/core.rules", "\nmarker pinned", "    might: Int => it.steps * 2\nmarker pinned")
    assert items(editor, FIRE, 'say "{firer.mi‸}"', IN_A_STEP)["might"].detail == "Squad.might: Int => it.steps * 2"
