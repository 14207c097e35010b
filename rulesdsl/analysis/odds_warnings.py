"""Warnings that go with a table of odds, wherever it is shown or saved."""

from collections.abc import Iterable

from rulesdsl.analysis.measure import Measure
from rulesdsl.analysis.odds.query import Odds
from rulesdsl.engine.sites import Role, Site
from rulesdsl.project.project import Project
from rulesdsl.wording.odds_phrases import OddsPhrase
from rulesdsl.wording.voice import Voice


def of_best_play(
    project: Project, flow: str, measure: Measure, found: Iterable[Odds], voice: Voice, waiting: Site | None = None
) -> list[str]:
    """It errs towards warning: any mention of a secret will do, in the rules that can be run or in what is counted.

    `waiting` is where a run stands. Within a `together` block, best play knows the answers that are already given.
    """
    if not any(each.advice for each in found):
        return []
    if waiting and waiting.role is Role.SEALED:
        return [voice.say(OddsPhrase.SEES_SECRETS)]
    from rulesdsl.book import code
    from rulesdsl.book.analysis.call_graph import call_graph, callees_in
    from rulesdsl.book.analysis.secret_flow.fixpoint import mentions_secret

    book, nodes = project.rules, list(code.walk(measure.expression or ()))
    calls, menu = call_graph(book.routines), flow.rpartition(".")[0]
    nodes += calls.nodes.get(menu, ())
    reached = calls.nodes_reached(flow, *callees_in(nodes))
    return (
        [voice.say(OddsPhrase.SEES_SECRETS)]
        if any(mentions_secret(book.schema, node) for node in (*nodes, *reached))
        else []
    )
