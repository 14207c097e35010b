"""An oracle for `diff`: every way that a game can go, played for real, with each side's whole view written down.

It shares nothing with `diff` but the machine. It plays a `Game`, and looks through the `View` that a player's screen is
drawn from. Two games are alike if

- they have the same chances of each stop, and again after each answer. A stop is the position, what each side sees of
  it, what each has been told, the question with its options, the result, and whether an invariant is broken; and
- when all decide at random, each side has the same chance of each belief about the stop, given its whole log.

Wording is told from values by the habits of `random_games` and `mutants`: a rewording changes the case of the words
or the order of the clauses, a rename adds RENAMED, and a reason is only wording unless it has a digit.
"""

import itertools
import re
from collections import Counter, defaultdict
from fractions import Fraction
from typing import NamedTuple

import attrs

from rulesdsl import Limits, RulesError
from rulesdsl.engine import events
from rulesdsl.engine.pauses import Decision, Draw, Ended, Entry, Manual, Refusal, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.formats.saves import Terms
from rulesdsl.kernel.world import peek
from rulesdsl.play.game import Game, broken_invariant
from rulesdsl.play.game_start import GameStart
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.start import situation
from rulesdsl.play.views.hidden_world import written
from rulesdsl.play.views.side_view import View

RENAMED = "_renamed"
DEPTHS = 1, 5  # in decisions; most differences show early


class TooLong(Exception):
    pass


def plain(value):
    return repr(value).replace(RENAMED, "")


def gist(text):
    return tuple(sorted(text.replace(RENAMED, "").casefold().split("; ")))


def reason(text):
    """The engine's own reasons name the arguments that it was given."""
    return gist(text) if re.search(r"\d", text) and "cannot be chosen" not in text else None


def position(world):
    schema, units = world.base.schema, units_of(world)
    cells = [(slot.key, each) for slot in schema.states.values() for each in (slot.per.members if slot.per else [None])]
    cells += [(slot.key, unit) for unit, kind in units.items() for slot in schema.kinds[kind].slots.values()]
    cells += [cell for cell, _ in world.changes() if cell[0][0] in "@|"]
    lists = [[unit for unit in units if units[unit] in schema.family(kind)] for kind in schema.kinds]
    return frozenset(map(plain, [*lists, *((cell, written(peek(world, cell))) for cell in cells)]))


class Stop(NamedTuple):
    kind: int  # the same for two stops, of either game, just when they and all that can follow are alike
    views: dict  # for each side, all that it has seen since the stop before
    asked: str | None
    onward: dict  # for each answer, a list of (chance, Stop)


