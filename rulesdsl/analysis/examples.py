"""The test runner: runs a rulebook's examples, and measures their coverage."""

import re
from collections.abc import Callable

import attrs

from rulesdsl.analysis.assertions import Examiner
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.limits import Limits
from rulesdsl.book.model import Example
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.program import Mode, Program
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.setup import Setup
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import example_scenario

_EXCUSE = re.compile(r"#\s*unreached:\s*(\S.*)")


@attrs.frozen
class ExampleResult:
    example: Example
    failures: tuple[Diagnostic, ...]
    reached: frozenset[Site]

    @property
    def cited(self) -> set[str]:
        """The rules that it cites, reaches and shows to work."""
        reached = {cite for site in self.reached for cite in site.about.cites}
        return set() if self.failures else reached.intersection(self.example.about.cites)


@attrs.frozen
class CoverageGap:
    site: Site
    excuse: str  # from a comment `# unreached: why` on its line


@attrs.frozen
class Report:
    outcomes: tuple[ExampleResult, ...]
    coverable: tuple[Site, ...]
    retired: tuple[Example, ...] = ()  # those that would have been run

    @property
    def failed(self) -> list[ExampleResult]:
        return [outcome for outcome in self.outcomes if outcome.failures]

    @property
    def cited(self) -> list[str]:
        return sorted({cite for outcome in self.outcomes for cite in outcome.cited})

    def gaps(self) -> list[CoverageGap]:
        """The steps, branches, table rows and lines that no passing example reaches, by file and line."""
        reached = {site for outcome in self.outcomes if not outcome.failures for site in outcome.reached}
        missed = [(site.span, site) for site in self.coverable if site not in reached and site.span]
        gaps = []
        for span, site in sorted(missed, key=lambda pair: (pair[0].source.name, pair[0].start)):
            excuse = _EXCUSE.search(span.source.line_text(span.line))
            gaps.append(CoverageGap(site, excuse[1].strip() if excuse else ""))
        return gaps


def example_setups(project: Project) -> Callable[[Example], Setup]:
    """Gives the position that an example starts from, reading each scenario once."""
    scenarios: dict[tuple[str, str], Setup] = {}

    def setup_of(example: Example) -> Setup:
        if example.using is None or example.about.span is None:
            return Setup()
        key = example.starts_from, example.about.span.source.name
        if key not in scenarios:
            scenarios[key] = example_scenario(project.schema, key[0], example.about, project.files)
        return scenarios[key]

    return setup_of


def run_examples(project: Project, inherited: bool = False, limits: Limits | None = None, only: str = "") -> Report:
    """`only` keeps the examples whose title holds it, or which cite it."""
    book, own = project.book, project.loaded.own
    program = project.program(Mode(covered=True))
    setup_of = example_setups(project)
    outcomes, retired = [], []
    for example, entry in zip(book.examples, program.compiled.examples, strict=True):
        about = example.about
        if (inherited or about.layer in own) and (
            only.lower() in about.title.lower() or only.lstrip("@") in about.cites
        ):
            if example.retired:
                retired.append(example)
                continue
            try:
                outcomes.append(run_example(program, example, entry, setup_of(example), limits))
            except RulesError as error:
                outcomes.append(ExampleResult(example, error.diagnostics, frozenset()))
    looks = program.schema.looks
    rules = (site for site in program.compiled.coverable if site.declared not in looks)
    coverable = tuple(site for site in rules if inherited or (site.about.layer in own and not site.about.library))
    return Report(tuple(outcomes), coverable, tuple(retired))


def run_example(program: Program, example: Example, entry: int, setup: Setup, limits: Limits | None) -> ExampleResult:
    world = program.world(program.base_world(setup, limits))
    examiner = Examiner(str(example.about))
    try:
        examiner.run(Machine(program, world, (entry, None)))
    except RulesError as error:  # what failed before it may well be the cause
        raise RulesError(*examiner.failures, *error.diagnostics) from None
    failures = examiner.failures
    if not examiner.expects_something:
        fix = "end it with a line such as `expect unit.steps == 1`"
        message = "the example has no `expect`, so it shows nothing"
        failures.append(Diagnostic(message, example.about.span, fix=fix, code=Code.EXAMPLE))
    if leftover := examiner.script.leftover():
        failures.append(Diagnostic(leftover.message, example.about.span, fix=leftover.fix, code=Code.EXAMPLE))
    return ExampleResult(example, tuple(failures), frozenset(world.reached))
