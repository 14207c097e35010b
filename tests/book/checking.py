"""Checks rulebooks that are written in place.

`--- name` or `--- name extends a, b` starts a layer; text before the first such line is the layer `core`.
"""

import re

from rulesdsl.base.report import render
from rulesdsl.base.source import Source
from rulesdsl.book.check import check_book
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.syntax.parser import parse_file

CASTS = {"lane.yaml": {"rifles": "Company", "chief": "Leader", "ghost": "Spook"}}


def sources_of(text):
    """Each layer's source, with the names of its bases."""
    first, *rest = re.split(r"^--- (\w+)(?: extends (.*))?\n", text, flags=re.MULTILINE)
    layers = [("core", None, first), *zip(rest[::3], rest[1::3], rest[2::3], strict=True)]
    return [(Source(f"{name}.rules", body), tuple(bases.split(", ")) if bases else ()) for name, bases, body in layers]


def check(text):
    """The result, and the syntax errors."""
    layers, faults = [], []
    for source, bases in sources_of(text):
        file, found = parse_file(source)
        layers.append(LayerText(source.name.removesuffix(".rules"), (file,), None, bases))
        faults += found
    return check_book(layers, lambda _span, path: CASTS.get(path)), faults


def book_of(text):
    checked, faults = check(text)
    assert checked.book, "\n".join(map(render, [*faults, *checked.diagnostics]))
    return checked.book
