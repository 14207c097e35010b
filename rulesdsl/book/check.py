"""The checker's driver: from the syntax trees of a rulebook's layers to one checked book, and every diagnostic.

The passes, each of which notes its faults and carries on:
1. `imports` makes a layer of each library, and `layers` applies overrides, amendments and changes to steps, all on the
   syntax alone;
2. in `declarations`, `enums`, `slots` and `signatures` fill the symbol table;
3. there too, `routines` and `initial_values` check the code, each piece against the names of its own layer, and
   then `words` checks what players are told of it;
4. what needs the whole book comes last: cycles, conflicts, unused declarations and leaks.
Whatever is at fault gets the type `unknown`, which fits anywhere, so that one mistake is one message.
"""

import copy
import io
import pickle
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from rulesdsl.base.diagnostics import Diagnostic, RulesError, errors_in
from rulesdsl.base.fixes import Remedy
from rulesdsl.base.source import Source, Span
from rulesdsl.book import code
from rulesdsl.book.analysis.call_graph import call_graph
from rulesdsl.book.declarations import enums, slots
from rulesdsl.book.declarations.computed_fields import computed_fields, declare_computed_fields
from rulesdsl.book.declarations.examples import check_examples, check_invariants, set_cast
from rulesdsl.book.declarations.initial_values import check_dependencies, check_starts
from rulesdsl.book.declarations.routines import Routines
from rulesdsl.book.declarations.signatures import check_overrides, declare_signatures
from rulesdsl.book.editor.incremental import Reuse
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.imports.blame import blamed
from rulesdsl.book.imports.instances import instantiate
from rulesdsl.book.imports.qualifying import Namespace
from rulesdsl.book.layers.added_names import respell_clashes
from rulesdsl.book.layers.sources import CastOf, LayerText
from rulesdsl.book.layers.stack import Stack
from rulesdsl.book.layers.steps import outline_hosts
from rulesdsl.book.lints.new_members import warn_of_unplaced_members
from rulesdsl.book.lints.secret_leaks import warn_of_leaks
from rulesdsl.book.lints.unused import warn_of_unused
from rulesdsl.book.model import Book
from rulesdsl.book.schema import About, Layer, ScenarioName, Schema
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.tree_queries import about
from rulesdsl.book.types import Plain
from rulesdsl.book.typing.writes import Writes
from rulesdsl.book.vocabulary import Vocabulary
from rulesdsl.book.words.clauses import check_words
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_expression

_WITH_BODIES = (tree.Define, tree.Flowchart, tree.Action, tree.Step, tree.Handler, tree.Example)


@attrs.frozen(eq=False)
class Checked:
    book: Book | None  # None if there is any error, those of syntax included
    diagnostics: tuple[Diagnostic, ...]  # errors and warnings, in file order
    references: Mapping[Span, Span]  # from each use of a name to its declaration
    symtab: SymbolTable
    _writes: Writes
    _top: str
    _namespace: Namespace

    def pickled_for_expressions(self) -> bytes:
        """Without the examples, the code of `words`, the trees of bodies, and what only editors need."""
        assert self.book
        symtab = copy.copy(self.symtab)
        symtab.references, symtab.locals, symtab.stack = {}, {}, copy.copy(symtab.stack)
        symtab.stack.words, symtab.stack.log = [], []
        book = attrs.evolve(self.book, examples=(), sayings=())
        lean = Checked(book, (), {}, symtab, self._writes.over(symtab), self._top, self._namespace)
        _WithoutBodies(stream := io.BytesIO()).dump(lean)
        return stream.getvalue()

    def expression(
        self, source: Source, locals: Sequence[code.Local] = (), cast: Mapping[str, str] = {}, effects: bool = False
    ) -> code.Expr:
        """Check an expression as if the top layer held it, or raise RulesError.

        A plain die that it is the first to mention is added to `book.schema.dice`.
        """
        node = self._namespace.qualified(parse_expression(source), {each.name for each in locals})
        self.symtab.stack.faults, self.symtab.references = Faults(), {}
        scope = Checker(self.symtab, self._writes, self._top)
        scope.purity = "" if effects else "this expression"
        set_cast(scope, cast, lambda name: Remedy.START_FROM_SCENARIO.given(scenario=name))
        scope.next_number = max((local.number + 1 for local in locals), default=0)
        for local in locals:
            scope.bind(local)
        expr = scope.perform(node)
        if errors := errors_in(scope.faults.in_file_order([source.name])):
            raise RulesError(*errors)
        return expr


