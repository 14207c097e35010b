"""A guard keeps an option in sight, refused with its reason."""

from fractions import Fraction

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats.typed_values import WordError
from rulesdsl.play.questions.answers import read_answer
from tests.books import odds_of, project_of, started

RULES = """
unit Squad:
    steps: Int = 2
flowchart pick(most: Int) -> Int:
    return choose player "Which?" from [n for n in 0..6 if n != 3
        if n > 0 else "nothing" @7 if 12 // n >= 12 // most else "{n} is too many"]
flowchart parity() -> maybe Int:
    return may choose player "Which?" from [n % 3 for n in 1..5 if n > 3 else "low"]
flowchart lose(squad: Squad) -> Int:
    return choose player "How many?" from [n for n in 1..3 if n <= squad.steps else "too many"]
"""


@pytest.fixture(scope="module")
def project():
    return project_of(RULES)


def refusals(run):
    return [(option, why.reason, why.site.about.cites) for option, why in run.waiting.refused]


def test_the_first_guard_that_fails_gives_the_reason(project):
    run = started(project, "pick", "most=4")
    assert run.waiting.options == (1, 2, 4)
    assert refusals(run) == [(0, "nothing", ("7",)), (5, "5 is too many", ()), (6, "6 is too many", ())]
    with pytest.raises(WordError, match="5 is too many"):
        read_answer(run.waiting, "5", run.world)


def test_an_option_that_passes_once_is_offered(project):
    run = started(project, "parity")
    assert (run.waiting.options, refusals(run)) == ((1, 2, None), [(0, "low", ())])


def test_odds_count_only_what_is_offered(project):
    assert odds_of(project, "pick", "most=2", random=True).outcomes == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_at_the_table_a_guard_asks_for_what_it_reads(project):
    run = started(project, "lose", table=True)
    run.type("2")
    assert (run.waiting.options, refusals(run)) == ((1, 2), [(3, "too many", ())])


def test_if_all_are_refused_the_error_gives_the_reasons(project):
    with pytest.raises(RulesError, match=r"every option is refused.*1: too many"):
        started(project, "lose", "squad.steps=0")
