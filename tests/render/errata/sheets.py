"""Two small versions of a rulebook, and their sheet as a player reads it."""

import html
import re

from markdown_it import MarkdownIt

from rulesdsl.analysis.diff.comparison import compare
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from rulesdsl.render.errata.markdown import markdown
from rulesdsl.render.errata.sheet import sheet_of


def versions(files, *edits):
    """`edits` are pairs of old and new text, each of which is replaced in every file that has it."""
    later = dict(files)
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert any(old in text for text in later.values()), old
        later = {name: text.replace(old, new) for name, text in later.items()}
    return [Project("g.rules", Memory(each, DISK)) for each in (files, later)]


def compared(files, *edits):
    return compare(*versions(files, *edits))


def read(text):
    """Markdown as it is rendered, with `[-…-]` and `{+…+}` for its marks and `|` after each cell."""
    shown = MarkdownIt("commonmark").enable("table").render(text)
    for tag, mark in {
        "<del>": "[-",
        "</del>": "-]",
        "<ins>": "{+",
        "</ins>": "+}",
        "</td>\n": "|",
        "</th>\n": "|",
    }.items():
        shown = shown.replace(tag, mark)
    return [line for line in html.unescape(re.sub("<[^>]*>", "", shown)).split("\n") if line]


def lines_of(files, *edits):
    return read(markdown(sheet_of(compared(files, *edits))))
