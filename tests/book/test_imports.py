"""A library is copied into each rulebook that uses it, in that rulebook's own types and under its own name."""

from fractions import Fraction

import pytest

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.play.saves.packed_rules import pack, unpack
from rulesdsl.project.files import Memory
from rulesdsl.project.load import load_book
from rulesdsl.project.project import Project
from rulesdsl.project.reloading import Reloader
from rulesdsl.syntax.formatter.verify import formatted
from rulesdsl.workbench.served_books import served_books
from tests.books import finished, odds_of, value_of

MORALE = """\
library morale "Morale"
needs unit Piece
needs define rating(unit: Piece) -> Int "Morale rating"
const bonus = 0 "Morale bonus"
enum Mood: steady, shaken
marker broken on Piece "Broken"
state checks: Int = 0 "Checks made"

modifiers penalty(unit: Piece) @morale.2:
    -1 "broken" if unit.broken

define needed(unit: Piece) -> Int: return rating(unit) + bonus + penalty(unit)

flowchart check(unit: Piece) -> Mood "Morale check" @morale.1:
    let die = 0
    step throw:
        checks += 1
        die = roll d6
    step effect:
        if die <= needed(unit): return steady
        unit.broken = true
        return shaken

menu Order(unit: Piece)
action Order.rally() "Rally":
    require unit.broken else "not broken"
    unit.broken = check(unit) == shaken

words Piece.broken: holds "{it} is broken" else "{it} is in good order"
words check: gives "holds" if result == steady else "breaks"
"""
GAME = """\
rulebook game
sides red, blue
unit Squad:
    nerve: 1..6 = 4
use morale:
    rating(unit) = unit.nerve
"""


def files(game=GAME, **others):
    return Memory({f"{name}.rules": text for name, text in {"game": game, "morale": MORALE, **others}.items()})


def faults(game=GAME, root="game.rules", **others):
    return load_book(root, files=files(game, **others)).diagnostics


def only_error(game, **others):
    (fault,) = (each for each in faults(game, **others) if each.severity == "error")
    return fault


def project(game=GAME, root="game.rules", **others):
    return Project(root, files(game, **others))


def holds(game, *words, flow="morale.check", **others):
    return odds_of(project(game, **others), flow, *words).outcomes["steady"]


def test_a_library_works_on_the_only_unit_kind_with_what_it_is_told():
    assert faults() == ()
    assert holds(GAME, "unit.nerve=2") == Fraction(2, 6)
    assert holds(GAME, "unit.nerve=2", "unit.broken=yes") == Fraction(1, 6)


@pytest.mark.parametrize(
    ("more", "sixths"),
    [
        ("    bonus = 1", 5),
        ("    needed(unit) = base(unit) - 2", 2),
        ("    penalty(unit) = -3", 1),
        ("override const morale.bonus = base + 2", 6),
        ('amend modifiers morale.penalty:\n    -1 "at night"', 3),
        ("override step morale.check.throw: die = roll 2d6 // 12 + 4", Fraction(35, 6)),
        ("insert step morale.check.luck after throw: die -= 1", 5),
        ("on after morale.check.throw as fear: die += 1", 3),
    ],
)
def test_any_value_rule_or_step_can_be_changed(more, sixths):
    assert holds(GAME + more + "\n") == Fraction(sixths) / 6


def test_the_authors_names_neither_clash_with_the_librarys_nor_capture_them():
    own = "define needed(unit: Squad) -> Int: return 0\nconst bonus = 9\nflowchart morale(): morale.checks = 7\n"
    assert holds(GAME + own) == Fraction(4, 6)
    assert value_of(project(GAME + own), "morale.bonus + bonus") == 9


def test_a_local_hides_a_library():
    own = "define f(morale: Squad) -> Int: return morale.nerve + count([m for m in [morale]])\n"
    assert [each.code for each in faults(GAME + own)] == ["unused"]


def test_its_types_states_and_menus_go_by_their_full_names():
    own = """
amend enum morale.Mood: routed
action morale.Order.flee(how: morale.Mood) "Flee": unit.broken = how != morale.Mood.steady
amend action morale.Order.rally: require unit.nerve > 1 else "too frightened"
flowchart turn(squad: Squad) -> Int:
    do morale.Order(squad).flee(routed)
    do morale.Order(squad).rally()
    return morale.checks
"""
    assert finished(project(GAME + own), "turn", "morale.checks=10", rolls="1").result == 11