class Course:
    """All the ways of one game. `kinds` is shared with those that it is compared with."""

    def __init__(self, project, flow, words, scenario, kinds, most, deepest):
        program, limits = project.program(Mode(traced=True)), Limits(work=100_000)
        found = situation(project.schema, project.flowchart(flow), project.scenario(scenario), words)
        base, frame = program.base_world(found.setup, limits), program.entry(flow, found.arguments)
        self._start = GameStart(program, base, frame, project, Terms(limits=limits))
        self._sides, self._kinds, self._steps = project.schema.sides.members, kinds, iter(range(most))
        self._deepest, self.cut = deepest, False  # whether it goes on past that
        self.first = self._stretch(Game(self._start), [], 0, 0)
        board = found.setup.board
        self._map = board and plain(
            (board.hexes, board.hex_terrains, board.hexside_terrains, board.elevations, board.areas)
        )

    def _branches(self, game, path, answers):
        """A game for each answer, played again from the start."""
        for place, answer in enumerate(answers):
            if next(self._steps, None) is None:
                raise TooLong
            if place:
                game = Game(self._start)
                for each in path:
                    game.answer(each)
            game.answer(answer)
            yield game, [*path, answer]

    def _stretch(self, game, path, since, depth):
        pause = game.waiting
        if not isinstance(pause, Roll | Draw):
            return [(Fraction(1), self._stop(game, path, since, depth))]
        ways = list(itertools.product(pause.faces, repeat=pause.count)) if isinstance(pause, Roll) else pause.items
        return [
            (chance / len(ways), stop)
            for branch in self._branches(game, path, ways)
            for chance, stop in self._stretch(*branch, since, depth)
        ]

    def _stop(self, game, path, since, depth):
        pause, views = game.now.stop, {side: View(game, side) for side in self._sides}
        if isinstance(pause, RulesError):
            return Stop(self._kind("error"), dict.fromkeys(views, "error"), None, {})
        logs = {side: view.history(since) for side, view in views.items()}
        positions = {side: position(view.world()) for side, view in views.items()}
        told = [[gist(each.text) for each in log if isinstance(each, events.Said)] for log in logs.values()]
        unseen = frozenset(each.audience for each in game.moments[since:] if isinstance(each.stop, Roll | Draw))
        facts = question(pause), position(game.world), *positions.values(), repr(told), unseen - {None}
        facts += game.audience, self._broken(game)
        asked = getattr(pause, "side", None)
        seen = {
            side: (asked, repr(view.request()), positions[side], tuple(map(entry, logs[side])))
            for side, view in views.items()
        }
        answers, moment = answers_to(pause), len(game.moments)
        if answers and depth == self._deepest:
            self.cut, answers = True, []
        branches = zip(answers, self._branches(game, path, answers), strict=True)
        onward = {plain(answer): self._stretch(*branch, moment, depth + 1) for answer, branch in branches}
        kind = self._kind((facts, frozenset((answer, spread(each)) for answer, each in onward.items())))
        return Stop(kind, seen, asked, onward)

    def _broken(self, game):
        try:
            return broken_invariant(self._start.program, game.world) is not None
        except RulesError:
            return "error"

    def _kind(self, what):
        return self._kinds.setdefault(what, len(self._kinds))

    def beliefs(self, side):
        """For each number of decisions, the chance of each belief."""
        found, ways = [], [((stop.views[side],), chance, stop) for chance, stop in self.first]
        while ways:
            by_log, beliefs = defaultdict(list), Counter()
            for log, chance, stop in ways:
                by_log[log].append((chance, stop))
            for stops in by_log.values():
                total = sum(chance for chance, _ in stops)
                beliefs[spread((chance / total, stop) for chance, stop in stops)] += total
            found.append(beliefs)
            ways = [
                (
                    (*log, answer if stop.asked == side else None, after.views[side]),
                    chance * p / len(stop.onward),
                    after,
                )
                for log, chance, stop in ways
                for answer, stretch in stop.onward.items()
                for p, after in stretch
            ]
        return found

    def summary(self):
        return self._map, spread(self.first), [self.beliefs(side) for side in self._sides]


def spread(stretch):
    chances = Counter()
    for chance, stop in stretch:
        chances[stop.kind] += chance
    return frozenset(chances.items())


def entry(event):
    parts = [getattr(event, field.name) for field in attrs.fields(type(event)) if field.name != "site"]
    return type(event), event.site.name, repr(parts)


def question(pause):
    match pause:
        case Ended(result):
            return "ended", plain(result)
        case Refusal():
            return "refused", reason(pause.reason)
        case Decision():
            refused = frozenset((plain(each), why) for each, it in pause.refused if (why := reason(it.reason)))
            return pause.side, gist(pause.prompt), frozenset(map(plain, pause.options)), refused
        case Selection():
            return pause.side, gist(pause.prompt), tuple(sorted(map(plain, pause.options))), pause.low, pause.high
        case Entry():
            return pause.side, gist(pause.prompt), str(pause.type)
    return type(pause), gist(pause.prompt)


def answers_to(pause):
    if isinstance(pause, Selection):
        return [each for n in range(pause.low, pause.high + 1) for each in itertools.combinations(pause.options, n)]
    if isinstance(pause, Manual) and str(pause.type) == "nothing":
        return [None]
    return list(pause.options) if isinstance(pause, Decision) else []


class Spectators:
    """It remembers what it has seen of each project, so it should not outlive the rulebook that is being edited."""

    def __init__(self, most=3_000):
        self._kinds, self._seen, self._most = {}, {}, most

    def seen(self, deepest, project, flow, words=(), scenario=None):
        """What it comes to, and whether that is all of it. None if it has too many paths to list."""
        key = deepest, project, flow, tuple(words), scenario
        if key not in self._seen:
            try:
                course = Course(project, flow, words, scenario, self._kinds, self._most, deepest)
                self._seen[key] = course.summary(), not course.cut
            except (TooLong, RecursionError):
                self._seen[key] = None
        return self._seen[key]

    def differ(self, old, new):
        """Each is a project and the arguments of `seen`. None if that cannot be told."""
        for deepest in DEPTHS:
            before, after = self.seen(deepest, *old), self.seen(deepest, *new)
            if before is None or after is None:
                break
            if before[0] != after[0] or (before[1] and after[1]):
                return before[0] != after[0]
        return None
