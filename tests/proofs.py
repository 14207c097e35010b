"""The verdict of the prover alone, with no search to help it, and trials of that verdict against the machine."""

import itertools
import random
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.limits import Limits
from rulesdsl.engine.errors import STOPS
from rulesdsl.engine.faults import Refusing
from rulesdsl.engine.program import Mode
from rulesdsl.kernel.setup import Setup
from rulesdsl.project.project import Project
from tests import mutants, programs, random_defines
from tests.books import project_of
from tests.random_games import Game
from tests.refactorings import refactorings
from tests.spectators import Spectators


def is_proved(old, new):
    """Of two books."""
    return VersionPair(old, Versions(old, new).old, new).is_proved()


class Trial(NamedTuple):
    edit: str
    proved: bool
    differs: bool  # the machine was seen to play the two differently

    @property
    def is_wrong(self):
        return self.proved and self.differs


ARGUMENTS = list(
    itertools.product(
        (-2, 0, 1, 3),
        (-1, 0, 1, 2),
        (Fraction(-3, 2), 1, Fraction(1, 2)),
        (False, True),
        ((), (0,), (2, -1), (1, 1, 0)),
    )
)


def define_trials(seeds):
    for bodies in (each for each in map(random_defines.pair, seeds) if each[0] != each[1]):
        heading = f"{random_defines.HEADING}define f({random_defines.PARAMETERS}) -> Int:"
        both = [project_of(f"{heading}\n    {each}\n") for each in bodies]
        if all(each.loaded.book for each in both):
            differs = any(old != new for old, new in zip(*map(_outcomes, both), strict=True))
            yield Trial(" → ".join(bodies), is_proved(*(each.book for each in both)), differs)


def _outcomes(project):
    program = project.program(Mode())
    base = program.base_world(Setup(), Limits())
    for arguments in ARGUMENTS:
        try:
            yield program.function("f")(program.world(base), *arguments)
        except Refusing as refusing:
            yield refusing.refusal.reason
        except STOPS:
            yield None


SITUATIONS = mutants.grid("main", n=(0, 2), a=(1, 3), b=(0, 2))


def program_trials(seed, count, folder):
    """Of a random program, which has loops, jumps, handlers, expiry, draws and subsets."""
    ((_, maker, _),) = programs.small_programs(1, first=50 * seed)
    (path := Path(folder, f"{seed}.rules")).write_text(maker.text, encoding="utf-8")
    project = Project(str(path))
    before = [mutants.played(project, *each, most=3_000) for each in SITUATIONS]

    def differs(edited):
        after = (
            old and mutants.played(edited, *each, most=3_000) for old, each in zip(before, SITUATIONS, strict=True)
        )
        return any(new and new != old for old, new in zip(before, after, strict=True))

    return _trials(project, [*mutants.edits(project), *mutants.edits_of_blocks(project)], seed, count, differs)


def game_trials(seed, count, folder):
    """Of a random game, which has secrets, guards and texts."""
    project, spectators = Project(str(Game(seed).written_in(Path(folder, str(seed))))), Spectators()
    edits = (*mutants.edits(project), *mutants.edits_of_what_is_shown(project))
    of_rules = [each for each in edits if each.kind != "scenario"]
    return _trials(project, of_rules, seed, count, lambda edited: mutants.seen_to_differ(project, edited, spectators))


def _trials(project, edits, seed, count, differs):
    """Refactorings, their twins and mutants take turns."""
    dice, tidyings = random.Random(seed), refactorings(project.book)
    piles = [[each.edit for each in tidyings], [each.twin for each in tidyings], edits, edits]
    chosen = dict.fromkeys(itertools.chain(*zip(*(dice.sample(each, len(each)) for each in piles), strict=False)))
    edited = ((each, found) for each in chosen if (found := each.applied(project)))
    for edit, found in itertools.islice(edited, count):
        yield Trial(str(edit), is_proved(project.book, found.book), differs(found))
