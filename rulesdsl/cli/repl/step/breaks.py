"""Breakpoints: the steps at which a run always stops."""

import functools

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Role, Site
from rulesdsl.formats.typed_values import bare


class Breaks:
    """Mutable. A name is `flow.step`, or a flowchart's, which stands for all its steps."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.names: list[str] = []

    @functools.cached_property
    def possible(self) -> list[str]:
        sites = (info.site for info in self._program.infos.values())
        steps = [site for site in sites if site.role in (Role.STEP, Role.PHASE, Role.HANDLER)]
        return sorted({name for site in steps for name in (site.name, site.routine)})

    def __contains__(self, step: Site) -> bool:
        return step.name in self.names or step.routine in self.names

    def add(self, word: str) -> str:
        """Raises RulesError. A step's own name is enough if no other flowchart has one like it."""
        name = _find(word, self.possible, "there is no step")
        if name not in self.names:
            self.names.append(name)
        return name

    def clear(self, word: str) -> str:
        """Raises RulesError."""
        name = _find(word, self.names, "there is no break at")
        self.names.remove(name)
        return name


def _find(word: str, names: list[str], lack: str) -> str:
    name = ".".join(map(bare, word.split(".")))
    found = [name] if name in names else [each for each in names if each.endswith(f".{name}")]
    if len(found) > 1:
        choices = listing((f"`{each}`" for each in found), "or")
        raise Code.AMBIGUOUS.error(f"more than one flowchart has a step named `{name}`", fix=f"write {choices}")
    if not found:
        fix = did_you_mean(name, [*names, *(each.rpartition(".")[2] for each in names)])
        raise Code.UNKNOWN_NAME.error(
            f"{lack} `{name[:60]}`", fix=fix or (f"try {listing(names, 'or')}" if names else "")
        )
    return found[0]
