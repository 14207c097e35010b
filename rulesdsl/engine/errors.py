"""Turns an exception from generated code into a diagnostic, with a stack trace of rules and steps."""

import itertools
import traceback
from collections.abc import Iterable, Iterator

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import Remedy
from rulesdsl.engine.faults import Asking, Fault, NeedsMap, OverBudget, Refusing
from rulesdsl.engine.pauses import Fact, Frame, frames_from
from rulesdsl.engine.program import FILENAME, SITES, Program
from rulesdsl.engine.runtime.facts import fact_for
from rulesdsl.engine.runtime.values import too_deep
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.board import MapError
from rulesdsl.kernel.world import Unsupplied

# Everything that generated code may raise.
STOPS = (Fault, Asking, Refusing, Unsupplied, MapError, ZeroDivisionError, RecursionError)

_LONGEST_CHAIN = 12


class RunError(RulesError):
    """`limit` names the one that was reached, if the error is that and no fault in the rules."""

    def __init__(self, diagnostic: Diagnostic, limit: str | None = None) -> None:
        super().__init__(diagnostic)
        self.limit = limit


def callers(program: Program, frame: Frame | None) -> Iterator[Site]:
    """Where each frame stands, from this one outward."""
    return map(program.site_of, frames_from(frame))


def raised_at(error: BaseException) -> list[Site]:
    """The places in the rules that an exception passed through, innermost first."""
    passed = traceback.walk_tb(error.__traceback__)
    lines = [frame.f_globals[SITES][line] for frame, line in passed if frame.f_code.co_filename == FILENAME and line]
    # A comprehension or lambda is a Python frame of its own, but no call in the rules.
    return [site for sites in lines[::-1] for site in sites]


def as_fault(error: BaseException, world: RunWorld) -> Fault:
    match error:
        case Fault():
            return error
        case Asking():
            return unanswered(error.fact)
        case Unsupplied():
            return unanswered(fact_for(world, error.cell))
        case Refusing():
            return Fault(f"refused: {error.refusal.reason}", code=Code.REFUSED)
        case ZeroDivisionError():
            return Fault("division by zero", "test the divisor first")
        case RecursionError():
            return too_deep(world)
    return Fault(str(error))


def unanswered(fact: Fact) -> Fault:
    if fact.arguments is None:
        return Fault(f"`{fact.word}` has no value", f"give it in the scenario, or as `{fact.word}=…`", Code.UNANSWERED)
    fix = f"answer it with `{fact.word}=…` (`given` in an example), or use `step`, which asks"
    built_in = fact.is_about_the_map
    return Fault(
        f'nothing answers "{fact.prompt}"', "give a scenario that has a map" if built_in else fix, Code.UNANSWERED
    )


def explain(error: BaseException, program: Program, world: RunWorld, frame: Frame | None) -> RunError:
    """`frame` is the one that was running, if any."""
    inner = raised_at(error)
    outer = callers(program, frame[1] if inner and frame else frame)
    fault = as_fault(error, world)
    if isinstance(fault, NeedsMap) and world.base.table and inner:
        fix = Remedy.ASK_OR_GIVE_MAP.given(routine=inner[0].routine)
        message = f"{fault.message}, and `{inner[0].routine}` has no `asks` to put to the player instead"
        fault = Fault(message, fix, fault.code)
    return located(fault, [*inner, *outer])


def located(fault: Fault, chain: Iterable[Site]) -> RunError:
    """`chain` runs from the place of the fault out to the first flowchart.

    A fault within a library is placed at the author's own line that led there.
    """
    groups = [list(group) for _, group in itertools.groupby(chain, key=lambda site: site.name)]
    limit = fault.limit if isinstance(fault, OverBudget) else None
    if not groups:
        return RunError(fault.diagnostic(), limit)
    place = next((group[0] for group in groups if not group[0].about.library), groups[0][0])
    notes = [_link(group, first=group is groups[0]) for group in groups if group[0].name]
    if len(notes) > _LONGEST_CHAIN:
        notes[_LONGEST_CHAIN - 4 : -3] = [f"… and {len(notes) - _LONGEST_CHAIN + 1:,} more calls"]
    step = next((group[0] for group in groups if group[0].step), place)
    where = f" (in {'step ' if step.step else ''}`{step.name}`)" if step.name else ""
    diagnostic = Diagnostic(
        fault.message + where, place.span, notes=tuple(notes), fix=fault.fix, within=str(place.about), code=fault.code
    )
    return RunError(diagnostic, limit)


def _link(group: list[Site], first: bool) -> str:
    site = group[0]
    line = f", {site.span.source.name}:{site.span.line}" if site.span else ""
    repeats = f", which called itself {len(group) - 1:,} times" if len(group) > 4 else ""
    return f"{'in' if first else 'called from'} {site.describe()}{line}{repeats}"
