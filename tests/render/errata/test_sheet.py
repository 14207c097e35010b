import functools
import re

import attrs
import pytest

from rulesdsl.analysis.diff.behaviour.findings import Doubt, Findings
from rulesdsl.base.source import Source
from rulesdsl.render.errata.for_authors import authors_document, warnings_of
from rulesdsl.render.errata.html import sheet_element
from rulesdsl.render.errata.markdown import markdown
from rulesdsl.render.errata.notes import with_notes
from rulesdsl.render.errata.sheet import sheet_of
from tests.render.errata.sheets import compared, lines_of, read

RULES = """rulebook g "Skirmish" version "1.0"
sides red, blue
enum Fire_result: no_effect, pinned_down, wiped_out
unit Squad:
    fire_power: 0..3 = 1
    is_dug_in: Bool = false
marker pinned on Squad "Pinned" @4.2
state game_turn: 1..3 = 1
const top_range = 2 "Range" @10.1
define can_fire(the_firer: Squad) -> Bool "Who may fire" @2.1:
    return the_firer.fire_power > 0
modifiers fire_modifiers(target: Squad) "Fire modifiers" @3.2:
    -1 "dug in" if target.is_dug_in
    +1 "pinned" if target.pinned
table fire_table(die: 0..7) -> Fire_result "Fire table" @3.3:
    | die | result      |
    | 0-3 | no_effect   |
    | 4-5 | pinned_down |
    | 6-7 | wiped_out   |
flowchart open_fire(target: Squad) "Fire" @3:
    let outcome = no_effect
    step throw_die "Roll" @3.1:
        outcome = fire_table(roll d6 + fire_modifiers(target))
    step take_effect "Apply the result" @4.1:
        if outcome == pinned_down: target.pinned = true
        if outcome == wiped_out: remove target
flowchart rally_check() -> Bool "Rally" @5:
    return roll d6 <= 3
sequence one_turn() "A turn" @1:
    phase first_part "Weather": say "Rain"
    phase second_part "Supply": game_turn = 2
    phase third_part "Attrition": game_turn = 3
"""
PROSE = """## @2.1 Firing units
A squad with any firepower may fire.

## @5 Rallying
Roll a die. It rallies on 3 or less.
"""
BARE = {"g.rules": RULES}
WRITTEN = {**BARE, "g.rulebook.md": PROSE}
SWAPPED = """    phase third_part "Attrition": game_turn = 3\n    phase second_part "Supply": game_turn = 2\n"""
EDITS = (
    *('"1.0"', '"1.1"', "top_range = 2", "top_range = 3", "fire_power > 0", "fire_power > 1"),
    *('-1 "dug in"', '-2 "dug in"', "| 6-7 | wiped_out  ", "| 6-7 | pinned_down", "<= 3", "< 4"),
    *("target.pinned = true", "target.fire_power = 0", RULES[RULES.index("    phase second") :], SWAPPED),
    *('"Roll" @3.1', '"Roll the die" @3.1'),
)


@functools.cache
def many():
    return compared(BARE, *EDITS)


def under(heading, lines):
    start = lines.index(heading) + 1
    return lines[start : next(at for at in range(start, len(lines)) if lines[at].startswith("In play"))]


def test_errata_are_in_rule_order_then_wording_then_what_was_tidied():
    text = markdown(sheet_of(many()))
    assert re.findall("(?m)^#+ (.*)", text) == [
        *("Errata: Skirmish", "1 A turn", "2.1 Who may fire", "3.2 Fire modifiers", "3.3 Fire table"),
        *("4.1 Apply the result", "10.1 Range", "Changes of wording", "3.1 Roll the die"),
    ]
    assert "From version 1.0 to version 1.1" in text and text.count("**In play**") == 6
    assert text.endswith("\nTidied, with no effect on play (proved): 5\n")


def test_with_no_passage_the_change_itself_is_told():
    lines = read(markdown(sheet_of(many())))
    was, now = under("2.1 Who may fire", lines)
    assert was.startswith("Was") and was.endswith("more than [-0-].") and now.endswith("more than {+1+}.")
    assert under("1 A turn", lines)[1:] == [
        "Was: Weather → [-Supply-] → [-Attrition-]",
        "Now: Weather → {+Attrition+} → {+Supply+}",
    ]
    assert under("3.3 Fire table", lines) == [
        *("Die 6-7: was wiped out, is now pinned down.", "die|result|", "0-3|no effect|", "4-5|pinned down|"),
        "6-7|[-wiped out-] {+pinned down+}|",
    ]
    assert under("3.2 Fire modifiers", lines)[1].startswith("[-−1-] {+−2+}|Dug in|")
    assert under("10.1 Range", lines) == ["Was: [-2-].", "Now: {+3+}."]


