"""Prints checked code for a diff: the author's own statements, under headings that are written afresh.

So a step reads the same whether a flowchart, an `override` or an `insert` holds it, and titles and citations, which
are wording, stay out of the comparison.
"""

import textwrap
from collections.abc import Iterable, Sequence

from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.model import Combine, Define, Flowchart, Input, Menu, Modifier, Modifiers, Routine, Step, Table
from rulesdsl.book.schema import Form
from rulesdsl.book.types import Plain
from rulesdsl.kernel.values import to_text


def source_text(span: Span) -> str:
    """With its later lines moved left as far as the first one is indented."""
    first, *rest = span.text.rstrip().split("\n")
    line = span.source.line_text(span.line)
    indent = line[: len(line) - len(line.lstrip())]
    return "\n".join(each.rstrip() for each in (first, *(each.removeprefix(indent) for each in rest)))


def one_line(expr: code.Expr) -> str:
    return " ".join(line.strip() for line in expr.span.text.split("\n"))


def start_text(start: code.Expr) -> str:
    """A marker's start may be written nowhere."""
    if isinstance(start, code.Literal):
        return f'"{start.value}"' if start.type is Plain.TEXT else to_text(start.value)
    return one_line(start)


def block_text(block: Sequence[code.Stmt]) -> str:
    """A `let` with no name is the checker's, and what it holds is part of the next statement."""
    written = (each for each in block if not (isinstance(each, code.Let) and not each.local.name))
    return "\n".join(map(_statement_text, written))


def _statement_text(node: code.Stmt) -> str:
    """`base()` in a step is shown as the code that it runs."""
    if isinstance(node, code.If) and node.branches[0].span == node.span and node.span.text.startswith("base"):
        return under(f"if {one_line(node.branches[0].condition)}", [block_text(node.branches[0].body)])
    return source_text(node.span)


def under(heading: str, parts: Iterable[str]) -> str:
    body = "\n".join(filter(None, parts))
    return f"{heading}:\n{textwrap.indent(body, '    ')}" if body else heading


def step_text(step: Step, word: str, inner: bool = False) -> str:
    """`inner` adds the phases nested in it."""
    heading = f"{word} {step.name}" + (f" if {one_line(step.guard)}" if step.guard else "")
    return under(heading, [block_text(step.body), *(step_text(each, word, True) for each in step.phases if inner)])


def step_word(routine: Routine) -> str:
    return "phase" if routine.signature.form is Form.SEQUENCE else "step"


def line_text(line: Modifier) -> str:
    return one_line(line.amount) + (f" if {one_line(line.condition)}" if line.condition else "")


def parameters_text(routine: Routine) -> str:
    parameters = zip(routine.signature.parameters, routine.inputs, strict=True)
    return ", ".join(f"{parameter.name}: {parameter.type}{_options(each)}" for parameter, each in parameters)


def _options(given: Input) -> str:
    options = f" from {one_line(given.source)}" if given.source and given.has_from else ""
    return options + (f" = {one_line(given.default)}" if given.default else "")


def result_text(routine: Routine) -> str | None:
    """None if it has none, or if its type follows from what it says."""
    signature = routine.signature
    silent = signature.form in (Form.CONST, Form.MODIFIERS, Form.MENU) or signature.result is Plain.NOTHING
    return None if silent else str(signature.result)


def heading_text(name: str, routine: Routine) -> str:
    result = result_text(routine)
    return f"{routine.signature.form} {name}({parameters_text(routine)})" + (f" -> {result}" if result else "")


def routine_text(name: str, routine: Routine, steps: bool = True) -> str:
    heading = heading_text(name, routine)
    match routine:
        case Define(body=body) if routine.signature.form is Form.CONST:
            return f"const {name} = {block_text(body or ())}"
        case Define(inputs=(Input(code.Local(span=Span() as it)),), body=(first, *_)) if it.start == it.end:
            return _formula_text(name, routine, first)
        case Define(body=body, asks=asks):
            return under(heading + (f" asks {one_line(asks)}" if asks else ""), [block_text(body or ())])
        case Modifiers(lines=lines, combine=combine):
            return under(heading if combine is Combine.SUM else f"{heading} by {combine}", map(_labelled, lines))
        case Table():
            return under(heading, _rows(routine))
        case Menu():
            return under(heading, [block_text(routine.requires)])
        case Flowchart():
            inside = (step_text(step, step_word(routine), inner=True) for step in routine.steps if steps)
            return under(heading, [block_text((*routine.requires, *routine.opening, *routine.body)), *inside])


def _formula_text(name: str, routine: Routine, first: code.Stmt) -> str:
    """A computed field is a define whose `it` is written nowhere. A child kind's starts with a test of the kind."""
    heading = f"{name}: {routine.signature.result} =>"
    match first:
        case code.If((code.Branch(code.Is(_, kind), body),)):
            return f"{heading} {block_text(body)}  # if it is {kind}"
    return f"{heading} {source_text(first.span)}"


def _labelled(line: Modifier) -> str:
    return f'{one_line(line.amount)} "{line.label}"' + (f" if {one_line(line.condition)}" if line.condition else "")


def _rows(table: Table) -> list[str]:
    in_order = sorted(table.rows, key=lambda row: (row.source.name, row.start))
    return [row.source.line_text(row.line).strip() for row in in_order]
