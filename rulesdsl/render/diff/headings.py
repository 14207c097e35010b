"""The lines by which a diff report names a change, or several things."""

from collections.abc import Sequence

from rulesdsl.analysis.diff.changes import Change, How
from rulesdsl.analysis.diff.groups.model import ChangeVerdict
from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.render.diff.blocks import Inline, Line, Style

VERDICTS = {
    ChangeVerdict.DIFFERS: "changes play",
    ChangeVerdict.UNKNOWN: "unknown",
    ChangeVerdict.SAME: "proved harmless",
    ChangeVerdict.WORDING: "only wording",
}


def titled(title: str, cites: tuple[str, ...]) -> Line:
    inlines = [Inline(f" “{title}”")] if title else []
    if cites:
        inlines += [Inline(" "), Inline(cited(cites), Style.CITE)]
    return tuple(inlines)


def named(names: Sequence[str], most: int | None, style: Style = Style.NAME) -> Line:
    shown = names if most is None or len(names) <= most + 1 else names[:most]
    inlines = [inline for name in shown for inline in (Inline(", "), Inline(name, style))][1:]
    if len(shown) < len(names):
        inlines.append(Inline(f" and {len(names) - len(shown):,} more"))
    return tuple(inlines)


def heading_of(change: Change) -> Line:
    was = [Inline(", from "), Inline(change.old_name, Style.NAME)] if change.how is How.RENAMED else []
    edited = [Inline(", and changed")] if change.how is How.RENAMED and change.edited else []
    about = titled(change.about.title, change.about.cites)
    return Inline(f"{change.noun} "), Inline(change.name, Style.NAME), *about, *was, *edited