def test_a_rulebook_with_titles_and_no_words_gets_a_sheet_with_no_code():
    sheet = sheet_of(many())
    for text in ("\n".join(read(markdown(sheet))), " ".join(sheet_element(sheet).itertext())):
        assert not re.findall(r"\w_\w|[a-z]\.[a-z]|[=<>`]|\w\(|\b(?:true|false|none|rulesdsl|Touches|def\w+)\b", text)


def test_only_the_changed_box_of_a_diagram_is_outlined():
    (entry,) = (
        each for each in sheet_element(sheet_of(many())).iter("article") if "Apply the" in "".join(each[0].itertext())
    )
    (box,) = (" ".join(each.itertext()) for each in entry.iter("g") if "data-changed" in each.attrib)
    assert "fire power" in box and "0" in box


def test_a_change_that_is_not_settled_says_so():
    found = many()
    groups = [
        attrs.evolve(it, findings=Findings(doubts=(Doubt("x", "why"),))) for it in found.groups if "5" in it.cites
    ]
    lines = read(markdown(sheet_of(attrs.evolve(found, groups=tuple(groups)))))
    assert lines[-1] == "In play: The effect of this change has not been established." and "5 Rally" in lines


def test_a_passage_that_changed_stands_for_its_rule():
    found = compared(WRITTEN, "<= 3", "<= 4", "3 or less", "4 or less")
    page = sheet_element(sheet_of(found))
    assert [[it.text for it in page.iter(tag)] for tag in ("del", "ins")] == [["taken out", "3"], ["put in", "4"]]
    assert "5 Rallying" in read(markdown(sheet_of(found))) and not warnings_of(found)


def test_a_rule_and_its_passage_that_are_out_of_step_bring_warnings():
    found = compared(WRITTEN, "fire_power > 0", "fire_power > 1", "3 or less", "4 or less")
    warned = [(it["cites"], it["changed"], it["line"]) for it in authors_document(found)["out_of_step"]]
    assert warned == [(["2.1"], "behaviour", 1), (["5"], "passage", 4)]
    lines = read(markdown(sheet_of(found)))
    assert lines[-3:] == ["Changes of wording", "5 Rallying", "Roll a die. It rallies on [-3-] {+4+} or less."]
    assert under("2.1 Firing units", lines)[-1].endswith("{+1+}.")


def test_a_passage_that_is_only_wrapped_anew_is_no_change():
    assert lines_of(WRITTEN, "a die. It", "a **die**.\nIt")[1:] == ["Nothing has changed for players."]


def test_new_and_withdrawn_rules_are_not_called_tidyings():
    lines = lines_of(
        WRITTEN,
        'flowchart rally_check() -> Bool "Rally" @5:\n    return roll d6 <= 3',
        'const most = 6 "Stacking" @7',
        "@5 Rallying",
        "@6 Night",
    )
    assert [each for each in lines if re.match(r"\d ", each)] == [
        "5 Rallying (Withdrawn)",
        "6 Night (New)",
        "7 Stacking (New)",
    ]
    assert not any("Tidied" in each for each in lines)


def test_a_new_step_is_told_with_its_place():
    lines = lines_of(
        BARE, "    step take_effect", '    step duck "Take cover" @3.9: target.is_dug_in = true\n    step take_effect'
    )
    assert "It comes after “Roll”." in under("3.9 Take cover (New)", lines)


def test_a_row_that_is_split_is_still_shown_cell_by_cell():
    lines = under("3.3 Fire table", lines_of(BARE, "| 0-3 |", "| 0-2 |", "| 4-5 |", "| 3-5 |"))
    assert lines[0] == "Die 3: was no effect, is now pinned down." and "3|[-no effect-] {+pinned down+}|" in lines


NOTES = """# March errata
Thanks to *all* <b>of</b> you.

## 2.1 About zones
First.

## fire TABLE
Second.

## rally_check
Third.

## 2.10
Lost.
"""


def test_notes_go_by_number_title_or_name_and_one_that_matches_nothing_is_reported():
    sheet, warnings = with_notes(sheet_of(many()), Source("notes.md", NOTES))
    lines = read(markdown(sheet))
    assert lines[0] == "March errata" and "Thanks to all <b>of</b> you." in lines
    assert lines[lines.index("Note: First.") + 1] == "3.2 Fire modifiers"
    assert lines[lines.index("Note: Second.") + 1] == "4.1 Apply the result"
    assert lines[-1] == "Note on 5: Third."
    assert [(each.span.line, "`2.10`" in each.message) for each in warnings] == [(13, True)]


@pytest.fixture
def on_disk(tmp_path):
    for name, rules in (("old", RULES), ("new", RULES.replace("<= 3", "<= 4"))):
        (tmp_path / name).mkdir()
        (tmp_path / name / "g.rules").write_text(rules)
        (tmp_path / name / "rulebook.md").write_text(PROSE)
    return tmp_path / "old", tmp_path / "new"


