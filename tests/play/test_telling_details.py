"""Small points in the telling of logs and questions."""

from pathlib import Path

from rulesdsl.play.questions.question import OneOf
from rulesdsl.play.telling.narrator import Narrator
from tests.books import finished, project_of, started
from tests.games import game_of


def log_of(text: str, flow: str, *rolls: int) -> list[str]:
    return [entry.text for entry in Narrator(finished(project_of(text), flow, rolls=rolls or None)).story()]


def test_modifiers_that_depend_on_the_roll_are_those_of_the_face_rolled() -> None:
    rules = """
        state supply: Int = 0
        modifiers gain(die: d6):
            +1 "a low roll" if die <= 3
            +1 "a one" if die == 1
        flowchart resupply():
            supply += gain(roll d6)
    """
    told = " ".join(log_of(rules, "resupply", 2))
    assert "a low roll +1" in told and "a one" not in told


def test_words_can_silence_or_reword_a_say() -> None:
    rules = """
        flowchart night():
            say "night falls"
            say "the guns are silent"
        words night: heading "Turn 1 · night falls", says "night falls" as ""
        words night: says "the guns are silent" as "all is quiet"
    """
    assert log_of(rules, "night") == ["Turn 1 · night falls", "All is quiet."]


def test_a_record_made_for_a_field_at_the_table_is_called_after_its_owner() -> None:
    rules = """
        record Division:
            cp: Int = 0
        unit Squad:
            division: Division
        flowchart pay(target: Squad):
            target.division.cp -= 1
        words pay: term target "the target"
        words Division.cp: asks "How many CP has {it}?"
    """
    question = Narrator(started(project_of(rules), "pay", table=True)).question()
    assert question and question.prompt == "How many CP has the target's division?"


def test_an_action_with_nothing_to_choose_is_refused_with_the_whole_of_its_term() -> None:
    rules = """
        menu Order()
        action Order.wait(): pass
        action Order.fire(target: Int from [n for n in 1..3 if n > 3]): pass
        flowchart command():
            let order = may choose player "Orders?" from Order()
        words Order.fire: term target "the target"
    """
    question = Narrator(started(project_of(rules), "command")).question()
    assert question and isinstance(question.wants, OneOf)
    assert [each.note for each in question.wants.refused] == ["there is nothing to choose as the target"]


def test_a_hidden_helper_rolls_for_its_caller_and_a_bare_roll_is_not_its_own_outcome() -> None:
    rules = """
        flowchart one_die() -> Int: return roll d6
        flowchart rally(needed: Int) -> Bool: return one_die() >= needed
        flowchart dawn(): rally(4)
        words one_die: hidden
        words rally: rolls "rally on {needed}"
    """
    assert log_of(rules, "dawn", 5) == ["Rally on 4: rolls 5."]


COUNTED = """
    state shells: Int = 9
    state smoke: Int = 0
    record Gun:
        crew: Int = 3
    flowchart add(more: Int): shells += more
    flowchart thicken(): smoke += 1
    flowchart hit(gun: Gun):
        gun.crew -= 1
    flowchart barrage():
        add(-1)
        thicken()
        add(-2)
        thicken()
        add(5)
    flowchart wreck():
        let gun = new Gun()
        for n in 1..2: hit(gun)
        remove gun
    words shells: changes "{change} fired" if value < old else "{change} brought up"
    words smoke: changes "the smoke thickens"
    words Gun: called "the gun"
    words Gun.crew: changes "{it} loses {change}"
"""


def test_changes_that_are_told_by_their_size_are_added_up_while_they_go_one_way() -> None:
    assert log_of(COUNTED, "barrage") == ["The smoke thickens.", "3 fired.", "The smoke thickens.", "5 brought up."]


def test_the_losses_of_what_is_then_removed_go_without_saying() -> None:
    assert log_of(COUNTED, "wreck") == ["The gun comes into play.", "The gun is removed from play."]


def test_a_total_that_gives_nothing_stays_in_the_working() -> None:
    rules = """
        state score: Int = 0
        modifiers price() "Price":
            +2 "scarcity"
        flowchart gamble():
            if price() > 0: throw()
        flowchart throw():
            score = roll d6
    """
    assert "Price: +2 (scarcity +2)." in log_of(rules, "gamble", 4)
    assert not any("Price" in line for line in log_of(f'{rules}    words price: gives ""', "gamble", 4))


