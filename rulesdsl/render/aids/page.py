"""Builds the player aids as one web page, made to be printed. It has no scripts and nothing to fetch."""

import collections
import itertools
import textwrap
from collections.abc import Iterator, Sequence
from importlib import resources

from rulesdsl.base.citations import natural
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.book import code
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Layer
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.render.aids.cards import card, outline
from rulesdsl.render.aids.contents import Aid, Contents, Section
from rulesdsl.render.aids.parts import (
    bullets,
    cites,
    layer_tag,
    link_to,
    note,
    number_of,
    origin,
    references,
    row,
    table,
    worded,
)
from rulesdsl.render.aids.rules_in_force import Alteration, Provision, alterations_of, provisions_of
from rulesdsl.render.flow.svg import key
from rulesdsl.render.flow.wording import message, spoken, title_of, words_for
from rulesdsl.render.markup import Content, Element, element, html_page, joined
from rulesdsl.render.prose.html import rule_link, with_passages

_FEW = 20  # aids; with more, each main section starts a page
_IN_COLUMNS = (Section.TABLES, Section.MODIFIERS, Section.BLANKS, Section.SHORT)


def page(contents: Contents, passages: Passages) -> str:
    layers = contents.book.schema.layers
    title = layers[-1].about.title or layers[-1].name
    sheet = resources.files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    style = f"{sheet}@page {{ @bottom-left {{ content: {css_text(title)}; }} }}\n"
    body = element(
        "main", joined("\n", _parts(contents, passages, title)), class_="thick" if len(contents.aids) > _FEW else None
    )
    for_passages, whole = with_passages(body, passages)
    return html_page(f"{title}: player aids", style + for_passages, whole)


def css_text(words: str) -> str:
    return '"' + "".join(f"\\{ord(letter):06x}" for letter in words) + '"'


def _parts(contents: Contents, passages: Passages, title: str) -> Iterator[Element]:
    provisions = provisions_of(contents.book, contents.checked)
    by_host = collections.defaultdict(list)
    for each in provisions:
        by_host[each.host].append(each)
    layers = table([], map(_layer, reversed(contents.book.schema.layers)), "layers")
    yield element("header", element("p", "Player aids", class_="kicker"), element("h1", title), layers)
    back = {}
    if contents.whole:
        every = {
            "Values and definitions": _definitions(contents),
            "What each layer changes": _changes(contents),
            "Index by rule": _index(contents, passages, provisions),
        }
        back = {name: content for name, content in every.items() if content}
        yield element("div", key(), note("▸ 12 in a chart means: see aid 12."), class_="key")
        yield _contents(contents, list(back))
    for section, aids in itertools.groupby(contents.aids.values(), lambda aid: aid.section):
        own = [(aid, by_host[aid.name.partition("@")[0]]) for aid in aids]
        made = [make(contents, *each) for make in (outline, card) for each in own]
        inside = element("div", joined("\n", made), class_="columns" if section in _IN_COLUMNS else "stack")
        heading = element("h2", section) if contents.whole else None
        yield element("section", heading, inside, class_=f"for-{section.name.lower()}")
    for number, (name, content) in enumerate(back.items()):
        yield element("section", element("h2", name), content, id=f"back-{number}", class_="back")


def _layer(layer: Layer) -> Element:
    version = f", version {layer.version}" if layer.version else ""
    return row(element("span", layer.name, class_="layer"), (layer.about.title or layer.name) + version)


def _contents(contents: Contents, back: Sequence[str]) -> Element:
    groups = collections.defaultdict(list)
    for aid in contents.aids.values():
        groups[Section.FLOWCHARTS if aid.section is Section.SHORT else aid.section].append(aid)
    parts = []
    for section, aids in groups.items():
        in_order = aids if section is Section.SEQUENCE else sorted(aids, key=lambda aid: natural(aid.title))
        parts += [element("h4", section), bullets(map(link_to, in_order))]
    if back:
        links = (element("a", name, href=f"#back-{number}") for number, name in enumerate(back))
        parts += [element("h4", "At the back"), bullets(links)]
    return element("nav", parts, aria_label="Contents")


