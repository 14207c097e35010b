"""Works out the computed fields of units, for whatever shows them beside the stored ones."""

import contextlib
from collections.abc import Mapping
from typing import Any

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.engine.machine import call
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.play.views.hidden_world import UNSEEN, written
from rulesdsl.wording.voice import UNKNOWN


def with_computed(program: Program, world: RunWorld, known: Mapping[str, Any]) -> dict[str, Any]:
    """`known` is a unit as `position` gives it, and `world` holds only what its viewer may see.

    A value that rests on a secret is UNKNOWN. One that would have to ask, or that fails, is left out.
    """
    found = dict(known)
    for name, field in program.schema.computed_in(known["kind"]).items():
        with contextlib.suppress(RulesError):
            try:
                found[field.slot.name] = written(call(program, world, program.function(name), known["id"]))
            except UNSEEN:
                found[field.slot.name] = UNKNOWN
    return found