def test_halves_are_written_as_on_a_chart() -> None:
    rules = """
        flowchart march():
            say "{5 / 2}, {-3 / 2}, {1 / 2} and {4 / 3} MP"
    """
    assert log_of(rules, "march") == ["2½, −1½, 1/2 and 4/3 MP."]


def test_units_made_on_the_map_that_are_called_alike_are_numbered(tmp_path: Path) -> None:
    rules = """
        unit Squad:
            size: Int
        flowchart deploy():
            let made = [new Squad(size=size, hex=hex("0101")) for size in [9, 4, 9]]
            say "{made}"
        words Squad: called "{it.size}-man squad"
    """
    scenario = tmp_path / "field.yaml"
    scenario.write_text("map: {columns: 1, rows: 1}")
    session = finished(project_of(rules), "deploy", scenario=str(scenario))
    assert Narrator(session).story()[-1].text == "9-man squad, 4-man squad and 9-man squad 2."


def test_a_unit_that_the_players_have_named_at_the_table_keeps_its_name() -> None:
    rules = """
        unit Squad:
            morale: Int
        flowchart check(unit: Squad):
            say "{unit.morale}"
        words Squad: called "a squad"
        words Squad.morale: asks "What is the morale of {it}?"
    """
    question = Narrator(started(project_of(rules), "check", "unit=able", table=True)).question()
    assert question and question.prompt == "What is the morale of Able?"


def test_a_unit_made_in_play_is_called_after_its_kind() -> None:
    rules = """
        unit CommandMarker
        flowchart mark():
            let made = new CommandMarker()
            say "{made}"
    """
    assert log_of(rules, "mark")[-1] == "Command marker 1."


def test_what_was_never_asked_for_is_put_back_as_it_was() -> None:
    rules = """
        unit Squad:
            morale: Int "Morale"
        flowchart rest(squad: Squad):
            squad.morale = roll d6
    """
    session = finished(project_of(rules), "rest", "squad=squad", table=True, rolls=[4])
    assert Narrator(session).reversal(1) == ("The squad: morale: back to what it was.",)


def test_an_ending_with_no_change_says_how_the_last_procedure_ended() -> None:
    rules = """
        flowchart shoot() -> Bool: return roll d6 > 4
        flowchart attack(): shoot()
        words shoot: ends "the shot hits" if result else "the shot misses"
    """
    ending = Narrator(finished(project_of(rules), "attack", rolls=[1])).ending()
    assert ending.happened == ("The shot misses.", "Nothing changes.")


def test_a_question_names_a_kind_by_its_words() -> None:
    rules = """
        unit Piece
        flowchart count_them(place: Hex) -> Int: return count(units_in(place, Piece))
        words Piece: "combat"
    """
    question = Narrator(started(project_of(rules), "count_them", "place=0101", table=True)).question()
    assert question and question.prompt == "Which combat units are in 0101?"


def test_a_unit_is_called_what_it_was_called_at_the_time() -> None:
    rules = """
        enum Mission: attack, defence
        record Sheet:
            mission: Mission = attack
        flowchart plan():
            let sheet = new Sheet()
            say "{sheet} is written"
            sheet.mission = defence
            say "{sheet} is followed"
        words Sheet: called "the {it.mission} sheet"
    """
    told = log_of(rules, "plan")
    assert "The attack sheet is written." in told and told[-1] == "The defence sheet is followed."


def test_the_working_of_a_step_stays_with_its_line() -> None:
    rules = """
        table depth(tide: 1..2) -> Int "Depth":
            | tide | depth |
            | *    | 3     |
        flowchart cross():
            step sound "Sound": let found = depth(1)
            step wade "Wade": say "they wade over"
        words cross.sound: begins "they sound the ford"
    """
    story = Narrator(finished(project_of(rules), "cross")).story()
    assert [(each.text, len(each.working)) for each in story] == [("They sound the ford.", 1), ("They wade over.", 0)]


def test_declining_is_worded_by_the_step_and_then_the_menu_and_then_the_flowchart():
    rules = """
sides red
menu Order()
action Order.wait(): pass
flowchart game():
    step one:
        let number = may choose red "Which?" from [1, 2]
        let order = may choose red "What?" from Order()
    step two:
        let again = may choose red "What now?" from Order()
words game: decline "End the phase"
words Order: decline "Done"
words game.two: decline "No second"
"""
    game, labels = game_of(rules), []
    while question := Narrator(game).question():
        labels.append(question.wants.options[-1].label)
        game.answer(None)
    assert labels == ["End the phase", "Done", "No second"]
