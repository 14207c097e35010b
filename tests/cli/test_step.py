"""The stepper from a pipe. What each run should do is worked out by hand from the rules."""

from pathlib import Path

import pytest

SKIRMISH = Path(__file__).parent / "skirmish.rules"
SUFFER = ("step", "fire_results.rules", "suffer")
THREAT = (*SUFFER, "target.tq=5", "hit=S?")


def stops(outcome):
    """The step that was last shown before each step prompt."""
    found, step = [], None
    for line in outcome.lines:
        if line.startswith("> "):
            step = line.rpartition("(")[2].partition(")")[0]
        elif line.startswith("step>"):
            found.append(step)
    return found


def complaints(outcome):
    return [line[2:] for line in outcome.lines if line.startswith("! ")]


def changes(outcome):
    last = outcome.out.rpartition("What changed:\n" if "What changed:" in outcome.out else "\0")
    return [line.strip() for line in last[2].partition("end>")[0].splitlines() if last[1] and line.startswith("  ")]


def test_a_whole_sitting_reads_as_a_transcript(cli, snapshot):
    typed = ["S?", "", "into", "no", "where", "7", "5", "continue", "yes", "10", "2", "show target", "help"]
    outcome = cli(*SUFFER, "--table", typed=[*typed, "", "", "undo", "2", ""])
    assert outcome.out == snapshot
    assert changes(outcome) == ["target.cohesion: 2 → 0", "target.steps: 2 → 1"]


def test_a_pipe_may_hold_answers_only(cli):
    outcome = cli(*THREAT, typed=["7", "yes", "2"])
    assert (outcome.status, changes(outcome), complaints(outcome)) == (0, ["target.cohesion: 0 → 1"], [])


def test_the_word_roll_stands_for_enter_so_that_it_too_can_be_given_ahead(cli):
    outcome = cli("step", "fire_results.rules", "tq_check", "unit.tq=5", "--seed", 3, typed=["roll"])
    thrown = cli("run", "fire_results.rules", "tq_check", "unit.tq=5", "--seed", 3, "--json").json["trace"]
    [face] = [event["value"] for event in thrown if event["kind"] == "roll"]
    assert {f"d10: {face}", "Seed: 3"} <= set(outcome.lines)


def test_no_seed_is_shown_when_the_player_rolled_every_die(cli):
    assert "Seed" not in cli(*THREAT, typed=["3"]).out


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["next", "next", "next"], ["suffer.read", "suffer.threatened", "suffer.convert"]),
        (["i", "i", "i", "i"], ["suffer.read", "suffer.threatened", "tq_check.buy", "tq_check.throw"]),
        (["i", "i", "out", "o"], ["suffer.read", "suffer.threatened", "tq_check.buy", "suffer.convert"]),
        (["continue"], ["suffer.read"]),
        (["break throw", "c", "c", "c"], ["suffer.read", "suffer.read", "tq_check.throw", "tq_check.throw"]),
        (["b tq_check", "c", "b clear tq_check", "c"], ["suffer.read"] * 2 + ["tq_check.buy"] * 2),
    ],
)
def test_the_pace_decides_which_steps_are_stopped_at(cli, typed, expected):
    outcome = cli(*THREAT, "--rolls", "7,2", "--answers", "yes", typed=typed)
    assert stops(outcome) == expected
    assert changes(outcome) == ["target.cohesion: 0 → 1"]


def test_a_break_on_the_command_line_is_run_to(cli):
    assert stops(cli(*THREAT, "--rolls", "7", "--break", "convert", typed=["quit"])) == ["suffer.convert"]


def test_breaks_are_listed_and_a_misspelt_step_gets_a_suggestion(cli):
    outcome = cli(*THREAT, typed=["break convrt", "break convert", "break buy", "break", "break clear", "break"])
    assert complaints(outcome) == ["there is no step `convrt`; did you mean `convert`?"]
    assert {"Stopping at suffer.convert, tq_check.buy.", "No breaks; `break STEP` sets one."} <= set(outcome.lines)
    assert cli(*THREAT, "--break", "nowhere").status == 2


