"""The parser's entry points. Each top-level declaration is parsed on its own, so one pass finds all their errors."""

from typing import Any, cast

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.source import Source, Span
from rulesdsl.syntax import tree
from rulesdsl.syntax.builders.declarations import DeclarationBuilder
from rulesdsl.syntax.driver import build, empty_stack
from rulesdsl.syntax.errors.context import ErrorContext
from rulesdsl.syntax.errors.known_mistakes import explain
from rulesdsl.syntax.errors.recovery import Recovery, broken
from rulesdsl.syntax.indentation import LogicalLine, bracket_fault, lay_out
from rulesdsl.syntax.lalr_tables import END, Start
from rulesdsl.syntax.tokens import Token, scan
from rulesdsl.syntax.walk import shape_fault


def parse_file(source: Source) -> tuple[tree.File, list[Diagnostic]]:
    """The tree, with a `Broken` node for each declaration that has errors, and those errors in order."""
    lines, comments = lay_out(source)
    recovery = Recovery(source)
    nodes: list[tree.Header | tree.Declaration] = []
    faults: list[Diagnostic] = []
    for line in lines:
        laid_out = not any(each.fault for each in line.walk())
        node, found = _build("top", [*line.stream([]), line.mark(END)], source) if laid_out else (None, [])
        if node is None:
            found = _all_faults(line, recovery)
        else:
            recovery.forget()
        nodes.append(broken(source, line) if node is None or found else node)
        faults += found
    file = tree.File(
        tuple(node for node in nodes if isinstance(node, tree.Header)),
        tuple(node for node in nodes if not isinstance(node, tree.Header)),
        tuple(comments),
        span=Span(source, 0, len(source.text)),
    )
    return file, sorted(map(_of_syntax, faults), key=lambda fault: fault.span.start if fault.span else 0)


def salvage(file: tree.File) -> tuple[tree.Declaration, ...]:
    """The declarations of a file, each broken one with its bad lines replaced by stand-ins if that makes it parse.

    Such a tree is for finding one's way in, and never for running.
    """
    lines = {line.tokens[0].start: line for line in lay_out(file.source)[0]}
    return tuple(
        _salvaged(node, lines[node.span.start]) if isinstance(node, tree.Broken) else node for node in file.declarations
    )


def _salvaged(lost: tree.Broken, line: LogicalLine) -> tree.Declaration:
    source = lost.span.source
    repair = Recovery(source).repair(line)
    node = build("top", [*repair.tokens, line.mark(END)], source, DeclarationBuilder(_parse_hole))
    if node is None or isinstance(node, tree.Header) or shape_fault(node):
        return lost
    if lost.span.start not in repair.stand_ins:
        return cast(tree.Declaration, node)
    named = tree.Define | tree.Modifiers | tree.Flowchart | tree.Kind | tree.Enum | tree.EnumTable
    if isinstance(node, named) and lost.name and " " not in lost.keyword:
        return attrs.evolve(node, name=lost.name)
    return node if isinstance(node, tree.Example) else lost


def parse_expression(source: Source) -> tree.Expr:
    """The whole source as one expression, on any number of lines. Raises RulesError."""
    return cast(tree.Expr, _parse_alone("lone_expression", Span(source, 0, len(source.text)), comments=True))


def parse_type(span: Span) -> tree.TypeExpr:
    """A type that stands inside something else, such as a table's header cell. Raises RulesError."""
    return cast(tree.TypeExpr, _parse_alone("lone_type", span))


def _of_syntax(fault: Diagnostic) -> Diagnostic:
    return attrs.evolve(fault, code=Code.SYNTAX)


def _build(start: Start, tokens: list[Token], source: Source) -> tuple[Any, list[Diagnostic]]:
    builder = DeclarationBuilder(_parse_hole)
    node = build(start, tokens, source, builder)
    if node is not None and (fault := shape_fault(node)):
        builder.faults.append(fault)
    return node, builder.faults


def _all_faults(line: LogicalLine, recovery: Recovery) -> list[Diagnostic]:
    """The lines that do not parse, and then whatever is wrong in the rest."""
    repair = recovery.repair(line)
    builder = DeclarationBuilder(_parse_hole)
    build("top", [*repair.tokens, line.mark(END)], recovery.source, builder)
    return repair.faults + [each for each in builder.faults if each.span and each.span.start not in repair.stand_ins]


def _parse_hole(span: Span, faults: list[Diagnostic]) -> tree.Expr | None:
    try:
        return cast(tree.Expr, _parse_alone("lone_expression", span))
    except RulesError as error:
        faults += error.diagnostics
        return None


def _parse_alone(start: Start, span: Span, *, comments: bool = False) -> tree.Node:
    tokens: list[Token] = []
    offset = span.start
    for line in span.text.split("\n"):
        tokens += scan(span.source.text, offset, offset + len(line))
        offset += len(line) + 1
    tokens = [token for token in tokens if not (comments and token.kind == "COMMENT")]
    end = tokens[-1].end if tokens else span.start
    tokens.append(Token(END, "", end, end))
    unbalanced = bracket_fault(span.source, tokens)
    node, faults = (None, []) if unbalanced else _build(start, tokens, span.source)
    if node is None:
        faults = [explain(ErrorContext.find(span.source, empty_stack(start), tokens), unbalanced)]
    if faults:
        raise RulesError(*map(_of_syntax, faults))
    return cast(tree.Node, node)
