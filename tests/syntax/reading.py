"""Short ways to parse a text, and to spell a tree so that a test can state it by hand."""

import textwrap

import attrs

from rulesdsl.base.report import render
from rulesdsl.base.source import Source
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_expression, parse_file
from rulesdsl.syntax.walk import children


def parsed(text):
    return parse_file(Source("book.rules", text))


def clean(text):
    file, errors = parsed(textwrap.dedent(text))
    assert not errors, "\n".join(map(render, errors))
    return file


def declaration(text):
    (only,) = clean(text).declarations
    return only


def statements(text):
    return declaration("flowchart f():\n" + textwrap.indent(textwrap.dedent(text), "    ")).body


def expression(text):
    return parse_expression(Source("<expression>", text))


def spelt(value):
    """`Kind(field …)`, without the fields that are absent, empty or false. Names and numbers stand bare."""
    match value:
        case tree.Name() | tree.Path() | tree.Cell():
            return value.text
        case tree.NamedType(name=inner) | tree.Argument(name=None, value=inner) | tree.Evaluate(value=inner):
            return spelt(inner)
        case tree.Number():
            return str(value.value)
        case tree.Plain():
            return f"'{value.text}'"
        case tree.Text():
            return f"'{value.wording}'"
        case tree.Citation():
            return f"@{value.rule}"
        case tuple():
            return f"[{' '.join(map(spelt, value))}]"
        case tree.Node():
            fields = sorted((each for each in attrs.fields(type(value)) if each.eq), key=lambda each: each.kw_only)
            given = [(field.name, getattr(value, field.name)) for field in fields]
            return f"{type(value).__name__}({' '.join(name if it is True else spelt(it) for name, it in given if it)})"
    return value


def depth(node):
    return 1 + max(map(depth, children(node)), default=0)
