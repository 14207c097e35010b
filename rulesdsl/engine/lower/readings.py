"""Lowers the readers of a pool or hand, for exact odds."""

import ast
from collections.abc import Sequence

from rulesdsl.book import code
from rulesdsl.book.analysis.pool_readers.model import Reader, Readers
from rulesdsl.book.analysis.pool_readers.sites import pool_readers
from rulesdsl.book.analysis.pool_readers.terms import listed, variable
from rulesdsl.book.model import Flowchart, Menu
from rulesdsl.engine.lower.graph import BlockGraph
from rulesdsl.engine.lower.module import local_name
from rulesdsl.engine.lower.statements import Statements
from rulesdsl.engine.readings import ReaderCode, Reading, RoundsCode

_FIRST_LOCAL = 2  # of a frame


def note_reading(scope: Statements, graph: BlockGraph, node: code.Roll | code.Draw, loop: Sequence[str]) -> None:
    """For the block that has just been begun. `loop` has the list and the counter of the loop that it is in."""
    module, block = scope.module, graph.current
    routine = module.book.routines.get(scope.routine)
    is_many = loop or (isinstance(node, code.Roll) and node.pool)
    if not (block and is_many and module.mode.is_for_people and isinstance(routine, Flowchart | Menu)):
        return
    found: Readers | None = module.once(("pools", scope.routine), lambda: pool_readers(routine)).get(id(node))
    if found is None:
        return
    needed = [*map(local_name, found.captured), *(loop if found.is_dealt else ())]

    def emitted(number: int, names: Sequence[str]) -> None:
        if set(needed) <= set(names):  # or a term reads a local that is only set after the roll
            places = tuple(_FIRST_LOCAL + names.index(name) for name in needed)
            terms = Statements(module, scope.routine, scope.about)
            readers = tuple(_lowered(terms, found, each) for each in found.readers)
            captured, deal = places[: len(found.captured)], (places[-2], places[-1]) if found.is_dealt else None
            reading = Reading(len(found.pools), readers, captured, deal, found.reads_world, found.may_be_shown)
            module.readings[number] = reading

    block.when_emitted = emitted


def _lowered(scope: Statements, found: Readers, reader: Reader) -> ReaderCode:
    def function(value: code.Expr, *own: code.Local) -> str:
        parameters = [local_name(each) for each in (*found.captured, *found.sizes, *own)]
        return scope.module.define(parameters, [ast.Return(scope.lower(value))])

    term, rounds = reader.term, reader.rounds
    if rounds is None:
        return ReaderCode(reader.fold, reader.total, function(term, *found.pools), None)
    row = listed([variable(rounds.local, term), *(place.index for place in rounds.places)], term)
    rows = code.Comprehension(row, (code.Clause(rounds.local, rounds.source, None),), span=term.span, type=row.type)
    places = tuple((place.pool, place.ascending) for place in rounds.places)
    own = rounds.local, *(place.local for place in rounds.places)
    return ReaderCode(reader.fold, reader.total, function(term, *own), RoundsCode(function(rows), places))
