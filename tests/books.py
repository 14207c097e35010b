"""Short ways for tests to load and run rules that they hold as text."""

import textwrap
from pathlib import Path

from rulesdsl.analysis.measure import read_measure
from rulesdsl.analysis.odds import explore, query
from rulesdsl.analysis.odds.pruning import steps
from rulesdsl.analysis.odds.query import odds
from rulesdsl.base.source import Source
from rulesdsl.engine.program import Mode
from rulesdsl.play.policies.scripted import Script, finish, read_choices
from rulesdsl.play.session import Session
from rulesdsl.play.start import situation, start_expression, start_flowchart
from rulesdsl.play.views import position
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from rulesdsl.wording.values import as_words

EXAMPLES = Path(__file__).parent.parent / "examples"


class Played(Session):
    """A session that takes typed answers, raises its errors, and gives its position by name."""

    units = property(lambda self: position.units(self.world))
    state = property(lambda self: position.state(self.world))
    trace = property(lambda self: list(position.trace(self.events())))

    def type(self, answer):
        self.answer(self.question().read(as_words(answer)))
        self.checked()

    def checked(self):
        if self.error:
            raise self.error
        return self


def project_of(text, **files):
    """A header is put before text that has none. `map="…"` is the file map.yaml."""
    text = textwrap.dedent(text)
    texts = {"test.rules": text if text.lstrip().startswith("rulebook") else f"rulebook test\n{text}"}
    texts |= {f"{name}.yaml": textwrap.dedent(content) for name, content in files.items()}
    return Project("test.rules", Memory(texts, DISK))


def start_of(project, flow, *words, of=None, scenario=None, limits=None, mode=None):
    program, signature = project.program(mode or Mode()), project.flowchart(flow)
    found = situation(program.schema, signature, project.scenario(scenario), words, program.compiled.mode.table)
    start = start_flowchart(program, signature, found, limits)
    return start, read_measure(project, program, start.base, signature, found.arguments, of)


def odds_of(project, flow, *words, choose=(), random=False, best=None, **options):
    start, measure = start_of(project, flow, *words, **options)
    return odds(start, measure, read_choices(start.program, choose, random), best)


def prune_at_once(monkeypatch, in_line):
    """The plain walk gives up at its first state, and is not tried again."""
    plain = query._odds

    def once(start, measure, choices, best, patience):
        assert patience is not None, "the pruned walk gave up"
        return plain(start, measure, choices, best, patience)

    monkeypatch.setattr(query, "_odds", once)
    monkeypatch.setattr(query, "PATIENCE", 0)
    monkeypatch.setattr(explore, "SEVERAL_CELLS", 0)
    monkeypatch.setattr(steps, "LARGEST_SUMMARY", in_line)


def started(project, flow, *words, table=False, **options):
    start, _ = start_of(project, flow, *words, mode=Mode(traced=True, table=table), **options)
    return Played(start, seed=1).checked()


def finished(project, flow, *words, rolls=None, answers=None, **options):
    run = started(project, flow, *words, **options)
    script = Script(rolls and list(map(str, rolls)), answers and list(map(str, answers)))
    finish(run, script, read_choices(run.machine.program, (), False))
    assert run.waiting is None and script.leftover() is None
    return run


def value_of(project, expression, scenario=None, limits=None):
    program, setup = project.program(Mode(traced=True)), project.scenario(scenario)
    run = Played(start_expression(project, program, Source("EXPR", expression), setup, limits), seed=1).checked()
    assert run.waiting is None
    return run.result
