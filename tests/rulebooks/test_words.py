"""A player of a bundled series is never shown code, and every rule that is cited has its text."""

import functools
import itertools
import random

import pytest

from rulesdsl.analysis.unworded import unworded
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book import code
from rulesdsl.book.types import KindType, Plain, values_of, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.book.words.subjects import key_of
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.pauses import Decision, Draw, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.formats.typed_values import WordError
from rulesdsl.kernel.setup import Setup
from rulesdsl.play.log.digest import digest
from rulesdsl.play.policies.random_answers import random_answer
from rulesdsl.play.questions.answers import chance_answer
from rulesdsl.play.questions.question import any_value
from rulesdsl.play.session import Session
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.play.telling.futures import fact_wanted_first
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views import summaries
from rulesdsl.play.views.side_view import View, asked_of
from rulesdsl.project.project import Project
from tests.code_words import code_in
from tests.games import game_of, random_moves

DEMOS = "gts_demo", "tcs_demo", "ffgd_demo"
BOOKS = *DEMOS, "gts", "gts_combat", "tcs", "ffgd_core", "ffgd", "ffgd_events"

project_of = functools.cache(Project)


def texts_of(question):
    wants = question.wants
    options = (*getattr(wants, "options", ()), *getattr(wants, "refused", ()))
    outcomes = (text for each in getattr(wants, "outcomes", ()) for text in (each.when, each.label))
    hints = (getattr(wants, name, "") for name in ("hint", "default_label", "empty_label", "faces_in_words"))
    return [
        question.prompt,
        question.who,
        *question.lead,
        *outcomes,
        *hints,
        *(text for each in options for text in (each.label, each.note)),
    ]


def told(entries):
    return [text for each in entries for text in (each.text, *(note.text for note in each.working))]


def open_play(narrator):
    """The rolls and moves outside `secret` blocks, of which each side is told as fully as the referee is."""
    moments = narrator.session.moments
    in_the_open = (
        each for each in narrator.story() if not (moments[each.moment].audience or moments[each.moment - 1].audience)
    )
    return [
        each.text
        for each in in_the_open
        if isinstance(getattr(each.event, "pause", None), Roll) or " move" in each.text
    ]


def code_among(texts):
    return {text: found for text in set(texts) if (found := code_in(text))}


@pytest.mark.parametrize("book", BOOKS)
def test_nothing_is_left_without_words(book):
    project = project_of(book)
    scenarios = {name: project.scenario(name) for name in project.schema.scenarios}
    assert [(each.subject, each.why) for each in unworded(project.book, scenarios)] == []


@pytest.mark.parametrize("demo", DEMOS)
def test_every_require_says_what_would_make_it_legal(demo):
    book, bare = project_of(demo).book, []
    worded = {(clause.subject, clause.key) for clause in book.schema.vocabulary.clauses if clause.verb is Verb.REFUSAL}
    for name, routine in book.routines.items():
        subject = name.partition("@")[0]
        for line in (node for node in code.walk(routine) if isinstance(node, code.Require)):
            reason = key_of(line.reason)
            if worded.isdisjoint([(subject, reason), (subject.partition(".")[0], reason)]):
                bare.append((subject, reason))
    assert bare == []


@pytest.mark.parametrize(("demo", "seed"), list(itertools.product(DEMOS, [1, 2])))
def test_a_seeded_game_shows_no_code_and_its_log_is_a_third_as_long(demo, seed):
    game = game_of(project_of(demo), seed=seed)
    sides = game.start.program.schema.sides.members
    narrators = {side: Narrator(game, View(game, side)) for side in (None, *sides)}
    shown = []
    for _ in random_moves(game, seed):
        shown += texts_of(narrators[asked_of(game) or sides[0]].question())
    for narrator in narrators.values():
        status, units = narrator.status, summaries.units_seen(narrator.view).values()
        shown += [*told(narrator.story()), narrator.verdict()]
        shown += [
            text for each in units for text in (status.voice.unit(each["id"]), status.unit(each), *status.card(each))
        ]
        shown += itertools.chain(
            *status.state(summaries.state_seen(narrator.view)), *status.markers(narrator.view.markers())
        )
    assert code_among(shown) == {}
    referee = narrators[None]
    for side in sides:
        assert open_play(narrators[side]) == open_play(referee)
    assert 3 * len(referee.story()) <= len(list(digest(game.start, referee.view.history(), answers=True)))


def any_text(wants, chance, name):
    """Something that a player at the table might type."""
    item = without_none(wants.item)
    if isinstance(item, KindType):
        text = chance.choice([*(each.word for each in wants.options), name])
    elif wants.options:
        text = chance.choice(wants.options).word
    elif item is Plain.HEX:
        text = chance.choice(["0101", "0102", "0203"])
    else:
        text = str(chance.choice(values_of(item, 30) or [1, 2, 3]))
    return f"[{text}]" if wants.is_list else text


def walk_at_the_table(project, signature, seed):
    """All that is shown, as far as random answers lead."""
    program, chance, dice = project.program(Mode(traced=True, table=True)), random.Random(seed), Dice.seeded(seed)
    schema, words = program.schema, []
    try:
        while (found := situation(schema, signature, Setup(), words, True)).missing:
            wanted = found.missing[0]
            wants = any_value(wanted.type, schema, {}, True)
            words.append(f"{wanted.word}={any_text(wants, chance, f'rifles{len(words)}')}")
        session = Session(start_flowchart(program, signature, found), foresight=fact_wanted_first)
    except RulesError:
        return []
    narrator, shown = Narrator(session), []
    for number in range(60):
        if (question := narrator.question()) is None:
            break
        shown += texts_of(question)
        pause = session.waiting
        if isinstance(pause, Roll | Draw):
            session.answer(chance_answer(pause, dice))
        elif isinstance(pause, Decision | Selection):
            session.answer(random_answer(pause, session.world, dice))
        else:
            try:
                session.answer(
                    question.read(any_text(question.wants, chance, f"guns{number}") if question.wants else "")
                )
            except WordError:
                break
    ending = narrator.ending()
    return [*shown, *told(narrator.story(pace=Pace.STEPS)), *ending.happened, *ending.on_the_table]


@pytest.mark.parametrize("book", [*DEMOS, "gts", "tcs", "ffgd_events"])
def test_no_marked_procedure_shows_code_at_the_table(book):
    project = project_of(book)
    marked = [each for each in project.flowcharts() if project.schema.vocabulary.sayings(each.name, Verb.GROUP)]
    walks = [walk_at_the_table(project, each, seed) for each in marked for seed in range(3)]
    assert len(marked) >= 10 and sum(map(bool, walks)) > 0.8 * len(walks)
    assert code_among(text for walk in walks for text in walk) == {}
