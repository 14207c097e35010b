import itertools

import pytest

from rulesdsl.book.schema import About, Slot
from rulesdsl.book.types import EnumType, Plain
from rulesdsl.engine.pauses import Roll
from rulesdsl.engine.runtime.facts import question_about
from rulesdsl.engine.worlds import NOWHERE
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.values import Home
from rulesdsl.play.questions.answers import read_answer
from rulesdsl.wording.english import in_english


def accepts(roll, total):
    try:
        return read_answer(roll, str(total), None) == (total,)
    except WordError:
        return False


@pytest.mark.parametrize("faces", [(1, 2, 3), (0, 0, 4, 9), (-1, 0, 1), (-3, 5), (2,)])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_total_is_accepted_exactly_when_some_throw_makes_it(faces, count):
    roll = Roll(NOWHERE, "d", faces, count, pool=False)
    possible = {sum(throw) for throw in itertools.product(faces, repeat=count)}
    assert {total for total in range(-15, 40) if accepts(roll, total)} == possible


@pytest.mark.parametrize(
    ("home", "name", "type_", "title", "owner", "question"),
    [
        (Home.UNIT, "tq", Plain.INT, "TQ", "A", "A's TQ?"),
        (Home.UNIT, "hits", Plain.INT, "Cohesion hits", "A", "A's cohesion hits?"),
        (Home.UNIT, "pinned", Plain.BOOL, "Pinned", "A", "Is A pinned?"),
        (Home.UNIT, "in_column", Plain.BOOL, "", "A", "Is A in column?"),
        (Home.UNIT, "has_radio", Plain.BOOL, "", "A", "A: has radio?"),
        (Home.UNIT, "dug", Plain.BOOL, "Has it dug in?", "A", "A: Has it dug in?"),
        (Home.UNIT, "nerve", Plain.TEXT, "Steady, shaken or broken", "A", "A: steady, shaken or broken?"),
        (Home.UNIT, "side", Plain.TEXT, "", "A", "Which side is A on?"),
        (Home.HEX, "smoke", Plain.INT, "", "0203", "hex 0203's smoke?"),
        (Home.STATE, "cp", Plain.INT, "Command points", "red", "Command points for red?"),
        (Home.STATE, "turn", Plain.INT, "", None, "turn?"),
    ],
)
def test_a_slot_is_asked_for_in_plain_words(home, name, type_, title, owner, question):
    assert (
        in_english(
            question_about(
                Slot(
                    home,
                    name,
                    type_,
                    per=EnumType("Side", ("red",)) if owner == "red" else None,
                    about=About(title=title),
                ),
                owner,
            )
        )
        == question
    )