def test_a_pace_at_a_roll_rolls_that_die_only_and_auto_rolls_them_all(cli):
    once = cli("step", "duel.rules", "game", "--seed", 1, typed=["c", "red_acts", "c"])
    assert [line.startswith("2d6: ") for line in once.lines].count(True) == 1
    assert "waiting for: Draw from cup" in once.out
    game = ("duel.rules", "game", "cup=[]", "--seed", 1)
    played = cli("run", *game)
    assert changes(cli("step", *game, typed=["auto", "c"])) == changes(played) != []


def test_the_table_row_and_column_and_each_modifier_are_shown(cli):
    shot = cli("step", "duel.rules", "shoot", "firer=red", typed=["4 5"])
    assert "Fire table (strength = 3, dice = 9): row 2-3, column 9-10 → hit @2.1" in shot.lines
    check = cli("step", "fire_results.rules", "tq_check", "unit.tq=5", "unit.in_command=no", typed=["5"])
    assert {"-1 out of command @tq.4", "Result: false"} <= set(check.lines)


def test_a_total_is_accepted_and_no_faces_are_invented(cli):
    outcome = cli("step", "duel.rules", "shoot", "firer=red", typed=["c", "13", "1 7", "1 2 3", "7"])
    assert [each.partition(";")[0] for each in complaints(outcome)] == [
        "2d6 cannot total 13",
        "d6 has no face 7",
        "2d6 needs 2 numbers, one for each die, or their total",
    ]
    assert "2d6: 7 (only the total was given)" in outcome.lines
    assert changes(outcome) == ["strength.blue: 3 → 2"]


def test_a_total_must_be_one_that_the_faces_can_make_and_a_pool_has_none(cli):
    odd = cli("step", SKIRMISH, "odd_sum", typed=["7", "8"])
    assert len(complaints(odd)) == 1 and "Result: 8" in odd.lines
    pool = cli("step", SKIRMISH, "pool", typed=["9", "2, 6, 1"])
    assert len(complaints(pool)) == 1 and "Result: [6, 2, 1]" in pool.lines


def test_a_draw_is_named_and_must_be_in_the_cup(cli):
    outcome = cli("step", SKIRMISH, "pull", "cup=[ambush,lull]", typed=["barrage", "lull"])
    assert complaints(outcome) == ["`barrage` is not in `cup`; give ambush or lull"]
    assert changes(outcome) == ["cup: [ambush, lull] → [ambush]"]


def test_a_menu_shows_what_is_refused_and_why(cli):
    outcome = cli("step", SKIRMISH, "activate", "squad.pinned=yes", typed=["c", "fire", "1"])
    assert {"1) recover: Recover @7", "2) none", "not fire: pinned @4.1"} <= set(outcome.lines)
    assert complaints(outcome) == ["`fire` is refused: pinned @4.1"]
    assert changes(outcome) == ["squad.pinned: yes → no"]


def test_an_action_that_an_answer_rules_out_leads_back_to_the_menu(cli):
    outcome = cli("step", SKIRMISH, "activate", "--table", typed=["c", "fire", "no", "2", "1", "fire"])
    assert complaints(outcome) == ["refused: out of ammunition @5.2"]
    assert changes(outcome) == ["squad.ammo: 1 → 0"]


def test_a_menu_has_no_numbers_if_an_option_is_one(cli):
    outcome = cli("step", SKIRMISH, "pick_loss", typed=["3", "1"])
    assert {"- nothing", "- 2", "- 1", "Result: 1"} <= set(outcome.lines)
    assert len(complaints(outcome)) == 1


@pytest.mark.parametrize(("typed", "result"), [(["n"], "n"), (["next"], "next"), (["/next", "/n", "1"], "continue_on")])
def test_an_option_outranks_a_command_unless_that_has_a_slash(cli, typed, result):
    assert f"Result: {result}" in cli("step", SKIRMISH, "pick_verb", typed=typed).lines


