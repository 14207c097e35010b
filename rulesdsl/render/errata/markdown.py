"""Prints an errata sheet in Markdown, with GitHub's tables. `<ins>` and `<del>` are its only HTML."""

from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.base.report import printable
from rulesdsl.formats.prose.markdown import Node, Part, Tag, plain_text
from rulesdsl.render.diff import markdown as authors
from rulesdsl.render.diff.blocks import Page
from rulesdsl.render.errata.model import Block, Entry, Figure, InPlay, Sheet, closing_of, legend_of, note_of
from rulesdsl.render.errata.redline import MARKS
from rulesdsl.render.markdown_text import inert, inert_start
from rulesdsl.render.prose.text import EMPHASIS, MarkdownWriter
from rulesdsl.wording.errata_phrases import ErrataPhrase as E


def markdown(sheet: Sheet, appendix: Page | None = None) -> str:
    parts = [f"# {inert(sheet.title)}", inert_start(inert(sheet.versions))]
    parts += _blocks([*sheet.opening, *legend_of(sheet)])
    parts += (part for each in sheet.errata for part in _entry(sheet, each, "##"))
    if sheet.wording:
        parts.append(f"## {inert(sheet.voice.say(E.WORDING))}")
        parts += (part for each in sheet.wording for part in _entry(sheet, each, "###"))
    if closing := closing_of(sheet):
        parts += ["---" if sheet.errata or sheet.wording else "", *_blocks(closing)]
    text = "\n\n".join(filter(None, parts)) + "\n"
    return f"{text}\n{authors.markdown(appendix)}" if appendix else text


def _entry(sheet: Sheet, entry: Entry, level: str) -> Iterator[str]:
    heading = sheet.voice.aside(f"{entry.cite} {entry.title}".strip(), entry.badge)
    yield f"{level} {inert(heading)}"
    yield from _blocks([*(it for each in entry.blocks for it in _as_text(each)), *note_of(sheet, entry)])


def _as_text(block: Block) -> Sequence[Node]:
    return block.instead if isinstance(block, Figure) else [block.text if isinstance(block, InPlay) else block]


def _blocks(blocks: Iterable[Part]) -> Iterator[str]:
    return ("\n".join(_Writer().blocks([each], 0)) for each in blocks)


class _Writer(MarkdownWriter):
    def text(self, text: str) -> str:
        return inert(text.replace("\n", " ").expandtabs(1))

    def line(self, parts: Iterable[Part]) -> str:
        return super().line(parts).replace("</del><ins>", "</del> <ins>")  # in text, those brackets are escaped

    def table(self, rows: Sequence[Sequence[str]], width: int) -> list[str]:
        return super().table([[cell.replace("\n", " ") for cell in row] for row in rows], width)

    def block(self, block: Node, width: int) -> Iterable[str]:
        lines = super().block(block, width)
        return [printable(each.expandtabs(4)) for each in lines] if block.tag is Tag.LISTING else lines

    def inline(self, node: Node) -> str:
        if node.tag is Tag.CITATION and plain_text(node.parts).startswith("@"):
            return self.text(plain_text(node.parts)[1:])  # on a forum, `@` would call somebody
        if node.tag is Tag.CITATION:
            return self.line(node.parts)
        if node.tag is Tag.LINK:  # its address is a web page's or a mailbox's, with all that is special encoded
            return f"[{self.line(node.parts)}](<{node.value}>)"
        if node.tag not in (*MARKS, *EMPHASIS):
            return super().inline(node)
        words = self.line(node.parts)
        opening, closing = (f"<{node.tag}>", f"</{node.tag}>") if node.tag in MARKS else [EMPHASIS[node.tag]] * 2
        before, inside, after = words.partition(words.strip()) if words.strip() else (words, "", "")
        return before + (inside and opening + inside + closing) + after
