"""Assembles all of a diff but the verdict: structural changes, their impact, broken examples and stale layers."""

from collections.abc import Mapping

import attrs

from rulesdsl.analysis.diff.broken_examples import Breakage, find_breakage
from rulesdsl.analysis.diff.changes import Change, Difference, How, StepListDiff, WordingChange
from rulesdsl.analysis.diff.impact import Dependents, Touched
from rulesdsl.analysis.diff.observed.words import word_changes
from rulesdsl.analysis.diff.stale_layers import LayerReview, review_layer
from rulesdsl.analysis.diff.structural import examples_and_scenarios
from rulesdsl.analysis.diff.structural.declarations import declaration_differences
from rulesdsl.analysis.diff.structural.routines import routine_differences
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.book.schema import Form, Layer
from rulesdsl.project.project import Project


@attrs.frozen
class VersionTitle:
    spec: str  # as a command line names it
    layers: tuple[Layer, ...]  # those that it names, as against those that they extend

    @property
    def title(self) -> str:
        return " + ".join(each.about.title or each.name for each in self.layers)

    @property
    def version(self) -> str:
        return " + ".join(each.version for each in self.layers if each.version)


@attrs.frozen
class Errata:
    old: VersionTitle
    new: VersionTitle
    changes: tuple[Change, ...]
    touched: Mapping[Change, Touched]
    outlines: tuple[StepListDiff, ...]  # of the flowcharts whose steps changed
    wording: tuple[WordingChange, ...]
    supporting: tuple[Change, ...]  # examples, invariants and scenarios
    breakage: Breakage
    layers: tuple[LayerReview, ...]


def rule_differences(versions: Versions) -> list[Difference]:
    return [*declaration_differences(versions), *routine_differences(versions)]


def find_errata(old: Project, new: Project, versions: Versions, layers: tuple[Project, ...] = ()) -> Errata:
    """Raises RulesError if one of `layers` cannot be read."""
    rules = rule_differences(versions)
    changes = tuple(each for each in rules if isinstance(each, Change))
    twins = examples_and_scenarios.pair_examples(versions, old.files, new.files)
    others = [
        *word_changes(versions.old, versions.new),
        *examples_and_scenarios.invariant_differences(versions),
        *examples_and_scenarios.scenario_differences(old, new),
        *examples_and_scenarios.example_differences(twins),
    ]
    before, after = Dependents(versions.old), Dependents(versions.new)
    reached = {id(each) for each in after.examples(after.of(thing for change in changes for thing in change.things))}
    worth_running = [each for each in twins if each.edited or id(each.new) in reached]
    return Errata(
        _version_title(old),
        _version_title(new),
        changes,
        {change: _touched(change, before, after) for change in changes},
        tuple(each for each in rules if isinstance(each, StepListDiff)),
        tuple(dict.fromkeys(each for each in (*rules, *others) if isinstance(each, WordingChange))),
        tuple(each for each in others if isinstance(each, Change)),
        find_breakage(old, new, versions.old, after.things, worth_running),
        tuple(review_layer(layer, old, new, changes) for layer in layers),
    )


def _version_title(project: Project) -> VersionTitle:
    return VersionTitle(
        project.spec, tuple(each for each in project.book.schema.layers if each.name in project.loaded.own)
    )


def _touched(change: Change, before: Dependents, after: Dependents) -> Touched:
    """What used a declaration that has gone is known only to the old version."""
    users = before if change.how is How.REMOVED and change.host is None else after
    reached = users.of(change.things)
    flowcharts, actions = users.routines(reached, Form.FLOWCHART, Form.SEQUENCE), users.routines(reached, Form.ACTION)
    return Touched(
        tuple(name for name in flowcharts if name != change.name),
        tuple(name for name in actions if name != change.name),
        tuple(map(examples_and_scenarios.title_of, users.examples(reached))),
    )