def test_one_library_serves_twice_under_two_names():
    game = """\
rulebook game
unit Squad
unit Tank
use morale as foot:
    Piece = Squad
    rating(unit) = 2
use morale as crew:
    Piece = Tank
    broken = bailed_out
    rating(unit) = 5
"""
    assert (holds(game, flow="foot.check"), holds(game, flow="crew.check")) == (Fraction(2, 6), Fraction(5, 6))
    assert holds(game, "unit.bailed_out=yes", flow="crew.check") == Fraction(4, 6)


def test_a_marker_or_state_can_be_the_authors_own():
    game = GAME + "    broken = pinned\n    checks = tests\nmarker pinned on Squad\nstate tests: 0..9 = 3\n"
    assert holds(game, "unit.pinned=yes") == Fraction(3, 6)
    counting = game + "flowchart f(squad: Squad) -> Int:\n    morale.check(squad)\n    return tests + morale.checks\n"
    assert finished(project(counting), "f", rolls="1").result == 8


LEADERS = """\
library leaders
needs unit Piece
marker led on Piece
use morale:
    needed(unit) = base(unit) + (1 if unit.led else 0)
"""


@pytest.mark.parametrize("game", [GAME + "use leaders\n", GAME.replace("use morale", "use leaders\nuse morale")])
def test_libraries_share_the_library_that_they_use(game):
    assert holds(game, "unit.led=yes", leaders=LEADERS) == Fraction(5, 6)


def test_a_layer_sees_its_bases_libraries_and_can_bind_them_again():
    layer = "rulebook errata extends game\nuse morale:\n    rating(unit) = base(unit) - morale.bonus\n    bonus = 3\n"
    assert odds_of(project(root="errata.rules", errata=layer), "morale.check").outcomes["steady"] == Fraction(4, 6)


def test_a_library_in_the_rulebooks_own_folder_is_no_second_header():
    folder = Memory({"war/game.rules": GAME, "war/libraries/m.rules": MORALE})
    assert load_book("war", files=folder).diagnostics == ()


def test_a_library_is_checked_and_tested_by_itself(cli, tmp_path):
    example = 'example "A 3 holds":\n    given rating = 3\n    rolls 3\n    expect check(new Piece()) == steady\n'
    (tmp_path / "morale.rules").write_text(MORALE + example)
    assert cli("test", tmp_path / "morale.rules").status == 0
    (fault,) = faults(root="morale.rules", morale=MORALE.replace("+ bonus", "+ bonsu"))
    assert (fault.span.source.name, fault.suggestion) == ("morale.rules", "morale.bonus")


@pytest.mark.parametrize(
    ("old", "new", "line", "message", "fix"),
    [
        ("use morale:", "use moral:", 5, "no library called `moral`", "morale"),
        (
            "use morale:\n    rating(unit) = unit.nerve",
            "use morale",
            5,
            "needs to be told `rating`",
            "`rating(unit) = …`",
        ),
        ("rating(unit) = unit.", "rating(u) = u.", 6, "calls this `rating(unit)`", "those very names"),
        ("unit.nerve", '"high"', 6, "Text", ""),
        ("unit.nerve", "base(unit)", 6, "no `rating` of its own", "in full"),
        ("unit.nerve\n", "unit.nerve\n    bonsu = 1\n", 7, "`morale` has no `bonsu`", "bonus"),
        ("unit.nerve\n", "unit.nerve\n    Mood = Side\n", 7, "cannot be bound", "`morale.Mood`"),
        ("unit.nerve\n", "unit.nerve\n    Piece = Squda\n", 7, "no type `Squda`", "Squad"),
        ("unit.nerve\n", "unit.nerve\n    Piece = Arm\nenum Arm: a\n", 7, "must be declared with `unit`", "Squad"),
        ("use morale", "unit Tank\nuse morale", 6, "needs a unit kind", "`Piece = Squad`"),
        ("use morale", "marker broken on Squad\nuse morale", 5, "twice", "`broken = broken`"),
        ("use morale", "    broken: Bool = false\nuse morale", 5, "broken", "`broken = broken`"),
        ("unit.nerve\n", "unit.nerve\n    broken = nerve\n", 5, "Bool", ""),
        ("use morale", "define morale.spare() -> Int: return 1\nuse morale", 5, "a name with a dot", "override"),
        ("use morale", "flowchart f(): morale.chekc(new Squad())\nuse morale", 5, "morale.chekc", "morale.check"),
        ("use morale", "needs unit Piece\nuse morale", 5, "only a library", "library game"),
        ("rulebook game", "rulebook game extends morale", 1, "no rulebook called", "`use morale`"),
        ("use morale:", "use game, morale:", 5, "for one library", "of its own"),
    ],
)
def test_a_fault_is_told_at_the_authors_line(old, new, line, message, fix):
    fault = next(each for each in faults(GAME.replace(old, new)) if each.severity == "error")
    assert (fault.span.source.name, fault.span.line) == ("game.rules", line)
    assert message in fault.message and fix in fault.fix


