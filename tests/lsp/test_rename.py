import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

CORE, FIRE, HOUSE, INTRO = NAMES = "core/core.rules", "core/fire.rules", "house.rules", "core/intro.yaml"


def renamed(editor, name, marked, new):
    """The text of every file afterwards."""
    changes = editor.ask("textDocument/rename", types.RenameParams(**editor.at(name, marked), new_name=new)).changes
    return {each: editor.text(each) for each in NAMES} | {
        editor.name(uri): editor.apply(uri, edits) for uri, edits in changes.items()
    }


@pytest.mark.parametrize(
    ("name", "marked", "old"),
    [
        (CORE, "unit Sq‸uad", "Squad"),
        (CORE, "    st‸eps:", "steps"),
        (HOUSE, "| wo‸ods", "woods"),
        (HOUSE, "| h‸it", "hit"),
        (FIRE, "terrain.co‸ver", "cover"),
        (CORE, "sides r‸ed", "red"),
        (FIRE, "define str‸ength", "strength"),
        (FIRE, "bo‸nus=1", "bonus"),
        (FIRE, "| od‸ds", "odds"),
        (HOUSE, "amend table c‸rt", "crt"),
        (FIRE, "射撃 {fi‸rer}", "firer"),
        (FIRE, "let res‸ult", "result"),
        (HOUSE, "step fi‸re.aim", "fire"),
        (HOUSE, "step fire.a‸im", "aim"),
        (FIRE, "goto app‸ly", "apply"),
        (FIRE, "phase ra‸lly", "rally"),
        (FIRE, "Order.sh‸oot", "shoot"),
        (FIRE, "menu Or‸der", "Order"),
        (HOUSE, "extends co‸re", "core"),
    ],
)
def test_a_name_that_means_one_thing_is_changed_everywhere_but_in_prose(editor, name, marked, old):
    def by_hand(text):
        return re.sub(rf'"[^"{{\n]*"|\b{old}\b', lambda found: "新名" if found[0] == old else found[0], text)

    assert renamed(editor, name, marked, "新名") == {each: by_hand(editor.text(each)) for each in NAMES}


def test_a_local_is_changed_only_where_it_is_seen(editor):
    after = renamed(editor, FIRE, "luck(tar‸get: Squad)", "victim")
    assert (after[FIRE].count("victim"), after[HOUSE].count("victim")) == (3, 0)


def test_an_odd_name_gets_backticks_in_code_and_none_in_cells_or_scenarios(editor):
    after = renamed(editor, CORE, "pin, h‸it", "1")
    assert "miss, pin, `1`" in after[CORE] and "| pin  | 1 |" in after[FIRE] and "`1`: target" in after[FIRE]
    assert "deep woods: [0202]" in renamed(editor, CORE, "| wo‸ods", "deep woods")[INTRO]


@pytest.mark.parametrize(
    ("name", "marked", "new", "why"),
    [
        (FIRE, "let res‸ult", "if", "reserved word"),
        (FIRE, "let res‸ult", "a`b", "backtick"),
        (FIRE, "define str‸ength", "luck", "would cause an error"),
        (FIRE, "step a‸im", "duck", "error at house.rules"),
        (CORE, "    st‸eps:", "hex", "would cause an error"),
        (CORE, "pin, h‸it", "a|b", "would cause an error"),
        (FIRE, "ma‸tch", "x", "no name here"),
        (FIRE, "in ev‸ery(", "x", "no name here"),
        (FIRE, "Order(rif‸les)", "x", "no name here"),
    ],
)
def test_a_rename_that_would_break_the_rules_is_refused(editor, name, marked, new, why):
    with pytest.raises(JsonRpcException, match=why):
        renamed(editor, name, marked, new)


