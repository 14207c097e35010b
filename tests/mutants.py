"""Small edits to a rulebook's text, and a slow but plain way to tell whether one changes how it plays.

The oracle shares nothing with `diff` but the machine. It lists every ordered roll and every answer, in each situation
of a grid that is written out by hand, and it runs the rulebook's examples.
"""

import collections
import functools
import itertools
import random
import re
import shlex
import textwrap
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from rulesdsl import Limits, RulesError
from rulesdsl.analysis.diff.behaviour.case import Case
from rulesdsl.analysis.diff.behaviour.verdict import Judge
from rulesdsl.analysis.diff.renames.detect import align, find_renames
from rulesdsl.analysis.examples import run_examples
from rulesdsl.base.source import Source
from rulesdsl.book import code
from rulesdsl.book.model import Flowchart, Table, steps_of
from rulesdsl.book.types import Plain, is_numeric
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Ended, Fact, Refusal, Roll, Selection
from rulesdsl.engine.program import Mode
from rulesdsl.play.start import situation
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from tests.random_games import Game
from tests.spectators import RENAMED, Spectators, plain, reason

EXAMPLES = Path(__file__).parent.parent / "examples"
NEIGHBOURS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def findings(old, new, **options):
    renames = find_renames(old.book, new.book)
    case = Case(old, new, align(old.book, renames), renames.to_old, **options)
    return Judge(case, case.real).findings() + case.scenario_findings()


class Edit(NamedTuple):
    kind: str
    file: str
    start: int
    end: int
    text: str

    def files(self):
        before = Path(self.file).read_text(encoding="utf-8")
        return Memory({self.file: before[: self.start] + self.text + before[self.end :]}, DISK)

    def applied(self, project):
        """None if the result does not check."""
        edited = Project(project.spec, self.files())
        return edited if edited.loaded.book else None

    def __str__(self):
        before = Path(self.file).read_text(encoding="utf-8")
        line = before.count("\n", 0, self.start) + 1
        was, now = (textwrap.shorten(each, 90) for each in (before[self.start : self.end], self.text))
        return f"{Path(self.file).name}:{line} {self.kind}: {was} → {now}"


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
        return {("asks", pause.prompt, None) if isinstance(pause, Fact) else ("by hand", changed(machine)): 1}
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
    world = program.world(program.base_world(found.setup, Limits(work=100_000)))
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


def witness_holds(old, new, witness, spectators=None):
    """By what each of its commands names, in its own version. None if it has too many paths to check this way."""
    runs = [(each, *named_by(command)) for each, command in zip((old, new), witness.commands, strict=False)]
    if not runs:  # a change of `secret`
        return None
    if spectators and witness.flowchart:
        return spectators.differ(*runs)
    both = [played(*each) for each in runs]
    if {"rejected": 1} in both:
        return False
    if witness.expression:
        return None if None in both else len({_as_value(witness, each) for each in both}) == 2
    if None not in both and RENAMED not in repr(both) and both[0] != both[1]:
        return True
    return Spectators().differ(*runs)


def named_by(command):
    """The flowchart or expression, the words and the scenario."""
    _, _, _, what, *rest = shlex.split(command)
    words = tuple(itertools.takewhile(lambda word: not word.startswith("--"), rest))
    return what, words, rest[rest.index("--scenario") + 1] if "--scenario" in rest else None


def _as_value(witness, outcomes):
    (outcome,) = outcomes
    value = outcome if isinstance(outcome, str) else outcome[:-1]
    if witness.expression.startswith("refusal(") and value not in ("error", ("None",)):
        return "refused", reason(value[0])
    return plain(value)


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


# Random games


def game_trials(seed, count, folder):
    """Mutants of one random game, with as many kinds of edit among them as there can be."""
    project, spectators = Project(str(Game(seed).written_in(folder / str(seed)))), Spectators()
    dice, by_kind = random.Random(seed), collections.defaultdict(list)
    for each in (*edits(project), *edits_of_what_is_shown(project)):
        by_kind[each.kind].append(each)
    piles = [dice.sample(by_kind[kind], len(by_kind[kind])) for kind in dice.sample(sorted(by_kind), len(by_kind))]
    mutants = (((each, mutant) for each in pile if (mutant := each.applied(project))) for pile in piles)
    in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*mutants)))
    for each, mutant in itertools.islice(in_turn, count):
        found = findings(project, mutant)
        checks = [
            witness_holds(project, mutant, witness, spectators)
            if witness.commands
            else seen_to_differ(project, mutant, spectators)
            for witness in found.witnesses
        ]
        false = tuple(witness for witness, holds in zip(found.witnesses, checks, strict=True) if holds is False)
        differs = any(checks) or seen_to_differ(project, mutant, spectators)
        yield Trial(each, found.verdict, differs, false, checks.count(None))