def _definitions(contents: Contents) -> list[Element]:
    """What the conditions in the charts mean, in the order of the alphabet."""
    entries: dict[str, Content] = {}
    for name, die in contents.book.schema.dice.items():
        if die.faces != tuple(range(1, len(die.faces) + 1)):
            faces = element("div", f"a die that shows {', '.join(map(str, die.faces))}", class_="code")
            entries[name] = element("b", name), cites(die.about.cites), faces
    for name, routine in contents.book.routines.items():
        if isinstance(routine, Define) and name not in contents.looks:
            entries[name] = _definition(contents, name, routine)
    return [bullets((entries[name] for name in sorted(entries, key=natural)), "definitions")] if entries else []


def _definition(contents: Contents, name: str, routine: Define) -> Iterator[Content]:
    about = routine.signature.about
    yield element("b", worded(name.partition("@")[0]))
    if routine.inputs:
        yield f"({', '.join(worded(each.local.name) for each in routine.inputs)})"
    if about.title:
        yield f" {about.title}"
    yield origin(about, contents.book.schema.layers[0].name), references(contents.used_in(routine.body or ()))
    if "@" in name:
        yield element("div", "A later layer builds on this one, and calls it “base”.", class_="asks")
    if routine.asks:
        yield element("div", message(contents.book, routine.asks), class_="asks")
    yield from _meaning(contents, routine)


def _meaning(contents: Contents, routine: Define) -> Iterator[Element]:
    if not routine.body:
        return
    span = routine.body[0].span.to(routine.body[-1].span)
    if isinstance(first := routine.body[0], code.Return) and first.value:
        yield element("div", f"= {words_for(contents.book, first.value)}", class_="code")
        return
    indentation = span.source.line_text(span.line)[: span.column - 1]
    written = indentation + span.text if indentation.isspace() else span.text
    for line in textwrap.dedent(written.expandtabs(4)).split("\n"):
        if words := spoken(line):
            depth = (len(line) - len(line.lstrip())) / 4
            yield element("div", words, class_="code", style=f"margin-left: {depth:g}em")


def _named(contents: Contents, host: str) -> Content:
    return link_to(contents.aids[host]) if host in contents.aids else worded(host)


def _changes(contents: Contents) -> list[Element]:
    stack = contents.checked.symtab.stack
    alterations, parts = list(dict.fromkeys(alterations_of(stack))), []

    def told(each: Alteration) -> Content:
        return f"“{each.step}” in " if each.step else None, _named(contents, each.host)

    for layer in contents.book.schema.layers[1:]:
        own = [each for each in alterations if each.layer == layer.name]
        listed = {
            label: [told(each) for each in own if (each.verb, bool(each.step)) == sort]
            for label, sort in {
                "Replaces": ("replaces", False),
                "Amends": ("amends", False),
                "Replaces the step": ("replaces", True),
                "Adds the step": ("adds", True),
                "Drops the step": ("drops", True),
            }.items()
        }
        new = [name for name, symbol in stack.symbols.items() if symbol.layer == layer.name and name in contents.aids]
        listed["Adds"] = [_named(contents, name) for name in new]
        rows = [row(element("b", label), bullets(items)) for label, items in listed.items() if items]
        inside = table([], rows, "changes") if rows else note("It changes no aid.")
        heading = element("h3", layer.about.title or layer.name, layer_tag(layer.name, ""))
        parts.append(element("article", heading, inside, class_="card long"))
    return parts


def _index(contents: Contents, passages: Passages, provisions: Sequence[Provision]) -> list[Element]:
    found: dict[str, dict[tuple[str, Aid | None], Content]] = collections.defaultdict(dict)
    for each in provisions:
        for cite in each.about.cites if each.what != "example" else ():
            aid = contents.aids.get(each.host)
            words = each.about.title or (title_of(each.name, each.about) if each.name else "An invariant")
            found[cite][words, aid] = [words, "\N{NO-BREAK SPACE}", number_of(aid)] if aid else words
    ids = {cite: rule_link(cite, cite) if cite in passages else cite for cite in sorted(found, key=natural)}
    items = ((element("b", shown), " ", joined("; ", found[cite].values())) for cite, shown in ids.items())
    return [note(f"{counted(len(found), 'rule')} cited."), bullets(items, "index")] if found else []
