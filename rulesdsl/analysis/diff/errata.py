"""All that `diff` has to say about two versions, short of the verdict."""

from collections.abc import Mapping

import attrs

from rulesdsl.analysis.diff import supports
from rulesdsl.analysis.diff.beneath import LayerReview, review_layer
from rulesdsl.analysis.diff.breakage import Breakage, find_breakage
from rulesdsl.analysis.diff.changes import Change, Difference, How, Outline, Wording
from rulesdsl.analysis.diff.data import data_differences
from rulesdsl.analysis.diff.routines import routine_differences
from rulesdsl.analysis.diff.touches import Dependents, Touched
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.book.schema import Form, Layer
from rulesdsl.project.project import Project


@attrs.frozen
class Edition:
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
    old: Edition
    new: Edition
    changes: tuple[Change, ...]
    touched: Mapping[Change, Touched]
    outlines: tuple[Outline, ...]  # of the flowcharts whose steps changed
    wording: tuple[Wording, ...]
    supporting: tuple[Change, ...]  # examples, invariants and scenarios
    breakage: Breakage
    layers: tuple[LayerReview, ...]


def rule_differences(versions: Versions) -> list[Difference]:
    return [*data_differences(versions), *routine_differences(versions)]


def find_errata(old: Project, new: Project, versions: Versions, layers: tuple[Project, ...] = ()) -> Errata:
    """Raises RulesError if one of `layers` cannot be read."""
    rules = rule_differences(versions)
    changes = tuple(each for each in rules if isinstance(each, Change))
    twins = supports.pair_examples(versions, old.files, new.files)
    others = [
        *supports.invariant_differences(versions),
        *supports.scenario_differences(old, new),
        *supports.example_differences(twins),
    ]
    before, after = Dependents(versions.old), Dependents(versions.new)
    reached = {id(each) for each in after.examples(after.of(thing for change in changes for thing in change.things))}
    worth_running = [each for each in twins if each.edited or id(each.new) in reached]
    return Errata(
        _edition(old),
        _edition(new),
        changes,
        {change: _touched(change, before, after) for change in changes},
        tuple(each for each in rules if isinstance(each, Outline)),
        tuple(dict.fromkeys(each for each in (*rules, *others) if isinstance(each, Wording))),
        tuple(each for each in others if isinstance(each, Change)),
        find_breakage(old, new, versions.old, after.things, worth_running),
        tuple(review_layer(layer, old, new, changes) for layer in layers),
    )


def _edition(project: Project) -> Edition:
    return Edition(project.spec, tuple(each for each in project.book.schema.layers if each.name in project.loaded.own))


def _touched(change: Change, before: Dependents, after: Dependents) -> Touched:
    """What used a declaration that has gone is known only to the old version."""
    users = before if change.how is How.REMOVED and change.host is None else after
    reached = users.of(change.things)
    flowcharts, actions = users.routines(reached, Form.FLOWCHART, Form.SEQUENCE), users.routines(reached, Form.ACTION)
    return Touched(
        tuple(name for name in flowcharts if name != change.name),
        tuple(name for name in actions if name != change.name),
        tuple(map(supports.title_of, users.examples(reached))),
    )
