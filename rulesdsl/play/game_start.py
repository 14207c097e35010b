"""Builds the start of a whole game from a rulebook and the players' terms."""

import functools
from collections.abc import Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.book.analysis.secret_flow.fixpoint import follow_secrets, has_secrets
from rulesdsl.book.model import Flowchart, Step
from rulesdsl.book.schema import Form
from rulesdsl.engine.lower.rulebook import lower_book
from rulesdsl.engine.program import Mode, Program, Start
from rulesdsl.formats.saves import ScenarioFile, Terms
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.scenario_links import standalone
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.world import HEX
from rulesdsl.play import mapless_game
from rulesdsl.play.start import situation, start_flowchart
from rulesdsl.project.project import FIRST_SCENARIO, GAME, Project
from rulesdsl.project.scenarios import scenario_source


@attrs.frozen(slots=False, eq=False)
class GameStart(Start):
    project: Project
    terms: Terms

    @functools.cached_property
    def secrets(self) -> SecretFlow:
        return follow_secrets(self.project.book)

    @functools.cached_property
    def has_secrets(self) -> bool:
        return has_secrets(self.project.book)

    @functools.cached_property
    def movers(self) -> frozenset[str]:
        """The routines that may put a unit in another hex."""
        graph, found = call_graph(self.project.book.routines), set[str]()
        for group in graph.groups(graph.nodes):
            if any(not found.isdisjoint(graph.callees[name]) or any(map(_moves, graph.nodes[name])) for name in group):
                found.update(group)
        return frozenset(found)

    @property
    def counts_secret_throws(self) -> bool:
        """Whether its checkpoints must, for its dice to go on as they would have."""
        return self.terms.seed is not None and self.has_secrets

    @functools.cached_property
    def phases(self) -> Mapping[str, tuple[Step, ...]]:
        """For each `sequence.phase`: the phases around it from the outermost in, then itself."""
        paths: dict[str, tuple[Step, ...]] = {}

        def note(sequence: str, steps: Sequence[Step], around: tuple[Step, ...]) -> None:
            for step in steps:
                path = paths[f"{sequence}.{step.name}"] = (*around, step)
                note(sequence, step.phases, path)

        for name, routine in self.project.book.routines.items():
            if isinstance(routine, Flowchart) and (routine.signature.form is Form.SEQUENCE or name == GAME):
                note(name, routine.steps, ())
        return paths


def _moves(node: code.Node) -> bool:
    return isinstance(node, code.Assign) and isinstance(node.place, code.Read) and node.place.slot.key == HEX


def choose_scenario(project: Project, name_or_path: str | None) -> ScenarioFile | None:
    """Raises RulesError."""
    if name_or_path is None and FIRST_SCENARIO not in project.schema.scenarios:
        return None
    source = scenario_source(project.schema, name_or_path or FIRST_SCENARIO, project.files)
    read_scenario(source, project.schema)  # here, so that a fault is shown with the file's whole path
    return ScenarioFile(source.name.replace("\\", "/").rpartition("/")[2], standalone(source).text)


def start_game(project: Project, terms: Terms, mode: Mode | None = None) -> GameStart:
    """Raises RulesError."""
    program = project.program(mode or Mode(traced=True))
    schema = program.schema
    if GAME not in schema.signatures:
        fix = f"add `sequence {GAME}() -> maybe Side:`, or use `step` or `run` for a single flowchart"
        raise RulesError(Diagnostic(f"the rulebook has no sequence named `{GAME}`, so it is no whole game", fix=fix))
    setup = read_scenario(Source(terms.scenario.name, terms.scenario.text), schema) if terms.scenario else Setup()
    signature = project.flowchart(GAME)
    found = situation(schema, signature, setup, terms.settings)
    start = start_flowchart(program, signature, found, terms.limits)
    if terms.table:
        found = attrs.evolve(found, setup=mapless_game.off_the_map(start.base))
        book = mapless_game.leave_to_players(project.book, found.setup)
        start = start_flowchart(
            Program(lower_book(book, Mode(traced=True, table=True))), signature, found, terms.limits
        )
    return GameStart(start.program, start.base, start.frame, project, terms)