@pytest.mark.parametrize(("letter", "change"), [("s", "target.suppressed: no → yes"), ("c", "target.cohesion: 0 → 1")])
def test_an_answer_outranks_an_abbreviation(cli, letter, change):
    assert changes(cli(*SUFFER, typed=[letter, "continue", "n"][: 3 if letter == "s" else 2])) == [change]


@pytest.mark.parametrize("answer", ["1 3", "3,1", "lull, ambush", "[ambush,lull]", "ambush 3"])
def test_a_subset_is_given_by_numbers_or_names(cli, answer):
    outcome = cli("step", SKIRMISH, "hand", typed=["all", "", "1 1", answer])
    assert len(complaints(outcome)) == 3 and "Result: [ambush, lull]" in outcome.lines


@pytest.mark.parametrize(("typed", "pilot"), [("out of fuel", "out of fuel"), ('"undo"', "undo"), ("s", "s")])
def test_manual_steps_and_free_entries(cli, typed, pilot):
    outcome = cli("step", SKIRMISH, "air_strike", typed=["c", "", "two", "2", "where", typed])
    assert complaints(outcome) == ["the answer must be a whole number, not `two`"]
    assert f"Result: {pilot}" in outcome.lines and changes(outcome) == ["score: 0 → 2"]


def test_only_what_is_read_is_asked_for(cli):
    outcome = cli("step", "gts", "suffer", "--table", typed=["S?", "c", "no", "4", "5"])
    asked = [line.partition("?")[0] for line in outcome.lines if "? " in line and line.endswith(("S?", "no", "5"))]
    assert asked[0] == "Which result" and asked[-2:] == ["Is target in command", "target's TQ"]
    assert "CP" not in outcome.out.replace("Pay 1 CP", "") and "suppressed" not in outcome.out
    assert "Nothing changed." in outcome.lines  # 4 passes TQ 5 less 1


def test_a_pipe_takes_defaults_unasked_unless_it_is_told_to_ask(cli):
    assumed = cli(*SUFFER, "hit=1")
    assert "target's steps? 2 (assumed)" in assumed.lines and changes(assumed) == ["target.steps: 2 → 1"]
    assert "target is removed" in changes(cli(*SUFFER, "hit=1", "--table", typed=["1"]))
    assert changes(cli(*SUFFER, "hit=1", "--table", typed=["c", ""])) == ["target.steps: 2 → 1"]


def test_one_rule_is_asked_given_or_worked_out(cli, write_book, tmp_path):
    book = write_book(
        'unit Squad\nunit Leader\ndefine led(squad: Squad) -> Bool asks "Is {squad} led?":\n'
        "    return any(distance(leader.hex, squad.hex) <= 1 for leader in every(Leader))\n"
        "flowchart go(squad: Squad) -> Bool:\n    return led(squad)\n"
    )
    scenario = tmp_path / "field.yaml"
    scenario.write_text(
        "map: {columns: 1, rows: 4}\nunits:\n  - {id: boss, kind: Leader, hex: 0101}\n"
        "  - {id: near, kind: Squad, hex: 0102}\n  - {id: far, kind: Squad, hex: 0104}\n"
    )
    assert {"Is squad led? (yes, no) yes", "Result: true"} <= set(cli("step", book, "go", typed=["yes"]).lines)
    assert "Is squad led? no (as given)" in cli("step", book, "go", "led=no").lines
    mapped = cli("step", book, "go", "--scenario", scenario, typed=["far", "undo", "near"])
    assert [line for line in mapped.lines if "led?" in line or "Which" in line] == [
        "Which squad? (near, far) far",
        "Is far led? no (worked out from the scenario)",
        "Which squad? (near, far) near",
        "Is near led? yes (worked out from the scenario)",
    ]


