"""Twin games that differ only in what red knows look the same to blue, until a rule reveals something.

A rule reveals by saying or by changing what blue can see. Any other difference, whose turn it is included, is a leak
that `check` must have warned of.
"""

import collections
import os
import random

from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.book.analysis.secret_flow.fixpoint import find_leaks, follow_secrets
from rulesdsl.book.editor.memo import Memo
from rulesdsl.engine import events
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.pauses import Decision, Ended, Roll, Selection
from rulesdsl.play.log.narration import narrate
from rulesdsl.play.questions.answers import chance_answer, random_choice
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.views import position
from rulesdsl.play.views.side_view import View, asked_of
from rulesdsl.wording.english import in_english
from tests.books import project_of
from tests.games import game_of
from tests.secret_programs import MAP, Writer, red_secrets, without

FIRST, BOOKS = map(int, os.environ.get("TWIN_BOOKS", "0,60").split(","))  # a longer search: TWIN_BOOKS=60,2000


class Twin:
    def __init__(self, project, dice):
        self.game = game_of(project, *red_secrets(dice))
        self.own_dice = Dice.seeded(dice.randrange(10**9))
        self.turns = []

    def play_reds_secret_part(self):
        """It stops where blue takes part, or sees red do so."""
        game = self.game
        while pause := game.waiting:
            if not isinstance(pause, Roll) and self.turns[-1:] != [asked_of(game)]:
                self.turns.append(asked_of(game))
            if asked_of(game) != "red" or game.audience is None:
                return
            game.answer((chance_answer if isinstance(pause, Roll) else random_choice)(pause, self.own_dice))
        assert isinstance(game.now.stop, Ended)

    def revealed(self):
        seen = View(self.game, "blue").history()
        said = [event.text for event in seen if isinstance(event, events.Said)]
        return said, [(event.cell, event.new) for event in seen if isinstance(event, events.Changed)]

    def seen(self):
        view = View(self.game, "blue")
        history = view.history()
        lines = [in_english(line.message) for line in narrate(history, self.game.start.program.schema)]
        narrator = Narrator(self.game, view)
        lines += [narrator.story(), narrator.story(pace=Pace.STEPS), getattr(narrator.question(), "lead", ())]
        steps = list(position.trace(history))
        return lines, len(steps), repr(view.request()), view.phase(), self.turns, self.game.waiting is None


def answer_for_both(pauses, dice):
    one, other = pauses
    if isinstance(one, Roll):
        return chance_answer(one, Dice.seeded(dice.randrange(10**9)))
    if isinstance(one, Selection):
        return one.options[: dice.randint(0, min(one.high, other.high))]
    return dice.choice([option for option in one.options if option in other.options])


def compare(project, dice):
    """`leak`, `revealed`, or `alike` to the end."""
    twins = Twin(project, dice), Twin(project, dice)
    while True:
        for twin in twins:
            twin.play_reds_secret_part()
        one, other = twins
        if one.revealed() != other.revealed():
            return "revealed"
        if one.seen() != other.seen():
            return "leak"
        pauses = one.game.waiting, other.game.waiting
        if pauses[0] is None:
            return "alike"
        if pauses[0].site != pauses[1].site or (isinstance(pauses[0], Decision) and pauses[0].type != pauses[1].type):
            return "leak"  # red is asked something else, or once more, which blue can time
        answer = answer_for_both(pauses, dice)
        for twin in twins:
            twin.game.answer(answer)


def warned_lines(project):
    return {each.span.line for each in project.loaded.diagnostics if "secret" in each.message}


def test_twins_look_alike_unless_check_has_warned():
    tally = collections.Counter()
    for seed in range(FIRST, FIRST + BOOKS):
        text, dice = Writer(seed).book(), random.Random(seed)
        project = project_of(text, map=MAP)
        leaks = {span for _, span in follow_secrets(project.book).leaks}
        assert {leak.span for leak in find_leaks(project.book, call_graph(project.book.routines), Memo())} == leaks, (
            text
        )
        if leaks and seed % 2:
            tally.update({("warned", compare(project, dice)) for _ in range(3)})
        while warned_lines(project):
            text = without(
                text, {leak.span.line for leak in find_leaks(project.book, call_graph(project.book.routines), Memo())}
            )
            project = project_of(text, map=MAP)
        found = {compare(project, dice) for _ in range(6)}
        assert "leak" not in found, f"seed {seed}\n{text}"
        tally.update(("clean", each) for each in found)
    # The comparison does see leaks, and clean books are played to their end.
    assert tally["warned", "leak"] > BOOKS / 20 and tally["clean", "alike"] > BOOKS / 2, tally
