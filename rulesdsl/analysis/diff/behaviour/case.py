"""What all the judges of one diff share: the two real versions, and where to look for witnesses."""

from collections.abc import Callable, Sequence

from rulesdsl.analysis.diff.behaviour.example_calls import ExampleCalls
from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.behaviour.scenario_verdict import ScenarioComparison
from rulesdsl.analysis.diff.behaviour.search_scenarios import SearchScenarios
from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.witnesses.confirm import Names
from rulesdsl.book.model import Book
from rulesdsl.project.project import Project


class Case:
    def __init__(
        self,
        old: Project,
        new: Project,
        aligned: Book,
        to_old: Callable[..., str],
        scenarios: Sequence[str] = (),
        effort: int = 1,
        effort_name: str = "effort",
    ) -> None:
        """`aligned` is the old rulebook in the new one's names.

        `effort` multiplies every allowance, and `effort_name` is what the front end calls it.
        """
        self.old, self.new, self.effort = old, new, effort
        self.names = Names((old.spec, new.spec), to_old, effort_name)
        self.real = VersionPair(old.book, aligned, new.book)
        self.scenarios = SearchScenarios(aligned.schema, new, scenarios)
        self.calls = ExampleCalls(aligned.schema, new)

    def scenario_findings(self) -> Findings:
        """Of the positions that the declared scenarios set up."""
        comparison = ScenarioComparison(self.old, self.new, self.real.books[0], self.real.versions, self.names)
        return Findings.of(comparison.findings())
