"""Assembles all of a diff but the verdict: structural changes, their impact, broken examples and stale layers."""

from collections.abc import Container, Mapping, Sequence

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
class Differences:
    """What can be told by reading the two versions."""

    changes: tuple[Change, ...]
    outlines: tuple[StepListDiff, ...]  # of the flowcharts whose steps changed
    wording: tuple[WordingChange, ...]
    supporting: tuple[Change, ...]  # examples, invariants and scenarios
    examples: tuple[examples_and_scenarios.Twins, ...]


@attrs.frozen
class Errata(Differences):
    old: VersionTitle
    new: VersionTitle
    touched: Mapping[Change, Touched]
    breakage: Breakage
    layers: tuple[LayerReview, ...]


def rule_differences(versions: Versions) -> list[Difference]:
    return [*declaration_differences(versions), *routine_differences(versions)]


def list_differences(old: Project, new: Project, versions: Versions) -> Differences:
    rules = rule_differences(versions)
    twins = examples_and_scenarios.pair_examples(versions, old.files, new.files)
    others = [
        *word_changes(versions.old, versions.new),
        *examples_and_scenarios.invariant_differences(versions),
        *examples_and_scenarios.scenario_differences(old, new),
        *examples_and_scenarios.example_differences(twins),
    ]
    return Differences(
        tuple(each for each in rules if isinstance(each, Change)),
        tuple(each for each in rules if isinstance(each, StepListDiff)),
        tuple(dict.fromkeys(each for each in (*rules, *others) if isinstance(each, WordingChange))),
        tuple(each for each in others if isinstance(each, Change)),
        tuple(twins),
    )


def find_errata(
    old: Project,
    new: Project,
    versions: Versions,
    differences: Differences,
    layers: Sequence[Project] = (),
    harmless: Container[Change] = (),
) -> Errata:
    """No example is run for the sake of a `harmless` change. Raises RulesError if one of `layers` cannot be read."""
    changes, before, after = differences.changes, Dependents(versions.old), Dependents(versions.new)
    suspect = (thing for change in changes if change not in harmless for thing in change.things)
    reached = {id(each) for each in after.examples(after.of(suspect))}
    worth_running = [each for each in differences.examples if each.edited or id(each.new) in reached]
    return Errata(
        **attrs.asdict(differences, recurse=False),
        old=_version_title(old),
        new=_version_title(new),
        touched={change: _touched(change, before, after) for change in changes},
        breakage=find_breakage(old, new, versions.old, after.things, worth_running),
        layers=tuple(review_layer(layer, old, new, changes) for layer in layers),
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
