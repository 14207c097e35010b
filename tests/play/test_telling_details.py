"""Small points in the telling of logs and questions."""

from rulesdsl.play.questions.question import OneOf
from rulesdsl.play.telling.narrator import Narrator
from tests.books import finished, project_of, started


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


def test_a_say_that_only_repeats_the_heading_is_left_out() -> None:
    rules = """
        flowchart night():
            say "night falls"
            say "the guns are silent"
        words night: heading "Turn 1 · night falls"
    """
    assert log_of(rules, "night") == ["Turn 1 · night falls", "The guns are silent."]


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
