"""Short ways for tests to load and run rules that they hold as text."""

import textwrap
from pathlib import Path

from rulesdsl.analysis.measure import read_measure
from rulesdsl.analysis.odds.query import Origin, odds
from rulesdsl.base.source import Source
from rulesdsl.engine.program import Mode
from rulesdsl.play.policy import Script, read_choices
from rulesdsl.play.run import Run
from rulesdsl.play.situations import situation
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project

EXAMPLES = Path(__file__).parent.parent / "examples"


def project_of(text, **files):
    """A header is put before text that has none. `map="…"` is the file map.yaml."""
    text = textwrap.dedent(text)
    texts = {"test.rules": text if text.lstrip().startswith("rulebook") else f"rulebook test\n{text}"}
    texts |= {f"{name}.yaml": textwrap.dedent(content) for name, content in files.items()}
    return Project("test.rules", Memory(texts, DISK))


def origin_of(project, flow, *words, of=None, scenario=None, limits=None, mode=None):
    program, signature = project.program(mode or Mode()), project.flowchart(flow)
    found = situation(program.schema, signature, project.scenario(scenario), words, program.compiled.mode.table)
    assert not found.missing
    start = program.start(found.setup, limits)
    measure = read_measure(project, program, start, signature, found.arguments, of)
    return Origin(program, start, program.entry(flow, found.arguments)), measure


def odds_of(project, flow, *words, choose=(), random=False, best=None, **options):
    origin, measure = origin_of(project, flow, *words, **options)
    return odds(origin, measure, read_choices(origin.program, choose, random), best)


def started(project, flow, *words, table=False, **options):
    origin, _ = origin_of(project, flow, *words, mode=Mode(traced=True, table=table), **options)
    return Run(origin.program, origin.start, origin.frame, seed=1)


def finished(project, flow, *words, rolls=None, answers=None, **options):
    run = started(project, flow, *words, **options)
    script = Script(rolls and list(map(str, rolls)), answers and list(map(str, answers)))
    run.finish(script, read_choices(run.machine.program, (), False))
    assert run.waiting is None and script.leftover() is None
    return run


def value_of(project, expression, scenario=None, limits=None):
    setup = project.scenario(scenario)
    program, frame = project.expression(project.program(Mode(traced=True)), Source("EXPR", expression), setup.units)
    run = Run(program, program.start(setup, limits), frame, seed=1)
    assert run.waiting is None
    return run.result