def test_counters_can_be_named_at_the_table(cli):
    assert changes(cli(*SUFFER, "target=A/506", "hit=1")) == ["A/506.steps: 2 → 1"]
    outcome = cli("step", SKIRMISH, "pin_all", typed=["b2, c3", "red"])
    assert changes(outcome) == ["first.pinned: yes", "b2.pinned: yes", "c3.pinned: yes"]
    assert "Owner: which side? (red, blue) red" in outcome.lines


def test_a_units_kind_is_asked_only_if_the_rules_test_it(cli):
    assert "Result: 8" in cli("step", SKIRMISH, "reach", typed=["Sniper"]).lines
    assert "Result: 4" in cli("step", SKIRMISH, "reach", "squad.kind=Squad").lines
    assert "Result: 8" in cli("step", SKIRMISH, "reach", "squad=ace", typed=["Sniper"]).lines
    assert "Which kind" not in cli("step", SKIRMISH, "rally").out


def test_with_no_flowchart_named_the_list_is_offered_with_callers_first(cli):
    outcome = cli("step", "fire_results.rules", "hit=E", typed=["2", "1"])
    assert outcome.lines[2:4] == ["1) suffer: Suffer a fire result @results", "2) tq_check: Troop quality check @tq"]
    assert complaints(outcome)[0].startswith("`hit` is not a parameter of `tq_check`")
    assert "target is removed" in changes(outcome)


def test_a_long_list_is_cut_short_and_searched(cli, write_book):
    book = write_book("".join(f'flowchart f{n:03}() -> Int "Rule {n}":\n    return {n}\n' for n in range(100)))
    outcome = cli("step", book, typed=["zzz", "f07", "4"])
    assert [") f0" in line for line in outcome.lines].count(True) == 15 + 10
    assert len(complaints(outcome)) == 1 and "Result: 73" in outcome.lines
    assert "Result: 99" in cli("step", book, typed=["rule 99"]).lines


def test_undo_goes_back_past_the_end_and_the_first_question(cli):
    outcome = cli("step", "fire_results.rules", typed=["suffer", "1", "c", "undo all", "undo", "suffer", "C"])
    assert "* target.steps: 1 → 2" in outcome.lines  # the counter must be turned back
    assert complaints(outcome) == ["there is nothing to undo"]
    assert changes(outcome) == ["target.cohesion: 0 → 1"]


def test_undo_gives_back_the_rolls_of_the_command_line(cli):
    outcome = cli(*THREAT, "--rolls", "7,2", typed=["c", "no", "undo 2", "c", "yes"])
    assert (outcome.status, changes(outcome)) == (0, ["target.cohesion: 0 → 1"])


def test_a_run_time_error_shows_what_led_to_it_and_can_be_undone(cli):
    failed = cli("step", SKIRMISH, "share", "points=6", typed=["c", "1"])
    assert failed.status == 2 and "division by zero (in step `share.split`)" in failed.err
    undone = cli("step", SKIRMISH, "share", "points=6", typed=["c", "1", "next", "undo", "5"])
    assert (undone.status, changes(undone)) == (0, ["score: 0 → 6"]) and "Result: 3/2" in undone.lines


def test_where_names_the_step_of_a_run_time_error(cli):
    told = cli("step", SKIRMISH, "share", "points=6", typed=["c", "1", "where", "show score"]).out
    assert "(share.split)" in told.partition("end> where")[2] and "score = 6" in told


def test_best_play_with_nothing_to_aim_at_is_told_what_to_type_at_the_prompt(cli):
    told = cli("step", SKIRMISH, "share", "points=6", typed=["odds best [result]"]).out
    assert "such as `odds best result == red`" in told and "--of" not in told


def test_an_endless_loop_is_stopped_and_only_its_last_steps_are_told(cli):
    outcome = cli("step", SKIRMISH, "spin", "--limit", "work=5000", typed=["c"])
    assert outcome.status == 2 and "`spin.again`" in outcome.err and len(outcome.lines) < 50