def test_the_command_warns_beside_the_sheet_and_keeps_code_for_the_appendix(cli, on_disk):
    warning = "warning: @5 plays differently, but its passage did not change"
    plain, whole, terminal = (cli("diff", *on_disk, *it) for it in (["--markdown"], ["--markdown", "--appendix"], []))
    assert (plain.status, whole.status) == (1, 1) and warning in plain.err and warning in terminal.out
    assert "warning" not in plain.out and "rally_check" not in plain.out and str(on_disk[0]) not in plain.out
    assert whole.out.startswith(plain.out) and "return roll d6 <= 4" in whole.out.partition("Appendix for authors")[2]
    assert cli("diff", *on_disk, "--appendix").status == cli("diff", *on_disk, "--html", "--notes", "no.md").status == 2


def test_each_version_of_a_passage_is_translated_by_its_own_catalogue(cli, on_disk):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    for folder, number in zip(on_disk, "34", strict=True):
        (folder / "rulebook.md").write_text(PROSE.replace("3", number))
        entry = (
            f'msgid "Roll a die. It rallies on {number} or less."\nmsgstr "ダイスを振る。{number}以下で回復する。"\n'
        )
        (folder / "ja.po").write_text(header + entry, encoding="utf-8")
    lines = read(cli("diff", *on_disk, "--markdown", "--language", "ja").out)
    assert lines[0] == "正誤表：Skirmish" and "ダイスを振る。[-3-] {+4+}以下で回復する。" in lines


def test_a_list_that_grows_is_marked_only_where_it_has():
    rules = {"g.rules": RULES.replace("fire_power > 0", "fire_power > 0 and not the_firer.pinned")}
    was, now = under(
        "2.1 Who may fire", lines_of(rules, "not the_firer.pinned", "not the_firer.pinned and game_turn > 1")
    )
    assert "[-" not in was and re.findall(r"\{\+(.*?)\+\}", now) == ["and the game turn is more than 1"]


def test_what_a_layer_says_of_itself_opens_its_sheet(cli, on_disk):
    layer = on_disk[0].parent / "h.rules"
    layer.write_text('rulebook h "House rules" extends "old/g.rules"\noverride const top_range = 4\n')
    layer.with_name("h.rulebook.md").write_text("# Our club\nWe shoot *further*.\n")
    lines = read(cli("diff", layer, "--markdown").out)
    assert lines[:3] == ["Errata: House rules", "Changes to Skirmish (1.0)", "We shoot further."]
    assert "Changes of wording" not in lines


def test_a_change_that_the_rulebooks_words_would_hide_is_told_without_them():
    rules = RULES.replace("remove target", "target.fire_power -= 1")
    rules += 'words Squad.fire_power: changes "{it} is weakened"\n'
    lines = under("4.1 Apply the result", lines_of({"g.rules": rules}, "fire_power -= 1", "fire_power -= 2"))
    assert any("[-1-] {+2+}" in each and "fire power" in each for each in lines), lines


def test_terrain_on_a_hexside_is_said_to_lie_between_its_hexes():
    rules = "rulebook g\nterrain Ground:\n    | name | on |\n    | clear | hex |\n    | river | hexside |\n"
    rules += 'define reaches(start: Hex, goal: Hex) -> Bool "Reach" @1:\n    return distance(start, goal) == 1\n'
    lines = lines_of({"g.rules": rules}, "== 1", "== 1 and river not in crossing(start, goal)")
    assert under("1 Reach", lines)[1].endswith("{+and there is no river between the start and the goal+}.")


def test_a_layer_of_errata_tells_each_amended_table_once_and_calls_none_new(cli):
    lines = read(cli("diff", "bridges_errata.rules", "--markdown").out)
    assert lines[0] == "Two Bridges: errata" and lines.count("Bridge: cover was 1, is now 0.") == 1
    assert {"errata.1 A 2 at 2:1", "errata.2 Bridges"} <= set(lines)


@pytest.mark.parametrize(("type_", "low", "was", "now"), [("Odds", "3:1", "1:2", "2:3"), ("Text", "none", "*", "a_b")])
def test_odds_and_texts_stand_as_written_where_the_bands_have_moved(type_, low, was, now):
    rules = f"rulebook g\ntable t(x: Int) -> {type_}:\n  | x | result |\n  | <=1 | {low} |\n  | 2+ | {was} |\n"
    lines = lines_of({"g.rules": rules}, "<=1", "<=2", f"2+ | {was}", f"3+ | {now}")
    assert f"Number 3+: was {was}, is now {now}." in lines
    assert f"2|[-{was}-] {{+{low}+}}|" in lines