@pytest.mark.parametrize(
    ("rules", "marked", "new"),
    [
        ("const b = 1\ndefine f(n: Int) -> Int: return n + b", "f(‸n", "b"),
        ("const b = 1\ndefine f(n: Int) -> Int: return n + b", "const ‸b", "n"),
        ("define f(x: Int) -> Int: return 1\nconst b = abs(1)", "define ‸f", "abs"),
        ("enum E: a\ntable t(n: 1..1) -> maybe E:\n  | n | r |\n  | 1 | a |", "E: ‸a", "no"),
    ],
)
def test_a_rename_that_would_silently_capture_a_name_is_refused(editor, rules, marked, new):
    editor.type("a.rules", f"rulebook mine\n{rules}\n")
    with pytest.raises(JsonRpcException, match=r"would change what the name at a\.rules:\d means"):
        renamed(editor, "a.rules", marked, new)


def test_a_bundled_rulebook_is_read_only_and_a_layer_on_it_is_not(editor):
    editor.type("a.rules", "rulebook mine extends ffgd_core\ndefine f(s: Side) -> Bool: return s == german\n")
    with pytest.raises(JsonRpcException, match="bundled rulebook `ffgd_core`"):
        editor.ask("textDocument/prepareRename", types.PrepareRenameParams(**editor.at("a.rules", "ger‸man")))
    prepared = editor.ask("textDocument/prepareRename", types.PrepareRenameParams(**editor.at("a.rules", "return s‸")))
    assert editor.marked(editor.uri("a.rules"), prepared.range).endswith("return «s» == german")


def test_a_syntax_error_stops_a_rename_only_if_the_name_is_on_a_line_that_was_not_read(editor):
    editor.replace(FIRE, "if firer.pinned: goto apply", "if firer.pinned +: goto apply  # result")
    assert "match outcome:" in renamed(editor, FIRE, "let res‸ult", "outcome")[FIRE]
    with pytest.raises(JsonRpcException, match=r"syntax error at fire\.rules:17"):
        renamed(editor, CORE, "marker pin‸ned", "stuck")


def test_a_scripted_answer_that_could_mean_two_things_stops_a_rename(editor):
    editor.replace(CORE, "die d10", "enum Drill: shoot\ndie d10")
    with pytest.raises(JsonRpcException, match="one of several things"):
        renamed(editor, FIRE, "Order.sh‸oot", "blast")


@pytest.mark.parametrize(("marked", "old"), [("    mi‸ght: Int => it", "might"), ("unit Sq‸uad", "Squad")])
def test_a_computed_field_and_its_kind_are_renamed_in_every_formula(editor, marked, old):
    editor.replace(
        CORE, "\nmarker pinned", "    might: Int => it.steps\nunit Big is Squad:\n    might: Int => base\nmarker pinned"
    )
    editor.type(HOUSE, editor.text(HOUSE) + "amend unit Squad:\n    might: Int => base + 1\n    all: Int => it.might\n")
    after = renamed(editor, CORE, marked, "Other")
    assert after == {each: re.sub(rf"\b{old}\b", "Other", editor.text(each)) for each in NAMES}


@pytest.mark.parametrize(
    ("marked", "old", "count"), [("unit Sq‸uad", "Squad", 3), ("    st‸eps:", "steps", 3), ("| wo‸ods", "woods", 1)]
)
def test_a_shared_map_and_the_whole_counter_mix_are_renamed_too(editor, marked, old, count):
    box = "".join(f"- {{id: {each}, kind: Squad, steps: 2}}\n" for each in ("rifles", "guards", "spare"))
    shared = {"core/box.yaml": box, "core/map.yaml": "columns: 2\nrows: 2\nterrain: {woods: [0202]}\n"}
    intro = "map: map.yaml\ncounters: box.yaml\nunits: [{id: rifles, hex: 0101}, {id: guards, side: blue, hex: 0102}]\n"
    for name, text in (shared | {INTRO: intro}).items():
        editor.write(name, text)
    after = renamed(editor, CORE, marked, "Other")
    text = "".join(after.get(name, before) for name, before in shared.items())
    assert (text.count("Other"), old in text) == (count, False)
