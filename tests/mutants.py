"""Small edits to a rulebook's text, and a slow but plain way to tell whether one changes how it plays.

The oracle shares nothing with `diff` but the machine. It lists every ordered roll and every answer, in each situation
of a grid that is written out by hand, and it runs the rulebook's examples.
"""

import collections
import functools
import itertools
import random
import re
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from rulesdsl import Limits, RulesError
from rulesdsl.analysis.diff.play.verdict import judge
from rulesdsl.analysis.diff.renames import align, find_renames
from rulesdsl.analysis.examples import run_examples
from rulesdsl.base.source import Source
from rulesdsl.book import code
from rulesdsl.book.model import Flowchart, Table, steps_of
from rulesdsl.book.types import Plain, is_numeric
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Ended, Entry, Manual, Refusal, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.play.situations import situation
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

EXAMPLES = Path(__file__).parent.parent / "examples"
NEIGHBOURS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def findings(old, new, **options):
    renames = find_renames(old.book, new.book)
    return judge(old, new, align(old.book, renames), renames.to_old, **options)


class Edit(NamedTuple):
    kind: str
    file: str
    start: int
    end: int
    text: str

    def applied(self, project):
        """None if the result does not check."""
        before = Path(self.file).read_text(encoding="utf-8")
        edited = Project(project.spec, Memory({self.file: before[: self.start] + self.text + before[self.end :]}, DISK))
        return edited if edited.loaded.book else None

    def __str__(self):
        before = Path(self.file).read_text(encoding="utf-8")
        line = before.count("\n", 0, self.start) + 1
        return f"{Path(self.file).name}:{line} {self.kind}: {before[self.start : self.end]} → {self.text}"


def edit(kind, span, text):
    return Edit(kind, span.source.name, span.start, span.end, text)


def edits(project):
    """Mutations, whose kinds are constant, comparison, cell, goto and die; and edits of the kind refactor."""
    book, found = project.book, []
    for routine in book.routines.values():
        if routine.signature.about.layer not in project.loaded.own:
            continue
        for node in code.walk(routine):
            found += _edits_of(node, routine)
        if isinstance(routine, Table):
            texts = sorted({entry.span.text for entry in routine.entries})
            found += [edit("cell", each.span, texts[texts.index(each.span.text) - 1]) for each in routine.entries]
    for enum in book.schema.enums.values():
        for about in enum.rows.values() if enum.attributes and enum.about.layer in project.loaded.own else ():
            source, start = about.span.source, about.span.start
            for cell in re.compile(r"\| +\+?(\d+) +(?=\|)").finditer(source.text, start, source.text.find("\n", start)):
                found.append(Edit("cell", source.name, *cell.span(1), str(int(cell[1]) + 1)))
    for die in book.schema.dice.values():
        if (span := die.about.span) and die.about.layer in project.loaded.own:
            faces = re.compile(r"\.\.(\d+)").search(span.source.text, span.start)
            found.append(Edit("die", span.source.name, *faces.span(1), str(int(faces[1]) - 1)))
    return [
        each for each in dict.fromkeys(found) if Path(each.file).read_text("utf-8")[each.start : each.end] != each.text
    ]


def _edits_of(node, routine):
    span = node.span
    match node:
        case code.Literal(int() as number) if span.text.isdecimal() and is_numeric(node.type):
            yield edit("constant", span, str(number + 1))
            yield edit("refactor", span, f"({number + 1} - 1)")
        case code.Binary(operator, left, right) if operator in NEIGHBOURS and left.span.end < right.span.start:
            between = span.source.text[left.span.end : right.span.start]
            if between.strip(" ()") == operator and span.text.count("(") == span.text.count(")"):
                at = left.span.end + between.index(operator)
                yield Edit("comparison", span.source.name, at, at + len(operator), NEIGHBOURS[operator])
                turned = span.source.text[span.start : at] + OPPOSITES[operator]
                yield edit("refactor", span, f"(not {turned}{span.source.text[at + len(operator) : span.end]})")
        case code.Goto(step) if isinstance(routine, Flowchart):
            names = [each.name for each in steps_of(routine)]
            yield edit("goto", span, f"goto {names[(names.index(step) + 1) % len(names)]}")
        case code.Roll(code.Literal(type=Plain.DIE)):
            yield edit("die", span, re.sub(r"d\d+$", "d8" if span.text.endswith("d4") else "d4", span.text))


class TooLong(Exception):
    pass


def changed(machine):
    return frozenset(item for item in machine.world.changes() if item[0][0][0] not in "!?")