def test_a_use_that_does_not_parse_brings_no_further_error():
    assert only_error(GAME.replace("unit.nerve", "unit.nerve +") + "use leaders\n", leaders=LEADERS).code == "syntax"


def test_libraries_that_use_each_other_are_refused():
    assert "uses itself" in only_error(GAME, morale=MORALE + "use leaders\n", leaders=LEADERS).message


def test_a_run_time_error_within_a_library_is_placed_at_the_authors_call():
    game = GAME + "flowchart f(squad: Squad):\n    morale.check(squad)\n"
    with pytest.raises(RulesError) as raised:
        finished(project(game, morale=MORALE.replace("checks += 1", "checks = 1 // checks")), "f")
    (fault,) = raised.value.diagnostics
    assert (fault.span.source.name, fault.span.line) == ("game.rules", 8) and "morale.rules" in fault.notes[0]


def test_to_a_reader_it_is_part_of_the_rulebook_and_may_take_its_rule_numbers():
    schema = project().schema
    about = schema.signatures["morale.check"].about
    assert [each.name for each in schema.layers] == ["game"]
    assert (about.layer, about.library, about.cites) == ("game", "morale", ("morale.1",))
    assert project(GAME.replace("use morale", "use morale @7")).schema.signatures["morale.check"].about.cites == ("7",)


def test_its_passages_follow_the_rulebooks_unless_that_has_its_own():
    prose = {"morale.rulebook.md": "## @morale.1 Checks\nRoll.\n## @morale.2 Penalties\nLess.\n"}
    prose["game.rulebook.md"] = "## @1 Setting up\nSo.\n## @morale.2 Fear\nMine.\n"
    for game, ids in (
        (GAME, ["1", "morale.2", "morale.1"]),
        (GAME.replace("morale:", "morale @1:"), ["1", "morale.2"]),
    ):
        passages = Project("game.rules", Memory(prose, files(game))).passages
        assert list(passages) == ids and passages["morale.2"].title == "Fear" and not passages.faults


def test_a_save_carries_the_libraries():
    assert odds_of(unpack(pack(project())), "morale.check").outcomes["steady"] == Fraction(4, 6)


def test_diff_sees_through_it():
    def verdicts(new):
        return {each.names[0]: str(each.verdict) for each in compare(project(), new).groups}

    assert verdicts(project(GAME + "    bonus = 1\n")) == {"morale.bonus": "differs"}
    assert verdicts(project(GAME.replace("unit.nerve", "0 + unit.nerve"))) == {"morale.rating": "same"}
    assert verdicts(project(morale=MORALE.replace("die <=", "die <"))) == {"morale.check.effect": "differs"}


def test_checking_again_after_an_edit_is_as_a_cold_check():
    reloader = Reloader("game.rules")
    edits = [GAME, GAME + "    bonus = true\n", GAME + "unit Tank\n", GAME + "    broken = nerve\n", GAME]
    for game in edits:
        warm = reloader.load(files(game)).loaded.diagnostics
        assert [it.to_json() for it in warm] == [it.to_json() for it in faults(game)]


@pytest.mark.parametrize("text", [MORALE, LEADERS, GAME + "override const morale.bonus = 1\n"])
def test_the_formatter_leaves_it_alone(text):
    assert formatted(Source("a.rules", text)).replace("\n\n", "\n") == text.replace("\n\n", "\n")


def test_the_workbench_serves_a_library_that_lies_beside_the_rulebook(tmp_path):
    (tmp_path / "war").mkdir()
    (tmp_path / "war" / "game.rules").write_text(GAME)
    (tmp_path / "morale.rules").write_text(MORALE)
    assert Project(*served_books([str(tmp_path / "war")]).locate(str(tmp_path / "war"))).loaded.diagnostics == ()


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("enum Style: semi_rigid\nconst style: Style = semi-rigid", "`semi_rigid`"),
        ("define f(unit: Squad) -> Bool: return unit == Squad", "`unit is Squad`"),
        ("    bonus = morale.checks", "override the rule that reads it"),
    ],
)
def test_a_beginners_slip_is_told_how_to_mend_it(line, fix):
    assert any(fix in each.fix for each in faults(f"{GAME}{line}\n"))
