"""Prints a diff report in Markdown, with GitHub's tables."""

from collections.abc import Iterator

from rulesdsl.base.report import printable
from rulesdsl.render.diff.blocks import (
    Block,
    Bullets,
    CodeListing,
    Edit,
    Inline,
    Line,
    OddsTable,
    Page,
    Paragraph,
    ReportCard,
    Rows,
    Style,
)
from rulesdsl.render.diff.headings import VERDICTS
from rulesdsl.render.markdown_text import fence_for, inert, inert_start

_CODE = (Style.NAME, Style.CITE, Style.OLD, Style.NEW)


def markdown(page: Page) -> str:
    """As an appendix, so its headings start at the second level."""
    parts = [
        f"## {_line((Inline(page.title),))}",
        _line(page.versions),
        f"**Verdict: {page.verdict}.** {page.meaning} {page.tally}",
    ]
    for section in page.sections:
        parts.append(f"### {_line((Inline(section.title),))}")
        for before, block in zip([None, *section.blocks], section.blocks, strict=False):
            if isinstance(before, ReportCard) and isinstance(block, Paragraph):
                parts.append("---")  # or it would read as part of the card above
            parts += _block(block)
    return "\n\n".join(parts) + "\n"


def _inline(inline: Inline, in_table: bool) -> str:
    text = printable(inline.text)
    if inline.style not in _CODE or not text.strip():
        return inert(inline.text)
    pad = " " if "`" in text else ""
    return fence_for(text, 1) + pad + (text.replace("|", "\\|") if in_table else text) + pad + fence_for(text, 1)


def _line(line: Line, in_table: bool = False) -> str:
    text = "".join(_inline(inline, in_table) for inline in line).strip()
    return text if in_table else inert_start(text)


def _fenced(language: str, text: str) -> str:
    safe = "\n".join(printable(line.expandtabs(4)) for line in text.split("\n"))
    return f"{fence_for(safe)}{language}\n{safe}\n{fence_for(safe)}"


def _block(block: Block) -> Iterator[str]:
    match block:
        case ReportCard(heading, blocks, how, _, witness, verdict):
            badge, level = how or (verdict and VERDICTS[verdict]), "####" if witness is None else "#####"
            yield f"{level} {f'{badge.capitalize()}: ' if badge else ''}{_line(heading)}"
            yield from (part for each in blocks for part in _block(each))
        case Paragraph(line):
            yield _line(line)
        case Bullets(lines, caption):
            if caption:
                yield f"{caption}:"
            yield "\n".join(f"- {_line(line)}" for line in lines)
        case Rows(headings, rows):
            table = [headings, ["---"] * len(headings), *([_line(cell, True) for cell in row] for row in rows)]
            yield "\n".join(f"| {' | '.join(row)} |" for row in table)
        case OddsTable():
            yield from _block(block.table)
        case CodeListing(caption, text):
            yield from (_line((Inline(f"{caption}:"),)), _fenced("text", text))
        case Edit():
            yield _fenced("diff", "\n".join(f"{each.mark} {each.text}".rstrip() for each in block.lines()))