def test_a_refusal_gives_its_reason_and_status_one(cli):
    outcome = cli("step", SKIRMISH, "rally", typed=["c", "where"])
    assert outcome.status == 1 and "Refused: it is not pinned" in outcome.lines
    assert outcome.lines[-1].endswith('require squad.pinned else "it is not pinned" @6.1')


def test_at_the_end_of_input_it_goes_as_far_as_it_can_and_says_where(cli):
    outcome = cli(*THREAT, "--rolls", "7", "--choose", "convert=yes")
    assert outcome.status == 0 and "Stopped in Roll one die (tq_check.throw), waiting for: Roll d10" in outcome.lines
    assert "Stopped before the start, waiting for: Which result?" in cli(*SUFFER).lines


def test_quit_leaves_at_once(cli):
    outcome = cli(*SUFFER, "hit=E", typed=["quit", "continue"])
    assert outcome.status == 0 and outcome.lines[-2:] == ["Stopped in Which result? (suffer.read).", "Nothing changed."]


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--rolls", "10"], "d10 has no face 10"), (["--rolls", "1,2"], "too many `--rolls`"), (["tq=3"], "target.tq")],
)
def test_a_command_line_at_fault_has_status_two(cli, words, message):
    outcome = cli(*THREAT, *words, typed=["c"])
    assert outcome.status == 2 and message in outcome.err


def test_show_reads_locals_units_and_state_and_changes_nothing(cli):
    asked = ["show die * 2", "show unit.tq", "show cp[german]", "show roll d10", "show dye", "show 1 / 0", "show"]
    outcome = cli("step", "fire_results.rules", "tq_check", "cp.german=4", typed=["3", *asked, "5", "show result"])
    assert {"die * 2 = 6", "cp[german] = 4", "die = 3", "result = yes"} <= set(outcome.lines)
    assert 'unit.tq is not known yet: it depends on "unit\'s tq?"' in outcome.lines
    assert len(complaints(outcome)) == 3 and "did you mean `die`?" in complaints(outcome)[1]


def test_where_names_the_phases_around_a_phase(cli):
    lines = cli("step", SKIRMISH, "turn", "--break", "combat", typed=["where", "quit"]).lines
    chain = lines[lines.index("step> where") + 1 :][:4]
    assert [line.partition(" @")[0] for line in chain[:3]] == [
        "Sequence of play (turn)",
        "Operations (turn.operations)",
        "Combat (turn.combat)",
    ]
    assert chain[3].endswith('phase combat "Combat" @1.3: score += 10')


def test_a_slip_at_a_step_moves_nothing(cli):
    outcome = cli(*THREAT, typed=["contnue", "11", "undo x", "quit"])
    assert complaints(outcome)[0].endswith("did you mean `continue`?")
    assert "d10 has no face 11" in complaints(outcome)[1]
    assert stops(outcome) == ["suffer.read"] * 4


def test_neither_a_rulebook_nor_an_answer_can_steer_the_terminal(cli, write_book):
    escape = "\x1b[2J"
    book = write_book(
        'state label: Text = ""\nflowchart go(name: Text):\n'
        '    step one: label = choose player "{name}?" from [name, "plain"]\n'
        '    step two: manual "{name}"\n    step three: say "{label}"\n'
    )
    outcome = cli("step", book, "go", typed=[escape, escape * 2, "c", escape * 2, "1", "show", "", "undo all"])
    assert "\x1b" not in outcome.out + outcome.err and "* label: \\x1b[2J" in outcome.lines


@pytest.mark.parametrize("start", ["count(every(Hex))", "6 // (1 - 1)"])
def test_a_start_that_cannot_be_worked_out_at_the_table_is_asked_for_with_no_default(cli, write_book, start):
    book = write_book(f"state towns: Int = {start}\nflowchart tally() -> Int: return towns + 1\n")
    outcome = cli("step", book, "tally", "--table", typed=["4"])
    assert outcome.status == 0 and "Result: 5" in outcome.out