STATES = [(), *(each for _, each, _ in grid("", a=(0, 2), b=(0, 1), hand__red=(0,), hand__blue=(1,)))]
STATES += [("a=1", "b=2", "hand.red=1", "hand.blue=1", "sky=rain"), ("a=0", "b=0", "hand.red=1", "sky=rain")]
FLOWS = [("game", ()), ("clash", ()), ("Order.fire", ("side=red", "n=1")), ("Order.fire", ("side=blue", "n=2"))]
FLOWS += [("Order.rest", ("side=red",))]
VALUES = ["dry()", "wet()", "rated(tiger)", "rated(stuart)", "refusal(Order(red).fire(1)) == none"]


def seen_to_differ(project, mutant, spectators):
    """For a random game, from its scenario with several other states."""
    names = set(re.findall(r"\w+", mutant.book.routines["game"].signature.about.span.source.text))

    def spelt(words):
        return tuple(
            re.sub(r"\w+", lambda name: name[0] + RENAMED * (name[0] + RENAMED in names), each) for each in words
        )

    for state in STATES:
        for flow, arguments in FLOWS:
            flow_now, *words_now = spelt((flow, *arguments, *state))
            if spectators.differ(
                (project, flow, (*arguments, *state), "intro"), (mutant, flow_now, words_now, "intro")
            ):
                return True
        for value in (each for each in VALUES if each.partition("(")[0] in (*project.schema.signatures, "refusal")):
            if played(project, value, state, "intro") != played(mutant, *spelt([value]), spelt(state), "intro"):
                return True
    return False


def edits_of_what_is_shown(project):
    """Of guards, handlers, texts, secrets, names and the scenario. Many will not check, and are passed over."""
    book = project.book
    source = book.routines["game"].signature.about.span.source
    for name, routine in book.routines.items():
        nodes = list(code.walk(routine))
        locals_ = [node.local.name for node in nodes if isinstance(node, code.Let)]
        for node in nodes:
            yield from _edits_of_node(node, locals_)
        if isinstance(routine, Flowchart):
            yield from _edits_of_guards(name, routine)
            yield from _edits_of_blocks(routine)
    for node in code.walk(book.invariants):
        yield from (each._replace(kind="invariant") for each in _edits_of(node, None))
    for kind, pattern, text in REWRITES:
        for found in re.finditer(pattern, source.text, re.MULTILINE):
            yield Edit(kind, source.name, *found.span(), found.expand(text))
    for name in ("rain", "rest", "fair", "Note"):
        renamed = re.sub(rf'"[^"]*"|\b{name}\b', lambda found: found[0] + RENAMED * (found[0][0] != '"'), source.text)
        yield Edit("rename", source.name, 0, len(source.text), renamed)
    path = Path(source.name).with_name("intro.yaml")
    for pattern, text in SCENARIO_REWRITES:
        for found in re.finditer(pattern, path.read_text(encoding="utf-8"), re.MULTILINE):
            yield Edit("scenario", str(path), *found.span(), found.expand(text))


