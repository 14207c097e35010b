"""The code generator's entry points: lowers a whole rulebook, and later expressions that run against it."""

import ast
import copy
from collections.abc import Callable, Sequence
from typing import Any

from rulesdsl.book import code
from rulesdsl.book.model import Book, Flowchart, Menu, SayingCode
from rulesdsl.book.schema import About
from rulesdsl.engine.lower import python as py
from rulesdsl.engine.lower.effect_summary import EffectSummary
from rulesdsl.engine.lower.flowcharts import FlowLowering
from rulesdsl.engine.lower.guards import lower_offers
from rulesdsl.engine.lower.module import Module, local_name
from rulesdsl.engine.lower.routines import lower_pure
from rulesdsl.engine.lower.statements import Statements
from rulesdsl.engine.pauses import Frame, Refusal
from rulesdsl.engine.program import CodeModule, Compiled, Mode, Program, SayingFunctions, block_name
from rulesdsl.kernel.values import name_of


def lower_book(book: Book, mode: Mode) -> Compiled:
    module = Module(book, mode)
    for name in book.routines:
        _lower_routine(module, name)
        module.compile_batch()
    for slot, start in book.starts.items():
        scope = Statements(module, name_of(slot[1]), About(start.span))
        module.define([], [ast.Return(scope.lower(start))], module.starts[slot])
    invariants = []
    for each in book.invariants:
        scope = Statements(module, "", each.about)
        broken = ast.Return(module.call(Refusal, module.keep(scope.site(each.about.span)), scope.lower(each.reason)))
        invariants.append(module.define([], [py.when(py.negation(scope.lower(each.condition)), [broken])]))
    coverable = tuple(module.coverable)  # an example's own branches are no part of the rules
    examples = []
    for example in book.examples if mode.covered or mode.examples else ():
        examples.append(module.next_number())
        FlowLowering(module, "", example.about).example(example, examples[-1])
        module.compile_batch()
    sayings = tuple(_lower_saying(module, each) for each in book.sayings if mode.is_for_people)
    return Compiled(
        book.schema,
        mode,
        module.finish(),
        module.blocks,
        module.entries,
        {name: module.routine(name) for name, each in book.routines.items() if not isinstance(each, Flowchart)},
        module.starts,
        tuple(examples),
        tuple(invariants),
        coverable,
        tuple(filter(None, module.deciding)),
        {name: module.menu(name) for name, each in book.routines.items() if isinstance(each, Menu)},
        module.sharing.shelves,
        frozenset(module.sharing.lasting),
        sayings,
        module.readings,
    )


def _lower_saying(module: Module, saying: SayingCode) -> SayingFunctions:
    scope, inputs = Statements(module, "", About()), [local_name(each) for each in saying.inputs]
    earlier = tuple(module.define(inputs, [ast.Return(scope.lower(value))]) for _, value in saying.earlier)
    body: list[ast.stmt] = [ast.Return(py.pack(scope.each(saying.holes)))]
    if saying.condition:
        body = [py.when(scope.lower(saying.condition), body)]
    return SayingFunctions(earlier, module.define([*inputs, *(local_name(each) for each, _ in saying.earlier)], body))


def _lower_routine(module: Module, name: str) -> None:
    routine, entry = module.book.routines[name], module.numbers[name]
    about = routine.signature.about
    if isinstance(routine, Flowchart):
        FlowLowering(module, name, about, [each.local for each in routine.inputs]).flowchart(routine, entry)
        return
    lower_pure(module, name, routine)
    if isinstance(routine, Menu):
        lower_offers(module, name, routine)
        FlowLowering(module, name, about, [routine.this]).menu(routine, entry)


def listing(book: Book, mode: Mode) -> str:
    """The generated code of a book's routines, for people who work on the engine."""
    module = Module(book, mode)
    for name in book.routines:
        _lower_routine(module, name)
    return ast.unparse(module.tree())


def _summary_for(book: Book, mode: Mode, expression: code.Expr) -> EffectSummary:
    """Of only the routines that it calls, unless it writes, which may make any fact's answer stale."""
    writes = any(isinstance(node, code.Draw | code.New) for node in code.walk(expression))
    return EffectSummary(book, mode.table, None if writes else expression)


def function_code(
    book: Book, mode: Mode, expression: code.Expr, parameters: Sequence[code.Local]
) -> tuple[CodeModule, str]:
    """A pure expression as a function of a world and its parameters: its code, and its name there."""
    module = Module(book, mode, summary=_summary_for(book, mode, expression))
    body = [ast.Return(Statements(module, "", About()).lower(expression))]
    name = module.define([local_name(parameter) for parameter in parameters], body)
    return module.finish(), name


def lower_function(
    book: Book, program: Program, expression: code.Expr, parameters: Sequence[code.Local]
) -> Callable[..., Any]:
    """As `function_code`, but loaded and ready to be called."""
    lowered, name = function_code(book, program.compiled.mode, expression, parameters)
    function: Callable[..., Any] = lowered.load(program.names)[name]
    return function


def lower_run(book: Book, program: Program, expression: code.Expr) -> tuple[Program, Frame]:
    """An expression that may have effects: a program that holds it too, and the frame that evaluates it."""
    summary = _summary_for(book, program.compiled.mode, expression)
    module = Module(book, program.compiled.mode, first_block=max(program.blocks, default=0) + 1, summary=summary)
    entry = module.next_number()
    FlowLowering(module, "", About(expression.span)).expression(expression, entry)
    names = module.finish().load(program.names)
    extended = copy.copy(program)
    extended.blocks = program.blocks | {number: names[block_name(number)] for number in module.blocks}
    extended.infos = {**program.infos, **module.blocks}
    return extended, (entry, None)


def lower_body(
    book: Book, program: Program, name: str, body: code.Block, parameters: Sequence[code.Local]
) -> Callable[..., Any]:
    """Another body for the define `name`, as a function of a world and its parameters. The program keeps its own."""
    module = Module(book, program.compiled.mode)
    lowered = Statements(module, name, book.routines[name].signature.about).block(body)
    defined = module.define([local_name(parameter) for parameter in parameters], lowered)
    function: Callable[..., Any] = module.finish().load(program.names)[defined]
    return function
