"""Formats a source, and proves before anything is written that it still says the same."""

from rulesdsl.base.diagnostics import Code, RulesError, errors_in
from rulesdsl.base.source import Source
from rulesdsl.syntax import tree
from rulesdsl.syntax.formatter.lines import laid_out
from rulesdsl.syntax.indentation import lay_out
from rulesdsl.syntax.parser import parse_file


def formatted(source: Source) -> str:
    """Raises RulesError, with its syntax errors, if the source does not parse."""
    file, faults = parse_file(source)
    if errors := errors_in(faults):
        raise RulesError(*errors)
    text = laid_out(file)
    if text != source.text and not says_the_same(file, parse_file(Source(source.name, text))[0]):
        message = f"`{source.name}` is left as it is, since formatting would have changed what it says"
        raise Code.INTERNAL.error(message, fix="this is a fault in rulesdsl: please report it, with the file")
    return text


def says_the_same(one: tree.File, other: tree.File) -> bool:
    return one == other and one.comments == other.comments and _spellings(one.source) == _spellings(other.source)


def _spellings(source: Source) -> list[str]:
    """A tree forgets spelling, yet `answers 0804` names a hex where `answers 804` does not."""
    tokens = (token for line in lay_out(source)[0] for token in line.stream([]))
    return [token.kind if token.kind == "ROW" else source.text[token.start : token.end] for token in tokens]