class _WithoutBodies(pickle.Pickler):
    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, _WITH_BODIES) and thing.body:
            return attrs.evolve(thing, body=(tree.Pass(span=thing.span),)).__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return NotImplemented


def check_book(layers: Sequence[LayerText], cast_of: CastOf, memo: Memo | None = None) -> Checked:
    """`layers` come bases first, each once, and the last is the book asked for.

    With the `memo` of earlier checks, code that they found sound is not checked again unless it could now differ.
    """
    files = [file for layer in layers for each in (*layer.all_libraries(), layer) for file in each.files]
    broken = [node for file in files for node in file.declarations if isinstance(node, tree.Broken)]
    faults = Faults({name for node in broken for name in _names_of(node)})
    kept = memo or Memo()
    imported = instantiate(layers, faults, kept)
    stack = Stack(respell_clashes(imported.layers, faults, kept), faults)
    symtab = SymbolTable(stack, outline_hosts(stack))
    whole = not broken and not faults.failed  # or else some code is left unchecked, which may hold a missing use
    _declare(symtab)
    writes = Writes(symtab, kept)
    checker = Routines(symtab, writes)
    checker.infer_results()
    check_overrides(symtab)
    reuse = Reuse(symtab, writes, memo)
    routines = checker.check_all(reuse)
    starts = check_starts(symtab, writes)
    examples, invariants = check_examples(symtab, writes, cast_of, reuse), check_invariants(symtab, writes)
    vocabulary, sayings = check_words(symtab, writes, routines, reuse)
    calls = call_graph(routines, kept)
    check_dependencies(symtab, routines, starts, calls)
    stack.report_conflicts()
    if whole:
        warn_of_unused(symtab, layers[-1].name)
    book = None
    if not (broken or faults.failed):
        schema = attrs.evolve(_schema(symtab, layers, vocabulary), computed=computed_fields(symtab, routines, calls))
        book = Book(schema, routines, starts, examples, invariants, sayings)
        warn_of_unplaced_members(symtab, routines)
        warn_of_leaks(symtab, book, calls, kept)
    diagnostics = blamed(faults.in_file_order(file.source.name for file in files), imported.instances)
    return Checked(book, diagnostics, symtab.references, symtab, writes, layers[-1].name, imported.namespace)


def _names_of(node: tree.Broken) -> Iterator[str]:
    yield from (name.text for name in node.members)
    if node.name and node.keyword != "rulebook":
        yield node.name.text
    if node.keyword == "sides":
        yield "sides"


def _declare(symtab: SymbolTable) -> None:
    enums.declare_dice(symtab)
    enums.declare_members(symtab)
    slots.declare_kinds(symtab)
    enums.declare_attributes(symtab)
    slots.declare_slots(symtab)
    declare_computed_fields(symtab)
    declare_signatures(symtab)


def _schema(symtab: SymbolTable, layers: Sequence[LayerText], vocabulary: Vocabulary) -> Schema:
    scenarios = [(symbol.node, symbol.last.layer) for symbol in symtab.stack.of_sort(tree.Scenario)]
    return Schema(
        layers=tuple(map(_layer, layers)),
        sides=symtab.sides.type,
        enums={name: entry.chart for name, entry in symtab.enums.items() if entry.chart},
        terrain=symtab.terrain.chart if symtab.terrain else None,
        dice=symtab.dice,
        kinds={name: slots.kind_of(symtab, name) for name in symtab.lineages},
        states={name: entry.slot for name, entry in symtab.states.items()},
        hex_markers={name: entry.slot for name, entry in symtab.fields[Plain.HEX].items()},
        hexside_markers={name: entry.slot for name, entry in symtab.fields[Plain.HEXSIDE].items()},
        signatures={name: each.signature for name, each in symtab.callees.items() if name == each.symbol.name},
        scenarios={
            node.name.text: ScenarioName(node.name.text, node.path.text, about(node, layer))
            for node, layer in scenarios
            if isinstance(node, tree.Scenario)
        },
        vocabulary=vocabulary,
    )


def _layer(layer: LayerText) -> Layer:
    header = layer.header
    if header is None:
        return Layer(layer.name, about=About(layer=layer.name))
    return Layer(layer.name, header.version.text if header.version else "", about(header, layer.name))
