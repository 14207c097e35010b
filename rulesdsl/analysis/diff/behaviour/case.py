"""What all the judges of one diff share: the two real versions, and where to look for witnesses."""

import functools
import itertools
from collections.abc import Callable, Sequence

from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.behaviour.scenario_verdict import ScenarioComparison
from rulesdsl.analysis.diff.behaviour.search_scenarios import SearchScenarios
from rulesdsl.analysis.diff.behaviour.seen_calls import SeenCalls
from rulesdsl.analysis.diff.behaviour.version_pair import VersionPair
from rulesdsl.analysis.diff.witnesses.confirm import Names
from rulesdsl.analysis.diff.witnesses.ordinary import OrdinaryValues
from rulesdsl.book.model import Book
from rulesdsl.project.project import Project

_SCENARIOS_SAMPLED = 3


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
        wanted = {thing.name for thing in self.real.touched if thing.name in new.schema.signatures}
        self.calls = SeenCalls(aligned.schema, new, self.scenarios, wanted)

    @functools.cached_property
    def ordinary_values(self) -> OrdinaryValues:
        return OrdinaryValues(each.setup for each in itertools.islice(self.scenarios.playable(), _SCENARIOS_SAMPLED))

    def scenario_findings(self) -> Findings:
        """Of the positions that the declared scenarios set up."""
        comparison = ScenarioComparison(self.old, self.new, self.real.books[0], self.real.versions, self.names)
        return Findings.of(comparison.findings())
