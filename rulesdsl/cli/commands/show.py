"""`rulesdsl show`: prints the text and the rules in force for a name or a citation."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import click

from rulesdsl.base.citations import falls_under, natural, nearest
from rulesdsl.base.lists_and_plurals import closest, listing
from rulesdsl.base.typography import as_name
from rulesdsl.cli import options, output, reader
from rulesdsl.cli.passages import print_passages
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.formats.prose.sections import Passage
from rulesdsl.formats.typed_values import bare
from rulesdsl.project.revisions import open_project
from rulesdsl.render.aids.rules_in_force import Provision, SourceLine, provisions_of
from rulesdsl.render.prose.text import as_markdown


@click.command("show")
@options.book
@click.argument("rule")
@options.together(reader.language, options.as_json, options.no_colour)
def command(book: str, rule: str, as_json: bool) -> int:
    """Print a rule and its text, by name or by citation: @42.2."""
    project = reader.take_up(open_project(book))
    provisions = provisions_of(project.book, project.checked)
    passages, cite = reader.passages(project), as_name(rule).removeprefix("@")
    if found := _named(provisions, rule):
        cites = dict.fromkeys(each for provision in found for each in provision.about.cites)
        texts = [passages[each] for each in cites if each in passages]
    else:
        found, texts = _citing(provisions, cite), passages.under(cite)
    near = [] if found or texts else _near(provisions, passages, rule)
    if as_json:
        prose = [_described_text(passages, each) for each in texts]
        output.emit({"rules": [_described(each) for each in found], "prose": prose, "suggestions": near})
    elif found or texts:
        print_passages(passages, texts)
        _print(found)
    else:
        what = "cites" if rule.startswith("@") else "has the name or citation"
        hint = f" Did you mean {listing(near, 'or')}?" if near else ""
        output.say(f"Nothing in {book} {what} {rule}.{hint}")
    return 0 if found or texts else 1


def _named(provisions: Sequence[Provision], name: str) -> list[Provision]:
    """By its whole name or, failing that, by its end: `throw` for `fire.throw`."""
    name = bare(name)
    named = [each for each in provisions if each.name and (each.whole or each.name != each.host)]
    return [each for each in named if each.name == name] or [each for each in named if each.name.endswith(f".{name}")]


def _citing(provisions: Sequence[Provision], wanted: str) -> list[Provision]:
    ranked = [
        (each.what == "example", min(map(natural, cites)), place)
        for place, each in enumerate(provisions)
        if (cites := [cite for cite in each.about.cites if falls_under(cite, wanted)])
    ]
    return [provisions[place] for _, _, place in sorted(ranked)]


def _near(provisions: Sequence[Provision], passages: Passages, rule: str) -> list[str]:
    cites = nearest(rule.removeprefix("@"), [*passages, *(cite for each in provisions for cite in each.about.cites)])
    names = {name for each in provisions if each.name for name in (each.name, each.name.rpartition(".")[2])}
    name = closest(rule.removeprefix("@"), names) or (rule[1:] if rule[1:] in names else None)
    return [name] if name and not (cites and rule.startswith("@")) else [f"@{cite}" for cite in cites]


def _stretches(lines: Iterable[SourceLine]) -> Iterator[list[SourceLine]]:
    """Lines that follow each other in one file, but for empty lines between."""
    stretch: list[SourceLine] = []
    for line in lines:
        last = stretch[-1] if stretch else line
        skipped = (line.source.line_text(number) for number in range(last.number + 1, line.number))
        if line.source.name != last.source.name or line.number < last.number or any(map(str.strip, skipped)):
            yield stretch
            stretch = []
        stretch.append(line)
    yield stretch


def _described_text(passages: Passages, passage: Passage) -> dict[str, Any]:
    return {
        "id": passage.id,
        "title": passages.title(passage),
        "markdown": as_markdown(passages.body(passage)),
        "layer": passage.layer,
        "file": passage.span.source.name,
        "line": passage.span.line,
        "replaces": passage.replaces and _described_text(passages, passage.replaces),
    }


def _described(provision: Provision) -> dict[str, Any]:
    about, span = provision.about, provision.about.span
    passages = [
        {
            "file": lines[0].source.name,
            "line": lines[0].number,
            "layer": lines[0].layer,
            "text": "\n".join(map(lines[0].source.line_text, range(lines[0].number, lines[-1].number + 1))),
        }
        for lines in _stretches(provision.lines)
    ]
    return {
        "name": provision.name or None,
        "kind": provision.what,
        "title": about.title,
        "cites": about.cites,
        "layer": about.layer,
        "file": span and span.source.name,
        "line": span and span.line,
        "passages": passages,
    }


def _print(found: Sequence[Provision]) -> None:
    """A part is not printed by itself if its whole is. Examples are only listed, unless there is nothing else."""
    rules = [each for each in found if each.what != "example"] or found
    places = [frozenset((line.source.name, line.number) for line in each.lines) for each in rules]
    shown = [each for each, own in zip(rules, places, strict=True) if not any(own < other for other in places)]
    for number, provision in enumerate(shown):
        if number:
            print()
        print(output.styled(_heading(provision), bold=True) + output.cites(provision.about.cites))
        for (name, layer), group in itertools.groupby(provision.lines, lambda line: (line.source.name, line.layer)):
            lines = list(group)
            output.say(f"  {name}:{lines[0].number}, in {layer}", fg="cyan")
            for line in lines:
                print(
                    output.styled(f"{line.number:6} │ ", dim=True)
                    + output.styled(line.source.line_text(line.number).expandtabs(4))
                )
    if examples := [each for each in found if each not in rules]:
        print("\n" + output.styled("Examples", bold=True))
        for each in examples:
            span = each.about.span
            print(
                output.styled(f"  {each.about.title}")
                + output.styled(f" ({span.source.name}:{span.line})" if span else "", dim=True)
            )


def _heading(provision: Provision) -> str:
    within = "of " if provision.name == provision.host and not provision.whole else ""
    title = f'"{provision.about.title}"' if provision.about.title else ""
    return " ".join(filter(None, [provision.what, within + provision.name, title]))
