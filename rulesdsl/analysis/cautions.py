"""What the reader of some odds must be told, wherever they are shown or saved."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.query import Odds
from rulesdsl.book.types import KindType, ListOf, Type, without_none
from rulesdsl.project.project import Project

if TYPE_CHECKING:
    from rulesdsl.book.schema import Schema

SEES_SECRETS = (
    "best play sees every secret, even those that the rules keep from the side that chooses, "
    "so these may not be the odds of a fair game"
)


def of_best_play(project: Project, flow: str, measure: Measure, found: Iterable[Odds]) -> list[str]:
    """It errs towards warning: any mention of a secret will do, in the rules that can be run or in what is counted."""
    if not any(each.advice for each in found):
        return []
    from rulesdsl.book import code
    from rulesdsl.play.calls import Calls, named_in

    book, nodes = project.book, list(code.walk(measure.expression or ()))
    calls, menu = Calls(book, mapless=False), flow.rpartition(".")[0]
    starts = [flow, *named_in(nodes := nodes + calls.nodes.get(menu, []))]
    for node in (*nodes, *(node for name in calls.reached(*starts) for node in calls.nodes[name])):
        match node:
            case code.Secretly() | code.Say(to=code.Node()):
                return [SEES_SECRETS]
            case code.Read(slot) if slot.secret:
                return [SEES_SECRETS]
            case code.Typed(type=type_) if _may_be_secret(book.schema, type_):
                return [SEES_SECRETS]
    return []


def _may_be_secret(schema: "Schema", type_: Type) -> bool:
    inner = without_none(type_)
    if isinstance(inner, ListOf):
        return _may_be_secret(schema, inner.item)
    kin = (*schema.lineage(inner.name), *schema.family(inner.name)) if isinstance(inner, KindType) else ()
    return any(schema.kinds[each].secret for each in kin)