REWRITES = [
    ("secret", r"secret (red|blue):", "if true:"),
    ("secret", r"^secret state", "state"),
    ("secret", r"^state (hand|b)\b", r"secret state \1"),
    ("secret", r"say (red|blue) ", "say "),
    ("secret", r'say "', 'say red "'),
    ("handler", r"^on before", "on after"),
    ("handler", r"^on after", "on before"),
    ("handler", r" Order as", " Order.fire as"),
    ("handler", r"^    cancel", "    return"),
    ("id", r"bonus\(squad.id\)", "0"),
    ("id", r"\| tiger", "| stuart"),
    ("invariant", r"^invariant .*\n", ""),
    ("invariant", r"^state sky", 'invariant a < 2 or b < 2 else "worn out"\nstate sky'),
]
SCENARIO_REWRITES = [
    (r"(size|a|red): 1", r"\1: 0"),
    (r"(size|a|red): [02]", r"\1: 1"),
    (r"hex: 0201", "hex: 0201, size: 1"),  # as it was without
    (r"hex: 0201", "hex: 0202"),
    (r", hex: 0201", ""),
    (r"side: blue", "side: red"),
    (r"0102", "0202"),
    (r"rows: 2", "rows: 3"),
    (r"^(  - .*\n)(  - .*\n)", r"\2\1"),
    (r"^state:", "  - {id: extra, kind: Squad}\nstate:"),
    (r"^state:", "title: Dawn\nstate:"),
]


def _edits_of_node(node, locals_):
    span = node.span
    match node:
        case code.Literal("red" | "blue" as side) if span.text == side:
            yield edit("side", span, "red" if side == "blue" else "blue")
        case code.Variable(local) if span.text == local.name:
            yield from (edit("variable", span, each) for each in locals_ if each != local.name)
        case code.Say(text) | code.Require(_, text) | code.Ask(_, text) | code.Choose(_, text) | code.Manual(text):
            yield from _edits_of_text(text.span)
        case code.ChooseAction(_, text):
            yield from _edits_of_text(text.span)


def _edits_of_text(span):
    text, holes = span.text[1:-1], re.findall(r"\{.*?\}", span.text)
    louder = re.sub(r"\{.*?\}|[a-z]+", lambda found: found[0] if found[0][0] == "{" else found[0].upper(), text)
    yield edit("rewording", span, f'"{louder}"')
    yield edit("rewording", span, f'"{"; ".join(reversed(louder.split("; ")))}"')
    if "{hand[red]}" not in holes:  # to say a value twice is a rewording, and not one that the spectators know
        yield edit("text", span, f'"{text} {{hand[red]}}"')
    for hole in holes:
        for other in (hole[:-1] + " + 1}", "{hand[blue]}", f"{{1 // ({hole[1:-1]})}}", "some"):
            if other != hole:
                yield edit("text", span, span.text.replace(hole, other, 1))
        yield edit("refactor", span, span.text.replace(hole, hole[:-1] + " + 0}", 1))
    if len(set(holes)) == 2:
        yield edit("text", span, re.sub(r"\{.*?\}", lambda found: holes[found[0] == holes[0]], span.text))


def _edits_of_guards(name, action):
    for line in action.requires:
        span, step = line.span, action.steps[0].body[0].span
        text = span.source.text
        yield edit("guard", span, "require true else " + line.reason.span.text)
        moved = f"{text[text.index(chr(10), span.start) + 5 : step.start]}{span.text.strip()}\n        "
        yield Edit("guard", span.source.name, span.start, step.start, moved)
        handler = f"on before {name} as moved:\n    {span.text.strip()}\n"
        yield Edit("guard", span.source.name, span.start, len(text), text[text.index("\n", span.start) + 5 :] + handler)
    yield from (each._replace(kind="guard") for each in _edits_of_block(action.requires))


def edits_of_blocks(project):
    """Statements swapped, dropped or made secret."""
    flowcharts = (each for each in project.book.routines.values() if isinstance(each, Flowchart))
    return [edit for each in flowcharts for edit in _edits_of_blocks(each)]


def _edits_of_blocks(flowchart):
    for block in (flowchart.opening + flowchart.body, *(step.body for step in steps_of(flowchart))):
        yield from _edits_of_block(block)


def _edits_of_block(block):
    for one, other in itertools.pairwise(each.span for each in block):
        first, second = one.text.rstrip(), other.text.rstrip()
        between = one.source.text[one.start + len(first) : other.start]
        yield Edit("order", one.source.name, one.start, other.start + len(second), second + between + first)
    for each in block:
        span, line = each.span, each.span.text.rstrip()
        if isinstance(each, code.Say | code.Assign):
            yield Edit("statement", span.source.name, span.start, span.start + len(line), "pass")
            yield Edit("secret", span.source.name, span.start, span.start + len(line), f"secret blue: {line}")