def behaviour(machine, steps):
    """The chance of each ending and of each next decision, which holds the behaviour after each of its answers."""
    if next(steps, None) is None:
        raise TooLong
    try:
        pause = machine.advance()
    except RulesError:
        return {"error": 1}
    if isinstance(pause, Ended | Refusal):
        return {(str(pause.result) if isinstance(pause, Ended) else "refused", changed(machine)): 1}

    def after(answer):
        twin = machine.on(machine.world.fork())
        twin.answer(pause, answer)
        return behaviour(twin, steps)

    if isinstance(pause, Roll | Draw):
        ways = list(itertools.product(pause.faces, repeat=pause.count)) if isinstance(pause, Roll) else pause.items
        found = collections.Counter()
        for way in ways:
            for outcome, chance in after(way).items():
                found[outcome] += Fraction(chance, len(ways))
        return dict(found)
    if isinstance(pause, Selection):
        options = [each for n in range(pause.low, pause.high + 1) for each in itertools.combinations(pause.options, n)]
    elif isinstance(pause, Decision):
        options = pause.options
    else:
        return {("asks", changed(machine) if isinstance(pause, Manual | Entry) else None): 1}
    return {(pause.side, frozenset((each, frozenset(after(each).items())) for each in options)): 1}


def played(project, what, words=(), scenario=None, most=20_000):
    """`what` is a flowchart or an expression. None if there are too many paths to list."""
    program, signature = project.program(Mode()), project.schema.signatures.get(what)
    runs = signature in project.flowcharts()
    try:
        found = situation(project.schema, signature if runs else None, project.scenario(scenario), words)
        if runs:
            frame = program.entry(what, found.arguments)
        else:
            program, frame = project.expression(program, Source("EXPR", what), found.setup.units)
    except RulesError:
        return {"rejected": 1}
    world = program.world(program.start(found.setup, Limits(work=100_000)))
    try:
        return behaviour(Machine(program, world, frame), iter(range(most)))
    except (TooLong, RecursionError):
        return None


def grid(what, scenario=None, **axes):
    words = [[f"{name.replace('__', '.')}={value}" for value in values] for name, values in axes.items()]
    return [(what, each, scenario) for each in itertools.product(*words)]


BOTH, RESULTS = ("yes", "no"), ("NE", "S?", "S", "C", "1", "E")
TARGETS = {"target__cohesion": range(3), "target__steps": range(3), "target__suppressed": BOTH, "hit": RESULTS}
TERRAINS = ("open", "cemetery", "field", "marsh", "stream", "wall")
GRIDS = {
    "fire_results.rules": [
        *grid("tq_check", unit__tq=range(10), unit__in_command=BOTH, cp__allied=(0, 1, 2, 19)),
        *grid("suffer", target__tq=(5,), **TARGETS),
    ],
    "duel.rules": [
        *grid("shoot", firer=("red",), strength__red=range(4), strength__blue=range(4)),
        *grid("game", turn=(3,), strength__red=(1, 3), strength__blue=(1,)),
        *[(f"[fire({n}, dice) for dice in 2..12]", (), None) for n in (1, 2, 3)],
    ],
    "terrain.rules": [
        *[(f"[[cost_of({each}, d) for d in every(Drive)], [{each}.cover]]", (), None) for each in TERRAINS],
        ('[march(u, h) for u in every(Squad) for h in within(hex("0303"), 9)]', (), str(EXAMPLES / "terrain.yaml")),
    ],
    "battle.rules": [
        *grid("clash", attacking=(1, 2, 3), defending=(1, 2)),
        *grid("fight", attackers=(0, 1, 2), defenders=(0, 1)),
    ],
    "gts": [
        *grid("tq_check", unit__tq=range(10), in_command=BOTH, unit__division__cp=(0, 1)),
        *grid("suffer", target__tq=(5,), in_command=("no",), **TARGETS),
    ],
}


@functools.cache
def original(name):
    project = Project(str(EXAMPLES / name) if name.endswith(".rules") else name)
    return project, [played(project, *each) for each in GRIDS.get(name, ())]


def shown_to_differ(name, mutant):
    if run_examples(mutant, limits=Limits(work=100_000, pauses=2_000)).failed:
        return True
    pairs = zip(GRIDS.get(name, ()), original(name)[1], strict=True)
    return any(before and (after := played(mutant, *each)) and before != after for each, before in pairs)


def witness_holds(old, new, witness):
    """None if it has too many paths to check this way."""
    both = [
        played(each, witness.flowchart or witness.expression, witness.args, witness.scenario) for each in (old, new)
    ]
    return None if None in both else both[0] != both[1] and {"rejected": 1} not in both


class Trial(NamedTuple):
    edit: Edit
    verdict: str
    differs: bool  # by the oracle, or by a witness that the oracle has checked
    false_witnesses: tuple
    unchecked: int  # witnesses


def trials(name, count, refactors=False):
    project = original(name)[0]
    chosen = [each for each in edits(project) if (each.kind == "refactor") == refactors]
    random.Random(0).shuffle(chosen)
    mutants = ((each, mutant) for each in chosen if (mutant := each.applied(project)))
    for each, mutant in itertools.islice(mutants, count):
        found = findings(project, mutant)
        checks = [witness_holds(project, mutant, witness) for witness in found.witnesses]
        false = tuple(witness for witness, holds in zip(found.witnesses, checks, strict=True) if holds is False)
        yield Trial(each, found.verdict, any(checks) or shown_to_differ(name, mutant), false, checks.count(None))
