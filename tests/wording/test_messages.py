"""What players are told stays data, with its values and their types, until it is printed."""

import ast
import pickle
import string
from pathlib import Path

import rulesdsl
from rulesdsl.book.types import KindType, Plain
from rulesdsl.play.log.narration import Tone, narrate
from rulesdsl.wording.english import in_english
from rulesdsl.wording.messages import CellName, InCell, Message, Quotation, message_of, units_in
from rulesdsl.wording.phrases import Phrase
from tests.books import finished, project_of, started

RULES = """
unit Squad:
    steps: Int = 2
menu Order(squad: Squad)
action Order.charge():
    require squad.steps > 2 else "{squad} has only {squad.steps} steps"
action Order.hold(): squad.steps -= 1
action Order.run(): pass
flowchart turn(squad: Squad):
    do choose player "Orders for {squad}?" from Order(squad)
    say "{squad} holds {{fast}}"
flowchart chant() -> Text:
    let text = "go"
    for i in 1..500: text = "{text}!"
    return text
"""


def test_a_question_and_a_refusal_keep_the_authors_words_apart_from_their_values():
    question = started(project_of(RULES), "turn").question()
    assert question.prompt == Quotation(("Orders for ", None, "?"), ("squad",), (KindType("Squad"),))
    assert list(units_in(question.prompt)) == ["squad"]
    (refused,) = question.wants.refused
    assert (refused.note.id, refused.note.values) == ((None, " has only ", None, " steps"), ("squad", 2))
    assert refused.note.types == (KindType("Squad"), Plain.INT)
    assert in_english(refused.note) == "squad has only 2 steps"


def test_a_change_is_an_id_with_its_cell_and_values_and_an_authors_braces_stay_text():
    project = project_of(RULES)
    lines = {line.tone: line for line in narrate(finished(project, "turn", answers=["hold"]).events(), project.schema)}
    cell = ".steps", "squad"
    arguments = {"cell": CellName(cell), "old": InCell(2, cell), "new": InCell(1, cell)}
    assert lines[Tone.CHANGE].message == Message(Phrase.CHANGED, arguments)
    assert in_english(lines[Tone.SAID].message) == "squad holds {fast}"


def test_a_text_that_grows_in_a_loop_does_not_keep_every_earlier_one():
    text = pickle.loads(pickle.dumps(finished(project_of(RULES), "chant").result))
    assert text == in_english(message_of(text)) == "go" + "!" * 500
    depth = 0
    while message_of(text).values:
        depth, (text,) = depth + 1, message_of(text).values
    assert depth <= 20


def test_each_phrase_is_used_and_is_given_what_it_names():
    holes = {each.name: {name for _, name, _, _ in string.Formatter().parse(each.value) if name} for each in Phrase}
    used = set()
    for path in Path(rulesdsl.__file__).parent.rglob("*.py"):
        text = path.read_text("utf-8")
        for node in ast.walk(ast.parse(text)) if "Phrase." in text else ():
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "Phrase":
                used.add(node.attr)
            if isinstance(node, ast.Call) and node.args and getattr(node.func, "id", "") == "message":
                for phrase in (each.attr for each in ast.walk(node.args[0]) if isinstance(each, ast.Attribute)):
                    assert holes.get(phrase, set()) <= {each.arg for each in node.keywords}, (path.name, node.lineno)
    assert used == set(holes)
