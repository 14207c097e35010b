"""Compares the scenarios that the versions declare, and gives a witness or a doubt for each difference."""

from collections.abc import Iterator, Sequence

from rulesdsl.analysis.diff.behaviour.findings import Doubt, Witness
from rulesdsl.analysis.diff.behaviour.lowered_versions import LoweredVersion
from rulesdsl.analysis.diff.observed.scenarios import Erratum, errata_between, in_new_names, same_file
from rulesdsl.analysis.diff.witnesses.confirm import Names
from rulesdsl.analysis.diff.witnesses.write_out import CommandWords
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.model import Book
from rulesdsl.engine.errors import STOPS
from rulesdsl.project.project import FIRST_SCENARIO, GAME, Project
from rulesdsl.wording.values import unchanged

_MOST_WITNESSES = 20  # for one scenario


class ScenarioComparison:
    def __init__(
        self, old: Project, new: Project, aligned: Book, versions: Sequence[LoweredVersion], names: Names
    ) -> None:
        self._old, self._new, self._aligned = old, new, aligned
        self._versions, self._names = versions, names

    def findings(self) -> Iterator[Witness | Doubt]:
        before, after = self._old.schema.scenarios, self._new.schema.scenarios
        for name in before:
            if name in after:
                yield from self._compared(name)
            elif not any(self._errata(name, other) == [] for other in after if other not in before):
                yield Doubt(f"scenario {name}", "it is gone, so there is nothing to compare it with")
        if GAME in self._old.schema.signatures and GAME not in self._new.schema.signatures:
            yield Doubt(GAME, "a whole game is played from the sequence of that name, which only the old version has")
        elif (FIRST_SCENARIO in before) != (FIRST_SCENARIO in after) and GAME in self._old.schema.signatures:
            yield Doubt(GAME, f"it starts from the scenario `{FIRST_SCENARIO}`, which only one version has")

    def _compared(self, name: str) -> Iterator[Witness | Doubt]:
        errata = self._errata(name, name)
        if errata is None:
            if any(_can_be_set_up(each, name) for each in (self._old, self._new)) or not same_file(
                self._old, self._new, name
            ):
                yield Doubt(f"scenario {name}", "it cannot be set up in both versions")
            return
        shown = [each for each in errata if each.expression][:_MOST_WITNESSES]
        yield from (self._witness(name, each) for each in shown)
        for each in errata[:1] if not shown else ():
            yield Doubt(f"scenario {name}", f"it differs in {each.new}")

    def _errata(self, old: str, new: str) -> list[Erratum] | None:
        """None if either cannot be read."""
        try:
            setups = in_new_names(self._old.scenario(old), self._old.book, self._aligned), self._new.scenario(new)
            return list(
                errata_between(*(v.program.base_world(each) for v, each in zip(self._versions, setups, strict=True)))
            )
        except (RulesError, *STOPS):
            return None

    def _witness(self, name: str, erratum: Erratum) -> Witness:
        assert erratum.expression
        texts = [erratum.expression(rename) for rename in (self._names.to_old, unchanged)]
        return Witness(
            name=f"scenario {name}",
            expression=texts[1],
            scenario=name,
            situation="as it is set up",
            summary=f"{erratum.old} → {erratum.new}",
            invocations=self._names.invocations("eval", texts, [CommandWords((), path=name)] * 2),
        )


def _can_be_set_up(version: Project, scenario: str) -> bool:
    try:
        version.scenario(scenario)
    except RulesError:
        return False
    return True
